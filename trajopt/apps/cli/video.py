"""`trajopt video`."""

from pathlib import Path

import typer

from trajopt.apps.cli.app import app
from trajopt.apps.cli.common.exits import NOT_VERIFIED
from trajopt.apps.cli.common.options import LangOption, OutputOption, ProblemFile
from trajopt.apps.cli.common.terminal import console, exit_on_interrupt
from trajopt.errors import ProblemError
from trajopt.files.folders import output_folder
from trajopt.wording import say


@app.command()
def video(
    file: ProblemFile, output: OutputOption = Path("results"), lang: LangOption = "en"
) -> None:
    """Compare the drive that you marked on a video, in `trajopt edit`, with the optimal one."""
    from trajopt.apps.footage.comparison import compared, remarks, save_comparison
    from trajopt.apps.footage.fitting import fit_drive
    from trajopt.apps.footage.marks import folder_of, load_marks
    from trajopt.files.problems import load
    from trajopt.pipeline import solve

    problem, pictures = load(file), folder_of(file)
    if (marks := load_marks(pictures)) is None:
        raise ProblemError(say("footage.no_marks", lang, folder=pictures))
    with exit_on_interrupt():
        fit, result = fit_drive(problem.scenario.car, marks, lang), solve(problem)
        folder = save_comparison(result, marks, fit, pictures, output_folder(output, file), lang)
    for name, real, optimal in compared(problem.scenario, fit, result.trajectory, lang):
        console.print(say("footage.line", lang, name=name, real=real, optimal=optimal))
    for line in filter(None, (remarks(fit, result.trajectory, lang), result.message, str(folder))):
        console.print(line, soft_wrap=True)
    raise typer.Exit(NOT_VERIFIED if result.trajectory is None else 0)
