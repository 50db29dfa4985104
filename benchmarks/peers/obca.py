"""Textbook OBCA (Zhang, Liniger and Borrelli), as a peer for the TPCAP cost.

A convex piece {p : A p ≤ b} keeps a distance d from the body {R q + t : G q ≤ g} if there are
λ, μ ≥ 0 with (A t − b)ᵀλ − gᵀμ ≥ d, Gᵀμ + RᵀAᵀλ = 0 and ‖Aᵀλ‖ ≤ 1. The knots share one
free time step, with RK4 between them.

These make it fast:

- Like our own optimizer, it leaves out the pieces that the car does not come near. It solves
  again if its answer meets one of those.
- The program is built from whole rows of MX, which is faster here than expanding it.
- Bounds reach IPOPT as bounds, and IPOPT uses its adaptive barrier, which needs fewer iterations.
- The warm start has the duals that give the exact distances.
"""

import itertools
import math
import time
from types import SimpleNamespace
from typing import Any, NamedTuple

import casadi
import numpy as np
import shapely

from trajopt.core.geometry import Array
from trajopt.costs import PRESETS
from trajopt.optimization.iterate import Iterate
from trajopt.scene.scenario import Scenario
from trajopt.vehicles.car import Car

INTERVAL = 0.3  # s, in the warm start
LEAST_INTERVALS = 30
DISTANCE = 0.01  # m; at 0, the conditions hold with λ = μ = 0 wherever the car is
NEAR = 1.0  # m; quicker than 2 m, and its answers are cheaper than with a choice for each knot
BODY_NORMALS = np.array([[1.0, 0.0], [0.0, 1.0], [-1.0, 0.0], [0.0, -1.0]])  # G
SUBSTEPS = 50  # poses tested for collision in each interval


class Answer(NamedTuple):
    """`states` (5, n + 1) and `controls` (2, n) are about the start."""

    converged: bool
    iterations: int
    cost: float
    step: float
    states: Array
    controls: Array


def _is_convex(shape: shapely.Polygon) -> bool:
    return shape.convex_hull.area <= shape.area * (1 + 1e-9)


def convex_pieces(outline: Array) -> list[shapely.Polygon]:
    """Constrained Delaunay triangles, merged for as long as they stay convex."""
    whole = shapely.Polygon(outline)
    triangles = shapely.constrained_delaunay_triangles(whole).geoms
    pieces = [whole] if _is_convex(whole) else list(triangles)
    while True:
        for one, other in itertools.combinations(pieces, 2):
            if (one & other).length > 0 and _is_convex(merged := one | other):
                pieces = [piece for piece in pieces if piece not in (one, other)] + [merged]
                break
        else:
            return [shapely.orient_polygons(piece.convex_hull.simplify(1e-9)) for piece in pieces]


def half_planes(piece: shapely.Polygon) -> tuple[Array, Array]:
    """A and b, with unit normals in anticlockwise order."""
    points = np.array(piece.exterior.coords)
    sides = np.diff(points, axis=0)
    normals = sides[:, ::-1] * (1, -1) / np.linalg.norm(sides, axis=1, keepdims=True)
    return normals, (normals * points[:-1]).sum(axis=1)


def initial_duals(car: Car, piece: shapely.Polygon, poses: Array) -> tuple[Array, Array]:
    """The λ (faces, n) and μ (4, n) that give the exact distance at each pose."""
    lines = shapely.shortest_line(piece, shapely.polygons(car.outlines(poses)))
    away = np.diff(shapely.get_coordinates(lines).reshape(-1, 2, 2), axis=1)[:, 0]
    touching = ~away.any(axis=1)
    away[touching] = poses[touching, :2] - piece.centroid.coords[0]
    away /= np.linalg.norm(away, axis=1, keepdims=True)
    # Aᵀλ is that direction, made of the two faces at the piece's foremost corner.
    normals, knots = half_planes(piece)[0], np.arange(len(poses))
    corner = (away @ np.array(piece.exterior.coords[:-1]).T).argmax(axis=1)
    faces = np.column_stack([corner - 1, corner])
    lam = np.zeros((len(normals), len(poses)))
    lam[faces.T, knots] = np.linalg.solve(normals[faces].mT, away[..., None])[..., 0].T
    seen = (away[:, 0] + 1j * away[:, 1]) * np.exp(-1j * poses[:, 2])
    return np.maximum(lam, 0), np.maximum(-BODY_NORMALS @ [seen.real, seen.imag], 0)


def _rk4(car: Car) -> casadi.Function:
    """(state, control, step) to the next state and the interval's cost."""
    state, control, step = casadi.SX.sym("x", 5), casadi.SX.sym("u", 2), casadi.SX.sym("h")
    a, omega, weights = control[0], control[1], PRESETS["tpcap"]

    def rates(z: Any) -> Any:
        theta, v, delta = z[2], z[3], z[4]
        running = weights["time"] + weights["acceleration"] * a**2
        running += weights["comfort"] * (v * omega) ** 2 + weights["steering"] * delta**2
        pose_rates = car.model.rates(SimpleNamespace(theta=theta, v=v, delta=delta), casadi)
        return casadi.vertcat(*pose_rates, control, running)

    first = casadi.vertcat(state, 0)
    k1 = rates(first)
    k2 = rates(first + step / 2 * k1)
    k3 = rates(first + step / 2 * k2)
    last = first + step / 6 * (k1 + 2 * k2 + 2 * k3 + rates(first + step * k3))
    return casadi.Function("rk4", [state, control, step], [last[:5], last[5]])


