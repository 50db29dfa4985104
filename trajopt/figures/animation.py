"""A motion played in real time, with steered wheels, a steering wheel and live signals."""

import math
import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.patches import Circle

from trajopt.core.trajectory import Trajectory
from trajopt.figures.movies import ENCODERS, Frame
from trajopt.figures.primitives.cars import CarDrawing, draw_outlines, poses_of
from trajopt.figures.primitives.movers import MoversDrawing
from trajopt.figures.primitives.routes import draw_track
from trajopt.figures.primitives.scenery import scene_panels
from trajopt.figures.primitives.style import BLUE, GREY, SILVER, SKY, styled
from trajopt.figures.sheet import Sheet
from trajopt.figures.signals import draw_signal, signal_values, time_axis
from trajopt.files.atomic import write_bytes
from trajopt.quantities import quantity
from trajopt.scene.scenario import Scenario
from trajopt.wording import bad_input

DPI = 130
SHORTEST_FRAME = 50  # ms
MOST_FRAMES = 600  # a longer motion gets longer frames, and still plays in real time
PAUSE = 1000  # ms on the last frame
WHEEL_AT_LOCK = 2.5 * math.pi  # rad: the steering wheel of a usual car


class Passing(NamedTuple):
    """Something in the scene that shows only from `begin` to `end` (s). `draw` adds it to axes."""

    begin: float
    end: float
    draw: Callable[[Axes], object]


class Clip(NamedTuple):
    """What an animation plays. The fields are the arguments of `animate`."""

    scenario: Scenario
    trajectory: Trajectory
    title: str = ""
    plan: Trajectory | None = None
    captions: Sequence[tuple[float, str]] = ()
    passing: Sequence[Passing] = ()


def animate(
    scenario: Scenario,
    trajectory: Trajectory,
    file: str | os.PathLike[str],
    lang: str = "en",
    **extras: Any,
) -> Path:
    """Play a trajectory in its scene, and write that as a GIF or an MP4. Gives the file.

    Args:
        file: Its suffix, `.gif` or `.mp4`, chooses the format.
        lang: "en" or "zh".
        extras: A `title`; a `plan`, which is a second trajectory to compare with; and `captions`,
            each a time (s) and a text that replaces the title from then on.

    Raises:
        ProblemError: The suffix is another, MP4 lacks the `video` extra, or the write fails.
    """
    file = Path(file)
    kind = file.suffix.removeprefix(".").lower()
    if kind not in ENCODERS:
        raise bad_input("output.cannot_save_animation", file=file)
    write_bytes(file, movie(Clip(scenario, trajectory, **extras), kind, lang))
    return file


