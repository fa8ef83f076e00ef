PYTHON ?= python3
# For use: a compiled copy of the project, which `make run` keeps up to date.
VENV ?= .venv
# For work on the source: an editable install, which is never compiled.
DEV ?= .venv-dev
BIN := $(DEV)/bin
INSTALL := -m pip install --quiet --disable-pip-version-check
SOURCES := pyproject.toml setup.py $(shell find oldmaid_core plugins configs tournaments -type f ! -name '*.pyc')

.PHONY: run test test-slow test-windows lint bench bytecode clean always
.PRECIOUS: %/.made-at

run: $(VENV)/.has-oldmaid
	@$(VENV)/bin/oldmaid run

test: $(DEV)/.has-test bytecode
	$(BIN)/pytest -n auto --dist worksteal -m "not slow" $(ARGS)

test-slow: $(DEV)/.has-test bytecode
	$(BIN)/pytest -n auto --dist worksteal -m slow $(ARGS)

# The commands, faults and resuming, on the Windows build of Python under Wine.
WINDOWS_TESTS := tests/running/test_anywhere.py tests/running/test_systems.py \
	tests/test_behaviour.py::test_the_seeds_of_a_users_bot_never_change \
	tests/test_behaviour.py::test_the_balanced_seating_never_changes
test-windows: $(DEV)/.made-at
	PYTHON=$(BIN)/python bash .ci/windows-python -m pytest -p no:cacheprovider $(or $(ARGS),$(WINDOWS_TESTS))

lint: $(DEV)/.has-test $(DEV)/.has-lint
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/mypy examples/*.py examples/*/wild_west .ci/check_wheel.py
	$(BIN)/lint-imports

bench: $(VENV)/.has-bench $(VENV)/.has-oldmaid
	$(VENV)/bin/python -m benchmarks $(ARGS)

# As an ordinary install has it, even under PYTHONDONTWRITEBYTECODE: each worker imports it anew.
bytecode: $(DEV)/.made-at
	@$(BIN)/python -m compileall -q oldmaid_core plugins

clean:
	rm -rf $(VENV) $(DEV) build dist *.egg-info

# A virtual environment holds its own path, so one that has been moved is made anew.
%/.made-at: always
	@test "$$(cat $@ 2>/dev/null)" = "$(abspath $*)" || { \
		$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "oldmaid needs Python 3.11 or later: try make PYTHON=python3.11")' && \
		$(PYTHON) -m venv $$(test -f $@ && echo --clear) $* && echo "$(abspath $*)" >$@; }

$(VENV)/.has-oldmaid: $(SOURCES) $(VENV)/.made-at
	$(VENV)/bin/python $(INSTALL) .
	@touch $@

$(VENV)/.has-bench: pyproject.toml $(VENV)/.made-at
	$(VENV)/bin/python $(INSTALL) '.[bench]'
	@touch $@ $(VENV)/.has-oldmaid

# One extra of pyproject.toml.
$(DEV)/.has-%: pyproject.toml $(DEV)/.made-at
	$(BIN)/python $(INSTALL) --editable '.[$*]'
	@touch $@
