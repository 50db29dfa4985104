"""What the report prints is evaluated on solved trajectories, and held against the code."""

import functools
import math
import re

import numpy as np
import pytest
import shapely

import trajopt
from tests.support.latex import Signal, Vector, slacks, value
from tests.support.scenes import open_ground, shipped, solved
from trajopt.core.columns import Columns
from trajopt.core.geometry import place, wrap
from trajopt.costs import TERMS, Comfort, Cost
from trajopt.optimization import control_points
from trajopt.optimization.constraints import lines
from trajopt.optimization.constraints.dynamics import SHOOTING
from trajopt.optimization.grid import ControlPoint
from trajopt.optimization.own_latex import own_formulas
from trajopt.planning.query import build_query
from trajopt.planning.space import PATH_PRICE, word_cost
from trajopt.report import equations
from trajopt.tables.results import total_cost
from trajopt.verification import clearance_over_time

EVERY_TERM = dict.fromkeys(TERMS, 0.1) | {"time": 1, "offset": 0.02}
LIMITED = {"max_jerk": 1, "max_yaw_rate_deg": 4, "max_lateral_acceleration": 0.3}
ZONE = {"points": [[8, -9], [12, -9], [12, 9], [8, 9]], "max_speed": 0.7, "penalty": 0.2}
POST = {"kind": "circle", "x": 20, "y": 2.3, "radius": 0.6}
PROBLEMS = {
    "slot": lambda: shipped(
        "parallel", {"cost": EVERY_TERM, "goal.centred": False, "max_gear_changes": 0}
    ),
    "centred": lambda: shipped("perpendicular", {"cost": "min-time"}),
    "road": lambda: open_ground(
        (34, 4, 0), cost="min-time", vehicle=LIMITED, zones=[ZONE], obstacles=[POST]
    ).with_fields({"goal.position_tolerance": 1, "goal.heading_tolerance_deg": 5, "goal.speed": 1}),
    "caravan": lambda: shipped("caravan", {"cost": "min-time"}),
    "rear steering": lambda: shipped("shaped-car", {"vehicle.rear_steering_ratio": 0.2}),
}
BINDING = {  # the equations that the optimum presses against
    "slot": {"goal_slot", "gear_limit"},
    "centred": {"limits"},
    "road": {"limits", "cornering", "zones", "obstacles", "goal_near"},
    "caravan": {"limits"},
    "rear steering": set(),
}


@functools.cache
def result_of(name):
    return solved(PROBLEMS[name]())


def constants(result):
    scenario = result.problem.scenario
    car, goal, comfort = scenario.car, scenario.goal, Comfort.of(scenario)
    aim, end = scenario.goal_pose, result.trajectory.poses[-1]
    error = place([end[:2] - aim[:2]], (0, 0, -aim.theta))[0]
    names = {
        **{"T": result.trajectory.duration, "N_g": result.metrics["gear_changes"]},
        **{"L": car.wheelbase, "L_f": car.front_overhang, "L_r": car.rear_overhang},
        **{"δ_max": car.max_steering, "ω_max": car.max_steering_rate, "j_max": car.max_jerk},
        **{"v_max": car.max_speed, "v_rev": car.max_reverse_speed, "dot θ_max": car.max_yaw_rate},
        **{"a_max": car.max_acceleration, "b_max": car.max_deceleration},
        **{"a_n,max": car.max_lateral_acceleration, "N_max": scenario.max_gear_changes},
        **{"d_0": scenario.clearance, "d_c": comfort.clearance, "v_w": comfort.pace},
        **dict(zip(("x_0", "y_0", "θ_0"), scenario.start, strict=True)),
        **{"x_g": aim.x, "y_g": aim.y, "θ_g": end[2] + wrap(aim.theta - end[2]), "v_g": goal.speed},
        **{"p_g": np.array(aim[:2]), "ε_θ": goal.heading_tolerance},
        **{"e_x": error[0], "e_y": error[1], "e_θ": end[2] - aim.theta},
    }
    solids = [
        shapely.MultiPoint(solid.points).convex_hull.buffer(solid.radius + 1e-9, 64)
        for solid in scenario.solids
    ]
    names["O_i"] = shapely.union_all(solids)
    if scenario.boundary is not None:
        names["W"] = shapely.Polygon(scenario.boundary)
    if goal.slots:
        names |= {"P": shapely.Polygon(goal.slot.corners), "d_s": goal.margin}
    else:
        names["ε_p"] = goal.position_tolerance
    for zone in scenario.zones:
        names |= {"Z_i": shapely.Polygon(zone.points), "bar v_i": zone.max_speed}
        names["c_i"] = zone.penalty
    for one in car.trailers:
        names |= {"φ_max,n": one.max_hitch, "φ_0,n": 0, "φ_g,n": 0}
        names |= {"M_1": one.hitch_offset, "L_1": one.wheelbase}
    return names


