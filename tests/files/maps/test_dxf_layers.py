"""What CAD hides is not read, and all that it shows is."""

import pytest

from trajopt.errors import ProblemError


@pytest.fixture(autouse=True)
def layers(drawing):
    drawing.layers.add("off").off()
    drawing.layers.add("frozen").freeze()
    drawing.layers.add("locked").lock()


def nest(drawing, *levels):
    """Draw a wall of 1 m in blocks. The levels are the references' attributes, then the wall's."""
    layout = drawing.modelspace()
    layout.add_line((0, 9), (10, 9), {"layer": "always"})
    *references, wall = ({"layer": level} if isinstance(level, str) else level for level in levels)
    for depth, attributes in enumerate(references):
        layout.add_blockref(f"b{depth}", (0, 0), attributes)
        layout = drawing.blocks.new(f"b{depth}")
    layout.add_line((0, 0), (1, 0), wall)


@pytest.mark.parametrize(
    ("levels", "wanted", "is_read"),
    [
        (["locked"], None, True),
        (["Defpoints"], None, True),
        (["OFF"], None, False),
        (["off", "0"], None, False),
        (["off", "0", "0"], None, False),
        (["off", "walls"], None, True),
        (["off", "walls", "0"], None, True),
        (["walls", "off"], None, False),
        (["walls", "frozen"], None, False),
        (["frozen", "walls"], None, False),
        (["walls", "frozen", "walls", "walls"], None, False),
        ([{"invisible": 1}], None, False),
        (["walls", {"invisible": 1}], None, False),
        ([{"invisible": 1}, "walls"], None, False),
        (["walls", {"invisible": 1}, "walls", "0"], "walls", False),
        (["off", "walls"], "walls", True),
        (["frozen", "walls"], "walls", False),
        (["frozen", "walls", "0"], "walls", False),
        (["walls", "posts"], "walls", True),
        (["walls", "off"], "walls", False),
        (["walls", "frozen", "posts"], "walls", False),
        (["frozen", "posts"], "frozen", True),
        (["walls", "off"], "off", True),
        (["0", "posts"], "0", False),
    ],
)
def test_a_wall_in_blocks(levels, wanted, is_read, drawing, read):
    nest(drawing, *levels)
    options = {"layers": ["always", wanted]} if wanted else {}
    assert read(**options)[0].length == 10 + is_read


def test_layer_0_in_a_block_follows_the_reference_even_if_it_is_frozen(drawing, read):
    nest(drawing, "walls", "0")
    drawing.layers.get("0").freeze()
    assert read()[0].length == 11


@pytest.mark.parametrize(
    ("layer", "wanted", "is_refused"),
    [
        ("REF", None, True),
        ("off", None, True),
        ("REF", ["KERB", "base|WALL"], True),
        ("REF", ["KERB", "POST"], False),
        ("frozen", None, False),
    ],
)
def test_an_external_reference_is_refused_if_it_counts(layer, wanted, is_refused, drawing, read):
    drawing.add_xref_def(r"..\总图\base.dwg", "base")
    drawing.layers.add("wall").dxf.unprotected_set("name", "base|WALL")
    space = drawing.modelspace()
    space.add_blockref("base", (0, 0), {"layer": layer})
    space.add_line((0, 5), (30, 5), {"layer": "KERB"})
    space.add_line((0, 0), (1, 0), {"layer": "POST"})
    if is_refused:
        said = rf"layer {layer} holds .* file ..\\总图\\base.dwg.*bind it.*from KERB, POST$"
        with pytest.raises(ProblemError, match=said):
            read(layers=wanted)
    else:
        assert read(layers=wanted)[0].length == 31
