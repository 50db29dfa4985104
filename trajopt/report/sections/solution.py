"""What one problem's solve found."""

import math
from collections.abc import Iterator
from itertools import groupby

from trajopt.figures import FIGURES
from trajopt.markup.table import Table
from trajopt.markup.text import Line, fixed, given, joined, rounded
from trajopt.quantities import quantity, speed_text
from trajopt.report.document import Document
from trajopt.report.reading import Move, binding_shares, moves_of, seconds_at_rest, slots_used
from trajopt.report.sections.choice import present_choice
from trajopt.result import Result
from trajopt.room import NAMELESS
from trajopt.tables.motion import round_step, trajectory_table
from trajopt.tables.results import cost_parts, term_name, total_cost
from trajopt.verification import closest_approach
from trajopt.wording import say, shown_name, worded

EXCERPT_STEPS = 20
NOTABLE = 0.05  # of the time, for a limit that is named
STRAIGHT = 5.0  # °; a move that turns the vehicle by less keeps its heading
MOST_MOVES = 4  # that are told one by one
ONE_TERM = 0.99  # a cost that is so nearly one term needs no table


def present_solution(
    document: Document, result: Result, tables: dict[str, Table], all_signals: bool = True
) -> None:
    """Write the answer, and then why it is as it is."""
    if result.ranking:
        present_choice(document, result, tables["ranking"])
        document.subsection("trajectory")
    if result.obstruction is not None:
        document.say("obstruction.proved", reason=result.obstruction.describe(document.lang))
        document.figure("obstruction", FIGURES["search"], result)
    elif result.message or result.trajectory is None:
        key, planner = how_solved(result, document.lang)
        document.say(key, planner=planner)
        if result.problem.optimize or result.trajectory is None:  # or the status has said it all
            document.say("solution.message", message=result.message)
        if result.trajectory is None:
            document.figure("failure", FIGURES["path"], result)
    if result.trajectory is not None:
        _path(document, result, tables)
        if result.metrics["length"]:
            _why(document, result, tables, all_signals)
    document.end_paragraph()


def how_solved(result: Result, lang: str) -> tuple[str, str]:
    """Give the wording's key for how the result came about, and the planner's name."""
    status: str = result.status
    chosen = [candidate.origin for candidate in result.candidates if candidate.outcome == "chosen"]
    if result.problem.moves:
        status = "moves" if result.trajectory else "moves_rejected"
    elif result.trajectory and result.search is None:
        status = "parked"
    elif status == "verified" and chosen == ["given"]:
        status = "given"
    return f"status.{status}", say(f"planner.{result.problem.planner}", lang)


def answer(document: Document, result: Result) -> Line:
    """Give the sentence with the time, the length and the gear changes of a trajectory."""
    metrics = result.metrics
    count = int(metrics["gear_changes"] or 0)
    gears = "no_change" if not count else "one_change" if count == 1 else "changes"
    return document.words(
        "solution.parks" if result.scenario.goal.slots else "solution.arrives",
        time=rounded(metrics["time"]),
        length=rounded(metrics["length"]),
        changes=document.words(f"solution.{gears}", count=count),
    )


def clearances(result: Result) -> dict[str, Line]:
    """Give the least clearance and the one required there, for a sentence."""
    assert result.verdict is not None
    return {
        "least": rounded(result.metrics["clearance"]),
        "wanted": given(result.verdict["clearance"].limit),
    }


def _path(document: Document, result: Result, tables: dict[str, Table]) -> None:
    assert result.trajectory is not None
    scenario, trajectory = result.scenario, result.trajectory
    if moves := moves_of(scenario, trajectory):
        document.put(answer(document, result))
    else:
        document.say("status.parked")
    if figure := document.add_figure("path", FIGURES["path"], result):
        document.say("figure.path.lead", ref=figure)
    told = list(_told(document, moves))
    if told:
        document.say("found.moves", moves=joined(told, say("report.found.then", document.lang)))
        (document.defer if moves[1:] else document.file_table)(tables["phases"])
    if borrowed := slots_used(scenario, trajectory):
        document.say("found.borrows", slots=document.listed(borrowed))
    if nearest := closest_approach(scenario, trajectory):
        name = shown_name(worded(nearest.name, document.lang), document.lang)
        is_named = not NAMELESS.fullmatch(nearest.name)
        place = {"x": fixed(nearest.on_solid[0], 1), "y": fixed(nearest.on_solid[1], 1)}
        thing = name if is_named else document.words("found.an_obstacle")
        key = "found.tightest" if nearest.time else "found.tightest_at_start"
        document.say(key, time=fixed(nearest.time, 2), name=thing, **place, **clearances(result))
    if (waited := seconds_at_rest(scenario, trajectory)) >= NOTABLE * trajectory.duration > 0:
        document.say("found.waits", seconds=fixed(waited, 1))
    if scenario.movers:
        document.figure("snapshots", FIGURES["snapshots"], result)
    document.end_paragraph()


