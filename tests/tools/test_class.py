"""A class goes from its roster to hand-outs, to an LMS's export, to marks and feedback."""

import csv
import json
import re
import zipfile

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from course_tools.assigning import secret
from course_tools.assigning.handouts import zipped
from course_tools.exercises import BLANK, student_edition
from course_tools.grading import exports
from course_tools.grading.handout_marks import answers_in
from course_tools.grading.submissions import read_submission
from course_tools.roster import Student, find, read_roster
from tests.course.files import read
from tests.tools.test_grading import SETUP, run, table, write

COIN = '''"""A loaded die.

Its mean is hidden.
"""
import pandas as pd
from course_tools.assigning.tasks import Choice, Number, World, Written

START = 'rolls = pd.read_csv("die_rolls.csv")'
QUESTIONS = [
    Number("mean", "What is it?", atol=0.5, points=5),
    Choice("high", "Is it above 5,000?", ["yes", "no"], needs="mean", points=3),
    Written("why", "How do you know?", points=2),
]

def grow(rng):
    mean = rng.uniform(0, 10_000)
    truth = {"mean": mean, "high": "yes" if mean > 5000 else "no"}
    return World({"rolls": pd.DataFrame({"roll": rng.normal(mean, 1, 400)})}, truth)
'''
CANVAS_ROSTER = (
    "Student,ID,SIS User ID,SIS Login ID,Section,Essay (7)\n"
    "    Points Possible,,,,,10.00\n"
    + "".join(f'"Name{n}, Ann",{100 + n},00{n},ann{n},A,\n' for n in range(60))
)
MOODLE_ROSTER = (
    '\ufeffIdentifier,"Full name",Status,Grade,"Maximum grade","Last modified (grade)"\n'
    '"Participant 7","Zoë Ng","Submitted for grading - 2 hours late",,100.00,-\n'
    '"Participant 8","Al Roy","No submission",,100.00,"Monday, 4 January 2027, 9:00 AM"\n'
)
RIGHT = ["def double(x):\n    return x + x", "def half(x):\n    return x / 2"]


@pytest.fixture
def course(tmp_path, monkeypatch):
    folder = tmp_path / "course"
    (folder / "notebooks").mkdir(parents=True)
    (folder / "assignments").mkdir()
    (folder / "_toc.yml").touch()
    (folder / "assignments" / "die.py").write_text(COIN)
    stub = (
        "def {}(x):\n    ### BEGIN SOLUTION\n    y = {}\n    return y\n    ### END SOLUTION".format
    )
    write(
        folder / "solutions" / "05_scale.ipynb",
        new_markdown_cell("# Solutions 5\n\n## Exercise 5.1: Double"),
        SETUP,
        new_code_cell(stub("double", "2 * x"), metadata={"tags": ["points-3"]}),
        '@check("5.1", double)\ndef check_double(answer):\n    expect(answer, 4, equals=8)\n'
        "    ### BEGIN HIDDEN TESTS\n    expect(answer, -717, equals=-1434)\n"
        "    ### END HIDDEN TESTS",
        new_code_cell(
            "from lecture_utils.classroom.inputs import inputs_for\n"
            'inputs_for("5.1")(lambda rng: (rng.uniform(1, 9),))',
            metadata={"tags": ["solution", "inputs"]},
        ),
        new_markdown_cell("## Exercise 5.2: Halve"),
        stub("half", "x / 2"),
        '@check("5.2", half)\ndef check_half(answer):\n    expect(answer, 4, equals=2)',
        "### BEGIN HIDDEN TESTS\nassert half(-717) < 0\n### END HIDDEN TESTS",
        new_code_cell(
            '@check("5.2", half)\ndef more(answer):\n    expect(answer, 717, equals=358.5)',
            metadata={"tags": ["solution"]},
        ),
    )
    write(
        folder / "solutions" / "06_other.ipynb",
        new_markdown_cell("# Solutions 6\n\n## Exercise 6.1: Same"),
        SETUP,
        stub("same", "x"),
        '@check("6.1", same)\ndef check_same(answer):\n    expect(answer, 4, equals=4)',
        new_markdown_cell("Because.", metadata={"tags": ["solution", "written", "points-2"]}),
    )
    monkeypatch.chdir(folder)
    monkeypatch.setattr(secret, "default_path", lambda: tmp_path / "settings" / "secret")
    return folder


