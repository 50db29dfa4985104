"""The report's section on the algorithm, with the settings that this solve had."""

from trajopt.figures import FIGURES
from trajopt.optimization import tuning
from trajopt.planning.tuning import BUDGETS, CONNECTION_TRIES
from trajopt.report import equations
from trajopt.report.document import Document
from trajopt.result import Result
from trajopt.tables.text import given
from trajopt.verification.clearance import is_empty
from trajopt.wording import say

_SEARCH_STEPS = (
    *("plant", "loop", "turn", "draw", "extend", "extended", "rewire"),
    *("otherwise", "escape", "join", "restart", "lattice", "shorten", "finish"),
)


def explain_method(document: Document, *results: Result) -> None:
    """Write the section on the search, the optimizer and the verifier, once for all problems."""
    index = next((i for i, each in enumerate(results) if each.problem.optimize), 0)
    result, problem = results[index], results[index].problem
    document.section("method")
    if any(_settings(each) != _settings(result) for each in results):
        document.say("several.settings", case=document.cases([index + 1]))
    if problem.optimize:
        document.say("method.stages")
        if result.status == "verified" and result.search is not None and not result.cut_short:
            document.say("method.local")
        document.figure("method", FIGURES["method"], result)
    else:
        document.say("method.search_only")
    if any(each.ranking for each in results):
        document.say("method.choice")
    _search(document, result)
    if problem.optimize:
        _optimization(document, result)
    if problem.scenario.movers:
        document.say("method.movers")
    document.subsection("verifier")
    document.say("method.verifier")
    if not is_empty(problem.scenario):
        document.equation(equations.proof(problem.scenario.car))
    if any(each.problem.vehicle.trailers for each in results):
        document.say("method.trailer_proof")


def _settings(result: Result) -> object:
    problem = result.problem
    how = problem.planner, problem.effort, problem.optimize, problem.search
    return how, problem.scenario.car.can_reverse, equations.has_jerk(result)


def _search(document: Document, result: Result) -> None:
    problem = result.problem
    document.subsection("search")
    curves = say(f"planner.{'reeds-shepp' if problem.scenario.car.can_reverse else 'dubins'}", "en")
    document.say(
        f"planner.{'towing' if problem.vehicle.trailers else problem.planner}", curves=curves
    )
    if problem.planner != "rrt-star":
        return
    budget, improving = BUDGETS[problem.effort], problem.search.improving_iterations
    document.figure("search-chart", FIGURES["search-chart"], result)
    document.equation(equations.PATH_PRICE)
    document.algorithm(
        "search",
        [step for step in _SEARCH_STEPS if step not in ("restart", "lattice") or budget.runs > 1],
        runs=budget.runs,
        curves=curves,
        limit=problem.search.max_iterations,
        improving=budget.improving_iterations if improving is None else improving,
        bias=given(problem.search.goal_bias),
        tries=CONNECTION_TRIES,
        manoeuvres=budget.manoeuvres,
    )


def _optimization(document: Document, result: Result) -> None:
    scenario, budget = result.problem.scenario, tuning.BUDGETS[result.problem.effort]
    document.subsection("shooting")
    document.equation(equations.STAGES)
    document.say("method.held_jerk" if equations.has_jerk(result) else "method.held")
    document.equation(equations.SHOOTING)
    if scenario.car.trailers:
        document.say("method.hitches")
    document.end_paragraph()
    if not is_empty(scenario):
        document.equation(equations.CONTROL_POINTS)
        document.equation(equations.SEPARATION)
        document.figure("collision", FIGURES["collision"], result)
    if scenario.zones or scenario.lanes:
        document.say("method.places")
    document.subsection("screening")
    document.say("method.screening")
    steps = ["sort", "screen", "rounds", "lines", "solve", "until"]
    steps += ["simplify"] * bool(budget.simplified) + ["vary", "variants"] * bool(budget.varied)
    steps += ["refine", "verify", "rescue", "finish"]
    values = {name: getattr(budget, name) for name in ("simplified", "varied", "refined")}
    values["screened"] = budget.screened_in_doubt
    document.algorithm("screening", steps, **values)
