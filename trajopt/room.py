"""The room that a manoeuvre takes: the ground that it covers, and how near it comes to things."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace

import shapely

from trajopt.core.trajectory import Trajectory
from trajopt.motion.swept import swept_by_move, swept_width
from trajopt.scene.obstacles import Solid
from trajopt.scene.scenario import Scenario
from trajopt.verification import approaches_to

MOST_NAMES = 50  # of things that stand still; the nearest are listed
NAMELESS = re.compile(r"obstacles\.\d+")


@dataclass(frozen=True)
class Nearest:
    """The least `distance` (m) from all that has one `name`, and its `time` (s).

    It is that of the tyres from a kerb, and otherwise that of the whole vehicle.
    """

    name: str
    distance: float
    time: float
    is_kerb: bool


@dataclass(frozen=True)
class Room:
    """The `swept_area` (m²) of the whole vehicle, and its `nearest` approaches, the least first.

    `swept_width` (m) is the diameter of the largest circle that one move sweeps within half a turn.
    Driving straight, that is the vehicle's width. In a steady turn, it is the width of the ring.
    """

    swept_area: float
    swept_width: float
    nearest: tuple[Nearest, ...]


def measure_room(scenario: Scenario, trajectory: Trajectory) -> Room:
    """Measure a trajectory that the verifier has passed."""
    swept = shapely.union_all([area for _, area in swept_by_move(scenario.car, trajectory)])
    width = swept_width(scenario.car, trajectory)
    empty = replace(scenario, solids=(), kerbs=(), movers=(), boundary=None)
    named = defaultdict[tuple[str, bool], list[Solid]](list)
    for solid in (*scenario.solids, *scenario.kerbs):
        if not NAMELESS.fullmatch(solid.name):
            named[solid.name, solid.is_kerb].append(solid)
    groups = list(named.values())
    if len(groups) > MOST_NAMES:
        groups.sort(key=lambda group: min(swept.distance(one.core) - one.radius for one in group))
    bodies = [replace(empty, solids=tuple(g)) for g in groups[:MOST_NAMES] if not g[0].is_kerb]
    bodies += [replace(empty, boundary=scenario.boundary)]
    for name in dict.fromkeys(m.name for m in scenario.movers if not NAMELESS.fullmatch(m.name)):
        bodies.append(replace(empty, movers=tuple(m for m in scenario.movers if m.name == name)))
    kerbs = [replace(empty, kerbs=tuple(g)) for g in groups[:MOST_NAMES] if g[0].is_kerb]
    nearest = [
        Nearest(found.name, float(found.distance), found.time, parts is kerbs)
        for parts in (bodies, kerbs)
        for found in approaches_to(parts, trajectory)
    ]
    return Room(swept.area, width, tuple(sorted(nearest, key=lambda one: one.distance)))
