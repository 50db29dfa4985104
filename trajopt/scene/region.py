"""A goal that is an area of the ground."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Self

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from trajopt.core.geometry import Array, Pose, place, wrap
from trajopt.scene.goals import HEADINGS, INSIDE, PoseGoal
from trajopt.vehicles.car import Car

FINE_HEADINGS = 720  # that are tried if the vehicle fits at none of the usual ones
MOST_PLACES = 12  # along each axis, for one heading


@dataclass(frozen=True)
class RegionGoal(PoseGoal):
    """End with the whole vehicle in the convex polygon `corners`, or its centre if `by_centre`.

    As a `PoseGoal` it is a disc about the region's middle that holds every such end, so bounds and
    proofs about that disc hold for it too. `corners` run anticlockwise about that middle.
    """

    corners: tuple[tuple[float, float], ...] = ()
    by_centre: bool = False

    @classmethod
    def about(cls, points: Array, car: Car, like: PoseGoal, by_centre: bool) -> Self:
        """Make the goal for the polygon `points` (n, 2), whose middle is the place of `like`."""
        corners = tuple((x, y) for x, y in (points - like.destination).tolist())
        reach = max(math.hypot(*corner) for corner in corners) + abs(car.centre) * by_centre
        disc = replace(like, position_tolerance=reach)
        return cls(**vars(disc), corners=corners, by_centre=by_centre)

    @property
    def points(self) -> Array:
        """The corners (n, 2) in the scene."""
        return np.asarray(np.add(self.corners, self.destination))

    def held(self, car: Car) -> list[Array]:
        """The points (m, 2) of each unit, in its own axes, that must be in the region."""
        if self.by_centre:
            return [np.array([[car.centre, 0.0]])]
        return [unit.solid.hull for unit in car.units]

    def target(self, car: Car) -> Pose:
        return self.aim or next(iter(self.sample_poses(car, 1.0)), self.pose)

    def sample_poses(self, car: Car, side: float, headings: Sequence[float] = ()) -> list[Pose]:
        """The `aim`, and then poses that fit, from the roomiest heading on. There may be none."""
        shape = replace(self, pose=Pose(0.0, 0.0, self.pose.theta), aim=None)
        poses = [pose.shifted(*self.destination) for pose in _fitting(shape, car)]
        return [self.aim, *poses] if self.aim else poses


@lru_cache(maxsize=4)
def _fitting(goal: RegionGoal, car: Car) -> list[Pose]:
    sides = np.diff(goal.points, axis=0, append=goal.points[:1])
    longest = sides[np.argsort(-np.hypot(*sides.T), kind="stable")[:4]]
    along = np.add.outer(np.arctan2(longest[:, 1], longest[:, 0]), (0, math.pi)).ravel()
    widest = goal.heading_tolerance * (INSIDE if goal.heading_tolerance < math.pi else 1)
    for count in (HEADINGS, FINE_HEADINGS):
        even = np.linspace(-widest, widest, 2 * math.ceil(widest / math.tau * count) + 1)
        turns = np.append(wrap(along - goal.pose.theta), even).round(9)
        turns = np.unique(turns[(-math.pi < turns) & (np.abs(turns) <= widest + 1e-9)])
        rooms = [(_room(goal, car, theta), theta) for theta in (goal.pose.theta + turns).tolist()]
        rooms.sort(key=lambda room: (-round(room[0].area, 6), abs(room[1] - goal.pose.theta)))
        if rooms := [room for room in rooms if room[0].area][: 2 * HEADINGS]:
            return [Pose(x, y, theta) for room, theta in rooms for x, y in _places(room, car)]
    return []


def _room(goal: RegionGoal, car: Car, heading: float) -> BaseGeometry:
    """Where the rear axle may end, at one heading."""
    poses = car.body_poses((0, 0, heading, *goal.end_hitches(car)))
    held = np.vstack([place(points, at) for points, at in zip(goal.held(car), poses, strict=False)])
    return shapely.intersection_all(shapely.polygons(goal.points - held[:, None]))


def _places(room: BaseGeometry, car: Car) -> list[list[float]]:
    """Its middle, its corners and a grid, all a little inside it, from the middle outward."""
    middle, box = np.array(room.centroid.coords[0]), shapely.oriented_envelope(room)
    origin, first, _, second, _ = shapely.get_coordinates(box)
    axes = [
        np.linspace(0, 1, min(2 + int(math.dist(origin, end) / car.width * 2), MOST_PLACES))
        for end in (first, second)
    ]
    shares = np.stack(np.meshgrid(*axes), axis=-1).reshape(-1, 2)
    grid = np.vstack([shapely.get_coordinates(room), origin + shares @ ([first, second] - origin)])
    grid = np.unique(np.vstack([middle, middle + INSIDE * (grid - middle)]).round(9), axis=0)
    grid = grid[shapely.contains_xy(room, *grid.T)]
    return list(grid[np.argsort(np.hypot(*(grid - middle).T), kind="stable")].tolist())
