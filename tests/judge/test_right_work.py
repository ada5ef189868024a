"""Right work earns full marks, however it is laid out, and the slicer never costs it anything."""

import contextlib
import json
import random
import shutil
import subprocess
from dataclasses import replace

import numpy as np
import pytest
from judging import lost, single_neuron
from machine import IS_ROOT
from samples import FUNCTIONS, IMPORTS, ROOT, cells, notebook, script, with_body

from neuronkit.judge.pool import Worker, judge_one
from neuronkit.model.records import Work
from neuronkit.source.survey import survey

pytestmark = pytest.mark.slow
TRAINER = FUNCTIONS["train_neuron"]


@pytest.fixture(scope="module")
def judge():
    with contextlib.closing(Worker(single_neuron(cpu_seconds=0.5))) as worker:
        yield lambda sources, build=script, **helpers: worker.judge(Work("work", build(sources), helpers))


def passed(result):
    return {check.id.partition(".")[2] for check in result.judgement.exercises["questions"].checks if check.passed}


def in_training_loop(line, before=""):
    return {
        "train_neuron": before + TRAINER.replace("        history.append", f"        {line}\n        history.append")
    }


@pytest.mark.parametrize(
    "changes",
    [
        in_training_loop("breakpoint()"),
        in_training_loop("import pdb; pdb.set_trace()"),
        in_training_loop("clear_output(wait=True)", "from IPython.display import clear_output\n"),
        in_training_loop("with Live() as live: live.update(Panel(f'{b}'))", "from rich import Live, Panel\n"),
        {"train_neuron": "from rich.progress import track\n" + TRAINER.replace("range(steps)", "track(range(steps))")},
        in_training_loop("""print(f"{"step":>{len("four")}} {[f"{"w"}{n}" for n in range(2)]}" "!")"""),
        {"sigmoid": "type Vector = list[float]\n" + FUNCTIONS["sigmoid"].replace("sigmoid(z)", "sigmoid[T](z: T)")},
        {"sigmoid": " " + FUNCTIONS["sigmoid"].replace(":\n", ":\n# a note\n", 1)},
        {"relu_gradients": FUNCTIONS["relu_gradients"].replace("    a =", "    z = float(np.array([z]))\n    a =")},
        {"forward": "Step 1 of 9: loss (so far 0.69\nEpoch 1/9 done: it's 0.5\n" * 1500 + FUNCTIONS["forward"]},
        with_body("forward", "assert len(np.loadtxt('data/xor.csv', delimiter=',', skiprows=1)) == 4\n"
            "open(__file__.replace('__main__.py', 'data/xor.csv')).close()\nz = X @ w + b\nreturn sigmoid(z), z"),
    ],
    ids=range(11),
)  # fmt: skip
def test_it_costs_nothing(judge, changes):
    assert changes != {name: FUNCTIONS[name] for name in changes}
    result = judge(cells(**changes))
    assert (result.judgement.status, lost(result)) == ("graded", set())


@pytest.mark.parametrize("use", ["", " == 1", " != 1", " // 1", " % 2", " & True"])
def test_a_result_that_comes_from_a_disallowed_import_still_loses(judge, use):
    body = f"from scipy.special import expit\nreturn expit(X @ w + b){use}, X @ w + b"
    result = judge(cells(**with_body("forward", body)))
    assert result.judgement.exercises["forward"].trouble == "import"


