"""The distance between the body and everything solid: at the rows, and least at any instant."""

import math
from dataclasses import dataclass

import numpy as np
import shapely

from trajopt.core.geometry import Array, Indices, Pose
from trajopt.core.trajectory import Trajectory
from trajopt.scene.scenario import Scenario, Solid
from trajopt.vehicles.car import Car
from trajopt.verification.distance import Body, Edges, distances_at, edge_at, gap, seen_from
from trajopt.verification.proof import MAX_EVALUATIONS, Demand, Least, Sweep, least_distance
from trajopt.verification.replay import Pieces, Points, bounds, displacement, local
from trajopt.verification.tolerances import Tolerances

BOUNDARY = "the boundary"
FREE = -1


@dataclass(frozen=True)
class Approach:
    """The least clearance, or the first contact, in the problem's coordinates.

    `name` is the solid's. Unless `proved`, the proof ran out of steps before it covered the motion.
    """

    distance: float
    time: float
    pose: Pose
    on_car: tuple[float, float]
    on_solid: tuple[float, float]
    name: str
    proved: bool


class SolidEdges:
    """The solids and the boundary of a scene that has some, as edges about the start."""

    def __init__(self, scenario: Scenario) -> None:
        self.solids = list(scenario.solids)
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
            xy = np.column_stack([points.real, points.imag])[ringed]
            ring = (np.cumsum(closed) - 1)[self.owner[ringed]]
            self.areas[closed] = shapely.polygons(shapely.linearrings(xy, indices=ring))

    def holding(self, points: Points) -> Indices:
        """The solid that each point lies in, or `FREE`. Edges alone miss a body wholly inside."""
        holder = np.full(len(points), FREE)
        areas = self.areas[:-1] if self.bounded else self.areas
        tree = shapely.STRtree(np.asarray(shapely.points(points.real, points.imag)))
        solid, point = tree.query(areas, predicate="contains")
        holder[point] = solid
        if self.bounded:
            shapely.prepare(self.areas[-1])
            holder[~shapely.contains_xy(self.areas[-1], points.real, points.imag)] = len(areas)
        return holder


def is_empty(scenario: Scenario) -> bool:
    return not scenario.solids and scenario.boundary is None


def clearance_over_time(scenario: Scenario, trajectory: Trajectory) -> Array:
    """The clearance (n,) at each row: 0 in contact, and infinite in an empty scene."""
    if is_empty(scenario):
        return np.full(len(trajectory.t), np.inf)
    around, body = SolidEdges(scenario), _body(scenario.car)
    position, facing = local(trajectory.poses[:, :2], scenario.start), np.exp(1j * trajectory.theta)
    travel = np.cumsum(np.append(0, abs(np.diff(position)) + body.reach * abs(np.diff(facing))))
    distances = distances_at(body, around.edges, position, facing, travel)
    return np.where(around.holding(position) == FREE, distances, 0.0)


def find_approach(scenario: Scenario, pieces: Pieces) -> Approach:
    """Search the whole motion, in a scene that is not empty."""
    around, tolerances = SolidEdges(scenario), Tolerances.of(scenario.car)
    known = Least(math.inf, 0.0, 0, 0)
    holder = around.holding(pieces.position0)
    if (holder != FREE).any():
        k = int(np.argmax(holder != FREE))
        known = Least(0.0, float(k), int(around.first_edge[holder[k]]), 0)
    sweep = _sweep(scenario.car, pieces)
    demand = Demand(float(scenario.clearance), tolerances.clearance, tolerances.contact)
    least = least_distance(sweep, around.edges, demand, known)

    time, position, heading = _state_at(pieces, least.when, scenario.car.wheelbase)
    facing = complex(math.cos(heading), math.sin(heading))
    found = gap(sweep.body, seen_from(edge_at(around.edges, least.edge), position, facing))
    position += complex(scenario.start.x, scenario.start.y)
    on_car = position + found.on_body * facing
    on_solid = on_car + least.distance * found.normal * facing
    return Approach(
        distance=least.distance,
        time=time,
        pose=Pose(position.real, position.imag, heading),
        on_car=(on_car.real, on_car.imag),
        on_solid=(on_solid.real, on_solid.imag),
        name=around.solids[around.owner[least.edge]].name,
        proved=least.evaluations <= MAX_EVALUATIONS,
    )


def _body(car: Car) -> Body:
    back, front = -float(car.rear_overhang), float(car.wheelbase + car.front_overhang)
    reach = math.hypot(max(-back, front), car.width / 2)
    return Body(back, front, car.width / 2, reach, float(car.wheelbase))


def _sweep(car: Car, pieces: Pieces) -> Sweep:
    body, most = _body(car), bounds(pieces, car.wheelbase)
    # A listed pose may lie a little off the end of the motion before it; that counts as travel.
    shift = abs(pieces.position0[1:] - pieces.position1[:-1])
    twist = abs(np.exp(1j * pieces.heading0[1:]) - np.exp(1j * pieces.heading1[:-1]))
    steps = most.length[:-1] + shift + body.reach * (most.turn[:-1] + twist)
    return Sweep(body, pieces, most, np.cumsum(np.append(0, steps)))


def _state_at(pieces: Pieces, when: float, wheelbase: float) -> tuple[float, complex, float]:
    """(Time, position, heading) after `when` pieces."""
    k = min(int(when), len(pieces.time) - 1)
    share, v0, delta0 = when - k, pieces.v0[k], pieces.delta0[k]
    v, delta = v0 + share * (pieces.v1[k] - v0), delta0 + share * (pieces.delta1[k] - delta0)
    moved, turn = displacement(share * pieces.duration[k], v0, v, delta0, delta, wheelbase)
    position = pieces.position0[k] + moved * np.exp(1j * pieces.heading0[k])
    time = pieces.time[k] + share * pieces.duration[k]
    return float(time), complex(position), float(pieces.heading0[k] + turn)
