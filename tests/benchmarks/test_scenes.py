"""Generated scenes are valid, repeatable, and solvable by construction."""

import itertools

import numpy as np
import pytest
import shapely

from benchmarks.scenes import COUNT, Frame, scene
from trajopt.core.geometry import place, rectangle
from trajopt.problem.problem import Problem


def least_room(made):
    """The body's least distance to anything, sampled along the scene's route."""
    scenario = Problem.from_data(made.data).scenario
    car = scenario.car
    solids = [
        (shapely.Polygon if s.closed else shapely.LineString)(s.points) for s in scenario.solids
    ]
    if scenario.boundary is not None:
        solids.append(shapely.LinearRing(scenario.boundary))
    steps = 150 // len(made.route) + 2
    centres = np.vstack([np.linspace(a, b, steps) for a, b in itertools.pairwise(made.route)])
    outlines = place(rectangle(-car.length / 2, car.length / 2, car.width), centres)
    ends = car.outlines([scenario.start, scenario.goal_pose])
    assert np.abs(outlines[[0, -1]] - ends).max() < 1e-6
    return (
        shapely.STRtree(solids)
        .query_nearest(shapely.polygons(outlines), return_distance=True)[1]
        .min()
    )


def test_every_scene_has_a_route_with_room_to_spare():
    for made in map(scene, range(COUNT)):
        assert least_room(made) > 1.4 * made.data["clearance"], made.name


def test_a_seed_fixes_a_scene():
    assert scene(5, seed=1).data == scene(5, seed=1).data != scene(5, seed=2).data


def test_a_frame_mirrors_scales_turns_and_shifts_in_that_order():
    data = {**scene(0).data, "start": {"x": 1, "y": 2, "heading_deg": 30}}
    moved = Frame(True, 2.0, np.pi / 2, (10, 20)).problem(data)
    assert moved["start"] == pytest.approx({"x": 14, "y": 22, "heading_deg": 60})
    assert moved["vehicle"]["max_speed"] == 2 * data["vehicle"]["max_speed"]
    assert moved["vehicle"]["max_steering_deg"] == data["vehicle"]["max_steering_deg"]