def notebook(*cells):
    cells = [new_code_cell(cell) if isinstance(cell, str) else cell for cell in cells]
    return nbformat.writes(new_notebook(cells=cells))


def succeed(*arguments):
    result = run(*arguments)
    assert result.exit_code == 0, result.output or result.exception
    return result.output


def totals(path):
    return {row["student"]: row["points"] for row in table(path / "totals.csv")}


def worked(parcel, text="By the mean."):
    """A hand-out, with one answer typed and the other computed."""
    with zipfile.ZipFile(parcel) as files:
        work = nbformat.reads(files.read("Week 1.ipynb").decode(), 4)
        rolls = [float(roll) for roll in files.read("die_rolls.csv").split()[1:]]
    mean = sum(rolls) / len(rolls)
    for cell in work.cells:
        cell.source = cell.source.replace('mean", None', f'mean", {mean}').replace(BLANK, text)
        if 'high", None' in cell.source:
            cell.source = cell.source.replace("None", "verdict")
            line = f'Recorded for die.high: "{"yes" if mean > 5000 else "no"}"\n'
            cell.outputs = [new_output("stream", text=line)]
    return nbformat.writes(work)


def test_sixty_students_from_roster_to_imported_marks(course):
    (course / "roster.csv").write_text(CANVAS_ROSTER)
    succeed("assign", "die", "--roster", "roster.csv", "--name", "Week 1")
    parcels = course / "handouts" / "Week 1" / "students"
    work = {n: worked(parcels / f"Name{n}-Ann-{100 + n}.zip") for n in range(59)}
    work[1] = work[0]  # a copier
    work[2] = worked(parcels / "Name2-Ann-102.zip", "<script>x</script> $a<b$")
    files = {f"name{n}ann_{100 + n}_9{n}_Week 1.ipynb": text for n, text in work.items()}
    files["name3ann_LATE_103_93_Week 1-1.ipynb"] = files.pop("name3ann_103_93_Week 1.ipynb")
    (course / "export.zip").write_bytes(zipped(files))

    assert "59 totals stay empty" in succeed("grade", "export.zip")
    assert totals(course / "grades")["Name0, Ann"] == ""
    answers = (course / "grades" / "answers.html").read_text("utf-8")
    assert answers.count("By the mean.") == 58 and "<script>x" not in answers
    facts = (course / "grades" / "overlaps.txt").read_text("utf-8")
    assert "Name1, Ann: a notebook that was made for Name0, Ann" in facts

    sheet = course / "marks" / "Week 1" / "sheet.csv"
    rows = [row | {"mark": "0" if "Name1," in row["student"] else "1,5"} for row in table(sheet)]
    with sheet.open("w", encoding="utf-8", newline="") as file:  # as a German Excel saves it
        file.write("My marks\n\n")
        writer = csv.DictWriter(file, list(rows[0]), delimiter=";")
        writer.writeheader(), writer.writerows(rows)
    entered = sheet.read_bytes()
    files["name59ann_LATE_159_959_x.ipynb"] = worked(parcels / "Name59-Ann-159.zip")
    files["name4ann_104_94_Week 1.ipynb"] = worked(parcels / "Name4-Ann-104.zip", "Changed.")
    del files["name5ann_105_95_Week 1.ipynb"]
    (course / "export.zip").write_bytes(zipped(files))
    succeed("grade", "export.zip", "--roster", "roster.csv")
    assert sheet.read_bytes() == entered and len(table(sheet.with_name("sheet-2.csv"))) == 1

    imported = {row["ID"]: row for row in table(course / "grades-2" / "canvas.csv")}
    assert list(imported["100"].values()) == ["Name0, Ann", "100", "000", "ann0", "A", "9.5"]
    others = {key: row["Week 1"] for key, row in imported.items() if row["Week 1"] != "9.5"}
    assert others == {"": "10", "101": "0", "105": "1.5", "159": ""}
    rows = table(course / "grades-2.csv")
    assert {row["id"] for row in rows if row["late"]} == {"'103", "'159"}
    assert [row["id"] for row in rows if "has changed" in row["look"]] == ["'104", "'105"]
    with zipfile.ZipFile(course / "grades-2" / "feedback.zip") as feedback:
        page = feedback.read("name0ann_100_90_feedback.html").decode()
    assert "9.5 of 10" in page and set(re.findall(r"Name\d+", page)) == {"Name0"}

    key = secret.default_path().read_text().strip().encode()
    kept = [path.read_bytes() for path in course.rglob("*") if path.is_file()]
    with zipfile.ZipFile(parcels / "Name0-Ann-100.zip") as parcel:
        kept += map(parcel.read, parcel.namelist())
    assert not any(key in content for content in kept)


