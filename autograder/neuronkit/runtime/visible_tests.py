"""Tests that came from a notebook, and that students may see. The judge and the self-check both run them."""

import ast
import contextlib
import io
import re
import sys
import textwrap
import traceback
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from types import FrameType
from typing import Any, NamedTuple

from neuronkit.runtime.compare import show

_FILE = "<visible test>"
_NUMPY_SCALAR = re.compile(r"np\.(True|False)_|np\.(?:float|u?int|str_)\d*\(([^()]*)\)")  # as NumPy 2 shows one


class WrongOutput(AssertionError):
    def __init__(self, expected: str, actual: str) -> None:
        super().__init__(f"It should show {expected!r}, but it shows {actual[:400]!r}.")
        self.expected, self.actual = expected, actual[:400]


class StudentsText(str):
    """What the student's code printed in its own process."""


class _Output(io.TextIOBase):
    def __init__(self) -> None:
        self.pieces: list[str] = []

    def write(self, text: str) -> int:
        self.pieces.append(text)
        return len(text)


@contextlib.contextmanager
def prints(expected: str) -> Iterator[Callable[[Any], None]]:
    """Fail unless the block prints this text. It is given a function that shows a value as a notebook does.

    What the student's code prints counts where it is needed, so a `print` that was left in costs nothing.
    """

    def display(value: Any) -> None:
        if value is not None:
            print(repr(value))

    with contextlib.redirect_stdout(_Output()) as output:
        yield display
    texts = expected, "".join(output.pieces), "".join(p for p in output.pieces if not isinstance(p, StudentsText))
    wanted, actual, by_the_test = (_NUMPY_SCALAR.sub(r"\1\2", text.strip()) for text in texts)
    if wanted not in (actual, by_the_test):
        raise WrongOutput(wanted, actual)


class FailedStatement(NamedTuple):
    error: Exception
    statement: str
    expected: str
    actual: str


@dataclass(frozen=True)
class VisibleTest:
    name: str  # of its function, without `test_`
    title: str
    code: str  # its imports, and last a function that takes `student`

    def run(self, student: Any, **built_ins: Any) -> FailedStatement | None:
        tree, names = ast.parse(self.code), {"prints": prints, **built_ins}
        function: Any = tree.body[-1]
        try:
            exec(compile(tree, _FILE, "exec"), names)
            names[function.name](student)
        except _failures() as error:
            frames = [(f, line) for f, line in traceback.walk_tb(error.__traceback__) if f.f_code.co_filename == _FILE]
            frame, line = frames[-1]
            statements = (node for node in ast.walk(tree) if isinstance(node, ast.stmt))
            node = [node for node in statements if node.lineno <= line <= (node.end_lineno or 0)][-1]
            text = textwrap.dedent("\n".join(self.code.split("\n")[node.lineno - 1 : node.end_lineno]))
            if isinstance(error, WrongOutput) and isinstance(node, ast.With):
                shown = re.sub(r"^display\((.*)\)$", r"\1", ast.unparse(node.body[-1]))
                return FailedStatement(error, shown, error.expected, error.actual)
            return FailedStatement(error, text, *_expected_and_actual(error, node, frame))
        return None


def _failures() -> tuple[type[Exception], ...]:
    """What `pytest.raises` fails with is no Exception. A student has pytest only if a test has imported it."""
    pytest = sys.modules.get("pytest")
    return (Exception, pytest.fail.Exception) if pytest else (Exception,)


def _expected_and_actual(error: Exception, node: ast.stmt, frame: FrameType) -> tuple[str, str]:
    match node:
        case ast.Assert(test=ast.Compare(left=left, ops=[ast.Eq()], comparators=[right])) if (
            type(error) is AssertionError
        ):
            with contextlib.suppress(Exception):
                expected, actual = (eval(ast.unparse(side), frame.f_globals | frame.f_locals) for side in (right, left))
                return show(expected), show(actual)
    return "no error", f"{type(error).__name__}: {str(error).strip()[:400]}".rstrip(": ")
