"""Format a table as aligned text columns."""

from collections.abc import Iterator
from decimal import Decimal
from typing import Any


def format_cell(cell: object) -> str:
    """Return `cell` for display, with floats rounded. Other output formats keep every digit."""
    if cell is None:
        return ""
    if isinstance(cell, bool):
        return str(cell).lower()
    if isinstance(cell, float):
        return f"{cell:.3g}" if 0 < abs(cell) < 0.001 else str(round(cell, 4))
    if isinstance(cell, list):
        return ", ".join(map(format_cell, cell))
    text = str(cell)
    return text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text)


def format_table(names: list[str], rows: list[tuple[Any, ...]]) -> Iterator[str]:
    """Return the lines of a table with the header `names`. Numbers are right-aligned.

    No cell is truncated.
    """
    columns = []
    for index, name in enumerate(names):
        values = [row[index] for row in rows]
        texts = [format_cell(name), *map(format_cell, values)]
        width = max(map(len, texts))
        is_numeric = any(type(value) in (int, float, Decimal) for value in values)
        texts.insert(1, "-" * width)
        columns.append([text.rjust(width) if is_numeric else text.ljust(width) for text in texts])
    return ("  ".join(row).rstrip() for row in zip(*columns, strict=True))