def instants(result):
    """Give a weight and the names for the middle of each step, where differences give the rates."""
    rows, scenario, fixed = result.trajectory, result.problem.scenario, constants(result)
    car, distances = scenario.car, clearance_over_time(scenario, rows)
    columns = {"x": rows.x, "y": rows.y, "θ": rows.theta, "v": rows.v, "δ": rows.delta, "a": rows.a}
    if car.trailers:
        columns |= {"φ_1": rows.hitch_1, "φ_n": rows.hitch_1, "θ_n": rows.theta - rows.hitch_1}
    placed = rows.configurations(len(car.trailers))

    def at(table, time):
        return np.array([np.interp(time, rows.t, column) for column in np.atleast_2d(table.T)])

    def covered(time):
        return shapely.union_all([*map(shapely.Polygon, car.solids_at(at(placed, time)))])

    def pose(time):
        found = Vector(at(rows.poses, time), pose)
        found.time = time
        return found

    for row, step in enumerate(np.diff(rows.t)):
        t = rows.t[row] + step / 2
        names = fixed | {"t": t, "q": pose(t), "B": lambda q: covered(q.time)}
        for name, column in columns.items():
            read = functools.partial(np.interp, xp=rows.t, fp=column)
            names |= {name: Signal(read(t), read), f"dot {name}": np.diff(column)[row] / step}
        names["p"] = Vector(at(rows.poses, t)[:2], lambda time: at(rows.poses, time)[:2])
        names["a"] = Signal(names["dot v"], names["a"].at)
        names |= {"ω": names["dot δ"], "j": 0 if rows.jerk is None else rows.jerk[row]}
        names |= {"d|v|/dt": np.diff(abs(rows.v))[row] / step, "d": distances[row : row + 2].mean()}
        for zone in scenario.zones:
            inside = shapely.Polygon(zone.points).intersects(covered(t))
            names |= {"χ_i": Signal(float(inside), lambda _, inside=inside: float(inside))}
        names["δ_r"] = -car.rear_steering_ratio * names["δ"]
        yield step, names


def least_slacks(result, equation):
    line = " ".join(equation.lines).replace(r"\boldsymbol{p}(t) \in", r"\operatorname{axle} \in")
    line = re.sub(r", \\qquad i = 1, \\dots.*", "", line)
    every = (n | {"axle": shapely.Point(n["p"])} for _, n in instants(result))
    return np.min([slacks(line, names) for names in every], axis=0)


@pytest.mark.parametrize("name", PROBLEMS)
def test_every_printed_constraint_holds_and_those_that_bind_have_no_slack(name):
    result = result_of(name)
    for equation in equations.constraints(result):
        found = least_slacks(result, equation)
        assert found.min() > -2e-3, equation.name
        if equation.name in BINDING[name]:
            rule = " ".join(equation.lines).split(r"\Rightarrow")[-1]  # without any condition
            relations = re.findall(r"\\le|\\ge|\\subseteq|=", rule)
            inequalities = [s for s, r in zip(found, relations, strict=False) if r != "="]
            assert min(inequalities) < 5e-3, equation.name
    assert BINDING[name] <= {equation.name for equation in equations.constraints(result)}


