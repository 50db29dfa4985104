"""Scenes that are just impossible get their obstruction, and their possible twins get none."""

import math

import numpy as np
import pytest

import trajopt
from benchmarks.scenes import Frame
from tests.support.problem_data import LOT, PLAIN, VEHICLE, box, build
from tests.support.scenes import pose, shipped, wall
from trajopt.pipeline import obstruction
from trajopt.pipeline.obstruction import find_obstruction

YARD = [[-5, -6], [30, -6], [30, 6], [-5, 6]]
FRAMES = [Frame(), Frame(True, 0.1, 0.7, (3, -2)), Frame(False, 1, -2.1, (4.5e9, 5.3e6))]


def proved(base, fields=None):
    return find_obstruction(build(base, fields).scenario)


def door(width, clearance):
    posts = [wall((10, -6), (10, 1 - width / 2)), wall((10, 1 + width / 2), (10, 6))]
    return {**PLAIN, "clearance": clearance, "boundary": YARD, "obstacles": posts}


def corner(width):
    """From a 3.5 m road into one of `width`."""
    outline = [[-12, 0], [width, 0], [width, 14], [0, 14], [0, 3.5], [-12, 3.5]]
    ends = {"start": pose(-9, 1.75, 0), "goal": pose(width / 2, 9, 90)}
    return {**PLAIN, **ends, "clearance": 0.05, "boundary": outline, "obstacles": []}


def cage(x):
    return wall((x - 4, -4), (x + 7, -4), (x + 7, 4), (x - 4, 4), (x - 4, -4))


def road(*lanes):
    lanes = [{"start": [a, 0], "end": [b, 0], "width": 6} for a, b in lanes]
    return {
        **PLAIN,
        "goal": pose(50, 0, 0),
        "car_park": {"lanes": lanes, "manoeuvring_distance": 8},
    }


@pytest.mark.parametrize("frame", FRAMES)
@pytest.mark.parametrize("clearance", [0, 0.1])
def test_a_door_is_measured_to_a_centimetre(frame, clearance):
    needed = 1.8 + 2 * clearance
    found = proved(frame.problem(door(needed - 0.01, clearance)))
    assert found.kind == "narrow_gap"
    assert math.dist((found.x, found.y), frame.points([(10, 1)])[0]) < 1e-3
    sizes = float(found.values["gap"]), float(found.values["needed"])
    assert sizes == pytest.approx(frame.scale * np.array([needed - 0.01, needed]))
    assert proved(frame.problem(door(needed, clearance))) is None


def test_the_widest_of_the_gaps_is_named_between_round_posts_too():
    posts = [{"kind": "circle", "x": 10, "y": y, "radius": 1} for y in (-4.5, -1.1, 2.7, 5)]
    found = proved(PLAIN, {"boundary": YARD, "obstacles": posts})
    assert "at (10, 0.8), is 1.80 m, and the car needs 2.00 m" in found.description


def test_an_open_scene_has_a_way_round_the_wall():
    assert proved(door(1, 0.1), {"boundary": None}) is None
    assert proved(PLAIN) is None


@pytest.mark.parametrize("boundary", [None, [[-9, -9], [40, -9], [40, 9], [-9, 9]]])
@pytest.mark.parametrize(("x", "kind"), [(0, "start_closed_off"), (20, "goal_closed_off")])
def test_the_end_that_is_walled_in_is_named(x, kind, boundary):
    found = proved(PLAIN, {"obstacles": [cage(x)], "boundary": boundary})
    assert (found.kind, found.x, found.y) == (kind, x, 0)


@pytest.mark.parametrize("frame", FRAMES)
def test_a_corner_that_the_body_cannot_get_round(frame):
    # A body of L by w passes if a cos θ + b sin θ ≥ w + L sin θ cos θ at every θ: b > 2.7 m here.
    found = proved(frame.problem(corner(2.4)))
    assert found.kind == "tight_turn"
    assert math.dist((found.x, found.y), frame.points([(0, 3.5)])[0]) < 2.5 * frame.scale
    assert proved(frame.problem(corner(2.8))) is None


