from contextlib import contextmanager
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import sync_playwright

from course_tools.publishing.editions import find_browser

# No other host can be reached. Intercepting requests would do too, but turns the cache off.
OPTIONS = ["--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]


@pytest.fixture(scope="module")
def browser():
    try:
        executable = find_browser()
    except ValueError as error:
        pytest.skip(str(error))
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable, args=OPTIONS)


@contextmanager
def watched(page):
    """Fail on a console error or an outside request."""
    faults = []

    def note_request(request):
        if urlsplit(request.url).hostname not in (None, "127.0.0.1"):
            faults.append(f"outside request: {request.url}")

    listeners = {
        "request": note_request,
        "pageerror": lambda error: faults.append(str(error)),
        "console": lambda line: line.type == "error" and faults.append(f"{line} {line.location}"),
    }
    for event, listener in listeners.items():
        page.on(event, listener)
    yield page
    for event, listener in listeners.items():
        page.remove_listener(event, listener)
    assert faults == []


@pytest.fixture
def page(browser):
    """A fresh page, with nothing stored."""
    with browser.new_page() as page, watched(page):
        yield page


@pytest.fixture(scope="module")
def open_tab(browser):
    return browser.new_page()


@pytest.fixture
def tab(open_tab):
    """One page for a whole module, which loads MathJax and the theme three times as fast."""
    with watched(open_tab):
        yield open_tab
