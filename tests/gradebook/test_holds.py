"""In doubt, no total."""

import csv
from dataclasses import replace

import pytest
from gradebook.school import LATE, SUMMED, work

from neuronkit.gradebook.editor import GradeEditor, read_penalty
from neuronkit.gradebook.edits import Edit
from neuronkit.model.errors import UserError

pytestmark = pytest.mark.slow


def totals(school):
    return {each.student: (each.total, *(hold.kind for hold in each.holds)) for each in school.book().grades()}


def edit(school, method, *arguments):
    editor = GradeEditor(school.book())
    made = getattr(editor, method)(*arguments)
    editor.save(*(made if isinstance(made, list) else [made]))


def test_work_marked_late_with_no_time_is_held_until_one_decision_settles_all(empty):
    empty.configure(new=LATE)
    for name in ("leeada_LATE_1_11_hw.py", "libo_LATE_2_12_hw.py", "ngcy_3_13_hw.py"):
        empty.write(f"in/{name}", work())
    assert "No total for 1, 2. The LMS marked the work late" in empty.run("grade", "in")
    assert totals(empty) == {"1": (None, "late"), "2": (None, "late"), "3": (85,)}
    assert "neuronkit decide late" in empty.run("export", "--to", "csv", "--out", "out.csv")
    empty.run("decide", "late", "1 day")
    assert [each["total"] for each in empty.students().values()] == [75, 75, 85]
    assert "No total" not in empty.run("grade")


def test_work_with_no_time_is_held_unless_it_was_stored_before_its_deadline(school):
    school.configure(new=LATE)
    assert totals(school)["ada"] == (None, "untimed")
    edit(school, "extension", "ada", "2199-01-01", "")
    assert (totals(school)["ada"], totals(school)["0052"]) == ((85,), (None, "untimed"))
    with pytest.raises(UserError, match="for ada"):
        edit(school, "decide", "untimed", "none", ["ada"])
    edit(school, "decide", "untimed", "none")
    assert totals(school)["0052"][0] > 70


def test_no_penalty_as_older_records_store_it_still_counts(school):
    school.configure(new=LATE)
    book = school.book()
    GradeEditor(book).save(
        Edit("dismiss", "k", text="Late, with no time", seen={"ada": book.row("ada").attempt.digest})
    )
    assert totals(school)["ada"] == (85,)


@pytest.mark.parametrize(("decision", "total"), [("keep", 72), ("remove", 85)])
def test_an_override_of_older_work_holds_the_total_back(school, decision, total):
    edit(school, "override", "0052", "gradients", "2", "effort")
    school.write("in/0052.py", work())
    school.run("grade", "in")
    assert totals(school)["0052"] == (None, "changed")
    edit(school, "decide", "changed", decision)
    assert totals(school)["0052"] == (total,)


@pytest.mark.parametrize(("name", "content"), [("dee.py", work(**SUMMED)), ("dee.pdf", "%PDF-1.4")])
def test_zeros_for_missing_work_do_not_outlast_its_arrival(school, name, content):
    edit(school, "decide", "missing", "zero")
    assert totals(school)["dee"] == (0,)
    school.write(f"in/{name}", content)
    school.run("grade", "in")
    assert totals(school)["dee"] == (None, "changed")


@pytest.mark.parametrize("in_config", [False, True])
def test_a_later_extension_outdates_a_penalty_that_was_set_by_hand(school, in_config):
    school.configure(new=LATE)
    edit(school, "decide", "untimed", "10%")
    if in_config:
        school.configure(new="      extensions:\n        ada: 2199-01-01\n")
    else:
        edit(school, "extension", "ada", "2199-01-01", "")
    assert totals(school)["ada"] == (None, "penalty")
    edit(school, "decide", "penalty", "keep")
    assert totals(school)["ada"] == (75,)


def test_a_penalty_is_in_doubt_once_the_lms_stops_marking_the_work_late(empty):
    empty.configure(new=LATE)
    empty.graded("first.zip", {"leeada_LATE_1_11_hw.py": work(), "libo_LATE_2_12_hw.py": work()})
    edit(empty, "decide", "late", "1 day")
    empty.graded("second.zip", {"leeada_1_11_hw.py": work(), "libo_LATE_2_12_hw.py": work()})
    assert totals(empty) == {"1": (None, "penalty"), "2": (75,)}
    edit(empty, "decide", "penalty", "keep")
    assert totals(empty) == {"1": (75,), "2": (75,)}


