"""Redraw the manual's diagrams in docs/images: `python docs/diagrams.py`, from a checkout."""

from pathlib import Path

import matplotlib as mpl
import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Arc, Polygon

import trajopt

ROOT = Path(__file__).parents[1]
BLUE, ORANGE, GREY, PALE = "#0072b2", "#d55e00", "#555555", "#dddddd"
FIELD = {"family": "monospace", "bbox": {"color": "white", "pad": 1}}
STYLE = {"font.size": 10, "svg.fonttype": "none", "svg.hashsalt": "trajopt"}


def canvas(width, height, rows=1):
    """A figure of this size in inches, and its axes, which are to scale and have no frame."""
    figure = Figure(figsize=(width, height), layout="constrained")
    axes = figure.subplots(rows, squeeze=False)[:, 0]
    for ax in axes:
        ax.set_aspect("equal")
        ax.set_axis_off()
    return figure, *axes


def shape(ax, points, edge=GREY, face="none", **style):
    ax.add_patch(Polygon(points, edgecolor=edge, facecolor=face, **style))
    ax.autoscale_view()


def label(ax, place, text, **style):
    ax.text(*place, text, **{"ha": "center", "va": "center"} | style)


def arrow(ax, tail, head, kind="->", color=GREY):
    style = {"arrowstyle": kind, "color": color, "shrinkA": 0, "shrinkB": 0}
    ax.annotate("", head, tail, arrowprops=style, annotation_clip=False)
    ax.update_datalim([tail, head])


def dimension(ax, one, other, text, shift=(0, 0), **style):
    arrow(ax, one, other, "<->")
    label(ax, np.add(one, other) / 2 + shift, text, **FIELD | style)


def placed(points, x, y, theta):
    cos, sin = np.cos(theta), np.sin(theta)
    return np.asarray(points) @ [[cos, sin], [-sin, cos]] + (x, y)


def box(back, front, half_width):
    return [(back, -half_width), (front, -half_width), (front, half_width), (back, half_width)]


def vehicle():
    figure, ax = canvas(7, 3.6)
    rear, axle, front, side, wheel, lock = -1.2, 2.7, 3.8, 0.9, 0.72, np.radians(30)
    shape(ax, box(rear, front, side), BLUE, "#e3f1f9")
    for x, angle in ((0, 0), (axle, lock)):
        ax.plot([x, x], [-wheel, wheel], color=GREY)
        for y in (-wheel, wheel):
            shape(ax, placed(box(-0.3, 0.3, 0.08), x, y, angle), face=GREY)
    for x in (rear, 0, axle, front):
        ax.plot([x, x], [-side, -1.8 if x in (rear, front) else -1.35], color=GREY, lw=0.5)
    for one, other, name in (
        (rear, 0, "rear_overhang"),
        (0, axle, "wheelbase"),
        (axle, front, "front_overhang"),
    ):
        dimension(ax, (one, -1.3), (other, -1.3), name, (0, -0.16), size=8.5)
    dimension(ax, (rear, -1.75), (front, -1.75), "length")
    dimension(ax, (front + 0.25, -side), (front + 0.25, side), "width", rotation=90)
    dimension(ax, (-0.55, -wheel), (-0.55, wheel), "track", rotation=90)
    ax.plot(0, 0, "o", color=ORANGE)
    arrow(ax, (0, 0), (0.9, 0), color=ORANGE)
    label(ax, (0.1, 0.18), "the pose: x, y, heading_deg", ha="left", color=ORANGE)
    ax.plot(*placed([(1, 0), (0, 0)], axle, wheel, lock).T, color=GREY, lw=0.7)
    ax.plot([axle, axle + 1], [wheel, wheel], color=GREY, lw=0.7)
    ax.add_patch(Arc((axle, wheel), 1.6, 1.6, theta2=np.degrees(lock), color=GREY))
    label(ax, (axle + 0.4, 1.36), "max_steering_deg", **FIELD)
    ax.update_datalim([(front + 0.4, 1.5)])
    return figure


def layout():
    """An angled layout, as trajopt resolves it."""
    figure, ax = canvas(7.5, 3.9)
    fields = {"layout.aisle_length": 26, "layout.angle_deg": 50, "start.x": -10}
    problem = trajopt.load(ROOT / "problems" / "angled.toml", fields)
    scenario, slot, (near, far) = problem.scenario, problem.layout.slot, problem.layout.aisle
    shape(ax, scenario.boundary)
    for solid in scenario.solids:
        shape(ax, solid.points, face=PALE)
    shape(ax, slot.corners, ORANGE, linestyle="--")
    shape(ax, scenario.car.outlines(np.array([scenario.start]))[0], BLUE)
    label(ax, (scenario.start.x + 1.3, scenario.start.y), "[start]", **FIELD)
    arrow(ax, (-5, scenario.start.y), (-1.5, scenario.start.y), color=BLUE)
    label(ax, (-1.2, scenario.start.y), "traffic, along +x", ha="left", color=BLUE)
    half_length, half_width = slot.length / 2, slot.width / 2
    along = placed([(-half_length, 0), (half_length, 0)], 0, 0, slot.heading)
    turned = {"rotation": np.degrees(slot.heading), "size": 9}
    dimension(ax, *along, "slot_length", **turned)
    end = half_length + 0.3
    across = placed([(end, -half_width), (end, half_width)], 0, 0, slot.heading)
    dimension(ax, *across, "slot_width", (0.9, -1.1), size=9)
    dimension(ax, (10, near), (10, far), "aisle_width")
    dimension(ax, (-13, far + 0.7), (13, far + 0.7), "aisle_length")
    corner = np.array(
        [max(x for x, y in scenario.boundary if np.isclose(y, near) and x < 12), near]
    )
    ax.add_patch(Arc(corner, 3, 3, theta1=np.degrees(slot.heading), theta2=0, color=GREY))
    label(ax, np.add(corner, (3.2, -0.8)), "angle_deg", **FIELD)
    label(ax, (-9, 0), "neighbours", **FIELD)
    arrow(ax, (-7.2, 0), (-4, 0))
    label(ax, (-12.8, -3.6), 'side = "right"\nentry = "nose"', ha="left", **FIELD)
    ax.update_datalim([(0, -4.6), (0, far + 1.2)])
    return figure


