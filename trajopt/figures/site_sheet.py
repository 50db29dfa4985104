"""The drawing for a site's owner: one sheet of paper, at a true scale."""

import math
from itertools import count, pairwise
from typing import Any, NamedTuple

import numpy as np
import shapely
from matplotlib.axes import Axes
from matplotlib.patches import Circle

from trajopt.core.geometry import Array
from trajopt.core.trajectory import Trajectory
from trajopt.figures import site_check
from trajopt.figures.faults import mark_failure
from trajopt.figures.primitives import legends, routes
from trajopt.figures.primitives.cars import CarDrawing, poses_of
from trajopt.figures.primitives.dimensions import BACKED, draw_arrow, draw_dimension
from trajopt.figures.primitives.movers import MoversDrawing
from trajopt.figures.primitives.names import draw_names
from trajopt.figures.primitives.scenery import draw_ends, draw_scene
from trajopt.figures.primitives.shapes import draw_polygons, rings_of
from trajopt.figures.primitives.style import FORWARD, GREY, INK, REVERSE, SKY, SMALL, TEXT
from trajopt.figures.primitives.views import View, whole_view
from trajopt.figures.sheet import Drawing, Sheet
from trajopt.figures.site_check import Tightest
from trajopt.motion.given_moves import drive_moves
from trajopt.motion.swept import swept_by_tyres
from trajopt.result import Result
from trajopt.vehicles.car import Car
from trajopt.wording import bad_input, shown_name

PAPERS = {"A4": (297.0, 210.0), "A3": (420.0, 297.0)}  # mm
MARGIN, PAD, FOOT = 10.0, 2.5, 21.0  # mm: about the frame, inside a cell, and below the plan
SIDE_SHARE = 0.27  # of the frame's width, for the notes
SCALES = (1, 1.5, 2, 2.5, 3, 4, 5, 6)  # times a power of ten, as on a scale rule


class Cell(NamedTuple):
    """A rectangle on the paper, in mm from its lower left corner."""

    left: float
    bottom: float
    width: float
    height: float

    def holding(self, view: View) -> tuple[View, float]:
        """Give what it shows at the largest usual scale that holds the `view`, and that scale."""
        size = np.array([self.width, self.height]) / 1000
        needed = float((view.size / size).max())
        usual = (step * 10.0**n for n in count(math.floor(math.log10(needed))) for step in SCALES)
        scale, middle = next(one for one in usual if one >= needed), view.low + view.size / 2
        return View(middle - scale * size / 2, middle + scale * size / 2), scale


def drawing_on(paper: str = "A4") -> Drawing:
    """Give the figure `drawing`, on this size of paper."""
    if paper.upper() not in PAPERS:
        raise bad_input("output.not_paper", "paper", paper=repr(paper))

    @Drawing
    def drawing(sheet: Sheet, result: Result) -> None:
        """Draw the site, the envelopes, the tightest place, the vehicle and the verdict."""
        _draw(sheet, result, paper.upper())

    return drawing


