"""What else a sweep changes: one field can move the goal, or set another size."""

from collections.abc import Mapping

import numpy as np
import shapely

from trajopt.problem.parameters import PREFIX
from trajopt.problem.problem import Problem
from trajopt.quantities import quantity
from trajopt.scene.scenario import Scenario
from trajopt.studies.engine.jobs import INVALID, Variant
from trajopt.studies.study import Study
from trajopt.studies.values import is_number
from trajopt.wording import Message, join

_SIZES = ("wheelbase", "front_overhang", "rear_overhang", "length", "width")
_LOCK = ("max_steering", "turning_radius")
_GOAL, _START = "study.moved.goal", "study.moved.start"
# The wording's key of a quantity, and how the fields that are meant to change it begin.
_OWN_FIELDS = {
    _GOAL: ("goal.",),
    _START: ("start.",),
    "scene.slot_length": ("layout.slot_length", "car_park.target_slot_length"),
    "scene.slot_width": ("layout.slot_width", "car_park.target_slot_width"),
    **{f"vehicle.{name}": (f"vehicle.{name}",) for name in _SIZES},
    **{f"vehicle.{name}": tuple(f"vehicle.{form}" for form in _LOCK) for name in _LOCK},
}
_ON_THE_EDGE = 1e-3  # m by which a slot may cross the boundary, for rounded coordinates


def side_effects(study: Study, lang: str) -> list[str]:
    """Give the names of the places and sizes that differ between the ends of a sweep, unasked."""
    fields = [field for field in study.fields if all(map(is_number, study.column(field)))]
    fields = [field for field in fields if not field.startswith(PREFIX)]  # it is meant to do more
    rows = [row for row in study.rows if row["status"] != INVALID]
    ends = [
        Variant.of(study.problem, {field: pick(row[field] for row in rows)})
        for field in fields
        for pick in (min, max)
        if rows
    ]
    seen = [_quantities(end.problem.scenario) for end in ends if not end.fault]
    return [
        quantity(key, lang).name.lower()
        for key, own in _OWN_FIELDS.items()
        if len({values[key] for values in seen}) > 1
        and not any(field.startswith(own) or _is_row_size(field, key) for field in fields)
    ]


def swept_variant(problem: Problem, fields: Mapping[str, object]) -> Variant:
    """Give the variant, which is invalid if it pushes a row of slots through the boundary."""
    variant = Variant.of(problem, fields)
    if variant.fault or not any(field.startswith("car_park.rows.") for field in fields):
        return variant
    outside = _slots_outside(variant.problem.scenario) - _slots_outside(problem.scenario)
    if not outside:
        return variant
    fault = join(
        ["car_park.rows", Message("running.slot_cross_boundary", outside=min(outside))], "colon"
    )
    return Variant(problem, fields, fault=fault)


def _is_row_size(field: str, key: str) -> bool:
    return field.startswith("car_park.rows.") and field.endswith(key.removeprefix("scene"))


def _quantities(scenario: Scenario) -> dict[str, tuple[float, ...]]:
    slots = scenario.goal.slots
    values = {
        _GOAL: [goal.destination for goal in scenario.goal.options],
        _START: scenario.start[:2],
        "scene.slot_length": [slot.length for slot in slots],
        "scene.slot_width": [slot.width for slot in slots],
        **{f"vehicle.{name}": getattr(scenario.car, name) for name in (*_SIZES, *_LOCK)},
    }
    return {key: tuple(np.unique(np.round(value, 6))) for key, value in values.items()}


def _slots_outside(scenario: Scenario) -> set[int]:
    if scenario.boundary is None:
        return set()
    ground = shapely.Polygon(scenario.boundary).buffer(_ON_THE_EDGE)
    return {
        int(slot.name)
        for slot in scenario.slots
        if not ground.covers(shapely.Polygon(slot.corners))
    }
