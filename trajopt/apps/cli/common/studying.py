"""What the commands that run studies share: their options, the progress bar and the summary."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from rich.text import Text

from trajopt.apps.cli.common import summaries
from trajopt.apps.cli.common.options import CommonOptions, option
from trajopt.apps.cli.common.terminal import console, messages, progress_bar, show_title
from trajopt.costs import terms_in
from trajopt.quantities import decimals_of
from trajopt.wording.messages import Verbatim, keep

if TYPE_CHECKING:
    from trajopt.studies.engine.runner import RunOptions
    from trajopt.studies.study import Study

MOST_ROWS, MOST_COLUMNS = 40, 7
METRIC = "metric"  # stands for the format of a column that is one

_running = partial(option, "Running")
_TIMEOUT = (
    "End a job that takes longer, and mark its row. "
    "By default twice the time limit, and at least 600."
)

_SUMMARIES = {
    "planners": {
        "planner": ("Planner", "s"),
        "solved": ("Solved", "d"),
        "runs": ("of", "d"),
        "success_low": ("95%\nfrom", ".0%"),
        "success_high": ("to", ".0%"),
        "search_seconds_median": ("Search\ns", ".3f"),
        "seconds_median": ("Total\ns", ".2f"),
        "length_before_median": ("Length\nbefore", ".2f"),
        "length_median": ("Length\nafter", ".2f"),
        "gear_changes_median": ("Gear\nchg.", "g"),
    },
    "region": {
        "start.heading_deg": ("Heading", "g"),
        "cells": ("Cells", "d"),
        "parkable": ("Parkable", "d"),
        "none_found": ("None found", "d"),
        "no_fit": ("Does not fit", "d"),
        "off_lanes": ("Off lanes", "d"),
        "parkable_area": ("Area m^2", ".1f"),
    },
    "traffic": {
        "policy": ("Choice", "s"),
        "parked": ("Parked", "d"),
        "runs": ("of", "d"),
        "time_mean": ("Mean\ntime s", ".2f"),
        "time_median": ("Median\ntime s", ".2f"),
        "time_max": ("Longest\ntime s", ".2f"),
        "replans_mean": ("Mean\nreplans", ".2f"),
        "wins": ("Better\nin runs", "d"),
    },
    "occupancy": {
        "slot": ("Slot", "d"),
        "chosen": ("Chosen", "d"),
        "share": ("Share", ".0%"),
        "time_median": ("Median\ntime s", ".2f"),
    },
}


@dataclass(frozen=True)
class StudyOptions(CommonOptions):
    """The options of a command that runs studies."""

    workers: Annotated[int | None, _running("Processes; by default one a core.", "N")] = None
    scheduler: Annotated[str | None, _running("Run on this Dask cluster.", "ADDRESS")] = None
    timeout: Annotated[float | None, _running(_TIMEOUT, "SECONDS")] = None

    @contextmanager
    def running(self) -> "Iterator[RunOptions]":
        """Give the keywords with which studies run as asked, and show their progress."""
        with progress_bar() as bar:
            task = bar.add_task("Preparing", total=None)

            def progress(stage: str, done: int, total: int) -> None:
                if done == 0:
                    bar.reset(task, total=total, description=stage)
                bar.update(task, completed=done)

            try:
                yield {
                    "workers": self.workers,
                    "scheduler": self.scheduler,
                    "timeout": self.timeout,
                    "progress": progress,
                }
            except KeyboardInterrupt:
                messages.print("Interrupted. The same command goes on from here.")
                raise

    def run(self, folder: Path, study: "Callable[..., Study]", *given: Any, **more: Any) -> "Study":
        """Run `study` with these arguments in `folder`, and present what it found."""
        with self.running() as keywords:
            found = study(*given, **more, **keywords, folder=folder)
        present(found, folder, self)
        return found


def present(study: "Study", folder: Path, options: CommonOptions, title: str = "") -> None:
    """Print what the study found, and draw its figures."""
    keep(study.fields)
    counts = Counter(study.column("status"))
    tally = ", ".join(f"{count:,} {status}" for status, count in counts.most_common())
    show_title(title or study.problem.name, tally)
    if study.kind in _SUMMARIES:
        shown = [row for row in study.summary if len(study.problems) == 1 or not row["problem"]]
        _print_table(shown, _SUMMARIES[study.kind])
    elif study.kind == "errors":
        counted = ("runs", "parked", "contact", "missed", "jackknifed")
        outcomes = {name: (name.title(), "d") for name in counted if name in study.rows[0]}
        _print_table(study.rows, {study.fields[0]: (study.fields[0], "g"), **outcomes})
    elif study.kind == "costs":
        _print_comparison(study, options.lang)
    else:
        breaks = "[.]" if len(study.fields) == 1 else "[._]"  # two fields leave little room
        varied = {field: (re.sub(breaks, "\\g<0>\n", field), "") for field in study.fields}
        terms = dict.fromkeys((*study.settings.get("terms", ()), *terms_in("headline")))
        metrics = {term: (summaries.metric_heading(term), METRIC) for term in terms}
        _print_table(study.rows, {**varied, "status": ("Status", "s"), **metrics})
    if study.kind == "sweep" and study.summary:
        [field], bound = study.fields, study.summary[0]["bound"].capitalize()
        columns = {"max_gear_changes": ("Gear changes\nat most", "d")}
        columns |= {field: (f"{bound} solved\n{field}", ".12g"), "status": ("Status", "s")}
        _print_table(study.summary, columns | {"unsolved_at": ("None found at", ".12g")})
    if study.kind == "sweep":
        from trajopt.studies.labels import also_changed, both_ends_solved

        for remark in filter(
            None, (both_ends_solved(study, options.lang), also_changed(study, options.lang))
        ):
            console.print(remark, soft_wrap=True)
    if count := sum(bool(row.get("cut_short")) for row in study.rows):
        messages.print(f"Rows cut short by time_limit: {count:,}", soft_wrap=True)
    for status in ("invalid", "crashed", "hung"):
        first = next(
            (row for row in (*study.rows, *study.summary) if row.get("status") == status), None
        )
        if first is not None:
            messages.print(f"The first {status} row: {first['message']}", soft_wrap=True)
    options.save_figures(study, folder)
    console.print(f"Files are in {folder}", soft_wrap=True)


def _print_comparison(study: "Study", lang: str) -> None:
    """Print each cost's own measure, and then the others. A star marks the winners."""
    from trajopt.studies.comparison import aims, other_measures, remarks

    labels = {"cost": ("cost", "s")}
    if set(study.column("status")) != {"verified"}:
        _print_table(study.rows, {**labels, "status": ("Status", "s")})
    for measures in (aims(study, lang), other_measures(study, lang)):
        for first in range(0, len(measures), MOST_COLUMNS):
            rows, columns = [{"cost": name} for name in study.column("cost")], dict(labels)
            for number, measure in enumerate(measures[first : first + MOST_COLUMNS]):
                form = f".{decimals_of(measure.term)}f" if measure.term else ".4g"
                columns[str(number)] = summaries.heading(measure.named), "s"
                for row, value, wins in zip(rows, measure.values, measure.winners, strict=True):
                    row[str(number)] = (
                        None if math.isnan(value) else f"{'*' * int(wins)}{value:{form}}"
                    )
            _print_table(rows, columns)
    console.print("A star marks the least of a column, and any value within 0.5% of it.")
    for remark in remarks(study, lang):
        console.print(Verbatim(remark), soft_wrap=True)


def _print_table(rows: Sequence[dict[str, Any]], columns: dict[str, tuple[str, str]]) -> None:
    def cell(row: dict[str, Any], name: str) -> str | Text:
        if row.get(name) is None:
            return "any" if name == "slot" else "-"
        if columns[name][1] == METRIC:
            return Text(summaries.metric_text(name, row[name]))
        text = format(row[name], columns[name][1])
        return summaries.status_text(text) if name == "status" else Text(text)

    headings = [heading for heading, _ in columns.values()]
    shown = rows if len(rows) <= MOST_ROWS else [*rows[: MOST_ROWS - 1], rows[-1]]
    cells = [[cell(row, name) for name in columns] for row in shown]
    if len(shown) < len(rows):
        cells.insert(-1, ["..."])
    console.print("", summaries.plain_table(headings[:1], headings[1:], cells), "")
