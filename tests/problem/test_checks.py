import re

import pytest

from tests.support.problem_data import BAY, LOT, PLAIN, box, build, refusal
from trajopt.problem.obstacles import MAX_OBSTACLES

ZONE = {"name": "the bump", "points": box(3, 4, -3, 3)["points"], "max_speed": 0.5}


@pytest.mark.parametrize("offset", [0, 9e9])
def test_a_near_neighbour_is_named_with_both_numbers(offset):
    def beside(gap):
        van = box(0, 2, offset + 0.9 + gap, offset + 3, name="the van")
        return {"start.y": offset, "goal.y": offset, "obstacles": [van]}

    assert "start: the car is 0.05 m from the van, and the clearance is 0.1 m" in refusal(
        PLAIN, beside(0.05)
    )
    assert "0.0999 m from the van" in refusal(PLAIN, beside(0.0999))
    assert build(PLAIN, beside(0.1)).scenario.start.y == offset


@pytest.mark.parametrize(
    "obstacle",
    [
        box(21, 21.2, -0.1, 0.1),
        box(21, 21.1, -3, 3),
        box(10, 30, -9, 9),
        box(20, 22, 0.9, 2),
        {"kind": "polyline", "points": [[21, -3], [21, 3]]},
        {"kind": "circle", "x": 21, "y": 5, "radius": 4.2},
    ],
    ids=["under", "across", "around", "touching", "line", "circle"],
)
def test_a_goal_in_contact_is_refused_even_with_no_clearance(obstacle):
    message = refusal(PLAIN, {"clearance": 0, "obstacles": [box(5, 6, 5, 6), obstacle]})
    assert re.search(r"goal: the car (touches obstacles.1;|overlaps obstacles.1 by)", message)


@pytest.mark.parametrize(
    ("right", "fault"),
    [(10, "is outside the boundary"), (22, "is partly outside"), (23.75, "0.05 m from the bound")],
)
def test_the_whole_body_keeps_inside_the_boundary(right, fault):
    assert fault in refusal(PLAIN, {"boundary": box(-5, right, -5, 5)["points"]})


def test_a_fault_in_a_layout_says_where_the_aisle_is():
    assert "between y = -2.75 and -8.75" in refusal(BAY, {"layout.side": "left", "start.y": 5})


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"start.speed": 2.5}, "start.speed: 2.5 m/s is outside the vehicle's range, -2 to 2"),
        ({"start.speed": -1, "vehicle.max_reverse_speed": 0}, "range, 0 to 2 m/s"),
        ({"start.steering_deg": -30}, "start.steering_deg: -30 is beyond"),
        (
            {"start.speed": 2, "start.steering_deg": 20, "vehicle.max_yaw_rate_deg": 10},
            "gives 15.45, and vehicle.max_yaw_rate_deg is 10",
        ),
        (
            {"start.speed": 2, "start.steering_deg": 20, "vehicle.max_lateral_acceleration": 0.5},
            "gives 0.5392, and vehicle.max_lateral_acceleration is 0.5",
        ),
        ({"start.speed": 1, "zones": [{**ZONE, "radius": 4}]}, "0.5 m/s in the bump"),
        ({"start.y": 4}, "start: the rear axle is on none of car_park.lanes"),
        ({"start.speed": -1}, "against the arrow of the aisle"),
    ],
)
def test_a_start_that_breaks_a_rule_is_refused(fields, message):
    assert message in refusal(LOT, fields)


@pytest.mark.parametrize(
    "fields",
    [
        {"start.speed": 2, "start.steering_deg": 26.15},
        {"start.speed": 1, "zones": [{**ZONE, "radius": 2, "applies_to": "rear-axle"}]},
        {"start.speed": -1, "start.heading_deg": 180},
        {"start.speed": -1, "car_park.lanes.0.one_way": False},
        {"start.speed": -1, "start.x": 5, "start.y": -4},
    ],
)
def test_a_start_within_the_rules_is_kept(fields):
    assert build(LOT, fields).scenario.start_speed == fields["start.speed"]


def test_a_zone_must_be_convex():
    dent = {**ZONE, "points": [[0, 0], [4, 0], [1, 1], [0, 4]]}
    assert "zones.0.points: a zone must be convex" in refusal(PLAIN, {"zones": [dent]})


def test_thousands_of_kerb_stones_and_a_distant_goal_are_valid():
    kerb = [{"kind": "polyline", "points": [[x / 10, 3], [(x + 1) / 10, 3]]} for x in range(3000)]
    assert len(build(PLAIN, {"obstacles": kerb, "goal.x": 300}).scenario.solids) == 3000


def test_scenes_past_the_limits_are_refused():
    assert "goal: reaches 20,000 m from the start" in refusal(PLAIN, {"goal.x": 20_000})
    assert "start.x: must be at most 2e+10" in refusal(PLAIN, {"start.x": 1e15})
    post = {"kind": "circle", "x": 9, "y": 9, "radius": 1}
    assert "the limit is 20,000" in refusal(PLAIN, {"obstacles": [post] * (MAX_OBSTACLES + 1)})
    wall = {"kind": "polyline", "points": [[x / 100, 3] for x in range(26_000)]}
    assert "52,000 vertices, and the limit is 50,000" in refusal(PLAIN, {"obstacles": [wall] * 2})
