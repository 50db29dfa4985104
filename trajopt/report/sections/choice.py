"""The section on a choice of slots: the lower bound, and why each other slot lost."""

from dataclasses import replace

from trajopt.bounds.least_cost import SAFETY
from trajopt.core.diagnostics import RankedSlot
from trajopt.core.equation import Equation
from trajopt.figures import FIGURES
from trajopt.markup.table import Table
from trajopt.markup.text import Line, fixed
from trajopt.report.document import Document
from trajopt.result import Result
from trajopt.tables.columns import words
from trajopt.tables.results import total_cost

_EFFORTS = {  # the least of each cost term, in a motion of duration T
    "time": "w_T T",
    "steering": r"\frac{w_\delta (\Delta_i R_\mathrm{min} \delta_\mathrm{max})^2}"
    r"{v_\mathrm{max}^2 T}",
    "acceleration": r"\frac{12 w_a S_i^2}{T^3}",
    "jerk": r"\frac{720 w_j S_i^2}{T^5}",
}


def present_choice(document: Document, result: Result, table: Table) -> None:
    """Write the subsection on the free slots."""
    document.subsection("ranking")
    best = total_cost(result) if result.chosen_slot is not None else None
    column, reasons = words(
        "reason", document.lang, (_why(document, s, best) for s in result.ranking)
    )
    rows = tuple((*row, reason) for row, reason in zip(table.rows, reasons, strict=True))
    solved = [slot for slot in result.ranking if slot.cost is not None]
    if best is not None:
        document.say("choice.winner", slot=str(result.chosen_slot), cost=best)
        others = [slot for slot in solved if slot.outcome != "chosen"]
        if second := min(others, key=lambda slot: slot.cost or 0, default=None):
            document.say("choice.second", slot=second.slot, percent=_excess(second.cost, best))
    figure = document.add_figure("ranking", FIGURES["ranking"], result)
    label = document.add_table(replace(table, columns=(*table.columns, column), rows=rows))
    document.say("choice.solved", label, figure, count=len(result.ranking), solved=len(solved))
    for outcome in ("cannot_win", "out_of_reach"):
        if slots := [slot.slot for slot in result.ranking if slot.outcome == outcome]:
            named = slots if len(slots) <= 12 else [*slots[:11], "…"]
            document.say(f"choice.{outcome}", slots=document.listed(named))
    if solved[1:] and not any(slot.outcome == "cannot_win" for slot in result.ranking):
        document.say("choice.none_spared")
    document.end_paragraph()
    document.equation(_bound(result))
    if result.problem.weights.keys() >= {"steering", "acceleration"}:
        document.say("choice.sharper")
    document.end_paragraph()


def _bound(result: Result) -> Equation:
    """What `slot_bounds.lower_bounds` computes, with the terms that this cost has."""
    weights, scenario = result.problem.weights, result.scenario
    from_rest = not (scenario.start_speed or scenario.start_acceleration)
    terms = [t for t in _EFFORTS if t in weights and (from_rest or t in ("time", "steering"))]
    parts = ["w_S S_i"] * ("length" in weights)
    if weights.keys() >= {"length", "bending"}:
        bending = r"\frac{w_\mathrm{b} (\Delta_i R_\mathrm{min} \delta_\mathrm{max})^2}{S}"
        parts = [rf"\min_{{S \ge S_i}} (w_S S + {bending})"]
    if terms == ["time"]:
        parts.append("w_T T_i")
    elif terms:
        parts.append(rf"\min_{{T \ge T_i}} ({' + '.join(_EFFORTS[term] for term in terms)})")
    up, down = r"a_\mathrm{max}", r"b_\mathrm{max}"
    gain = "v_i" if not scenario.start_speed else r"(v_i - |v_0|)^2 / v_i"
    way = "2 S_i" if not scenario.start_speed else f"2 S_i + v_0^2 / {up}"
    lines = (
        r"S_i &= \max(D_i, R_\mathrm{min} \Delta_i), \qquad"
        rf" v_i = \min(v_\mathrm{{max}}, \sqrt{{\frac{{{way}}}{{1/{up} + 1/{down}}}}}),",
        rf"T_i &= \frac{{S_i}}{{v_i}} + \frac{{{gain}}}{{2 {up}}} + \frac{{v_i}}{{2 {down}}},",
        rf"J_i &\ge {SAFETY} \, ({' + '.join(parts) or 0})",
    )
    return Equation("bound", lines)


def _why(document: Document, slot: RankedSlot, best: float | None) -> Line:
    if best and slot.outcome in ("costlier", "cannot_win"):
        value = slot.cost if slot.outcome == "costlier" else slot.lower_bound
        return document.words(f"choice.why.{slot.outcome}", percent=_excess(value, best))
    known = slot.outcome in ("chosen", "out_of_reach")
    return document.words(f"choice.why.{slot.outcome if known else 'open'}")


def _excess(value: float | None, best: float) -> Line:
    return fixed(100 * (value / best - 1) if value and best else None, 1)
