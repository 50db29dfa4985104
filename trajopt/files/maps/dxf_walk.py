"""A walk through a DXF drawing and its blocks, which counts what it reads and what it leaves."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from trajopt.errors import ProblemError
from trajopt.files.maps.base import LEFT_OUT, READ
from trajopt.files.maps.dxf_blocks import Placing
from trajopt.files.maps.dxf_file import readable
from trajopt.files.maps.dxf_layers import Layer, Layers
from trajopt.files.maps.dxf_shapes import FLATTENERS, Shapes
from trajopt.wording import Message, bad_input

_ANNOTATIONS = {
    *("TEXT", "MTEXT", "ATTDEF", "ATTRIB", "DIMENSION", "ARC_DIMENSION", "LARGE_RADIAL_DIMENSION"),
    *("LEADER", "MLEADER", "MULTILEADER", "TOLERANCE", "ACAD_TABLE", "POINT", "RAY", "XLINE"),
    *("WIPEOUT", "VIEWPORT", "OLE2FRAME", "LIGHT"),
}
_PICTURES = {"IMAGE", "PDFUNDERLAY", "PDFREFERENCE", "DWFUNDERLAY", "DGNUNDERLAY"}


class Walk:
    """Adds to `shapes` each entity that is on the `layers` to be read."""

    def __init__(self, layers: Layers, shapes: Shapes) -> None:
        self._layers, self._shapes = layers, shapes
        self._taken: Counter[str] = Counter()
        self._passed: Counter[str] = Counter()
        self._annotations: Counter[str] = Counter()
        self._unreadable: dict[str, str] = {}  # by layer, its first fault and the remedy

    def visit(self, entities: Iterable[Any], placing: Placing, parent: Layer) -> None:
        """Go through the entities of model space, or of a block whose reference is on `parent`."""
        for entity in entities:
            kind, layer = entity.dxftype(), self._layers.of(entity, parent)
            if kind == "INSERT" and (block := entity.block()) is not None:
                self._visit_block(entity, block, placing, layer)
            elif not self._layers.reads(layer):
                self._passed[layer.name] += 1
            elif kind in _ANNOTATIONS:
                self._annotations[kind] += 1
            elif kind == "MLINE" or (kind == "POLYLINE" and _is_mesh(entity)):
                self.visit(entity.virtual_entities(), placing, layer._replace(reads_all=True))
            elif kind in FLATTENERS:
                name = Message("maps.shape_on_layer", name=layer.name)
                is_seen = self._shapes.add(entity, placing, name, layer.is_kerb)
                (self._taken if is_seen else self._passed)[layer.name] += 1
            else:
                self._unreadable.setdefault(layer.name, _fault(entity, layer.name))

    def _visit_block(self, reference: Any, block: Any, placing: Placing, layer: Layer) -> None:
        if not (block.block.is_xref or block.block.is_xref_overlay):
            for inner in placing.of_block(reference):
                self.visit(block, inner, layer)
        elif self._layers.reads_from(block.name, layer):
            path = readable(block.block.dxf.xref_path or block.name)
            self._unreadable.setdefault(
                layer.name,
                Message("maps.layer_holds_reference", name=layer.name, path=path),
            )
        else:
            self._passed[layer.name] += 1

    def check(self) -> None:
        """Refuse a drawing of which something that counts could not be read, or nothing was."""
        others = [name for name in self._taken | self._passed if name not in self._unreadable]
        for fault in self._unreadable.values():
            choice: str = Message("maps.if_nothing_solid", others=", ".join(others))
            raise ProblemError(fault + choice * bool(others))
        self._layers.check_wanted()
        if not self._taken:
            choice = Message("maps.choose_map_layers", others=", ".join(others)) * bool(others)
            raise bad_input("maps.no_shapes", choice=choice)

    def notes(self) -> list[tuple[str, str]]:
        """Say what was read and left out."""
        groups = (
            (READ, Message("maps.layers"), self._taken),
            (LEFT_OUT, Message("maps.hidden_unchosen_shapes"), self._passed),
            (LEFT_OUT, Message("maps.annotations"), self._annotations),
        )
        return [
            (label, what + ", ".join(f"{name} ({count:,})" for name, count in counts.items()))
            for label, what, counts in groups
            if counts
        ]


def _is_mesh(polyline: Any) -> bool:
    return bool(polyline.is_polygon_mesh or polyline.is_poly_face_mesh)


def _fault(entity: Any, layer: str) -> str:
    """Say why an entity cannot be read, and the remedy."""
    if (kind := entity.dxftype()) == "INSERT":
        return Message("maps.layer_holds_block", layer=layer, name=readable(entity.dxf.name))
    if kind in _PICTURES:
        return Message("maps.layer_holds_picture", layer=layer, kind=kind)
    return Message("maps.layer_unreadable", layer=layer, kind=kind)