def movie(clip: Clip, kind: str, lang: str) -> bytes:
    """Give the content of the file that `animate` writes. `kind` is `gif` or `mp4`."""
    begin, duration = clip.trajectory.t[0], clip.trajectory.duration
    step = max(SHORTEST_FRAME, 10 * math.ceil(100 * duration / MOST_FRAMES))
    times = begin + np.arange(0, 1000 * duration + PAUSE, step) / 1000
    with styled():
        stage = _Stage(clip, lang)
        sample = stage.frame(times[len(times) // 2])
        return ENCODERS[kind](map(stage.frame, times), step, sample)


class _LiveSignal:
    """A curve that grows over its faint whole, and its present value."""

    def __init__(
        self, sheet: Sheet, ax: Axes, scenario: Scenario, trajectory: Trajectory, name: str
    ) -> None:
        self._t, self._values = trajectory.t, signal_values(scenario, trajectory, name)
        self._digits = 1 if "°" in quantity(f"signal.{name}", sheet.lang).unit else 2
        time_axis(sheet, ax, scenario, trajectory)
        draw_signal(sheet, ax, scenario, trajectory, name, color=SILVER, linewidth=0.8)
        ax.set_title(sheet.label(f"signal.{name}", car=scenario.car), loc="left")
        ax.set_xlabel(sheet.label("signal.t"))
        [self._curve] = ax.plot([], [], "-o", color=BLUE, markevery=[-1], clip_on=False)
        self._curve.set_in_layout(False)
        self._readout = ax.set_title("0", loc="right", color=BLUE)
        self.artists: list[Artist] = [self._curve, self._readout]

    def move(self, time: float) -> None:
        past, now = self._t < time, float(np.interp(time, self._t, self._values))
        self._curve.set_data(np.append(self._t[past], time), np.append(self._values[past], now))
        self._readout.set_text(f"{now:z.{self._digits}f}".replace("-", "−"))


class _SteeringWheel:
    """What the driver's hands do, with a mark at the top of the rim."""

    _SPOKES = np.array([-1, 0, -1j, 0, 1])

    def __init__(self, ax: Axes, lock: float) -> None:
        self._gearing = WHEEL_AT_LOCK / lock
        ax.set(xlim=(-1.2, 1.2), ylim=(-1.2, 1.2), aspect="equal")
        ax.set_axis_off()
        ax.add_patch(Circle((0, 0), 1, fill=False, edgecolor=GREY, linewidth=3))
        [self._spokes] = ax.plot([], [], "-o", color=GREY, linewidth=2.5, ms=8, markevery=[1])
        [self._mark] = ax.plot([], [], "o", color=BLUE, markersize=5)
        self.artists: list[Artist] = [self._spokes, self._mark]

    def move(self, steering: float) -> None:
        turn = np.exp(1j * self._gearing * steering)
        for line, points in ((self._spokes, self._SPOKES), (self._mark, np.array([1j]))):
            line.set_data((turn * points).real, (turn * points).imag)


def _added(ax: Axes, item: Passing) -> list[Artist]:
    before = set(ax.get_children())
    item.draw(ax)
    return [artist for artist in ax.get_children() if artist not in before]


class _Stage:
    """The picture. What stands still is drawn once, and each frame adds what moves."""

    def __init__(self, clip: Clip, lang: str) -> None:
        scenario, trajectory, title, plan, captions, passing = clip
        car, poses = scenario.car, poses_of(scenario.car, trajectory)
        self._t, self._states = trajectory.t, (*poses.T, trajectory.delta)
        with Sheet(lang=lang) as sheet:
            seen = poses if plan is None else np.vstack([poses_of(car, plan), poses])
            *scenes, strip = scene_panels(sheet, scenario, seen, below=[0.24])
            for ax in scenes:
                draw_outlines(ax, car, poses[[0, -1]], linewidth=0.5)
                if plan is not None:
                    label = sheet.say("animation.plan")
                    ax.plot(plan.x, plan.y, ":", color=GREY, zorder=6, label=label)
                draw_track(sheet, ax, car, trajectory)
            self._passing = [
                (item, artist) for item in passing for ax in scenes for artist in _added(ax, item)
            ]
            self._cars = [CarDrawing(ax, car, poses[0], colour=SKY) for ax in scenes]
            name, showing = sheet.say("movers.mover"), scenes if scenario.movers else []
            self._movers = [MoversDrawing(ax, scenario.movers, 0.0, name) for ax in showing]
            *plots, dial = sheet.split(strip, (1, 1, 0.3))
            self._wheel = _SteeringWheel(dial, car.max_steering)
            self._signals = [
                _LiveSignal(sheet, ax, scenario, trajectory, name)
                for ax, name in zip(plots, ("v", "delta"), strict=True)
            ]
            self._captions = [
                (time, sheet.wrapped(text, spare=1.6))
                for time, text in ((-math.inf, title), *sorted(captions))
            ]
            tallest = max((text for _, text in self._captions), key=lambda text: text.count("\n"))
            self._heading = scenes[0].set_title(tallest, parse_math=False)
            self._clock = scenes[0].set_title("0", loc="right")
        self._moving: list[Artist] = [self._heading, self._clock, *self._wheel.artists]
        self._moving += [artist for _, artist in self._passing]
        self._moving += [movers.artist for movers in self._movers]
        self._moving += [artist for car in self._cars for artist in car.artists]
        self._moving += [artist for signal in self._signals for artist in signal.artists]
        sheet.figure.set_dpi(DPI)
        self._canvas = FigureCanvasAgg(sheet.figure)
        for artist in self._moving:
            artist.set_animated(True)
        self._canvas.draw()  # type: ignore[no-untyped-call]
        self._background = self._canvas.copy_from_bbox(sheet.figure.bbox)  # type: ignore[no-untyped-call]

    def frame(self, time: float) -> Frame:
        time = min(time, self._t[-1])
        *pose, steering = (float(np.interp(time, self._t, state)) for state in self._states)
        for car in self._cars:
            car.move(pose, steering)
        for movers in self._movers:
            movers.move(time)
        for item, artist in self._passing:
            artist.set_visible(item.begin <= time < item.end)
        self._wheel.move(steering)
        for signal in self._signals:
            signal.move(time)
        self._clock.set_text(f"{time:.1f} s")
        self._heading.set_text([text for at, text in self._captions if at <= time][-1])
        self._canvas.restore_region(self._background)  # type: ignore[no-untyped-call]
        for artist in self._moving:
            self._canvas.figure.draw_artist(artist)
        return np.array(self._canvas.buffer_rgba())[..., :3]  # type: ignore[no-untyped-call]
