"""One roster for the course, groups, sections and tables of times. Nothing is judged here. Every name is invented."""

from datetime import datetime

import pytest
from gradebook.school import LATE, School
from judging import copy_course
from lms.samples import FLAWED, SOLUTION, STUB

from neuronkit.gradebook.editor import GradeEditor
from neuronkit.gradebook.exporting import export_grades
from neuronkit.gradebook.intake import take_in
from neuronkit.lms.class_list import UnclearRosterError
from neuronkit.lms.export import Options
from neuronkit.lms.roster import read_roster
from neuronkit.model.errors import UserError

pytestmark = pytest.mark.slow
WEEK_2 = "beyond-one-neuron"
ROSTER = "identifier,name,section,group\nada,Ada Lin,A,Red\nbo,Bo Li,A,Red\ncy,Cy Ng,B,Blue\ndee,Dee Roy,B,\n"
CANVAS = (
    "Student,ID,SIS Login ID,Section,HW 1 (5)\n    Points Possible,,,,10\n"
    '"Lin, A.",1,ada,A,\n"Li, Bo",2,bo,A,\n"Ng, Cy",3,cy,B,\n"Roy, Dee",4,dee,B,\n'
)
WORKSHEET = (
    "Identifier,Full name,Email address,Grade,Maximum grade\n"
    "Participant {},Ada Lin,a@x.edu,,10\nParticipant {},Bo Li,b@x.edu,,10\n"
)


@pytest.fixture
def course(tmp_path):
    return School(copy_course(tmp_path))


def origins(book):
    return {student: row.submission.status or row.submission.origin for student, row in book.snapshot().rows.items()}


def test_the_second_assignment_keeps_the_roster(course):
    course.take_in("first.zip", {"lia_1_11_hw.py": STUB}, CANVAS)
    book = course.take_in("second.zip", {"libo_2_22_hw.py": STUB}, assignment=WEEK_2)
    assert origins(book) == {"1": "missing", "2": "libo_2_22_hw.py", "3": "missing", "4": "missing"}
    assert book.row("2").grade.name == "Li, Bo"


def test_a_column_is_remembered_and_never_taken_for_another_assignment(course):
    two_columns = CANVAS.replace("HW 1 (5)", "Quiz (4),HW 1 (5)").replace(",10\n", ",5,10\n")
    first = course.take_in("first.zip", {"libo_2_21_hw.py": STUB}, two_columns)
    second = course.take_in("second.zip", {"libo_2_22_hw.py": STUB}, assignment=WEEK_2)
    for column in ("hw 1", None):
        assert export_grades(first, "canvas", Options(column, zero_missing=True)).columns[0].id == "5"
    with pytest.raises(UserError, match="which column is beyond-one-neuron"):
        export_grades(second, "canvas", Options(zero_missing=True), read_roster("old.csv", CANVAS.encode()))


def test_people_are_matched_across_rosters_by_any_identifier(course):
    first = course.take_in("first", {"ada.py": STUB, "bo.py": STUB}, ROSTER)
    editor = GradeEditor(first)
    editor.save(*(editor.override("ada", item, "1", "x") for item in first.maxima))
    exported = export_grades(first, "canvas", Options(), read_roster("Grades.csv", CANVAS.encode()))
    assert b'"Lin, A.",1,ada,A,0.8' in exported.content
    second = course.take_in("second.zip", {"libo_2_22_hw.py": STUB}, CANVAS, WEEK_2)
    assert (list(origins(first)), list(origins(second))) == (["ada", "bo", "cy", "dee"], ["1", "2", "3", "4"])
    assert len(second.rosters.class_list().members) == 4


def test_moodles_numbers_hold_for_one_assignment_only(course):
    first = course.take_in("first.zip", {"Ada Lin_1_assignsubmission_file/a.py": STUB}, WORKSHEET.format(1, 2))
    second = course.take_in("second.zip", {"Bo Li_1_assignsubmission_file/a.py": STUB}, WORKSHEET.format(2, 1), WEEK_2)
    assert [book.row("1").grade.name for book in (first, second)] == ["Ada Lin", "Bo Li"]
    assert [origins(book)["2"] for book in (first, second)] == ["missing", "missing"]


