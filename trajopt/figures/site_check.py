"""What a site's owner is shown of a result, alike on the sheet and in the DXF file."""

import math
from dataclasses import replace
from typing import NamedTuple

import shapely

from trajopt.core.trajectory import Trajectory
from trajopt.motion.swept import ERROR, swept_by_move
from trajopt.result import Result
from trajopt.room import NAMELESS
from trajopt.scene.scenario import Scenario
from trajopt.vehicles.car import Car
from trajopt.verification import Approach, approaches_to
from trajopt.wording import Message, join, say, shown_name, worded


class Tightest(NamedTuple):
    """Where the body is nearest to anything, or a tyre to a kerb."""

    approach: Approach
    is_kerb: bool

    def note(self, lang: str) -> str:
        name = shown_name(worded(self.approach.name, lang), lang)
        name = say("sheet.unnamed", lang) if NAMELESS.fullmatch(name) else name
        key = "sheet.tyre_gap" if self.is_kerb else "sheet.body_gap"
        return say(key, lang, name=name, distance=self.approach.distance)


def envelopes(
    car: Car, trajectory: Trajectory, error: float = ERROR
) -> dict[str, shapely.Geometry]:
    """Give the ground that the body sweeps in each gear that is used: `forward` and `reverse`."""
    moves = swept_by_move(car, trajectory, error)
    found = {
        name: [a for g, a in moves if g == gear] for gear, name in ((1, "forward"), (-1, "reverse"))
    }
    return {name: shapely.union_all(areas) for name, areas in found.items() if areas}


def tightest_places(scenario: Scenario, trajectory: Trajectory) -> list[Tightest]:
    """Give that of the body and that of the tyres, of those that there are, the nearer first."""
    found = [Tightest(a, False) for a in approaches_to([replace(scenario, kerbs=())], trajectory)]
    found += [
        Tightest(a, True) for a in approaches_to([scenario] * bool(scenario.kerbs), trajectory)
    ]
    return sorted(found, key=lambda one: one.approach.distance)


def verdict(result: Result, lang: str) -> tuple[str, str]:
    """Give the verdict in a few words, and a sentence on what it rests on."""
    if result.trajectory is not None:
        kind = "possible"
    elif result.scenario.moves:
        kind = "moves_fail"
    else:
        kind = "impossible" if result.obstruction else "not_found"
    why = say(f"sheet.{kind}.why", lang, message=worded(result.message, lang))
    return say(f"sheet.{kind}.title", lang), why


def measures(result: Result, tightest: list[Tightest], lang: str) -> list[str]:
    """Give a line for each figure of the manoeuvre."""
    lines = [say("sheet.clearance", lang, clearance=result.scenario.clearance)]
    scenario = result.scenario
    things = (*scenario.solids, *scenario.kerbs, *(mover.shape for mover in scenario.movers))
    if own := sorted({one.clearance for one in things if one.clearance is not None}):
        lines.append(say("sheet.own", lang, values=join([f"{c:g} m" for c in own[:5]], "comma")))
    if room := result.room:
        lines += [one.note(lang) for one in tightest]
        lines.append(say("sheet.swept", lang, area=room.swept_area, width=room.swept_width))
        length, changes = (result.metrics[name] for name in ("length", "gear_changes"))
        lines.append(say("sheet.driven", lang, length=length, changes=changes))
    return lines


def vehicle_lines(result: Result, lang: str) -> list[str]:
    """Give the vehicle's name, if it is a shipped one, and its sizes."""
    car, name = result.scenario.car, result.problem.vehicle.shipped_name
    lines = [Message("sheet.vehicle", name=Message(f"word.vehicle.{name}"))] if name else []
    lines.append(Message("sheet.size", length=car.overall_length, width=car.extent()[2]))
    bases = [car.wheelbase, *(trailer.wheelbase for trailer in car.trailers)]
    listed = join([f"{base:.3g} m" for base in bases], "comma")
    lines.append(Message("sheet.steering", bases=listed, lock=math.degrees(car.max_steering)))
    if ratio := car.rear_steering_ratio:
        lines.append(Message("sheet.rear", angle=ratio * math.degrees(car.max_steering)))
    return [worded(line, lang) for line in lines]