def _keep_clear(
    opti: casadi.Opti, car: Car, states: Any, piece: shapely.Polygon, guess: Array, margin: float
) -> None:
    normals, offsets = half_planes(piece)
    extents = [car.wheelbase + car.front_overhang, car.width / 2, car.rear_overhang, car.width / 2]
    lam, mu = opti.variable(len(normals), len(guess)), opti.variable(4, len(guess))
    for dual, start in zip((lam, mu), initial_duals(car, piece, guess), strict=True):
        opti.subject_to(casadi.vec(dual) >= 0)
        opti.set_initial(dual, start)
    away = casadi.DM(normals.T) @ lam
    x, y, cos, sin = away[0, :], away[1, :], casadi.cos(states[2, :]), casadi.sin(states[2, :])
    distance = casadi.sum1(away * states[:2, :]) - casadi.DM(offsets).T @ lam
    opti.subject_to(distance - casadi.DM(extents).T @ mu >= margin)
    opti.subject_to(mu[0, :] - mu[2, :] + cos * x + sin * y == 0)
    opti.subject_to(mu[1, :] - mu[3, :] - sin * x + cos * y == 0)
    opti.subject_to(x**2 + y**2 <= 1)


def solve_obca(
    scenario: Scenario, warm_start: Iterate, cap: float, margin: float = DISTANCE
) -> Answer:
    """Keep `margin` from the pieces near the warm start, within `cap` seconds of CPU time.

    If the answer comes too near a piece that was left out, add those near it and solve again.
    """
    duration, ends = float(warm_start.t[-1]), time.process_time() + cap
    count = max(LEAST_INTERVALS, math.ceil(duration / INTERVAL))
    guess = warm_start.at(scenario.car.model, np.linspace(0, duration, count + 1)).table[:, :5]
    outlines = (solid.points for solid in scenario.local.solids)
    pieces = [piece for outline in outlines for piece in convex_pieces(outline)]
    tree = shapely.STRtree(pieces)

    def within(distance: float, states: Array) -> set[int]:
        bodies = shapely.polygons(scenario.car.outlines(states[1:-1, :3]))
        return set(tree.query(bodies, "dwithin", distance)[1].tolist())

    kept, iterations = within(NEAR, guess), 0
    while True:
        left = max(ends - time.process_time(), 1e-3)
        answer = _solve(scenario, guess, duration, [pieces[n] for n in sorted(kept)], margin, left)
        iterations += answer.iterations
        if not answer.converged or within(margin, answer.states.T) <= kept:
            return answer._replace(iterations=iterations)
        kept |= within(NEAR, answer.states.T)


def _solve(
    scenario: Scenario,
    guess: Array,
    duration: float,
    pieces: list[shapely.Polygon],
    margin: float,
    cap: float,
) -> Answer:
    """Build the program, as whole rows of MX, and solve it."""
    car, count = scenario.car, len(guess) - 1
    opti = casadi.Opti()
    states, controls, step = opti.variable(5, count + 1), opti.variable(2, count), opti.variable()
    opti.set_initial(states, guess.T)
    opti.set_initial(controls, np.diff(guess[:, 3:], axis=0).T * count / duration)
    opti.set_initial(step, duration / count)

    reached, costs = _rk4(car).map(count)(states[:, :-1], controls, step)
    opti.minimize(casadi.sum2(costs))
    opti.subject_to(casadi.vec(states[:, 1:] - reached) == 0)
    goal = scenario.local.goal_pose
    heading = goal.theta + math.tau * round((guess[-1, 2] - goal.theta) / math.tau)
    opti.subject_to(states[:, 0] == [0, 0, scenario.start.theta, 0, 0])
    opti.subject_to(states[:, -1] == [goal.x, goal.y, heading, 0, 0])
    opti.subject_to(opti.bounded(INTERVAL / 10, step, 2 * INTERVAL))
    for row, limit in (
        (states[3, 1:-1], car.max_speed),
        (states[4, 1:-1], car.max_steering),
        (controls[0, :], car.max_acceleration),
        (controls[1, :], car.max_steering_rate),
    ):
        opti.subject_to(opti.bounded(-limit, row, limit))
    for piece in pieces:
        _keep_clear(opti, car, states[:, 1:-1], piece, guess[1:-1, :3], margin)

    # The adaptive barrier stays near the warm start, and about halves the iterations.
    options = {"print_level": 0, "sb": "yes", "max_cpu_time": cap, "mu_strategy": "adaptive"}
    opti.solver("ipopt", {"print_time": False, "detect_simple_bounds": True}, options)
    try:
        opti.solve()
    except RuntimeError:  # how Opti reports that IPOPT did not converge
        if "return_status" not in opti.stats():
            raise
    stats, value = opti.stats(), opti.debug.value
    values = (value(unknown) for unknown in (opti.f, step, states, controls))
    return Answer(stats["success"], stats["iter_count"], *values)


def collides(scenario: Scenario, answer: Answer) -> bool:
    """Whether the body touches an obstacle when each interval is driven from its knot."""
    drive = _rk4(scenario.car).map(answer.controls.shape[1])
    reached = [
        drive(answer.states[:, :-1], answer.controls, share * answer.step)[0].full()[:3].T
        for share in np.arange(SUBSTEPS) / SUBSTEPS
    ]
    bodies = shapely.polygons(scenario.car.outlines(np.vstack(reached)))
    solids = [shapely.Polygon(solid.points) for solid in scenario.local.solids]
    return bool(shapely.STRtree(solids).query(bodies, predicate="intersects").size)
