"""Signs, outside the graded file, that a total may be wrong. Every name is invented."""

import csv
import shutil
import time
from datetime import datetime

import pytest
from gradebook.school import LATE, SUMMED, work
from lms.samples import PDF, STUB, notebook, receipt

from neuronkit.authoring.release.student import student_files
from neuronkit.gradebook.editor import GradeEditor
from neuronkit.gradebook.exporting import export_feedback, export_grades
from neuronkit.gradebook.intake import take_in
from neuronkit.lms.export import Options
from neuronkit.lms.roster import read_roster
from neuronkit.model.errors import UserError

pytestmark = pytest.mark.slow
ROSTER = "id,name,section\nada,Ada Lin,A\nbo,Bo Li,A\ndee,Dee Roy,B\n"
ADA, BO = "linada_41_901_hw.py", "libo_42_902_hw.py"
IN_MOODLE = "Ada Lin_71_assignsubmission_file/hw.py"


class _In2025(datetime):
    @classmethod
    def now(cls, zone=None):
        return datetime(2025, 3, 2, tzinfo=zone)


def canvas(*columns, **cells):
    """A gradebook export of four students. `cells` are by login."""
    people = {"ada": '"Lin, Ada",41', "bo": '"Li, Bo",42', "cy": '"Ng, Cy",43', "dee": '"Roy, Dee",44'}
    blank = "," * (len(columns) - 1)
    rows = [f"{person},{login},A,{cells.get(login, blank)}" for login, person in people.items()]
    maxima = ",".join(["100"] * len(columns))
    return "\n".join([f"Student,ID,SIS Login ID,Section,{','.join(columns)}", f"Points Possible,,,,{maxima}", *rows])


def worksheet(ada, bo=""):
    header = (
        "Identifier,Full name,Email address,Status,Grade,Maximum grade,Last modified (submission),Last modified (grade)"
    )
    people = {"Participant 71,Ada Lin,ada@x.edu": ada, "Participant 72,Bo Li,bo@x.edu": bo}
    rows = (
        f"{who},{'Submitted for grading' if at else 'No submission'},,100,{at or '-'},-" for who, at in people.items()
    )
    return "\n".join([header, *rows])


def holds(school):
    return {each.student: [hold.kind for hold in each.holds] for each in school.book().grades() if each.holds}


def decide(school, *arguments):
    editor = GradeEditor(school.book())
    editor.save(*editor.decide(*arguments))


def exported(school, kind="canvas", roster=None, **options):
    """The file's header, and each student's grade by name."""
    fresh = roster and read_roster("fresh.csv", roster.encode())
    header, *rows = csv.reader(
        export_grades(school.book(), kind, Options(**options), fresh).content.decode().splitlines()
    )
    name, grade = (0, -1) if kind == "canvas" else (1, header.index("Grade"))
    return header, {row[name]: row[grade] for row in rows if "Points Possible" not in row[0]}


@pytest.mark.parametrize(
    ("graded", "beside", "is_held"),
    [
        (work(**SUMMED), {"final.ipynb": notebook(work().decode())[:500]}, True),
        (work(**SUMMED), {"final.ipynb": ""}, True),
        (work(**SUMMED), {"final.rar": b"Rar!"}, True),
        (work(**SUMMED), {"final.zip": b"PK\x03\x04 cut short"}, True),
        (STUB, {"work.pdf": PDF}, True),
        (work(**SUMMED), {"report.pdf": PDF, "__init__.py": "", "Untitled.ipynb": notebook("")}, False),
        (STUB, {"notes.md": "Sorry"}, False),
    ],
)
def test_a_file_that_may_hold_more_of_the_work_holds_the_total(empty, graded, beside, is_held):
    files = {f"ada/{name}": content for name, content in ({"draft.py": graded} | beside).items()}
    total = empty.graded("submissions", files, ROSTER)["ada"]
    assert (total is None, holds(empty)) == (is_held, {"ada": ["files"]} if is_held else {})
    if is_held:
        assert next(iter(beside)) in empty.run("history", "ada")
        empty.run("decide", "files", "keep")
        assert empty.students()["ada"]["total"] == empty.book().row("ada").grade.earned


