"""Results and verdicts as tables for the terminal."""

import math
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from rich import box
from rich.cells import cell_len, set_cell_size
from rich.table import Column, Table
from rich.text import Text

from trajopt.apps.cli.common.language import language, spoken
from trajopt.apps.cli.common.terminal import console, show_title
from trajopt.core.verdict import Check
from trajopt.costs import Cost, terms_in
from trajopt.quantities import Quantity, checked_quantity, decimals_of, quantity
from trajopt.wording import Message, catalogue, join, known_as, say, term

if TYPE_CHECKING:
    from trajopt.core.diagnostics import RankedSlot
    from trajopt.result import Result
    from trajopt.vehicles.car import Car

MOST_NEAREST = 3  # `result.json` and the tables have the rest
_STATUS_STYLES = {"verified": "bold green", "unoptimized": "bold yellow"}
_HEADLINES = (*terms_in("headline"), "clearance")
_ASCII = str.maketrans({"²": "^2", "³": "^3", "⁵": "^5", "·": " ", "°": "deg"})  # for any code page


def status_term(status: str) -> str:
    """Give the status of a result, or of a study's row, as a message."""
    return term("status" if f"status.{status}" in catalogue("en") else "table.status", status)


def status_text(status: str) -> Text:
    """Give a status in its colour."""
    return Text(spoken(status_term(status)), _STATUS_STYLES.get(status, "bold red"))


def tallied(count: int, status: str) -> str:
    """Say how many rows or runs have a status."""
    return known_as(f"{count:,} {status}", f"count.{status}", count=f"{count:,}")


def show_status(result: "Result", name: str) -> None:
    """Print the status of a result, and its message if it has one."""
    show_title(name, status_text(result.status))
    if result.message:
        console.print(result.message, soft_wrap=True)


def metric_lines(metrics: Mapping[str, float | None]) -> dict[str, str]:
    """Give a label and a value for each headline metric that there is."""
    lines: dict[str, str] = {}
    for name in (*_HEADLINES, *terms_in("manner")):
        if (value := metrics.get(name)) is not None:
            named = quantity(f"metric.{name}", language())
            text = f"{metric_text(name, value)} {named.unit.translate(_ASCII)}"
            lines[named.name] = text.strip()
    return lines


def metric_text(name: str, value: float | None) -> str:
    """Give a metric's value in the unit of its heading."""
    shown = None if value is None else quantity(f"metric.{name}", "en").shown(value)
    return _number(shown, f".{decimals_of(name)}f")


def metric_heading(name: str) -> str:
    """Give the heading of a metric's column."""
    return heading(quantity(f"metric.{name}", language()))


def heading(named: Quantity) -> str:
    """Give a narrow heading of several lines, with the unit last."""
    name = named.name.replace("“", "").replace("”", "")
    lines = name.split() if name.isascii() else textwrap.wrap(name, 4, break_on_hyphens=False)
    return "\n".join([*lines, named.unit.translate(_ASCII)]).strip()


def result_lines(result: "Result") -> dict[str, str]:
    """Give a label and a value for each headline of a solve."""
    problem, lines = result.problem, metric_lines(result.metrics)
    if result.verdict and result.trajectory and result.scenario.kerbs:
        lines[Message("cli.tyre_clearance")] = f"{result.verdict['tyre clearance'].worst:.3f} m"
    if room := result.room:
        lines[Message("cli.room")] = Message(
            "cli.swept", area=room.swept_area, width=room.swept_width
        )
        listed = [
            Message(
                "cli.from_kerb" if one.is_kerb else "cli.from_thing",
                name=own_name(one.name),
                distance=one.distance,
            )
            for one in room.nearest[:MOST_NEAREST]
        ]
        lines |= {Message("cli.nearest"): join(listed, "semicolon")} if listed else {}
    if result.metrics:
        name = problem.cost if isinstance(problem.cost, str) else Message("cli.own_weights")
        total = Cost(problem.weights).total(result.metrics)
        lines[Message("cli.cost")] = Message("cli.named_cost", total=total, name=name)
    if gap := result.gap:
        key = "cli.wide_gap" if gap.is_wide else "cli.gap"
        lines[Message("cli.bound")] = Message(key, bound=gap.bound, percent=gap.percent)
    counts = result.iterations
    search, banded, ipopt = (counts.get(stage, 0) for stage in ("search", "banded", "ipopt"))
    if problem.start.any_heading and result.trajectory:
        lines[Message("cli.start_heading")] = (
            f"{math.degrees(math.remainder(result.trajectory.theta[0], math.tau)):z.2f} deg"
        )
    if problem.moves:
        lines[Message("cli.method")] = Message("cli.as_given")
    else:
        lines[Message("cli.iterations")] = Message(
            "cli.search_banded_solver", search=search, banded=banded, ipopt=ipopt
        )
    lines[Message("cli.computing_time")] = f"{result.seconds['total']:.2f} s"
    return lines


