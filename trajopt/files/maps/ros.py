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
from trajopt.files.watching import needed
from trajopt.problem.messages import explain
from trajopt.wording import Message, bad_input, join, message_of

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
    if not needed(image).is_file():
        raise bad_input("maps.no_image", "image", image=image, file=file)
    shade, alpha = read_pixels(image)
    cell = metadata.resolution
    check_resolution(join([str(file), "resolution"], "colon"), cell, cell, shade.shape, context)
    occupied, unknown = (table[shade] for table in _meanings(metadata))
    if alpha is not None:
        unknown |= alpha < 255
    corner, count = Pose(*metadata.origin), counted(int(unknown.sum()), "unknown cell")
    solid = occupied & ~unknown if options.unknown == "free" else occupied | unknown
    content = grid_content(image, solid, metadata.resolution, corner, options.tolerance)
    if options.unknown == "free":
        return replace(
            content, notes=[*content.notes, (LEFT_OUT, Message("maps.taken_free", count=count))]
        )

    def is_unknown(points: Array) -> bool:
        seen = (points - corner[:2]) @ (1, 1j) * cmath.rect(1 / metadata.resolution, -corner.theta)
        cells = np.floor([seen.imag, seen.real]).T
        inside = ((cells >= 0) & (cells < unknown.shape)).all(axis=1)
        return bool(unknown[tuple(cells[inside].astype(int).T)].any())

    notes = [*content.notes, (READ, Message("maps.taken_solid", count=count))]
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
    text = read_text(file, MAX_YAML_BYTES, Message("maps.yaml_is_short"))
    usual = Message("maps.yaml_fields")
    try:
        data = yaml.load(text, yaml.BaseLoader)  # all is text: YAML would take 5e-2 for a word
        if not isinstance(data, dict):
            raise bad_input("maps.not_ros_map", usual=usual, file=file)
        metadata = Metadata.model_validate(data)
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        fault = Message("maps.not_yaml", usual=usual)
        raise ProblemError(
            Message("maps.at_line", line=mark.line + 1, fault=fault) if mark else fault, file=file
        ) from None
    except ValidationError as error:
        faults = message_of(ProblemError(explain(error)), "semicolon")
        raise ProblemError(
            Message("maps.ros_faults", faults=faults, usual=usual), file=file
        ) from None
    if metadata.free_thresh > metadata.occupied_thresh:
        raise bad_input("maps.thresholds_swapped", "free_thresh", file=file)
    return metadata
