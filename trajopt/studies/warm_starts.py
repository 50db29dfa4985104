"""Solving variants together, so that none loses to another through a poor local optimum.

The first pass solves each variant alone. Each later pass starts a variant from those of its
neighbours that improved in the pass before. A pass waits for the one before, and its jobs carry
their donors in their keys, so the rows depend neither on timing nor on the number of workers.
"""

from collections.abc import Callable, Iterable, Sequence

from trajopt.studies.engine.jobs import INVALID, LOST, Job, Row, Variant
from trajopt.studies.engine.runner import Done, Engine
from trajopt.studies.rows import EFFORT
from trajopt.studies.tasks import solve_alone, solve_from
from trajopt.wording import Message

GAIN = 1e-3  # the share of its cost that an answer must save to replace another
MAX_PASSES = 200


def solve_together(
    engine: Engine, variants: Sequence[Variant], neighbours: Callable[[int], Iterable[int]]
) -> list[Done]:
    """Solve each variant alone, then from its `neighbours`' solutions, and give the best of each.

    A row's `started_from` is the number, from 1, of the row whose solution led to it, if any did.
    """
    first = engine.run(
        [Job(solve_alone, variant) for variant in variants], Message("running.solving")
    )
    best = [Done(key, {**row, "started_from": None}) for key, row in first]
    fresh = {index for index, done in enumerate(best) if done.row["status"] == "verified"}
    takers = [
        index
        for index, variant in enumerate(variants)
        if variant.fields.get("optimize", variant.base.optimize)
    ]
    for number in range(2, MAX_PASSES + 1):
        offers = {
            index: donors
            for index in takers
            if best[index].row["status"] not in (INVALID, *LOST)
            and (donors := [other for other in neighbours(index) if other in fresh])
        }
        if not offers:
            break
        jobs = [
            Job(solve_from, variants[index], donors=tuple(best[other].key for other in donors))
            for index, donors in offers.items()
        ]
        fresh = set()
        for index, new in zip(
            offers, engine.run(jobs, Message("running.sharing_pass", number=number)), strict=True
        ):
            old = best[index].row
            if new.row["status"] in LOST:
                best[index] = new
                continue
            old["seconds"] += new.row.get("seconds", 0.0)
            if _beats(new.row, old):
                row = {**old, **new.row, **{name: old[name] for name in EFFORT}, "message": ""}
                row["started_from"] = offers[index][row.pop("donor")] + 1
                best[index] = Done(new.key, row)
                fresh.add(index)
    return best


def _beats(new: Row, old: Row) -> bool:
    if new["status"] != "verified":
        return False
    return "objective" not in old or bool(
        new["objective"] < old["objective"] - GAIN * abs(old["objective"])
    )
