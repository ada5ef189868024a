"""The state behind the pages: the gradebook as the config now stands, and the work that follows an edit."""

import hashlib
import threading
from collections import Counter, deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import cached_property, wraps
from typing import Any, cast

from neuronkit.gradebook import Gradebook
from neuronkit.gradebook.gradebook import Snapshot
from neuronkit.gradebook.grading import judge
from neuronkit.gradebook.rows import Row
from neuronkit.gradebook.staleness import judging_files
from neuronkit.lms.roster import Roster
from neuronkit.model.config import CONFIG_NAME
from neuronkit.model.course import Course

_PATIENCE = 0.05  # seconds for which an edit waits for its files; a large group's pages are finished behind it


class ClassState:
    """The class at one moment, with all that the pages have worked out from it."""

    def __init__(self, book: Gradebook, snapshot: Snapshot) -> None:
        self.book, self.snapshot = book, snapshot
        self.rows, self.edit_state = snapshot.rows, snapshot.edit_state
        self.derived: dict[object, Any] = {}

    def handle(self, student: str) -> str:
        """Stands for a student in addresses and forms: safe whatever the id holds, and gives no name away."""
        return hashlib.sha256(f"{self.book.assignment.seed} {student}".encode()).hexdigest()[:16]

    @cached_property
    def by_handle(self) -> dict[str, Row]:
        return {self.handle(student): row for student, row in self.rows.items()}

    @cached_property
    def namesakes(self) -> set[str]:
        """The students whose name is also another's, whatever the order or case of its words."""
        words = ((id_, row.grade.name.casefold().replace(",", " ").split()) for id_, row in self.rows.items())
        names = {student: tuple(sorted(name)) for student, name in words}
        uses = Counter(names.values())
        return {student for student, name in names.items() if name and uses[name] > 1}


def once_per_state[Derived](function: Callable[[ClassState], Derived]) -> Callable[[ClassState], Derived]:
    """Keep a function's result until the class changes."""

    @wraps(function)
    def cached(state: ClassState) -> Derived:
        if function not in state.derived:
            state.derived[function] = function(state)
        return cast(Derived, state.derived[function])

    return cached


class ReviewSite:
    """One assignment's gradebook, for as long as the server runs."""

    def __init__(self, book: Gradebook, *, unconfined: bool = False) -> None:
        self._book, self._unconfined = book, unconfined
        self.name = book.assignment.name
        # The same after a restart, and different for another results folder.
        self.folder_id = hashlib.sha256(ascii(book.store.path.resolve()).encode()).hexdigest()[:8]
        self._course_stamp = self._stamp()
        self._state: ClassState | None = None
        self._loading, self._judging = threading.Lock(), threading.Lock()
        self._writer = ThreadPoolExecutor(max_workers=1)
        self._writing: Future[None] | None = None
        self.writing_fault = ""
        self.uploads: deque[tuple[str, Roster]] = deque(maxlen=4)  # the Export page's latest, by key

    def state(self) -> ClassState:
        with self._loading:
            if (stamp := self._stamp()) != self._course_stamp:
                course = Course(self._book.course.root)
                self._book = Gradebook(course, course.assignment(self.name), self._book.store.folder)
                self._course_stamp = stamp
                self.publish()
            snapshot = self._book.snapshot()
            if self._state is None or self._state.snapshot is not snapshot:
                self._state = ClassState(self._book, snapshot)
            return self._state

    def _stamp(self) -> list[int]:
        """Moves when the instructor edits the course while the site is up."""
        assignment, late = self._book.assignment, self._book.settings.late
        files = [assignment.root / CONFIG_NAME, *judging_files(assignment)]
        files += [assignment.root / late.extensions_file] if late and late.extensions_file else []
        return [file.stat().st_mtime_ns if file.exists() else 0 for file in files]

    def publish(self) -> None:
        queued = self._writing
        if queued is None or queued.running() or queued.done():  # one that is still waiting will see this edit too
            queued = self._writing = self._writer.submit(self._write_files)
        wait([queued], _PATIENCE)

    def _write_files(self) -> None:
        try:
            failures = self._book.publish()
            self.writing_fault = next(iter(failures.values()), "")
        except Exception as error:  # nobody is waiting for this thread, so the next page tells
            self.writing_fault = str(error)

    def regrade(self, rows: Sequence[Row]) -> None:
        """Students' code runs in confined workers, never here."""
        with self._judging:
            try:
                for _ in judge(self._book, rows, unconfined=self._unconfined):
                    pass
            finally:
                self.publish()

    def close(self) -> None:
        """Wait until every edit has reached the files."""
        self._writer.shutdown()
