"""Every part of the vehicle counts: drawbars, units against one another, and zones."""

import json
import math
from dataclasses import replace

import numpy as np
import pytest
import shapely

import trajopt
from tests.support.movers import person
from tests.support.scenes import open_ground, solved
from trajopt import ProblemError
from trajopt.motion.rollout import roll_out
from trajopt.simulation.driving.options import DriveOptions
from trajopt.simulation.driving.tracking.simulator import Simulator

BOX = {"hitch_offset": 1.1, "wheelbase": 3.6, "rear_overhang": 1.6, "width": 2.2}
BOAT = {**BOX, "wheelbase": 4.5, "front_overhang": -2.0, "max_hitch_deg": 65}
SHORT = {**BOX, "front_overhang": -0.7, "max_hitch_deg": 80}
SEMI = {**BOX, "hitch_offset": -0.3, "front_overhang": 0.8, "max_hitch_deg": 80}
DOLLY = {"hitch_offset": 1.1, "wheelbase": 1.8, "front_overhang": -1.5, "rear_overhang": 0.3}
DOLLY |= {"width": 1.0, "max_hitch_deg": 70}
ON_DOLLY = {**BOX, "hitch_offset": 0, "wheelbase": 5, "front_overhang": 1.0, "max_hitch_deg": 90}


def towing(goal, *trailers, **fields):
    vehicle = {"rear_overhang": 1.0, "max_steering_deg": 40, "trailers": list(trailers)}
    return open_ground(goal, vehicle=vehicle, cost="min-time", **fields)


def post(x, y):
    return {"kind": "circle", "name": "post", "x": x, "y": y, "radius": 0.05}


def bodies(problem, trajectory):
    car = problem.scenario.car
    placed = car.bodies_at(trajectory.configurations(len(car.trailers)))
    return [shapely.polygons(body) for body in placed]


@pytest.mark.parametrize(("trailer", "x"), [(BOAT, -2.0), ({**BOAT, "hitch_offset": 2}, -1.5)])
def test_a_post_cannot_stand_in_a_drawbar_or_a_tow_bar(trailer, x):
    with pytest.raises(ProblemError, match="overlaps post"):
        towing((20, 0, 0), trailer, obstacles=[post(x, 0)])
    assert towing((20, 0, 0), trailer, obstacles=[post(x, 0.3)])


def test_a_drawbar_is_a_triangle_of_its_width():
    wide = {**BOAT, "drawbar_width": 1.6}  # halfway along, it reaches 0.4 m to each side
    with pytest.raises(ProblemError, match="overlaps post"):
        towing((20, 0, 0), wide, obstacles=[post(-2.1, 0.4)])
    assert towing((20, 0, 0), wide, obstacles=[post(-2.1, 0.58)])


def test_someone_who_steps_over_the_drawbar_is_hit():
    plan = solved(towing((20, 0, 0), BOAT)).trajectory
    x = np.interp([5.0, 5.5], plan.t, plan.x) - 2.1  # he keeps level with its middle
    walker = person([5.0, x[0], -3], [5.5, x[1], 3], radius=0.2)
    problem = towing((20, 0, 0), BOAT, obstacles=[walker])
    verdict = trajopt.verify(problem, plan)
    assert (verdict["clearance"].worst, verdict["clearance"].time) == pytest.approx(
        (0, 5.229), abs=0.002
    )
    options = DriveOptions.for_car(problem.scenario.car)
    contact = Simulator(problem.scenario, plan, options).run().ending.contact
    assert (contact.part, contact.time) == ("drawbar", pytest.approx(5.23, abs=0.02))
    assert solved(problem).trajectory.duration > plan.duration


def test_a_trailer_meets_the_car_where_its_front_reaches_the_bumpers_corner(cli, tmp_path):
    problem = towing((-8, 5, 180), SHORT)
    # That corner is 0.1 m ahead of the hitch and 0.9 m aside, and the front is 0.7 m behind it.
    angle = math.acos(-0.7 / math.hypot(0.1, 0.9)) - math.atan2(0.9, 0.1)
    assert problem.scenario.car.contact_angles == pytest.approx([angle], abs=1e-5)
    result = solved(problem)
    assert shapely.distance(*bodies(problem, result.trajectory)).min() > 0
    trajopt.save(result, tmp_path / "saved")
    assert f"at {math.degrees(angle):.1f}°" in cli("check", "saved/problem.toml").out
    with pytest.raises(ProblemError, match=r"start\.hitch_deg: trailer 1 meets the unit ahead"):
        problem.with_fields({"start.hitch_deg": 60})


