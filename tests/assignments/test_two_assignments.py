"""One course, two assignments, one results folder."""

import csv
import json
import re
from types import SimpleNamespace
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

import pytest
from gradebook.school import School
from judging import copy_course
from playwright.sync_api import expect
from review.conftest import serving
from samples import ROOT

pytestmark = pytest.mark.slow
FIRST, SECOND = "single-neuron", "beyond-one-neuron"


def solved(name):
    return (ROOT / "solutions" / name / "solution.py").read_text("utf-8")


def untouched(name):
    return (ROOT / "assignments" / name / f"{name.replace('-', '_')}.ipynb").read_bytes()


@pytest.fixture(scope="module")
def school(tmp_path_factory):
    school = School(copy_course(tmp_path_factory.mktemp("both")))
    for name, other in [(FIRST, SECOND), (SECOND, FIRST)]:
        school.write(f"{name}/right.py", solved(name))
        school.write(f"{name}/both-in-one.py", solved(other) + solved(name))
        school.write(f"{name}/other-work.py", solved(other))
        school.write(f"{name}/other-stub.ipynb", untouched(other))
        school.write(f"{name}/stub.ipynb", untouched(name))
        school.run("grade", name, "--assignment", name)
    school.run("override", "stub", "xor_network", "7", "--reason", "Shown on paper.", "--assignment", SECOND)
    return school


def students(school, name):
    return {row["id"]: row for row in json.loads((school.results / name / "results.json").read_bytes())["students"]}


@pytest.mark.parametrize(("name", "other"), [(FIRST, SECOND), (SECOND, FIRST)])
def test_work_for_the_other_assignment_is_flagged_and_never_a_zero(school, name, other):
    for student in ("other-work", "other-stub"):
        row = students(school, name)[student]
        assert (row["status"], row["total"]) == ("unreadable", None)
        page = (school.results / name / "feedback" / f"{student}.html").read_text("utf-8")
        assert f"work for the assignment {other}" in page


@pytest.mark.parametrize(("name", "stub"), [(FIRST, "0"), (SECOND, "7")])
def test_each_assignment_exports_its_own_grades_and_edits(school, name, stub):
    school.run("export", "--to", "csv", "--out", f"{name}.csv", "--assignment", name)
    rows = csv.DictReader((school.root / f"{name}.csv").read_text("utf-8-sig").splitlines())
    totals = {row["student_id"]: row["total"] for row in rows}
    assert totals == {"right": "100", "both-in-one": "100", "stub": stub, "other-work": "", "other-stub": ""}


@pytest.mark.parametrize(("name", "exercise"), [(FIRST, "check_grad"), (SECOND, "xor_network")])
def test_the_review_site_shows_either(school, name, exercise):
    browser = build_opener(ProxyHandler({}), HTTPCookieProcessor())
    with serving(SimpleNamespace(start=lambda command: school.start(command, "--assignment", name))) as address:
        assert exercise in browser.open(address).read().decode()


def test_the_engine_names_nothing_of_the_second_assignment():
    words = re.compile(r"perceptron|xor_network|revive_relu|bce_with_logits|neuron_step|decision_boundary|loss_curves")
    engine = (path for path in (ROOT / "autograder/neuronkit").rglob("*.*") if "__pycache__" not in path.parts)
    assert [path for path in engine if words.search(path.read_text("utf-8", errors="ignore").lower())] == []


def test_one_review_site_holds_both(school, browser, tmp_path):
    with serving(copy := school.copy_to(tmp_path)) as address:
        page = browser.new_page()
        page.goto(address)
        page.get_by_role("link", name=SECOND).click()
        page.get_by_role("link", name="History").click()
        page.get_by_role("button", name="Undo").first.click()
        expect(page.get_by_role("status")).to_contain_text("Saved", timeout=30_000)
        assert page.inner_text(".brand") == SECOND
        page.get_by_role("link", name=FIRST).click()
        expect(page.locator(".brand")).to_have_text(FIRST, timeout=30_000)
    assert students(copy, SECOND)["stub"]["total"] == 0
