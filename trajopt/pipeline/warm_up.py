"""Compiling the kernels before any clock starts."""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from functools import cache

import numpy as np
from numba.core import event

from trajopt.core.deadline import Deadline
from trajopt.core.path import Path, Segment
from trajopt.core.threads import thread_count, using_threads
from trajopt.costs import Cost
from trajopt.errors import interruptible
from trajopt.pipeline.one_goal import solve_one
from trajopt.pipeline.stages import solve_scenario
from trajopt.pipeline.task import Batch, Task
from trajopt.planning.lattice.car import first_word
from trajopt.planning.query import build_query
from trajopt.planning.rrt_star.run import RrtStarRun
from trajopt.planning.space import word_cost
from trajopt.problem.problem import Problem
from trajopt.problem.settings import PlannerName
from trajopt.verification import clearance_over_time

# A small scene that calls every kernel which a default solve needs.
_REHEARSAL = {
    "vehicle": {
        "wheelbase": 2.7,
        "front_overhang": 1.0,
        "rear_overhang": 1.0,
        "width": 1.8,
        "max_steering_deg": 30,
        "max_steering_rate_deg": 30,
        "max_speed": 2.0,
        "max_acceleration": 1.0,
    },
    "start": {"x": 0, "y": 0, "heading_deg": 0},
    "goal": {"x": 3, "y": 0, "heading_deg": 0},
    "obstacles": [{"kind": "polyline", "points": [[0, 1.1], [3, 1.1]]}],
    "effort": "quick",
    "search": {"improving_iterations": 100},
}
# Someone who crosses that scene, and so calls every kernel about movers.
_WALKER = {"kind": "circle", "x": 0, "y": 0, "radius": 0.3, "motion": [[4, 5, 0, 0], [6, 5, -3, 0]]}


@interruptible()
def compile_kernels(
    planner: PlannerName = "rrt-star", *, movers: bool = False, trailers: bool = False
) -> None:
    """Compile the kernels, or load them from the cache, so that no timing includes that.

    Those for obstacles that move are compiled only with `movers`. With `trailers`, their own
    search takes the place of `planner`.
    """
    with _helped(), using_threads(1):
        if trailers:
            _rehearse_trailers(movers)
            return
        _rehearse(planner)  # cached there, where the default planner has only one spelling
        if movers:
            _rehearse_movers()


class _Helper(event.Listener):  # type: ignore[misc]
    """Starts a second process when anything must be compiled.

    A solve begins with the search, so that process begins with the optimizer. They share the cache.
    """

    process: "subprocess.Popen[bytes] | None" = None

    def on_start(self, began: object) -> None:
        if self.process is None:
            quiet, paths = subprocess.DEVNULL, {"PYTHONPATH": os.pathsep.join(sys.path)}
            command = [
                sys.executable,
                "-P",
                "-c",
                f"import {__name__} as m; m.rehearse_optimizer()",
            ]
            self.process = subprocess.Popen(
                command, stdin=quiet, stdout=quiet, stderr=quiet, env=os.environ | paths
            )

    def on_end(self, ended: object) -> None:
        pass


@contextmanager
def _helped() -> Iterator[None]:
    helper = _Helper()
    try:
        with (
            event.install_listener("numba:compile", helper) if thread_count() > 1 else nullcontext()
        ):
            yield
    finally:
        if helper.process:
            helper.process.kill()
            helper.process.wait()


def rehearse_optimizer() -> None:
    """Compile what the optimizer and the verifier need, without a search."""
    problem = Problem.from_data(_REHEARSAL)
    task = Task(problem.scenario, Cost(problem.weights), problem, Deadline())
    solve_scenario(task, [Batch([Path(problem.scenario.start, (Segment(3.0, 0.0),))])])


def compile_for(problem: Problem) -> None:
    """Compile the kernels that solving this problem needs."""
    movers, trailers = bool(problem.scenario.movers), bool(problem.vehicle.trailers)
    compile_kernels(problem.planner, movers=movers, trailers=trailers)


@cache
def _rehearse_trailers(movers: bool) -> None:
    sizes = {"wheelbase": 3, "front_overhang": -1, "rear_overhang": 1, "width": 1.8}
    fields: dict[str, object] = {
        "vehicle.trailers": [{"hitch_offset": 1, **sizes, "max_hitch_deg": 60}]
    }
    fields |= {"obstacles": [_WALKER], "effort": "normal"} if movers else {}
    _solve(Problem.from_data(_REHEARSAL).with_fields(fields))


@cache
def _rehearse_movers() -> None:
    _solve(Problem.from_data({**_REHEARSAL, "obstacles": [_WALKER], "effort": "normal"}))


@cache
def _rehearse(planner: PlannerName) -> None:
    problem = Problem.from_data({**_REHEARSAL, "planner": planner})
    _solve(problem, Path(problem.scenario.start, (Segment(3.0, 0.0),)))
    if planner == "rrt-star":  # which also follows routes, and asks Hybrid A* in a hard scene
        query = build_query(problem.scenario, Cost(problem.weights))
        RrtStarRun.begin(query, problem, route=np.array([query.start, query.goals[0]])[:, :2])
        first_word(query, 1)
        word_cost(query.space, np.zeros((1, 2)))


def _solve(problem: Problem, *warm_starts: Path) -> None:
    result = solve_one(problem, Cost(problem.weights), warm_starts, Deadline())
    assert result.trajectory is not None
    clearance_over_time(problem.scenario, result.trajectory)
