"""An independent check of the mixed scenes. It reads their raw data, and uses no trajopt code.

It samples a motion five times in each row, so it can miss only what lasts under 10 ms.
"""

import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np
import shapely

SLACK = 1e-3  # m, and the share of a speed


def unit_shapes(vehicle: dict[str, Any], states: np.ndarray, bars: bool = True) -> list[np.ndarray]:
    """Give the shapes (n,) of each body and each bar's centre line, for poses with hitch angles."""
    body = np.array(vehicle["outline"]) @ (1, 1j) if "outline" in vehicle else _box(vehicle)
    axle, facing = states[:, 0] + 1j * states[:, 1], np.exp(1j * states[:, 2])
    shapes = [shapely.polygons(_xy(axle[:, None] + facing[:, None] * body))]
    for trailer, hitch in zip(vehicle.get("trailers", ()), states[:, 3:].T, strict=True):
        ahead, ball = axle, axle - trailer["hitch_offset"] * facing
        facing = facing * np.exp(-1j * hitch)
        axle = ball - trailer["wheelbase"] * facing
        shapes.append(shapely.polygons(_xy(axle[:, None] + facing[:, None] * _box(trailer))))
        shapes += [shapely.linestrings(_xy(np.column_stack([ahead, ball, axle])))] * bars
    return shapes


def tyre_shapes(vehicle: dict[str, Any], states: np.ndarray, steering: np.ndarray) -> np.ndarray:
    """Give the tyres (wheels, n), of the default sizes. Each is square to the turn's centre."""
    base, width = vehicle["wheelbase"], vehicle.get("width", 1.8)
    axle, facing = states[:, 0] + 1j * states[:, 1], np.exp(1j * states[:, 2])
    axles = [(axle, facing, width, 0), (axle + base * facing, facing, width, np.tan(steering))]
    for trailer, hitch in zip(vehicle.get("trailers", ()), states[:, 3:].T, strict=True):
        ball, facing = axle - trailer["hitch_offset"] * facing, facing * np.exp(-1j * hitch)
        axle = ball - trailer["wheelbase"] * facing
        axles.append((axle, facing, trailer["width"], 0))
    tyres = []
    for (middle, way, body, slope), side in itertools.product(axles, (-0.44, 0.44)):
        rolling = way * np.exp(1j * np.arctan(base * slope / (base - side * body * slope)))
        corners = body * (0.18 * np.array([-1, 1, 1, -1]) + 0.06j * np.array([-1, -1, 1, 1]))
        hub = middle + 1j * side * body * way
        tyres.append(shapely.polygons(_xy(hub[:, None] + rolling[:, None] * corners)))
    return np.array(tyres)


def violations(
    data: dict[str, Any], columns: dict[str, Any], since: float = 0.0, clearance: float = 0.1
) -> list[str]:
    """Name each rule that the motion with these `columns` breaks from the time `since` (s) on."""
    rows = np.arange(len(columns["t"]))
    fine = np.linspace(0, rows[-1], 5 * rows[-1] + 1)
    at = {name: np.interp(fine, rows, c) for name, c in columns.items() if c is not None}
    kept = {name: column[at["t"] >= since] for name, column in at.items()}
    return sorted({*_broken(data, kept, clearance), *_missed(data, at)})


def _broken(data: dict[str, Any], at: dict[str, np.ndarray], clearance: float) -> Iterator[str]:
    vehicle, t, speed, states = data["vehicle"], at["t"], abs(at["v"]), _states(at)
    shapes = np.array(unit_shapes(vehicle, states))
    inside = shapely.Polygon(data["boundary"]).buffer(SLACK - clearance)
    if not inside.covers(shapes).all():
        yield "boundary"
    has_kerbs = any("blocks" in one for one in data["obstacles"])
    tyres = tyre_shapes(vehicle, states, at["delta"]) if has_kerbs else None
    for one in data["obstacles"]:
        parts = tyres if "blocks" in one else shapes
        centre, there = shapely.Point(one["x"], one["y"]), True
        if "motion" in one:
            times, x, y = np.transpose(one["motion"])
            centre = shapely.points(np.interp(t, times, x), np.interp(t, times, y))
            there = ((times[0] <= t) & (t <= times[-1])) | (not one["vanishes"])
        if (there & (shapely.distance(parts, centre) < one["radius"] + clearance - SLACK)).any():
            yield "mover" if "motion" in one else "kerb" if "blocks" in one else "post"
    straight = unit_shapes(vehicle, 0 * states[:1], bars=False)
    bodies = zip(straight, unit_shapes(vehicle, states, bars=False), strict=True)
    for (one, first), (other, second) in itertools.combinations(bodies, 2):
        if one[0].disjoint(other[0]) and shapely.intersects(first, second).any():
            yield "units"
    if speed.max() > vehicle["max_speed"] * (1 + SLACK):
        yield "speed"
    for zone in data.get("zones", ()):
        area = shapely.Polygon(zone["points"]).buffer(zone["radius"] - SLACK)
        limited = {"max_speed": speed, "max_reverse_speed": -at["v"]}
        for rule, values in (limited | {"max_steering_deg": np.degrees(abs(at["delta"]))}).items():
            is_over = values > zone.get(rule, np.inf) * (1 + SLACK) + 1e-6
            if area.intersects(shapes[:, is_over]).any():
                yield "zone"
    if park := data.get("car_park"):
        goal, axle = data["goal"], at["x"] + 1j * at["y"]
        x, y = np.mean(goal["region"], axis=0) if "region" in goal else (goal["x"], goal["y"])
        allowed = abs(axle - complex(x, y)) <= park["manoeuvring_distance"] + SLACK
        for lane in park["lanes"]:
            first, last = complex(*lane["start"]), complex(*lane["end"])
            turn = abs(last - first) / (last - first)
            seen, along = (axle - first) * turn, (at["v"] * np.exp(1j * at["theta"]) * turn).real
            on = (seen.real >= -SLACK) & (seen.real <= abs(last - first) + SLACK)
            allowed |= on & (abs(seen.imag) <= lane["width"] / 2 + SLACK) & (along >= -SLACK)
        if not allowed.all():
            yield "lanes"


def _missed(data: dict[str, Any], at: dict[str, np.ndarray]) -> Iterator[str]:
    for via in data.get("waypoints", ()):
        near = np.hypot(at["x"] - via["x"], at["y"] - via["y"]) <= via["radius"] + SLACK
        if not (near & ((abs(at["v"]) <= SLACK) | (not via["stop"]))).any():
            yield "waypoint"
    goal = data["goal"]
    if "region" in goal:
        end = unit_shapes(data["vehicle"], _states(at)[-1:])
        if not shapely.Polygon(goal["region"]).buffer(SLACK).covers(np.array(end)).all():
            yield "goal"
    elif np.hypot(at["x"][-1] - goal["x"], at["y"][-1] - goal["y"]) > SLACK:
        yield "goal"
    if at["t"][-1] < goal.get("earliest", 0) - SLACK:
        yield "window"


def _states(at: dict[str, np.ndarray]) -> np.ndarray:
    names = ("x", "y", "theta", "hitch_1", "hitch_2", "hitch_3")
    return np.column_stack([at[name] for name in names if name in at])


def _box(sizes: dict[str, Any]) -> np.ndarray:
    back, front = -sizes["rear_overhang"], sizes["wheelbase"] + sizes["front_overhang"]
    return np.array([back, front, front, back]) + 0.5j * sizes["width"] * np.array([-1, -1, 1, 1])


def _xy(points: np.ndarray) -> np.ndarray:
    return np.stack([points.real, points.imag], axis=-1)