def test_a_semi_trailer_keeps_only_its_hitch_limit():
    assert towing((20, 0, 0), SEMI).scenario.car.hitch_limits == (math.radians(80),)


@pytest.mark.parametrize("trailers", [(SHORT,), (DOLLY, ON_DOLLY)])
def test_the_verifier_finds_the_instant_at_which_units_meet(trailers):
    problem = towing((20, 0, 0), *trailers, **{"start": (0, 0, 0)})
    t = np.array([0.0, 2.0, 4.0, 30.0])
    rows = roll_out(problem.scenario, t, np.array([0, 0, 1, 1]), np.radians([0, 40, 40, 40]))
    first, *_, last = bodies(problem, rows)
    touching = rows.t[shapely.intersects(first, last)][0]
    check = trajopt.verify(problem, rows)["unit clearance"]
    assert (check.passed, check.time) == (False, pytest.approx(touching, abs=0.06))


def test_units_that_are_no_neighbours_stay_apart_in_the_tightest_turn():
    problem = towing((-12, 7, 180), DOLLY, ON_DOLLY).with_fields({"vehicle.max_reverse_speed": 0})
    car, _, body = bodies(problem, solved(problem).trajectory)
    assert 0 < shapely.distance(car, body).min() < 0.1


@pytest.mark.parametrize(("trailers", "length"), [((), 4.7), ((BOAT,), 10.9)])
def test_a_zone_binds_from_the_nose_to_the_tail(trailers, length):
    crossing = {"points": [[20, -30], [23, -30], [23, 30], [20, 30]], "max_speed": 1}
    problem = towing((45, 0, 0), *trailers, zones=[crossing])
    # Starting and stopping lose 2.5 s, and slowing from 2.5 to 1 m/s and back loses 0.9 s.
    least = (45 - 3 - length) / 2.5 + 3 + length + 3.4
    assert least <= solved(problem).trajectory.duration <= 1.005 * least


def test_a_stored_result_keeps_its_zones_on_the_rear_axle_and_opens_with_any_drawbar(tmp_path):
    crossing = {"points": [[9, -9], [11, -9], [11, 9], [9, 9]], "max_speed": 1}
    result = solved(towing((20, 0, 0), BOAT, zones=[{**crossing, "applies_to": "rear-axle"}]))
    trajopt.save(result, tmp_path)
    data = json.loads((tmp_path / "result.json").read_text(encoding="utf-8"))
    data["format_version"] = 2
    data["problem"] |= {"zones": [crossing], "obstacles": [post(-2, 0)]}
    (tmp_path / "result.json").write_text(json.dumps(data), encoding="utf-8")
    stored = trajopt.load_result(tmp_path)
    failures = {check.name for check in trajopt.verify(stored.problem, stored.trajectory).failures}
    assert failures == {"clearance", "open-loop clearance"}


def test_an_a_frame_on_a_hitch_at_the_bumper_meets_it_with_its_side():
    flush = {**BOAT, "hitch_offset": 1.0, "drawbar_width": 2.0, "max_hitch_deg": 100}
    problem = towing((-8, 5, 180), flush)
    angle = math.pi / 2 - math.atan(1 / 2)
    assert problem.scenario.car.contact_angles == pytest.approx([angle], abs=2e-3)
    rows = solved(problem).trajectory
    assert abs(rows.hitch_1).max() < angle
    folded = replace(rows, hitch_1=rows.hitch_1 * (angle + 0.01) / abs(rows.hitch_1).max())
    assert not trajopt.verify(problem, folded)["unit clearance"].passed


@pytest.mark.parametrize("fields", [{"front_overhang": 1.2}, {"front_overhang": 0.1}])
def test_a_trailer_that_could_not_turn_is_refused(fields):
    with pytest.raises(ProblemError, match="front_overhang: the body meets the unit ahead"):
        towing((20, 0, 0), {**SHORT, **fields})


def test_a_rig_stops_in_a_bend_without_straightening_and_from_beyond_a_hitch_limit():
    problem = towing((0, 14, 180), {**BOAT, "max_hitch_deg": 40})
    problem = problem.with_fields({"vehicle.max_reverse_speed": 0})
    plan = solved(problem).trajectory
    row = abs(plan.hitch_1).argmax()
    stop = trajopt.replan(problem, plan, plan.t[row] - 1, changes={"obstacles": [post(-3.5, 14)]})
    assert (stop.status, abs(stop.trajectory.hitch_1[-1]) > 0.3) == ("stopped", True)
    over = {"start.hitch_deg": math.copysign(41, plan.hitch_1[row])}
    assert trajopt.replan(problem, plan, plan.t[row], changes=over).verdict.passed
