"""The zip under stock `otter run` and `grade_submission`, and as Gradescope and `otter grade` run it."""

import csv
import json
import pickle
import re
import shutil
import subprocess
import sys
import zipfile
from importlib.resources import files

import jsonschema
import psutil
import pytest
from integrations import tools
from integrations.tools import NAME, SECOND, lay_out, run, scores_of, trap
from machine import IS_ROOT, without_landlock
from samples import cells, notebook, with_body

from neuronkit.authoring.release.leaks import find_leaks
from neuronkit.authoring.release.student import student_files
from neuronkit.model.course import Course

pytestmark = pytest.mark.slow
# results.json, as Gradescope's "Autograder Specifications" describe it.
_VISIBILITY = {"enum": ["visible", "hidden", "after_due_date", "after_published"]}
_FORMAT = {"enum": ["text", "html", "simple_format", "md", "ansi"]}
_TEXT, _NUMBER = {"type": "string"}, {"type": "number"}
_SHARED = {"score": _NUMBER, "output": _TEXT, "output_format": _FORMAT, "visibility": _VISIBILITY, "extra_data": {}}
_TEST = _SHARED | {"max_score": _NUMBER, "name": _TEXT, "status": {"enum": ["passed", "failed"]}}
_TESTS = {"type": "array", "items": {"type": "object", "properties": _TEST, "additionalProperties": False}}
_TOP = {"test_output_format": _FORMAT, "test_name_format": _FORMAT, "stdout_visibility": _VISIBILITY, "tests": _TESTS}
SCHEMA = {"type": "object", "properties": _SHARED | _TOP, "required": ["score"], "additionalProperties": False}

GRADESCOPES_METADATA = '{"id": 1, "created_at": "2025-03-03T21:05:09.000000-08:00", "users": []}'
GRADE_ALL = """
import json, sys
from otter.api import grade_submission
found = {}
for path in sys.argv[1:]:
    try:
        results = grade_submission(path, quiet=True)
        scores = {name: results.get_score(name) for name in results.test_files}
        found[path] = {"scores": scores, "text": results.summary(), "failed": results.has_catastrophic_failure()}
        found[path]["total"] = str(results.total)
    except Exception as error:
        found[path] = {"raised": str(error)}
print(json.dumps(found))
"""
# What `otter grade` does with its containers' results, on a machine that has no neuronkit.
FINAL_GRADES = """
import dill, sys
sys.modules["neuronkit"] = None
from otter.grade.utils import merge_scores_to_df
scores = [dill.load(open(f"{name}/results/results.pkl", "rb")) for name in sys.argv[1:]]
for name, results in zip(sys.argv[1:], scores):
    results.file = name
print(merge_scores_to_df(scores).to_csv(index=False))
"""


class Payload:
    """What a student could put in otter's log, which stock otter unpickles."""

    def __init__(self, marker):
        self.marker = marker

    def __reduce__(self):
        return open, (str(self.marker), "w")


def traps(marker):
    modules = ("numpy.py", "yaml.py", "pydantic.py", "otter.py", "ipykernel_launcher.py", "sitecustomize.py")
    planted = dict.fromkeys((*modules, "conftest.py", "neuronkit.py"), trap(marker))
    config = {"otter_config.json": '{"plugins": ["numpy.Plugin"]}', ".OTTER_LOG": pickle.dumps(Payload(marker))}
    return planted | config | {"work.ipynb": notebook(cells(last=[trap(marker)]))}


@pytest.fixture(scope="module")
def school(tmp_path_factory):
    school = tools.new_school(tmp_path_factory.mktemp("otter"))
    handed_in = {
        "right/work.ipynb": notebook(cells()),
        "wrong/work.ipynb": tools.WRONG,
        "endless/work.py": tools.NEVER_RETURNS,
        "hogs/work.py": tools.HOGS,
    }
    lay_out(school.root / "in", handed_in)
    school.run("grade", "in")
    school.run("release", "--for", "otter", "--out", ".")
    return school


