import itertools
import math

import numpy as np
import pytest
import shapely

from tests.support.drawings import TURN, arc, assert_just_holds

U_SHAPE = [(0, 0), (9, 0), (9, 9), (6, 9), (6, 3), (3, 3), (3, 9), (0, 9)]


def square(x, y, side):
    return [(x, y), (x + side, y), (x + side, y + side), (x, y + side)]


def add_edges(layout, lines):
    edges = layout.add_hatch().paths.add_edge_path()
    for start, end in lines:
        edges.add_line(start, end)


def add_loops(layout, loops, style=0, flags=0):
    hatch = layout.add_hatch()
    hatch.dxf.hatch_style = style
    for loop in loops:
        hatch.paths.add_polyline_path(loop, flags=flags)
    return hatch


@pytest.mark.parametrize("order", list(itertools.permutations((90, 180, 270))))
@pytest.mark.parametrize("clockwise", [(), (0, 180), (90, 180, 270)])
def test_a_disc_is_whole_in_any_order_of_its_arcs(order, clockwise, drawing, read):
    edges = drawing.modelspace().add_hatch().paths.add_edge_path()
    for first in (0, *order):
        edges.add_arc((20, 0), 15, first, first + 90, ccw=first not in clockwise)
    assert_just_holds(read()[0], shapely.Polygon(arc(20, 0, 15, 0, 360)[:-1]))


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("flaw", ["none", "a missing edge", "a repeated edge", "small gaps"])
def test_straight_edges_are_chained_by_their_ends(flaw, seed, drawing, read):
    random = np.random.default_rng(seed)
    lines = random.permutation(np.array(list(itertools.pairwise(U_SHAPE + U_SHAPE[:1])), float))
    if flaw == "small gaps":
        lines += random.uniform(-0.005, 0.005, lines.shape)
    lines = {"a missing edge": lines[1:], "a repeated edge": [*lines, lines[3]]}.get(flaw, lines)
    add_edges(drawing.modelspace(), [line[:: random.choice([1, -1])] for line in lines])
    wrong = read()[0] ^ shapely.Polygon(U_SHAPE)
    assert wrong.area <= (0.005 * 48 if flaw == "small gaps" else 1e-9)


@pytest.mark.parametrize("order", list(itertools.permutations(range(4)))[::3])
def test_every_type_of_edge_is_chained_in_a_mirrored_and_turned_block(order, drawing, read):
    edges = drawing.blocks.new("isle").add_hatch().paths.add_edge_path()
    controls = np.array([(8, 4), (6, 1), (2, 7), (0, 4)])
    adders = [
        lambda: edges.add_line((8, 0), (0, 0)),
        lambda: edges.add_arc((8, 2), 2, -90, 90, ccw=False),
        lambda: edges.add_spline(control_points=controls[::-1].tolist()),
        lambda: edges.add_ellipse((0, 2), (0, 2), 0.5, 0, 180),
    ]
    for index in order:
        adders[index]()
    drawing.modelspace().add_blockref("isle", (5, 5), {"xscale": -2, "rotation": 90})
    weights = [math.comb(3, k) * TURN**k * (1 - TURN) ** (3 - k) for k in range(4)]
    curves = [arc(8, 2, 2, -90, 90), np.transpose(weights) @ controls, arc(0, 2, 2, 90, 270)]
    x, y = np.vstack([curves[0][:-1], curves[1][:-1], curves[2] * (0.5, 1)]).T
    assert_just_holds(read()[0], shapely.Polygon(np.column_stack([5 - y, 5 - 2 * x])))


@pytest.mark.parametrize(
    ("lines", "area"),
    [
        ([((10, -5), (10, 10)), ((40, 10), (10, -5))], 225),  # two sides of a triangle
        ([((0, 0), (1, 0)), ((0, 9), (1, 9))], 9),  # the ends of a strip
        ([((0, 0), (10, 0)), ((19, 1), (9, 1))], 10),  # the nearest ends are opposite corners
    ],
)
def test_an_open_loop_is_closed(lines, area, drawing, read):
    add_edges(drawing.modelspace(), lines)
    assert read()[0].area == pytest.approx(area)


@pytest.mark.parametrize(("bulge", "area"), [(1, 16 + 2 * math.pi), (-1, 16)])
def test_the_last_arc_of_an_open_polyline_never_takes_ground_away(bulge, area, drawing, read):
    corners = [(0, 0, 0), (4, 0, 0), (4, 4, 0), (0, 4, bulge)]
    drawing.modelspace().add_hatch().paths.add_polyline_path(corners, is_closed=False)
    assert read()[0].area == pytest.approx(area, abs=0.1)


def test_one_path_may_hold_several_loops(drawing, read):
    loops = (square(0, 0, 10), square(20, 0, 2), square(1, 1, 3))
    lines = [line for loop in loops for line in itertools.pairwise(loop + loop[:1])]
    add_edges(drawing.modelspace(), lines[::2] + lines[1::2])
    assert read()[0].area == 100 + 4 - 9


@pytest.mark.parametrize("flags", [0, 1, 16])
@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize(
    ("loops", "style", "area"),
    [
        ([(0, 0, 2), (10, 0, 2)], 1, 8),
        ([(0, 0, 2), (10, 0, 2)], 2, 8),
        ([(0, 0, 4), (2, 2, 4)], 0, 28),  # they overlap
        ([(0, 0, 4), (0, 0, 4)], 0, 16),
        ([(0, 0, 10), (1, 1, 8)], 1, 36),
        ([(0, 0, 10), (0, 0, 8)], 0, 36),  # the hole touches the outline
        ([(0, 0, 10), (1, 1, 8)], 2, 100),  # this style ignores islands
        ([(0, 0, 10), (1, 1, 8), (2, 2, 6), (3, 3, 4)], 0, 56),
        ([(0, 0, 10), (1, 1, 2), (3, 1, 2)], 0, 92),  # two holes touch
        ([(0, 0, 10), (1, 1, 4), (3, 3, 4)], 0, 100),  # two holes cross
    ],
)
def test_a_loop_is_a_hole_only_inside_another(loops, style, area, step, flags, drawing, read):
    add_loops(drawing.modelspace(), [square(*loop) for loop in loops[::step]], style, flags)
    assert read()[0].area == area


def test_a_hatch_seen_from_below_keeps_a_round_hole_that_touches_its_rim(drawing, read):
    hatch = drawing.modelspace().add_hatch(dxfattribs={"extrusion": (0, 0, -1)})
    hatch.paths.add_edge_path().add_arc((10, 0), 5, 17, 377)
    hatch.paths.add_edge_path().add_arc((12, 0), 3)
    ground, _ = read()
    assert ground.area == pytest.approx(16 * math.pi, abs=0.3)
    assert shapely.contains_xy(ground, [-6, -12], 0).tolist() == [True, False]


def test_a_hatch_with_no_area_is_a_wall_or_nothing(drawing, read):
    add_edges(drawing.modelspace(), [((0, 0), (3, 0))])
    add_edges(drawing.modelspace(), [((5, 5), (5, 5))])
    add_loops(drawing.modelspace(), [[(7, 7)], [(8, 8), (8, 8)]])
    assert read()[0].length == 3
