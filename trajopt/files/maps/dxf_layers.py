"""Which layers of a DXF drawing are read: those that CAD shows, or those that the user names."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from trajopt.files.maps.dxf_file import readable
from trajopt.problem.schema import suggest
from trajopt.wording import bad_input


class Layer(NamedTuple):
    """The layer of one entity, with what it takes from the block references that hold it.

    Attributes:
        hides_all: The entity, or such a reference, is invisible or on a frozen layer.
        reads_all: It, or such a reference, is on a layer that the user named, other than 0.
        is_kerb: It is on a layer of kerbs, or is read only because such a reference is.
    """

    name: str = "0"
    hides_all: bool = False
    reads_all: bool = False
    is_kerb: bool = False


class Layers:
    """A drawing's layers. The `wanted` and the `kerbs` are read even if off or frozen."""

    def __init__(self, drawing: Any, wanted: Sequence[str], kerbs: Sequence[str] = ()) -> None:
        table = {readable(layer.dxf.name): layer for layer in drawing.layers}
        self._names = set(table)
        self._wanted = {readable(name).casefold(): name for name in (*wanted, *kerbs)}
        self._kerbs, self._reads_shown = {readable(name).casefold() for name in kerbs}, not wanted
        others = {n.casefold(): row for n, row in table.items() if n.casefold() not in self._wanted}
        self._off = {key for key, row in others.items() if row.is_off()}
        self._frozen = {key for key, row in others.items() if row.is_frozen()}

    def of(self, entity: Any, parent: Layer) -> Layer:
        """Give an entity's layer. In a block, layer 0 stands for the reference's, the `parent`."""
        is_known = entity.dxf.is_supported("layer")
        properties = entity.dxf if is_known else entity.graphic_properties()
        own = properties.get("layer", "0")
        name = parent.name if own == "0" else readable(own)
        self._names.add(name)
        key = name.casefold()
        return Layer(
            name,
            parent.hides_all or key in self._frozen or bool(properties.get("invisible")),
            parent.reads_all or (key in self._wanted and key != "0"),
            key in self._kerbs
            or (parent.is_kerb and key not in self._wanted and not self._reads_shown),
        )

    def reads(self, layer: Layer) -> bool:
        """Tell whether a shape on this layer is read."""
        key = layer.name.casefold()
        is_chosen = self._reads_shown or layer.reads_all or key in self._wanted
        return is_chosen and not layer.hides_all and key not in self._off

    def reads_from(self, external: str, layer: Layer) -> bool:
        """Tell whether any shape could be read from the `external` block, inserted on this layer.

        Its own layers are named "block|layer". They are shown even if this layer is off.
        """
        prefix = f"{readable(external).casefold()}|"
        is_chosen = self._reads_shown or layer.reads_all or self.reads(layer)
        is_named = any(key.startswith(prefix) for key in self._wanted)
        return not layer.hides_all and (is_chosen or is_named)

    def check_wanted(self) -> None:
        """Refuse a wanted layer that is neither in the table nor on an entity that was met."""
        known = {name.casefold() for name in self._names}
        for key, name in self._wanted.items():
            if key not in known:
                hint = suggest(name, sorted(self._names))
                raise bad_input("maps.no_layer", name=repr(name), hint=hint)
