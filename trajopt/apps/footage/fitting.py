"""Fitting a vehicle's motion to the places where its wheels were marked.

The unknowns are the first pose, and the speed and steering angle at evenly spaced knots. Least
squares minimizes the marks' errors in pixels, and the jerk and the steering's acceleration, each
over its usual size. Those two sizes are the ones under which the marks are likeliest. So the motion
obeys the vehicle's equations, but need not keep its limits.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
from scipy.integrate import cumulative_trapezoid
from scipy.optimize import least_squares

from trajopt.apps.footage.camera import mapped
from trajopt.apps.footage.marks import Frame, Marks, Wheel
from trajopt.core.geometry import Array, place
from trajopt.core.trajectory import Trajectory, held_rate
from trajopt.errors import ProblemError
from trajopt.vehicles.car import Car
from trajopt.vehicles.wheels import wheels_of
from trajopt.wording import say

LEAST_FRAMES = 3
MAX_DURATION = 600  # s
KNOTS, STEPS = 40, 10  # intervals of the drive, and steps of integration in each
MARK_ERROR = 1.5  # pixels
JERK = 0.3  # wheelbases/s³ over a second, for the first fit
STEERING_ACCELERATION = 0.3  # rad/s², the same
SMOOTHER = 2.0 ** np.arange(-1, 4.1, 0.5)  # the factors on their weights that are then tried
STRAIGHT = 1.0  # per radian at each knot; it decides the steering of a car at rest
MAX_STEERING = 1.45  # rad


@dataclass(frozen=True, eq=False)
class Fit:
    """The `trajectory` starts at the video's time `start` (s), and ends at the last marked frame.

    The errors are root mean squares over the marks: in the picture, and on the ground (m).
    """

    trajectory: Trajectory
    start: float
    pixel_error: float
    ground_error: float


def wheel_places(car: Car) -> dict[Wheel, tuple[float, float]]:
    """Give the middle of each tyre, from the middle of the rear axle."""
    half, ahead = wheels_of(car)[1].y, car.wheelbase
    return {
        "rear_left": (0.0, half),
        "rear_right": (0.0, -half),
        "front_left": (ahead, half),
        "front_right": (ahead, -half),
    }


def fit_drive(car: Car, marks: Marks, lang: str = "en") -> Fit:
    """Find the motion of `car` that passes nearest to the marks.

    Raises:
        ProblemError: The picture is not calibrated, the marks are too few, or there are trailers.
    """
    to_ground, places = marks.homography(lang), wheel_places(car)
    frames = sorted((frame for frame in marks.frames if frame.wheels), key=lambda f: f.time)
    posed = list({frame.time: frame for frame in frames if len(frame.wheels) >= 2}.values())
    if car.trailers:
        raise ProblemError(say("footage.trailers", lang))
    if len(posed) < LEAST_FRAMES:
        raise ProblemError(say("footage.needs_frames", lang, count=LEAST_FRAMES))
    start, duration = frames[0].time, frames[-1].time - frames[0].time
    if duration > MAX_DURATION:
        raise ProblemError(say("footage.too_long", lang, limit=MAX_DURATION))
    times = np.array([frame.time - start for frame in frames for _ in frame.wheels])
    tyres = np.array([places[wheel] for frame in frames for wheel in frame.wheels])
    pixels = np.array([pixel for frame in frames for pixel in frame.wheels.values()])
    ground = mapped(to_ground, pixels)
    if np.isnan(ground).any():
        raise ProblemError(say("footage.in_the_sky", lang))

    knots, t = np.linspace(0, duration, KNOTS + 1), np.linspace(0, duration, KNOTS * STEPS + 1)
    to_pixels = np.linalg.inv(_metres_per_pixel(to_ground, pixels))
    usual = np.array([JERK * car.wheelbase, STEERING_ACCELERATION]) * knots[1] ** 1.5

    def misses(unknowns: Array) -> Array:
        x, y, theta = (np.interp(times, t, row) for row in _driven(car, unknowns, knots, t)[:3])
        at = x + 1j * y + (tyres[:, 0] + 1j * tyres[:, 1]) * np.exp(1j * theta)
        return np.asarray(np.column_stack([at.real, at.imag]) - ground)

    def in_pixels(unknowns: Array) -> Array:
        return np.asarray(to_pixels @ misses(unknowns)[..., None]).ravel()

    poses = np.array([_pose_in(frame, places, to_ground) for frame in posed])
    guess = _first_guess(car, np.array([frame.time - start for frame in posed]), poses, knots)
    best = _smooth_fit(lambda unknowns: in_pixels(unknowns) / MARK_ERROR, guess, usual)
    x, y, theta, v, delta = _driven(car, best, knots, t)
    x, y = x + marks.origin[0], y + marks.origin[1]
    trajectory = Trajectory(t, x, y, theta, v, delta, held_rate(t, v), held_rate(t, delta))
    errors = (math.sqrt(np.sum(e**2) / len(times)) for e in (in_pixels(best), misses(best)))
    return Fit(trajectory, start, *errors)


def _smooth_fit(errors: Callable[[Array], Array], guess: Array, usual: Array) -> Array:
    """Minimize `errors` and the roughness. `usual` has the second differences of v and of δ."""
    v, delta = np.eye(len(guess))[3:].reshape(2, KNOTS + 1, -1)
    most = np.where(delta.any(axis=0), MAX_STEERING, np.inf)

    def prior(factors: Sequence[float]) -> Array:
        weighted = zip((v, delta), np.divide(factors, usual), strict=True)
        bends = [weight * np.diff(signal, n=2, axis=0) for signal, weight in weighted]
        return np.vstack([*bends, STRAIGHT * delta])

    def fitted(start: Array, rows: Array) -> Any:
        def residuals(unknowns: Array) -> Array:
            return np.append(errors(unknowns), rows @ unknowns)

        return least_squares(residuals, start, bounds=(-most, most), x_scale="jac", max_nfev=60)

    first = fitted(guess, prior((1, 1)))
    slope = first.jac[: len(errors(first.x))]
    wanted = slope @ first.x - errors(first.x)

    def surprise(factors: Sequence[float]) -> float:
        """Minus twice the log of the marks' marginal likelihood, in the linearized model."""
        rows = prior(factors)
        precision = rows.T @ rows + 1e-6 * np.eye(len(guess))
        normal, pull = slope.T @ slope + precision, slope.T @ wanted
        spread = np.linalg.slogdet(normal)[1] - np.linalg.slogdet(precision)[1]
        return float(spread - pull @ np.linalg.solve(normal, pull))

    return np.asarray(fitted(first.x, prior(min(product(SMOOTHER, repeat=2), key=surprise))).x)


