"""Write an xlsx file in which a string is never interpreted as a formula or a link."""

import datetime
import math
import re
from collections.abc import Collection
from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import Any

import polars as pl
from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError

from polysemy.errors import PolysemyError
from polysemy.tabular.read import deduplicate_names

MAX_ROWS, MAX_COLUMNS, MAX_CELL_LENGTH = 1_048_575, 16_384, 32_767
PLAIN_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,14})(\.[0-9]+)?(e[-+]?[0-9]{1,2})?")
# Excel treats 1900 as a leap year, so earlier dates are off by one day.
MIN_DATE = (1900, 3, 1)


def write_workbook(path: Path, table: pl.DataFrame, numeric_indexes: Collection[int]) -> None:
    """Write `table` to `path`.

    In the columns at `numeric_indexes`, a numeric string is stored as a number, and formatted with
    its original trailing zeros.
    """
    _check_limits(table)
    # With constant_memory, each row is flushed to a file in tmpdir when the next one begins.
    workbook = Workbook(path, {"constant_memory": True, "tmpdir": path.parent, "use_zip64": True})
    sheet = workbook.add_worksheet()
    sheet.freeze_panes(1, 0)

    @cache
    def get_number_format(pattern: str) -> Any:
        return workbook.add_format({"num_format": pattern})

    def write_cell(row: int, column: int, cell: object) -> None:
        """Write a number as text if Excel cannot store it: over 15 digits, or not finite."""
        if isinstance(cell, bool):
            sheet.write_boolean(row, column, cell)
        elif (isinstance(cell, float) and math.isfinite(cell)) or (
            isinstance(cell, int | Decimal) and -(10**15) < cell < 10**15
        ):
            sheet.write_number(row, column, cell)
        elif column in numeric_indexes and (number_match := PLAIN_NUMBER.fullmatch(str(cell))):
            is_padded = number_match[2] and number_match[2].endswith("0") and not number_match[3]
            number_format = (
                get_number_format("0." + "0" * len(number_match[2][1:])) if is_padded else None
            )
            sheet.write_number(row, column, float(number_match[0]), number_format)
        elif isinstance(cell, datetime.date) and cell.timetuple()[:3] >= MIN_DATE:
            time_pattern = " hh:mm:ss" if isinstance(cell, datetime.datetime) else ""
            sheet.write_datetime(row, column, cell, get_number_format(f"yyyy-mm-dd{time_pattern}"))
        else:
            _write_text(sheet, row, column, str(cell))

    for column, name in enumerate(
        deduplicate_names(name[:MAX_CELL_LENGTH] for name in table.columns)
    ):
        has_dates = table.dtypes[column].is_temporal()
        sheet.set_column(column, column, min(max(20 if has_dates else 11, len(name) + 2), 80))
        _write_text(sheet, 0, column, name)
    for row, cells in enumerate(table.iter_rows(), 1):
        for column, cell in enumerate(cells):
            if cell is not None:
                write_cell(row, column, cell)
    try:
        workbook.close()
    except FileCreateError as error:
        raise error.args[0] from None


def _write_text(sheet: Any, row: int, column: int, text: str) -> None:
    if text.startswith("<r>") and text.endswith("</r>"):
        # xlsxwriter would treat this as its rich-text markup. Split into fragments, it is escaped.
        sheet.write_rich_string(row, column, text[:1], text[1:2], text[2:])
    else:
        sheet.write_string(row, column, text)


def _check_limits(table: pl.DataFrame) -> None:
    if table.height > MAX_ROWS or table.width > MAX_COLUMNS:
        raise PolysemyError(
            f"The output exceeds the xlsx limit of {MAX_ROWS:,} rows or {MAX_COLUMNS:,} columns. "
            "Write CSV or Parquet."
        )
    for column in table:
        if column.dtype == pl.String:
            _reject_rows(
                column.str.len_chars() > MAX_CELL_LENGTH,
                f"a cell in `{column.name}` that is too long",
            )
        elif column.dtype.is_temporal():
            is_in_range = column.dt.year().is_between(1, 9999).fill_null(False)
            _reject_rows(
                column.is_not_null() & ~is_in_range,
                f"a date in `{column.name}` that is out of range",
            )


def _reject_rows(is_invalid: pl.Series, description: str) -> None:
    if is_invalid.any():
        raise PolysemyError(
            f"Row {is_invalid.arg_true()[0] + 1} has {description} for xlsx. Write CSV."
        )
