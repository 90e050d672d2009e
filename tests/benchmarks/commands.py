"""The `course` command, on a fresh copy of the course. The first build takes some minutes."""

import shutil
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from tests.benchmarks.files import beside
from tests.benchmarks.measure import scaling, seconds
from tests.course.files import COURSE_COMMAND, SOLUTIONS


def timed(folder, *command):
    run = partial(subprocess.run, command, cwd=folder, check=True, capture_output=True)
    return seconds(run, budget=1e-9)  # once, since a second run may find less to do


def rows():
    with tempfile.TemporaryDirectory() as folder:

        def course(*arguments):
            return timed(folder, *COURSE_COMMAND, *arguments)

        yield beside("`course init`", course("init", "."), "`course --help`", course("--help"))
        first, again = course("book", "--offline"), course("book", "--offline")
        yield beside("`course book`, from the cache", again, "the first build", first)
        chapter = next(Path(folder).glob("notebooks/05*"))
        chapter.write_bytes(chapter.read_bytes().replace(b"SEED = 5", b"SEED = 101"))
        edited = course("book", "--offline")
        yield beside("`course book`, after an edit to chapter 5", edited, "no edit", again)
        for name, *options in (["slides"], ["book", "--pdf"], ["book", "--no-solutions"]):
            job = f"`course {' '.join([name, *options])}`, from the cache"
            yield beside(job, course(name, "--offline", *options), "`course book`", again)

        for size in (2, 20):
            Path(folder, str(size)).mkdir()
            for student in range(size):
                shutil.copy(SOLUTIONS[1], Path(folder, str(size), f"{student}.ipynb"))
        peer = timed(folder, sys.executable, "-m", "jupyter", "execute", "2/0.ipynb", "2/1.ipynb")
        two = course("grade", "2")
        yield beside("`course grade`, 2 notebooks", two, "`jupyter execute`", peer)
        yield scaling("20 notebooks against 2", two, course("grade", "20"))
