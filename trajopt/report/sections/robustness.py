"""What the simulated drives found."""

from collections.abc import Sequence
from dataclasses import replace

from trajopt.core.equation import Equation
from trajopt.figures import drives as drive_figures
from trajopt.figures.studies import FIGURES
from trajopt.markup.text import Line, fixed, given, rounded
from trajopt.report.document import Document, Value
from trajopt.simulation.driving.tracking.drives import Drive
from trajopt.studies.study import Study
from trajopt.tables.drives import drive_tables
from trajopt.tables.studies import field_column, study_tables

ACTUATOR = Equation(
    "actuator",
    (
        r"\tau_\delta \dot{\delta}_\mathrm{s}(t) = \delta_\mathrm{c}(t - t_\mathrm{d})"
        r" - \delta_\mathrm{s}(t), \qquad \delta = \delta_\mathrm{s} + b",
    ),
)


def present_drives(document: Document, drives: Sequence[Drive]) -> None:
    """Write how often the plan parks under the usual errors, with feedback and without."""
    closed, blind, *bare = drives
    conditions, outcomes = drive_tables(drives, document.lang)
    plan = document.words("study.second_plan" if closed.plan.has_reserve else "study.the_solution")
    for drive in bare:
        document.say("study.drive", plan=document.words("study.the_solution"), **_successes(drive))
        if drive.count("parked") < closed.count("parked"):
            document.say("study.used_up")
    if closed.plan.has_reserve:
        time, changes = closed.plan.trajectory.duration, closed.gear_changes
        document.say("study.reserve", time=time, gear_changes=changes)
    document.say("study.drive", document.add_table(outcomes), plan=plan, **_successes(closed))
    document.say("study.blind", parked=blind.count("parked"))
    if not closed.plan.has_reserve:
        document.say("study.no_reserve")
    if closed.plan.cut_short:
        document.say("study.plan_cut_short", limit=given(closed.problem.time_limit))
    figure = document.add_figure(
        "drive-runs", drive_figures.FIGURES["runs"], closed, True, plan=plan
    )
    errors = [ending.position_error for ending in closed.endings if not ending.contact]
    key = "study.final_errors" if errors else "study.all_touch"
    document.say(key, figure, plan=plan, error=rounded(max(errors, default=None), 3))
    document.end_paragraph()
    document.equation(ACTUATOR)
    bias, noise = closed.options.steering_error_deg, closed.options.position_noise
    document.say("study.errors", bias=given(bias), noise=given(noise))
    document.say("study.same_plan", plan=plan)
    document.defer(conditions)
    document.end_paragraph()


def present_errors(document: Document, study: Study) -> None:
    """Write how the success rate falls as one error grows."""
    [field], [table] = study.fields, study_tables(study, document.lang)
    column, rows = field_column(field, document.lang), sorted(study.rows, key=lambda r: r[field])
    name, variant = str(column.heading).lower(), field.removeprefix("drive").replace("_", "-")
    document.defer(replace(table, name=table.name + variant))
    is_flat, draw = len({row["parked"] for row in rows}) == 1, FIGURES["errors"]["success"]
    shown = [] if is_flat else [document.add_figure(f"success{variant}", draw, study, field=name)]

    def amount(value: float) -> Line:
        return given(value), "°" if column.unit == "°" else f"\N{NO-BREAK SPACE}{column.unit}"

    values: dict[str, Value] = {"field": name, "runs": study.settings["runs"]}
    for end, row in (("low", rows[0]), ("high", rows[-1])):
        values |= {end: amount(row[field]), f"rate_{end}": fixed(100 * row["success_rate"], 0)}
    failing = [index for index, row in enumerate(rows) if row["parked"] < row["runs"]]
    document.say("study.success" if failing else "study.success_all", *shown, **values)
    if failing and failing[0]:
        document.say("study.success_until", value=amount(rows[failing[0] - 1][field]))


def _successes(drive: Drive) -> dict[str, Value]:
    low, high = (fixed(100 * end, 1) for end in drive.interval)
    return {"parked": drive.count("parked"), "runs": len(drive.endings), "low": low, "high": high}
