"""Exact steering: curves of lines and full-lock arcs between two poses."""

from trajopt.curves.shortest import dubins, every_curve, reeds_shepp

__all__ = ["dubins", "every_curve", "reeds_shepp"]
