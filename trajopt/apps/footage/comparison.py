"""The figure and the table that compare a real drive with the optimal one."""

import math
from pathlib import Path

import numpy as np
from PIL import Image

from trajopt.apps.footage.camera import mapped
from trajopt.apps.footage.fitting import Fit
from trajopt.apps.footage.marks import Marks
from trajopt.core.geometry import Array, place
from trajopt.core.provenance import provenance
from trajopt.core.trajectory import Trajectory
from trajopt.files.outputs import save_output
from trajopt.files.trajectories import trajectory_csv
from trajopt.motion.metrics import measure
from trajopt.quantities import quantity
from trajopt.result import Result
from trajopt.scene.scenario import Scenario
from trajopt.verification import clearance_over_time
from trajopt.wording import bad_input, say

SUBFOLDER = "video"
METRICS = ("length", "duration", "bending", "steering_travel", "peak_steering", "clearance")
PANELS, SPANS = 4, 4


def compared(
    scenario: Scenario, fit: Fit, optimal: Trajectory | None, lang: str
) -> list[tuple[str, str, str]]:
    """Give a row for each metric: its name, and its value in the real and in the optimal drive.

    A motion that the marks do not fix has no values.
    """
    drives = fit.trajectory if fit.is_fixed else None, optimal
    columns = [_metrics(scenario, trajectory) for trajectory in drives]
    rows = []
    for key in METRICS:
        about = quantity(f"metric.{key}", lang)
        digits = 0 if about.unit == "°" else 2
        real, best = (
            f"{about.shown(column[key]):.{digits}f}" if key in column else "–" for column in columns
        )
        rows.append((f"{about.name} ({about.unit})", real, best))
    return rows


def remarks(fit: Fit, optimal: Trajectory | None, lang: str) -> str:
    """Say how well the motion fits the marks, and how far apart the two drives start and end.

    If the marks do not fix the motion, it says where, as a small error would mislead.
    """
    if fit.gaps:
        spans = [say("footage.span", lang, start=start, end=end) for start, end in fit.gaps]
        listed = say("footage.comma", lang).join(spans[:SPANS] + ["…"] * (len(spans) > SPANS))
        return say("footage.too_few", lang, spans=listed)
    if fit.wild is not None:
        return say("footage.wild", lang, time=fit.wild)
    text = say("footage.error", lang, pixels=fit.pixel_error, metres=fit.ground_error)
    if optimal is None:
        return text
    first, last = (math.dist(fit.trajectory.poses[i, :2], optimal.poses[i, :2]) for i in (0, -1))
    return say("footage.apart", lang, error=text, start=first, end=last)


def save_comparison(
    result: Result, marks: Marks, fit: Fit, pictures: Path, folder: Path, lang: str
) -> Path:
    """Write the figure, the table and the fitted motion below a problem's output `folder`.

    `pictures` is the folder of the marks. Gives the folder that was written.
    """
    from trajopt.figures.footage import draw_frames
    from trajopt.figures.saving import render
    from trajopt.markup.table import Column, Table
    from trajopt.tables.saving import table_contents

    scenario, optimal = result.scenario, result.trajectory
    heads = [say(f"footage.{name}", lang) for name in ("metric", "real", "optimal")]
    columns = (Column(heads[0]), *(Column(head, align="right") for head in heads[1:]))
    rows, note = tuple(compared(scenario, fit, optimal, lang)), remarks(fit, optimal, lang)
    table = Table("comparison", lang, say("footage.caption", lang), columns, rows, note)

    to_pixels = np.linalg.inv(marks.homography(lang)).astype(float)
    frames = sorted((frame for frame in marks.frames if frame.wheels), key=lambda f: f.time)
    frames = [frame for frame in frames if (pictures / frame.picture).exists()] or frames
    shown = [
        frames[i] for i in np.unique(np.linspace(0, len(frames) - 1, PANELS).round()).astype(int)
    ]
    panels = []
    for frame in shown:
        time, drives = frame.time - fit.start, {}
        for name, drive in (("real", fit.trajectory), ("optimal", optimal)):
            if drive is not None:
                pose = [np.interp(time, drive.t, column) for column in drive.poses.T]
                lines = drive.poses[:, :2], place(scenario.car.body.outline, pose)
                drives[name] = [mapped(to_pixels, line - marks.origin) for line in lines]
        marked = np.array(list(frame.wheels.values()))
        panels.append((time, read_picture(pictures / frame.picture), drives, marked))
    figure = draw_frames(panels, marks.size, lang)

    contents = {f"figures/comparison.{kind}": render(figure, kind) for kind in ("png", "pdf")}
    contents["fitted.csv"] = trajectory_csv(scenario.car, fit.trajectory).encode()
    digest = provenance(result.problem, marks=marks.model_dump(mode="json"))
    save_output(folder / SUBFOLDER, "video", contents | table_contents([table]), digest)
    return folder / SUBFOLDER


def read_picture(file: Path) -> Array:
    """Give the colours (rows, columns, 3) of a saved frame. Raises `ProblemError`."""
    try:
        with Image.open(file, formats=["JPEG"]) as picture:
            return np.asarray(picture.convert("RGB"))
    except (OSError, Image.DecompressionBombError):
        raise bad_input("output.picture_damaged", file=file) from None


def _metrics(scenario: Scenario, trajectory: Trajectory | None) -> dict[str, float]:
    if trajectory is None:
        return {}
    least = float(clearance_over_time(scenario, trajectory).min())
    values = measure(scenario, trajectory) | {"clearance": least}
    return {key: v for key, v in values.items() if v is not None and math.isfinite(v)}
