"""Imported tests of objects, docstrings and copies give the scores that the real nbgrader gives."""

import nbformat
import pytest
from authoring.imported import Imported
from authoring.peer_notebooks import answer, check

pytestmark = pytest.mark.slow
IMPORTS = "import collections, copy\nimport numpy as np"
RIGHT = {
    "Layer": "class Layer:\n    def __init__(self):\n        self.params = {'W': np.zeros(2)}\n"
    "    def step(self):\n        self.params['W'] += 1\n"
    "    def loss(self):\n        return (self.params['W'] ** 2).sum()",
    "doubled": "def doubled(v):\n    'Twice as much.'\n    return v * 2",
    "counts": "def counts(text):\n    return collections.Counter(text)",
    "spread": "def spread(v):\n    return collections.namedtuple('Spread', 'low high')(min(v), max(v))",
}
TESTS = {
    "Layer": [
        "m = Layer()\nm.params['W'][0] += 3\nassert m.loss() == 9",
        "m = Layer()\nn = copy.deepcopy(m)\nn.step()\nassert (m.loss(), n.loss()) == (0, 2) and 'step' in dir(m)",
    ],
    "doubled": [
        "assert doubled.__doc__ and doubled.__name__ == 'doubled'",
        "v = np.zeros(2)\nassert doubled(v) is not v",
    ],
    "counts": ["assert counts('aab').most_common(1) == [('a', 2)] and counts('a')['z'] == 0"],
    "spread": ["assert spread([3, 1]).high == 3 and spread([3, 1]) == (1, 3)"],
}
SLIPS = {
    "** 2).sum()": "** 2).mean()",
    "    'Twice as much.'\n    return v * 2": "    v *= 2\n    return v",
    "collections.Counter(text)": "dict(collections.Counter(text))",
    "'low high'": "'high low'",
}


def test_right_and_wrong_work_score_as_in_nbgrader(tmp_path):
    cells = [nbformat.v4.new_code_cell(IMPORTS)]
    for name, code in RIGHT.items():
        cells.append(answer(f"write_{name}", f"### BEGIN SOLUTION\n{code}\n### END SOLUTION"))
        cells += (check(f"{name}_{number}", 1 + number, test) for number, test in enumerate(TESTS[name]))
    imported = Imported(tmp_path, "source/lab", cells)
    assert "6 of 6 test cells came over" in imported.output
    released, works = imported.released_by_nbgrader(), {}
    for student, slips in {"right": {}, "wrong": SLIPS}.items():
        notebook = nbformat.read(released, as_version=4)
        answers = [cell for cell in notebook.cells if cell.metadata.get("nbgrader", {}).get("solution")]
        for cell, code in zip(answers, RIGHT.values(), strict=True):
            cell.source = next((code.replace(old, new) for old, new in slips.items() if old in code), code)
        works[student] = nbformat.writes(notebook)
    ours = {student: imported.scores(judgement) for student, judgement in imported.judge(works).items()}
    theirs = {
        student: {name: sum(score for cell, score in scores.items() if cell.startswith(name)) for name in RIGHT}
        for student, scores in imported.nbgraders_scores(works).items()
    }
    assert ours == theirs
    assert [sum(ours[student].values()) for student in works] == [8, 0]
