"""Studies drawn on their scene: the parkable region, and the slots chosen in random car parks."""

import math
from dataclasses import replace
from typing import Any

import matplotlib
import numpy as np
import shapely
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from trajopt.core.geometry import Array
from trajopt.figures.primitives.scales import draw_colour_bar
from trajopt.figures.primitives.scenery import draw_scene, draw_start
from trajopt.figures.primitives.shapes import draw_polygons, rings_of, tint
from trajopt.figures.primitives.style import BLUE, GREY, INK, LIMIT, RED, SHADES
from trajopt.figures.primitives.views import MARGIN, View, whole_view
from trajopt.figures.sheet import Drawing, Sheet
from trajopt.figures.subjects import NothingToDraw
from trajopt.scene.goals import PoseGoal
from trajopt.studies.engine.jobs import LOST
from trajopt.studies.labels import metric_values
from trajopt.studies.rows import cell_edges, is_solved
from trajopt.studies.study import Study
from trajopt.wording import Message

MOST_HEADINGS, MOST_BARS = 12, 20
GEAR_CLASSES = 6
GOAL_OUTLINE: dict[str, Any] = {"fill": False, "edgecolor": INK, "linestyle": "--", "zorder": 5}
UNPARKABLE: dict[str, dict[str, Any]] = {
    "none_found": {"facecolor": tint(RED, 0.15), "hatch": "xxxxx", "hatchcolor": RED},
    "no_fit": {"facecolor": "#F1F1F1"},
    "off_lanes": {"facecolor": "white", "hatch": ".....", "hatchcolor": GREY},
    "lost": {"facecolor": INK},
}


@Drawing
def region(sheet: Sheet, study: Study) -> None:
    """Draw, for each heading, the positions of the rear axle from which the car can park."""
    scenario, settings = study.problem.scenario, study.settings
    car, headings = scenario.car, settings["headings"]
    x, y = (cell_edges(settings[name], car.width / 4) for name in "xy")
    shape = (len(headings), len(y) - 1, len(x) - 1)
    statuses = np.reshape(["lost" if s in LOST else s for s in study.column("status")], shape)
    by_cost = settings["by"] == "cost"
    values = metric_values(study.rows, "objective" if by_cost else "gear_changes").reshape(shape)
    solved = values[np.isfinite(values)]
    corners = np.array([(x[0], y[0]), (x[-1], y[-1])])
    goal = car.solids_at(scenario.goal_pose)  # only drawn as an outline, which hides no cell
    view = View.around(corners, *goal, margin=MARGIN * car.length)
    shown = np.unique(np.linspace(0, len(headings) - 1, MOST_HEADINGS).round().astype(int))
    tall = len(shown) * view.aspect > 1.0
    columns = 1 if sheet.narrow or not tall or len(shown) == 1 else 2 + (len(shown) > 8)
    view = view.shaped(0.25, 1.0 if columns > 1 or sheet.narrow else 0.7)
    panels = sheet.panels(math.ceil(len(shown) / columns), columns, view.aspect)
    for ax in panels[len(shown) :]:
        ax.set_axis_off()
    for ax, index in zip(panels, shown, strict=False):
        draw_scene(sheet, ax, scenario, view)
        draw_polygons(ax, goal, label=sheet.say("scenery.goal"), **GOAL_OUTLINE)
        ax.set_title(
            sheet.say("study.heading", degrees=round(headings[index], 2)).replace("-", "−")
        )
        if len(solved) and by_cost:
            scale = Normalize(solved.min(), solved.max())
            look: dict[str, Any] = {"cmap": SHADES, "rasterized": True, "zorder": 1.8}
            mesh = ax.pcolormesh(x, y, values[index], norm=scale, **look)
        elif len(solved):
            _draw_gear_classes(sheet, ax, (x, y), values[index], solved)
        for status, fill in UNPARKABLE.items():
            label = sheet.say(f"study.{status}")
            layer = 1.45 if status == "no_fit" else 1.8  # below the slots, or above them
            _fill(ax, (x, y), statuses[index] == status, label=label, zorder=layer, **fill)
    if len(solved) and by_cost:
        draw_colour_bar(panels[columns - 1], mesh, label=sheet.label("metric.cost"))


