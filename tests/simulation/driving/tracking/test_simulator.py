import math
from dataclasses import replace

import numpy as np
import pytest

from tests.support.motions import CAR, LOCK, ORIGIN, S_BEND, STRAIGHT, driven
from trajopt.core.geometry import Pose
from trajopt.motion.metrics import measure
from trajopt.scene.goals import PoseGoal
from trajopt.scene.obstacles import Solid
from trajopt.scene.scenario import Scenario
from trajopt.simulation.driving.options import DriveOptions
from trajopt.simulation.driving.tracking.simulator import Simulator
from trajopt.verification import closest_approach

FOUR_WHEEL = replace(CAR, rear_steering_ratio=0.6)
PERFECT = {"lag": 0, "steering_error_deg": 0, "position_noise": 0}
SHUNTING = [(0, 0, 0), (1, 0, 0.3), (3, 1, 0.3), (7, 1, 0), (9, 0, -0.2), (11, 0, 0.3)]
SHUNTING += [(13, -1, 0.3), (17, -1, -0.2), (19, 0, 0)]


def simulator(plan, solids=(), car=CAR, seed=0, **options):
    start, goal = (Pose(*pose) for pose in plan.poses[[0, -1]].tolist())
    scenario = Scenario(car, start, PoseGoal(goal), 0.0, tuple(solids))
    return Simulator(scenario, plan, DriveOptions.for_car(car, **PERFECT | options), seed)


def step_response(angle, car=CAR, **options):
    plan = driven([(0, 0, angle), (4, 0, angle)])
    return simulator(plan, car=car, open_loop=True, **options).run().trajectory


def post(x, y):
    return Solid("the post", np.array([[x, y]]), closed=False, radius=0.02)


@pytest.mark.parametrize("knots", [S_BEND, SHUNTING])
@pytest.mark.parametrize("start", [ORIGIN, Pose(4.5e9, -3e8, 3.0)])
@pytest.mark.parametrize("car", [CAR, FOUR_WHEEL])
def test_without_errors_open_loop_driving_ends_where_the_plan_does(knots, start, car):
    plan = driven(knots, car, start)
    run = simulator(plan, car=car, open_loop=True).run()
    assert run.ending.outcome == "parked"
    assert math.dist(run.trajectory.poses[-1, :2], plan.poses[-1, :2]) < 1e-3


@pytest.mark.parametrize(("delay", "within"), [(0, 1e-12), (0.2, 1e-12), (0.125, 2e-5)])
def test_a_small_step_follows_the_analytic_lag_curve(delay, within):
    run = step_response(0.1, lag=0.3, delay=delay)
    expected = 0.1 * (1 - np.exp(-np.maximum(run.t - delay, 0) / 0.3))
    assert run.delta == pytest.approx(expected, abs=within)


def test_a_large_step_ramps_at_the_rate_limit_and_stops_at_the_lock():
    run = step_response(1.0, lag=0.2)
    ramp = (LOCK - 0.5 * 0.2) / 0.5
    expected = np.where(run.t < ramp, 0.5 * run.t, LOCK - 0.1 * np.exp((ramp - run.t) / 0.2))
    assert run.delta == pytest.approx(expected, abs=1e-12)


def test_wheels_that_cannot_turn_at_standstill_stay_put():
    assert not step_response(0.1, replace(CAR, steer_at_standstill=False)).delta.any()


def test_a_bias_bends_an_open_loop_run_into_its_circle():
    rows, bias, _ = simulator(driven(STRAIGHT), open_loop=True, steering_error_deg=2).record(1)
    assert 0 < abs(bias) <= math.radians(2)
    assert rows[-1, 3] == pytest.approx(10 * math.tan(bias) / 2.7, rel=1e-4)


@pytest.mark.parametrize("gear", [1, -1])
@pytest.mark.parametrize("car", [CAR, FOUR_WHEEL])
def test_feedback_removes_a_constant_bias_in_either_gear(gear, car):
    plan = driven([(0, 0, 0), (2, gear, 0), (20, gear, 0), (22, 0, 0)])
    drives = simulator(plan, car=car, steering_error_deg=5, lag=0.3, delay=0.15)
    for number in range(1, 6):
        _, across, turned = drives.run(number).ending.error
        assert abs(across) < 1e-3 and abs(turned) < 1e-3


