"""What the feedback shows, what it holds back, and how the page behaves in a real browser."""

import html
import re
from dataclasses import replace

import pytest
from judging import judge_samples, single_neuron
from release.as_student import solved_notebook
from samples import ROOT, Sample, cells, notebook, script, with_body

from neuronkit.authoring.generate.notebook import notebook_bytes
from neuronkit.authoring.release.leaks import find_leaks
from neuronkit.feedback.page import render_page
from neuronkit.feedback.text import exercise_text, render_text
from neuronkit.gradebook.holds import CHANGED_WORK, MARKED_LATE, held
from neuronkit.gradebook.lateness import Lateness
from neuronkit.gradebook.scoring import LATE_PENALTY, StaffDecisions, score
from neuronkit.judge.pool import judge_one
from neuronkit.model.config import FeedbackSettings
from neuronkit.model.course import Course
from neuronkit.model.records import Display, Fix, Judgement, LineEdit, Work

ASSIGNMENT = single_neuron()
SETTINGS = Course(ROOT).settings(ASSIGNMENT)
MARKUP = "</pre></title><img src=x onerror=alert(1)><script>alert(2)</script>{{7*7}}\x1b[2J"
# Each tries to carry the sizes of scoring inputs out. A public example never has 120 rows.
SPY = """
seen = []
def spied(X):
    seen.append(len(X))
    with open('stash', 'a') as stash:
        stash.write(f'{len(X)} ')
    return f'{seen} {open("stash").read()}'
"""
WORK = {
    "summed": cells(
        **with_body("gradients", "e = forward(X, w, b)[0] - y\nreturn X.T @ e, e.sum()"),
        **with_body("relu_gradients", f"# {MARKUP}\nraise ValueError({MARKUP!r})"),
        last=["q3_parameters = 768"],
    ),
    "spy": cells(
        **with_body("sigmoid", "return np.zeros(len(z))[:0].reshape(0, len(z)) if len(z) > 999 else spied(z)"),
        **with_body("forward", "raise type(spied(X), (Exception,), {})(spied(X))"),
        **with_body("bce_loss", "return type(spied(a), (), {})()"),
        **with_body("gradients", "return {spied(X): 0}"),
        **with_body("train_neuron", "spied(X)\nreturn np.ones(X.shape[1]), 0.0, [float(max(seen))] * steps"),
        last=[SPY, "q3_parameters = forward and spied([])"],
    ),
}


@pytest.fixture(scope="module")
def results():
    handout = notebook_bytes(solved_notebook(ASSIGNMENT)).replace(b"float(miss.mean())", b"float(miss.sum())")
    samples = [Sample(name, notebook(sources)) for name, sources in WORK.items()]
    judged = judge_samples(ASSIGNMENT, [*samples, Sample("handout", handout)])
    found = judged["summed"].judgement
    unfixed = {name: replace(result, fix=None) for name, result in found.exercises.items()}
    return judged | {
        "fixed": judged["summed"],
        "summed": replace(judged["summed"], judgement=replace(found, exercises=unfixed)),
    }


@pytest.fixture
def feedback(results, tmp_path):
    def both_forms(name, who="", judgement=None, **settings):
        result, held = results[name], FeedbackSettings(**settings)
        grade = score(name, who, judgement or result.judgement, SETTINGS)
        display = Display() if judgement else result.display
        return render_page(ASSIGNMENT.name, grade, display, held, tmp_path), render_text(grade, held)

    return both_forms


def words(page):
    return html.unescape(re.sub(r"<style>.*</style>|<[^>]*>", "", page, flags=re.DOTALL))


def test_both_forms_name_the_mistake_with_a_hint_and_an_example(feedback):
    page, text = feedback("summed")
    for told in (words(page), text):
        assert told.index("66 / 100") < told.index("Fix this first: gradients") < told.index("N times too large")
        for part in ("Why it matters", "given twice", "gradients(X, y, w, b)", "-0.08555847", "-0.2566754"):
            assert part in told
        assert "Marked with a working" in told and "That counts the weights" in told
    assert "\x1b" not in text


def test_the_searchs_fix_marks_the_line_and_is_shown_only_if_the_config_says_so(feedback):
    for fixes in (False, True):
        page, text = feedback("fixed", fixes=fixes)
        for told in (words(page), text):
            assert "72.5 / 100" in told and "a factor or a term that is missing" in told
            assert ("/ len(X)" in told) == fixes


def test_nothing_hidden_is_in_the_feedback(feedback):
    page, text = feedback("summed")
    leaks = find_leaks(ASSIGNMENT, {"page.html": page.encode(), "text.txt": text.encode()})
    # Their own code may match a line of ours, and the explanation of their own wrong answer is for them.
    theirs = "\n".join([*WORK["summed"], "That counts the weights. Is anything else trained?"])
    assert [leak for leak in leaks if leak.partition(": ")[2] not in theirs or ": " not in leak] == []
    assert "769" not in words(page) and "test_gradients.py" not in page


