"""The section on traffic: cars that come and go, the rule for choosing again, and the runs."""

from trajopt.core.equation import Equation
from trajopt.figures.studies import traffic as figures
from trajopt.markup.text import Line, fixed, given
from trajopt.report.document import Document
from trajopt.studies.busy_lot.log import liveliest_run
from trajopt.studies.busy_lot.lot import Lot
from trajopt.studies.study import Study
from trajopt.tables.traffic import traffic_tables

STEPS = (
    "first",
    "loop",
    "update",
    "spoilt",
    "all",
    "freed",
    "near",
    "adopt",
    "none",
    "stop",
    "end",
)
POISSON = Equation(
    "poisson",
    (r"P(N(t) = n) = \frac{(\lambda t)^n}{n!} e^{-\lambda t}, \qquad n = 0, 1, 2, \dots",),
)
JOIN = Equation(
    "join",
    (
        r"z_i(t_\mathrm{e} + t_\mathrm{r}) &= z_\mathrm{old}(t_\mathrm{e} + t_\mathrm{r}),",
        r"k &= \mathrm{argmin}_{i \in \mathcal{F}(t_\mathrm{e})} \, J_i",
    ),
)


def present_traffic(document: Document, study: Study, begins_as: int | None) -> None:
    """Write what the runs found, the model of the changing lot, and the way of choosing.

    `begins_as` is the number of an earlier case that is this one without its traffic.
    """
    lot, (again, keep) = Lot(study.problem), study.summary
    traffic = lot.traffic
    document.put(*traffic_answer(document, study))
    if begins_as:
        document.say("traffic.same_start", case=document.cases([begins_as]))
    document.subsection("traffic_model")
    if traffic.arrivals_per_hour or traffic.departures_per_hour:
        rates = given(traffic.arrivals_per_hour), given(traffic.departures_per_hour)
        document.equation(POISSON, arrivals=rates[0], departures=rates[1])
    if traffic.events:
        document.say("traffic.listed", count=len(traffic.events))
    document.say("traffic.rule", hold=fixed(lot.hold_distance, 1))
    document.end_paragraph()
    document.equation(JOIN, reaction=given(traffic.reaction_time))
    document.algorithm("traffic", STEPS)

    document.subsection("traffic_runs")
    compared, *logs = traffic_tables(study, document.lang)
    shown = document.add_table(compared), document.add_figure("traffic_times", figures.times, study)
    replanned = sum(bool(row["replans"]) for row in study.rows)
    counts = {"runs": again["runs"], "parked": again["parked"], "replanned": replanned}
    document.say("traffic.runs", *shown, **counts)
    document.say("traffic.wins", wins=again["wins"], losses=keep["wins"])
    if 0 < 20 * (differing := again["wins"] + keep["wins"]) <= again["runs"]:
        document.say("traffic.few", count=differing)
    document.end_paragraph()
    for log in logs:
        number = liveliest_run(study)
        drawn = document.add_figure("timeline", figures.timeline_of(number), study, number=number)
        document.defer(log)
        key = "traffic.only_example" if replanned == 1 else "traffic.example"
        document.say(key, drawn, number=number)
        document.end_paragraph()


def traffic_answer(document: Document, study: Study) -> list[Line]:
    """Give the sentences with the runs that parked, and the time that choosing again takes."""
    again, keep = study.summary
    found: list[Line] = [
        document.words("traffic.summary", parked=again["parked"], runs=again["runs"])
    ]
    if again["parked"] and keep["parked"]:
        means = fixed(again["time_mean"], 2), fixed(keep["time_mean"], 2)
        found.append(document.words("traffic.means", again=means[0], keep=means[1]))
    return found
