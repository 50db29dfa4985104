import numpy as np
import pytest
import shapely
from scipy.ndimage import gaussian_filter

from trajopt.errors import ProblemError
from trajopt.files.maps.tracing import trace


def squares(solid):
    rows, columns = np.nonzero(solid)
    return shapely.union_all(shapely.box(columns, rows, columns + 1, rows + 1))


@pytest.mark.parametrize("growth", [0.05, 1.0, 1.5, 4.0])
@pytest.mark.parametrize("seed", range(8))
def test_outlines_hold_every_solid_cell_and_add_no_more_than_stated(seed, growth):
    noise = gaussian_filter(np.random.default_rng(seed).normal(size=(30, 40)), seed / 4)
    areas, exact = trace(noise > 0, growth), squares(noise > 0)
    assert shapely.is_valid(areas).all()
    assert exact.difference(shapely.union_all(areas)).area < 1e-9
    assert shapely.covers(exact.buffer(growth * 1.001, quad_segs=32), areas).all()


def test_a_large_grid_is_traced_in_parts_that_leave_no_gap():
    solid = np.zeros((2100, 4200), bool)
    solid[2000:2060, 5:4150] = True
    assert shapely.union_all(trace(solid, 1.5)).equals(shapely.box(5, 2000, 4150, 2060))


def test_straight_walls_stay_where_they_are_and_a_room_is_a_hole():
    solid = np.ones((20, 30), bool)
    solid[2:18, 2:28] = False
    [area] = trace(solid, 1.5)
    assert area.equals(shapely.box(0, 0, 30, 20) - shapely.box(2, 2, 28, 18))
    assert shapely.get_num_coordinates(area) == 10


def test_the_steps_of_a_slanted_wall_become_a_few_sides():
    rows, columns = np.indices((200, 300))
    [area] = trace(rows < 0.37 * columns, 1.5)
    assert shapely.get_num_coordinates(area) < 15


def test_an_empty_grid_has_no_outline_and_noise_is_refused():
    assert trace(np.zeros((5, 5), bool), 1) == []
    with pytest.raises(ProblemError, match="erase specks"):
        trace(np.random.default_rng(0).random((1500, 1500)) < 0.5, 1)
