"""The vehicle with its dimensions, and the bicycle model with its symbols."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from trajopt.core.geometry import place
from trajopt.figures.primitives.cars import CarDrawing
from trajopt.figures.primitives.dimensions import (
    THIN,
    direction,
    draw_angle,
    draw_arrow,
    draw_dimension,
)
from trajopt.figures.primitives.shapes import draw_polygons, tint
from trajopt.figures.primitives.style import BLUE, GREY, INK, RED, SILVER, SKY, SMALL, TEXT
from trajopt.figures.primitives.views import View
from trajopt.figures.sheet import Drawing, Sheet
from trajopt.figures.subjects import problem_of
from trajopt.problem.problem import Problem
from trajopt.quantities import quantity
from trajopt.result import Result
from trajopt.vehicles.car import Car
from trajopt.vehicles.wheels import wheels_of

ASPECT, TRAIN_ASPECT = 0.95, 0.34
BEND = math.radians(20)  # of the whole train, in its sketch
LISTED = (
    "length",
    "width",
    "wheelbase",
    "front_overhang",
    "rear_overhang",
    "max_steering",
    "turning_radius",
)
HEADING, STEERING = math.radians(24), math.radians(33)  # of the sketch; any would do
_RAY = {**THIN, "linestyle": (0, (8, 4))}
_OVER_THE_BODY: dict[str, Any] = {**_RAY, "zorder": 11}


@Drawing
def vehicle(sheet: Sheet, subject: Problem | Result) -> None:
    """Draw the dimensioned vehicle and the kinematic bicycle model; below them, any trailers."""
    whole = problem_of(subject).scenario.car
    car, drawings = replace(whole, trailers=()), {"body": _body, "bicycle": _bicycle}
    if not whole.trailers:
        panels = sheet.panels(*((2, 1) if sheet.narrow else (1, 2)), aspect=ASPECT)
    elif sheet.narrow:
        panels = sheet.panels(3, aspect=(ASPECT, ASPECT, TRAIN_ASPECT))
    else:
        above, below = sheet.panels(2, aspect=(1.08 * ASPECT, 2 * TRAIN_ASPECT))
        panels = [*sheet.split(above, [1, 1]), below]
    for ax, (name, draw) in zip(panels, drawings.items(), strict=False):
        _frame(ax, draw(sheet, ax, car).shaped(ASPECT, ASPECT), sheet.say(f"drawing.{name}"))
    if whole.trailers:
        view = _train(sheet, panels[2], whole).shaped(TRAIN_ASPECT, TRAIN_ASPECT)
        _frame(panels[2], view, sheet.say("drawing.train"))


def _frame(ax: Axes, view: View, title: str) -> None:
    low, high = view
    ax.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]), aspect="equal", title=title)
    ax.set_axis_off()


def _train(sheet: Sheet, ax: Axes, car: Car) -> View:
    """Draw the whole vehicle, bent at each hitch, with the symbols of the trailers' table."""
    bend = min(BEND / len(car.trailers), *(0.8 * limit for limit in car.hitch_limits))
    pose = (0, 0, bend * len(car.trailers) / 2, *[bend] * len(car.trailers))
    CarDrawing(ax, car, pose, 0.0, SKY)
    units, gap = car.body_poses(pose), 0.15 * car.width
    for n, (trailer, ahead, own) in enumerate(zip(car.trailers, units, units[1:], strict=False), 1):
        hitch, reach = own[:2] + trailer.wheelbase * direction(own[2]), 0.6 * trailer.wheelbase
        ax.plot(
            *np.transpose([own[:2], hitch, hitch - reach * direction(ahead[2])]),
            **_OVER_THE_BODY,
        )
        ax.plot(*hitch, "o", color=RED, zorder=11)
        draw_angle(ax, hitch, 0.8 * reach, own[2] + math.pi, ahead[2] + math.pi, rf"$\varphi_{n}$")
        draw_dimension(
            sheet, ax, own[:2], hitch, f"$L_{n}$", trailer.width / 2 + gap, fontsize=TEXT
        )
        if trailer.hitch_offset:
            one, other = (ahead[:2], hitch)[:: 1 if trailer.hitch_offset > 0 else -1]
            draw_dimension(sheet, ax, one, other, f"$M_{n}$", car.width / 2 + gap, fontsize=TEXT)
    return View.around(*car.solids_at(pose), margin=4 * gap)