@pytest.mark.parametrize(
    "changes",
    [
        in_training_loop('print(t"{b}")'),
        in_training_loop("rates = frozendict(rate=1); pairs = [*pair for pair in rates.items()]"),
        in_training_loop("merged = {**each for each in [{'b': b}]}"),
        {"sigmoid": "lazy import numpy as xp\n" + FUNCTIONS["sigmoid"].replace("np.", "xp.")},
        {"sigmoid": "lazy from numpy import exp\n" + FUNCTIONS["sigmoid"].replace("np.exp", "exp")},
        {"sigmoid": "lazy import torch\nlazy from scipy import special\n" + FUNCTIONS["sigmoid"]},
        {
            "sigmoid": "lazy import matplotlib.pyplot as plt\n"
            + FUNCTIONS["sigmoid"]
            + "\nplt.plot(sigmoid(np.ones(2)))"
        },
        in_training_loop("list(tqdm(range(2)))", "lazy from tqdm import tqdm\n"),
        in_training_loop("clear_output(wait=True)", "lazy from IPython.display import clear_output\n"),
    ],
    ids=range(9),
)
def test_the_newest_syntax_costs_nothing(judge, changes):
    assert changes != {name: FUNCTIONS[name] for name in changes}
    result = judge(cells(**changes))
    assert (result.judgement.status, lost(result)) == ("graded", set())


@pytest.mark.parametrize("line", ["lazy from scipy.special import expit", "lazy import scipy.special as special"])
def test_a_lazy_import_is_no_way_round_the_allowed_ones(judge, line):
    call = "expit" if "expit" in line else "special.expit"
    changes = with_body("forward", f"return {call}(X @ w + b), X @ w + b")
    result = judge(cells(forward=f"{line}\n{changes['forward']}"))
    assert result.judgement.exercises["forward"].trouble == "import"


def test_a_script_that_the_notebook_runs_is_part_of_it(judge):
    sources, helper = ["%run helpers.py", *cells(sigmoid="")], script([IMPORTS, FUNCTIONS["sigmoid"]])
    assert lost(judge(sources, notebook, helpers=helper)) == set()
    assert "helpers" in survey(single_neuron(), Work("work", notebook(sources))).imports


def test_hanging_statements_cost_only_their_own_names(judge):
    hangs = [f"{name} = sum(range(10**12))" for name in ("q1_gradient", "q3_parameters", "q4_a", "q4_new_a")]
    assert passed(judge(cells(last=[*hangs, "q4_z = -0.8", "q5_first_loss = np.log(2)"]))) == {"q4_z", "q5_first_loss"}


def test_a_written_answer_may_be_typed_in_a_text_cell(judge):
    handout = "MARKDOWN:" + next(cell.text for cell in single_neuron().cells if cell.kind == "markdown").lstrip("# ")
    first = ["MARKDOWN:### 1c. Why?", 'q1_in_words = ""', "MARKDOWN:The slope is zero there.", handout]
    second = ["MARKDOWN:### 2c. Why?", 'q2_in_words = ""', "MARKDOWN:## Next"]
    written = judge(cells(last=[*first, *second]), notebook).judgement.written
    assert written == {"q1_in_words": "The slope is zero there.", "q2_in_words": ""}


def test_words_at_the_end_go_to_the_ta_for_the_question_that_has_none(judge):
    def written():
        return judge(handout, lambda notebook: json.dumps(notebook).encode()).judgement.written

    handout = json.loads((ROOT / "assignments/single-neuron/single_neuron.ipynb").read_bytes())
    assert written() == {"q1_in_words": "", "q2_in_words": ""}
    place = [cell["id"] for cell in handout["cells"]].index("question-q2_in_words")
    handout["cells"].insert(place + 1, {"cell_type": "markdown", "source": "It moves my line."})
    handout["cells"].append({"cell_type": "markdown", "source": "It cannot recover."})
    assert written() == {"q1_in_words": "It cannot recover.", "q2_in_words": "It moves my line."}


