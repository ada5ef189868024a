"""`pull canvas` and `push canvas`, with the real client against the stand-in."""

import itertools
import time

import pytest
from gradebook.school import LATE, work
from lms import importers
from lms.canvas_stand_in import TOKEN
from lms.samples import FLAWED, PDF, SOLUTION
from typer.testing import CliRunner

from neuronkit.cli import app
from neuronkit.lms import canvas_api
from neuronkit.model.errors import KitError

pytestmark = pytest.mark.slow
DUE, ON_TIME, TWO_DAYS_LATE = "2025-03-04T04:59:59Z", "2025-03-02T12:00:00Z", "2025-03-05T12:00:00Z"
THROTTLED = ("403 Forbidden (Rate Limit Exceeded)", 403)


@pytest.fixture
def kit(empty, monkeypatch):
    """Runs a command in this process, so that its waits can be made short. Returns all that it said."""
    monkeypatch.chdir(empty.root)
    monkeypatch.setattr(canvas_api, "WAITS", (0.0, 0.0))

    def run(*arguments, fails=False, answer="", token=TOKEN):
        done = CliRunner().invoke(app, list(map(str, arguments)), input=answer, env={"CANVAS_TOKEN": token})
        assert isinstance(done.exception, KitError) if fails else done.exception is None, (done.output, done.exception)
        said = f"{done.output}{done.exception or ''}"
        assert TOKEN not in said
        return said

    return run


@pytest.fixture
def site(canvas_site, empty):
    """Ada is right, Bo is flawed, Cy is right and late, and Dee handed nothing in."""
    empty.configure(new=LATE)
    for user, name in enumerate(("Byron, Ada", "Li, Bo", "Ng, Cy", "Roy, Dee"), start=1):
        canvas_site.enrol(user, name, name.split()[1].lower())
    canvas_site.page = canvas_site.assign(5, "Homework 1", DUE)
    for user, when, content in ((1, ON_TIME, SOLUTION), (2, ON_TIME, FLAWED), (3, TWO_DAYS_LATE, SOLUTION)):
        canvas_site.hand_in(5, user, when, {"hw.py": content})
    return canvas_site


def totals(school):
    return {student: row["total"] for student, row in school.students().items()}


def failing(method, part, reply, after=0, times=10**6):
    """A fault for the stand-in, in requests of this method whose address holds `part`."""
    count = itertools.count()
    return lambda request: (
        reply if request.method == method and part in request.url and after <= next(count) < after + times else None
    )


def test_a_pull_takes_in_attempts_due_dates_and_excusals(site, kit, empty):
    site.hand_in(5, 1, TWO_DAYS_LATE, {"essay.pdf": PDF})
    site.hand_in(5, 2, TWO_DAYS_LATE, {"hw-1.py": "import maths\n" + SOLUTION, "maths-1.py": "x = 1"})
    site.submission(5, 2).due = "2025-03-05T04:59:59Z"
    site.submission(5, 4).excused = True
    kit("pull", "canvas", site.page + "?module_item_id=7")
    assert totals(empty) == {"1": 100, "2": 90, "3": 80, "4": None}
    book = empty.book()
    assert (len(book.row("2").attempts), book.work("2").helpers) == (2, {"maths": b"x = 1"})
    assert [hold.kind for hold in book.row("4").grade.holds] == ["excused"]
    site.requests.clear()
    site.submission(5, 3).late_policy_status = "none"  # a teacher's doing
    assert "Ran the tests on 0" in kit("pull", "canvas")
    assert totals(empty)["3"] == 100
    assert not any("/files/" in path for _, path in site.requests)
    kit("export", "--to", "canvas", "--out", "upload.csv")
    assert "Homework 1 (5)" in (empty.root / "upload.csv").read_text()


