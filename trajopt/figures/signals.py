"""Signals over time, against their limits."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from trajopt.core.geometry import Array
from trajopt.core.trajectory import Trajectory
from trajopt.figures.primitives.cars import poses_of
from trajopt.figures.primitives.style import BLUE, LIMIT, PURPLE, RED
from trajopt.figures.sheet import Drawing, Sheet
from trajopt.figures.subjects import NothingToDraw, trajectory_of
from trajopt.files.trajectories import columns_of, joints_of
from trajopt.motion.swept import legs
from trajopt.quantities import quantity
from trajopt.result import Result
from trajopt.scene.scenario import Scenario
from trajopt.verification import clearance_over_time, closest_approach
from trajopt.wording import Message

CLOSEST: dict[str, Any] = {
    "marker": "*",
    "markersize": 7,
    "color": PURPLE,
    "markeredgecolor": "black",
    "markeredgewidth": 0.5,
    "linestyle": "none",
    "zorder": 9,
}


@Drawing
def signals(sheet: Sheet, result: Result) -> None:
    """Draw speed, steering angle, their rates, and every other signal that has a limit."""
    trajectory, scenario = trajectory_of(result), result.scenario
    names = list(limits(scenario, trajectory))
    _draw_grid(sheet, result, names + ["curvature"] * (len(names) % 2))  # fills the last row


@Drawing
def all_signals(sheet: Sheet, result: Result) -> None:
    """Draw ten signals of the motion. With no jerk, lateral acceleration takes its place."""
    third = "lateral_acceleration" if trajectory_of(result).jerk is None else "jerk"
    names = ["s", "theta", "v", "yaw_rate", "a", "yaw_acceleration", third, "curvature"]
    _draw_grid(sheet, result, [*names, "delta", "omega"])


@Drawing
def clearance(sheet: Sheet, result: Result) -> None:
    """Draw the distance from the body to the nearest obstacle or boundary, over time."""
    trajectory, scenario = trajectory_of(result), result.scenario
    closest = closest_approach(scenario, trajectory)
    if closest is None:
        raise NothingToDraw(Message("output.empty_scene"))
    [ax] = sheet.panels(aspect=0.6 if sheet.narrow else 0.33)
    time_axis(sheet, ax, scenario, trajectory)
    row = np.searchsorted(trajectory.t, closest.time)  # the least may lie between two rows
    distances = np.insert(clearance_over_time(scenario, trajectory), row, closest.distance)
    ax.plot(np.insert(trajectory.t, row, closest.time), distances, color=BLUE)
    if (required := result.verdict["clearance"].limit if result.verdict else 0.0) > 0:
        ax.axhline(required, label=sheet.say("signals.required", distance=required), **LIMIT)
    label = sheet.say("route.closest", distance=closest.distance)
    ax.plot(closest.time, closest.distance, label=label, clip_on=False, **CLOSEST)
    ax.set(xlabel=sheet.label("signal.t"), ylabel=sheet.label("signal.clearance"))
    ax.set_ylim(bottom=0)


def signal_values(scenario: Scenario, trajectory: Trajectory, name: str) -> Array:
    """Give the signal with this name in `trajectory.csv`, in the unit of its label."""
    values = columns_of(scenario.car, trajectory)[name]
    return np.asarray(quantity(f"signal.{name}", "en", scenario.car).shown(values))


def limits(scenario: Scenario, trajectory: Trajectory) -> dict[str, tuple[float | Array, ...]]:
    """Give the least and greatest allowed value of each limited signal, as a number or by row."""
    car = scenario.car
    symmetric = {
        "omega": car.max_steering_rate,
        "jerk": None if trajectory.jerk is None else car.max_jerk,
        "yaw_rate": car.max_yaw_rate,
        "lateral_acceleration": car.max_lateral_acceleration,
        **dict(zip(joints_of(car), car.hitch_limits, strict=True)),
    }
    usual = car.max_reverse_speed, car.max_speed, car.max_steering
    tops = np.tile(usual, (len(trajectory.t), 1))
    for zone in scenario.zones:
        inside = zone.binds(car, poses_of(car, trajectory)[:, None])
        own = zone.top_speed(-1), zone.top_speed(1), zone.max_steering
        tops[inside] = np.minimum(tops[inside], own)
    back, ahead, lock = tops.T
    # Braking in reverse is a positive acceleration, so the limits on `a` swap with the gear.
    reversing = np.zeros(len(trajectory.t), dtype=bool)
    for gear, rows in legs(scenario.car, trajectory):
        reversing[rows] = gear < 0
    push, brake = car.max_acceleration, car.max_deceleration
    return {
        "v": (-back, ahead),
        "delta": (-lock, lock),
        "a": (-np.where(reversing, push, brake), np.where(reversing, brake, push)),
        **{name: (-limit, limit) for name, limit in symmetric.items() if limit is not None},
    }


def draw_signal(
    sheet: Sheet, ax: Axes, scenario: Scenario, trajectory: Trajectory, name: str, **look: Any
) -> None:
    """Draw one signal, such as `delta`, with its limits. A held control is drawn in steps."""
    held = name in ("omega", "jerk") or (name == "a" and trajectory.jerk is None)
    look = {"color": BLUE, "drawstyle": "steps-post" if held else "default", "zorder": 3, **look}
    values = signal_values(scenario, trajectory, name)
    ax.plot(trajectory.t, np.append(values[:-1], values[-2]) if held else values, **look)
    for bound in limits(scenario, trajectory).get(name, ()):
        shown = quantity(f"signal.{name}", sheet.lang, scenario.car).shown(bound + 0 * trajectory.t)
        label = sheet.say("signals.limit")
        ax.plot(trajectory.t, shown, drawstyle="steps-post", label=label, **LIMIT)
    ax.margins(y=0.08)
    ax.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 2.5, 5, 10]))


def time_axis(sheet: Sheet, ax: Axes, scenario: Scenario, trajectory: Trajectory) -> None:
    """Span the trajectory's time, with a grid, and shade the time in reverse."""
    ax.set_xlim(trajectory.t[0], trajectory.t[0] + (trajectory.duration or 1.0))
    ax.grid(True)
    for gear, rows in legs(scenario.car, trajectory):
        if gear < 0:
            begin, end = trajectory.t[rows][[0, -1]]
            label = sheet.say("gear.reverse")
            ax.axvspan(begin, end, color=(RED, 0.08), linewidth=0, zorder=1, label=label)


