"""What a study's costs, planners, fields and metrics are called in figures and tables."""

import re
from collections.abc import Iterable

import numpy as np

from trajopt.core.geometry import Array
from trajopt.quantities import quantity
from trajopt.studies.engine.jobs import Row
from trajopt.studies.side_effects import side_effects
from trajopt.studies.study import Study
from trajopt.wording import catalogue, say

LONGEST_NAME = 26  # letters


def cost_label(name: str, lang: str) -> str:
    """Give a preset's name in words, and typed weights with the language's names for the terms."""
    entries = catalogue(lang)
    if lang != "en":
        name = re.sub(
            r"\w+(?==)", lambda term: entries.get(f"metric.{term[0]}.name", term[0]), name
        )
    return entries.get(f"preset.{name}", name)


def cost_titles(study: Study, lang: str) -> dict[str, str]:
    """Give a title for each cost of a comparison. One too long for a column gets a number."""
    long = [name for name in study.column("cost") if len(name) > LONGEST_NAME]
    numbered = {name: say("table.costs.own", lang, number=n) for n, name in enumerate(long, 1)}
    return {name: cost_label(name, lang) for name in study.column("cost")} | numbered


def planner_label(name: str, lang: str) -> str:
    """Give a planner's name in words."""
    return catalogue(lang).get(f"planner.{name}") or say("study.no_warm_start", lang)


def field_key(field: str) -> str | None:
    """Give the wording's key for a dotted field of a problem, if it has one."""
    bare = field.removesuffix("_deg")
    scene = bare.removeprefix("layout.")
    own = (f"study.field.{name.replace('.', '_')}" for name in (field, bare))
    keys = (*own, bare, f"scene.{scene}", f"run.{bare}")
    return next((key for key in keys if f"{key}.name" in catalogue("en")), None)


def also_changed(study: Study, lang: str) -> str:
    """Give a sentence that names what else a sweep changes; empty if nothing."""
    names = say("study.comma", lang).join(side_effects(study, lang))
    return say("study.also_changed", lang, names=names) if names else ""


def both_ends_solved(study: Study, lang: str) -> str:
    """Give a sentence on the thresholds that lie outside the swept range; empty if none."""
    limits = [row["max_gear_changes"] for row in study.summary if row.get("both_ends_solved")]
    if limits and len(study.fields) > 1:
        return say("study.some_both_ends", lang)
    return say("study.both_ends", lang, count=min(limits)) if limits else ""


def metric_key(column: str) -> str:
    """Give the wording's key for a column of a study."""
    renamed = {"least_clearance": "clearance", "objective": "cost"}
    return f"metric.{renamed.get(column, column)}"


def metric_values(rows: Iterable[Row], column: str) -> Array:
    """Give a column of metrics in the unit of its label, with NaN where a row has none."""
    values = np.array([row.get(column) for row in rows], dtype=float)
    return quantity(metric_key(column.removesuffix("_before")), "en").shown(values)
