"""The part of a problem file that describes the world, and the scenario that it resolves to."""

import math
from contextlib import suppress
from dataclasses import replace
from typing import Annotated

import shapely
from pydantic import Field

from trajopt.core.geometry import Array, Pose
from trajopt.errors import FaultShape, Issue, ProblemError
from trajopt.problem import checks, route_checks
from trajopt.problem.car_park import CarPark
from trajopt.problem.datasheet import Vehicle
from trajopt.problem.layouts import Layout
from trajopt.problem.moves import MAX_MOVES, MoveTable, with_moves
from trajopt.problem.obstacles import MAX_OBSTACLES, Obstacle, movers_of, parked_car, solids_of
from trajopt.problem.polygons import Outline, ring
from trajopt.problem.schema import ANY, Count, Distance, Name, Schema
from trajopt.problem.start_goal import Goal, GoalSlot, Start
from trajopt.problem.trailers import check_couplings, check_folding, hitches_of
from trajopt.problem.units import UnitName
from trajopt.problem.waypoints import MAX_WAYPOINTS, Via
from trajopt.problem.zones import MAX_ZONES, ZoneTable
from trajopt.scene.goals import PoseGoal, Slot, SlotChoice, SlotGoal
from trajopt.scene.obstacles import Solid
from trajopt.scene.region import RegionGoal
from trajopt.scene.scenario import Scenario
from trajopt.scene.surroundings import Surroundings
from trajopt.wording import Message, bad_input

COMFORT_SHARE = 0.5 / 1.8  # of the vehicle's width: half a metre for a car


class Description(Schema):
    """The vehicle, where it starts and ends, and what is in its way."""

    name: Name = "problem"
    clearance: Distance = 0.1
    comfortable_clearance: Distance | None = None
    max_gear_changes: Count | None = None
    drawing_units: UnitName | None = None  # of an exported drawing; the problem is in metres
    boundary: Outline | None = None
    vehicle: Vehicle
    layout: Layout | None = None
    car_park: CarPark | None = None
    start: Start = Start()
    goal: Goal = GoalSlot()
    obstacles: Annotated[tuple[Obstacle, ...], Field(max_length=MAX_OBSTACLES)] = ()
    zones: Annotated[tuple[ZoneTable, ...], Field(max_length=MAX_ZONES)] = ()
    waypoints: Annotated[tuple[Via, ...], Field(max_length=MAX_WAYPOINTS)] = ()
    moves: Annotated[tuple[MoveTable, ...], Field(max_length=MAX_MOVES)] = ()

    @property
    def ends_with_its_moves(self) -> bool:
        """Whether it gives moves and no goal. The goal is then wherever they end."""
        names_none = isinstance(self.goal, GoalSlot) and self.goal.slot is None
        leaves = not self.layout or self.start.slot is not None
        return bool(self.moves) and names_none and leaves

    def in_the_aisle(self, start: Pose) -> Pose:
        """The end of the trip that a layout's road must be long enough for."""
        return self.goal.pose if self.start.slot and not isinstance(self.goal, GoalSlot) else start


class Site(Schema):
    """The part of a description that can be drawn before it has a vehicle, a start or a goal."""

    name: Name = "problem"
    boundary: Outline | None = None
    obstacles: tuple[Obstacle, ...] = ()

    @property
    def solids(self) -> list[Solid]:
        return solids_of(self.obstacles)

    @property
    def ground(self) -> Array | None:
        """The boundary's corners (n, 2), anticlockwise."""
        return None if self.boundary is None else ring(self.boundary)


def resolve(scene: Description) -> Scenario:
    """The scenario, or a `ProblemError` that says why the car cannot start or end as asked."""
    scenario = _assemble(scene)
    checks.check_size(scenario)
    surroundings = Surroundings(scenario)
    if not isinstance(goal := scenario.goal, PoseGoal):
        scenario = replace(scenario, goal=_usable(scene, scenario, goal, surroundings))
    elif not scene.ends_with_its_moves:
        route_checks.check_goal_speed(scenario, goal)
        scenario = replace(scenario, goal=route_checks.with_clear_aim(scenario, surroundings, goal))
    if scenario.any_heading:
        scenario = route_checks.with_clear_start(scenario, surroundings)
    hint: str = Message("problem.axle_hint")
    if scene.layout:
        low, high = scene.layout.aisle
        hint += Message("problem.aisle_hint", low=low, high=high)
    ends = {"start": scenario.start_configuration}
    ends |= (
        {}
        if scenario.goal.slots or scene.ends_with_its_moves
        else {"goal": scenario.goal_configuration}
    )
    check_couplings(scenario.car)
    for field, end in ends.items():
        check_folding(field, end, scenario.car)
        if fault := checks.pose_fault(scenario, surroundings, end):
            if field == "goal" and isinstance(scenario.goal, RegionGoal):
                raise bad_input(
                    "problem.region_blocked", "goal.region", fault=fault.message, shape=fault.shape
                )
            raise bad_input(
                "problem.end_blocked", field, fault=fault.message, hint=hint, shape=fault.shape
            )
    checks.check_start_rules(scenario)
    checks.check_movers(scenario)
    route_checks.check_latest(scenario)
    route_checks.check_start_acceleration(scenario)
    aimed = (route_checks.aimed_waypoint(scenario, surroundings, w) for w in scenario.waypoints)
    return replace(scenario, waypoints=tuple(aimed))


