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
        "vanishes": True,
    }


def test_a_drive_into_a_moving_obstacle_is_not_verified(tmp_path):
    ends = (8, 0.5, 0), (16, 0.5, 0)  # across his way
    empty, _ = loaded(tmp_path, write_commonroad(tmp_path), *ends)
    crossed, _ = loaded(tmp_path, write_commonroad(tmp_path, WALKER), *ends)
    rows = trajopt.solve(empty).trajectory
    assert trajopt.verify(empty, rows).passed
    assert not trajopt.verify(crossed, rows)["clearance"].passed
    assert trajopt.solve(crossed).status == "verified"


def test_each_part_of_an_occupancy_set_is_solid_about_its_own_time(tmp_path):
    later = xml("shape", xml("rectangle", xml("center", x=9, y=0), length=2, width=2))
    occupied = xml("occupancySet", xml("occupancy", later, xml("time", exact=3)))
    content = read(tmp_path, xml("dynamicObstacle", BOX, state("initialState", 0, 0, 0), occupied))
    assert [table["motion"] for table in content.obstacles] == [
        [[-0.5, 0, 0, 0], [0.5, 0, 0, 0]],
        [[1, 9, 0, 0], [2, 9, 0, 0]],
    ]
    assert all(table["vanishes"] for table in content.obstacles)


def test_the_start_moves_from_the_centre_to_the_rear_axle(tmp_path):
    steering = math.degrees(math.atan(0.1 * 6.5 / 1.3))
    assert read(tmp_path, task(1)).fields["start"] == pytest.approx(
        {"x": 0, "y": 1 - AHEAD, "heading_deg": 90, "speed": 1.3, "steering_deg": steering}
    )


def test_the_goal_is_the_whole_region_with_its_headings_speed_and_times(tmp_path):
    limits = between("orientation", -0.01, 0.03), between("velocity", 0.5, 2)
    goal = read(tmp_path, task(1, STRIP, *limits)).fields["goal"]
    assert shapely.Polygon(goal.pop("region")).equals(shapely.box(30, -0.2, 50, 0.2))
    assert goal == pytest.approx(
        {"holds": "centre", "speed": 0.5, "earliest": 0, "latest": 50}
        | {"heading_deg": math.degrees(0.01), "heading_tolerance_deg": math.degrees(0.02)}
    )


def lanelet(number, left, right):
    sides = (("leftBound", left), ("rightBound", right))
    bounds = (xml(name, *(xml("point", x=x, y=y) for x, y in side)) for name, side in sides)
    return xml(f'lanelet id="{number}"', *bounds)


def trip(speed, region, first=0, last=200):
    goal = xml("goalState", region and xml("position", region), between("time", first, last))
    return xml('planningProblem id="9"', state("initialState", 0, 0, 0, velocity=speed), goal)


ROAD = lanelet(1, [(-10, 2), (90, 2)], [(-10, -2), (90, -2)])
BAY = xml("rectangle", xml("center", x=40, y=0), length=8, width=3)


def written(cli, folder, *elements):
    """The problem as `trajopt new --map` writes it."""
    assert cli("new", "--map", write_commonroad(folder, *elements)["file"]).status == 0
    return next(folder.glob("*.toml"))


def test_a_bent_goal_gives_a_convex_part_of_itself(tmp_path):
    turns = np.linspace(0, 1.5, 40)
    sides = [np.column_stack([r * np.sin(turns), 30 - r * np.cos(turns)]) for r in (28, 32)]
    goal = read(tmp_path, lanelet(5, *sides), task(1, '<lanelet ref="5"/>')).fields["goal"]
    part, whole = shapely.Polygon(goal["region"]), shapely.Polygon([*sides[0], *sides[1][::-1]])
    assert whole.covers(part)
    assert part.area == pytest.approx(part.convex_hull.area)
    assert part.area > whole.area / 8


