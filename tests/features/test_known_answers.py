"""The search finds answers that are known from elsewhere, or that any driver would see."""

import math

import numpy as np
import pytest
import shapely

import trajopt
from benchmarks import fields
from benchmarks.mix_scenes import FEATURES, mixes, tight_mixes
from tests.support.problem_data import VEHICLE
from tests.support.scenes import cost_of, open_ground, pose, shipped, solved
from trajopt.core.geometry import place

SEMI = {"hitch_offset": -0.4, "wheelbase": 7, "front_overhang": 1.5, "rear_overhang": 4}
SEMI |= {"width": 2.5, "max_hitch_deg": 75}
LORRY = VEHICLE | {"wheelbase": 3.7, "width": 2.5, "trailers": [SEMI]}
CART = {"hitch_offset": 0, "wheelbase": 3, "front_overhang": -2, "rear_overhang": 1, "width": 2}


@pytest.mark.parametrize(
    ("trip", "size", "side"),
    [("O to B", 2, 1), ("O to B", 4, -1), ("O to C", 0.5, -1)],
)
def test_the_robot_of_cumcm_2012_takes_the_exact_way(trip, size, side):
    result = solved(trajopt.Problem(**fields.contest(trip, size, side)))
    assert result.metrics["length"] == pytest.approx(fields.TRIPS[trip][2], rel=1e-3)


def test_two_routes_of_nearly_one_length_are_both_refined():
    result = solved(trajopt.Problem(**fields.contest("The tour", 0.5), seed=401))
    assert result.metrics["length"] == pytest.approx(2730.009, rel=1e-3)


def road(angle, vehicle, spare):
    """A straight road at an angle, with the places 25 m and 50 m along it."""
    half, frame = vehicle["width"] / 2 + 0.1 + spare, (0, 0, math.radians(angle))
    edge = place([(-20, -half), (70, -half), (70, half), (-20, half)], frame).tolist()
    middle, end = ({"x": x, "y": y} for x, y in place([(25, 0), (50, 0)], frame).tolist())
    return {"vehicle": vehicle, "boundary": edge, "start": pose(0, 0, angle)}, middle, end


@pytest.mark.parametrize(
    ("vehicle", "angle", "spare"), [(VEHICLE, 7, 0.2), (VEHICLE, -112, 0.02), (LORRY, 53, 0.3)]
)
def test_a_free_heading_on_a_narrow_road_at_any_angle(vehicle, angle, spare):
    site, middle, end = road(angle, vehicle, spare)
    waypoint = middle | {"radius": 0.5, "stop": True}
    through = trajopt.Problem(**site, goal=end | {"heading_deg": angle}, waypoints=[waypoint])
    free = trajopt.Problem(
        **site, goal=end | {"position_tolerance": 0.5, "heading_tolerance_deg": 180}
    )
    for problem in (through, free):
        metrics = solved(problem).metrics
        assert (metrics["gear_changes"], metrics["length"]) == (0, pytest.approx(50, abs=0.51))


def test_a_van_that_cannot_reverse_stops_in_a_yard_where_it_can_still_turn_out():
    left = [(-2.4, -12), (-2.4, 10), (-11.5, 10), (-11.5, 29)]
    problem = open_ground(
        (0, 0, 270),
        (0, 0, 90),
        {"max_reverse_speed": 0, "max_steering_deg": 27},
        boundary=left + [(-x, y) for x, y in left[::-1]],
        waypoints=[{"x": 0, "y": 20, "radius": 4, "stop": True}],
    )
    assert solved(problem).metrics["gear_changes"] == 0


@pytest.mark.parametrize("mix", list(tight_mixes(3, 5)), ids=lambda mix: mix.name)
def test_a_trailer_passes_waypoints_in_a_tight_bend(mix):
    assert solved(trajopt.Problem(**mix.data)).metrics["gear_changes"] == 0


@pytest.mark.parametrize("side", [1, -1])
def test_a_train_takes_the_longer_route_that_needs_no_reversing(side):
    def box(x, y, length, heading):
        return {"kind": "box", "length": length, "width": 1.8, **pose(x, side * y, side * heading)}

    tug = {"wheelbase": 1.5, "front_overhang": 0.25, "rear_overhang": 0.25, "width": 2}
    tug |= {"max_steering_deg": 40, "max_steering_rate_deg": 30, "max_speed": 2}
    tug |= {"max_acceleration": 0.25, "trailers": [CART | {"max_hitch_deg": 88}] * 3}
    row = {"first": 1, "last": 1, "direction_deg": 90, "slot_length": 16, "slot_width": 2.7}
    problem = trajopt.Problem(
        vehicle=tug,
        cost="min-time",
        clearance=0,
        start=pose(-11, side * 10, 0),
        goal={"slot": 1, "margin": 0, "heading_tolerance_deg": 20},
        car_park={"rows": [row | pose(0, 0, 0)]},
        obstacles=[box(-14.5, 0, 5, 40), box(-4, 3.7, 4.5, -55), box(-2, -3, 5, 0)],
    )
    assert solved(problem).metrics["time"] < 26