@pytest.mark.parametrize("name", PROBLEMS)
def test_the_printed_kinematics_describe_the_trajectory(name):
    result = result_of(name)
    car = result.problem.scenario.car
    for equation in (equations.no_slip(car), *equations.kinematics(result)):
        assert least_slacks(result, equation).min() > -2e-3, equation.name


def test_a_printed_rule_that_is_broken_is_noticed():
    result = result_of("centred")
    [limits] = (e for e in equations.constraints(result) if e.name == "limits")
    halved = limits._replace(lines=(limits.lines[0].replace(r"\le v_", r"\le 0.5 v_"),))
    assert least_slacks(result, halved).min() < -0.5


@pytest.mark.parametrize("term", TERMS)
def test_each_printed_term_is_its_metric(term):
    result = result_of("road" if term == "zone_penalty" else "slot")
    names = constants(result) | {"samples": list(instants(result))}
    definition = TERMS[term].definition.replace(r"\sum_i", "")  # there is one zone
    assert value(definition, names) == pytest.approx(result.metrics[term], rel=5e-3)
    assert result.metrics[term] > 0 or term in ("gear_changes", "shuffles")


@pytest.mark.parametrize(("changes", "shuffles"), [(0, 0), (2, 0), (5, 3)])
def test_the_printed_counts_of_gear_changes_are_the_costs(changes, shuffles):
    for term, count in (("gear_changes", changes), ("shuffles", shuffles)):
        printed = value(TERMS[term].definition, {"N_g": changes})
        assert printed == Cost({term: 1}).of_gears(changes) == count


def test_the_printed_cost_is_the_results_and_the_optimizers():
    terms = {"drift": lambda m, xp: 0.5 * (m.y - 1) ** 2 / (2 + xp.cos(m.theta)) - 0.01 * m.v}
    result = trajopt.solve(PROBLEMS["slot"]().with_fields({"effort": "quick"}), terms=terms)
    names = constants(result) | {"samples": list(instants(result))}
    names["J_u,1"] = value(result.formulas["drift"], names)
    printed = " ".join(equations.objective(result).lines).partition("=")[2]
    assert value(printed, names) == pytest.approx(total_cost(result), rel=2e-3)
    [chosen] = (c for c in result.candidates if c.outcome == "chosen")
    assert value(printed, names) == pytest.approx(chosen.refined_cost, rel=5e-3)


@pytest.mark.parametrize(
    "formula",
    [
        lambda m, xp: 3 - (m.y - m.x) * -2,
        lambda m, xp: -((m.x + 1) ** 3) / 1e-7 + 2 * xp.fabs(m.v),
        lambda m, xp: xp.fmax(m.speed - 1, 0) ** 2 * xp.exp(-m.t) - 1 / xp.sqrt(m.x),
        lambda m, xp: xp.hypot(m.x - 5, m.y + 2) - (m.delta - m.theta),
    ],
)
def test_a_users_formula_is_printed_as_it_computes(formula):
    [printed] = own_formulas(None, {"rule": formula}).values()
    motion = trajopt.core.formulas.Motion(1.3, -0.7, 0.4, -1.9, 0.2, 0, 0, 0, 1.9, 0, 0.6)
    names = {"x": 1.3, "y": -0.7, "θ": 0.4, "v": -1.9, "δ": 0.2, "t": 0.6}
    assert value(printed, names) == pytest.approx(formula(motion, np))


