"""The program of a worker process: read a job, run it, answer, until the input ends."""

import faulthandler
import os
import pickle
import sys

from trajopt.errors import ProblemError
from trajopt.problem import Problem
from trajopt.studies.jobs import CRASHED, INVALID, Outcome, context_of


def serve() -> None:
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what a solver or a user's term prints must not mix with the answers
    while True:
        try:
            order, timeout = pickle.load(sys.stdin.buffer)
        except EOFError:
            return
        # The study ends a job that hangs. This is for when the study itself was killed.
        faulthandler.dump_traceback_later(2 * timeout, exit=True)
        outcome = _carry_out(order)
        faulthandler.cancel_dump_traceback_later()
        try:
            pickle.dump(outcome, answers)
            answers.flush()
        except OSError:  # the study is gone
            os._exit(1)


def _carry_out(order: bytes) -> Outcome:
    try:
        context, task, data, terms, donors, arguments = pickle.loads(order)
        if context != context_of(terms):
            message = (
                "this worker has other code than the study: trajopt, CasADi or a cost term "
                "differs. Install the same everywhere, and restart Python"
            )
            return Outcome({"status": CRASHED, "message": message})
        outcome: Outcome = task(Problem.from_data(data), terms, *donors, **arguments)
    except ProblemError as error:
        return Outcome({"status": INVALID, "message": str(error)})
    except Exception as error:
        return Outcome({"status": CRASHED, "message": f"{type(error).__name__}: {error}"})
    return outcome


if __name__ == "__main__":
    serve()
