"""The files of the tables that are made from a saved folder, so that they can go with it."""

from collections.abc import Iterable
from pathlib import Path

from trajopt.wording import catalogue

TABLES = "tables"
WORD, LATEX = "tables.docx", "tables.tex"
SUFFIXES = (".csv", ".md", ".tex")


def table_files(folder: Path, more_names: Iterable[str] = ()) -> list[Path]:
    """Every table that `folder` may have. Going by name spares the user's own files."""
    keys = (key.split(".") for key in catalogue("en"))
    names = [key[1] for key in keys if key[0] == "table" and key[2:] == ["caption"]]
    files = (name + suffix for name in (*names, *more_names) for suffix in SUFFIXES)
    return [folder / TABLES / file for file in (WORD, LATEX, *files)]
