"""A notebook of solutions as the grader sees it: exercises, their points and their hidden tests."""

import ast
import re
from dataclasses import dataclass, field
from pathlib import Path

import nbformat

from course_tools.exercises import HEADING, HIDDEN, student_edition
from course_tools.grading.submissions import parse


@dataclass(frozen=True)
class Chapter:
    """The exercises of one chapter. Every dictionary goes by an exercise's number."""

    name: str
    public: list[str]  # the cells that students get, which define the checks
    private: list[str]  # the same with the solutions, and the generators of inputs
    text: set[str]  # the students' other cells
    functions: dict[str, str] = field(default_factory=dict)  # the name of the answer
    points: dict[str, float] = field(default_factory=dict)
    hidden: dict[str, list[str]] = field(default_factory=dict)
    written: dict[str, float] = field(default_factory=dict)  # the points for the working

    def resemblance(self, text: str) -> int:
        """Count the signs that a notebook is this one, whatever its file is called."""
        signs = [f'check("{exercise}"' for exercise in self.functions]
        signs += [f"## Exercise {exercise}:" for exercise in {*self.functions, *self.written}]
        return sum(sign in text for sign in signs + [f"def {f}(" for f in self.functions.values()])


def is_called(chapter: str, name: str) -> bool:
    """Tell whether ``name`` is a chapter's number or file."""
    name = name.casefold().removesuffix(".ipynb")
    return name == chapter.casefold() or name.zfill(2) == chapter.split("_")[0]


def read_chapter(path: Path) -> Chapter:
    """Read a notebook in solutions/."""
    notebook = nbformat.read(path, as_version=4)
    handed_out = student_edition(notebook).cells
    public = [_python(cell.source) for cell in handed_out if cell.cell_type == "code"]
    chapter = Chapter(path.stem, public, [], {cell.source for cell in handed_out})
    exercise = ""
    for cell in notebook.cells:
        tags = cell.metadata.get("tags", [])
        exercise = heading[1] if (heading := HEADING.search(cell.source)) else exercise
        if cell.cell_type == "code":
            checks = dict(filter(None, map(checked_by, parse(cell.source))))
            chapter.functions.update(checks)
            exercise = next(iter(checks), exercise)
            if HIDDEN.search(cell.source) or checks and "solution" in tags:
                chapter.hidden.setdefault(exercise, []).append(cell.source)
            if "inputs" in tags or not {"solution", "claim"} & set(tags):
                chapter.private.append(_python(cell.source))
        points = _points(cell)
        if "written" in tags:
            chapter.written[exercise] = points or 0
        elif points is not None:
            chapter.points[exercise] = chapter.points.get(exercise, 0) + points
    for exercise, cells in chapter.hidden.items():
        if exercise not in chapter.functions:
            raise ValueError(f"solutions/{path.name} has hidden tests that follow no check")
        cells[:] = [_python(cell, without=chapter.functions[exercise]) for cell in cells]
    return chapter


def checked_by(statement: ast.stmt) -> tuple[str, str] | None:
    """Return the exercise and the name of the answer, if the statement defines a check."""
    match getattr(statement, "decorator_list", None):
        case [ast.Call(func=ast.Name("check"), args=[ast.Constant(str(exercise)), answer])]:
            return exercise, ast.unparse(answer)
    return None


def _python(cell: str, without: str = "") -> str:
    return "\n".join(ast.unparse(s) for s in parse(cell) if getattr(s, "name", None) != without)


def _points(cell: nbformat.NotebookNode) -> float | None:
    for tag in cell.metadata.get("tags", []):
        if tag.startswith("points"):
            if not (number := re.fullmatch(r"points-(\d+(\.\d+)?)", tag)):
                raise ValueError(f"cell {cell.id!r}: write points as points-2, not {tag!r}")
            return float(number[1])
    points = cell.metadata.get("nbgrader", {}).get("points")
    return None if points is None else float(points)
