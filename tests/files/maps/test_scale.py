"""A map that is absurd for the vehicle is refused with its likely scale, and no other is."""

import numpy as np
import pytest
import shapely
from PIL import Image

from tests.support.chinese import chinese, english
from tests.support.maps import CART, LORRY, loaded, write_ros
from tests.support.movers import CAR
from trajopt.errors import ProblemError
from trajopt.problem.units import UNITS

YARD = [(0, 0, 60, 40), (20, 10, 40, 30), *((x, 4, x + 0.6, 4.6) for x in (10, 20, 30))]
BUILDING = [(20, 10, 40, 30)]
ENDS, GROUND = [(5, 20), (50, 20)], (-5, -5, 65, 45)


@pytest.fixture
def load(drawing, tmp_path):
    def load(boxes, drawn_in, header, ends=ENDS, ground=None, shift=(0, 0), vehicle=CAR, **options):
        """Boxes, ends and ground are in metres."""
        drawing.units = UNITS[header].dxf_code
        drawing.modelspace().delete_all_entities()
        for box in boxes:
            corners = np.array(shapely.box(*box).exterior.coords) + shift
            drawing.modelspace().add_lwpolyline(corners / UNITS[drawn_in].metres)
        drawing.saveas(tmp_path / "site.dxf")
        poses = [(x + shift[0], y + shift[1], 0) for x, y in ends] or [None, None]
        fields = {"vehicle": vehicle}
        if ground:
            fields["boundary"] = (np.array(shapely.box(*ground).exterior.coords) + shift).tolist()
        return loaded(tmp_path, {"file": "site.dxf", **options}, *poses, **fields)[0]

    return load


def refusal(load, *arguments, **more):
    with pytest.raises(ProblemError) as caught:
        load(*arguments, **more)
    assert english(chinese(caught.value)) == []
    return str(caught.value)


@pytest.mark.parametrize("shift", [(0, 0), (-30, -20), (532_000, 181_000)])
@pytest.mark.parametrize("ground", [None, GROUND])
@pytest.mark.parametrize(
    ("drawn_in", "header"),
    [("m", "mm"), ("m", "cm"), ("m", "in"), ("mm", "m"), ("mm", "in"), ("mm", "ft"), ("cm", "m")],
)
def test_wrong_units_are_refused_with_the_right_ones(drawn_in, header, ground, shift, load):
    where = {"ground": ground, "shift": shift}
    message = refusal(load, YARD, drawn_in, header, **where)
    assert f'site.dxf: with the units "{header}", the drawing measures' in message
    assert f'write units = "{drawn_in}" in [map]' in message
    assert len(load(YARD, drawn_in, header, units=drawn_in, **where).obstacles) == 5


@pytest.mark.parametrize("ground", [None, GROUND])
@pytest.mark.parametrize("ends", [ENDS, []])
@pytest.mark.parametrize(("drawn_in", "guess"), [("m", "mm"), ("mm", "m")])
@pytest.mark.parametrize("boxes", [YARD, BUILDING])
def test_a_wrong_guess_of_the_user_is_refused_too(boxes, drawn_in, guess, ends, ground, load):
    message = refusal(load, boxes, drawn_in, drawn_in, ends, ground, units=guess)
    assert f'write units = "{drawn_in}" in [map]' in message


def test_the_refusal_gives_the_size(load):
    said = "the drawing measures 0.02 by 0.02 m and is too small for the vehicle"
    assert said in refusal(load, BUILDING, "m", "mm")


def test_a_large_site_in_metres_is_refused_within_a_small_boundary(load):
    assert 'units = "m"' in refusal(load, [*YARD, (0, 0, 900, 700)], "m", "mm", ground=GROUND)


def test_curves_that_pass_the_limit_on_points_get_the_units_too(drawing, tmp_path, monkeypatch):
    monkeypatch.setattr("trajopt.files.maps.dxf_shapes.MAX_POINTS", 20_000)
    for x in range(0, 60_000, 1000):
        drawing.modelspace().add_circle((x, 4000), 300)
    drawing.saveas(tmp_path / "site.dxf")
    with pytest.raises(ProblemError, match=r'too large.*units = "mm"'):
        loaded(tmp_path, {"file": "site.dxf"}, (5, 1, 0), (20, 1, 0), vehicle=CAR)


