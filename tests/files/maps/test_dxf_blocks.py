"""Block references that are clipped, with XCLIP."""

import math

import pytest
import shapely
from ezdxf.math import Matrix44
from ezdxf.xclip import XClip

from tests.support.drawings import arc, assert_just_holds

NEAR, FAR = shapely.box(0, 0, 2, 2), shapely.box(10, 0, 12, 2)


@pytest.fixture
def pair(drawing):
    block = drawing.blocks.new("pair")
    for box in (NEAR, FAR):
        block.add_lwpolyline(box.exterior.coords)


def clipped(reference, *corners):
    clip = XClip(reference)
    clip.set_block_clipping_path(corners)
    return clip


@pytest.mark.parametrize(
    ("corners", "seen"),
    [
        ([(-1, -1), (3, 3)], NEAR),
        ([(11, 3), (1, -1)], shapely.box(1, 0, 2, 2) | shapely.box(10, 0, 11, 2)),
        ([(-1, -1), (3, -1), (-1, 3)], shapely.Polygon([(0, 0), (2, 0), (0, 2)])),
    ],
)
def test_only_what_is_inside_the_clip_is_read(corners, seen, pair, drawing, read):
    clipped(drawing.modelspace().add_blockref("pair", (0, 0)), *corners)
    assert_just_holds(read()[0], seen)


def test_clips_follow_mirrored_turned_and_nested_blocks(pair, drawing, read):
    drawing.units = 4
    inner = drawing.blocks.new("outer", base_point=(0, 1)).add_blockref("pair", (0, 0))
    inner.dxf.xscale = -1
    clipped(inner, (1, -5), (20, 5))
    size = {"xscale": 1000, "yscale": 2000, "rotation": 90}
    clipped(drawing.modelspace().add_blockref("outer", (7000, 0), size), (-5, -5), (5, 1.5))
    ground, notes = read()
    assert_just_holds(ground, shapely.box(6, -2, 9, -1))
    assert "hidden or unchosen shapes on layers 0 (1)" in notes


def test_a_rectangle_is_upright_where_it_was_drawn(pair, drawing, read):
    reference = drawing.modelspace().add_blockref("pair", (0, 0), {"rotation": 45})
    record = clipped(reference, (0, -1), (3, 3)).get_spatial_filter()
    record.set_inverse_insert_matrix(Matrix44.z_rotate(-math.pi / 4))
    root = math.sqrt(2)
    assert_just_holds(read()[0], shapely.Polygon([(0, 0), (root, root), (0, 2 * root)]))


def test_an_inverted_clip_hides_its_inside(pair, drawing, read):
    reference = drawing.modelspace().add_blockref("pair", (0, 0))
    clip = clipped(reference, (1, -1), (5, -1), (5, 3), (1, 3))
    clip.invert_clipping_path(ignore_acad_compatibility=True)
    assert_just_holds(read()[0], shapely.box(0, 0, 1, 2) | FAR)


def test_a_clip_that_is_off_or_in_doubt_hides_nothing(pair, drawing, read):
    clip = clipped(drawing.modelspace().add_blockref("pair", (0, 0)), (-1, -1), (3, 3))
    clip.disable_clipping()
    assert read()[0].area == 8
    clip.enable_clipping()
    clip.get_spatial_filter().set_transform_matrix(Matrix44.translate(-10, 0, 0))
    assert read()[0].area == 8


def test_circles_are_cut_and_a_wall_along_the_clip_stays(drawing, read):
    block = drawing.blocks.new("posts")
    for x in (0, 5, 9):
        block.add_circle((x, 0), 1)
    block.add_line((-3, 2.1), (8, 2.1))
    clipped(drawing.modelspace().add_blockref("posts", (0.1, 0.2)), (-2, -2), (5, 2.1))
    discs = [shapely.Polygon(arc(5.1, 0.2, 1, 90, 270)), shapely.Point(0.1, 0.2).buffer(0.999)]
    wall = shapely.LineString([(-1.9, 2.3), (5.1, 2.3)])
    assert_just_holds(read()[0], shapely.union_all([*discs, wall]))


def test_a_start_in_the_hidden_part_of_an_outline_leaves_the_rest_solid(pair, drawing, read):
    clipped(drawing.modelspace().add_blockref("pair", (0, 0)), (1, -1), (3, 3))
    assert_just_holds(read(start=(0.5, 1))[0], shapely.box(1, 0, 2, 2))
