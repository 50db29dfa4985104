"""Everything in a scene that stands still: boundary, obstacles, slots, lanes and zones."""

import math
from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np
import shapely
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from trajopt.core.geometry import Array, place
from trajopt.figures.primitives.cars import GOAL, START, CarDrawing, draw_parked_cars
from trajopt.figures.primitives.movers import MoversDrawing, draw_mover_routes
from trajopt.figures.primitives.notes import BESIDE, ON_THE_POINT
from trajopt.figures.primitives.shapes import draw_polygons, grown, rings_of, tint
from trajopt.figures.primitives.style import (
    BROWN,
    GREEN,
    GREY,
    INK,
    ORANGE,
    PALE,
    PURPLE,
    RED,
    SILVER,
)
from trajopt.figures.primitives.targets import draw_targets
from trajopt.figures.primitives.views import View, close_view, show, whole_view
from trajopt.figures.sheet import Sheet
from trajopt.quantities import zone_rules
from trajopt.scene.goals import SlotChoice
from trajopt.scene.obstacles import Solid
from trajopt.scene.region import RegionGoal
from trajopt.scene.scenario import Scenario
from trajopt.scene.zones import Zone
from trajopt.wording import worded

LARGE = 10.0  # car lengths across a view, beyond which a manoeuvre is too small to follow
_ARROW = np.array([(-1, -0.07), (0.3, -0.07), (0.3, -0.27), (1, 0), (0.3, 0.27), (0.3, 0.07)])
_ARROW = np.vstack([_ARROW, (-1, 0.07)])


def scene_panels(
    sheet: Sheet,
    scenario: Scenario,
    poses: Array | None = None,
    close_up: bool = True,
    below: Sequence[float] = (),
    explored: Array | None = None,
    tightest: Array | None = None,
) -> list[Axes]:
    """Give the sheet's panels with the scene drawn: the whole and, if that is large, a close-up.

    The car at `poses` (n, 3) will be in view, and the close-up is of their manoeuvre. Poses in
    `explored` only widen the whole. Draw the same things on each panel. `below` adds empty panels
    of these aspects at the end. A close-up also holds the point `tightest`.
    """
    seen = [part for part in (poses, explored) if part is not None]
    whole = whole_view(scenario, np.vstack(seen) if seen else None)
    wide = whole.shaped(0.25, 1.0 if sheet.narrow else 0.62)
    has_end = poses is not None or not isinstance(scenario.goal, SlotChoice)
    is_large = has_end and wide.size[0] > LARGE * scenario.car.overall_length
    stacks = whole.aspect < 0.6 or sheet.narrow or not sheet.whole
    if not (close_up and (is_large or sheet.window) and (stacks or not below)):
        views = [wide]
        panels = sheet.panels(1 + len(below), aspect=[wide.aspect, *below])
    elif stacks:
        may_split = not (sheet.narrow or below)
        closes = _close_ups(sheet, scenario, poses, tightest, may_split)
        shape = float(np.clip(closes[0].aspect, *((0.6, 0.8) if sheet.narrow else (0.3, 0.36))))
        shares = [0.68, 0.32] if closes[1:] else [1.0]
        closes = [c.shaped(shape / w, shape / w) for c, w in zip(closes, shares, strict=True)]
        views = [wide] * sheet.whole + [c if sheet.window else c.slid_into(wide) for c in closes]
        aspects = [*[wide.aspect] * sheet.whole, shape, *below]
        panels = sheet.panels(len(aspects), aspect=aspects)
        if closes[1:]:
            panels[-1:] = sheet.split(panels[-1], shares)
    else:
        [close] = _close_ups(sheet, scenario, poses, tightest, may_split=False)
        shape = min(max(whole.aspect, 1.0), 1.4)
        views = [whole.shaped(shape, shape), close.shaped(shape, shape)]
        panels = sheet.panels(1, 2, aspect=shape)
    for ax, view in zip(panels, views, strict=False):
        draw_scene(sheet, ax, scenario, view)
    if sheet.whole and views[1:]:
        frames = [np.clip(view.corners, *views[0]) for view in views[1:]]
        look = {"fill": False, "edgecolor": INK, "linestyle": "-.", "zorder": 9}
        draw_polygons(panels[0], frames, label=sheet.say("scenery.frame"), **look)
        panels[1].set_title(sheet.say("scenery.close_up"))
    if len(views) == 2 + sheet.whole:
        panels[-1].set_title(sheet.say("scenery.tightest"))
    return panels


