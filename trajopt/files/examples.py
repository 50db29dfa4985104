"""The example problems that ship with the package."""

from pathlib import Path


def examples() -> dict[str, Path]:
    """Give the example problem files by name, such as `parallel` or `contest/slot-10`."""
    package = Path(__file__).resolve().parents[1]
    installed = package / "problems"
    folder = installed if installed.is_dir() else package.parent / "problems"
    files = sorted(folder.rglob("*.toml"), key=lambda file: (len(file.parts), file))
    return {file.relative_to(folder).with_suffix("").as_posix(): file for file in files}
