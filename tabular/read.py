"""Read an input table: a word list, CSV, TSV, a spreadsheet or Parquet, or standard input."""

import io
import sys
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TypedDict

import polars as pl

from polysemy.errors import Parameter, PolysemyError
from polysemy.formatting import format_count, format_list
from polysemy.progress import log_info, log_warning
from polysemy.tabular import grid
from polysemy.tabular.encoding import decode_text
from polysemy.tabular.extension_types import convert_extension_columns
from polysemy.tabular.grid import normalize_heading
from polysemy.tabular.header import UNAMBIGUOUS_HEADINGS, HeaderDetector

# A row of such cells counts as empty: whitespace, horizontal rules, and Markdown code fences.
EMPTY_CELL_PATTERN = r"^\s*(:?-{2,}:?|={3,}|```\w*)?\s*$"
PARQUET_SIGNATURE = b"PAR1"
SPREADSHEET_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


class AmbiguousLayoutError(PolysemyError):
    """The table can be read in several ways. The message names the option that selects one."""


@dataclass(frozen=True)
class Layout:
    """The layout options that the user passed. Those that are None are detected."""

    sheet: str | None = None
    header: bool | None = None
    decimal: str | None = None
    encoding: str | None = None
    separator: str | None = None  # a key of grid.SEPARATORS
    row_names: bool | None = None


class LayoutOptions(TypedDict, total=False):
    """The fields of Layout, as keyword arguments."""

    sheet: str | None
    header: bool | None
    decimal: str | None
    encoding: str | None
    separator: str | None
    row_names: bool | None


@dataclass(frozen=True)
class Sheet:
    """An input table. Cells of a text file are unparsed strings; other formats keep their types."""

    name: str
    frame: pl.DataFrame
    line_numbers: pl.Series  # the 1-based line number of each row
    has_header: bool = True
    separator: str | None = None
    decimal: str | None = None

    def find_column(self, headings: Iterable[str]) -> str | None:
        """Return the column that matches the earliest of `headings`, ignoring case, or None."""
        columns = {normalize_heading(column): column for column in reversed(self.frame.columns)}
        return next(
            (columns[name] for name in map(normalize_heading, headings) if name in columns), None
        )

    def require_column(self, selector: str) -> str:
        """Return the column with the name or 1-based number `selector`, or raise PolysemyError."""
        if name := (selector if selector in self.frame.columns else self.find_column([selector])):
            return name
        if selector.isdecimal() and 1 <= int(selector) <= self.frame.width:
            return self.frame.columns[int(selector) - 1]
        raise PolysemyError(
            f"{self.name} has no column `{selector}`. It has {self.format_column_names()}."
        )

    def format_column_names(self) -> str:
        """Return the column names, formatted for an error message."""
        return format_list(self.frame.columns, limit=40)


def read_sheet(
    path: Path,
    headings: Collection[str],
    layout: Layout | None = None,
    values: Collection[str] = (),
) -> Sheet:
    """Return the table at `path`, or on standard input for `-`.

    Cells in `headings` identify a row as the header, and cells in `values` identify it as data.
    """
    layout = layout or Layout()
    if layout.decimal not in (None, ".", ","):
        raise PolysemyError(t"{Parameter('decimal')} takes `.` or `,`, not `{layout.decimal}`.")
    if layout.separator not in (None, *grid.SEPARATORS):
        raise PolysemyError(
            t"{Parameter('separator')} takes {format_list(grid.SEPARATORS)}, "
            t"not `{layout.separator}`."
        )
    name = "standard input" if str(path) == "-" else str(path)
    return parse_sheet(read_bytes(path), name, headings, layout, values)


def parse_sheet(
    data: bytes,
    name: str,
    headings: Collection[str],
    layout: Layout | None = None,
    values: Collection[str] = (),
    *,
    suggest_options: bool = True,
) -> Sheet:
    """Return the table in `data`, the content of the file `name`. See `read_sheet`.

    A heading that occurs twice in `headings` was named by the user. `suggest_options` is False for
    a file to which the layout options do not apply, so that log messages omit them.
    """
    layout = layout or Layout()
    if data.startswith(PARQUET_SIGNATURE):
        return _parse_parquet(data, name)
    heading_counts = Counter(map(normalize_heading, headings))
    worksheet = separator = None
    text = ""
    if data.startswith(SPREADSHEET_SIGNATURES):
        from polysemy.tabular.workbook import Worksheet

        worksheet = Worksheet(
            data, name, layout.sheet, heading_counts, suggest_options=suggest_options
        )
        cells = worksheet.text
    else:
        grid.check_text_size(data, name)
        text = decode_text(data, name, layout.encoding)
        cells, separator = grid.parse_text_grid(text, name, heading_counts, layout.separator)
    is_non_empty = ~pl.all_horizontal(pl.all().str.contains(EMPTY_CELL_PATTERN).fill_null(True))
    row_indexes = (
        cells.select(pl.arg_where(is_non_empty)).to_series() if cells.width else pl.Series()
    )
    if row_indexes.is_empty():
        raise PolysemyError(f"{name} is empty.")
    sample_indexes = row_indexes.head(200)
    sample_rows = [[(cell or "").strip() for cell in row] for row in cells[sample_indexes].rows()]
    detector = HeaderDetector(sample_rows, sample_indexes.to_list(), heading_counts, values)
    named_columns = [heading for heading, count in heading_counts.items() if count > 1]
    start, has_header = _locate_header(detector, layout, name, named_columns, suggest_options)
    column_headings = detector.get_headings(start) if has_header else [""] * cells.width
    if has_header and separator:
        line = "".join(grid.LINE_END.split(text[:100_000])[detector.lines[start] :][:1]).rstrip(" ")
        # A header that ends in a separator or in "" has an empty heading, not a missing one.
        if not line.endswith((separator, '""')) and _has_row_names(
            detector, start, line, layout, name
        ):
            column_headings = ["", *column_headings[:-1]]
    row_indexes = row_indexes[start + 1 if has_header else start :]
    body = worksheet.to_typed_frame(row_indexes) if worksheet else cells[row_indexes]
    column_indexes = [
        index for index, heading in enumerate(column_headings) if heading or body[:, index].count()
    ]
    names = deduplicate_names(
        column_headings[index] or ("word" if len(column_indexes) == 1 else None)
        for index in column_indexes
    )
    frame = pl.DataFrame(
        [
            body[:, index].alias(heading)
            for index, heading in zip(column_indexes, names, strict=True)
        ]
    )
    return Sheet(name, frame, row_indexes + 1, has_header, separator, layout.decimal)


