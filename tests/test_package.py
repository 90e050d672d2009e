import os
import shutil
import subprocess
import sys
from pathlib import Path

import lecture_utils
from lecture_utils import progress

PACKAGE = Path(lecture_utils.__file__).parent


def python(code, **options):
    command = [sys.executable, "-c", code]
    return subprocess.run(command, capture_output=True, text=True, check=True, **options)


def test_the_import_is_light():
    loaded = python(
        "import sys, lecture_utils as lu; lu.datasets.load('words'); print(*sys.modules)"
    )
    slow = {"matplotlib", "ipywidgets", "powerlaw", "networkx", "scipy.special", "scipy.optimize"}
    assert not slow & set(loaded.stdout.split())


def test_compiled_code_is_cached():
    work = "import lecture_utils as lu; lu.fit_power_law(lu.preferential_attachment(99).degree())"
    python(work)
    watch = "import numba.core.event as e; e.register('numba:compile', seen:=e.RecordingListener())"
    assert python(f"{watch}; {work}; print(len(seen.buffer))").stdout.strip() == "0"


def test_it_works_where_nothing_can_be_written(tmp_path):
    """Root can write anywhere, so files stand in the way of the folders that numba would make."""
    copy = shutil.copytree(PACKAGE, tmp_path / PACKAGE.name, ignore=lambda *_: ["__pycache__"])
    for folder in {path.parent for path in copy.rglob("*.py")}:
        (folder / "__pycache__").touch()
    nowhere = str(copy / "__pycache__")
    env = os.environ | {"HOME": nowhere, "XDG_CACHE_HOME": nowhere, "PYTHONPATH": str(tmp_path)}
    code = "import lecture_utils as lu; print(lu.__file__, lu.preferential_attachment(9).n_links)"
    assert python(code, cwd=tmp_path, env=env).stdout.strip() == f"{copy / '__init__.py'} 8"


def test_every_public_name_is_in_the_reference():
    reference = (PACKAGE.parent / "book" / "api.md").read_text(encoding="utf-8")
    assert [name for name in lecture_utils.__all__ if f".{name}" not in reference] == []


def test_only_long_work_shows_progress(monkeypatch, capsys):
    monkeypatch.delenv("TQDM_DISABLE", raising=False)
    lecture_utils.preferential_attachment(1000)
    assert capsys.readouterr().err == ""
    monkeypatch.setattr(progress, "PATIENCE", -1)
    lecture_utils.preferential_attachment(1000)
    assert "/998" in capsys.readouterr().err


def test_ctrl_c_stops_a_bootstrap():
    """Left alone, this would run for hours."""
    code = """
import signal, threading, numpy as np, lecture_utils as lu
signal.signal(signal.SIGINT, signal.default_int_handler)
fit = lu.fit_power_law(np.random.default_rng(0).pareto(2, 300_000) + 1)
threading.Timer(1.5, signal.raise_signal, [signal.SIGINT]).start()
try:
    fit.p_value(1_000_000)
except KeyboardInterrupt:
    print("stopped")
"""
    assert python(code).stdout.strip() == "stopped"
