"""The site over HTTP, without a browser."""

import html
import io
import re
import statistics
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlencode, urlsplit

import psutil
import pytest
from gradebook.school import work
from hypothesis import given, settings
from hypothesis import strategies as st

from neuronkit.gradebook.rows import Row
from neuronkit.model.records import Check, ExerciseResult, Judgement, Mark, StudentGrade
from neuronkit.review.access import AccessGuard
from neuronkit.review.app import create_app
from neuronkit.review.class_view import check_rates
from neuronkit.review.groups import SharedResult
from neuronkit.review.site import ReviewSite


class Visitor:
    def __init__(self, school):
        self.site, self.guard = ReviewSite(school.book()), AccessGuard()
        self.client = create_app(self.site, self.guard).test_client()
        self.get(f"/?token={self.guard.token}")

    def get(self, path):
        response = self.client.get(path)
        assert response.status_code == 200, response.text
        return response.text

    def post(self, path, **fields):
        usual = {"form_key": self.guard.form_key, "seen": self.site.state().edit_state.last}
        return self.client.post(path, data=usual | fields)

    def work(self, student):
        return f"{self.site.state().handle(student)}-{self.site.state().rows[student].attempt.id}"

    def about(self, student, action, **fields):
        return self.post(f"/student/{action}", **{"work": self.work(student)} | fields)

    def path(self, student):
        return f"/students/{self.site.state().handle(student)}"

    def grade(self, student):
        return self.site.state().rows[student].grade


@pytest.fixture
def ta(school):
    visitor = Visitor(school)
    with closing(visitor.site):
        yield visitor


def test_the_server_needs_loopback_the_token_its_own_host_and_its_own_form(school, address):
    url = urlsplit(address)

    def ask(path, body=None, **headers):
        with closing(HTTPConnection(url.hostname, url.port)) as connection:
            headers["Content-Type"] = "application/x-www-form-urlencoded"
            connection.request("POST" if body else "GET", path, body and urlencode(body), headers)
            response = connection.getresponse()
            return response.status, response.read().decode()

    sockets = [each for child in psutil.Process().children() for each in child.net_connections()]
    assert {each.laddr.ip for each in sockets if each.laddr.port == url.port} == {"127.0.0.1"}
    status, page = ask(f"/?{url.query}", Host="localhost:9000")  # as through an SSH tunnel
    assert status == 200
    form_key = re.search(r'name="form_key" value="(\w+)"', page)[1]
    for path in ("/", "/?token=", "/?token=%C3%A9", "/export/grades", "/static/keys.js", "/nowhere"):
        status, text = ask(path)
        assert (status, form_key in text, "Ada" in text) == (403, False, False)
    assert ask(f"/?{url.query}", Host=f"localhost.example:{url.port}")[0] == 403
    form, path = {"who": "Kim", "form_key": form_key}, f"/preferences?{url.query}"
    assert ask(path, form | {"form_key": "guess"})[0] == 403
    assert ask(path, form, Origin="http://127.0.0.1:1")[0] == 403
    assert ask(path, form, Origin=f"http://{url.netloc}")[0] == 303


def test_a_form_leads_back_to_this_site_only(ta):
    for back in ("//elsewhere.example", "/\\elsewhere.example", "http://elsewhere.example", "/\r\nX: y"):
        assert ta.post("/preferences", back=back).location == "/"


def test_hidden_names_appear_on_no_page(ta):
    ta.about("12", "mark", item="sigmoid", points="1", reason="x")
    ta.post("/attention/settle", work=ta.work("16"), choice=0)
    ta.post("/attention/dismiss", task=re.findall(r'name="task" value="(\w+)"', ta.get("/attention")))
    ta.post("/preferences", hide_names="yes")
    waiting, seen = ["/"], set()
    while waiting:
        seen.add(path := waiting.pop())
        text = ta.get(path)
        assert not re.search(r"(?i)byron|chen(?![a-z])|chenbo|diaz|ezedee|foxeli|gillfay|visitor|Hana", text), path
        links = {html.unescape(link).partition("#")[0] for link in re.findall(r'href="(/[^"]*)"', text)}
        waiting += [link for link in links - seen - set(waiting) if "sort=" not in link]
    assert len(seen) > 40


