"""What the commands that run studies share: their options, the progress bar and the summary."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from rich.text import Text

from trajopt.apps.cli.common import summaries
from trajopt.apps.cli.common.language import spoken
from trajopt.apps.cli.common.options import CommonOptions, option
from trajopt.apps.cli.common.summaries import tallied
from trajopt.apps.cli.common.terminal import console, messages, progress_bar, show_title
from trajopt.costs import terms_in
from trajopt.quantities import decimals_of
from trajopt.wording import Message, join, term

if TYPE_CHECKING:
    from trajopt.studies.engine.runner import RunOptions
    from trajopt.studies.study import Study

MOST_ROWS, COLUMN_GAP = 40, 2
LONGEST_NAME = 24  # characters of the first column that stay on one line
METRIC = "metric"  # stands for the format of a column that is one

_running = partial(option, "help.panel.running")

_SUMMARIES = {
    "planners": {
        "planner": (Message("cli.planner"), "s"),
        "solved": (Message("cli.solved"), "d"),
        "runs": (Message("cli.of_total"), "d"),
        "success_low": (Message("cli.lower_limit"), ".0%"),
        "success_high": (Message("cli.upper_limit"), ".0%"),
        "search_seconds_median": (Message("cli.search"), ".3f"),
        "seconds_median": (Message("cli.total"), ".2f"),
        "length_before_median": (Message("cli.length_before"), ".2f"),
        "length_median": (Message("cli.length_after"), ".2f"),
        "gear_changes_median": (Message("cli.gear_changes_column"), "g"),
    },
    "region": {
        "start.heading_deg": (Message("cli.heading_column"), "g"),
        "cells": (Message("cli.cells"), "d"),
        "parkable": (Message("cli.parkable"), "d"),
        "none_found": (Message("cli.none_found"), "d"),
        "no_fit": (Message("cli.not_fit"), "d"),
        "off_lanes": (Message("cli.off_lanes"), "d"),
        "parkable_area": (Message("cli.area"), ".1f"),
    },
    "traffic": {
        "policy": (Message("cli.choice"), "s"),
        "parked": (Message("cli.parked"), "d"),
        "runs": (Message("cli.of_total"), "d"),
        "time_mean": (Message("cli.mean_time"), ".2f"),
        "time_median": (Message("cli.median_time"), ".2f"),
        "time_max": (Message("cli.longest_time"), ".2f"),
        "replans_mean": (Message("cli.mean_replans"), ".2f"),
        "wins": (Message("cli.better_runs"), "d"),
    },
    "occupancy": {
        "slot": (Message("cli.slot_column"), "d"),
        "chosen": (Message("cli.chosen"), "d"),
        "share": (Message("cli.share"), ".0%"),
        "time_median": (Message("cli.median_time"), ".2f"),
    },
}


@dataclass(frozen=True)
class StudyOptions(CommonOptions):
    """The options of a command that runs studies."""

    workers: Annotated[int | None, _running("help.workers", "N")] = None
    scheduler: Annotated[str | None, _running("help.scheduler", "ADDRESS")] = None
    timeout: Annotated[float | None, _running("help.timeout", "SECONDS")] = None

    @contextmanager
    def running(self) -> "Iterator[RunOptions]":
        """Give the keywords with which studies run as asked, and show their progress."""
        with progress_bar() as bar:
            task = bar.add_task(Message("cli.preparing"), total=None)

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
                messages.print(Message("cli.interrupted_same_command"))
                raise

    def run(self, folder: Path, study: "Callable[..., Study]", *given: Any, **more: Any) -> "Study":
        """Run `study` with these arguments in `folder`, and present what it found."""
        with self.running() as keywords:
            found = study(*given, **more, **keywords, folder=folder)
        present(found, folder, self)
        return found


def present(study: "Study", folder: Path, options: CommonOptions, title: str = "") -> None:
    """Print what the study found, and draw its figures."""
    counts = Counter(study.column("status"))
    tally = join((tallied(count, status) for status, count in counts.most_common()), "comma")
    show_title(title or study.problem.name, tally)
    if study.kind in _SUMMARIES:
        shown = [row for row in study.summary if len(study.problems) == 1 or not row["problem"]]
        _print_table(shown, _SUMMARIES[study.kind])
    elif study.kind == "errors":
        counted = ("runs", "parked", "contact", "missed", "jackknifed")
        outcomes = {
            name: (Message(f"cli.heading.{name}"), "d") for name in counted if name in study.rows[0]
        }
        _print_table(study.rows, {study.fields[0]: (study.fields[0], "g"), **outcomes})
    elif study.kind == "costs":
        _print_comparison(study, options.lang)
    else:
        breaks = "[.]" if len(study.fields) == 1 else "[._]"  # two fields leave little room
        varied = {field: (re.sub(breaks, "\\g<0>\n", _bare(field)), "") for field in study.fields}
        terms = dict.fromkeys((*study.settings.get("terms", ()), *terms_in("headline")))
        metrics = {name: (summaries.metric_heading(name), METRIC) for name in terms}
        _print_table(study.rows, {**varied, "status": (Message("cli.status"), "s"), **metrics})
    if study.kind == "sweep" and study.summary:
        (field, *others), bound = study.fields, Message(f"cli.heading.{study.summary[0]['bound']}")
        columns: dict[str, tuple[str, str]] = {other: (_bare(other), "") for other in others}
        columns |= {
            "max_gear_changes": (Message("cli.gear_changes_most"), "d"),
            field: (Message("cli.bound_solved", bound=bound) + f"\n{_bare(field)}", ".12g"),
            "status": (Message("cli.status"), "s"),
        }
        _print_table(
            study.summary, columns | {"unsolved_at": (Message("cli.none_found_at"), ".12g")}
        )
    if study.kind == "sweep":
        from trajopt.studies.labels import also_changed, both_ends_solved

        for remark in filter(
            None, (both_ends_solved(study, options.lang), also_changed(study, options.lang))
        ):
            console.print(remark, soft_wrap=True)
    if count := sum(bool(row.get("cut_short")) for row in study.rows):
        messages.print(Message("cli.rows_cut_short", count=count), soft_wrap=True)
    for status in ("invalid", "crashed", "hung"):
        first = next(
            (row for row in (*study.rows, *study.summary) if row.get("status") == status), None
        )
        if first is not None:
            messages.print(
                Message(
                    "cli.first_row", status=summaries.status_term(status), message=first["message"]
                ),
                soft_wrap=True,
            )
    options.save_figures(study, folder)
    console.print(Message("cli.files_in", folder=folder), soft_wrap=True)


def _bare(field: str) -> str:
    from trajopt.problem.parameters import PREFIX

    return field.removeprefix(PREFIX)


def _print_comparison(study: "Study", lang: str) -> None:
    """Print each cost's own measure, and then the others. A star marks the winners."""
    from trajopt.studies.comparison import aims, other_measures, remarks

    labels: dict[str, tuple[str, str]] = {"cost": (Message("cli.cost_column"), "s")}
    if set(study.column("status")) != {"verified"}:
        _print_table(study.rows, {**labels, "status": (Message("cli.status"), "s")})
    for measures in (aims(study, lang), other_measures(study, lang)):
        rows, columns = [{"cost": name} for name in study.column("cost")], dict(labels)
        for number, measure in enumerate(measures):
            form = f".{decimals_of(measure.term)}f" if measure.term else ".4g"
            columns[str(number)] = summaries.heading(measure.named), "s"
            for row, value, wins in zip(rows, measure.values, measure.winners, strict=True):
                row[str(number)] = None if math.isnan(value) else f"{'*' * int(wins)}{value:{form}}"
        _print_table(rows, columns)
    console.print(Message("cli.star_marks_least"))
    for remark in remarks(study, lang):
        console.print(remark, soft_wrap=True)


