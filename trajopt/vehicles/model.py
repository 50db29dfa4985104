"""What every vehicle model offers. The verifier has its own models, which are written apart.

A model's formulas take `xp`, which is numpy for numbers and casadi for symbols.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol


class Channel(NamedTuple):
    """A state or a control: its column in a trajectory, its SI unit and its symbol in LaTeX."""

    name: str
    unit: str
    symbol: str

    @property
    def scales_with_size(self) -> bool:
        """Whether it is ten times smaller for a 1:10 model, as a length is and an angle is not."""
        return self.unit.startswith("m")


POSE = (Channel("x", "m", "x"), Channel("y", "m", "y"), Channel("theta", "rad", r"\theta"))
SPEED = Channel("v", "m/s", "v")
STEERING = Channel("delta", "rad", r"\delta")
ACCELERATION = Channel("a", "m/s^2", "a")
STEERING_RATE = Channel("omega", "rad/s", r"\omega")
JERK = Channel("jerk", "m/s^3", "j")


class Twist(NamedTuple):
    """A body's velocity in its own axes: forward and to the left (m/s), and turning (rad/s)."""

    forward: Any
    sideways: Any
    yaw: Any


class BodyMotion(NamedTuple):
    """Where a rigid body's origin is, which way the body faces, and how it moves."""

    x: Any
    y: Any
    theta: Any
    twist: Twist


class Bodies(Protocol):
    """Rigid bodies whose motions follow from a vehicle's state."""

    def __hash__(self) -> int: ...

    @property
    def wheelbase(self) -> float: ...

    def body_motions(self, state: Any, xp: Any) -> Sequence[BodyMotion]: ...


class VehicleModel(Protocol):
    """A vehicle that is driven by its speed `v` and its steering angle `delta`.

    A `state` is anything with an attribute for each of `states`, such as a `Trajectory`.
    Models are hashable, as derivatives are cached by model.
    """

    @property
    def wheelbase(self) -> float:
        """Of the steered unit (m). It is the scale of every length in the algorithms."""

    @property
    def configuration(self) -> tuple[Channel, ...]:
        """The states that place every body: the pose first, then any joints."""

    @property
    def formulas(self) -> tuple[str, ...]:
        """The `rates` in LaTeX, for the report and the figures."""

    def __hash__(self) -> int: ...

    def twist(self, v: Any, delta: Any, xp: Any) -> Twist:
        """How the steered unit moves."""

    def rates(self, state: Any, xp: Any) -> Sequence[Any]:
        """The time derivative of each state of the `configuration`."""

    def step(self, state: Any, v: Any, delta: Any, seconds: Any, xp: Any) -> Sequence[Any]:
        """The `configuration` after one short step from `state`, to fourth order.

        `v` and `delta` each hold three values: at the step's start, its middle and its end.
        """

    def body_motions(self, state: Any, xp: Any) -> Sequence[BodyMotion]:
        """One for each of the car's `units`."""


def states_of(model: VehicleModel, continuous_acceleration: bool = False) -> tuple[Channel, ...]:
    """The states, in order. Where acceleration is continuous it is a state, and jerk a control."""
    return (*model.configuration, SPEED, STEERING, *[ACCELERATION] * continuous_acceleration)


def controls_of(continuous_acceleration: bool = False) -> tuple[Channel, Channel]:
    """The control of the speed, and that of the steering."""
    return JERK if continuous_acceleration else ACCELERATION, STEERING_RATE


def simpson(values: Sequence[Any], seconds: Any) -> Any:
    """The integral over a step, from the values at its start, its middle and its end."""
    return seconds * (values[0] + 4 * values[1] + values[2]) / 6
