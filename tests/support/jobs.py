"""Quick tasks for the engine's workers, and what the tests of studies share."""

import os
import time
from pathlib import Path

import numpy as np

from tests.support.examples import example
from trajopt.core.trajectory import Trajectory
from trajopt.studies.engine.jobs import Outcome


def quick(name="parallel", fields=None):
    return example(
        name, {"effort": "quick", "cost": "careful", "goal.centred": False, **(fields or {})}
    )


def untimed(rows):
    return [{k: v for k, v in row.items() if "seconds" not in k} for row in rows]


class Tally:
    """A `progress` callback that counts the jobs that really ran."""

    def __init__(self):
        self.jobs = 0

    def __call__(self, stage, done, total):
        self.jobs += done > 0


def bulky(problem, terms, number):
    """Answers with 100 kB."""
    return Outcome({"status": "verified"}, Trajectory(*np.full((8, 1600), float(number))))


def echo(problem, terms, trap="", fate=""):
    """Meets its `fate` once, if the file `trap` exists."""
    print("a task may print")
    if trap and Path(trap).exists():
        Path(trap).unlink()
        if fate == "exit":
            os._exit(9)
        if fate == "hang":
            time.sleep(600)
        raise ZeroDivisionError("a fault in the task")
    return Outcome({"status": "verified", "clearance": problem.clearance})
