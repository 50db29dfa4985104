"""What a planner searches: its start and goals, and the space between them.

Planners move the car's pivot: the point of the centre line that does not slide sideways at full
lock. It is the rear axle, unless the rear wheels steer. Straight and full-lock arcs about it are
exact, so Reeds-Shepp curves serve both kinds of car. `Query.path` returns to the rear axle.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from trajopt.collision.advancement import SafetyMargin, free_distance
from trajopt.collision.distance import NO_EDGE, clearance_at, nearest_edge
from trajopt.collision.kerbs import build_kerbs, tyres_are_clear
from trajopt.collision.lane_rules import build_lane_rules
from trajopt.collision.world import ENDS, Box, World, padded_world
from trajopt.collision.zone_rules import build_zone_rules
from trajopt.core.deadline import Deadline
from trajopt.core.geometry import Array, Pose, place
from trajopt.core.path import Path, Segment
from trajopt.costs import Cost
from trajopt.curves.arcs import advance
from trajopt.motion.cost_heuristic import STEERING_SHARE, CostModel, cost_model_for, estimate_cost
from trajopt.motion.path_cost import offset_cost
from trajopt.motion.speed_profile import braking_distance, departure, run_up_distance
from trajopt.planning.space import PathWeights, Space, direct_cost, is_clear, penalty
from trajopt.planning.tuning import (
    LIMITED_GEAR_WEIGHT,
    SHUFFLE_SHARE,
    SPARE_CLEARANCE,
)
from trajopt.scene.scenario import Scenario
from trajopt.vehicles.bicycle import pivot

MOST_GOALS = 24  # poses that stand for a goal with tolerances
RUN_UP_SHARES = (1.0, 0.5, 0.25, 0.1, 0.0)  # of the way to the goal's speed; the first that fits
NO_SEGMENT = Segment(0.0, 0.0)
UNLIMITED = 1 << 30  # gear changes


@dataclass(frozen=True)
class Query:
    """A search from `start` to any of `goals`: poses of the pivot in the local scenario.

    A car that is already moving first brakes along `lead_in`, which ends at `start`. Any
    segments before that are `driven`. If the goal has a speed, the car gains it along `lead_out`,
    which begins at one of `goals`.
    """

    scenario: Scenario
    space: Space
    cost_model: CostModel
    lead_in: Segment
    start: Pose
    goals: tuple[Pose, ...]
    deadline: Deadline
    saves_gear_changes: bool  # whether fewer gear changes come before a lower cost
    is_impossible: Callable[[], bool] = lambda: False
    driven: tuple[Segment, ...] = ()
    lead_out: Segment = NO_SEGMENT
    is_exact: bool = False  # with trailers: leave next to nothing for the optimizer to mend

    def should_give_up(self) -> bool:
        """For a planner that has no path yet: the time is up, or it is proved that none exists."""
        return self.deadline.is_over() or self.is_impossible()

    def path(self, word: Array) -> Path:
        """A word that begins at `start`, as a whole path in the problem's coordinates."""
        segments = [*self.driven, self.lead_in, *word.tolist(), self.lead_out]
        return self.scenario.car.path(self.scenario.start, segments)

    def estimate(self, word: Array) -> float:
        """About what a word from `start` will cost once it is optimized."""
        charged = penalty(self.space, self.start, word) * self.space.path_weights.unit
        return estimate_cost(self.cost_model, word) + charged

    def goal_costs(self) -> list[float]:
        """What ending at each of `goals` adds to a path's cost, for its offset in the slot."""
        ends = (ahead(goal, -self.scenario.car.pivot) for goal in self.goals)
        unit = self.space.path_weights.unit
        return [offset_cost(self.scenario.local, self.cost_model, end) / unit for end in ends]

    @property
    def gear_changes_left(self) -> int:
        """How many the path from `start` may have."""
        limit = self.scenario.max_gear_changes
        used = Path.joined(self.start, [*self.driven, self.lead_in]).gear_changes
        return UNLIMITED if limit is None else limit - used

    def allows(self, path: Path) -> bool:
        limit = self.scenario.max_gear_changes
        return limit is None or path.gear_changes <= limit