def test_who_withdraws_leaves_every_assignment_and_can_come_back(course):
    first = course.take_in("first", {"ada.py": STUB, "cy.py": FLAWED}, ROSTER)
    course.take_in("second", {"ada.py": STUB}, ROSTER.replace("cy,Cy Ng,B,Blue\n", ""), WEEK_2)
    again = take_in(first, [course.root / "first"], course.write("roster.csv", ROSTER))  # the old command
    assert again.notes == [
        "roster.csv was given before, so these stay withdrawn, although it lists them: cy. "
        "If this roster is the newer, give it again with --amend.",
        "They have withdrawn, so their work is kept but not graded: cy.",
    ]
    assert (list(origins(first)), first.work("cy").content) == (["ada", "bo", "dee"], FLAWED.encode())
    course.take_in("", {}, ROSTER, WEEK_2)
    assert origins(first)["cy"] == "cy.py"


@pytest.mark.parametrize(
    ("roster", "finding"),
    [
        ("id,name\neli,Eli Fox\n", "shares nobody"),
        ("identifier,name\n1,Ada Lin\n2,Gus Ott\n", "shares nobody"),
        ("identifier,name\nada,Ada Lin\neli,Eli Fox\nflo,Flo Kim\n", "lacks 3"),
        ("identifier,name\nada,Ada Lin\nbo,Bo Li\n", "lacks 2"),
    ],
)
def test_another_class_or_section_is_never_merged_in_silence(course, roster, finding):
    before = origins(course.take_in("first", {"ada.py": STUB}, ROSTER))
    with pytest.raises(UnclearRosterError, match=finding):
        course.take_in("second", {"eli.py": STUB}, roster)
    assert origins(course.book()) == before
    assert origins(course.take_in("", {}, roster, role="section")).keys() >= before.keys()
    assert len(origins(course.take_in("", {}, roster, role="whole class"))) == roster.count("\n") - 1


def test_a_class_that_had_no_roster_is_not_merged_with_another(course):
    course.take_in("first", dict.fromkeys(["xena.py", "yuri.py", "zoltan.py"], STUB))
    with pytest.raises(UnclearRosterError):
        course.take_in("second", {"ada.py": STUB}, ROSTER)


def test_a_section_may_not_reuse_an_id(course):
    course.take_in("first", {"1.py": STUB}, "id,name\n1,Ada Lin\n")
    with pytest.raises(UserError, match="to other people: 1"):
        course.take_in("second", {"1.py": FLAWED}, "id,name\n1,Eli Fox\n", role="section")


@pytest.mark.parametrize(
    "name",
    [
        "ada.py",
        "Red.py",
        "red_1_9_hw.py",
        "Red_7_assignsubmission_file/hw.py",
        "7-8 - Red - Bo Li - Mar 3, 2025 905 PM/hw.py",
    ],
)
def test_every_member_gets_the_groups_work(empty, name):
    empty.configure(new="    group_work: true\n")
    book = empty.take_in("submissions.zip", {name: SOLUTION}, ROSTER)
    assert origins(book) == {"ada": name, "bo": name, "cy": "missing", "dee": "missing"}
    assert (book.row("ada").teammates, book.row("cy").grade.holds) == (("bo",), ())


@pytest.mark.parametrize("nothing", ["", "-", "None", "N/A", "no group"])
def test_those_in_no_group_are_not_a_group(empty, nothing):
    empty.configure(new="    group_work: true\n")
    assert origins(empty.take_in("in", {"ada.py": SOLUTION}, ROSTER.replace("Red", nothing)))["bo"] == "missing"


def test_a_group_keeps_the_work_of_a_member_who_withdraws(empty):
    empty.configure(new="    group_work: true\n")
    empty.take_in("in", {"ada.py": SOLUTION}, ROSTER)
    book = empty.take_in("", {}, ROSTER.replace("ada,Ada Lin,A,Red\n", ""))
    assert (origins(book), book.row("bo").teammates) == ({"bo": "ada.py", "cy": "missing", "dee": "missing"}, ())


def test_graded_work_is_regrouped_only_when_staff_say_so(empty):
    empty.configure(new="    group_work: true\n")
    empty.take_in("in", {"ada.py": SOLUTION, "cy.py": FLAWED}, ROSTER)
    moved = ROSTER.replace("Bo Li,A,Red", "Bo Li,A,Blue")
    with pytest.raises(UserError, match=r"to: bo\. Nothing was stored"):
        empty.take_in("", {}, moved)
    empty.run("grade", "--roster", "roster.csv", "--no-amend")
    assert origins(empty.book())["bo"] == "ada.py"
    assert empty.book().directory().people["bo"].group == "Red"
    empty.run("grade", "--roster", "roster.csv", "--amend")
    assert origins(empty.book())["bo"] == "cy.py"