def test_an_own_constraint_on_time_gets_a_slow_drive():
    rules = {"behind": lambda m, xp: m.t / 2 + 0.01 - m.x}
    result = solved(open_ground((15, 0, 0), cost="min-time"), constraints=rules)
    assert 29.98 < result.metrics["time"] < 30.5


@pytest.mark.parametrize("radius", [0.4, 3])
def test_an_own_constraint_on_place_gets_a_swerve(radius):
    rules = {"out": lambda m, xp: (m.x - 12) ** 2 + m.y**2 - radius**2}
    result = solved(open_ground((24, 0, 0), cost="min-length"), constraints=rules)
    assert np.abs(result.trajectory.y).max() == pytest.approx(radius, rel=0.02)


@pytest.mark.parametrize("planner", ["rrt-star", "rrt-connect", "hybrid-astar", "dubins"])
def test_reversing_only_is_the_forward_drive_backward(planner):
    fields = {"cost": {"time": 1, "steering_rate": 0.01}, "planner": planner}
    back = open_ground((0, -6, 90), (40, 0, 0), {"max_speed": 0, "max_reverse_speed": 1}, **fields)
    ahead = open_ground((40, 0, 0), (0, -6, 90), {"max_speed": 1, "max_reverse_speed": 0}, **fields)
    result = solved(back)
    assert result.trajectory.v.max() <= 0
    assert cost_of(result) == pytest.approx(cost_of(solved(ahead)), rel=0.01)


def test_a_vehicle_must_have_one_gear():
    with pytest.raises(trajopt.ProblemError, match=r"max_speed: is 0, so .* max_reverse_speed"):
        open_ground((10, 0, 0), vehicle={"max_speed": 0})


def test_a_caravan_turns_round_between_two_visits_to_one_place():
    caravan = CART | {"hitch_offset": 1.1, "front_overhang": -1, "max_hitch_deg": 60}
    visits = [pose(20, 0, heading, radius=0.5) for heading in (0, 180)]
    solved(open_ground((0, 0, 180), vehicle={"trailers": [caravan]}, waypoints=visits))


def test_an_own_constraint_on_the_gear_gets_a_loop():
    result = solved(
        open_ground((-10, 0, 0), cost="min-time"), constraints={"on": lambda m, xp: m.v}
    )
    assert result.metrics["reverse"] < 1e-3 and result.metrics["length"] > 30


def test_without_the_optimizer_the_path_goes_round_too():
    rules = {"out": lambda m, xp: (m.x - 15) ** 2 + m.y**2 - 4**2}
    result = trajopt.solve(open_ground((30, 0, 0), optimize=False), constraints=rules)
    assert result.status == "unoptimized"


def test_the_textbook_is_refused_to_a_car_that_only_reverses():
    problem = shipped("angled", {"vehicle.max_speed": 0, "vehicle.max_reverse_speed": 1})
    with pytest.raises(trajopt.NoPathFound, match=r"drives forward, and vehicle\.max_speed is 0"):
        trajopt.lesson(problem)


def test_a_trailer_that_cannot_straighten_on_the_way_pulls_past_and_backs_in():
    caravan = CART | {"hitch_offset": 1.2, "front_overhang": -1.2, "max_hitch_deg": 65}
    goal = (7, 0.15, math.radians(7))
    strips = [
        shapely.Polygon(place([(-5.8, -1.25), (end, -1.25), (end, 1.25), (-5.8, 1.25)], frame))
        for end, frame in ((9, (0, 0, 0)), (25, goal))
    ]
    edge = shapely.get_coordinates(shapely.union_all(strips).exterior)[:-1].tolist()
    problem = open_ground((7, 0.15, 7), vehicle={"trailers": [caravan]}, boundary=edge)
    result = solved(problem)
    assert all(path.gear_changes == 0 for path in result.search.paths)
    assert result.metrics["gear_changes"] >= 1


def test_the_search_with_trailers_prices_turning_as_the_cost_does():
    """Here a path that is 2 m longer, but turns less, saves 30% of the bending."""
    result = trajopt.solve(trajopt.Problem(**list(mixes(36, 7, FEATURES[:9]))[35].data))
    assert cost_of(result) < 1.85
