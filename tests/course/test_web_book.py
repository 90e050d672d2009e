"""The built book, in Chromium, served from a sub-path."""

import re
import subprocess
import threading

import pytest

from course_tools.publishing.case_studies import missing_data
from course_tools.publishing.contents import read_edition
from course_tools.serving import server
from tests.course.files import (
    CHAPTERS,
    COURSE_COMMAND,
    NOTEBOOKS,
    ROOT,
    code_cells,
    name_of,
    read,
)

PAGES = read_edition(ROOT).files()
TEXT_OUTSIDE_CODE = """() => {
    const article = document.querySelector("article.bd-article").cloneNode(true);
    const code = "pre, code, script, style, textarea, .sig, mjx-container";
    article.querySelectorAll(code).forEach(x => x.remove());
    return article.textContent;
}"""
OWN_BYTES = """() => ["navigation", "resource"].flatMap(kind => performance.getEntriesByType(kind))
    .filter(file => !file.name.includes("/_static/"))  // the theme loads only once
    .reduce((total, file) => total + file.encodedBodySize, 0)"""
MEASURE_SLIDES = """() => Reveal.getSlides().map((slide, number) => {
    Reveal.slide(number);
    const screen = slide.querySelector(".screen"), contents = document.createRange();
    contents.selectNodeContents(screen);
    const inner = contents.getBoundingClientRect(), outer = screen.getBoundingClientRect();
    const prose = screen.cloneNode(true);
    prose.querySelectorAll("pre, code, script, style, mjx-container").forEach(x => x.remove());
    return {
        text: prose.textContent,
        size: Number(screen.style.getPropertyValue("--size")),
        spill: Math.max(
            outer.left - inner.left, inner.right - Math.min(outer.right, innerWidth),
            outer.top - inner.top, inner.bottom - Math.min(outer.bottom, innerHeight),
        ),
    };
})"""


@pytest.fixture(scope="module")
def site(browser):
    command = [*COURSE_COMMAND, "book", "--offline"]
    build = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert build.returncode == 0, build.stderr
    with server(ROOT / "_build", port=0) as listening:
        threading.Thread(target=listening.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{listening.server_port}/html"
        listening.shutdown()


@pytest.mark.parametrize("path", sorted(PAGES), ids=name_of)
def test_a_page_is_whole_light_and_fits_a_phone(site, tab, path):
    tab.set_viewport_size({"width": 375, "height": 700})
    tab.goto(f"{site}/{name_of(path)}.html")
    tab.evaluate("() => window.MathJax?.startup?.promise")
    assert not re.search(r"\$|\\[a-z(\[]|\*\*|\]\(", tab.evaluate(TEXT_OUTSIDE_CODE))
    assert (
        tab.locator("mjx-merror, [data-mml-node=merror], .math:not(:has(mjx-container))").count()
        == 0
    )
    assert tab.locator("mjx-mtext[style*='red']").count() == 0, "an unknown macro"
    assert tab.evaluate("document.documentElement.scrollWidth") <= 375
    assert 0 < tab.evaluate(OWN_BYTES) < 5e6
    for image in tab.locator(".cell_output img").all():
        assert image.evaluate("image => image.naturalWidth > 0 && image.alt.includes(' ')")
        assert image.evaluate("image => !!image.closest('.simulator, figure:has(figcaption)')")
    assert tab.locator(".tag_claim, .caption-number, details[open]:has-text('Hint 1')").count() == 0


@pytest.mark.parametrize("path", [p for p in CHAPTERS if p in PAGES], ids=name_of)
def test_every_slider_changes_the_picture_from_the_keyboard(site, tab, path):
    tab.set_viewport_size({"width": 1280, "height": 720})
    tab.goto(f"{site}/{name_of(path)}.html")
    tab.evaluate("() => window.MathJax.startup.promise")
    assert tab.locator(".simulator").count() >= 2
    for simulator in tab.locator(".simulator").all():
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


@pytest.fixture(scope="module")
def decks(site):
    """After the book, so that the slides find every notebook in its cache."""
    command = [*COURSE_COMMAND, "slides", "--offline"]
    build = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert build.returncode == 0, build.stderr
    return ROOT / "_build" / "slides"


def open_deck(page, path):
    """Return each slide's text, its size, and how far it runs off the screen."""
    page.set_viewport_size({"width": 1024, "height": 768})
    page.goto(path.as_uri())
    page.wait_for_function("Reveal.isReady()")
    return page.evaluate(MEASURE_SLIDES)


@pytest.mark.parametrize("path", [p for p in NOTEBOOKS if p in PAGES], ids=name_of)
def test_every_slide_fits_the_screen_and_its_sliders_work(decks, tab, path):
    if missing_data(path):
        pytest.skip("needs downloaded data: run `course data`")
    slides = open_deck(tab, decks / f"{path.stem}.html")
    assert [slide for slide in slides if slide["spill"] > 1 or slide["size"] < 0.65] == []
    assert tab.locator("[data-mml-node=merror]").count() == 0
    assert not re.search(r"\$|\\[a-z(\[]|\*\*", "".join(slide["text"] for slide in slides))
    code = "".join(cell.source for cell in code_cells(read(path)))
    assert tab.locator("section.simulator-slide").count() == code.count("simulator(")
    for slide in tab.locator("section.simulator-slide").all():
        slide.evaluate("slide => Reveal.slide(Reveal.getIndices(slide).h)")
        slider, picture = slide.get_by_role("slider").first, slide.locator("img")
        slider.press("Home")
        before = picture.get_attribute("src")
        slider.press("End")
        assert picture.get_attribute("src") != before and picture.is_visible()