def test_a_push_shows_asks_and_sends_only_what_changed(site, kit, empty):
    kit("pull", "canvas", site.page)
    shown = kit("push", "canvas", answer="n\n", fails=True)
    assert "2 (Li, Bo): no grade -> 92, feedback page" in shown
    assert "4 (Roy, Dee)" in shown
    assert "will see their grades and feedback at once" in shown
    assert not any(method != "GET" for method, _ in site.requests)
    kit("push", "canvas", answer="y\n")
    assert site.scores(5) == {1: 100, 2: 92, 3: 80}
    assert site.feedback(5, 2) == [empty.page("2")]
    assert "0 to send, 3 already up to date" in kit("push", "canvas")
    kit("override", "bo", "relu_gradients", 4, "--reason", "x")
    site.assignments[5]["post_manually"] = True
    assert "see nothing until you post" in kit("push", "canvas", "--yes")
    assert (site.scores(5)[2], [len(site.feedback(5, user)) for user in (1, 2, 3)]) == (96, [1, 2, 1])
    assert site.tokens_at_store == []


def test_what_was_changed_in_canvas_is_not_overwritten(site, kit):
    kit("pull", "canvas", site.page)
    site.submission(5, 1).entered_score = 55.0
    site.hand_in(5, 2, ON_TIME.replace("12:", "13:"), {"hw.py": SOLUTION})

    def a_ta_marks_cy_during_the_push(request):
        if request.method == "POST":
            site.submission(5, 3).entered_score = 66.0

    site.fault = a_ta_marks_cy_during_the_push
    said = kit("push", "canvas", "--yes", fails=True)
    assert ("changed in Canvas, to 55" in said, "handed in new work" in said, "to 66" in said) == (True, True, True)
    assert site.scores(5) == {1: 55, 3: 66}
    kit("pull", "canvas")
    kit("push", "canvas", "--yes", "--overwrite", "ada")
    assert site.scores(5) == {1: 100, 2: 100, 3: 66}


def test_lateness_is_deducted_once(site, kit, empty):
    site.percent_per_day = 5
    empty.configure(new="    attempt: best\n")
    site.hand_in(5, 1, TWO_DAYS_LATE, {"hw.py": FLAWED})
    site.hand_in(5, 4, TWO_DAYS_LATE, {"hw.py": SOLUTION})
    kit("pull", "canvas", site.page)
    kit("extension", "dee", "1 day")
    assert "without neuronkit's penalty: 3." in kit("push", "canvas", "--yes")
    assert site.scores(5) == {1: 100, 2: 92, 3: 90, 4: 90}
    assert ["late, which costs" in site.feedback(5, user)[0] for user in (3, 4)] == [False, True]
    kit("pull", "canvas")
    assert "0 to send" in kit("push", "canvas")


def test_one_members_grade_never_reaches_the_rest_of_the_group(site, kit, empty):
    empty.configure(new="    group_work: true\n")
    site.groups["Red"] = [1, 4]
    site.assignments[5]["group_category_id"] = 8
    kit("pull", "canvas", site.page)
    kit("override", "dee", "sigmoid", 2, "--reason", "Took no part.")
    assert "whole group" in kit("push", "canvas", "--yes")
    assert site.scores(5).keys() == {2, 3}
    site.assignments[5]["grade_group_students_individually"] = True
    kit("push", "canvas", "--yes")
    assert (site.scores(5)[1], site.scores(5)[4]) == (100, 90)


def uploaded(kit, school, *options):
    kit("export", "--to", "canvas", "--out", "upload.csv", *options)
    return importers.canvas((school.root / "upload.csv").read_bytes(), 5)


def test_a_file_holds_no_penalty_that_canvas_may_take_again(site, kit, empty):
    kit("pull", "canvas", site.page)
    assert uploaded(kit, empty) == {"1": 100, "2": 92}
    assert uploaded(kit, empty, "--no-canvas-late-policy") == {"1": 100, "2": 92, "3": 80}
    kit("override", "cy", "late_penalty", 5, "--reason", "Canvas takes nothing off.")
    assert uploaded(kit, empty)["3"] == 95


