"""Recognising our files in a folder without a manifest, as format 1 saved it.

A file counts only if both its name and its content are what trajopt writes. The names here are
those of format 1, and need no update.
"""

import json
import re
import struct
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import tomli_w

from trajopt.files.documents import unpack_array
from trajopt.files.spreadsheets import spreadsheet

FIGURES = {
    "result": "animation|vehicle|scene|method|search|warm-start|path|signals|all-signals|"
    "clearance|convergence|ranking",
    "study": "paths|steering|metrics|front|success|convergence|distributions|improvement|"
    "sensitivity|threshold|region|slots|times",
    "drive": "animation|runs|errors|endings",
    "lesson": "animation|phases|windows|comparison",
}
MOTION = b"t,x,y,theta,v,delta,a,omega,s,curvature,jerk,yaw_rate,yaw_acceleration\n"
HEADERS = {
    "drive": {"runs.csv": "\ufeffrun,outcome,position_error,".encode(), "worst-run.csv": MOTION},
    "lesson": {"cues.csv": "\ufeffcue,ends_phase,sight,".encode(), "run.csv": MOTION},
}
SAME_SAVE = 3.0  # s; a file that is this much newer than the rest of its save has been edited
_LATEX_HEAD = rb"\documentclass[a4paper]"


def recognise(folder: Path, kind: str) -> tuple[str, list[str]]:
    """Give the provenance, if it is known, and the file names of the output of this `kind`."""
    if kind == "check":
        return "", ["scene.png"] * _is_our_figure(folder / "scene.png")
    if kind == "report":
        return "", list(_report(folder))
    names, provenance = list(_tables(folder)), ""
    with suppress(ValueError, LookupError, TypeError):  # then it is somebody else's JSON
        data = json.loads(_content(folder / f"{kind}.json"), object_hook=unpack_array)
        if data["format_version"] >= 1 and data["problems" if kind == "study" else "problem"]:
            names += [*_data_files(folder, kind, data), *_figures(folder, FIGURES[kind])]
            if kind == "drive":
                names += [f"plan/{name}" for name in recognise(folder / "plan", "result")[1]]
            names.append(f"{kind}.json")
            provenance = str(data.get("provenance", ""))
    return provenance, names


def _data_files(folder: Path, kind: str, data: dict[str, Any]) -> Iterator[str]:
    starts, copies = HEADERS.get(kind, {}), {}
    if kind == "result":
        copies = {"problem.toml": tomli_w.dumps(data["problem"]).encode()}
        if data["trajectory"] and _holds(folder / "trajectory.csv", data["trajectory"]):
            yield "trajectory.csv"
    elif kind == "study":
        tables = {"table.csv": data["rows"], "summary.csv": data["summary"]}
        copies = {name: spreadsheet(rows) for name, rows in tables.items() if rows}
        starts = {f"trajectories/row-{row + 1}.csv": MOTION for row in range(len(data["rows"]))}
    for name, content in copies.items():
        # Releases differ in which cells they mark as text, with an apostrophe.
        if _content(folder / name).replace(b"'", b"") == content.replace(b"'", b""):
            yield name
    for name, start in starts.items():
        file = folder / name
        # A study writes its trajectories after its JSON file, which may take a while.
        margin = SAME_SAVE + 0.1 * len(starts)
        if _content(file).startswith(start) and _age(file, folder / f"{kind}.json") < margin:
            yield name


def _holds(file: Path, trajectory: dict[str, Any]) -> bool:
    """Whether `file` is our CSV of just this trajectory."""
    columns = [(trajectory[name] + 0.0).tolist() for name in MOTION.decode().split(",")[:8]]
    expected = [[repr(cell).encode() for cell in row] for row in zip(*columns, strict=True)]
    content = _content(file)
    rows = [line.split(b",")[:8] for line in content.splitlines()[1:]]
    return content.startswith(MOTION) and rows == expected


def _tables(folder: Path) -> Iterator[str]:
    """`tables.tex` names each table that was written with it."""
    index = folder / "tables/tables.tex"
    if _content(index).startswith(_LATEX_HEAD):
        stems = re.findall(r"\\input\{([\w.-]+)\}", _content(index).decode(errors="replace"))
        names = [f"{stem}.{suffix}" for stem in stems for suffix in ("csv", "md", "tex")]
        files = [index.with_name(name) for name in ("tables.docx", *names)]
        if files[0].is_file() and all(file.is_file() for file in files[1:4]):
            first = min(files[:4], key=lambda file: file.stat().st_mtime)
            for file in (index, *files):
                if file.is_file() and abs(_age(file, first)) < SAME_SAVE:
                    yield f"tables/{file.name}"


def _report(folder: Path) -> Iterator[str]:
    commands, pdf = _content(folder / "commands.txt"), folder / "report.pdf"
    if commands.startswith(b"trajopt solve ") and b"\ntrajopt report " in commands:
        names = [*_figures(folder, ".*"), "equations.tex", "commands.txt"]
        if f"report/{folder.parent.name}.toml".encode() in commands:
            names.append(f"{folder.parent.name}.toml")
        names += ["made.json"] * (b'.json": "' in _content(folder / "made.json"))
        names += [pdf.name] * (b"Typst" in _content(pdf))
        last = pdf if pdf.is_file() else folder / "commands.txt"
        yield from _tables(folder)
        yield from (
            n for n in names if (folder / n).is_file() and _age(folder / n, last) < SAME_SAVE
        )


def _figures(folder: Path, stems: str) -> Iterator[str]:
    for file in sorted(folder.glob("figures/*")):
        if re.fullmatch(stems, file.stem) and _is_our_figure(file):
            yield f"figures/{file.name}"


def _is_our_figure(file: Path) -> bool:
    """Our figures come from matplotlib, and are exactly 85 mm or 160 mm wide."""
    content = _content(file)
    if file.suffix == ".mp4":
        return b"Lavf" in content and struct.pack(">I", 818 << 16) in content
    if file.suffix == ".gif":
        return content.startswith(b"GIF89a" + struct.pack("<H", 818))
    if file.suffix == ".png":
        fits = int.from_bytes(content[16:20]) in (1003, 1889)
    else:
        fits = bool(re.search(rb'(MediaBox \[ 0 0 |width=")(240\.944|453\.543)', content))
    return fits and b"Matplotlib" in content


def _age(file: Path, other: Path) -> float:
    """Give the seconds by which `file` is newer than `other`."""
    return file.stat().st_mtime - other.stat().st_mtime


def _content(file: Path) -> bytes:
    return file.read_bytes() if file.is_file() else b""
