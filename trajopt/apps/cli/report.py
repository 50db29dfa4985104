"""`trajopt report`."""

from collections.abc import Collection
from typing import Annotated

import typer

from trajopt.apps.cli.app import app
from trajopt.apps.cli.common import summaries
from trajopt.apps.cli.common.options import CommonOptions, ProblemFiles, listed, takes_options
from trajopt.apps.cli.common.studying import StudyOptions
from trajopt.apps.cli.common.terminal import console, exit_on_interrupt, messages
from trajopt.apps.cli.solve import exit_status
from trajopt.files.folders import output_folder, refuse_saved_input, refuse_shared_folders
from trajopt.wording import Message


@app.command()
@takes_options
def report(
    files: ProblemFiles,
    options: StudyOptions,
    studies: Annotated[str, typer.Option(metavar="A,B,...", help="help.report.studies")] = "all",
    studied: Annotated[str, typer.Option(metavar="A,B,...", help="help.report.studied")] = "",
) -> None:
    """Solve and study problems, and write them up as one paper. Saved results are reused."""
    from trajopt.files.problems import is_outline
    from trajopt.pipeline import compile_for
    from trajopt.report import TOPICS, load_paper, write_report
    from trajopt.report.commands import Source

    refuse_shared_folders(options.output, files)
    paper = (
        load_paper(files[0], options.overrides) if not files[1:] and is_outline(files[0]) else None
    )
    problems = paper.problems if paper else {file: options.load(file)[0] for file in files}
    homes = {file: output_folder(options.output, file) for file in problems}
    for file, home in homes.items():
        refuse_saved_input(file, home)
    named, first = {homes[file].name: each for file, each in problems.items()}, next(iter(problems))
    with exit_on_interrupt():  # the compiler would swallow a Ctrl-C
        compile_for(problems[first])
    with options.running() as keywords:
        written = write_report(
            paper or (named if files[1:] else problems[first]),
            options.output if paper or files[1:] else homes[first],
            options.lang,
            studies={"all": TOPICS, "none": ()}.get(studies.strip(), listed(studies)),
            studied=(list(named) if studied == "all" else _names(studied, named)) or None,
            draw=not options.no_figures,
            source=[Source(file, _arguments(options)) for file in files],
            running=keywords,
            on_step=lambda folder: messages.print(
                Message("cli.working", folder=folder), soft_wrap=True
            ),
        )
    for topic, reason in written.skipped.items():
        messages.print(Message("cli.no_study", topic=topic, reason=reason), soft_wrap=True)
    for result in written.results:
        summaries.show_status(result, result.problem.name)
        lines = summaries.metric_lines(result.metrics)
        if result is written.results[-1]:
            lines |= {
                Message("cli.report"): str(written.pdf),
                Message("cli.to_edit"): Message("cli.editable_files"),
            }
        console.print(summaries.labelled(lines), soft_wrap=True)
    raise typer.Exit(max(map(exit_status, written.results)))


def _names(text: str, stems: Collection[str]) -> list[str]:
    """The stems in a list. `listed` normalizes what is typed, so they are compared in that form."""
    typed = {",".join(listed(stem)): stem for stem in stems}
    return [typed.get(name, name) for name in listed(text)]


def _arguments(options: CommonOptions) -> tuple[str, ...]:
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
