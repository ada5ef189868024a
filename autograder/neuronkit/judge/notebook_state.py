"""What a test and the student's code would share if they ran in one notebook: globals, the console and exceptions."""

import builtins
import contextlib
import io
import sys
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Any

from neuronkit.runtime.calls import Outcome, raised_again
from neuronkit.runtime.imports import is_allowed
from neuronkit.source.slicing import reach

_CONSOLE = {"input": input, "print": print}
_BUILT_IN_ERRORS = {
    repr(kind): kind for kind in vars(builtins).values() if isinstance(kind, type) and issubclass(kind, Exception)
}


class _StudentsErrorClass(type):
    """Calling such a class makes an object of the student's own class, in their process."""

    _theirs: Callable[..., Any]

    def __call__(cls, *args: Any, **kwargs: Any) -> Any:
        return cls._theirs(*args, **kwargs)


class NotebookState:
    def __init__(self, allowed_imports: Collection[str]) -> None:
        self.variables: dict[str, Any] = {}  # the globals that the test has set for the student's code
        self._allowed = allowed_imports
        self._unread: io.StringIO | None = None
        self._error_classes: dict[str, type] = {}  # by the `repr` of the student's class

    @contextlib.contextmanager
    def for_one_test(self) -> Iterator[None]:
        """Silence the test, and afterwards undo whatever it has set or replaced."""
        self._unread = io.StringIO()
        try:
            with contextlib.redirect_stdout(self._unread), contextlib.redirect_stderr(self._unread):
                yield
        finally:
            self.variables, self._unread = {}, None
            vars(builtins).update(_CONSOLE)

    @property
    def reads_output(self) -> bool:
        """Whether the test has put a stream of its own in the place of `sys.stdout`."""
        return self._unread is not None and sys.stdout is not self._unread

    def globals(self) -> dict[str, Any]:
        """The test's variables, with its own `input` and `print` if it has replaced the built-in ones."""
        now = vars(builtins)
        return {name: _plain(now[name]) for name, own in _CONSOLE.items() if now[name] is not own} | self.variables

    def error_class(self, theirs: Callable[..., Any], lineage: Sequence[str]) -> type:
        """A class that `except` can use in place of the student's, whose `lineage` is the `repr` of its `__mro__`."""
        bases = tuple(_BUILT_IN_ERRORS[each] for each in lineage if each in _BUILT_IN_ERRORS)
        module, _, name = lineage[0].removeprefix("<class '").removesuffix("'>").rpartition(".")
        ours = _StudentsErrorClass(name, bases, {"__module__": module, "_theirs": theirs})
        return self._error_classes.setdefault(lineage[0], ours)

    def error_of(self, outcome: Outcome) -> BaseException:
        """The exception of a failed call, which is also of those student's and library classes that a test can name."""
        error = raised_again(outcome)
        if not outcome.error_classes:
            return error
        loaded = reach(list[type]([Exception]), type.__subclasses__)
        known = {repr(kind): kind for kind in loaded if is_allowed(kind.__module__, self._allowed)}
        known |= self._error_classes
        if not (bases := [known[each] for each in outcome.error_classes if each in known]):
            return error
        # A library's class may need more than a message, so only the built-in one sets the exception up.
        members = {"__init__": type(error).__init__, "__str__": type(error).__str__}
        with contextlib.suppress(TypeError):  # The names come from the student's process, and may not fit together.
            error = type.__call__(type(bases[0].__name__, (*bases, type(error)), members), outcome.message)
        return error


def _plain(function: Callable[..., Any]) -> Callable[..., Any]:
    """A mock has every attribute, so the codec could take it for data."""
    return lambda *args, **kwargs: function(*args, **kwargs)
