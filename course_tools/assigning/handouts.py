"""Write each student's notebook and data, and keep what is needed to grow them again."""

import hashlib
import io
import json
import re
import zipfile
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass
from importlib import metadata
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from course_tools.assigning.secret import Secret
from course_tools.assigning.tasks import Task, World, Written, load_task
from course_tools.exercises import written_cell
from course_tools.roster import Student
from course_tools.spreadsheets import private_folder, write_whole
from lecture_utils.progress import each

INSTRUCTIONS = """These data were grown for you alone, so a neighbour's answers will not do.
Keep the data files beside this notebook, and add as many cells as you need.

Put each answer in place of `None`, as a value or as the name of a variable, and run its cell. It
says what it has recorded, but not whether that is right. **Save the notebook with its outputs**,
and hand in the notebook alone."""
SETUP = """import numpy as np
import pandas as pd

import lecture_utils as lu
from lecture_utils.classroom.answers import hand_in"""
KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


@dataclass
class Record:
    """What handouts/NAME/record.json holds. There is neither a secret nor an answer in it."""

    name: str
    tasks: list[str]
    secret_digest: str
    version: str
    students: list[Student]
    data_digests: dict[str, str]  # by student
    format: int = 1

    def require_same_secret(self, secret: Secret) -> None:
        if secret.digest("check") != self.secret_digest:
            raise ValueError(f"{self.name} was grown from another secret. Name it with --secret.")

    def grow(
        self, tasks: list[Task], student: Student, secret: Secret
    ) -> tuple[dict[str, World], dict[str, str]]:
        """Grow a student's worlds and data files, and make sure that they are those handed out."""
        worlds = {t.name: t.grow(secret.rng(self.name, t.name, student.key)) for t in tasks}
        files = data_files(worlds)
        digest = hashlib.sha256(json.dumps(files).encode()).hexdigest()
        if self.data_digests.setdefault(student.key, digest) != digest:
            raise ValueError(
                f"the data of {self.name} no longer grow as they did. Use the files in "
                f"assignments/, and the version {self.version} of the course, that made them."
            )
        return worlds, files


def read_record(course: Path, name: str) -> Record | None:
    """Return the record of the hand-outs called ``name``, if there are any."""
    paths = {path.parent.name.casefold(): path for path in course.glob("handouts/*/record.json")}
    if name.casefold() not in paths:
        return None
    fields = json.loads(paths[name.casefold()].read_bytes())
    return Record(**fields | {"students": [Student(**row) for row in fields["students"]]})


def hand_out(
    course: Path, name: str, task_names: list[str], students: list[Student], secret: Secret
) -> Path:
    """Write a zip file for each student. Running it again adds newcomers, and changes no data."""
    if not re.fullmatch(r"\w[\w -]{0,60}(?<! )", name):
        raise ValueError(f"the name must be of letters, digits, spaces and hyphens, not {name!r}")
    tasks = [load_task(course, task) for task in task_names]
    version = metadata.version("evolving-networks")
    record = read_record(course, name)
    record = record or Record(name, task_names, secret.digest("check"), version, [], {})
    if record.tasks != task_names:
        raise ValueError(
            f"{name} is already made of {', '.join(record.tasks)}. Use another --name."
        )
    record.require_same_secret(secret)
    known = {student.key for student in record.students}
    record.students += [student for student in students if student.key not in known]
    if len({student.file_name.casefold() for student in record.students}) < len(record.students):
        raise ValueError("two students differ only in punctuation. Give them plainer ids.")

    folder = private_folder(course / "handouts") / record.name
    parcels = {}
    for student in each(students, "student"):
        _, files = record.grow(tasks, student, secret)
        notebook = nbformat.writes(handout(record.name, tasks, student))
        parcels[student] = zipped({f"{record.name}.ipynb": notebook} | files)
    write_whole(folder / "record.json", json.dumps(asdict(record), indent=1).encode())
    for student, parcel in parcels.items():
        write_whole(folder / "students" / f"{student.file_name}.zip", parcel)
    if students[0].lms == "moodle":
        named = {f"{moodle_prefix(s)}{record.name}.zip": parcel for s, parcel in parcels.items()}
        write_whole(folder / "for_moodle.zip", zipped(named))
    return folder


def moodle_prefix(student: Student) -> str:
    """Return how a file's name must begin, for Moodle to give it to this student."""
    return f"{student.file_name}_{student.id}_assignsubmission_file_"


def zipped(files: Mapping[str, str | bytes]) -> bytes:
    """Pack files, given by name."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def data_files(worlds: dict[str, World]) -> dict[str, str]:
    """Return the text of each data file, by name."""
    return {
        # Few digits, which every machine agrees on
        f"{task}_{name}.csv": table.to_csv(index=False, lineterminator="\n", float_format="%.8g")
        for task, world in worlds.items()
        for name, table in world.tables.items()
    }


def handout(name: str, tasks: list[Task], student: Student) -> nbformat.NotebookNode:
    """Return a student's notebook, which is made without any knowledge of the truth."""
    who = re.sub(r"([^\w\s])", r"\\\1", " ".join(student.name.split()))  # as text, not Markdown
    cells = [new_markdown_cell(f"# {name}\n\nFor {who}.\n\n{INSTRUCTIONS}"), new_code_cell(SETUP)]
    for task in tasks:
        cells += _cells(task)
    course = {"format": 1, "handout": name, "student": student.key}
    return new_notebook(cells=cells, metadata={"kernelspec": KERNEL, "course": course})


def _cells(task: Task) -> Iterator[nbformat.NotebookNode]:
    yield new_markdown_cell(f"## {task.title}\n\n{task.story}")
    yield new_code_cell(task.start)
    for question in task.questions:
        name = f"{task.name}.{question.name}"
        worth = f"{question.points:g} point{'s' * (question.points != 1)}"
        if question.needs:
            worth += f", if {task.name}.{question.needs} is right"
        yield new_markdown_cell(f"### {name} ({worth})\n\n{question.text}")
        if isinstance(question, Written):
            yield written_cell(name)
        else:
            form = "".join(f", {key}={value!r}" for key, value in question.form.items())
            yield new_code_cell("# Work here.")
            yield new_code_cell(f'hand_in("{name}", None{form})')
