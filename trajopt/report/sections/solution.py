"""What one problem's solve found."""

import math

from trajopt.figures import FIGURES
from trajopt.markup.table import Table
from trajopt.markup.text import Line, fixed, given, rounded
from trajopt.quantities import speed_text
from trajopt.report.document import Document
from trajopt.report.sections.choice import present_choice
from trajopt.result import Result
from trajopt.tables.motion import round_step, trajectory_table
from trajopt.tables.results import cost_parts, term_name, total_cost
from trajopt.wording import say

EXCERPT_STEPS = 20


def present_solution(
    document: Document, result: Result, tables: dict[str, Table], in_detail: bool = True
) -> None:
    """Write the subsections on the trajectory and, `in_detail`, on how it was found."""
    if result.ranking:
        present_choice(document, result, tables["ranking"])
    document.subsection("trajectory")
    if result.obstruction is not None:
        document.say("obstruction.proved", reason=result.obstruction.describe(document.lang))
        document.figure("obstruction", FIGURES["search"], result)
    elif result.message:
        key, planner = how_solved(result, document.lang)
        document.say(key, planner=planner)
        if result.problem.optimize or result.trajectory is None:  # or the status has said it all
            document.say("solution.message", message=result.message)
    if result.trajectory is not None:
        _path(document, result, tables)
        _signals(document, result, tables, in_detail)
    if result.search is not None and (in_detail or result.trajectory is None):
        _effort(document, result)


def how_solved(result: Result, lang: str) -> tuple[str, str]:
    """Give the wording's key for how the result came about, and the planner's name."""
    status: str = result.status
    chosen = [candidate.origin for candidate in result.candidates if candidate.outcome == "chosen"]
    if result.problem.moves:
        status = "moves" if result.trajectory else "moves_rejected"
    elif result.trajectory and result.search is None:
        status = "parked"
    elif status == "verified" and chosen == ["given"]:
        status = "given"
    return f"status.{status}", say(f"planner.{result.problem.planner}", lang)


def headline_key(result: Result) -> str:
    """Give the wording's key for the `headline`. A vehicle parks only in a slot."""
    return "solution.parks" if result.scenario.goal.slots else "solution.arrives"


def headline(result: Result) -> dict[str, Line]:
    """Give the time, the length, the bending and the cost, for a sentence."""
    values = {name: rounded(result.metrics[name]) for name in ("time", "length", "bending")}
    return {**values, "cost": rounded(total_cost(result))}


def clearances(result: Result) -> dict[str, Line]:
    """Give the least clearance and the one required there, for a sentence."""
    assert result.verdict is not None
    return {
        "least": rounded(result.metrics["clearance"]),
        "wanted": given(result.verdict["clearance"].limit),
    }


def _path(document: Document, result: Result, tables: dict[str, Table]) -> None:
    metrics = {name: value or 0 for name, value in result.metrics.items()}
    if metrics["length"]:  # the whole route is in this figure, so the next needs only its close-up
        route = document.add_figure("speed", FIGURES["speed"], result)
        document.say(headline_key(result), **headline(result))
        speeds = metrics["peak_speed"], metrics["length"] / metrics["time"]
        peak, mean = (speed_text(result.scenario.car, v, "#.4g") for v in speeds)
        document.say("found.speed", route, peak=peak, mean=mean)
    path = document.add_figure("path", FIGURES["path"], result, close=True)
    if result.metrics["clearance"] is None:
        document.say("found.open", path)
    else:
        document.say("solution.clearance", path, **clearances(result))
    document.end_paragraph()
    if result.scenario.movers:
        for name in ("snapshots", "distance-time"):
            document.figure(name, FIGURES[name], result)
        document.end_paragraph()
    if not metrics["length"]:
        return
    phases = document.add_table(tables["phases"])
    reverse, forward = metrics["reverse"], metrics["length"] - metrics["reverse"]
    if count := int(metrics["gear_changes"]):
        moves = document.add_figure("moves", FIGURES["moves"], result) if count > 1 else None
        document.say(
            "found.moves", phases, moves, forward=forward, reverse=reverse, count=count + 1
        )
    else:
        document.say("found.reverse" if reverse > forward else "found.forward", phases)
    parts = cost_parts(result)
    largest = max(parts, key=parts.__getitem__)
    name = term_name(largest, document.lang)
    share = fixed(100 * parts[largest] / total_cost(result) if parts[largest] else None, 1)
    document.say("found.cost", document.add_table(tables["cost"]), term=name, share=share)
    if found := result.gap:
        key = "found.wide_gap" if found.is_wide else "found.gap"
        document.say(key, bound=rounded(found.bound), percent=fixed(found.percent, 1))


def _signals(document: Document, result: Result, tables: dict[str, Table], in_detail: bool) -> None:
    assert result.trajectory is not None and result.verdict is not None
    car, metrics = result.scenario.car, result.metrics
    step = round_step(result.trajectory.duration, EXCERPT_STEPS)
    excerpt = trajectory_table(car, result.trajectory, document.lang, step)
    angles = {"steering": "steering", "rate": "steering_rate", "yaw": "yaw_rate"}
    document.subsection("signals")
    document.say(
        "found.signals",
        document.add_figure("all-signals", FIGURES["all-signals"], result),
        document.add_table(tables["trajectory"], excerpt),
        lock=math.degrees(car.max_steering),
        fastest=math.degrees(car.max_steering_rate),
        acceleration=rounded(result.verdict["acceleration"].worst),
        most_acceleration=given(car.max_acceleration),
        braking=rounded(result.verdict["deceleration"].worst),
        most_braking=given(car.max_deceleration),
        **{key: math.degrees(metrics[f"peak_{name}"] or 0) for key, name in angles.items()},
    )
    if in_detail and metrics["clearance"] is not None:
        figure = document.add_figure("clearance", FIGURES["clearance"], result)
        document.say("found.tightest", figure, time=fixed(result.verdict["clearance"].time, 2))


def _effort(document: Document, result: Result) -> None:
    document.subsection("effort")
    counts = dict.fromkeys(("search", "optimize", "banded", "ipopt"), 0) | result.iterations
    explored = document.add_figure("search", FIGURES["search"], result)
    key = "effort_both" if counts["banded"] else "effort_ipopt" if counts["ipopt"] else "effort"
    document.say(f"found.{key if counts['optimize'] else 'search'}", explored, **counts)
    if result.ranking:
        document.say("solution.all_slots")
    if result.status == "verified" and result.path is not None:
        figure = document.add_figure("warm-start", FIGURES["warm-start"], result, close=True)
        lengths = {"before": rounded(result.path.length), "after": headline(result)["length"]}
        document.say("found.warm_start", figure, **lengths)
    if result.convergence is not None and len(steps := result.convergence.solve):
        solves = len(set(steps.tolist()))
        document.say(
            "found.convergence",
            document.add_figure("convergence", FIGURES["convergence"], result),
            solves=solves,
            violation=rounded(float(result.convergence.infeasibility[-1]), 2),
        )
    if final := result.optimizer and result.optimizer.final:
        sizes = {name: getattr(final, name) for name in ("intervals", "variables", "constraints")}
        key = "found.final" if final.solved else "found.final_failed"
        document.say(key, iterations=final.iterations, status=final.status, **sizes)
