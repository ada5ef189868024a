"""A fault of the suites, the engine or the machine is never a student's zero, or full marks."""

import contextlib
import threading
import time

import psutil
import pytest
from judging import copy_course, single_neuron
from samples import cells, script, with_body

from neuronkit.judge.pool import Worker, judge_one
from neuronkit.model.errors import AuthorError
from neuronkit.model.records import Work

pytestmark = pytest.mark.slow
RIGHT = Work("right.py", script(cells()))
CALL = "student.sigmoid(np.zeros(1))"


def with_test(folder, text):
    path = copy_course(folder) / "autograder/suites/single-neuron/test_sigmoid.py"
    path.write_text(f"{path.read_text('utf-8')}\nimport pytest\n{text}\n", "utf-8")
    return single_neuron(folder)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"@pytest.mark.skip\ndef test_more(student): {CALL}", r"test_sigmoid.py, line \d+: .*skipped"),
        (f"def test_more(student): {CALL}; 1 / 0", r"test_sigmoid.py, line \d+: test_more raised ZeroDivisionError"),
        (f"def test_more(student): assert {CALL} == 7", r"model solution fails sigmoid.more(?s:.*)line \d+"),
        ("def test_more(student): pass", "asks nothing of the student"),
        ("def test_more(studnet): pass", "test_more"),
        ("def test_more(student:", r"test_sigmoid.py, line \d+: SyntaxError"),
        ("import no_such_module", r"test_sigmoid.py, line \d+: ModuleNotFoundError"),
        ("pytest.skip(allow_module_level=True)", "may not be skipped"),
    ],
)
def test_a_broken_suite_stops_the_run_and_is_the_authors(tmp_path, text, message):
    with pytest.raises(AuthorError, match=message):
        judge_one(with_test(tmp_path, text), RIGHT)


def test_a_test_that_crashes_on_one_students_values_gives_no_score(tmp_path):
    assignment = with_test(tmp_path, f"def test_more(student): 1 / float({CALL}[0])")
    with contextlib.closing(Worker(assignment)) as worker:
        judgement = worker.judge(Work("zero.py", script(cells(**with_body("sigmoid", "return 0.0 * z"))))).judgement
        assert (judgement.status, judgement.exercises) == ("grader_error", {})
        assert "test_sigmoid.py, line" in judgement.message
        assert worker.judge(RIGHT).judgement.exercises["sigmoid"].passed


FAULTS = {
    "the child is killed": "[each.kill() for zygote in psutil.Process().children() for each in zygote.children()]",
    "the engine fails": "student.subject.call = lambda call: open('/no/such/file')",
    "the judge is stuck": "signal.raise_signal(signal.SIGPROF)",
    "the model solution fails": "student.sigmoid.matches('text')",
}


@pytest.mark.parametrize("handling", ["pass", "raise", "assert False"])
@pytest.mark.parametrize("fault", FAULTS.values(), ids=FAULTS)
def test_a_test_that_catches_our_fault_gives_neither_points_nor_a_zero(tmp_path, fault, handling):
    text = f"""
import psutil, signal
def test_more(student):
    if student.names.sigmoid(np.zeros(1))[0] == 0:
        try:
            {fault}
            student.names.sigmoid(np.ones(1))
        except Exception:
            {handling}
"""
    zero = Work("zero.py", script(cells(**with_body("sigmoid", "return np.zeros(np.shape(z))"))))
    judgement = judge_one(with_test(tmp_path, text), zero).judgement
    assert (judgement.status, judgement.exercises) == ("grader_error", {})


def test_an_authors_own_fixtures_and_parameters_work_for_every_student(tmp_path):
    text = "@pytest.fixture\ndef z():\n    yield np.zeros(1)\n@pytest.mark.parametrize('shift', [0, 7])\n"
    assignment = with_test(tmp_path, text + "def test_more(student, z, shift): student.sigmoid.matches(z + shift)")
    constant = Work("half.py", script(cells(**with_body("sigmoid", "return 0 * z + 0.5"))))
    with contextlib.closing(Worker(assignment)) as worker:
        results = [worker.judge(work).judgement.exercises["sigmoid"] for work in (constant, RIGHT)]
    assert [[check.passed for check in result.checks[-2:]] for result in results] == [[True, False], [True, True]]


def test_the_environment_cannot_switch_tests_off(monkeypatch):
    expected = judge_one(single_neuron(), RIGHT)
    monkeypatch.setenv("PYTEST_ADDOPTS", "-k formula")
    monkeypatch.setenv("PYTHONOPTIMIZE", "1")
    assert judge_one(single_neuron(), RIGHT) == expected


def test_a_students_file_in_the_working_folder_is_not_imported(tmp_path, monkeypatch):
    assignment = single_neuron()
    (tmp_path / "numpy.py").write_text("raise SystemExit")
    monkeypatch.chdir(tmp_path)
    assert judge_one(assignment, RIGHT).judgement.exercises["sigmoid"].passed


@pytest.mark.parametrize("generation", [0, 1, 2], ids=["worker", "zygote", "child"])
def test_a_process_killed_from_outside_is_a_grader_error(generation):
    before = set(psutil.Process().children(recursive=True))
    family = []

    def kill_once_spinning():
        while True:
            time.sleep(0.05)
            with contextlib.suppress(psutil.NoSuchProcess):
                family[:] = sorted(set(psutil.Process().children(True)) - before, key=lambda p: len(p.parents()))
                if len(family) == 3 and family[2].cpu_times().user > 0.3:
                    return family[generation].kill()

    killer = threading.Thread(target=kill_once_spinning)
    killer.start()
    endless = Work("endless.py", script(cells(**with_body("sigmoid", "while True: pass"))))
    assert judge_one(single_neuron(), endless).judgement.status == "grader_error"
    killer.join()
    _, alive = psutil.wait_procs(family, timeout=3)
    assert [process for process in alive if process.status() != psutil.STATUS_ZOMBIE] == []