def build_query(
    scenario: Scenario, cost: Cost, deadline: Deadline | None = None, *, saving: bool = False
) -> Query:
    """Set up a search. With `saving`, or a limit on them, gear changes get a high price."""
    saving = saving or scenario.max_gear_changes is not None
    car, world = scenario.car, padded_world(scenario).about(scenario.car.pivot)
    cost_model = cost_model_for(car, cost)
    start = ahead(scenario.local.start, car.pivot)
    wanted = scenario.least_clearance + SPARE_CLEARANCE * car.wheelbase
    frame = ahead(scenario.local.goal_pose, car.pivot)
    mirror_sign = _mirror_sign(world, start, frame)
    goal, before = scenario.local.single_goal, [w.area.pose for w in scenario.local.waypoints]
    headings = natural_headings(world, frame, [start, *before][-1:])
    poses = goal.sample_poses(car, mirror_sign, headings)
    aims = [ahead(aim, car.pivot) for aim in poses]
    ends = [(*pose, *goal.end_hitches(car)) for pose in poses] if scenario.kerbs else []
    clearances = {goal: clearance_at(world, goal) for goal in aims}
    # An end may be as near to something as the clearance allows, and the search must reach it.
    distance = min(wanted, clearance_at(world, start), max(clearances.values()))
    safety_margin = SafetyMargin(
        distance, min(SPARE_CLEARANCE * car.wheelbase, distance) / 2 or wanted
    )
    path_weights = _path_weights(scenario, cost_model, saving)
    space = Space(
        world,
        build_lane_rules(scenario),
        build_zone_rules(scenario, cost_model.per_zone_penalty / path_weights.unit),
        build_kerbs(scenario, ends, SPARE_CLEARANCE * car.wheelbase),
        safety_margin,
        path_weights,
        car.turning_radius,
        car.can_advance,
        car.can_reverse,
        frame,
        mirror_sign,
    )
    overrun, lead_in = _lead_in(scenario, cost, safety_margin)
    lead_out, goals = _lead_out(scenario, space, clear_poses(space, aims))
    braked = ahead(car.path(scenario.local.start, [overrun, lead_in]).end, car.pivot)
    if len(goals) > MOST_GOALS:
        last = braked
        if before:  # the car will come from there, and face this way
            last = before[-1]._replace(
                theta=math.atan2(frame.y - before[-1].y, frame.x - before[-1].x)
            )
        goals = spread(sorted(goals, key=lambda goal: direct_cost(space, last, goal)), car.length)
    return Query(
        scenario,
        space,
        cost_model,
        lead_in,
        braked,
        tuple(goals),
        deadline or Deadline(),
        saving,
        driven=(overrun,),
        lead_out=lead_out,
    )


def with_gear_limit(query: Query, limit: int) -> Query:
    """Give the same search, if it allows more gear changes than this, with this limit on them."""
    scenario = query.scenario
    if scenario.max_gear_changes is not None and scenario.max_gear_changes <= limit:
        return query
    scenario = replace(scenario, max_gear_changes=limit)
    space = query.space._replace(path_weights=_path_weights(scenario, query.cost_model, True))
    return replace(query, scenario=scenario, space=space, saves_gear_changes=True)


def natural_headings(world: World, here: Pose, others: Sequence[Pose]) -> list[float]:
    """Give the headings along the nearest edge, and along the lines to some other places."""
    lines = [(here.x - other.x, here.y - other.y) for other in others]
    point = world._replace(body=Box(0.0, 0.0, 0.0), outline=world.outline[:0])
    if (row := nearest_edge(point, here, math.inf)[1]) != NO_EDGE:
        first_x, first_y, last_x, last_y = world.edges[row, ENDS]
        lines.append((last_x - first_x, last_y - first_y))
    return [math.atan2(y, x) for x, y in lines if x or y]


def clear_poses(space: Space, poses: list[Pose]) -> list[Pose]:
    """Those of the poses that the search can reach without coming too near to anything."""
    clear = [p for p in poses if clearance_at(space.world, p) >= space.safety_margin.distance]
    return (
        [p for p in clear if tyres_are_clear(space.kerbs, p)] if len(space.kerbs.wheels) else clear
    )


