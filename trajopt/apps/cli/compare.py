"""`trajopt compare`."""

from typing import Annotated

import typer

from trajopt import studies
from trajopt.apps.cli.app import app
from trajopt.apps.cli.common.options import ProblemFiles, listed, parse_cost, takes_options
from trajopt.apps.cli.common.studying import StudyOptions, present
from trajopt.files.folders import refuse_shared_folders
from trajopt.wording import Message, bad_input

ALL = "all"


@app.command()
@takes_options
def compare(
    files: ProblemFiles,
    options: StudyOptions,
    costs: Annotated[
        list[str] | None, typer.Option(metavar="A,B,...", help="help.compare.costs")
    ] = None,
    pareto: Annotated[
        str | None, typer.Option(metavar="TERM,TERM", help="help.compare.pareto")
    ] = None,
    points: Annotated[int | None, typer.Option(metavar="N", help="help.compare.points")] = None,
    planners: Annotated[
        str | None, typer.Option(metavar="A,B,...", help="help.compare.planners")
    ] = None,
    seeds: Annotated[int | None, typer.Option(metavar="N", help="help.compare.seeds")] = None,
) -> None:
    """Compare cost functions or planners, or trace the trade-off between two cost terms."""
    if seeds is not None and planners is None:
        raise bad_input("cli.seeds_need_planners", "--seeds")
    if points is not None and pareto is None:
        raise bad_input("cli.points_need_pareto", "--points")
    if planners is not None and (costs or pareto is not None):
        raise bad_input("cli.planners_alone", "--planners")
    if planners is not None and options.planner:
        raise bad_input("cli.planner_named", "--planner")
    if options.cost and (costs or pareto is not None):
        raise bad_input("cli.study_chooses_costs", "--cost")
    terms = None if pareto is None else listed(pareto)
    if terms is not None and len(terms) != 2:
        raise bad_input("cli.not_two_terms", "--pareto", pareto=repr(pareto))
    chosen = _costs(costs) if costs else None
    refuse_shared_folders(options.output, files)
    loaded = [options.load(file) for file in files]

    from trajopt.studies.planners import check_comparison, pooled

    names = None if planners is None or planners == ALL else listed(planners)
    seeds = 10 if seeds is None else seeds
    if planners is not None:
        check_comparison([problem for problem, _ in loaded], names, seeds)
    finished = []
    with studies.keep_workers():
        for problem, home in loaded:
            if planners is not None:
                folder = home / studies.folder_name("planners")
                study = options.run(folder, studies.compare_planners, problem, names, seeds)
                finished.append(study)
            elif costs or terms is None:
                options.run(home / studies.folder_name("costs"), studies.compare, problem, chosen)
            if terms is not None:
                folder = home / studies.folder_name("pareto", terms)
                count = 9 if points is None else points
                options.run(folder, studies.pareto, problem, *terms, count)
    if len(finished) > 1:
        study, folder = pooled(finished), options.output / studies.folder_name("planners")
        studies.save_study(study, folder)
        present(study, folder, options, Message("cli.all_problems", count=len(files)))


def _costs(texts: list[str]) -> list[str | dict[str, float]] | None:
    if texts == [ALL]:
        return None
    costs = []
    for text in texts:
        parts = listed(text)
        # With --cost, `time=1,steering=2` is one cost, and it must not become two here.
        if sum(part.count("=") == 1 for part in parts) > 1:
            raise bad_input("cli.costs_ambiguous", "--costs", text=repr(text))
        costs += [parse_cost(part) for part in parts]
    return costs