@pytest.mark.parametrize(
    ("header", "cells", "spared"),
    [
        ("HW (9)", ["EX", "N/A", ""], {"2", "3"}),
        ("HW 1 (8),HW 2 (9)", ["EX,", "N/A,", ","], {"2"}),
        ("Essay (8),Single neuron (9)", ["EX,", ",N/A", ",ex"], {"3", "4"}),
    ],
)
def test_whom_the_roster_excuses_gets_no_zero_with_the_rest(empty, header, cells, spared):
    commas = "," * header.count(",")
    rows = [f'"Lee, Ada",1,A,{commas}', *(f'"N{n}, M",{n},A,{cell}' for n, cell in enumerate(cells, start=2))]
    roster = f"Student,ID,Section,{header}\nPoints Possible,,,{'100,' * len(commas)}100\n" + "\n".join(rows)
    empty.graded("in.zip", {"leeada_1_11_hw.py": work()}, f'{roster}\n"Roy, Dee",5,A,{commas}')
    empty.run("export", "--to", "csv", "--out", "out.csv", "--zero-missing")
    exported = csv.DictReader((empty.root / "out.csv").read_text("utf-8").splitlines())
    assert {row["student_id"] for row in exported if not row["total"]} == spared
    edit(empty, "decide", "missing", "zero")
    assert {student for student, found in totals(empty).items() if found == (None, "excused")} == spared


def test_an_excusal_in_another_column_spares_nobody_in_the_file_for_the_lms(empty):
    roster = 'Student,ID,Section,HW 1 (8),HW 2 (9)\nPoints Possible,,,100,100\n"Lee, Ada",1,A,,\n"Li, Bo",2,A,EX,\n'
    empty.graded("in.zip", {"leeada_1_11_hw.py": work()}, roster + '"Ng, Cy",3,A,,EX\n')
    empty.run("export", "--to", "canvas", "--out", "out.csv", "--zero-missing", "--column", "HW 2")
    exported = csv.DictReader((empty.root / "out.csv").read_text("utf-8").splitlines())
    assert {row["ID"]: row["HW 2 (9)"] for row in exported if row["ID"]} == {"1": "85", "2": "0"}


@pytest.mark.parametrize(("decision", "total"), [("zero", (0,)), ("blank", (None, "excused"))])
def test_a_zero_is_in_doubt_once_the_lms_excuses_the_student(empty, decision, total):
    roster = 'Student,ID,Section,HW (9)\nPoints Possible,,,100\n"Lee, Ada",1,A,\n"Li, Bo",2,A,'
    empty.graded("in.zip", {"leeada_1_11_hw.py": work()}, roster)
    edit(empty, "decide", "missing", "zero")
    empty.take_in("", {}, roster + "EX")
    assert totals(empty)["2"] == (None, "excused")
    edit(empty, "decide", "missing", decision, ["2"])
    assert totals(empty)["2"] == total


def test_waiving_the_penalty_can_make_a_late_attempt_the_best(empty):
    empty.configure(new="    attempt: best" + LATE)
    uploads = {"HW_ada_attempt_2025-03-01-10-00-00_hw.py": work(**SUMMED)}
    on_time = empty.graded("in.zip", uploads | {"HW_ada_attempt_2025-03-05-10-00-00_hw.py": work()})["ada"]
    edit(empty, "override", "ada", "late_penalty", "0", "The upload page was down")
    assert 65 < on_time < 85 and totals(empty) == {"ada": (85,)}


@pytest.fixture
def two_days_late(empty):
    empty.configure(new=LATE)
    assert empty.graded("in.zip", {"HW_ada_attempt_2025-03-05-10-00-00_hw.py": work()}) == {"ada": 65}
    return empty


@pytest.mark.parametrize(
    "change", [("due: 2025-03-03", "due: 2025-03-05"), ("", "      extensions:\n        ada: 2 days\n")]
)
def test_an_extension_never_ends_before_a_deadline_that_is_set_later(two_days_late, change):
    edit(two_days_late, "extension", "ada", "1 day", "")
    assert totals(two_days_late) == {"ada": (75,)}
    two_days_late.configure(*change)
    assert totals(two_days_late) == {"ada": (85,)}


def test_only_a_date_shortens_an_extension(two_days_late):
    two_days_late.configure(new="      extensions:\n        ada: 2 days\n")
    with pytest.raises(UserError, match="already have an extension to 5 Mar"):
        edit(two_days_late, "extension", "ada", "1 day", "")
    edit(two_days_late, "extension", "ada", "2025-03-04 23:59", "")
    assert totals(two_days_late) == {"ada": (75,)}


def test_a_penalty_is_read_as_people_type_it(school):
    school.configure(new=LATE)
    policy = school.book().settings.late
    typed = {"none": 0, "5": 5, "-2,5": 2.5, "10 %": 5, "1 day": 5, "2 Days late": 10, "9d": 15, "3 points": 3}
    assert {text: read_penalty(text, 50, policy) for text in typed} == typed
    for text in ("", "soon", "51", "101%", "nan"):
        with pytest.raises(UserError):
            read_penalty(text, 50, policy)


def test_a_penalty_that_was_set_by_hand_keeps_its_share_when_the_points_change(school):
    edit(school, "override", "ada", "late_penalty", "10%", "Late")
    school.configure("questions: 15", "questions: 115")
    assert totals(school)["ada"] == (65,)