def time_panels(
    sheet: Sheet, scenario: Scenario, trajectory: Trajectory, keys: Sequence[str], aspect: float
) -> list[Axes]:
    """Give a grid of panels on one time axis, each titled with the quantity of one of `keys`."""
    columns = 1 if sheet.narrow else 2
    panels = sheet.panels(len(keys) // columns, columns, min(aspect, 1.75 * columns / len(keys)))
    for ax, key in zip(panels, keys, strict=True):
        time_axis(sheet, ax, scenario, trajectory)
        ax.set_title(sheet.label(key, car=scenario.car), loc="left", y=1.0, pad=3)
        if ax in panels[-columns:]:
            ax.set_xlabel(sheet.label("signal.t"))
        else:
            ax.tick_params(labelbottom=False)
    return panels


def _draw_grid(sheet: Sheet, result: Result, names: Sequence[str]) -> None:
    scenario, trajectory = result.scenario, trajectory_of(result)
    if sheet.narrow:
        names = [*names[0::2], *names[1::2]]  # a page's left column, then its right
    keys = [f"signal.{name}" for name in names]
    panels = time_panels(sheet, scenario, trajectory, keys, 0.28 if sheet.narrow else 0.45)
    for ax, name in zip(panels, names, strict=True):
        draw_signal(sheet, ax, scenario, trajectory, name)