def test_the_printed_price_of_a_path_is_the_searchs():
    problem = shipped("parallel")
    space = build_query(problem.scenario, Cost(problem.weights)).space
    word = np.array([[2, 1], [3, 0], [-1.5, -1], [-4, 1]]) / (1, space.radius)
    prices, curvature = space.path_weights, dict(enumerate(word[:, 1], 1))
    names = {"S_f": 5, "S_r": 5.5, "N_g": 1, "n": 4, "R_min": space.radius}
    names |= dict(zip(("ρ_r", "ρ_g", "ρ_κ", "ρ_b"), prices, strict=False))
    names |= {"κ_1": curvature[1], "κ_n": curvature[4]}
    names["term"] = lambda i: {
        **{"κ_i": curvature[i], "κ_i+1": curvature.get(i + 1), "s_i": abs(word[i - 1, 0])}
    }
    printed = value(" ".join(PATH_PRICE.lines).partition("=")[2], names)
    assert printed == pytest.approx(word_cost(space, word), rel=1e-4)


def test_the_printed_shooting_rule_is_the_models_step():
    model, h = shipped("parallel").scenario.car.model, 0.8
    first, v, delta = (
        Columns(("x", "y", "theta"), np.array([1, 2, 0.3])),
        (1, 1.4, 2),
        (0, 0.2, 0.4),
    )
    yaw = [speed * math.tan(angle) / model.wheelbase for speed, angle in zip(v, delta, strict=True)]
    knots, reached = ("k", "k+1/2", "k+1"), model.step(first, v, delta, h, np)
    names = {"h_k": h, "θ_k": 0.3, "q_k": first.table, "q_k+1": np.array(reached)}
    names |= {f"dot θ_{knot}": rate for knot, rate in zip(knots, yaw, strict=True)}
    middle = value(SHOOTING.lines[0].partition("=")[2].rstrip(","), names)
    for knot, speed, theta, rate in zip(knots, v, (0.3, middle, reached[2]), yaw, strict=True):
        names[f"dot q_{knot}"] = np.array([speed * math.cos(theta), speed * math.sin(theta), rate])
    assert slacks(SHOOTING.lines[1], names) == pytest.approx([0], abs=1e-12)


@pytest.mark.parametrize("room", [False, True])
@pytest.mark.parametrize("control", range(4))
def test_the_printed_separation_is_the_nlps(control, room):
    model, h, corner, vertex = shipped("parallel").scenario.car.model, 0.4, (3, 0.9), (-2, 0.5)
    states = Columns(
        ("x", "y", "theta", "v", "delta"),
        np.array([[1, 2, 0.3, 1.5, 0.2], [1.6, 2.2, 0.4, 1.2, 0.3]]),
    )
    names = {"h_k": h, "l": control, "d_0": 0.1, "r": 0.25, "d_k": 0.2, "d_k+1": 0.5, "β": -0.3}
    for knot, name in enumerate(("k", "k+1")):
        pose, rates = states.table[knot, :3], np.array(model.rates(states[knot], np))
        names[f"r_{name}"] = place([corner], pose)[0]
        names[f"dot r_{name}"] = (
            place([corner], pose + 1e-7 * rates)[0] - names[f"r_{name}"]
        ) / 1e-7
    point = control_points.EQUATION.lines[0].split(r", \quad")[control].partition("=")[2]
    names |= {"b_l": value(point, names), "o": np.array(vertex), "n": np.array([1, 0.2])}
    first, *rest = lines.separation_equation(room).lines
    if room:
        names["tilde d_l"] = value(rest[0].partition("=")[2].partition(",")[0], names)
    printed = slacks(first.partition(r", \qquad")[0], names)

    knot, line = control_points.KNOT[control], lines.Line(0.2, -0.3)
    kept = (0.2, 0.5)[knot], (0.5, 0.2)[knot] if control in (1, 2) else None
    at = ControlPoint(states[knot], h, control_points.LEAD[control])
    margin, frame = lines.Margin(*kept, 0.1) if room else None, lines.LineFrame(0, 0, 1, 0)
    behind = lines._behind_line(model, line, vertex, 0.35, None)
    ahead = lines.ahead_of_line(model, 0, False, at, corner, line, frame, margin, None, None)
    assert printed == pytest.approx(np.array([behind, ahead], float) * model.wheelbase, abs=1e-6)