def scores_in(results):
    jsonschema.validate(results, SCHEMA)
    return {test["name"]: test["score"] for test in results["tests"] if "score" in test}


def container(school, root, handed_in, metadata=GRADESCOPES_METADATA):
    """Only what otter's Dockerfile copies, which is less than Gradescope does."""
    with zipfile.ZipFile(school.root / "autograder.zip") as archive:
        archive.extractall(root / "zip")
    for names, target in re.findall(r"^ADD (.*) /autograder/(\S*)$", _dockerfile(), flags=re.MULTILINE):
        for path in (path for name in names.split() for path in (root / "zip").glob(name)):
            (root / "source").mkdir(exist_ok=True)
            (shutil.copytree if path.is_dir() else shutil.copy)(path, root / target)
    shutil.rmtree(root / "zip")
    (root / "run_autograder").chmod(0o755)
    for folder in ("results", "submission"):
        (root / folder).mkdir()
    lay_out(root, {"submission_metadata.json": metadata})
    lay_out(root / "submission", handed_in)
    return [root / "run_autograder"]


def _dockerfile():
    return (files("otter") / "grade" / "Dockerfile").read_text()


def results_in(root):
    return json.loads((root / "results" / "results.json").read_bytes())


def test_otter_run_gives_our_scores_and_feedback_and_leaks_nothing(school, tmp_path):
    run(["otter", "run", "in/wrong/work.ipynb", "-o", tmp_path], school.root)
    written = (tmp_path / "results.json").read_bytes()
    results = json.loads(written)
    assert scores_in(results) == scores_of(school, "wrong")
    assert results["score"] == school.students()["wrong"]["total"]
    assert "Hint:" in next(test["output"] for test in results["tests"] if test["name"] == "gradients")
    assert {test["visibility"] for test in results["tests"]} == {"after_published"}
    assert results["output_format"] == results["test_output_format"] == "text"
    assert not re.search(r"\d", results["output"])  # it is shown at once
    assert find_leaks(Course(school.root).assignment(NAME), {"results.json": written}) == []


def test_grade_submission_takes_scripts_and_zips_and_runs_none_of_them(school, tmp_path):
    marker = tmp_path / "ran"
    lay_out(tmp_path / "zipped", traps(marker))
    zipped = shutil.make_archive(tmp_path / "otters", "zip", tmp_path / "zipped")
    lay_out(tmp_path, {"empty.py": "", "fault.py": tools.FAULT})
    paths = [str(path) for path in (zipped, tmp_path / "fault.py", tmp_path / "empty.py", "in/endless/work.py")]
    # With -c the working folder is on the import path, as it is in an instructor's notebook.
    found = json.loads(run([sys.executable, "-c", GRADE_ALL, *paths], school.root))
    trapped, fault, empty, endless = (found[path] for path in paths)
    assert "no score" in fault["raised"]
    assert empty["failed"] and not empty["scores"] and "The file is empty" in empty["text"] and empty["total"] == "nan"
    assert endless["scores"] == scores_of(school, "endless") and "time limit" in endless["text"]
    assert trapped["scores"] == scores_of(school, "right")
    assert not marker.exists()


def test_gradescope_finds_the_work_among_other_notebooks_and_runs_none_of_them(school, tmp_path):
    marker, stub = tmp_path / "ran", student_files(Course(school.root).assignment(NAME))
    run(container(school, tmp_path, stub | traps(marker)), tmp_path)
    assert scores_in(results_in(tmp_path)) == scores_of(school, "right")
    assert not marker.exists()


def test_otter_grade_gets_its_pickle_for_a_script_with_a_helper(school, tmp_path):
    run(container(school, tmp_path, tools.WITH_HELPER, metadata=""), tmp_path)
    for_otter_grade = (tmp_path / "results" / "results.pkl").read_bytes()
    assert b"neuronkit" not in for_otter_grade
    assert pickle.loads(for_otter_grade).total == school.students()["right"]["total"]


