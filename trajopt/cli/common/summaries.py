"""Results and verdicts as tables for the terminal."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from rich import box
from rich.cells import cell_len, set_cell_size
from rich.table import Column, Table
from rich.text import Text

from trajopt.cli.common.terminal import console, show_title, translated
from trajopt.core.verdict import Check
from trajopt.costs import Cost
from trajopt.wording.messages import Verbatim, translate

if TYPE_CHECKING:
    from trajopt.core.diagnostics import RankedSlot
    from trajopt.result import Result

INVALID = "bad input"
_STATUS_STYLES = {"verified": "bold green", "unoptimized": "bold yellow"}
_METRICS = {  # label, heading in a table of many, format, unit
    "duration": ("Duration", "Dur.\ns", ".2f", "s"),
    "length": ("Length", "Length\nm", ".2f", "m"),
    "gear_changes": ("Gear changes", "Gear\nchg.", ".0f", ""),
    "steering": ("Steering effort", "Steer.\neffort", ".3f", "rad^2 s"),
    "clearance": ("Least clearance", "Clear.\nm", ".4f", "m"),
}
_DETAILS = {  # as above; a table of many solves has no room for these
    "reverse": ("Distance reversed", "", ".2f", "m"),
    "proximity": ("Proximity", "", ".3f", "s"),
    "offset": ("Offset in the slot", "", ".3f", "m"),
}


def status_text(status: str) -> Text:
    """Give a status in its colour."""
    return Text(status, _STATUS_STYLES.get(status, "bold red"))


def show_status(result: "Result", name: str) -> None:
    """Print the status of a result, and its message if it has one."""
    show_title(name, status_text(result.status))
    if result.message:
        console.print(result.message, soft_wrap=True)


def metric_lines(metrics: Mapping[str, float | None]) -> dict[str, str]:
    """Give a label and a value for each headline metric that there is."""
    return {
        label: f"{value:{form}} {unit}".strip()
        for name, (label, _, form, unit) in (_METRICS | _DETAILS).items()
        if (value := metrics.get(name)) is not None
    }


def result_lines(result: "Result") -> dict[str, str]:
    """Give a label and a value for each headline of a solve."""
    problem, lines = result.problem, metric_lines(result.metrics)
    if result.metrics:
        name = problem.cost if isinstance(problem.cost, str) else "own weights"
        lines["Cost"] = f"{Cost(problem.weights).total(result.metrics):.6g} ({name})"
    counts = result.iterations
    lines["Iterations"] = f"search {counts.get('search', 0)}, optimizer {counts.get('optimize', 0)}"
    lines["Computing time"] = f"{result.seconds['total']:.2f} s"
    return lines


def labelled(lines: Mapping[str, str]) -> str:
    """Align labels and values as plain lines, which never cut or wrap a long path."""
    rows = [(translate(label), translate(value)) for label, value in lines.items()]
    width = max((cell_len(label) for label, _ in rows), default=0)
    return Verbatim("\n".join(f"  {set_cell_size(label, width)}  {text}" for label, text in rows))


def batch_row(name: str, result: "Result | None") -> list[str | Text]:
    """Give one row of `batch_table`; `None` stands for a file that was refused."""
    if result is None:
        return [Text(name), status_text(INVALID)]
    values = [_number(result.metrics.get(key), form) for key, (_, _, form, _) in _METRICS.items()]
    effort = [str(sum(result.iterations.values())), f"{result.seconds['total']:.2f}"]
    return [Text(name), status_text(result.status), *values, *effort]


def batch_table(rows: Iterable[Sequence[str | Text]]) -> Table:
    """Give the table of several solves."""
    headings = [heading for _, heading, _, _ in _METRICS.values()]
    return plain_table(["Problem", "Status"], [*headings, "Iter.", "Solve\ns"], rows)


def ranking_table(ranking: Iterable["RankedSlot"]) -> Table:
    """Give the table of a choice of slots."""
    rows: list[list[str | Text]] = [
        [
            Text(entry.slot),
            Text(entry.outcome.replace("_", " "), "bold" if entry.outcome == "chosen" else ""),
            _number(entry.lower_bound, ".3f"),
            _number(entry.cost, ".3f"),
        ]
        for entry in ranking
    ]
    return plain_table(["Slot", "Outcome"], ["Lower bound", "Cost"], rows)


def check_table(checks: Iterable[Check]) -> Table:
    """Give the table of the verifier's checks, with angles in degrees."""
    rows: list[list[str | Text]] = []
    for check in checks:
        scale = math.degrees(1) if "rad" in check.unit else 1.0
        outcome = Text("ok", "green") if check.passed else Text("FAILED", "bold red")
        figures = [f"{round(value * scale, 6):.6g}" for value in (check.worst, check.limit)]
        figures.append(f"{check.time:.3f}")
        rows.append([Text(check.name), outcome, check.unit.replace("rad", "deg"), *figures])
    return plain_table(["Check", "Result", "Unit"], ["Worst", "Limit", "At t (s)"], rows)


def _number(value: float | None, form: str) -> str:
    return "-" if value is None else format(value, form)


def plain_table(
    words: list[str], numbers: list[str], rows: Iterable[Sequence[str | Text]]
) -> Table:
    """Give a table of text columns, then number columns. Only the first wraps when narrow."""
    words, numbers = [*map(translate, words)], [*map(translate, numbers)]
    table = Table(
        Column(words[0], overflow="fold"),
        *(Column(heading, no_wrap=True) for heading in words[1:]),
        *(Column(heading, justify="right", no_wrap=True) for heading in numbers),
        box=box.SIMPLE_HEAD,
        show_edge=False,
        pad_edge=False,
        collapse_padding=True,
    )
    for row in rows:
        table.add_row(*map(translated, row))
    return table
