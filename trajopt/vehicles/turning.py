"""Figures that follow from a data sheet. Turning figures are at full lock; lengths are in m."""

import math

import numpy as np
import shapely

from trajopt.core.geometry import Array
from trajopt.vehicles.bicycle import curvature_slope, pivot
from trajopt.vehicles.car import Car
from trajopt.wording import bad_value


def turning_radii(car: Car) -> dict[str, float]:
    """The turning radius of points of the car, by name. The wheel's needs the track."""
    centres = shapely.points([(car.pivot, side * car.turning_radius) for side in (1, -1)])
    inner = shapely.distance(shapely.Polygon(car.body.outline), centres).min()
    radii = {name: _radius(car, points, car.max_steering) for name, points in _points(car).items()}
    return {"inner side": float(inner), **radii}


def lock_for_radius(car: Car, point: str, radius: float) -> float:
    """The least steering angle (rad) at which a `point` of `turning_radii` turns on `radius`.

    Raises `ValueError` if no angle does.
    """
    points, angles = _points(car)[point], np.linspace(0, math.pi / 2, 31)[1:]
    radii = [_radius(car, points, angle) for angle in angles]
    if radius <= min(radii):
        raise bad_value("problem.radius_too_small", least=min(radii), radius=radius)
    low, high = 0.0, float(angles[np.argmin(radii)])
    while low < (middle := (low + high) / 2) < high:
        low, high = (middle, high) if _radius(car, points, middle) > radius else (low, middle)
    return high


def _points(car: Car) -> dict[str, Array]:
    """For each name, the points (n, 2) of the body of which the outermost is meant."""
    points = {"rear axle": np.zeros((1, 2)), "front axle": np.array([[car.wheelbase, 0.0]])}
    if car.track is not None:
        points["outer front wheel"] = np.array([[car.wheelbase, car.track / 2]])
    outline = car.body.outline
    return points | {"outer front corner": outline[outline[:, 0] > car.wheelbase / 2]}


def _radius(car: Car, points: Array, delta: float) -> float:
    """The largest turning radius of `points` at a steering angle, in a turn to either side."""
    ahead, aside = points.T
    outward = 1 / car.curvature(delta) + np.abs(aside)
    return float(np.hypot(ahead - pivot(car.model, delta), outward).max())


def swept_width(car: Car) -> float:
    """The width of the ring that the body covers."""
    return _radius(car, car.body.outline, car.max_steering) - turning_radii(car)["inner side"]


def tail_swing(car: Car) -> float:
    """How far the rear corner swings out beyond the line that the car's side stood on."""
    outline = car.body.outline
    rear = outline[outline[:, 0] <= car.pivot]
    side = car.turning_radius + float(np.abs(rear[:, 1]).max())
    return _radius(car, rear, car.max_steering) - side


def one_move_gap(car: Car) -> float:
    """The shortest parallel gap that one reverse move enters, with no clearance.

    The neighbours are rectangles as wide as the car. Driving out, the outer front corner must just
    pass the corner of the car ahead: gap = rear overhang + pivot + √(corner radius² − beside²),
    where `beside` is the distance from the centre of the turn to the neighbours' side.
    """
    beside = max(0.0, car.turning_radius - car.width / 2)
    ahead = math.sqrt(turning_radii(car)["outer front corner"] ** 2 - beside**2)
    return max(car.rear_overhang + car.pivot + ahead, car.length)


def switching_angle(car: Car, shift: float) -> float | None:
    """The heading (rad) at which two opposite full-lock arcs meet, to move sideways by `shift`."""
    cosine = 1 - abs(shift) / (2 * car.turning_radius)
    return math.acos(cosine) if cosine >= 0 else None


def distance_to_top_speed(car: Car) -> float:
    """From rest. Under a jerk limit the acceleration rises from zero, and need not fall again."""
    speed, acceleration, jerk = car.speed_limits[0], car.max_acceleration, car.max_jerk
    if jerk is None:
        return speed**2 / (2 * acceleration)
    ramp = min(acceleration / jerk, math.sqrt(2 * speed / jerk))
    gained = jerk * ramp**2 / 2
    return jerk * ramp**3 / 6 + (speed**2 - gained**2) / (2 * acceleration)


def max_curvature_change(car: Car, steering: float) -> float:
    """The limit on dκ/ds (1/m²) at top speed and this steering angle: ω (dκ/dδ) / v."""
    return car.max_steering_rate * float(curvature_slope(car.model, steering)) / car.speed_limits[0]