def _draw(sheet: Sheet, result: Result, paper: str) -> None:
    scenario, trajectory = result.scenario, result.trajectory
    sheet.use_paper(*PAPERS[paper])
    wide, tall = (size - 2 * MARGIN for size in PAPERS[paper])
    side = SIDE_SHARE * wide
    plan = Cell(MARGIN, MARGIN + FOOT, wide - side, tall - FOOT)
    edges = MARGIN + tall * np.array([0, 0.31, 0.57, 1])
    close, sizes, notes = (Cell(MARGIN + wide - side, a, side, b - a) for a, b in pairwise(edges))
    tightest = site_check.tightest_places(scenario, trajectory) if trajectory else []
    shown = trajectory or (drive_moves(scenario) if scenario.moves else None)  # where moves fail
    poses = poses_of(scenario.car, shown) if shown else None
    view = whole_view(scenario, poses)
    if poses is not None and result.problem.layout:  # its road is only as long as we made it
        view = View.around(*scenario.car.solids_at(poses), margin=0.5 * scenario.car.length)
    view, scale = plan.holding(
        View.around(np.reshape(sheet.window, (2, 2))) if sheet.window else view
    )
    panels = [_scene(sheet, plan, result, view)]
    if tightest:
        panels.append(_close_up(sheet, close, result, tightest[0], panels[0]))
    else:
        _cell(sheet, close)
    if shown:
        _draw_motion(sheet, panels, result, shown)
    else:
        mark_failure(sheet, panels[0], result)
    draw_ends(sheet, panels[0], scenario, None if poses is None else poses[-1])
    draw_names(sheet, panels[0], result.problem, roads=False)
    _vehicle(sheet, sizes, scenario.car, site_check.vehicle_lines(result, sheet.lang))
    title, why = site_check.verdict(result, sheet.lang)
    lines = [(shown_name(result.problem.name, sheet.lang), 12.0), (title, 11.0), (why, SMALL)]
    lines += [(line, SMALL) for line in site_check.measures(result, tightest, sheet.lang)]
    _write(sheet, _cell(sheet, notes), notes, lines)
    foot = _cell(sheet, Cell(MARGIN, MARGIN, plan.width, FOOT))
    _scale_bar(sheet, foot, scale, paper)
    room = (plan.width - 68) / plan.width * foot.bbox.width
    legends.inside(foot, sheet.handles(), room)


def _cell(sheet: Sheet, cell: Cell) -> Axes:
    """Give a framed panel whose coordinates are millimetres from its lower left corner."""
    ax = sheet.panel_at(*cell)
    ax.set(xlim=(0, cell.width), ylim=(0, cell.height), xticks=[], yticks=[])
    return ax


def _scene(sheet: Sheet, cell: Cell, result: Result, view: View) -> Axes:
    ax = sheet.panel_at(*cell)
    draw_scene(sheet, ax, result.scenario, view)
    ax.set(xticks=[], yticks=[], xlabel="", ylabel="")
    return ax


def _draw_motion(sheet: Sheet, panels: list[Axes], result: Result, trajectory: Trajectory) -> None:
    car = result.scenario.car
    envelopes = site_check.envelopes(car, trajectory)
    tracks, swept = swept_by_tyres(car, trajectory), shapely.union_all([*envelopes.values()])
    for ax in panels:
        for gear, area in envelopes.items():
            line = FORWARD if gear == "forward" else REVERSE
            look: dict[str, Any] = {"edgecolor": line["color"], "linestyle": line["linestyle"]}
            look |= {"facecolor": (line["color"], 0.12), "linewidth": 0.8, "zorder": 2.7}
            draw_polygons(ax, rings_of(area), label=sheet.say(f"sheet.{gear}"), **look)
        routes.draw_tyre_tracks(sheet, ax, tracks)
        routes.draw_overhang(sheet, ax, result.scenario.kerbs, swept)
    routes.draw_footprints(panels[0], car, trajectory, sheet.say("route.outlines"))


def _close_up(sheet: Sheet, cell: Cell, result: Result, tightest: Tightest, plan: Axes) -> Axes:
    """Draw the tightest place with its dimension, and ring it on the `plan`."""
    assert result.trajectory is not None
    scenario, near = result.scenario, tightest.approach
    own, other = np.array(near.on_car), np.array(near.on_solid)
    reach = max(0.6 * scenario.car.width, 0.7 * near.distance)
    view, scale = cell.holding(View.around((own + other) / 2, margin=reach))
    ax = _scene(sheet, cell, result, view)
    then = result.trajectory.at([min(max(near.time, 0.0), result.trajectory.duration)])
    CarDrawing(ax, scenario.car, poses_of(scenario.car, then)[0], float(then.delta[0]), SKY)
    MoversDrawing(ax, scenario.movers, near.time, "")
    way, text = (other - own) / near.distance * 0.006 * scale, f"{near.distance:.3f} m"
    if near.distance > 0.008 * scale:
        draw_dimension(sheet, ax, own, other, text, **BACKED)
    else:  # too short for arrows inside it
        draw_arrow(ax, own - way, own)
        draw_arrow(ax, other + way, other)
        sheet.note(ax, text, other + way, **BACKED)
    heading = sheet.say("sheet.close_up", scale=_ratio(scale))
    ax.text(0.03, 0.96, heading, transform=ax.transAxes, va="top", zorder=30, **BACKED)
    radius = plan.viewLim.width / 45
    plan.add_artist(Circle(near.on_solid, radius, fill=False, color=INK, linewidth=0.8, zorder=12))
    sheet.note(plan, f"A: {text}", other, [(11, 8), (-11, 8), (11, -8), (-11, -8)], **BACKED)
    return ax


