"""What a study's costs, planners, fields and metrics are called in a figure."""

from collections.abc import Iterable

import numpy as np

from trajopt.core.geometry import Array
from trajopt.figures.primitives.style import plain
from trajopt.figures.sheet import Sheet
from trajopt.studies.engine.jobs import Row
from trajopt.studies.side_effects import side_effects
from trajopt.studies.study import Study
from trajopt.wording import catalogue, quantity, say


def cost_label(name: str, lang: str) -> str:
    """A preset's name in words; a user's own name as it is."""
    return catalogue(lang).get(f"preset.{name}", name)


def planner_label(name: str, lang: str) -> str:
    return catalogue(lang).get(f"planner.{name}") or say("study.no_warm_start", lang)


def field_key(field: str) -> str | None:
    """The wording's key for a dotted field of a problem, if it has one. Values need no scaling."""
    bare = field.removesuffix("_deg")
    scene = bare.removeprefix("layout.")
    keys = (f"study.field.{bare.replace('.', '_')}", bare, f"scene.{scene}", f"run.{bare}")
    return next((key for key in keys if f"{key}.name" in catalogue("en")), None)


def field_label(sheet: Sheet, field: str) -> str:
    table, _, term = field.partition(".")
    if table == "cost" and f"metric.{term}.name" in catalogue(sheet.lang):
        return sheet.say("study.weight", term=quantity(f"metric.{term}", sheet.lang).name.lower())
    key = field_key(field)
    return plain(field) if key is None else sheet.label(key)


def value_label(field: str, value: object, lang: str) -> str:
    if isinstance(value, bool):
        return say("table.yes" if value else "table.no", lang)
    if field in ("cost", "planner"):
        entries = catalogue(lang)
        value = entries.get(f"preset.{value}") or entries.get(f"planner.{value}") or value
    return plain(f"{value:g}" if isinstance(value, float) else str(value))


def also_changed(study: Study, lang: str) -> str:
    """A sentence that names what else a sweep changes; empty if nothing."""
    names = say("study.comma", lang).join(side_effects(study, lang))
    return say("study.also_changed", lang, names=names) if names else ""


def both_ends_solved(study: Study, lang: str) -> str:
    """A sentence for the limits on gear changes whose threshold is not in the range, if any."""
    limits = [row["max_gear_changes"] for row in study.summary if row.get("both_ends_solved")]
    return say("study.both_ends", lang, count=min(limits)) if limits else ""


def metric_key(column: str) -> str:
    renamed = {"least_clearance": "clearance", "objective": "cost"}
    return f"metric.{renamed.get(column, column)}"


def metric_values(rows: Iterable[Row], column: str) -> Array:
    """In the unit of its label, and NaN where a row has none."""
    values = np.array([row.get(column) for row in rows], dtype=float)
    return quantity(metric_key(column.removesuffix("_before")), "en").shown(values)
