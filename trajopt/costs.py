"""Cost terms and presets. Each running cost is written once, for numbers and for symbols."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeAlias

from trajopt.core.formulas import Motion

if TYPE_CHECKING:
    from trajopt.scene.scenario import Scenario
    from trajopt.vehicles.car import Car


RunningCost: TypeAlias = Callable[[Motion, Any], Any]
"""The integrand of a cost, from the motion and `xp`, which is numpy or casadi, for `xp.sin`."""

ZONE_PENALTY = "zone_penalty"
PLAIN_CHANGES = 2  # of gear, as in a three-point turn; each further one is a shuffle


class Term(NamedTuple):
    """One term of a cost, which is also a metric of every result.

    `symbol` and `definition` are LaTeX. `unit` is the one that it is shown in, to so many
    `decimals`. Summaries list the terms of a `group` together. The wording has the term's name.
    A term that is no integral of the motion has no `integrand`.
    """

    symbol: str
    definition: str
    unit: str
    decimals: int
    group: Literal["headline", "effort", "manner", "other"]
    integrand: RunningCost | None = None


def over_time(integrand: str) -> str:
    """Give the integral over the whole motion, in LaTeX."""
    return rf"\int_0^T {integrand} \,\mathrm{{d}}t"


TERMS: dict[str, Term] = {
    "time": Term("T", "T", "s", 2, "headline", lambda m, xp: 1.0),
    "length": Term("S", over_time("|v|"), "m", 2, "headline", lambda m, xp: m.speed),
    "bending": Term(
        r"J_\mathrm{b}",
        over_time(r"\delta^2 |v|"),
        "rad²·m",
        3,
        "headline",
        lambda m, xp: m.delta**2 * m.speed,
    ),
    "reverse": Term(
        r"S_\mathrm{r}",
        over_time(r"\max(-v, 0)"),
        "m",
        2,
        "manner",
        lambda m, xp: (m.speed - m.v) / 2,
    ),
    "steering": Term(
        r"J_\delta", over_time(r"\delta^2"), "rad²·s", 3, "other", lambda m, xp: m.delta**2
    ),
    "steering_rate": Term(
        r"J_\omega", over_time(r"\omega^2"), "rad²/s", 3, "effort", lambda m, xp: m.omega**2
    ),
    "steering_travel": Term(
        r"\Delta", over_time(r"|\omega|"), "°", 0, "effort", lambda m, xp: m.steering_speed
    ),
    "acceleration": Term("J_a", over_time("a^2"), "m²/s³", 3, "effort", lambda m, xp: m.a**2),
    "jerk": Term("J_j", over_time("j^2"), "m²/s⁵", 3, "other", lambda m, xp: m.jerk**2),
    "comfort": Term(
        r"J_\mathrm{c}",
        over_time(r"v^2 \omega^2"),
        "m²·rad²/s³",
        3,
        "other",
        lambda m, xp: (m.v * m.omega) ** 2,
    ),
    "proximity": Term(  # its code is `Comfort.proximity_rate`
        r"J_\mathrm{p}",
        over_time(r"\max(1 - d / d_\mathrm{c}, 0)^2 (|v| / v_\mathrm{w} + v^4 / v_\mathrm{w}^4)"),
        "s",
        3,
        "manner",
    ),
    "offset": Term(  # its code is `offset_parts`
        r"J_\mathrm{o}",
        r"|e_x| + 3 |e_y| + (L_\mathrm{r} + L + L_\mathrm{f}) |\sin e_\theta|",
        "m",
        3,
        "manner",
    ),
    ZONE_PENALTY: Term(  # its code is `motion.zone_distances`
        r"J_\mathrm{z}", over_time(r"\sum_i c_i \chi_i |v|"), "", 3, "manner"
    ),
    "gear_changes": Term(r"N_\mathrm{g}", r"N_\mathrm{g}", "", 0, "headline"),
    "shuffles": Term(
        r"N_\mathrm{s}", rf"\max(N_\mathrm{{g}} - {PLAIN_CHANGES}, 0)", "", 0, "other"
    ),
}
RUNNING_COSTS = {name: term.integrand for name, term in TERMS.items() if term.integrand}


def terms_in(*groups: str) -> list[str]:
    """Give the names of the terms in these groups, one group after another."""
    return [name for group in groups for name, term in TERMS.items() if term.group == group]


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
    "careful": {
        "steering": 5,
        "steering_rate": 0.2,
        "time": 0.15,
        "acceleration": 0.6,
        "proximity": 1.4,
        "reverse": 0.2,
        "offset": 3,
        "gear_changes": 1,
    },
    "min-steering": {
        "bending": 1,
        "steering_rate": 0.02,
        "acceleration": 0.02,
        "time": 0.005,
        "length": 0.005,
        "offset": 0.001,
        "gear_changes": 0.15,
        "shuffles": 2,
    },
    "min-time": {"time": 1, "steering_rate": 0.01, "offset": 0.001},
    "min-length": {"length": 1, "time": 0.01, "steering_rate": 0.01, "offset": 0.001},
    "min-travel": {"steering_travel": 1, "time": 0.01, "steering_rate": 0.01, "offset": 0.01},
    "min-energy": {"acceleration": 1, "time": 0.01, "steering_rate": 0.01, "offset": 0.00002},
    "smooth": {"steering_rate": 1, "jerk": 1, "time": 0.1, "offset": 0.0002},
    "tpcap": {"time": 100, "acceleration": 5, "comfort": 5, "steering": 10},
}
MEASURES = {
    "min-steering": "bending",
    "min-time": "time",
    "min-length": "length",
    "min-travel": "steering_travel",
    "min-energy": "acceleration",
}
"""The term that each preset is named after. The other presets are blends."""


@dataclass(frozen=True)
class Cost:
    """Weights of the built-in terms, plus the user's own terms, each with weight 1."""

    weights: Mapping[str, float]
    own_terms: Mapping[str, RunningCost] = field(default_factory=dict)

    def weight(self, term: str) -> float:
        return float(self.weights.get(term, 0.0))

    def of_gears(self, changes: int) -> float:
        """What so many changes of gear cost."""
        shuffles = max(changes - PLAIN_CHANGES, 0)
        return self.weight("gear_changes") * changes + self.weight("shuffles") * shuffles

    def needs_continuous_acceleration(self, car: "Car") -> bool:
        """Whether acceleration may not step, because jerk has a limit or a weight."""
        return car.max_jerk is not None or self.weight("jerk") > 0

    def total(self, metrics: Mapping[str, float | None]) -> float:
        """The cost of a trajectory with these metrics."""
        weights = {**self.weights, **dict.fromkeys(self.own_terms, 1.0)}
        return sum(weight * (metrics[term] or 0.0) for term, weight in weights.items())
