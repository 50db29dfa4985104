import copy
import json
import math
import pickle
import random

import numpy as np
import pytest

from tests.support.examples import PROBLEMS
from tests.support.problem_data import BAY, LOT, PLAIN, VEHICLE, box, build, refusal
from trajopt.costs import PRESETS
from trajopt.errors import ProblemError
from trajopt.files.problems import load
from trajopt.problem.problem import Problem


def test_it_is_built_in_code_from_numpy_values():
    corners = np.array([[5, 3], [6, 3], [6, 4], [5, 4]])
    problem = Problem(
        vehicle={**VEHICLE, "max_speed": np.float32(2)},
        start={"x": np.int64(0), "y": 0, "heading_deg": 0},
        goal=PLAIN["goal"],
        obstacles=(
            {"kind": "polygon", "points": corners},
            {"kind": "polygon", "points": [*corners]},
        ),
        cost={"time": np.int64(2)},
        seed=np.int64(3),
    )
    fields = {"obstacles": [box(5, 6, 3, 4)] * 2, "cost": {"time": 2}, "seed": 3}
    assert problem == build(PLAIN, fields)


def test_the_cached_scenario_is_no_part_of_its_identity():
    problem = build(PLAIN, {"cost": {"time": 1}, "obstacles": [box(5, 6, 3, 4)]})
    twins = [
        pickle.loads(pickle.dumps(problem)),
        copy.deepcopy(problem),
        problem.model_copy(),
        Problem.from_data(json.loads(json.dumps(problem.to_data()))),
    ]
    assert {problem, *twins} == {problem}
    assert problem.scenario is problem.scenario
    assert problem.model_copy(update={"clearance": 0.3}).scenario.clearance == 0.3
    with pytest.raises(ProblemError, match="clearance"):
        problem.model_copy(update={"clearance": -1})


@pytest.mark.parametrize("preset", PRESETS)
def test_a_preset_gives_its_weights(preset):
    assert build(PLAIN, {"cost": preset}).weights == PRESETS[preset]


def test_a_table_without_time_gets_a_small_price_on_it():
    problem = build(PLAIN, {"cost": {"steering": 200, "jerk": 0}})
    assert problem.weights == {"time": 2, "steering": 200}
    assert problem.to_data()["cost"]["time"] == 2


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"cost": "min_time"}, "cost: unknown preset 'min_time'; did you mean min-time?"),
        ({"cost": {"steer": 1}}, "cost.steer: unknown term; did you mean steering?"),
        ({"cost.time": 0}, "cost.time: must be more than 0"),
        ({"cost.length": -1}, "cost.length: must be a number from 0"),
        ({"cost.length": math.nan}, "cost.length: must be a number from 0"),
        ({"cost.length": True}, "cost.length: must be a number from 0"),
        ({"cost": {}}, "cost: needs a weight above 0"),
        ({"cost": {"length": 0}}, "cost: needs a weight above 0"),
        ({"vehicle.weelbase": 2}, "vehicle.weelbase: unknown field; did you mean wheelbase?"),
        (
            {"goal.heading": 2},
            "goal.heading: unknown field; did you mean heading_deg (in degrees)?",
        ),
        ({"start.theta": 2}, "start.theta: unknown field; did you mean heading_deg"),
        ({"vehicle.max_speed_mph": 20}, "did you mean max_speed? Units are m, s and m/s"),
        ({"vehicle.clearance": 0.2}, "vehicle.clearance: belongs to no table; move it to the top"),
        ({"wheelbase": 2}, "wheelbase: belongs in [vehicle]"),
        ({"search.iterations": 2}, "search.iterations: unknown field; did you mean max_iterations"),
        ({"start.x": math.nan}, "start.x: must be a finite number, not nan"),
        ({"start.x": None}, "start.x: missing"),
        ({"goal.y": None}, "goal.y: missing"),
        ({"goal": None}, "goal: needs x, y and heading_deg"),
        ({"goal": {**PLAIN["goal"], "margin": 0}}, "goal.margin: is for a slot"),
        ({"clearance": True}, "clearance: must be a number, with no quotes or unit, not true"),
        ({"clearance": "0.1 m"}, "must be a number, with no quotes or unit, not '0.1 m'"),
        ({"planner": "rrt*"}, "planner: must be 'rrt-star', 'rrt',"),
        ({"name": "two\nlines"}, "name: 'two\\nlines' holds a line break"),
        ({"obstacles": box(5, 6, 3, 4)}, "write [[obstacles]] with double brackets"),
        (
            {"obstacles": [{"kind": "cirle"}]},
            "obstacles.0: unknown kind 'cirle'; did you mean circle",
        ),
        ({"obstacles": [{"x": 1}]}, "obstacles.0: needs a kind"),
        ({"obstacles": [{"kind": "circle", "x": 1, "y": 9}]}, "obstacles.0.radius: missing"),
        ({"boundary": [[0, 0, 0]]}, "boundary.0: a point is two numbers"),
        ({"obstacles.2.radius": 1}, "obstacles.2.radius: there is no entry 2"),
        ({"vehicle.width.left": 1}, "vehicle.width.left: 1.8 is a single value"),
    ],
)
def test_a_fault_names_its_field_and_remedy(fields, message):
    assert message in refusal(PLAIN, fields)


