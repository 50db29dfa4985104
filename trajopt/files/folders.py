"""Where each problem's outputs go, and that they never land on an input."""

import unicodedata
from collections.abc import Sequence
from pathlib import Path

from trajopt.wording import bad_input


def output_folder(root: Path, problem_file: Path) -> Path:
    """Give `root/<stem>`, without the trailing dots and spaces that Windows would drop."""
    return root / (problem_file.stem.rstrip(". ") or "problem")


def refuse_shared_folders(root: Path, problem_files: Sequence[Path]) -> None:
    """Refuse two inputs with one stem. Letter case does not count, as on Windows and macOS."""
    owners: dict[str, Path] = {}
    for file in problem_files:
        folder = output_folder(root, file)
        key = unicodedata.normalize("NFC", folder.name).casefold()
        if key in owners:
            raise bad_input("files.shared_folder", first=owners[key], second=file, folder=folder)
        owners[key] = file


def refuse_saved_input(problem_file: Path, folder: Path) -> None:
    """Refuse a problem that reads the `problem.toml` which a result in `folder` would replace."""
    from trajopt.files.problems import source_files

    saved = folder / "problem.toml"
    for file in source_files(problem_file) if saved.is_file() else ():
        if file.resolve() == saved.resolve():
            raise bad_input("files.results_overwrite_input", file=file)
