import math
from itertools import combinations

import pytest
import shapely

from tests.support.examples import PROBLEMS
from tests.support.problem_data import LOT, ROW, box, build, refusal
from trajopt.errors import ProblemError
from trajopt.files.problems import load


def options(fields):
    return [option.slot.name for option in build(LOT, fields).scenario.goal.options]


@pytest.mark.parametrize(
    ("heading", "kind", "spacing"),
    [(90, "perpendicular", 3), (180, "parallel", 6), (-135, "angled", 3 * math.sqrt(2))],
)
def test_the_slots_of_a_row_touch(heading, kind, spacing):
    first, second, *_ = build(LOT, {"car_park.rows.0.heading_deg": heading}).scenario.slots
    assert (first.name, first.kind, first.x, first.y) == ("1", kind, 10, -6)
    assert (second.name, second.x, second.y) == ("2", pytest.approx(10 + spacing), -6)


def test_an_occupied_slot_holds_a_centred_car():
    (car,) = build(LOT, {"car_park.occupied": [2]}).scenario.solids
    assert (car.name, car.looks_like) == ("the car in slot 2", "car")
    assert shapely.Polygon(car.points).bounds == pytest.approx((12.1, -8.45, 13.9, -3.55))


def test_a_choice_holds_the_slots_that_can_be_used():
    assert options({"car_park.free": [7, "3"]}) == ["3", "7"]
    assert options({"car_park.free": [1, 2], "obstacles": [box(9, 11, -7, -5)]}) == ["2"]
    assert options({"goal.slot": [4, 2, 4]}) == ["4", "2"]


def test_with_slot_keeps_the_goal_s_terms():
    goal = build(LOT, {"goal.margin": 0.2, "goal.centred": True}).with_slot("4").scenario.goal
    assert (goal.slot.name, goal.margin, goal.centred) == ("4", 0.2, True)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"goal.slot": 11}, "goal.slot: there is no slot 11; the rows hold 1 to 10"),
        ({"goal.slot": "best"}, 'goal.slot: must be a slot\'s number, a list of them or "any"'),
        ({"goal.slot": None}, "goal.slot: missing"),
        ({"goal.slot": 2, "car_park.occupied": [2]}, "goal.slot: slot 2 is occupied"),
        ({"goal.slot": [1, 2], "car_park.free": [1]}, "goal.slot: slot 2 is occupied"),
        ({"car_park.free": []}, "every slot is occupied"),
        ({"goal.margin": 0.7}, "no slot can be used: slot 1 is 6 by 3 m"),
        ({"car_park.free": [12]}, "car_park.free: there is no slot 12"),
        ({"car_park.free": [1], "car_park.occupied": [2]}, "not both"),
        ({"car_park.rows": [ROW, {**ROW, "first": 10}]}, "slot 10 is in 2 rows"),
        ({"car_park.rows.0.last": 0}, "car_park.rows.0.last: 0 is before first"),
        ({"car_park.rows.0.last": 900_000}, "900,000 slots, and the limit is 5,000"),
        ({"car_park.rows.0.spacing": 2}, "car_park.rows.0.spacing: 2 m makes the slots overlap"),
        ({"car_park.lanes.0.end": [-5, 0]}, "car_park.lanes.0.end: is the same point"),
    ],
)
def test_faults_are_refused_by_name(fields, message):
    assert message in refusal(LOT, fields)


def test_the_contest_s_lot_fits_together():
    lot = load(PROBLEMS / "contest/lot.toml").scenario
    assert [slot.name for slot in lot.slots] == [str(number) for number in range(1, 86)]
    slots = [shapely.Polygon(slot.corners).buffer(-1e-3) for slot in lot.slots]
    lanes = [shapely.Polygon(lane.corners) for lane in lot.lanes]
    assert shapely.covers(shapely.Polygon(lot.boundary), slots).all()
    assert not any(first.intersects(second) for first, second in combinations(slots, 2))
    assert not shapely.intersects(shapely.union_all(lanes), slots).any()
    assert all(lanes[index].intersection(lanes[index + 1]).area > 30 for index in range(3))


@pytest.mark.parametrize(
    ("heading", "field", "size", "spacing"),
    [(90, "width", 2.4, 2.7), (180, "length", 7, 6.5), (45, "width", 4, 3.5 * math.sqrt(2))],
)
def test_the_target_slot_is_resized_in_place_and_its_neighbours_touch_it(
    heading, field, size, spacing
):
    fields = {"car_park.rows.0.heading_deg": heading, "goal.slot": 2}
    usual = build(LOT, fields).scenario.slots[1]
    resized = build(LOT, fields | {f"car_park.target_slot_{field}": size})
    before, target, after, *_ = resized.scenario.slots
    assert (target.x, target.y, getattr(target, field)) == (usual.x, usual.y, size)
    assert (target.x - before.x, after.x - target.x) == pytest.approx((spacing, spacing))
    assert (before.length, before.width) == (usual.length, usual.width)


def test_a_target_size_needs_one_slot():
    with pytest.raises(ProblemError, match="target_slot_width: needs one slot"):
        build(LOT, {"car_park.target_slot_width": 2.5})
