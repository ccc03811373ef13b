import pytest
from playwright.sync_api import expect

from tests.chromium import chromium, log_in

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def blank_page(browser):
    """The test fails if a script on the page throws, or the page breaks its security policy."""
    with browser.new_context(viewport={"width": 1280, "height": 900}) as context:
        page, errors = context.new_page(), []
        page.on("pageerror", lambda error: errors.append(error))
        page.on("console", lambda said: "Security Policy" in said.text and errors.append(said))
        page.on("dialog", lambda dialog: dialog.accept())
        yield page
    assert errors == []


@pytest.fixture
def page(blank_page, server):
    log_in(blank_page, server)
    return blank_page
