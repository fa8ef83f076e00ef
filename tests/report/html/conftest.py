"""Looking at pages as a reader does."""

from pathlib import Path

import pytest

from tests.chromium import browser  # noqa: F401


@pytest.fixture
def show(browser, tmp_path):  # noqa: F811
    """Open some HTML. It may log nothing, raise nothing, and request nothing but itself."""
    path, heard, tab = tmp_path / "shown.html", [], browser.new_page()
    tab.on("request", lambda request: heard.append(request.url))
    tab.on("console", lambda message: heard.append(message.text))
    tab.on("pageerror", lambda error: heard.append(str(error)))
    tab.on("dialog", lambda dialog: (heard.append(dialog.message), dialog.dismiss()))

    def show(html, width=1200, height=800):
        path.write_text(html, encoding="utf-8")
        tab.set_viewport_size({"width": width, "height": height})
        tab.goto(path.as_uri())
        return tab

    yield show
    tab.close()
    assert set(heard) == {path.as_uri()}


@pytest.fixture
def visit(show, write, oldmaid):
    """Open the page that a command writes. What it printed is kept as `visit.stdout`."""

    def visit(*command, **size):
        visit.stdout = oldmaid(*command, "--workers=1", "--html=page.html").stdout
        return show(Path("page.html").read_text(encoding="utf-8"), **size)

    return visit
