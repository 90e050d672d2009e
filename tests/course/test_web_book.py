"""The built book, in Chromium, served from a sub-path."""

import functools
import http.server
import re
import subprocess
import threading

import pytest

from tests.course.files import CHAPTERS, COURSE_COMMAND, NOTEBOOKS, ROOT, SOLUTIONS, name_of

PAGES = [*ROOT.glob("book/*.md"), *NOTEBOOKS, *SOLUTIONS, *ROOT.glob("exercises/*.ipynb")]
TEXT_OUTSIDE_CODE = """() => {
    const article = document.querySelector("article.bd-article").cloneNode(true);
    article.querySelectorAll("pre, code, script, .sig, mjx-container").forEach(x => x.remove());
    return article.textContent;
}"""


class QuietHandler(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


@pytest.fixture(scope="module")
def site(browser):
    command = [*COURSE_COMMAND, "book", "--offline"]
    build = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert build.returncode == 0, build.stderr
    handler = functools.partial(QuietHandler, directory=ROOT / "_build")
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/html"
        server.shutdown()


@pytest.mark.parametrize("path", sorted(PAGES), ids=name_of)
def test_a_page_is_whole_light_and_fits_a_phone(site, page, path):
    responses = []
    page.on("response", lambda response: responses.append(response))
    page.set_viewport_size({"width": 375, "height": 700})
    page.goto(f"{site}/{name_of(path)}.html")
    page.evaluate("() => window.MathJax?.startup?.promise")
    assert not re.search(r"\$|\\[a-z(\[]|\*\*|\]\(", page.evaluate(TEXT_OUTSIDE_CODE))
    assert page.locator("mjx-merror, .math:not(:has(mjx-container))").count() == 0
    assert page.locator("mjx-mtext[style*='red']").count() == 0, "an unknown macro"
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    own = [each for each in responses if "/_static/" not in each.url]  # the theme loads only once
    assert sum(int(each.headers.get("content-length", 0)) for each in own) < 5e6
    for image in page.locator(".cell_output img").all():
        assert image.evaluate("image => image.naturalWidth > 0 && image.alt.includes(' ')")
        assert image.evaluate("image => !!image.closest('.simulator, figure:has(figcaption)')")
    assert page.locator(".tag_claim, details[open]:has-text('Hint 1')").count() == 0


@pytest.mark.parametrize("path", CHAPTERS, ids=name_of)
def test_every_slider_changes_the_picture_from_the_keyboard(site, page, path):
    page.goto(f"{site}/{name_of(path)}.html")
    assert page.locator(".simulator").count() >= 2
    for simulator in page.locator(".simulator").all():
        picture = simulator.locator("img")
        for slider in simulator.get_by_role("slider").all():
            start = slider.input_value()
            slider.press("Home")
            before = picture.get_attribute("src"), slider.get_attribute("aria-valuetext")
            slider.press("End")
            assert picture.get_attribute("src") != before[0]
            assert slider.get_attribute("aria-valuetext") != before[1]
            picture.evaluate("image => image.decode()")
            slider.fill(start)
