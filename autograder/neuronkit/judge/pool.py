"""Judging in worker processes. This is the one way in, for the command line, otter and nbgrader alike."""

import contextlib
import os
import queue
import socket
import subprocess
import sys
import threading
from collections.abc import Callable, Generator, Iterable
from multiprocessing.connection import Connection
from typing import Any

from neuronkit.model.assignment import Assignment
from neuronkit.model.errors import GraderError, KitError
from neuronkit.model.records import Judgement, Result, Work
from neuronkit.sandbox import ONE_THREAD
from neuronkit.sandbox.refusal import refuse_on_windows

_WAITING_PER_WORKER = 4
_LONG_WAIT = 0.5  # seconds


class Worker:
    """One worker process, started when it is first needed, and again after any fault."""

    def __init__(self, assignment: Assignment, *, unconfined: bool = False) -> None:
        refuse_on_windows()
        self._greeting = (assignment, unconfined)
        self._running: tuple[subprocess.Popen[bytes], Connection] | None = None
        self._lock = threading.Lock()
        self._closed = False

    def judge(self, work: Work) -> Result:
        connection = self._running[1] if self._running else self._start()
        try:
            connection.send(work)
            result: Result = _receive(connection)
        except EOFError, OSError:
            result = Result(Judgement("grader_error", "The process that judged this submission stopped."))
        if result.judgement.status == "grader_error":
            self._stop()
        return result

    def _start(self) -> Connection:
        environment = os.environ | ONE_THREAD | {"PYTHONOPTIMIZE": ""}
        ours, theirs = socket.socketpair()
        with theirs, self._lock:
            if self._closed:
                raise GraderError("Grading was stopped.")
            # -P keeps the working folder, which may hold a student's numpy.py, off the import path.
            command = [sys.executable, "-P", "-m", "neuronkit.judge.worker", str(theirs.fileno())]
            nothing = subprocess.DEVNULL
            process = subprocess.Popen(
                command,
                stdin=nothing,
                stdout=nothing,
                env=environment,
                pass_fds=[theirs.fileno()],
                start_new_session=True,
            )
            connection = Connection(ours.detach())
            self._running = (process, connection)
        try:
            connection.send(self._greeting)
            _receive(connection)
        except EOFError, OSError:
            self._stop()
            raise GraderError("A grading process could not start.") from None
        except KitError:
            self._stop()
            raise
        return connection

    def _stop(self) -> None:
        with self._lock:
            running, self._running = self._running, None
            if running:
                running[0].terminate()
                running[0].wait()

    def close(self) -> None:
        """Safe from any thread. The worker ends its children before it goes."""
        self._closed = True
        self._stop()


def _receive(connection: Connection) -> Any:
    message = connection.recv()
    if isinstance(message, KitError):
        raise message
    return message


def cores() -> int:
    """How many processors this process may use, which in a container can be far fewer than the machine has."""
    return os.process_cpu_count() or 1


def judge_one(assignment: Assignment, work: Work, unconfined: bool = False) -> Result:
    with contextlib.closing(Worker(assignment, unconfined=unconfined)) as worker:
        return worker.judge(work)


def judge_all[K](
    assignment: Assignment,
    works: Iterable[tuple[K, Work]],
    *,
    jobs: int,
    unconfined: bool = False,
    on_long_wait: Callable[[], None] = lambda: None,
) -> Generator[tuple[K, Result]]:
    """Results as they finish. Closing this ends the workers.

    In the caller's thread, `works` is read lazily, and `on_long_wait` is called when the next result is slow to come.
    """
    waiting: queue.SimpleQueue[tuple[K, Work] | None] = queue.SimpleQueue()
    finished: queue.SimpleQueue[tuple[K, Result] | Exception] = queue.SimpleQueue()
    workers: list[Worker] = []

    def serve(worker: Worker) -> None:
        try:
            while job := waiting.get():
                finished.put((job[0], worker.judge(job[1])))
        except Exception as error:
            finished.put(error)

    def next_result() -> tuple[K, Result]:
        try:
            result = finished.get(timeout=_LONG_WAIT)
        except queue.Empty:
            on_long_wait()
            result = finished.get()
        if isinstance(result, Exception):
            raise result
        return result

    unfinished = 0
    try:
        for job in works:
            waiting.put(job)
            unfinished += 1
            if len(workers) < jobs:
                workers.append(Worker(assignment, unconfined=unconfined))
                threading.Thread(target=serve, args=[workers[-1]], daemon=True).start()
            while unfinished > _WAITING_PER_WORKER * jobs or not finished.empty():
                unfinished -= 1
                yield next_result()
        for _ in range(unfinished):
            yield next_result()
    finally:
        for worker in workers:
            waiting.put(None)
            worker.close()
