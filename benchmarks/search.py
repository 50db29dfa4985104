"""CPU time until a first path is returned, on the TPCAP cases or generated scenes, against OMPL."""

import itertools
import math
import multiprocessing
import statistics
import time
from concurrent.futures import ProcessPoolExecutor
from typing import NamedTuple

import numba
import numpy as np
from ompl import base, geometric, util

import trajopt
from benchmarks.harness import (
    case_file,
    case_options,
    print_table,
    with_progress,
)
from benchmarks.scenes import scenes
from trajopt.collision.distance import NO_EDGE, nearest_edge
from trajopt.collision.world import Box, World, build_world
from trajopt.core.deadline import Deadline
from trajopt.core.geometry import Array, Pose, wrap
from trajopt.costs import Cost
from trajopt.planning import PLANNERS, search

WHEELBASE = 2.8  # m, of the TPCAP car; the lengths below are scaled for other vehicles
CHECK_STEP = 0.05  # m
MARGIN = 8.0  # m; OMPL samples this far around the start, the goal and any known route
SCENE_SEED = 41
OURS = "rrt-star"
PATIENCE = 3  # wall time allowed, in caps, so that a busy machine fails nobody


class Peer(NamedTuple):
    planner: str
    reach: float | None = None
    from_goal: bool = False


class Case(NamedTuple):
    """`route` has the points of a known solution, so that OMPL's region is sure to hold one."""

    label: object
    problem: trajopt.Problem
    route: Array = np.empty((0, 2))


PEERS = {name: Peer(name) for name in ("RRTstar", "RRTConnect", "BITstar")} | {
    "RRTConnect, 1 m range": Peer("RRTConnect", reach=1.0),
    "RRTstar from the goal": Peer("RRTstar", from_goal=True),
}


@numba.njit
def _is_free(x: float, y: float, theta: float, body: Array, edges: Array, boxes: Array) -> bool:
    """Our own collision test. It takes plain arrays, which numba unpacks fastest."""
    world = World(Box(body[0], body[1], body[2]), edges[:0], edges, boxes, False)
    return nearest_edge(world, Pose(x, y, theta), 1e-9)[1] == NO_EDGE


def _ompl_setup(case: Case, peer: Peer) -> geometric.SimpleSetup:
    scenario = case.problem.scenario
    scale = scenario.car.wheelbase / WHEELBASE
    ends = np.array([scenario.to_local(pose) for pose in (scenario.start, scenario.goal_pose)])
    space, bounds = base.ReedsSheppStateSpace(scenario.car.turning_radius), base.RealVectorBounds(2)
    within = np.vstack([ends[:, :2], case.route - scenario.local.origin])
    for axis in range(2):
        bounds.setLow(axis, within[:, axis].min() - MARGIN * scale)
        bounds.setHigh(axis, within[:, axis].max() + MARGIN * scale)
    space.setBounds(bounds)
    setup, world = geometric.SimpleSetup(space), build_world(scenario)
    body, edges, boxes = np.array(world.body), world.edges, world.boxes
    setup.setStateValidityChecker(
        lambda state: _is_free(state.getX(), state.getY(), state.getYaw(), body, edges, boxes)
    )
    information = setup.getSpaceInformation()
    information.setStateValidityCheckingResolution(CHECK_STEP * scale / space.getMaximumExtent())
    states = [space.allocState(), space.allocState()]
    for state, (x, y, theta) in zip(states, ends[::-1] if peer.from_goal else ends, strict=True):
        state.setXY(x, y)
        state.setYaw(wrap(theta))
    setup.setStartAndGoalStates(*states)
    objective = base.PathLengthOptimizationObjective(information)
    objective.setCostThreshold(base.Cost(math.inf))  # any path will do, so it stops at the first
    setup.setOptimizationObjective(objective)
    planner = getattr(geometric, peer.planner)(information)
    if peer.reach:
        planner.setRange(peer.reach * scale)
    setup.setPlanner(planner)
    setup.setup()
    return setup