def _locate_header(
    detector: HeaderDetector,
    layout: Layout,
    name: str,
    named_columns: list[str],
    suggest_options: bool,
) -> tuple[int, bool]:
    """Return the index of the table's first row, and whether it is a header. Log skipped rows."""
    start = 0 if layout.header is False else detector.find_first_row()
    has_header = detector.is_header(start) if layout.header is None else layout.header
    preview = format_list(filter(None, detector.rows[start]), 4)
    if has_header and layout.header is None and detector.may_be_labelled_data(start, named_columns):
        has_header = None
    if has_header is None:
        raise AmbiguousLayoutError(
            t"{name}: is `{preview}` a header, or a row of data? "
            t"Pass {Parameter('header', True)} or {Parameter('header', False)}."
        )
    # `item` or `noun` may be a stimulus or a condition, and so may `word` in a plain list.
    is_unambiguous = bool(
        UNAMBIGUOUS_HEADINGS & {*map(normalize_heading, detector.get_headings(start))}
    )
    if (
        has_header
        and layout.header is None
        and not (is_unambiguous and len(detector.rows[start]) > 1)
    ):
        log = log_info if is_unambiguous else log_warning
        advice = t" If it is data, add {Parameter('header', False)}." if suggest_options else t""
        log(t"{name}: `{preview}` is taken as the header.{advice}")
    if start and detector.get_headings(start) == list(detector.rows[start]):
        title = format_list(filter(None, detector.rows[0]), 4)[:60]
        log_warning(
            f"{name}: skipped {format_count(start, 'line')} of title above the table: `{title}`."
        )
    return start, has_header


def _has_row_names(
    detector: HeaderDetector, header: int, line: str, layout: Layout, name: str
) -> bool:
    """Return whether the first column has row names, which R's write.table gives no heading."""
    *column_headings, last = detector.rows[header]
    body = detector.rows[header + 1 :]
    if last or not (column_headings and all(column_headings) and any(row[-1] for row in body)):
        return False
    if layout.row_names is not None:
        return layout.row_names
    # A word heading must be aligned with a non-numeric column.
    is_numeric = [
        detector.is_numeric_column(header, column) for column in range(len(column_headings) + 1)
    ]
    votes = {
        is_numeric[column]
        for column, heading in enumerate(column_headings)
        if normalize_heading(heading) in detector.headings
        and is_numeric[column] != is_numeric[column + 1]
    }
    if len(votes) == 1:
        return votes.pop()
    if line.startswith('"') and len({row[0] for row in body}) == len(body):
        return True
    raise AmbiguousLayoutError(
        t"{name} has one heading fewer than it has columns. If the first column contains row "
        t"names, as R writes them, add {Parameter('row_names', True)}. If the last has no heading, "
        t"add {Parameter('row_names', False)}."
    )


def read_bytes(path: Path) -> bytes:
    """Return the content of `path`, or of standard input for `-`, up to `grid.MAX_BYTES`."""
    try:
        if str(path) == "-":
            data = sys.stdin.buffer.read(grid.MAX_BYTES + 1)
        elif path.stat().st_size <= grid.MAX_BYTES:
            with path.open("rb") as stream:
                data = stream.read(grid.MAX_BYTES + 1)
        else:
            data = None
    except OSError as error:
        raise PolysemyError(f"Cannot read {path}: {error.strerror}.") from error
    if data is None or len(data) > grid.MAX_BYTES:
        raise PolysemyError(f"{path} exceeds the limit of 1 GB.")
    return data


def deduplicate_names(headings: Iterable[str | None]) -> list[str]:
    """Return a non-empty name for each of `headings`, unique ignoring case, as SQL requires.

    A name such as `^a$` also gets a suffix, because polars would treat it as a regex.
    """
    names: dict[str, str] = {}
    for number, heading in enumerate(headings, 1):
        name = base = (heading or "").strip() or f"column_{number}"
        suffix = 1
        while name.lower() in names or (name.startswith("^") and name.endswith("$")):
            suffix += 1
            name = f"{base}_{suffix}"
        names[name.lower()] = name
    return list(names.values())


def _parse_parquet(data: bytes, name: str) -> Sheet:
    try:
        lazy_frame = pl.scan_parquet(io.BytesIO(data))
        height = lazy_frame.select(pl.len()).collect().item()
        grid.check_shape(name, height, len(lazy_frame.collect_schema()))
        frame = pl.read_parquet(io.BytesIO(data))
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
        raise PolysemyError(f"{name} is damaged, or is not a Parquet file.") from error
    frame.columns = deduplicate_names(frame.columns)
    frame = convert_extension_columns(frame, name)
    return Sheet(name, frame, pl.int_range(1, frame.height + 1, eager=True))
