"""The report's section on the algorithm, with the settings that this solve had."""

from trajopt.bounds import CLOSED
from trajopt.core.diagnostics import OptimizerRun
from trajopt.figures import FIGURES
from trajopt.markup.text import given, rounded
from trajopt.optimization import control_points
from trajopt.optimization.constraints.dynamics import SHOOTING
from trajopt.optimization.constraints.lines import separation_equation
from trajopt.optimization.grid import durations_equation
from trajopt.planning.space import PATH_PRICE
from trajopt.planning.tuning import BUDGETS, CONNECTION_TRIES
from trajopt.report import equations
from trajopt.report.document import Document
from trajopt.result import Result
from trajopt.verification.proof import proof_equation
from trajopt.wording import say

_SEARCH_STEPS = (
    *("plant", "loop", "turn", "draw", "extend", "extended", "rewire"),
    *("otherwise", "escape", "join", "restart", "lattice", "routes", "shorten", "finish"),
)


def explain_method(document: Document, *results: Result) -> None:
    """Write the section on the search, the optimizer and the verifier, once for all problems."""
    index = next((i for i, each in enumerate(results) if each.optimizer), 0)
    result, problem = results[index], results[index].problem
    document.section("method")
    if any(_settings(each) != _settings(result) for each in results):
        document.say("several.settings", case=document.cases([index + 1]))
    if result.effort is None and result.search is not None:  # an older release does not say
        document.say("method.older", version=result.versions.get("trajopt", ""))
    elif result.search is None:
        document.say("method.moves" if problem.moves else "method.no_search")
    else:
        _stages(document, result, any(each.ranking for each in results))
    if result.optimizer and any(each.problem.scenario.movers for each in results):
        document.say("method.movers")
    document.subsection("verifier")
    document.say("method.verifier")
    if any(each.own_constraints for each in results):
        document.say("method.sampled")
    if not all(each.problem.scenario.is_empty for each in results):
        document.equation(proof_equation(bool(problem.scenario.car.rear_steering_ratio)))
    if any(each.problem.vehicle.trailers for each in results):
        document.say("method.trailer_proof")


def _settings(result: Result) -> object:
    problem, run = result.problem, result.optimizer
    how = problem.planner, problem.effort, problem.optimize, problem.search, problem.optimizer
    steps = run and (run.screened, run.varied, run.room, run.own_durations)
    return how, steps, len(problem.scenario.car.speed_limits) == 2, equations.has_jerk(result)


def _stages(document: Document, result: Result, chooses: bool) -> None:
    if result.problem.optimize:
        document.say("method.stages")
        if result.problem.effort == "thorough":
            document.say(f"method.{result.effort}_pass")
        if result.status == "verified" and not (result.cut_short or result.message):
            document.say("method.local" + "_towing" * bool(result.problem.vehicle.trailers))
        document.figure("method", FIGURES["method"], result)
    else:
        document.say("method.search_only")
    if chooses:
        document.say("method.choice")
    _search(document, result)
    if result.optimizer:
        _transcription(document, result, result.optimizer)
        _screening(document, result, result.optimizer)


def _search(document: Document, result: Result) -> None:
    problem = result.problem
    document.subsection("search")
    curves = say(
        f"planner.{'reeds-shepp' if len(problem.scenario.car.speed_limits) == 2 else 'dubins'}",
        "en",
    )
    document.say(
        f"planner.{'towing' if problem.vehicle.trailers else problem.planner}", curves=curves
    )
    if curves.startswith("Reeds") and not (
        problem.vehicle.trailers or problem.planner == "geometric"
    ):
        document.say("method.curves")
    if problem.waypoints:
        document.say("method.legs" + "_towing" * bool(problem.vehicle.trailers))
    if problem.planner != "rrt-star":
        return
    budget, improving = (
        BUDGETS[result.effort or problem.effort],
        problem.search.improving_iterations,
    )
    document.equation(PATH_PRICE)
    if "offset" in equations.weights_in_force(result):
        document.say("method.goal_price")
    left_out = ["restart", "lattice"] * (budget.runs == 1)
    left_out += ["routes"] * bool(problem.scenario.lanes or not budget.routes)
    document.algorithm(
        "search",
        [step for step in _SEARCH_STEPS if step not in left_out],
        routes=budget.routes,
        runs=budget.runs,
        curves=curves,
        limit=problem.search.max_iterations,
        improving=budget.improving_iterations if improving is None else improving,
        bias=given(problem.search.goal_bias),
        tries=CONNECTION_TRIES,
        manoeuvres=budget.manoeuvres,
    )


def _transcription(document: Document, result: Result, run: OptimizerRun) -> None:
    scenario = result.scenario
    document.subsection("shooting")
    document.equation(durations_equation(run.own_durations))
    document.say("method.held_jerk" if equations.has_jerk(result) else "method.held")
    document.equation(SHOOTING)
    if scenario.car.trailers:
        document.say("method.hitches")
    document.end_paragraph()
    if not scenario.is_empty:
        document.equation(control_points.EQUATION)
        document.equation(separation_equation(run.room))
        document.say("method.lines")
        document.figure("collision", FIGURES["collision"], result)
    if scenario.zones or scenario.lanes:
        document.say("method.places")


def _screening(document: Document, result: Result, run: OptimizerRun) -> None:
    solver = "banded" if result.iterations.get("banded") else "ipopt"
    document.subsection("screening")
    document.say("method.screening" if run.screened > 1 else "method.screening_one")
    document.say(f"method.solver.{solver}")
    if run.final:
        document.say("method.final", tolerance=rounded(run.final.tolerance))
    steps = ["sort", "screen", "rounds", "lines", "solve", "until"]
    steps += ["closed"] * (result.bound is not None and bool(run.varied))
    steps += ["vary", "variants"] * bool(run.varied)
    steps += ["refine", "verify", "rescue", "finish"]
    values = {name: getattr(run, name) for name in ("screened", "varied", "refined")}
    document.algorithm(
        "screening",
        steps,
        closed=given(100 * CLOSED),
        solver=document.words(f"solver.{solver}"),
        **values,
    )
