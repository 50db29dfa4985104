"""The tables of a result, a study or a drive, and their files."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TypeAlias

from trajopt.files.outputs import add_to_output
from trajopt.markup.characters import with_characters
from trajopt.markup.latex import latex_document, to_latex
from trajopt.markup.plain_formats import to_csv, to_markdown
from trajopt.markup.table import Table
from trajopt.markup.word import to_docx
from trajopt.markup.workbook import to_xlsx
from trajopt.result import Result
from trajopt.simulation.driving.tracking.drives import Drive
from trajopt.studies.study import Study
from trajopt.tables.drives import drive_tables
from trajopt.tables.results import result_tables
from trajopt.tables.studies import study_tables
from trajopt.wording import bad_input

Subject: TypeAlias = Result | Study | Drive
TABLES = "tables/"


def make_tables(subject: Subject, lang: str = "en", step: float | None = None) -> dict[str, Table]:
    """Give the tables of a result, study or drive, by name. See `save_tables` for the rest."""
    if isinstance(subject, Result):
        tables = result_tables(subject, lang, step)
    elif step is not None:
        raise bad_input("output.step_not_for_this", "step")
    elif isinstance(subject, Study):
        tables = study_tables(subject, lang)
    else:
        tables = drive_tables([subject], lang)
    return {table.name: table for table in tables}


def save_tables(
    subject: Subject,
    folder: str | os.PathLike[str],
    lang: str = "en",
    step: float | None = None,
) -> list[Path]:
    """Write the tables of a result, study or drive as CSV, Markdown, LaTeX, Word and Excel.

    Args:
        folder: The tables replace those in its sub-folder `tables`.
        lang: "en" or "zh".
        step: Seconds between the rows of a result's trajectory; by default 0.1.

    Returns:
        The files that were written.

    Raises:
        ProblemError: `lang` or `step` is invalid.
        WriteError: A write fails, or the folder holds another result than this one.
    """
    tables = list(make_tables(subject, lang, step).values())
    kind = {Result: "result", Study: "study", Drive: "drive"}[type(subject)]
    return add_to_output(Path(folder), kind, table_contents(tables), subject.provenance, TABLES)


def table_contents(tables: Sequence[Table]) -> dict[str, bytes]:
    """Give the files of these tables in every format, by their names in an output's folder."""
    sources = {f"{table.name}.tex": to_latex(table) for table in tables}
    contents = with_characters("tables.tex", latex_document(tables), *sources.values())
    contents |= {name: source.encode() for name, source in sources.items()}
    contents["tables.docx"] = to_docx(tables)
    contents["tables.xlsx"] = to_xlsx(tables)
    for table in tables:
        contents[f"{table.name}.csv"] = to_csv(table).encode("utf-8-sig")  # the mark is for Excel
        contents[f"{table.name}.md"] = to_markdown(table).encode()
    return {TABLES + name: content for name, content in contents.items()}
