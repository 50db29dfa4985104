import math
from dataclasses import replace

import numpy as np
import pytest
import shapely

from tests.support.motions import CAR, S_BEND, STRAIGHT, THERE_AND_BACK, box, driven, line, scene_of
from trajopt.core.geometry import Pose
from trajopt.core.trajectory import Trajectory, held_rate
from trajopt.motion.metrics import measure
from trajopt.scene.goals import PoseGoal, Slot, SlotChoice, SlotGoal
from trajopt.verification import reached_goal, verify_trajectory

RUN, BEND, SHUNT = driven(STRAIGHT), driven(S_BEND), driven(THERE_AND_BACK)


def failures(trajectory, **fields):
    verdict = verify_trajectory(scene_of(trajectory, **fields), trajectory)
    return {check.name for check in verdict.failures}


def nudged(trajectory, column, row, amount):
    values = getattr(trajectory, column).copy()
    values[row] += amount
    return replace(trajectory, **{column: values})


@pytest.mark.parametrize("trajectory", [RUN, BEND, SHUNT, driven([(0, 0, 0), (0.05, 0, 0)])])
def test_a_drivable_trajectory_passes(trajectory):
    assert failures(trajectory) == set()


def test_wrapped_headings_late_clocks_and_huge_coordinates_pass():
    bend = driven(S_BEND, start=Pose(9e9, -9e9, 3.0))
    scenario = scene_of(bend)
    assert bend.theta.max() > math.pi
    wrapped = replace(bend, theta=np.angle(np.exp(1j * bend.theta)), t=bend.t + 1e9)
    assert verify_trajectory(scenario, wrapped).passed


@pytest.mark.parametrize(
    ("trajectory", "field", "peak", "name"),
    [
        (RUN, "max_speed", 2, "forward speed"),
        (SHUNT, "max_reverse_speed", 1, "reverse speed"),
        (RUN, "max_acceleration", 1, "acceleration"),
        (RUN, "max_deceleration", 1, "deceleration"),
        (BEND, "max_steering", 0.4, "steering angle"),
        (BEND, "max_steering_rate", 0.4, "steering rate"),
        (BEND, "max_yaw_rate", math.tan(0.4) / 2.7, "yaw rate"),
        (BEND, "max_lateral_acceleration", math.tan(0.4) / 2.7, "lateral acceleration"),
    ],
)
def test_a_limit_may_be_touched_but_not_passed(trajectory, field, peak, name):
    assert failures(trajectory, car=replace(CAR, **{field: peak})) == set()
    assert failures(trajectory, car=replace(CAR, **{field: peak * 0.998})) == {name}


def test_a_check_gives_the_worst_value_and_its_time():
    check = verify_trajectory(scene_of(SHUNT), SHUNT)["reverse speed"]
    assert (check.worst, check.limit, check.unit, check.time) == (1, 2, "m/s", 3)


def test_braking_in_reverse_is_deceleration():
    back = driven([(0, 0, 0), (1, -1, 0), (1.25, 0, 0)])
    assert failures(back, car=replace(CAR, max_deceleration=4)) == set()
    assert failures(back, car=replace(CAR, max_acceleration=4)) == {"deceleration"}


def test_a_yaw_rate_that_peaks_between_rows_is_found():
    run = driven([(0, 2, 0), (0.05, 0, 0.02), (0.1, 0, 0)])
    car = replace(CAR, max_deceleration=40, max_yaw_rate=0.003)
    check = verify_trajectory(scene_of(run, car=car), run)["yaw rate"]
    assert not check.passed
    assert (check.worst, check.time) == pytest.approx((0.01 / 2.7, 0.025), rel=1e-3)


def test_jerk_comes_from_the_speed_column():
    t = np.linspace(0, 4, 201)
    jerk = np.where((t[:-1] < 0.999) | (t[:-1] > 2.999), 1.0, -1.0)
    a = np.cumsum(np.append(0, jerk * 0.02))
    v = np.cumsum(np.append(0, (a[1:] + a[:-1]) * 0.01))
    smooth = replace(driven(np.column_stack([t, v, 0 * t])), a=a, jerk=np.append(jerk, 0))
    assert failures(smooth, car=replace(CAR, max_jerk=1)) == set()
    assert failures(smooth, car=replace(CAR, max_jerk=0.99)) == {"jerk"}
    untrue = replace(smooth, jerk=np.zeros(201))
    assert failures(untrue) == failures(untrue, car=replace(CAR, max_jerk=1)) == {"jerk column"}
    assert failures(replace(RUN, jerk=0 * RUN.t)) == {"jerk column"}