@pytest.mark.parametrize("units", ["m", "mm", "cm", "in", "ft"])
@pytest.mark.parametrize(
    ("boxes", "ends", "more"),
    [
        ([(0, 0, 6, 3)], [(1.2, 1.5), (2, 1.5)], {}),  # a garage
        ([(0, 0, 2.5, 1.2)], [(0.5, 0.6), (1.4, 0.6)], {"vehicle": CART}),
        ([(0, 0, 2000, 1000)], [(5, 5), (200, 5)], {}),  # an empty test track
        ([(0, 0, 6000, 4000), *YARD[2:]], [(3, 2), (5, 2)], {}),
        ([(29_000, 9000, 29_050, 9020), *YARD], ENDS, {"ground": GROUND}),  # a part of a town
        ([(9, -4, 9.3, -3.7)], ENDS, {"ground": GROUND}),  # one post
        ([(-0.05, -0.05, 0.05, 0.05)], ENDS, {"ground": GROUND}),
        ([(25, 9, 25.04, 9.04)], ENDS, {"ground": GROUND, "vehicle": LORRY}),
        ([(0, 0, 3, 0.2)], ENDS, {"ground": GROUND}),  # one wall
        ([(10, 12, 10.2, 18)], ENDS, {"ground": GROUND}),
        ([(-3000, 0, 3000, 0.2)], ENDS, {"ground": GROUND}),
    ],
)
def test_a_real_site_is_accepted_however_small_or_large(boxes, ends, more, units, load):
    assert load(boxes, units, units, ends, **more).obstacles


def test_units_that_are_only_unlikely_may_be_confirmed(load):
    vast, ends = [(0, 0, 7000, 7000)], [(3, 3), (7, 3)]
    assert 'If that size is right, write units = "m"' in refusal(load, vast, "m", "m", ends)
    assert load(vast, "m", "m", ends, units="m").obstacles


def test_a_post_that_may_be_a_shrunken_site_is_sent_to_a_boundary(load):
    assert "boundary" in refusal(load, [(0, 0, 0.3, 0.3)], "mm", "mm")


def test_the_ground_round_any_other_post_reaches_both_ends(load):
    problem = load([(9, -4, 9.3, -3.7)], "mm", "mm")
    assert len(problem.obstacles) == 1
    assert shapely.Polygon(problem.boundary).covers(shapely.MultiPoint([*ENDS, (9.1, -3.8)]))


@pytest.mark.parametrize(
    ("form", "scale", "said"),
    [
        ("ros", {"resolution": 0.0005}, "too small .* such as 0.05 for a map 40 m wide"),
        ("ros", {"resolution": 5}, "map.yaml: resolution: with 5, .* too large .* such as 0.05 "),
        ("ros", {"resolution": 50}, "measures 40,000 by 20,000 m .* such as 0.05 "),
        ("image", {"width": 0.04}, "map.width: with 0.04, .* such as 40 "),
        ("image", {"width": 4000}, "such as 40 "),
        ("image", {"resolution": 50}, "map.resolution: with 50, .* such as 0.05 "),
    ],
)
def test_an_absurd_image_is_refused_with_a_likely_scale(form, scale, said, tmp_path):
    table = write_ros(tmp_path, np.full((400, 800), 254), **scale)
    table = table if form == "ros" else {"file": "map.png", **scale}
    with pytest.raises(ProblemError, match=said) as caught:
        loaded(tmp_path, table, (5, 5, 0), (20, 5, 0), vehicle=CAR)
    assert english(chinese(caught.value)) == []


@pytest.mark.parametrize(("pixels", "width"), [((400, 800), 7), ((1500, 3000), 3000), ((3, 6), 30)])
def test_a_small_large_or_coarse_image_is_accepted(pixels, width, tmp_path):
    Image.new("1", pixels[::-1], 1).save(tmp_path / "plan.png")
    assert loaded(tmp_path, {"file": "plan.png", "width": width}, (2, 2, 0), (3, 2, 0), vehicle=CAR)
