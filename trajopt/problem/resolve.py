"""The part of a problem file that describes the world, and the scenario that it resolves to."""

import math
from contextlib import suppress
from dataclasses import replace
from typing import Annotated

from pydantic import Field

from trajopt.core.geometry import Array
from trajopt.errors import ProblemError
from trajopt.problem import checks
from trajopt.problem.car_park import CarPark
from trajopt.problem.datasheet import Vehicle
from trajopt.problem.layouts import Layout
from trajopt.problem.obstacles import MAX_OBSTACLES, Obstacle, movers_of, parked_car, solids_of
from trajopt.problem.polygons import Outline, ring
from trajopt.problem.schema import Count, Distance, Name, Schema
from trajopt.problem.start_goal import ANY_SLOT, Goal, GoalPose, GoalSlot, Start
from trajopt.problem.units import UnitName
from trajopt.problem.zones import MAX_ZONES, SpeedZone
from trajopt.scene.goals import PoseGoal, Slot, SlotChoice, SlotGoal
from trajopt.scene.scenario import Scenario, Solid
from trajopt.scene.surroundings import Surroundings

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
    zones: Annotated[tuple[SpeedZone, ...], Field(max_length=MAX_ZONES)] = ()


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
    if not isinstance(scenario.goal, PoseGoal):
        scenario = replace(scenario, goal=_usable(scene, scenario, scenario.goal, surroundings))
    hint = "Its x and y are those of the middle of the rear axle"
    if scene.layout:
        hint += ", and the aisle lies between y = {:.4g} and {:.4g}".format(*scene.layout.aisle)
    ends = {"start": scenario.start} | ({} if scenario.goal.slots else {"goal": scenario.goal_pose})
    for field, end in ends.items():
        if fault := checks.pose_fault(scenario, surroundings, end):
            raise ProblemError(f"{field}: the car {fault}. {hint}")
    checks.check_start_rules(scenario)
    checks.check_movers(scenario)
    return scenario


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
    start = scene.start.pose(layout.start(car) if layout else None)
    boundary = None if scene.boundary is None else ring(scene.boundary)
    solids = solids_of(scene.obstacles)
    slots = park.slots_about(_target_slot(scene, park) if aimed else None)
    if layout:
        if boundary is not None:
            raise ProblemError(
                "boundary: a [layout] makes its own; leave it out, "
                "and set layout.aisle_length or add [[obstacles]] to take room away"
            )
        if slots:
            raise ProblemError("car_park.rows: a [layout] has its own slot; leave one of them out")
        boundary, slots = layout.boundary(car, start), (layout.slot,)
        solids += layout.solids(car, start)
    solids += [
        parked_car(f"the car in slot {slot.name}", car, slot.centred(car))
        for slot in slots
        if slot.occupied
    ]
    lanes = tuple(item.lane(f"car_park.lanes.{index}") for index, item in enumerate(park.lanes))
    comfort = scene.comfortable_clearance
    return Scenario(
        car=car,
        start=start,
        goal=_aim(scene, slots) if aimed else SlotChoice(()),
        clearance=scene.clearance,
        comfortable_clearance=COMFORT_SHARE * car.width if comfort is None else comfort,
        solids=tuple(solids),
        boundary=boundary,
        movers=movers_of(scene.obstacles),
        start_speed=scene.start.speed,
        start_steering=math.radians(scene.start.steering_deg),
        max_gear_changes=scene.max_gear_changes,
        slots=slots,
        zones=tuple(item.zone(f"zones.{index}") for index, item in enumerate(scene.zones)),
        lanes=lanes,
        manoeuvring_distance=park.manoeuvring_distance if lanes else 0.0,
    )


def _target_slot(scene: Description, park: CarPark) -> int | None:
    """The number of the goal's slot, if it is one slot of the car park."""
    if isinstance(scene.goal, GoalSlot) and isinstance(scene.goal.slot, int):
        return scene.goal.slot
    for field in ("target_slot_length", "target_slot_width"):
        if getattr(park, field) is not None:
            raise ProblemError(
                f"car_park.{field}: needs one slot as the goal, such as goal.slot = 10"
            )
    return None


def _aim(scene: Description, slots: tuple[Slot, ...]) -> PoseGoal | SlotGoal | SlotChoice:
    goal = scene.goal
    if isinstance(goal, GoalPose):
        return PoseGoal(goal.pose)
    if scene.layout:
        if goal.slot is not None:
            raise ProblemError("goal.slot: a [layout] has only one slot; leave this out")
        return goal.aimed_at(slots[0])
    if scene.car_park is None or not slots:
        raise ProblemError(
            "goal: needs x, y and heading_deg, or else a slot from a [layout] or [[car_park.rows]]"
        )
    if goal.slot is None or goal.slot == ():
        raise ProblemError(f'goal.slot: missing; give a number, a list of them or "{ANY_SLOT}"')
    if isinstance(goal.slot, str):
        return SlotChoice(tuple(goal.aimed_at(slot) for slot in slots if not slot.occupied))
    numbered = {int(slot.name): slot for slot in slots}
    options = []
    for number in dict.fromkeys([goal.slot] if isinstance(goal.slot, int) else goal.slot):
        if number not in numbered:
            raise ProblemError(f"goal.slot: {scene.car_park.lacks(number)}")
        options.append(goal.aimed_at(numbered[number]))
    return options[0] if isinstance(goal.slot, int) else SlotChoice(tuple(options))


def _usable(
    scene: Description, scenario: Scenario, goal: SlotGoal | SlotChoice, surroundings: Surroundings
) -> SlotGoal | SlotChoice:
    """A slot that was named must be usable; "any" passes over those that are not."""
    options = goal.options
    faults = {option: checks.slot_fault(scenario, surroundings, option) for option in options}
    first_fault = next(filter(None, faults.values()), None)
    if isinstance(scene.goal, GoalSlot) and scene.goal.slot == ANY_SLOT:
        if usable := tuple(option for option in options if not faults[option]):
            return SlotChoice(usable)
        reason = first_fault or "every slot is occupied; free one in [car_park]"
        raise ProblemError(f"goal.slot: no slot can be used: {reason}")
    if first_fault:
        raise ProblemError(f"{'layout' if scene.layout else 'goal.slot'}: {first_fault}")
    return goal
