"""The real exercises and a made-up chapter, answered in Chromium with no outside request."""

import shutil
import subprocess

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell
from playwright.sync_api import expect

from course_tools.exercises import write_exercises
from course_tools.workbook import runtime
from course_tools.workbook.pages import NEEDS_LAB
from tests.course.files import COURSE_COMMAND, ROOT, SOLUTIONS, name_of, read, tags

FIRST = SOLUTIONS[0].stem
LISTED = "".join(f"file: notebooks/{path.stem}, " for path in SOLUTIONS)
CONTENTS = f"format: jb-book\nroot: welcome\nchapters: [{LISTED}glob: exercises/*]\n"
QUESTIONS = [
    "from lecture_utils.classroom.questions import choice, number",
    'choice("t-a", "Is 1 < 2?", right={"yes": "<b>Sure."}, wrong={"no": "Count again."})',
    'number("t-b", "A quarter?", right={0.25: "Good."}, wrong={4e3: "Too many."}, otherwise="Hm.")',
    'choice("t-c", "Up?", right={"up": "It rose."}, wrong={"down": "It did not."}, predict=True)',
]
SHARED_WORKER = """if (window !== top) window.Worker = function (...settings) {
    return (top.shared ??= new top.Worker(...settings));
}"""
RIGHT = """def degrees_at(source, target, time, n_nodes, t):
    print("hello")
    ends = np.concatenate((source[time <= t], target[time <= t]))
    return np.bincount(ends, minlength=n_nodes)"""


@pytest.fixture(scope="module")
def course(tmp_path_factory, browser):
    if runtime.missing():
        pytest.skip("needs Python for the browser: run `course book`")
    course = tmp_path_factory.mktemp("workbook")
    for folder in ("book/static", "solutions"):
        shutil.copytree(ROOT / folder, course / folder)
    shutil.copy(ROOT / "_config.yml", course)
    (course / "_toc.yml").write_text(CONTENTS)
    (course / "welcome.md").write_text('# Welcome\n\n<div id="progress"></div>\n')
    (course / "notebooks").mkdir()
    for path in SOLUTIONS:
        chapter = read(path)
        chapter.cells = [new_markdown_cell(f"# Chapter {path.stem[:2]}")]
        if path.stem == FIRST:
            chapter.cells += map(new_code_cell, QUESTIONS)
            chapter.cells.append(
                new_markdown_cell("<details>\n<summary>See</summary>\n\nIt.\n\n</details>")
            )
        else:
            chapter.metadata["mystnb"] = {"execution_mode": "off"}
        nbformat.write(chapter, course / "notebooks" / path.name)
    write_exercises(course)
    build = subprocess.run([*COURSE_COMMAND, "book", "--offline"], cwd=course, capture_output=True)
    assert build.returncode == 0, build.stderr.decode()
    return course


@pytest.fixture(scope="module")
def address(course):
    command = [*COURSE_COMMAND, "serve", "--port", "0"]
    with subprocess.Popen(command, cwd=course, stdout=subprocess.PIPE, text=True) as serving:
        yield serving.stdout.readline().split()[4].rstrip("./")
        serving.terminate()


def check(page, exercise, code):
    box = page.locator(f'.workbook-cell[data-key="{exercise}"]')
    box.locator("textarea").fill(code)
    box.locator("textarea").press("Shift+Enter")
    box.locator(".stop").element_handle().wait_for_element_state("hidden", timeout=120_000)
    return box.locator(".verdict").inner_text()


def test_from_a_question_to_a_point(course, address, page):
    page.goto(f"{address}/notebooks/{FIRST}.html")
    question = page.locator("[data-name=t-a]")
    for option, response in [("no", "Not quite. Count again."), ("yes", "Yes. <b>Sure.")]:
        question.get_by_label(option).check()
        question.get_by_role("button").click()
        expect(question.get_by_role("status")).to_contain_text(response)

    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(f"{address}/exercises/{FIRST}.html")
    assert not [url for url in requests if "python/" in url or "worker" in url]
    with page.expect_request("**/worker.js"):
        page.locator("textarea").first.press("x")
    assert "in-degree" in check(page, "1.1", RIGHT.replace("source[time <= t], ", "source[:0], "))
    assert "line 1" in check(page, "1.1", "def degrees_at(:")
    assert check(page, "1.1", RIGHT) == "✓ Exercise 1.1: correct."
    expect(page.locator(".printed").first).to_contain_text("hello")

    page.reload()
    expect(page.locator("textarea").first).to_have_value(RIGHT)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download my notebook").click()
    download.value.save_as(
        handed_in := course / "class" / "ada" / download.value.suggested_filename
    )
    nbformat.validate(read(handed_in))
    graded = subprocess.run([*COURSE_COMMAND, "grade", "class"], cwd=course, capture_output=True)
    assert b"ada: 1 of " in graded.stdout

    page.goto(f"{address}/welcome.html")
    expect(page.locator("#progress")).to_contain_text("1 of 3 questions, 1 of ")
    expect(page.get_by_role("link", name="Go on with the exercises")).to_be_visible()


