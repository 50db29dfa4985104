"""The tables of what a problem lists: its parameters, zones, waypoints and moves."""

import math

from trajopt.markup.table import Column, Table
from trajopt.markup.text import MISSING, Math, given
from trajopt.problem.problem import Problem
from trajopt.quantities import quantity
from trajopt.tables.columns import Filled, aligned, assemble, numbers, words
from trajopt.wording import say, shown_name


def parameter_table(problem: Problem, lang: str) -> Table:
    """List the parameters by their own names."""
    values = map(given, problem.parameters.values())
    filled = [words("parameter", lang, problem.parameters), numbers("value", lang, values)]
    return assemble("parameters", lang, filled)


def zone_table(problem: Problem, lang: str) -> Table:
    """List the zones, with a column for each rule that any of them has."""
    zones = problem.scenario.zones
    rules = {
        "max_speed": [zone.max_speed for zone in zones],
        "max_reverse_speed": [zone.max_reverse_speed for zone in zones],
        "max_steering": [zone.max_steering for zone in zones],
        "penalty": [zone.penalty or math.inf for zone in zones],
        "radius": [zone.radius or math.inf for zone in zones],
    }
    names = [
        shown_name(z.name, lang) if z.name else given(n) for n, z in enumerate(problem.zones, 1)
    ]
    parts = (say(f"table.zones.{'axle' if zone.on_axle else 'body'}", lang) for zone in zones)
    filled = [words("zone", lang, names), words("applies_to", lang, parts)]
    for rule, values in rules.items():
        if min(values) < math.inf:
            filled.append(_as_given(f"table.zones.{rule}", lang, values, problem))
    return assemble("zones", lang, filled)


def waypoint_table(problem: Problem, lang: str) -> Table:
    """List the waypoints in their order."""
    points = problem.waypoints
    filled = [words("waypoint", lang, map(given, range(1, len(points) + 1)))]
    for symbol, field in (("x_i", "x"), ("y_i", "y"), ("r_i", "radius")):
        values = [getattr(point, field) for point in points]
        filled.append((Column(Math(symbol), "m", "right"), aligned(values)))
    free = say("table.waypoints.free", lang)
    headings = [free if p.heading_deg is None else given(p.heading_deg) for p in points]
    filled.append((Column(Math(r"\theta_i"), "°", "right"), headings))
    passing = (say(f"table.waypoints.{'stop' if p.stop else 'go'}", lang) for p in points)
    return assemble("waypoints", lang, [*filled, words("passing", lang, passing)])


def move_table(problem: Problem, lang: str) -> Table:
    """List the given moves in their order."""
    moves = problem.scenario.moves
    stops = (say(f"table.{'yes' if move.stop else 'no'}", lang) for move in moves)
    columns = {
        "signal.delta": [move.steering for move in moves],
        "signal.v": [move.speed for move in moves],
        "signal.s": [math.inf if move.is_timed else move.amount for move in moves],
        "metric.time": [move.amount if move.is_timed else math.inf for move in moves],
    }
    filled = [words("move", lang, map(given, range(1, len(moves) + 1)))]
    filled += [_as_given(k, lang, v, problem) for k, v in columns.items() if min(v) < math.inf]
    return assemble("moves", lang, [*filled, words("ends_at_rest", lang, stops)])


def _as_given(key: str, lang: str, values: list[float], problem: Problem) -> Filled:
    """Give a column in which an infinite value stands for none."""
    named = quantity(key, lang, problem.scenario.car)
    cells = [given(named.shown(value)) if value < math.inf else MISSING for value in values]
    return Column((named.name, " ", Math(named.symbol)), named.unit, "right"), cells


LISTS = {  # by the field of the problem
    "parameters": parameter_table,
    "zones": zone_table,
    "waypoints": waypoint_table,
    "moves": move_table,
}
