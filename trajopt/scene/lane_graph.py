"""A distance that no route along the one-way lanes can beat.

The rear axle moves through regions: the connected free parts of each lane, and of the disc in
which it may manoeuvre. It changes region only at a junction, where two of them overlap. Any
route is therefore a chain of junctions, each not wholly behind the one before, and is at least
as long as the straight lines between them. Junctions are covered with small square tiles, so
that crossing one is not free. Shapes are measured from the start.
"""

import heapq
import itertools
import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
import shapely

from trajopt.core.geometry import Array
from trajopt.scene.scenario import Lane, Scenario

TILES = 12  # along the longer side of a junction
SLACK = 0.005  # m, which regions grow by, so that lanes that only touch still join
_QUARTER = 8  # sides of the polygon about a quarter of a disc


@dataclass(frozen=True, eq=False)
class Region:
    """`arrow` is a unit vector, or zero where the car may move either way."""

    shape: shapely.Geometry
    arrow: Array


class _Junction:
    """An area in `regions`, covered by tiles of side `size` about `centres` (n, 2)."""

    def __init__(self, shape: shapely.Geometry, regions: Iterable[Region]) -> None:
        self.regions = tuple(regions)
        self.outline = shapely.get_coordinates(shape)
        low, high = self.outline.min(axis=0), self.outline.max(axis=0)
        self.size = max(float((high - low).max()) / TILES, SLACK)
        x, y = (np.arange(a, b + self.size, self.size) for a, b in zip(low, high, strict=True))
        grid = np.stack(np.meshgrid(x, y), axis=-1).reshape(-1, 2)
        shapely.prepare(shape)
        self.centres = grid[shapely.dwithin(shape, shapely.points(grid), self.size / math.sqrt(2))]

    def leads_to(self, other: "_Junction", region: Region) -> bool:
        return bool((other.outline @ region.arrow).max() >= (self.outline @ region.arrow).min())

    def gaps(self, other: "_Junction") -> Array:
        """(own tiles, other's tiles): the least distance between each two."""
        touching = (self.size + other.size) / 2
        x, y = (
            np.maximum(np.abs(own[:, None] - others) - touching, 0)
            for own, others in zip(self.centres.T, other.centres.T, strict=True)
        )
        return np.asarray(np.sqrt(x * x + y * y))


class Routes:
    """The lanes of a scenario, within the `space` that its rear axle can reach."""

    def __init__(self, scenario: Scenario, space: shapely.Polygon) -> None:
        self._scenario, self._space = scenario, space
        self._lanes = [
            region for lane in scenario.lanes for region in lane_regions(scenario, lane, space)
        ]
        self._junctions = list(_overlaps(itertools.combinations(self._lanes, 2)))
        start = _within(shapely.Point(0, 0), self._lanes)
        self._reached = _spread({start: np.zeros(1)}, [start], self._junctions)

    def distance(self, destination: Array, arrival: shapely.Polygon) -> float:
        """To any point of `arrival`, manoeuvring near `destination`; infinite if there is none."""
        parts = manoeuvring_regions(self._scenario, destination, self._space)
        start, end = (_within(area, self._lanes + parts) for area in (shapely.Point(0, 0), arrival))
        added = [*_overlaps(itertools.product(parts, self._lanes)), end]
        touched = {region for junction in added for region in junction.regions}
        reached = {**self._reached, start: np.zeros(1)}
        sources = [junction for junction in reached if touched.intersection(junction.regions)]
        reached = _spread(reached, sources, self._junctions + added, end)
        return float(reached[end].min()) if end in reached else math.inf


def lane_regions(scenario: Scenario, lane: Lane, space: shapely.Polygon) -> list[Region]:
    """The connected parts of a lane within `space`."""
    area = shapely.Polygon(lane.corners).buffer(SLACK, join_style="mitre")
    arrow = np.array([math.cos(lane.heading), math.sin(lane.heading)]) * lane.one_way
    return _regions(area & space, arrow)


def manoeuvring_regions(
    scenario: Scenario, destination: Array, space: shapely.Polygon
) -> list[Region]:
    """The connected parts, within `space`, of the discs in which the car may move either way."""
    radius = (scenario.manoeuvring_distance + SLACK) / math.cos(math.pi / 4 / _QUARTER)
    discs = shapely.MultiPoint([destination, *scenario.start_centres]).buffer(
        radius, quad_segs=_QUARTER
    )
    return _regions(discs & space, np.zeros(2))


def _regions(area: shapely.Geometry, arrow: Array) -> list[Region]:
    return [Region(part, arrow) for part in shapely.get_parts(area) if part.area > 0]


def _within(area: shapely.Geometry, regions: list[Region]) -> _Junction:
    touching = shapely.dwithin([region.shape for region in regions], area, SLACK)
    return _Junction(area, itertools.compress(regions, touching))


def _overlaps(pairs: Iterable[tuple[Region, Region]]) -> Iterator[_Junction]:
    for first, second in pairs:
        if shapely.intersects(first.shape, second.shape):
            yield _Junction(shapely.intersection(first.shape, second.shape), (first, second))


def _spread(
    reached: dict[_Junction, Array],
    sources: list[_Junction],
    junctions: list[_Junction],
    end: _Junction | None = None,
) -> dict[_Junction, Array]:
    """Lower the distances to each junction's tiles, from `sources` onward, until none falls."""
    members: dict[Region, list[_Junction]] = {}
    for junction in junctions:
        for region in junction.regions:
            members.setdefault(region, []).append(junction)
    order = itertools.count()
    queue = sorted((reached[source].min(), next(order), source) for source in sources)
    while queue:
        nearest, _, here = heapq.heappop(queue)
        if end in reached and nearest >= reached[end].min():
            break
        for region in here.regions:
            for there in members.get(region, ()):
                if there is here or not here.leads_to(there, region):
                    continue
                known = reached.get(there, np.inf)
                distances = (reached[here][:, None] + here.gaps(there)).min(axis=0)
                if (lowered := distances < known - 1e-9).any():
                    reached[there] = np.minimum(distances, known)
                    heapq.heappush(queue, (distances[lowered].min(), next(order), there))
    return reached
