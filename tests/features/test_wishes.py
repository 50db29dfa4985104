"""A start's acceleration and slot, a goal's speed and tolerances, and waypoints, end to end."""

import math

import numpy as np
import pytest

import trajopt
from tests.support.problem_data import BAY, LOT, PLAIN, box, build, refusal
from tests.support.scenes import cost_of, pose, solved
from trajopt.apps.cli.common.descriptions import problem_rows
from trajopt.costs import Cost
from trajopt.errors import ProblemError
from trajopt.pipeline.obstruction import find_obstruction
from trajopt.report import equations
from trajopt.slot_bounds import lower_bounds
from trajopt.tables.lists import waypoint_table
from trajopt.tables.problems import scene_table

ROAD = {**PLAIN, "cost": {"time": 1}}
SMOOTH = {**ROAD, "vehicle": {**PLAIN["vehicle"], "max_jerk": 1.0}}
PARK = {**LOT, "cost": {"time": 1}, "start": {"slot": 2}}


def via(x, y, radius=0.3, **more):
    return {"x": x, "y": y, "radius": radius, **more}


def both_ways(problem):
    """The optimizer's result, once the search's own path has passed the verifier too."""
    assert trajopt.solve(problem.with_fields({"optimize": False})).status == "unoptimized"
    return solved(problem)


def broken(result, fields):
    verdict = trajopt.verify(result.problem.with_fields(fields), result.trajectory)
    return {check.name for check in verdict.failures}


@pytest.mark.parametrize(
    ("speed", "acceleration"),
    [
        (1.0, 0.5),
        (1.5, 1.0),  # only just keeps to the top speed
        (2.0, -1.0),
        (0.5, -1.0),  # only just comes to rest
        (0.2, -1.0),  # cannot help reversing
        (0.0, -0.6),
    ],
)
def test_a_start_may_accelerate(speed, acceleration):
    result = both_ways(build(SMOOTH, {"start.speed": speed, "start.acceleration": acceleration}))
    assert result.trajectory.a[0] == pytest.approx(acceleration)
    assert broken(result, {"start.acceleration": acceleration / 2}) == {
        "jerk",
        "start acceleration",
    }


def test_a_start_acceleration_does_nothing_where_acceleration_may_step():
    problem = build(ROAD, {"start.acceleration": -1})
    assert solved(problem).trajectory.duration == pytest.approx(12, abs=0.05)
    assert "no effect" in dict(problem_rows(problem))["Start"]


def test_a_goal_may_be_passed_at_speed():
    result = both_ways(build(ROAD, {"goal.speed": 2}))
    assert result.trajectory.duration == pytest.approx(2 + 18 / 2, abs=0.03)
    assert broken(result, {"goal.speed": 1.9}) == {"goal speed"}


def test_a_position_tolerance_shortens_the_trip():
    result = both_ways(build(ROAD, {"goal.position_tolerance": 4}))
    assert result.trajectory.duration == pytest.approx(2 + 16 / 2, abs=0.03)
    assert broken(result, {"goal.position_tolerance": 3.99}) == {"goal position"}


def test_a_free_heading_spares_the_turn():
    result = both_ways(build(ROAD, {"goal.heading_deg": 180, "goal.heading_tolerance_deg": 180}))
    assert result.trajectory.duration == pytest.approx(12, abs=0.05)
    assert broken(result, {"goal.heading_tolerance_deg": 170}) == {"goal heading"}


def test_a_blocked_goal_is_reached_within_its_tolerance():
    fields = {"obstacles": [box(22, 40, -30, 30)], "goal.position_tolerance": 3}
    assert find_obstruction(build(ROAD, fields).scenario) is None
    both_ways(build(ROAD, fields))
    assert "goal: the car overlaps" in refusal(ROAD, {**fields, "goal.position_tolerance": 1})


def test_a_goal_behind_a_wall_is_impossible_only_if_its_tolerance_is_too():
    fields = {"boundary": [[-5, -5], [30, -5], [30, 5], [-5, 5]], "obstacles": [box(17, 18, -6, 6)]}
    assert find_obstruction(build(ROAD, {**fields, "goal.position_tolerance": 1}).scenario)
    assert not find_obstruction(build(ROAD, {**fields, "goal.position_tolerance": 8}).scenario)


def test_a_new_form_of_start_or_goal_replaces_the_old_one():
    assert (
        build(BAY)
        .with_fields({"goal.x": 9, "goal.y": 6, "goal.heading_deg": 0})
        .goal.heading_tolerance_deg
        == 0
    )
    assert build(LOT).with_fields({"start.slot": 2}).scenario.start.x == pytest.approx(13)


@pytest.mark.parametrize("kind", ["perpendicular", "angled"])
def test_a_car_leaves_a_layout(kind):
    y = sum(build(BAY, {"layout.kind": kind}).layout.aisle) / 2
    fields = {"layout.kind": kind, "start.slot": True, "goal": pose(30, y, 0), "cost": {"time": 1}}
    problem = build(BAY, fields)
    assert problem.scenario.start == problem.layout.slot.centred(problem.scenario.car)
    assert trajopt.Problem.from_data(problem.to_data()) == problem
    both_ways(problem)


def test_a_car_leaves_its_slot_off_the_lanes():
    problem = build(PARK, {"goal": pose(40, 0, 0), "car_park.free": []})
    assert len(problem.scenario.solids) == 9
    assert find_obstruction(problem.scenario) is None
    result = both_ways(problem)
    assert "on lanes" in broken(result, {"car_park.manoeuvring_distance": 2})


