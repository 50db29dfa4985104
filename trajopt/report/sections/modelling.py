"""The report's sections on the problem, its assumptions, its symbols and its model."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

from trajopt.core.equation import Equation
from trajopt.core.verdict import OWN
from trajopt.costs import ZONE_PENALTY, Comfort, terms_in
from trajopt.figures import FIGURES
from trajopt.markup.blocks import (
    NumberedList,
)
from trajopt.markup.table import Table
from trajopt.markup.text import Line, Math, Piece, given
from trajopt.motion.metrics import size_ratio
from trajopt.quantities import quantity, speed_text
from trajopt.report import equations
from trajopt.report.document import Document
from trajopt.result import Result
from trajopt.scene.goals import PoseGoal, SlotChoice
from trajopt.scene.region import RegionGoal
from trajopt.studies.labels import cost_label
from trajopt.tables.columns import assemble, words
from trajopt.tables.lists import LISTS
from trajopt.vehicles.car import Car
from trajopt.vehicles.model import controls_of, states_of
from trajopt.wording import say

Entry = TypeVar("Entry")


def describe_task(document: Document, result: Result, tables: dict[str, Table], draw: bool) -> None:
    """Write the paragraph on the task and the scene. Without `draw`, the scene has no figure."""
    scenario, goal = result.scenario, result.scenario.goal
    if result.problem.ends_with_its_moves:
        document.say("task.moves")
    elif isinstance(goal, RegionGoal):
        document.say("task.region_passing" if goal.speed or goal.any_speed else "task.region")
    elif isinstance(goal, PoseGoal):
        passing = "any_speed" if goal.any_speed else "passing" if goal.speed else "pose"
        document.say(f"task.{passing}")
    elif isinstance(goal, SlotChoice):
        document.say("task.choice", count=len(goal.options))
    else:
        document.say("task.slot", kind=say(f"slot_kind.{goal.slot.kind}", document.lang).lower())
    if result.scenario.start_slot:
        document.say("task.leaving")
    if result.problem.start.any_heading:
        document.say("task.any_heading")
    if scenario.has_window:
        document.say("task.window")
    if "waypoints" in tables:
        document.say("task.waypoints")
    shown = document.add_figure("scene", FIGURES["scene"], result) if draw else None
    if isinstance(goal, PoseGoal | SlotChoice):
        key, sizes = "found.scene", {"x": scenario.start.x, "y": scenario.start.y}
    else:
        key, sizes = "found.slot", {"length": goal.slot.length, "width": goal.slot.width}
    document.say(key, shown, **_as_given(clearance=scenario.clearance, **sizes))
    defer_scene(document, tables)
    document.end_paragraph()


def defer_scene(document: Document, tables: dict[str, Table]) -> None:
    """Keep the tables of a scene's data for the appendix."""
    document.defer(tables["scene"], _compact(tables["scene"]))
    for name in filter(tables.get, LISTS):
        document.defer(tables[name])


def describe_vehicle(document: Document, result: Result, tables: dict[str, Table]) -> None:
    """Write the paragraph on the vehicle."""
    car = result.scenario.car
    document.say(
        "found.tractor" if car.trailers else "found.vehicle",
        document.add_figure("vehicle", FIGURES["vehicle"], result),
        document.add_table(tables["vehicle"], _compact(tables["vehicle"])),
        **_as_given(length=car.length, width=car.width, wheelbase=car.wheelbase),
        lock=given(math.degrees(car.max_steering)),
    )
    if "trailers" in tables:
        document.table(tables["trailers"], length=given(car.overall_length))
    if "outline" in tables:
        document.table(tables["outline"], tables["outline"].folded())
    document.end_paragraph()


def state_assumptions(document: Document, *results: Result) -> None:
    """Write the assumptions that apply to these problems, and the table of symbols."""
    document.section("assumptions")
    document.subsection("assumed")
    document.say("assume.lead")
    entries = [
        (*line, *document.words("refs", labels=document.cases(only))) if only else line
        for line, only in _merged(_assumptions(document, result) for result in results)
    ]
    document.add(NumberedList(entries))
    document.subsection("symbols")
    keys = [key for key, _ in _merged(map(_symbol_keys, results))]
    symbols = _symbols(keys, results[0].problem.scenario.car, document.lang)
    document.table(symbols, symbols.folded())


def _assumptions(document: Document, result: Result) -> list[tuple[Piece, ...]]:
    scenario, layout = result.scenario, result.problem.layout
    car = scenario.car
    # A box that only looks like a car has a size of its own.
    neighbours = layout is not None and layout.neighbours == "cars"
    shifting = "pausing" if car.gear_change_time else "shifting"
    creep = speed_text(car, car.creep_speed)
    applies = {
        "plane": True,
        "rear_steering" if car.rear_steering_ratio else "bicycle": True,
        "body" if car.outline is None else "outline": True,
        "trailers": bool(car.trailers),
        "timetables" if scenario.movers else "known": not result.problem.traffic,
        "traffic": bool(result.problem.traffic),
        "smooth" if equations.has_jerk(result) else "stepping": True,
        "standstill" if car.steer_at_standstill else "rolling": True,
        shifting
        if len(car.speed_limits) == 2
        else "forward"
        if car.can_advance
        else "backward": True,
        "parked_cars": neighbours or any(slot.occupied for slot in scenario.slots),
        "empty_slots": sum(not slot.occupied for slot in scenario.slots) > 1,
        "zones": any(not zone.on_axle for zone in scenario.zones),
        "axle_zones": any(zone.on_axle for zone in scenario.zones),
        "lanes": bool(scenario.lanes),
    }
    return [
        document.words(f"assume.{name}", speed=creep, pause=given(car.gear_change_time))
        for name in applies
        if applies[name]
    ]


