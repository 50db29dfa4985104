"""Options of the algorithms. None of them changes what counts as a valid trajectory."""

from typing import Literal, TypeAlias

from pydantic import Field

from trajopt.problem.schema import Length, Schema

Effort: TypeAlias = Literal["quick", "normal", "thorough"]
SolverName: TypeAlias = Literal["auto", "ipopt"]
PlannerName: TypeAlias = Literal[
    "rrt-star",
    "rrt",
    "rrt-connect",
    "hybrid-astar",
    "reeds-shepp",
    "dubins",
    "curve-repair",
    "geometric",
]


class SearchSettings(Schema):
    """The `[search]` table."""

    max_iterations: int = Field(default=30_000, ge=1, le=1_000_000, strict=True)
    """The search gives up after this many iterations without a path."""
    improving_iterations: int | None = Field(default=None, ge=0, le=100_000, strict=True)
    """RRT* goes on for this many after its first path; by default it follows `effort`."""
    step: Length | None = None
    """The longest extension of a tree (m). By default it follows the car's size and the scene's."""
    goal_bias: float = Field(default=0.05, ge=0, le=1, strict=True)
    """The share of samples that are the other tree's root, or the goal."""


class OptimizerSettings(Schema):
    """The `[optimizer]` table."""

    max_iterations: int = Field(default=300, ge=1, le=10_000, strict=True)
    """For each NLP."""
    solver: SolverName = "auto"
    """With "auto", IPOPT solves the final NLP, and trajopt's banded solver those before it."""


class Settings(Schema):
    """The fields of a problem file that steer the algorithms."""

    planner: PlannerName = "rrt-star"
    effort: Effort = "normal"
    seed: int = Field(default=0, ge=0, lt=2**32, strict=True)
    time_limit: float = Field(default=600.0, gt=0, le=1e6, strict=True)
    """Seconds for one solve. At the limit it gives its best verified answer so far."""
    optimize: bool = Field(default=True, strict=True)
    search: SearchSettings = SearchSettings()
    optimizer: OptimizerSettings = OptimizerSettings()
