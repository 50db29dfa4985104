"""Which part of the plane a panel shows, and axes of equal scale for it."""

import functools
import math
from typing import NamedTuple, Self

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import Formatter, FuncFormatter, MaxNLocator

from trajopt.core.geometry import Array
from trajopt.figures.sheet import Sheet
from trajopt.scene.goals import PoseGoal, SlotChoice
from trajopt.scene.region import RegionGoal
from trajopt.scene.scenario import Scenario

# All in car lengths.
MARGIN = 0.15
SURROUNDINGS = 0.75  # of the scene that is shown about a path
FARTHEST = 25.0  # beyond which even a boundary is left out of the picture
MANOEUVRE = 2.0  # from its centre, which a close-up shows
SMALLEST = 2.5  # across a view

FAR_FROM_ZERO = 1e5  # m; beyond it, ticks count from a round number


class View(NamedTuple):
    """A rectangle, by its lower left and upper right corners."""

    low: Array
    high: Array

    @classmethod
    def around(cls, *points: Array, margin: float = 0.0) -> Self:
        """Give the least view that holds all `points`, each (..., 2), and a margin."""
        together = np.concatenate([np.reshape(part, (-1, 2)) for part in points])
        return cls(together.min(axis=0) - margin, together.max(axis=0) + margin)

    @property
    def size(self) -> Array:
        return self.high - self.low

    @property
    def aspect(self) -> float:
        return float(self.size[1] / self.size[0])

    @property
    def corners(self) -> Array:
        (left, bottom), (right, top) = self
        return np.array([(left, bottom), (right, bottom), (right, top), (left, top)])

    def shaped(self, flattest: float, tallest: float) -> "View":
        """Grow the view about its centre, until its aspect is within these bounds."""
        wide, tall = self.size
        growth = np.array([max(0, tall / tallest - wide), max(0, wide * flattest - tall)]) / 2
        return View(self.low - growth, self.high + growth)

    def slid_into(self, other: "View") -> "View":
        """Move the view as little as puts it inside `other`."""
        shift = np.maximum(other.low - self.low, 0) + np.minimum(other.high - self.high, 0)
        return View(self.low + shift, self.high + shift)


def whole_view(scenario: Scenario, poses: Array | None = None) -> View:
    """Give a view of the scene, both ends and the car at `poses`. Far scenery may be cropped."""
    car = scenario.car
    needed = [
        *car.solids_at(scenario.start_configuration),
        *(slot.corners for slot in scenario.goal.slots),
    ]
    if not isinstance(scenario.goal, SlotChoice):
        needed += car.solids_at(scenario.goal_configuration)
    areas = [waypoint.area for waypoint in scenario.waypoints]
    if isinstance(scenario.goal, RegionGoal):
        needed.append(scenario.goal.points)
    elif isinstance(scenario.goal, PoseGoal):
        areas.append(scenario.goal)
    for area in areas:
        needed.append(
            View.around(np.array(area.destination), margin=area.position_tolerance).corners
        )
    if poses is not None:
        needed += car.solids_at(poses)
    still = (*scenario.solids, *scenario.kerbs)
    rest = [View.around(solid.points, margin=solid.radius).corners for solid in still]
    rest += [mover.solid_at(0.0).points for mover in scenario.movers]
    is_one_slot = len(scenario.slots) == 1
    if poses is None and is_one_slot:  # only the road and its lines may be cropped
        needed += [solid.points for solid in scenario.solids if solid.looks_like != "line"]
    rest += [slot.corners for slot in scenario.slots] + [lane.corners for lane in scenario.lanes]
    near = View.around(*needed, margin=SURROUNDINGS * car.length)
    if scenario.boundary is not None:
        rest = [np.clip(part, *View.around(scenario.boundary)) for part in rest]
        rest.append(scenario.boundary)
    far = View.around(*needed, margin=FARTHEST * car.length)
    everything = View.around(np.clip(View.around(*needed, *rest).corners, *far))
    cropped = View.around(np.clip(everything.corners, *near))
    may_crop = is_one_slot or poses is not None
    worth_it = (everything.size > 1.3 * cropped.size).any()
    shown = cropped if may_crop and worth_it else everything
    margin = max(MARGIN * car.length, (SMALLEST * car.length - shown.size.max()) / 2)
    return View.around(shown.corners, margin=margin)


def close_view(
    scenario: Scenario, poses: Array | None = None, tightest: Array | None = None
) -> View:
    """Give a view of the manoeuvre in `poses`: where they change gear most, or else at their end.

    Without a slot or a gear change, it is about the point `tightest`, if that is given.
    The poses may be those of several motions, one after another. Without any, it is the goal.
    """
    car = scenario.car
    if scenario.start_slot and not scenario.goal.slots:  # the manoeuvre is that of leaving
        poses = np.array([scenario.start]) if poses is None else poses[::-1]
    poses = np.array([scenario.goal_pose]) if poses is None else poses
    steps = np.diff(poses[:, :2], axis=0)
    ahead = steps[:, 0] * np.cos(poses[:-1, 2]) + steps[:, 1] * np.sin(poses[:-1, 2])
    motion = np.cumsum(np.append(0, np.hypot(*steps.T) > car.length / 2))
    moving = np.flatnonzero((abs(ahead) > car.length / 1e4) & (motion[:-1] == motion[-1]))
    cusps = moving[1:][np.diff(np.sign(ahead[moving])) != 0]
    centre = poses[-1]
    places, reach = poses[cusps, :2] @ (1, 1j), MANOEUVRE * car.overall_length
    if len(cusps):
        crowds = (abs(places[:, None] - places) < reach).sum(axis=1)
        busiest = poses[cusps[::-1][crowds[::-1].argmax()]]
        centre = busiest if math.dist(busiest[:2], centre[:2]) > reach else centre
    elif tightest is not None and not (scenario.goal.slots or scenario.start_slot):
        centre = poses[np.hypot(*(poses[:, :2] - tightest).T).argmin()]
    away = np.hypot(*(poses - centre)[:, :2].T) / car.overall_length
    visit = np.cumsum(away > MANOEUVRE) + motion  # the car may also pass by, in the next aisle
    shown = (away <= MANOEUVRE) & np.isin(visit, visit[away < 0.5])
    about = View.around(*car.solids_at(centre), margin=0.4 * car.length)
    return View.around(*car.solids_at(poses[shown]), about.corners, margin=MARGIN * car.length)


def show(sheet: Sheet, ax: Axes, view: View) -> None:
    """Give `ax` this view, equal scales, and labels. Data stays in the problem's coordinates."""
    ax.set(xlim=(view.low[0], view.high[0]), ylim=(view.low[1], view.high[1]), aspect="equal")
    for axis, name, middle in zip(
        (ax.xaxis, ax.yaxis), "xy", view.low + view.size / 2, strict=True
    ):
        axis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10]))
        label = sheet.label(f"signal.{name}", named=False)
        if abs(middle) > FAR_FROM_ZERO:
            origin = round(middle / 100) * 100
            axis.set_major_formatter(FuncFormatter(functools.partial(_counted_from, origin)))
            label = label.replace(name, f"{name} {-origin:+d}", 1)
        axis.set_label_text(label)


def _counted_from(origin: int, value: float, position: int) -> str:
    return Formatter.fix_minus(f"{round(value - origin, 4):g}")