def state_model(document: Document, *results: Result) -> None:
    """Write the equations: kinematics, cost and constraints. Each stands once."""
    cars = [result.scenario.car for result in results]
    document.section("model")
    document.subsection("kinematics")
    _state(document, ([equations.no_slip(car)] for car in cars))
    if any(car.rear_steering_ratio for car in cars):
        document.say("equation.rear_steering")
    _state(document, map(equations.kinematics, results))
    _state(document, map(equations.bodies, cars))
    document.subsection("objective")
    for equation, only in _merged([equations.objective(result)] for result in results):
        result = results[only[0] - 1 if only else 0]
        if only:
            document.say("only", cases=document.cases(only))
        if isinstance(cost := result.problem.cost, str):
            document.say("preset", preset=cost_label(cost, document.lang))
        document.equation(equation)
        _explain_terms(document, result)
        document.end_paragraph()
    _state_own(document, results, _own_terms)
    document.subsection("constraints")
    _state(document, map(equations.constraints, results))
    _state_own(document, results, _own_constraints)


def _state(document: Document, each: Iterable[Iterable[Equation]]) -> None:
    for equation, only in _merged(each):
        if only:
            document.say("only", cases=document.cases(only))
        document.equation(equation)


def _own_terms(result: Result) -> Iterator[tuple[str, str, str, str]]:
    for number, name in enumerate(result.own_terms, 1):
        symbol, formula = equations.own_symbol(number), result.formulas.get(name, "")
        yield "own_term", name, symbol, formula and f"{symbol} = {formula}"


def _own_constraints(result: Result) -> Iterator[tuple[str, str, str, str]]:
    for name in result.own_constraints:
        formula = result.formulas.get(OWN + name, "")
        yield "own_constraint", name, "", formula and rf"{formula} \ge 0"


def _state_own(
    document: Document,
    results: Sequence[Result],
    own: Callable[[Result], Iterable[tuple[str, str, str, str]]],
) -> None:
    """Write the user's own formulas. `own` gives each one's kind, name, symbol and equation."""
    for (kind, name, symbol, line), only in _merged(map(own, results)):
        if only:
            document.say("only", cases=document.cases(only))
        if line:
            document.equation(Equation(kind, (line,)), name=name)
        else:
            document.say(f"equation.{kind}.unprinted", name=name, symbol=Math(symbol))


def _merged(each: Iterable[Iterable[Entry]]) -> list[tuple[Entry, list[int]]]:
    """Join the problems' entries, in their order. One that some lack has the others' numbers."""
    lists = list(map(list, each))
    merged: list[Entry] = []
    for entries in lists:
        for index, entry in enumerate(entries):
            if entry not in merged:
                following = (merged.index(later) for later in entries[index:] if later in merged)
                merged.insert(next(following, len(merged)), entry)
    owners = ([n for n, entries in enumerate(lists, 1) if entry in entries] for entry in merged)
    return [(e, only * (len(only) < len(lists))) for e, only in zip(merged, owners, strict=True)]


def _as_given(**values: float) -> dict[str, Line]:
    return {name: given(value) for name, value in values.items()}


def _explain_terms(document: Document, result: Result) -> None:
    scenario, weights = result.scenario, equations.weights_in_force(result)
    if "bending" in weights:
        document.say("equation.bending")
    if "proximity" in weights:
        room, pace = Comfort.of(scenario)
        pace = speed_text(scenario.car, pace)
        document.say("equation.proximity", room=given(round(room, 3)), pace=pace)
        if scenario.movers:
            document.say("equation.mover_proximity")
    if ZONE_PENALTY in weights:
        document.say("equation.zone_penalty")
    if "offset" in weights:
        document.say("equation.offset")
        if scenario.car.trailers:
            document.say("equation.mean_offset")
        if (ratio := size_ratio(scenario.car)) < 1:
            document.say("equation.enlarged", factor=given(round(1 / ratio, 3)))


def _compact(table: Table) -> Table:
    """In two halves, if they fit side by side."""
    folded = table.folded()
    return folded if folded.text_size >= 8.5 else table


def _symbol_keys(result: Result) -> list[str]:
    scenario = result.scenario
    car, smooth = scenario.car, equations.has_jerk(result)
    channels = (*states_of(car.model, smooth), *controls_of(smooth))
    signals = ["t", *(name for name, _, _ in channels if name not in ("x", "y"))]
    weights = equations.weights_in_force(result)
    own = {
        "pose": True,
        "body": True,
        "outline": car.outline is not None,
        "rear_steering": bool(car.rear_steering_ratio),
        "obstacle": bool(scenario.solids),
        "ground": scenario.boundary is not None,
        "slot": bool(scenario.goal.slots),
        "zone": bool(scenario.zones),
        "lane": bool(scenario.lanes),
        "required": bool(scenario.solids) or scenario.boundary is not None,
        **dict.fromkeys(("room", "pace"), "proximity" in weights),
        **dict.fromkeys(("along", "across", "askew"), "offset" in weights),
    }
    return [
        "report.symbol.position",
        *(f"signal.{name}" for name in (*signals, "yaw_rate", "yaw_acceleration")),
        *(f"signal.{name}" for name in ("s", "curvature", "clearance")),
        *(f"metric.{name}" for name in (*terms_in("headline"), "cost")),
        *(f"report.symbol.{name}" for name in own if own[name]),
    ]


def _symbols(keys: list[str], car: Car, lang: str) -> Table:
    named = [quantity(key, lang, car) for key in keys]
    filled = [
        words("symbols", lang, (Math(entry.symbol) for entry in named)),
        words("meaning", lang, (entry.name for entry in named)),
        words("units", lang, (entry.unit for entry in named)),
    ]
    return assemble("symbols", lang, filled)
