"""Moves that the user gives are driven as given, and judged like any other answer."""

import math

import numpy as np
import pytest

import trajopt
from tests.support.problem_data import PLAIN, box, build, refusal
from tests.support.scenes import shipped, solved

NO_GOAL = {"vehicle": PLAIN["vehicle"], "start": PLAIN["start"]}
CART = {"hitch_offset": 1.5, "wheelbase": 3, "front_overhang": -1, "rear_overhang": 1}
CART |= {"width": 1.8, "max_hitch_deg": 70}


def move(steering_deg, speed, **more):
    return {"steering_deg": steering_deg, "speed": speed, **more}


@pytest.mark.parametrize("more", [{}, {"vehicle.max_jerk": 2, "vehicle.gear_change_time": 1}])
def test_the_textbook_manoeuvre_shifts_the_car_as_two_arcs_do(more):
    radius, angle = 2.7 / math.tan(math.radians(26.15)), math.radians(37.7)
    moves = [move(side * 26.15, -1, distance=radius * angle) for side in (-1, 1)]
    result = solved(build(NO_GOAL, {"moves": [*moves, move(0, 2, distance=0.5)], **more}))
    end = 0.5 - 2 * radius * math.sin(angle), -2 * radius * (1 - math.cos(angle)), 0
    assert result.trajectory.poses[-1] == pytest.approx(end, abs=1e-5)
    assert result.trajectory.v[-1] == result.trajectory.delta[-1] == 0
    assert result.trajectory.v.min() == pytest.approx(-1)


def test_the_steady_turn_has_the_known_lap_and_centre():
    result = solved(shipped("steady-turn"))
    x, y, theta = result.trajectory.at([1.0]).poses[0]
    assert result.metrics["time"] == pytest.approx(7.210, abs=5e-4)
    centre = x + 1.5 * math.cos(theta), y + 1.5 * math.sin(theta)
    assert centre == pytest.approx((-3.3554, 4.2072), abs=1e-4)


@pytest.mark.parametrize("seed", range(12))
def test_any_moves_keep_the_limits_and_their_own_extents(seed):
    random, moves = np.random.default_rng(seed), []
    for _ in range(5):
        speed = random.choice([-2, -0.3, 0.3, 1, 2, 2])
        stop = {"stop": bool(random.integers(2))} if random.integers(2) else {}
        moves.append(
            move(random.choice([-26, 0, 10]), speed, distance=random.uniform(0.1, 6)) | stop
        )
    moves.insert(2, move(5, 0, duration=1.0))
    fields = {"vehicle.max_jerk": [None, 3][seed % 2], "vehicle.steer_at_standstill": seed % 3 > 0}
    result = solved(build(NO_GOAL, {"moves": moves, "vehicle.gear_change_time": 0.5, **fields}))
    total = sum(one.get("distance", 0) for one in moves)
    assert result.metrics["length"] == pytest.approx(total, rel=1e-3)


def test_a_timed_move_without_a_stop_steers_on_the_way():
    moves = [move(0, 2, duration=4, stop=False), move(20, 2, duration=5)]
    motion = solved(build(NO_GOAL, {"moves": moves})).trajectory.at([4.0, 4.4, 9.0])
    assert motion.v == pytest.approx([2, 2, 0]) and motion.x[0] == pytest.approx(6)
    assert np.degrees(motion.delta) == pytest.approx([0, 10, 20])


def test_a_trailer_follows_and_may_jackknife():
    data = NO_GOAL | {"vehicle": PLAIN["vehicle"] | {"trailers": [CART]}}
    assert solved(build(data, {"moves": [move(20, 2, distance=20)]})).trajectory.hitch_1[-1] > 0.5
    result = trajopt.solve(build(data, {"moves": [move(20, -1, distance=9)]}))
    assert result.status == "rejected" and "hitch angle" in result.message


def test_a_crash_or_a_missed_goal_is_rejected_and_still_drawn():
    moves = [move(0, 2, distance=19)]
    assert "goal position" in trajopt.solve(build(PLAIN, {"moves": moves})).message
    result = trajopt.solve(build(NO_GOAL, {"moves": moves, "obstacles": [box(18, 19, -1, 1)]}))
    assert result.status == "rejected" and result.trajectory is None
    assert "clearance at" in result.message
    assert any(line.get_label() == "Forward" for line in trajopt.draw(result).axes[0].lines)


def test_the_moves_are_compared_with_the_optimum_to_the_same_end(tmp_path):
    problem = build(NO_GOAL, {"moves": [move(20, 1, distance=5), move(-20, 1, distance=5)]})
    study = trajopt.compare(problem, ["min-time"], workers=1)
    assert study.column("cost") == ["given-moves", "min-time"]
    assert study.rows[0]["time"] == solved(problem).metrics["time"] > 1.5 * study.rows[1]["time"]
    given, best = ([curve[name][-1] for name in "xy"] for curve in study.details)
    assert given == pytest.approx(best, abs=1e-3)
    trajopt.save(solved(problem), tmp_path)
    assert trajopt.load_result(tmp_path).problem.moves == problem.moves


@pytest.mark.parametrize(
    ("moves", "words"),
    [
        ([move(40, 1, distance=1)], "moves.0.steering_deg"),
        ([move(0, 9, distance=1)], "moves.0.speed"),
        ([move(0, 1)], "either distance or duration"),
        ([move(0, 1, distance=-2)], "make the speed negative"),
        ([move(0, 0, distance=2)], "to wait, give a duration"),
        ([move(0, 0.001, distance=2000)], "more than 3600 s"),
    ],
)
def test_a_move_that_cannot_be_driven_is_refused(moves, words):
    assert words in refusal(NO_GOAL, {"moves": moves})


def test_a_moving_start_must_have_room_to_brake():
    assert "cannot brake" in refusal(
        NO_GOAL, {"start.speed": 2, "moves": [move(0, -1, distance=5)]}
    )
