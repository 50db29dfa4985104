import math
from dataclasses import replace

import numpy as np
import pytest
import shapely

from tests.support.motions import (
    CAR,
    LOCK,
    S_BEND,
    STRAIGHT,
    box,
    circle,
    corners,
    driven,
    line,
    scene_of,
)
from trajopt.core.geometry import Pose, place
from trajopt.scene.obstacles import Solid
from trajopt.verification import clearance_over_time, closest_approach, verify_trajectory

STANDING = driven([(0, 0, 0), (0.05, 0, 0)])


def clearance(trajectory, *solids, **fields):
    return verify_trajectory(scene_of(trajectory, *solids, **fields), trajectory)["clearance"]


@pytest.mark.parametrize(
    "solid",
    [
        box(1, 1.2, -0.1, 0.1),
        box(1, 1.1, -3, 3),
        box(-20, 20, -20, 20),
        box(3.7, 5, -1, 1),
        line((1, -3), (1, 3)),
        line((0.5, 0), (1, 0)),
        circle(1, 0, 0.05),
        circle(1, 30, 50),
    ],
    ids=["under", "across", "around", "touching", "line", "short line", "post", "big circle"],
)
def test_every_kind_of_overlap_is_a_collision(solid):
    check = clearance(STANDING, solid)
    assert (check.passed, check.worst) == (False, 0)
    assert not clearance_over_time(scene_of(STANDING, solid), STANDING).any()


def test_a_line_encloses_nothing_and_a_notch_is_free():
    assert clearance(STANDING, line((9, 2), (-9, 2), (-9, -3), (9, -3))).worst == pytest.approx(1.1)
    notch = [(-5, -5), (9, -5), (9, -1), (-2, -1), (-2, 2), (9, 2), (9, 5), (-5, 5)]
    assert clearance(STANDING, Solid("U", np.array(notch, float), True)).worst == pytest.approx(0.1)


def test_contact_between_two_clear_rows():
    arc = driven([(0, 10, LOCK), (0.05, 10, LOCK)])
    scenario = scene_of(arc, circle(3.97, -0.70, 0.02))
    assert len(arc.t) == 2
    assert clearance_over_time(scenario, arc).min() > 0.1
    check = verify_trajectory(scenario, arc)["clearance"]
    assert (check.passed, check.worst) == (False, 0)
    assert 0 < check.time < 0.05


@pytest.mark.parametrize("room", [-1e-4, -3e-6, 3e-6, 1e-4])
def test_a_sliver_of_the_outer_corner_s_circle_is_found(room):
    arc = driven([(0, 2, LOCK), (2, 2, LOCK)])
    radius, angle = math.hypot(3.7, 6.4) + room, -0.5123
    tip = np.array([0, 5.5]) + np.outer([radius, radius + 1], [math.cos(angle), math.sin(angle)])
    check = clearance(arc, line(*tip))
    assert check.passed == (room > 0)
    assert check.worst == pytest.approx(max(room, 0), abs=1e-5)


@pytest.mark.parametrize(("room", "passed"), [(0.111, False), (0.112, True)])
def test_tail_swing_must_stay_inside_the_boundary(room, passed):
    arc = driven([(0, 2, LOCK), (2, 2, LOCK)])
    check = clearance(arc, boundary=corners(-9, 20, -0.9 - room, 20))
    assert check.passed == passed
    assert check.worst == pytest.approx(max(room + 6.4 - math.hypot(6.4, 1.2), 0), abs=1e-5)


def test_a_car_outside_the_boundary_or_across_its_notch_fails():
    run = driven(STRAIGHT)
    assert not clearance(run, boundary=corners(50, 90, 50, 90)).passed
    notched = np.array([(-5, -5), (20, -5), (20, 5), (8, 5), (7, 0.5), (6, 5), (-5, 5)], float)
    approach = closest_approach(scene_of(run, boundary=notched), run)
    assert (approach.distance, approach.name) == (0, "the boundary")


def test_the_first_contact_is_reported():
    run = driven(STRAIGHT)
    scenario = scene_of(run, box(9, 10, -1, 1, "far"), box(6.73, 7, -1, 1, "near"))
    approach = closest_approach(scenario, run)
    assert (approach.name, approach.time) == ("near", pytest.approx(2.515, abs=1e-5))


