import numpy as np
import pytest

import trajopt
from tests.figures.inspection import faults, words
from trajopt.figures import draw
from trajopt.figures.primitives.views import close_view


def box(left, right):
    return {"kind": "polygon", "points": [[left, -1], [right, -1], [right, 1], [left, 1]]}


@pytest.mark.parametrize("side", ["left", "right"])
def test_a_layout_shows_the_sizes_that_were_typed(parked, side):
    sizes = {"slot_length": 5.7, "slot_width": 2.65, "aisle_width": 6.25, "side": side}
    fields = {"start": None, **{f"layout.{name}": value for name, value in sizes.items()}}
    assert {"5.7 m", "2.65 m", "6.25 m"} <= set(
        words(draw(parked.problem.with_fields(fields), "scene"))
    )


def test_a_pose_goal_shows_the_gap_that_it_lies_in(open_ground):
    problem = open_ground(20, obstacles=[box(14, 18), box(24.75, 29)])
    assert "6.75 m" in words(draw(problem, "scene"))


def test_a_car_park_has_every_number_its_zones_and_a_close_up(car_park):
    figure = draw(car_park, "scene")
    expected = {*map(str, range(1, 86)), "Speed limit 10 km/h", "Lane direction", "5.4 m"}
    assert expected <= set(words(figure))
    assert [ax.get_aspect() for ax in figure.axes] == [1, 1]
    assert not faults(figure)


def test_in_a_column_a_car_park_numbers_its_goal_and_what_else_fits(car_park):
    figure = draw(car_park, "scene", lang="zh", width="column")
    assert [text.get_text() for text in figure.axes[0].texts] == ["82"]
    assert not faults(figure)


def test_far_coordinates_count_from_a_round_number(parked):
    start, goal = ({"x": 4484378811.0 + x, "y": -354286007.0, "heading_deg": 0} for x in (0, 9))
    problem = trajopt.Problem(vehicle=parked.problem.vehicle, start=start, goal=goal)
    figure = draw(problem, "scene")
    [ax] = figure.axes
    assert "x -4484378800" in ax.get_xlabel()
    assert ax.xaxis.get_major_formatter()(4484378815.0, 0) == "15"
    assert not faults(figure)


def test_the_close_up_goes_to_a_gear_change_far_from_the_end(open_ground):
    x = np.concatenate([np.linspace(0, -20, 100), np.linspace(-20, 60, 400)])
    view = close_view(open_ground(60).scenario, np.column_stack([x, 0 * x, 0 * x]))
    assert view.low[0] < -20 < view.high[0] < 0
