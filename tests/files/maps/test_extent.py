"""The vehicle stays on a drawing, unless the problem has a boundary of its own."""

import math

import numpy as np
import pytest
import shapely

import trajopt
from tests.support.chinese import chinese, english
from tests.support.maps import ENDS, Placing, loaded, pose, write_problem
from tests.support.movers import CAR
from trajopt.core.geometry import place
from trajopt.errors import ProblemError

DITCH = [[(x, -10), (x, 10)] for x in (-15, 0, 15)]
ROAD = [[(0, y), (40, y)] for y in (-4, 4)]
TRAILER = {
    "hitch_offset": 1.2,
    "wheelbase": 3,
    "front_overhang": -1,
    "rear_overhang": 1,
    "width": 2,
}
TRAILER |= {"max_hitch_deg": 60}


@pytest.fixture
def load(drawing, tmp_path):
    def load(lines, start, goal, **fields):
        drawing.modelspace().delete_all_entities()
        for line in lines:
            drawing.modelspace().add_line(*line)
        drawing.saveas(tmp_path / "site.dxf")
        return loaded(tmp_path, {"file": "site.dxf"}, start, goal, **{"vehicle": CAR, **fields})[0]

    return load


def refusal(load, *arguments, **fields):
    with pytest.raises(ProblemError) as caught:
        load(*arguments, **fields)
    message = str(caught.value)
    assert english(chinese(caught.value)) == []
    return message


@pytest.mark.parametrize("corner", [(0, 0, 0), (3, 4, 0.5), (38_500_000, 4_400_000, 2.3)])
def test_a_ditch_across_the_drawing_is_passed_only_within_an_own_boundary(corner, load):
    lines, heading = place(np.array(DITCH, float).reshape(-1, 2), corner), math.degrees(corner[2])
    start, goal = ((*xy, heading + 90) for xy in place(np.array([(-7, 0), (7, 0)]), corner))
    problem = load(lines.reshape(-1, 2, 2), start, goal)
    assert shapely.Polygon(problem.boundary).area == pytest.approx(600)
    assert trajopt.solve(problem).obstruction.kind.endswith("closed_off")
    wider = place(np.array([(-20, -25), (20, -25), (20, 25), (-20, 25)]), corner).tolist()
    problem = load(lines.reshape(-1, 2, 2), start, goal, boundary=wider)
    assert (len(problem.obstacles), trajopt.solve(problem).status) == (3, "verified")


def test_two_walls_of_a_corner_span_their_whole_rectangle(load):
    stray_dot = [(90, 90), (90, 90)]
    problem = load([[(0, 0), (30, 0)], [(0, 0), (0, 20)], stray_dot], (20, 15, 0), (25, 15, 0))
    assert shapely.Polygon(problem.boundary).equals(shapely.box(0, 0, 30, 20))


@pytest.mark.parametrize(("trailers", "tail"), [([], 1), ([TRAILER], 5.2)])
def test_an_end_may_overhang_the_open_end_of_a_road(trailers, tail, load):
    problem = load(ROAD, (0, -1, 0), (40, 1, 0), vehicle={**CAR, "trailers": trailers})
    assert shapely.Polygon(problem.boundary).bounds == pytest.approx((-tail - 0.6, -4, 44.4, 4))
    assert trajopt.solve(problem).status == "verified"


@pytest.mark.parametrize(
    ("start", "goal", "fields"),
    [
        ((-9, 0, 0), (30, 0, 0), {}),
        ((5, 0, 0), (50, 1, 0), {}),
        ((5, 0, 0), (30, 0, 0), {"waypoints": [{"x": 50, "y": 0, "radius": 1}]}),
    ],
)
def test_the_ground_reaches_to_an_end_off_the_drawing_but_not_round_it(start, goal, fields, load):
    problem = load(ROAD, start, goal, **fields)
    assert not shapely.Polygon(problem.boundary).contains(shapely.Point(10, 6.5))
    assert trajopt.solve(problem).status == "verified"


def test_a_start_in_other_coordinates_is_explained(load):
    message = refusal(load, np.array(ROAD) + 700_000, (5, 0, 0), (30, 0, 0))
    assert "start: the vehicle is not wholly on the drawing, which covers x from 700000" in message


def test_one_wall_is_passed_within_a_boundary_or_a_layout(load):
    wall, ends = [[(10, -3), (10, 3)]], ((0, 0, 0), (20, 0, 0))
    assert trajopt.solve(load(wall, *ends)).status == "no_path"
    wide = [[-9, -12], [30, -12], [30, 12], [-9, 12]]
    assert trajopt.solve(load(wall, *ends, boundary=wide)).status == "verified"
    layout = {"kind": "parallel", "slot_length": 7, "slot_width": 2.5, "aisle_width": 5}
    assert load([[(30, 3), (30, 9)]], None, None, layout=layout).boundary is None


def test_a_saved_problem_from_a_drawing_gains_no_boundary(load):
    data = load(DITCH, (-7, 0, 90), (7, 0, 90)).to_data()
    del data["boundary"]
    assert trajopt.Problem.from_data(data).scenario.boundary is None


def test_an_end_off_an_image_is_explained(tmp_path):
    file = write_problem(tmp_path, Placing().image(tmp_path), *ENDS)
    said = "goal: the vehicle is not wholly on the image, which covers x from 0 to 12 m"
    with pytest.raises(ProblemError, match=said) as caught:
        trajopt.load(file, {"goal": pose(20, 2, 0)})
    assert english(chinese(caught.value)) == []
