"""Figures that follow from a data sheet. Turning figures are at full lock; lengths are in m."""

import math

from trajopt.vehicles.car import Car


def turning_radii(car: Car) -> dict[str, float]:
    """Of points of the car, from the innermost outward. The wheel's needs the track."""
    radius = car.turning_radius
    radii = {
        "inner side": max(0.0, radius - car.width / 2),
        "rear axle": radius,
        "front axle": math.hypot(radius, car.wheelbase),
    }
    if car.track is not None:
        radii["outer front wheel"] = math.hypot(radius + car.track / 2, car.wheelbase)
    nose = car.wheelbase + car.front_overhang
    return radii | {"outer front corner": math.hypot(radius + car.width / 2, nose)}


def swept_width(car: Car) -> float:
    """Of the ring that the body covers."""
    radii = turning_radii(car)
    tail = car.turning_radius + car.width / 2 + tail_swing(car)
    return max(radii["outer front corner"], tail) - radii["inner side"]


def tail_swing(car: Car) -> float:
    """How far the rear corner swings out beyond the line that the car's side stood on."""
    side = car.turning_radius + car.width / 2
    return math.hypot(side, car.rear_overhang) - side


def one_move_gap(car: Car) -> float:
    """The shortest parallel gap that one reverse move enters, with no clearance.

    The neighbours are as wide as the car. Driving out, the outer front corner must just pass the
    corner of the car ahead: gap = rear overhang + √(corner radius² − inner radius²).
    """
    radii = turning_radii(car)
    ahead = math.sqrt(radii["outer front corner"] ** 2 - radii["inner side"] ** 2)
    return car.rear_overhang + ahead


def switching_angle(car: Car, shift: float) -> float | None:
    """The heading (rad) at which two opposite full-lock arcs meet, to move sideways by `shift`."""
    cosine = 1 - abs(shift) / (2 * car.turning_radius)
    return math.acos(cosine) if cosine >= 0 else None


def distance_to_top_speed(car: Car) -> float:
    """From rest. Under a jerk limit the acceleration rises from zero, and need not fall again."""
    speed, acceleration, jerk = car.max_speed, car.max_acceleration, car.max_jerk
    if jerk is None:
        return speed**2 / (2 * acceleration)
    ramp = min(acceleration / jerk, math.sqrt(2 * speed / jerk))
    gained = jerk * ramp**2 / 2
    return jerk * ramp**3 / 6 + (speed**2 - gained**2) / (2 * acceleration)


def max_curvature_change(car: Car, steering: float) -> float:
    """The limit on dκ/ds (1/m²) at top speed and this steering angle: ω / (L v cos² δ)."""
    return car.max_steering_rate / (car.wheelbase * car.max_speed * math.cos(steering) ** 2)
