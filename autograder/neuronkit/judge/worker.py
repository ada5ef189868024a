"""A worker process: it is sent an assignment, and then judges one piece of work after another."""

import contextlib
import gc
import os
import signal
import sys
import traceback
from multiprocessing.connection import Connection
from types import FrameType
from typing import TYPE_CHECKING

from neuronkit.model.errors import AuthorError, KitError, UserError
from neuronkit.model.records import Judgement, Result
from neuronkit.sandbox.sandbox import Sandbox

if TYPE_CHECKING:
    from neuronkit.judge.judging import Judge


def main() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if sys.platform == "linux":
        # A child's every reply would otherwise interrupt it to wake this process. Children inherit the policy.
        with contextlib.suppress(OSError):
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
    connection = Connection(int(sys.argv[1]))
    with contextlib.suppress(KeyboardInterrupt, EOFError, ConnectionError), contextlib.ExitStack() as stack:
        try:
            assignment, unconfined = connection.recv()
            sandbox = stack.enter_context(contextlib.closing(Sandbox(assignment, unconfined=unconfined)))
            # Imported only now, so that the zygote starts up meanwhile.
            from neuronkit.judge.judging import Judge
            from neuronkit.judge.reference import ReferenceSolution
            from neuronkit.judge.suites import with_suites

            reference = stack.enter_context(contextlib.closing(ReferenceSolution(assignment)))
            with_suites(reference, lambda suites: _serve(connection, Judge(suites, sandbox, stack)))
        except KitError as error:
            connection.send(error)
        finally:
            signal.signal(signal.SIGTERM, signal.SIG_IGN)  # Clearing up must not be cut short.


def _serve(connection: Connection, judge: Judge) -> None:
    def give_up(number: int, frame: FrameType | None) -> None:
        # Sent from here, since the code that is stuck may catch whatever is raised in it, and go on to a score.
        place = f", in {frame.f_code.co_filename}, line {frame.f_lineno}" if frame else ""
        connection.send(
            Result(Judgement("grader_error", f"The grader itself took too long over this submission{place}."))
        )
        raise KeyboardInterrupt

    signal.signal(signal.SIGPROF, give_up)
    connection.send(None)
    while True:
        work = connection.recv()
        signal.setitimer(signal.ITIMER_PROF, judge.own_seconds)
        try:
            result = judge.judge(work)
            signal.setitimer(signal.ITIMER_PROF, 0)
            connection.send(result)
        except UserError:
            raise
        except Exception as error:
            message = (
                f"The assignment's own files are at fault. {error}" if isinstance(error, AuthorError) else str(error)
            )
            if not isinstance(error, KitError):
                message = "The grader failed.\n" + "".join(traceback.format_exception(error)[-3:])
            connection.send(Result(Judgement("grader_error", message)))
            return  # What went wrong may have left something behind, so the next student gets a new worker.


if __name__ == "__main__":
    gc.set_threshold(50_000)
    main()
    os._exit(0)  # All is cleared up, and the caller is waiting: skip the interpreter's slow shutdown.
