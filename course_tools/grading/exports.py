"""Find who handed in what, in a folder or in the zip file that Canvas or Moodle exports.

Zip files are read in memory, so no name inside one is ever used as a path.
"""

import io
import re
import zipfile
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from course_tools.grading.submissions import Submission, read_submission
from course_tools.roster import Student, find

MAX_BYTES = 50_000_000  # of a file, pictures included
MAX_ZIP_BYTES, MAX_ZIP_FILES = 500_000_000, 50  # of the notebooks in a student's own zip file
NOT_WORK = re.compile(r"\.(?!\.$).*|__\w+__|__MACOSX|Thumbs\.db|desktop\.ini|grades.*\.csv")
CANVAS = re.compile(r"(\w*?)(_(?i:late))?_([1-9]\d*)_(?:[1-9]\d*_|(?=(?:text|link)\.html$))")
ANONYMOUS = re.compile(r"(LATE_)?anon_[A-Za-z0-9]+_(\d+_|(text|link)\.html$)")  # from Canvas
MOODLE = re.compile(r"(.*?)_(\d+)_assignsubmission_[a-z]+_?")
COPY = re.compile(r"(?i)^copy of |(-copy\d*| - copy| copy| ?\(\d+\))+$")
Open = Callable[[], IO[bytes]]


@dataclass
class Upload:
    """All that one student handed in."""

    notebooks: list[Submission] = field(default_factory=list)
    unread: dict[str, str] = field(default_factory=dict)  # the reason, by file
    late: bool = False
    sender: Student | None = None  # as the export knows them
    prefix: str = ""  # with which the LMS began their file's name


def read_uploads(source: Path, chapters: list[str], roster: list[Student]) -> dict[Student, Upload]:
    """Return the upload of everyone in the export, even if it is empty."""
    if source.is_file():
        if not zipfile.is_zipfile(source):
            raise ValueError(f"{source} is neither a folder nor a zip file")
        with zipfile.ZipFile(source) as archive:
            files, whole = _in_zip(archive), source.stem
            if (top := _wrapper(files)) and not find(Student(top), roster):
                files, whole = {path.relative_to(top): file for path, file in files.items()}, top
            uploads = _sort(files, whole, chapters)
    else:
        uploads = _sort(_in_folder(source), source.resolve().name, chapters)
        for folder in sorted(source.iterdir()):
            if (
                folder.is_dir()
                and not NOT_WORK.fullmatch(folder.name)
                and not any(folder.iterdir())
            ):
                uploads.setdefault(_sender(PurePosixPath(folder.name, "x"), "", [])[0], Upload())
    if not uploads:
        raise ValueError(f"{source} holds nothing to grade")
    return uploads


def match(uploads: dict[Student, Upload], roster: list[Student]) -> dict[Student, Upload]:
    """Give everyone on the roster their upload, or an empty one. A stranger keeps their own."""
    matched = {student: Upload() for student in roster}
    for sender, upload in uploads.items():
        student = find(sender, roster) or sender
        known = matched.setdefault(student, Upload())
        if sender.lms and known.sender and known.sender.lms:  # a namesake, with another id
            known = matched.setdefault(sender, Upload())
        known.notebooks += upload.notebooks
        known.unread |= upload.unread
        known.sender, known.prefix = sender, upload.prefix
        known.late |= upload.late or bool(re.search(r"\blate\b", student.columns.get("status", "")))
    return matched


def own_upload(folder: Path) -> dict[Student, Upload]:
    """Read a student's own exercises/, where old copies and all are theirs."""
    upload = Upload()
    for path in sorted(folder.glob("*.ipynb")):
        _add(upload, path.name, _opener(path))
    return {Student("you"): upload}


def _in_folder(folder: Path) -> dict[PurePosixPath, Open]:
    files = (path for path in folder.rglob("*") if path.is_file())
    return _work({p.relative_to(folder).as_posix(): _opener(p) for p in files})


def _opener(path: Path) -> Open:
    return lambda: path.open("rb")


def _in_zip(archive: zipfile.ZipFile) -> dict[PurePosixPath, Open]:
    files = (info for info in archive.infolist() if not info.is_dir())
    return _work({info.filename.replace("\\", "/"): partial(archive.open, info) for info in files})


