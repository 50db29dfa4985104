"""The way that cars drive past the goal in a car park, which a region starts from by default."""

import math

import shapely

from trajopt.problem.problem import Problem
from trajopt.scene.goals import SlotGoal
from trajopt.scene.scenario import Lane


def aisle_heading(problem: Problem) -> float | None:
    """Give the heading (degrees) of the aisle by the goal; `None` without lanes or rows of slots.

    It is that of the nearest lane along the slot's row, or without lanes that of the row. Where
    cars may drive both ways, it is the way that leads from the start toward the goal.
    """
    scenario, along_row = problem.scenario, _row_heading(problem)
    goal = shapely.Point(scenario.destination)

    def remoteness(lane: Lane) -> tuple[bool, float]:
        across = along_row is not None and abs(math.cos(lane.heading - along_row)) < 0.7
        return across, goal.distance(shapely.Polygon(lane.corners))

    lane = min(scenario.lanes, key=remoteness, default=None)
    heading = along_row if lane is None else lane.heading
    if heading is None:
        return None
    if lane is None or not lane.one_way:
        start = scenario.start
        toward = math.atan2(goal.y - start.y, goal.x - start.x)
        is_near = goal.distance(shapely.Point(start[:2])) < 3 * scenario.car.length
        in_aisle = is_near and abs(math.cos(start.theta - heading)) > 0.7  # and maybe past the slot
        if math.cos((start.theta if in_aisle else toward) - heading) < 0:
            heading -= math.copysign(math.pi, heading)
    degrees = round(math.degrees(heading), 9)
    return 180.0 if degrees == -180 else degrees + 0.0


def _row_heading(problem: Problem) -> float | None:
    goal = problem.scenario.goal
    if problem.car_park is None or problem.layout or not isinstance(goal, SlotGoal):
        return None
    [row] = [row for row in problem.car_park.rows if int(goal.slot.name) in row.numbers]
    return math.radians(math.remainder(row.direction_deg, 360))