def test_a_choice_of_slots_with_a_waypoint_keeps_its_bounds_and_passes_over_the_own_slot():
    problem = build(PARK, {"car_park.free": [2, 8, 10], "waypoints": [via(25, 1)]})
    result, bounds = solved(problem), lower_bounds(problem.scenario, Cost(problem.weights))
    assert set(bounds) == {"8", "10"}
    assert 0.3 * cost_of(result) < bounds[result.chosen_slot] <= cost_of(result)


@pytest.mark.parametrize(
    ("xs", "kind"),
    [((22, 26), None), ((27, 23), "waypoint_unreachable"), ((44.5,), "waypoint_past_goal")],
)
def test_waypoints_against_a_one_way_lane_are_proved_impossible(xs, kind):
    fields = {"goal": pose(35, 0, 0), "car_park.manoeuvring_distance": 6}
    fields |= {"waypoints": [via(x, 0) for x in xs]}
    found = find_obstruction(build(PARK, fields).scenario)
    assert (found and found.kind) == kind


def test_a_waypoint_costs_no_stop_unless_one_is_asked_for():
    passing = both_ways(build(ROAD, {"waypoints": [via(10, 0)]}))
    stopping = both_ways(build(ROAD, {"waypoints": [via(10, 0, stop=True)]}))
    assert passing.trajectory.duration == pytest.approx(12, abs=0.05)
    assert stopping.trajectory.duration == pytest.approx(14, abs=0.05)
    assert not broken(passing, {"waypoints": [via(5.01, 0, 0.001, heading_deg=0), via(6, 0.29)]})
    for missed in (
        [via(10, 0, stop=True)],
        [via(10, 0.31)],
        [via(10, 0, heading_deg=1)],
        [via(12, 0), via(8, 0)],
    ):
        assert broken(passing, {"waypoints": missed}) == {"waypoints missed"}


@pytest.mark.parametrize("planner", ["rrt-star", "rrt", "rrt-connect", "hybrid-astar", "dubins"])
def test_a_loop_passes_one_place_twice(planner):
    points = [via(10, 0), via(10, 16, heading_deg=180), via(10, 0)]
    fields = {"waypoints": points, "planner": planner, "vehicle.max_reverse_speed": 0}
    rows = both_ways(build(ROAD, fields)).trajectory
    near = np.hypot(rows.x - 10, rows.y) < 1
    assert np.count_nonzero(np.diff(near)) == 4
    assert rows.theta[-1] == pytest.approx(math.tau)


def test_a_waypoint_behind_the_car_is_looped_round_to_if_no_gear_change_is_allowed():
    result = both_ways(build(ROAD, {"waypoints": [via(-10, 2)], "max_gear_changes": 0}))
    assert result.metrics["gear_changes"] == 0


def test_waypoints_can_be_driven_but_not_taught_or_mapped():
    problem = build(ROAD, {"waypoints": [via(10, 2, stop=True)]})
    assert trajopt.drive(problem, runs=5).success_rate == 1
    for command in (trajopt.lesson, trajopt.studies.region):
        with pytest.raises(ProblemError, match="waypoints"):
            command(problem)


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_the_report_states_them(lang):
    fields = {"goal": pose(40, 0, 0, speed=1, position_tolerance=1), "vehicle.max_jerk": 1}
    fields |= {"start.acceleration": 0.2, "waypoints": [via(25, 0), via(30, 0, stop=True)]}
    problem = build(PARK, fields)
    result = trajopt.Result(problem, "no_path")
    stated = {name: " ".join(lines) for name, lines in equations.constraints(result)}
    assert "a(0) = a_0" in stated["start"] and r"v(T) = v_\mathrm{g}" in stated["goal_near"]
    assert r"v(t_i) = 0, \qquad i = 2" in stated["waypoints"] and "lanes_from_slot" in stated
    assert len(waypoint_table(problem, lang).rows) == 2
    assert "a_0" in str(scene_table(problem, lang).rows)


@pytest.mark.parametrize(
    ("base", "fields", "words"),
    [
        (SMOOTH, {"start.acceleration": 1.1}, "beyond vehicle.max_acceleration"),
        (SMOOTH, {"start.acceleration": 1, "start.speed": 1.6}, "reaches 2.1 m/s"),
        (SMOOTH, {"start.acceleration": -0.5, "vehicle.max_reverse_speed": 0}, "reaches -0.125"),
        (ROAD, {"goal.speed": 2.1}, "goal.speed: 2.1 m/s is outside"),
        (BAY, {"goal.speed": 1}, "is for a pose"),
        (ROAD, {"start.slot": 1}, "needs a [layout]"),
        (BAY, {"start.slot": 1}, "slot = true"),
        (BAY, {"start.slot": True}, "say where it goes"),
        (PARK, {"start.slot": 11}, "there is no slot 11"),
        (PARK, {"start.x": 0}, "outside slot 2"),
        (PARK, {"waypoints": [via(20, 30)]}, "waypoints.0: is on none of"),
        (ROAD, {"waypoints": [via(9, 9)], "obstacles": [box(8, 10, 8, 10)]}, "no clear pose"),
    ],
)
def test_what_cannot_be_is_refused(base, fields, words):
    assert words in refusal(base, fields)