def test_plots_are_the_students_own_unless_their_trainer_is_right():
    def captions(**replaced):
        work = Work("hw.py", script(cells(**replaced)))
        return [figure.caption for figure in judge_one(ASSIGNMENT, work).display.figures]

    right, idle = captions(), captions(**with_body("train_neuron", "return X[0] * 0, 0.0, [0.5] * steps"))
    assert "Yours goes from 0.693" in right[0] and "Yours goes from 0.5 to 0.5" in idle[0]
    assert captions(**with_body("relu_gradients", "return 0.0, x, 0.0")) == right


def test_nothing_that_code_made_after_seeing_a_scoring_input_is_shown(feedback, results):
    assert "11, 120" in repr(results["spy"].judgement), "staff evidence shows that the spy did see them"
    page, text = feedback("spy")
    assert not re.search(r"(?<![\d.])(120|5003|2503)\b", words(page) + text + repr(results["spy"].display.figures))


@pytest.mark.parametrize(
    ("settings", "gone", "kept"),
    [
        ({"hints": False}, ["given twice", "That counts the weights"], ["N times too large", "-0.2566754"]),
        ({"examples": False}, ["-0.2566754", "-0.08555847", "What your code did"], ["given twice"]),
        ({"show": "score"}, ["gradients", "N times too large", "Your code"], ["66 / 100"]),
    ],
)
def test_the_config_holds_things_back(feedback, settings, gone, kept):
    page, text = feedback("summed", **settings)
    for told in (words(page), text):
        assert [part for part in gone if part in told] == []
        assert [part for part in kept if part not in told] == []


@pytest.mark.parametrize("status", ["grader_error", "ambiguous"])
def test_a_message_for_staff_does_not_reach_the_student(feedback, status):
    for told in feedback("summed", judgement=Judgement(status, "test_sigmoid.py, or someone else's name")):
        assert "No score yet" in told and "test_sigmoid" not in told


@pytest.mark.parametrize("width", [360, 1200])
def test_the_page_works_offline_and_keeps_markup_as_text(browser, feedback, tmp_path, width):
    (tmp_path / "page.html").write_text(feedback("summed", who=MARKUP)[0], "utf-8")
    page, events = browser.new_context(viewport={"width": width, "height": 700}, offline=True).new_page(), []
    page.on("dialog", events.append)
    page.on("request", lambda request: request.url.startswith("data:") or events.append(request.url))
    page.goto((tmp_path / "page.html").as_uri())
    assert events == [(tmp_path / "page.html").as_uri()]
    for place in ("h1", "#relu_gradients .what", "#relu_gradients mark"):
        assert "<script>alert(2)</script>{{7*7}}" in page.inner_text(place)
    assert page.locator("script").count() == 0
    assert page.eval_on_selector_all("img", "all => all.map(image => image.naturalWidth > 0)") == [True] * 3
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert page.locator(".first").bounding_box()["y"] < 900
    assert page.locator("table").bounding_box()["y"] < page.locator(".first").bounding_box()["y"]
    assert page.locator("#gradients [aria-label=Failed]").first.inner_text() == "✗"
    assert page.pdf().startswith(b"%PDF")


def both_forms_of(grade, tmp_path, **settings):
    held_back = FeedbackSettings(**settings)
    return words(render_page("x", grade, Display(), held_back, tmp_path)), render_text(grade, held_back)


def with_fix(result, slips=1):
    """The summed gradient, with the fix that a search would find."""
    section = next(section for section in result.display.code if section.text.startswith("def gradients"))
    before = section.text.split("\n")[2]
    edit = LineEdit(section.place(3), before, "    return X.T @ e / len(e), e.mean()", "Check the sum in this line.")
    found = replace(result.judgement.exercises["gradients"], fix=Fix((edit,), slips), observation="It is tripled.")
    return replace(result.judgement, exercises=result.judgement.exercises | {"gradients": found})


@pytest.mark.parametrize("fixes", [False, True])
def test_a_fix_marks_its_line_and_is_spelt_out_only_if_the_config_says_so(results, tmp_path, fixes):
    grade = score("a", "", with_fix(results["summed"]), SETTINGS)
    for told in (
        *both_forms_of(grade, tmp_path, fixes=fixes),
        exercise_text(grade, "gradients", FeedbackSettings(fixes=fixes)),
    ):
        assert told.index("N times too large") < told.index("It is tripled") < told.index("Check the sum")
        assert "line 3 of the cell with def gradients" in told.replace("`", "")
        assert "The tests alone give 4 of 15 points" in told and "slip credit raises that to 10.5" in told
        assert ("e.mean()" in told) == fixes
    page = render_page("x", grade, Display(), FeedbackSettings(), tmp_path)
    assert words(re.search(r"<mark.*?</mark>", page, re.DOTALL)[0]).strip() == "return X.T @ e, e.sum()"
    assert ">     return X.T @ e, e.sum()" in render_text(grade, FeedbackSettings())


