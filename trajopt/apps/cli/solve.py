"""`trajopt solve`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from trajopt.apps.cli.app import app
from trajopt.apps.cli.common import summaries
from trajopt.apps.cli.common.exits import BAD_INPUT, NOT_VERIFIED
from trajopt.apps.cli.common.options import CommonOptions, ProblemFiles, takes_options
from trajopt.apps.cli.common.terminal import (
    console,
    exit_on_interrupt,
    following,
    messages,
    progress_bar,
    show_error,
)
from trajopt.core.threads import MAX_THREADS
from trajopt.errors import ProblemError
from trajopt.files.folders import output_folder, refuse_saved_input, refuse_shared_folders
from trajopt.wording import Message, join

if TYPE_CHECKING:
    from trajopt.problem.problem import Problem
    from trajopt.result import Result

Threads = Annotated[
    int | None,
    typer.Option(
        help="help.solve.threads",
        metavar="N",
        min=1,
        max=MAX_THREADS,
        rich_help_panel="help.panel.solving",
    ),
]


@app.command()
@takes_options
def solve(files: ProblemFiles, options: CommonOptions, threads: Threads = None) -> None:
    """Find the best trajectory for each problem, verify it and draw it."""
    with exit_on_interrupt():
        refuse_shared_folders(options.output, files)
        _ = options.overrides  # a mistyped option is one error, not one for each file
        problems = {file: _load(file, options) for file in files}
        if all(problem is None for problem in problems.values()):
            raise typer.Exit(BAD_INPUT)

        rows, status, result = [], 0, None
        with progress_bar() as bar:
            task = bar.add_task("", total=len(files) if len(files) > 1 else None)
            for file, problem in problems.items():
                bar.update(task, description=Message("cli.solving", name=file.name))
                result = None if problem is None else _solve(file, problem, options, threads)
                status = max(status, exit_status(result))
                rows.append(summaries.batch_row(file.stem, result))
                if len(files) > 1 and result is not None and result.message:
                    messages.print(join([str(file), result.message], "colon"), soft_wrap=True)
                bar.advance(task)

        if len(files) > 1:
            console.print(summaries.batch_table(rows))
            console.print(Message("cli.files_under", output=options.output), soft_wrap=True)
        elif result is not None:
            _show(files[0], result, options)
    raise typer.Exit(status)


def _load(file: Path, options: CommonOptions) -> "Problem | None":
    try:
        return options.load(file)[0]
    except ProblemError as error:
        show_error(error)
    try:
        _retire_result(file, output_folder(options.output, file))
    except ProblemError as error:
        show_error(error)
    return None


def _retire_result(file: Path, folder: Path) -> None:
    """If the file itself is now invalid, its old result must not pass for the answer to it."""
    from trajopt.files.outputs import set_aside
    from trajopt.files.problems import load

    try:
        load(file)
    except ProblemError:
        if file.is_file() and not file.resolve().is_relative_to(folder.resolve()):
            set_aside(folder, "result")
            set_aside(folder / "report", "report")


def _solve(
    file: Path, problem: "Problem", options: CommonOptions, threads: int | None
) -> "Result | None":
    from trajopt.files.documents import saved_provenance
    from trajopt.files.outputs import check_free, set_aside
    from trajopt.files.results import PROBLEM, RESULT, TRAJECTORY, save

    folder = output_folder(options.output, file)
    try:
        refuse_saved_input(file, folder)
        check_free(folder, "result", (TRAJECTORY, RESULT, PROBLEM))
        result, figures = _run_stages(file, problem, threads), {}
        if not options.no_figures:
            from trajopt.figures import solve_figures

            figures = solve_figures(result, options.lang)
        changed = saved_provenance(folder / RESULT) != result.provenance
        save(result, folder, figures)
        if changed:
            set_aside(folder / "report", "report")  # it describes the earlier result
    except ProblemError as error:
        show_error(error)
        return None
    return result


def _run_stages(file: Path, problem: "Problem", threads: int | None) -> "Result":
    from trajopt.pipeline import solve

    try:
        return solve(problem, progress=following(file.name), threads=threads)
    except ProblemError as error:
        raise ProblemError(error.issues, file=file) from None


def exit_status(result: "Result | None") -> int:
    """Give the command's exit status for a result; `None` stands for bad input."""
    if result is None:
        return BAD_INPUT
    as_asked = result.status == "unoptimized" and not result.problem.optimize
    return 0 if result.status == "verified" or as_asked else NOT_VERIFIED


def _show(file: Path, result: "Result", options: CommonOptions) -> None:
    summaries.show_status(result, result.problem.name or file.stem)
    lines = summaries.result_lines(result) | {
        Message("cli.files"): str(output_folder(options.output, file))
    }
    console.print(summaries.labelled(lines), soft_wrap=True)
    if result.verdict is not None and not result.verdict.passed:
        console.print("", summaries.check_table(result.scenario.car, result.verdict.failures))
    if result.ranking:
        console.print("", summaries.ranking_table(result.ranking))