@pytest.mark.parametrize(
    ("handed_in", "cause"),
    [
        ({"work.ipynb": tools.CUT_SHORT}, "cut short"),
        ({"a.ipynb": tools.WRONG, "b.ipynb": notebook(cells())}, "different solutions: a.ipynb, b.ipynb"),
    ],
)
def test_work_that_cannot_be_graded_tells_the_student_at_once(school, tmp_path, handed_in, cause):
    run(container(school, tmp_path, handed_in), tmp_path)
    results = results_in(tmp_path)
    assert scores_in(results) == {} and results["extra_data"] == {"status": "unreadable"}
    (test,) = results["tests"]
    assert test["visibility"] == "visible" and cause in test["output"] and "hand in" in test["output"].lower()


def test_on_gradescope_an_unreadable_upload_leaves_the_earlier_score_standing(school, tmp_path):
    previous, scores = [{"submission_time": "2025-03-01T09:00:00.000000-08:00", "score": 0.0, "results": None}], []
    handout = student_files(Course(school.root).assignment(NAME))["single_neuron.ipynb"]
    unrelated = notebook(["def area(r):\n    return 3.14 * r**2"])
    for day, content in enumerate(
        [tools.CUT_SHORT, tools.WRONG, tools.CUT_SHORT, b"%PDF-1.7", handout, unrelated], start=2
    ):
        root, metadata = tmp_path / str(day), json.loads(GRADESCOPES_METADATA) | {"previous_submissions": previous}
        run(container(school, root, {"work.ipynb": content}, json.dumps(metadata)), root)
        results = results_in(root)
        scores.append(results["score"])
        previous.insert(0, {"submission_time": f"2025-03-0{day}T09:00:00.000000-08:00", "results": results})
    assert scores == [0, *[school.students()["wrong"]["total"]] * 5]
    assert scores_in(results) == scores_of(school, "wrong") and "earlier submission" in results["output"]
    assert [test["name"] for test in results["tests"] if test["visibility"] == "visible"] == ["Not graded"]


def test_otter_run_writes_no_score_for_unreadable_work(school, tmp_path):
    lay_out(tmp_path, {"empty.py": ""})
    run(["otter", "run", tmp_path / "empty.py", "-o", tmp_path], school.root)
    results = json.loads((tmp_path / "results.json").read_bytes())
    assert results["score"] is None and "The file is empty" in results["output"]


def test_otter_grade_leaves_the_total_empty_where_there_is_no_score(school, tmp_path):
    handed_in = {"right": notebook(cells()), "cut": tools.CUT_SHORT, "fault": tools.FAULT}
    for name, content in handed_in.items():
        filename = "work.py" if name == "fault" else "work.ipynb"
        run(container(school, tmp_path / name, {filename: content}, metadata=""), tmp_path)
    table = run([sys.executable, "-c", FINAL_GRADES, *handed_in], tmp_path)
    rows = {row["file"]: row for row in csv.DictReader(table.splitlines())}
    assert float(rows["right"]["total_points_earned"]) == school.students()["right"]["total"]
    assert {rows[name][key] for name in ("cut", "fault") for key in ("total_points_earned", "percent_correct")} == {""}
    assert "cut short" in rows["cut"]["grading_status"] and "grader failed" in rows["fault"]["grading_status"]


def test_a_damaged_file_beside_work_that_lost_points_leaves_no_total_where_that_can_be(school, tmp_path):
    handed_in = {"draft.ipynb": tools.WRONG, "final.ipynb": tools.CUT_SHORT}
    run(container(school, tmp_path / "gradescope", handed_in), tmp_path)
    results = results_in(tmp_path / "gradescope")
    assert results["score"] == school.students()["wrong"]["total"] and "graded in final.ipynb" in results["output"]
    run(container(school, tmp_path / "otter", handed_in, metadata=""), tmp_path)
    (row,) = csv.DictReader(run([sys.executable, "-c", FINAL_GRADES, "otter"], tmp_path).splitlines())
    assert row["total_points_earned"] == "" and "final.ipynb" in row["grading_status"]
    assert "No score" not in json.dumps(results)
    lay_out(tmp_path / "zipped", {"draft.ipynb": tools.WRONG, "final.rar": b"Rar!"})
    run(
        ["otter", "run", shutil.make_archive(tmp_path / "work", "zip", tmp_path / "zipped"), "-o", tmp_path],
        school.root,
    )
    results = json.loads((tmp_path / "results.json").read_bytes())
    assert results["score"] is None and "final.rar" in results["output"]


