"""What a figure needs from a problem or a result, and the error when that is missing."""

import dataclasses

from trajopt.core.trajectory import Trajectory
from trajopt.errors import ProblemError
from trajopt.problem.problem import Problem
from trajopt.result import Result
from trajopt.scene.goals import SlotChoice
from trajopt.scene.scenario import Scenario
from trajopt.wording import Message, term


class NothingToDraw(ProblemError):
    """The result lacks the data of this figure."""


def problem_of(subject: Problem | Result) -> Problem:
    """Give the problem itself, or that of a result."""
    return subject if isinstance(subject, Problem) else subject.problem


def trajectory_of(result: Result) -> Trajectory:
    """Give a result's trajectory. Raises `NothingToDraw` if it has none."""
    if result.trajectory is None:
        raise NothingToDraw(
            Message("output.result_no_trajectory", status=term("status", result.status))
        )
    return result.trajectory


def settled_scenario(result: Result) -> Scenario:
    """Give the scenario, with the chosen slot as its goal if there was a choice."""
    scenario = result.scenario
    for option in scenario.goal.options if isinstance(scenario.goal, SlotChoice) else ():
        if option.slot.name == result.chosen_slot:
            return dataclasses.replace(scenario, goal=option)
    return scenario
