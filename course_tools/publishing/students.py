"""The students' edition: a zip file that installs and runs, and holds only what is published."""

import json
import os
import re
import zipfile
from pathlib import Path

import yaml

from course_tools.install import course_files, files_in
from course_tools.publishing import colab
from course_tools.publishing.contents import PRIVATE, RELEASED, Edition
from course_tools.publishing.links import RECORD, ZIP

FOLDER = "evolving-networks"
WHOLE = (
    *("lecture_utils", "course_tools", "book/static", ".binder", ".github"),
    *(".gitattributes", ".gitignore", ".python-version", "CHANGELOG.md", "LICENSE", "README.md"),
    *("_config.yml", "pyproject.toml"),
)


def write_zip(edition: Edition, site: Path) -> None:
    """Add the students' edition to a site that has just been built."""
    course, record = edition.course, json.loads(site.with_name(RECORD).read_bytes())
    files = {
        place: path
        for place, path in course_files().items()
        if path.is_file()
        and any(place.is_relative_to(name) and not (course / name).exists() for name in WHOLE)
    }
    scripts = [course / "slides" / f"{path.stem}.md" for path in edition.notebooks("notebooks")]
    own = [*edition.files(), *scripts, *colab.copies(edition), *_included(edition, record["used"])]
    own += [path for name in WHOLE for path in files_in(course / name)]
    files |= {path.relative_to(course): path for path in own if path.is_file()}

    # Whatever solutions are in the zip file have been released.
    meta = {RELEASED: "all", "left_out": record["left_out"]}
    toc = yaml.safe_dump(edition.toc | {"meta": meta}, sort_keys=False, allow_unicode=True)
    project = _for_students(files.pop(Path("pyproject.toml")).read_text(encoding="utf-8"))
    with zipfile.ZipFile(site / ZIP, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for place, path in sorted(files.items()):
            archive.write(path, FOLDER / place)
        archive.writestr(f"{FOLDER}/_toc.yml", toc)
        archive.writestr(f"{FOLDER}/pyproject.toml", project)


def _included(edition: Edition, used: list[str]) -> list[Path]:
    """List the course's files that the pages draw on, such as pictures and tables."""
    included, published = [], edition.files()
    for path in (Path(os.path.normpath(name)) for name in used):
        if path in published or not path.is_relative_to(edition.course):
            continue
        place = path.relative_to(edition.course).as_posix()
        if PRIVATE.match(place) or re.match(r"(notebooks|exercises|solutions)/.*\.ipynb", place):
            raise ValueError(f"a page includes {place}, which is not to be published")
        if not place.startswith(("_build/", ".")) and "/site-packages/" not in place:
            included.append(path)
    return included


def _for_students(project: str) -> str:
    """Let a wheel carry the exercises, which it cannot generate, in the place of the tests."""
    project = re.sub(r'(?m)^"conftest\.py" = .*\n', "", project)
    return re.sub(
        r"(?m)^(only-include|tests) = .*", lambda row: row[0].replace("tests", "exercises"), project
    )