def test_a_file_holds_no_grade_that_canvas_would_give_to_the_rest_of_the_group(site, kit, empty):
    empty.configure(new="    group_work: true\n")
    site.groups["Red"] = [1, 4]
    site.assignments[5]["group_category_id"] = 8
    kit("pull", "canvas", site.page)
    assert uploaded(kit, empty) == {"1": 100, "2": 92, "4": 100}
    kit("override", "dee", "sigmoid", 2, "--reason", "Took no part.")
    assert uploaded(kit, empty) == {"2": 92}
    assert uploaded(kit, empty, "--individual-grades") == {"1": 100, "2": 92, "4": 90}
    site.submission(5, 4).excused = True
    kit("pull", "canvas")
    assert uploaded(kit, empty) == {"1": 100, "2": 92}


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (("GET", "page=2", THROTTLED), "limiting your requests"),
        (("GET", "page=2", ("", 429)), "limiting your requests"),
        (("GET", "page=2", ("<html>Sign in</html>", 200)), "did not answer as Canvas does"),
        (("GET", "/download", "drop", 2), "connection to"),
        (("GET", "/download", ("", 503), 2), "a fault of its own"),
        (("GET", "/download", ("cut", 200), 2), "Canvas sent 3 of"),
    ],
)
def test_a_pull_that_fails_says_why_and_resumes(site, kit, empty, fault, message):
    site.fault = failing(*fault)
    assert message in kit("pull", "canvas", site.page, fails=True)
    assert empty.book().grades() == []
    site.fault, site.requests = failing("GET", "page=2", THROTTLED, times=2), []
    kit("pull", "canvas", site.page)
    assert totals(empty) == {"1": 100, "2": 92, "3": 80, "4": None}
    assert sum("/download" in path for _, path in site.requests) == (1 if "/download" in fault else 3)


def test_a_push_that_fails_halfway_says_why_and_resumes_with_no_second_comment(site, kit):
    kit("pull", "canvas", site.page)
    expired = ({"errors": []}, 401, {"WWW-Authenticate": "Bearer"})
    # Canvas takes Ada's grade and page, but its reply is lost. Bo's never arrives.
    site.fault = lambda request: (
        (request.method == "PUT" and {"1": "drop after", "2": "drop"}.get(request.path[-1])) or None
    )
    assert "connection to" in kit("push", "canvas", "--yes", fails=True)
    faults = [(THROTTLED, "limiting"), (("", 500), "fault of its own"), (("", 400), "not sent"), (expired, "expired")]
    for reply, message in faults:
        site.fault = failing("PUT", "/submissions/2", reply)
        assert message in kit("push", "canvas", "--yes", fails=True)
    assert site.scores(5) == {1: 100, 3: 80}
    site.fault = failing("PUT", "", THROTTLED, times=1)
    assert "1 to send, 2 already" in kit("push", "canvas", "--yes")
    assert (site.scores(5)[2], [len(site.feedback(5, user)) for user in (1, 2, 3)]) == (92, [1, 1, 1])


def test_a_silent_connection_is_given_up_on(site, kit, monkeypatch):
    monkeypatch.setattr(canvas_api, "REPLY_SECONDS", 0.05)
    site.fault = lambda request: time.sleep(0.5)
    assert "connection to" in kit("pull", "canvas", site.page, fails=True)


def test_a_file_that_canvas_withholds_costs_only_its_student(site, kit, empty):
    site.fault = failing("GET", "/files/9002/", ("", 404))
    assert "could not be fetched" in kit("pull", "canvas", site.page)
    assert totals(empty) == {"1": 100, "2": None, "3": 80, "4": None}
    site.fault = lambda request: None
    kit("pull", "canvas")
    assert totals(empty)["2"] == 92


def test_the_token_goes_nowhere_else(site, kit, empty, monkeypatch):
    assert "only ever sent over HTTPS" in kit("pull", "canvas", site.page.replace("https", "http"), fails=True)
    assert "CANVAS_TOKEN" in kit("pull", "canvas", site.page, token="", fails=True)
    with monkeypatch.context() as untrusted:
        untrusted.delenv("REQUESTS_CA_BUNDLE")
        assert "secure connection" in kit("pull", "canvas", site.page, fails=True)
    assert site.requests == []
    assert "may have expired" in kit("pull", "canvas", site.page, token="old", fails=True)
    site.hand_in(5, 4, ON_TIME, {"hw.py": work() + b"import os\nq1_in_words = 'Seen: ' + repr(dict(os.environ))\n"})
    assert TOKEN not in empty.run("pull", "canvas", site.page)
    assert "HOME" in empty.book().row("4").grade.judgement.written["q1_in_words"]
    assert not any(TOKEN.encode() in path.read_bytes() for path in empty.root.rglob("*") if path.is_file())
