import math

import numpy as np
import pytest
import shapely

import trajopt
from tests.support.maps import LORRY, ground_of, loaded, state, write_commonroad, xml
from trajopt.errors import ProblemError
from trajopt.files.maps.base import Context
from trajopt.files.maps.formats import read_map
from trajopt.problem.datasheet import Vehicle

AHEAD = 2.0  # the lorry's centre, from its rear axle
BOX = xml("shape", xml("rectangle", length=4, width=2))
STRIP = xml("rectangle", xml("center", x=40, y=0), length=20, width=0.4)
WALKER = xml(
    'dynamicObstacle id="7"',
    xml("shape", xml("circle", radius=0.3)),
    state("initialState", 12, -4, math.pi / 2),
    xml("trajectory", state("state", 12, -3, math.pi / 2, 1), state("state", 11, 6, math.pi, 16)),
    type="pedestrian",
)


def between(name, low, high):
    return xml(name, intervalStart=low, intervalEnd=high)


def task(number, region=STRIP, *more):
    start = state("initialState", 0, 1, math.pi / 2, velocity=1.3, yawRate=0.1)
    goal = xml("goalState", xml("position", region), between("time", 0, 100), *more)
    return xml(f'planningProblem id="{number}"', start, goal)


def read(folder, *elements):
    context = Context(car=Vehicle(**LORRY).car, clearance=0.1)
    return read_map({"file": str(write_commonroad(folder, *elements)["file"])}, context)


@pytest.mark.parametrize("tag", ["staticObstacle", "obstacle"])
def test_a_static_obstacle_is_placed_by_its_state(tag, tmp_path):
    parked = xml(f'{tag} id="3"', BOX, state("initialState", 10, 5, math.pi / 2), type="van")
    post = xml("shape", xml("circle", xml("center", x=1, y=2), radius=0.5))
    van, pillar = read(tmp_path, parked, xml('environmentObstacle id="4"', post)).obstacles
    assert (van["name"], ground_of([van]).bounds) == ("van 3", pytest.approx((9, 3, 11, 7)))
    assert (pillar["x"], pillar["y"], pillar["radius"]) == (1, 2, 0.5)


def test_a_moving_obstacle_has_its_own_frame_and_rows_in_seconds_and_degrees(tmp_path):
    [walker] = read(tmp_path, WALKER).obstacles
    assert walker == {
        **{"kind": "circle", "name": "pedestrian 7", "x": 0, "y": 0, "radius": 0.3},
        "motion": [[0, 12, -4, 90], [0.5, 12, -3, 90], [8, 11, 6, 180]],
    }


def test_a_drive_into_a_moving_obstacle_is_not_verified(tmp_path):
    ends = (8, 0.5, 0), (16, 0.5, 0)  # across his way
    empty, _ = loaded(tmp_path, write_commonroad(tmp_path), *ends)
    crossed, _ = loaded(tmp_path, write_commonroad(tmp_path, WALKER), *ends)
    rows = trajopt.solve(empty).trajectory
    assert trajopt.verify(empty, rows).passed
    assert not trajopt.verify(crossed, rows)["clearance"].passed
    assert trajopt.solve(crossed).status == "verified"


def test_all_of_an_occupancy_set_is_solid(tmp_path):
    later = xml("shape", xml("rectangle", xml("center", x=9, y=0), length=2, width=2))
    occupied = xml("occupancySet", xml("occupancy", later, xml("time", exact=3)))
    content = read(tmp_path, xml("dynamicObstacle", BOX, state("initialState", 0, 0, 0), occupied))
    assert ground_of(content.obstacles).area == 12


def test_the_start_moves_from_the_centre_to_the_rear_axle(tmp_path):
    steering = math.degrees(math.atan(0.1 * 6.5 / 1.3))
    assert read(tmp_path, task(1)).fields["start"] == pytest.approx(
        {"x": 0, "y": 1 - AHEAD, "heading_deg": 90, "speed": 1.3, "steering_deg": steering}
    )


def test_the_goal_is_the_middle_of_its_region_with_tolerances(tmp_path):
    limits = between("orientation", -0.01, 0.01), between("velocity", 0.5, 2)
    assert read(tmp_path, task(1, STRIP, *limits)).fields["goal"] == pytest.approx(
        {"x": 40 - AHEAD, "y": 0, "heading_deg": 0, "speed": 0.5}
        | {"position_tolerance": 0.2 - AHEAD * 0.01, "heading_tolerance_deg": math.degrees(0.01)}
    )


@pytest.mark.parametrize("swing", [None, 0.002, 0.8])
@pytest.mark.parametrize("radius", [0.3, 5])
def test_every_end_that_the_goal_allows_is_in_the_region(radius, swing, tmp_path):
    region = xml("circle", xml("center", x=30, y=9), radius=radius)
    headings = [between("orientation", 1 - swing, 1 + swing)] if swing else []
    goal = read(tmp_path, task(1, region, *headings)).fields["goal"]
    assert 0 < goal["heading_tolerance_deg"] <= math.degrees(swing or math.pi) + 1e-9
    turns = np.radians(goal["heading_deg"] + np.linspace(-1, 1, 99) * goal["heading_tolerance_deg"])
    centres = complex(goal["x"], goal["y"]) + AHEAD * np.exp(1j * turns)
    assert abs(centres - (30 + 9j)).max() + goal["position_tolerance"] <= radius + 1e-9


def test_the_goal_slides_along_its_region_to_where_the_vehicle_fits(tmp_path):
    dock = xml("staticObstacle", BOX, state("initialState", 46, 0, 0))
    goal = read(tmp_path, dock, task(1, STRIP, between("orientation", 0, 0))).fields["goal"]
    assert 43.5 < goal["x"] + 8 <= 43.9  # its front, before the dock at 44
    assert abs(goal["y"]) < 0.03


def test_a_goal_may_be_a_lanelet(tmp_path):
    sides = (("leftBound", 18), ("rightBound", 22))
    bounds = (xml(side, xml("point", x=x, y=0), xml("point", x=x, y=30)) for side, x in sides)
    content = read(tmp_path, xml('lanelet id="5"', *bounds), task(1, '<lanelet ref="5"/>'))
    goal = content.fields["goal"]
    assert shapely.Point(goal["x"], goal["y"]).distance(shapely.Point(20, 15 - AHEAD)) < 1e-9
    assert goal["heading_deg"] == pytest.approx(90)


def test_one_of_several_problems_is_chosen_and_the_own_goal_wins(tmp_path):
    table = write_commonroad(tmp_path, task(1), task(2))
    with pytest.raises(ProblemError, match=r"problems 1, 2; choose one.*planning_problem = 1"):
        loaded(tmp_path, table, None, None)
    with pytest.raises(ProblemError, match="has no planning problem 3"):
        loaded(tmp_path, table | {"planning_problem": 3}, None, None)
    problem, notes = loaded(tmp_path, table | {"planning_problem": 2}, None, (5, 5, 0))
    assert (problem.start.speed, problem.goal.x) == (1.3, 5)
    assert "Read: planning problem 2\nLeft out: planning problems 1" in notes


def test_a_faulty_file_is_explained(tmp_path):
    with pytest.raises(ProblemError, match=r"obstacle 7: <radius> must be a number.*'0,3'"):
        read(tmp_path, WALKER.replace("0.3", "0,3"))
    for text, message in (("<commonRoad><a>", "is cut short.*copy it"), ("<osm/>", "holds <osm>")):
        (tmp_path / "map.xml").write_text(text)
        with pytest.raises(ProblemError, match=message):
            loaded(tmp_path, {"file": "map.xml"})
