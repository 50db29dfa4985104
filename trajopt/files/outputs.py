"""The one way to save. An output is the set of files of one solve, study, drive, lesson or report.

A folder's manifest records the files of its outputs, each with a checksum. Only a file that is
recorded there, and still has that checksum, is ever replaced or deleted. The only others that are
moved are those of an output with no record, which go to `outdated/`.
"""

import logging
import os
from collections.abc import Collection, Iterable, Mapping
from contextlib import nullcontext
from pathlib import Path

from pydantic import BaseModel, Field, ValidationError

from trajopt.errors import WriteError
from trajopt.files.atomic import explained, retried, uninterrupted
from trajopt.files.documents import FORMAT_VERSION, saved_provenance
from trajopt.files.swap import STATE, checksum, file_checksum, is_inside, locked, swap
from trajopt.files.unrecorded import unrecorded_files
from trajopt.wording import Message, term

MANIFEST = f"{STATE}/manifest"
OUTDATED = "outdated"
PLAN = "plan"  # the sub-folder of a drive that holds its plan, as a result

log = logging.getLogger("trajopt.saving")


class Output(BaseModel):
    """The record of an output: each file's checksum, and a `quality` that is 0 for a failure.

    It is `extended` once figures, tables or exports have been added to it.
    """

    provenance: str = ""
    quality: int = 1
    extended: bool = False
    files: dict[str, str] = {}
    unrecorded: list[str] = Field(default=[], exclude=True)  # found by name, at each reading


class Manifest(BaseModel):
    """The record of a folder's outputs, by kind: result, study, drive, lesson, report or check."""

    format_version: int = FORMAT_VERSION
    outputs: dict[str, Output] = {}


def save_output(
    folder: Path,
    kind: str,
    contents: Mapping[str, bytes],
    provenance: str = "",
    quality: int = 1,
    absent: Iterable[str] = (),
    essence: Collection[str] = (),
) -> None:
    """Replace the output of this `kind` in `folder` by `contents`, whose keys are file names.

    If the files in `essence` are unchanged, whatever else was made of the old output stays.
    Otherwise the old output moves to a sub-folder, unless nothing would be lost: it is a failure
    with nothing added, or `contents` makes each of its files again, as well and from the same
    `provenance`. The names in `absent` must not exist afterwards.
    Raises `WriteError`, with nothing changed, if a write fails or a user's file is in the way.
    """
    names = [*contents, *absent]
    if not (folder / STATE).exists():
        check_free(folder, kind, names)  # so that a refusal leaves no trace in a user's folder
    with locked(folder):
        manifest = _read_manifest(folder, kind)
        _refuse_others(folder, manifest, names)
        old = manifest.outputs[kind]
        new = manifest.outputs[kind] = Output(provenance=provenance, quality=quality)
        extras = {name: value for name, value in old.files.items() if name not in names}
        is_same = all(n in contents and old.files.get(n) == checksum(contents[n]) for n in essence)
        if old.unrecorded:
            keep = True
        elif essence and is_same and quality >= old.quality:
            new.files, new.extended, keep = extras, old.extended, False
            old = Output(files={n: value for n, value in old.files.items() if n not in extras})
        elif old.quality:
            is_remade = provenance and provenance == old.provenance and quality >= old.quality
            keep = bool(extras) or not is_remade
        else:
            keep = bool(extras) and old.extended
        _commit(folder, manifest, kind, contents, old, keep)


def add_to_output(
    folder: Path, kind: str, contents: Mapping[str, bytes], provenance: str, replacing: str = ""
) -> list[Path]:
    """Add figures or tables to the output of this `kind`, so that they go when it goes.

    `provenance` is that of the data they show. The output's files whose names begin with
    `replacing` are deleted. Gives the files, or raises `WriteError` as `save_output` does.
    """
    if folder.name == PLAN and kind == "result" and (folder.parent / "drive.json").is_file():
        contents = {f"{PLAN}/{name}": content for name, content in contents.items()}
        folder, kind, replacing = folder.parent, "drive", replacing and f"{PLAN}/{replacing}"
        provenance = saved_provenance(folder / "drive.json")
    with locked(folder):
        manifest = _read_manifest(folder, kind)
        _refuse_others(folder, manifest, contents)
        output = manifest.outputs[kind]
        if output.unrecorded:
            output.provenance = saved_provenance(folder / f"{kind}.json")
        if (
            output.unrecorded or f"{kind}.json" in output.files
        ) and output.provenance != provenance:
            raise WriteError(Message("files.holds_another", kind=term("word", kind)), file=folder)
        output.extended = True
        replaced = [name for name in output.files if replacing and name.startswith(replacing)]
        old = Output(files={name: output.files.pop(name) for name in replaced})
        old.unrecorded = [name for name in output.unrecorded if name in contents]
        _commit(folder, manifest, kind, contents, old, keep=bool(old.unrecorded))
    return [folder / name for name in contents]


