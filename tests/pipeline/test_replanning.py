"""Replanning for a car under way."""

import numpy as np
import pytest

import trajopt
from tests.support.examples import example
from tests.support.movers import CAR, person, road
from trajopt.errors import ProblemError
from trajopt.pipeline.replanning import replan

SMOOTH = {"vehicle": {**CAR, "max_jerk": 1.0}, "effort": "quick"}


def post(x, radius=0.5):
    return {"kind": "circle", "x": x, "y": 0, "radius": radius}


@pytest.fixture(scope="module")
def old():
    """20 m along a straight road, at up to 2 m/s, in 13 s."""
    return trajopt.solve(road(**SMOOTH)).trajectory


def assert_joined(old, new, now, reaction_time=0.5):
    assert now + reaction_time <= new.joined_at + 1e-9 <= now + reaction_time + 0.051
    kept = int((old.t <= new.joined_at).sum())
    for name in ("t", "x", "y", "theta", "v", "delta", "a"):
        before, after = getattr(old, name)[:kept], getattr(new.trajectory, name)[:kept]
        assert after == pytest.approx(before, abs=1e-7), name


@pytest.mark.parametrize("now", [0.0, 0.3, 6.0, 12.9, 20.0])
def test_with_nothing_changed_the_plan_stays(old, now):
    new = replan(road(**SMOOTH), old, now)
    assert (new.status, new.joined_at) == ("verified", None)
    assert np.array_equal(new.trajectory.x[: len(old.t)], old.x)


@pytest.mark.parametrize(("now", "reaction_time"), [(0.0, 0.0), (0.2, 0.5), (1.4, 1.0)])
def test_the_car_goes_round_a_new_obstacle_with_no_jump(old, now, reaction_time):
    changed = road(post(13), **SMOOTH)
    new = replan(changed, old, now, reaction_time=reaction_time)
    assert new.status == "verified"
    assert_joined(old, new, now, reaction_time)
    assert not trajopt.verify(changed, old).passed
    assert trajopt.verify(changed, new.trajectory).passed


def test_a_plan_that_is_valid_gives_way_to_a_better_one():
    detour = trajopt.solve(road(post(13, radius=2.5), **SMOOTH)).trajectory
    new = replan(road(**SMOOTH), detour, 0.5)
    assert new.trajectory.duration < 0.99 * detour.duration


def test_what_appears_behind_the_car_does_not_count(old):
    new = replan(road(**SMOOTH), old, 6.0, changes={"obstacles": [post(1)]})
    assert (new.status, new.joined_at) == ("verified", None)


def test_timetables_keep_the_clock_of_the_trajectory(old):
    changed = road(person((6, 15, -4), (12, 15, 4)), half_width=1.5, **SMOOTH)
    new = replan(changed, old, 3.0)
    assert not trajopt.verify(changed, old).passed
    assert trajopt.verify(changed, new.trajectory).passed


def test_own_constraints_keep_that_clock_too(old):
    gate = {"gate": lambda m, xp: 6 + m.t - m.x}
    new = replan(road(**SMOOTH), old, 4.0, constraints=gate)
    assert trajopt.verify(road(**SMOOTH), new.trajectory, constraints=gate).passed
    assert 14 <= new.trajectory.duration < 16


def test_a_waypoint_that_is_passed_is_not_visited_again():
    problem = road(waypoints=[{"x": 4, "y": 0, "radius": 0.2}], **SMOOTH)
    first, further = trajopt.solve(problem).trajectory, problem.with_fields({"goal.x": 24})
    new = replan(further, first, 6.0)
    assert trajopt.verify(further, new.trajectory).passed
    assert new.trajectory.duration == pytest.approx(15, abs=0.2)


def test_the_pause_to_change_gear_is_kept_across_a_join():
    problem = road(length=6.0, effort="quick", vehicle={**CAR, "gear_change_time": 2.0})
    first, back = trajopt.solve(problem).trajectory, problem.with_fields({"goal.x": 3})
    new = replan(back, first, first.duration, reaction_time=0.1)
    assert trajopt.verify(back, new.trajectory)["gear change time"].passed


@pytest.mark.parametrize(("x", "reason"), [(14, "no way"), (21, "blocked")])
def test_with_no_way_to_the_goal_the_car_stops_and_can_go_on_later(old, x, reason):
    lane = road(half_width=1.5, **SMOOTH)
    stop = replan(lane, old, 2.0, changes={"obstacles": [post(x)]})
    assert stop.status == "stopped"
    assert reason in stop.message
    assert_joined(old, stop, 2.0)
    assert stop.trajectory.v[-1] == pytest.approx(0, abs=1e-9)
    assert stop.trajectory.x[-1] + 3.8 < 10
    resumed = replan(lane, stop.trajectory, 30.0)
    assert trajopt.verify(lane, resumed.trajectory).passed


@pytest.mark.parametrize(("gap", "claim"), [(0.5, "no stop exists"), (2.0, "no stop was found")])
def test_no_stop_is_offered_if_it_is_too_late(old, gap, claim):
    front = np.interp(5.0, old.t, old.x) + 3.8
    changes = {"obstacles": [post(front + gap + 0.5)]}
    new = replan(road(half_width=1.5, **SMOOTH), old, 5.0, changes=changes)
    assert (new.status, new.trajectory) == ("no_stop", None)
    assert claim in new.message


