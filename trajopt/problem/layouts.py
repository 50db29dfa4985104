"""The `[layout]` table: one slot beside an aisle, with its neighbours.

The origin is the slot's centre, and traffic runs along +x. Everything is worked out for a slot
on the driver's right, where the aisle is at +y, and mirrored for one on the left.
"""

import math
from itertools import pairwise
from typing import Annotated, Literal, Self

import numpy as np
import shapely
from pydantic import Field, model_validator

from trajopt.core.geometry import Array, Pose
from trajopt.problem.obstacles import parked_car
from trajopt.problem.polygons import ring
from trajopt.problem.schema import FieldError, Flag, Length, Number, Schema
from trajopt.scene.goals import Slot
from trajopt.scene.obstacles import Solid
from trajopt.vehicles.car import Car
from trajopt.vehicles.train import Trailer
from trajopt.wording import Message

VERGE = 0.4  # car widths of ground behind a painted line: too narrow to drive on
PASSING_GAP = 0.35  # car widths between a parallel slot and a car that draws up beside it

_LINES = (
    Message("problem.road_edge_before"),
    Message("problem.slot_first_side"),
    Message("problem.slot_back_line"),
    Message("problem.slot_second_side"),
    Message("problem.road_edge_after"),
    None,
    Message("problem.road_far_edge"),
)
_BACK = 2  # the number of the back line