def shooting():
    figure = Figure(figsize=(7, 3.8), layout="constrained")
    t = np.array([0, 1, 2, 3, 4, 4.8, 5.6, 6.4])
    v = np.array([0, 0.9, 1.2, 0.9, 0, -0.7, -0.7, 0])
    defects = np.array([0.35, -0.4, 0.3, 0.4, 0.3, -0.35, -0.35])
    titles = "A guess: the intervals do not join", "The solution: every gap is zero"
    axes = figure.subplots(2, sharex=True, sharey=True)
    for ax, title, share in zip(axes, titles, (1, 0), strict=True):
        reached = v[1:] + share * defects
        ax.axvspan(t[4], t[-1], color="#f0f0f0")
        ax.axhline(0, color=GREY, lw=0.5)
        ax.plot([t[:-1], t[1:]], [v[:-1], reached], color=BLUE)
        ax.vlines(t[1:], v[1:], reached, color=ORANGE, lw=2)
        ax.plot(t, v, "o", color="black", ms=4)
        ax.set(ylabel="speed v", yticks=[0], ylim=(-1.3, 1.8))
        ax.set_title(title, size=10, loc="left")
    label(axes[0], (2.05, 1.5), "knot: a variable")
    label(axes[0], (3.07, 1.25), "gap: constraint (2)", color=ORANGE, ha="left")
    label(axes[0], (0.65, 0.45), "the model, integrated from a knot", color=BLUE, ha="left")
    label(axes[1], (2, -0.7), "stage 1: forward")
    label(axes[1], (5.2, 0.8), "stage 2: reverse")
    axes[1].set(xticks=t, xticklabels=range(len(t)), xlabel="knot k, along the time axis")
    return figure


def separating_line():
    """The outer front corner of a car in a left turn, over one long interval."""
    figure, ax = canvas(7, 4.4)
    radius, body, first, turn = 4.0, box(-1, 3.6, 0.9), -1.0, 0.72

    def outline(theta):
        return placed(body, radius * np.sin(theta), -radius * np.cos(theta), theta)

    path = np.array([outline(theta)[1] for theta in np.linspace(first, first + turn, 40)])
    # The corner circles the origin, so its velocity is its position turned by a right angle.
    leads = path[[0, -1], ::-1] * (-1, 1) * turn / 3
    points = np.array([path[0], path[0] + leads[0], path[-1] - leads[1], path[-1]])
    for theta, name in ((first, "knot k"), (first + turn, "knot k + 1")):
        shape(ax, outline(theta), BLUE, "#0072b218")
        label(ax, outline(theta).mean(axis=0), name, color=BLUE)
    shape(ax, points, ORANGE, "#d55e0022", lw=0.6)
    ax.plot(*path.T, color=BLUE)
    ax.plot(*points.T, "o", color=ORANGE, ms=5)
    shifts = np.array([(-0.35, 0), (0.25, -0.3), (0.25, -0.3), (0.35, 0)])
    for index, point in enumerate(points):
        label(ax, point + shifts[index], f"q{index}", color=ORANGE)
    line = points[:, 1].min() - 0.08
    ax.plot([-4.5, 6.5], [line, line], "--", color="black", lw=1)
    label(ax, (6.5, line + 0.2), "separating line", ha="right")
    label(ax, (2.8, line + 0.75), "control points of a corner", ha="left", color=ORANGE)
    top = line - 0.55
    obstacle = np.array([(-2.5, top - 0.8), (-1, top), (1.5, top - 0.1), (3, top - 0.8)])
    shape(ax, obstacle, face=PALE)
    ax.plot(*obstacle.T, "o", color=GREY, ms=4)
    label(ax, (0.25, top - 0.5), "obstacle: the fixed points p")
    dimension(ax, (-1, top), (-1, line), "d", (-0.25, 0))
    return figure


DIAGRAMS = {
    "vehicle": vehicle,
    "layout": layout,
    "shooting": shooting,
    "separating-line": separating_line,
}


def main():
    folder = ROOT / "docs" / "images"
    folder.mkdir(exist_ok=True)
    with mpl.rc_context(STYLE):
        for name, draw in DIAGRAMS.items():
            draw().savefig(folder / f"{name}.svg", metadata={"Date": None})


if __name__ == "__main__":
    main()
