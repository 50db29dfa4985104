"""The example problems that ship with the package."""

from pathlib import Path

OUTLINE = "paper"  # the stem of each shipped outline


def examples() -> dict[str, Path]:
    """Give the example problem files by name, such as `parallel` or `contest/slot-10`."""
    return {name: file for name, file in shipped_files().items() if file.stem != OUTLINE}


def shipped_files() -> dict[str, Path]:
    """Give the example problems, and the outlines of papers on them."""
    package = Path(__file__).resolve().parents[1]
    installed = package / "problems"
    folder = installed if installed.is_dir() else package.parent / "problems"
    files = sorted(folder.rglob("*.toml"), key=lambda file: (len(file.parts), file))
    return {file.relative_to(folder).with_suffix("").as_posix(): file for file in files}
