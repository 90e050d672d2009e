"""One run of the grader, from an export to the files that go back."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

from course_tools.assigning.handouts import Record, read_record
from course_tools.assigning.secret import read_secret
from course_tools.assigning.tasks import load_task
from course_tools.grading import by_hand, exports, gradebook, overlaps, pages
from course_tools.grading.chapters import is_called, read_chapter
from course_tools.grading.exercise_marks import mark_exercises, seed_of
from course_tools.grading.exports import Upload
from course_tools.grading.handout_marks import mark_handouts
from course_tools.grading.results import Result
from course_tools.grading.runner import Limits
from course_tools.roster import Student, read_roster
from course_tools.spreadsheets import printable, private_folder, unused_path


@dataclass
class Session:
    """The settings of a run."""

    course: Path
    assignment: str
    limits: Limits
    seed: int | None
    secret: Path | None

    def grade(self, source: Path, roster: Path | None, grades: TextIO) -> list[str]:
        """Mark the work, write all files, and return what there is to tell the instructor."""
        if source.resolve() == (self.course / "exercises").resolve():
            results = [Result(*pair) for pair in exports.own_upload(source).items()]
            self._mark_exercises(results)
            gradebook.write_grades(results, grades)
            return [gradebook.summarise(results), f"The points and reasons are in {grades.name}"]

        students = read_roster(roster) if roster else []
        uploads = self._read(source, students)
        if record := self._record(uploads.values()):
            students = students or record.students
        results = [Result(*pair) for pair in exports.match(uploads, students).items()]
        sheets = self.course / "marks" / (record.name if record else "exercises")
        entries = by_hand.read_entries(sheets)  # before the long work, in case one is faulty
        if record:
            title, notes, facts = self._mark_handouts(results, record)
        else:
            title, notes, facts = self._mark_exercises(results)
        notes += by_hand.merge(results, entries, sheets)
        if strangers := [r.student.name for r in results if students and r.student not in students]:
            notes.append(f"Not on the roster: {'; '.join(strangers)}")
        gradebook.write_grades(results, grades)
        notes.append(f"The points and reasons are in {grades.name}")
        folder = private_folder(unused_path(Path(grades.name).with_suffix("")))
        notes += _write_the_rest(results, self.assignment or title, facts, folder)
        return [gradebook.summarise(results), *map(printable, notes)]

    def _read(self, source: Path, students: list[Student]) -> dict[Student, Upload]:
        names = [path.stem for path in self.course.glob("solutions/*.ipynb")]
        names += [path.parent.name for path in self.course.glob("handouts/*/record.json")]
        return exports.read_uploads(source, sorted(names, key=len, reverse=True), students)

    def _named_chapters(self) -> list[str]:
        names = [name.strip() for name in self.assignment.split(",") if name.strip()]
        chapters = [path.stem for path in self.course.glob("solutions/*.ipynb")]
        return [each for each in chapters if any(is_called(each, name) for name in names)]

    def _record(self, uploads: Iterable[Upload]) -> Record | None:
        """Return the hand-out that is named. If nothing is, that which most students handed in."""
        if (record := read_record(self.course, self.assignment)) or self._named_chapters():
            return record
        kinds = Counter(k for one in uploads for k in {each.handout for each in one.notebooks})
        usual = max(kinds, key=kinds.__getitem__, default="")
        record = read_record(self.course, usual)
        if usual and not record:
            raise ValueError(f"grading {usual!r} needs its record.json, which is not in handouts/")
        return record

    def _mark_handouts(
        self, results: list[Result], record: Record
    ) -> tuple[str, list[str], list[str]]:
        tasks = [load_task(self.course, name) for name in record.tasks]
        mark_handouts(results, record, tasks, read_secret(self.secret, self.course))
        facts = [*overlaps.foreign_handouts(results, record), *overlaps.same_answers(results)]
        return record.name, [f"Marked: {record.name}"], facts

    def _mark_exercises(self, results: list[Result]) -> tuple[str, list[str], list[str]]:
        chapters = [read_chapter(path) for path in sorted(self.course.glob("solutions/*.ipynb"))]
        if not chapters:
            raise ValueError(f"the checks come from {self.course / 'solutions'}, which is empty")
        named = [chapter for chapter in chapters if chapter.name in self._named_chapters()]
        seed = seed_of(results) if self.seed is None else self.seed
        were_set = mark_exercises(results, chapters, named, self.limits, seed)
        title = "Exercises " + ", ".join(c.name.split("_")[0].lstrip("0") for c in were_set)
        if named:
            self.assignment = ""  # a bare number is no name for a column
        facts = [*overlaps.same_as_solutions(results, were_set), *overlaps.same_answers(results)]
        return title, [f"Marked: {title}, on fresh inputs from --seed {seed}"], facts


def _write_the_rest(results: list[Result], title: str, facts: list[str], folder: Path) -> list[str]:
    pages.write_feedback(results, title, folder)
    notes = [f"The totals and each student's feedback are in {folder}"]
    notes += [f"To import: {path}" for path in gradebook.write_totals(results, title, folder)]
    if page := pages.write_answers(results, title, folder):
        notes.append(f"The answers to read are side by side in {page}")
    if facts:
        text = "".join(f"{printable(fact)}\n" for fact in facts)
        (folder / "overlaps.txt").write_text(text, encoding="utf-8")
        notes.append(f"Some work coincides: see {folder / 'overlaps.txt'}")
    if n_waiting := sum(not result.is_final for result in results):
        notes.append(f"{n_waiting} totals stay empty until you enter the marks and run this again.")
    return notes