def test_a_penalty_set_by_hand_spares_the_attempt_that_was_on_time(empty):
    empty.configure(new="    attempt: best" + LATE)
    uploads = {"HW_ada_attempt_2025-03-01-10-00-00_hw.py": work(**SUMMED)}
    on_time = empty.graded("in.zip", uploads | {"HW_ada_attempt_2025-03-05-10-00-00_hw.py": work()})["ada"]
    for penalty, total in ((15, on_time), (1, 84), (30, on_time), (0, 85)):
        edit(empty, "override", "ada", "late_penalty", str(penalty), "Agreed")
        assert 70 < on_time < 84 and totals(empty) == {"ada": (total,)}
        assert not empty.book().warnings()


@pytest.mark.parametrize("day", ["02", "04"], ids=["all on time", "all late"])
def test_a_penalty_set_by_hand_comes_off_the_best_of_attempts_that_are_alike_in_lateness(empty, day):
    empty.configure(new="    attempt: best" + LATE)
    first, second = (f"HW_ada_attempt_2025-03-{each}-10-00-00_hw.py" for each in (day, f"0{int(day) + 1}"))
    empty.graded("in.zip", {first: work(**SUMMED), second: work()})
    edit(empty, "override", "ada", "late_penalty", "25", "Agreed")
    assert totals(empty) == {"ada": (60,)}


@pytest.mark.parametrize("penalty", ["none", "1", "3 days"])
def test_deciding_a_late_resubmission_leaves_the_better_attempt_counting(empty, penalty):
    empty.configure(new="    attempt: best" + LATE)
    on_time = empty.graded("first.zip", {"libo_42_901_hw.py": work(**SUMMED)})["42"]
    empty.graded("second.zip", {"libo_LATE_42_902_hw.py": work()})
    assert totals(empty) == {"42": (None, "late")}
    edit(empty, "decide", "late", penalty)
    assert totals(empty) == {"42": ({"none": 85, "1": 84, "3 days": on_time}[penalty],)}
    assert not empty.book().warnings()
    empty.graded("third.zip", {"libo_LATE_42_903_hw.py": work("Later still")})
    assert totals(empty)["42"] == ((85,) if penalty == "none" else (None, "late"))


def test_each_late_attempt_with_no_time_keeps_its_own_penalty(empty):
    empty.configure(new="    attempt: best" + LATE)
    empty.graded("first.zip", {"libo_LATE_42_901_hw.py": work()})
    edit(empty, "decide", "late", "1 day")
    empty.graded("second.zip", {"libo_LATE_42_902_hw.py": work("Again")})
    assert totals(empty) == {"42": (None, "late")}
    assert "That is for libo_LATE_42_901_hw.py" in empty.run("decide", "late", "3 days")
    assert totals(empty) == {"42": (75,)} and not empty.book().warnings()
    empty.run("undo", "2")
    assert totals(empty) == {"42": (None, "late")}
    edit(empty, "decide", "late", "2")
    assert totals(empty) == {"42": (83,)}


def test_an_extension_reopens_the_penalty_of_an_attempt_that_does_not_count(empty):
    empty.configure(new="    attempt: best" + LATE)
    for number, penalty in ((1, "3 days"), (2, "1 day")):
        empty.graded(f"{number}.zip", {f"libo_LATE_42_90{number}_hw.py": work(str(number))})
        edit(empty, "decide", "late", penalty)
    edit(empty, "extension", "42", "1 day", "")
    for penalty in ("2 days", "none"):
        assert totals(empty) == {"42": (None, "untimed")}
        edit(empty, "decide", "untimed", penalty)
    assert totals(empty) == {"42": (85,)}


def test_an_override_counts_toward_the_attempt_that_it_was_given_to(empty):
    empty.configure(new="    attempt: best\n")
    empty.graded("first.zip", {"libo_42_901_hw.py": work(**SUMMED)})
    edit(empty, "override", "42", "questions", "15", "Answered in the lab")
    (raised,) = totals(empty)["42"]
    assert empty.graded("second.zip", {"libo_42_902_hw.py": work()}) == {"42": raised} and raised > 85
    edit(empty, "override", "42", "sigmoid", "0", "Copied")
    assert totals(empty) == {"42": (raised - 12,)}


def test_a_change_of_points_does_not_let_a_penalised_attempt_displace_a_better_one(empty):
    empty.configure(new="    attempt: best" + LATE)
    empty.graded("first.zip", {"libo_42_901_hw.py": work(**SUMMED)})
    empty.graded("second.zip", {"libo_LATE_42_902_hw.py": work()})
    editor = GradeEditor(empty.book())
    editor.save(replace(editor.penalty("42", "3 days"), newest_attempt=0))  # as older records store it
    empty.configure("sigmoid: 12", "sigmoid: 24")
    row = empty.book().row("42")
    assert (row.submission.origin, row.grade.total) == ("libo_42_901_hw.py", row.grade.earned)
