"""Shortest ways for a point within a polygon, and the other ways round its holes."""

import heapq
import itertools
from collections.abc import Iterator

import numpy as np
import shapely

from trajopt.core.geometry import Array

MAX_CORNERS = 1_500
"""Beyond this many, a straight line stands in for the way round the obstacles."""

MAX_STEPS = 3_000  # of the search for routes; a maze has endlessly many
_GRAZE = 1e-6


class VisibilityGraph:
    """The corners that jut into a `space`, and the straight lines that graze two of them.

    A way that is pulled taut bends only at such corners, and runs only along such lines.
    """

    def __init__(self, space: shapely.Polygon) -> None:
        self._corners, self._before, self._after = _jutting_corners(space)
        if len(self._corners) > MAX_CORNERS:
            space = shapely.box(*space.bounds)
            self._corners = self._before = self._after = np.empty((0, 2))
        self._roomy = space.buffer(_GRAZE, join_style="mitre")
        shapely.prepare(self._roomy)
        grazes = self._grazing(self._corners)
        lengths = self._lengths(np.triu(grazes & grazes.T, 1), self._corners)
        self._between = np.minimum(lengths, lengths.T)

    def distances(self, source: Array, targets: Array) -> Array:
        """Give the length of the shortest way from a point to each of `targets` (n, 2)."""
        to_corners = self._spread(self._legs(source))
        bent = [(to_corners + self._legs(target)).min(initial=np.inf) for target in targets]
        return np.minimum(bent, [self._straight(source, target) for target in targets])

    def routes(self, source: Array, target: Array) -> Iterator[Array]:
        """Give the taut ways (n, 2) from one point to another, shortest first.

        Each is the shortest of its homotopy class, so no two pass the holes in the same way.
        Those that touch a corner twice are left out.
        """
        if self._straight(source, target) < np.inf:
            yield np.array([source, target])
        last_legs, first_legs, end = self._legs(target), self._legs(source), len(self._corners)
        points, to_go = np.vstack([self._corners, target]), np.append(self._spread(last_legs), 0)
        onward, order = np.column_stack([self._between, last_legs]), itertools.count()
        queue: list[tuple[float, int, tuple[int, ...]]] = [
            (first_legs[corner] + to_go[corner], next(order), (corner,))
            for corner in np.flatnonzero(first_legs + to_go[:end] < np.inf).tolist()
        ]
        heapq.heapify(queue)
        for _ in range(MAX_STEPS):
            if not queue:
                return
            total, _, way = heapq.heappop(queue)
            if (here := way[-1]) == end:
                yield np.vstack([source, points[list(way)]])
                continue
            totals = total - to_go[here] + onward[here] + to_go
            came_from = points[way[-2]] if len(way) > 1 else source
            for there in np.flatnonzero(self._wraps(came_from, here, points) & (totals < np.inf)):
                if there not in way:
                    heapq.heappush(queue, (totals[there], next(order), (*way, int(there))))

    def _wraps(self, came_from: Array, corner: int, points: Array) -> np.ndarray:
        """Tell, for each of the points, whether a way on to it bends round the corner."""
        inward, outward = self._corners[corner] - came_from, points - self._corners[corner]
        solid = self._before[corner] + self._after[corner]
        side = np.sign(_cross(inward, solid))
        bends = side * _cross(inward, outward) > _GRAZE * np.hypot(*inward)
        return np.asarray(bends & (side * _cross(outward, solid) > 0))

    def _spread(self, first_legs: Array) -> Array:
        """Give the distance to each corner, by Dijkstra's algorithm."""
        distances, waiting = first_legs.copy(), np.ones(len(first_legs), bool)
        for _ in range(len(distances)):
            nearest = np.where(waiting, distances, np.inf).argmin()
            waiting[nearest] = False
            distances = np.minimum(distances, distances[nearest] + self._between[nearest])
        return distances

    def _straight(self, source: Array, target: Array) -> float:
        line = shapely.LineString([source, target])
        return float(line.length) if not line.length or self._roomy.covers(line) else np.inf

    def _legs(self, point: Array) -> Array:
        """Give the length of the line from each corner to a point; infinite if no way uses it."""
        return self._lengths(self._grazing(point[None]), point[None])[:, 0]

    def _grazing(self, points: Array) -> np.ndarray:
        """(corners, points): whether the line between them leaves the corner's edges to a side."""
        lines = points[None] - self._corners[:, None]
        sides = _cross(lines, self._before[:, None]) * _cross(lines, self._after[:, None])
        return np.asarray(sides >= -_GRAZE)

    def _lengths(self, wanted: np.ndarray, points: Array) -> Array:
        """(corners, points): the `wanted` straight lines, infinite where they are blocked."""
        rows, columns = np.nonzero(wanted)
        lines = shapely.linestrings(np.stack([self._corners[rows], points[columns]], axis=1))
        table, is_clear = np.full(wanted.shape, np.inf), shapely.covers(self._roomy, lines)
        table[rows, columns] = np.where(is_clear, shapely.length(lines), np.inf)
        return table


def windings(points: Array, centres: Array) -> Array:
    """Give the angle that a line of `points` (n, 2) sweeps about each of the `centres` (m, 2)."""
    seen = (points @ (1, 1j))[:, None] - centres @ (1, 1j)
    return np.asarray(np.angle(seen[1:] * seen[:-1].conj()).sum(axis=0))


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
