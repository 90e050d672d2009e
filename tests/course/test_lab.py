"""`course lab`, with a live kernel, in Chromium."""

import contextlib
import os
import re
import shutil
import subprocess
import time
import urllib.error
import urllib.request

import pytest
from playwright.sync_api import expect

from lecture_utils.classroom import STRICT_SWITCH
from tests.course.files import CHAPTERS, COURSE_COMMAND, ROOT, read

NO_OUTSIDE_REQUESTS = [
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
    "--LabApp.news_url=None",
]


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    """The address and token of JupyterLab on a copy of the course, which it may save into."""
    course = tmp_path_factory.mktemp("course")
    for folder in ("notebooks", "exercises", "book"):
        shutil.copytree(ROOT / folder, course / folder)
    # A student's experiment, which contradicts the numbers in the text
    chapter = course / "notebooks" / CHAPTERS[0].name
    chapter.write_text(chapter.read_text("utf-8").replace("100_000", "1_000"), "utf-8")
    shutil.copy(ROOT / "_toc.yml", course)
    settings = course / "config/lab/user-settings/@jupyterlab/notebook-extension"
    settings.mkdir(parents=True)
    (settings / "tracker.jupyterlab-settings").write_text('{"windowingMode": "none"}')
    env = {**os.environ, "PYTHONSTARTUP": "", "JUPYTER_CONFIG_DIR": str(course / "config")}
    del env[STRICT_SWITCH]
    command = [*COURSE_COMMAND, "lab", "--no-browser", "--allow-root", *NO_OUTSIDE_REQUESTS]
    log = course / "lab.log"
    with log.open("w") as stream:
        server = subprocess.Popen(command, cwd=course, env=env, stderr=stream)
    try:
        yield wait_until_listening(log)
    finally:
        server.terminate()
        server.wait()


def wait_until_listening(log):
    for _ in range(600):
        if found := re.search(r"(http://127.0.0.1:\d+)/lab\S*\?token=(\w+)", log.read_text()):
            with contextlib.suppress(urllib.error.URLError):
                urllib.request.urlopen(f"{found[1]}/api").close()
                return found.groups()
        time.sleep(0.1)
    pytest.fail(log.read_text())


def test_the_token_is_required(lab):
    with pytest.raises(urllib.error.HTTPError, match="403"):
        urllib.request.urlopen(f"{lab[0]}/api/contents")


def test_it_opens_on_the_welcome_page_and_keeps_a_check_folded(lab, page):
    page.set_default_timeout(120_000)
    expect.set_options(timeout=120_000)
    page.goto(f"{lab[0]}/?token={lab[1]}")
    page.locator(".jp-MarkdownViewer").get_by_role(
        "link", name="Exercises", exact=True
    ).first.click()
    folded = page.locator(".jp-Cell:has(.jp-InputPlaceholder)", has_text="check exercise 1.1.")
    folded.click(position={"x": 300, "y": 15})
    expect(folded).to_have_class(re.compile("jp-mod-active"))
    label = page.locator("#jp-main-dock-panel .lm-mod-current .lm-TabBar-tabLabel")
    assert "Exercises" in label.evaluate("label => getComputedStyle(label, '::before').content")


def test_the_first_chapter_runs_and_its_sliders_work(lab, page):
    page.set_default_timeout(120_000)
    expect.set_options(timeout=120_000)
    page.goto(f"{lab[0]}/lab/workspaces/chapter/tree/notebooks/{CHAPTERS[0].name}?token={lab[1]}")
    expect(page.locator("#jp-main-statusbar")).to_contain_text("| Idle")
    page.get_by_role("menuitem", name="Run", exact=True).click()
    page.locator(".lm-Menu [data-command='runmenu:run-all']").click()
    simulators = page.locator(".widget-vbox:has(img)")
    expect(simulators).to_have_count(2)
    for simulator in simulators.all():
        for slider in simulator.get_by_role("slider").all():
            before = simulator.locator("img").get_attribute("src")
            slider.press("ArrowRight")
            expect(simulator.locator("img")).not_to_have_attribute("src", before)
    n_captions = sum("mystnb" in cell.metadata for cell in read(CHAPTERS[0]).cells)
    expect(page.locator(".course-caption:visible")).to_have_count(n_captions)
    expect(page.get_by_text("Your results differ").first).to_be_attached()
    question = page.locator(".course-question:not([data-predict]):has([type=radio])").first
    question.get_by_role("radio").first.check()
    question.get_by_role("button").click()
    expect(question.get_by_role("status")).to_contain_text(re.compile("Yes|Not quite"))
    assert page.locator("[data-mime-type='application/vnd.jupyter.stderr']").count() == 0
    assert page.locator("mjx-container").count() > 50 > page.locator("mjx-merror").count() == 0
    assert "$" not in "".join(page.locator(".jp-RenderedMarkdown").all_inner_texts())
