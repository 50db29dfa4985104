import math
from dataclasses import replace

import numpy as np
import pytest
import shapely

from tests.support.motions import CAR, ORIGIN, box, circle, corners, line
from trajopt.collision.advancement import SafetyMargin, free_distance
from trajopt.collision.distance import clearance_at
from trajopt.collision.world import build_world
from trajopt.core.geometry import Pose
from trajopt.curves.arcs import advance
from trajopt.scene.goals import PoseGoal
from trajopt.scene.scenario import Scenario

FULL_LOCK = 1 / 5.5
NOTCHED = ((-1.2, -0.9), (3.0, -0.9), (3.7, 0.9), (2.0, 0.9), (1.0, -0.5), (0.0, 0.9), (-1.2, 0.3))


def world_of(*solids, boundary=None, car=CAR):
    return build_world(Scenario(car, ORIGIN, PoseGoal(ORIGIN), 0.0, solids, boundary))


@pytest.mark.parametrize(
    "solid",
    [box(1, 1.2, -0.1, 0.1), box(1, 1.1, -3, 3), box(-9, 9, -9, 9), circle(0, 0, 20)],
    ids=["inside the body", "across the body", "around the body", "a disc around the body"],
)
def test_contact_without_a_corner_inside(solid):
    assert clearance_at(world_of(solid), ORIGIN) == 0


def test_outside_the_boundary_is_solid():
    world = world_of(boundary=corners(-5, 5, -2, 2))
    assert clearance_at(world, ORIGIN) == pytest.approx(1.1)
    assert clearance_at(world, Pose(30.0, 0.0, 0.0)) == 0


def test_an_empty_world_is_infinitely_clear():
    assert clearance_at(world_of(), ORIGIN) == math.inf


@pytest.mark.parametrize("outline", [None, NOTCHED])
def test_distances_agree_with_shapely(outline):
    car = replace(CAR, outline=outline)
    random = np.random.default_rng(0)
    chains = random.uniform(-30, 30, (40, 1, 2)) + random.normal(0, 2, (40, 3, 2))
    world = world_of(*(line(*chain) for chain in chains), car=car)
    lines = shapely.multilinestrings(chains)
    poses = random.uniform(-35, 35, (500, 3))
    expected = shapely.distance(shapely.polygons(car.outlines(poses)), lines)
    assert [clearance_at(world, Pose(*pose)) for pose in poses.tolist()] == pytest.approx(expected)


def test_a_post_in_a_notch_is_clear_and_one_in_the_body_is_not():
    car = replace(CAR, outline=NOTCHED)
    assert clearance_at(world_of(circle(1, 0.9, 0.1), car=car), ORIGIN) == pytest.approx(
        1.4 / math.hypot(1, 1.4) - 0.1
    )
    assert clearance_at(world_of(circle(2.5, 0, 0.01), car=car), ORIGIN) == 0


def test_a_post_between_two_clear_poses_stops_the_car():
    world = world_of(circle(3.97, -0.70, 0.02))
    assert min(clearance_at(world, p) for p in (ORIGIN, advance(ORIGIN, 0.5, FULL_LOCK))) > 0.1
    assert free_distance(world, SafetyMargin(0.002, 0.001), ORIGIN, 0.5, FULL_LOCK) < 0.5


@pytest.mark.parametrize(("room", "passes"), [(0.1115 + 0.004, True), (0.1115 - 0.001, False)])
def test_tail_swing_counts(room, passes):
    world = world_of(boundary=corners(-20, 20, -0.9 - room, 20))
    assert (free_distance(world, SafetyMargin(0.002, 0.001), ORIGIN, 4.0, FULL_LOCK) == 4) == passes


@pytest.mark.parametrize("car", [CAR, replace(CAR, outline=NOTCHED)], ids=["rectangle", "notched"])
@pytest.mark.parametrize("curvature", [0.0, 1e-17, -1e-7, 1e-3, FULL_LOCK, -3.0])
def test_no_edge_is_skipped_on_any_arc(curvature, car):
    random, safety_margin, blocked = np.random.default_rng(2), SafetyMargin(0.05, 0.002), 0
    for first, run, length in zip(*random.uniform(-1, 1, (3, 120, 2)), strict=True):
        world = world_of(line((8 * first).tolist(), (8 * first + 3 * run).tolist()), car=car)
        if clearance_at(world, ORIGIN) < safety_margin.distance:
            continue
        free = free_distance(world, safety_margin, ORIGIN, 14 * length[0], curvature)
        steps = np.linspace(0, math.copysign(free, length[0]), 100).tolist()
        room = [clearance_at(world, advance(ORIGIN, step, curvature)) for step in steps]
        assert min(room) >= safety_margin.distance - safety_margin.slack
        if free < abs(14 * length[0]):
            assert room[-1] <= safety_margin.distance + safety_margin.slack
            blocked += 1
    assert blocked > 2


def test_the_free_distance_keeps_its_berth_and_ends_at_an_obstacle():
    random, safety_margin = np.random.default_rng(1), SafetyMargin(0.05, 0.002)
    posts = [circle(x, y, 0.01) for x, y in random.uniform(-12, 12, (30, 2)) if abs(y) > 1]
    world, blocked = world_of(*posts), 0
    for length, curvature in (random.uniform(-1, 1, (40, 2)) * (10, FULL_LOCK)).tolist():
        free = free_distance(world, safety_margin, ORIGIN, length, curvature)
        steps = np.linspace(0, math.copysign(free, length), 400).tolist()
        room = [clearance_at(world, advance(ORIGIN, step, curvature)) for step in steps]
        assert min(room) >= safety_margin.distance - safety_margin.slack
        if free < abs(length):
            assert room[-1] <= safety_margin.distance + safety_margin.slack
            blocked += 1
    assert blocked > 10