def test_the_saved_class_view_stands_alone_and_holds_no_secret(ta):
    text = ta.get("/class-report")
    assert "summed" in text
    assert "Averages dw over a batch" in text
    assert not re.search(rf'<script|<form|href="/|Byron|{ta.guard.token}|{ta.guard.form_key}', text)


def test_search_filter_and_sort(ta):
    def listed(query):
        return re.findall(r'<th scope="row"><a [^>]*>(\w+)', ta.get(f"/students?{query}"))

    assert listed("q=CHEN") == ["Bo"]
    assert listed("q=sum-not-mean&sort=-name") == ["Cy", "Bo"]
    assert listed("show=Missing") == ["Gus", "Hana"]
    assert listed("sort=relu_gradients")[0] == "Dee"


def test_an_exercise_that_everyone_passed_has_no_groups(ta):
    assert "Nobody lost points here." in ta.get("/groups?item=forward")
    assert "Nobody lost points" not in ta.get("/groups?item=gradients")


def test_an_export_holds_no_total_while_an_answer_is_pending(ta):
    assert "Ada" not in ta.get("/export/grades?to=canvas")
    assert re.search(r"^11,Ada Byron,.*,,102\r?$", ta.get("/export/grades?to=csv"), re.MULTILINE)


def test_the_export_page_names_its_own_controls(school, ta):
    def upload(text):
        return ta.post("/export/upload?to=canvas", roster=(io.BytesIO(text.encode()), "new.csv"))

    roster = (school.root / "roster.csv").read_text()
    advice = {
        "/export?to=canvas": "use “Write 0 for missing work”",
        "/export?to=moodle": "with “Gradebook export”",
        "/export?to=canvas&column=Quiz": "with “Grade column”",
        "/export?to=canvas&upload=gone": "Choose it again",
        upload(roster.replace(",102", ",") + "\n" * 2**20).location: "with “Out of”",
    }
    for path, words in advice.items():
        main = ta.get(path).partition("<main")[2]
        assert words in main
        assert "--" not in main
    assert ta.client.get("/export/grades?to=canvas&upload=gone").status_code == 400
    assert "new.csv" in upload("no table").text
    for megabytes in (32, 34):
        with io.BytesIO() as body:
            body.write(b'--x\r\nContent-Disposition: form-data; name="form_key"\r\n\r\n' + ta.guard.form_key.encode())
            body.write(b'\r\n--x\r\nContent-Disposition: form-data; name="roster"; filename="big.csv"\r\n\r\n')
            body.write(b"x" * (megabytes * 2**20 + 1) + b"\r\n--x--\r\n")
            refusal = ta.client.post(
                "/export/upload", data=body.getvalue(), content_type="multipart/form-data; boundary=x"
            )
        assert refusal.status_code in (400, 413)
        assert re.search("limit (is|of) 32 MB", refusal.text)


def test_namesakes_are_told_apart_by_id(school, ta):
    school.write("roster.csv", (school.root / "roster.csv").read_text().replace("Hana O’Neil", "Eli Fox"))
    school.run("grade", "in", "--roster", "roster.csv")
    assert "Eli Fox (15)" in ta.get("/attention")
    assert {"Eli Fox (15)", "Eli Fox (18)", "Gus Holt"} <= set(re.findall(r">([^<]+)</a>", ta.get("/export")))
    ta.post("/preferences", hide_names="yes")
    assert "(15)" not in ta.get("/export")