def test_a_jump_into_a_solid_is_a_collision():
    run = driven(STRAIGHT)
    jumped = replace(run, y=np.where(run.t > 3, 30.0, 0.0))
    assert clearance(jumped, box(-50, 50, 10, 50)).worst == 0


@pytest.mark.parametrize("shift", [0.0, 9e9])
@pytest.mark.parametrize(("gap", "passed"), [(0.1, True), (0.09995, False)])
def test_the_clearance_may_be_met_exactly_at_any_coordinates(shift, gap, passed):
    run = driven(STRAIGHT, start=Pose(shift, -shift, 0))
    wall = line((shift - 9, 0.9 + gap - shift), (shift + 30, 0.9 + gap - shift))
    assert clearance(run, wall, clearance=0.1).passed == passed


@pytest.mark.parametrize("heading", [0.3, 1.1, 2.5])
def test_a_hair_from_a_very_long_wall_is_proved(heading):
    run = driven(STRAIGHT, start=Pose(0, 0, heading))
    wall = line(*place([(-5000, 0.900003), (5000, 0.900003)], (0, 0, heading)))
    check = clearance(run, wall)
    assert (check.passed, check.worst) == (True, pytest.approx(3e-6, abs=1e-9))


def test_the_nearest_points_and_the_name():
    run = driven(STRAIGHT, start=Pose(100, 50, 0))
    approach = closest_approach(scene_of(run, box(0, 1, 0, 1), circle(115, 50.5, 0.3)), run)
    assert (approach.name, approach.distance, approach.time) == ("post", pytest.approx(1), 7)
    assert approach.pose == pytest.approx((110, 50, 0))
    assert approach.on_car == pytest.approx((113.7, 50.5))
    assert approach.on_solid == pytest.approx((114.7, 50.5))


def test_an_empty_scene_has_no_clearance():
    scenario = scene_of(STANDING)
    assert closest_approach(scenario, STANDING) is None
    assert np.isinf(clearance_over_time(scenario, STANDING)).all()


def test_a_long_drive_along_thousands_of_segments_is_proved():
    run = driven([(0, 0, 0), (2, 2, 0), (150, 2, 0), (152, 0, 0)])
    kerb = [line((x, -1.001), (x + 0.05, -1.001)) for x in np.arange(-5, 310, 0.05)]
    check = clearance(run, *kerb, clearance=0.1)
    assert (check.passed, check.worst) == (True, pytest.approx(0.101))


def test_a_proof_that_runs_out_of_steps_is_no_pass():
    shuffle = [(0.05 * k, 0.02 * (-1) ** k, 0) for k in range(4000)]
    run = driven(shuffle)
    wall = line(*[(x, 1.0) for x in np.linspace(0, 3, 5000)])
    verdict = verify_trajectory(scene_of(run, wall), run)
    assert not verdict["proof steps"].passed
    assert not verdict["clearance"].passed


@pytest.mark.parametrize("seed", range(25))
def test_distances_agree_with_dense_sampling(seed):
    rng = np.random.default_rng(seed)
    knots = [(t, v * rng.uniform(-2, 2), delta * rng.uniform(-1, 1)) for t, v, delta in S_BEND]
    run, dense = driven(knots), driven(knots, gap=0.001)
    points = rng.uniform(-9, 12, (8, 1, 2)) + rng.uniform(-1, 1, (8, 2, 2))
    radii = rng.choice([0, 0.2], 8)
    scenario = scene_of(run, *(Solid("", p, False, r) for p, r in zip(points, radii, strict=True)))
    bodies = shapely.polygons(CAR.outlines(dense.poses))[:, None]
    sampled = (shapely.distance(bodies, shapely.linestrings(points)) - radii).min(axis=1).clip(0)
    assert clearance_over_time(scenario, run) == pytest.approx(sampled[::50], abs=1e-6)
    least = closest_approach(scenario, run).distance
    assert sampled.min() - 1e-3 <= least <= sampled.min() * (1 + 1e-4) + 1e-5
