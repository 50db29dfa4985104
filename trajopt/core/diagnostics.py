"""What the stages did on the way to a result, kept so that every figure can be redrawn."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from trajopt.core.columns import Columns
from trajopt.core.geometry import Array
from trajopt.core.path import Path
from trajopt.wording import Message, worded

SlotOutcome: TypeAlias = Literal[
    "chosen", "costlier", "unoptimized", "cannot_win", "unsolved", "out_of_time", "out_of_reach"
]
ObstructionKind: TypeAlias = Literal[
    "narrow_gap",
    "start_closed_off",
    "goal_closed_off",
    "lane_direction",
    "lanes_end",
    "waypoint_unreachable",
    "waypoint_past_goal",
    "tight_turn",
    "no_room_to_turn",
]

NO_ARCS = Columns(("x", "y", "theta", "length", "curvature", "tree"), np.empty((0, 6)))
NO_PROGRESS = Columns(("iteration", "seconds", "cost"), np.empty((0, 3)))


@dataclass(frozen=True)
class Obstruction:
    """What provably makes a problem impossible, and where it is.

    `description` is in English; `kind` and `values` give it in any language. For a choice of
    slots, which are then all out of reach, it is about the nearest `slot`.
    """

    x: float
    y: float
    description: str
    kind: ObstructionKind
    values: dict[str, str]
    slot: str | None = None

    @property
    def reason(self) -> str:
        """The description, as a message."""
        reason = Message(f"obstruction.{self.kind}", **self.values)
        if self.slot is None:
            return reason
        return Message("obstruction.every_slot", slot=self.slot, reason=reason)

    def describe(self, lang: str) -> str:
        """Give the description in a language."""
        return worded(self.reason, lang)

    @property
    def message(self) -> str:
        return Message("solving.no_path_exists", reason=self.reason)


@dataclass(frozen=True)
class NearestPose:
    """Where a failed search came nearest to the goal, and what was left, in metres and radians."""

    x: float
    y: float
    theta: float
    distance: float
    angle: float


@dataclass(frozen=True, eq=False)
class Search:
    """One run of a planner. `paths` are clear of obstacles, best first; none if it failed.

    Each row of `arcs` is a piece of the explored trees: `x`, `y` (m) and `theta` (rad) at its
    start, its signed `length` (m), its `curvature` (1/m), and its `tree` (0 from the start, 1 from
    the goal). Each row of `progress` is an improvement: its `iteration`, the `seconds` until then,
    and the best path's `cost` in metres. With rear steering, `x` and `y` are `Car.pivot` ahead of
    the rear axle. Unless the planner `applies` to this kind of problem, it did not search.
    """

    planner: str
    paths: tuple[Path, ...]
    iterations: int
    arcs: Columns = NO_ARCS
    progress: Columns = NO_PROGRESS
    failure: str = ""
    nearest: NearestPose | None = None
    applies: bool = True


@dataclass(frozen=True)
class Candidate:
    """One manoeuvre that the optimizer tried. `gears` reads like "FRF"; a cost may be unknown."""

    origin: str
    gears: str
    estimated_cost: float | None
    screened_cost: float | None
    refined_cost: float | None
    iterations: int
    outcome: Literal["chosen", "costlier", "failed", "rejected"]


@dataclass(frozen=True, eq=False)
class Convergence:
    """The solvers' iterates (n,) for the chosen manoeuvre; `solve` numbers the NLPs in turn.

    `cost` is each NLP's own objective, which leaves out the price of the gear changes.
    """

    solve: Array
    cost: Array
    infeasibility: Array
    optimality: Array


@dataclass(frozen=True)
class FinalNlp:
    """The last NLP of the chosen manoeuvre, and what IPOPT made of it.

    `status` is IPOPT's own. Unless `solved`, the trajectory is the answer from before this step.
    """

    intervals: int
    variables: int
    constraints: int
    tolerance: float
    iterations: int
    status: str
    solved: bool


@dataclass(frozen=True)
class OptimizerRun:
    """What the optimizer really worked with: the most manoeuvres for each step, and its last NLP.

    With `room`, the distance that the vehicle keeps is a variable at each knot. With
    `own_durations`, each interval's duration is a variable; otherwise each stage's is.
    """

    screened: int
    varied: int
    refined: int
    room: bool
    own_durations: bool
    final: FinalNlp | None = None


@dataclass(frozen=True)
class RankedSlot:
    """One free slot in a choice. `lower_bound` is `None` when the slot is out of reach.

    The cost of an `unoptimized` slot is that of its search path, so the slot may still be the best.
    """

    slot: str
    lower_bound: float | None
    cost: float | None
    outcome: SlotOutcome
