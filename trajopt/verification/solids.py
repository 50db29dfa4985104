"""All that stands still, as one obstacle for the proof."""

from dataclasses import replace

import numpy as np
import shapely

from trajopt.scene.obstacles import Solid
from trajopt.scene.scenario import Scenario
from trajopt.verification.bodies import Part, Sweep
from trajopt.verification.distance import Edges
from trajopt.verification.plane import Indices, local, pairs
from trajopt.verification.spans import Spans
from trajopt.wording import term

BOUNDARY = term("word", "the boundary")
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

    def name(self, edge: int) -> str:
        return self.solids[int(self.owner[edge])].name

    def is_beyond(self, sweep: Sweep, reach: float) -> bool:
        return False

    def spans(self, sweep: Sweep, parks: bool) -> None:
        return None

    def holding(self, part: Part, sweep: Sweep, spans: Spans | None) -> Indices:
        points = sweep.pieces.position0 + part.centre * np.exp(1j * sweep.pieces.heading0)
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
        return np.where(holder == FREE, FREE, self.first_edge[holder])
