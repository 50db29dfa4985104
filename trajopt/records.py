"""What the stages did on the way to a result, kept so that every figure can be redrawn."""

from dataclasses import dataclass, field
from typing import Literal, TypeAlias

import numpy as np

from trajopt.geometry import Array
from trajopt.path import Path

SlotOutcome: TypeAlias = Literal[
    "chosen", "costlier", "unoptimized", "cannot_win", "unsolved", "out_of_time", "out_of_reach"
]


@dataclass(frozen=True, eq=False)
class Search:
    """One run of a planner. `paths` are clear of obstacles, best first; none if it failed.

    Each row of `arcs` (n, 6) is a piece of the explored trees: x, y, θ at its start, signed
    length, curvature, and the tree (0 from the start, 1 from the goal). Each row of `progress`
    (n, 3) is an improvement: iteration, seconds, and the best path's cost in metres.
    """

    planner: str
    paths: tuple[Path, ...]
    iterations: int
    arcs: Array = field(default_factory=lambda: np.empty((0, 6)))
    progress: Array = field(default_factory=lambda: np.empty((0, 3)))
    failure: str = ""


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
    """IPOPT's iterates (n,) for the chosen manoeuvre; `solve` numbers the programs in turn."""

    solve: Array
    cost: Array
    infeasibility: Array
    optimality: Array


@dataclass(frozen=True)
class RankedSlot:
    """One free slot in a choice. `lower_bound` is `None` when the slot is out of reach.

    The cost of an `unoptimized` slot is that of its search path, so the slot may still be the best.
    """

    slot: str
    lower_bound: float | None
    cost: float | None
    outcome: SlotOutcome
