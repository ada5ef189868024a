"""The second step of `grade`: judging, from the store, whatever has no current result."""

import time
from collections import defaultdict
from collections.abc import Collection, Generator, Iterator, Sequence
from contextlib import closing

from neuronkit.gradebook.attempts import Attempt
from neuronkit.gradebook.gradebook import Gradebook
from neuronkit.gradebook.rows import Row
from neuronkit.model.records import Result, Work

_SAVE_EVERY = 0.5  # seconds. Each save waits for the disk, so results that arrive together are saved together.


def to_judge(book: Gradebook, only: Collection[str] = (), *, again: bool = False) -> list[Row]:
    """The rows with no current result or, with `again`, all that have work. `only` narrows the class."""
    rows = [book.row(student) for student in dict.fromkeys(only)] if only else book.snapshot().rows.values()
    return [row for row in rows if row.unjudged or (again and row.attempt.digest)]


def judge(book: Gradebook, rows: Sequence[Row], *, jobs: int | None = None, unconfined: bool = False) -> Generator[Row]:
    """Judge the stored work, saving results and writing pages as they arrive. Close this to stop early."""
    attempts, waiting = dict[str, Attempt](), defaultdict[str, list[str]](list)
    for row in rows:
        for attempt in row.unjudged or [each for each in row.counted.contenders if each.digest]:
            attempts[attempt.work_key] = attempt
            waiting[row.student].append(attempt.work_key)
    if not attempts:
        return
    from neuronkit.judge.pool import cores, judge_all

    if book.results.withdraw(attempts, book.rules):
        book.publish(pages=False)  # so that even a killed run leaves no old score looking fresh

    def works() -> Iterator[tuple[str, Work]]:
        for key, attempt in attempts.items():
            if work := book.attempts.work(attempt):
                yield key, work
        book.publisher.warm_up()

    saver = _ResultSaver(book, attempts, waiting)
    jobs = min(jobs or cores(), len(attempts))
    results = judge_all(book.assignment, works(), jobs=jobs, unconfined=unconfined, on_long_wait=saver.save)
    try:
        with closing(results):
            for key, result in results:
                saver.add(key, result)
                yield from saver.take_finished()
    finally:
        saver.save()
    yield from saver.take_finished()


class _ResultSaver:
    """Saves results a few at a time, and writes the page of each student whose work is then all judged."""

    def __init__(self, book: Gradebook, attempts: dict[str, Attempt], waiting: dict[str, list[str]]) -> None:
        self._book, self._snapshot, self._attempts = book, book.snapshot(), attempts
        self._left = {student: set(keys) for student, keys in waiting.items()}
        self._students = defaultdict(list)
        for student, keys in self._left.items():
            for key in keys:
                self._students[key].append(student)
        self._unsaved: dict[str, Result] = {}
        self._finished: list[Row] = []
        self._saved_at = 0.0

    def add(self, key: str, result: Result) -> None:
        self._unsaved[key] = result
        if time.monotonic() - self._saved_at > _SAVE_EVERY:
            self.save()

    def take_finished(self) -> list[Row]:
        """The rows that have been finished and saved since this was last asked."""
        finished, self._finished = self._finished, []
        return finished

    def save(self) -> None:
        book, results, finished = self._book, dict(self._unsaved), []
        if not results:
            return
        with book.store.transaction():
            for key, result in results.items():
                book.results.save(self._attempts[key], result, book.rules)
        self._unsaved.clear()
        for key in results:
            for student in self._students[key]:
                self._left[student].discard(key)
                finished += [] if self._left[student] else [book.rejudged(self._snapshot, student)]
        book.publisher.publish_pages(finished, {key: result.display for key, result in results.items()})
        self._finished += finished
        self._saved_at = time.monotonic()
