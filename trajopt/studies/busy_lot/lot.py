"""A car park whose cars come and go, and the rule for the slots that they leave to ours."""

import heapq
import math
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import shapely

from trajopt.core.formulas import Own
from trajopt.core.trajectory import Trajectory
from trajopt.motion.metrics import signals
from trajopt.motion.splicing import row_before, since
from trajopt.problem.obstacles import parked_car
from trajopt.problem.problem import Problem
from trajopt.problem.traffic import Traffic
from trajopt.scene.goals import SlotChoice, SlotGoal
from trajopt.scene.scenario import Scenario
from trajopt.wording import Message

NEAR = 2.0  # car lengths; a car that leaves may ease the way into a slot this near to its own


class Visitor(NamedTuple):
    """Another driver, who `arrives` or leaves at `time` (s), in the first of `slots` possible."""

    time: float
    arrives: bool
    slots: list[str]


def visitors(traffic: Traffic, slots: list[str], seed: int, run: int) -> Iterator[Visitor]:
    """Give the listed events and two Poisson streams, in the order of time and without end.

    A random driver ranks all slots at random. So whichever of them can be taken or left, each is
    as likely as the others, and two ways of choosing our slot meet the same drivers.
    """

    def stream(per_hour: float, arrives: bool) -> Iterator[Visitor]:
        random, time = np.random.default_rng([seed, run, arrives]), 0.0
        while per_hour:
            time += random.exponential(3600 / per_hour)
            yield Visitor(time, arrives, random.permutation(slots).tolist())

    listed = [
        Visitor(e.time, e.leaves is None, [str(e.arrives if e.leaves is None else e.leaves)])
        for e in sorted(traffic.events, key=lambda event: event.time)
    ]
    streams = stream(traffic.arrivals_per_hour, True), stream(traffic.departures_per_hour, False)
    return heapq.merge(listed, *streams, key=lambda visitor: visitor.time)


class Lot:
    """The problem's car park, with any set of its slots occupied."""

    def __init__(self, problem: Problem, own: Own | None = None) -> None:
        assert problem.traffic is not None
        self.traffic = problem.traffic
        empty = problem.with_fields({"car_park.occupied": [], "traffic": None}).scenario
        self.empty = replace(empty, own_constraints=own.constraints if own else {})
        self.first = frozenset(slot.name for slot in problem.scenario.slots if slot.occupied)
        self.slots = {slot.name: slot for slot in self.empty.slots}
        self.goals = {g.slot.name: g for g in self.empty.goal.options if isinstance(g, SlotGoal)}
        car = self.empty.car
        self.cars = {
            name: parked_car(Message("running.car_in_slot", name=name), car, slot.centred(car))
            for name, slot in self.slots.items()
        }

    def scenario(self, occupied: frozenset[str]) -> Scenario:
        """Give the scene with cars in these slots. Its goal is any free slot that will do."""
        cars = (car for name, car in self.cars.items() if name in occupied)
        free = (goal for name, goal in self.goals.items() if name not in occupied)
        return replace(self.empty, solids=(*self.empty.solids, *cars), goal=SlotChoice(tuple(free)))

    def goals_near(self, name: str) -> list[SlotGoal]:
        """Give the goals that a car may make cheaper by leaving this slot, which is one of them."""
        centre, reach = (self.slots[name].x, self.slots[name].y), NEAR * self.empty.car.length
        return [
            goal for goal in self.goals.values() if math.dist(goal.destination, centre) <= reach
        ]

    @property
    def hold_distance(self) -> float:
        """That of the problem (m), or what the car needs to react and stop, if that is more."""
        car = self.empty.car
        speed = max(car.speed_limits)
        ramps = (car.max_acceleration + car.max_deceleration) / (car.max_jerk or math.inf)
        stopping = speed * (self.traffic.reaction_time + ramps + speed / car.max_deceleration / 2)
        return max(self.traffic.hold_distance, stopping)

    def is_held(self, name: str, plan: Trajectory, now: float) -> bool:
        """Tell whether our car is in this slot, or will enter it within its `hold_distance`."""
        car, rest = self.empty.car, since(plan, row_before(plan, now))
        placed = rest.configurations(len(car.trailers))
        if len(placed) > 1:
            placed = placed[signals(car, rest).s <= self.hold_distance]
        corners = np.vstack([self.slots[name].corners, self.cars[name].points])
        ground = shapely.MultiPoint(corners).convex_hull
        return any(
            shapely.dwithin(ground, shapely.polygons(unit), self.empty.clearance).any()
            for unit in car.solids_at(placed)
        )
