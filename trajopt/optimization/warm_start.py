"""First drafts: from a path, from another solution, or from nothing."""

import itertools
import math

import numpy as np

from trajopt.collision.world import local_pose
from trajopt.estimate import Pace, phase_seconds
from trajopt.geometry import Array, Indices, wrap
from trajopt.optimization.draft import DELTA, THETA, A, Draft, V
from trajopt.optimization.staging import staged
from trajopt.path import Path, Segment
from trajopt.scene.scenario import Scenario, SlotGoal
from trajopt.trajectory import Trajectory

SAMPLES_PER_WHEELBASE, LEAST_SAMPLES = 12, 12


def from_path(scenario: Scenario, pace: Pace, path: Path) -> Draft:
    """Each phase is driven without stopping, at the pace that the cost suggests."""
    car, pose = scenario.car, local_pose(scenario, path.start)
    times, rows = [np.zeros(1)], [[[*pose, scenario.start_speed, 0, 0]]]
    gears: list[int] = []
    for forward, run in itertools.groupby(path.segments, lambda segment: segment.length > 0):
        phase, gear = Path(pose, tuple(run)), 1 if forward else -1
        first_speed = 0.0 if gears else abs(scenario.start_speed)
        seconds, states = _drive_phase(pace, phase, gear, first_speed)
        times.append(times[-1][-1] + np.cumsum(seconds))
        rows.append(states.tolist())
        gears += [gear] * len(seconds)
        pose = phase.end
    t, states = np.concatenate(times), np.concatenate(rows)
    states[:, DELTA] = _eased(t, states[:, DELTA], car.max_steering / pace.steering_rate)
    return _slowed(staged(scenario, t, states, np.array(gears)))


def _drive_phase(pace: Pace, phase: Path, gear: int, first_speed: float) -> tuple[Array, Array]:
    """The time of each small step, and the state at its end."""
    step = min(pace.wheelbase / SAMPLES_PER_WHEELBASE, phase.length / LEAST_SAMPLES)
    lengths, curvatures = np.array(phase.segments).T
    counts = np.ceil(np.abs(lengths) / step).astype(int)
    steps, steering = np.abs(lengths) / counts, np.arctan(curvatures * pace.wheelbase)
    driven = np.append(0.0, np.cumsum(np.repeat(steps, counts)))
    rising = np.sqrt(first_speed**2 + 2 * pace.acceleration * driven)
    falling = np.sqrt(2 * pace.acceleration * (driven[-1] - driven))
    top = pace.forward_speed if gear > 0 else pace.reverse_speed
    speed = np.minimum(np.minimum(rising, falling), top)
    seconds = np.diff(driven) / np.maximum((speed[1:] + speed[:-1]) / 2, 1e-9)
    travel = np.abs(np.diff(steering, prepend=0, append=0)).sum()
    stretch = max(1.0, phase_seconds(pace, gear * phase.length, travel) / seconds.sum())
    columns = [gear * speed[1:] / stretch, np.repeat(steering, counts), np.zeros(len(seconds))]
    return np.maximum(seconds * stretch, 1e-9), np.column_stack([phase.sample(step)[1:], *columns])


def _eased(t: Array, steering: Array, window: float) -> Array:
    """A moving average in time, which turns each jump of the wheels into a ramp."""
    area = np.append(0.0, np.cumsum(steering[1:] * np.diff(t)))
    mean = (np.interp(t + window / 2, t, area) - np.interp(t - window / 2, t, area)) / window
    eased: Array = mean * np.minimum(1, np.minimum(t, t[-1] - t) / window)
    return eased


def _slowed(draft: Draft) -> Draft:
    """Within the speed of every stage."""
    top = np.array([stage.top_speed for stage in draft.stages])[draft.stage]
    states = draft.states.copy()
    excess = np.maximum(1, np.abs(states[1:, V]) / top)
    states[1:, V] /= excess
    t = np.append(0.0, np.cumsum(draft.seconds * excess))
    states[:, A] = np.gradient(states[:, V], t)
    return Draft(t, states, draft.stage, draft.stages)


def from_trajectory(scenario: Scenario, trajectory: Trajectory) -> Draft:
    """A solution of a similar problem, bent to meet this one's start and goal."""
    start, goal = local_pose(scenario, scenario.start), local_pose(scenario, scenario.goal_pose)
    t, poses = trajectory.t - trajectory.t[0], trajectory.poses - (*scenario.start[:2], 0)
    poses[:, THETA] += math.tau * round((start.theta - poses[0, THETA]) / math.tau)
    first, last = np.array(start) - poses[0], np.array(goal) - poses[-1]
    last[THETA] = wrap(last[THETA])
    if isinstance(scenario.goal, SlotGoal) and np.hypot(*last[:2]) < scenario.goal.slot.width / 2:
        last[:] = 0  # anywhere in the slot will do
    poses += first + (last - first) * (t / t[-1])[:, None]
    states = np.column_stack([poses, trajectory.v, trajectory.delta, trajectory.a])
    gear = gears_of(trajectory.v[1:] + trajectory.v[:-1])
    return _slowed(staged(scenario, t, states, gear if scenario.car.can_reverse else abs(gear)))


def gears_of(speeds: Array) -> Indices:
    """The sign of each speed; at rest, the gear of the nearest motion before it, or else after."""
    moving = np.flatnonzero(np.abs(speeds) > 1e-9)
    if not len(moving):
        return np.ones(len(speeds), dtype=np.int64)
    latest = np.maximum(np.searchsorted(moving, np.arange(len(speeds)), side="right") - 1, 0)
    return np.where(speeds[moving[latest]] > 0, 1, -1)


def from_nothing(scenario: Scenario, pace: Pace) -> Draft:
    """The usual naive guess: one phase, with the pose changing evenly from start to goal."""
    start, goal = local_pose(scenario, scenario.start), local_pose(scenario, scenario.goal_pose)
    change = np.array([goal.x, goal.y, wrap(goal.theta - start.theta)])
    facing = start.theta + change[THETA] / 2
    behind = goal.x * math.cos(facing) + goal.y * math.sin(facing) < 0
    length = max(math.hypot(goal.x, goal.y), scenario.car.turning_radius * abs(change[THETA]))
    length = max(length, 0.01 * pace.wheelbase)
    gear = -1 if behind and scenario.car.can_reverse else 1
    line = from_path(scenario, pace, Path(scenario.start, (Segment(gear * length, 0.0),)))
    share = np.hypot(*line.states[:, :THETA].T)[:, None] / length
    states = np.column_stack([start + change * share, line.states[:, V:]])
    return staged(scenario, line.t, states, line.gear)