def test_a_street_too_narrow_to_turn_in():
    def street(width):
        outline = [[-5, -width / 2], [30, -width / 2], [30, width / 2], [-5, width / 2]]
        return {"boundary": outline, "goal.heading_deg": 180, "clearance": 0}

    assert proved(PLAIN, street(5.0)).kind == "no_room_to_turn"
    assert proved(PLAIN, street(math.hypot(4.9, VEHICLE["width"]))) is None


def test_lanes_that_lead_nowhere():
    assert proved(road((-5, 20), (20, 35), (35, 60))) is None
    backward = proved(road((-5, 20), (35, 20), (35, 60)))
    assert (backward.kind, backward.x, backward.y) == ("lane_direction", 27.5, 0)
    assert "car_park.lanes.1" in backward.description
    broken = proved(road((-5, 20), (21, 60)))
    assert (broken.kind, broken.x) == ("lanes_end", pytest.approx(20, abs=0.01))
    blocked = proved(road((-5, 60)), {"obstacles": [box(25, 26, -4, 4)]})
    assert (blocked.kind, blocked.x) == ("lanes_end", pytest.approx(24.5, abs=0.6))
    assert proved(road((-5, 60)), {"obstacles": [box(25, 26, -4, 1)]}) is None


def test_a_slot_whose_middle_is_free_but_whose_mouth_is_not():
    fence = [wall((9.2, -2.9), (8.4, -2.9), (8.4, -9.2), (11.6, -9.2), (11.6, -2.9), (10.8, -2.9))]
    assert proved(LOT, {"obstacles": fence, "goal.slot": 1}).values["gap"] == "1.60"
    assert proved(LOT, {"obstacles": fence, "goal.slot": [1, 5]}) is None


@pytest.mark.parametrize("planner", ["rrt-star", "rrt", "hybrid-astar", "curve-repair", "dubins"])
def test_a_solve_stops_at_the_proof(planner, tmp_path):
    endless = {"planner": planner, "search.max_iterations": 10**6, "time_limit": 60}
    problem = build(door(1.96, 0.1), endless)
    result = trajopt.solve(problem)
    assert (result.status, result.cut_short, result.search) == ("no_path", False, None)
    assert result.message == f"no path exists: {result.obstruction.description}"
    assert "at (10, 1), is 1.96 m, and the car needs 2.00 m" in result.message
    trajopt.save(result, tmp_path)
    assert trajopt.load_result(tmp_path).obstruction == result.obstruction


def test_a_choice_is_obstructed_only_if_every_slot_is():
    gate = [wall((5, -20), (5, -0.98)), wall((5, 0.98), (5, 20))]
    site = {"boundary": [[-5, -20], [50, -20], [50, 20], [-5, 20]], "obstacles": gate}
    result = trajopt.solve(build(LOT, site))
    assert (result.obstruction.kind, result.obstruction.slot) == ("narrow_gap", "1")
    assert {entry.outcome for entry in result.ranking} == {"out_of_reach"}

    fence = [wall((9.02, -2.9), (8.4, -2.9), (8.4, -9), (11.6, -9), (11.6, -2.9), (10.98, -2.9))]
    fields = {"obstacles": fence, "goal.slot": [1, 5], "planner": "dubins", "effort": "quick"}
    result = trajopt.solve(build(LOT, fields | {"vehicle.max_steering_deg": 3}))
    assert (result.status, result.obstruction) == ("no_path", None)
    assert "no path exists" not in result.message


def test_a_search_that_soon_has_a_path_tries_no_proof(monkeypatch):
    monkeypatch.setattr(obstruction, "Scene", None)
    monkeypatch.setattr(obstruction.time, "process_time", lambda: 0.0)
    assert trajopt.plan(shipped("parallel")).length > 0


def test_without_a_proof_the_search_says_how_near_it_came():
    fields = {"vehicle.max_reverse_speed": 0, "search.max_iterations": 500}
    result = trajopt.solve(shipped("perpendicular", fields))
    near, goal = result.search.nearest, result.problem.scenario.goal_pose
    assert result.obstruction is None
    assert near.distance == pytest.approx(math.dist((near.x, near.y), goal[:2]))
    assert f"came within {near.distance:.3g} m" in result.message