def fault_shapes(scenario: Scenario) -> list[FaultShape]:
    """Give the shape of each fault of a sketch's ends and waypoints, the deepest first."""
    around, car = Surroundings(scenario), scenario.car
    issues = list(checks.pose_faults(scenario, around, scenario.start_configuration))
    for end in (*scenario.goal.options, *(waypoint.area for waypoint in scenario.waypoints)):
        if isinstance(end, SlotGoal):
            issues += checks.slot_faults(scenario, around, end)
        else:
            aim = route_checks.with_clear_aim(scenario, around, end).target(car)
            issues += checks.pose_faults(scenario, around, (*aim, *end.hitches))
    shapes = [issue.shape for issue in issues if issue.shape]
    try:
        checks.check_start_rules(scenario)
    except ProblemError:
        shapes.append(FaultShape("start_rule", shapely.Point(0, 0)))
    return sorted(shapes, key=lambda shape: (shape.kind == "too_near", -shape.size))


def without_blocked_goals(scene: Description) -> Scenario:
    """The scenario for a car that has left its start. Of its goals, there may be none left."""
    scenario = _assemble(scene)
    checks.check_size(scenario)
    around, goal = Surroundings(scenario), scenario.goal
    if not isinstance(goal, PoseGoal):
        usable = (one for one in goal.options if not checks.slot_fault(scenario, around, one))
        return replace(scenario, goal=SlotChoice(tuple(usable)))
    if not goal.any_speed:
        checks.check_speed("goal", goal.speed, scenario.car)
    scenario = replace(scenario, goal=route_checks.with_clear_aim(scenario, around, goal))
    is_blocked = checks.pose_fault(scenario, around, scenario.goal_configuration)
    return replace(scenario, goal=SlotChoice(())) if is_blocked else scenario


def sketch(scene: Description) -> Scenario:
    """The scenario unchecked, for drawing. Parts that contradict the rest are left out."""
    if scene.layout:
        park = scene.car_park and scene.car_park.model_copy(update={"rows": ()})
        scene = scene.model_copy(update={"boundary": None, "car_park": park})
    scenario = _assemble(scene, aimed=False)
    with suppress(ProblemError):
        scenario = _assemble(scene)
    return scenario


def _assemble(scene: Description, *, aimed: bool = True) -> Scenario:
    """If not `aimed`, the goal is a choice of no slots."""
    car, layout, park = scene.vehicle.car, scene.layout, scene.car_park or CarPark()
    boundary = None if scene.boundary is None else ring(scene.boundary)
    solids = solids_of(scene.obstacles)
    slots = park.slots_about(_target_slot(scene, park) if aimed else None)
    start, own_slot = _start(scene, park, slots)
    slots = tuple(own_slot if own_slot and slot.name == own_slot.name else slot for slot in slots)
    if layout:
        if boundary is not None:
            raise bad_input("problem.layout_boundary", "boundary")
        if slots:
            raise bad_input("problem.layout_rows", "car_park.rows")
        boundary, slots = layout.boundary(car, scene.in_the_aisle(start)), (layout.slot,)
        solids += layout.solids(car, scene.in_the_aisle(start))
    solids += [
        parked_car(Message("problem.car_in_slot", name=slot.name), car, slot.centred(car))
        for slot in slots
        if slot.occupied
    ]
    lanes = tuple(item.lane(f"car_park.lanes.{index}") for index, item in enumerate(park.lanes))
    comfort = scene.comfortable_clearance
    scenario = Scenario(
        car=car,
        start=start,
        goal=_aim(scene, slots) if aimed and not scene.ends_with_its_moves else SlotChoice(()),
        clearance=scene.clearance,
        comfortable_clearance=COMFORT_SHARE * car.width if comfort is None else comfort,
        solids=tuple(solid for solid in solids if not solid.is_kerb),
        kerbs=tuple(solid for solid in solids if solid.is_kerb),
        boundary=boundary,
        movers=movers_of(scene.obstacles),
        any_heading=scene.start.any_heading,
        start_speed=scene.start.speed,
        start_steering=math.radians(scene.start.steering_deg),
        start_acceleration=scene.start.acceleration,
        start_slot=own_slot,
        start_hitches=hitches_of("start", scene.start.hitch_deg, car),
        waypoints=tuple(via.waypoint(f"waypoints.{n}") for n, via in enumerate(scene.waypoints)),
        earliest=scene.goal.earliest or 0.0,
        latest=scene.goal.latest or math.inf,
        max_gear_changes=scene.max_gear_changes,
        slots=slots,
        zones=tuple(item.zone(f"zones.{index}") for index, item in enumerate(scene.zones)),
        lanes=lanes,
        manoeuvring_distance=park.manoeuvring_distance if lanes else 0.0,
    )
    return with_moves(scenario, scene.moves) if aimed and scene.moves else scenario


