"""Initial guesses: from a path, from another solution, or from nothing.

Each takes the local scenario. Paths and trajectories are in the problem's own coordinates.
"""

import itertools
import math
from dataclasses import replace

import numpy as np

from trajopt.core.columns import Columns
from trajopt.core.geometry import Array, Indices, Pose, wrap
from trajopt.core.path import Path, Segment
from trajopt.core.trajectory import HITCHES, Trajectory
from trajopt.motion.cost_heuristic import CostModel, phase_seconds
from trajopt.motion.speed_profile import braking_distance, departure
from trajopt.optimization.iterate import Iterate, blank_states
from trajopt.optimization.staging import staged
from trajopt.scene.goals import PoseGoal, SlotGoal
from trajopt.scene.scenario import Scenario
from trajopt.vehicles.car import Car

SAMPLES_PER_WHEELBASE, LEAST_SAMPLES = 12, 12
BRIEF = 0.01  # s; a first phase that is over sooner than this gets no stage


def from_path(scenario: Scenario, cost_model: CostModel, path: Path) -> Iterate:
    """Drive each phase of the path without stopping, at the pace that the cost suggests."""
    car, (x, y) = scenario.car, scenario.origin
    pose = path.start.shifted(-x, -y)
    start = blank_states(car, 1)
    _set_poses(start, np.array([pose]))
    start.v[:] = scenario.start_speed
    times, rows = [np.zeros(1)], [start.table]
    gears: list[int] = []
    leaving = departure(scenario, continuous=True)
    runs = itertools.groupby(path.segments, lambda segment: segment.length > 0)
    for number, (forward, run) in enumerate(runs):
        phase, gear = replace(path, start=pose, segments=tuple(run)), 1 if forward else -1
        first_speed = 0.0 if gears else abs(scenario.start_speed)
        last_speed = abs(scenario.single_goal.speed) * (number == path.gear_changes)
        seconds, states = _drive_phase(scenario, cost_model, phase, gear, first_speed, last_speed)
        if number == 0 and leaving.acceleration:  # the start decides how long a short phase takes
            if leaving.overrun * gear > 0 and phase.length < 2 * abs(leaving.overrun):
                if leaving.seconds < BRIEF and path.gear_changes:
                    continue
                seconds *= leaving.seconds / seconds.sum()
            elif first_speed and phase.length < 1.5 * abs(braking_distance(scenario, leaving)):
                seconds *= min(1, 3 * phase.length / first_speed / seconds.sum())
        times.append(times[-1][-1] + np.cumsum(seconds))
        rows.append(states.table)
        gears += [gear] * len(seconds)
        pose = phase.end
    t, states = np.concatenate(times), start.holding(np.concatenate(rows))
    if car.trailers:
        _set_hitches(scenario, states, path)
    states.delta[:] = _eased(t, states.delta, car.max_steering / cost_model.steering_rate)
    return _paced(scenario, staged(scenario, t, states, np.array(gears)))


def from_trajectory(scenario: Scenario, trajectory: Trajectory) -> Iterate:
    """Bend the solution of a similar problem to meet this one's start and goal."""
    start, goal = scenario.facing(trajectory.theta[0]).start, scenario.goal_pose
    t = trajectory.t - trajectory.t[0]
    states = blank_states(scenario.car, len(t))
    for name, column in zip(states.names, states.table.T, strict=True):
        column[:] = 0.0 if getattr(trajectory, name) is None else getattr(trajectory, name)
    turns = math.tau * round((start.theta - trajectory.theta[0]) / math.tau)
    poses = trajectory.poses - (*scenario.origin, -turns)
    first, (x, y, theta) = start - poses[0], goal - poses[-1]
    last = np.array([x, y, wrap(theta)])
    if isinstance(scenario.goal, SlotGoal) and math.hypot(x, y) < scenario.goal.slot.width / 2:
        last[:] = 0  # anywhere in the slot will do
    if isinstance(scenario.goal, PoseGoal) and scenario.goal.holds(*poses[-1]):
        last[:] = 0
    _set_poses(states, poses + first + (last - first) * (t / t[-1])[:, None])
    gear = gears_of(trajectory.v[1:] + trajectory.v[:-1])
    if len(scenario.car.speed_limits) == 1:
        gear[:] = 1 if scenario.car.can_advance else -1
    return _paced(scenario, staged(scenario, t, states, gear))


def from_nothing(scenario: Scenario, cost_model: CostModel) -> Iterate:
    """The usual naive guess: one phase, with the pose changing evenly from start to goal."""
    car, start, goal = scenario.car, scenario.start, scenario.goal_pose
    turn = wrap(goal.theta - start.theta)
    facing = start.theta + turn / 2
    behind = goal.x * math.cos(facing) + goal.y * math.sin(facing) < 0
    length = max(math.hypot(goal.x, goal.y), car.turning_radius * abs(turn), 0.01 * car.wheelbase)
    reverses = car.can_reverse and (behind or not car.can_advance)
    straight = Segment(-length if reverses else length, 0.0)
    line = from_path(scenario, cost_model, Path(Pose(*scenario.origin, start.theta), (straight,)))
    share = np.hypot(*line.positions.T)[:, None] / length
    _set_poses(line.states, start + np.array([goal.x, goal.y, turn]) * share)
    return staged(scenario, line.t, line.states, line.gear)


