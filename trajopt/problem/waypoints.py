"""The `[[waypoints]]` tables."""

import math
from collections.abc import Mapping
from typing import ClassVar

from trajopt.core.geometry import Pose
from trajopt.problem.polygons import direction
from trajopt.problem.schema import Coordinate, Degrees, Flag, Length, Schema
from trajopt.problem.start_goal import HEADING_WORDS
from trajopt.scene.goals import PoseGoal, Waypoint

MAX_WAYPOINTS = 100


class Via(Schema):
    """The rear axle comes within `radius` of (x, y), at this heading and at rest if asked."""

    synonyms: ClassVar[Mapping[str, str]] = {
        **HEADING_WORDS,
        **dict.fromkeys(("r", "tolerance", "position_tolerance"), "radius"),
    }

    x: Coordinate
    y: Coordinate
    radius: Length
    heading_deg: Degrees | None = None
    stop: Flag = False

    def waypoint(self, name: str) -> Waypoint:
        pose = Pose(self.x, self.y, direction(self.heading_deg or 0.0))
        play = math.pi if self.heading_deg is None else 0.0
        return Waypoint(name, PoseGoal(pose, play, self.radius), self.stop)
