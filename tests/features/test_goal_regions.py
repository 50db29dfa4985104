"""Goals that are regions, times of arrival, and obstacles that come and go."""

import re

import numpy as np
import pytest
import shapely

import trajopt
from tests.support.chinese import chinese, english
from tests.support.movers import other_car, person, road
from tests.support.scenes import solved
from tests.support.trailers import trailer
from trajopt import ProblemError
from trajopt.verification import clearance_over_time

YARD = [[20, -4], [40, -4], [40, 4], [20, 4]]


def into(*obstacles, **goal):
    return road(*obstacles).with_fields({"goal": {"region": YARD, **goal}})


@pytest.mark.parametrize(
    ("goal", "way", "lost"),
    [
        ({"heading_deg": 0}, 21, 2),  # the tail is 1 m behind the axle
        ({"heading_deg": 0, "holds": "centre"}, 18.6, 2),
        ({"heading_deg": 0, "speed": "any"}, 21, 1),
        ({"heading_deg": 0, "speed": 1}, 21, 1.25),
    ],
)
def test_the_drive_ends_as_soon_as_the_region_holds_the_vehicle(goal, way, lost):
    assert solved(into(**goal)).trajectory.duration == pytest.approx(way / 2 + lost, rel=2e-3)


def test_a_region_holds_the_trailers_too_and_is_used_where_it_is_free():
    van = {"kind": "box", "x": 30, "y": 0, "length": 12, "width": 2.5}
    problem = into(van).with_fields({"vehicle.trailers": [trailer(hitch_offset=1.2)]})
    end = solved(problem).trajectory.configurations(1)[-1]
    units = [shapely.Polygon(unit) for unit in problem.scenario.car.solids_at(end)]
    assert shapely.Polygon(YARD).covers(units).all()


def test_a_region_that_fits_only_on_the_diagonal():
    problem = into(region=[[20, 0], [24.85, 0], [24.85, 4.85], [20, 4.85]], heading_deg=45)
    assert solved(problem.with_fields({"goal.heading_tolerance_deg": 20}))


def test_the_verifier_measures_what_sticks_out_and_the_time():
    rows = solved(road(length=20)).trajectory  # it takes 12 s
    verdict = trajopt.verify(into(earliest=12.5, latest=13), rows)
    assert {check.name for check in verdict.failures} == {"goal region", "goal earliest"}
    assert verdict["goal region"].worst == pytest.approx(-1, abs=1e-4)
    late = trajopt.verify(into(holds="centre", latest=11.9), rows)
    assert [check.name for check in late.failures] == ["goal latest"]


@pytest.mark.parametrize(
    ("fields", "seconds"),
    [
        ({"goal.earliest": 30}, 30),
        ({"goal.latest": 12.2, "cost": "min-energy"}, 12.2),
        ({"goal.earliest": 15, "goal.latest": 15}, 15),
        ({"goal.earliest": 30, "optimize": False}, 30),
    ],
)
def test_the_car_arrives_within_its_window(fields, seconds):
    result = trajopt.solve(road().with_fields(fields))
    assert result.verdict.passed
    assert result.trajectory.duration == pytest.approx(seconds, abs=1e-3)


def test_a_window_that_cannot_be_met_is_not_verified():
    result = trajopt.solve(road().with_fields({"goal.latest": 11}))
    assert (result.trajectory, "goal latest" in result.message) == (None, True)


@pytest.mark.parametrize(
    ("goal", "said"),
    [
        ({"region": [[20, 0], [24, 0], [24, 3], [20, 3]]}, "does not fit"),
        ({"region": [*YARD[:2], [30, 0], *YARD[2:]]}, "must be convex"),
        ({"x": 3}, "cannot go with goal.region"),
        ({"heading_tolerance_deg": 5}, "needs goal.heading_deg"),
        ({"earliest": 9, "latest": 8}, "no less than goal.earliest"),
        ({"latest": 2}, "allow more time"),
        ({"speed": "fast"}, 'or "any"'),
    ],
)
def test_a_faulty_goal_is_explained_in_both_languages(goal, said):
    with pytest.raises(ProblemError, match=said) as caught:
        into(**goal)
    assert set(english(chinese(caught.value))) <= {"any", "centre", "fast", "holds"}