def test_data_never_change_under_a_student(course, tmp_path):
    (course / "roster.csv").write_text("name\nAda\n")
    assign = "assign", "die", "--roster", "roster.csv", "--name", "Week 1"
    succeed(*assign)
    parcel = course / "handouts" / "Week 1" / "students" / "Ada.zip"
    before = zipfile.ZipFile(parcel).read("die_rolls.csv")
    (course / "roster.csv").write_text("name\nBo\nAda\n")
    succeed(*assign)
    assert zipfile.ZipFile(parcel).read("die_rolls.csv") == before

    (course / "in").mkdir()
    (course / "in" / "ada_Week 1.ipynb").write_text(worked(parcel, ""))
    assert "Ada: 8 of 10\nBo: 0 of 10" in succeed("grade", "in")
    for place, complaint in [(tmp_path, "another secret"), (course, "inside the course")]:
        (place / "other").write_text("x" * 40)
        assert complaint in run("grade", "in", "--secret", str(place / "other")).output
    (course / "assignments" / "die.py").write_text(COIN.replace("10_000", "20_000"))
    assert "no longer grow as they did" in run("grade", "in").output


def test_exercises_in_a_moodle_export(course):
    assert "717" not in json.dumps(student_edition(read(course / "solutions" / "05_scale.ipynb")))
    work = {
        "Zoë Ng_7": zipped({"../../my/work.ipynb": notebook(*RIGHT), "data.bin": b"\xff"}),
        "Lookup_9": notebook("def double(x): return {4: 8}[x]", "def half(x): return 2"),
        "Positive_10": notebook("def double(x): return 2 * abs(x)", "def half(x): return x // 2"),
        "Renamer_11": notebook("def twice(x): return 2 * x", '@check("5.1", twice)\ndef c(a): ...'),
        "Astray_12": notebook("def same(x): return x"),
        "Twin_13": notebook(*(f"# mine\n{code}" for code in RIGHT)),
        "Reader_14": notebook("def double(x):\n    'Mine.'\n    y = 2*x\n    return y"),
    }
    files = {f"{who}_assignsubmission_file/work.ipynb": content for who, content in work.items()}
    files["Zoë Ng_7_assignsubmission_onlinetext/onlinetext.html"] = "<p>Hello"
    (course / "export.zip").write_bytes(zipped(files))
    (course / "roster.csv").write_text(MOODLE_ROSTER, encoding="utf-8")
    said = succeed("grade", "export.zip", "--roster", "roster.csv")
    assert "Zoë Ng: 4 of 4, late" in said and "Not on the roster: Astray;" in said
    points = {"Zoë Ng": 4, "Al Roy": 0, "Lookup": 0, "Positive": 0, "Renamer": 3, "Astray": 0}
    points |= {"Twin": 4, "Reader": 3}
    assert totals(course / "grades") == {name: str(each) for name, each in points.items()}
    assert [list(row.values()) for row in table(course / "grades" / "moodle.csv")[:2]] == [
        ["Participant 7", "Zoë Ng", "100", "-"],
        ["Participant 8", "Al Roy", "0", "Monday, 4 January 2027, 9:00 AM"],
    ]
    rows = table(course / "grades.csv")
    assert {row["student"] for row in rows if "6.1" in row["exercise"]} == {"Astray"}
    reasons = [row["reason"] for row in rows if row["student"] in ("Lookup", "Positive")]
    assert "other inputs" in reasons[0] and set(reasons[1:]) == {"It fails a hidden test."}
    with zipfile.ZipFile(course / "grades" / "feedback.zip") as feedback:
        assert "Zoë-Ng-7_7_assignsubmission_file_feedback.html" in feedback.namelist()
        assert not any(b"717" in feedback.read(name) for name in feedback.namelist())
    assert (course / "grades" / "overlaps.txt").read_text("utf-8").splitlines() == [
        "Reader: the solutions' code in 1 of 1 answers (5.1).",
        "Zoë Ng; Twin: the same answers to all that they attempted (2).",
    ]
    assert not list(course.parent.rglob("work.ipynb"))