@pytest.mark.parametrize(
    ("knots", "time"),
    [
        ([(0, 0, 0), (1, 1, 0), (2, 1, 0), (12, 0, 0)], 0),
        ([(0, 1, 0), (1, 1, 0), (2, 0, 0)], 2),
    ],
)
def test_with_a_jerk_limit_acceleration_is_zero_at_rest_at_the_ends(knots, time):
    run = driven(knots)
    check = verify_trajectory(scene_of(run, car=replace(CAR, max_jerk=30)), run)["jerk"]
    assert (check.passed, check.worst, check.time) == (False, pytest.approx(40), time)


def test_steering_at_standstill():
    rolling = replace(CAR, steer_at_standstill=False)
    dry = driven([(0, 0, 0), (1, 0, 0.2), (2, 1, 0.2), (3, 1, 0), (4, 0, 0)])
    slowly = driven([(0, 0, 0), (100, 0, 0.01), (101, 1, 0.01), (102, 1, 0), (103, 0, 0)])
    wet = driven([(0, 0, 0), (1, 1, 0), (2, 1, 0.4), (3, 1, 0), (4, 0, 0)])
    assert failures(dry) == failures(wet, car=rolling) == set()
    assert failures(dry, car=rolling) == failures(slowly, car=rolling) == {"steering at standstill"}


def test_gear_changes():
    assert failures(SHUNT, max_gear_changes=1) == set()
    assert failures(SHUNT, max_gear_changes=0) == {"gear changes"}
    assert failures(SHUNT, car=replace(CAR, max_reverse_speed=0)) == {"reverse speed"}


@pytest.mark.parametrize(
    ("fields", "name"),
    [
        ({"start": Pose(0, 0.001, 0)}, "start position"),
        ({"start": Pose(0, 0, 0.001)}, "start heading"),
        ({"start_speed": 0.5}, "start speed"),
        ({"start_steering": 0.1}, "start steering"),
        ({"goal": PoseGoal(Pose(10.001, 0, 0))}, "goal position"),
        ({"goal": PoseGoal(Pose(10, 0, math.pi))}, "goal heading"),
    ],
)
def test_each_end_is_checked(fields, name):
    assert failures(RUN, **fields) == {name}


def test_the_car_must_stop_with_straight_wheels():
    assert failures(driven(STRAIGHT[:-1])) == {"goal speed"}
    assert failures(driven([*STRAIGHT, (8, 0, 0.1)])) == {"goal steering"}


def test_motion_that_the_model_cannot_make():
    assert failures(nudged(BEND, "y", 50, 0.002)) == {"position step"}
    assert failures(nudged(BEND, "theta", 50, 0.002)) == {"heading step"}
    assert failures(replace(RUN, y=RUN.t * 0.01)) == {"position drift"}
    standing = driven([(0, 0, 0), (5, 0, 0)])
    assert failures(replace(standing, theta=standing.t * 0.01)) == {"heading drift"}


def test_a_scale_model_is_judged_to_scale():
    model = replace(CAR, wheelbase=0.27, front_overhang=0.1, rear_overhang=0.12, width=0.18)
    small = driven([(t, v / 10, delta) for t, v, delta in S_BEND], model)
    assert failures(small, car=model) == failures(nudged(BEND, "y", 50, 5e-4)) == set()
    assert failures(nudged(small, "y", 50, 5e-4), car=model) == {"position step"}


def test_control_columns_must_agree_with_the_states():
    assert failures(nudged(BEND, "a", 50, 0.1)) == {"a column"}
    assert failures(replace(BEND, omega=0 * BEND.omega)) == {"omega column"}
    assert failures(replace(BEND, a=np.roll(BEND.a, 1))) == set()


def test_sparse_rows_fail_one_named_check():
    assert failures(driven(S_BEND, gap=0.5)) == {"row gap"}


