"""Changes to a problem's data before it is validated: by dotted field, or from a whole file."""

from collections.abc import Collection, Mapping
from typing import Any

from pydantic import BaseModel

from trajopt.costs import PRESETS
from trajopt.errors import ProblemError
from trajopt.problem.named_vehicles import LIKE, named_vehicle
from trajopt.problem.schema import FieldError
from trajopt.problem.speeds import other_form
from trajopt.problem.start_goal import POSE_FIELDS, GoalPose, GoalRegion, GoalSlot
from trajopt.wording import bad_input, message_of

DEFAULT_COST = "careful"


# Each table's groups of fields that say the same thing in different ways.
_FORMS: dict[str, list[list[tuple[str, ...]]]] = {
    "vehicle": [
        [
            ("max_steering_deg",),
            ("max_steering_wheel_deg",),
            ("turning_radius", "turning_radius_at"),
        ],
        [("max_steering_rate_deg",), ("max_steering_wheel_rate_deg",)],
    ],
    "car_park": [[("free",), ("occupied",)]],
}
_LENGTHS = ("length", "front_overhang", "rear_overhang")
_RECTANGLE = {*_LENGTHS, "width"}
_LISTS_OF_TABLES = ("obstacles", "zones", "waypoints", "moves", "rows", "lanes")


def set_fields(data: Mapping[str, Any], fields: Mapping[str, object]) -> dict[str, Any]:
    """A copy of `data` with each dotted field set, or removed if its value is `None`."""
    edited = dict(data)
    if f"vehicle.{LIKE}" in fields:
        edited["vehicle"] = {LIKE: fields[f"vehicle.{LIKE}"]}
    changes_vehicle = any(field.startswith("vehicle.") for field in fields)
    if changes_vehicle and isinstance(edited.get("vehicle"), Mapping):
        try:
            edited["vehicle"] = spelt_out(edited["vehicle"])
        except FieldError as error:
            raise ProblemError(message_of(error), f"vehicle.{error.field}") from None
    for field, value in fields.items():
        if field == f"vehicle.{LIKE}":
            continue
        if field.startswith("cost."):
            cost = edited.get("cost", DEFAULT_COST)
            edited["cost"] = PRESETS.get(cost, cost) if isinstance(cost, str) else cost
        edited = with_value(edited, field.split("."), value, field)
    for table in (*_FORMS, "goal", "layout", "start"):
        prefix = f"{table}."
        written = {
            field.removeprefix(prefix)
            for field, value in fields.items()
            if field.startswith(prefix) and value is not None
        }
        if written and isinstance(edited.get(table), Mapping):
            if "outline" in edited[table].keys() - written and (sizes := written & _RECTANGLE):
                raise bad_input("problem.size_with_outline", f"vehicle.{min(sizes)}")
            edited[table] = without_other_forms(table, edited[table], written)
    return edited


def spelt_out(vehicle: Mapping[str, Any]) -> Mapping[str, Any]:
    """Give a `[vehicle]` table on top of the shipped vehicle that it is `like`, if it names one."""
    if LIKE not in vehicle:
        return vehicle
    own = {field: value for field, value in vehicle.items() if field != LIKE}
    base = named_vehicle(vehicle[LIKE])
    if "length" in own and "trailers" in base and "trailers" not in own:
        raise FieldError("length", "problem.length_of_tractor")
    return merge(base, own, "vehicle")


def merge(base: Mapping[str, Any], own: Mapping[str, Any], table: str = "") -> dict[str, Any]:
    """`own` on top of `base`. Tables merge, lists of tables add up, and the rest is replaced.

    A vehicle that is `like` a shipped one takes nothing from `base`.
    """
    if table == "vehicle" and LIKE in own:
        return dict(own)
    merged = {**base, **own}
    for field in base.keys() & own.keys():
        old, new = base[field], own[field]
        if isinstance(old, dict) and isinstance(new, dict) and field != "cost":
            merged[field] = merge(old, new, field)
        elif isinstance(old, list) and isinstance(new, list) and field in _LISTS_OF_TABLES:
            merged[field] = old + new
    return without_other_forms(table, merged, own.keys())


def with_value(holder: Any, steps: list[str], value: object, field: str) -> Any:
    """Give a copy of `holder` with the value at these `steps` of `field`, and no other change."""
    if not steps:
        return value
    step, rest = steps[0], steps[1:]
    if isinstance(holder, BaseModel):
        holder = holder.model_dump(exclude_none=True)
    edited: Any
    key: str | int
    if isinstance(holder, list | tuple) or (holder is None and step.isdecimal()):
        edited = list(holder or ())
        if not step.isdecimal() or int(step) >= len(edited):
            raise bad_input("problem.no_entry", field, step=step, count=len(edited))
        key, inner = int(step), edited[int(step)]
    elif holder is None or isinstance(holder, Mapping):
        edited = dict(holder or {})
        key, inner = step, edited.get(step)
        edited.pop(other_form(step), None)
    else:
        raise bad_input("problem.single_value", field, holder=repr(holder), step=step)
    edited[key] = with_value(inner, rest, value, field)
    if edited[key] is None:
        del edited[key]
    return edited


def without_other_forms(
    table: str, values: Mapping[str, Any], written: Collection[str]
) -> dict[str, Any]:
    """Drop the older fields that the newly `written` ones would contradict."""
    stale = {form for field in written if (form := other_form(field))}
    for forms in _FORMS.get(table, ()):
        untouched = [form for form in forms if not any(field in written for field in form)]
        if len(untouched) < len(forms):
            stale.update(field for form in untouched for field in form)
    resized = any(field in written for field in ("wheelbase", *_LENGTHS))
    if table == "vehicle" and resized and all(field in values for field in _LENGTHS):
        stale.update([field for field in _LENGTHS if field not in written][:1])
    if table == "layout" and "kind" in written and values.get("kind") != "angled":
        stale.add("angle_deg")
    if table == "goal":
        stale |= _of_the_old_goal(values.keys(), written)
    if table == "start" and "slot" in written:
        stale.update(POSE_FIELDS)
    stale.difference_update(written)
    return {field: value for field, value in values.items() if field not in stale}


def _of_the_old_goal(fields: Collection[str], written: Collection[str]) -> set[str]:
    """Give the fields to drop, if the `written` ones make the goal another kind of goal."""
    forms = [{*form.model_fields} for form in (GoalPose, GoalSlot, GoalRegion)]
    forms = [form | {*filter(None, map(other_form, form))} for form in forms]
    known = set().union(*forms)
    fitting = [form for form in forms if known.intersection(written) <= form]
    stale = min((known.intersection(fields) - form for form in fitting), key=len, default=set())
    # Several kinds have these too, but the values belonged to the old one.
    return stale and stale | {"heading_tolerance_deg", "holds"}
