"""What a driver expects of the default cost, and what the other presets pay for centring."""

import functools
import math

import numpy as np
import pytest

import trajopt
from tests.support.problem_data import box
from tests.support.scenes import cost_of, pose, shipped, solved
from trajopt.costs import PRESETS, Cost

HATCHBACK = {
    "wheelbase": 2.7,
    "length": 4.5,
    "rear_overhang": 0.9,
    "width": 1.8,
    "max_steering_deg": 35,
    "max_steering_rate_deg": 30,
    "max_speed": 2.5,
    "max_reverse_speed": 1.5,
    "max_acceleration": 1.0,
}
MODEL = {  # at 1:10
    "wheelbase": 0.26,
    "length": 0.43,
    "rear_overhang": 0.09,
    "width": 0.19,
    "max_steering_deg": 28,
    "max_steering_rate_deg": 120,
    "max_speed": 1,
    "max_acceleration": 1.5,
}
LAYOUTS = ("parallel", "perpendicular", "angled")
SINGLE_PURPOSE = [name for name in PRESETS if name not in ("careful", "tpcap")]


def drive(start, goal, **scene):
    return solved(trajopt.Problem(vehicle=HATCHBACK, start=pose(*start), goal=goal, **scene))


@functools.cache
def parked(name):
    return solved(
        shipped(name, {"cost": "careful", "goal.centred": False} if name in LAYOUTS else None)
    )


def end_errors(result):
    """How far the car ends from the middle of its slot (m), and from its direction (°)."""
    middle, (x, y, theta) = result.problem.scenario.goal_pose, result.trajectory.poses[-1]
    askew = math.remainder(theta - middle.theta, math.tau)
    return math.hypot(x - middle.x, y - middle.y), abs(math.degrees(askew))


def test_a_parked_van_is_given_room():
    road, van = box(-3, 50, 0, 7)["points"], box(19, 25, 0.2, 2.2)
    result = drive((0, 1.75, 0), pose(42, 1.75, 0), boundary=road, obstacles=[van])
    assert result.metrics["clearance"] >= 0.4
    assert result.metrics["peak_acceleration"] < 0.95 * HATCHBACK["max_acceleration"]


def test_a_narrow_door_is_taken_slowly():
    south = [[0, 0], [3.5, 0], [3.5, 12], [12, 12], [12, 13.35], [12.2, 13.35], [12.2, 13]]
    north = [[12.2, 16], [12.2, 15.65], [12, 15.65], [12, 17], [0, 17]]
    ground = [*south, [18.2, 13], [18.2, 16], *north]
    run = drive((1.75, 1.5, 90), pose(13.8, 14.5, 0), boundary=ground).trajectory
    in_the_door = (run.x + 3.6 * np.cos(run.theta) >= 12) & (run.x - 0.9 <= 12.2)
    assert abs(run.v[in_the_door]).max() < HATCHBACK["max_speed"] / 2


def test_a_slot_in_the_next_aisle_is_driven_to_forward():
    rows = [
        {
            "first": 12 * row + 3 * bay + 1,
            "last": 12 * row + 3 * bay + 3,
            "x": 1.25 + 8.1 * bay,
            "y": y,
            "direction_deg": 0,
            "heading_deg": 270 if row % 2 else 90,
            "slot_length": 5,
            "slot_width": 2.5,
        }
        for row, y in enumerate((-5.5, 5.5, 10.7, 21.7))
        for bay in range(4)
    ]
    pillars = [
        {"kind": "box", "x": 8.1 * bay - 0.3, "y": y, "length": 0.6, "width": 0.6}
        for y in (-3.6, 3.6, 12.6, 19.8)
        for bay in range(5)
    ]
    result = drive(
        (-5, 0, 0),
        {"slot": 29},
        boundary=box(-8, 42, -8.2, 24.4)["points"],
        car_park={"free": [29], "rows": rows},
        obstacles=pillars,
    )
    assert result.metrics["reverse"] < 12


def test_the_car_turns_round_for_a_goal_far_behind():
    result = drive((0, 0, 0), pose(-80, 0, 0))
    assert result.metrics["reverse"] < 12
    assert np.cos(result.trajectory.theta).min() < -0.9


@pytest.mark.parametrize("name", LAYOUTS)
def test_a_shipped_layout_ends_centred_and_straight_and_is_driven_gently(name):
    result = parked(name)
    distance, askew = end_errors(result)
    assert distance <= 0.1
    assert askew <= 0.3
    assert result.metrics["peak_acceleration"] < 0.95 * result.problem.scenario.car.max_acceleration


def test_a_scale_model_does_not_stop_against_the_car_behind():
    layout = {"kind": "parallel", "slot_length": 0.7, "slot_width": 0.26, "aisle_width": 0.45}
    problem = trajopt.Problem(vehicle=MODEL, layout=layout, clearance=0.01, goal={"margin": 0.01})
    assert solved(problem).trajectory.x[-1] == pytest.approx(problem.scenario.goal_pose.x, abs=0.02)


@pytest.mark.parametrize("slot_length", [6.4, 6.8, 7.2])
def test_a_free_end_in_a_tight_slot_costs_no_more_than_a_centred_one(slot_length):
    centred = shipped("parallel", {"layout.slot_length": slot_length, "cost": "careful"})
    free = centred.with_fields({"goal.centred": False})
    assert cost_of(solved(free)) <= 1.005 * cost_of(solved(centred))


def test_the_driving_test_takes_one_reverse_move():
    assert parked("driving-test/parallel-parking").trajectory.v.max() <= 1e-6
    assert parked("driving-test/reverse-into-bay").trajectory.v.max() <= 1e-6


@pytest.mark.parametrize("name", LAYOUTS)
@pytest.mark.parametrize("preset", SINGLE_PURPOSE)
def test_centring_costs_a_single_purpose_preset_under_a_thousandth(preset, name):
    problem = shipped(name, {"cost": preset, "goal.centred": False})
    own = Cost({term: 1 for term, weight in PRESETS[preset].items() if weight == 1})
    centring = solved(problem)
    pure = trajopt.solve(problem.with_fields({"cost.offset": 0}), warm_starts=[centring.trajectory])
    assert own.total(centring.metrics) <= 1.001 * own.total(pure.metrics)
    # The pure answer may trade a little of the measure for time, so they agree in the whole cost.
    whole = Cost(pure.problem.weights)
    assert whole.total(centring.metrics) == pytest.approx(whole.total(pure.metrics), rel=1e-3)


@pytest.mark.parametrize(
    ("preset", "axis"), [(name, int(name == "min-travel")) for name in SINGLE_PURPOSE]
)
def test_a_single_purpose_preset_is_centred_where_that_is_free(preset, axis):
    """On a long straight, a small shift sideways (x) takes no time, and depth (y) no steering."""
    layout = {"kind": "perpendicular", "slot_length": 5.5, "slot_width": 3, "aisle_width": 30}
    result = drive((0.05, 25, -90), {}, layout=layout | {"entry": "nose"}, cost=preset)
    middle = result.problem.scenario.goal_pose
    assert result.trajectory.poses[-1, axis] == pytest.approx(middle[axis], abs=0.015)
