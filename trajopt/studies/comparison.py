"""What a comparison of costs shows: each cost's own measure, its winners, and any caveats."""

import itertools
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from trajopt.core.geometry import Array, wrap
from trajopt.costs import MEASURES, PRESETS, TERMS, terms_in
from trajopt.quantities import Quantity, quantity
from trajopt.studies.labels import cost_titles, metric_values
from trajopt.studies.rows import headlines, is_solved
from trajopt.studies.study import Study
from trajopt.wording import say

TIE = 1.005  # a value this near to the least counts as least too
SAME_PLACE, SAME_HEADING = 0.01, math.radians(1)  # the first in lengths of the vehicle


class Measure(NamedTuple):
    """A value for each row, in the unit shown; NaN where the row has none.

    It is a `term`, or else a whole blend of terms. `owner` is the row whose cost aims at it.
    """

    named: Quantity
    values: Array
    term: str | None
    owner: int | None = None

    @property
    def winners(self) -> np.ndarray:
        """Whether each row has the least value. Rounding errors about 0 are ties too."""
        least = np.nanmin(self.values, initial=np.inf)
        noise = 0.5 * 10.0 ** -TERMS[self.term].decimals if self.term and least < 1 else 0.0
        return np.asarray(self.values <= max(least + (TIE - 1) * abs(least), noise))


def aims(study: Study, lang: str) -> list[Measure]:
    """Give each row's own measure: the term that its preset is named after, or else its cost."""
    found, titles = [], cost_titles(study, lang)
    costs = PRESETS | study.settings.get("weights", {})
    for owner, name in enumerate(study.column("cost")):
        if (weights := costs.get(name)) is None:
            continue
        if name in MEASURES and weights == PRESETS[name]:
            found.append(_term(study, MEASURES[name], lang)._replace(owner=owner))
            continue
        weights = weights | dict.fromkeys(study.settings.get("own_terms", ()), 1.0)
        known = {term: w for term, w in weights.items() if term != "offset" or _has(study, term)}
        terms = np.array([[row.get(term) for term in known] for row in study.rows], float)
        named = Quantity(say("table.costs.blend", lang, name=titles[name]))
        found.append(Measure(named, terms @ list(known.values()), None, owner))
    return found


def other_measures(study: Study, lang: str) -> list[Measure]:
    """Give the usual measures that no row aims at, and that some row has."""
    aimed = {measure.term for measure in aims(study, lang)}
    terms = (*headlines(study.rows), *terms_in("effort", "manner"))
    return [_term(study, t, lang) for t in terms if t not in aimed and _has(study, t)]


def remarks(study: Study, lang: str) -> list[str]:
    """Give a sentence for each cost that loses on its own measure, and one if the ends differ."""
    found, titles, rows = [], list(cost_titles(study, lang).values()), study.rows
    for measure in aims(study, lang):
        own = measure.owner or 0
        if is_solved(rows[own]) and measure.winners.any() and not measure.winners[own]:
            best = int(np.nanargmin(measure.values))
            more = rows[best]["gear_changes"] > rows[own]["gear_changes"]
            names = {"own": titles[own], "best": titles[best]}
            found.append(say(f"table.costs.beaten{'_by_shuffle' * more}", lang, **names))
    solved = np.array([is_solved(row) for row in rows])
    if any(np.isnan(measure.values[solved]).any() for measure in aims(study, lang)):
        found.append(say("table.costs.no_jerk", lang))
    return found + _about_the_ends(study, lang)


def _about_the_ends(study: Study, lang: str) -> list[str]:
    ends = [[curve[name][-1] for name in ("x", "y", "theta")] for curve in study.details if curve]
    pairs: Sequence[tuple[list[float], list[float]]] = list(itertools.combinations(ends, 2))
    metres = max((math.dist(one[:2], other[:2]) for one, other in pairs), default=0.0)
    turn = max((abs(wrap(one[2] - other[2])) for one, other in pairs), default=0.0)
    scenario = study.problem.scenario
    if metres <= SAME_PLACE * scenario.car.length and turn <= SAME_HEADING:
        return []
    slots = {row["slot"] for row in study.rows if row.get("slot") is not None}
    remedy = "one_slot" if len(slots) > 1 else "centred" if scenario.goal.slots else "exact"
    return [
        say("table.costs.ends", lang, metres=metres, degrees=math.degrees(turn)),
        say(f"table.costs.{remedy}", lang),
    ]


def _term(study: Study, term: str, lang: str) -> Measure:
    return Measure(quantity(f"metric.{term}", lang), metric_values(study.rows, term), term)


def _has(study: Study, term: str) -> bool:
    return any(row.get(term) is not None for row in study.rows)
