"""The outcome of a solve, as plain data that can be saved."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, TypeAlias

from trajopt.bounds import Gap
from trajopt.core.diagnostics import (
    Candidate,
    Convergence,
    Obstruction,
    OptimizerRun,
    RankedSlot,
    Search,
)
from trajopt.core.display import Displayable
from trajopt.core.path import Path
from trajopt.core.trajectory import Trajectory
from trajopt.core.verdict import OWN, Verdict
from trajopt.costs import Cost
from trajopt.problem.obstacles import shape_of
from trajopt.problem.problem import Problem
from trajopt.problem.settings import Effort
from trajopt.problem.timetables import timetable
from trajopt.room import Room, measure_room
from trajopt.scene.scenario import Scenario
from trajopt.wording import bad_input

Status: TypeAlias = Literal["verified", "unoptimized", "no_path", "rejected"]


@dataclass(frozen=True, eq=False, repr=False)
class Result(Displayable):
    """The problem, its status, and whatever the stages finished.

    There is a `trajectory`, with `metrics`, only if the verifier passed it. `path` is its warm
    start. `message` says why a status is not `verified`, or gives a caveat. `iterations` has the
    keys `search` and `optimize`, which is the sum of each solver's: `banded` and `ipopt`.
    `seconds` has `search`, `optimize`, `verify` and `total`. `effort` is that of the pass that
    gave this result, and `optimizer` what that pass worked with. `own_terms` names the cost terms
    that were passed in from Python, and `formulas` has them and the constraints in LaTeX.
    `ranking` is filled when the goal is a choice of slots.
    `bound` is a cost that no trajectory can beat, if one is proved.
    `cut_short` means that `time_limit` stopped the work, so a better answer may exist.
    `obstruction` is set only if it is proved that no trajectory exists.
    `provenance` is the digest of the problem, own terms and code that made this result.
    A notebook shows a result as its picture and a summary.
    """

    problem: Problem
    status: Status
    message: str = ""
    trajectory: Trajectory | None = None
    verdict: Verdict | None = None
    metrics: dict[str, float | None] = field(default_factory=dict)
    path: Path | None = None
    search: Search | None = None
    candidates: tuple[Candidate, ...] = ()
    convergence: Convergence | None = None
    ranking: tuple[RankedSlot, ...] = ()
    cut_short: bool = False
    obstruction: Obstruction | None = None
    own_terms: tuple[str, ...] = ()
    iterations: dict[str, int] = field(default_factory=dict)
    seconds: dict[str, float] = field(default_factory=dict)
    versions: dict[str, str] = field(default_factory=dict)
    provenance: str = ""
    effort: Effort | None = None
    optimizer: OptimizerRun | None = None
    formulas: dict[str, str] = field(default_factory=dict)
    bound: float | None = None

    @property
    def seed(self) -> int:
        return self.problem.seed

    @property
    def scenario(self) -> Scenario:
        """The problem's scenario. A free start has the heading that was chosen."""
        scenario = self.problem.scenario
        return scenario if self.trajectory is None else scenario.facing(self.trajectory.theta[0])

    @property
    def gap(self) -> Gap | None:
        """How far the cost is from the `bound`, if there is one."""
        if self.bound is None:
            return None
        return Gap.between(Cost(self.problem.weights).total(self.metrics), self.bound)

    @cached_property
    def room(self) -> Room | None:
        """The swept area and width, and the distance to each named obstacle, of the trajectory."""
        return measure_room(self.scenario, self.trajectory) if self.trajectory else None

    @property
    def chosen_slot(self) -> str | None:
        """The winner of a choice of slots, if there was one."""
        return next((entry.slot for entry in self.ranking if entry.outcome == "chosen"), None)

    @property
    def own_constraints(self) -> tuple[str, ...]:
        """The names of the constraints that were passed in from Python."""
        checks = (check.name for check in self.verdict.checks) if self.verdict else ()
        names = (name for name in (*self.formulas, *checks) if name not in self.own_terms)
        return tuple(dict.fromkeys(n.removeprefix(OWN) for n in names if n.startswith(OWN)))

    def as_obstacle(self, delay: float = 0.0) -> dict[str, Any]:
        """Give this car, with its shape and motion, as an entry of another problem's `obstacles`.

        Args:
            delay: How long (s) after the other car's start this one starts.

        Raises:
            ProblemError: The result has no trajectory.
        """
        if self.trajectory is None:
            raise bad_input("solving.no_trajectory", self.problem.name)
        rows = timetable(self.trajectory.t + delay, self.trajectory.poses)
        return {"name": self.problem.name, **shape_of(self.problem.scenario.car), "motion": rows}

    def __repr__(self) -> str:
        return f"Result({self.problem.name!r}, status={self.status!r}, metrics={self.metrics})"
