"""Detect and parse the numeric columns of a table of strings."""

from collections.abc import Collection
from enum import StrEnum

import polars as pl

from polysemy.errors import Parameter, PolysemyError
from polysemy.tabular.grid import MISSING_VALUES
from polysemy.tabular.read import Sheet


class DecimalMark(StrEnum):
    """The character that separates the integer part from the fraction."""

    point = "."
    comma = ","


def _build_number_pattern(mark: DecimalMark) -> str:
    """Return a regex for numbers with `mark`. A leading zero, as in 007, denotes a label."""
    thousands_separator = rf"[{',' if mark is DecimalMark.point else '.'} \x{{a0}}\x{{202f}}']"
    integer_part = rf"(0|[1-9][0-9]*|[1-9][0-9]{{0,2}}({thousands_separator}[0-9]{{3}})+)"
    return rf"^[-+]?({integer_part}([{mark}][0-9]+)?|[{mark}][0-9]+)(e[-+]?[0-9]+)?$"


def parse_numbers(sheet: Sheet, text_columns: Collection[str] = ()) -> pl.DataFrame:
    """Return the frame with numeric columns parsed, except the `text_columns`.

    In a numeric column, MISSING_VALUES become null.
    """
    normalized = {
        column.name: _normalize_cells(column)
        for column in sheet.frame
        if column.dtype == pl.String and column.name not in text_columns
    }
    candidate_marks = {
        name: [
            mark
            for mark in DecimalMark
            if cells.count() and cells.str.contains(_build_number_pattern(mark)).all()
        ]
        for name, cells in normalized.items()
    }
    unambiguous_marks = {marks[0] for marks in candidate_marks.values() if len(marks) == 1}
    file_mark = unambiguous_marks.pop() if len(unambiguous_marks) == 1 else None
    if sheet.decimal:
        file_mark = DecimalMark(sheet.decimal)
    columns = []
    for name, marks in candidate_marks.items():
        if marks:
            mark = (
                marks[0]
                if len(marks) == 1
                else file_mark or _infer_decimal_mark(sheet, normalized[name])
            )
            if (numbers := _parse_column(normalized[name], mark)) is not None:
                columns.append(numbers)
    return sheet.frame.with_columns(columns)


def find_numeric_columns(table: pl.DataFrame) -> list[int]:
    """Return the indexes of string columns with only decimal-point numbers or missing values."""
    return [
        index
        for index, column in enumerate(table)
        if column.dtype == pl.String
        and _normalize_cells(column).str.contains(_build_number_pattern(DecimalMark.point)).all()
    ]


def _normalize_cells(column: pl.Series) -> pl.Series:
    text = column.str.strip_chars().str.to_lowercase().str.replace("−", "-", literal=True)
    return text.replace(MISSING_VALUES, None)


def _infer_decimal_mark(sheet: Sheet, cells: pl.Series) -> DecimalMark:
    """Return the decimal mark of an ambiguous column, such as 1,234, from the separator."""
    ambiguous_rows = cells.str.contains("[.]" if sheet.separator == ";" else ",").arg_true()
    if ambiguous_rows.is_empty() or sheet.separator == ",":
        return DecimalMark.comma if sheet.separator == ";" else DecimalMark.point
    row = ambiguous_rows[0]
    raise PolysemyError(
        t"{sheet.name}, row {sheet.line_numbers[row]}: {cells[row]} in `{cells.name}` "
        t"may have a decimal mark or a thousands separator. "
        t"Pass {Parameter('decimal', '.')} or {Parameter('decimal', ',')}"
    )


def _parse_column(cells: pl.Series, mark: DecimalMark) -> pl.Series | None:
    """Return `cells` as numbers, or None if that would lose digits, as of a long identifier."""
    canonical = cells.str.replace_all(f"[^-+0-9e{mark}]", "").str.replace(",", ".", literal=True)
    if canonical.str.contains("[.e]").any():
        return canonical.cast(pl.Float64)
    integers = canonical.cast(pl.Int64, strict=False)
    return integers if integers.count() == cells.count() else None
