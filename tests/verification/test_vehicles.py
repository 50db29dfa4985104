"""The verifier on a shaped body, and on a car whose rear wheels steer."""

import math
from dataclasses import replace

import numpy as np
import pytest
import shapely

from tests.support.motions import CAR, LOCK, S_BEND, STRAIGHT, box, circle, driven, scene_of
from trajopt.core.geometry import place
from trajopt.scene.goals import Slot, SlotGoal
from trajopt.scene.obstacles import Solid
from trajopt.scene.scenario import Lane
from trajopt.verification import clearance_over_time, closest_approach, verify_trajectory
from trajopt.verification.evidence import Evidence
from trajopt.verification.model import Model, bounds, pose_within

RIGHT = [
    (-1.2, -0.7),
    (-1, -0.9),
    (2, -0.9),
    (2, -1.1),
    (2.1, -1.1),
    (2.1, -0.9),
    (3.3, -0.9),
    (3.7, -0.5),
]
MIRRORS = replace(CAR, width=2.2, outline=(*RIGHT, *((x, -y) for x, y in RIGHT[::-1])))
FOUR_WHEEL = replace(CAR, rear_steering_ratio=0.5)
STANDING = driven([(0, 0, 0), (0.05, 0, 0)])


def verdict(car, run, *solids, **fields):
    return verify_trajectory(scene_of(run, *solids, car=car, **fields), run)


def random_case(seed):
    """A star-shaped body, rear steering or both, on a winding drive among short lines."""
    rng, car = np.random.default_rng(seed), CAR
    if seed % 3 != 0:
        angles = (np.arange(12) + rng.uniform(0, 0.9, 12)) * math.tau / 12
        star = rng.uniform(0.3, 1, 12) * np.array([3 * np.cos(angles), np.sin(angles)])
        car = replace(car, outline=tuple(map(tuple, star.T + np.array([1, 0]))))
    if seed % 3 != 1:
        car = replace(car, rear_steering_ratio=rng.uniform(0.1, 1))
    knots = [(t, v * rng.uniform(-1, 1), delta * rng.uniform(-1, 1)) for t, v, delta in S_BEND]
    return car, knots, rng.uniform(-6, 8, (5, 1, 2)) + rng.uniform(-0.5, 0.5, (5, 2, 2))


def test_a_mirror_that_clips_a_post_between_rows_is_caught():
    run, post = driven([(0, 10, 0), (0.05, 10, 0)]), circle(2.3, 1.11, 0.02)
    scenario = scene_of(run, post, car=MIRRORS)
    assert clearance_over_time(scenario, run).min() > 0.15
    assert verdict(CAR, run, post)["clearance"].passed
    contact = closest_approach(scenario, run)
    assert contact.distance == 0
    assert contact.time == pytest.approx((0.2 - math.sqrt(0.02**2 - 0.01**2)) / 10, abs=1e-6)
    assert contact.on_car == pytest.approx((2.1 + 10 * contact.time, 1.1), abs=1e-5)
    assert not verify_trajectory(scenario, run)["clearance"].passed


@pytest.mark.parametrize(
    ("solid", "distance"),
    [
        (circle(1.5, 1.0, 0.02), 0.08),
        (circle(3.7, 0.9, 0.1), 0.2 * math.sqrt(2) - 0.1),
        (circle(1, 0, 0.01), 0),
        (box(2.04, 2.06, 1.0, 1.02), 0),
        (box(-20, 20, -20, 20), 0),
    ],
    ids=["behind a mirror", "at a chamfer", "inside the body", "inside a mirror", "around"],
)
def test_the_outline_itself_is_measured_and_it_is_filled(solid, distance):
    check = verdict(MIRRORS, STANDING, solid)["clearance"]
    assert (check.passed, check.worst) == (distance > 0, pytest.approx(distance))


def test_the_mirrors_count_for_the_slot_margin():
    goal = SlotGoal(Slot("", "parallel", 11.25, 0, 0, 6, 2.4), 0.15, 0.02, centred=True)
    assert verdict(CAR, driven(STRAIGHT), goal=goal).passed
    (failure,) = verdict(MIRRORS, driven(STRAIGHT), goal=goal).failures
    assert (failure.name, failure.worst) == ("slot margin", pytest.approx(0.1))


def test_each_model_passes_its_own_motion_and_fails_the_other_s():
    for car, other in ((CAR, FOUR_WHEEL), (FOUR_WHEEL, CAR)):
        run = driven(S_BEND, car)
        assert verdict(car, run).passed
        assert not verdict(other, run)["position step"].passed