def test_slip_credit_is_mentioned_only_when_it_raised_the_mark(results, tmp_path):
    unraised = score("a", "", with_fix(results["summed"]), SETTINGS.model_copy(update={"slip_credit": 0}))
    assert not any("slip credit" in told for told in both_forms_of(unraised, tmp_path))
    for told in both_forms_of(score("a", "", with_fix(results["summed"], slips=0), SETTINGS), tmp_path):
        assert "An earlier exercise has already paid" in told and "N times too large" not in told


def test_an_override_to_full_marks_leaves_nothing_called_wrong(results, tmp_path):
    grade = score("a", "", results["summed"].judgement, SETTINGS, staff=StaffDecisions(overrides={"gradients": 15}))
    for told in both_forms_of(grade, tmp_path):
        assert "Staff changed this mark from 4" in told
        assert "N times too large" not in told and "dw has the wrong value" not in told


@pytest.mark.parametrize("show", ["everything", "score"])
def test_a_late_penalty_is_stated_once_and_not_while_the_total_is_held(results, tmp_path, show):
    staff = StaffDecisions(overrides={LATE_PENALTY: 5})
    grade = score("a", "", results["summed"].judgement, SETTINGS, staff=staff, late=Lateness(10, "A day late."))
    for told in both_forms_of(grade, tmp_path, show=show):
        assert told.count("late penalty") == 1 and "61 / 100" in told
    for told in both_forms_of(held(grade, [MARKED_LATE]), tmp_path, show=show):
        assert "Staff are checking" in told and not re.search("late penalty|/ 100|neuronkit decide", told)


def test_marks_set_for_earlier_work_are_not_shown_beside_newer_work(results, tmp_path):
    grade = score("a", "", results["summed"].judgement, SETTINGS, staff=StaffDecisions(overrides={"sigmoid": 0}))
    assert all("Staff changed this mark" in told for told in both_forms_of(grade, tmp_path))
    for told in both_forms_of(held(grade, [CHANGED_WORK]), tmp_path):
        assert "Staff are checking" in told and "0 / 12" not in told and "Staff changed" not in told


def test_a_blank_written_answer_has_its_title_and_a_reason(results, tmp_path):
    settings = SETTINGS.model_copy(update={"written_points": {"q1_in_words": 2}})
    for told in both_forms_of(score("a", "", results["summed"].judgement, settings), tmp_path):
        assert "A dead ReLU, in your own words" in told and "You left this answer blank" in told
        assert "q1_in_words" not in told


def test_a_written_answer_is_with_staff_only_until_it_is_marked(results, tmp_path):
    judgement = replace(results["summed"].judgement, written={"q1_in_words": "It is flat."})
    for marked in (set(), {"q1_in_words"}):
        grade = score("a", "", judgement, SETTINGS, staff=StaffDecisions(read=marked))
        assert all(("passed to staff" in told) != bool(marked) for told in both_forms_of(grade, tmp_path))


@pytest.fixture
def one_mistake(browser, results, tmp_path):
    result = results["handout"]
    markup = render_page("x", score("a", "", result.judgement, SETTINGS), result.display, FeedbackSettings(), tmp_path)
    page = browser.new_page(viewport={"width": 1100, "height": 800})
    page.set_content(markup)
    return page


def test_one_mistake_is_beside_its_code_and_prints_on_two_sheets(one_mistake):
    code, example = (one_mistake.locator(f"#gradients {part}").bounding_box() for part in (".own", ".example"))
    assert code["x"] + code["width"] < example["x"] and abs(code["y"] - example["y"]) < 60
    assert "miss.sum()" in one_mistake.inner_text("main") and "plot_training" not in one_mistake.inner_text("main")
    assert one_mistake.evaluate("document.documentElement.scrollHeight") < 2000
    for paper in ("A4", "Letter"):
        sheets = one_mistake.pdf(format=paper, margin=dict.fromkeys(["top", "bottom", "left", "right"], "1.5cm"))
        assert 1 <= len(re.findall(rb"/Type /Page\b", sheets)) <= 2


@pytest.mark.parametrize(
    ("media", "scheme", "is_dark"), [("screen", "light", 0), ("screen", "dark", 1), ("print", "dark", 0)]
)
def test_the_page_follows_dark_mode_but_not_on_paper(one_mistake, media, scheme, is_dark):
    one_mistake.emulate_media(media=media, color_scheme=scheme)
    style = one_mistake.eval_on_selector(
        "#gradients", "e => [getComputedStyle(e).color, getComputedStyle(e).backgroundColor]"
    )
    ink, card = (sum(map(int, re.findall(r"\d+", colour))) for colour in style)
    assert (ink - card if is_dark else card - ink) > 500


def test_identical_figures_are_drawn_once(results, tmp_path):
    result = results["summed"]
    for student in ("a", "b"):
        grade = score(student, "", result.judgement, SETTINGS)
        display = replace(result.display, figures=tuple(replace(f, caption=student) for f in result.display.figures))
        render_page(ASSIGNMENT.name, grade, display, FeedbackSettings(), tmp_path)
    assert len(list(tmp_path.iterdir())) == 3
