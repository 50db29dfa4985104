"""Warm starts that keep a user's own constraints, which the planners know nothing of."""

import itertools
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import shapely

from trajopt.core.formulas import Motion
from trajopt.core.geometry import Array
from trajopt.core.path import Path
from trajopt.core.trajectory import Trajectory
from trajopt.scene.obstacles import Solid
from trajopt.scene.scenario import Scenario

CELLS = 150  # along the longer side of the ground that is tested
HEADINGS, TIMES = 8, (0.0, 10.0, 100.0, 1e4)
SLOWER = 1.4 ** np.arange(1, 11)  # times the duration


def stricter(scenario: Scenario, path: Path) -> Scenario | None:
    """Give the scenario with what the constraints forbid as rules that planners know.

    It is `None` if the path breaks none of those, or if the start or the goal does.
    """
    car, passed = scenario.car, path.sample(scenario.car.width / 10)[:, :2]
    speeds = [0.0, car.max_speed, -car.max_reverse_speed]
    is_forbidden = _is_forbidden(scenario, passed, speeds)
    if is_forbidden[[0, -1]].any():
        return None
    solids = _forbidden_ground(scenario, passed, speeds) if is_forbidden.any() else []
    for field, gear in (("max_reverse_speed", -1), ("max_speed", 1)):
        is_used = any(segment.length * gear > 0 for segment in path.segments)
        creeping = [gear * share * car.top_speed(gear) for share in (0.01, 1)]
        if (
            is_used
            and len(car.speed_limits) == 2
            and _is_forbidden(scenario, passed, creeping).all()
        ):
            car = replace(car, **{field: 0.0})  # type: ignore[arg-type]
    if not solids and car is scenario.car:
        return None
    return replace(scenario, car=car, solids=(*scenario.solids, *solids))


def _forbidden_ground(scenario: Scenario, passed: Array, speeds: list[float]) -> list[Solid]:
    """Give solids for the places where a constraint fails however the car stands or moves there.

    They lie round the points that were `passed`. Constraints are about the rear axle and solids
    about the body, so each is narrowed by half the car's width.
    """
    car = scenario.car
    margin = 2 * car.turning_radius + car.overall_length + np.ptp(passed, axis=0).max() / 2
    low, high = passed.min(axis=0) - margin, passed.max(axis=0) + margin
    cell = max(car.width / 4, (high - low).max() / CELLS)
    axes = (np.arange(*ends, cell) for ends in zip(low, high, strict=True))
    points = np.stack(np.meshgrid(*axes), axis=-1).reshape(-1, 2)
    points = np.vstack([points, passed])  # a small place may lie between the cells
    x, y = points[_is_forbidden(scenario, points, speeds)].T
    ground = shapely.union_all(
        shapely.box(x - 0.51 * cell, y - 0.51 * cell, x + 0.51 * cell, y + 0.51 * cell)
    )
    spared = scenario.ground_at_ends(car.width / 4)
    cores = (
        part.buffer(-car.width / 2, quad_segs=2)
        or part.point_on_surface().buffer(cell / 10, quad_segs=1)
        for part in shapely.get_parts(ground)
    )
    parts = shapely.get_parts([shapely.simplify(core, cell / 2) - spared for core in cores])
    return [_solid(part) for part in shapely.orient_polygons(parts) if part.area]


def _solid(area: shapely.Polygon) -> Solid:
    outline, *holes = (shapely.get_coordinates(ring)[:-1] for ring in shapely.get_rings(area))
    return Solid("forbidden ground", outline, closed=True, clearance=0.0, holes=tuple(holes))


def _is_forbidden(scenario: Scenario, points: Array, speeds: list[float]) -> np.ndarray:
    zero, (x, y) = np.zeros(len(points)), points.T
    headings = scenario.start.theta + np.linspace(-np.pi, np.pi, HEADINGS, endpoint=False)
    forbidden = np.ones(len(points), bool)
    for theta, v, t in itertools.product(headings, speeds, TIMES):
        state = zero + theta, zero + v, zero
        motion = Motion(
            x,
            y,
            *state,
            a=zero,
            omega=zero,
            jerk=zero,
            speed=zero + abs(v),
            steering_speed=zero,
            t=zero + t,
        )
        forbidden &= _least(scenario, motion) < 0
        if not forbidden.any():
            break
    return forbidden


def slow_enough(scenario: Scenario, motion: Trajectory) -> Iterator[Trajectory]:
    """Give the motion at the quickest pace that keeps the constraints, if that is slower."""
    for factor in (1.0, *SLOWER):
        t, v, omega = motion.t * factor, motion.v / factor, motion.omega / factor
        a, zero = np.gradient(v, t), np.zeros(len(t))
        rows = Motion(
            motion.x, motion.y, motion.theta, v, motion.delta, a, omega, zero, abs(v), abs(omega), t
        )
        if _least(scenario, rows).min() >= 0:
            if factor > 1:
                yield replace(motion, t=t, v=v, a=a, omega=omega)
            return


def _least(scenario: Scenario, motion: Motion) -> Array:
    with np.errstate(all="ignore"):
        values = [rule(motion, np) + 0 * motion.x for rule in scenario.own_constraints.values()]
    return np.asarray(np.min(values, axis=0))
