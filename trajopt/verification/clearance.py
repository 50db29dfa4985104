"""The distance between the vehicle and everything solid: at the rows, and least at any instant."""

import math
from dataclasses import replace
from functools import lru_cache

import numpy as np
import shapely

from trajopt.core.trajectory import Trajectory
from trajopt.scene.scenario import Scenario, Solid
from trajopt.verification.approach import Approach, approach_at, nearest
from trajopt.verification.bodies import MovingBody, Part, Sweep, moving_bodies
from trajopt.verification.distance import Edges, edge_at, lower_distances
from trajopt.verification.model import Pieces, body_pose
from trajopt.verification.movers import mover_approach, mover_distances
from trajopt.verification.plane import Array, Indices, local, pairs
from trajopt.verification.proof import MAX_EVALUATIONS, Demand, Least, least_distance
from trajopt.verification.replay import standing
from trajopt.verification.tolerances import Tolerances

BOUNDARY = "the boundary"
FREE = -1
STRETCH = 16  # points of the path that share one bounding box


class SolidEdges:
    """The solids and the boundary of a scene that has some, as edges about the start."""

    def __init__(self, scenario: Scenario) -> None:
        # The rim of a hole is a wall under its solid's name. The hole itself is free ground.
        self.solids = list(scenario.solids) + [
            replace(solid, points=np.vstack([hole, hole[:1]]), closed=False, holes=())
            for solid in scenario.solids
            for hole in solid.holes
        ]
        self.bounded = scenario.boundary is not None
        if scenario.boundary is not None:
            self.solids.append(Solid(BOUNDARY, scenario.boundary, closed=True))
        sizes = np.array([len(solid.points) for solid in self.solids])
        closed = np.array([solid.closed for solid in self.solids]) & (sizes > 2)
        radii = np.array([solid.radius for solid in self.solids], dtype=float)
        points = local(np.concatenate([solid.points for solid in self.solids]), scenario.start)

        # One edge leaves each vertex. That from a line's last vertex has no length.
        self.owner = np.repeat(np.arange(len(sizes)), sizes)
        last = np.cumsum(sizes) - 1
        self.first_edge = last + 1 - sizes
        following = np.arange(len(points)) + 1
        following[last] = np.where(closed, self.first_edge, last)
        self.edges = Edges(points, points[following], radii[self.owner])

        self.areas = np.full(len(sizes), None, dtype=object)
        ringed = closed[self.owner]
        if ringed.any():
            xy = pairs(points[ringed])
            ring = (np.cumsum(closed) - 1)[self.owner[ringed]]
            self.areas[closed] = shapely.polygons(shapely.linearrings(xy, indices=ring))
            for index, solid in enumerate(self.solids):
                if solid.holes:
                    holes = [pairs(local(hole, scenario.start)) for hole in solid.holes]
                    self.areas[index] = shapely.Polygon(self.areas[index].exterior, holes)
            shapely.prepare(self.areas)

    def holding(self, body: MovingBody) -> Indices:
        """Find the solid, or `FREE`, that holds one point of `body` at each piece's start.

        Distances to edges alone would miss a body that is wholly inside a solid.
        """
        pieces = body.sweep.pieces
        points = pieces.position0 + body.parts[0].centre * np.exp(1j * pieces.heading0)
        holder = np.full(len(points), FREE)
        areas = self.areas[:-1] if self.bounded else self.areas
        # Few solids are near the path, so find them first for whole stretches of it.
        firsts = np.arange(0, len(points), STRETCH)[:, None]
        stretches = np.minimum(firsts + np.arange(STRETCH), len(points) - 1)
        lines = np.asarray(shapely.linestrings(pairs(points[stretches])))
        solid, near = shapely.STRtree(lines).query(areas)
        tested = points[stretches[near]]
        pair, step = np.nonzero(shapely.contains_xy(areas[solid, None], tested.real, tested.imag))
        holder[stretches[near[pair], step]] = solid[pair]
        if self.bounded:
            holder[~shapely.contains_xy(self.areas[-1], points.real, points.imag)] = len(areas)
        return holder


_solid_edges = lru_cache(maxsize=2)(SolidEdges)  # one verdict needs them several times


def is_empty(scenario: Scenario) -> bool:
    """Tell whether the scene has nothing that the car could touch."""
    return not (_has_solids(scenario) or scenario.movers)


def _has_solids(scenario: Scenario) -> bool:
    return bool(scenario.solids) or scenario.boundary is not None


def clearance_over_time(scenario: Scenario, trajectory: Trajectory) -> Array:
    """Give the clearance (m) at each row: 0 in contact, and infinite in an empty scene."""
    placed = trajectory.configurations(len(scenario.car.trailers))
    rows = standing(trajectory.t, placed, scenario.start)
    least = mover_distances(scenario, rows)
    if _has_solids(scenario):
        around = _solid_edges(scenario)
        for body in moving_bodies(scenario.car, rows):
            least[around.holding(body) != FREE] = 0.0
            for part in body.parts:
                lower_distances(part, body.sweep, around.edges, least)
    return least


def find_approach(scenario: Scenario, pieces: Pieces) -> Approach:
    """Find the least clearance of any body at any instant of `pieces`, in a scene not empty."""
    found = [_solid_approach(scenario, pieces)] if _has_solids(scenario) else []
    return nearest([*found, mover_approach(scenario, pieces)] if scenario.movers else found)


def _solid_approach(scenario: Scenario, pieces: Pieces) -> Approach:
    around, tolerances = _solid_edges(scenario), Tolerances.of(scenario.car)
    demand = Demand(float(scenario.clearance), tolerances.clearance, tolerances.contact)
    least = Least(math.inf, 0.0, 0, 0)
    bodies = moving_bodies(scenario.car, pieces)
    closest = bodies[0].parts[0], bodies[0].sweep
    for body in bodies:
        holder = around.holding(body)
        for part in body.parts:
            # Each part may use `MAX_EVALUATIONS`, but the proof ends with the first that runs out.
            if least.evaluations > MAX_EVALUATIONS:
                break
            before = least = least._replace(evaluations=0)
            for k in np.flatnonzero(holder != FREE)[:1].tolist():
                edge = int(around.first_edge[holder[k]])
                least = min(least, Least(0.0, float(k), edge, least.evaluations))
            least = least_distance(part, body.sweep, around.edges, demand, least)
            if (least.distance, least.when) < (before.distance, before.when):
                closest = part, body.sweep
    return _describe(scenario, around, *closest, least)


def _describe(
    scenario: Scenario, around: SolidEdges, part: Part, sweep: Sweep, least: Least
) -> Approach:
    """Work out the time, the pose and the nearest points of `least`."""
    pieces = sweep.pieces
    k = min(int(least.when), len(pieces.time) - 1)
    position, heading = body_pose(sweep.model, pieces, sweep.cubics, k, least.when - k)
    time = float(pieces.time[k] + (least.when - k) * pieces.duration[k])
    edge, name = edge_at(around.edges, least.edge), around.solids[around.owner[least.edge]].name
    return approach_at(scenario, part, position, heading, edge, least, time, name)
