"""Builds of a one-page book, with the course's configuration and a copy of the package."""

import os
import shutil
import subprocess

import nbformat
import pytest

from course_tools.publishing.execution import execute
from tests.course.files import COURSE_COMMAND, ROOT


@pytest.fixture
def build(tmp_path):
    for package in ("lecture_utils", "course_tools"):
        shutil.copytree(ROOT / package, tmp_path / package)
    shutil.copytree(ROOT / "book" / "static", tmp_path / "book" / "static")
    for name in ("_config.yml", "pyproject.toml"):
        shutil.copy(ROOT / name, tmp_path)
    (tmp_path / "_toc.yml").write_text("format: jb-book\nroot: notebooks/page\n")
    (tmp_path / "notebooks").mkdir()

    def build(code, data=(), what="book"):
        cells = [nbformat.v4.new_markdown_cell("# Page"), nbformat.v4.new_code_cell(code)]
        kernel = {"kernelspec": {"name": "python3", "display_name": "Python", "language": "python"}}
        notebook = nbformat.v4.new_notebook(cells=cells, metadata=kernel)
        notebook.metadata["course"] = {"data": list(data)}
        nbformat.write(notebook, tmp_path / "notebooks" / "page.ipynb")
        env = {
            **os.environ,
            "PYTHONPATH": str(tmp_path),
            "LECTURE_UTILS_DATA": str(tmp_path / "no"),
        }
        command = [*COURSE_COMMAND, *what.split(), "--offline"]
        return subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)

    return build


def test_a_notebook_runs_again_only_after_a_change_to_what_it_used(build, tmp_path):
    package, runs = tmp_path / "lecture_utils", tmp_path / "notebooks" / "runs"
    with (package / "analysis" / "distributions.py").open("a") as module:
        module.write("from lecture_utils.probe import STATE\ndef ccdf(): return STATE\n")
    code = "import lecture_utils as lu; open('runs', 'a').write('x'); print(lu.ccdf())\n"
    code += "lu.progress.PATIENCE = -1; list(lu.progress.each([1], 'step'))"  # as if it were slow
    for state, n_runs in [("first-state", 1), ("first-state", 1), ("second-state", 2)]:
        (package / "probe.py").write_text(f"STATE = {state!r}")
        with (package / "analysis" / "pagerank.py").open("a") as unused:
            unused.write("# edited\n")
        result = build(code)
        assert result.returncode == 0 and "index.html" in result.stdout, result.stderr
        assert result.stderr == "Building the book...\n" and len(result.stdout.splitlines()) == 2
        page = (tmp_path / "_build/html/notebooks/page.html").read_text("utf-8")
        assert state in page and "widget" not in page
        assert len(runs.read_text()) == n_runs


@pytest.mark.parametrize("code", ["assert 1 == 2", "import warnings; warnings.warn('look')"])
def test_an_error_or_a_warning_stops_the_build_after_one_run(build, tmp_path, code):
    result = build(f"open('runs', 'a').write('x'); {code}")
    assert (tmp_path / "notebooks" / "runs").read_text() == "x"
    assert result.returncode == 1 and "the book was not built" in result.stderr


def test_an_error_stops_the_slides(build, tmp_path):
    result = build("assert 1 == 2", what="slides")
    assert result.returncode == 1 and "page.ipynb failed" in result.stderr
    assert "AssertionError" in result.stderr and not (tmp_path / "_build" / "slides").exists()


def test_a_case_study_without_its_data_appears_under_a_note(build, tmp_path):
    result = build("raise SystemError", data=["pubmed", "hepth"])
    assert result.returncode == 0, result.stderr
    page = (tmp_path / "_build/html/notebooks/page.html").read_text("utf-8")
    assert "data are missing: hepth." in page and "SystemError" in page
    assert "slides/page.html" not in page


def test_a_public_site_is_not_built_without_its_data(build, tmp_path):
    result = build("raise SystemError", data=["hepth"], what="book --public")
    assert result.returncode == 1 and "cannot run without hepth" in result.stderr
    assert not (tmp_path / "_build" / "html").exists()


def test_a_failure_does_not_wait_for_ever_on_a_notebook_that_is_still_running(tmp_path):
    paths = {tmp_path / "bad.ipynb": "1 / 0", tmp_path / "slow.ipynb": "import time; time.sleep(3)"}
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python", "language": "python"}}
    for path, code in paths.items():
        cells = [nbformat.v4.new_code_cell(code)]
        nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), path)
    with pytest.raises(ValueError, match="(?s)bad.ipynb failed.*ZeroDivisionError"):
        execute(str(tmp_path / "cache"), paths, timeout=60)