def test_a_layout_keeps_its_road_while_the_car_moves():
    problem = example("parallel", {"vehicle.max_jerk": 1, "effort": "quick"})
    first, centred = trajopt.solve(problem).trajectory, problem.with_fields({"goal.margin": 0.2})
    for now in np.random.default_rng(0).uniform(0, first.duration, 3):
        assert trajopt.verify(centred, replan(centred, first, now).trajectory).passed


@pytest.mark.parametrize(
    ("now", "keywords", "cause"),
    [
        (-1.0, {}, "now"),
        (float("nan"), {}, "now"),
        (1.0, {"reaction_time": -1}, "reaction_time"),
        (1.0, {"changes": {"goal.xx": 1}}, "unknown field"),
    ],
)
def test_bad_arguments_are_refused(old, now, keywords, cause):
    with pytest.raises(ProblemError, match=cause):
        replan(road(**SMOOTH), old, now, **keywords)


def straight(**fields):
    problem = road(length=40, half_width=6).with_fields(fields)
    return problem, trajopt.solve(problem).trajectory


def test_moving_off_in_the_other_gear_is_a_gear_change():
    problem, plan = straight(max_gear_changes=0)
    assert trajopt.replan(problem, plan, 30, changes={"goal.x": 38}).status == "stopped"
    again = trajopt.replan(problem, plan, 30, changes={"goal.x": 38, "max_gear_changes": 1})
    assert (again.status, again.verdict["gear changes"].worst) == ("verified", 1)


@pytest.mark.parametrize(("x", "status"), [(10, "verified"), (30, "stopped")])
def test_a_blocked_waypoint_matters_only_while_it_is_ahead(x, status):
    problem, plan = straight(waypoints=[{"x": at, "y": 0, "radius": 0.3} for at in (10, 30)])
    van = {"kind": "box", "x": x, "y": 0, "length": 5, "width": 2}
    new = trajopt.replan(problem, plan, 10, changes={"obstacles": [van]})
    assert (new.status, "waypoints.1 is blocked" in new.message) == (status, x == 30)


@pytest.mark.parametrize("jerk", [None, 2.0])
@pytest.mark.parametrize(
    ("now", "measured", "said"),
    [
        (0.0, {"x": 2, "y": 1}, ""),
        (5.013, {"y": -0.4, "heading_deg": 3, "speed": 1.8, "steering_deg": -2}, ""),
        (5.0, {"speed": 2.1}, "over a limit"),
        (1.0, {"steering_deg": 36}, "over a limit"),
        (5.0, {"y": 4.92}, "too near"),
    ],
)
def test_a_plan_begins_in_the_measured_state(now, measured, said, jerk):
    problem, plan = straight(**{"vehicle.max_jerk": jerk})
    changes = {f"start.{name}": value for name, value in measured.items()}
    new = trajopt.replan(problem, plan, now, changes=changes)
    assert (new.status, new.verdict.passed) == ("verified", True)
    assert said in new.message if said else not new.message
    rows, row = new.trajectory, np.searchsorted(new.trajectory.t, now - 1e-9)
    state = {"x": rows.x, "y": rows.y, "speed": rows.v}
    state |= {"heading_deg": np.degrees(rows.theta), "steering_deg": np.degrees(rows.delta)}
    assert {name: state[name][row] for name in measured} == pytest.approx(measured)
    assert rows.poses[-1] == pytest.approx((40, 0, 0), abs=1e-3)
    assert rows.v[rows.t >= new.joined_at].max() <= 2.002


@pytest.mark.parametrize("edge", [0, 13.3])  # the nose is at 12.8 m when the car can react
def test_a_zone_that_it_is_too_late_to_brake_for_makes_the_car_brake_at_once(edge):
    problem, plan = straight()
    zone = {"points": [[edge, -9], [20, -9], [20, 9], [edge, 9]], "max_speed": 1}
    new = trajopt.replan(problem, plan, 5, changes={"zones": [zone]})
    rows = new.trajectory
    assert (new.status, new.joined_at) == ("verified", pytest.approx(6.5, abs=0.06))
    assert "over a limit" in new.message
    assert rows.v[(rows.t >= new.joined_at) & (rows.x < 21)].max() <= 1.001


def test_a_faulty_measurement_names_its_field():
    with pytest.raises(ProblemError, match=r"start\.x: "):
        trajopt.replan(*straight(), 5, changes={"start.x": "far"})


@pytest.mark.parametrize("speed", ["any", 2])
@pytest.mark.parametrize("changes", [None, {"start.y": 0.05}])
def test_a_car_that_is_about_to_pass_its_goal_gets_an_answer(speed, changes):
    problem, plan = straight(**{"goal.speed": speed, "goal.position_tolerance": 0.5})
    for now in (plan.duration - 0.2, plan.duration):
        assert trajopt.replan(problem, plan, now, changes=changes).verdict.passed
