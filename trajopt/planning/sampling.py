"""Random poses, from a region that widens while the search finds nothing."""

import math
from dataclasses import dataclass

import numpy as np

from trajopt.collision.world import AX, BX, RADIUS, local_points
from trajopt.geometry import Array, place
from trajopt.planning.space import Query

STALL = 400  # iterations without a path, after which the region first doubles its margin
LANE_SCATTER = 0.3  # rad, about a lane's arrow


@dataclass(frozen=True)
class Sampler:
    """Draws in a box about the start and the goal, square to the goal, inside the boundary's."""

    query: Query
    random: np.random.Generator

    def poses(self, count: int, stalled: int) -> Array:
        """(count, 3) about the world's origin, after `stalled` iterations without a path."""
        low, high = self._box(stalled)
        frame = self.query.goals[0]
        positions = place(self.random.uniform(low, high, (count, 2)), frame)
        headings = frame.theta + self.random.uniform(-math.pi, math.pi, count)
        poses = np.column_stack([positions, headings])
        return self._onto_roads(poses) if self.query.scenario.lanes else poses

    def _box(self, stalled: int) -> tuple[Array, Array]:
        scenario, goal = self.query.scenario, self.query.goals[0]

        def in_goal_frame(points: Array) -> Array:
            return place(points - goal[:2], (0, 0, -goal.theta))

        ends = in_goal_frame(np.array([self.query.start[:2], goal[:2]]))
        margin = scenario.car.turning_radius + scenario.car.length / 2
        margin = max(margin, float(np.hypot(*ends[0])) / 10) * (1 + stalled / STALL)
        low, high = ends.min(axis=0) - margin, ends.max(axis=0) + margin
        if scenario.boundary is not None:
            extent, pad = local_points(scenario, scenario.boundary), 0.0
        else:  # far beyond the last obstacle there is nothing to find
            edges = self.query.space.world.edges
            radius = edges[:, RADIUS].max(initial=0)
            extent = np.vstack(
                [edges[:, AX:BX], edges[:, BX:RADIUS], self.query.start[:2], goal[:2]]
            )
            pad = 2 * scenario.car.turning_radius + scenario.car.length + radius
        extent = in_goal_frame(extent)
        return np.maximum(low, extent.min(axis=0) - pad), np.minimum(high, extent.max(axis=0) + pad)

    def _onto_roads(self, poses: Array) -> Array:
        """Half along the lanes, and half in the disc where the car moves freely."""
        scenario, roads, count = self.query.scenario, self.query.space.roads, len(poses)
        x, y, heading, length, half_width, one_way = roads.lanes.T
        lane = self.random.choice(len(x), count, p=length / length.sum())
        along, across, turn, choice = self.random.random((4, count))
        offset = along * length[lane] + 1j * (2 * across - 1) * half_width[lane]
        on_lane = x[lane] + 1j * y[lane] + offset * np.exp(1j * heading[lane])
        radius = min(roads.radius, 2 * (scenario.car.turning_radius + scenario.car.length))
        in_disc = complex(roads.centre_x, roads.centre_y)
        spot = in_disc + radius * np.sqrt(along) * np.exp(1j * math.tau * across)
        # Some face against the arrow: a lane may also be followed in reverse.
        flipped = turn < np.where(one_way[lane], 0.1, 0.5)
        facing = heading[lane] + self.random.normal(0, LANE_SCATTER, count) + math.pi * flipped
        position = np.where(choice < 0.5, on_lane, spot)
        return np.column_stack(
            [position.real, position.imag, np.where(choice < 0.5, facing, poses[:, 2])]
        )