def test_working_is_marked_by_hand_and_a_faulty_sheet_is_named(course):
    handed_out = student_edition(read(course / "solutions" / "06_other.ipynb"))
    assert "Because" not in json.dumps(handed_out)
    below = new_markdown_cell("![a photo](attachment:p.png)")
    below.attachments = {"p.png": {"image/png": "AAAA"}}
    write(course / "in" / "ada.ipynb", *handed_out.cells, below, "def same(x): return x")
    assert "ada: 1 of 3, with answers to mark" in succeed("grade", "in", "--assignment", "6")
    assert 'src="data:image/png;base64,AAAA"' in (course / "grades/answers.html").read_text()
    sheet = course / "marks" / "exercises" / "sheet.csv"
    for mark, said in [("two", "line 2: a mark must"), ("20", "more than the 2"), ("2", "3 of 3")]:
        sheet.write_text(f"Student,Exercise,Mark\nADA,working 6.1,{mark}\n")
        assert said in run("grade", "in").output


@pytest.mark.parametrize(
    "names, students",
    [
        (["a_101_9001_05_scale.ipynb", "a_101_9002_05_scale (1).ipynb"], ["a"]),
        (["a_LATE_101_9_Copy of 05_scale.ipynb", "a_101_text.html", "a_102_9_x.zip"], ["a", "a"]),
        (["al_05_scale-1.ipynb", "Copy of al_05_scale.ipynb", "al_05_scale - Copy.ipynb"], ["al"]),
        (["al_Copy of 05_scale.ipynb", "al_05_scale-Copy1.ipynb", "al (2).ipynb"], ["al"]),
        (["al_7_11_hits.ipynb", "s-1.ipynb", "s-2.ipynb"], ["al_7", "s-1", "s-2"]),
        (
            ["Al B_7_assignsubmission_file_x.ipynb", "Al B_7_assignsubmission_file_/y.ipynb"],
            ["Al B"],
        ),
        (["al_2027_1_work.ipynb", "bo_2027_1_work.ipynb"], ["al", "bo"]),
        (["al/05_scale.ipynb", "al/11_hits.ipynb"], ["al"]),
        (["week/al/x.ipynb", "week/bo/x.ipynb", "__MACOSX/week/._x"], ["al", "bo"]),
    ],
)
def test_who_sent_a_file(tmp_path, names, students):
    (tmp_path / "in.zip").write_bytes(zipped(dict.fromkeys(names, notebook())))
    uploads = exports.read_uploads(tmp_path / "in.zip", ["05_scale", "11_hits"], [])
    assert [student.name for student in uploads] == students


def test_a_year_in_the_names_is_no_id_and_a_lone_folder_can_be_a_student(course):
    names = ["al_2027_1_work.ipynb", "bo_2027_1_work.ipynb"]
    (course / "in.zip").write_bytes(zipped(dict.fromkeys(names, notebook(*RIGHT))))
    assert "al: 4 of 4\nbo: 4 of 4" in succeed("grade", "in.zip")
    assert not (course / "grades" / "canvas.csv").exists()
    (course / "in.zip").write_bytes(zipped({"ada/work.ipynb": notebook(*RIGHT)}))
    assert list(exports.read_uploads(course / "in.zip", [], [Student("Ada")])) == [Student("ada")]