@Drawing
def slots(sheet: Sheet, study: Study) -> None:
    """Draw the car park, with each slot coloured by how often it was chosen."""
    shares = {str(row["slot"]): 100 * row["share"] for row in _chosen(study)}
    empty = study.problem.with_fields({"car_park.occupied": [], "goal.slot": "any"}).scenario
    view = whole_view(empty).shaped(0.25, 1.0)
    colours = ScalarMappable(Normalize(0, max(shares.values())), "YlOrRd")
    [ax] = sheet.panels(aspect=view.aspect)
    draw_scene(sheet, ax, replace(empty, goal=PoseGoal(empty.start)), view)
    for slot in empty.slots:
        if slot.name in shares:
            colour = colours.to_rgba(np.array(shares[slot.name]))
            draw_polygons(ax, [slot.corners], facecolor=colour, edgecolor=GREY, zorder=2)
    draw_start(sheet, ax, empty)
    draw_colour_bar(ax, colours, label=sheet.label("study.chosen"))
    free = study.settings["free"]
    sheet.title(ax, sheet.say("study.free_share", draws=len(study.rows), free=free))


@Drawing
def times(sheet: Sheet, study: Study) -> None:
    """Draw how often the commonest slots were chosen, and the spread of the time to park."""
    chosen = _chosen(study)[:MOST_BARS]
    seconds = metric_values(filter(is_solved, study.rows), "time")
    share, low, high = (
        100 * np.array([row[name] for row in chosen])
        for name in ("share", "share_low", "share_high")
    )
    bar: dict[str, Any] = {"color": tint(BLUE, 0.35), "edgecolor": GREY}
    aspect = max(0.65, 0.05 * len(chosen))
    ranked, spread = sheet.panels(*((2, 1) if sheet.narrow else (1, 2)), aspect=aspect)
    places, label = range(len(chosen)), sheet.say("study.interval")
    ranked.barh(places, share, 0.7, **bar)
    errors = [share - low, high - share]
    ranked.errorbar(share, places, xerr=errors, fmt="none", c=INK, lw=0.7, capsize=2, label=label)
    ranked.set_yticks(places, [str(row["slot"]) for row in chosen])
    ranked.set(xlabel=sheet.label("study.chosen"), ylabel=sheet.say("study.slot"))
    ranked.set_ylim(len(chosen) - 0.4, -0.6)
    spread.hist(seconds, bins=min(30, math.ceil(1.5 * math.sqrt(len(seconds)))), **bar)
    median = float(np.median(seconds))
    line = {**LIMIT, "color": RED, "linewidth": 1.0}
    spread.axvline(median, label=sheet.say("study.median", value=median), **line)
    spread.set(xlabel=sheet.label("metric.time"), ylabel=sheet.label("study.draws"))
    spread.yaxis.set_major_locator(MaxNLocator(5, integer=True))


def _chosen(study: Study) -> list[dict[str, Any]]:
    if len(study.summary) < 2:
        raise NothingToDraw(Message("output.no_draw_parked"))
    return study.summary[:-1]


def _draw_gear_classes(
    sheet: Sheet, ax: Axes, edges: tuple[Array, Array], changes: Array, of_all_panels: Array
) -> None:
    """From light to dark, in the same colours on every panel."""
    fewest, most = int(of_all_panels.min()), int(of_all_panels.max())
    last = min(most, fewest + GEAR_CLASSES - 1)
    for count in np.unique(np.minimum(of_all_panels, last)).astype(int).tolist():
        colour = matplotlib.colormaps["Blues"](0.3 + 0.7 * (count - fewest) / max(2, last - fewest))
        key = "more_gear_changes" if count == last < most else "gear_changes"
        label = sheet.say(f"study.{key}", count=count)
        cells = np.minimum(changes, last) == count
        _fill(ax, edges, cells, facecolor=colour, zorder=1.8)
        sheet.key(Patch(facecolor=colour, label=label))


def _fill(ax: Axes, edges: tuple[Array, Array], cells: np.ndarray, **look: Any) -> None:
    """The chosen `cells` (y, x) as one outline, which has no seams and stays small in a PDF."""
    x, y = edges
    row, column = np.nonzero(np.diff(cells, axis=1, prepend=False, append=False))
    if len(row):
        runs = shapely.box(x[column[::2]], y[row[::2]], x[column[1::2]], y[row[::2] + 1])
        draw_polygons(ax, rings_of(shapely.union_all(runs)), linewidth=0, **look)
