import csv
import shutil

import pytest
from gradebook.school import LATE, SUMMED, work

from neuronkit.model.records import Judgement, Result

pytestmark = pytest.mark.slow
SUITES = "autograder/suites/single-neuron"


def totals(school):
    return {student: row["total"] for student, row in school.students().items()}


def stamps(school):
    return {path.name: path.stat().st_mtime_ns for path in school.derived.rglob("*.*")}


def test_everyone_gets_a_row_a_page_and_a_cause(school, first_summary):
    students = school.students()
    assert {id_: row["status"] for id_, row in students.items()} == {
        "0052": "graded",
        "ada": "graded",
        "cy": "unreadable",
        "dee": "missing",
    }
    assert (students["ada"]["total"], students["cy"]["total"], students["dee"]["total"]) == (85, None, None)
    assert students["0052"]["exercises"]["gradients"]["diagnoses"] == ["gradients.sum-not-mean"]
    rows = list(csv.DictReader((school.derived / "gradebook.csv").read_text("utf-8-sig").splitlines()))
    assert [row["total"] for row in rows[1:]] == ["85", "", ""]
    assert "summed" in school.page("0052")
    assert "cy (Cy): unreadable. The notebook is cut short" in first_summary
    assert "dee (Dee): missing" in first_summary


def test_grading_again_runs_nothing_and_rewrites_only_what_is_lost(school):
    before = stamps(school)
    (school.derived / "feedback" / "ada.html").unlink()
    assert "Ran the tests on 0" in school.run("grade", "in")
    assert {name for name, stamp in stamps(school).items() if stamp != before[name]} == {"ada.html"}


def test_one_more_file_keeps_the_others_and_prints_its_feedback(school):
    before = totals(school)
    output = school.run("grade", school.write("late/dee.py", work(**SUMMED)))
    assert "summed" in output
    assert "Ran the tests on 1" in output
    assert totals(school) == before | {"dee": before["0052"]}
    assert school.students()["dee"]["name"] == "Dee"


def test_new_points_rescore_without_running_code(school):
    school.configure("sigmoid: 12", "sigmoid: 22")
    output = school.run("grade")
    assert "Ran the tests on 0" in output
    assert "ada: 85 -> 95 (+10)" in output
    assert "95" in school.page("ada")


def test_changed_suites_are_told_then_regraded_from_the_stored_bytes(school):
    shutil.rmtree(school.root / "in")
    school.configure("seed: 1234", "seed: 99")
    assert "with other tests, settings or software" in school.run("export", "--to", "csv", "--out", "x.csv")
    school.run("comment", "ada", "Good.")
    assert school.students()["ada"]["stale"]
    assert "Ran the tests on 3" in school.run("grade")
    assert (school.students()["ada"]["stale"], totals(school)["ada"]) == (False, 85)


def test_a_failed_regrade_shows_no_old_score_and_loses_none(school):
    suite = min((school.root / SUITES).rglob("test_*.py"))
    sound = suite.read_bytes()
    for each in (school.root / SUITES).rglob(suite.name):
        each.rename(each.with_suffix(".kept"))
        each.write_text("raise RuntimeError('broken suite')")
    school.run("grade", "in", fails=True)
    assert (school.students()["ada"]["status"], totals(school)["ada"]) == ("grader_error", None)
    assert not (school.derived / "feedback" / "ada.html").exists()
    for each in (school.root / SUITES).rglob("*.kept"):
        each.replace(each.with_suffix(".py"))
    assert suite.read_bytes() == sound
    assert "Ran the tests on 0" in school.run("grade")
    assert totals(school)["ada"] == 85


def test_a_grader_error_is_named_and_tried_again(school):
    book = school.book()
    book.results.save(book.row("ada").attempt, Result(Judgement("grader_error", "It stopped.")), book.rules)
    output = school.run("grade", "--student", "0052")
    assert "ada (Ada): grader_error. It stopped. The total was 85." in output
    assert totals(school)["ada"] is None
    assert "Ran the tests on 1" in school.run("grade")
    assert totals(school)["ada"] == 85


