import math

import numpy as np
import pytest

from tests.support.problem_data import PLAIN, box, build, refusal

ELL = [[5, 3], [9, 3], [9, 4], [6, 4], [6, 7], [5, 7]]


def solid(obstacle):
    return build(PLAIN, {"obstacles": [obstacle]}).scenario.solids[0]


@pytest.mark.parametrize("offset", [0, 9e9])
@pytest.mark.parametrize(
    "points",
    [ELL, ELL[::-1], [*ELL, ELL[0]], ELL[2:] + ELL[:2], [ELL[0], *ELL[:3], *ELL[2:], ELL[0]]],
    ids=["anticlockwise", "clockwise", "closed", "shifted", "repeats"],
)
def test_every_spelling_of_a_polygon_is_the_same(points, offset):
    fields = {
        f"{end}.{axis}": PLAIN[end][axis] + offset for end in ("start", "goal") for axis in "xy"
    }
    fields["obstacles"] = [{"kind": "polygon", "points": np.add(points, offset)}]
    assert (build(PLAIN, fields).scenario.solids[0].points - offset).tolist() == ELL


def test_a_boundary_is_made_anticlockwise():
    corners = box(-5, 30, -5, 5)["points"]
    assert build(PLAIN, {"boundary": corners[::-1]}).scenario.boundary.tolist() == corners


@pytest.mark.parametrize(
    ("kind", "points", "cause"),
    [
        ("polygon", [[5, 3], [6, 4], [6, 3], [5, 4]], "bow-tie"),
        ("polygon", [[5, 3], [6, 3], [7, 3]], "polyline"),
        ("polygon", [[5, 3], [6, 3], [5, 3]], "3 different points"),
        ("polygon", [], "3 different points"),
        ("polyline", [[5, 3], [5, 3]], "2 different points"),
    ],
)
def test_a_shape_that_is_none_is_refused(kind, points, cause):
    message = refusal(PLAIN, {"obstacles": [box(5, 6, 5, 6), {"kind": kind, "points": points}]})
    assert message.startswith("obstacles.1.points: ")
    assert cause in message


def test_a_polyline_stays_open_and_may_return_to_its_start():
    found = solid({"kind": "polyline", "points": [*ELL, ELL[-1], ELL[0]]})
    assert (found.closed, len(found.points)) == (False, 7)


def test_a_box_turns_about_its_centre():
    found = solid({"kind": "box", "x": 9, "y": 5, "length": 4, "width": 2, "heading_deg": 90})
    assert found.points == pytest.approx(np.array([[10, 3], [10, 7], [8, 7], [8, 3]]))


def test_a_circle_is_a_point_with_a_radius():
    found = solid({"kind": "circle", "name": "post", "x": 9, "y": 5, "radius": 0.02})
    assert (found.name, found.points.tolist(), found.radius) == ("post", [[9, 5]], 0.02)


@pytest.mark.parametrize("degrees", [180, -180, 540, -540])
def test_every_spelling_of_a_heading_is_the_same(degrees):
    scenario = build(PLAIN, {"start.heading_deg": degrees, "goal.heading_deg": degrees}).scenario
    assert scenario.start.theta == scenario.goal_pose.theta == math.pi
