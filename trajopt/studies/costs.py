"""One problem under several costs."""

from collections.abc import Mapping, Sequence
from typing import TypeAlias, Unpack

from trajopt.costs import PRESETS
from trajopt.errors import ProblemError
from trajopt.files.columns import REQUIRED
from trajopt.problem.problem import Problem
from trajopt.studies.engine.jobs import Row, Variant, check_size
from trajopt.studies.engine.runner import Done, Engine, RunOptions, start
from trajopt.studies.rows import is_solved, tabulate
from trajopt.studies.study import Study
from trajopt.studies.warm_starts import solve_together
from trajopt.wording import bad_input

Weights: TypeAlias = str | Mapping[str, float]
GIVEN = "given-moves"  # the name of a row
MAX_COSTS = 40  # each is started from every other


def compare(
    problem: Problem,
    costs: Sequence[Weights] | Mapping[str, Weights] | None = None,
    **running: Unpack[RunOptions],
) -> Study:
    """Solve a problem under several costs, and give a row with every metric for each.

    Each cost also starts from the solutions of the others, so that none loses by a poor start.
    If the problem has `moves`, they are the first row, and the other rows are solved without them.

    Args:
        costs: Names of presets or tables of weights; a mapping gives them names of your own.
            By default the problem's own cost, and all the presets but `tpcap`.
        running: The keywords of `RunOptions`, such as `folder` and `workers`.

    Raises:
        ProblemError: A cost or a keyword is invalid, or there are more than 40 costs.
    """
    named = _named(problem, costs)
    check_size(len(named), "costs", MAX_COSTS, "rows")
    free = problem.without_moves()
    variants = [Variant.of(free, {"cost": cost}) for cost in named.values()]
    if problem.moves:
        named, variants = {GIVEN: problem.cost, **named}, [Variant.of(problem, {}), *variants]
    for variant in variants:
        if variant.fault:
            raise ProblemError(variant.fault)
    with start(running) as engine:
        everyone = range(len(variants))
        best = solve_together(engine, variants, lambda one: (i for i in everyone if i != one))
        labels = [{"cost": name} for name in named]
        rows = tabulate(labels, [done.row for done in best], without=["objective"])
        weights = {name: v.problem.weights for name, v in zip(named, variants, strict=True)}
        weights.pop(GIVEN, None)  # they aim at nothing
        details = curves_of(engine, best)
        settings = {"weights": weights, "own_terms": list(engine.own.terms)}
        study = Study("costs", (problem,), ("cost",), rows, [], details, settings)
        return engine.finish(study, exported=best)


def curves_of(engine: Engine, best: Sequence[Done]) -> list[Row]:
    """Give what figures show of each job's trajectory, to a hundredth of a millimetre."""
    found = (engine.trajectory(key) if is_solved(row) else None for key, row in best)
    return [{n: getattr(t, n).round(5).tolist() for n in REQUIRED} if t else {} for t in found]


def cost_name(cost: Weights) -> str:
    """Name a cost as it is typed: `min-time`, or `time=1+steering=2`."""
    if not isinstance(cost, Mapping):
        return str(cost)
    return "+".join(f"{term}={weight}".removesuffix(".0") for term, weight in cost.items())


def _named(
    problem: Problem, costs: Sequence[Weights] | Mapping[str, Weights] | None
) -> Mapping[str, Weights]:
    if costs is None:
        costs = [*(name for name in PRESETS if name != "tpcap"), problem.cost]
    if isinstance(costs, str) or not costs:
        raise bad_input("running.costs_form", "costs")
    if isinstance(costs, Mapping):
        return {str(name): cost for name, cost in costs.items()}
    return {cost_name(cost): cost for cost in costs}