def _print_table(rows: Sequence[dict[str, Any]], columns: Mapping[str, tuple[str, str]]) -> None:
    def cell(row: dict[str, Any], name: str) -> str | Text:
        if row.get(name) is None:
            return Message("cli.any_slot") if name == "slot" else "-"
        if columns[name][1] == METRIC:
            return Text(summaries.metric_text(name, row[name]))
        text = format(row[name], columns[name][1])
        return (
            summaries.status_text(text)
            if name == "status"
            else Text(spoken(term("word", text)) if name == "policy" else text)
        )

    headings = [heading for heading, _ in columns.values()]
    shown = rows if len(rows) <= MOST_ROWS else [*rows[: MOST_ROWS - 1], rows[-1]]
    cells = [[cell(row, name) for name in columns] for row in shown]
    if len(shown) < len(rows):
        cells.insert(-1, ["...", *[""] * (len(columns) - 1)])
    for block in _fitting(list(zip(headings, *cells, strict=True))):
        part = ([row[0], *(row[n] for n in block)] for row in cells)
        console.print(
            "", summaries.plain_table(headings[:1], [headings[n] for n in block], part), ""
        )


def _fitting(columns: Sequence[Sequence[str | Text]]) -> list[list[int]]:
    """Divide all columns but the first into blocks, each of which fits the screen beside that."""
    shown = ([spoken(cell) if isinstance(cell, str) else cell for cell in each] for each in columns)
    texts = (Text("\n".join(map(str, each))) for each in shown)
    first, *widths = (console.measure(text).maximum for text in texts)
    blocks, left = list[list[int]](), 0
    for number, width in enumerate(widths, 1):
        if left < width + COLUMN_GAP:
            blocks.append([])
            left = console.width - min(first, LONGEST_NAME)
        blocks[-1].append(number)
        left -= width + COLUMN_GAP
    return blocks