def _told(document: Document, moves: list[Move]) -> Iterator[Line]:
    """Of many moves, only the longest are told one by one. Those between them are summed."""
    count = len(moves) if len(moves) <= MOST_MOVES else MOST_MOVES // 2
    longest = sorted(moves, key=lambda move: -move.length)[:count]
    for is_long, group in groupby(moves, longest.__contains__):
        if len(some := list(group)) == 1 or is_long:
            yield from (_move(document, move) for move in some)
        else:
            length = rounded(sum(move.length for move in some), 3)
            yield document.words("found.shuffles", count=len(some), length=length)


def _move(document: Document, move: Move) -> Line:
    side = "straight" if abs(move.turn) < STRAIGHT else "left" if move.turn > 0 else "right"
    turn = document.words(f"found.turn.{side}", angle=fixed(abs(move.turn), 0))
    key = "found.forward" if move.gear > 0 else "found.reverse"
    return document.words(key, length=rounded(move.length, 3), turn=turn)


def _why(document: Document, result: Result, tables: dict[str, Table], all_signals: bool) -> None:
    """Write which limits bind, what the cost is made of, and how near the bound it is."""
    assert result.trajectory is not None
    scenario, trajectory, lang = result.scenario, result.trajectory, document.lang
    shares, name = binding_shares(scenario, trajectory), "all-signals" if all_signals else "signals"
    total, figure = shares.pop("any"), document.add_figure(name, FIGURES[name], result)
    bound = [
        document.words(
            "found.binds",
            name=quantity(f"signal.{signal}", lang).name.lower(),
            share=fixed(100 * share, 0),
        )
        for signal, share in sorted(shares.items(), key=lambda pair: -pair[1])
        if share >= NOTABLE
    ]
    if bound:
        document.say(
            "found.limits", figure, total=fixed(100 * total, 0), each=document.listed(bound)
        )
    else:
        document.say("found.no_limit", figure, share=given(100 * NOTABLE))
    document.say(
        "found.peaks",
        speed=speed_text(scenario.car, result.metrics["peak_speed"] or 0, "#.3g"),
        steering=fixed(math.degrees(result.metrics["peak_steering"] or 0), 1),
        lock=fixed(math.degrees(scenario.car.max_steering), 1),
    )
    step = round_step(trajectory.duration, EXCERPT_STEPS)
    document.defer(tables["trajectory"], trajectory_table(scenario.car, trajectory, lang, step))
    parts, cost = cost_parts(result), total_cost(result)
    first, *others = sorted(parts, key=lambda term: -parts[term])
    if not cost or parts[first] >= ONE_TERM * cost:
        document.file_table(tables["cost"])
        document.say("found.one_term", cost=rounded(cost), term=term_name(first, lang).lower())
    else:
        document.defer(tables["cost"])
        named = {
            "term": term_name(first, lang).lower(),
            "second": term_name(others[0], lang).lower(),
        }
        split = {
            "share": fixed(100 * parts[first] / cost, 1),
            "next": fixed(100 * parts[others[0]] / cost, 1),
        }
        document.say("found.cost", cost=rounded(cost), **named, **split)
    if found := result.gap:
        key = "found.wide_gap" if found.is_wide else "found.gap"
        document.say(key, bound=rounded(found.bound), percent=fixed(found.percent, 1))
        if result.ranking:
            document.say("found.bound_of_all")


def present_effort(document: Document, result: Result, number: int | None) -> None:
    """Write how much work one solve took, with a picture of its search."""
    if number:
        document.say("summary.example", case=document.cases([number]))
    document.say("found.seconds", seconds=fixed(result.seconds["total"], 2))
    counts = dict.fromkeys(("search", "optimize", "banded", "ipopt"), 0) | result.iterations
    explored = document.add_figure("search", FIGURES["search"], result, close=True)
    key = "effort_both" if counts["banded"] else "effort_ipopt" if counts["ipopt"] else "effort"
    document.say(f"found.{key if counts['optimize'] else 'search'}", explored, **counts)
    if result.ranking:
        document.say("solution.all_slots")
    if result.status == "verified" and result.path is not None:
        before, after = rounded(result.path.length), rounded(result.metrics["length"])
        document.say("found.warm_start", before=before, after=after)
    if final := result.optimizer and result.optimizer.final:
        sizes = {name: getattr(final, name) for name in ("intervals", "variables", "constraints")}
        key = "found.final" if final.solved else "found.final_failed"
        document.say(key, iterations=final.iterations, status=final.status, **sizes)
