"""What an output was made from, as one digest. Two outputs with the same digest are alike."""

import hashlib
import json
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from trajopt.problem.problem import Problem

# These packages only present numbers, so a change to a figure makes no study run again.
_PRESENTATION = {"apps", "figures", "markup", "report", "tables", "wording"}


def provenance(problem: "Problem", **options: object) -> str:
    """Give the digest of a problem, any `options` that also decide the output, and our code.

    The options are plain data. One that is empty counts as not given.
    """
    given = {name: value for name, value in options.items() if value}
    return digest_of([problem.to_data(), given, code_digest()])


def digest_of(data: object) -> str:
    """Give a short hash of plain data."""
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()[:24]


@cache
def code_digest() -> str:
    """Hash the source itself, as an installation from git changes without a new version number."""
    package = Path(__file__).parents[1]
    sources = {
        name.as_posix(): file.read_text(encoding="utf-8")
        for file in package.rglob("*.py")
        if (name := file.relative_to(package)).parts[0] not in _PRESENTATION
    }
    return digest_of([sources, version("casadi")])
