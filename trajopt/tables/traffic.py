"""The tables of a study of traffic."""

from collections.abc import Iterator

from trajopt.markup.table import Table
from trajopt.markup.text import fixed
from trajopt.studies.busy_lot.log import describe, liveliest_run
from trajopt.studies.study import Study
from trajopt.tables.columns import aligned, assemble, numbers, words
from trajopt.wording import say


def traffic_tables(study: Study, lang: str) -> Iterator[Table]:
    """Give the comparison of the two ways to choose, and the log of the liveliest run."""
    rows = study.summary
    filled = [
        words("policy", lang, (say(f"traffic.policy.{row['policy']}", lang) for row in rows)),
        numbers("runs_parked", lang, aligned(row["parked"] for row in rows)),
        *(
            numbers(name, lang, (fixed(row[name], 2) for row in rows), "s")
            for name in ("time_mean", "time_median", "time_max")
        ),
        numbers("replans_mean", lang, (fixed(row["replans_mean"], 2) for row in rows)),
        numbers("wins", lang, aligned(row["wins"] for row in rows)),
    ]
    yield assemble("traffic", lang, filled, runs=len(study.rows))
    number = liveliest_run(study)
    if log := study.details[number - 1].get("log"):
        filled = [
            numbers("event_time", lang, (fixed(entry["time"], 2) for entry in log), "s"),
            words("event", lang, (describe(entry, lang) for entry in log)),
            numbers("plan_ends", lang, (fixed(entry.get("ends"), 2) for entry in log), "s"),
        ]
        yield assemble("events", lang, filled, number=number)
