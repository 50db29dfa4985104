"""What each planner can serve.

A problem is checked against this before anything is planned, so it lies below the planners
themselves, which are in `trajopt.planning.PLANNERS` under the same names.
"""

from collections.abc import Callable
from typing import NamedTuple

from trajopt.problem.settings import PlannerName
from trajopt.scene.scenario import Scenario
from trajopt.vehicles.car import Car
from trajopt.wording import Message


class Ability(NamedTuple):
    """A `task` that only some planners can do, and whether a scenario needs it."""

    task: str
    is_needed: Callable[[Scenario], object]


TRAILERS = Ability(Message("problem.steer_trailers"), lambda scenario: scenario.car.trailers)
WAYPOINTS = Ability(Message("problem.pass_waypoints"), lambda scenario: scenario.waypoints)
GOAL_SPEED = Ability(
    Message("problem.arrive_goal_speed"), lambda scenario: scenario.single_goal.speed
)
REAR_STEERING = Ability(
    Message("problem.plan_vehicle_rear"), lambda scenario: scenario.car.rear_steering_ratio
)
_ANY_CAR = (WAYPOINTS, GOAL_SPEED, REAR_STEERING)


class PlannerTraits(NamedTuple):
    """What a planner can do, and whether its runs with different seeds may differ."""

    abilities: tuple[Ability, ...]
    is_random: bool


# The first that can steer a vehicle is its default.
TRAITS: dict[PlannerName, PlannerTraits] = {
    "rrt-star": PlannerTraits(_ANY_CAR, is_random=True),
    "rrt": PlannerTraits(_ANY_CAR, is_random=True),
    "rrt-connect": PlannerTraits(_ANY_CAR, is_random=True),
    "hybrid-astar": PlannerTraits((*_ANY_CAR, TRAILERS), is_random=False),
    "reeds-shepp": PlannerTraits(_ANY_CAR, is_random=False),
    "dubins": PlannerTraits(_ANY_CAR, is_random=False),
    "curve-repair": PlannerTraits(_ANY_CAR, is_random=True),
    "geometric": PlannerTraits((), is_random=False),
}


def planners_for(car: Car) -> list[PlannerName]:
    """Give the planners that a problem with this vehicle may name."""
    return _able(TRAILERS) if car.trailers else list(TRAITS)


def refusal(planner: PlannerName, scenario: Scenario) -> str:
    """Say what a scenario needs and a planner cannot do. It is empty if the planner applies."""
    for ability in (TRAILERS, *_ANY_CAR):
        if ability not in TRAITS[planner].abilities and ability.is_needed(scenario):
            return Message(
                "problem.planner_cannot",
                planner=planner,
                task=ability.task,
                other=_able(ability)[0],
            )
    return ""


def _able(ability: Ability) -> list[PlannerName]:
    return [name for name, traits in TRAITS.items() if ability in traits.abilities]
