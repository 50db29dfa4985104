import math

import numpy as np
import pytest
import shapely

from tests.support.drawings import TURN, arc, assert_just_holds
from tests.support.maps import loaded
from trajopt.errors import ProblemError

SQUARE = [(0, 0), (4, 0), (4, 4), (0, 4)]


def bulge_out(space):
    space.add_lwpolyline([(0, 0, 0), (4, 0, 1), (4, 4, 0), (0, 4, 0)], "xyb", close=True)
    return shapely.Polygon([(0, 0), *arc(4, 2, 2, -90, 90), (0, 4)])


def bulge_in_an_old_polyline(space):
    space.add_polyline2d([(0, 0, 0), (4, 0, 0), (4, 4, 0), (0, 4, -1)], "xyb", close=True)
    return shapely.Polygon([(4, 0), (4, 4), *arc(0, 2, 2, 90, -90)])


def wide_arc_through_zero(space):
    space.add_arc((1, 2), 40, 300, 45)
    return shapely.LineString(arc(1, 2, 40, -60, 45))


def arc_seen_from_below(space):
    space.add_arc((5, 0), 2, 0, 90, dxfattribs={"extrusion": (0, 0, -1)})
    return shapely.LineString(arc(-5, 0, 2, 90, 180))


def ellipse(space):
    space.add_ellipse((0, 0), (6, 0), 0.25)
    return shapely.Polygon(arc(0, 0, 1, 0, 360)[:-1] * (6, 1.5))


def spline(space):
    controls = np.array([(0, 0), (3, 9), (6, -9), (9, 0)])
    space.add_open_spline(controls.tolist())
    weights = [math.comb(3, k) * TURN**k * (1 - TURN) ** (3 - k) for k in range(4)]
    return shapely.LineString(np.transpose(weights) @ controls)


def wide_polyline(space):
    space.add_lwpolyline([(0, 0), (5, 0), (5, 3)], dxfattribs={"const_width": 0.4})
    return shapely.box(0, -0.2, 5.2, 0.2) | shapely.box(4.8, 0, 5.2, 3)


def wide_ring(space):
    space.add_lwpolyline([(0, 0, 1), (6, 0, 1)], "xyb", close=True).dxf.const_width = 2
    return shapely.Polygon(arc(3, 0, 4, 0, 360)[:-1])


def hatch_with_an_island(space):
    paths = space.add_hatch().paths
    paths.add_polyline_path(SQUARE)
    edges = paths.add_edge_path(flags=0)
    edges.add_line((3, 2), (1, 2))
    edges.add_arc((2, 2), 1, 0, 180, ccw=False)
    return shapely.Polygon(SQUARE, [arc(2, 2, 1, 0, 180)])


def bow_tie(space):
    space.add_lwpolyline([(0, 0), (4, 4), (4, 0), (0, 4)], close=True)
    return shapely.MultiPolygon([[[(0, 0), (2, 2), (0, 4)]], [[(4, 0), (2, 2), (4, 4)]]])


def double_line(space):
    space.add_mline([(0, 0), (5, 0)], dxfattribs={"justification": 1})
    return shapely.MultiLineString([[(0, 0.5), (5, 0.5)], [(0, -0.5), (5, -0.5)]])


def nested_mirrored_and_stretched_blocks(space):
    space.doc.blocks.new("post", base_point=(1, 1)).add_circle((2, 1), 0.01)
    space.doc.blocks.new("pair").add_blockref("post", (0, 1), {"rotation": 90})
    space.add_blockref("pair", (10, 0), {"xscale": -300, "yscale": 100})
    return shapely.Polygon(arc(0, 0, 1, 0, 360)[:-1] * (3, 1) + (10, 200))


def grid_of_blocks(space):
    space.doc.blocks.new("pillar").add_lwpolyline(SQUARE, close=True)
    space.add_blockref("pillar", (0, 0)).grid((2, 3), (10, 6))
    return shapely.union_all([shapely.box(x, y, x + 4, y + 4) for x in (0, 6, 12) for y in (0, 10)])


@pytest.mark.parametrize(
    "add",
    [
        *(bulge_out, bulge_in_an_old_polyline, wide_arc_through_zero, arc_seen_from_below, ellipse),
        *(spline, wide_polyline, wide_ring, hatch_with_an_island, bow_tie, double_line),
        *(nested_mirrored_and_stretched_blocks, grid_of_blocks),
    ],
)
def test_a_shape_is_held_whole_with_at_most_a_centimetre_added(add, drawing, read):
    exact = add(drawing.modelspace())
    assert_just_holds(read()[0], exact)


def test_a_circle_stays_one_and_a_room_stays_open(drawing, read):
    drawing.modelspace().add_circle((3, 3), 0.25)
    drawing.modelspace().add_lwpolyline(SQUARE, close=True)
    ground, notes = read("bin", start=(1, 1))
    assert ground.area == pytest.approx(math.pi / 16, rel=1e-4)
    assert ground.covers(shapely.LinearRing(SQUARE))
    assert "Read: 1 closed outline round the start, as walls" in notes