@pytest.mark.parametrize(
    ("column", "amount", "name"),
    [
        ("x", math.nan, "faulty rows"),
        ("v", math.inf, "faulty rows"),
        ("y", 1e200, "faulty rows"),
        ("t", -0.06, "faulty rows"),
        ("v", 1e12, "integration steps"),
        ("delta", 25, "integration steps"),
    ],
)
def test_absurd_rows_fail_without_raising(column, amount, name):
    scenario = scene_of(BEND, box(0, 1, 8, 9))
    assert not verify_trajectory(scenario, nudged(BEND, column, 50, amount))[name].passed


@pytest.mark.parametrize("rows", [0, 1])
def test_too_few_rows(rows):
    assert not verify_trajectory(scene_of(RUN), Trajectory(*np.zeros((8, rows)))).passed


@pytest.mark.parametrize("heading", [0, 0.8, -math.pi])
def test_slot_goals(heading):
    run = driven(STRAIGHT, start=Pose(0, 0, heading))

    def slot(along=11.25, turn=0.0, centred=False):
        x, y = along * math.cos(heading), along * math.sin(heading)
        return SlotGoal(
            Slot(f"{along}", "angled", x, y, heading + turn, 6, 2.4), 0.1, 0.02, centred
        )

    assert failures(run, goal=slot(centred=True)) == failures(run, goal=slot(11.7)) == set()
    assert failures(run, goal=slot(11.701)) == {"slot margin"}
    assert failures(run, goal=slot(11.3, centred=True)) == {"slot centre"}
    assert failures(run, goal=slot(turn=0.03)) == {"slot heading"}
    assert failures(run, goal=slot(turn=math.pi)) == {"slot heading"}
    choice = SlotChoice((slot(20), slot(turn=math.pi), slot(11.5), slot(4)))
    assert failures(run, goal=choice) == set()
    assert reached_goal(scene_of(run, goal=choice), run) == slot(11.5)
    assert failures(run, goal=SlotChoice((slot(20), slot(4)))) == {"slot margin"}


def near_the_limits(rng):
    """A random drive, spoilt in one column by about the tolerance, that grazes a spike."""
    times = np.arange(6) * 2.0
    speeds, angles = np.pad(rng.uniform(-1, 1, (2, 4)), ((0, 0), (1, 1))) * [[1.03], [0.47]]
    run = driven(np.column_stack([times, speeds, angles]), gap=rng.choice([0.05, 0.031]))
    dense = driven(np.column_stack([times, speeds, angles]), gap=0.002)
    swept = CAR.outlines(dense.poses).reshape(-1, 2)
    outward = np.array([np.cos(angle := rng.uniform(0, math.tau)), np.sin(angle)])
    wanted = rng.choice([0, 0.1])
    tip = swept[np.argmax(swept @ outward)] + outward * (wanted + rng.uniform(-2e-4, 4e-4))
    scenario = scene_of(run, line(tip, tip + outward), clearance=wanted)
    column = rng.choice(["x", "y", "theta", "v", "delta"])
    run = nudged(run, column, rng.choice([0, 40, -1]), rng.uniform(-1.5e-3, 1.5e-3))
    return scenario, replace(run, a=held_rate(run.t, run.v), omega=held_rate(run.t, run.delta))


def test_whatever_passes_also_passes_the_referee_with_the_same_figures(referee):
    rng, outcomes = np.random.default_rng(0), []
    car = referee.Car(2.7, 1.0, 1.2, 1.8, CAR.max_steering, 0.5, 2, 2, 1, 1)
    for _ in range(80):
        scenario, run = near_the_limits(rng)
        solids = [shapely.LineString(scenario.solids[0].points)]
        ends = np.array(scenario.start), np.array(scenario.goal_pose)
        theirs = referee.judge(referee.Scene(car, *ends, solids, scenario.clearance), vars(run))
        verdict = verify_trajectory(scenario, run)
        outcomes.append((verdict.passed, not theirs["faults"]))
        ours = measure(scenario, run, verdict)
        # The referee looks between rows only near its own clearance, so give it a large one.
        sampled = referee.judge(referee.Scene(car, *ends, solids, 0.12), vars(run))["clearance"]
        assert ours["clearance"] == pytest.approx(sampled, abs=2e-5)
        for name in ("length", "gear_changes", "steering", "steering_rate", "steering_travel"):
            assert ours[name] == pytest.approx(theirs[name], rel=1e-5)
    assert (True, False) not in outcomes
    assert outcomes.count((True, True)) > 15
    assert outcomes.count((False, False)) > 15
    assert outcomes.count((False, True)) < 20
