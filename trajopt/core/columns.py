"""A table of numbers whose columns have names."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, eq=False)
class Columns:
    """`table` is (n, len(names)), or one such row. `columns.v` is a view of the column named v.

    Indexing picks rows, so `columns[-1].v` is the last speed. Iterating, or indexing by row and
    column, gives plain numbers, as the table does.
    """

    names: tuple[str, ...]
    table: Any

    def __getattr__(self, name: str) -> Any:
        if name not in self.__dict__.get("names", ()):
            raise AttributeError(f"there is no column {name!r}")
        return self.table.T[self.names.index(name)]

    def __getitem__(self, rows: Any) -> Any:
        return self.table[rows] if isinstance(rows, tuple) else self.holding(self.table[rows])

    def __iter__(self) -> Iterator[Any]:
        yield from self.table

    def __len__(self) -> int:
        return len(self.table)

    def only(self, *names: str) -> "Columns":
        """Give a copy of these columns, in this order."""
        return Columns(names, self.table[..., [self.names.index(name) for name in names]])

    def holding(self, table: Any) -> "Columns":
        """Other numbers under the same names."""
        return Columns(self.names, table)
