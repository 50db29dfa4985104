"""The same route at another pace: resampled, slowed, hurried, or begun later."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from trajopt.collision.movers import (
    MovingWorld,
    blocked_times,
    gap_at,
    padded_movers,
    traffic_at,
    vehicle_shapes,
)
from trajopt.core.geometry import Array, Indices
from trajopt.core.jit import kernel
from trajopt.core.trajectory import MAX_ROW_GAP, Trajectory
from trajopt.scene.obstacles import last_motion
from trajopt.scene.scenario import Scenario

SAMPLES = 400  # of a trajectory, so delays are tried in steps of a quarter of a percent of it
WINDOW = 4  # durations; so many delays are tried at a time


def columns_of(motion: Trajectory) -> dict[str, Array]:
    """Give each column (n,) that the motion has, by name."""
    return {name: column for name, column in vars(motion).items() if column is not None}


def sampled(motion: Trajectory, times: Array) -> Trajectory:
    """Give the motion's rows at other `times` (s), by linear interpolation."""
    columns = columns_of(motion)
    return replace(motion, **{name: np.interp(times, motion.t, c) for name, c in columns.items()})


def retimed(motion: Trajectory, times: Array, progress: Array) -> Trajectory:
    """Give a guess that is, at each of `times`, where `motion` is at each `progress` (s)."""
    rows, pace = sampled(motion, progress), np.gradient(progress, times)
    v = rows.v * pace
    v[[0, -1]] = rows.v[[0, -1]]
    return replace(rows, t=times, v=v, a=np.gradient(v, times), omega=rows.omega * pace, jerk=None)


def delayed(motion: Trajectory, seconds: float) -> Trajectory:
    """Give a trajectory that stands at its start for so long, and then drives `motion`."""
    count = math.ceil(seconds / MAX_ROW_GAP * (1 + 1e-9))
    columns = {
        name: np.append(np.full(count, 0.0 if name in ("a", "omega", "jerk") else c[0]), c)
        for name, c in columns_of(motion).items()
    }
    columns["t"] = np.append(np.linspace(0, seconds, count, endpoint=False), motion.t + seconds)
    return replace(motion, **columns)


def free_from(scenario: Scenario, motion: Trajectory) -> float:
    """Give the time (s) from which the car may arrive, and stay clear; it may be never."""
    if motion.v[-1]:  # the car drives on, and does not park
        return scenario.earliest
    end = vehicle_shapes(scenario, sampled(motion, motion.t[-1:]))[0]
    return max([scenario.earliest, *(last for _, last in blocked_times(scenario, end).values())])


def clear_delays(scenario: Scenario, motion: Trajectory) -> Iterator[float]:
    """Give the waits at the start (s), shortest first, after which `motion` seems clear.

    Only samples are tested, so the verifier has the last word. Of a run of such waits, ever
    fewer are given.
    """
    step, movers = motion.duration / SAMPLES, padded_movers(scenario)
    shapes = vehicle_shapes(scenario, sampled(motion, np.linspace(0, motion.duration, SAMPLES + 1)))
    begin = max(free_from(scenario, motion) - motion.duration, step)
    struck = min((first for first, _ in blocked_times(scenario, shapes[0]).values()), default=1e99)
    end = min(max(last_motion(movers), begin) + 2 * step, struck, scenario.latest - motion.duration)
    run = 0
    while begin <= end and not scenario.start_speed:
        times = begin + np.arange((WINDOW + 1) * SAMPLES) * step
        clear = _clear_starts(traffic_at(movers, times), shapes, max(scenario.clearance, 1e-9))
        for delay, is_clear in zip(times.tolist(), clear.tolist(), strict=False):
            run = run + 1 if is_clear else 0
            if run.bit_count() == 1 and delay <= end:
                yield delay
        begin = float(times[len(clear)])


@kernel
def _clear_starts(traffic: MovingWorld, shapes: Array, distance: float) -> Indices:
    """Tell for each row whether shapes that follow one to a row from there keep `distance`."""
    clear, suspect = np.ones(len(traffic.poses) - len(shapes), np.int64), 0
    for row in range(len(clear)):
        for tried in range(len(shapes)):
            k = (suspect + tried) % len(shapes)  # what blocked one start may block the next
            if gap_at(traffic, row + k, shapes[k], distance) < distance:
                clear[row], suspect = 0, k
                break
    return clear
