"""The figure of a sweep over one of the simulated car's errors."""

import numpy as np

from trajopt.figures.primitives.style import BLUE, SKY
from trajopt.figures.sheet import Drawing, Sheet
from trajopt.studies.labels import field_key
from trajopt.studies.study import Study


@Drawing
def success(sheet: Sheet, study: Study) -> None:
    """Draw the share of runs that park, and their median final error."""
    [field] = study.fields
    rows = sorted(study.rows, key=lambda row: row[field])
    x, rate, low, high, error = (
        np.array([row[name] for row in rows], float)
        for name in (field, "success_rate", "success_low", "success_high", "final_error")
    )
    parked, ended = sheet.panels(*((2, 1) if sheet.narrow else (1, 2)), aspect=0.55)
    band = sheet.say("study.interval")
    parked.fill_between(x, 100 * low, 100 * high, color=(SKY, 0.4), linewidth=0, label=band)
    parked.plot(x, 100 * rate, "o-", color=BLUE, markersize=3)
    parked.set(ylabel=sheet.label("study.success"), ylim=(-3, 103))
    ended.plot(x, error, "o-", color=BLUE, markersize=3)
    ended.set(ylabel=sheet.label("study.final_error"), ylim=(0, None))
    for ax in (parked, ended):
        ax.set_xlabel(sheet.label(field_key(field) or field))
        ax.grid(True)
