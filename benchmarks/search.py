"""Time to a first path on the TPCAP cases, against OMPL on the Reeds-Shepp space."""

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
    Target,
    case_file,
    case_options,
    print_table,
    print_targets,
    with_progress,
)
from trajopt.collision.distance import NO_EDGE, nearest_edge
from trajopt.collision.world import Body, World, build_world, local_pose
from trajopt.costs import Cost
from trajopt.geometry import Array, Pose, wrap
from trajopt.planning import PLANNERS, search
from trajopt.scene.scenario import Scenario

CHECK_STEP = 0.05  # m
MARGIN = 8.0  # m; OMPL samples this far around the start and the goal
OURS, SOONER = "rrt-star", 3


class Peer(NamedTuple):
    planner: str
    reach: float | None = None
    from_goal: bool = False


DEFAULTS = {name: Peer(name) for name in ("RRTstar", "RRTConnect", "BITstar")}
TUNED = {
    "RRTConnect, 1 m range": Peer("RRTConnect", reach=1.0),
    "RRTstar from the goal": Peer("RRTstar", from_goal=True),
}
PEERS = DEFAULTS | TUNED


@numba.njit
def _is_free(x: float, y: float, theta: float, body: Array, edges: Array, boxes: Array) -> bool:
    """Our own collision test. It takes plain arrays, which numba unpacks fastest."""
    world = World(Body(body[0], body[1], body[2]), edges, boxes, False)
    return nearest_edge(world, Pose(x, y, theta), 1e-9)[1] == NO_EDGE


def _ompl_setup(scenario: Scenario, peer: Peer) -> geometric.SimpleSetup:
    ends = np.array([local_pose(scenario, pose) for pose in (scenario.start, scenario.goal_pose)])
    space, bounds = base.ReedsSheppStateSpace(scenario.car.turning_radius), base.RealVectorBounds(2)
    for axis in range(2):
        bounds.setLow(axis, ends[:, axis].min() - MARGIN)
        bounds.setHigh(axis, ends[:, axis].max() + MARGIN)
    space.setBounds(bounds)
    setup, world = geometric.SimpleSetup(space), build_world(scenario)
    body, edges, boxes = np.array(world.body), world.edges, world.boxes
    _is_free(0.0, 0.0, 0.0, body, edges, boxes)  # compiles it
    setup.setStateValidityChecker(
        lambda state: _is_free(state.getX(), state.getY(), state.getYaw(), body, edges, boxes)
    )
    information = setup.getSpaceInformation()
    information.setStateValidityCheckingResolution(CHECK_STEP / space.getMaximumExtent())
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
        planner.setRange(peer.reach)
    setup.setPlanner(planner)
    setup.setup()
    return setup


def ompl_seconds(cases: list[int], seed: int, cap: float) -> dict[str, list[float]]:
    """For each peer and case, infinite on failure. OMPL takes one seed in a process's life."""
    util.setLogLevel(util.LOG_ERROR)
    util.RNG.setSeed(seed + 1)  # it refuses 0
    seconds: dict[str, list[float]] = {name: [] for name in PEERS}
    for case in cases:
        scenario = trajopt.load(case_file(case)).scenario
        for name, peer in PEERS.items():
            setup = _ompl_setup(scenario, peer)
            began = time.perf_counter()
            setup.solve(cap)
            spent = time.perf_counter() - began
            seconds[name].append(spent if setup.haveExactSolutionPath() else math.inf)
    return seconds


def our_seconds(planner: str, case: int, seed: int, cap: float) -> float:
    problem = trajopt.load(case_file(case), {"planner": planner, "seed": seed, "effort": "quick"})
    found = search(problem.scenario, Cost(problem.weights), problem)
    return float(found.progress[0, 1]) if found.paths and found.progress[0, 1] <= cap else math.inf


def _row(name: str, seconds: list[float], cases: list[int]) -> tuple[object, ...]:
    missed = sorted({case for case, s in zip(itertools.cycle(cases), seconds) if math.isinf(s)})
    median = statistics.median(seconds)
    solved = f"{np.isfinite(seconds).sum()} of {len(seconds)}"
    shown = f"{1000 * median:.2f}" if math.isfinite(median) else "most fail"
    return name, solved, shown, " ".join(map(str, missed))


def main() -> None:
    parser = case_options(__doc__)
    parser.add_argument("--seeds", type=int, nargs="+", default=list(range(5)))
    parser.add_argument("--cap", type=float, default=2.0, help="seconds for each run")
    parser.add_argument("--family", action="store_true", help="add trajopt's other planners")
    options = parser.parse_args()
    cases, cap = options.cases, options.cap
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
        ("Planner", f"Solved in {cap:g} s", "Median (ms)", "Cases with a failure"),
        (_row(labels[name], listed, cases) for name, listed in seconds.items()),
    )
    solved = np.isfinite(seconds[OURS])
    targets = [Target("First paths", "all", f"{solved.sum()} of {len(solved)}", solved.all())]
    for name in TUNED:
        ratio = statistics.median(seconds[name]) / statistics.median(seconds[OURS])
        wanted, measured = f"{SOONER} times sooner", f"{ratio:.1f} times"
        targets.append(Target(f"Median against {name}", wanted, measured, ratio >= SOONER))
    print_targets(targets)


if __name__ == "__main__":
    main()
