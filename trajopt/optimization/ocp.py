"""The optimal control problem: what stays the same in every NLP of one solve."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property

from trajopt.collision.vehicle import least_room
from trajopt.collision.world import World, padded_world
from trajopt.core.deadline import Deadline
from trajopt.costs import Cost
from trajopt.motion.cost_heuristic import CostModel, cost_model_for
from trajopt.motion.metrics import size_ratio
from trajopt.optimization import tuning
from trajopt.optimization.user_terms import reads_time
from trajopt.problem.settings import SolverName
from trajopt.scene.goals import SlotGoal
from trajopt.scene.scenario import Scenario
from trajopt.vehicles.model import Channel, VehicleModel

ROUNDING = 1e-5  # m; leaves the NLP an interior when a limit can only just be met


@dataclass(frozen=True, eq=False)
class OptimalControlProblem:
    """`scenario` is the local one, with its start at the origin. `max_iterations` is per NLP.

    `iterations` counts those of each solver, as they are spent.
    """

    scenario: Scenario
    cost: Cost
    max_iterations: int
    deadline: Deadline = field(default_factory=Deadline)
    solver: SolverName = "auto"
    iterations: Counter[str] = field(default_factory=Counter)

    @cached_property
    def model(self) -> VehicleModel:
        return self.scenario.car.model

    @cached_property
    def world(self) -> World:
        return padded_world(self.scenario)

    @cached_property
    def cost_model(self) -> CostModel:
        return cost_model_for(self.scenario.car, self.cost)

    @property
    def continuous(self) -> bool:
        """Whether acceleration is a state, with jerk as its control."""
        return self.cost.needs_continuous_acceleration(self.scenario.car)

    @cached_property
    def needs_clock(self) -> bool:
        """Whether anything depends on the time since the start."""
        own = [*self.cost.own_terms.values(), *self.scenario.own_constraints.values()]
        return bool(self.scenario.movers) or self.scenario.has_window or any(map(reads_time, own))

    @property
    def margin(self) -> float:
        """What is kept beyond every geometric limit (m), for the error of integration."""
        return tuning.MARGIN * self.model.wheelbase

    @cached_property
    def safety_distance(self) -> float:
        """The least clearance with its margin, or with as much of that as the two ends leave."""
        scenario = self.scenario
        ends = scenario.start_configuration, scenario.goal_configuration
        rooms = [least_room(self.world, scenario.car, end) for end in ends]
        if isinstance(scenario.goal, SlotGoal) and rooms[1] < scenario.least_clearance - ROUNDING:
            rooms.pop()  # the car will end elsewhere in the slot
        least = min(rooms)
        play = min(ROUNDING * size_ratio(scenario.car) / 2, least / 4)  # the verifier allows twice
        return min(scenario.least_clearance + self.margin, least - play)

    @property
    def wanted_distance(self) -> float:
        """The distance from everything beyond which more room gains nothing."""
        wanted = self.scenario.comfortable_clearance if self.cost.weight("proximity") else 0.0
        return max(wanted, self.safety_distance)


def length_unit(model: VehicleModel) -> float:
    """The NLP's unit of length: about a metre for a car, and in proportion for other sizes."""
    return model.wheelbase / 3


def unit_of(model: VehicleModel, channel: Channel) -> float:
    """The NLP's unit for a state or a control."""
    return length_unit(model) if channel.scales_with_size else 1.0
