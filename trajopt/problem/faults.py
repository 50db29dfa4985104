"""Where a scene that was refused is wrong, for drawing it. `scene.checks` says it in words."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

import numpy as np
import shapely

from trajopt.errors import ProblemError
from trajopt.problem.checks import ROUNDING, check_start_rules
from trajopt.problem.route_checks import with_clear_aim
from trajopt.scene.goals import SlotGoal
from trajopt.scene.scenario import Scenario
from trajopt.scene.surroundings import Surroundings


class Fault(NamedTuple):
    """`shape` is measured from the start. `size` is a depth or a gap, in metres."""

    kind: Literal["overlap", "outside", "too_near", "too_large", "start_rule"]
    shape: shapely.Geometry
    size: float = 0.0


def find_faults(scenario: Scenario) -> list[Fault]:
    """The faults of the start and of the goal; of a choice of slots, those of every slot."""
    scenario, around = scenario.local, Surroundings(scenario)
    faults = list(_pose_faults(scenario, around, scenario.start_configuration))
    for end in scenario.goal.options:
        if isinstance(end, SlotGoal):
            faults += _slot_faults(scenario, around, end)
        else:
            aim = with_clear_aim(scenario, around, end).target(scenario.car)
            faults += _pose_faults(scenario, around, (*aim, *end.hitches))
    for waypoint in scenario.waypoints:
        aim = with_clear_aim(scenario, around, waypoint.area).target(scenario.car)
        faults += _pose_faults(scenario, around, aim)
    try:
        check_start_rules(scenario)
    except ProblemError:
        faults.append(Fault("start_rule", shapely.Point(0, 0)))
    return faults


def _pose_faults(
    scenario: Scenario, around: Surroundings, pose: Sequence[float]
) -> Iterator[Fault]:
    for body in around.bodies(pose):
        yield from _body_faults(scenario, around, body)


def _body_faults(
    scenario: Scenario, around: Surroundings, body: shapely.Polygon
) -> Iterator[Fault]:
    beyond = shapely.Polygon() if around.ground is None else body - around.ground
    if beyond:
        yield Fault("outside", beyond, around.depth(body, -1))
    for index, gap in around.gaps(body, within=scenario.clearances.max() + ROUNDING).items():
        if beyond and index == len(scenario.solids):
            continue
        core, radius = around.tree.geometries[index], around.radii[index]
        if gap <= ROUNDING:
            overlap = body & (core.buffer(radius) if radius else core)
            shape = overlap or shapely.shortest_line(body, core)  # if they only touch
            yield Fault("overlap", shape, around.depth(body, index))
        elif gap < around.clearances[index] - ROUNDING:
            link = shapely.shortest_line(body, core)
            yield Fault("too_near", link.interpolate(gap / 2), gap)


def _slot_faults(scenario: Scenario, around: Surroundings, goal: SlotGoal) -> Iterator[Fault]:
    car, slot = scenario.car, goal.slot
    pose = (*goal.target(car), *goal.end_hitches(car))
    lack = np.max(np.subtract(goal.size(car), (slot.length, slot.width))) + 2 * goal.margin
    if lack >= -ROUNDING:
        held = shapely.union_all([*map(shapely.Polygon, car.bodies_at(pose)[goal.first_body :])])
        needed = held.buffer(goal.margin + ROUNDING, join_style="mitre")
        beyond = needed - shapely.Polygon(slot.corners)
        yield Fault("too_large", beyond or needed.centroid, max(float(lack), 0.0))
    else:
        yield from _pose_faults(scenario, around, pose)