def _ompl_run(case: Case, peer: Peer, cap: float) -> float:
    began = time.process_time()
    setup = _ompl_setup(case, peer)
    while not setup.haveExactSolutionPath() and (left := cap - time.process_time() + began) > 0:
        setup.solve(left)  # its limit is in wall time; called again, it goes on with its trees
    spent = time.process_time() - began
    return spent if setup.haveExactSolutionPath() and spent <= cap else math.inf


def ompl_seconds(cases: list[Case], seed: int, cap: float) -> dict[str, list[float]]:
    """For each peer and case, infinite on failure. OMPL takes one seed in a process's life."""
    util.setLogLevel(util.LOG_ERROR)
    util.RNG.setSeed(seed + 1)  # it refuses 0
    _ompl_run(cases[0], PEERS["RRTConnect"], cap)  # compiles the collision test
    return {name: [_ompl_run(case, peer, cap) for case in cases] for name, peer in PEERS.items()}


def our_seconds(planner: str, case: Case, seed: int, cap: float) -> float:
    """The whole call, with its set-up and shortcuts, but no iterations after the first path."""
    fields = {"planner": planner, "seed": seed, "effort": "quick", "search.improving_iterations": 0}
    problem = case.problem.with_fields(fields)
    scenario, cost = problem.scenario, Cost(problem.weights)
    began = time.process_time()
    found = search(scenario, cost, problem, Deadline.after(PATIENCE * cap))
    spent = time.process_time() - began
    return spent if found.paths and spent <= cap else math.inf


def _row(name: str, seconds: list[float], cases: list[Case]) -> tuple[object, ...]:
    failed = zip(itertools.cycle(cases), map(math.isinf, seconds))
    missed = sorted({str(case.label) for case, fails in failed if fails}, key=lambda n: n.zfill(2))
    median = statistics.median(seconds)
    solved = f"{np.isfinite(seconds).sum()} of {len(seconds)}"
    shown = f"{1000 * median:.1f}" if math.isfinite(median) else "most fail"
    return name, solved, shown, ", ".join(missed)


def _public(numbers: list[int]) -> list[Case]:
    return [Case(number, trajopt.load(case_file(number))) for number in numbers]


def _generated(count: int) -> list[Case]:
    """They keep no clearance, as the collision test that OMPL calls keeps none."""
    return [
        Case(made.site, trajopt.Problem.from_data(made.data | {"clearance": 0}), made.route[:, :2])
        for made in scenes(count, SCENE_SEED)
    ]


def main() -> None:
    parser = case_options(__doc__)
    parser.add_argument("--seeds", type=int, nargs="+", default=list(range(5)))
    parser.add_argument("--cap", type=float, default=2.0, help="seconds for each run")
    parser.add_argument("--family", action="store_true", help="add trajopt's other planners")
    parser.add_argument("--scenes", type=int, default=0, help="generated ones, in place of TPCAP")
    options = parser.parse_args()
    cases, cap = _generated(options.scenes) or _public(options.cases), options.cap
    planners = [name for name in PLANNERS if name != "geometric"] if options.family else [OURS]
    seconds: dict[str, list[float]] = {name: [] for name in (*planners, *PEERS)}
    for planner in planners:
        our_seconds(planner, cases[0], 0, cap)  # compiles it
    for seed in with_progress(options.seeds):
        for planner in planners:
            seconds[planner] += [our_seconds(planner, case, seed, cap) for case in cases]
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            for name, listed in process.submit(ompl_seconds, cases, seed, cap).result().items():
                seconds[name] += listed

    labels = {name: f"OMPL {name}" if name in PEERS else f"trajopt `{name}`" for name in seconds}
    print_table(
        ("Planner", f"Solved in {cap:g} s", "Median CPU (ms)", "Cases with a failure"),
        (_row(labels[name], listed, cases) for name, listed in seconds.items()),
    )


if __name__ == "__main__":
    main()
