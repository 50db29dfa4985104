"""What the proofs share: the scene about the start, the goals, and the verifier's tolerances."""

import math
from typing import TypeAlias

import numpy as np
import shapely
from numpy.typing import ArrayLike
from shapely.geometry.base import BaseGeometry

from trajopt.core.diagnostics import Obstruction, ObstructionKind
from trajopt.core.geometry import Array, Pose, place
from trajopt.scene.scenario import Scenario, SlotChoice, SlotGoal
from trajopt.scene.surroundings import Surroundings, point_text
from trajopt.verification.tolerances import ANGLE, Tolerances

Goal: TypeAlias = Pose | SlotGoal


class Site:
    """Shapes are measured from the start. "The centre" is that of the body's inscribed disc."""

    def __init__(self, scenario: Scenario) -> None:
        self.scenario, self.around = scenario, Surroundings(scenario)
        self.centre, self.radius = scenario.car.inscribed_disc
        goal = scenario.goal
        goals = goal.options if isinstance(goal, SlotChoice) else (goal,)
        self.goals = sorted(goals, key=lambda goal: math.hypot(*self.destination(goal)))
        self.start = self.centre_at(scenario.start)

    def slack(self, reach: float) -> float:
        """How far the verifier lets a point of the body stray, `reach` from the rear axle."""
        tolerances = Tolerances.of(self.scenario.car)
        return tolerances.position + tolerances.clearance + ANGLE * reach

    def destination(self, goal: Goal) -> Array:
        """The slot's centre, or the position of a pose goal."""
        spot = goal.slot if isinstance(goal, SlotGoal) else goal
        return np.subtract([spot.x, spot.y], self.around.origin)

    def centre_at(self, pose: Pose) -> shapely.Point:
        x, y = pose[:2] - self.around.origin
        return shapely.Point(place([self.centre], (x, y, pose.theta))[0])

    def ending(self, goal: Goal) -> BaseGeometry:
        """Holds every place where the centre may end."""
        if isinstance(goal, Pose):
            return self.centre_at(goal)
        slot = shapely.Polygon(goal.slot.corners - self.around.origin)
        return slot.buffer(self.slack(0) - goal.margin - self.radius, join_style="mitre")

    def obstruction(self, kind: ObstructionKind, at: ArrayLike, **values: str) -> Obstruction:
        """A finding at the point `at`, with the `values` that its wording names."""
        x, y = (round(value, 4) for value in (np.ravel(at) + self.around.origin).tolist())
        values["place"] = point_text(self.scenario.car, x, y)
        return Obstruction(x, y, "", kind, values)
