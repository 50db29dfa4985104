"""DXF drawings: what is drawn in model space on the chosen layers, seen from above."""

import logging
import math
import struct
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any, ClassVar

import numpy as np
import shapely
from ezdxf.filemanagement import readfile
from ezdxf.lldxf.const import DXFError
from ezdxf.lldxf.encoding import decode_dxf_unicode
from ezdxf.math import Matrix44
from pydantic import BeforeValidator, Field

from trajopt.errors import ProblemError
from trajopt.files.maps.base import (
    LEFT_OUT,
    READ,
    Context,
    MapContent,
    MapOptions,
    Table,
    Tolerance,
    filled,
    obstacle_tables,
    read_bytes,
)
from trajopt.files.maps.dxf_curves import FLATTENERS
from trajopt.files.maps.formats import DWG
from trajopt.problem.schema import Name, suggest
from trajopt.problem.units import UNITS, UnitName

MAX_BYTES = 50_000_000
MAX_ENTITIES = 500_000  # once every block is expanded
MAX_POINTS = 500_000
MAX_NESTING = 50
_PURGE = "save only the layers and the area that you need in a new drawing"
_ANNOTATIONS = {
    *("TEXT", "MTEXT", "ATTDEF", "ATTRIB", "DIMENSION", "ARC_DIMENSION", "LARGE_RADIAL_DIMENSION"),
    *("LEADER", "MLEADER", "MULTILEADER", "TOLERANCE", "ACAD_TABLE", "POINT", "RAY", "XLINE"),
    *("IMAGE", "WIPEOUT", "VIEWPORT", "OLE2FRAME", "LIGHT", "PDFUNDERLAY", "PDFREFERENCE"),
}

logging.getLogger("ezdxf").addHandler(logging.NullHandler())  # it remarks on styles and fonts


class Options(MapOptions):
    """Without `layers`, all that are shown are read. `units` replaces the drawing's own."""

    synonyms: ClassVar[Mapping[str, str]] = {"scale": "units"}

    layers: (
        Annotated[
            tuple[Name, ...],
            Field(min_length=1),
            BeforeValidator(lambda names: [names] if isinstance(names, str) else names),
        ]
        | None
    ) = None
    units: UnitName | None = None
    tolerance: Tolerance = 0.01


def read(file: Path, options: Options, context: Context) -> MapContent:
    """Read a drawing. A closed outline is filled, unless the car starts inside it."""
    content = read_bytes(file, MAX_BYTES, _PURGE)
    if content.startswith(b"AC10"):
        raise ProblemError(f"{file}: {DWG}")
    try:
        drawing = readfile(file, errors="replace")
        # ezdxf gives metres to a drawing that has no header.
        code = drawing.header.get("$INSUNITS", 0) if b"$INSUNITS" in content else 0
        units = options.units or _unit_name(code)
        if _expanded_size(drawing.modelspace(), {}, 0) > MAX_ENTITIES:
            raise ProblemError(
                f"its blocks expand to more than the limit of {MAX_ENTITIES:,} entities; {_PURGE}"
            )
        reader = _Reader(drawing, options, context)
        scaling = Matrix44.scale(UNITS[units].metres)
        obstacles = list(reader.obstacles(drawing.modelspace(), scaling, "0", False))
        notes = reader.notes()
    except ProblemError as error:
        raise ProblemError(f"{file}: {error}") from None
    except (
        *(DXFError, OSError, ValueError, LookupError, ArithmeticError, TypeError),
        *(StopIteration, struct.error, shapely.errors.ShapelyError),
    ) as error:
        cause = " ".join(str(error).split())[:120] or "it ends early"
        raise ProblemError(
            f"{file}: is cut short, damaged or not DXF ({cause}); "
            "copy it again, or save it again as DXF from your CAD program"
        ) from None
    source = "map.units" if options.units else "the drawing"
    notes[:0] = [
        (READ, f"in {units}, as {source} says"),
        (READ, f"curves, with at most {options.tolerance:g} m added"),
    ]
    return MapContent(obstacles, notes, fields={"drawing_units": units})


def _unit_name(code: int) -> str:
    for name, unit in UNITS.items():
        if unit.dxf_code == code:
            return name
    raise ProblemError(
        "the drawing does not say what its units are; add them to [map], such as "
        f'units = "mm". Choose from {", ".join(UNITS)}'
    )


def _expanded_size(entities: Iterable[Any], sizes: dict[str, int], depth: int) -> int:
    """Count the entities without expanding any block. `sizes` collects each block's count."""
    if depth > MAX_NESTING:
        raise ProblemError("a block holds itself; repair the drawing with AUDIT, and save it again")
    total = 0
    for entity in entities:
        total += 1
        if entity.dxftype() == "INSERT":
            if (name := entity.dxf.name) not in sizes:
                sizes[name] = _expanded_size(entity.block() or (), sizes, depth + 1)
            total += entity.mcount * (sizes[name] + 1) - 1
    return total


def _readable(name: str) -> str:
    return "".join(letter for letter in decode_dxf_unicode(name) if letter.isprintable())[:200]


