"""Neighbouring manoeuvres: the same motion with a phase more or fewer."""

from collections.abc import Iterator

import numpy as np

from trajopt.geometry import Indices
from trajopt.optimization.draft import DELTA, Draft, V
from trajopt.optimization.staging import staged
from trajopt.optimization.task import Task

BRISK = 0.95  # of full speed; a car that gets away this fast is not waiting for its wheels
IDLE = 0.004  # wheelbases, or shares of a shorter trip; a phase this short only waits


def without_idle_phases(task: Task, draft: Draft) -> Draft:
    """A phase in which the car only stands and steers joins its neighbours."""
    lengths = draft.phase_lengths
    idle = lengths < IDLE * min(task.scenario.car.wheelbase, lengths.max())
    idle[0] &= task.scenario.start_speed == 0
    return _without(task, draft, np.flatnonzero(idle)) if idle.any() else draft


def _without(task: Task, draft: Draft, phases: Indices) -> Draft:
    dropped = np.isin(draft.phase, phases)
    kept = np.flatnonzero(~dropped)
    source = kept[np.minimum(np.searchsorted(kept, np.arange(len(dropped))), len(kept) - 1)]
    states = draft.states.copy()
    states[1:][dropped, V] = 0
    return staged(task.scenario, draft.t, states, draft.gear[source])


def with_fewer_phases(task: Task, draft: Draft) -> Iterator[Draft]:
    """Without the shortest inner phase, or the shorter outer one, if shorter than the car."""
    lengths = draft.phase_lengths
    last = len(lengths) - 1
    outer = [last] if task.scenario.start_speed else [0, last]
    for phases in (range(1, last), outer if last else []):
        phase = min(phases, key=lambda phase: lengths[phase], default=None)
        if phase is not None and lengths[phase] < task.scenario.car.length:
            yield _without(task, draft, np.array([phase]))


def with_more_phases(task: Task, draft: Draft) -> Iterator[tuple[str, Draft]]:
    """With a short move the other way at either end: the wheels need that time to turn anyway."""
    scenario, car = task.scenario, task.scenario.car
    limit = scenario.max_gear_changes
    if not car.can_reverse or (limit is not None and draft.phase[-1] >= limit):
        return
    seconds = car.max_steering / task.pace.steering_rate
    short = min(task.pace.acceleration * seconds**2 / 4, car.wheelbase / 4)
    share = np.linspace(0, 1, 7)
    hump = task.pace.acceleration * seconds * np.sin(np.pi * share) / 2
    for end, name in ((0, "first"), (-1, "last")):
        if (end == 0 and scenario.start_speed != 0) or draft.phase_lengths[end] < short:
            continue
        nearby = draft.at(np.array([seconds if end == 0 else draft.t[-1] - seconds]))[0]
        brisk = min(task.pace.acceleration * seconds, car.top_speed(int(draft.gear[end])))
        if abs(nearby[V]) > BRISK * brisk:
            continue
        gear = np.full(len(share) - 1, -draft.gear[end])
        move = np.tile(draft.states[end], (len(share), 1))
        move[:, V] = gear[0] * hump
        ramp = share if end == 0 else 1 - share
        move[:, DELTA] += ramp * (nearby[DELTA] - move[:, DELTA]) / 2
        if end == 0:
            t = np.append(seconds * share[:-1], seconds + draft.t)
            states, gears = np.vstack([move[:-1], draft.states]), np.append(gear, draft.gear)
        else:
            t = np.append(draft.t, draft.t[-1] + seconds * share[1:])
            states, gears = np.vstack([draft.states, move[1:]]), np.append(draft.gear, gear)
        yield name, staged(scenario, t, states, gears)
