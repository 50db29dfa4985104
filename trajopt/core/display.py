"""Lets plain data show itself in a notebook, without knowing of the figures."""

from collections.abc import Callable
from typing import Any, ClassVar


class Displayable:
    """The package's `__init__`, which stands above every layer, supplies `to_html`."""

    to_html: ClassVar[Callable[[Any], str]]

    def _repr_html_(self) -> str:
        return Displayable.to_html(self)