def test_an_override_survives_new_work_is_flagged_and_can_be_undone(school):
    assert "(Ada) now has 75.5" in school.run("override", "ada", "sigmoid", "2,5", "--reason", "Copied.", "--by", "kim")
    assert "75.5" in school.page("ada")
    assert "Copied." not in school.page("ada")
    school.write("in/ada.py", work() + b"# again\n")
    assert "No total for ada. Staff set a score or a penalty by hand" in school.run("grade", "in")
    assert (totals(school)["ada"], school.students()["ada"]["flagged"]) == (None, ["sigmoid"])
    history = school.run("history", "ada")
    assert "kim set sigmoid to 2.5. Reason: Copied." in history
    assert history.count("Attempt:") == 2
    school.run("undo", 1)
    assert totals(school)["ada"] == 85


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["override", "ada", "sigmoid", "13", "--reason", "x"], "from 0 to 12"),
        (["override", "ada", "sigmoid", "nan", "--reason", "x"], "from 0 to 12"),
        (["override", "ada", "sigmoid", "1", "--reason", " "], "needs a reason"),
        (["override", "adda", "sigmoid", "1", "--reason", "x"], "Did you mean `ada`"),
        (["override", "ada", "sigmod", "1", "--reason", "x"], "Did you mean `sigmoid`"),
        (["extension", "ada", "2 days"], "no due date"),
        (["settle", "nowhere.py", "ada"], "No download held"),
        (["undo", "1"], "no edit 1"),
        (["grade", "nowhere"], "does not exist"),
        (["grade", "in", "--student", "dee"], "no work by dee"),
    ],
)
def test_a_wrong_call_says_why_and_changes_nothing(school, arguments, message):
    before = school.book().store.revision
    assert message in school.run(*arguments, fails=True)
    assert school.book().store.revision == before


def test_settling_is_remembered_and_can_be_undone(empty):
    empty.write("in/ada/one.py", work())
    empty.write("in/ada/two.py", work(**SUMMED))
    empty.write("in/bo.py", work())
    assert "neuronkit settle ada/one.py ada" in empty.run("grade", "in")
    assert "ada now has 85" in empty.run("settle", "ada/one.py", "ada")
    assert "Ran the tests on 0" in empty.run("grade", "in")
    assert totals(empty) == {"ada": 85, "bo": 85}
    assert "ada is ambiguous" in empty.run("undo", 1)
    assert empty.students()["ada"]["status"] == "ambiguous"


def test_a_file_settled_on_someone_else_leaves_no_row_behind(school):
    school.write("in/stranger.py", work())
    school.run("grade", "in")
    school.run("settle", "stranger.py", "dee")
    assert (totals(school)["dee"], "stranger" in totals(school)) == (85, False)
    assert not (school.derived / "feedback" / "stranger.html").exists()
    school.run("undo", 1)
    assert (totals(school)["dee"], totals(school)["stranger"]) == (None, 85)


def test_lateness_is_recomputed_from_the_lms_time(empty):
    for student in ("ada", "bo", "cy", "dee"):
        empty.write(f"in/HW 1_{student}_attempt_2025-03-05-09-00-00_hw.py", work())
    empty.write("more.csv", "Extensions\n\nStudent ID;Until\ncy;5 March 2025\nnobody;6 March 2025\n")
    empty.configure(new=LATE + "      extensions: {bo: 1 day}\n      extensions_file: more.csv\n")
    assert "match no student, or more than one: nobody" in empty.run("grade", "in")
    assert totals(empty) == {"ada": 65, "bo": 75, "cy": 85, "dee": 65}
    assert "2 days late" in empty.page("ada")
    empty.run("extension", "ada", "2025-03-05 10:00")
    empty.run("override", "dee", "late_penalty", "1", "--reason", "Train strike.")
    assert totals(empty) == {"ada": 85, "bo": 75, "cy": 85, "dee": 84}


def test_awkward_ids_stay_text_and_stay_in_the_folder(empty):
    ids = ["../up", "[red]x", "a/b", "a%2Fb", "CON", "x" * 300]
    empty.write("roster.csv", "id,name\nada,Ada\n" + "".join(f"{each},\x1b[2J\n" for each in ids))
    output = empty.run("grade", empty.write("ada.py", work()), "--roster", "roster.csv")
    assert "[red]x" in output
    assert "\x1b" not in output
    assert len(list((empty.derived / "feedback").iterdir())) == len(list(empty.root.rglob("*.html"))) == 7
