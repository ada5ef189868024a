"""One nbgrader course that already has an assignment, through the stock commands and by the fast road."""

import copy
import csv
import shutil
import sys
from types import SimpleNamespace

import nbformat
import pytest
from gradebook.school import SUMMED, work
from integrations import tools
from integrations.formgrader import formgrader
from integrations.tools import NAME, SECOND, lay_out, run, scores_of, trap
from nbgrader.api import Gradebook
from samples import FUNCTIONS, cells, notebook

from neuronkit.authoring.generate.notebook import student_notebook
from neuronkit.authoring.release.leaks import find_leaks
from neuronkit.integrations.nbgrader import cell_role
from neuronkit.model.course import Course

pytestmark = pytest.mark.slow
NOTEBOOK, WORDS = "single_neuron.ipynb", "answer-q1_in_words"
THEIR_CONFIG = """c = get_config()
c.CourseDirectory.source_directory = "masters"
c.CourseDirectory.db_url = "sqlite:///marks.db"
c.Exchange.root = "exchange"
c.LateSubmissionPlugin.penalty_method = "zero"
c.ClearSolutions.code_stub = {"python": "pass"}"""
GRADED = ["right", "wrong", "doubled", "deleted", "mangled", "pasted", "renamed", "script", "late", "wordy"]


def their_notebook(answer):
    made = nbformat.v4.new_notebook(metadata={"kernelspec": {"name": "python3", "display_name": "Python 3"}})
    roles = [cell_role("answer", None, is_answer=True), cell_role("test", 3, is_answer=False)]
    sources = [answer, "assert x == 1"]
    made.cells = [nbformat.v4.new_code_cell(s, metadata={"nbgrader": r}) for s, r in zip(sources, roles, strict=True)]
    return nbformat.writes(made)


def filled(released, edit=lambda found: found, **replaced):
    made, answers = copy.deepcopy(released), FUNCTIONS | replaced
    for cell in made.cells:
        if cell.metadata.neuronkit.kind in ("exercise", "question"):
            cell.source = answers.get(cell.metadata.neuronkit.name, cell.source)
    made.cells = edit(made.cells)
    return nbformat.v4.writes(made)


def mangled(found):
    for cell, damage in zip(
        found[3:], [{}, {"schema_version": 9}, {"grade_id": "sigmoid", "points": 99}, 7], strict=False
    ):
        cell.metadata.nbgrader = damage
    return found


def submissions(released, marker):
    files = {
        "right": {NOTEBOOK: filled(released, lambda found: [*found, nbformat.v4.new_code_cell(trap(marker))])},
        "wrong": {NOTEBOOK: filled(released, **SUMMED), "numpy.py": trap(marker), "nbgrader_config.py": trap(marker)},
        "doubled": {NOTEBOOK: filled(released, lambda found: [cell for cell in found for _ in range(2)])},
        "deleted": {NOTEBOOK: filled(released, lambda found: [c for c in found if "self_check(" not in c.source])},
        "mangled": {NOTEBOOK: filled(released, mangled), "timestamp.txt": "last Tuesday"},
        "pasted": {NOTEBOOK: notebook(cells(**SUMMED), kernel="conda-env-ml")},
        "renamed": {NOTEBOOK: nbformat.writes(released), "single_neuron-Copy1.ipynb": filled(released)},
        "script": tools.WITH_HELPER,
        "late": {"late.py": work(), "timestamp.txt": "2025-03-05 10:00:00.000000 UTC"},
        "wordy": {NOTEBOOK: filled(released, q1_in_words='q1_in_words = "It is <b>flat</b> there."')},
        "cut-short": {NOTEBOOK: tools.CUT_SHORT},
        "drafted": {"draft.py": work(**SUMMED), NOTEBOOK: tools.CUT_SHORT},
        "fault": {"work.py": tools.FAULT},
    }
    files["right"] |= {"selfcheck.py": (marker.parent / "release" / NAME / "selfcheck.py").read_bytes()}
    files["right"] |= {"timestamp.txt": "2025-03-01 10:00:00.000000 UTC", "submission_secret.txt": "abc"}
    return {f"{who}/{NAME}/{name}": content for who, theirs in files.items() for name, content in theirs.items()}


