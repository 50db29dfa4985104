import math

import pytest

import trajopt
from tests.support.scenes import pose, shipped
from trajopt.problem.named_vehicles import NAMES
from trajopt.vehicles import corridor
from trajopt.vehicles.turning import turning_radii
from trajopt.wording import catalogue


def like(name, **fields):
    vehicle = {"like": name, **fields}
    return trajopt.Problem(vehicle=vehicle, start=pose(0, 0, 0), goal=pose(50, 0, 0))


@pytest.mark.parametrize("name", NAMES)
def test_each_turns_between_the_two_circles_and_is_saved_as_its_figures(name):
    problem = like(name)
    assert corridor.passes(problem.scenario.car) and problem.vehicle.shipped_name == name
    assert f"word.vehicle.{name}" in catalogue("zh")
    assert "like" not in problem.to_data()["vehicle"]
    assert trajopt.Problem.from_data(problem.to_data()) == problem


@pytest.mark.parametrize(
    ("name", "example"), [("mathorcup-2022", "contest/lot"), ("mathorcup-2021", "u-turn/turn-1")]
)
def test_a_contests_vehicle_is_that_of_its_example(name, example):
    assert like(name).scenario.car == shipped(example).scenario.car


def test_the_articulated_lorry_has_the_directives_sizes():
    car = like("Articulated lorry").scenario.car
    [trailer] = car.trailers
    assert (car.overall_length, car.width) == pytest.approx((16.5, 2.55))
    assert trailer.wheelbase + trailer.rear_overhang == pytest.approx(12)
    assert math.hypot(trailer.front_overhang, trailer.width / 2) == pytest.approx(2.04, abs=0.003)


def test_the_limiting_kingpin_distance():
    """With the kingpin on a circle of 12.5 m less 2.04 m, it is √(10.46² − 6.575²)."""
    front = math.sqrt(12.5**2 - (10.46 + 1.275) ** 2)
    problem = like("articulated-lorry", wheelbase=3, front_overhang=front - 3)
    car = problem.with_fields({"vehicle.trailers.0.hitch_offset": 0}).scenario.car
    assert corridor.longest_trailer(car) == pytest.approx(8.135, abs=1e-3)


def test_vehicles_that_fail_the_corridor():
    assert corridor.corridor_turn(like("bus", max_steering_deg=30).scenario.car) is None
    fields = {"vehicle.trailers.0.wheelbase": 8.5}
    assert not corridor.passes(like("articulated-lorry").with_fields(fields).scenario.car)


def test_own_fields_replace_their_other_forms():
    changed = like("car", turning_radius=5, turning_radius_at="rear-axle", max_speed=1, length=5)
    car = changed.scenario.car
    assert (turning_radii(car)["rear axle"], car.max_speed, car.length) == pytest.approx((5, 1, 5))
    with pytest.raises(trajopt.ProblemError, match="towing vehicle alone"):
        like("articulated-lorry", length=16.5)
    assert changed.vehicle.shipped_name is None


def test_naming_a_vehicle_replaces_the_whole_of_an_earlier_one(tmp_path):
    swapped = like("articulated-lorry").with_fields({"vehicle.like": "van"})
    assert swapped.vehicle.shipped_name == "van"
    ends = "start = {x = 0, y = 0, heading_deg = 0}\ngoal = {x = 9, y = 0, heading_deg = 0}\n"
    (tmp_path / "a.toml").write_text(ends + 'vehicle = {like = "bus", max_jerk = 1}', "utf-8")
    (tmp_path / "b.toml").write_text('include = "a.toml"\nvehicle.like = "car"', "utf-8")
    assert trajopt.load(tmp_path / "b.toml").vehicle.shipped_name == "car"


@pytest.mark.parametrize("name", ["lorry", 3, "../car"])
def test_an_unknown_name_gets_the_list(name):
    with pytest.raises(trajopt.ProblemError, match=f"vehicle.like: .*{', '.join(NAMES)}"):
        like(name)
