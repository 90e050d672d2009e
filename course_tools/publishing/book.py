"""The Sphinx extension behind the web book. _config.yml names it, so every build has it."""

import os
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.environment import BuildEnvironment
from sphinx.errors import ConfigError, SphinxError

from course_tools.publishing import (
    catalogue,
    citations,
    colab,
    films,
    links,
    mentions,
    rebuilding,
    search,
    solutions,
)
from course_tools.publishing.case_studies import missing_data
from course_tools.publishing.execution import execute, prepare_cache
from course_tools.publishing.status import show_status
from course_tools.workbook import pages


def _prepare_execution(app: Sphinx, config: Config) -> None:
    config.nb_execution_cache_path = prepare_cache(Path(app.srcdir, "_build"))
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


def _execute_on_all_cores(app: Sphinx, env: BuildEnvironment, *changes: set[str]) -> list[str]:
    """Fill the cache side by side, where Sphinx would go one at a time. Name the pages to read."""
    skipped = app.config.nb_execution_excludepatterns
    notebooks = [
        path
        for path in map(Path, map(env.doc2path, sorted(env.found_docs)))
        if path.suffix == ".ipynb" and not any(map(path.match, skipped))
    ]
    try:
        runs = execute(
            app.config.nb_execution_cache_path, notebooks, app.config.nb_execution_timeout
        )
    except ValueError as error:
        raise SphinxError(str(error)) from None
    return rebuilding.changed_pages(env, runs)


def _write_on_all_cores(app: Sphinx, env: BuildEnvironment) -> None:
    """Only once the pages are read, which some of jupyter-book's extensions must do in turn."""
    if all(extension.parallel_write_safe for extension in app.extensions.values()):
        app.parallel = os.process_cpu_count() or 1


def _number_no_figures(app: Sphinx, config: Config) -> None:
    """The text points to a figure by its place, as it must in JupyterLab."""
    config.numfig = False  # jupyter-book's extension for LaTeX overrules _config.yml


def _allow_empty_lists(app: Sphinx, config: Config) -> None:
    """Let the page that lists the exercises stand in an edition that has none yet."""
    config.suppress_warnings = [*config.suppress_warnings, "etoc.tableofcontents"]


def _set_launch_buttons(app: Sphinx, config: Config) -> None:
    """Show the buttons only once there is a repository for them to launch."""
    options = config.html_theme_options
    address = (options["repository_url"] or "").strip().rstrip("/").removesuffix(".git")
    if address and not address.startswith("https://"):
        raise ConfigError(
            f"repository.url in _config.yml must begin with https://, not {address!r}"
        )
    options["repository_url"] = address
    if not address:
        options["launch_buttons"] = {}
    elif address.startswith("https://github.com/") and (app.srcdir / colab.FOLDER).is_dir():
        options["launch_buttons"]["colab_url"] = "https://colab.research.google.com"


def _aim_colab_button(
    app: Sphinx, page: str, template: str, context: dict[str, Any], tree: Any
) -> None:
    """Let the button open the copy that sets itself up, or drop it if there is none."""
    has_copy = (app.srcdir / colab.FOLDER / f"{page}.ipynb").exists()
    for group in context.get("header_buttons", []):
        for button in list(group.get("buttons", [])):
            if button.get("text") == "Colab" and has_copy:
                button["url"] = button["url"].replace(f"/{page}.", f"/{colab.FOLDER}/{page}.")
            elif button.get("text") == "Colab":
                group["buttons"].remove(button)


def _keep_tags_outside(app: Sphinx, tree: nodes.document, page: str) -> None:
    """Sphinx would put a formula of several lines into a `split`, in which a \\tag is an error."""
    for formula in tree.findall(nodes.math_block):
        if not formula["nowrap"] and r"\tag" in formula.astext():
            formula[:], formula["nowrap"] = [nodes.Text(rf"\[{formula.astext()}\]")], True


def _drop_thebe(app: Sphinx, page: str, template: str, context: dict[str, Any], tree: Any) -> None:
    """Remove Thebe's scripts: we do not use them, and they put an error on every page."""
    scripts = context["script_files"]
    scripts[:] = [script for script in scripts if "thebe" not in repr(vars(script)).lower()]


def _name_toggles(
    app: Sphinx, page: str, template: str, context: dict[str, Any], tree: Any
) -> None:
    """Let a screen reader say "Show the code", and not the generic label that hides those words."""
    context["body"] = context.get("body", "").replace(' aria-label="Toggle hidden content"', "")


def setup(app: Sphinx) -> dict[str, bool]:
    """Register with Sphinx."""
    app.add_config_value("course_extras", [], "env")  # files that will lie beside the pages
    app.connect("config-inited", _prepare_execution)
    app.connect("config-inited", _number_no_figures, priority=900)
    app.connect("config-inited", _allow_empty_lists)
    app.connect("config-inited", _set_launch_buttons)
    app.connect("doctree-read", links.fit_links, priority=100)  # before downloads are collected
    app.connect("doctree-read", links.offer_extras)
    app.connect("build-finished", links.record_sources)
    app.connect("env-get-outdated", _execute_on_all_cores)
    app.connect("env-updated", rebuilding.pages_to_rewrite)
    app.connect("env-updated", _write_on_all_cores)
    app.connect("source-read", lambda app, page, source: show_status(f"Reading {page}"))
    app.connect("doctree-resolved", lambda app, tree, page: show_status(f"Writing {page}"))
    app.connect("config-inited", citations.allow_no_bibliography)
    app.connect("source-read", solutions.fold_solutions)
    app.connect("doctree-read", solutions.drop_markers)
    app.connect("doctree-read", catalogue.enter_page)
    app.connect("doctree-read", films.write_frames)  # adds to the page's entry
    app.connect("doctree-resolved", films.open_with_film)
    app.connect("doctree-resolved", mentions.link_mentions)
    app.connect("doctree-resolved", _keep_tags_outside)
    app.connect("html-page-context", mentions.link_code)
    app.connect("build-finished", search.extend_index)
    app.connect("doctree-read", _note_missing_data)
    app.connect("html-page-context", _drop_thebe, priority=900)
    app.connect("html-page-context", _name_toggles)
    app.connect("html-page-context", _aim_colab_button, priority=900)
    app.connect("source-read", pages.rewrite_exercises)
    app.connect("html-page-context", pages.add_scripts)
    app.connect("build-finished", pages.copy_files)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