def test_full_marks_need_no_look_at_other_files_and_a_new_doubt_needs_a_new_decision(empty):
    right = (empty.root / "solutions/single-neuron/solution.py").read_text("utf-8")
    files = {"ada/hw.py": right, "ada/old.rar": b"Rar!", "bo/hw.py": work(), "bo/old.rar": b"Rar!"}
    assert empty.graded("submissions", files, ROSTER) == {"ada": 100, "bo": None, "dee": None}
    decide(empty, "files", "keep")
    assert empty.graded("submissions", files)["bo"] == 85
    assert empty.graded("submissions", files | {"bo/new.7z": b"7z"})["bo"] is None


def test_the_self_check_alone_is_no_work(empty):
    release = student_files(empty.book(create=True).assignment)
    files = {f"ada/{name}": release[name] for name in ("selfcheck.py", "test_single_neuron.py")}
    assert empty.graded("submissions", files, ROSTER)["ada"] is None
    assert "Only the self-check" in empty.book().row("ada").grade.judgement.message


def test_a_later_link_holds_the_total_and_a_later_write_up_does_not(empty):
    empty.graded("first.zip", {ADA: work(), BO: work()}, canvas("Homework (7)"))
    totals = empty.graded("second.zip", {"linada_41_link.html": "<a>Colab</a>", "libo_42_950_report.pdf": PDF})
    assert (totals["41"], totals["42"], holds(empty)) == (None, 85, {"41": ["files"]})
    decide(empty, "files", "keep")
    for link, total in (("<a>Colab</a>", 85), ("<a>Another</a>", None)):
        assert empty.graded("third.zip", {"linada_41_link.html": link, BO: work()})["41"] == total


@pytest.mark.parametrize("first", [worksheet("2025-03-01 09:00"), None], ids=["with times", "without"])
def test_a_worksheet_that_shows_newer_uploads_holds_them_back(empty, monkeypatch, first):
    monkeypatch.setattr("neuronkit.gradebook.attempts.datetime", _In2025)
    empty.graded("old.zip", {IN_MOODLE: work(**SUMMED)}, first)
    same, newer = worksheet("2025-03-01 09:00"), worksheet("2025-03-09 09:00", "2025-03-09 10:00")
    assert "Ada Lin" in exported(empty, "moodle", same)[1]
    with pytest.raises(UserError, match="newer than any download"):
        exported(empty, "moodle", newer, zero_missing=True)
    empty.take_in("", None, newer)
    assert holds(empty) == {"71": ["files"], "72": ["files"]}
    files = {IN_MOODLE: work(), "Bo Li_72_assignsubmission_file/hw.py": work()}
    assert empty.graded("new.zip", files, newer) == {"71": 85, "72": 85}


def test_work_under_a_name_that_could_be_anybodys_keeps_the_missing_from_a_zero(empty):
    empty.graded("all.zip", {ADA: work(), BO: work(), "zedzoe_99_903_hw.py": work()}, canvas("Homework (7)"))
    assert exported(empty, zero_missing=True)[1]["Roy, Dee"] == "0"
    editor = GradeEditor(empty.book())
    editor.save(editor.missing("43", zero=True))
    time.sleep(1)  # An edit's time is in whole seconds.
    take_in(empty.book(), [empty.write("single_neuron.py", work())])
    assert holds(empty) == {"43": ["author"], "44": ["author"]}
    assert exported(empty, zero_missing=True)[1].keys() == {"Lin, Ada", "Li, Bo"}
    decide(empty, "missing", "zero", ["43"])
    assert holds(empty) == {"44": ["author"]}
    empty.run("settle", "single_neuron.py", "single_neuron")
    assert holds(empty) == {}


def test_a_repair_holds_work_that_was_marked_by_hand_until_staff_look(school):
    editor = GradeEditor(school.book())
    editor.save(*(editor.override("cy", item, "5", "On paper") for item in editor.book.maxima))
    assert "No total for cy" in school.run("void", "q4_z", "--reason", "Misprinted")
    assert holds(school) == {"cy": ["repair"]}
    decide(school, "repair", "keep")
    assert school.book().row("cy").grade.total == 40
    school.run("void", "q1_why", "--reason", "Unclear")
    assert holds(school) == {"cy": ["repair"]}
    assert "now has 42 of" in school.run("override", "cy", "questions", "7", "--reason", "With the void")


