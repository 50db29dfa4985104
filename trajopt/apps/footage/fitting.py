"""Fitting a vehicle's motion to the places where its wheels were marked.

The motion obeys the vehicle's equations, but need not keep its limits. It has a knot at each marked
frame and several in each second, so its detail does not depend on how long the drive is.
"""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from trajopt.apps.footage.camera import mapped
from trajopt.apps.footage.marks import Frame, Marks, Wheel
from trajopt.apps.footage.smoothing import Sightings, smooth
from trajopt.core.geometry import Array, place
from trajopt.core.trajectory import MAX_ROW_GAP, Trajectory, held_rate
from trajopt.errors import ProblemError
from trajopt.vehicles.car import Car
from trajopt.vehicles.wheels import wheels_of
from trajopt.wording import say

LEAST_FRAMES = 3
MAX_DURATION = 600  # s
KNOT_GAP = 0.25  # s, at most
LOOSE = 0.03  # wheelbases; a place whose standard deviation is larger is not fixed by the marks
WILD = math.radians(15)  # steering so far beyond the car's lock comes from a wrong mark


@dataclass(frozen=True, eq=False)
class Fit:
    """The `trajectory` starts at the video's time `start` (s), and ends at the last marked frame.

    The errors are root mean squares over the marks: in the picture, and on the ground (m).
    `gaps` are the spans of the video (s) in which the marks are too few to fix the motion.
    `wild` is a time of the video at which the marks ask for a turn that the car cannot make.
    """

    trajectory: Trajectory
    start: float
    pixel_error: float
    ground_error: float
    gaps: tuple[tuple[float, float], ...]
    wild: float | None

    @property
    def is_fixed(self) -> bool:
        """Whether the marks settle the motion well enough to measure it."""
        return not self.gaps and self.wild is None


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
    posed = list(
        {round(frame.time, 3): frame for frame in frames if len(frame.wheels) >= 2}.values()
    )
    if car.trailers:
        raise ProblemError(say("footage.trailers", lang))
    if len(posed) < LEAST_FRAMES:
        raise ProblemError(say("footage.needs_frames", lang, count=LEAST_FRAMES))
    start, duration = frames[0].time, frames[-1].time - frames[0].time
    if duration > MAX_DURATION:
        raise ProblemError(say("footage.too_long", lang, limit=MAX_DURATION))
    times = np.array([frame.time - start for frame in frames for _ in frame.wheels]).round(4)
    tyres = np.array([places[wheel] for frame in frames for wheel in frame.wheels])
    pixels = np.array([pixel for frame in frames for pixel in frame.wheels.values()])
    ground = mapped(to_ground, pixels)
    if np.isnan(ground).any():
        raise ProblemError(say("footage.in_the_sky", lang))

    marked, scale = np.unique(times), car.wheelbase
    t = _divided(marked, KNOT_GAP)
    to_pixels = scale * np.linalg.inv(_metres_per_pixel(to_ground, pixels))
    on_car, seen = (points @ (1, 1j) / scale for points in (tyres, ground))
    sightings = Sightings(np.searchsorted(t, times), on_car, seen, to_pixels)
    poses = np.array([_pose_in(frame, places, to_ground) for frame in posed]) / (scale, scale, 1)
    guess = _first_guess(np.array([frame.time - start for frame in posed]), poses, t)
    states, spread = smooth(car.bicycle._replace(wheelbase=1.0), t, sightings, guess)

    x, y, theta, v, delta = (states * (scale, scale, 1, scale, 1) + (*marks.origin, 0, 0, 0)).T
    knots = Trajectory(t, x, y, theta, v, delta, held_rate(t, v), held_rate(t, delta))
    pixel_error, ground_error = (
        math.sqrt(np.sum(errors**2) / len(times))
        for errors in (sightings.in_pixels(states), scale * sightings.misses(states))
    )
    gaps = _loose_spans(start + marked, start + t, spread)
    sharpest = abs(delta).argmax()
    wild = start + float(t[sharpest]) if abs(delta[sharpest]) > car.max_steering + WILD else None
    return Fit(knots.at(_divided(t, MAX_ROW_GAP)), start, pixel_error, ground_error, gaps, wild)


def _divided(times: Array, most: float) -> Array:
    """The `times`, and as many between them as make each step at `most` so long."""
    parts = (np.linspace(a, b, math.ceil((b - a) / most), False) for a, b in pairwise(times))
    return np.concatenate([*parts, times[-1:]])


def _loose_spans(marked: Array, t: Array, spread: Array) -> tuple[tuple[float, float], ...]:
    """The spans between marked frames in which the place is loose. Those that touch are joined."""
    loose = np.maximum.reduceat(spread, np.searchsorted(t, marked[:-1])) > LOOSE
    ends = marked[np.flatnonzero(np.diff(loose, prepend=False, append=False))].tolist()
    return tuple(zip(ends[::2], ends[1::2], strict=True))


def _metres_per_pixel(to_ground: Array, pixels: Array) -> Array:
    """The homography's derivative (n, 2, 2) at each pixel."""
    ground, depth = mapped(to_ground, pixels), pixels @ to_ground[2, :2] + to_ground[2, 2]
    slope = to_ground[:2, :2] - ground[:, :, None] * to_ground[2, :2]
    return np.asarray(slope / depth[:, None, None])


def _pose_in(frame: Frame, places: dict[Wheel, tuple[float, float]], to_ground: Array) -> Array:
    """The pose that best fits the wheels of one frame."""
    tyres = np.array([places[wheel] for wheel in frame.wheels])
    seen = mapped(to_ground, list(frame.wheels.values()))
    own, found = ((points - points.mean(axis=0)) @ (1, 1j) for points in (tyres, seen))
    theta = float(np.angle(np.vdot(own, found)))
    return np.append((seen - place(tyres, (0, 0, theta))).mean(axis=0), theta)


def _first_guess(times: Array, poses: Array, t: Array) -> Array:
    """States at the times `t` that go from each pose to the next, with the wheels straight."""
    x, y, theta = (np.interp(t, times, row) for row in (*poses.T[:2], np.unwrap(poses[:, 2])))
    v = (np.gradient(x + 1j * y, t) * np.exp(-1j * theta)).real
    return np.column_stack([x, y, theta, v, np.zeros(len(t))])
