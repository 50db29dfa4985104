"""The textbook manoeuvre as a planner: its curves are closed forms, and only one figure is free.

That figure is where the arcs end in a parallel slot, or how far the car swings out before a bay.
"""

import math
from typing import NamedTuple

import numpy as np

from trajopt.collision.distance import nearest_edge
from trajopt.collision.owners import owner_name
from trajopt.collision.world import PADDING, World
from trajopt.core.diagnostics import Search
from trajopt.core.geometry import Array, Pose, place
from trajopt.core.jit import kernel
from trajopt.curves import textbook
from trajopt.curves.textbook import Manoeuvre, seen_from
from trajopt.errors import NoPathFound
from trajopt.planning.query import Query
from trajopt.planning.space import is_clear
from trajopt.problem.settings import Settings
from trajopt.scene.goals import SlotGoal
from trajopt.scene.scenario import Scenario
from trajopt.vehicles.car import Car
from trajopt.wording import Message, message_of

ALIGNED = math.radians(12)  # a start within this of the goal's heading calls for two arcs
MOST_ASKEW = math.radians(45)  # beside a parallel slot
SWING_STEP, MOST_SWING = math.radians(2.5), math.radians(60)
STOPS = 25  # places that are tried for the end of the arcs
GOOD_ENOUGH = 0.8  # of the best clearance: a plainer manoeuvre that keeps this much is preferred
SAMPLE_STEP = 0.01  # wheelbases


class Choice(NamedTuple):
    """The best of `tried` manoeuvres. `fault` says why even that breaks a rule, if it does."""

    manoeuvre: Manoeuvre
    tried: int
    fault: str


class _Trial(NamedTuple):
    manoeuvre: Manoeuvre
    clearance: float
    edge: int
    allowed: bool
    clear: bool


def geometric(query: Query, settings: Settings) -> Search:
    try:
        choice = choose_manoeuvre(query)
    except NoPathFound as error:
        return Search("geometric", (), 0, failure=message_of(error), applies=False)
    if choice.fault:
        failure = Message("solving.try_another", fault=choice.fault)
        scenario = query.scenario  # the textbook begins beside the slot, and follows no lanes
        away = math.dist(scenario.start[:2], scenario.destination)
        applies = not scenario.lanes or away <= scenario.manoeuvring_distance
        return Search("geometric", (), choice.tried, failure=failure, applies=applies)
    return Search("geometric", (query.path(_word(choice.manoeuvre)),), choice.tried)


def choose_manoeuvre(query: Query) -> Choice:
    """Raises `NoPathFound` if the textbook has no manoeuvre from this start."""
    trials = [_try(query, manoeuvre) for manoeuvre in _family(query)]
    usable = [trial for trial in trials if trial.allowed and trial.clear]
    pool = usable or [trial for trial in trials if trial.allowed] or trials
    best = max(pool, key=lambda trial: trial.clearance)
    if not usable:
        return Choice(best.manoeuvre, len(trials), _fault(query, best))
    plainest = next(trial for trial in usable if trial.clearance >= GOOD_ENOUGH * best.clearance)
    return Choice(plainest.manoeuvre, len(trials), "")


def _family(query: Query) -> list[Manoeuvre]:
    """The candidates, plainest first."""
    scenario, car = query.scenario, query.scenario.car
    start = seen_from(scenario.local.goal_pose, query.start)
    askew = abs(start.theta)
    at_kerb = any(slot.kind == "parallel" for slot in scenario.goal.slots)
    unsuitable = Message("solving.unsuitable_start")
    remedy = Message("solving.start_in_aisle")
    if askew > (most := MOST_ASKEW if at_kerb else math.pi - ALIGNED):
        raise NoPathFound(
            Message(
                "solving.start_askew",
                unsuitable=unsuitable,
                askew=math.degrees(askew),
                most=math.degrees(most),
                remedy=remedy,
            )
        )
    family = []
    if askew > ALIGNED and not at_kerb:
        swings = np.arange(0, min(askew - SWING_STEP, MOST_SWING), SWING_STEP)
        family += [textbook.bay(car, start, swing) for swing in swings.tolist()]
    if not family or (not scenario.goal.slots and askew <= MOST_ASKEW):
        family += filter(None, (_two_arcs(query, start, back) for back in _overshoots(scenario)))
    if not family:
        raise NoPathFound(
            Message(
                "solving.start_aside",
                unsuitable=unsuitable,
                aside=abs(start.y),
                most=2 * car.turning_radius,
                remedy=remedy,
            )
        )
    return family


def _two_arcs(query: Query, start: Pose, overshoot: float) -> Manoeuvre | None:
    """The car ends by rolling to the middle, unless that is one gear change too many."""
    car = query.scenario.car
    centred = textbook.parallel(car, start, overshoot)
    if centred is None or query.allows(query.path(_word(centred))):
        return centred
    return textbook.parallel(car, start, overshoot, centre=not _may_stay(query.scenario, overshoot))