def _work(files: dict[str, Open]) -> dict[PurePosixPath, Open]:
    named = {PurePosixPath(name.lstrip("/")): files[name] for name in sorted(files)}
    return {
        path: file for path, file in named.items() if not any(map(NOT_WORK.fullmatch, path.parts))
    }


def _wrapper(files: dict[PurePosixPath, Open]) -> str:
    """Whoever zips a folder gets all of it under that folder's name. Return any such name."""
    tops = {path.parts[0] for path in files}
    if len(tops) != 1 or MOODLE.match(top := tops.pop()) or PurePosixPath(top) in files:
        return ""
    return top


def _sort(
    files: dict[PurePosixPath, Open], whole: str, chapters: list[str]
) -> dict[Student, Upload]:
    if any(ANONYMOUS.match(path.parts[0]) for path in files):
        raise ValueError(
            "this export from Canvas is anonymous, so its marks could not go back. "
            "Turn off anonymous grading, and download the submissions again."
        )
    senders = {path: _sender(path, whole, chapters) for path in files}
    # A number that several names share, such as a year, is no id from Canvas.
    n_names = Counter(sender.id for sender in {sender for sender, _, _ in senders.values()})
    uploads: dict[Student, Upload] = {}
    for path, file in files.items():
        sender, prefix, late = senders[path]
        if sender.lms == "canvas" and n_names[sender.id] > 1:
            sender, prefix = Student(sender.name), ""
        upload = uploads.setdefault(sender, Upload())
        upload.late |= late
        if path.suffix != ".html" or not sender.lms:  # else the text typed into the LMS's own box
            upload.prefix = prefix
            _add(upload, str(path), file)
    return uploads


def _sender(path: PurePosixPath, whole: str, chapters: list[str]) -> tuple[Student, str, bool]:
    """Return who sent a file, the LMS's prefix to its name, and whether it came late."""
    top = path.parts[0]
    if moodle := MOODLE.match(top):
        return Student(moodle[1], moodle[2], "moodle"), "", False
    chapter = "|".join(map(re.escape, chapters)) or "$^"
    # A chapter's own number must not pass for an id.
    if canvas := CANVAS.match(re.sub(rf"(?i){chapter}", "chapter", top)):
        return Student(canvas[1], canvas[3], "canvas"), canvas[0], bool(canvas[2])
    if len(path.parts) > 1:
        return Student(top), "", False
    name = re.sub(rf"(?i)[-_ ]*(copy of )?({chapter})(-\d\b)?[-_ ]*", "", COPY.sub("", path.stem))
    return Student(COPY.sub("", name) or whole), "", False


def _add(upload: Upload, name: str, file: Open, is_packed: bool = False) -> None:
    try:
        content = _read(file)
        if content.startswith(b"PK") and not is_packed:
            for inner, opener in _notebooks_in(content):
                _add(upload, f"{name}/{inner}", opener, is_packed=True)
        else:
            upload.notebooks.append(read_submission(name, content))
    except ValueError as error:
        upload.unread[name] = str(error)


def _notebooks_in(content: bytes) -> Iterator[tuple[PurePosixPath, Open]]:
    try:
        archive = zipfile.ZipFile(io.BytesIO(content))
    except (zipfile.BadZipFile, NotImplementedError) as error:
        raise ValueError(f"a broken zip file ({error})") from error
    notebooks = {p: file for p, file in _in_zip(archive).items() if p.suffix.lower() == ".ipynb"}
    size = sum(info.file_size for info in archive.infolist() if ".ipynb" in info.filename.lower())
    if not notebooks:
        raise ValueError("a zip file without a notebook")
    if len(notebooks) > MAX_ZIP_FILES or size > MAX_ZIP_BYTES:
        raise ValueError(f"more than {MAX_ZIP_FILES} notebooks or {MAX_ZIP_BYTES // 10**6} MB")
    yield from notebooks.items()


def _read(file: Open) -> bytes:
    try:
        with file() as opened:
            content = opened.read(MAX_BYTES + 1)
    except Exception as error:  # each kind of packing, and a password, has an error of its own
        raise ValueError(f"cannot be opened ({type(error).__name__})") from error
    if len(content) > MAX_BYTES:
        raise ValueError(f"larger than {MAX_BYTES // 10**6} MB")
    return content
