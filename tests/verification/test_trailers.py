import math
from dataclasses import replace

import numpy as np
import pytest
import shapely

from tests.support.trailers import RADIUS, circle, towing, trailer
from trajopt import verify
from trajopt.core.geometry import place
from trajopt.motion.rollout import roll_out
from trajopt.verification import clearance_over_time, closest_approach

STEADY = math.asin(4 / RADIUS)


def failures(problem, trajectory):
    """Those other than of the goal, which these drives do not aim at."""
    return {c.name for c in verify(problem, trajectory).failures if not c.name.startswith("goal")}


@pytest.mark.parametrize(
    ("outward", "expected"), [(0.0005, {"clearance", "open-loop clearance"}), (0.002, set())]
)
def test_a_trailers_corner_that_clips_a_post_between_rows(outward, expected):
    problem = towing([trailer(rear_overhang=6.0)], [STEADY])
    driven, car = circle(problem, 4), problem.scenario.car
    between = driven.configurations(1)[40:42].mean(axis=0)
    corner = complex(*place([(-6, -1)], car.body_poses(between)[1])[0]) - 1j * RADIUS
    reach = math.hypot(RADIUS * math.cos(STEADY) + 1, 6)
    centre = 1j * RADIUS + corner / abs(corner) * (reach + outward)
    post = {"kind": "circle", "x": centre.real, "y": centre.imag, "radius": 0.001}
    problem = problem.with_fields({"obstacles": [post]})
    assert clearance_over_time(problem.scenario, driven).min() > 0.01
    assert failures(problem, driven) == expected


def test_a_hitch_column_must_follow_the_model():
    problem = towing([trailer()])
    driven = circle(problem, 6)
    assert failures(problem, driven) == set()
    assert failures(problem, replace(driven, hitch_1=0 * driven.t)) == {"hitch step", "hitch drift"}
    slowly_wrong = replace(driven, hitch_1=driven.hitch_1 + 0.003 * driven.t)
    assert failures(problem, slowly_wrong) == {"hitch drift"}
    assert failures(problem, replace(driven, hitch_1=None)) == {"faulty rows"}
    assert failures(towing([trailer()], [0.01]), driven) == {"start hitch angle"}


@pytest.mark.parametrize(("limit", "expected"), [(23.5, {"hitch angle"}), (23.6, set())])
def test_the_hitch_limit(limit, expected):
    problem = towing(
        [
            trailer(wheelbase=1.5, front_overhang=0),
            trailer(wheelbase=3.955, front_overhang=-3, max_hitch_deg=limit),
        ]
    )
    assert failures(problem, circle(problem, 20)) == expected  # it settles at 23.58°


@pytest.mark.parametrize("seed", range(4))
def test_the_proved_clearance_is_that_of_a_much_finer_drive(seed):
    random = np.random.default_rng(seed)
    trailers = [trailer(hitch_offset=random.uniform(-1, 1), width=2.5 + n) for n in range(3)]
    problem = towing(trailers, **{"vehicle.rear_steering_ratio": 0.2 * (seed % 2)})
    scenario, t = problem.scenario, np.arange(5.0)
    v, delta = random.uniform(-1, 2, 5), random.uniform(-0.5, 0.5, 5)
    close = np.linspace(0, 4, 1601)
    fine = roll_out(scenario, close, np.interp(close, t, v), np.interp(close, t, delta))
    placed = scenario.car.solids_at(fine.configurations(3))
    shapes = np.concatenate([shapely.polygons(unit) for unit in placed])
    x, y = random.uniform(-11, -7), 4.0
    problem = problem.with_fields(
        {"obstacles": [{"kind": "circle", "x": x, "y": y, "radius": 0.2}]}
    )
    found = closest_approach(problem.scenario, roll_out(scenario, t, v, delta))
    least = shapely.distance(shapes, shapely.Point(x, y)).min() - 0.2
    assert found.proved and found.distance == pytest.approx(least, rel=2e-4, abs=1e-4)