class Layout(Schema):
    """Parallel neighbours stand at the slot's ends; in bays they are centred in the next slots."""

    kind: Literal["parallel", "perpendicular", "angled"]
    slot_length: Length
    slot_width: Length
    aisle_width: Length
    aisle_length: Length | None = None
    side: Literal["right", "left"] = "right"
    angle_deg: Annotated[Number, Field(ge=15, le=90)] | None = None
    entry: Literal["nose", "tail"] | None = None
    neighbours: Literal["cars", "lines"] = "cars"
    kerb: Flag | None = None  # whether the body may overhang the back of the slots

    @model_validator(mode="after")
    def _angle_suits_kind(self) -> Self:
        square = self.kind == "perpendicular" and self.angle_deg == 90
        if self.angle_deg is not None and self.kind != "angled" and not square:
            raise FieldError("angle_deg", "problem.only_angled", kind=self.kind)
        return self

    @property
    def nose_first(self) -> bool:
        return self.entry == "nose" if self.entry else self.kind == "angled"

    @property
    def slot(self) -> Slot:
        heading = self._mirror * (-self._angle if self.nose_first else self._angle) + 0.0
        return Slot("slot", self.kind, 0.0, 0.0, heading, self.slot_length, self.slot_width)

    @property
    def aisle(self) -> tuple[float, float]:
        """The y of its near edge and of its far one."""
        return self._mirror * self._depth, self._mirror * (self._depth + self.aisle_width)

    def start(self, car: Car) -> Pose:
        """In the aisle, placed so that enlarging the slot never makes the way into it longer."""
        x, y = -1.5 * car.length, self._depth + self.aisle_width / 2
        if self.kind == "parallel":
            x = -2 * car.length if self.nose_first else 1.25 * car.length
            y = min(y, self._depth + (0.5 + PASSING_GAP) * car.width)
        elif self.nose_first:
            x -= self._run_out
        if x > 0:  # the trailers too begin past the slot
            x += car.overall_length - car.length
        return Pose(x, self._mirror * y, 0.0)

    def solids(self, car: Car, start: Pose) -> tuple[Solid, ...]:
        """The neighbouring cars, or the lines; and any kerb."""
        road, solids = self._edges(car, start), list[Solid]()
        if self.neighbours == "lines":
            solids += [
                Solid(name, np.array(edge), closed=False, looks_like="line")
                for number, (name, edge) in enumerate(zip(_LINES, pairwise(road), strict=True))
                if name and not (self.kerb and number == _BACK)
            ]
        else:
            step = (self.slot_length + car.length) / 2 if self.kind == "parallel" else self._pitch
            x, y, heading = self.slot.centred(car)
            solids += [
                parked_car(Message("problem.car_before_slot"), car, Pose(x - step, y, heading)),
                parked_car(Message("problem.car_after_slot"), car, Pose(x + step, y, heading)),
            ]
        if self.kerb:
            pavement = ring(self._pavement(car, road).tolist())
            solids.append(Solid(Message("problem.kerb"), pavement, closed=True, looks_like="kerb"))
        return tuple(solids)

    def boundary(self, car: Car, start: Pose) -> Array:
        road = outline = self._edges(car, start)
        if self.kerb:
            outline = np.insert(road, _BACK + 1, self._pavement(car, road)[[3, 2]], axis=0)
        if self.neighbours == "lines":
            ground = shapely.Polygon(outline).buffer(VERGE * car.width, join_style="mitre")
            outline = shapely.get_coordinates(ground)
        elif self.kind == "parallel":
            outline = outline[[3, 4, 8, 9] if self.kerb else [2, 3, 6, 7]]
        return ring([(x, y) for x, y in outline.tolist()])

    def _edges(self, car: Car, start: Pose) -> Array:
        """The `_road`, with a recess for the slot and for any cars beside it."""
        if self.neighbours == "lines":
            return self._road(car, start, self._pitch / 2)
        is_parallel = self.kind == "parallel"
        return self._road(
            car, start, self.half_aisle(car, start) if is_parallel else 1.5 * self._pitch
        )

    def _pavement(self, car: Car, road: Array) -> Array:
        """(4, 2): the ground behind the recess, as deep as any part of the vehicle overhangs."""
        units: list[Car | Trailer] = [car, *car.trailers]
        depth = max(car.front_overhang, *(unit.rear_overhang for unit in units)) + car.width / 2
        back = road[[_BACK, _BACK + 1]]
        return np.vstack([back, back[::-1] - (0, self._mirror * depth)])

    def _road(self, car: Car, start: Pose, recess: float) -> Array:
        """(8, 2): the aisle, with a recess for the slots that reaches `recess` to either side."""
        near, far = self._depth, self._depth + self.aisle_width
        lean = 0.0
        if self.kind == "angled":
            lean = (-near if self.nose_first else near) / math.tan(self._angle)
        end = self.half_aisle(car, start)
        if self.kind != "parallel" or self.neighbours == "lines":
            end = max(end, recess + abs(lean) + VERGE * car.width)
        x = [-end, lean - recess, -lean - recess, recess - lean, recess + lean, end, end, -end]
        y = [near, near, -near, -near, near, near, far, far]
        return np.column_stack([x, self._mirror * np.array(y)])

    def half_aisle(self, car: Car, start: Pose) -> float:
        """By default there is room to swing in from either side, and to shunt at the start."""
        if self.aisle_length is not None:
            return self.aisle_length / 2
        length = car.overall_length
        swing = 1.5 * length + max(car.turning_radius, length)
        return max(max(self._pitch / 2, self._run_out) + swing, abs(start.x) + 1.5 * length)

    @property
    def _mirror(self) -> int:
        return 1 if self.side == "right" else -1

    @property
    def _angle(self) -> float:
        """Between the slot and the aisle."""
        fixed = {"parallel": 0.0, "perpendicular": 90.0}
        return math.radians(fixed.get(self.kind, self.angle_deg or 45.0))

    @property
    def _depth(self) -> float:
        """From the slot's centre to the aisle."""
        sin, cos = math.sin(self._angle), math.cos(self._angle)
        return (self.slot_length * sin + self.slot_width * cos) / 2

    @property
    def _pitch(self) -> float:
        """How much of the aisle's length one slot takes."""
        if self.kind == "parallel":
            return self.slot_length
        return self.slot_width / math.sin(self._angle)

    @property
    def _run_out(self) -> float:
        """How far along the aisle an angled slot's centre line meets the aisle's."""
        if self.kind != "angled":
            return 0.0
        return (self._depth + self.aisle_width / 2) / math.tan(self._angle)
