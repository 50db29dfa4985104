import math

import numpy as np
import pytest

from tests.support.examples import PROBLEMS
from tests.support.problem_data import LOT, ROW, box, build
from trajopt.costs import PRESETS, Cost
from trajopt.files.problems import load
from trajopt.pipeline import solve
from trajopt.slot_bounds import lower_bounds

LENGTH, TIME = Cost({"length": 1}), Cost({"time": 1})
# One slot straight ahead, whose rear axle ends exactly 20 m from the start.
AHEAD = {
    "car_park.lanes": [],
    "car_park.rows": [{**ROW, "last": 1, "x": 21.25, "y": 0, "heading_deg": 0}],
    "goal.centred": True,
    "goal.heading_tolerance_deg": 0,
    "vehicle.max_speed": 2.5,
}
EVERYWHERE = {"points": box(-99, 99, -99, 99)["points"], "max_speed": 1}


def bounds(fields, cost=LENGTH):
    return lower_bounds(build(LOT, fields).scenario, cost)


def lanes(*corners):
    return [
        {
            "start": start - 3 * np.sign(end - start),
            "end": end + 3 * np.sign(end - start),
            "width": 6,
        }
        for start, end in zip(np.array(corners), np.array(corners[1:]), strict=False)
    ]


@pytest.mark.parametrize(
    ("fields", "weights", "optimum"),
    [
        ({}, {"length": 1}, 20),
        ({}, {"time": 1}, 10.5),
        ({"start.speed": 2.5}, {"time": 1}, 9.25),
        ({"vehicle.max_deceleration": 2.5}, {"time": 1}, 9.75),
        ({"vehicle.max_speed": 10}, {"time": 1}, 2 * math.sqrt(20)),
        ({"zones": [EVERYWHERE]}, {"time": 1}, 21),
        ({}, {"time": 0.09, "acceleration": 1}, 0.09 * 20 + 12 * 20**2 / 20**3),
        ({}, {"time": 0.0225, "jerk": 1}, 0.0225 * 20 + 720 * 20**2 / 20**5),
    ],
)
def test_on_a_straight_run_the_bound_is_just_under_the_known_optimum(fields, weights, optimum):
    assert 0.99 * optimum < bounds(AHEAD | fields, Cost(weights))["1"] <= optimum


def test_a_zone_that_can_be_avoided_does_not_count():
    zone = {"points": box(5, 15, -1, 1)["points"], "max_speed": 0.1}
    assert bounds(AHEAD | {"zones": [zone]}, TIME) == bounds(AHEAD, TIME)


def test_turning_round_takes_half_a_circle_and_some_steering():
    fields = AHEAD | {"car_park.rows.0.x": 0, "car_park.rows.0.heading_deg": 180}
    assert bounds(fields)["1"] == pytest.approx(math.pi * 5.5, rel=0.01)
    steering = bounds(fields, Cost({"time": 1, "steering": 10}))["1"] - bounds(fields, TIME)["1"]
    assert 0 < steering < 10 * math.radians(26.15) ** 2 * bounds(fields, TIME)["1"]


def test_a_gentle_turn_costs_steering_however_fast_the_car_could_go():
    """The bound is the least of T + 2π √400 · turn · radius · full lock / T."""
    fields = AHEAD | {"car_park.rows.0.x": 0, "car_park.rows.0.heading_deg": 180}
    fast = fields | {"vehicle.max_speed": 50, "vehicle.max_acceleration": 10}
    expected = 2 * math.sqrt(2 * math.pi * 20 * math.pi * 5.5 * math.radians(26.15))
    found = bounds(fast, Cost({"time": 1, "steering": 400, "acceleration": 1}))["1"]
    assert 0.99 * expected < found <= expected


def test_a_start_in_the_slot_costs_nothing():
    assert bounds(AHEAD | {"start.x": 20}, TIME) == {"1": 0}


def test_solids_lengthen_the_way_or_close_it():
    wall = {"kind": "polyline", "points": [[10, -10], [10, 10]]}
    assert (
        2 * math.hypot(10, 10.8)
        < bounds(AHEAD | {"obstacles": [wall]})["1"]
        < 2 * math.hypot(10, 11.1)
    )
    closed = {"obstacles": [wall], "boundary": box(-5, 30, -10.5, 10.5)["points"]}
    assert bounds(AHEAD | closed) == {"1": None}


def test_slots_behind_the_car_need_a_way_round():
    behind = {"start.x": 30, "goal.slot": [1, 7, 10]}
    one_way = bounds(behind)
    assert one_way["1"] is None
    assert one_way["7"] < 9 < bounds(behind | {"car_park.lanes.0.one_way": False})["1"] < 21.4
    # Hugging the inner corners: (42, 3), (42, 17), (-2, 17), (-2, 3), then on to the slot.
    circuit = lanes((-5, 0), (45, 0), (45, 20), (-5, 20), (-5, 0))
    shortest = math.hypot(12, 3) + 14 + 44 + 14 + math.hypot(12, 10.25)
    assert 0.93 * shortest < bounds(behind | {"car_park.lanes": circuit})["1"] <= shortest


def test_a_slot_far_from_every_lane_is_out_of_reach():
    assert bounds({"car_park.rows.0.y": -30, "goal.slot": [1]}) == {"1": None}


@pytest.mark.parametrize("seed", range(6))
def test_the_bounds_do_not_depend_on_where_the_lot_lies(seed):
    draw = np.random.default_rng(seed)
    angle, shift = draw.uniform(-180, 180), draw.uniform(-1e9, 1e9, 2)

    def moved(x, y):
        point = complex(x, y) * np.exp(1j * math.radians(angle))
        return shift + np.array([point.real, point.imag])

    lane = {"start": moved(-5, 0), "end": moved(45, 0), "width": 6}
    (x, y), (start_x, start_y) = moved(10, -6), moved(20, 0)
    row = {**ROW, "x": x, "y": y, "direction_deg": angle, "heading_deg": angle + 90}
    start = {"x": start_x, "y": start_y, "heading_deg": angle}
    found = bounds({"car_park.rows": [row], "car_park.lanes": [lane], "start": start})
    expected = bounds({"start.x": 20})
    assert found.pop("1") is expected.pop("1") is None
    assert found == pytest.approx(expected, rel=0.06)


def test_the_contest_s_third_question():
    problem = load(PROBLEMS / "contest/best-slot.toml")
    found = lower_bounds(problem.scenario, Cost(problem.weights))
    # The discs of 64 and 67 reach the north aisle, but the kerb is in the way.
    assert [name for name in found if found[name] is None] == ["2", "5", "9", "13", "64", "67"]
    assert found["45"] < found["52"] < found["53"] < found["54"]
    assert found["78"] < found["81"] < found["82"]


@pytest.mark.parametrize("preset", PRESETS)
def test_no_verified_trajectory_beats_its_bound(preset):
    fields = {"car_park.rows.0.heading_deg": -45, "goal.slot": [5], "effort": "quick"}
    problem = build(LOT, fields | {"cost": preset})
    cost, result = Cost(problem.weights), solve(problem.with_slot(5))
    assert result.status == "verified"
    assert 0 < lower_bounds(problem.scenario, cost)["5"] <= cost.total(result.metrics)