def test_a_sections_extension_reaches_those_who_join_it_later(empty):
    empty.configure(new=LATE)
    empty.take_in("in", {"ada.py": STUB}, ROSTER)
    assert "section a by 2 days" in empty.run("extension", "a", "2 days")
    rows = empty.take_in("in", {"ada.py": STUB}, ROSTER + "eli,Eli Katz,A\n").snapshot().rows
    assert {each: row.extension and row.extension.day for each, row in rows.items()} == dict.fromkeys(rows, 5) | {
        "dee": None
    }
    assert "section a" in empty.run("history", "eli") and "section a" not in empty.run("history", "dee")
    assert "would shorten" in empty.run("extension", "A", "1 day", fails=True)
    with pytest.raises(UserError, match="--amend"):
        empty.take_in("", None, ROSTER.replace("Roy,B", "Roy,A") + "eli,Eli Katz,A\n")
    empty.run("extension", "A", "")
    assert empty.book().row("eli").extension is None


def test_namesakes_in_two_sections_stay_two_people(empty):
    empty.graded("all.zip", {ADA: work()}, canvas("Homework (7)"))
    other = "student_id,name\nB77,Bo Li\nB78,Flo Fry\nB79,Gus Gow\n"
    totals = empty.graded("more", {"B77.py": work(**SUMMED)}, other, role="section")
    assert totals["42"] is None and totals["B77"]
    totals = empty.graded("more", {"B80.py": work(**SUMMED)}, other + "B80,Ada Lin\n")
    assert totals["41"] == 85 > totals["B80"]
    assert exported(empty, roster=canvas("Homework (7)"))[1] == {"Lin, Ada": "85"}


def test_an_excusal_in_the_roster_of_a_later_assignment_counts(empty):
    empty.graded("all.zip", {ADA: work(), BO: work()}, canvas("Homework (7)"))
    decide(empty, "missing", "zero")
    newer, book = canvas("Next (8)", "Homework (7)", ada="EX,", bo=",EX", dee=",EX"), empty.book()
    with book.store.transaction():
        book.rosters.add("next", "newer.csv", newer.encode(), "update")
    assert exported(empty)[1] == {"Lin, Ada": "85", "Ng, Cy": "0"}
    assert holds(empty) == {"44": ["excused"]}


def test_a_column_is_guessed_only_until_there_is_a_better_sign(empty):
    empty.graded("all.zip", {ADA: work()}, canvas("Quiz (6)", ada="5", bo="4", cy="5"))
    with pytest.raises(UserError, match="which column"):
        exported(empty)
    both = canvas("Quiz (6)", "Single neuron (7)")
    assert exported(empty, roster=canvas("Quiz (6)"))[0][-1] == "Quiz (6)"
    assert exported(empty, roster=both)[0][-1] == "Single neuron (7)"
    exported(empty, roster=both, column="Quiz")
    assert [exported(empty, roster=both)[0][-1] for _ in range(2)] == ["Quiz (6)"] * 2


def test_results_from_before_a_change_of_the_tests_stay_out_of_an_lms_file(empty, monkeypatch):
    empty.graded("all.zip", {ADA: work()}, canvas("Homework (7)"))
    with monkeypatch.context() as patch:
        patch.setattr("neuronkit.gradebook.staleness._versions", lambda assignment: "as on another machine")
        assert empty.book().row("41").grade.stale and exported(empty)[1] == {"Lin, Ada": "85"}
    empty.write("autograder/suites/single-neuron/weights.csv", "1,2")
    with pytest.raises(UserError, match="tests have changed"):
        exported(empty)
    with pytest.raises(UserError, match="tests have changed"):
        export_feedback(empty.book(), "canvas")
    empty.run("grade")
    assert exported(empty)[1] == {"Lin, Ada": "85"}


def test_files_that_outlast_a_restored_record_are_pointed_out(school):
    school.configure(new="  next:\n    points: {f: 1}\n")
    shutil.copytree(school.derived, school.results / "next")
    assert "the record has no work for next" in school.run("grade")


