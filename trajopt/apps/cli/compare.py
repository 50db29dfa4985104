"""`trajopt compare`."""

from typing import Annotated

import typer

from trajopt import studies
from trajopt.apps.cli.app import app
from trajopt.apps.cli.common.options import ProblemFiles, listed, parse_cost, takes_options
from trajopt.apps.cli.common.studying import StudyOptions, present
from trajopt.errors import ProblemError
from trajopt.files.folders import refuse_shared_folders

ALL = "all"


@app.command()
@takes_options
def compare(
    files: ProblemFiles,
    options: StudyOptions,
    costs: Annotated[
        list[str] | None,
        typer.Option(
            metavar="A,B,...",
            help="Presets, or weights joined by `+`: `min-time,time=1+steering=2`. "
            "By default, all presets but `tpcap`.",
        ),
    ] = None,
    pareto: Annotated[
        str | None, typer.Option(metavar="TERM,TERM", help="Trace the trade-off of two terms.")
    ] = None,
    points: Annotated[
        int | None, typer.Option(metavar="N", help="Points on the trade-off. By default 9.")
    ] = None,
    planners: Annotated[
        str | None, typer.Option(metavar="A,B,...", help="Compare these planners, or `all`.")
    ] = None,
    seeds: Annotated[
        int | None, typer.Option(metavar="N", help="Runs of each planner. By default 10.")
    ] = None,
) -> None:
    """Compare cost functions or planners, or trace the trade-off between two cost terms.

    Writes `table.csv` and `figures/` to `compare-costs`, `compare-planners` or
    `pareto-<terms>` under `DIR/<file stem>/`.
    """
    if seeds is not None and planners is None:
        raise ProblemError("--seeds: is for comparing planners. Add --planners all, or name some.")
    if points is not None and pareto is None:
        raise ProblemError("--points: is for a trade-off. Add --pareto, as in time,steering.")
    if planners is not None and (costs or pareto is not None):
        raise ProblemError("--planners: is a study of its own. Run --costs or --pareto apart.")
    if planners is not None and options.planner:
        raise ProblemError("--planner: --planners already names them. Leave it out.")
    if options.cost and (costs or pareto is not None):
        raise ProblemError("--cost: this study chooses the costs itself. Leave it out.")
    terms = None if pareto is None else listed(pareto)
    if terms is not None and len(terms) != 2:
        raise ProblemError(f"--pareto: {pareto!r} is not two terms. Write it as time,steering.")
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
        present(study, folder, options, f"All {len(files)} problems")


def _costs(texts: list[str]) -> list[str | dict[str, float]] | None:
    if texts == [ALL]:
        return None
    costs = []
    for text in texts:
        parts = listed(text)
        # With --cost, `time=1,steering=2` is one cost, and it must not become two here.
        if sum(part.count("=") == 1 for part in parts) > 1:
            raise ProblemError(
                f"--costs: {text!r} may be one cost or several. Join the weights of one cost "
                "with +, as in time=1+steering=2, or give --costs once for each."
            )
        costs += [parse_cost(part) for part in parts]
    return costs