def _metres_per_pixel(to_ground: Array, pixels: Array) -> Array:
    """The homography's derivative (n, 2, 2) at each pixel."""
    ground, depth = mapped(to_ground, pixels), pixels @ to_ground[2, :2] + to_ground[2, 2]
    slope = to_ground[:2, :2] - ground[:, :, None] * to_ground[2, :2]
    return np.asarray(slope / depth[:, None, None])


def _driven(car: Car, unknowns: Array, knots: Array, t: Array) -> list[Array]:
    """x, y, θ, v and δ at the times `t`."""
    v, delta = (np.interp(t, knots, signal) for signal in unknowns[3:].reshape(2, -1))
    forward, sideways, yaw = car.bicycle.twist(v, delta, np)
    theta = unknowns[2] + cumulative_trapezoid(yaw, t, initial=0)
    way = cumulative_trapezoid((forward + 1j * sideways) * np.exp(1j * theta), t, initial=0)
    return [unknowns[0] + way.real, unknowns[1] + way.imag, theta, v, delta]


def _pose_in(frame: Frame, places: dict[Wheel, tuple[float, float]], to_ground: Array) -> Array:
    """The pose that best fits the wheels of one frame."""
    tyres = np.array([places[wheel] for wheel in frame.wheels])
    seen = mapped(to_ground, list(frame.wheels.values()))
    own, found = ((points - points.mean(axis=0)) @ (1, 1j) for points in (tyres, seen))
    theta = float(np.angle(np.vdot(own, found)))
    return np.append((seen - place(tyres, (0, 0, theta))).mean(axis=0), theta)


def _first_guess(car: Car, times: Array, poses: Array, knots: Array) -> Array:
    """Unknowns that drive along an arc from each pose to the next."""
    theta = np.unwrap(poses[:, 2])
    turn, heading = np.diff(theta), (theta[1:] + theta[:-1]) / 2
    chord = (np.diff(poses[:, :2] @ (1, 1j)) * np.exp(-1j * heading)).real
    length = chord / np.sinc(turn / (2 * np.pi))
    curvature = turn * length / (length**2 + (0.05 * car.wheelbase) ** 2)
    steering = np.clip(np.arctan(curvature * car.wheelbase), -car.max_steering, car.max_steering)
    interval = np.clip(np.searchsorted(times, knots) - 1, 0, len(turn) - 1)
    return np.concatenate([poses[0], (length / np.diff(times))[interval], steering[interval]])
