import math

import pytest

from tests.support.problem_data import PLAIN, VEHICLE, build, refusal


def sheet(**fields):
    merged = {**VEHICLE, **fields}
    return {"vehicle": {field: value for field, value in merged.items() if value is not None}}


def car(**fields):
    return build(PLAIN, sheet(**fields)).scenario.car


def test_reverse_speed_and_braking_follow_the_forward_figures():
    assert (car().max_reverse_speed, car().max_deceleration) == (2, 1)
    assert car(max_deceleration=6).max_deceleration == 6
    assert not car(max_reverse_speed=0).can_reverse


@pytest.mark.parametrize("left_out", ["front_overhang", "rear_overhang", "length"])
def test_any_two_lengths_give_the_third(left_out):
    assert car(**{"length": 4.9, left_out: None}) == car()


def test_steering_wheel_figures_are_divided_by_the_ratio():
    found = car(
        max_steering_deg=None,
        max_steering_rate_deg=None,
        max_steering_wheel_deg=470,
        max_steering_wheel_rate_deg=400,
        steering_ratio=16,
    )
    assert math.degrees(found.max_steering) == pytest.approx(29.375)
    assert math.degrees(found.max_steering_rate) == pytest.approx(25)


@pytest.mark.parametrize(
    ("point", "at_rear_axle"),
    [
        ("rear-axle", 5.5),
        ("front-axle", 4.7917),
        ("outer-front-wheel", 4.0167),
        ("outer-front-corner", 3.1694),
    ],
)
def test_turning_radius_is_moved_to_the_rear_axle(point, at_rear_axle):
    found = car(max_steering_deg=None, turning_radius=5.5, turning_radius_at=point, track=1.55)
    assert found.turning_radius == pytest.approx(at_rear_axle, abs=1e-4)


def test_turning_radius_with_rear_steering():
    """With equal angles the centre is level with mid-wheelbase: radius = L / (2 sin δ)."""
    fields = {"max_steering_deg": None, "turning_radius": 2.7, "rear_steering_ratio": 1}
    for point in ("rear-axle", "front-axle"):
        found = car(**fields, turning_radius_at=point)
        assert (found.max_steering, found.pivot) == pytest.approx((math.radians(30), 1.35))


def test_an_outline_replaces_the_rectangle_in_either_winding():
    outline = [[-0.5, -1], [3, -1], [3.5, 0], [3, 1], [-0.5, 1]]
    found = car(outline=outline)
    assert (found.front_overhang, found.rear_overhang, found.width) == pytest.approx((0.8, 0.5, 2))
    assert found == car(outline=outline[::-1], width=None, front_overhang=None, rear_overhang=None)


def test_changing_a_size_that_the_outline_replaces_is_refused():
    shaped = {**PLAIN, **sheet(outline=[[-1, -1], [4, 0], [-1, 1]])}
    assert "vehicle.width: has no effect" in refusal(shaped, {"vehicle.width": 2})
    assert build(shaped, {"vehicle.width": 3, "vehicle.outline": None}).scenario.car.width == 3


def test_forms_that_agree_give_the_more_cautious():
    assert car(turning_radius=5.5, turning_radius_at="rear-axle").turning_radius == pytest.approx(
        5.5
    )


def test_comfort_limits_reach_the_car_in_si_units():
    found = car(max_jerk=5, max_yaw_rate_deg=180, max_lateral_acceleration=2)
    assert (found.max_jerk, found.max_yaw_rate, found.max_lateral_acceleration) == (5, math.pi, 2)


@pytest.mark.parametrize("scale", [0.1, 2.45])
def test_a_model_car_and_a_bus_are_valid(scale):
    sizes = ("wheelbase", "front_overhang", "rear_overhang", "width", "max_speed")
    assert car(**{size: scale * VEHICLE[size] for size in sizes}).length == pytest.approx(
        4.9 * scale
    )


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"wheelbase": 2700}, ["vehicle.wheelbase", "metres", "2.7"]),
        ({"width": 180}, ["vehicle.width", "metres"]),
        ({"max_steering_deg": 0.6}, ["vehicle.max_steering_deg", "degrees, not radians", "34.38"]),
        ({"max_steering_rate_deg": 0.5}, ["max_steering_rate_deg", "degrees, not radians"]),
        ({"max_steering_deg": 470}, ["vehicle.max_steering_deg", "road wheels", "steering_ratio"]),
        ({"max_steering_deg": None}, ["vehicle.max_steering_deg: missing", "turning_radius"]),
        ({"length": 5.2}, ["vehicle.length", "5.2", "4.9"]),
        ({"length": 3, "front_overhang": None}, ["vehicle.length", "3.9"]),
        ({"front_overhang": None}, ["vehicle.front_overhang: missing", "length"]),
        ({"max_steering_wheel_deg": 470}, ["vehicle.steering_ratio: missing"]),
        (
            {"max_steering_wheel_deg": 470, "steering_ratio": 16},
            ["vehicle.max_steering_wheel_deg", "contradicts", "26.15 of max_steering_deg"],
        ),
        ({"max_steering_wheel_deg": 470, "steering_ratio": 1 / 16}, ["7520 degrees"]),
        ({"turning_radius": 5.5}, ["vehicle.turning_radius_at: missing", "outer-front-wheel"]),
        ({"turning_radius": 5, "turning_radius_at": "outer-front-wheel"}, ["vehicle.track"]),
        ({"turning_radius": 2, "turning_radius_at": "front-axle"}, ["more than 2.7 m, not 2 m"]),
        ({"width": None}, ["vehicle.width: missing", "outline"]),
        ({"rear_steering_ratio": 25}, ["vehicle.rear_steering_ratio", "from 0 to 1"]),
        ({"outline": [[-1, -1], [4, 1], [4, -1], [-1, 1]]}, ["vehicle.outline", "bow-tie"]),
        ({"outline": [[-2, -1], [2, -1], [2, 1], [-2, 1]]}, ["behind the front axle"]),
        ({"outline": [[1, -1], [4, -1], [4, 1], [1, 1]]}, ["[0, 0]", "rear axle"]),
        ({"outline": [[-900, -900], [3700, 0], [-900, 900]]}, ["vehicle.outline", "metres"]),
        ({"track": 1.9}, ["vehicle.track", "1.9", "1.8"]),
        ({"max_reverse_speed": -1}, ["vehicle.max_reverse_speed: must be at least 0, not -1"]),
    ],
)
def test_a_wrong_sheet_is_refused_by_name(fields, words):
    message = refusal(PLAIN, sheet(**fields))
    assert all(word in message for word in words), message
