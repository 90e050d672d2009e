"""Timing, memory, and the rows of the speed tables."""

import subprocess
import sys
import time
from typing import NamedTuple


class Row(NamedTuple):
    cells: tuple[str, str, str, str, str]
    met: bool


def seconds(job, budget=3.0):
    """The best of up to 20 runs; a job that outlasts the budget runs once."""
    times = []
    while len(times) < 20 and sum(times) < budget:
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return min(times)


def warm_seconds(job, budget=3.0):
    """As `seconds`, after one run that loads the compiled code."""
    job()
    return seconds(job, budget)


def duration(value):
    return f"{value:.3g} s" if value >= 1 else f"{value * 1000:.3g} ms"


def race(job, ours, peer_name, peer, target):
    ratio = peer / ours
    result = f"{ratio:,.0f}×" if ratio >= 10 else f"{ratio:.1f}×"
    cells = (job, duration(ours), f"{peer_name}, {duration(peer)}", f"**{result}**", f"{target:,}×")
    return Row(cells, ratio >= target)


def scaling(job, usual, tenfold, at_most=20):
    result = f"{tenfold / usual:.0f}× as long"
    return Row((job, duration(tenfold), "", result, f"under {at_most}×"), tenfold < at_most * usual)


def within(job, ours, limit):
    """For a job that no peer does."""
    return Row((job, duration(ours), "", "", f"under {limit} s"), ours < limit)


def whole_process(job, code, gigabytes):
    """Time and peak memory of a fresh interpreter that runs `code`, imports included."""
    import psutil

    start, peak = time.perf_counter(), 0
    child = psutil.Popen([sys.executable, "-c", f"import lecture_utils as lu; {code}"])
    while child.poll() is None:
        peak = max(peak, child.memory_info().rss)
        time.sleep(0.002)
    if child.returncode:
        raise subprocess.CalledProcessError(child.returncode, code)
    took = duration(time.perf_counter() - start)
    cells = (job, took, "", f"{peak / 1e9:.2f} GB", f"under {gigabytes} GB")
    return Row(cells, peak < gigabytes * 1e9)
