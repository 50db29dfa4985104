"""Watching a recorded run for contact with the obstacles that move, also after it has ended."""

from dataclasses import replace

import numpy as np
import shapely

from trajopt.collision.movers import gaps_along
from trajopt.core.columns import Columns
from trajopt.core.geometry import Array, place
from trajopt.core.trajectory import HITCHES
from trajopt.driving.contact import FAR, Contact, part_of, trailer_name
from trajopt.driving.runs import Ending, configurations
from trajopt.driving.tuning import COARSEST_TEST, FINEST_TEST, INSTANT
from trajopt.scene.movers import Mover
from trajopt.scene.scenario import Scenario

_NAMES = ("t", "x", "y", "theta", "v", "delta", *HITCHES)


def meet_movers(scenario: Scenario, rows: Array, ending: Ending) -> tuple[Array, Ending]:
    """Give a run's rows, in `scenario.local`, and its ending, once the movers are counted.

    A contact with one ends the rows there. A car that has stopped stays where it is.
    """
    if not scenario.movers:
        return rows, ending
    stays = ending.contact is None and not scenario.single_goal.speed
    found = [(*_least_gap(scenario.local, m, rows, stays), m) for m in scenario.local.movers]
    gap, time, mover = min(found, key=lambda entry: entry[:2])
    if gap > 0:
        least = FAR if ending.clearance is None else ending.clearance
        return rows, replace(ending, clearance=min(gap, least))
    last = _at(rows, np.array([max(time, INSTANT)])).table
    contact = _describe(scenario, mover, time, configurations(last[0]))
    ending = replace(ending, outcome="contact", clearance=0.0, duration=time, contact=contact)
    return np.vstack([rows[rows[:, 0] < last[0, 0]], last]), ending


def _least_gap(local: Scenario, mover: Mover, rows: Array, stays: bool) -> tuple[float, float]:
    """Give the least distance (m) and its time (s), or 0 and the time of the first contact.

    A distance cannot fall by more than both move. So a step is halved while that could hide a
    contact, or a much smaller distance.
    """
    car, alone = local.car, replace(local, movers=(mover,))
    end = max(rows[-1, 0], mover.times[-1] if stays else 0.0)
    arms = [car.overall_length + car.extent()[2]] * (1 + len(car.trailers))
    steps = np.abs(np.diff(configurations(rows), axis=0)) @ (1, 1, *arms)
    driven = np.append(0.0, np.cumsum(steps))
    times, gaps, new = np.empty(0), np.empty(0), np.array([0.0, end])
    while len(new):
        gaps = np.append(gaps, np.maximum(gaps_along(alone, _at(rows, new), new, FAR), 0.0))
        times = np.append(times, new)
        gaps, times = gaps[np.argsort(times)], np.sort(times)
        moved = np.diff(
            np.interp(times, rows[:, 0], driven) + np.interp(times, mover.times, mover.travel)
        )
        hidden, first = (gaps[1:] + gaps[:-1] - moved) / 2, int(gaps.argmin())
        doubt = hidden <= max(gaps[first] - COARSEST_TEST * car.wheelbase, 0.0)
        doubt &= (moved > FINEST_TEST * car.wheelbase) & (np.diff(times) > INSTANT)
        if gaps[first] == 0:
            doubt[first:] = False
        new = ((times[1:] + times[:-1]) / 2)[doubt]
    return float(gaps[first]), float(times[first])


def _at(rows: Array, times: Array) -> Columns:
    states = (np.interp(times, rows[:, 0], column) for column in rows.T[1:])
    return Columns(_NAMES[: rows.shape[1]], np.column_stack([times, *states]))


def _describe(scenario: Scenario, mover: Mover, time: float, configuration: Array) -> Contact:
    poses = scenario.car.body_poses(configuration)
    found = [_touch(scenario, mover, time, body, pose) for body, pose in enumerate(poses)]
    return min(found, key=lambda pair: pair[0])[1]


def _touch(
    scenario: Scenario, mover: Mover, time: float, body: int, pose: Array
) -> tuple[float, Contact]:
    """Give how far one body is from the mover, and the contact that it would make."""
    points = place(mover.solid_at(time).points - pose[:2], (0, 0, -pose[2]))
    ring = np.vstack([points, points[:1] if mover.shape.closed else points[-1:]])
    other = shapely.Point(points[0]) if len(points) == 1 else shapely.LineString(ring)
    link = shapely.shortest_line(shapely.Polygon(scenario.car.bodies[body].outline), other)
    on_body = shapely.get_coordinates(link)[:1]
    x, y = (place(on_body, pose)[0] + scenario.local.origin).tolist()
    part = trailer_name(scenario.car, body) if body else part_of(scenario.car, *on_body[0].tolist())
    return link.length, Contact(time, x, y, part, mover.name)
