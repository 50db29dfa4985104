"""Brings the data of an older format up to the present one, with the meaning that it had."""

import re
from typing import Any

from trajopt.core.verdict import OWN

Data = dict[str, Any]

_FORMAT_1_PRESETS = {  # those whose weights have changed since
    "min-steering": {"steering": 1, "steering_rate": 0.5, "time": 0.2, "acceleration": 0.02},
    "min-time": {"time": 1, "steering_rate": 0.01},
    "min-length": {"length": 1, "time": 0.01, "steering_rate": 0.01},
    "min-travel": {"steering_travel": 1, "time": 0.01, "steering_rate": 0.01},
    "min-energy": {"acceleration": 1, "time": 0.01, "steering_rate": 0.01},
    "smooth": {"steering_rate": 1, "jerk": 1, "time": 0.1},
}
_FORMAT_2_PRESETS = {"min-steering": "careful"}
_LEAST_VALUES = ("clearance", "slot margin", "gear change time")  # how such checks' names end
_MAP_NAME = re.compile(  # what the readers of maps wrote as an obstacle's `name` in format 2
    r"a shape on layer .*|the map's solid|the edge of the map"
    r"|(unknown|car|truck|bus|motorcycle|bicycle|pedestrian|priorityVehicle|train|taxi|phantom"
    r"|parkedVehicle|constructionZone|roadBoundary|building|pillar|median_strip) \d+"
)


def upgrade(data: Data) -> None:
    """Change the data of a result, study, drive or lesson in place."""
    version = data["format_version"]
    if version > 2:
        return
    presets = _FORMAT_1_PRESETS if version == 1 else _FORMAT_2_PRESETS
    for problem in data["problems"] if "problems" in data else [data["problem"]]:
        if isinstance(cost := problem["cost"], str):
            problem["cost"] = presets.get(cost, cost)
        for zone in problem.get("zones", ()):
            zone["applies_to"] = "rear-axle"
        if version == 2:
            _move_map_names(problem.get("obstacles", []))
    for check in (data.get("verdict") or {}).get("checks", ()):
        check["at_least"] = check["name"].startswith(OWN) or check["name"].endswith(_LEAST_VALUES)
    if "rows" in data:
        _rename_rows(data, "careful" if version == 2 else "min-steering-0.1")
    for name in ("bending", "shuffles"):
        _rename_own_term(data, name)


def _move_map_names(obstacles: list[Data]) -> None:
    """Make each name that a map gave a `source`. A map's obstacles follow the user's own."""
    for table in reversed(obstacles):
        is_own = table["kind"] == "box" or "clearance" in table or "repeat" in table
        if is_own or not _MAP_NAME.fullmatch(table.get("name", "")):
            break
        table["source"] = table.pop("name")


def _rename_rows(study: Data, name: str) -> None:
    """Give a study's `min-steering` this name, as it is not the preset of today."""
    for row in study["rows"]:
        if row.get("cost") == "min-steering":
            row["cost"] = name
    settings = study.get("settings", {})
    if "weights" in settings:
        weights = settings["weights"].items()
        settings["weights"] = {name if old == "min-steering" else old: w for old, w in weights}
    if isinstance(costs := settings.get("vary", {}).get("cost"), list):
        settings["vary"]["cost"] = [name if old == "min-steering" else old for old in costs]


def _rename_own_term(data: Data, name: str) -> None:
    """A user's own term may have a name that is now a built-in term's."""
    for metrics in (data.get("metrics", {}), *data.get("rows", ())):
        if name in metrics:
            metrics[f"own_{name}"] = metrics.pop(name)
    if "own_terms" in data:
        data["own_terms"] = [f"own_{name}" if t == name else t for t in data["own_terms"]]
