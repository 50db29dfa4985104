"""Reasons to refuse the start's acceleration, the goal's speed, or a place that must be reached."""

import math
from dataclasses import replace
from itertools import chain

import shapely

from trajopt.problem.checks import check_speed, pose_fault
from trajopt.quantities import speed_text
from trajopt.scene.fitting import roomiest_poses
from trajopt.scene.goals import PoseGoal, Waypoint
from trajopt.scene.scenario import Scenario
from trajopt.scene.surroundings import Surroundings
from trajopt.wording import bad_input

ROUNDING = 1e-6  # of a limit; a state taken from a solution may pass it by this much


def with_clear_aim(
    scenario: Scenario, around: Surroundings, goal: PoseGoal, *, towing: bool = True
) -> PoseGoal:
    """If the goal's own pose is blocked, aim at a clear one within its tolerances.

    Unless it is `towing`, only the car itself must fit.
    """
    hitches = goal.end_hitches(scenario.car) if towing else ()
    poses = goal.sample_poses(scenario.car, 1.0)
    is_free = goal.position_tolerance or goal.heading_tolerance
    others = roomiest_poses(scenario, around, goal, hitches) if is_free else ()
    fitting = (p for p in chain(poses, others) if not pose_fault(scenario, around, (*p, *hitches)))
    clear = next(fitting, poses[0])
    return goal if clear == goal.pose else replace(goal, aim=clear)


def with_clear_start(scenario: Scenario, around: Surroundings) -> Scenario:
    """Turn a start whose heading is free toward where it must go, or else to where it fits."""
    places = [*(waypoint.area for waypoint in scenario.waypoints), *scenario.goal.options]
    (x, y), start = places[0].destination, scenario.start
    toward = start._replace(theta=math.atan2(y - start.y, x - start.x))
    area = PoseGoal(toward, math.pi, hitches=scenario.start_hitches)
    return replace(scenario, start=with_clear_aim(scenario, around, area).target(scenario.car))


def aimed_waypoint(scenario: Scenario, around: Surroundings, waypoint: Waypoint) -> Waypoint:
    """Aim at a clear pose in a waypoint. Refuse it if the car does not fit, or may not drive."""
    area = with_clear_aim(scenario, around, waypoint.area, towing=False)
    if fault := pose_fault(scenario, around, area.target(scenario.car)):
        raise bad_input(
            "problem.waypoint_blocked", waypoint.name, fault=fault.message, shape=fault.shape
        )
    centre, radius = area.destination, area.position_tolerance
    discs = [goal.destination for goal in scenario.goal.options] + scenario.start_centres
    lanes = [shapely.Polygon(lane.corners) for lane in scenario.lanes]
    near = any(math.dist(centre, disc) <= scenario.manoeuvring_distance + radius for disc in discs)
    if lanes and not (near or shapely.dwithin(lanes, shapely.Point(centre), radius).any()):
        raise bad_input("problem.waypoint_off_lanes", waypoint.name)
    return replace(waypoint, area=area)


def check_goal_speed(scenario: Scenario, goal: PoseGoal) -> None:
    """Refuse a final speed that the vehicle or a zone forbids."""
    car = scenario.car
    if goal.any_speed:
        return
    check_speed("goal", goal.speed, car)
    area = shapely.Point(goal.destination).buffer(goal.position_tolerance + ROUNDING)
    is_fixed = not (goal.position_tolerance or goal.heading_tolerance)
    end = (*goal.pose, *goal.end_hitches(car))
    for zone in scenario.zones:
        limited = shapely.Polygon(zone.points).buffer(zone.radius + 2 * ROUNDING)
        inside = limited.covers(area) or (is_fixed and zone.binds(car, [[end]]))
        if abs(goal.speed) > zone.top_speed(goal.speed) and inside:
            raise bad_input(
                "problem.goal_too_fast",
                "goal.speed",
                speed=speed_text(car, goal.speed),
                limit=speed_text(car, zone.top_speed(goal.speed)),
                zone=zone.name,
            )


def check_latest(scenario: Scenario) -> None:
    """Refuse a time of arrival that even a straight line at top speed would miss."""
    car = scenario.car
    ways = (
        math.dist(scenario.start[:2], goal.destination)
        - (
            goal.position_tolerance
            if isinstance(goal, PoseGoal)
            else goal.slot.length + car.overall_length
        )
        for goal in scenario.goal.options
    )
    speed = max(car.speed_limits) / math.cos(car.slip(car.max_steering))
    if (way := min(ways)) > speed * scenario.latest:
        raise bad_input(
            "problem.too_late", "goal.latest", way=way, time=way / speed, latest=scenario.latest
        )


def check_start_acceleration(scenario: Scenario) -> None:
    """Refuse an acceleration that breaks a limit now, or must do so before it can be taken off."""
    car, v, a = scenario.car, scenario.start_speed, scenario.start_acceleration
    if not a:
        return
    field = "max_deceleration" if v * a < 0 else "max_acceleration"
    if abs(a) > (1 + ROUNDING) * getattr(car, field):
        raise bad_input(
            "problem.acceleration_range",
            "start.acceleration",
            a=a,
            field=field,
            limit=getattr(car, field),
        )
    settled = v + a * abs(a) / (2 * (car.max_jerk or math.inf))
    play = ROUNDING * max(car.speed_limits) if car.max_jerk else -1e-12
    if abs(settled) > car.top_speed(1 if a > 0 else -1) + play and settled * a >= 0:
        raise bad_input(
            "problem.overshoots",
            "start.acceleration",
            speed=settled,
            a=a,
            low=0.0 - car.max_reverse_speed,
            high=car.max_speed,
        )
    if (
        v * settled < 0
        and 2 * abs(settled) * (car.max_jerk or 0) > ((1 + ROUNDING) * car.max_acceleration) ** 2
    ):
        raise bad_input("problem.brakes_too_hard", "start.acceleration")