@pytest.mark.parametrize("car", [CAR, FOUR_WHEEL])
def test_feedback_corrects_a_bad_start_through_stops_and_gear_changes(car):
    errors = {"start_error": 0.15, "start_error_deg": 2, "steering_error_deg": 2, "lag": 0.3}
    errors |= {"delay": 0.1, "position_noise": 0.02}

    def final_errors(open_loop):
        drives = simulator(driven(SHUNTING, car), car=car, open_loop=open_loop, **errors)
        return [drives.run(number).ending.position_error for number in range(1, 21)]

    assert max(final_errors(False)) < 0.05 < np.median(final_errors(True))


def test_the_controller_knows_the_pose_only_through_its_noise():
    def spread(noise):
        drives = simulator(driven(S_BEND), position_noise=noise)
        return np.mean([drives.run(number).ending.position_error for number in range(1, 21)])

    assert spread(0) < 1e-3 < spread(0.02) < spread(0.2) / 3


def test_a_run_keeps_the_limits_and_serves_the_metrics():
    plan = driven(S_BEND)
    run = simulator(plan, steering_error_deg=8, position_noise=0.2, start_error=0.5).run()
    figures = measure(Scenario(CAR, ORIGIN, PoseGoal(ORIGIN), 0.0), run.trajectory)
    for name, limit in (("steering", LOCK), ("steering_rate", 0.5), ("acceleration", 1.0)):
        assert 0.5 * limit < figures[f"peak_{name}"] <= limit + 1e-9


def test_it_stops_at_the_first_contact_and_says_when_where_and_with_what():
    run = simulator(driven(STRAIGHT), [post(8.72, 0.3), post(12, 0)], open_loop=True).run()
    contact = run.ending.contact
    assert (run.ending.outcome, run.ending.clearance) == ("contact", 0)
    assert (contact.part, contact.obstacle) == ("front bumper", "the post")
    assert (contact.time, contact.x, contact.y) == pytest.approx((3.5, 8.7, 0.3), abs=1e-3)
    assert (run.trajectory.t[-1], run.trajectory.x[-1]) == pytest.approx((3.5, 5), abs=1e-3)


@pytest.mark.parametrize(("into", "outcome"), [(5e-4, "contact"), (-5e-4, "parked")])
def test_a_graze_of_half_a_millimetre_between_two_ticks_is_seen(into, outcome):
    plan = driven([(0, 0, 0), (1, 0, LOCK), (3, 2, LOCK), (4, 2, LOCK), (6, 0, LOCK)])
    radius = math.hypot(6.4, 3.7) - into
    tip = np.array([[radius * math.sin(1.2), 5.5 - radius * math.cos(1.2)]])
    ending = simulator(plan, [Solid("a nail", tip, closed=False)], open_loop=True).run().ending
    assert ending.outcome == outcome
    assert ending.contact is None or ending.contact.part == "front right corner"


@pytest.mark.parametrize("car", [CAR, FOUR_WHEEL])
def test_the_least_clearance_agrees_with_the_verifier(car):
    plan, solids = driven(S_BEND, car), (post(7, 0.2),)
    run = simulator(plan, solids, car, steering_error_deg=2, open_loop=True).run()
    exact = closest_approach(
        Scenario(car, ORIGIN, PoseGoal(ORIGIN), 0.0, solids), run.trajectory
    ).distance
    assert 0 < exact == pytest.approx(run.ending.clearance, abs=1e-3)


def test_the_outline_touches_and_not_the_rectangle_round_it():
    wedge = replace(CAR, outline=((-1.2, -0.9), (3.7, 0.0), (-1.2, 0.9)))
    plan, nail = driven(STRAIGHT), Solid("a nail", np.array([[6.25, 0.45]]), closed=False)
    contact = simulator(plan, [nail], wedge, open_loop=True).run().ending.contact
    assert (contact.time, contact.x, contact.y) == pytest.approx((3.5, 6.25, 0.45), abs=2e-3)
    assert contact.part == "left side"


def test_a_start_in_contact_ends_at_once():
    run = simulator(driven(STRAIGHT), [post(1, 0.91)]).run()
    assert run.ending.contact.part == "left side"
    assert 0 < run.trajectory.duration < 1e-5


def test_a_seed_and_a_number_fix_a_run():
    def end(seed, number):
        errors = {"position_noise": 0.05, "steering_error_deg": 2}
        return simulator(driven(S_BEND), seed=seed, **errors).run(number).ending

    assert end(1, 2) == end(1, 2)
    assert len({end(1, 2), end(2, 1), end(1, 3)}) == 3
