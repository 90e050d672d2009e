"""The cache of executed notebooks, which the book and the slides share."""

import os
import re
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor, as_completed
from contextlib import contextmanager, suppress
from pathlib import Path

import nbformat
import psutil
from jupyter_cache import get_cache
from jupyter_cache.base import CacheBundleIn
from jupyter_cache.executors.utils import single_nb_execution
from nbformat import NotebookNode
from traitlets.config import Config

from course_tools.publishing import usage
from course_tools.publishing.status import show_status
from lecture_utils.classroom import STATIC_SWITCH, STRICT_SWITCH

# Each core has a notebook of its own, so more threads would only get in each other's way.
THREADS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")
STARTS_PROCESSES = re.compile(r"(?m)subprocess|multiprocessing|ProcessPool|os\.system|^\s*(!|%%)")


def prepare_cache(build: Path) -> str:
    """Return the cache's folder, and set this process up to run notebooks for a static page."""
    for switch in (STATIC_SWITCH, STRICT_SWITCH, "TQDM_DISABLE", *THREADS):
        os.environ[switch] = "1"  # the kernels inherit these
    folder = build / ".executed" / "notebooks"
    for other_release in set(folder.parent.glob("*")) - {folder}:
        shutil.rmtree(other_release)
    return str(folder)


def execute(folder: str, notebooks: Iterable[Path], timeout: int) -> dict[Path, str]:
    """Run on all cores the notebooks whose results are out of date. Return when each was run.

    Failures raise a ValueError with their tracebacks, once the other notebooks are done and kept.
    """
    cache, package = get_cache(folder), usage.Package()
    keys = {path: cache.create_hashed_notebook(nbformat.read(path, 4))[1] for path in notebooks}
    seconds, cached = {}, set()
    for record in cache.list_cache_records():
        path, data = Path(record.uri), record.data or {}
        seconds[path] = data.get("execution_seconds", 0)
        is_replaced = path in keys and record.hashkey not in keys.values()
        if is_replaced or data.get("digest") != package.digest(data.get("modules", [])):
            cache.remove_cache(record.pk)
        else:
            cached.add(record.hashkey)

    waiting = [path for path in keys if keys[path] not in cached]
    # The longest start first, so that no core is left with one at the end.
    waiting.sort(key=lambda path: seconds.get(path) or _guess_seconds(path), reverse=True)
    if waiting:
        show_status(f"Running notebooks: 0 of {len(waiting)}")
        with _workers(min(os.process_cpu_count() or 1, len(waiting))) as pool:
            runs = [pool.submit(_run, path, timeout) for path in waiting]
            for done, run in enumerate(as_completed(runs), start=1):
                if run.exception():
                    continue
                path, notebook, used, time = run.result()
                modules = package.with_imports(used)
                data = {"modules": modules, "digest": package.digest(modules)}
                bundle = CacheBundleIn(notebook, str(path), data=data | {"execution_seconds": time})
                cache.cache_notebook_bundle(bundle, check_validity=False, overwrite=True)
                show_status(f"Running notebooks: {done} of {len(waiting)}")
        if failures := [str(run.exception()) for run in runs if run.exception()]:
            raise ValueError("\n".join(failures))
    times = {record.hashkey: str(record.created) for record in cache.list_cache_records()}
    return {path: times[key] for path, key in keys.items()}


@contextmanager
def _workers(count: int) -> Iterator[ProcessPoolExecutor]:
    """A pool that stops at once on Ctrl-C. A running notebook would catch any gentler signal."""
    with ProcessPoolExecutor(count) as pool:
        try:
            yield pool
        except BaseException:
            for process in psutil.Process().children(recursive=True):
                with suppress(psutil.Error):
                    if "resource_tracker" not in " ".join(process.cmdline()):  # it tidies up
                        process.kill()
            raise


def _guess_seconds(path: Path) -> float:
    if path.name.startswith("case_"):
        return 60
    return 5 + 10 * path.read_bytes().count(b"simulator(")


def _run(path: Path, timeout: int) -> tuple[Path, NotebookNode, list[str], float]:
    """Return the executed notebook, the modules that it used, and the seconds that it took."""
    notebook = nbformat.read(path, as_version=4)
    code = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")
    if not code.strip():
        return path, notebook, [], 0
    load = f"import {usage.__name__}"
    first = nbformat.v4.new_code_cell(f"{load}; {usage.__name__}.watch()" * (usage.NAME in code))
    last = nbformat.v4.new_code_cell(f"{load}; {usage.__name__}.report()")
    notebook.cells = [first, *notebook.cells, last]
    with tempfile.TemporaryDirectory() as private:
        # Any user of the machine can reach a port, and each kernel would warn of that.
        sockets = {"transport": "ipc", "ip": f"{private}/kernel"} if os.name == "posix" else {}
        result = single_nb_execution(
            notebook,
            str(path.parent),
            timeout,
            allow_errors=False,
            config=Config(KernelManager=sockets),
        )
    if result.err:
        raise ValueError(f"{path} failed:\n{result.err}")
    notebook.cells = notebook.cells[1:-1]
    used = "".join(output.get("text", "") for output in last.outputs).split()
    if STARTS_PROCESSES.search(code) or any("traceback" in output for output in last.outputs):
        used = list(usage.Package().modules)  # we could not see what it used
    return path, notebook, used, result.time
