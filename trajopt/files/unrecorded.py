"""Finding an output that no manifest records: it is of format 1, or its record was lost.

Its files are known only by their names. Any of them may be the user's work, so they may be moved
aside, but never replaced or deleted.
"""

import glob
import json
from collections.abc import Collection
from pathlib import Path

_SHOWN = ("figures/*", "tables/*")
_RESULT = ("result.json", "problem.toml", "trajectory.csv", "scene.png", *_SHOWN)
PATTERNS = {  # the first is the file that tells whether the output is there
    "result": _RESULT,
    "study": ("study.json", "table.csv", "summary.csv", "trajectories/row-*.csv", *_SHOWN),
    "drive": ("drive.json", "runs.csv", "worst-run.csv", *_SHOWN, *(f"plan/{p}" for p in _RESULT)),
    "lesson": ("lesson.json", "cues.csv", "run.csv", "way-out.csv", *_SHOWN),
    "report": ("commands.txt", "report.*", "equations.tex", "made.json", "{home}.toml", *_SHOWN),
}


def unrecorded_files(folder: Path, kind: str, recorded: Collection[str]) -> list[str]:
    """Name the files of the output of this `kind` in `folder`, if the manifest does not know it."""
    patterns = PATTERNS.get(kind)
    if not patterns or patterns[0] in recorded or not _begins_an_output(folder / patterns[0]):
        return []
    home = glob.escape(folder.parent.name)
    files = [file for pattern in patterns for file in folder.glob(pattern.format(home=home))]
    names = [file.relative_to(folder).as_posix() for file in files if file.is_file()]
    return [name for name in names if name not in recorded]


def _begins_an_output(file: Path) -> bool:
    try:
        if file.suffix != ".json":
            return b"\ntrajopt report " in file.read_bytes()
        data = json.loads(file.read_bytes())
        return data["format_version"] >= 1 and ("problem" in data or "problems" in data)
    except (OSError, ValueError, LookupError, TypeError, RecursionError):
        return False
