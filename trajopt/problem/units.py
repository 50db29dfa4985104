"""The units of length that a drawing may have."""

from typing import Literal, NamedTuple, TypeAlias

UnitName: TypeAlias = Literal["mm", "cm", "dm", "m", "km", "in", "ft", "yd", "us-ft"]


class LengthUnit(NamedTuple):
    """`dxf_code` is its value of $INSUNITS in the header of a DXF file."""

    metres: float
    dxf_code: int


UNITS: dict[str, LengthUnit] = {
    "mm": LengthUnit(0.001, 4),
    "cm": LengthUnit(0.01, 5),
    "dm": LengthUnit(0.1, 14),
    "m": LengthUnit(1.0, 6),
    "km": LengthUnit(1000.0, 7),
    "in": LengthUnit(0.0254, 1),
    "ft": LengthUnit(0.3048, 2),
    "yd": LengthUnit(0.9144, 10),
    "us-ft": LengthUnit(1200 / 3937, 21),
}
