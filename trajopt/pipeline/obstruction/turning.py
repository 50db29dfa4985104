"""The proof that the body is too long to get round a corner, or to turn to the goal's heading.

Headings are cut into narrow slices. At every heading of a slice, the body covers one convex core.
Where the core fits is a set of rooms in the plane. The car may slide anywhere within a room, and
may turn into a room of the next slice if the two overlap. No real motion can do more.
"""

import heapq
import math
from collections.abc import Iterable, Iterator
from typing import TypeAlias

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from trajopt.core.diagnostics import Obstruction
from trajopt.core.geometry import place, wrap
from trajopt.pipeline.obstruction.site import Scene
from trajopt.scene.goals import PoseGoal, SingleGoal
from trajopt.scene.surroundings import blocked_area
from trajopt.verification.tolerances import ANGLE

MOST_EDGES = 150  # those nearest to the ends; leaving out the others only gives the car more room
FEW_EDGES = 40  # with no more than these, there is time for fine slices
COARSE, FINE = 72, 240  # slices in a full turn

_Room: TypeAlias = tuple[int, BaseGeometry]  # its slice, and where the centre may be


class Turning:
    def __init__(self, site: Scene) -> None:
        self._site, car = site, site.scenario.car
        edges, owners = site.around.edges
        ends = shapely.GeometryCollection([site.start, *map(site.ending, site.goals)])
        distances = shapely.distance(shapely.linestrings(edges), ends) - site.around.radii[owners]
        nearest = np.argsort(distances, kind="stable")[:MOST_EDGES]
        self._edges = edges[nearest]
        self._margins = (site.around.radii + site.around.clearances)[owners[nearest]]
        everything = shapely.MultiPoint(
            [*shapely.get_coordinates(ends), *self._edges.reshape(-1, 2)]
        )
        self._frame = everything.envelope.buffer(2 * car.length + self._margins.max(initial=0))
        slack = site.slack(float(np.linalg.norm(car.corners, axis=1).max()))
        self._body = shapely.Polygon(car.convex_part - site.centre).buffer(-slack)
        self._slices = FINE if len(nearest) <= FEW_EDGES else COARSE
        self._rooms: dict[int, list[_Room]] = {}

    def obstruction(self, goal: SingleGoal) -> Obstruction | None:
        site, ending = self._site, self._site.ending(goal)
        heading = goal.pose.theta if isinstance(goal, PoseGoal) else goal.slot.heading
        play = goal.heading_tolerance
        last = set(self._rooms_at(ending, heading, play))
        reached = []
        for room in self._explore(self._rooms_at(site.start, site.scenario.start.theta), heading):
            if room in last:
                return None
            reached.append(room[1])
        from_start = shapely.union_all(reached)
        if from_start.intersects(ending):
            return site.obstruction("no_room_to_turn", np.array(goal.destination))
        from_goal = shapely.union_all([area for _, area in self._explore(last, heading)])
        meeting = self._meeting(from_start, from_goal) or ending
        return site.obstruction("tight_turn", meeting.centroid.coords)

    def _explore(self, first: Iterable[_Room], heading: float) -> Iterator[_Room]:
        """Every room that connects with the `first`; those nearest to `heading` come soonest."""
        rooms = list(first)
        seen, queue = set(rooms), [(0.0, number) for number in range(len(rooms))]
        while queue:
            index, area = room = rooms[heapq.heappop(queue)[1]]
            yield room
            for other in (*self._rooms_of(index - 1), *self._rooms_of(index + 1)):
                if other not in seen and area.intersects(other[1]):
                    turn = abs(wrap(self._heading(other[0]) - heading))
                    heapq.heappush(queue, (float(turn), len(rooms)))
                    seen.add(other)
                    rooms.append(other)

    def _rooms_at(self, area: BaseGeometry, heading: float, play: float = 0) -> list[_Room]:
        """The rooms that hold a pose in `area`, within `play` of `heading`."""
        turns = np.abs(wrap(np.array([self._heading(k) for k in range(self._slices)]) - heading))
        slices = np.flatnonzero(turns <= play + ANGLE + math.pi / self._slices).tolist()
        return [room for k in slices for room in self._rooms_of(k) if room[1].intersects(area)]

    def _rooms_of(self, index: int) -> list[_Room]:
        index %= self._slices
        if index not in self._rooms:
            # Turned through the slice, a point of both outer bodies stays on an arc whose chord
            # is inside the body. Shrinking by the cosine brings the arc inside too.
            half, corners = math.pi / self._slices, shapely.get_coordinates(self._body)
            outer = place(corners, [(0, 0, self._heading(index) + turn) for turn in (-half, half)])
            core = shapely.get_coordinates(shapely.Polygon(outer[0]) & shapely.Polygon(outer[1]))
            free = self._frame - blocked_area(self._edges, self._margins, math.cos(half) * core)
            self._rooms[index] = [(index, part) for part in shapely.get_parts(free)]
        return self._rooms[index]

    def _heading(self, index: int) -> float:
        return self._site.scenario.start.theta + index * math.tau / self._slices

    def _meeting(self, first: BaseGeometry, second: BaseGeometry) -> BaseGeometry:
        """Where the two areas meet when they spread, though not through walls; it may be empty."""
        step = self._site.radius / 2
        walls = shapely.buffer(shapely.linestrings(self._edges), self._margins + step, quad_segs=2)
        free = self._frame - shapely.union_all(walls)
        for _ in range(100):
            if first.intersects(second):
                break
            first, second = (area.buffer(step, quad_segs=2) & free for area in (first, second))
        return max(shapely.get_parts(first & second), key=shapely.area, default=shapely.Point())
