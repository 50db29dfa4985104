"""A diagram of the collision model. It is a sketch, and no data of the problem are in it."""

import numpy as np
import shapely
from matplotlib.axes import Axes

from trajopt.core.geometry import Array, place, rectangle
from trajopt.figures.primitives.dimensions import draw_arrow
from trajopt.figures.primitives.shapes import draw_polygons, grown, tint
from trajopt.figures.primitives.style import BLUE, GREY, INK, ORANGE, RED, SILVER, SKY
from trajopt.figures.sheet import Drawing, Sheet

BODY = rectangle(-1.0, 3.7, 1.8)
OBSTACLE = np.array([(5.6, 0.5), (8.2, 0.5), (8.4, 1.6), (6.0, 1.7)])
CLEARANCE = 0.4
POSE = np.array([1.4, 2.3, 0.3])
CONTROL_POINTS = np.array([(0.8, 1.0), (3.0, 1.3), (4.8, 2.5), (5.7, 4.3)])


@Drawing
def collision(sheet: Sheet, subject: object) -> None:
    """Draw the clearance at one pose, and the line that keeps it over a whole interval."""
    panels = sheet.panels(*((2, 1) if sheet.narrow else (1, 2)), aspect=5.4 / 9)
    for ax, name in zip(panels, ("pose", "interval"), strict=True):
        ax.set(xlim=(0, 9), ylim=(-0.2, 5.2), aspect="equal", title=sheet.say(f"collision.{name}"))
        ax.set_axis_off()
        margin = {"facecolor": tint(ORANGE, 0.25), "edgecolor": ORANGE, "linestyle": "--"}
        label = sheet.say("collision.clearance")
        draw_polygons(ax, grown(OBSTACLE, CLEARANCE), label=label, **margin)
        label = sheet.say("scenery.obstacle")
        draw_polygons(ax, [OBSTACLE], facecolor=SILVER, edgecolor=GREY, label=label)
    _draw_pose(sheet, panels[0])
    _draw_interval(sheet, panels[1])


def _draw_pose(sheet: Sheet, ax: Axes) -> None:
    body, label = place(BODY, POSE), sheet.say("collision.body")
    draw_polygons(ax, [body], facecolor=tint(SKY, 0.4), edgecolor=INK, label=label)
    ends = _shortest_line(body)
    draw_arrow(ax, ends[0], ends[1], "<|-|>")
    ax.plot(*POSE[:2], "o", color=INK, markersize=2.5)
    _write(ax, "$(x, y)$", POSE[:2] + np.array([0.1, -0.45]))
    _write(ax, r"$\mathcal{B}(\boldsymbol{q})$", body.mean(axis=0) + np.array([0.4, 0.1]))
    _write(ax, r"$\mathcal{O}_i$", OBSTACLE.mean(axis=0))
    _write(ax, r"$d \geq d_0$", ends.mean(axis=0) + np.array([0.6, 0.5]))


def _draw_interval(sheet: Sheet, ax: Axes) -> None:
    points, share = CONTROL_POINTS, np.linspace(0, 1, 30)[:, None]
    weights = [(1 - share) ** (3 - k) * share**k * (1, 3, 3, 1)[k] for k in range(4)]
    label = sheet.say("collision.hull")
    draw_polygons(ax, [points], facecolor=tint(BLUE, 0.15), edgecolor=GREY, label=label)
    ax.plot(*(np.hstack(weights) @ points).T, color=BLUE, label=sheet.say("collision.corner"))
    ax.plot(*points.T, "o", color=INK, markersize=3, label=sheet.say("collision.points"))
    offsets = np.array([(0, -0.4), (0.1, -0.4), (0.45, 0.1), (0.1, 0.4)])
    for index, at in enumerate(points + offsets):
        _write(ax, rf"$\boldsymbol{{b}}_{index}$", at)
    near, far = _shortest_line(points)
    normal = (near - far) / np.linalg.norm(near - far)
    foot, along = far + CLEARANCE * normal, np.array([normal[1], -normal[0]])
    line = np.array([foot - 2.2 * along, foot + 3.4 * along])
    ax.plot(*line.T, color=RED, linewidth=0.9, label=sheet.say("collision.line"))
    tail = foot + 2.7 * along
    draw_arrow(ax, tail, tail + 0.7 * normal, color=RED)
    _write(ax, r"$\boldsymbol{n}$", tail + 0.5 * normal + 0.35 * along)
    ax.plot(*OBSTACLE.T, "s", color=GREY, markersize=2.5)
    _write(ax, r"$\boldsymbol{o}$", OBSTACLE[3] + np.array([0.2, -0.3]))


def _shortest_line(polygon: Array) -> Array:
    link = shapely.shortest_line(shapely.Polygon(polygon), shapely.Polygon(OBSTACLE))
    return shapely.get_coordinates(link)


def _write(ax: Axes, text: str, at: Array) -> None:
    ax.text(at[0], at[1], text, ha="center", va="center", zorder=11)
