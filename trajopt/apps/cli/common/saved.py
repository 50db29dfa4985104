"""Reading whatever a solve, study, drive or lesson saved in a folder."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from trajopt.files.results import RESULT, load_result
from trajopt.files.simulations import DRIVE, LESSON, load_drive, load_lesson
from trajopt.files.swap import recover
from trajopt.studies.files import STUDY, load_study
from trajopt.wording import Message, bad_input

READERS: dict[str, Callable[[Path], Any]] = {
    RESULT: load_result,
    STUDY: load_study,
    DRIVE: load_drive,
    LESSON: load_lesson,
}


def load_saved(saved: Path) -> tuple[Path, Any]:
    """Give the folder and what is saved in it. `saved` may also be a JSON or CSV file there."""
    recover(saved.parent if saved.suffix in (".json", ".csv") else saved)
    if saved.name in READERS and saved.is_file():
        return saved.parent, READERS[saved.name](saved.parent)
    folder = saved.parent if saved.suffix == ".csv" and saved.is_file() else saved
    for name, read in READERS.items():
        if (folder / name).is_file():
            return folder, read(folder)
    fault = Message("cli.holds_no_saved") if saved.is_dir() else Message("cli.not_folder_results")
    raise bad_input(
        "cli.give_folder",
        fault=fault,
        path=Path("results", saved.stem if saved.is_file() else "parallel"),
        file=saved,
    )
