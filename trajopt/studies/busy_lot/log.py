"""Reading a run's log. Each entry has a `time` (s), a `kind` and a `slot`."""

from collections.abc import Iterable

from trajopt.studies.engine.jobs import Row
from trajopt.studies.study import Study
from trajopt.wording import say

POLICIES = {"again": "", "keep": "keep_"}  # each with the prefix of its columns
REPLANS = ("taken", "narrowed", "better", "found", "stops")
"""Why the plan changed. The other kinds are `first`, `arrives`, `leaves` and `gives_way`."""


def choices(log: Iterable[Row]) -> list[Row]:
    """Give the entries at which our car got a plan. Their `slot` is `None` if it is to wait."""
    return [entry for entry in log if entry["kind"] in ("first", *REPLANS)]


def describe(entry: Row, lang: str) -> str:
    """Say in a few words what happened."""
    kind = "stops" if entry["slot"] is None else entry["kind"]
    return say(f"traffic.event.{kind}", lang, slot=entry["slot"])


def liveliest_run(study: Study) -> int:
    """Give the number of the run with the most replans; if several, with the most to gain."""

    def interest(row: Row) -> tuple[bool, int, float]:
        gain = (row["keep_time"] or 0) - (row["time"] or 0)
        return row["status"] == "verified", row["replans"] or 0, gain

    return int(max(study.rows, key=interest)["run"])
