"""The tables of simulated drives."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from statistics import median

from trajopt.markup.table import Column, Table
from trajopt.markup.text import Line, given, rounded
from trajopt.quantities import quantity
from trajopt.simulation.driving.runs import outcome_label, outcomes_of
from trajopt.simulation.driving.tracking.drives import Drive
from trajopt.tables.columns import aligned, assemble, listing, numbers, rates, words
from trajopt.wording import say

_ERRORS = (
    *("lag", "delay", "steering_error_deg", "position_noise", "heading_noise_deg"),
    *("start_error", "start_error_deg"),
)


def drive_tables(drives: Sequence[Drive], lang: str) -> Iterator[Table]:
    """Give the conditions of the first drive, and the outcomes of all. They share their errors."""
    yield _conditions(drives[0], lang)
    loops = ("open_loop" if drive.options.open_loop else "closed_loop" for drive in drives)
    plans = ("with_reserve" if drive.plan.has_reserve else "as_solved" for drive in drives)
    finished = ([e.position_error for e in drive.endings if not e.contact] for drive in drives)
    errors = [median(runs) if runs else None for runs in finished]
    least = [
        min((e.clearance for e in drive.endings if e.clearance is not None), default=None)
        for drive in drives
    ]
    filled = [
        words("plan", lang, (say(f"drive.{plan}", lang) for plan in plans)),
        words("control", lang, (say(f"drive.{loop}", lang) for loop in loops)),
        *(
            (
                Column(outcome_label(outcome, drives[0].scenario, lang), align="right"),
                aligned(drive.count(outcome) for drive in drives),
            )
            for outcome in outcomes_of(drives[0].scenario.car)
        ),
        *rates("success", lang, [(drive.success_rate, *drive.interval) for drive in drives]),
        numbers("final_error", lang, aligned(errors, 3), "m"),
        (Column(quantity("metric.clearance", lang).name, "m", "right"), aligned(least, 3)),
    ]
    yield assemble("drive", lang, filled)


def _conditions(drive: Drive, lang: str) -> Table:
    entries: list[tuple[str, Line]] = [
        (f"table.errors.{name}", given(float(f"{value:.4g}")))
        for name in _ERRORS
        if (value := getattr(drive.options, name))
    ]
    for name, kept in asdict(drive.plan.kept).items():
        key = f"table.errors.{name}"
        if kept:
            entries.append((key, rounded(quantity(key, lang).shown(kept), 3)))
    entries += [
        ("table.errors.duration", rounded(drive.plan.trajectory.duration)),
        ("table.errors.gear_changes", given(drive.gear_changes)),
    ]
    return listing("errors", lang, [("table.errors.runs", given(drive.options.runs)), *entries])