def _start(scene: Description, park: CarPark, slots: tuple[Slot, ...]) -> tuple[Pose, Slot | None]:
    """The start's pose, and its slot if it has one. No other car is parked in that."""
    car, layout, start = scene.vehicle.car, scene.layout, scene.start
    if start.slot is None:
        return start.pose(layout.start(car) if layout else None), None
    if layout:
        if start.slot is not True:
            raise bad_input("problem.layout_start_slot", "start.slot")
        if isinstance(scene.goal, GoalSlot) and not (scene.waypoints or scene.moves):
            raise bad_input("problem.needs_goal", "goal", x=2 * car.length, y=sum(layout.aisle) / 2)
        slot = layout.slot
    elif not slots:
        raise bad_input("problem.needs_slots", "start.slot")
    elif start.slot is True:
        raise bad_input("problem.needs_slot_number", "start.slot")
    elif found := [slot for slot in slots if slot.name == str(start.slot)]:
        slot = replace(found[0], occupied=False)
    else:
        raise ProblemError(park.lacks(start.slot), "start.slot")
    facing = replace(slot, heading=start.pose(slot.holding(car)).theta)
    pose = start.pose(facing.holding(car))
    if not shapely.intersects_xy(shapely.Polygon(slot.corners), pose.x, pose.y):
        raise bad_input(
            "problem.axle_outside_slot", "start.slot", slot=checks.slot_title(slot.name)
        )
    return pose, slot


def _target_slot(scene: Description, park: CarPark) -> int | None:
    """The number of the goal's slot, if it is one slot of the car park."""
    if isinstance(scene.goal, GoalSlot) and isinstance(scene.goal.slot, int):
        return scene.goal.slot
    for field in ("target_slot_length", "target_slot_width"):
        if getattr(park, field) is not None:
            raise bad_input("problem.needs_one_slot", f"car_park.{field}")
    return None


def _aim(scene: Description, slots: tuple[Slot, ...]) -> PoseGoal | SlotGoal | SlotChoice:
    goal, car = scene.goal, scene.vehicle.car
    if not isinstance(goal, GoalSlot):
        return goal.aimed(car, scene.start.speed)
    if scene.layout:
        if goal.slot is not None:
            raise bad_input("problem.layout_goal_slot", "goal.slot")
        return goal.aimed_at(slots[0], car)
    if scene.car_park is None or not slots:
        raise bad_input("problem.goal_form", "goal")
    if goal.slot is None or goal.slot == ():
        raise bad_input("problem.slot_missing", "goal.slot", word=ANY)
    if isinstance(goal.slot, str):
        free = (slot for slot in slots if not slot.occupied and slot.name != str(scene.start.slot))
        return SlotChoice(tuple(goal.aimed_at(slot, car) for slot in free))
    numbered = {int(slot.name): slot for slot in slots}
    options = []
    for number in dict.fromkeys([goal.slot] if isinstance(goal.slot, int) else goal.slot):
        if number not in numbered:
            raise ProblemError(scene.car_park.lacks(number), "goal.slot")
        options.append(goal.aimed_at(numbered[number], car))
    return options[0] if isinstance(goal.slot, int) else SlotChoice(tuple(options))


def _usable(
    scene: Description, scenario: Scenario, goal: SlotGoal | SlotChoice, surroundings: Surroundings
) -> SlotGoal | SlotChoice:
    """A slot that was named must be usable; "any" passes over those that are not."""
    options = goal.options
    faults = {option: checks.slot_fault(scenario, surroundings, option) for option in options}
    first_fault = next(filter(None, faults.values()), None)
    if isinstance(scene.goal, GoalSlot) and scene.goal.slot == ANY:
        if usable := tuple(option for option in options if not faults[option]):
            return SlotChoice(usable)
        fault = first_fault or Issue("", Message("problem.every_slot_occupied"))
        raise bad_input(
            "problem.no_usable_slot", "goal.slot", fault=fault.message, shape=fault.shape
        )
    if first_fault:
        raise ProblemError([first_fault._replace(field="layout" if scene.layout else "goal.slot")])
    return goal