def _overshoots(scenario: Scenario) -> list[float]:
    """How far behind the goal the arcs may end. First, where tail and nose have equal room."""
    car, goal, reach = scenario.car, scenario.goal, neighbour_reach(scenario)
    room = (goal.slot.length - car.length) / 2 if isinstance(goal, SlotGoal) else car.length / 2
    evenly: list[float] = np.linspace(0, room, STOPS).tolist()
    if reach is None or not isinstance(goal, SlotGoal):
        return evenly
    return [max(0.0, room - textbook.best_clearance(car, reach, goal.slot.length)), *evenly]


def _may_stay(scenario: Scenario, overshoot: float) -> bool:
    """Whether the car is parked where the arcs end."""
    goal = scenario.goal
    if not isinstance(goal, SlotGoal) or goal.centred:
        return False
    return overshoot <= (goal.slot.length - scenario.car.length) / 2 - goal.margin


def neighbour_reach(scenario: Scenario) -> float | None:
    """How far whatever stands at a parallel slot's front end reaches from its centre line."""
    if not isinstance(scenario.goal, SlotGoal) or scenario.goal.slot.kind != "parallel":
        return None
    slot, rounding = scenario.goal.slot, 1e-6
    points = np.vstack([np.empty((0, 2)), *(solid.points for solid in scenario.solids)])
    along, across = abs(place(points - (slot.x, slot.y), (0, 0, -slot.heading))).T
    at_an_end = (abs(along - slot.length / 2) < rounding) & (across < slot.width / 2 + rounding)
    return float(across[at_an_end].max()) if at_an_end.any() else None


def has_gears_for(car: Car, manoeuvre: Manoeuvre) -> bool:
    """Tell whether the car may drive in every gear that the manoeuvre uses."""
    return all(car.top_speed(1 if p.length > 0 else -1) for p in manoeuvre.phases if p.length)


def _try(query: Query, manoeuvre: Manoeuvre) -> _Trial:
    car, word = query.scenario.car, _word(manoeuvre)
    poses = manoeuvre.path(query.start).sample(SAMPLE_STEP * car.wheelbase)
    clearance, edge = _closest(query.space.world, poses, float(car.length))
    allowed = query.allows(query.path(word)) and has_gears_for(car, manoeuvre)
    clear = is_clear(query.space, query.start, word)
    return _Trial(manoeuvre, clearance, edge, bool(allowed), clear)


def _fault(query: Query, best: _Trial) -> str:
    scenario, car, goal = query.scenario, query.scenario.car, query.scenario.goal
    reach, kept = neighbour_reach(scenario), query.space.safety_margin.distance
    if not has_gears_for(car, best.manoeuvre):
        return Message(
            "solving.textbook_reverses" if car.can_advance else "solving.textbook_advances"
        )
    if reach is not None and isinstance(goal, SlotGoal):
        needed = textbook.needed_gap(car, reach, scenario.clearance)
        if goal.slot.length < needed:
            return Message(
                "solving.slot_too_short",
                length=goal.slot.length,
                needed=needed,
                radius=car.turning_radius,
                clearance=scenario.clearance,
            )
    if not best.allowed:
        changes = query.path(_word(best.manoeuvre)).gear_changes
        return Message(
            "solving.textbook_gear_changes", changes=changes, limit=scenario.max_gear_changes
        )
    if best.clearance > kept + SAMPLE_STEP * car.wheelbase and scenario.lanes:
        return Message("solving.textbook_off_lanes")
    name = owner_name(scenario, query.space.world, best.edge)
    padding = query.space.world.edges[best.edge, PADDING]
    touching = (
        Message("solving.comes_too_near", name=name)
        if padding
        else Message("solving.runs_into", name=name)
    )
    nearness = (
        Message("solving.passes", clearance=best.clearance + padding, name=name)
        if best.clearance
        else touching
    )
    clearance, kept = scenario.least_clearance + padding, kept + padding
    aside = abs(best.manoeuvre.shift)
    return Message(
        "solving.textbook_too_near", aside=aside, nearness=nearness, clearance=clearance, kept=kept
    )


def _word(manoeuvre: Manoeuvre) -> Array:
    return np.array([phase[1:] for phase in manoeuvre.phases], dtype=float).reshape(-1, 2)


@kernel
def _closest(world: World, poses: Array, reach: float) -> tuple[float, int]:
    """The least clearance at `poses` (n, 3), up to `reach`, and the edge that is first so near."""
    nearest = -1
    for row in range(len(poses)):
        pose = Pose(poses[row, 0], poses[row, 1], poses[row, 2])
        distance, edge = nearest_edge(world, pose, reach)
        if distance < reach:
            reach, nearest = distance, edge
    return reach, nearest
