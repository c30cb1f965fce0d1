"""Read a file of words that an option names: one word per line, comma-separated, or a table."""

import csv
from collections.abc import Collection
from pathlib import Path

import polars as pl

from polysemy.errors import PolysemyError
from polysemy.progress import log_warning
from polysemy.tabular import grid
from polysemy.tabular.encoding import DecodingError, decode_text
from polysemy.tabular.header import NUMBER, ROLE_HEADINGS, UNAMBIGUOUS_HEADINGS
from polysemy.tabular.read import (
    PARQUET_SIGNATURE,
    SPREADSHEET_SIGNATURES,
    AmbiguousLayoutError,
    parse_sheet,
    read_bytes,
)
from polysemy.tabular.words import find_word_column, has_high_cardinality, list_word_headings


def read_word_list(path: Path, known_words: Collection[str] = ()) -> list[str]:
    """Return the words at `path`, in file order.

    `known_words` (lower case) are the words that the list may contain, or empty if it may contain
    any. An entry among them is never split at a comma.
    """
    data, headings = read_bytes(path.expanduser()), list_word_headings(None)
    if not data.startswith((PARQUET_SIGNATURE, *SPREADSHEET_SIGNATURES)):
        grid.check_text_size(data, str(path))
        try:
            text = decode_text(data, str(path), None)
        except DecodingError as error:
            raise PolysemyError(
                f"{path} is not text in UTF-8 or Windows-1252. Save it as UTF-8."
            ) from error
        lines = [line.strip() for line in grid.LINE_END.split(text)]
        # A single line may have more words than a table may have columns.
        if len(non_empty_lines := [*filter(None, lines)]) == 1 and "," in non_empty_lines[0]:
            words = _split_entries(non_empty_lines, known_words)
            has_heading = not UNAMBIGUOUS_HEADINGS.isdisjoint(map(grid.normalize_heading, words))
            has_known_word = any(word.lower() in known_words for word in words)
            is_empty_table = has_heading and bool(known_words) and not has_known_word
            return [] if is_empty_table else words
        cells, separator = grid.parse_text_grid(text, str(path), headings)
        if separator == "," and not _is_table(cells, known_words):
            entries = [line for line in non_empty_lines if not _is_comment(line)]
            if entries and grid.normalize_heading(entries[0].rstrip(",")) in headings:
                _check_list_header(path, entries.pop(0).rstrip(","), known_words)
            return _split_entries(entries, known_words)
    try:
        sheet = parse_sheet(data, str(path), headings, suggest_options=False)
        words = sheet.frame[find_word_column(sheet, None)].cast(pl.String).drop_nulls().to_list()
    except AmbiguousLayoutError as error:
        raise PolysemyError(
            f"Cannot identify the words in {path}. Separate them by commas or line breaks, or "
            "give the table a header with a column `word`."
        ) from error
    if sheet.frame.width > 1:
        return words
    if sheet.has_header and not data.startswith(PARQUET_SIGNATURE):
        _check_list_header(path, sheet.frame.columns[0], known_words)
    return _split_entries(words, known_words)


def is_comma_separated_list(text: str) -> bool:
    """Return whether the commas in `text` separate words, rather than the columns of a table."""
    lines = [*filter(str.strip, grid.LINE_END.split(text))]
    if "," not in text or len(lines) == 1:
        return "," in text and "\t" not in text
    cells, separator = grid.parse_text_grid(text, "The list", list_word_headings(None))
    return separator is None or (separator == "," and not _is_table(cells, ()))


def _check_list_header(path: Path, heading: str, known_words: Collection[str]) -> None:
    """Raise if `heading`, the first line of a list, may be one of its words, as `item` may.

    `word` and `lemma` are always headers, so that there is a way to write any list.
    """
    is_known_word = heading.lower() in known_words
    if grid.normalize_heading(heading) in UNAMBIGUOUS_HEADINGS:
        if is_known_word:
            log_warning(f"{path}: to include the word `{heading}`, repeat it below the header.")
    elif is_known_word or not known_words:
        raise PolysemyError(
            f"{path}: is `{heading}` a header, or a word of the list? If it is a header, "
            "change it to `word`. If it is a word, add the line `word` above it."
        )


def _split_entries(entries: list[str], known_words: Collection[str]) -> list[str]:
    words = []
    for entry in entries:
        if "," not in entry or entry.strip().lower() in known_words:
            words.append(entry)
        else:
            words += (word.strip() for word in next(csv.reader([entry], skipinitialspace=True)))
    return [word for word in words if word]


def _is_comment(line: str) -> bool:
    return line.startswith("#") or line.endswith(":")


def _is_table(cells: pl.DataFrame, known_words: Collection[str]) -> bool:
    """Return whether comma-separated `cells` have a header, numbers, or a column of labels."""
    columns = [column.str.strip_chars().replace("", None) for column in cells.head(200)]
    rows = [[*filter(None, row)] for row in pl.DataFrame(columns).rows()]
    rows = [row for row in rows if len(row) > 1 and not _is_comment(row[0])]
    if not rows:
        return False
    first_row = {*map(grid.normalize_heading, rows[0])}
    if first_row & UNAMBIGUOUS_HEADINGS and max(map(len, rows)) <= len(rows[0]):
        return True
    if any(not has_high_cardinality(column) for column in columns if column.count()):
        return True
    values = [cell.lower() for row in rows for cell in row]
    if all(value in known_words for value in values):
        return False
    has_heading = not first_row.isdisjoint([*list_word_headings(None), *ROLE_HEADINGS])
    return has_heading or any(map(NUMBER.fullmatch, values))
