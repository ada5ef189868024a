"""A killed process, a full disk and two commands at once lose nothing that was committed."""

import os
import resource
import signal
import time
from functools import partial

import psutil
import pytest
from gradebook.school import work
from samples import with_body

pytestmark = pytest.mark.slow
CLASS = 16
BEFORE_THE_WAIT = 3


def hand_in(school):
    for number in range(CLASS):
        school.write(f"in/s{number:02}.py", work(f"answer {number}"))


def hand_in_with_one_that_waits(school):
    """A run with one job gets no further than that submission, however fast the machine is."""
    hand_in(school)
    school.write(f"in/s{BEFORE_THE_WAIT:02}.py", work(**with_body("sigmoid", "import time\ntime.sleep(10**6)")))
    school.configure("cpu_seconds: 1", "cpu_seconds: 60")


def wait_for_the_earlier_results(school, run):
    while len(list(school.derived.glob("feedback/*.html"))) < BEFORE_THE_WAIT:
        assert run.poll() is None, run.stdout.read()
        time.sleep(0.01)


def test_a_worker_that_dies_fails_the_run_after_the_rest_is_written(empty):
    hand_in_with_one_that_waits(empty)
    with empty.start("grade", "in", "--jobs", 1) as run:
        wait_for_the_earlier_results(empty, run)
        [worker] = psutil.Process(run.pid).children()
        worker.kill()
        assert "The grader failed on 1" in run.communicate()[0]
    assert run.returncode != 0
    outcomes = sorted((row["status"], row["total"]) for row in empty.students().values())
    assert outcomes == [("graded", 85)] * (CLASS - 1) + [("grader_error", None)]


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_run_keeps_every_finished_result(empty, ending):
    hand_in_with_one_that_waits(empty)
    # A shell's background job ignores Ctrl-C, and so would the commands that it starts.
    heed_ctrl_c = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with empty.start("grade", "in", "--jobs", 1, start_new_session=True, preexec_fn=heed_ctrl_c) as run:
        wait_for_the_earlier_results(empty, run)
        [worker] = psutil.Process(run.pid).children()
        os.killpg(run.pid, ending)
        run.wait()
        if ending == signal.SIGKILL:
            worker.terminate()  # Left alone, it would sit out this submission's time limit before it ended.
        assert "Traceback" not in run.communicate()[0]
    assert run.returncode != 0
    left = CLASS - BEFORE_THE_WAIT
    outcomes = [(grade.status, grade.total) for grade in empty.book().grades()]
    assert outcomes == [("graded", 85)] * BEFORE_THE_WAIT + [("grader_error", None)] * left
    hand_in(empty)
    assert f"Ran the tests on {left}" in empty.run("grade", "in")
    assert [row["total"] for row in empty.students().values()] == [85] * CLASS


def test_commands_at_once_all_land(school):
    hand_in(school)
    items = ["sigmoid", "forward", "gradients"]
    runs = [school.start("grade", "in", "--jobs", 1) for _ in range(2)]
    runs += [school.start("override", "ada", item, 1, "--reason", "x") for item in items]
    for run in runs:
        output = run.communicate()[0]
        assert run.returncode == 0, output
    students = school.students()
    assert [students["ada"]["exercises"][item]["score"] for item in items] == [1, 1, 1]
    assert [row["total"] for id_, row in students.items() if id_.startswith("s")] == [85] * CLASS
    assert school.page("ada") == school.book().page("ada")


def test_a_write_that_finds_no_room_leaves_the_record_and_the_files_whole(school):
    def no_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    before = school.students()
    school.write("in/dee.py", work() + b"# padding\n" * 50_000)
    assert "All that was saved before is safe" in school.run("grade", "in", fails=True, preexec_fn=no_room)
    assert school.students() == before
    assert [grade.total for grade in school.book().grades()] == [row["total"] for row in before.values()]


def test_a_page_that_cannot_be_written_costs_no_grade(school):
    (school.derived / "feedback" / "dee.html").unlink()
    (school.derived / "feedback" / "dee.html").mkdir()
    school.write("in/dee.py", work())
    assert "The feedback page of dee could not be written" in school.run("grade", "in", fails=True)
    assert school.students()["dee"]["total"] == 85


def test_a_plot_that_cannot_be_drawn_costs_only_the_plot(empty):
    blocker = empty.write("results/.figures", "a file where the cache folder belongs")
    empty.run("grade", empty.write("ada.py", work()), fails=True)
    assert ("85" in empty.page("ada"), "<img" in empty.page("ada")) == (True, False)
    blocker.unlink()
    empty.run("grade")
    assert "<img" in empty.page("ada")
