import math

import numpy as np
import pytest
import shapely

from tests.support.problem_data import BAY, VEHICLE, box, build, refusal
from trajopt.scene.surroundings import Surroundings

PARALLEL = {"layout.kind": "parallel", "layout.slot_length": 7}
SHAPES = [
    PARALLEL,
    {"layout.entry": "nose"},
    {"layout.entry": "tail"},
    *(
        {"layout.kind": "angled", "layout.angle_deg": angle, "layout.entry": entry}
        for angle in (15, 30, 45, 60, 90)
        for entry in ("nose", "tail")
    ),
]
every_shape = pytest.mark.parametrize("shape", SHAPES, ids=lambda s: "-".join(map(str, s.values())))
both_neighbours = pytest.mark.parametrize("neighbours", ["cars", "lines"])


def scenario(*fields):
    return build(BAY, {name: value for more in fields for name, value in more.items()}).scenario


def things(found):
    around = Surroundings(found)
    everything = shapely.GeometryCollection([*around.tree.geometries])
    return shapely.transform(everything, lambda points: points + found.local.origin)


@every_shape
@both_neighbours
def test_nothing_intrudes_on_the_slot_or_its_mouth(shape, neighbours):
    found = scenario(shape, {"layout.neighbours": neighbours})
    slot = shapely.Polygon(found.goal.slot.corners)
    heading = found.goal.slot.heading or math.pi / 2
    outward = np.array([1 / math.tan(heading), 1]) * found.start.y
    way_out = shapely.convex_hull(slot | shapely.Point(outward).buffer(0.5)).buffer(-1e-6)
    assert shapely.Polygon(found.boundary).covers(way_out)
    assert not things(found).intersects(way_out)


@every_shape
@both_neighbours
def test_the_left_side_mirrors_the_right(shape, neighbours):
    right, left = (
        scenario(shape, {"layout.neighbours": neighbours, "layout.side": side})
        for side in ("right", "left")
    )
    mirrored = shapely.transform(things(right), lambda points: points * (1, -1))
    assert shapely.hausdorff_distance(mirrored, things(left)) < 1e-9
    for pose, image in ((right.start, left.start), (right.goal_pose, left.goal_pose)):
        assert image == pytest.approx((pose.x, -pose.y, -pose.theta))


@every_shape
@pytest.mark.parametrize("scale", [0.1, 2.45])
def test_a_layout_scales_with_its_car(shape, scale):
    fields = {**{f"layout.{name}": value for name, value in BAY["layout"].items()}, **shape}
    fields |= {f"vehicle.{name}": value for name, value in VEHICLE.items()}
    fields |= {"clearance": 0.1, "goal.margin": 0.1}
    sizes = ("length", "width", "overhang", "wheelbase", "clearance", "margin")
    scaled = scenario({k: v * scale if k.endswith(sizes) else v for k, v in fields.items()})
    assert scaled.boundary == pytest.approx(scale * scenario(fields).boundary)


@pytest.mark.parametrize(
    ("fields", "degrees"),
    [
        (PARALLEL, 0),
        ({}, 90),
        ({"layout.entry": "nose"}, -90),
        ({"layout.kind": "angled"}, -45),
        ({"layout.kind": "angled", "layout.entry": "tail", "layout.angle_deg": 30}, 30),
    ],
)
def test_the_slot_is_at_the_origin_and_faces_the_right_way(fields, degrees):
    goal = scenario(fields).goal
    assert (goal.slot.x, goal.slot.y, goal.slot.heading) == (0, 0, math.radians(degrees))
    assert (goal.margin, goal.heading_tolerance, goal.centred) == (0.1, math.radians(1), False)


def test_a_longer_parallel_slot_only_moves_the_neighbours_outward():
    short, long = scenario(PARALLEL), scenario(PARALLEL, {"layout.slot_length": 9})
    assert (long.start, long.goal_pose) == (short.start, short.goal_pose)
    before, after = (solid.points[:, 0] for solid in long.solids)
    assert (before.max(), after.min()) == pytest.approx((-4.5, 4.5))


def test_the_aisle_reaches_a_distant_start_unless_its_length_is_given():
    assert scenario({"start.x": -100}).start[:2] == (-100, 5.75)
    assert np.ptp(scenario({"layout.aisle_length": 20}).boundary[:, 0]) == 20
    assert "outside the boundary" in refusal(BAY, {"start.x": -100, "layout.aisle_length": 20})


@both_neighbours
def test_a_narrow_bay_is_valid_while_the_margin_leaves_room(neighbours):
    narrow = {"layout.slot_width": 2.0, "layout.neighbours": neighbours}
    assert scenario(narrow, {"clearance": 0.05, "goal.margin": 0.05}).goal.slot.width == 2
    assert refusal(BAY, narrow).startswith(
        "layout: the slot is 5.5 by 2 m, and the car, 4.9 by 1.8 m, needs more than 5.1 by 2 m"
    )


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"obstacles": [box(0, 1, 0, 1, name="a bin")]}, "the car overlaps a bin by"),
        ({"boundary": box(-50, 50, -50, 50)["points"]}, "boundary: a [layout] makes its own"),
        ({"layout.angle_deg": 45}, 'layout.angle_deg: is for kind = "angled"'),
        ({"goal.slot": 3}, "goal.slot: a [layout] has only one slot"),
    ],
)
def test_what_contradicts_a_layout_is_refused(fields, message):
    assert message in refusal(BAY, fields)