@pytest.mark.parametrize("settles_at_once", [True, False])
def test_two_files_of_one_impersonal_name_are_settled_one_by_one(empty, settles_at_once):
    empty.graded("all.zip", {ADA: work(), BO: work()}, canvas("Homework (7)"))
    take_in(empty.book(), [empty.write("first/hw1.py", work("Cy's"))])
    if settles_at_once:
        empty.run("settle", "hw1.py", "cy")
    take_in(empty.book(), [empty.write("second/hw1.py", work("Dee's"))])
    if not settles_at_once:
        assert "hw1.py#3 (from" in empty.run("settle", "hw1.py", "cy", fails=True)
        empty.run("settle", "hw1.py#3", "cy")
    assert (empty.book().work("43").content, holds(empty)) == (work("Cy's"), {"44": ["author"]})
    empty.run("settle", "hw1.py", "dee")
    book = empty.book()
    assert [book.work(each).content for each in ("43", "44")] == [work("Cy's"), work("Dee's")]
    assert list(book.snapshot().rows) == ["41", "42", "43", "44"]


def test_what_a_file_for_an_export_shows_is_not_forgotten(empty):
    empty.graded("all.zip", {ADA: work(), BO: work()}, canvas("Homework (7)"))
    decide(empty, "missing", "zero")
    empty.write("fresh.csv", canvas("Homework (7)", bo="EX", cy="EX"))
    empty.run("export", "--to", "canvas", "--roster", "fresh.csv", "--out", "out.csv")
    assert exported(empty)[1] == {"Lin, Ada": "85", "Roy, Dee": "0"}
    assert empty.students()["43"]["total"] is None
    empty.run("export", "--to", "canvas", "--roster", "roster.csv", "--out", "out.csv")
    with (book := empty.book()).store.transaction():
        book.rosters.add("next", "roster.csv", canvas("Homework (7)").encode(), "update")
    assert holds(empty) == {"43": ["excused"]}
    empty.take_in("", None, canvas("Homework (7)"), amend=True)
    assert holds(empty) == {}


def test_a_column_that_only_a_later_export_has_tells_who_is_excused(empty):
    empty.graded("all.zip", {ADA: work(), BO: work()}, canvas("Quiz (6)", cy="EX"))
    empty.write("fresh.csv", canvas("Quiz (6)", "Single neuron (7)", cy="EX,", dee=",EX"))
    empty.run("export", "--all", "--to", "canvas", "--roster", "fresh.csv", "--out", "out.csv")
    assert holds(empty) == {"44": ["excused"]}


def test_rival_files_with_no_name_keep_the_missing_from_a_zero(empty):
    empty.graded("all.zip", {ADA: work(), BO: work()}, canvas("Homework (7)"))
    take_in(empty.book(), [empty.write("first/hw1.py", work()), empty.write("second/hw1.py", work(**SUMMED))])
    assert holds(empty) == {"43": ["author"], "44": ["author"]}


def test_a_worksheet_for_an_export_brings_its_extensions_and_uploads(empty):
    empty.configure(new=LATE)
    files, times = {IN_MOODLE: work(), "Bo Li_72_assignsubmission_file/hw.py": work()}, ["2025-03-04 09:00"] * 2
    assert empty.graded("all.zip", files, worksheet(*times)) == {"71": 75, "72": 75}
    extended = "Submitted for grading - Extension granted until: 2025-03-07 23:59"
    empty.write("fresh.csv", worksheet(times[0], "2025-03-05 09:00").replace("Submitted for grading", extended, 1))
    empty.run("export", "--to", "canvas", "--roster", "fresh.csv", "--out", "out.csv", fails=True)
    assert holds(empty) == {}
    for name in ("fresh.csv", "roster.csv"):
        output = empty.run("export", "--to", "moodle", "--roster", name, "--out", "out.csv")
        assert ("71: 75 -> 85" in output) == (name == "fresh.csv")
        assert [each["total"] for each in empty.students().values()] == [85, None]
    decide(empty, "files", "keep")
    assert exported(empty, "moodle")[1] == {"Ada Lin": "85", "Bo Li": "75"}