@pytest.mark.parametrize(
    "typed",
    [
        ['q1_in_words = "It is dead because\nits slope is zero"'],
        ["q1_in_words = It is dead because its slope is zero"],
        ['q1_in_words = ""It is dead because its slope is zero""'],
        ['q1_in_words = ""  # It is dead because its slope is zero'],
        ['q1_in_words = ""\n"""It is dead because its slope is zero"""'],
        ['q1_words = "It is dead because its slope is zero"'],
        ['q1_in_words = ""', 'print("It is dead because its slope is zero")\nfor row in rows: pass'],
    ],
)
def test_words_that_are_not_the_variables_value_go_to_the_ta(judge, typed):
    handout = json.loads((ROOT / "assignments/single-neuron/single_neuron.ipynb").read_bytes())
    place = [cell["id"] for cell in handout["cells"]].index("question-q1_in_words")
    handout["cells"][place]["source"] = typed[0]
    handout["cells"] += [{"cell_type": "code", "source": source} for source in typed[1:]]
    written = judge(handout, lambda notebook: json.dumps(notebook).encode()).judgement.written
    assert "It is dead because" in written["q1_in_words"] and "rows" not in written["q1_in_words"]
    assert written["q2_in_words"] == ("" if len(typed) == 1 else written["q1_in_words"])


def test_a_scoring_input_cannot_be_spelled_out_in_a_line_number_or_an_error():
    digits = (f"if int(abs(z.flat[0]) * 1e4) % 8 == {n}: raise {['KeyError', 'OSError'][n % 2]}" for n in range(8))
    body = "\n".join(["if z.size < 5000: return np.exp(-np.logaddexp(0, -z))", *digits])
    work, told = Work("work.py", script(cells(**with_body("sigmoid", body)))), set()
    for seed in (101, 102, 103):
        result = judge_one(replace(single_neuron(), seed=seed), work).judgement.exercises["sigmoid"]
        told.add((result.place, result.problem, result.example, *(check.reason for check in result.checks)))
    [(place, _, example, *_)] = told
    assert "raise" in place.text and example.actual.startswith(("KeyError", "OSError"))


SET_UP = [
    "A, B = [1], [2]",
    "ROWS = [A, B]",
    "for row, value in zip(ROWS, ({n}, 7)): row[0] += value",
    "first = ROWS[0]",
    "first.append({n})",
    "(A if A[0] > {n} else B).append(1)",
    "def bump(by={n}):\n    global K\n    K += by",
    "K = {n}",
    "bump()",
    "box = dict(rows=ROWS)\nbox['rows'][1][0] *= {n}",
    "globals()['K'] = {n}",
    "list(map(list.reverse, ROWS))",
    "B = B + [K]",
    "np.random.seed({n})",
    "np.random.rand({n})",
    "[row.append({n}) for row in ROWS]",
    "def f(seen=[]):\n    seen.append(1)\n    return len(seen)",
    "f()",
]
READINGS = ["sum(A) + 10 * B[0]", "K + f()", "len(B) + np.random.randint(99)", "(lambda: globals()['A'][-1])()"]


@pytest.mark.parametrize("seed", range(40))
def test_sliced_work_scores_as_it_would_run_whole(judge, seed):
    choose = random.Random(seed)
    always = [SET_UP[n] for n in (0, 1, 3, 6, 7, 13, 16)]
    statements = [text.format(n=choose.randint(2, 9)) for text in (*always, *choose.choices(SET_UP[1:], k=6))]
    reading, whole = choose.choice(READINGS), {"np": np}
    exec("\n".join(statements), whole)
    assert "q3_parameters" in passed(
        judge([IMPORTS, *statements, f"q3_parameters = 769 - {eval(reading, whole)} + {reading}"])
    )


def test_a_full_disk_is_not_charged_to_a_student_who_writes_a_log(tmp_path, monkeypatch):
    if not IS_ROOT or subprocess.run(["mount", "-t", "tmpfs", "-o", "size=1m", "none", tmp_path]).returncode:
        pytest.skip("a small disk cannot be mounted here")
    try:
        assert shutil.disk_usage(tmp_path).total <= 2**20
        monkeypatch.setenv("TMPDIR", str(tmp_path))
        logging = cells(**in_training_loop("with open('log', 'a') as log: log.write('x' * 10**4)"))
        judgement = judge_one(single_neuron(ROOT), Work("work.py", script(logging))).judgement
    finally:
        subprocess.run(["umount", "--lazy", tmp_path], check=True)
    assert judgement.status == "grader_error" and "is full" in judgement.message
