"""Mark hand-outs against the truth, which is grown again. No code of the students' is run."""

import ast
import json
import re
from contextlib import suppress
from typing import Any

from course_tools.assigning.handouts import Record, handout
from course_tools.assigning.secret import Secret
from course_tools.assigning.tasks import Task, World, Written
from course_tools.grading.results import Mark, Result
from course_tools.grading.submissions import UNPARSABLE, Submission
from course_tools.roster import Student, find
from lecture_utils.classroom.answers import RECORDED, well_formed
from lecture_utils.progress import each

PRINTED = re.compile("^" + RECORDED.format(r"(\S+)") + "(.+)", re.MULTILINE)
UNSAVED = "The answer is computed, and the notebook was saved without its output."


def mark_handouts(results: list[Result], record: Record, tasks: list[Task], secret: Secret) -> None:
    """Add the marks to each result, by the truth of the student who handed the notebook in."""
    record.require_same_secret(secret)
    ours = {cell.source for cell in handout(record.name, tasks, Student("")).cells}
    for result in each(results, "student"):
        student = find(result.student, record.students)
        notebooks = _handouts_of(result, tasks, known=student is not None)
        if student and notebooks:
            # Only one can count, or a student could hand in a notebook for every guess.
            chosen = max(reversed(notebooks), key=lambda one: bool(answers_in(one)))
            worlds, _ = record.grow(tasks, student, secret)
            for task in tasks:
                _add_marks(result, task, worlds[task.name], chosen, ours)
            if len(notebooks) > 1:
                result.marks[0].look = f"Of {len(notebooks)} notebooks, only this was marked."
        else:
            for task in tasks:
                for question in task.questions:
                    result.add_missing(f"{task.name}.{question.name}", question.points)
        result.add_unread()


def answers_in(submission: Submission) -> dict[str, Any]:
    """Return the answers: each as typed, or else as printed. One that is neither is ``...``."""
    answers: dict[str, Any] = {}
    printed = dict(PRINTED.findall("".join(cell.printed for cell in submission.cells)))
    for statement in submission.statements():
        match statement:
            case ast.Expr(ast.Call(ast.Name("hand_in"), [ast.Constant(str(name)), value])):
                answers[name] = ...
                with suppress(KeyError, *UNPARSABLE):
                    answers[name] = json.loads(printed[name])
                with suppress(TypeError, *UNPARSABLE):
                    answers[name] = ast.literal_eval(value)
    for name in printed.keys() - answers.keys():  # the call may stand inside a loop or function
        with suppress(*UNPARSABLE):
            answers[name] = json.loads(printed[name])
    return {name: answer for name, answer in answers.items() if answer is not None}


def _handouts_of(result: Result, tasks: list[Task], known: bool) -> list[Submission]:
    found = []
    for submission in result.upload.notebooks:
        if not any(f'hand_in("{t.name}.' in submission.text.replace("'", '"') for t in tasks):
            result.upload.unread[submission.file] = "holds none of this assignment's questions"
        elif not known:
            result.upload.unread[submission.file] = "no hand-out was made for anyone of this name"
        else:
            found.append(submission)
    return found


def _add_marks(
    result: Result, task: Task, world: World, submission: Submission, ours: set[str]
) -> None:
    given, written = answers_in(submission), submission.written(ours)
    answers, faults = {}, {}
    for question in task.questions:
        if (answer := given.get(f"{task.name}.{question.name}")) is not None:
            try:
                answers[question.name] = well_formed(answer, **question.form)
            except ValueError as error:
                faults[question.name] = UNSAVED if answer is ... else f"Nothing counts: {error}."
    credits = task.credits(answers, world)
    for question in task.questions:
        name = f"{task.name}.{question.name}"
        if isinstance(question, Written):
            result.add_written(name, question.points, written.get(name, ""), submission.file)
            continue
        credit = credits[question.name]
        mark = Mark(name, credit * question.points, question.points, "failed", "", submission.file)
        if question.name in faults:
            mark.reason = mark.look = faults[question.name]
        elif question.name not in answers:
            mark.status = "not attempted"
        elif question.needs and not credits[question.needs]:
            mark.reason = f"It counts only if {task.name}.{question.needs} is right."
        elif credit < 1:
            mark.status = "partly right" if credit else "failed"
            mark.reason = "That is not what grew your data."
        else:
            mark.status = "passed"
        mark.answer = str(answers.get(question.name, ""))
        result.marks.append(mark)
