"""The program of a worker process: read a job, run it, answer, until the input ends."""

import faulthandler
import logging
import os
import pickle
import platform
import sys
from typing import Any, BinaryIO

from trajopt.errors import ProblemError
from trajopt.problem.problem import Problem
from trajopt.studies.engine.jobs import CRASHED, INVALID, Outcome, context_of
from trajopt.studies.engine.processes import COMPILE_ALLOWANCE, COMPILING, PYTHON, UnfitWorker
from trajopt.wording import Message, bad_value, message_of


class _Answers(logging.Handler):
    """The pipe to the study. As a log handler, it also says when a job has to compile."""

    def __init__(self, pipe: BinaryIO) -> None:
        super().__init__()
        self.pipe, self.timeout = pipe, 0.0

    def send(self, answer: object) -> None:
        try:
            pickle.dump(answer, self.pipe)
            self.pipe.flush()
        except OSError:  # the study is gone
            os._exit(1)

    def emit(self, record: logging.LogRecord) -> None:
        faulthandler.dump_traceback_later(2 * (self.timeout + COMPILE_ALLOWANCE), exit=True)
        self.send(COMPILING)


def serve() -> None:
    """Run the jobs that arrive on standard input, and answer on standard output."""
    answers = _Answers(os.fdopen(os.dup(1), "wb"))
    os.dup2(2, 1)  # what a solver or a user's term prints must not mix with the answers
    log = logging.getLogger("trajopt.compiling")
    log.setLevel(logging.INFO)
    log.addHandler(answers)
    while True:
        try:
            order, answers.timeout = pickle.load(sys.stdin.buffer)
        except EOFError:
            return
        # The study ends a job that hangs. This is for when the study itself was killed.
        faulthandler.dump_traceback_later(2 * answers.timeout, exit=True)
        outcome = _carry_out(order)
        faulthandler.cancel_dump_traceback_later()
        answers.send(outcome)


def _carry_out(order: bytes) -> Outcome | UnfitWorker:
    try:
        task, data, own, donors, arguments = _unpack(order)
    except Exception as error:  # the study could run all this, so the fault lies here
        return UnfitWorker(
            Message("running.worker_cannot_run", node=platform.node(), reason=message_of(error))
        )
    try:
        outcome: Outcome = task(Problem.from_data(data), own, *donors, **arguments)
    except ProblemError as error:
        return Outcome({"status": INVALID, "message": message_of(error)})
    except Exception as error:
        return Outcome({"status": CRASHED, "message": f"{type(error).__name__}: {error}"})
    return outcome


def _unpack(order: bytes) -> tuple[Any, ...]:
    """The parts of a job. Raises if this process would not compute what the study would."""
    python, job = pickle.loads(order)
    if python != PYTHON:  # checked first, as another Python's functions may crash this one
        raise bad_value("running.worker_python", theirs=PYTHON, ours=python)
    context, task, data, own, donors, arguments = pickle.loads(job)
    if context != context_of(own):
        raise bad_value("running.worker_differs")
    return task, data, own, donors, arguments


if __name__ == "__main__":
    serve()
