"""The proof that the lanes do not lead to the goal.

The rear axle moves through the regions of `scene.routes`. In a one-way region it can only go on
along the arrow, so one number says what it can reach there: how far back it can enter.
"""

import itertools
import math
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

import numpy as np
import shapely

from trajopt.core.diagnostics import Obstruction
from trajopt.core.geometry import Array
from trajopt.pipeline.obstruction.site import Scene
from trajopt.scene.free_space import arrival_area, axle_space
from trajopt.scene.goals import SingleGoal
from trajopt.scene.lane_graph import SLACK, Region, lane_regions, manoeuvring_regions
from trajopt.verification.tolerances import ANGLE

# The two ends take part as regions that have no direction.
_START = Region(shapely.box(-SLACK, -SLACK, SLACK, SLACK), np.zeros(2))


class _Link(NamedTuple):
    """An overlap, and its least and greatest positions along the arrows of its two regions."""

    here: Region
    there: Region
    along_here: tuple[float, float]
    along_there: tuple[float, float]


class Lanes:
    def __init__(self, site: Scene) -> None:
        self._site, scenario = site, site.scenario
        if not scenario.lanes:
            return
        places = [*site.goals, *(waypoint.area for waypoint in scenario.waypoints)]
        self._space = axle_space(
            scenario, [arrival_area(self._site.scenario, place) for place in places]
        )
        self._parts = {lane: lane_regions(scenario, lane, self._space) for lane in scenario.lanes}
        self._regions = [_START, *itertools.chain(*self._parts.values())]
        self._links = list(_links(itertools.combinations(self._regions, 2)))

    def obstruction(self, goal: SingleGoal) -> Obstruction | None:
        site = self._site
        if not site.scenario.lanes:
            return None
        destination = np.array(goal.destination)
        near = manoeuvring_regions(site.scenario, destination, self._space)
        end = Region(arrival_area(self._site.scenario, goal), np.zeros(2))
        pairs = [*itertools.product([*near, end], self._regions), *((end, part) for part in near)]
        links = [*self._links, *_links(pairs)]
        if end in (entries := _entries(links)):
            return self._between_waypoints(links, near, end)
        for lane, parts in self._parts.items():
            if lane.one_way and end in _entries(links, turned=parts):
                middle = np.mean([lane.start, lane.end], axis=0)
                return site.obstruction("lane_direction", middle, lane=lane.name)
        return site.obstruction("lanes_end", _nearest(entries, destination))

    def _between_waypoints(
        self, links: list[_Link], near: list[Region], end: Region
    ) -> Obstruction | None:
        """Ask the same of each leg. `near` are the regions for manoeuvring."""
        site, last = self._site, _START
        for waypoint in site.scenario.waypoints:
            here = Region(arrival_area(self._site.scenario, waypoint.area), np.zeros(2))
            own = list(_links((here, other) for other in [*self._regions, *near, end, last]))
            if here not in _entries([*links, *own], first=last):
                return site.obstruction(
                    "waypoint_unreachable", waypoint.area.destination, waypoint=waypoint.name
                )
            links, last = [*links, *own], here
        if end in _entries(links, first=last):
            return None
        return site.obstruction("waypoint_past_goal", shapely.centroid(last.shape).coords)


def _links(pairs: Iterable[tuple[Region, Region]]) -> Iterator[_Link]:
    for first, second in pairs:
        if shapely.intersects(first.shape, second.shape):
            overlap = shapely.get_coordinates(shapely.intersection(first.shape, second.shape))
            if len(overlap):
                spans = _span(first, overlap), _span(second, overlap)
                yield _Link(first, second, *spans)
                yield _Link(second, first, *spans[::-1])


def _span(region: Region, points: Array) -> tuple[float, float]:
    """Widened, as the verifier lets a car that crosses a lane lean against its arrow by `ANGLE`."""
    along, play = points @ region.arrow, ANGLE * float(shapely.length(region.shape)) / 2
    return float(along.min()) - play, float(along.max()) + play


def _entries(
    links: list[_Link], turned: Iterable[Region] = (), first: Region = _START
) -> dict[Region, float]:
    """For each region that `first` reaches, how far back on its arrow; `turned` ones point back."""
    signs = dict.fromkeys(turned, -1)
    leaving: dict[Region, list[_Link]] = {}
    for link in links:
        leaving.setdefault(link.here, []).append(link)
    entries, waiting = {first: -math.inf}, [first]
    while waiting:
        for here, there, along_here, along_there in leaving.get(waiting.pop(), ()):
            is_ahead = max(signs.get(here, 1) * end for end in along_here) >= entries[here]
            entry = min(signs.get(there, 1) * end for end in along_there)
            if is_ahead and entry < entries.get(there, math.inf):
                entries[there] = entry
                waiting.append(there)
    return entries


def _nearest(entries: Mapping[Region, float], destination: Array) -> Array:
    """The point within reach that is nearest to `destination`."""
    reached = []
    for region, entry in entries.items():
        shape = region.shape
        if region.arrow.any():
            far = shapely.hausdorff_distance(shape, shapely.Point(0, 0))
            ahead = shapely.LineString(np.outer([entry, far + 1], region.arrow))
            shape = shapely.intersection(shape, ahead.buffer(far + 1, cap_style="flat"))
        reached.append(shape)
    link = shapely.shortest_line(shapely.union_all(reached), shapely.Point(destination))
    return np.array(link.coords[0])