def gears_of(speeds: Array) -> Indices:
    """The sign of each speed; at rest, the gear of the nearest motion before it, or else after."""
    moving = np.flatnonzero(np.abs(speeds) > 1e-9)
    if not len(moving):
        return np.ones(len(speeds), dtype=np.int64)
    latest = np.maximum(np.searchsorted(moving, np.arange(len(speeds)), side="right") - 1, 0)
    return np.where(speeds[moving[latest]] > 0, 1, -1)


def _set_poses(states: Columns, poses: Array) -> None:
    states.x[:], states.y[:], states.theta[:] = poses.T


def _set_hitches(scenario: Scenario, states: Columns, path: Path) -> None:
    """Take the search's angles, as integrating them anew would be unstable in reverse.

    For a path that has none, they change evenly from the start to the goal.
    """
    ends = (0.0, *scenario.start_hitches), (path.length, *scenario.goal_configuration[3:])
    distances, *angles = np.array(path.hitches or ends).T
    driven = np.append(0.0, np.cumsum(np.hypot(np.diff(states.x), np.diff(states.y))))
    for name, column in zip(HITCHES, angles, strict=False):
        getattr(states, name)[:] = np.interp(driven * path.length / driven[-1], distances, column)


def _drive_phase(
    scenario: Scenario,
    cost_model: CostModel,
    phase: Path,
    gear: int,
    first_speed: float,
    last_speed: float,
) -> tuple[Array, Columns]:
    """The time of each small step along a phase, and the state at its end."""
    car = scenario.car
    step = min(car.wheelbase / SAMPLES_PER_WHEELBASE, phase.length / LEAST_SAMPLES)
    lengths, curvatures = np.array(phase.segments).T
    counts = np.ceil(np.abs(lengths) / step).astype(int)
    steps, steering = np.abs(lengths) / counts, car.steering_for(curvatures)
    driven = np.append(0.0, np.cumsum(np.repeat(steps, counts)))
    rising = np.sqrt(first_speed**2 + 2 * cost_model.acceleration * driven)
    falling = np.sqrt(last_speed**2 + 2 * cost_model.acceleration * (driven[-1] - driven))
    top = cost_model.forward_speed if gear > 0 else cost_model.reverse_speed
    speed = np.minimum(np.minimum(rising, falling), top)
    seconds = np.diff(driven) / np.maximum((speed[1:] + speed[:-1]) / 2, 1e-9)
    travel = np.abs(np.diff(steering, prepend=0, append=0)).sum()
    stretch = max(1.0, phase_seconds(cost_model, gear * phase.length, travel) / seconds.sum())
    states = blank_states(car, len(seconds))
    _set_poses(states, phase.sample(step)[1:])
    states.v[:], states.delta[:] = gear * speed[1:] / stretch, np.repeat(steering, counts)
    return np.maximum(seconds * stretch, 1e-9), states


def _eased(t: Array, steering: Array, window: float) -> Array:
    """A moving average in time, which turns each jump of the wheels into a ramp."""
    area = np.append(0.0, np.cumsum(steering[1:] * np.diff(t)))
    mean = (np.interp(t + window / 2, t, area) - np.interp(t - window / 2, t, area)) / window
    eased: Array = mean * np.minimum(1, np.minimum(t, t[-1] - t) / window)
    return eased


def _paced(scenario: Scenario, iterate: Iterate) -> Iterate:
    """The same path within its speed limits, then evenly hurried or slowed to arrive in time."""
    iterate = _slowed(scenario.car, iterate)
    stretch = np.clip(iterate.t[-1], scenario.earliest, scenario.latest) / iterate.t[-1]
    iterate.states.v[1:] /= stretch
    iterate.states.a[1:] /= stretch**2
    return replace(iterate, t=iterate.t * stretch)


def _slowed(car: Car, iterate: Iterate) -> Iterate:
    """The same path, driven within the speed limit of every stage, braking for it in time."""
    states, seconds = iterate.states.holding(iterate.states.table.copy()), iterate.seconds
    speed, top = np.abs(states.v), np.where(iterate.paused, np.inf, iterate.top_speed)
    mean = (speed[1:] + speed[:-1]) / 2
    squared = np.minimum(np.append(top, np.inf), np.append(np.inf, top)) ** 2
    gained = np.append(0.0, np.cumsum(mean * seconds))
    gained *= 2 * min(car.max_acceleration, car.max_deceleration)
    after = np.minimum.accumulate(squared - gained) + gained
    before = np.minimum.accumulate((squared + gained)[::-1])[::-1] - gained
    speed[1:] = np.minimum(speed, np.sqrt(np.minimum(before, after)))[1:]
    states.v[:] = np.copysign(speed, states.v)
    slower = np.maximum(1, 2 * mean / np.maximum(speed[1:] + speed[:-1], 1e-12))
    t = np.append(0.0, np.cumsum(seconds * slower))
    states.a[:] = np.gradient(states.v, t)
    return replace(iterate, t=t, states=states)
