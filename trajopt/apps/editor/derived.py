"""The values that follow from those that a problem gives. The forms show them in grey."""

import math
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from pydantic import ValidationError

from trajopt.errors import ProblemError
from trajopt.problem.datasheet import Vehicle
from trajopt.problem.layouts import Layout
from trajopt.problem.resolve import COMFORT_SHARE, Description
from trajopt.scene.scenario import Scenario
from trajopt.vehicles.turning import turning_radii
from trajopt.vehicles.wheels import wheels_of


def derived_values(data: Mapping[str, Any], backdrop: Scenario) -> dict[str, dict[str, Any]]:
    """Give them by table, in the file's units. A table that is faulty has none."""
    found: dict[str, dict[str, Any]] = {}
    with suppress(ProblemError, ValidationError):
        vehicle = Vehicle.model_validate(data.get("vehicle"))
        found["vehicle"] = _of_vehicle(vehicle)
        found["settings"] = {"comfortable_clearance": _tidy(COMFORT_SHARE * vehicle.car.width)}
        tables = {
            name: data[name] for name in ("vehicle", "layout", "start", "goal") if name in data
        }
        if (scene := Description.model_validate(tables)).layout:
            found["layout"] = _of_layout(scene.layout, scene, backdrop)
    return found


def _of_vehicle(vehicle: Vehicle) -> dict[str, Any]:
    car, wheels = vehicle.car, wheels_of(vehicle.car)
    names = "length front_overhang rear_overhang width max_speed max_reverse_speed max_deceleration"
    sizes = {name: getattr(car, name) for name in names.split()}
    sizes["max_steering_deg"] = math.degrees(car.max_steering)
    sizes["max_steering_rate_deg"] = math.degrees(car.max_steering_rate)
    at = (vehicle.turning_radius_at or "rear-axle").replace("-", " ")
    sizes |= {"turning_radius": turning_radii(car)[at]}
    tyres = [
        {"track": 2 * one.y, "tyre_diameter": one.diameter, "tyre_width": one.width}
        for one in wheels[3::2]
    ]
    sizes |= tyres[0]
    given = vehicle.model_dump(mode="json", exclude_none=True)
    towed = [{name: _tidy(size) for name, size in one.items()} for one in tyres[1:]]
    return {**given, **{name: _tidy(size) for name, size in sizes.items()}, "tyres": towed}


def _of_layout(layout: Layout, scene: Description, backdrop: Scenario) -> dict[str, Any]:
    half = layout.half_aisle(backdrop.car, scene.in_the_aisle(backdrop.start))
    found = {"aisle_length": _tidy(2 * half), "entry": "nose" if layout.nose_first else "tail"}
    return found | {"kerb": False} | ({"angle_deg": 45} if layout.kind == "angled" else {})


def _tidy(value: float) -> float:
    return round(value, 3) if value >= 1 else float(f"{value:.4g}")
