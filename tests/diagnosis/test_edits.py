"""Edits can be listed for any Python at all, and each one maps back to whole lines of the student's own text."""

import ast
import inspect
import itertools
import random
import statistics
import textwrap
import warnings

import pytest
from judging import single_neuron

from neuronkit.diagnosis.candidates import Clues, EditableCode
from neuronkit.model.records import Work
from neuronkit.source.submission import Source

ASSIGNMENT = single_neuron()
ODD = '''
@decorate(1)
def sigmoid(z, /, *rest, key=lambda σ, n=2.0: -σ, **more) -> "é":
    """Déjà vu"""
    x: int = 1; y = [i for i in z] if 0 else {**more, 1: f"{z!r:>{x}}"}
    if (n := len(z)) is not None and not z[1:, ...]: return
    elif x not \\
       in y: print(); del x
    else:
        class Inner: pass
    match z:
        case [1, *_] | {"a": None}: return (yield)
    try: (a, b), c = z.T = - - (z) ** -1, (z
        + 1)  # (a comment
    except ValueError: raise
    while z: z //= 2; continue
    return (z)(1)(), *rest
'''
SOURCES = [
    ODD,
    "if __name__ == '__main__':\n\tdef sigmoid(z):\n\t\treturn 1 / 1 + z",
    "sigmoid = lambda z: 1 / (1 + np.exp(z))",
    *(
        text.replace(f"def {node.name}(", "def sigmoid(", 1)
        for whole in map(inspect.getsource, (statistics, textwrap))
        for node in ast.parse(whole).body
        if isinstance(node, ast.FunctionDef) and len(text := ast.get_source_segment(whole, node)) < 2500
    ),
]


@pytest.mark.parametrize(
    ("wrong", "right"),
    [("kept = kept + each", "kept = kept + [each]"), ("kept += each", "kept += [each]"), ("in list:", "in z:")],
)
def test_slips_with_plain_lists_are_among_the_edits(wrong, right):
    body = "for each in list:\n        kept.append(each)" if "list" in wrong else f"for each in z:\n        {wrong}"
    text = f"def sigmoid(z):\n    kept = []\n    {body}\n    return kept"
    code = EditableCode(Source(ASSIGNMENT, Work("work.py", text.encode())), ["sigmoid"], "")
    assert text.replace(wrong, right) in [each.slips[0].text for each in code.neighbours(code.start, Clues())]


@pytest.mark.parametrize(
    ("body", "wrong", "right"),
    [
        ("a, b = z, 1\n    a += b", "a += b", "a += b\n    return a, b"),
        ("a = z * z\n    - rate\n    return a", "z\n    - rate", "z - rate"),
        ("return step(z)", "step(z)", "step(z, rate)"),
        ("a = z if rate else 0\n    return a", "z if", "2 * z if"),
    ],
)
def test_a_part_that_was_left_off_is_among_the_edits(body, wrong, right):
    text = f"def sigmoid(z, rate=1):\n    {body}"
    work = Work("work.py", f"def step(z, rate=2):\n    return z * rate\n{text}".encode())
    code = EditableCode(Source(ASSIGNMENT, work), ["sigmoid"], "")
    assert text.replace(wrong, right) in [each.slips[0].text for each in code.neighbours(code.start, Clues())]


def test_no_edit_leaves_one_of_numpys_endless_index_helpers_bare():
    work = b"import numpy as np\ndef sigmoid(z):\n    return z - np.r_[z, 1]"
    code = EditableCode(Source(ASSIGNMENT, Work("work.py", work)), ["sigmoid"], "")
    texts = [each.slips[0].text for each in code.neighbours(code.start, Clues())]
    assert texts and not any(text.endswith("np.r_") for text in texts)


def damaged(text, choose):
    place = choose.randrange(len("def sigmoid("), len(text))
    return text[:place] + choose.choice(["", "(", "]", ":", "−", "\n ", "'"]) + text[place + 1 :]


@pytest.mark.parametrize("number", range(len(SOURCES)))
def test_any_edit_of_any_function_is_the_text_that_its_line_edits_give(number):
    choose = random.Random(number)
    for text in (SOURCES[number], damaged(SOURCES[number], choose)):
        source = Source(ASSIGNMENT, Work("work.py", f"import numpy as np\n{text}\n".encode()))
        code = EditableCode(source, ["sigmoid"], "def sigmoid(z, h=1e-6):")
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            clues = Clues(("finite",), (("", 4),), (True, False))
            candidates = list(itertools.islice(code.neighbours(code.start, clues), 2000))
            assert candidates or text != SOURCES[number]
            for candidate in choose.sample(candidates, min(len(candidates), 4)):
                code.patch(candidate)
                edited = source.edited(code.line_edits(candidate)).sections[0].text
                for new in candidate.texts.values():
                    assert "".join(new.split()) in "".join(edited.split())
