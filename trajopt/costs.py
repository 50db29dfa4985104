"""Cost terms and presets. Each running cost is written once, for numbers and for symbols."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from trajopt.core.formulas import Motion

if TYPE_CHECKING:
    from trajopt.scene.scenario import Scenario
    from trajopt.vehicles.car import Car


RunningCost: TypeAlias = Callable[[Motion, Any], Any]
"""The integrand of a cost, from the motion and `xp`, which is numpy or casadi, for `xp.sin`."""

RUNNING_COSTS: dict[str, RunningCost] = {
    "time": lambda motion, xp: 1.0,
    "length": lambda motion, xp: motion.speed,
    "reverse": lambda motion, xp: (motion.speed - motion.v) / 2,
    "steering": lambda motion, xp: motion.delta**2,
    "steering_rate": lambda motion, xp: motion.omega**2,
    "steering_travel": lambda motion, xp: motion.steering_speed,
    "acceleration": lambda motion, xp: motion.a**2,
    "jerk": lambda motion, xp: motion.jerk**2,
    "comfort": lambda motion, xp: (motion.v * motion.omega) ** 2,
}
TERMS = (*RUNNING_COSTS, "proximity", "offset", "gear_changes")

WALKING_PACE = 0.7  # widths of the vehicle each second: about 1.3 m/s for a car
OFFSET_FACTORS = (1, 3, 2)  # a car that stands aside or askew looks worse than one that is short


class Comfort(NamedTuple):
    """The scales of `proximity`: the comfortable clearance (m) and a walking pace (m/s)."""

    clearance: Any
    pace: Any

    @classmethod
    def of(cls, scenario: "Scenario") -> "Comfort":
        return cls(max(scenario.comfortable_clearance, 1e-9), WALKING_PACE * scenario.car.width)

    def proximity_rate(self, room: Any, speed: Any) -> Any:
        """The integrand of `proximity`, with `room` from everything, up to the clearance.

        Its first part counts each metre, and makes the car give room. Its second makes it slow.
        """
        return (1 - room / self.clearance) ** 2 * (speed / self.pace + (speed / self.pace) ** 4)


def offset_parts(middle: Any, length: Any, pose: Any, xp: Any) -> list[Any]:
    """Signed distances (m) whose sizes add up to `offset`, for a car of this `length` at `pose`.

    They measure how far it is along and across from the `middle` pose, and how far askew.
    """
    x, y, cos, sin = (
        pose.x - middle.x,
        pose.y - middle.y,
        xp.cos(middle.theta),
        xp.sin(middle.theta),
    )
    parts = x * cos + y * sin, y * cos - x * sin, length / 2 * xp.sin(pose.theta - middle.theta)
    return [factor * part for factor, part in zip(OFFSET_FACTORS, parts, strict=True)]


# The small weights on time and steering rate make each problem well posed and its answer smooth.
# That on offset picks the middle of the slot from among equally good ends.
PRESETS: dict[str, dict[str, float]] = {
    "min-steering": {
        "steering": 5,
        "steering_rate": 0.2,
        "time": 0.15,
        "acceleration": 0.6,
        "proximity": 1.4,
        "reverse": 0.2,
        "offset": 3,
        "gear_changes": 1,
    },
    "min-time": {"time": 1, "steering_rate": 0.01, "offset": 0.001},
    "min-length": {"length": 1, "time": 0.01, "steering_rate": 0.01, "offset": 0.001},
    "min-travel": {"steering_travel": 1, "time": 0.01, "steering_rate": 0.01, "offset": 0.01},
    "min-energy": {"acceleration": 1, "time": 0.01, "steering_rate": 0.01, "offset": 0.00002},
    "smooth": {"steering_rate": 1, "jerk": 1, "time": 0.1, "offset": 0.0002},
    "tpcap": {"time": 100, "acceleration": 5, "comfort": 5, "steering": 10},
}


@dataclass(frozen=True)
class Cost:
    """Weights of the built-in terms, plus the user's own terms, each with weight 1."""

    weights: Mapping[str, float]
    own_terms: Mapping[str, RunningCost] = field(default_factory=dict)

    def weight(self, term: str) -> float:
        return float(self.weights.get(term, 0.0))

    def needs_continuous_acceleration(self, car: "Car") -> bool:
        """Whether acceleration may not step, because jerk has a limit or a weight."""
        return car.max_jerk is not None or self.weight("jerk") > 0

    def total(self, metrics: Mapping[str, float | None]) -> float:
        """The cost of a trajectory with these metrics."""
        weights = {**self.weights, **dict.fromkeys(self.own_terms, 1.0)}
        return sum(weight * (metrics[term] or 0.0) for term, weight in weights.items())
