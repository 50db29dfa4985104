"""The ways round the obstacles that could still hold the best path."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from trajopt.core.geometry import Array, Pose, place
from trajopt.core.path import Path
from trajopt.planning.query import MOST_GOALS, Query, ahead, clear_poses
from trajopt.planning.space import direct_cost, penalty, word_cost
from trajopt.scene.free_space import axle_space, ellipse
from trajopt.scene.obstacles import Solid
from trajopt.scene.visibility import VisibilityGraph, windings


class Route(NamedTuple):
    """The taut way (n, 2) of the largest disc in the body.

    It passes the obstacles at `posts` (m, 2) on the other side than the cheapest path so far.
    """

    points: Array
    posts: Array

    def walls(self, length: float, spared: BaseGeometry) -> list[Solid]:
        """Give a wall from each post away from the route, which closes the way round its far side.

        It ends at this `length`, and before it meets the route or what is `spared`.
        """
        line, walls = shapely.LineString(self.points), []
        for post in self.posts:
            away = post - shapely.shortest_line(line, shapely.Point(post)).coords[0]
            away /= np.hypot(*away)
            met = shapely.LineString([post, post + length * away]) & (spared | line)
            free = met.distance(shapely.Point(post)) / 2 if met else length
            walls.append(Solid("wall", np.array([post, post + free * away]), closed=False))
        return walls


def open_routes(query: Query, words: list[Array]) -> Iterator[Route]:
    """Give routes, shortest first, until one is longer than the cheapest of the `words` costs.

    The caller may add to the words. If they take the only way that there is, no route is given.
    """
    car = query.scenario.car
    (x, y), radius = car.inscribed_disc
    centre = [(x - car.pivot, y)]
    first, last, *others = place(centre, np.array([query.start, *query.goals]))[:, 0]
    aside = max((math.dist(last, other) for other in others), default=0.0)
    within = ellipse(first, last, _longest(query, words) + aside) if words else None
    ends = shapely.buffer(shapely.points([first, last]), radius / 10, quad_segs=1)
    local = query.scenario.local
    if local.kerbs:  # the disc is about as wide as the track
        kerbs = (replace(kerb, clearance=0.0) for kerb in local.kerbs)
        local = replace(local, solids=(*local.solids, *kerbs))
    space = axle_space(local, list(ends), within, radius, first.tolist())
    if words and not space.interiors:
        return
    holes = shapely.polygons(shapely.get_rings(space)[1:])
    posts = shapely.get_coordinates(shapely.point_on_surface(holes))
    for route in VisibilityGraph(space).routes(first, last):
        if np.hypot(*np.diff(route, axis=0).T).sum() > _longest(query, words) + aside:
            return
        differs = np.ones(len(posts), bool)
        if words:
            poses = Path.joined(query.start, _cheapest(query, words).tolist()).sample(radius)
            taken = windings(np.vstack([place(centre, poses)[:, 0], last]), posts)
            differs = np.abs(windings(route, posts) - taken) > math.pi
        yield Route(route, posts[differs])


def goal_parts(query: Query) -> list[list[Pose]]:
    """Group the goal poses that pay no penalty by their side of the zones, such as a road's lanes.

    There are no groups if no zone parts them.
    """
    local, car, space = query.scenario.local, query.scenario.car, query.space
    charged = [shapely.Polygon(zone.points) for zone in local.zones if zone.penalty]
    if not charged or local.waypoints or query.lead_out.length:
        return []
    lines, stub = shapely.union_all(charged), np.array([[-car.length / 100, 0.0]])
    aims = [ahead(aim, car.pivot) for aim in local.single_goal.sample_poses(car, space.mirror_sign)]
    free = [goal for goal in clear_poses(space, aims) if not penalty(space, goal, stub)]
    parts: list[list[Pose]] = []
    for goal in sorted(free, key=lambda goal: direct_cost(space, query.start, goal)):
        same = (one for one in parts if lines.disjoint(shapely.LineString([one[0][:2], goal[:2]])))
        if (part := next(same, None)) is None:
            parts.append(part := [])
        part.append(goal)
    return [part[:MOST_GOALS] for part in parts] if parts[1:] else []


def _cheapest(query: Query, words: list[Array]) -> Array:
    return min(words, key=partial(_price, query))


def _price(query: Query, word: Array) -> float:
    return word_cost(query.space, word) + penalty(query.space, query.start, word)


def _longest(query: Query, words: list[Array]) -> float:
    """Give the length beyond which a path costs more than the cheapest word."""
    cheapest = _price(query, _cheapest(query, words)) if words else math.inf
    return cheapest / min(1.0, query.space.path_weights.reverse_metre)
