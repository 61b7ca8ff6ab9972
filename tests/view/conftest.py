import os
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

import minder
from tests.studies.conftest import TOSSES

pytest.register_assert_rewrite("tests.view.browsing")

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-gpu"]


@pytest.fixture(scope="package")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None:
        stop = pytest.fail if os.environ.get("MINDER_REQUIRE_BROWSER") else pytest.skip
        stop("the page's tests need `chromium` on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


@pytest.fixture
def visit(browser):
    """Opens a page. The test fails if that page complains, or asks for anything at all."""
    faults, contexts = [], []

    def open_page(page, width=1400, **options):
        address = (page if isinstance(page, Path) else page.save("page.html")).resolve().as_uri()
        viewport = {"width": width, "height": 900}
        contexts.append(browser.new_context(viewport=viewport, offline=True, **options))
        tab = contexts[-1].new_page()
        tab.on("console", lambda message: faults.append(message.text))
        tab.on("pageerror", lambda error: faults.append(error.stack))
        tab.on("request", lambda asked: asked.url == address or faults.append(asked.url))
        tab.goto(address)
        while tab.locator("#loading").count() and not faults:
            tab.wait_for_timeout(50)
        assert not faults
        return tab

    yield open_page
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture(scope="package")
def tossed(tmp_path_factory):
    """A study in which a fair coin is compared with two others, moved away from its files."""
    home = tmp_path_factory.mktemp("tossed")
    (home / "tosses.toml").write_text(TOSSES)
    (home / "s.toml").write_text(
        'scenarios = "tosses.toml"\nseeds = 6\n'
        "[ablations]\n"
        "lucky = { scenario.actions.toss.succeeds = 0.9 }\n"
        "same = { scenario.actions.toss.succeeds = 0.5 }\n"
        '[series]\nevery = "5d"\nsince = "midway"\n'
    )
    result = minder.study(home / "s.toml", workers=1, output=home / "out")
    return result, shutil.copytree(result.folder, tmp_path_factory.mktemp("moved") / "tossed")