def spread(poses: list[Pose], size: float) -> list[Pose]:
    """At most `MOST_GOALS` poses: the first, and then always the least like those taken so far.

    A turn of one radian counts like a move of `size` metres.
    """
    x, y, theta = np.array(poses).T
    points = np.column_stack([x, y, size * np.cos(theta), size * np.sin(theta)])
    taken, gaps = [], np.full(len(poses), np.inf)
    for _ in range(min(MOST_GOALS, len(poses))):
        taken.append(int(gaps.round(6).argmax()))
        gaps = np.minimum(gaps, np.linalg.norm(points - points[taken[-1]], axis=1))
    return [poses[index] for index in taken]


def ahead(pose: Pose, metres: float) -> Pose:
    """The pose of the point that is further forward on the car's centre line."""
    return pose.shifted(metres * math.cos(pose.theta), metres * math.sin(pose.theta))


def _mirror_sign(world: World, start: Pose, goal: Pose) -> float:
    """The side of the goal on which the start lies; if on neither, that of most of the scene."""
    points = np.vstack([start[:2], world.points]) - goal[:2]
    left = place(points, (0, 0, -goal.theta))[:, 1] / world.body.half_width
    hints = (left[0], math.sin(start.theta - goal.theta), left.mean())
    return next((math.copysign(1.0, hint) for hint in hints if abs(hint) > 1e-4), 1.0)


def _path_weights(scenario: Scenario, cost_model: CostModel, saving: bool) -> PathWeights:
    car = scenario.car
    speed = min(cost_model.forward_speed, math.sqrt(2 * car.length * cost_model.acceleration))
    metre = cost_model.per_metre + cost_model.per_second / speed
    reverse_metre = cost_model.per_metre + cost_model.per_second / min(
        speed, cost_model.reverse_speed
    )
    # A tree cannot know which of its gear changes will be shuffles, so each pays a share.
    priced = cost_model.per_gear_change + SHUFFLE_SHARE * cost_model.per_shuffle
    gear_change = (priced + cost_model.per_second * speed / cost_model.acceleration / 2) / metre
    if saving:
        gear_change = LIMITED_GEAR_WEIGHT * max(gear_change, car.length)
    per_radian = (
        cost_model.per_second * STEERING_SHARE / cost_model.steering_rate
        + cost_model.per_steering_travel
    )
    full_lock = min(per_radian * car.max_steering / metre, car.length)
    if scenario.max_gear_changes != 0 or scenario.start_speed >= 0:  # else all must be reversed
        reverse_metre += cost_model.per_reverse_metre
    per_squared_radian = cost_model.per_squared_steering / speed + cost_model.per_bending
    turning = per_squared_radian * car.max_steering**2 / 2
    return PathWeights(reverse_metre / metre, gear_change, full_lock, turning / metre, metre)


def _lead_in(
    scenario: Scenario, cost: Cost, safety_margin: SafetyMargin
) -> tuple[Segment, Segment]:
    """Any overrun, and the arc of braking with the wheels held, cut short before an obstacle."""
    car, steering = scenario.car, scenario.start_steering
    curvature, shift = float(car.curvature(steering)), pivot(car.model, steering)
    world, start = padded_world(scenario).about(shift), ahead(scenario.local.start, shift)
    leaving = departure(scenario, cost.needs_continuous_acceleration(car))
    length, start = braking_distance(scenario, leaving), advance(start, leaving.overrun, curvature)
    free = free_distance(world, safety_margin, start, length, curvature)
    length = length if free == abs(length) else math.copysign(free / 10, length)
    return Segment(leaving.overrun, curvature), Segment(length, curvature)


def _lead_out(scenario: Scenario, space: Space, goals: list[Pose]) -> tuple[Segment, list[Pose]]:
    """The straight run up to the goal's speed, and the poses from which it leads to `goals`."""
    goal = scenario.single_goal
    for share in RUN_UP_SHARES if goal.speed and not goal.any_speed else ():
        run_up = Segment(share * run_up_distance(scenario), 0.0)
        firsts = clear_poses(space, [ahead(goal, -run_up.length) for goal in goals])
        if firsts := [first for first in firsts if is_clear(space, first, np.array([run_up]))]:
            return run_up, firsts
    return NO_SEGMENT, goals
