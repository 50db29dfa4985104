"""Neighbouring manoeuvres: the same motion with a phase more or fewer."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np

from trajopt.core.geometry import Indices
from trajopt.costs import offset_parts
from trajopt.optimization import tuning
from trajopt.optimization.grid import Grid
from trajopt.optimization.iterate import Iterate, regrid
from trajopt.optimization.nlp import Nlp
from trajopt.optimization.objective import by_metre
from trajopt.optimization.ocp import OptimalControlProblem
from trajopt.optimization.staging import staged
from trajopt.optimization.strategy.trust_region import TrustRegion

KNOTS_OF_NEW_PHASE = 7


def gear_variants(
    optimizer: TrustRegion, settings: tuning.RoundSettings, iterate: Iterate, change: str
) -> Iterator[tuple[str, Callable[[], Iterate | None]]]:
    """Ways to make guesses with phases removed or added, each with a few words on the change.

    `change` names the one that gave `iterate`. No variant simply undoes that.
    """
    ocp, lengths, scenario = optimizer.ocp, iterate.phase_lengths, optimizer.ocp.scenario
    last = len(lengths) - 1
    limit = math.inf if scenario.max_gear_changes is None else scenario.max_gear_changes
    if last >= tuning.SHUFFLE:
        yield "two phases removed", partial(_without_weakest_pair, ocp, iterate)
    # Two more phases pay by needing less steering, so sooner if that is much of the cost.
    enough = max(2, tuning.SHUFFLE * (1 - ocp.cost_model.uncertainty) - 0.5)
    if enough <= last <= limit - 2 and change != "phase removed":
        for phase in dict.fromkeys([_most_sideways(iterate), last // 2]):
            yield "two phases added", partial(_with_retraced_pair, ocp, iterate, phase)
    outer = [last] if scenario.start_speed else [0, last]
    for phases in () if change.endswith("added") else (range(1, last), outer if last else []):
        yield "phase removed", partial(without_shortest, optimizer, settings, iterate, phases)
    if len(scenario.car.speed_limits) == 2 and last < limit:
        for end, name in ((0, "first"), (-1, "last")):
            yield f"{name} phase added", partial(_with_short_move, ocp, iterate, end)


def without_idle_phases(ocp: OptimalControlProblem, iterate: Iterate) -> Iterate:
    """Join each phase in which the car only stands and steers to its neighbours."""
    lengths = iterate.phase_lengths
    idle = lengths < tuning.IDLE * min(ocp.model.wheelbase, lengths.max())
    idle[0] &= ocp.scenario.start_speed == 0
    return _without(ocp, iterate, np.flatnonzero(idle)) if idle.any() else iterate


def _without(ocp: OptimalControlProblem, iterate: Iterate, phases: Indices) -> Iterate:
    dropped = np.isin(iterate.phase, phases)
    kept = np.flatnonzero(~dropped)
    source = kept[np.minimum(np.searchsorted(kept, np.arange(len(dropped))), len(kept) - 1)]
    states = iterate.states.holding(iterate.states.table.copy())
    states.v[1:][dropped] = 0
    return staged(ocp.scenario, iterate.t, states, iterate.gear[source])


def without_shortest(
    optimizer: TrustRegion, settings: tuning.RoundSettings, iterate: Iterate, phases: Sequence[int]
) -> Iterate | None:
    """Remove the shortest of `phases`, by optimizing with a penalty on it; `None` if it stays.

    The motion stays clear while the other phases take over. Just cut out, it would collide.
    """
    ocp, lengths = optimizer.ocp, iterate.phase_lengths
    phase = min(phases, key=lambda phase: lengths[phase], default=None)
    if phase is None or lengths[phase] > tuning.LONGEST_REMOVED * ocp.scenario.car.length:
        return None
    guess = regrid(iterate, ocp.scenario.car, settings.coarseness)
    length, paying = guess.phase_lengths[phase], np.flatnonzero(guess.phase == phase)
    penalty = (
        tuning.REMOVAL_PENALTY * optimizer.cost_scale / len(guess.gears) / max(length, ocp.margin)
    )

    def add_penalty(nlp: Nlp, grid: Grid) -> None:
        nlp.minimize(by_metre, interval=grid.intervals(paying), price=penalty * guess.gear[paying])

    penalized = TrustRegion(ocp, optimizer.cost_scale)  # apart, as its costs are not the problem's
    for _ in range(settings.rounds):
        optimum = penalized.solve_round(guess, settings, persist=False, add_cost=add_penalty)
        if optimum is None:
            break
        before, guess = guess.phase_lengths[phase], optimum.iterate
        if guess.phase_lengths[phase] < tuning.NEARLY_GONE * length:
            return _without(ocp, guess, np.array([phase]))
        if guess.phase_lengths[phase] > tuning.SHRINKING * before:
            break
    return None


def _without_weakest_pair(ocp: OptimalControlProblem, iterate: Iterate) -> Iterate:
    """Cut out the two inner phases in a row that together turn and shift the car least.

    Turning by φ takes at least Rφ of road, and moving sideways by y about √(4Ry) in a shuffle.
    """
    cusps = np.flatnonzero(np.diff(iterate.phase)) + 1
    before, after = iterate.states[cusps[:-2]], iterate.states[cusps[2:]]
    radius, turn = ocp.scenario.car.turning_radius, after.theta - before.theta
    moved = (after.x - before.x + 1j * (after.y - before.y)) / np.exp(
        1j * (before.theta + turn / 2)
    )
    gained = (radius * turn) ** 2 + 4 * radius * np.abs(moved.imag) + (moved.real / 2) ** 2
    pair = 1 + int((gained / radius**2).round(7).argmin())
    kept = np.flatnonzero((iterate.phase < pair) | (iterate.phase > pair + 1))
    t = np.append(0.0, np.cumsum(iterate.seconds[kept]))
    return staged(ocp.scenario, t, iterate.states[np.append(0, kept + 1)], iterate.gear[kept])


def _with_short_move(ocp: OptimalControlProblem, iterate: Iterate, end: int) -> Iterate | None:
    """Add a short move the other way at the start (0) or the goal (-1), if it might pay.

    It pays where the car would otherwise wait for its wheels to turn, or has overshot the middle
    of its slot, and where a shuffle ends better in the other gear.
    """
    scenario, car, acceleration = ocp.scenario, ocp.scenario.car, ocp.cost_model.acceleration
    seconds = car.max_steering / ocp.cost_model.steering_rate
    is_shuffle = iterate.gear_changes + 1 >= tuning.SHUFFLE
    is_short = iterate.phase_lengths[end] < min(acceleration * seconds**2, car.wheelbase) / 4
    if (end == 0 and scenario.start_speed != 0) or (is_short and not is_shuffle):
        return None
    nearby = iterate.at(ocp.model, np.array([seconds if end == 0 else iterate.t[-1] - seconds]))[0]
    overshoot = _overshoot(ocp, iterate) if end else 0.0
    seconds = max(seconds, math.sqrt(6 * overshoot / acceleration))
    share = np.linspace(0, 1, KNOTS_OF_NEW_PHASE)
    gear = np.full(len(share) - 1, -iterate.gear[end])
    move = iterate.states[np.full(len(share), end)]
    move.v[:] = gear[0] * acceleration * seconds * np.sin(np.pi * share) / 2
    driven = gear[0] * overshoot * np.sin(np.pi * share / 2) ** 2
    move.x[:] += driven * np.cos(move.theta)
    move.y[:] += driven * np.sin(move.theta)
    move.delta[:] += (share if end == 0 else 1 - share) * (nearby.delta - move.delta) / 2
    if end == 0:
        t = np.append(seconds * share[:-1], seconds + iterate.t)
        rows, gears = [move.table[:-1], iterate.states.table], [gear, iterate.gear]
    else:
        t = np.append(iterate.t, iterate.t[-1] + seconds * share[1:])
        rows, gears = [iterate.states.table, move.table[1:]], [iterate.gear, gear]
    return staged(scenario, t, move.holding(np.vstack(rows)), np.concatenate(gears))


def _most_sideways(iterate: Iterate) -> int:
    """The inner phase that undoes most of its own turning. Such a move gains least by itself."""
    turns = np.diff(iterate.states.theta)
    net, total = (np.bincount(iterate.phase, part)[1:-1] for part in (turns, np.abs(turns)))
    return 1 + int((np.abs(net) / (total + 1e-9)).round(3).argmin())


def _with_retraced_pair(ocp: OptimalControlProblem, iterate: Iterate, phase: int) -> Iterate:
    """Drive a phase back and then again, which is clear wherever that phase is."""
    rows = np.flatnonzero(iterate.phase == phase)
    before, after = np.arange(rows[-1] + 1), np.arange(rows[0], len(iterate.phase))
    intervals = np.concatenate([before, rows[::-1], after])
    backward = np.repeat([False, True, False], [len(before), len(rows), len(after)])
    states = iterate.states[np.append(0, intervals + ~backward)]
    states.v[1:][backward] *= -1
    t = np.append(0.0, np.cumsum(iterate.seconds[intervals]))
    return staged(ocp.scenario, t, states, iterate.gear[intervals] * np.where(backward, -1, 1))


def _overshoot(ocp: OptimalControlProblem, iterate: Iterate) -> float:
    """How far the last phase goes past the middle of the slot (m), if that has a cost."""
    if not (ocp.scenario.goal.slots and ocp.cost.weight("offset")):
        return 0.0
    along = offset_parts(ocp.scenario.goal_pose, 0.0, iterate.states[-1], np)[0]
    return max(float(along * iterate.gear[-1]), 0.0)
