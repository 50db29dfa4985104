"""Seeded scenes with moving obstacles: how many are solved, how well, and how quickly.

Each scene is solvable by construction. A *witness* is a slow drive that the generator knows, and
only movers that the witness keeps clear of are kept. The solver never sees the witness.
"""

import argparse
import itertools
import math
import statistics
from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

import trajopt
from benchmarks.harness import (
    Run,
    print_detail,
    print_faults,
    print_table,
    referee_faults,
    timed_solve,
)
from benchmarks.scenes import pose_table
from trajopt.core.geometry import Pose
from trajopt.core.trajectory import Trajectory
from trajopt.motion.time_parameterization import time_path
from trajopt.planning.timed.retiming import columns_of, delayed
from trajopt.verification import closest_approach

Table = dict[str, Any]
VEHICLE = {
    **{"wheelbase": 2.8, "front_overhang": 0.95, "rear_overhang": 0.95, "width": 1.85},
    **{"max_steering_deg": 38, "max_steering_rate_deg": 28},
    **{"max_speed": 2.5, "max_reverse_speed": 2.0, "max_acceleration": 1.0},
}
RADIUS, BAY, DEPTH = 4.2, 2.9, 5.4  # m: of the witness's turns, and the bays' width and depth
ROOM = 0.25  # m; the witness keeps so far from every mover
KINDS = ("people", "pulling out", "oncoming", "mixed")


def _box(back: float, front: float, right: float, left: float) -> Table:
    points = [[back, right], [front, right], [front, left], [back, left]]
    return {"kind": "polygon", "points": points}


class Aisle:
    """An aisle along x, from y = -half to half, with a row of bays below it."""

    def __init__(self, random: np.random.Generator) -> None:
        self.random, self.half = random, random.uniform(3.0, 3.6)
        self.bay = BAY * int(random.integers(7, 11))  # the x of the goal's bay
        self.empty = BAY * int(random.integers(3, 6))  # and of the one that a car may leave
        self.reversing, self.end = random.random() < 0.6, self.bay + 14
        self.lane = random.uniform(0.2, 0.8)
        centre = -self.half - DEPTH / 2
        goal = (
            Pose(self.bay, centre - 1.4, math.pi / 2)
            if self.reversing
            else Pose(self.bay + 4, self.lane, 0)
        )
        bays = [x for x in BAY * np.arange(1, 15) if x < self.end - 2]
        taken = [
            x
            for x in bays
            if min(abs(x - self.bay), abs(x - self.empty)) > 1 and random.random() < 0.8
        ]
        self.data: Table = {
            "clearance": 0.1,
            "vehicle": VEHICLE,
            "start": pose_table(np.array([0, self.lane, 0])),
            "goal": pose_table(np.array(goal)),
            "boundary": _box(-6, self.end, -self.half - DEPTH - 0.3, self.half)["points"],
            "obstacles": [
                _box(x - 0.9, x + 0.9, centre - 2.3, centre + 2.3) for x in bays if x in taken
            ],
        }

    def witness(self, aside: bool, wait: float) -> Trajectory:
        """Pull over to the left or stay at the start, `wait` there, and then drive to the goal."""
        scenario = trajopt.Problem.from_data(self.data).scenario
        angle = math.acos(1 - (self.half - 1.55 - self.lane) / 2 / (4 * RADIUS)) * aside
        out = [(4 * RADIUS * angle, side / RADIUS / 4) for side in (1, -1)]
        back = [(length, -bend) for length, bend in out]
        goal, used = scenario.goal_pose, 16 * RADIUS * math.sin(angle)
        rest = [(goal.x + RADIUS * self.reversing - used, 0.0)]
        if self.reversing:
            rest += [(-RADIUS * math.pi / 2, -1 / RADIUS), (goal.y - self.lane + RADIUS, 0.0)]
        first = scenario.car.path(scenario.start, out)
        moved = replace(scenario, start=first.end)
        later = delayed(time_path(moved, scenario.car.path(first.end, back + rest)), wait)
        before = time_path(scenario, first)
        after = columns_of(replace(later, t=later.t + before.duration))
        return Trajectory(**{n: np.append(c[:-1], after[n]) for n, c in columns_of(before).items()})

    def person(self) -> Table:
        """Someone who crosses at a slant, and may stop halfway."""
        random, side = self.random, self.random.choice([-1, 1])
        x, speed = random.uniform(6, self.bay + 5), random.uniform(0.7, 1.8)
        meets, reach = 1 + x / 2.5 + random.uniform(-2, 2), self.half + random.uniform(1, 7)
        pause, slant = random.choice([0.01, random.uniform(1, 4)]), random.uniform(-2, 2)
        seconds, y = reach / speed, random.uniform(-1, 1)
        rows = [(meets - seconds, x - slant, side * reach), (meets, x, y), (meets + pause, x, y)]
        rows.append((meets + pause + seconds, x + slant, -side * (self.half + DEPTH + 1)))
        motion = [[*map(float, row), 0.0] for row in rows]
        return {"kind": "circle", "x": 0, "y": 0, "radius": 0.3, "motion": motion}

    def leaving(self) -> Table:
        """A car that leaves its bay nose first, and turns to drive away in either direction."""
        random, side = self.random, self.random.choice([-1, 1])
        y = self.random.uniform(-2.0, -1.0)
        turn = np.linspace(0, math.pi / 2, 12)
        arc = np.column_stack(
            [
                self.empty + side * 2.5 * (1 - np.cos(turn)),
                y - 2.5 + 2.5 * np.sin(turn),
                90 - side * np.degrees(turn),
            ]
        )
        poses = np.vstack(
            [[self.empty, -self.half - DEPTH / 2, 90], arc, arc[-1] + (side * 60, 0, 0)]
        )
        way = np.append(0, np.cumsum(np.hypot(*np.diff(poses[:, :2], axis=0).T)))
        times = random.uniform(0, 4) + way / random.uniform(0.8, 2.0)
        return {**_box(-2.3, 2.3, -0.9, 0.9), "motion": np.column_stack([times, poses]).tolist()}

    def oncoming(self) -> Table:
        """A car that drives through the start, so that no wait on the route avoids it."""
        speed, y = self.random.uniform(1.2, 2.5), self.random.uniform(-1.0, 0.0)
        x = 15 + speed * self.random.uniform(8, 12)
        rows = [[0.0, x, y, 180.0], [(x + 20) / speed, -20.0, y, 180.0]]
        return {**_box(-2.3, 2.3, -0.9, 0.9), "motion": rows}