def test_new_work_beneath_an_override_is_queued_until_it_is_kept_or_removed(school, ta):
    ta.about("14", "mark", item="sigmoid", points="3", reason="x", text="See me.")
    earlier, attempt = ta.work("14"), ta.site.state().rows["14"].attempt.id
    school.run("grade", school.write("in/ezedee_14_120_hw.py", work()))
    assert ta.about("14", "mark", item="forward", points="1", reason="x", work=earlier).status_code == 409
    assert "The tests now give 12 of 12" in ta.get("/attention")
    assert "def check_grad" in ta.get(f"{ta.path('14')}/file/{attempt}")
    ta.post("/attention/reconsider", work=ta.work("14"), edit=1, keep="")
    assert (ta.grade("14").total, ta.grade("14").flagged) == (76, ("sigmoid",))
    ta.post("/attention/reconsider", work=ta.work("14"), edit=2)
    assert (ta.grade("14").flagged, ta.grade("14").marks["sigmoid"].comments) == ((), ())


def test_the_site_follows_the_config_and_can_regrade(school, ta):
    school.configure("sigmoid: 12", "sigmoid: 20")
    assert ta.grade("11").max == 110
    school.configure("seed: 1234", "seed: 5")
    assert "Graded with older tests" in ta.get("/attention")
    assert ta.post("/regrade").status_code == 303
    assert "Graded with older tests" not in ta.get("/attention")
    school.configure("seed: 5", "sead: 5")
    assert "Did you mean" in ta.client.get("/").text


def test_a_refused_form_gives_the_words_back(ta):
    response = ta.about("11", "extension", until="04/05/2025", reason="Was ill <all week>")
    assert response.status_code == 400
    assert "could be 5 April or 4 May" in response.text
    assert "Was ill &lt;all week&gt;" in response.text
    ta.about("11", "extension", until="2 days")
    assert "Extension to 5 Mar 2025, 23:59" in ta.get(ta.path("11"))


def test_no_form_makes_the_server_fail(ta):
    names = ["item", "key", "points", "quick", "text", "reason", "until", "edit", "left_out", "seen", "task", "back"]
    names += ["also", "answer", "redo", "keep", "zero", "none", "remove", "work"]
    known = ["1", "-1", "1e9", "nan", "9" * 30, "gradients", "late_penalty", "q4_z", "q2_data", "10%"]
    values = st.text(max_size=8) | st.sampled_from(known)
    paths = ["/group", "/answers/q1_in_words", "/undo", "/preferences", "/repair"]
    paths += [f"/attention/{action}" for action in ("dismiss", "penalty", "missing", "reconsider", "id")]
    paths += [f"/student/{action}" for action in ("mark", "by-hand", "extension")]

    @settings(derandomize=True, deadline=None, max_examples=300)
    @given(st.sampled_from(paths), st.dictionaries(st.sampled_from(names), values))
    def check(path, fields):
        assert ta.post(path, **{"work": ta.work("12")} | fields).status_code < 500

    check()
    ta.get("/history")
    assert all(mark.score is None or 0 <= mark.score <= mark.max for mark in ta.grade("12").marks.values())


def test_hard_checks_and_checks_that_run_against_the_total_are_flagged():
    outcomes, sheet = [], []
    for number in range(20):
        passed = {"a": number >= 5, "b": number >= 10, "c": number >= 12, "trick": number < 7, "hard": number >= 18}
        result = ExerciseResult(tuple(Check(name, name, 1, each) for name, each in passed.items()))
        grade = StudentGrade(str(number), "", Judgement("graded"), {"f": Mark(0, 5, sum(passed.values()))}, 0, 5)
        outcomes.append(SharedResult("f", result, [Row(grade, None, None, None)]))
        sheet.append(passed)
    rates = check_rates(outcomes, {"f": 5})["f"]
    assert [rate.title for rate in rates if rate.too_hard] == ["hard"]
    assert [rate.title for rate in rates if rate.against_total] == ["trick"]
    for rate in rates:
        own, rest = zip(*((row[rate.title], sum(row.values()) - row[rate.title]) for row in sheet), strict=True)
        assert rate.correlation == pytest.approx(statistics.correlation(own, rest))
