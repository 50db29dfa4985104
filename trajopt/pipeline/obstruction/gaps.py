"""The proof that every way to the goal is closed, or has a gap that is narrower than the car.

The body covers a disc. The disc's centre cannot cross the line between two points of obstacles
that are closer together than its diameter and the clearances. So points along all the outlines
are triangulated, and the centre may pass between two triangles only if their shared side is long
enough. That is sound for any triangulation; Delaunay's holds the shortest lines.
"""

import math

import numpy as np
import scipy  # its parts load on first use, which most solves never come to
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from trajopt.core.diagnostics import Obstruction
from trajopt.core.geometry import Array, Indices
from trajopt.pipeline.obstruction.site import Scene
from trajopt.scene.goals import SingleGoal

POINTS_PER_RADIUS = 8  # along an outline; a car's gap is then measured to a millimetre
MOST_POINTS = 60_000  # beyond the vertices; in a larger scene they lie further apart


class Gaps:
    """For each triangle, the narrowest side on the widest way to it from the start."""

    def __init__(self, site: Scene) -> None:
        self._site = site
        self._needed = 2 * (site.radius + site.scenario.least_clearance)
        self._passable = self._needed - 2 * site.slack(math.hypot(*site.centre))
        points, radii, extras, self._spacing = _outline_points(site)
        mesh = scipy.spatial.Delaunay(points)
        self._corners = points[mesh.simplices]
        self._low, self._high = self._corners.min(axis=1), self._corners.max(axis=1)

        # Side k of a triangle lies opposite its corner k, as does its neighbour k.
        ends = np.roll(mesh.simplices, 1, axis=1), np.roll(mesh.simplices, 2, axis=1)
        sides = points[ends[1]] - points[ends[0]]
        lengths = np.linalg.norm(sides, axis=-1)
        # A clearance beyond the least one takes that much from a side's width.
        gaps, extra = (
            np.maximum(lengths - radii[ends[0]] - radii[ends[1]], 0),
            extras[ends[0]] + extras[ends[1]],
        )
        widths = np.clip(gaps - extra, 0, self._needed)
        self._gaps, self._extras = np.append(gaps, np.inf), np.append(extra, 0.0)
        share = np.clip((radii[ends[0]] + gaps / 2) / lengths, 0, 1)
        self._middles = (points[ends[0]] + share[..., None] * sides).reshape(-1, 2)
        self._widths = np.append(widths, np.inf)  # the last stands for no side at all
        start = int(self._triangles_at(site.start)[0])
        self._narrowest = _narrowest_sides(mesh.neighbors, self._widths, start)

    def obstruction(self, goal: SingleGoal) -> Obstruction | None:
        site, ending = self._site, self._site.ending(goal)
        sides = self._narrowest[self._triangles_at(ending)]
        side = sides[self._widths[sides].argmax()]
        width = float(self._widths[side])
        if width >= self._passable:
            return None
        if self._gaps[side] > 1.01 * self._spacing:
            gap, needed = _told_apart(self._gaps[side], self._needed + self._extras[side])
            return site.obstruction("narrow_gap", self._middles[side], gap=gap, needed=needed)
        # The side is a piece of wall, or as good as one. The end with less room is the closed one.
        reached = self._widths[self._narrowest] > 1.01 * self._spacing
        areas = shapely.area(shapely.polygons(self._corners))
        if self._room(areas, reached) < self._room(areas, ~reached):
            return site.obstruction("start_closed_off", (0, 0))
        return site.obstruction("goal_closed_off", np.array(goal.destination))

    def _room(self, areas: Array, chosen: NDArray[np.bool_]) -> float:
        """The area of the `chosen` triangles within the boundary."""
        if (ground := self._site.around.ground) is not None:
            chosen = chosen & shapely.contains_xy(ground, self._corners.mean(axis=1))
        return float(areas[chosen].sum())

    def _triangles_at(self, area: BaseGeometry) -> Indices:
        low, high = np.reshape(area.bounds, (2, 2))
        near = np.flatnonzero(((self._low <= high) & (self._high >= low)).all(axis=1))
        return np.compress(shapely.intersects(shapely.polygons(self._corners[near]), area), near)


def _outline_points(site: Scene) -> tuple[Array, Array, Array, float]:
    """Points (n, 2) of the obstacles, each one's radius and extra clearance, and their spacing."""
    edges, owners = site.around.edges
    lengths = np.linalg.norm(edges[:, 1] - edges[:, 0], axis=-1)
    spacing = max(site.radius / POINTS_PER_RADIUS, float(lengths.sum()) / MOST_POINTS)
    steps = np.ceil(lengths / spacing).clip(min=1).astype(int)
    edge = np.repeat(np.arange(len(edges)), steps + 1)
    share = ((np.arange(len(edge)) - np.searchsorted(edge, edge)) / steps[edge])[:, None]
    points = edges[edge, 0] * (1 - share) + edges[edge, 1] * share
    sizes = np.column_stack([site.around.radii, site.around.clearances])[owners[edge]]
    marks = np.unique(np.column_stack([points, sizes]), axis=0)
    points, radii, extras = marks[:, :2], marks[:, 2], marks[:, 3] - site.scenario.least_clearance
    # Points in a line or on a circle are slow to triangulate, so all move by far less than slack.
    points = points + np.random.default_rng(0).uniform(-1, 1, points.shape) * site.slack(0) / 100

    # Four far corners close the mesh. No side that ends at one of them is narrow.
    ends = shapely.get_coordinates([site.start, *map(site.ending, site.goals)])
    far = 4 * (site.radius + site.scenario.clearances.max() + radii.max(initial=0))
    low, high = (bound(np.vstack([points, ends]), axis=0) for bound in (np.min, np.max))
    frame = shapely.get_coordinates(shapely.box(*(low - far), *(high + far)))[:4]
    return np.vstack([points, frame]), np.pad(radii, (0, 4)), np.pad(extras, (0, 4)), spacing


def _narrowest_sides(neighbours: Indices, widths: Array, start: int) -> Indices:
    """For each triangle an index into `widths`. A maximum spanning tree holds all widest ways."""
    own, across = np.arange(neighbours.size) // 3, neighbours.ravel()
    inner = across > own
    costs = 2 * widths[:-1].max() - widths[:-1][inner]
    graph = scipy.sparse.coo_array(
        (costs, (own[inner], across[inner])), shape=(len(neighbours),) * 2
    )
    tree = scipy.sparse.csgraph.minimum_spanning_tree(graph)
    order, parents = scipy.sparse.csgraph.breadth_first_order(tree, start, directed=False)
    entries = 3 * np.arange(len(parents)) + (neighbours == parents[:, None]).argmax(axis=1)
    narrowest = np.full(len(neighbours), -1)
    for triangle in order[1:].tolist():
        before, entry = narrowest[parents[triangle]], entries[triangle]
        narrowest[triangle] = entry if widths[entry] < widths[before] else before
    return narrowest


def _told_apart(gap: float, needed: float) -> tuple[str, str]:
    """Both to three digits, or to more if they would read the same."""
    decimals = max(0, 2 - math.floor(math.log10(needed)))
    while round(gap, decimals) == round(needed, decimals):
        decimals += 1
    return f"{gap:.{decimals}f}", f"{needed:.{decimals}f}"
