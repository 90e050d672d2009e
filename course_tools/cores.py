"""How many things to do at once."""

import os


def n_cores() -> int:
    """Count the cores that we may use, which in a container can be few of the machine's."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