@pytest.mark.parametrize("name", ["anon_aB3x9_77_work.ipynb", "LATE_anon_12345_77_work.ipynb"])
def test_an_anonymous_export_is_refused(course, name):
    (course / "in.zip").write_bytes(zipped({name: notebook(*RIGHT)}))
    assert "Turn off anonymous grading" in run("grade", "in.zip").output
    assert not list(course.glob("grades*"))


def test_a_named_chapter_is_marked_although_most_notebooks_are_handouts(course):
    (course / "roster.csv").write_text("name\nAda\nBo\n")
    succeed("assign", "die", "--roster", "roster.csv", "--name", "Week 1")
    parcels = course / "handouts" / "Week 1" / "students"
    files = {f"{name}/week.ipynb": worked(parcels / f"{name}.zip") for name in ("Ada", "Bo")}
    (course / "in.zip").write_bytes(zipped(files | {"Ada/five.ipynb": notebook(*RIGHT)}))
    assert "Ada: 4 of 4\nBo: 0 of 4" in succeed("grade", "in.zip", "--assignment", "5")


def test_a_students_zip_is_opened_within_limits(tmp_path, monkeypatch):
    monkeypatch.setattr(exports, "MAX_BYTES", 100_000)
    contents = {
        "larger than": zipped({"a.ipynb": " " * 200_000}),
        "more than 50 notebooks": zipped({f"{n}.ipynb": "" for n in range(51)}),
        "without a notebook": zipped({"inner.zip": zipped({"a.ipynb": notebook()})}),
        "broken zip": b"PK\x03\x04",
    }
    for name, content in contents.items():
        (tmp_path / f"{name}.zip").write_bytes(content)
    for student, upload in exports.read_uploads(tmp_path, [], []).items():
        assert not upload.notebooks and student.name in "".join(upload.unread.values())


@pytest.mark.parametrize(
    "text",
    [
        "name,id\nAda King,007\nBo,8\n",
        "\ufeffClass of 2027\n\nID;NAME;Room\r\n007; Ada King ;a,b\r\n;;\r\n8;Bo;\r\n",
        "First name\tLast name\tStudent_ID\nAda\tKing\t'007\nBo\t\t8",
    ],
)
def test_a_roster_as_people_save_it(tmp_path, text):
    (tmp_path / "r.csv").write_text(text, encoding="utf-8")
    assert read_roster(tmp_path / "r.csv") == [Student("Ada King", "007"), Student("Bo", "8")]


@pytest.mark.parametrize(
    "content, complaint",
    [
        (b"name\nAl\nal\n", "line 3: 'al' is there twice"),
        (b"name,id\nKing, Ada,7\n", "line 2 has more fields"),
        (b"Al\nBo\n", "no column called"),
        ("name\nZoë".encode("cp1252"), "CSV UTF-8"),
    ],
)
def test_a_doubtful_roster_is_refused(tmp_path, content, complaint):
    (tmp_path / "r.csv").write_bytes(content)
    with pytest.raises(ValueError, match=complaint):
        read_roster(tmp_path / "r.csv")


def test_a_decimal_comma_is_not_read_as_its_whole_part():
    work = notebook('hand_in("die.mean", 2,5)', 'hand_in("die.other", 2.5)')
    assert answers_in(read_submission("", work.encode())) == {"die.other": 2.5}


def test_an_id_counts_only_within_its_own_system():
    roster = [Student("Ada King", "101"), Student("Zoë O'Neil", "5"), *map(Student, ["Li", "LI"])]
    assert find(Student("oneilzoe", "101", "canvas"), roster) == roster[1]
    assert find(Student("101"), roster) == roster[0]
    assert find(Student("li", "9", "canvas"), roster) is None
