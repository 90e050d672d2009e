"""Keep Sphinx's work from one build to the next, so that an edit to a page costs only that page."""

import hashlib
import re
import shutil
from importlib import metadata
from pathlib import Path
from urllib.parse import unquote

from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment

from course_tools.publishing import colab, films, usage
from course_tools.publishing.case_studies import missing_data
from course_tools.publishing.catalogue import catalogue
from course_tools.publishing.citations import BIBLIOGRAPHY
from course_tools.publishing.contents import Edition
from course_tools.workbook import runtime

KEPT, STAMP = ".sphinx", "stamp"
ATTACHMENTS = ("_images", "_downloads", films.FOLDER)


def stamp_of(edition: Edition, extras: list[str]) -> str:
    """Digest what the site as a whole rests on. If that changes, we start afresh."""
    course, files = edition.course, {edition.course / "_config.yml"}
    for folder in (course / "book", usage.PACKAGE / "classroom", Path(__file__).parents[1]):
        files |= {path for path in folder.rglob("*") if "__pycache__" not in path.parts}
    # changed_pages looks after each page, but not after the links to the bibliography's entries.
    files -= set(edition.files()) - {course / f"{BIBLIOGRAPHY}.md"}
    facts = [
        *(course, edition.toc, extras, runtime.missing()),
        [missing_data(path) for path in edition.notebooks("notebooks")],
        sorted(course.glob(f"{colab.FOLDER}/*/*")),
        sorted(f"{each.name} {each.version}" for each in metadata.distributions()),
    ]
    digest = hashlib.sha256(repr(facts).encode())
    for path in sorted(filter(Path.is_file, files)):
        digest.update(bytes(path) + path.read_bytes())
    return digest.hexdigest()


def resume(kept: Path, draft: Path, stamp: str) -> None:
    """Copy the last good build's work into the draft, if it is of the same edition."""
    if (kept / STAMP).exists() and (kept / STAMP).read_text(encoding="utf-8") == stamp:
        shutil.copytree(kept, draft)
    else:
        draft.mkdir()
        (draft / STAMP).write_text(stamp, encoding="utf-8")


def remove_orphans(site: Path) -> None:
    """Delete the pictures and downloads to which no page leads any more."""
    address = re.compile(rf'(?:{"|".join(ATTACHMENTS)})/[^"<>]+')
    pages = (path.read_text("utf-8", errors="replace") for path in site.rglob("*.html"))
    used = {unquote(found) for page in pages for found in address.findall(page)}
    for path in (path for folder in ATTACHMENTS for path in (site / folder).rglob("*")):
        if path.is_file() and path.relative_to(site).as_posix() not in used:
            path.unlink()


def changed_pages(env: BuildEnvironment, runs: dict[Path, str]) -> list[str]:
    """List the pages whose text or results differ from last time, whatever their files' dates."""
    paths = {name: Path(env.doc2path(name)) for name in env.found_docs}
    package, states = usage.Package(), {}
    for name, path in paths.items():
        text = path.read_bytes()
        docstrings = package.digest(package.modules) if b".. auto" in text else None
        states[name] = hashlib.sha256(text).digest(), runs.get(path), docstrings
    before, vars(env)["course_states"] = vars(env).get("course_states", {}), states
    return [name for name in before if name in states and states[name] != before[name]]


def pages_to_rewrite(app: Sphinx, env: BuildEnvironment) -> list[str]:
    """When a heading, an equation or a name has changed, check and write every page's links."""
    targets = catalogue(env), set(env.domaindata["py"]["objects"])
    before, vars(env)["course_targets"] = vars(env).get("course_targets"), targets
    return [] if before == targets else sorted(env.found_docs)