def _close_ups(
    sheet: Sheet, scenario: Scenario, poses: Array | None, tightest: Array | None, may_split: bool
) -> list[View]:
    """The user's window, or the manoeuvre with any slot; a far tightest place gets its own."""
    if sheet.window:
        return [View.around(np.array(sheet.window, float))]
    close, car = close_view(scenario, poses, tightest), scenario.car
    if poses is not None and scenario.goal.slots:
        close = View.around(close.corners, *car.solids_at(poses[-1]))
    if tightest is None:
        return [close]
    both = View.around(close.corners, View.around(tightest, margin=0.2 * car.length).corners)
    if may_split and (both.size > 1.5 * close.size).any():
        return [close, View.around(tightest, margin=0.6 * car.length)]
    return [both]


def draw_scene(sheet: Sheet, ax: Axes, scenario: Scenario, view: View) -> None:
    """Draw the scene without our own car, on axes of equal scale."""
    show(sheet, ax, view)
    draw_solids(sheet, ax, (*scenario.solids, *scenario.kerbs))
    draw_mover_routes(sheet, ax, scenario.movers)
    _draw_slots(sheet, ax, scenario)
    _draw_lanes(sheet, ax, scenario)
    _draw_zones(sheet, ax, scenario)
    draw_targets(sheet, ax, scenario)
    draw_boundary(sheet, ax, scenario.boundary, view)


def draw_boundary(sheet: Sheet, ax: Axes, boundary: Array | None, view: View) -> None:
    """Blank all that is outside the boundary (n, 2), if there is one, and hatch along it."""
    if boundary is None:
        return
    beyond = View.around(view.corners, boundary, margin=view.size.max()).corners
    draw_polygons(ax, [beyond, boundary[::-1]], facecolor="white", linewidth=0, zorder=2.5)
    band = [*grown(boundary, view.size.max() / 60), boundary[::-1]]
    hatched: dict[str, Any] = {"fill": False, "hatch": "//////", "hatchcolor": SILVER}
    draw_polygons(ax, band, linewidth=0, zorder=2.5, **hatched)
    edge = draw_polygons(ax, [boundary], fill=False, edgecolor=INK, linewidth=0.8, zorder=2.5)
    sheet.key(
        Patch(edgecolor=INK, linewidth=0.8, label=sheet.say("scenery.boundary"), **hatched), edge
    )


def draw_start(sheet: Sheet, ax: Axes, scenario: Scenario, label: str = "") -> None:
    """Draw the car at the start, and any movers where they then are."""
    MoversDrawing(ax, scenario.movers, 0.0, sheet.say("movers.at_start"))
    label = label or sheet.say("scenery.start")
    CarDrawing(
        ax, scenario.car, scenario.start_configuration, scenario.start_steering, START, label
    )


def draw_ends(sheet: Sheet, ax: Axes, scenario: Scenario, end: Array | None = None) -> None:
    """Draw the car at the start, and at the pose `end`, which by default is the goal."""
    car = scenario.car
    draw_start(sheet, ax, scenario)
    if end is not None:
        CarDrawing(ax, car, end, colour=GOAL, label=sheet.say("scenery.end"))
    elif not isinstance(scenario.goal, SlotChoice | RegionGoal):
        CarDrawing(
            ax, car, scenario.goal_configuration, colour=GOAL, label=sheet.say("scenery.goal")
        )


def draw_solids(sheet: Sheet, ax: Axes, solids: Sequence[Solid]) -> None:
    """Draw obstacles, parked cars, walls and kerbs."""
    cars, areas = [], []
    _draw_kerbs(sheet, ax, [solid for solid in solids if solid.is_kerb])
    lines: dict[str, list[Array]] = {}
    for solid in solids:
        if solid.is_kerb:
            continue
        if solid.looks_like == "car":
            cars.append(solid.points)
        elif solid.radius > 0:
            areas += grown(solid.points, solid.radius, solid.closed)
        elif solid.closed:
            areas += solid.rings
        else:
            lines.setdefault(solid.looks_like, []).append(solid.points)
    obstacle = sheet.say("scenery.obstacle")
    draw_polygons(ax, areas, facecolor=SILVER, edgecolor=GREY, zorder=2.4, label=obstacle)
    own = [grown(s.points, s.radius + s.clearance, s.closed) for s in solids if s.clearance]
    look: dict[str, Any] = {"fill": False, "edgecolor": GREY, "linestyle": ":", "zorder": 2.45}
    draw_polygons(ax, chain(*own), label=sheet.say("scenery.own_clearance"), **look)
    draw_parked_cars(ax, cars, sheet.say("scenery.parked_car"))
    for kind, points in lines.items():
        label = sheet.say("scenery.line" if kind == "line" else "scenery.wall")
        drawn = LineCollection(points, color=INK, linewidth=1.3, zorder=3, label=label)
        ax.add_collection(drawn, autolim=False)


