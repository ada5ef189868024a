"""A synthetic class: the student notebook, filled in with seeded mixtures of the sample cases in tests/data."""

import contextlib
import copy
import io
import json
import random
import re
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT / "tests"))

import samples  # noqa: E402

STUB = ROOT / "assignments" / "single-neuron" / "single_neuron.ipynb"
# The right spellings first; the last of each is wrong.
ANSWERS = {
    "q1_gradient": ["0", "0.0", "-2"],
    "q1_why": ['"C"', '"c"', '"D"'],
    "q2_cannot": ['"B"', '"b"', '"A"'],
    "q2_data": ["[(1, 0), (2, 1)]", "[(-3.0, 1), (-1.0, 0), (2.0, 0)]", "[(-1, 0), (1, 1)]"],
    "q3_parameters": ["769", "768 + 1", "768"],
    "q4_z": ["-0.8", '"−0.8"', "-0.9"],
    "q4_a": ["0.31", '"0,31"', "0.69"],
    "q4_new_z": ["1.2", "0.8 - 0.7 + 1.5 - 0.4", "1.6"],
    "q4_new_a": ["0.77", "0.7685", "0.23"],
    "q5_first_loss": ["np.log(2)", "0.693", "0.5"],
    "q5_xor": ['"B, E"', '"eb"', '"B"'],
}
SENTENCES = {
    "q1_in_words": ["The ReLU is flat there, so nothing gets updated.", "It is dead.", "The gradient is too small."],
    "q2_in_words": ["It moves the threshold away from zero.", "It shifts the line.", "It makes the model non-linear."],
}


def styles():
    """For each function, its right versions and its wrong ones."""
    right, wrong = defaultdict(list), defaultdict(list)
    for case in samples.load_cases("cases.toml", "more_cases.toml"):
        (right if case["verdict"] == "right" else wrong)[case["exercise"]].append(case["code"].strip())
    return {name: ([code, *right[name]], wrong[name]) for name, code in samples.FUNCTIONS.items()}


def fit_together(functions):
    """Two right versions may not mix: one returns a list, say, where the other needs an array."""
    X, y, names = np.array([[1.0, 2.0], [0.5, -1.0]]), np.array([1.0, 0.0]), {"np": np, "__name__": __name__}
    try:
        with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
            exec("\n".join(functions.values()), names)
            names["check_grad"](X, y, y, 0.0, *names["gradients"](X, y, y, 0.0))
            names["train_neuron"](X, y, 0.5, 2, False)
    except TypeError, AttributeError:
        return False
    return True


def with_docstrings(code, text):
    """So that no function's syntax tree is the same as another student's."""
    return re.sub(r"(?m)^(def .*:(?: *#.*)?\n)([ \t]+)", rf'\1\2"{text}"\n\2', code)


def random_work(rng, versions, *, bugs):
    """What one student writes, by graded name. A remark above each function makes its cell differ from all others'."""
    while not fit_together(work := {name: rng.choice(right) for name, (right, _) in versions.items()}):
        pass
    work |= {name: rng.choice(versions[name][1]) for name in rng.sample(list(versions), bugs)}
    work = {name: f"# attempt {rng.getrandbits(40):x}\n{code}" for name, code in work.items()}
    for name, spellings in ANSWERS.items():
        work[name] = f"{name} = {spellings[-1] if bugs and rng.random() < 0.2 else rng.choice(spellings[:-1])}"
    return work | {name: f'{name} = "{rng.choice(sentences)}"' for name, sentences in SENTENCES.items()}


def fill(stub, work):
    """The student notebook with each stub replaced, and all else left as it was handed out."""
    notebook = copy.deepcopy(stub)
    for cell in (cell for cell in notebook["cells"] if cell["cell_type"] == "code"):
        source = "".join(cell["source"])
        if found := re.search(
            r"^def (\w+)\(.*?raise NotImplementedError[^\n]*|^(q\d\w*) = [^\n]*", source, re.M | re.S
        ):
            source = source.replace(found[0], work.get(found[1] or found[2], found[0]))
        cell["source"] = source.splitlines(keepends=True)
    return notebook


def write_class(folder, size, seed, bugs=(0, 0, 1)):
    """`bugs` gives each student in turn that many wrong functions, and with them some wrong answers."""
    rng, versions, stub = random.Random(seed), styles(), json.loads(STUB.read_text("utf-8"))
    folder.mkdir(parents=True, exist_ok=True)
    paths = [folder / f"student{number:04d}.ipynb" for number in range(size)]
    for number, path in enumerate(paths):
        work = random_work(rng, versions, bugs=bugs[number % len(bugs)])
        work = {name: with_docstrings(code, path.stem) for name, code in work.items()}
        path.write_text(json.dumps(fill(stub, work), indent=1), "utf-8")
    return paths
