"""A lesson's cues and a run's ending, in words."""

import math
from itertools import pairwise

from trajopt.core.trajectory import Trajectory
from trajopt.curves.textbook import Phase
from trajopt.motion.metrics import gear_change_rows, signals
from trajopt.simulation.driving.runs import Ending
from trajopt.simulation.driving.teaching.lessons import Lesson
from trajopt.vehicles.car import Car
from trajopt.wording import say


def opening(lesson: Lesson, lang: str) -> str:
    """Say how to move off, in the language `lang`."""
    first = lesson.manoeuvre.phases[0]
    steer = _steer(first, lang) if first.curvature else say("lesson.steer.hold", lang)
    return say("lesson.opening", lang, steer=steer, go=_go(first, lang))


def sighting(lesson: Lesson, index: int, lang: str) -> str:
    """Say what the driver sees at a cue. `index` counts from 0."""
    cue = lesson.cues[index]
    if cue.sight == "heading":
        return say("lesson.sight.heading", lang, value=abs(math.degrees(cue.value)))
    digits = 2 if lesson.problem.scenario.car.wheelbase >= 1 else 3
    value = f"{abs(cue.value):.{digits}f}"
    if cue.sight in ("tail_past_corner", "nose_past_corner"):
        # The reading grows the way that the car faces, and the words follow the way that it moves.
        forward = lesson.manoeuvre.phases[index].length > 0
        side = "passed" if (cue.value >= 0) == forward else "ahead"
        corner = "far" if (cue.sight == "tail_past_corner") == forward else "near"
        key = f"lesson.sight.{cue.sight}.{side}"
        return say(key, lang, value=value, corner=say(f"lesson.corner.{corner}", lang))
    return say(
        f"lesson.sight.{cue.sight}.{'above' if cue.value >= 0 else 'below'}", lang, value=value
    )


def action(lesson: Lesson, index: int, lang: str) -> str:
    """Say what the driver does on a cue."""
    phase, *later = lesson.manoeuvre.phases[index:]
    if not later:
        return say("lesson.stop_and_straighten" if phase.curvature else "lesson.stop", lang)
    if lesson.cues[index].rolls:
        return _steer(later[0], lang)
    return say("lesson.stop_and_go", lang, steer=_steer(later[0], lang), go=_go(later[0], lang))


def instruction(lesson: Lesson, index: int, lang: str) -> str:
    """Say a cue's number, what the driver sees, and what to do then."""
    sight, act = sighting(lesson, index, lang), action(lesson, index, lang)
    return say("lesson.instruction", lang, number=index + 1, sight=sight, action=act)


def outcome(ending: Ending, lang: str) -> str:
    """Say how a run ended."""
    if ending.contact is None:
        return say(f"drive.outcome.{ending.outcome}", lang)
    part = say(f"drive.part.{ending.contact.part}", lang)
    return say("drive.touches", lang, part=part, time=ending.contact.time)


def _steer(phase: Phase, lang: str) -> str:
    way = "left" if phase.curvature > 0 else "right" if phase.curvature else "straight"
    return say(f"lesson.steer.{way}", lang)


def _go(phase: Phase, lang: str) -> str:
    return say("lesson.go.forward" if phase.length > 0 else "lesson.go.reverse", lang)


def way_out_moves(car: Car, trajectory: Trajectory, lang: str) -> list[str]:
    """Give a sentence for each move in one gear: how far it goes, and how the car then faces."""
    driven, changes = signals(car, trajectory).s, gear_change_rows(car, trajectory.v).tolist()
    moves = []
    for number, (first, last) in enumerate(pairwise([0, *changes, len(driven) - 1]), 1):
        gear = "forward" if trajectory.v[first:last].sum() > 0 else "reverse"
        turn = math.degrees(trajectory.theta[last] - trajectory.theta[first])
        # The wheels point left when the car turns anticlockwise forward, or clockwise in reverse.
        side = "left" if (turn > 0) == (gear == "forward") else "right"
        steer = say(
            f"lesson.way_out.{side if abs(turn) >= 1 else 'straight'}", lang, turn=abs(turn)
        )
        length = driven[last] - driven[first]
        moves.append(say(f"lesson.way_out.{gear}", lang, number=number, length=length, steer=steer))
    return moves
