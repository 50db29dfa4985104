"""The figure of a sweep over one setting of the search, and over seeds."""

import numpy as np

from trajopt.figures.primitives.scales import widened
from trajopt.figures.primitives.style import BLUE, GREY
from trajopt.figures.sheet import Drawing, Sheet
from trajopt.figures.subjects import NothingToDraw
from trajopt.studies.labels import field_key
from trajopt.studies.rows import is_solved
from trajopt.studies.study import Study
from trajopt.wording import Message

MEASURES = {
    "search_iterations": "study.search_iterations",
    "search_seconds": "study.search_seconds",
    "objective": "metric.cost",
}


@Drawing
def search_effort(sheet: Sheet, study: Study) -> None:
    """Draw each solved run's iterations, search time and final cost, and their medians."""
    field, rows = study.fields[0], list(filter(is_solved, study.rows))
    if not rows:
        raise NothingToDraw(Message("output.no_variant_solved"))
    x = np.array([row[field] for row in rows], float)
    panels = sheet.panels(*((3, 1) if sheet.narrow else (1, 3)), aspect=0.7)
    for ax, (column, key) in zip(panels, MEASURES.items(), strict=True):
        y, values = np.array([row[column] for row in rows], float), np.unique(x)
        ax.plot(x, y, "o", color=GREY, mfc="none", label=sheet.say("study.each_seed"))
        medians = [np.median(y[x == value]) for value in values]
        ax.plot(values, medians, "s-", color=BLUE, ms=3, label=sheet.say("study.medians"))
        ax.set(xlabel=sheet.label(field_key(field) or field), ylabel=sheet.label(key))
        ax.set_ylim(widened(*ax.get_ylim()))
        ax.grid(True)