def gradebook(root):
    return Gradebook(f"sqlite:///{root / 'marks.db'}")


def grades(root, student, field="auto_score"):
    with gradebook(root) as book:
        return {each.name: getattr(each, field) for each in book.find_submission(NAME, student).notebooks[0].grades}


def exported(root):
    run(["nbgrader", "export"], root)
    rows = csv.DictReader((root / "grades.csv").read_text().splitlines())
    return {(row["assignment"], row["student_id"]): row["score"] for row in rows}


def same_scores(school, root, student):
    theirs = {name.removeprefix("answer-"): score for name, score in grades(root, student).items()}
    return theirs == scores_of(school, student)


def files_in(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def leaks_in(made, pages):
    """A page shows the student's own code, which has a few lines in common with the model solution."""
    some = {name: page for name, page in pages.items() if name.startswith(("wrong", "cut-short", "wordy"))}
    assignment = Course(made.school.root).assignment(NAME)
    found, own = (
        {leak.partition(" holds ")[2] for leak in find_leaks(assignment, files)} for files in (some, {"own": work()})
    )
    return found - own


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    """Both of our assignments and one of the course's own, with work handed in but not graded."""
    school, root = tools.new_school(tmp_path_factory.mktemp("kit")), tmp_path_factory.mktemp("course")
    school.configure("q1_in_words: 0", "q1_in_words: 5")
    lay_out(root, {"nbgrader_config.py": THEIR_CONFIG, "masters/ps1/ps1.ipynb": their_notebook("x = 1")})
    for name in (NAME, SECOND):
        school.run("release", "--for", "nbgrader", "--out", root, "--assignment", name)
    run(["nbgrader", "generate_assignment", "*"], root)
    with gradebook(root) as book:
        book.update_or_create_assignment(NAME, duedate="2025-03-03 23:59:00 UTC")
    released = nbformat.read(root / "release" / NAME / NOTEBOOK, as_version=4)
    solution = (school.root / "solutions" / SECOND / "solution.py").read_bytes()
    others = {"right/ps1/ps1.ipynb": their_notebook("x = 1"), f"script/{SECOND}/work.py": solution}
    lay_out(root / "submitted", submissions(released, root / "ran") | others)
    return SimpleNamespace(school=school, root=root, released=released)


@pytest.fixture(scope="module")
def fast(made, tmp_path_factory):
    root = shutil.copytree(made.root, tmp_path_factory.mktemp("fast"), dirs_exist_ok=True)
    output = made.school.run("grade", root / "submitted", "--nbgrader", root, fails=True)
    return SimpleNamespace(root=root, output=output)


@pytest.fixture(scope="module")
def stock(made, tmp_path_factory):
    root = shutil.copytree(made.root, tmp_path_factory.mktemp("stock"), dirs_exist_ok=True)
    output = run(["nbgrader", "autograde", "*"], root, fails=True)
    return SimpleNamespace(root=root, output=output, totals=exported(root))


def test_the_release_is_our_notebook_and_the_course_keeps_its_own_ways(made):
    assignment = Course(made.school.root).assignment(NAME)
    ours = [cell.source for cell in student_notebook(assignment).cells]
    assert all(cell.source.startswith(source) for cell, source in zip(made.released.cells, ours, strict=True))
    assert find_leaks(assignment, files_in(made.root / "release" / NAME)) == []
    assert find_leaks(Course(made.school.root).assignment(SECOND), files_in(made.root / "release" / SECOND)) == []
    assert find_leaks(assignment, files_in(made.root / "masters" / NAME)) != []
    config = (made.root / "nbgrader_config.py").read_text()
    assert config.startswith(THEIR_CONFIG) and config.count("install_neuronkit()") == 1
    assert nbformat.read(made.root / "release/ps1/ps1.ipynb", as_version=4).cells[0].source == "pass"


def test_an_assignment_of_the_same_name_is_not_overwritten(made, tmp_path):
    lay_out(tmp_path, {f"source/{NAME}/{NOTEBOOK}": "theirs"})
    assert "did not make" in made.school.run("release", "--for", "nbgrader", "--out", tmp_path, fails=True)
    assert files_in(tmp_path / "source") == {f"{NAME}/{NOTEBOOK}": b"theirs"}


def test_validate_runs_the_self_check(made):
    output = run(["nbgrader", "validate", f"release/{NAME}/{NOTEBOOK}", f"masters/{NAME}/{NOTEBOOK}"], made.root)
    assert "VALIDATION FAILED ON 9 CELL(S)" in output  # eight exercises, and the written answer
    assert "sigmoid: not written yet" in output
    assert "Success!" in output


@pytest.mark.parametrize("student", GRADED)
def test_both_roads_give_the_scores_of_neuronkit_grade(made, fast, stock, student):
    assert same_scores(made.school, stock.root, student)
    assert same_scores(made.school, fast.root, student)
    marks = made.school.students()[student]["exercises"]
    loses = {name for name in FUNCTIONS if marks[name]["score"] < marks[name]["max"]}
    assert loses == ({"gradients"} if student in ("wrong", "pasted") else set())
    assert not (made.root / "ran").exists()


@pytest.mark.parametrize("road", ["fast", "stock"])
def test_what_has_no_score_is_never_a_zero(request, road):
    root = request.getfixturevalue(road).root
    totals = exported(root)
    for student in ("cut-short", "fault"):
        assert set(grades(root, student).values()) == {None}
        assert all(grades(root, student, "needs_manual_grade").values())
        assert totals[NAME, student] == ""
    assert totals[NAME, "wordy"] == ""
    assert [name for name, needs in grades(root, "wordy", "needs_manual_grade").items() if needs] == [WORDS]
    assert (totals[NAME, "right"], totals[NAME, "late"]) == ("85.0", "0.0")  # by the course's own late policy


@pytest.mark.parametrize("road", ["fast", "stock"])
def test_a_draft_beside_a_damaged_notebook_waits_for_staff(request, road):
    root = request.getfixturevalue(road).root
    assert all(grades(root, "drafted", "needs_manual_grade").values()) and exported(root)[NAME, "drafted"] == ""


def test_a_fault_is_reported_and_tried_again(stock):
    assert "The grader failed on fault" in stock.output and "KeyError" in stock.output
    assert not (stock.root / "autograded" / "fault").exists()


def test_the_other_assignments_are_graded_in_their_own_ways(stock):
    assert (stock.totals["ps1", "right"], stock.totals[SECOND, "script"]) == ("3.0", "100.0")


def test_generated_feedback_names_the_mistake_and_leaks_nothing(made, stock):
    run(["nbgrader", "generate_feedback", NAME], stock.root)
    pages = files_in(stock.root / "feedback")
    assert b"Hint:" in pages[f"wrong/{NAME}/single_neuron.html"]
    assert b"cut short" in pages[f"cut-short/{NAME}/single_neuron.html"]
    assert pages[f"deleted/{NAME}/single_neuron.html"].count(b"Grade cell:") == 8
    assert len(pages[f"right/{NAME}/single_neuron.html"]) < 1.2 * len(pages[f"wrong/{NAME}/single_neuron.html"])
    assert pages[f"right/{NAME}/submission_secret.txt"] == b"abc"
    assert leaks_in(made, pages) == set()


def test_the_fast_road_writes_our_pages(made, fast):
    pages = files_in(fast.root / "feedback")
    assert pages[f"wrong/{NAME}/single_neuron.html"].decode() == made.school.page("wrong")
    assert "makes the page: drafted, late, wordy." in fast.output
    assert not any(name.startswith(("late", "wordy")) for name in pages)
    assert leaks_in(made, pages) == set()


def test_formgrader_marks_survive_both_roads(made, fast, tmp_path):
    root, school = shutil.copytree(fast.root, tmp_path / "course"), made.school.copy_to(tmp_path / "kit")
    with formgrader(root) as site:
        assert "It is &lt;b&gt;flat&lt;/b&gt; there." in site.page(NAME, "wordy")
        site.mark(NAME, "wordy", WORDS, 4)
        site.mark(NAME, "wrong", "gradients", 10)
        assert site.autograde(NAME, "wordy")["success"]
    school.run("override", "wrong", "forward", "1", "--reason", "Copied.")
    school.run("grade", "--nbgrader", root, fails=True)
    totals = exported(root)
    assert (totals[NAME, "wordy"], totals[NAME, "wrong"]) == ("89.0", "73.0")
    assert not any(grades(root, "wordy", "needs_manual_grade").values())
    assert not (root / "feedback" / "wrong" / NAME).exists()  # it showed the old score


def test_changed_points_are_refused_before_anything_is_written(made, fast, tmp_path):
    school = made.school.copy_to(tmp_path)
    school.configure("sigmoid: 12", "sigmoid: 20")
    assert "generate_assignment" in school.run("grade", "--nbgrader", fast.root, fails=True)
    assert grades(fast.root, "right")["sigmoid"] == 12


def test_without_neuronkit_nbgrader_refuses_our_assignments(made, tmp_path):
    root = shutil.copytree(made.root, tmp_path / "course")
    without = "import sys; sys.modules['neuronkit'] = None; from nbgrader.apps.nbgraderapp import main; main()"
    output = run([sys.executable, "-c", without, "autograde", NAME, "--student", "right"], root, fails=True)
    assert "needs neuronkit" in output
    assert set(grades(root, "right").values()) == {None} and not (made.root / "ran").exists()


def test_a_manual_mark_for_earlier_work_is_not_exported_until_staff_save_it_again(stock, tmp_path):
    root = shutil.copytree(stock.root, tmp_path / "course")

    def mark(student, **fields):
        with gradebook(root) as book:
            for grade in book.find_submission(NAME, student).notebooks[0].grades:
                for name, value in fields.items():
                    setattr(grade, name, value)
            book.db.commit()

    mark("cut-short", manual_score=0)
    assert exported(root)[NAME, "cut-short"] == "0.0"
    again = {"work.py": work(), "timestamp.txt": "2025-03-02 10:00:00.000000 UTC"}
    (root / "submitted/cut-short" / NAME / NOTEBOOK).unlink()
    lay_out(root / "submitted/cut-short" / NAME, again)
    run(["nbgrader", "autograde", NAME, "--student", "cut-short", "--force"], root)
    assert exported(root)[NAME, "cut-short"] == ""
    mark("cut-short", manual_score=None, needs_manual_grade=False)
    assert exported(root)[NAME, "cut-short"] == "85.0"


def test_autograde_does_not_silently_drop_what_staff_did_in_our_record(made, fast, tmp_path):
    root, school = shutil.copytree(fast.root, tmp_path / "course"), made.school.copy_to(tmp_path / "kit")
    school.run("override", "script", "forward", "1", "--reason", "Copied.")
    school.run("grade", "--nbgrader", root, fails=True)
    assert "script needs a manual grade" in run(["nbgrader", "autograde", NAME, "--force"], root, fails=True)
    totals = exported(root)
    assert (totals[NAME, "script"], totals[NAME, "right"]) == ("", "85.0")
    school.run("grade", "--nbgrader", root, fails=True)
    assert exported(root)[NAME, "script"] == "78.0"


def test_neither_road_overwrites_what_only_the_other_knows_of_resubmissions(made, fast, tmp_path):
    root, school = shutil.copytree(fast.root, tmp_path / "course"), made.school.copy_to(tmp_path / "kit")

    def resubmit(day, content):
        files = {NOTEBOOK: content, "timestamp.txt": f"2025-03-0{day} 10:00:00.000000 UTC"}
        lay_out(root / "submitted/right" / NAME, files)

    resubmit(2, filled(made.released, **SUMMED))
    run(["nbgrader", "autograde", NAME, "--student", "right"], root)
    newer = exported(root)[NAME, "right"]
    assert "handed in again" in school.run("grade", "--nbgrader", root, fails=True)
    assert exported(root)[NAME, "right"] == newer != "85.0"
    resubmit(3, nbformat.writes(made.released))
    school.run("grade", root / "submitted", "--nbgrader", root, fails=True)
    run(["nbgrader", "autograde", NAME, "--student", "right", "--force"], root)
    assert exported(root)[NAME, "right"] == ""