@pytest.mark.parametrize("later", [{"linada_41_950_hw.ipynb": '{"cells": ['}, {"linada_41_950_hw.rar": b"Rar!"}])
def test_the_best_attempt_is_unknown_while_another_cannot_be_read(empty, later):
    empty.configure(new="    attempt: best\n")
    empty.graded("first.zip", {ADA: work(), BO: work()}, canvas("Homework (7)"))
    assert empty.graded("second.zip", later | {BO: work()})["41"] is None
    assert holds(empty) == {"41": ["files"]}


def test_a_later_blackboard_attempt_of_text_alone_holds_the_total(empty):
    first, later = (f"HW 1_ada_attempt_2025-03-0{day}-13-00-00" for day in (1, 2))
    files = {f"{first}.txt": receipt("Ada Lin", "ada", [("hw.py", f"{first}_hw.py")]), f"{first}_hw.py": work()}
    empty.graded("all.zip", files | {f"{later}.txt": receipt("Ada Lin", "ada", [])})
    assert holds(empty) == {"ada": ["files"]}


def test_someone_whose_ids_have_all_changed_gets_no_zero(empty):
    empty.graded("in", {"ada.py": work(), "dee.py": work()}, ROSTER)
    empty.take_in("", None, ROSTER.replace("dee,", "droy,"))
    assert holds(empty) == {"droy": ["author"]}
    empty.run("settle", "dee.py", "droy")
    assert empty.students()["droy"]["total"] == 85


def test_a_namesake_in_another_section_casts_no_doubt_on_a_zero(empty):
    other = 'Student,ID,SIS Login ID,Section,Homework (7)\nPoints Possible,,,,100\n"Li, Bo",52,bli,B,\n'
    empty.graded("all.zip", {ADA: work()}, canvas("Homework (7)"))
    empty.graded("more.zip", {"libo_52_910_hw.py": work()}, other, role="section")
    assert exported(empty, roster=canvas("Homework (7)"), zero_missing=True)[1]["Li, Bo"] == "0"


def test_an_excusal_from_other_work_ends_as_a_doubt_once_the_column_is_known(empty):
    empty.graded("all.zip", {ADA: work()}, canvas("Quiz (6)", "Homework (7)", cy="EX,"))
    assert holds(empty) == {"43": ["excused"]}
    exported(empty, column="Homework")
    assert holds(empty) == {}


def test_with_no_roster_nobody_is_unmatched(empty):
    files = {"ada/single-neuron/hw.py": work(), "eli/single-neuron/": ""}
    assert (empty.graded("submitted", files), holds(empty)) == ({"ada": 85, "eli": None}, {})


def test_a_student_who_was_left_blank_gets_0_only_by_name(empty):
    empty.graded("all.zip", {ADA: work(), BO: work()}, canvas("Homework (7)"))
    decide(empty, "missing", "blank", ["44"])
    assert exported(empty, zero_missing=True)[1] == {"Lin, Ada": "85", "Li, Bo": "85", "Ng, Cy": "0"}
    for whole_term in ([], ["--all"]):
        empty.run("export", "--to", "csv", "--zero-missing", "--out", "out.csv", *whole_term)
        rows = list(csv.DictReader((empty.root / "out.csv").read_text("utf-8").splitlines()))
        assert [row["single-neuron" if whole_term else "total"] for row in rows] == ["85", "85", "0", ""]
    decide(empty, "missing", "zero")
    assert [grade.total for grade in empty.book().grades()] == [85, 85, 0, None]
    assert "name any that you mean: 44" in empty.run("decide", "missing", "zero", fails=True)
    assert "now has 0 of" in empty.run("decide", "missing", "zero", "dee")


def test_an_export_that_was_never_seen_takes_no_excusal_back(empty):
    empty.graded("all.zip", {ADA: work(), BO: work()}, canvas("Homework (7)", bo="EX", dee="EX"))
    other, expected = canvas("Homework (7)"), {"Lin, Ada": "85", "Ng, Cy": "0"}
    assert exported(empty, roster=other, zero_missing=True)[1] == expected
    empty.write("other.csv", other)
    assert "42, 44. They stay excused" in empty.run("grade", "--roster", "other.csv")
    assert (exported(empty, zero_missing=True)[1], holds(empty)) == (expected, {"44": ["excused"]})
    assert "no longer excused" in empty.run("grade", "--roster", "other.csv", "--amend")
    assert exported(empty, roster=other, zero_missing=True)[1] == expected | {"Li, Bo": "85", "Roy, Dee": "0"}


