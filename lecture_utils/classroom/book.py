"""The Sphinx extension behind the web book. _config.yml names it, so every build has it."""

import hashlib
import os
import shutil
from pathlib import Path
from typing import Any

from docutils import nodes
from jupyter_cache import get_cache
from jupyter_cache.executors import load_executor
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.environment import BuildEnvironment
from sphinx.util import logging

from lecture_utils.classroom.case_studies import missing_data
from lecture_utils.classroom.simulators import STATIC_SWITCH

PACKAGE = Path(__file__).parents[1]


def package_digest() -> str:
    """Digest the source of the package."""
    digest = hashlib.sha256()
    for path in sorted([*PACKAGE.rglob("*.py"), *PACKAGE.rglob("*.js")]):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


def _prepare_execution(app: Sphinx, config: Config) -> None:
    os.environ[STATIC_SWITCH] = os.environ["TQDM_DISABLE"] = "1"  # the kernels inherit these
    # The cache of executed notebooks sees only their cells. So each state of the package gets
    # a cache of its own, and the changed setting makes Sphinx read every page again.
    cache = Path(app.outdir).parent / ".executed" / package_digest()
    for stale in set(cache.parent.glob("*")) - {cache}:
        shutil.rmtree(stale)
    config.nb_execution_cache_path = str(cache)
    config.nb_execution_excludepatterns = [
        *config.nb_execution_excludepatterns,
        *(path.name for path in sorted(app.srcdir.glob("notebooks/*.ipynb")) if missing_data(path)),
    ]


def _note_missing_data(app: Sphinx, page: nodes.document) -> None:
    """Say under its title why a case study shows no results."""
    path = Path(app.env.doc2path(app.env.docname))
    if path.suffix == ".ipynb" and (missing := missing_data(path)):
        text = nodes.paragraph()
        text += nodes.Text(
            f"This page was not run, because data are missing: {', '.join(missing)}. "
        )
        text += [nodes.Text("To see its results, run "), nodes.literal(text="course data")]
        text += nodes.Text(" and build the book again.")
        next(page.findall(nodes.section)).insert(1, nodes.note("", text))


def _execute_on_all_cores(app: Sphinx, env: BuildEnvironment, pages: list[str]) -> None:
    """Fill the cache side by side. Sphinx runs one at a time, and reports any that failed here."""
    cache = get_cache(app.config.nb_execution_cache_path)
    skipped = app.config.nb_execution_excludepatterns
    notebooks = [
        cache.add_nb_to_project(str(path)).pk
        for path in map(Path, map(env.doc2path, pages))
        if path.suffix == ".ipynb" and not any(map(path.match, skipped))
    ]
    if notebooks:
        logging.getLogger(__name__).info("Running the notebooks that have changed...")
        executor = load_executor("local-parallel", cache)
        executor.run_and_cache(filter_pks=notebooks, timeout=app.config.nb_execution_timeout)


def _drop_thebe(app: Sphinx, page: str, template: str, context: dict[str, Any], tree: Any) -> None:
    """Remove Thebe's scripts: we do not use them, and they put an error on every page."""
    scripts = context["script_files"]
    scripts[:] = [script for script in scripts if "thebe" not in repr(vars(script)).lower()]


def setup(app: Sphinx) -> dict[str, bool]:
    """Register with Sphinx."""
    app.connect("config-inited", _prepare_execution)
    app.connect("env-before-read-docs", _execute_on_all_cores)
    app.connect("doctree-read", _note_missing_data)
    app.connect("html-page-context", _drop_thebe, priority=900)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