def own_name(name: str) -> str:
    """Give a thing's name as a message. One from a shipped example is translated."""
    return name if isinstance(name, Message) else term("shipped_name", name)


def row(name: str, /, **values: object) -> tuple[str, str]:
    """Give the label and the text of a summary's row, both filled from the same `values`."""
    return Message(f"cli.row.{name}.label", **values), Message(f"cli.row.{name}.text", **values)


def labelled(lines: Mapping[str, str]) -> str:
    """Align labels and values as plain lines, which never cut or wrap a long path."""
    rows = [(spoken(label), spoken(value)) for label, value in lines.items()]
    width = max((cell_len(label) for label, _ in rows), default=0)
    return "\n".join(f"  {set_cell_size(label, width)}  {text}" for label, text in rows)


def batch_row(name: str, result: "Result | None") -> list[str | Text]:
    """Give one row of `batch_table`; `None` stands for a file that was refused."""
    if result is None:
        return [Text(name), Text(spoken(Message("cli.bad_input")), "bold red")]
    values = [metric_text(key, result.metrics.get(key)) for key in _HEADLINES]
    return [Text(name), status_text(result.status), *values, f"{result.seconds['total']:.2f}"]


def batch_table(rows: Iterable[Sequence[str | Text]]) -> Table:
    """Give the table of several solves."""
    headings = map(metric_heading, _HEADLINES)
    return plain_table(
        [Message("cli.problem"), Message("cli.status")], [*headings, Message("cli.solve")], rows
    )


def ranking_table(ranking: Iterable["RankedSlot"]) -> Table:
    """Give the table of a choice of slots."""
    rows: list[list[str | Text]] = [
        [
            Text(entry.slot),
            Text(
                spoken(known_as(entry.outcome.replace("_", " "), f"outcome.{entry.outcome}")),
                "bold" if entry.outcome == "chosen" else "",
            ),
            _number(entry.lower_bound, ".3f"),
            _number(entry.cost, ".3f"),
        ]
        for entry in ranking
    ]
    keys = "cli.slot_column", "cli.outcome", "cli.lower_bound", "cli.cost"
    return plain_table([*map(Message, keys[:2])], [*map(Message, keys[2:])], rows)


def check_table(car: "Car", checks: Iterable[Check]) -> Table:
    """Give the table of the verifier's checks, with angles in degrees and speeds as typed."""
    rows: list[list[str | Text]] = []
    for check in checks:
        named = checked_quantity(car, check)
        word, style = ("cli.ok", "green") if check.passed else ("cli.failed", "bold red")
        outcome = Text(say(word, language()), style)
        worst, limit = (f"{round(named.shown(x), 6):.6g}" for x in (check.worst, check.limit))
        figures = [worst, f"{'>=' if check.at_least else '<='} {limit}", f"{check.time:.3f}"]
        rows.append([check.title, outcome, named.unit.translate(_ASCII), *figures])
    keys = "cli.check", "cli.result", "cli.unit_column", "cli.worst", "cli.limit", "cli.time_column"
    return plain_table([*map(Message, keys[:3])], [*map(Message, keys[3:])], rows)


def _number(value: float | None, form: str) -> str:
    return "-" if value is None else format(value, form)


def plain_table(
    words: list[str], numbers: list[str], rows: Iterable[Sequence[str | Text]]
) -> Table:
    """Give a table of text columns, then number columns. Only the first wraps when narrow."""
    words, numbers = [*map(spoken, words)], [*map(spoken, numbers)]
    table = Table(
        Column(words[0], overflow="fold"),
        *(Column(heading, no_wrap=True) for heading in words[1:]),
        *(Column(heading, justify="right", no_wrap=True) for heading in numbers),
        box=box.SIMPLE_HEAD,
        show_edge=False,
        pad_edge=False,
        collapse_padding=True,
    )
    for cells in rows:
        table.add_row(*(spoken(cell) if isinstance(cell, str) else cell for cell in cells))
    return table
