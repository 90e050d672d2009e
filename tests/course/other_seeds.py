"""Run notebooks with three other seeds: python -m tests.course.other_seeds [NAME_PREFIX ...]."""

import os
import re
import sys
from concurrent.futures import ThreadPoolExecutor

import nbclient

from lecture_utils.classroom import STRICT_SWITCH
from tests.course.files import NOTEBOOKS, SOLUTIONS, code_cells, name_of, read


def failures(path, seed):
    notebook = read(path)
    first = code_cells(notebook)[0]
    first.source = re.sub(r"^SEED = \d+", f"SEED = {seed}", first.source, flags=re.MULTILINE)
    nbclient.execute(notebook, allow_errors=True)
    return [
        f"{name_of(path)}, seed {seed}, cell {cell.id}: {output.ename}"
        for cell in code_cells(notebook)
        for output in cell.outputs
        if output.output_type == "error"
    ]


if __name__ == "__main__":
    os.environ[STRICT_SWITCH] = "1"
    paths = [
        path for path in NOTEBOOKS + SOLUTIONS if path.name.startswith(tuple(sys.argv[1:]) or "")
    ]
    with ThreadPoolExecutor(os.process_cpu_count()) as pool:
        runs = [pool.submit(failures, path, seed) for path in paths for seed in (101, 102, 103)]
        failed = [line for run in runs for line in run.result()]
    print(*failed, f"{len(runs)} runs, {len(failed)} failed cells", sep="\n")
    sys.exit(bool(failed))
