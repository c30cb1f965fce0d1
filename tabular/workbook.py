"""Read one worksheet of an Excel or OpenDocument file."""

import datetime
import io
import re
import zipfile
import zlib
from collections.abc import Collection
from typing import Any

import polars as pl
import python_calamine as calamine
from xlsxwriter.utility import xl_cell_to_rowcol

from polysemy.errors import Parameter, PolysemyError
from polysemy.formatting import format_list
from polysemy.progress import log_info
from polysemy.tabular import grid
from polysemy.tabular.grid import normalize_heading
from polysemy.tabular.header import MAX_TITLE_ROWS

MAX_CELLS = 100_000_000  # the limit of calamine
UNZIP_ERRORS = (zipfile.BadZipFile, zlib.error, OSError, EOFError, ValueError, RuntimeError)
COVER_SHEET_NAMES = (
    "readme",
    "read_me",
    "notes",
    "info",
    "about",
    "cover",
    "instructions",
    "codebook",
)


class Worksheet:
    """The sheet `sheet_name`, else the first visible, non-empty sheet that is not a cover sheet."""

    def __init__(
        self,
        data: bytes,
        name: str,
        sheet_name: str | None,
        headings: Collection[str],
        *,
        suggest_options: bool,
    ) -> None:
        try:
            if zipfile.is_zipfile(io.BytesIO(data)):
                _check_size(zipfile.ZipFile(io.BytesIO(data)), name)
            workbook = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
            sheet = _select_sheet(workbook, name, sheet_name, headings, suggest_options)
            grid.check_shape(name, sheet.total_height, sheet.total_width, MAX_CELLS)
            self._columns = list(zip(*_read_unmerged_rows(sheet), strict=True))
        except (calamine.CalamineError, *UNZIP_ERRORS) as error:
            raise PolysemyError(f"{name} is damaged, or is not a spreadsheet.") from error
        self.text = pl.DataFrame(
            pl.Series(str(number), list(map(_as_text, cells)), pl.String)
            for number, cells in enumerate(self._columns)
        )

    def to_typed_frame(self, rows: pl.Series) -> pl.DataFrame:
        """Return the `rows`. A column keeps its type if all its cells share it, else it is text."""
        row_indexes, columns = rows.to_list(), []
        for cells, text in zip(self._columns, self.text[rows], strict=True):
            values = [None if cells[index] == "" else cells[index] for index in row_indexes]
            value_types = set(map(type, values)) - {type(None)}
            if value_types and value_types <= {int, float}:
                integers = text.cast(pl.Int64, strict=False)
                columns.append(
                    integers if integers.count() == text.count() else text.cast(pl.Float64)
                )
            elif value_types == {datetime.date, datetime.datetime}:
                # calamine reads a timestamp at midnight as a date.
                timestamps = [
                    cell and datetime.datetime.fromisoformat(str(cell)) for cell in values
                ]
                columns.append(pl.Series(text.name, timestamps))
            elif len(value_types) == 1 and not value_types & {str, datetime.timedelta}:
                columns.append(pl.Series(text.name, values))
            else:
                columns.append(text)
        return pl.DataFrame(columns)


def _read_unmerged_rows(sheet: Any) -> list[list[Any]]:
    """Return the rows of `sheet`, with the value of a merged cell repeated in each of its rows."""
    rows: list[list[Any]] = sheet.to_python(skip_empty_area=False)
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
        for row in rows[top + 1 : bottom + 1]:
            row[left : left + 1] = rows[top][left : left + 1]
    return rows


def _check_size(archive: zipfile.ZipFile, name: str) -> None:
    """Check the limits before decompressing. One distant cell enlarges a sheet's whole range."""
    if sum(member.file_size for member in archive.infolist()) > grid.MAX_BYTES:
        raise PolysemyError(f"{name} exceeds the limit of 1 GB, unpacked.")
    for member in archive.namelist():
        with archive.open(member) as stream:
            last_cell = re.search(rb'<dimension ref="\w+:([A-Z]{1,3}\d{1,7})"', stream.read(4096))
        if last_cell:
            last_row, last_column = xl_cell_to_rowcol(last_cell[1].decode())
            grid.check_shape(name, last_row * last_column, 1, MAX_CELLS)


def _select_sheet(
    workbook: Any,
    name: str,
    sheet_name: str | None,
    headings: Collection[str],
    suggest_options: bool,
) -> Any:
    visible = calamine.SheetVisibleEnum.Visible
    titles = [
        sheet.name for sheet in workbook.sheets_metadata if sheet_name or sheet.visible == visible
    ]
    matching_titles = [
        title
        for title in titles
        if normalize_heading(title) == normalize_heading(sheet_name or title)
    ]
    if not matching_titles:
        raise PolysemyError(f"{name} has no sheet `{sheet_name}`. It has {format_list(titles)}.")
    sheets = (
        workbook.get_sheet_by_name(title, load_merged_cells=True) for title in matching_titles
    )
    non_empty_sheets = [sheet for sheet in sheets if sheet.height]
    if not non_empty_sheets:
        raise PolysemyError(f"{name} is empty.")
    selected = next(
        (sheet for sheet in non_empty_sheets if not _is_cover(sheet, headings)), non_empty_sheets[0]
    )
    selected = (
        selected
        if len(non_empty_sheets) > 1 and _has_heading(selected, headings)
        else non_empty_sheets[0]
    )
    if other_names := format_list(
        sheet.name for sheet in non_empty_sheets if sheet is not selected
    ):
        advice = (
            t" For another, use {Parameter('sheet')}: {other_names}." if suggest_options else t""
        )
        log_info(t"Reading the sheet `{selected.name}`.{advice}")
    return selected


def _has_heading(sheet: Any, headings: Collection[str]) -> bool:
    first_rows = sheet.to_python(nrows=MAX_TITLE_ROWS)
    return any(normalize_heading(cell) in headings for row in first_rows for cell in row)


def _is_cover(sheet: Any, headings: Collection[str]) -> bool:
    """Return whether `sheet` is short, has no heading, and has a cover's name or only prose."""
    if sheet.height > MAX_TITLE_ROWS or _has_heading(sheet, headings):
        return False
    rows = (list(filter(None, map(str, row))) for row in sheet.to_python())
    return normalize_heading(sheet.name) in COVER_SHEET_NAMES or all(
        len(row[0].split()) > 2 for row in rows if row
    )


def _as_text(cell: object) -> str | None:
    """Return `cell` as a string, keeping every digit of a number."""
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e15:
        return str(int(cell))
    return str(cell) or None
