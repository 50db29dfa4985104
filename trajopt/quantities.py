"""The name, symbol and unit of each quantity, as summaries, tables and figures show it."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeVar

from trajopt.core.geometry import Array
from trajopt.core.verdict import Check
from trajopt.costs import TERMS
from trajopt.wording import Message, catalogue, join

if TYPE_CHECKING:
    from trajopt.scene.zones import Zone
    from trajopt.vehicles.car import Car

KMH_PER_MPS = 3.6
Values = TypeVar("Values", float, Array)


@dataclass(frozen=True)
class Quantity:
    """`symbol` is LaTeX, without dollar signs. `unit` is plain text, and gives angles in °."""

    name: str
    symbol: str = ""
    unit: str = ""

    def shown(self, values: Values) -> Values:
        """Convert a number or an array from SI units and radians to `unit`."""
        if self.unit == "km/h":
            return values * KMH_PER_MPS
        return values * math.degrees(1) if "°" in self.unit else values

    def text(self, value: float, form: str) -> str:
        """Give a value in SI units and radians as text in `unit`, such as "7.2 km/h"."""
        return f"{self.shown(value):{form}} {self.unit}".replace(" °", "°").strip()


def quantity(key: str, lang: str, car: "Car | None" = None) -> Quantity:
    """Give the quantity at a key of the wording, such as `signal.delta` or `metric.bending`.

    With a `car`, a speed has the unit in which that car's top speed was typed.
    """
    entries, (table, _, name) = catalogue(lang), key.partition(".")
    if table == "metric" and name in TERMS:
        symbol, unit = TERMS[name].symbol, TERMS[name].unit
    else:
        symbol, unit = (entries.get(f"{key}.{part}", "") for part in ("symbol", "unit"))
    return Quantity(
        entries[f"{key}.name"], symbol, car.speed_unit if car and unit == "m/s" else unit
    )


def decimals_of(metric: str) -> int:
    """Give the decimals with which a summary shows a metric."""
    return TERMS[metric].decimals if metric in TERMS else 3 if metric == "clearance" else 2


def checked_quantity(car: "Car", check: Check) -> Quantity:
    """Give the quantity that a check of the verifier measures."""
    unit = car.speed_unit if check.unit == "m/s" else check.unit.replace("rad", "°")
    return Quantity(check.name, unit=unit)


def zone_rules(car: "Car", zone: "Zone") -> str:
    """Give a zone's rules in a few words, as a message."""
    reverse, steering = zone.max_reverse_speed, math.degrees(zone.max_steering)
    rules = [
        (zone.max_speed, Message("rule.speed", speed=speed_text(car, zone.max_speed, ".3g"))),
        (reverse or math.inf, Message("rule.reverse", speed=speed_text(car, reverse, ".3g"))),
        (math.inf if reverse else 0, Message("rule.no_reversing")),
        (steering or math.inf, Message("rule.steering", angle=steering)),
        (math.inf if steering else 0, Message("rule.no_steering")),
        (zone.penalty or math.inf, Message("rule.penalty", penalty=zone.penalty)),
    ]
    return join((text for value, text in rules if value < math.inf), "comma") or Message(
        "rule.none"
    )


def speed_text(car: "Car", speed: float, form: str = ".4g") -> str:
    """Give a speed (m/s) as text, in the unit in which the car's top speed was typed."""
    return Quantity("", unit=car.speed_unit).text(speed, form)
