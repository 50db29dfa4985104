"""ROS occupancy maps: a YAML file and the image that it names, as Nav2's map server reads them."""

import cmath
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal

import numpy as np
import yaml
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from trajopt.core.geometry import Array, Pose
from trajopt.errors import ProblemError
from trajopt.files.maps.base import (
    LEFT_OUT,
    READ,
    Context,
    MapContent,
    MapOptions,
    Tolerance,
    counted,
)
from trajopt.files.maps.images import WHITE, grid_content, read_pixels
from trajopt.files.maps.scale import check_resolution
from trajopt.files.maps.tracing import Mask
from trajopt.files.text import read_text
from trajopt.problem.messages import explain

UNKNOWN_GREY = 205  # ROS saves unknown cells so, and a usual `free_thresh` reads them as free
MAX_YAML_BYTES = 100_000


class RosOptions(MapOptions):
    unknown: Literal["solid", "free"] = "solid"
    tolerance: Tolerance | None = None


class Metadata(BaseModel):
    """The YAML file. `origin` is x, y and yaw (rad) of the image's lower left corner."""

    model_config = ConfigDict(allow_inf_nan=False)

    image: str
    resolution: Annotated[float, Field(ge=1e-5, le=100)]
    origin: Annotated[list[float], Field(min_length=3, max_length=3)]
    negate: bool
    occupied_thresh: Annotated[float, Field(ge=0, le=1)]
    free_thresh: Annotated[float, Field(ge=0, le=1)]
    mode: Annotated[
        Literal["trinary", "scale", "raw"], BeforeValidator(lambda mode: str(mode).lower())
    ] = "trinary"


def read(file: Path, options: RosOptions, context: Context) -> MapContent:
    """Read a ROS map. Every cell that is not known to be free is solid, by default."""
    metadata = _metadata(file)
    image = file.parent / metadata.image.replace("\\", "/")
    if not image.is_file():
        raise ProblemError(
            f"{file}: image: there is no file {image}; copy the map's image into the folder of "
            "the YAML file, and give its name on the line `image:`"
        )
    shade, alpha = read_pixels(image)
    cell = metadata.resolution
    check_resolution(f"{file}: resolution", cell, cell, shade.shape, context)
    occupied, unknown = (table[shade] for table in _meanings(metadata))
    if alpha is not None:
        unknown |= alpha < 255
    corner, count = Pose(*metadata.origin), counted(int(unknown.sum()), "unknown cell")
    solid = occupied & ~unknown if options.unknown == "free" else occupied | unknown
    content = grid_content(image, solid, metadata.resolution, corner, options.tolerance)
    if options.unknown == "free":
        return replace(content, notes=[*content.notes, (LEFT_OUT, f"{count}, taken as free")])

    def is_unknown(points: Array) -> bool:
        seen = (points - corner[:2]) @ (1, 1j) * cmath.rect(1 / metadata.resolution, -corner.theta)
        cells = np.floor([seen.imag, seen.real]).T
        inside = ((cells >= 0) & (cells < unknown.shape)).all(axis=1)
        return bool(unknown[tuple(cells[inside].astype(int).T)].any())

    notes = [*content.notes, (READ, f"{count}, taken as solid")]
    return replace(content, notes=notes, is_unknown=is_unknown)


def _meanings(metadata: Metadata) -> tuple[Mask, Mask]:
    """Tell for each shade whether it is at least partly occupied, and whether it is unknown."""
    shades = np.arange(WHITE + 1)
    if metadata.mode == "raw":  # the grey is a percentage
        occupancy = np.round(shades / 3) / 100
        unknown = occupancy > 1
    else:
        lightness = WHITE - shades if metadata.negate else shades
        occupancy = (WHITE - lightness) / WHITE
        unknown = lightness == 3 * UNKNOWN_GREY
    occupied = (occupancy >= metadata.free_thresh) & (occupancy > 0)
    if metadata.mode == "trinary":
        unknown |= occupied & (occupancy <= metadata.occupied_thresh)
    return occupied, unknown


def _metadata(file: Path) -> Metadata:
    text = read_text(file, MAX_YAML_BYTES, "a ROS map's YAML file has only a few lines")
    usual = (
        "A ROS map's YAML file gives image, resolution, origin: [x, y, yaw], negate, "
        "occupied_thresh and free_thresh"
    )
    try:
        data = yaml.load(text, yaml.BaseLoader)  # all is text: YAML would take 5e-2 for a word
        if not isinstance(data, dict):
            raise ProblemError(f"{file}: is not a ROS map. {usual}")
        metadata = Metadata.model_validate(data)
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        where = f"line {mark.line + 1}: " if mark else ""
        raise ProblemError(f"{file}: {where}is cut short, or is not YAML. {usual}") from None
    except ValidationError as error:
        faults = "; ".join(explain(error, {}, ()).splitlines())
        raise ProblemError(f"{file}: {faults}. {usual}") from None
    if metadata.free_thresh > metadata.occupied_thresh:
        raise ProblemError(f"{file}: free_thresh: is above occupied_thresh; swap them")
    return metadata
