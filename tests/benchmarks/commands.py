"""What people wait for, in fresh copies of this course and of release 0.1.0. It takes 40 minutes.

The release comes from the repository's history.
"""

import io
import os
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

import numpy as np

import lecture_utils as lu
from tests.benchmarks.discoverers import few_users
from tests.benchmarks.files import beside
from tests.benchmarks.measure import Row, duration, seconds, within
from tests.course.files import COURSE_COMMAND, ROOT

RELEASE, PEER = "4c09187", "release 0.1.0"
RELEASED_COMMAND = [sys.executable, "-c", "from lecture_utils.classroom.cli import main; main()"]
PYTEST = [sys.executable, "-m", "pytest"]
EDITS = {
    "chapter 5's text": ("notebooks/05_fitness_and_aging.ipynb", "Allow", "Do allow"),
    "`pagerank.py`": ("lecture_utils/analysis/pagerank.py", "\nimport ", "\n\nimport "),
}
SETUP = """import time, numpy as np, pandas as pd, lecture_utils as lu
rng = np.random.default_rng(0)"""
CALLS = {  # how to make the input, and the call
    "`discoverer_test`, 200 users and 3,000,000 links": (
        "net = lu.GrowingNetwork(*np.load('../few_users.npz').values())",
        "lu.discoverer_test(net)",
    ),
    "`top_weights`, a million scores": ("score = rng.random(10**6)", "lu.top_weights(score)"),
    "`read_links`, 20,000 dates like `07/14/2017 02:40 AM`": (
        "when = pd.Timestamp('2010') + pd.to_timedelta(rng.integers(0, 4e6, 20_000), 'm')\n"
        "links = pd.DataFrame({'source': range(20_000), 'target': 0})\n"
        "links.assign(time=when.strftime('%m/%d/%Y %I:%M %p')).to_csv('dates.csv', index=False)",
        "lu.read_links('dates.csv')",
    ),
}


def run(folder, *command, check=True):
    env = os.environ | {"PYTHONPATH": str(folder)}  # the copy's own packages, which we edit
    del env["TQDM_DISABLE"]
    done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)
    assert not (check and done.returncode), done.stdout[-5000:] + done.stderr[-5000:]
    return done.stdout


def timed(folder, *command, check=True):
    """Once, since a second run may find less to do."""
    return seconds(lambda: run(folder, *command, check=check), budget=1e-9)


def second_call(folder, prepare, call):
    clocked = f"start = time.perf_counter(); {call}; print(time.perf_counter() - start)"
    return float(run(folder, sys.executable, "-c", "\n".join([SETUP, prepare, call, clocked])))


def rows():
    with tempfile.TemporaryDirectory() as scratch:
        ours, theirs = Path(scratch, "ours"), Path(scratch, "theirs")
        run(ROOT, *COURSE_COMMAND, "init", ours)
        archive = subprocess.check_output(["git", "archive", RELEASE], cwd=ROOT)
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(theirs, filter="data")

        def builds(job, at_most):
            peer = timed(theirs, *RELEASED_COMMAND, "book", "--offline")
            own = timed(ours, *COURSE_COMMAND, "book", "--offline")
            return beside(job, own, PEER, peer, at_most)

        yield builds("`course book`, the first build", at_most=1)
        for what, (file, old, new) in EDITS.items():
            for path in (ours / file, theirs / file):
                text = path.read_text("utf-8")
                assert old in text
                path.write_text(text.replace(old, new, 1), "utf-8")
            yield builds(f"`course book`, after an edit to {what}", at_most=0.5)

        # The release's tests were not written for today's libraries, and so may fail.
        tests, peer = timed(ours, *PYTEST), timed(theirs, *PYTEST, check=False)
        yield beside("`pytest`, after the book", tests, PEER, peer, at_most=1)
        package = ["tests/analysis", "tests/models", "tests/data", *ours.glob("tests/test_*.py")]
        quick = timed(ours, *PYTEST, *package, "-m", "not rates")
        yield within("The package's [quick tests](contributing.md)", quick, 60)

        net = few_users(3_000_000)
        np.savez(Path(scratch, "few_users.npz"), net.source, net.target, net.time, net.birth)
        for job, code in CALLS.items():
            yield beside(job, second_call(ours, *code), PEER, second_call(theirs, *code), at_most=1)

        lu.datasets.load("hepth").to_pandas().to_csv(ours / "hepth.csv", index=False)
        report = timed(ours, *COURSE_COMMAND, "report", "hepth.csv", "--unit", "plain")
        yield Row(("`course report` on hep-th", duration(report), "", "", ""), True)