def test_with_fields_reaches_into_lists_and_leaves_the_original():
    problem = build(PLAIN, {"obstacles": [{"kind": "circle", "x": 5, "y": 5, "radius": 2}]})
    changed = problem.with_fields({"obstacles.0.radius": 1, "search.max_iterations": 7})
    assert (changed.scenario.solids[0].radius, changed.search.max_iterations) == (1, 7)
    assert problem.scenario.solids[0].radius == 2


def test_a_weight_expands_the_preset_and_leaves_the_preset_alone():
    before = dict(PRESETS["careful"])
    assert build(PLAIN).with_fields({"cost.time": 2}).weights == {**before, "time": 2}
    assert PRESETS["careful"] == before


def test_one_form_of_a_figure_replaces_the_others():
    contest = load(PROBLEMS / "contest/slot-10.toml")
    car = contest.with_fields({"vehicle.max_steering_deg": 35}).scenario.car
    assert (car.max_steering, car.max_steering_rate) == (math.radians(35), math.radians(25))
    assert contest.with_fields({"vehicle.front_overhang": 0.9}).scenario.car.length == 4.75
    longer = build(PLAIN).with_fields({"vehicle.length": 5.0}).scenario.car
    assert (longer.front_overhang, longer.rear_overhang) == (1.1, 1.2)
    free = contest.with_fields({"car_park.free": [10]}).scenario.slots
    assert [slot.name for slot in free if not slot.occupied] == ["10"]
    posed = contest.with_fields({"goal.x": 9, "goal.y": 8, "goal.heading_deg": 0})
    assert posed.scenario.goal_pose == (9, 8, 0)
    assert posed.with_slot("10") == contest


def test_a_saved_problem_keeps_the_defaults_that_follow_other_fields():
    saved = Problem.from_data(build(BAY).to_data())
    changed = saved.with_fields({"vehicle.max_speed": 1, "layout.side": "left"}).scenario
    assert changed.car.max_reverse_speed == 1
    assert changed.start.y < 0


def _fields(data, prefix=""):
    for key, value in data.items() if isinstance(data, dict) else enumerate(data):
        yield f"{prefix}{key}"
        if isinstance(value, dict | list):
            yield from _fields(value, f"{prefix}{key}.")


@pytest.mark.parametrize(
    "problem",
    [load(PROBLEMS / "obstacle-course.toml"), load(PROBLEMS / "angled.toml"), build(LOT)],
    ids=["plain", "layout", "car park"],
)
def test_any_value_in_any_field_is_accepted_or_refused_in_words(problem):
    values = [None, True, -1, 0, 1e-300, 3, 1e300, 10**400, math.inf, "", "a", [], [1], [[]], {}]
    values.append({"a": 1})
    data, draw, refused = problem.to_data(), random.Random(0), 0
    for field in _fields(data):
        for value in draw.sample(values, 6):
            try:
                changed = build(data, {field: value})
            except ProblemError:
                refused += 1
            else:
                assert Problem.from_data(changed.to_data()) == changed
    assert refused > 100
