"""The units of length that a drawing may have."""

from typing import Literal, NamedTuple, TypeAlias

UnitName: TypeAlias = Literal["mm", "cm", "dm", "m", "km", "in", "ft", "yd", "us-ft"]


class Unit(NamedTuple):
    """`dxf_code` is its value of $INSUNITS in the header of a DXF file."""

    metres: float
    dxf_code: int


UNITS: dict[str, Unit] = {
    "mm": Unit(0.001, 4),
    "cm": Unit(0.01, 5),
    "dm": Unit(0.1, 14),
    "m": Unit(1.0, 6),
    "km": Unit(1000.0, 7),
    "in": Unit(0.0254, 1),
    "ft": Unit(0.3048, 2),
    "yd": Unit(0.9144, 10),
    "us-ft": Unit(1200 / 3937, 21),
}
