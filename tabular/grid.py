"""Split a text file into a grid of string cells, with no header or type detection."""

import csv
import io
import re
from collections import Counter
from collections.abc import Collection
from itertools import pairwise, zip_longest

import polars as pl

from polysemy.errors import PolysemyError

MAX_BYTES = 1_000_000_000
MAX_COLUMNS = 2_000
MAX_CELLS = 200_000_000
SEPARATORS = {"tab": "\t", "semicolon": ";", "comma": ",", "bar": "|", "space": " ", "none": None}
DELIMITERS = "\t;,|"
NOT_AVAILABLE = ("na", "n/a", "#n/a")
MISSING_VALUES = (*NOT_AVAILABLE, "", "#na", "#nv", "nan", "null", ".", "-", "#div/0!", "#value!")
# R's write.table: quoted text and bare numbers, separated by spaces.
R_TABLE_ROW = re.compile(r""""[^"]*"( ("[^"]*"|[^\s"]+))+""")
LINE_END = re.compile(r"\r\n|\r|\n")


def normalize_heading(cell: object) -> str:
    """Return `cell` as a lower-case, snake-case column name."""
    return re.sub(r"[\s_-]+", "_", str(cell).strip().strip('"').lower())


def parse_text_grid(
    text: str, name: str, headings: Collection[str], separator_name: str | None = None
) -> tuple[pl.DataFrame, str | None]:
    """Return the cells of `text` and the separator, which is None if there is no delimiter.

    `separator_name` is a key of SEPARATORS. If it is None, the separator is detected with the help
    of the expected `headings`.
    """
    sample = [line for line in LINE_END.split(text[:100_000]) if line.strip()][:200]
    separator = (
        SEPARATORS[separator_name] if separator_name else _detect_separator(sample, headings)
    )
    if not separator_name and (offsets := _find_column_offsets(sample)):
        lines = _split_lines(text)
        check_shape(name, len(lines), len(offsets))
        widths = [*(end - start for start, end in pairwise(offsets)), None]
        slices = map(lines.str.slice, offsets, widths, strict=False)
        grid = pl.DataFrame({str(i): cells.str.strip_chars() for i, cells in enumerate(slices)})
        separator = None
    elif separator is None:
        # A spreadsheet quotes a cell that has a comma. Any other quote is part of the word.
        unquoted = pl.first().str.extract('^"(.*)"$').str.replace_all('""', '"')
        grid = _split_lines(text).to_frame().select(pl.coalesce(unquoted, pl.first()))
    elif (separator == " " or '"' in text) and (rows := _parse_quoted_rows(text, separator, name)):
        check_shape(name, len(rows), max(map(len, rows)))
        columns = enumerate(zip_longest(*rows))
        grid = pl.DataFrame([pl.Series(str(i), cells, pl.String) for i, cells in columns])
    else:
        lines = _split_lines(text)
        width = lines.str.count_matches(separator, literal=True).top_k(1).item() + 1
        check_shape(name, len(lines), width)
        grid = lines.str.splitn(separator, width).struct.unnest()
    return grid.select(pl.all().replace("", None)), separator


def _split_lines(text: str) -> pl.Series:
    normalized = text.replace("\r\n", "\n").replace("\r", "\n")
    return pl.Series("0", [normalized]).str.split("\n").explode()


def _find_column_offsets(lines: list[str]) -> list[int]:
    """Return the column offsets of a `format_table` table, or [] for any other layout."""
    rule = lines[1] if lines[1:] and re.fullmatch("-+(  -+)+", lines[1]) else ""
    offsets = [dashes.start() for dashes in re.finditer("-+", rule)]
    gaps = (line[start - 2 : start] for line in lines for start in offsets[1:])
    return [] if any(gap.strip(" ") for gap in gaps) else offsets


def _detect_separator(lines: list[str], headings: Collection[str]) -> str | None:
    """Return the delimiter that isolates one of `headings`, else the most consistent one."""
    if lines[1:] and all(map(R_TABLE_ROW.fullmatch, lines[1:])) and lines[0].startswith('"'):
        return " "
    masked_lines = [
        re.sub(r'"[^"]*"', lambda cell: re.sub("[\t;,|]", " ", cell[0]), line) for line in lines
    ]
    body = [line for line in masked_lines if not line.startswith("#")] or [""]

    def score_separator(separator: str) -> tuple[bool, float]:
        split_rows = [line.split(separator) for line in body if separator in line]
        modal_row_count = max(Counter(map(len, split_rows)).values(), default=0)
        if 2 * len(split_rows) >= len(body):
            header_candidates = split_rows[:20]
        else:
            header_candidates = split_rows[:1] if separator in body[0] else []
        has_heading = any(
            normalize_heading(cell) in headings for row in header_candidates for cell in row
        )
        return has_heading, (modal_row_count + len(split_rows)) / 2 / len(body)

    best = max(DELIMITERS, key=score_separator)
    return best if score_separator(best) > (False, 0.5) else None


def _parse_quoted_rows(text: str, separator: str, name: str) -> list[list[str]] | None:
    """Return the rows, or None for TSV whose quotes are literal, as in corpus counts."""
    reader = csv.reader(
        io.StringIO(text, newline=""),
        delimiter=separator,
        strict=True,
        skipinitialspace=separator == " " or f'{separator} "' in text,
    )
    rows: list[list[str]] = []
    try:
        rows.extend(reader)
    except csv.Error as error:
        if separator == "\t":
            return None
        if "field limit" in str(error):
            raise PolysemyError(
                f"{name}, row {len(rows) + 1}: a quote is not closed, or a cell exceeds the limit "
                f"of {csv.field_size_limit():,} characters."
            ) from error
        raise PolysemyError(
            f"{name}, row {len(rows) + 1}: a quote is not closed, or text follows it ({error}). "
            'Write a quote inside a cell as "".'
        ) from error
    spans_lines = separator == "\t" and reader.line_num > len(rows)
    if spans_lines and any("\t" in cell and "\n" in cell for row in rows for cell in row):
        return None
    return rows


def check_text_size(data: bytes, name: str) -> None:
    """Check the cell limit before decoding and splitting, which need many times the memory."""
    if len(data) > MAX_CELLS:
        line_count = max(map(data.count, b"\r\n"))
        check_shape(name, line_count + max(map(data.count, DELIMITERS.encode())), 1)


def check_shape(name: str, height: int, width: int, max_cells: int = MAX_CELLS) -> None:
    """Raise PolysemyError if the table exceeds MAX_COLUMNS columns or `max_cells` cells."""
    if width > MAX_COLUMNS or height * width > max_cells:
        raise PolysemyError(
            f"{name} exceeds the limit of {MAX_COLUMNS:,} columns or {max_cells:,} cells."
        )
