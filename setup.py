"""Compiles the engine with mypyc. Where that cannot be done, the same source runs as plain Python.

Only a wheel is compiled. An editable install never is, so no compiled file can hide an edit.
"""

import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

ENGINE = ("answers", "chance", "match", "pack", "referee", "round", "turns")
RUNNING = ("players", "proxy", "tally")
MASTERMIND = ("budget", "forecast", "notes", "shapes", "sorting", "whereabouts")
# Two libraries that do not link to each other. In a checkout, Python finds the core's source
# beside the installed plugins.
LIBRARIES = {
    "oldmaid_core.game.engine": [
        *(f"oldmaid_core/game/{name}.py" for name in ENGINE),
        *(f"oldmaid_core/running/{name}.py" for name in RUNNING),
    ],
    "oldmaid_plugins.strategies.arithmetic": [
        "plugins/oldmaid_plugins/strategies/chance.py",
        *(f"plugins/oldmaid_plugins/strategies/mastermind/{name}.py" for name in MASTERMIND),
    ],
}

# Types are read from these modules alone, which is much quicker than following every import.
MYPY_SETTINGS = """
[mypy]
follow_imports = skip
ignore_missing_imports = True
[mypy-oldmaid_core,oldmaid_core.game.*,oldmaid_core.running.faults]
follow_imports = silent
"""


class BuildAllOrNothing(build_ext):
    """The compiled modules need each other, so a failure leaves none of them behind."""

    def build_extension(self, extension: Extension) -> None:
        if self.compiler.compiler_type != "msvc":
            # A fused multiply and add rounds differently from Python, so bots would play otherwise.
            extension.extra_compile_args.append("-ffp-contract=off")
        super().build_extension(extension)

    def run(self) -> None:
        try:
            super().run()
        except Exception as error:
            print(f"oldmaid will run as plain Python, since compiling failed: {error}")
            for output in self.get_outputs():
                Path(output).unlink(missing_ok=True)
            self.extensions = []


def extensions(scratch: Path) -> list[Extension]:
    """The modules to compile, which mypyc has turned into C, or none."""
    if "bdist_wheel" not in sys.argv or os.environ.get("OLDMAID_PURE") == "1":
        return []
    (scratch / "mypy.ini").write_text(MYPY_SETTINGS, encoding="utf-8")
    try:
        from mypyc.build import mypycify

        return [
            extension
            for library, files in LIBRARIES.items()
            for extension in mypycify(
                [f"--config-file={scratch / 'mypy.ini'}", f"--cache-dir={scratch}", *files],
                group_name=library,
                target_dir=str(scratch / library),
                opt_level="1",
                debug_level="0",
            )
        ]
    except (Exception, SystemExit) as error:
        print(f"oldmaid will run as plain Python, since mypyc failed: {error}")
        return []


# A fresh folder, so that nothing from an earlier build can reach this one.
with TemporaryDirectory() as folder:
    setup(
        ext_modules=extensions(Path(folder)),
        cmdclass={"build_ext": BuildAllOrNothing},
        options={"build": {"build_base": folder}},
    )