@pytest.mark.parametrize("marks", [[""], ["_LATE", ""], ["_LATE", "", "_LATE"]])
def test_late_work_that_canvas_calls_on_time_may_have_an_extension_there(empty, marks):
    empty.configure(new=LATE)
    times = empty.write("times.csv", "student_id,submitted_at\nada,2025-03-04 09:00\nbo,2025-03-04 09:00\n")
    for index, mark in enumerate(marks):
        files = {f"linada{mark}_41_901_hw.py": work(), "libo_LATE_42_902_hw.py": work(), "ngcy_43_903_hw.py": work()}
        totals = empty.graded(f"{index}.zip", files, canvas("Homework (7)"), times=None if index else times)
    assert (totals, holds(empty)) == ({"41": None, "42": 75, "43": 85, "44": None}, {"41": ["deadline"]})
    assert "What is waiting: `deadline`" in empty.run("decide", "late", "none", fails=True)
    assert "now has 85 of" in empty.run("extension", "ada", "1 day")
    empty.run("undo", "1")
    decide(empty, "deadline", "keep")
    assert empty.book().row("41").grade.total == 75


def test_the_best_attempt_is_unknown_while_its_deadline_is(empty):
    empty.configure(new="    attempt: best" + LATE.replace("per_day: 10", "per_day: 50"))
    lower = empty.graded("first.zip", {ADA: work(**SUMMED), BO: work()}, canvas("Homework (7)"))["41"]
    times = empty.write("times.csv", "student_id,submitted_at\nada,2025-03-04 09:00\n")
    assert empty.graded("second.zip", {"linada_41_950_hw.py": work(), BO: work()}, times=times)["41"] is None
    decide(empty, "deadline", "keep")
    assert empty.book().row("41").grade.total == lower > 35


def test_the_choice_of_a_column_reaches_the_notes_and_the_results_at_once(empty):
    empty.graded("all.zip", {ADA: work()}, canvas("Quiz (6)", "Homework (7)", cy="EX,"))
    assert "No total" not in empty.run("export", "--to", "canvas", "--column", "Homework", "--out", "out.csv")
    assert empty.students()["43"]["holds"] == []


def test_an_export_to_the_worksheet_leaves_the_gradebooks_column_remembered(empty):
    empty.graded("all.zip", {IN_MOODLE: work()}, worksheet("2025-03-01 09:00"))
    header = (
        "First name,Last name,Email address,Quiz: One (Real),Assignment: Two (Real),Last downloaded from this course"
    )
    empty.write("all.csv", f"{header}\nAda,Lin,ada@x.edu,-,-,1\nBo,Li,bo@x.edu,-,-,1\n")
    to_gradebook = "export", "--to", "moodle", "--roster", "all.csv", "--out", "out.csv"
    assert "in an export without --all" in empty.run(*to_gradebook, "--all", fails=True)
    empty.run(*to_gradebook, "--column", "Two")
    assert exported(empty, "moodle")[1] == {"Ada Lin": "85"}
    assert "Assignment: Two" in empty.run(*to_gradebook, "--all")


def test_a_zero_can_be_changed_to_a_blank(empty):
    empty.graded("in", {"ada.py": work(), "bo.py": work()}, ROSTER)
    decide(empty, "missing", "zero")
    assert "has no grade" in empty.run("decide", "missing", "blank", "dee")
    assert empty.students()["dee"]["total"] is None


def test_a_repeated_roster_says_whom_it_does_not_bring_back(empty):
    book = empty.take_in("in", {"ada.py": STUB}, ROSTER)
    with book.store.transaction():
        book.rosters.add("next", "later.csv", ROSTER.replace("dee,Dee Roy,B\n", "").encode(), "update")
    assert "stay withdrawn, although it lists them: dee" in empty.run("grade", "--roster", "roster.csv")
    assert "withdrawn" not in empty.run("grade", "--roster", "roster.csv", "--amend")
    assert "dee" in empty.students()
