"""The report's sections on the problem, its assumptions, its symbols and its model."""

from trajopt.costs import Comfort
from trajopt.figures import FIGURES
from trajopt.motion.metrics import size_ratio
from trajopt.report import equations
from trajopt.report.document import Document
from trajopt.result import Result
from trajopt.scene.goals import PoseGoal, SlotChoice
from trajopt.studies.labels import cost_label
from trajopt.tables.table import Table, assemble, words
from trajopt.tables.text import Math, given
from trajopt.vehicles.model import controls_of, states_of
from trajopt.wording import quantity, say


def describe_problem(document: Document, result: Result, tables: dict[str, Table]) -> None:
    """Write the section on the task, the scene and the vehicle."""
    goal = result.problem.scenario.goal
    document.section("problem")
    if isinstance(goal, PoseGoal):
        document.say("task.passing" if goal.speed else "task.pose")
    elif isinstance(goal, SlotChoice):
        document.say("task.choice", count=len(goal.options))
    else:
        document.say("task.slot", kind=say(f"slot_kind.{goal.slot.kind}", document.lang).lower())
    if result.problem.scenario.start_slot:
        document.say("task.leaving")
    if "waypoints" in tables:
        document.say("task.waypoints")
    document.figure("scene", FIGURES["scene"], result)
    document.table(tables["scene"], _compact(tables["scene"]))
    if "waypoints" in tables:
        document.table(tables["waypoints"])
    document.end_paragraph()
    document.figure("vehicle", FIGURES["vehicle"], result)
    document.table(tables["vehicle"], _compact(tables["vehicle"]))
    if "outline" in tables:
        document.table(tables["outline"], tables["outline"].folded())
    document.table(tables["handling"])


def state_assumptions(document: Document, result: Result) -> None:
    """Write the assumptions that apply to this problem, and the table of symbols."""
    scenario, layout = result.problem.scenario, result.problem.layout
    car = scenario.car
    # A box that only looks like a car has a size of its own.
    neighbours = layout is not None and layout.neighbours == "cars"
    shifting = "pausing" if car.gear_change_time else "shifting"
    applies = {
        "plane": True,
        "rear_steering" if car.rear_steering_ratio else "bicycle": True,
        "body" if car.outline is None else "outline": True,
        "known": True,
        "smooth" if equations.has_jerk(result) else "stepping": True,
        "standstill" if car.steer_at_standstill else "rolling": True,
        shifting if car.can_reverse else "forward": True,
        "parked_cars": neighbours or any(slot.occupied for slot in scenario.slots),
        "axle_rules": bool(scenario.zones or scenario.lanes),
    }
    document.section("assumptions")
    document.subsection("assumed")
    document.say("assume.lead")
    entries = [
        document.words(f"assume.{name}", speed=car.creep_speed, pause=car.gear_change_time)
        for name in applies
        if applies[name]
    ]
    document.add("list", entries=entries)
    document.subsection("symbols")
    symbols = _symbols(result, document.lang)
    document.table(symbols, symbols.folded())


def state_model(document: Document, result: Result) -> None:
    """Write the equations: kinematics, cost and constraints."""
    cost, car = result.problem.cost, result.problem.scenario.car
    document.section("model")
    document.subsection("kinematics")
    document.equation(equations.kinematics(result))
    if car.rear_steering_ratio:
        document.say("equation.rear_steering")
    document.equation(equations.body(car))
    document.subsection("objective")
    if isinstance(cost, str):
        document.say("preset", preset=cost_label(cost, document.lang), name=cost)
    document.equation(equations.objective(result))
    _explain_terms(document, result)
    document.subsection("constraints")
    for equation in equations.constraints(result):
        document.equation(equation)


def _explain_terms(document: Document, result: Result) -> None:
    scenario, weights = result.problem.scenario, equations.weights_in_force(result)
    if "proximity" in weights:
        room, pace = (given(round(scale, 3)) for scale in Comfort.of(scenario))
        document.say("equation.proximity", room=room, pace=pace)
    if "offset" in weights:
        document.say("equation.offset")
        if (ratio := size_ratio(scenario.car)) < 1:
            document.say("equation.enlarged", factor=given(round(1 / ratio, 3)))


def _compact(table: Table) -> Table:
    """In two halves, if they fit side by side."""
    folded = table.folded()
    return folded if folded.text_size >= 8.5 else table


def _symbols(result: Result, lang: str) -> Table:
    scenario = result.problem.scenario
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
        **dict.fromkeys(("room", "pace"), "proximity" in weights),
        **dict.fromkeys(("along", "across", "askew"), "offset" in weights),
    }
    keys = [
        "report.symbol.position",
        *(f"signal.{name}" for name in (*signals, "yaw_rate", "yaw_acceleration")),
        *(f"signal.{name}" for name in ("s", "curvature", "clearance")),
        *(f"metric.{name}" for name in ("time", "length", "gear_changes", "cost")),
        *(f"report.symbol.{name}" for name in own if own[name]),
    ]
    named = [quantity(key, lang) for key in keys]
    filled = [
        words("symbols", lang, (Math(entry.symbol) for entry in named)),
        words("meaning", lang, (entry.name for entry in named)),
        words("units", lang, (entry.unit for entry in named)),
    ]
    return assemble("symbols", lang, filled)
