"""Where the rear axle might be, and how far it must travel there. Both err on the hopeful side.

These functions take a local scenario, whose start is at the origin.
"""

import math
from collections.abc import Sequence

import numpy as np
import scipy
import shapely

from trajopt.core.geometry import Array, place, rectangle
from trajopt.scene.goals import SlotGoal
from trajopt.scene.lane_graph import SLACK
from trajopt.scene.scenario import Scenario
from trajopt.scene.surroundings import Surroundings

MAX_CORNERS = 1_500
"""Beyond this many, a straight line stands in for the way round the obstacles."""

# A buffer may stray by a hundredth of its distance, and must never close a gap that is open.
_BUFFER_SHARE = 0.98
_GRAZE = 1e-6


def arrival_area(scenario: Scenario, goal: SlotGoal) -> shapely.Polygon:
    """A rectangle that holds every final position of the rear axle."""
    car, slot, tilt = scenario.car, goal.slot, goal.heading_tolerance
    body = np.array([car.length, car.width])
    extent = np.minimum(body, body * math.cos(tilt) + body[::-1] * math.sin(tilt))
    if car.outline:  # it may lack corners or be lopsided; a tilt moves no point further than this
        aside = car.body.outline[:, 1]
        extent = np.array([car.length, 2 * min(aside.max(), -aside.min())]) - np.hypot(*body) * tilt
    play = np.maximum(np.array([slot.length, slot.width]) - 2 * goal.margin - extent, 0) / 2
    swing = abs(car.length / 2 - car.rear_overhang) * tilt
    is_fixed = goal.centred and not car.trailers  # trailers move the car off the slot's middle
    along, across = play * (not is_fixed) + swing + SLACK
    return shapely.Polygon(place(rectangle(-along, along, 2 * across), slot.centred(car)))


def axle_space(scenario: Scenario, arrivals: Sequence[shapely.Polygon]) -> shapely.Polygon:
    """A connected area that holds every position that the rear axle can reach.

    The body covers a disc about the axle, so the axle keeps that radius and the clearance from
    everything. Each of `arrivals` counts as free.
    """
    car, around = scenario.car, Surroundings(scenario)
    body = shapely.LinearRing(car.body.outline).distance(shapely.Point(0, 0))
    reach = _BUFFER_SHARE * (body + around.clearances + around.radii)
    blocked = shapely.buffer(around.tree.geometries, reach, quad_segs=2)
    ground = around.ground
    if ground is None:
        lanes = [shapely.Polygon(lane.corners) for lane in scenario.lanes]
        everything = shapely.GeometryCollection([shapely.Point(0, 0), *blocked, *arrivals, *lanes])
        ground = everything.envelope.buffer(scenario.manoeuvring_distance + car.length, quad_segs=1)
    free = ground.difference(shapely.union_all(blocked))
    shapely.prepare(free)
    parts = shapely.get_parts(
        shapely.union_all([free, *(area for area in arrivals if not free.covers(area))])
    )
    space: shapely.Polygon = parts[shapely.distance(parts, shapely.Point(0, 0)).argmin()]
    shapely.prepare(space)
    return space


def geodesics(space: shapely.Polygon, targets: Array) -> Array:
    """The length of the shortest way within `space` from the start to each of `targets` (n, 2).

    Such a way bends only at corners that jut into the space, and only grazes them.
    """
    corners, before, after = _jutting_corners(space)
    if len(corners) > MAX_CORNERS:
        return np.asarray(np.hypot(*targets.T))
    roomy = space.buffer(_GRAZE, join_style="mitre")
    shapely.prepare(roomy)
    nodes = np.vstack([[0.0, 0.0], corners])
    before, after = (np.vstack([[0.0, 0.0], edges]) for edges in (before, after))

    def grazing(points: Array) -> Array:
        """(nodes, points): whether the line between them leaves the node's edges to one side."""
        lines = points[None] - nodes[:, None]
        sides = _cross(lines, before[:, None]) * _cross(lines, after[:, None])
        return np.asarray(sides >= -_GRAZE)

    def lengths(wanted: Array, points: Array) -> Array:
        """(nodes, points): the `wanted` straight lines, infinite where they are blocked."""
        rows, columns = np.nonzero(wanted)
        lines = shapely.linestrings(np.stack([nodes[rows], points[columns]], axis=1))
        table = np.full(wanted.shape, np.inf)
        table[rows, columns] = np.where(shapely.covers(roomy, lines), shapely.length(lines), np.inf)
        return table

    grazes = grazing(nodes)
    csgraph = scipy.sparse.csgraph
    graph = csgraph.csgraph_from_dense(
        lengths(np.triu(grazes * grazes.T, 1), nodes), null_value=np.inf
    )
    to_nodes = csgraph.dijkstra(graph, directed=False, indices=0)[:, None]
    last_legs = (lengths(grazing(target), target) for target in targets[:, None])
    return np.array([(to_nodes + legs).min() for legs in last_legs])


def _jutting_corners(space: shapely.Polygon) -> tuple[Array, Array, Array]:
    """The reflex corners (n, 2), and the unit vectors along the two edges of each."""
    found = []
    for outline in shapely.get_rings(shapely.orient_polygons(space)):
        points = shapely.get_coordinates(shapely.remove_repeated_points(outline))[:-1]
        edges = np.stack([np.roll(points, 1, axis=0), np.roll(points, -1, axis=0)]) - points
        before, after = edges / np.linalg.norm(edges, axis=-1, keepdims=True)
        found.append(np.stack([points, before, after])[:, _cross(before, after) > 0])
    corners, before, after = np.concatenate(found, axis=1)
    return corners, before, after


def _cross(first: Array, second: Array) -> Array:
    return first[..., 0] * second[..., 1] - first[..., 1] * second[..., 0]