def scene(number: int, seed: int, people: int | None = None) -> Table:
    """Give the data of one problem. Its movers disturb nothing that the witness does."""
    random, kind = np.random.default_rng([seed, number]), KINDS[number % len(KINDS)]
    for _ in range(100):
        aisle = Aisle(random)
        makers: list[Callable[[], Table]] = {
            "people": [aisle.person] * (people or int(random.integers(1, 5))),
            "pulling out": [aisle.leaving],
            "oncoming": [aisle.oncoming],
            "mixed": [random.choice([aisle.leaving, aisle.oncoming]), aisle.person, aisle.person],
        }[kind]
        witness = aisle.witness(aisle.oncoming in makers, random.uniform(12, 30))
        movers = [_avoided(aisle, witness, make) for make in makers]
        if all(movers):
            data = {**aisle.data, "name": kind, "obstacles": aisle.data["obstacles"] + movers}
            if trajopt.verify(trajopt.Problem.from_data(data), witness).passed:
                return data
    raise RuntimeError(f"no scene {number} was found")


def _avoided(aisle: Aisle, witness: Trajectory, make: Callable[[], Table]) -> Table | None:
    for _ in range(10):
        mover = make()
        alone = {**aisle.data, "boundary": None, "obstacles": [mover]}
        try:
            if trajopt.verify(trajopt.Problem.from_data(alone), witness)["clearance"].worst > ROOM:
                return mover
        except trajopt.ProblemError:  # it stands on the start
            continue
    return None


def _solve(data: Table) -> Run:
    return timed_solve(trajopt.Problem.from_data(data))


def _waiting_time(problem: trajopt.Problem, static: Trajectory) -> float:
    """Give the duration after the shortest wait, in steps of 0.1 s, that clears the movers."""
    scenario = replace(problem.scenario, solids=(), boundary=None)
    for wait in np.arange(0, 80, 0.1):
        closest = closest_approach(scenario, delayed(static, wait))
        assert closest is not None
        if closest.distance >= scenario.clearance:
            return float(static.duration + wait)
        if closest.time < wait:  # the car is hit while it waits
            break
    return math.inf


class Row(NamedTuple):
    """One scene. It is `disturbed` if the optimum without the movers meets one."""

    kind: str
    disturbed: bool
    verified: bool
    over_waiting: float
    seconds: float
    over_static: float


def _measure(data: Table, faults: dict[str, list[str] | None], name: str) -> Row:
    fixed = [obstacle for obstacle in data["obstacles"] if "motion" not in obstacle]
    alone, run = _solve(data | {"obstacles": fixed}), _solve(data)
    problem, static = run.result.problem, alone.result.trajectory
    assert static is not None
    faults[name], ratio = referee_faults(data, run), math.nan
    if run.verified and problem.weights == {"time": 1}:
        ratio = run.cost / _waiting_time(problem, static) or math.nan
    chosen = [c.origin for c in run.result.candidates if c.outcome == "chosen"]
    figures = f"cost {run.cost:.2f}, {alone.cost:.2f} alone; {ratio:.3f}; {run.seconds:.2f} s"
    print_detail(name, data["name"], figures, *chosen, run.result.message)
    disturbed = not trajopt.verify(problem, static).passed
    return Row(
        data["name"], disturbed, run.verified, ratio, run.seconds, run.seconds / alone.seconds
    )


def _summary(kind: str, rows: list[Row]) -> list[object]:
    _, disturbed, verified, ratios, seconds, factors = zip(*rows, strict=True)
    ratios = tuple(ratio for ratio in ratios if not math.isnan(ratio))
    waiting = f"{statistics.median(ratios):.3f}, {max(ratios):.3f}" if ratios else ""
    medians = (f"{statistics.median(column):.2f}" for column in (seconds, factors))
    return [kind, len(rows), sum(disturbed), sum(verified), waiting, *medians]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--cost", default="time", help="a preset, or time for the least time")
    options = parser.parse_args()
    cost = {"cost": {"time": 1} if options.cost == "time" else options.cost}
    faults: dict[str, list[str] | None] = {}
    rows = [_measure(scene(n, options.seed) | cost, faults, str(n)) for n in range(options.count)]
    groups = {kind: [row for row in rows if row.kind == kind] for kind in KINDS}
    header = ("Movers", "Scenes", "Disturbed", "Verified", "Duration over waiting: median, worst")
    print_table(
        (*header, "Median CPU (s)", "Median over static"),
        itertools.starmap(_summary, groups.items()),
    )
    for people in (30, 300):
        runs = [_solve(scene(len(KINDS) * n, options.seed, people) | cost) for n in range(5)]
        print(
            f"- Among {people} people, {sum(run.verified for run in runs)} of {len(runs)} scenes "
            f"are verified, in a median of {statistics.median(run.seconds for run in runs):.1f} s."
        )
    print_faults(faults)


if __name__ == "__main__":
    main()
