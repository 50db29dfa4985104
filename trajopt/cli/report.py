"""`trajopt report`."""

from typing import Annotated

import typer

from trajopt.cli.app import app
from trajopt.cli.common import summaries
from trajopt.cli.common.options import Options, ProblemFile, listed, takes_options
from trajopt.cli.common.studying import StudyOptions
from trajopt.cli.common.terminal import console, exit_on_interrupt, messages
from trajopt.cli.solve import exit_status
from trajopt.files.folders import refuse_saved_input


@app.command()
@takes_options
def report(
    file: ProblemFile,
    options: StudyOptions,
    studies: Annotated[
        str,
        typer.Option(
            metavar="A,B,...",
            help="Some of costs, planners, sensitivity, region and robustness; `all` or `none`.",
        ),
    ] = "all",
) -> None:
    """Solve and study a problem, and write it up. Saved results and studies are reused.

    Writes `report.pdf`, `equations.tex`, `figures/` and `tables/` to `DIR/<file stem>/report/`.
    """
    problem, home = options.load(file)

    from trajopt.pipeline import compile_kernels
    from trajopt.report import TOPICS, write_report
    from trajopt.report.commands import Source

    refuse_saved_input(file, home)
    topics = {"all": TOPICS, "none": ()}.get(studies.strip(), listed(studies))
    with exit_on_interrupt():  # the compiler would swallow a Ctrl-C
        compile_kernels(problem.planner)
    with options.running() as keywords:
        written = write_report(
            problem,
            home,
            options.lang,
            studies=topics,
            draw=not options.no_figures,
            source=Source(file, _arguments(options)),
            running=keywords,
        )
    result = written.result
    summaries.show_status(result, problem.name)
    for topic, reason in written.skipped.items():
        messages.print(f"No study of {topic}: {reason}", soft_wrap=True)
    lines = summaries.metric_lines(result.metrics) | {"Report": str(written.pdf)}
    console.print(summaries.labelled(lines), soft_wrap=True)
    raise typer.Exit(exit_status(result))


def _arguments(options: Options) -> tuple[str, ...]:
    """The options again. Some studies refuse `--cost` and `--planner`, but all take `--set`."""
    named = {"cost": options.cost, "planner": options.planner}
    fields = [f"{name}={value}" for name, value in named.items() if value]
    words = [word for field in (*fields, *(options.fields or ())) for word in ("--set", field)]
    settings = {
        "--effort": options.effort,
        "--seed": options.seed,
        "--time-limit": options.time_limit,
    }
    for name, value in settings.items():
        words += [name, str(value)] * (value is not None)
    return (*words, *["--no-optimize"] * options.no_optimize)