@pytest.mark.parametrize(("speed", "first", "last"), [(0, 0, 40), (0, 70, 80), (12, 5, 8)])
def test_a_new_problem_fits_the_scenario_and_arrives_in_its_window(
    speed, first, last, cli, tmp_path
):
    result = trajopt.solve(
        trajopt.load(written(cli, tmp_path, ROAD, trip(speed, BAY, first, last)))
    )
    assert result.status == "verified"
    assert first / 2 <= result.trajectory.duration <= last / 2
    assert 36 <= result.trajectory.x[-1] + result.problem.scenario.car.centre <= 44
    assert (result.trajectory.v[-1] > 1) == (speed > 3)


def test_the_vehicle_stays_on_the_road_and_off_its_islands(cli, tmp_path):
    block = xml("staticObstacle", BOX, state("initialState", 20, 0, math.pi / 2))
    problem = trajopt.load(written(cli, tmp_path, ROAD, block, trip(0, BAY)))
    assert trajopt.solve(problem).status == "no_path"
    round_it = [(5, 2), (5, 14), (35, 14), (35, 2)], [(11, 2), (11, 8), (29, 8), (29, 2)]
    content = read(tmp_path, ROAD, lanelet(2, *round_it), trip(0, BAY))
    assert ground_of(content.obstacles).area == pytest.approx(18 * 6)
    assert shapely.Polygon(content.extent).area == pytest.approx(400 + 30 * 12)


def test_a_recorded_car_is_absent_before_its_record_and_after_it(cli, tmp_path):
    def recorded(number, x, first, last):
        path = xml("trajectory", state("state", x + 1, 0, 0, last))
        return xml(
            f'dynamicObstacle id="{number}"', BOX, state("initialState", x, 0, 0, first), path
        )

    cars = recorded(2, 0, 60, 70), recorded(3, 40, 0, 70)
    result = trajopt.solve(trajopt.load(written(cli, tmp_path, ROAD, *cars, trip(0, BAY))))
    assert result.status == "verified"
    nose = result.trajectory.x + 3.7
    assert nose[result.trajectory.t <= 35].max() < 39 - 0.0999


def test_a_scenario_without_a_goal_is_drawn(cli, tmp_path):
    file = written(cli, tmp_path, ROAD, trip(1, ""))
    assert "# [goal]" in file.read_text(encoding="utf-8")
    assert "write a [goal]" in cli("check", file.name, "--draw").err
    assert list(tmp_path.glob("results/*/check/scene.png"))


def test_an_origin_that_is_not_the_centre(tmp_path):
    def bounds(shape, **more):
        at = state("initialState", 12, -3.6, math.pi / 2, **more)
        tables = read(tmp_path, xml("staticObstacle", xml("shape", shape), at)).obstacles
        return [pytest.approx(ground_of([table]).bounds) for table in tables]

    shifted = xml("rectangle", length=4.5, width=1.8, originXShift=-1.4)
    assert bounds(shifted) == [(11.1, -4.45, 12.9, 0.05)]
    corners = (xml("point", x=x, y=y) for x, y in ((-1, -1), (3, -1), (3, 1), (-1, 1)))
    assert bounds(xml("polygon", *corners)) == [(11, -4.6, 13, -0.6), (12, -5.6, 14, -1.6)]
    sizes = xml(
        "truckDims", length=5, width=2, distFromRearToRearAxle=1, distFromRearAxleToHitch=0.5
    )
    truck = xml("truckShape", sizes, originXShift=-1.5)
    assert bounds(truck) == [(11, -4.6, 13, 0.4)]
    trailer = xml("trailerDims", length=10, width=2, distFromFrontToHitch=1)
    both = bounds(xml("semiTrailerTruckShape", truck, trailer), hitchAngle=math.pi / 2)
    assert both == [(11, -4.6, 13, 0.4), (11, -4.1, 21, -2.1)]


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


def test_a_bay_beside_the_road_opens_only_the_ground_near_it(tmp_path):
    bay = xml("rectangle", xml("center", x=80, y=12), length=4, width=2)
    ground = shapely.Polygon(read(tmp_path, ROAD, trip(0, bay)).extent)
    assert shapely.contains_xy(ground, [80, 80, 30], [12, 6, 6]).tolist() == [True, True, False]
