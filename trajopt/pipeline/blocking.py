"""Which moving obstacle spoils a route, when and where: the reason for a failure."""

import math
from dataclasses import replace

import numpy as np

from trajopt.collision.movers import blocked_times, gap_table, padded_movers, vehicle_shapes
from trajopt.core.geometry import place
from trajopt.core.trajectory import Trajectory
from trajopt.scene.obstacles import Mover
from trajopt.scene.scenario import Scenario
from trajopt.scene.surroundings import point_text
from trajopt.verification import approach_of_poses
from trajopt.wording import Message


def blocked_by(scenario: Scenario, route: Trajectory) -> str:
    """Say what keeps the car from a `route` that ignores the movers; nothing if none does."""
    shapes = vehicle_shapes(scenario, route)

    def where(mover: Mover, time: float) -> str:
        middle = place([mover.shape.points.mean(axis=0)], mover.pose_at(time))[0]
        return point_text(scenario.car, *(middle + scenario.local.origin).tolist())

    def stop(mover: Mover) -> str:
        time = max(float(mover.times[np.searchsorted(mover.travel, mover.travel[-1])]), 0.0)
        return Message("solving.stop_place", time=time, where=where(mover, time))

    if not route.v[-1]:
        for mover, (_, last) in blocked_times(scenario, shapes[-1]).items():
            if last == math.inf:
                return Message("solving.stops_at_goal", name=mover.name, stop=stop(mover))
    for mover in padded_movers(scenario):
        for_good = np.array([max(mover.times[-1], 0.0) + 1])
        if gap_table([mover], shapes, for_good, scenario.clearance + 1).min() <= scenario.clearance:
            return Message("solving.stops_on_route", name=mover.name, stop=stop(mover))
    placed = route.configurations(len(scenario.car.trailers))
    met = approach_of_poses(replace(scenario, solids=(), boundary=None), route.t, placed)
    if (
        met is None
        or met.distance >= max(scenario.clearance_of(m.shape) for m in scenario.movers) + 1e-9
    ):
        return ""
    meeting = Message(
        "solving.meeting_place", time=met.time, place=point_text(scenario.car, *met.on_solid)
    )
    at_start = blocked_times(scenario, shapes[0]).items()
    if any(mover.name == met.name and first <= met.time for mover, (first, _) in at_start):
        return Message("solving.reaches_start", name=met.name, meeting=meeting)
    return Message("solving.in_the_way", name=met.name, meeting=meeting)