def test_a_change_of_section_is_questioned_only_if_it_moves_a_deadline(empty):
    empty.configure(new=LATE + "      sections:\n        B: 2025-03-05 23:59\n")
    empty.take_in("in", {"cy.py": SOLUTION}, ROSTER)
    assert empty.take_in("", {}, ROSTER.replace("Bo Li,A", "Bo Li,C")).row("bo").person.section == "C"
    with pytest.raises(UserError, match=r"to: cy\. Nothing was stored"):
        empty.take_in("", {}, ROSTER.replace("Cy Ng,B", "Cy Ng,A"))
    assert empty.take_in("", {}, ROSTER.replace("Cy Ng,B", "Cy Ng,A"), amend=False).row("cy").due.day == 5


def test_a_group_column_alone_shares_nothing(empty):
    assert origins(empty.take_in("in", {"ada.py": SOLUTION}, ROSTER))["bo"] == "missing"


def test_members_with_different_work_are_ambiguous_until_one_is_settled(empty):
    empty.configure(new="    group_work: true\n")
    assert set(origins(empty.take_in("in", {"ada.py": SOLUTION, "bo.py": STUB}, ROSTER)).values()) == {
        "ada.py",
        "missing",
    }
    book = empty.take_in("in", {"ada.py": SOLUTION, "bo.py": FLAWED})
    assert (origins(book)["ada"], origins(book)["bo"]) == ("ambiguous", "ambiguous")
    GradeEditor(book).settle(*book.choices(book.row("ada"))[1])
    assert book.work("ada").content == book.work("bo").content == FLAWED.encode()


def test_new_groups_do_not_change_an_earlier_assignment(course):
    course.configure("  single-neuron:\n", "  single-neuron:\n    group_work: true\n")
    course.take_in("second", {"dee.py": STUB}, ROSTER, WEEK_2)
    first = course.take_in("first", {"ada.py": SOLUTION})
    course.take_in("", {}, ROSTER.replace("Bo Li,A,Red", "Bo Li,A,Blue"), WEEK_2)
    assert origins(first)["bo"] == "ada.py"


def test_a_due_date_or_an_extension_can_be_for_a_section(empty):
    empty.write("more.csv", "Section,Days\nA,1\n")
    empty.configure(new=LATE + "      sections: {b: 2025-03-10, C: 2025-03-01}\n")
    empty.configure(new="      extensions: {cy: 2 days}\n      extensions_file: more.csv\n")
    book = empty.take_in("in", {"ada.py": STUB}, ROSTER)
    deadlines = {student: (row.extension or row.due).day for student, row in book.snapshot().rows.items()}
    assert deadlines == {"ada": 4, "bo": 4, "cy": 12, "dee": 10}
    assert book.snapshot().unknown_extensions == ["C"]


@pytest.mark.parametrize(
    "table",
    [
        "student_id,submitted_at\nada,2025-03-14 21:05\nbo,\n",
        "Times\n\nName;Date;Time\nAda Lin;14.03.2025;21:05\n",
        "Login\tTimestamp\nADA\t3/1/2025 1:00 AM\nADA\t3/14/2025 9:05 PM\n",
    ],
)
def test_times_come_from_a_table(empty, table):
    empty.configure(new=LATE + "      date_order: month-first\n")
    book = empty.take_in("in", {"ada.py": SOLUTION}, ROSTER)
    take_in(book, [], times=empty.write("times.csv", table))
    assert book.row("ada").submission.submitted_at == datetime(2025, 3, 14, 21, 5)
    book = empty.take_in("in", {"ada.py": FLAWED}, times=empty.root / "times.csv")
    assert (book.work("ada").content, book.row("ada").submission.submitted_at) == (FLAWED.encode(), None)


@pytest.mark.parametrize(
    ("time", "cause"), [("04/05/2025 10:00", "could be"), ("2025-03-14", "time of day"), ("x", "not a date")]
)
def test_an_unclear_time_is_refused_by_line(empty, time, cause):
    with pytest.raises(UserError, match=f"line 2: .*{cause}"):
        empty.take_in("in", {"ada.py": STUB}, times=empty.write("times.csv", f"id,submitted\nada,{time}\n"))