def _draw_kerbs(sheet: Sheet, ax: Axes, kerbs: Sequence[Solid]) -> None:
    """They lie under the swept area, so that the overhang shows."""
    label, look = sheet.say("scenery.kerb"), {"linewidth": 1.1, "zorder": 1.7}
    areas = [
        grown(k.points, k.radius, k.closed) if k.radius else k.rings
        for k in kerbs
        if k.radius or k.closed
    ]
    draw_polygons(
        ax, chain(*areas), facecolor=tint(BROWN, 0.22), edgecolor=BROWN, label=label, **look
    )
    if lines := [kerb.points for kerb in kerbs if not (kerb.radius or kerb.closed)]:
        drawn = LineCollection(lines, color=BROWN, linewidth=1.6, zorder=2.6, label=label)
        ax.add_collection(drawn, autolim=False)


def _draw_slots(sheet: Sheet, ax: Axes, scenario: Scenario) -> None:
    wanted = dict.fromkeys(scenario.goal.slots)
    others = [slot for slot in scenario.slots if slot not in wanted]
    marks = (slot.corners for slot in others)
    draw_polygons(
        ax,
        marks,
        fill=False,
        edgecolor=SILVER,
        linewidth=0.5,
        zorder=1.5,
        label=sheet.say("scenery.other_slot"),
    )
    draw_polygons(
        ax,
        (slot.corners for slot in wanted),
        facecolor=tint(GREEN, 0.13),
        edgecolor=GREEN,
        linewidth=0.8,
        zorder=1.6,
        label=sheet.say("scenery.free_slot" if len(wanted) > 1 else "scenery.slot"),
    )
    if len(scenario.slots) < 2:
        return
    for slot in (*wanted, *sorted(others, key=lambda slot: slot.occupied)):
        backing = {"facecolor": PALE if slot.occupied else "white", "alpha": 0.8, "pad": 0.3}
        look: dict[str, Any] = {"bbox": {**backing, "linewidth": 0}, "parse_math": False}
        room = math.inf if slot in wanted else slot.width
        sides = (*ON_THE_POINT, *BESIDE) if slot in wanted else ON_THE_POINT
        sheet.note(ax, slot.name, (slot.x, slot.y), sides, room, **look)


def _draw_lanes(sheet: Sheet, ax: Axes, scenario: Scenario) -> None:
    paving = (lane.corners for lane in scenario.lanes)
    draw_polygons(ax, paving, facecolor="#F5F5F5", linewidth=0, zorder=1)
    size = scenario.car.length / 3
    arrows: list[Array] = []
    for lane in scenario.lanes:
        count = max(1, round(lane.length / (7 * size)))
        centres = np.linspace(lane.start, lane.end, 2 * count + 1)[1::2]
        turns, aside = ((0.0,), 0.0) if lane.one_way else ((0.0, math.pi), lane.width / 4)
        poses = [(x, y, lane.heading + turn) for x, y in centres for turn in turns]
        arrows += list(place(size * _ARROW - (0, aside), poses))
    painted = draw_polygons(ax, arrows, facecolor=SILVER, linewidth=0, zorder=1.4)
    if arrows:
        look = {"marker": _ARROW, "markersize": 14, "markeredgewidth": 0, "color": SILVER}
        key = Line2D([], [], linestyle="none", label=sheet.say("scenery.lane"))
        key.update(look)
        sheet.key(key, painted)


def _draw_zones(sheet: Sheet, ax: Axes, scenario: Scenario) -> None:
    """Zones with the same rules share a look: that of their strictest kind of rule."""
    groups: dict[str, list[Zone]] = {}
    for zone in sorted(scenario.zones, key=lambda zone: zone.max_speed):
        groups.setdefault(worded(zone_rules(scenario.car, zone), sheet.lang), []).append(zone)
    for index, (rules, zones) in enumerate(groups.items()):
        areas = [shapely.Polygon(zone.points).buffer(zone.radius) for zone in zones]
        colour, hatch = _zone_look(zones[0])
        draw_polygons(
            ax,
            rings_of(shapely.union_all(areas)),
            facecolor=(colour, 0.08 + 0.1 / (index + 1)),
            edgecolor=colour,
            hatch=hatch,
            hatchcolor=(colour, 0.6),
            linestyle=(0, (3 + 4 * index, 2)),
            zorder=1.2,
            label=rules[0].upper() + rules[1:],
        )
        bumps = (zone.points for zone in zones if zone.radius > 0 and zone.max_speed < math.inf)
        draw_polygons(
            ax, bumps, facecolor=ORANGE, linewidth=0, zorder=1.3, label=sheet.say("scenery.bump")
        )


def _zone_look(zone: Zone) -> tuple[str, str]:
    """A colour, and a hatching that tells the kind of rule in grey too."""
    if zone.max_steering < math.inf:
        return PURPLE, "----"
    if zone.max_reverse_speed < math.inf:
        return RED, ".."
    return (GREY, "xxxx") if zone.penalty else (ORANGE, "")