def _vehicle(sheet: Sheet, cell: Cell, car: Car, lines: list[str]) -> None:
    """Draw the vehicle in a straight line, with a chain of dimensions through its axles."""
    used = _write(sheet, _cell(sheet, cell), cell, [(line, SMALL) for line in lines])
    below = cell._replace(height=max(cell.height - used, 15.0))
    (back, front, width), ax = car.extent(), sheet.panel_at(*below)
    gap, corners = 0.03 * (front - back), np.array([(back, -width / 2), (front, width / 2)])
    shape = below.height / below.width
    low, high = View.around(corners, corners[1] + (2.5 * gap, 0), margin=3.5 * gap).shaped(
        shape, shape
    )
    ax.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]))
    ax.set_axis_off()
    CarDrawing(ax, car, (0, 0, 0), 0.0, SKY)
    axles = [car.wheelbase, *(float(pose[0]) for pose in car.body_poses((0, 0, 0)))]
    spans: list[tuple[Array, Array]] = [(corners[0] * (1, -1), corners[1])]
    spans.append((corners[1], corners[1] * (1, -1)))
    stations = sorted({back, front, *axles}, reverse=True)
    spans += [(np.array([a, -width / 2]), np.array([b, -width / 2])) for a, b in pairwise(stations)]
    for a, b in spans:
        if (size := math.dist(a, b)) > gap / 10:
            draw_dimension(sheet, ax, a, b, f"{size:.3g}", gap)


def _write(sheet: Sheet, ax: Axes, cell: Cell, lines: list[tuple[str, float]]) -> float:
    """Write paragraphs of these sizes (pt) from the top of a cell, and give the mm that they take.

    They are made smaller if they would not fit.
    """
    for share in (1.0, 0.9, 0.8, 0.7, 0.6, 0.5):
        inches = (cell.width - 2 * PAD) / 25.4
        texts = [
            (sheet.wrapped(t, sheet.inches - inches * TEXT / (share * s)), share * s)
            for t, s in lines
        ]
        steps = [(text.count("\n") + 1.3) * size * 1.3 * 25.4 / 72 for text, size in texts]
        if PAD + sum(steps) < cell.height:
            break
    for (text, size), above in zip(texts, np.cumsum([PAD, *steps]), strict=False):
        look: dict[str, Any] = {"va": "top", "parse_math": False, "linespacing": 1.15}
        ax.text(PAD, cell.height - above, text, fontsize=size, **look)
    return PAD + sum(steps)


def _scale_bar(sheet: Sheet, ax: Axes, scale: float, paper: str) -> None:
    most = 0.05 * scale  # the metres in 50 mm
    power = 10.0 ** math.floor(math.log10(most))
    metres = max(step * power for step in (1, 2, 5) if step * power <= most * (1 + 1e-9))
    ticks = 2 * PAD + np.linspace(0, 1000 * metres / scale, 6)
    for number, (left, right) in enumerate(pairwise(ticks)):
        box = np.array([(left, 8), (right, 8), (right, 9.5), (left, 9.5)])
        draw_polygons(ax, [box], facecolor=GREY if number % 2 else "white", edgecolor=INK)
    for at, text in ((ticks[0], "0"), (ticks[-1], f"{metres:g} m")):
        ax.text(at, 7, text, ha="center", va="top", fontsize=SMALL)
    ax.text(2 * PAD, 13, sheet.say("sheet.scale", scale=_ratio(scale), paper=paper))


def _ratio(scale: float) -> str:
    return f"1:{scale:g}" if scale >= 1 else f"{1 / scale:.3g}:1"
