"""What the proofs share: the scene about the start, the goals, and the verifier's tolerances."""

import math

import numpy as np
import shapely
from numpy.typing import ArrayLike
from shapely.geometry.base import BaseGeometry

from trajopt.core.diagnostics import Obstruction, ObstructionKind
from trajopt.core.geometry import Pose, place
from trajopt.scene.goals import PoseGoal, SingleGoal
from trajopt.scene.scenario import Scenario
from trajopt.scene.surroundings import Surroundings, point_text
from trajopt.verification.tolerances import ANGLE, Tolerances


class Scene:
    """Its scenario is the local one. "The centre" is that of the body's inscribed disc."""

    def __init__(self, scenario: Scenario) -> None:
        self.scenario, self.around = scenario.local, Surroundings(scenario)
        self.centre, self.radius = scenario.car.inscribed_disc
        goals: tuple[SingleGoal, ...] = self.scenario.goal.options
        self.goals = sorted(goals, key=lambda goal: math.hypot(*goal.destination))
        self.start = self.centre_at(self.scenario.start)

    def slack(self, reach: float) -> float:
        """How far the verifier lets a point of the body stray, `reach` from the rear axle."""
        tolerances = Tolerances.of(self.scenario.car)
        return tolerances.position + tolerances.clearance + ANGLE * reach

    def centre_at(self, pose: Pose) -> shapely.Point:
        return shapely.Point(place([self.centre], pose)[0])

    def ending(self, goal: SingleGoal) -> BaseGeometry:
        """Holds every place where the centre may end."""
        if isinstance(goal, PoseGoal):
            swing = 2 * math.hypot(*self.centre) * math.sin(goal.heading_tolerance / 2)
            reach, centre = goal.position_tolerance + swing, self.centre_at(goal.pose)
            return centre.buffer(1.01 * reach) if reach else centre  # a buffer cuts its arcs short
        slot = shapely.Polygon(goal.slot.corners)
        return slot.buffer(self.slack(0) - goal.margin - self.radius, join_style="mitre")

    def obstruction(self, kind: ObstructionKind, at: ArrayLike, **values: str) -> Obstruction:
        """A finding at the point `at`, with the `values` that its wording names."""
        x, y = (round(value, 4) for value in (np.ravel(at) + self.scenario.origin).tolist())
        values["place"] = point_text(self.scenario.car, x, y)
        return Obstruction(x, y, "", kind, values)
