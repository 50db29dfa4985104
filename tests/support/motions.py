"""Small scenes and trajectories with known answers, integrated by scipy."""

import math
from dataclasses import replace

import numpy as np
from scipy.integrate import cumulative_simpson

from trajopt.core.geometry import Pose
from trajopt.core.trajectory import Trajectory, held_rate
from trajopt.scene.goals import PoseGoal
from trajopt.scene.obstacles import Solid
from trajopt.scene.scenario import Scenario
from trajopt.vehicles.car import Car

LOCK = math.atan(2.7 / 5.5)
CAR = Car(2.7, 1.0, 1.2, 1.8, LOCK, 0.5, 2.0, 2.0, 1.0, 1.0)
ORIGIN = Pose(0.0, 0.0, 0.0)
STRAIGHT = [(0, 0, 0), (2, 2, 0), (5, 2, 0), (7, 0, 0)]  # 10 m
S_BEND = [(0, 0, 0), (1, 1, 0.4), (3, 1, 0.4), (5, 1, -0.4), (6, 1, -0.4), (7, 0, 0)]
THERE_AND_BACK = [(0, 0, 0), (1, 1, 0), (3, -1, 0), (4, 0, 0)]
STRAIGHT_TOML = """
start = { x = 0, y = 0, heading_deg = 0 }
goal = { x = 10, y = 0, heading_deg = 0 }
obstacles = [{ kind = "polyline", name = "[red]kerb", points = [[-5, -1.5], [20, -1.5]] }]

[vehicle]
wheelbase = 2.7
front_overhang = 1.0
rear_overhang = 1.2
width = 1.8
max_steering_deg = 26.15
max_steering_rate_deg = 28.65
max_speed = 2.0
max_acceleration = 1.0
"""


def driven(knots, car=CAR, start=ORIGIN, gap=0.05):
    """The trajectory whose (t, v, δ) is linear between `knots`, with rows at most `gap` apart."""
    times, speeds, angles = np.array(knots, dtype=float).T
    counts = np.append(0, np.cumsum(np.ceil(np.diff(times) / gap - 1e-9)))
    fine = np.interp(np.arange(counts[-1] * 16 + 1) / 16, counts, times)
    v, delta = np.interp(fine, times, speeds), np.interp(fine, times, angles)

    def integral(rate):
        return cumulative_simpson(rate, x=fine, initial=0)

    aside = v * np.tan(-car.rear_steering_ratio * delta)
    theta = start.theta + integral((v * np.tan(delta) - aside) / car.wheelbase)
    x = start.x + integral(v * np.cos(theta) - aside * np.sin(theta))
    y = start.y + integral(v * np.sin(theta) + aside * np.cos(theta))
    t, x, y, theta, v, delta = (column[::16].copy() for column in (fine, x, y, theta, v, delta))
    return Trajectory(t, x, y, theta, v, delta, held_rate(t, v), held_rate(t, delta))


def scene_of(trajectory, *solids, car=CAR, clearance=0.0, **fields):
    """A scenario whose start and goal are the trajectory's own."""
    start, goal = (Pose(*trajectory.poses[row].tolist()) for row in (0, -1))
    ends = {"start_speed": trajectory.v[0], "start_steering": trajectory.delta[0]}
    return replace(Scenario(car, start, PoseGoal(goal), clearance, solids, **ends), **fields)


def corners(left, right, bottom, top):
    return np.array([[left, bottom], [right, bottom], [right, top], [left, top]], dtype=float)


def box(left, right, bottom, top, name="box"):
    return Solid(name, corners(left, right, bottom, top), closed=True)


def line(*points, name="line"):
    return Solid(name, np.array(points, dtype=float), closed=False)


def circle(x, y, radius, name="post"):
    return Solid(name, np.array([[x, y]], dtype=float), closed=False, radius=radius)