class _Reader:
    """Walks through a drawing and its blocks, and counts what it takes and what it leaves."""

    def __init__(self, drawing: Any, options: Options, context: Context) -> None:
        self.options, self.points = options, 0
        self.start = None if context.start is None else shapely.Point(context.start)
        self.wanted = {name.casefold() for name in options.layers or ()}
        self.hidden = {"defpoints"} | {
            _readable(layer.dxf.name).casefold()
            for layer in drawing.layers
            if layer.is_off() or layer.is_frozen()
        }
        self.frozen = {
            _readable(layer.dxf.name).casefold() for layer in drawing.layers if layer.is_frozen()
        }
        self.layers = {_readable(layer.dxf.name) for layer in drawing.layers}
        self.taken: Counter[str] = Counter()
        self.passed: Counter[str] = Counter()
        self.annotations: Counter[str] = Counter()

    def obstacles(
        self, entities: Iterable[Any], matrix: Matrix44, parent: str, inherited: bool | None
    ) -> Iterator[Table]:
        """Give the obstacles of entities that `matrix` places in the scene.

        In a block, layer 0 stands for the `parent` layer, on which the block was inserted.
        `inherited` is true if that layer was chosen, and `None` if it is frozen.
        """
        for entity in entities:
            kind, known = entity.dxftype(), entity.dxf.is_supported("layer")
            own = entity.dxf.layer if known else entity.graphic_properties().get("layer", "0")
            layer = parent if own == "0" else _readable(own)
            key = layer.casefold()
            self.layers.add(layer)
            shown = inherited is not None and key not in self.hidden
            chosen = key in self.wanted or (shown and bool(inherited or not self.wanted))
            if kind == "INSERT" and (block := entity.block()) is not None and not _is_xref(block):
                passed_on: bool | None = inherited or (key in self.wanted and key != "0")
                if key in self.frozen and key not in self.wanted:
                    passed_on = None
                for insert in entity.multi_insert() if entity.mcount > 1 else [entity]:
                    yield from self.obstacles(block, insert.matrix44() * matrix, layer, passed_on)
            elif not chosen or (known and entity.dxf.get("invisible")):
                self.passed[layer] += 1
            elif kind in _ANNOTATIONS:
                self.annotations[kind] += 1
            elif kind == "MLINE" or (kind == "POLYLINE" and _is_mesh(entity)):
                yield from self.obstacles(entity.virtual_entities(), matrix, layer, True)
            elif kind in FLATTENERS:
                self.taken[layer] += 1
                yield from self._tables(entity, matrix, f"a shape on layer {layer}")
            else:
                what = "a block from another file" if kind == "INSERT" else f"a {kind}"
                raise ProblemError(
                    f"layer {layer} holds {what}, whose shape cannot be read; bind or explode it "
                    "in your CAD program, or choose map.layers without this layer"
                )

    def _tables(self, entity: Any, matrix: Matrix44, name: str) -> Iterator[Table]:
        linear = np.array([matrix.ux.xyz[:2], matrix.uy.xyz[:2]])
        shift = np.array(matrix.origin.xyz[:2])
        most, least = np.linalg.svd(linear, compute_uv=False)
        # A chord is within `margin` of its curve. That is added, and up to twice it at a corner.
        margin = self.options.tolerance / 3
        flat = FLATTENERS[entity.dxftype()](entity, 0.9 * margin / most)
        shape = shapely.transform(flat.shape, lambda points: points @ linear + shift)
        self.points += int(shapely.get_num_coordinates(shape))
        if self.points > MAX_POINTS:
            raise ProblemError(f"has more than the limit of {MAX_POINTS:,} points; {_PURGE}")
        if isinstance(shape, shapely.LineString) and shape.is_closed and self.start is not None:
            area = filled(shapely.get_coordinates(shape)[:-1])
            if not area.intersects(self.start):
                shape = area
        if entity.dxftype() == "CIRCLE" and shape.area and math.isclose(most, least):
            x, y, _ = matrix.transform(entity.ocs().to_wcs(entity.dxf.center))
            radius = max(abs(entity.dxf.radius) * float(most), 0.001)
            yield {"kind": "circle", "name": name, "x": x, "y": y, "radius": radius}
        elif flat.curved:
            grown = shapely.buffer(
                shape, margin, cap_style="square", join_style="mitre", mitre_limit=1.5
            )
            yield from obstacle_tables(grown, name)
        else:
            yield from obstacle_tables(shapely.make_valid(shape), name)

    def notes(self) -> list[tuple[str, str]]:
        """Say what was read and left out. Refuses a layer that the drawing does not have."""
        known = {name.casefold() for name in self.layers}
        for name in self.options.layers or ():
            if name.casefold() not in known:
                hint = suggest(name, sorted(self.layers))
                raise ProblemError(f"has no layer {name!r}, which map.layers names; {hint}")
        if not self.taken:
            others = f"; choose map.layers from {', '.join(self.passed)}" * bool(self.passed)
            raise ProblemError(f"has no shapes in model space on the layers that are read{others}")
        groups = (
            (READ, "layers ", self.taken),
            (LEFT_OUT, "hidden or unchosen layers ", self.passed),
            (LEFT_OUT, "annotations ", self.annotations),
        )
        return [
            (label, what + ", ".join(f"{name} ({count:,})" for name, count in counts.items()))
            for label, what, counts in groups
            if counts
        ]


def _is_xref(block: Any) -> bool:
    return bool(block.block.is_xref or block.block.is_xref_overlay)


def _is_mesh(polyline: Any) -> bool:
    return bool(polyline.is_polygon_mesh or polyline.is_poly_face_mesh)
