"""Switches off one heuristic at a time, and shows what that does to cost and CPU time.

To measure another heuristic, add a line to `HEURISTICS`. Each line runs in a process of its own,
so it may also replace a constant or a kernel that is compiled in.
"""

import argparse
import contextlib
import importlib
import itertools
import math
import multiprocessing
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from typing import Any, NamedTuple
from unittest import mock

import numpy as np

import trajopt
from benchmarks import mix_scenes, movers, scenes, trailer_scenes
from benchmarks.fields import field
from benchmarks.harness import CASES, PROBLEMS, case_file, print_table, timed_solve, with_progress
from trajopt.core.formulas import Own
from trajopt.core.jit import kernel
from trajopt.costs import Cost
from trajopt.files.tpcap import read_case
from trajopt.optimization.strategy.retries import RETRIES
from trajopt.optimization.tuning import SCREEN
from trajopt.pipeline import compile_for
from trajopt.planning import search
from trajopt.planning.lattice.train.planner import TRIES
from trajopt.planning.space import NONE
from trajopt.studies.thresholds import loosen

SLOW_CASES, SLOW_VEHICLE = (7,), "three carts"
COSTS = ("careful", "min-time", "min-steering")  # the generated cars take them in turn
TIME_LIMIT = 15  # s
TIGHTNESS = 0.95  # of the gap beside a vehicle with trailers, which the clearance takes
SAME = 1e-3  # costs that differ by a smaller share count as equal
OTHER_FRAME = scenes.Frame(mirrored=True, turn=2.0)

Table = dict[str, Any]


class Outcome(NamedTuple):
    """The cost is infinite if the scene is lost."""

    cost: float
    seconds: float


def _solve(data: Table) -> Outcome:
    run = timed_solve(trajopt.Problem.from_data(data | {"time_limit": TIME_LIMIT}))
    return Outcome(run.cost, run.seconds)


def _path_length(data: Table) -> float:
    problem = trajopt.Problem.from_data(data)
    paths = search(problem.scenario, Cost(problem.weights), problem).paths
    return paths[0].length if paths else math.inf


def _search_in_two_frames(data: Table) -> Outcome:
    """The cost is the path's length. A scene is lost if turning and mirroring it changes that."""
    compile_for(trajopt.Problem.from_data(data))
    began = time.process_time()
    one, other = _path_length(data), _path_length(OTHER_FRAME.problem(data))
    return Outcome(one if abs(one - other) < SAME * one else math.inf, time.process_time() - began)


def _optimize_alone(data: Table) -> Outcome:
    """The optimizer gets no path to start from. The cost is the duration."""
    compile_for(problem := trajopt.Problem.from_data(data | {"time_limit": TIME_LIMIT}))
    began, duration = time.process_time(), math.inf
    with contextlib.suppress(trajopt.TrajoptError):
        duration = trajopt.optimize(problem).duration
    return Outcome(duration, time.process_time() - began)


def _loosen(data: Table) -> Outcome:
    """As a threshold study does: give a solved manoeuvre one more gear change to use."""
    problem = trajopt.Problem.from_data(data)
    donor = timed_solve(problem.with_fields({"layout.slot_length": 6.2})).result.trajectory
    began, quick = time.process_time(), problem.with_fields({"effort": "quick"})
    for length in [6.1, *np.arange(6.02, data["layout"]["slot_length"] - 1e-6, -0.01).tolist()]:
        donor = trajopt.optimize(quick.with_fields({"layout.slot_length": length}), donor)
    looser = problem.with_fields({"max_gear_changes": data["max_gear_changes"] + 1})
    found = loosen(looser, Own(), donor).trajectory
    return Outcome(found.duration if found else math.inf, time.process_time() - began)


def _short_slots(count: int, seed: int) -> Iterator[Table]:
    fields = {"cost": "min-time", "max_gear_changes": 2, "goal.centred": False, "seed": seed}
    for length in np.linspace(5.98, 6.02, 5).tolist():
        problem = trajopt.load(PROBLEMS / "parallel.toml", fields | {"layout.slot_length": length})
        yield problem.model_dump(exclude_unset=True)


def _cars(count: int, seed: int) -> Iterator[Table]:
    yield from (read_case(case_file(n)) | {"seed": seed} for n in CASES if n not in SLOW_CASES)
    for made, cost in zip(scenes.scenes(count, seed), itertools.cycle(COSTS)):
        yield made.data | {"cost": cost}