def test_one_kind_of_goal_replaces_another_and_keeps_the_window():
    region = road().with_fields({"goal.latest": 50}).with_fields({"goal.region": YARD})
    assert region.to_data()["goal"].keys() == {"region", "heading_deg", "holds", "speed", "latest"}
    assert region.with_fields({"goal.x": 9, "goal.y": 0}).scenario.goal.destination == (9, 0)


def test_an_obstacle_is_absent_before_and_after_its_motion():
    def passes(first, last):
        post = person([first, 10, 0], [last, 10, 0]) | {"vanishes": True}
        return trajopt.verify(road(post), rows).passed

    # The body, with both margins, covers x = 10 while the axle goes from 5.8 to 11.4 m.
    rows = solved(road()).trajectory
    assert [passes(0, 3.89), passes(0, 3.91)] == [True, False]
    assert [passes(6.71, 99), passes(6.69, 99), passes(5.001, 5.002)] == [True, False, False]
    late = road(person([8, 10, 0], [9, 10, 0]) | {"vanishes": True}).scenario
    assert np.isinf(clearance_over_time(late, rows)).tolist() == (abs(rows.t - 8.5) > 0.5).tolist()


def test_the_car_arrives_just_after_the_car_on_its_goal_has_gone():
    parked = other_car([0, 21, 0, 0], [20, 21, 0, 0]) | {"vanishes": True}
    # At 20 s the axle is at most at 14.8 m. The last 5.2 m take 3.6 s from full speed.
    assert 23.6 <= solved(road(parked, half_width=2)).trajectory.duration <= 23.9


def test_the_car_leaves_before_another_appears_on_its_start():
    coming = other_car([4, 0, 0, 0], [9, 0, 0, 0]) | {"vanishes": True}
    problem = road(coming, half_width=2).with_fields({"cost": "min-energy"})
    rows = solved(problem).trajectory
    assert np.interp(4, rows.t, rows.x) >= 3.4


@pytest.mark.parametrize(
    ("mover", "said"),
    [
        (other_car([0, 1, -8, 90], [10, 1, 32, 90]), r"van reaches the start at 1\.\d+ s, at \("),
        (
            other_car([0, 10, -9, 90], [2, 10, 0, 90]),
            r"van stops on the best route at 2 s, at \(10, 0\)",
        ),
        (other_car([0, 21, -9, 90], [3, 21, 0, 90]), r"van stops where .* at 3 s, at \(21, 0\)"),
        (other_car([0, 40, 0, 0], [20, -20, 0, 0]), r"van is in the way .* at \d\.\d+ s, at \("),
    ],
)
def test_a_failure_names_the_mover_the_time_and_the_place(mover, said):
    result = trajopt.solve(road(mover | {"name": "van"}, half_width=2, effort="quick"))
    assert result.trajectory is None
    assert re.search(said, result.message), result.message
    assert english(chinese(result.message)) in ([], ["van"])


def test_a_deadline_makes_the_car_overtake():
    fast = {"max_speed": 35, "max_acceleration": 4, "max_lateral_acceleration": 4}
    fields = {f"vehicle.{name}": value for name, value in fast.items()} | {"start.speed": 25}
    fields["boundary"] = [[-9, -1.8], [300, -1.8], [300, 5.4], [-9, 5.4]]
    fields["goal"] = {
        "region": [[190, -2], [230, -2], [230, 2], [190, 2]],
        "speed": "any",
        "latest": 9,
    }
    slow = other_car([0, 40, 0, 0], [12, 220, 0, 0]) | {"vanishes": True}
    assert solved(road(slow).with_fields(fields)).trajectory.y.max() > 2