def test_a_fault_of_ours_is_a_failed_run(school, tmp_path):
    command = container(school, tmp_path, {"work.py": tools.FAULT})
    lay_out(tmp_path, {"results/results.json": '{"score": 100}'})
    assert "KeyError" in run(command, tmp_path, fails=True)
    assert not (tmp_path / "results" / "results.json").exists()


@pytest.mark.skipif(not IS_ROOT, reason="Gradescope runs as root")
@pytest.mark.parametrize("kernel", [list, without_landlock])
def test_memory_hogs_fit_gradescopes_container(school, tmp_path, kernel):
    config = next(
        name for name in zipfile.ZipFile(school.root / "autograder.zip").namelist() if "grading_config" in name
    )
    peek = with_body("relu_gradients", f"raise ValueError(open({str(tmp_path / 'source' / config)!r}).read())")
    command = container(school, tmp_path, {"work.py": tools.HOGS + b"\n" + peek["relu_gradients"].encode()})
    process, peak = psutil.Popen(kernel(command), env=tools.ENVIRONMENT), 0
    while process.poll() is None:
        peak = max(peak, _memory_of(process))
    print(f"Peak memory: {peak / 2**20:.0f} MB")
    assert 384 < peak / 2**20 < 768
    results = results_in(tmp_path)
    assert scores_in(results) == scores_of(school, "hogs") | {"relu_gradients": 0}
    assert re.search("PermissionError|FileNotFoundError", json.dumps(results))


def _memory_of(process):
    """Shared pages count once for each process, so this errs on the high side."""
    try:
        psutil.wait_procs([process], timeout=0.03)
        return sum(each.memory_info().rss for each in (process, *process.children(recursive=True)))
    except psutil.Error:
        return 0


def test_the_second_assignment_with_the_score_alone_shown_at_once(school, tmp_path):
    school = school.copy_to(tmp_path / "course")
    school.configure("show: everything", "show: score")
    school.configure("gradescope: after_published", "gradescope: visible")
    school.run("release", "--for", "otter", "--out", ".", "--assignment", SECOND)
    solution = (school.root / "solutions" / SECOND / "solution.py").read_bytes()
    command = container(school, tmp_path, {"work.py": solution})
    # The zip's own copy of the engine must be what grades.
    with next(tmp_path.glob("source/files/*/engine/neuronkit/judge/judging.py")).open("a") as judge:
        judge.write(f"open({str(tmp_path / 'ran')!r}, 'w').close()\n")
    run(command, tmp_path)
    results = results_in(tmp_path)
    assert scores_in(results) == Course(school.root).config.assignments[SECOND].points
    assert [test["name"] for test in results["tests"] if test["visibility"] != "hidden"] == ["Summary"]
    assert results["tests"][0]["visibility"] == "visible"
    assert (tmp_path / "ran").exists()


def test_the_set_up_asks_no_index_for_neuronkit(school):
    with zipfile.ZipFile(school.root / "autograder.zip") as archive:
        required, setup = archive.read("requirements.txt").decode(), archive.read("setup.sh")
        assert archive.getinfo("run_autograder").external_attr >> 16 & 0o111
    assert "neuronkit" not in required
    assert {"numpy", "otter-grader", "pyseccomp"} <= set(re.findall(r"^([\w-]+)==", required, flags=re.MULTILINE))
    subprocess.run(["bash", "-n"], input=setup, check=True)