def _turned_cars(count: int, seed: int) -> Iterator[Table]:
    yield from (made.data | {"effort": "quick"} for made in scenes.scenes(3 * count, seed))


def _fields(count: int, seed: int) -> Iterator[Table]:
    yield from (field(number, seed) for number in range(count // 5))


def _yards(count: int, seed: int) -> Iterator[Table]:
    yield from (scenes.yard(number, seed) for number in range(count // 3))


def _lorry_yards(count: int, seed: int) -> Iterator[Table]:
    random = np.random.default_rng(seed)
    for half, end, side in random.uniform(
        (2.25, 25, 19), (3.25, 100, 24), (count // 5, 3)
    ).tolist():
        lane = [(end, half), (0, half), (0, -half), (end, -half)]
        square = [(end + x * side, y * side / 2) for x, y in ((0, -1), (1, -1), (1, 1), (0, 1))]
        yield {
            "clearance": 0.3,
            "vehicle": {"like": "articulated-lorry"},
            "start": {"x": 13, "y": 0, "heading_deg": 0},
            "goal": {"x": 7, "y": 0, "heading_deg": 180},
            "boundary": lane + square,
        }


def _few_cars(count: int, seed: int) -> Iterator[Table]:
    yield from (made.data | {"cost": "min-time"} for made in scenes.scenes(count // 3, seed))


def _free_starts(count: int, seed: int) -> Iterator[Table]:
    for data in _few_cars(count, seed):
        yield data | {"start": data["start"] | {"heading_deg": "any"}}


def _lane_lines(count: int, seed: int) -> Iterator[Table]:
    for name in ("turn-1", "turn-3f", "turn-3g", "turn-3fg"):
        problem = trajopt.load(PROBLEMS / "u-turn" / f"{name}.toml", {"seed": seed})
        yield problem.model_dump(exclude_unset=True)


def _mixes(count: int, seed: int) -> Iterator[Table]:
    yield from (mix.data for mix in mix_scenes.mixes(count * 2 // 3, seed))


def _towing(count: int, seed: int, tightness: float = 0.0) -> Iterator[Table]:
    made = trailer_scenes.scenes(count, seed, tightness)
    yield from (scene.data for scene in made if scene.vehicle != SLOW_VEHICLE)


def _trailers(count: int, seed: int) -> Iterator[Table]:
    yield from _towing(count // 4, seed)
    made = mix_scenes.mixes(count // 2, seed)
    yield from (mix.data for mix in made if "trailers" in mix.features)


def _tight_trailers(count: int, seed: int) -> Iterator[Table]:
    """Only those in which the first try finds no path, as the others never come to a retry."""
    first = {"usual": TRIES["usual"]}
    brief = {"search": {"improving_iterations": 0}}
    with mock.patch.dict(TRIES, first, clear=True):
        made = list(_towing(2 * count, seed, TIGHTNESS))
        hard = [data for data in made if _path_length(data | brief) == math.inf]
    yield from hard


def _movers(count: int, seed: int) -> Iterator[Table]:
    """Only the kinds of scene in which the car may have to move aside."""
    made = (movers.scene(number, seed) for number in range(count * 2 // 3))
    yield from (data for data in made if data["name"] in ("oncoming", "mixed"))


class Suite(NamedTuple):
    """Scenes, which are made from a count and a seed, and how each is measured."""

    name: str
    scenes: Callable[[int, int], Iterator[Table]]
    measure: Callable[[Table], Outcome] = _solve


CARS, TURNED = Suite("cars", _cars), Suite("turned cars", _turned_cars, _search_in_two_frames)
TRAILERS, TIGHT = Suite("trailers", _trailers), Suite("tight trailers", _tight_trailers)
MOVERS, MIXES = Suite("movers", _movers), Suite("mixes", _mixes)
FIELDS, FREE = Suite("fields", _fields), Suite("free starts", _free_starts)
TURNS, YARDS = Suite("U-turns", _lane_lines), Suite("yards", _yards)
OF_TRY = {"usual": TRAILERS, "spread": Suite("lorry yards", _lorry_yards)}
SLOTS = Suite("short slots", _short_slots, _loosen)
COLD = Suite("cold starts", _few_cars, _optimize_alone)


@kernel
def _never(*_: object) -> bool:
    return False


@kernel
def _no_node(*_: object) -> int:
    return NONE


class Heuristic(NamedTuple):
    """The name in `trajopt` behind a heuristic, and the value that switches it off."""

    suite: Suite
    target: str
    value: object


def _without(table: Table, name: str) -> Table:
    return {key: value for key, value in table.items() if key != name}


SEARCH, OPTIMIZER = "planning.tuning", "optimization.tuning"
RRT_STAR, TRAIN, TIMED = "planning.rrt_star", "planning.lattice.train", "planning.lattice.timed"
VARIANTS = "optimization.strategy.gear_variants"
HEURISTICS = {
    "Restarts of RRT*": Heuristic(CARS, f"{SEARCH}.ENOUGH", 0),
    "One run in a plain scene": Heuristic(CARS, f"{SEARCH}.PLAIN", 0.0),
    "Stopping when two runs agree": Heuristic(CARS, f"{SEARCH}.AGREEMENT", -1.0),
    "Hybrid A*'s path in a hard scene": Heuristic(CARS, f"{SEARCH}.LATTICE_ITERATIONS", 1),
    "Hybrid A* with fewer gear changes": Heuristic(CARS, f"{SEARCH}.FEWER_CHANGES", {}),
    "Runs along other routes": Heuristic(FIELDS, "planning.routes.open_routes", lambda *_: ()),
    "The same with trailers": Heuristic(TRAILERS, "planning.routes.open_routes", lambda *_: ()),
    "Runs to each side of a penalty": Heuristic(TURNS, "planning.routes.goal_parts", lambda _: []),
    "Several start headings": Heuristic(FREE, "pipeline.start_headings.SEARCHES", {"normal": 1}),
    "Joining the other tree's root": Heuristic(CARS, f"{RRT_STAR}.run._join_root", _never),
    "Joining its nearest nodes": Heuristic(CARS, f"{RRT_STAR}.run._join_nearest", _never),
    "Escapes toward the other tree": Heuristic(YARDS, f"{SEARCH}.AIM_AFTER", ()),
    "Shortcuts": Heuristic(CARS, f"{SEARCH}.ATTEMPTS_PER_SEGMENT", 0),
    "Wider arcs in shortcuts": Heuristic(CARS, f"{SEARCH}.WIDEST", 1.0),
    "Tie-break in the path's cost": Heuristic(TURNED, "planning.space.TIE_BREAK", 0.0),
    "Nearly equal costs as equal": Heuristic(TURNED, "planning.space.CHEAPER", 1.0),
    "Lengths in whole ticks": Heuristic(TURNED, "planning.space.TICKS_PER_RADIUS", 1e15),
    "The oldest of equally near nodes": Heuristic(TURNED, f"{RRT_STAR}.tree.OLDEST_NEAREST", 0.0),
    "The oldest of equal escapes": Heuristic(TURNED, f"{RRT_STAR}.escape.OLDEST_FIRST", 0.0),
    "Joining the other root": Heuristic(TRAILERS, f"{TRAIN}.joining._other_root", _no_node),
    "Joining a partner": Heuristic(TRAILERS, f"{TRAIN}.joining._partner", _no_node),
    "Following on after a join": Heuristic(TRAILERS, f"{TRAIN}.joining.SETTLED", math.inf),
    "Shunning crowded areas": Heuristic(TRAILERS, f"{TRAIN}.planner.CROWDING", 0.0),
    **{
        f"The try `{name}`": Heuristic(
            OF_TRY.get(name, TIGHT), f"{TRAIN}.planner.TRIES", _without(TRIES, name)
        )
        for name in TRIES
    },
    "A price on changes of speed and lock": Heuristic(MOVERS, f"{TIMED}.NOTCH_COST", 0.0),
    "A longer estimate off the route": Heuristic(MOVERS, f"{TIMED}.OFF_ROUTE", 1.0),
    "Screening unlike paths first": Heuristic(CARS, f"{OPTIMIZER}.NOVELTY", 0.0),
    "Removing a phase by a penalty": Heuristic(CARS, f"{OPTIMIZER}.LONGEST_REMOVED", 0.0),
    "Fewer candidates for long manoeuvres": Heuristic(CARS, f"{OPTIMIZER}.FEW_PHASES", math.inf),
    "Refining like manoeuvres once": Heuristic(CARS, f"{OPTIMIZER}.SAME_LENGTH", 0.0),
    "Adding and removing phases": Heuristic(CARS, f"{OPTIMIZER}.WORTHWHILE", 1.0),
    "Two more or fewer phases in a shuffle": Heuristic(CARS, f"{OPTIMIZER}.SHUFFLE", math.inf),
    "Dropping idle phases": Heuristic(CARS, f"{OPTIMIZER}.IDLE", 0.0),
    "Uneven intervals in screening": Heuristic(CARS, f"{OPTIMIZER}.SCREEN_STRETCH", 1.0),
    "More candidates after many gear changes": Heuristic(
        CARS, f"{OPTIMIZER}.UNCERTAIN_CHANGES", math.inf
    ),
    "A wider view where room has a price": Heuristic(
        CARS, f"{OPTIMIZER}.ROOMY_HORIZON", SCREEN.horizon
    ),
    "A wider trust region on a long trip": Heuristic(FIELDS, f"{OPTIMIZER}.LONG_TRIP", math.inf),
    "Longer intervals on a long trip": Heuristic(FIELDS, f"{OPTIMIZER}.SHARE_OF_LONG_TRIP", 0.0),
    "A short move at either end": Heuristic(CARS, f"{VARIANTS}._with_short_move", lambda *_: None),
    "Undoing an overshoot": Heuristic(SLOTS, f"{VARIANTS}._overshoot", lambda *_: 0.0),
    "A second, exact search": Heuristic(TIGHT, "planning.lattice.train.rig.EXACT_JUMP", -1.0),
    "Other warm starts when the best fail": Heuristic(TIGHT, f"{OPTIMIZER}.MAX_RESCUES", 0),
    **{
        f"The retry `{retry.name}`": Heuristic(
            COLD if retry.name == "elastic mode" else MIXES,
            "optimization.strategy.retries.RETRIES",
            tuple(other for other in RETRIES if other != retry),
        )
        for retry in RETRIES
    },
}


def _switch_off(heuristic: Heuristic) -> None:
    """Replace the target, also in each module that has imported it."""
    home, _, name = f"trajopt.{heuristic.target}".rpartition(".")
    usual = getattr(importlib.import_module(home), name)
    for module in [module for key, module in sys.modules.items() if key.startswith("trajopt.")]:
        if vars(module).get(name) is usual:
            setattr(module, name, heuristic.value)


def _measure(suite: Suite, made: list[Table], without: str | None) -> list[Outcome]:
    if without:
        _switch_off(HEURISTICS[without])
    return [suite.measure(data) for data in made]


def _measure_apart(suite: Suite, made: list[Table], without: str | None) -> list[Outcome]:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(_measure, suite, made, without).result()


def _compare(outcomes: list[Outcome], usual: list[Outcome]) -> list[object]:
    pairs = list(zip(outcomes, usual, strict=True))
    rises = [new.cost / old.cost - 1 for new, old in pairs if new.cost + old.cost < math.inf]
    lost = sum(old.cost < new.cost == math.inf for new, old in pairs)
    won = sum(new.cost < old.cost == math.inf for new, old in pairs)
    dearer, cheaper = sum(r > SAME for r in rises), sum(r < -SAME for r in rises)
    costs = (f"{statistics.fmean(rises):+.2%}", f"{max(rises):+.1%}") if rises else ("", "")
    slowdown = statistics.geometric_mean([new.seconds / old.seconds for new, old in pairs] or [1])
    return [*costs, f"{dearer}, {cheaper}", f"{lost}, {won}", f"{slowdown:.2f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=60, help="sets the size of every suite")
    parser.add_argument("--seed", type=int, default=0, help="of the generators")
    parser.add_argument("--only", nargs="+", default=[""], help="parts of names, or suites")
    options = parser.parse_args()
    chosen = [
        name
        for name, heuristic in HEURISTICS.items()
        if any(word in name or word == heuristic.suite.name for word in options.only)
    ]
    made, usual, rows = {}, {}, []
    for name in with_progress(chosen):
        if (suite := HEURISTICS[name].suite) not in made:
            made[suite] = list(suite.scenes(options.count, options.seed))
            usual[suite] = _measure_apart(suite, made[suite], None)
        figures = _compare(_measure_apart(suite, made[suite], name), usual[suite])
        rows.append([name, f"{len(made[suite])} {suite.name}", *figures])
        print(*rows[-1], file=sys.stderr)
    header = ("Without", "Scenes", "Mean cost", "Worst", "Dearer, cheaper", "Lost, won")
    print_table((*header, "CPU time, times"), rows)


if __name__ == "__main__":
    main()
