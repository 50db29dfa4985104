"""Whether a vehicle can drive round between two circles, as Directive 96/53/EC asks.

Annex I, 1.5: a vehicle must be able to turn within a ring of 12.50 m and 5.30 m. The turn here is
a steady one, which is where a trailer cuts in most.
"""

from collections.abc import Callable
from dataclasses import replace

from trajopt.vehicles.car import Car
from trajopt.vehicles.off_tracking import Circling, circling

OUTER, INNER = 12.5, 5.3  # m


def corridor_turn(car: Car) -> Circling | None:
    """Give the widest steady turn that stays inside the outer circle; `None` if none does.

    The vehicle passes if that turn's `inner` radius is `INNER` or more.
    """

    def is_too_wide(steering: float) -> bool:
        turn = circling(car, steering)
        return turn is not None and turn.outer > OUTER

    if is_too_wide(car.max_steering):
        return None
    return circling(car, _edge(is_too_wide, 0.0, car.max_steering, 1e-6)[1])


def passes(car: Car) -> bool:
    """Tell whether the vehicle can turn between the two circles."""
    turn = corridor_turn(car)
    return turn is not None and turn.inner >= INNER


def longest_trailer(car: Car) -> float | None:
    """Give the longest `wheelbase` (m) of the last trailer that passes; `None` if none does.

    Its axle moves along its body, which grows only if the axle would leave it.
    """
    *ahead, last = car.trailers
    behind = last.wheelbase + last.rear_overhang

    def passes_with(wheelbase: float) -> bool:
        moved = last._replace(wheelbase=wheelbase, rear_overhang=max(behind - wheelbase, 0.0))
        return passes(replace(car, trailers=(*ahead, moved)))

    tries = (share * last.wheelbase for share in (1, 0.75, 0.5))
    short = next((one for one in tries if one > -last.front_overhang and passes_with(one)), None)
    return short and _edge(passes_with, short, OUTER, 2e-4)[0]


def _edge(
    holds: Callable[[float], bool], low: float, high: float, tolerance: float
) -> tuple[float, float]:
    """Narrow a range at whose `low` end a test holds, and at whose `high` end it does not."""
    while high - low > tolerance:
        middle = (low + high) / 2
        low, high = (middle, high) if holds(middle) else (low, middle)
    return low, high