@pytest.mark.parametrize("closing", [{"close": True}, {"close": False}])
@pytest.mark.parametrize("old", [False, True])
def test_a_wide_outline_is_filled_unless_it_is_a_room(closing, old, drawing, read):
    corners = [(x * 2.5, y * 2.5, 0.2, 0.2) for x, y in SQUARE + SQUARE[: not closing["close"]]]
    space = drawing.modelspace()
    (space.add_polyline2d if old else space.add_lwpolyline)(corners, "xyse", **closing)
    assert read()[0].area == pytest.approx(10.2**2)
    assert read(start=(5, 5))[0].area == pytest.approx(10.2**2 - 9.8**2)


def test_layers_are_chosen_and_the_rest_is_reported(drawing, read):
    space = drawing.modelspace()
    drawing.layers.add("old").freeze()
    drawing.blocks.new("kerb").add_line((0, 0), (1, 0))
    drawing.blocks.new("door").add_line((0, 0), (8, 0), {"layer": "leaf"})
    space.add_blockref("kerb", (0, 0), {"layer": "墙"})
    space.add_blockref("door", (0, 3), {"layer": "old"})
    space.add_line((0, 1), (2, 1), {"layer": "Paint"})
    space.add_line((0, 2), (4, 2), {"layer": "old"})
    space.add_text("Exit", dxfattribs={"layer": "墙"})
    assert read()[0].length == 3
    assert read(layers=["OLD"])[0].length == 12
    ground, notes = read(layers="墙")
    assert ground.length == 1
    assert "Read: layers 墙 (1)" in notes
    assert "on layers leaf (1), Paint (1), old (1)\nLeft out: annotations TEXT (1)" in notes
    with pytest.raises(ProblemError, match=r"no layer 'paints'.*did you mean Paint"):
        read(layers=["paints"])


@pytest.mark.parametrize(("code", "metres"), [(1, 25.4), (2, 304.8), (4, 1), (5, 10)])
def test_units_come_from_the_drawing(code, metres, drawing, read):
    drawing.units = code
    drawing.modelspace().add_line((0, 0), (1000, 0))
    assert read()[0].length == pytest.approx(metres)


def test_units_are_never_guessed(drawing, read, tmp_path):
    drawing.units = 0
    drawing.modelspace().add_line((0, 0), (1000, 0))
    with pytest.raises(ProblemError, match=r'does not say what its units are.*units = "mm"'):
        read()
    assert read(units="mm")[0].length == 1
    bare = "0 SECTION 2 ENTITIES 0 LINE 8 0 10 0 20 0 11 5 21 0 0 ENDSEC 0 EOF "
    (tmp_path / "bare.dxf").write_text(bare.replace(" ", "\n"))
    with pytest.raises(ProblemError, match="does not say what its units are"):
        loaded(tmp_path, {"file": "bare.dxf"})


def test_a_shape_that_cannot_be_read_is_never_dropped(drawing, read):
    drawing.modelspace().add_line((0, 0), (1, 0))
    with drawing.modelspace().add_mesh({"layer": "ramp"}).edit_data() as mesh:
        mesh.add_face([(0, 0, 0), (1, 0, 0), (0, 1, 1)])
    with pytest.raises(ProblemError, match=r"layer ramp holds a MESH.*explode it"):
        read()
    assert read(layers="0")[0].length == 1


def test_a_picture_or_a_missing_block_is_never_dropped(drawing, read):
    space = drawing.modelspace()
    space.add_line((0, 0), (1, 0))
    space.add_image(drawing.add_image_def("scan.png", (9, 9)), (0, 0), (9, 9), 0, {"layer": "scan"})
    space.add_underlay(drawing.add_underlay_def("a.pdf", "pdf", "1"), dxfattribs={"layer": "pdf"})
    space.add_blockref("lost", (0, 0), {"layer": "posts"})
    for layer, held in (("scan", "a picture"), ("pdf", "a picture"), ("posts", "the block lost")):
        with pytest.raises(ProblemError, match=f"layer {layer} holds {held}.*map.layers from 0"):
            read(layers=["0", layer])
    assert read(layers="0")[0].length == 1


def test_blocks_are_counted_before_they_are_expanded(drawing, read):
    drawing.blocks.new("b0").add_line((0, 0), (1, 0))
    for level in range(1, 12):
        block = drawing.blocks.new(f"b{level}")
        for _ in range(10):
            block.add_blockref(f"b{level - 1}", (0, 0))
    drawing.modelspace().add_blockref("b11", (0, 0))
    with pytest.raises(ProblemError, match="limit of 500,000 entities"):
        read()
    drawing.blocks["b0"].add_blockref("b11", (0, 0))
    with pytest.raises(ProblemError, match="a block holds itself"):
        read()


@pytest.mark.parametrize("fmt", ["asc", "bin"])
def test_a_cut_drawing_and_a_dwg_are_explained(fmt, drawing, read, tmp_path):
    drawing.modelspace().add_line((0, 0), (1, 0))
    read(fmt)
    whole = (tmp_path / "site.dxf").read_bytes()
    for length in np.linspace(0, len(whole) - 20, 25).astype(int):
        (tmp_path / "site.dxf").write_bytes(whole[:length])
        with pytest.raises(ProblemError, match=r"is cut short.*copy it again"):
            loaded(tmp_path, {"file": "site.dxf"})
    for name in ("site.dxf", "site.dwg"):
        (tmp_path / name).write_bytes(b"AC1032\0\0\0")
        with pytest.raises(ProblemError, match=r"is a DWG drawing.*save it as DXF"):
            loaded(tmp_path, {"file": name})
