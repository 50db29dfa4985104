"""What stays the same in every program for one problem."""

from dataclasses import dataclass, field
from functools import cached_property

from trajopt.collision.distance import clearance_at
from trajopt.collision.world import World, build_world, local_pose
from trajopt.costs import Cost
from trajopt.deadline import Deadline
from trajopt.estimate import Pace, pace_for
from trajopt.scene.scenario import Scenario, SlotGoal

MARGIN = 4e-4  # wheelbases kept beyond every geometric limit, for the error of integration
ROUNDING = 1e-5  # m; leaves the program an interior when a limit can only just be met


def metre_of(wheelbase: float) -> float:
    return wheelbase / 3


@dataclass(frozen=True)
class Task:
    scenario: Scenario
    cost: Cost
    max_iterations: int
    deadline: Deadline = field(default_factory=Deadline)

    @cached_property
    def world(self) -> World:
        return build_world(self.scenario)

    @cached_property
    def pace(self) -> Pace:
        return pace_for(self.scenario.car, self.cost)

    @property
    def continuous(self) -> bool:
        """Whether acceleration is a state, with jerk as its control."""
        return self.scenario.car.max_jerk is not None or self.cost.weight("jerk") > 0

    @property
    def metre(self) -> float:
        """The programs' unit of length, so that a scale model is solved in the same steps."""
        return metre_of(self.scenario.car.wheelbase)

    @property
    def margin(self) -> float:
        return MARGIN * self.scenario.car.wheelbase

    @cached_property
    def berth(self) -> float:
        """The clearance with its margin, or as much of the margin as the two ends leave."""
        scenario = self.scenario
        ends = [scenario.start, scenario.goal_pose]
        rooms = [clearance_at(self.world, local_pose(scenario, end)) for end in ends]
        if isinstance(scenario.goal, SlotGoal) and rooms[1] < scenario.clearance - ROUNDING:
            rooms.pop()  # the car will end elsewhere in the slot
        least = min(rooms)
        return min(scenario.clearance + self.margin, least - min(ROUNDING, least / 4))