def test_rear_steering_adds_to_the_yaw_rate_and_the_lateral_acceleration():
    car = replace(FOUR_WHEEL, max_yaw_rate=0.4, max_lateral_acceleration=0.8)
    found = verdict(car, driven([(0, 2, LOCK), (1, 2, LOCK)], car))
    curvature = (math.tan(LOCK) + math.tan(LOCK / 2)) / 2.7
    for name, value in (("yaw rate", 2 * curvature), ("lateral acceleration", 4 * curvature)):
        assert (found[name].passed, found[name].worst) == (False, pytest.approx(value))


@pytest.mark.parametrize(("beyond", "passed"), [(-0.01, True), (0.01, False)])
def test_a_lane_s_arrow_is_compared_with_the_direction_of_travel(beyond, passed):
    curvature = (math.tan(LOCK) + math.tan(LOCK / 2)) / 2.7
    seconds = (math.pi / 2 + LOCK / 2 + beyond) / curvature / 2
    arc = driven([(0, 2, LOCK), (seconds, 2, LOCK)], FOUR_WHEEL)
    lanes = (Lane("wide", (-1, 0), (9, 0), 30),)
    assert verdict(FOUR_WHEEL, arc, lanes=lanes)["lane direction"].passed == passed


@pytest.mark.parametrize("ratio", [0, 0.3, 1])
def test_no_point_passes_the_bounds_of_its_piece(ratio):
    rng, car = np.random.default_rng(0), replace(CAR, rear_steering_ratio=ratio)
    knots = np.column_stack([np.arange(60) / 4, rng.uniform(-3, 3, 60), rng.uniform(-1.2, 1.2, 60)])
    knots[20:40, 1] = 1  # at a steady speed, the steering alone bends the path
    model, run = Model.of(car), driven(knots, car)
    pieces = Evidence(scene_of(run, car=car), run).motion.pieces
    most, shares = bounds(model, pieces), np.linspace(0, 1, 9)[:, None]
    position, heading = pose_within(model, pieces, slice(None), shares)

    def stray(values):
        return abs(values - values[0] - shares * (values[-1] - values[0])) - 1e-9

    for point in (0, 3.7 + 0.9j, -1.2 - 0.9j):
        path = position + point * np.exp(1j * heading)
        assert (abs(path - path[0]) <= most.length + abs(point) * most.turn + 1e-9).all()
        assert (stray(path) <= most.sag + abs(point) * most.swing).all()
    delta = pieces.delta0 + shares * (pieces.delta1 - pieces.delta0)
    assert (stray(np.exp(1j * (heading - ratio * delta))) <= most.veer).all()


@pytest.mark.parametrize("seed", range(24))
def test_distances_agree_with_dense_sampling(seed):
    car, knots, lines = random_case(seed)
    run, dense = driven(knots, car), driven(knots, car, gap=0.001)
    scenario = scene_of(run, *(Solid("", line, False) for line in lines), car=car)
    bodies = shapely.polygons(place(car.outline or car.corners, dense.poses))
    sampled = shapely.distance(bodies, shapely.multilinestrings(lines))
    assert clearance_over_time(scenario, run) == pytest.approx(sampled[::50], abs=1e-6)
    least = closest_approach(scenario, run)
    assert sampled.min() - 1e-3 <= least.distance <= sampled.min() * (1 + 1e-4) + 1e-5
    if least.distance == 0:
        assert least.time == pytest.approx(dense.t[np.argmin(sampled)], abs=2e-3)
    else:
        assert shapely.multilinestrings(lines).distance(shapely.Point(least.on_solid)) < 1e-6


@pytest.mark.parametrize("seed", range(24, 36))
def test_verdicts_agree_with_the_outside_referee(seed, referee):
    car, knots, lines = random_case(seed)
    run = driven(knots, car)
    found = verdict(car, run, *(Solid("", line, False) for line in lines), clearance=0.1)
    rig = referee.Rig(
        *(2.7, 1.0, 1.2, 1.8, LOCK, 0.5, 2.0, 2.0, 1.0, 1.0),
        rear_steering_ratio=car.rear_steering_ratio,
        outline=tuple(complex(*point) for point in car.outline or ()),
    )
    scene = referee.Scene(rig, *run.poses[[0, -1]], list(shapely.linestrings(lines)), 0.1)
    judged = referee.judge(scene, vars(run))
    assert found.passed == (not judged["faults"])
    assert found["clearance"].worst == pytest.approx(judged["clearance"], abs=2e-3)
