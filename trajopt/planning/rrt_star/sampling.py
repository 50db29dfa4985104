"""Random poses, from a region that widens while the search finds nothing."""

import math
from dataclasses import dataclass

import numpy as np

from trajopt.collision.world import AX, AY, BX, BY, RADIUS
from trajopt.core.geometry import Array, Pose
from trajopt.core.jit import kernel
from trajopt.planning.query import Query
from trajopt.planning.space import Space
from trajopt.planning.tuning import LANE_SCATTER, ROUTE_REVERSED, ROUTE_SCATTER, SQUARENESS, STALL


@dataclass(frozen=True)
class Sampler:
    """Draws in a box about the start and the goal, square to the goal, inside the boundary's.

    With a `route` (n, 2), it draws along that and about its ends.
    """

    query: Query
    random: np.random.Generator
    route: Array | None = None

    def poses(self, count: int, stalled: int) -> Array:
        """(count, 3) about the world's origin, after `stalled` iterations without a path."""
        if self.route is not None:
            return self.along(self.route, count)
        query, car = self.query, self.query.scenario.car
        margin = max(
            car.turning_radius + car.length / 2, math.dist(query.start[:2], query.goals[0][:2]) / 10
        )
        margin *= 1 + stalled / STALL
        # With no boundary, there is nothing to find far beyond the last obstacle.
        beyond = 0.0 if query.space.world.bounded else 2 * car.turning_radius + car.length
        poses = self.random.random((count, 3))
        _spread(poses, query.space, query.start, margin, beyond)
        return self._onto_lanes(poses) if query.scenario.lanes else poses

    def along(self, route: Array, count: int, *, in_order: bool = False) -> Array:
        """Draw half just outside the route's bends, and the rest along it and about its ends."""
        car, space, random = self.query.scenario.car, self.query.space, self.random
        points = route @ (1, 1j)
        driven = np.append(0.0, np.cumsum(np.abs(np.diff(points))))
        kind, (aside, turn, along) = random.random(count), random.normal(0, 1, (3, count))
        at_bend, at_end = kind < 0.5, kind > 0.75
        at = np.where(
            at_bend,
            random.choice(driven, count) + along * space.radius / 2,
            random.random(count) * driven[-1],
        )
        at[at_end] = random.choice(driven[[0, -1]], count)[at_end]
        behind, here, ahead = (
            np.interp(at + way * space.radius, driven, points) for way in (-1, 0, 1)
        )
        heading, outward = np.angle(ahead - behind), 2 * here - behind - ahead
        side = np.sign((outward * np.exp(-1j * heading)).imag.round(9))
        aside = np.where(side * ~at_end, side * np.abs(aside), space.mirror_sign * aside)
        near, far = car.width / 2 + space.radius / 8, (space.radius + car.length) / 2
        here += np.where(at_end, far * (along + 1j * aside), near * 1j * aside) * np.exp(
            1j * heading
        )
        heading += space.mirror_sign * turn * np.where(at_end, math.pi / 2, ROUTE_SCATTER)
        heading += math.pi * (
            random.random(count) < (ROUTE_REVERSED if space.can_advance else 1) * space.can_reverse
        )
        here -= (car.centre - car.pivot) * np.exp(1j * heading)
        poses = np.column_stack([here.real, here.imag, heading])
        return poses[np.argsort(at, kind="stable")] if in_order else poses

    def _onto_lanes(self, poses: Array) -> Array:
        """Half along the lanes, and half in the discs where the car moves freely."""
        scenario, lane_rules, count = self.query.scenario, self.query.space.lane_rules, len(poses)
        x, y, heading, length, half_width, one_way = lane_rules.lanes.T
        lane = self.random.choice(len(x), count, p=length / length.sum())
        along, across, turn, choice = self.random.random((4, count))
        offset = along * length[lane] + 1j * (2 * across - 1) * half_width[lane]
        on_lane = x[lane] + 1j * y[lane] + offset * np.exp(1j * heading[lane])
        radius = min(lane_rules.radius, 2 * (scenario.car.turning_radius + scenario.car.length))
        in_disc = np.resize(lane_rules.centres @ [1, 1j], count)
        spot = in_disc + radius * np.sqrt(along) * np.exp(1j * math.tau * across)
        # Some face against the arrow: a lane may also be followed in reverse.
        flipped = turn < np.where(one_way[lane], 0.1, 0.5)
        facing = heading[lane] + self.random.normal(0, LANE_SCATTER, count) + math.pi * flipped
        position = np.where(choice < 0.5, on_lane, spot)
        return np.column_stack(
            [position.real, position.imag, np.where(choice < 0.5, facing, poses[:, 2])]
        )


@kernel
def _spread(poses: Array, space: Space, start: Pose, margin: float, beyond: float) -> None:
    """Turn numbers in [0, 1) into poses, within `margin` of the ends and `beyond` the scene."""
    goal, mirror_sign = space.frame, space.mirror_sign
    cos, sin = math.cos(goal.theta), math.sin(goal.theta)
    for axis, (x, y) in enumerate(((cos, sin), (-mirror_sign * sin, mirror_sign * cos))):
        one, other = start.x * x + start.y * y, goal.x * x + goal.y * y
        first, last = low, high = min(one, other), max(one, other)
        for edges in (space.world.edges, space.kerbs.edges):
            for edge in edges:
                one, other = edge[AX] * x + edge[AY] * y, edge[BX] * x + edge[BY] * y
                low = min(low, min(one, other) - edge[RADIUS])
                high = max(high, max(one, other) + edge[RADIUS])
        low, high = max(first - margin, low - beyond), min(last + margin, high + beyond)
        for pose in poses:
            pose[axis] = low + pose[axis] * (high - low)
    for pose in poses:
        along, across = pose[0], mirror_sign * pose[1]
        pose[0], pose[1] = along * cos - across * sin, along * sin + across * cos
        turn = math.tau * (pose[2] - 0.5)  # denser along and across the goal, as aisles run so
        pose[2] = goal.theta + mirror_sign * (turn - SQUARENESS * math.sin(4 * turn) / 4)