def set_aside(folder: Path, kind: str) -> Path | None:
    """Move the output of this `kind` to a sub-folder, and give that; `None` if there is none."""
    if not (folder / STATE).exists() and not _read_manifest(folder, kind).outputs[kind].unrecorded:
        return None
    with locked(folder):
        manifest = _read_manifest(folder, kind)
        old, manifest.outputs[kind] = manifest.outputs[kind], Output()
        return _commit(folder, manifest, kind, {}, old, keep=True)


def check_free(folder: Path, kind: str, names: Iterable[str]) -> None:
    """Raise `WriteError` now, before any long work, if a user's file has one of these names."""
    if taken := [name for name in names if os.path.lexists(folder / name)]:
        with locked(folder) if (folder / STATE).exists() else nullcontext():
            _refuse_others(folder, _read_manifest(folder, kind), taken)


def _read_manifest(folder: Path, kind: str) -> Manifest:
    """Read what is still ours: recorded and unchanged. There is always an entry for `kind`."""
    with explained(folder):
        try:
            manifest = Manifest.model_validate_json(retried((folder / MANIFEST).read_bytes))
        except (FileNotFoundError, NotADirectoryError, ValidationError):
            manifest = Manifest()
        recorded = {name for output in manifest.outputs.values() for name in output.files}
        wanted = manifest.outputs.setdefault(kind, Output())
        wanted.unrecorded = unrecorded_files(folder, kind, recorded)
        for output in manifest.outputs.values():
            output.files = {
                name: value
                for name, value in output.files.items()
                if is_inside(name) and file_checksum(folder / name) == value
            }
    return manifest


def _refuse_others(folder: Path, manifest: Manifest, names: Iterable[str]) -> None:
    known = {n for output in manifest.outputs.values() for n in (*output.files, *output.unrecorded)}
    others = [str(folder / n) for n in names if n not in known and os.path.lexists(folder / n)]
    if others:
        raise WriteError(
            Message("files.not_ours", word=term("word", "them" if others[1:] else "it")),
            ", ".join(others),
        )


def _commit(
    folder: Path,
    manifest: Manifest,
    kind: str,
    contents: Mapping[str, bytes],
    old: Output,
    keep: bool,
) -> Path | None:
    """Swap the `old` files out and `contents` in. Gives the folder where they were kept, if so."""
    names = [*old.unrecorded, *reversed(old.files)]
    aside = _next_aside(folder) if keep and names else None
    leaving = {name: aside and f"{aside}/{name}" for name in names}
    for output in manifest.outputs.values():
        leaving |= {name: None for name in contents if output.files.pop(name, None)}
    manifest.outputs[kind].files |= {name: checksum(data) for name, data in contents.items()}
    coming = {**contents, MANIFEST: manifest.model_dump_json(indent=1).encode()}
    if (folder / MANIFEST).exists():
        leaving[MANIFEST] = None
    if aside:
        kept = Manifest(outputs={kind: old})
        coming[f"{aside}/{MANIFEST}"] = kept.model_dump_json(indent=1).encode()
    with uninterrupted():
        swap(folder, leaving, coming)
        if aside:
            log.warning(
                Message("files.earlier_moved", kind=term("word", kind), folder=folder / aside)
            )
    return folder / aside if aside else None


def _next_aside(folder: Path) -> str:
    """Give `outdated`, then `outdated/2` and so on. Nothing that was kept is ever replaced."""
    with explained(folder / OUTDATED):
        if not any(file.is_file() for file in (folder / OUTDATED).rglob("*")):
            return OUTDATED
        names = (entry.name for entry in (folder / OUTDATED).iterdir())
        return f"{OUTDATED}/{max([1, *(int(name) for name in names if name.isdecimal())]) + 1}"
