"""Run a submission within limits. A step that breaks them is left out, and the rest run again."""

import json
import os
import pickle
import signal
import subprocess
import sys
import tempfile
import threading
import time
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import matplotlib
import psutil

from course_tools.grading.chapters import Chapter
from course_tools.grading.steps import plan
from course_tools.grading.submissions import Submission
from lecture_utils.classroom.checks import MARKS, Verdict
from lecture_utils.progress import progress

START_SECONDS = 300  # for our own imports and checks, before any code of the student's
LIMITS_PER_NOTEBOOK = 20  # a whole notebook may take this many times the limit for one step


class Limits(NamedTuple):
    """The time for one step, and the memory for all."""

    seconds: float
    megabytes: float


def mark_all(
    work: list[tuple[Submission, Chapter]], limits: Limits, seed: int
) -> list[dict[str, Verdict]]:
    """Return the verdicts on each notebook, using as many cores as the memory allows."""
    room = int(psutil.virtual_memory().total / 1e6 / limits.megabytes)
    pool = ThreadPoolExecutor(max(1, min(os.process_cpu_count() or 1, room)))
    stop = threading.Event()
    chapters = {chapter.name: chapter for _, chapter in work}
    with tempfile.TemporaryDirectory() as scratch, progress(len(work), "notebook") as report:
        try:
            keys = {name: pool.submit(_key, c, seed, scratch) for name, c in chapters.items()}
            marking = [
                pool.submit(_mark, submission, chapter, keys[chapter.name].result(), limits, stop)
                for submission, chapter in work
            ]
            verdicts = []
            for each in marking:
                verdicts.append(each.result())
                report(len(verdicts))
            return verdicts
        finally:
            stop.set()  # Ctrl-C reaches only this thread
            pool.shutdown(cancel_futures=True)


def _key(chapter: Chapter, seed: int, scratch: str) -> Path:
    path = Path(scratch, chapter.name)
    path.write_bytes(pickle.dumps((vars(chapter), seed)))
    command = [sys.executable, "-c", "from course_tools.grading.key import main; main()", str(path)]
    run = subprocess.run(command, cwd=scratch, env=_environment(scratch), capture_output=True)
    if run.returncode:
        cause = run.stderr.decode(errors="replace").strip().split("\n")[-1]
        raise ValueError(f"solutions/{chapter.name}.ipynb does not run. {cause}")
    return path


def _mark(
    submission: Submission, chapter: Chapter, key: Path, limits: Limits, stop: threading.Event
) -> dict[str, Verdict]:
    """Return the verdict on each exercise."""
    steps, syntax_errors = plan(submission, chapter)
    waiting = dict(enumerate(steps))
    verdicts: dict[str, Verdict] = {}
    stopped, time_left = "", LIMITS_PER_NOTEBOOK * limits.seconds
    while time_left > 0 and any(step.exercise for step in waiting.values()):
        job = {"key": str(key), "steps": [(n, *step) for n, step in waiting.items()]}
        log, fault, took = _run(job, limits, time_left, stop)
        time_left -= took
        done = {n: Verdict(status, text) for n, status, text in log if status in MARKS}
        last = log[-1][0]
        if last not in waiting:
            time_left = 0  # it reached the end
        elif steps[last].exercise:
            done[last] = Verdict("failed", f"It {fault}.")
        else:
            stopped = f" The statement `{waiting.pop(last).code[:60]}` {fault}."
        for number, verdict in done.items():
            if number in waiting and (exercise := steps[number].exercise):
                verdicts[exercise] = verdict
                del waiting[number]
                if verdict.status == "passed" or number == last:  # no second go
                    waiting = {n: step for n, step in waiting.items() if step.exercise != exercise}
    for exercise in chapter.functions:
        verdict = verdicts.get(
            exercise, Verdict("failed", "The notebook as a whole took too long.")
        )
        if verdict.status == "failed":
            reason = syntax_errors.get(exercise) or verdict.message.removeprefix("not yet. ")
            verdicts[exercise] = Verdict("failed", reason + stopped)
    return verdicts


def _run(
    job: dict[str, Any], limits: Limits, time_left: float, stop: threading.Event
) -> tuple[list[Any], str, float]:
    """Return a worker's log, what ended it if that came early, and the student's share of time."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        home, log = Path(scratch, "home"), Path(scratch, "log")
        home.mkdir()
        Path(scratch, "job.json").write_text(json.dumps(job))
        worker = psutil.Popen(
            [sys.executable, "-m", "course_tools.grading.worker", scratch],
            cwd=home,
            env=_environment(str(home)),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        family = {worker}
        try:
            fault, took = _watch(worker, family, log, limits, time_left, stop)
        finally:
            if sys.platform != "win32":
                with suppress(OSError):
                    os.killpg(worker.pid, signal.SIGKILL)
            for process in family:
                with suppress(psutil.Error):
                    process.kill()
            worker.wait()
        if not log.exists():
            raise ValueError("the checks did not start. Do the notebooks in solutions/ run?")
        entries: list[Any] = []
        for line in log.read_bytes().splitlines():
            with suppress(ValueError, TypeError):  # a line cut short
                number, status, text = json.loads(line)
                entries.append((number, str(status), str(text)))
        return entries or [(None, None, None)], fault, took


def _watch(
    worker: psutil.Popen,
    family: set[Any],
    log: Path,
    limits: Limits,
    time_left: float,
    stop: threading.Event,
) -> tuple[str, float]:
    logged, took, deadline = 0, 0.0, time.monotonic() + START_SECONDS
    before = time.monotonic()
    while worker.poll() is None:
        if stop.wait(0.05):
            raise CancelledError
        now, memory = time.monotonic(), 0
        took, before = took + (now - before) * (logged > 0), now
        if log.exists() and log.stat().st_size != logged:
            logged, deadline = log.stat().st_size, now + limits.seconds
        with suppress(psutil.Error):
            family.update(worker.children(recursive=True))
        for process in family:
            with suppress(psutil.Error):
                memory += process.memory_info().rss
        if memory > limits.megabytes * 1e6:
            return f"used more than {limits.megabytes:g} MB", took
        if now > deadline or took > time_left:
            return f"ran out of time, with {limits.seconds:g} seconds allowed", took
    return "ended Python", took + limits.seconds / 10  # so that crashes too come to an end


def _environment(home: str) -> dict[str, str]:
    """All that the student's code learns of its surroundings."""
    return {
        **dict.fromkeys(["HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP"], home),
        **dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "PYTHONUTF8"], "1"),
        "MPLBACKEND": "agg",
        "MPLCONFIGDIR": matplotlib.get_cachedir(),  # or it would list the fonts anew each time
        "PYTHONHASHSEED": "0",
        "PYTHONPATH": str(Path(__file__).parents[2]),
        "SYSTEMROOT": os.environ.get("SYSTEMROOT", ""),  # Python needs it on Windows
    }
