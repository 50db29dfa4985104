"""What one solve works on, and its record of the time, the iterations and the verdicts."""

import math
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

from trajopt.bounds import CLOSED
from trajopt.core.deadline import Deadline
from trajopt.core.diagnostics import Obstruction, Search
from trajopt.core.path import Path
from trajopt.core.trajectory import Trajectory
from trajopt.core.verdict import Verdict
from trajopt.costs import Cost
from trajopt.motion.metrics import measure
from trajopt.optimization import Optimized
from trajopt.problem.settings import Settings
from trajopt.scene.scenario import Scenario
from trajopt.verification import verify_trajectory

WarmStarts = Sequence[Path | Trajectory]
STAGES = ("search", "optimize", "verify")


class Batch(NamedTuple):
    """Warm starts that are optimized together. `origins` name the trajectories among them.

    `known` is an answer that has passed already, and must be beaten. If nothing passes, each of
    `paths` is driven with stops to steer, and `failure` may say why the optimizer had no chance.
    """

    starts: WarmStarts | None = None
    paths: Sequence[Path] = ()
    origins: Sequence[str] = ()
    known: Optimized | None = None
    failure: str = ""
    persist: bool = True  # whether to spend long on starts that fail at first


@dataclass
class Task:
    """A scenario with one goal. A `judge` takes the place of the verifier's verdict on it alone."""

    scenario: Scenario
    cost: Cost
    settings: Settings
    deadline: Deadline
    judge: Callable[[Trajectory], Verdict] | None = None
    seconds: dict[str, float] = field(default_factory=lambda: dict.fromkeys(STAGES, 0.0))
    iterations: Counter[str] = field(default_factory=Counter)  # of each solver
    search: Search | None = field(default=None, init=False)
    obstruction: Obstruction | None = field(default=None, init=False)
    bound: float | None = field(default=None, init=False)
    verdicts: dict[Trajectory, Verdict] = field(default_factory=dict, init=False)

    @property
    def good_enough(self) -> float:
        """A cost so near to the `bound` that no other manoeuvre need be tried."""
        return -math.inf if self.bound is None else self.bound / (1 - CLOSED)

    @contextmanager
    def timed(self, stage: str) -> Iterator[None]:
        """Add the block's time to this stage, less any time that another stage counts in it."""
        began = time.perf_counter() - sum(self.seconds.values())
        yield
        self.seconds[stage] += time.perf_counter() - sum(self.seconds.values()) - began

    def passes(self, trajectory: Trajectory) -> bool:
        """Verify a trajectory, and keep its verdict."""
        if trajectory not in self.verdicts:
            with self.timed("verify"):
                self.verdicts[trajectory] = (
                    self.judge(trajectory)
                    if self.judge
                    else verify_trajectory(self.scenario, trajectory)
                )
        return self.verdicts[trajectory].passed

    def metrics(self, trajectory: Trajectory) -> dict[str, float | None]:
        """Measure a trajectory. Its clearance is known if it has been verified."""
        return measure(
            self.scenario, trajectory, self.verdicts.get(trajectory), self.cost.own_terms
        )

    def cost_of(self, trajectory: Trajectory) -> float:
        return self.cost.total(self.metrics(trajectory))
