"""Rules for every test, the notebooks included."""

import os
from pathlib import Path

import pytest
from hypothesis import settings

from course_tools.publishing.case_studies import missing_data
from lecture_utils.classroom import STRICT_SWITCH
from tests import offline

offline.forbid_the_network()
os.environ["PYTHONSTARTUP"] = str(Path(__file__).parent / "tests" / "kernel_startup.py")
os.environ[STRICT_SWITCH] = "1"
os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"  # xdist fills the cores
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="count a skipped test as a failure")


def pytest_collection_modifyitems(items):
    notebooks = {item.path for item in items if item.path.suffix == ".ipynb"}
    without_data = set(filter(missing_data, notebooks))
    for item in items:
        if item.path in without_data:
            item.add_marker(pytest.mark.skip("needs downloaded data: run `course data`"))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--no-skips"):
        report.outcome, report.longrepr = "failed", f"no skips allowed: {report.longrepr}"
    return report