def _body(sheet: Sheet, ax: Axes, car: Car) -> View:
    CarDrawing(ax, car, (0, 0, 0), car.max_steering, SKY)
    rear_right, front_right, front_left, rear_left = car.corners
    rear_axle, front_axle = (np.array([x, -car.width / 2]) for x in (0, car.wheelbase))
    gap = 0.06 * car.length
    if car.outline is not None:  # the sizes are those of the rectangle that holds it
        draw_polygons(ax, [car.corners], fill=False, linestyle=":", **THIN)
    for name, a, b in (
        ("length", rear_left, front_left),
        ("width", front_left, front_right),
        ("front_overhang", front_right, front_axle),
        ("wheelbase", front_axle, rear_axle),
        ("rear_overhang", rear_axle, rear_right),
    ):
        symbol = quantity(f"vehicle.{name}", sheet.lang).symbol
        draw_dimension(sheet, ax, a, b, f"${symbol}$", gap, fontsize=TEXT)
    for x in (0, car.wheelbase):
        ax.plot([x, x], [-car.width / 2, car.width / 2], linestyle="-.", **THIN)
    ax.plot(0, 0, "o", color=RED, zorder=11)
    listed = [*LISTED, *["rear_steering_ratio"] * bool(car.rear_steering_ratio)]
    for row, name in enumerate(listed):
        measure = quantity(f"vehicle.{name}", sheet.lang)
        value = f"{measure.shown(getattr(car, name)):.4g} {measure.unit}".replace(" °", "°")
        for x, text in ((0.1, measure.name), (0.56, f"${measure.symbol}$"), (0.72, value)):
            ax.text(
                x, 0.375 - 0.406 * row / len(listed), text, transform=ax.transAxes, fontsize=SMALL
            )
    low, high = View.around(car.corners, margin=2.3 * gap)
    tall = max(ASPECT * (high[0] - low[0]), (high[1] - low[1]) / 0.57)  # the list takes the rest
    return View(np.array([low[0], high[1] - tall]), high)


def _bicycle(sheet: Sheet, ax: Axes, car: Car) -> View:
    size = car.wheelbase
    rear, front = np.zeros(2), size * direction(HEADING)
    forward, sideways, yaw = car.model.twist(1.0, STEERING, np)
    foot, centre = place(np.array([(-sideways, 0), (-sideways, forward)]) / yaw, (0, 0, HEADING))
    rolling = HEADING + car.slip(STEERING)  # the rear wheel's direction
    body = car.outlines((0, 0, HEADING))
    draw_polygons(ax, [body], facecolor=tint(SKY, 0.15), edgecolor=SILVER)
    tyres = place(1.3 * wheels_of(car)[0].corners, [(*rear, rolling), (*front, HEADING + STEERING)])
    draw_polygons(ax, tyres, facecolor=GREY, edgecolor=INK, zorder=3)
    ax.plot(*np.transpose([rear, front]), color=INK, zorder=4)
    ax.plot(*np.transpose([rear, centre, front]), **_RAY)
    for corner, angle in ((rear, 0.0), (front, HEADING), (front, HEADING + STEERING)):
        ax.plot(*np.transpose([corner, corner + 0.7 * size * direction(angle)]), **THIN)
    draw_angle(ax, rear, 0.55 * size, 0.0, HEADING, r"$\theta$")
    draw_angle(ax, front, 0.55 * size, HEADING, HEADING + STEERING, r"$\delta$")
    down = HEADING - math.pi / 2
    draw_angle(ax, centre, 0.35 * size, down, down + STEERING, r"$\delta$")
    if car.rear_steering_ratio:
        ax.plot(*np.transpose([centre, foot]), **_RAY)
        for angle in (HEADING, rolling):
            ax.plot(*np.transpose([rear, -0.6 * size * direction(angle)]), **THIN)
        draw_angle(
            ax, rear, 0.55 * size, HEADING + math.pi, rolling + math.pi, r"$\delta_\mathrm{r}$"
        )
    tip = 0.42 * size * direction(HEADING)
    draw_arrow(ax, rear, tip, color=BLUE, linewidth=1.5, mutation_scale=10)
    ax.plot(*rear, "o", color=RED, zorder=11)
    ax.plot(*centre, "o", color=INK, markersize=3)
    draw_dimension(sheet, ax, front, rear, "$L$", car.width / 2 + 0.12 * size, fontsize=TEXT)

    origin = View.around(body, centre, margin=0.3 * size).low - (0.15 * size, 0.1 * size)
    for name, angle in (("x", 0.0), ("y", math.pi / 2)):
        end = origin + 0.55 * size * direction(angle)
        draw_arrow(ax, origin, end)
        sheet.note(ax, f"${name}$", end, [(3, 0)], fontsize=TEXT)
    sheet.note(ax, "$v$", tip, [(-3, 3)], color=BLUE, fontsize=TEXT)
    sheet.note(
        ax, "$(x, y)$", rear, [(-3, -8) if car.rear_steering_ratio else (-7, 1)], fontsize=TEXT
    )
    sheet.note(ax, "$R$", (foot + centre) / 2, [(3, 0)], fontsize=TEXT)
    sheet.note(ax, sheet.say("drawing.turning_centre"), centre, [(5, 0)])
    formula = car.model.formulas[2].replace(r"\frac", r"\dfrac")
    relation = rf"$\dot{{\theta}} = \dfrac{{v}}{{R}} = {formula}$"
    ax.text(0.99, 0.05, relation, transform=ax.transAxes, horizontalalignment="right")
    reach = front + 0.75 * size * direction(HEADING)
    return View.around(body, centre, origin, reach, margin=0.1 * size)
