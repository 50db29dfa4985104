"""Where each problem's outputs go, and that they never land on an input."""

import unicodedata
from collections.abc import Iterable, Sequence
from pathlib import Path

from trajopt.errors import ProblemError


def output_folder(root: Path, problem_file: Path) -> Path:
    """`root/<stem>`. Windows drops a folder's trailing dots and spaces, so they go everywhere."""
    return root / (problem_file.stem.rstrip(". ") or "problem")


def refuse_shared_folders(root: Path, problem_files: Sequence[Path]) -> None:
    """Refuse two inputs with one stem. Letter case does not count, as on Windows and macOS."""
    owners: dict[str, Path] = {}
    for file in problem_files:
        folder = output_folder(root, file)
        key = unicodedata.normalize("NFC", folder.name).casefold()
        if key in owners:
            raise ProblemError(
                f"{owners[key]} and {file} would both write to {folder}. "
                "Rename one, or run them separately with different -o folders."
            )
        owners[key] = file


def refuse_overwriting(inputs: Iterable[Path], outputs: Iterable[Path]) -> None:
    """Refuse if an output is one of the inputs, under any spelling of its path."""
    existing = {_identity(file) for file in outputs} - {None}
    for file in inputs:
        if _identity(file) in existing:
            raise ProblemError(
                f"{file}: the results would overwrite this input. "
                "Choose another output folder with -o."
            )


def _identity(file: Path) -> tuple[int, int | Path] | None:
    try:
        status = file.stat()
    except OSError:
        return None
    return status.st_dev, status.st_ino or file.resolve()  # some network drives number no files