def test_numbers_and_predictions(address, page):
    page.goto(f"{address}/notebooks/{FIRST}.html")
    number = page.locator("[data-name=t-b]")
    typed = {"1/4": "Good", "25%": "Good", "0,250": "Good", "4,000": "many", "7": "Hm", "x": "Type"}
    for text, response in typed.items():
        number.get_by_role("textbox").fill(text)
        number.get_by_role("textbox").press("Enter")
        expect(number.get_by_role("status")).to_contain_text(response)

    prediction = page.locator("[data-name=t-c]")
    page.get_by_text("See", exact=True).click()
    expect(page.get_by_text("It.", exact=True)).to_be_hidden()
    prediction.get_by_label("down").check()
    prediction.get_by_role("button").click()
    page.reload()
    expect(prediction.get_by_role("status")).to_contain_text("Noted")
    prediction.get_by_role("button", name="Show the answer").click()
    expect(prediction.get_by_role("status")).to_contain_text("It did not.")
    page.get_by_text("See", exact=True).click()
    expect(page.get_by_text("It.", exact=True)).to_be_visible()


def test_an_endless_loop_is_stopped_and_the_keyboard_is_no_trap(address, page):
    page.goto(f"{address}/exercises/{FIRST}.html")
    box = page.locator(".workbook-cell").first
    editor = box.locator("textarea")
    assert "only NumPy" in check(page, "1.1", "import pandas as pd\npd.Series([1])")
    editor.fill("")
    editor.press_sequentially("while True:\nprint(1)")
    editor.press("Shift+Enter")
    page.wait_for_timeout(500)
    box.get_by_role("button", name="Stop").click()
    expect(editor).to_have_value("while True:\n    print(1)")
    assert "correct" in check(page, "1.1", RIGHT)
    editor.press("Escape")
    editor.press("Tab")
    expect(box.get_by_role("button", name="Check")).to_be_focused()


def test_a_page_opened_from_a_file_says_so(course, page):
    page.goto((course / "_build" / "html" / "exercises" / f"{FIRST}.html").as_uri())
    assert "course serve" in check(page, "1.1", RIGHT)


@pytest.fixture(scope="module")
def frame(address, open_tab):
    """Python takes seconds to start, so the pages that open in this frame share one worker."""
    open_tab.add_init_script(SHARED_WORKER)
    open_tab.goto(f"{address}/welcome.html")
    open_tab.set_content('<iframe width="1200" height="700"></iframe>')
    return open_tab.frames[1]


@pytest.mark.usefixtures("tab")
@pytest.mark.parametrize("path", SOLUTIONS, ids=name_of)
def test_every_solution_passes_on_the_page(address, frame, path):
    frame.goto(f"{address}/exercises/{path.stem}.html")
    answers = [cell for cell in read(path).cells if "answer" in tags(cell)]
    on_the_page = {
        f"{int(path.stem[:2])}.{number}": cell.source
        for number, cell in enumerate(answers, start=1)
        if NEEDS_LAB not in tags(cell)
    }
    verdicts = [check(frame, exercise, code) for exercise, code in on_the_page.items()]
    assert verdicts and [verdict for verdict in verdicts if not verdict.endswith("correct.")] == []
    assert frame.locator(".lab-only").count() == len(answers) - len(on_the_page)


def test_four_in_five_exercises_need_no_jupyterlab():
    answers = [cell for path in SOLUTIONS for cell in read(path).cells if "answer" in tags(cell)]
    assert sum(NEEDS_LAB in tags(cell) for cell in answers) <= len(answers) / 5
