"""Convert a table argument to a Sheet: a file, a word, a list, or a polars or pandas frame."""

import os
from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

import polars as pl

from polysemy.errors import PolysemyError
from polysemy.tabular.extension_types import convert_extension_columns
from polysemy.tabular.grid import normalize_heading
from polysemy.tabular.read import Layout, Sheet, deduplicate_names, read_sheet
from polysemy.tabular.words import (
    find_word_column,
    has_high_cardinality,
    is_word_column,
    list_word_headings,
)

Table = Any  # pandas is not a dependency, so its types cannot be referenced
TABLE_EXTENSIONS = (".csv", ".tsv", ".xlsx", ".xls", ".ods", ".parquet")


def is_file(source: object, extensions: Collection[str] = (*TABLE_EXTENSIONS, ".txt")) -> bool:
    """Return whether `source` is a path object, or a string that ends in one of `extensions`.

    The file system is not consulted.
    """
    if isinstance(source, str):
        return source.lower().endswith(tuple(extensions))
    return isinstance(source, os.PathLike)


def is_frame(source: object) -> bool:
    """Return whether `source` is a polars or pandas frame."""
    return isinstance(source, pl.DataFrame | pl.LazyFrame) or hasattr(type(source), "columns")


def as_sheet(source: Table, headings: Collection[str], layout: Layout | None = None) -> Sheet:
    """Return `source` as a Sheet. A list becomes the column `word`.

    `headings` identify the header row of a file.
    """
    if is_file(source):
        return read_sheet(Path(source).expanduser(), headings, layout)
    frame = _as_frame([source] if isinstance(source, str) else source)
    if deduplicate_names(frame.columns) != frame.columns:
        frame = _join_columns(frame.get_columns())
    frame = convert_extension_columns(frame, "the table")
    lines = pl.int_range(1, len(frame) + 1, eager=True)
    return Sheet("the table", frame, lines, decimal=layout.decimal if layout else None)


def as_words(source: Table, *, use_index: bool = False) -> list[str | None]:
    """Return the word column of `source`.

    With `use_index`, the index of a pandas series may supply the words instead of its values.
    """
    if hasattr(source, "iloc") and not (use_index or is_frame(source)):
        source = source.reset_index(drop=True)
    sheet = as_sheet(source, list_word_headings(None))
    return sheet.frame[find_word_column(sheet, None)].cast(pl.String).to_list()


def _as_frame(source: Table) -> pl.DataFrame:
    if isinstance(source, pl.DataFrame | pl.LazyFrame):
        return source.lazy().collect()
    if hasattr(source, "iloc"):
        return _convert_pandas_frame(source) if is_frame(source) else _convert_pandas_series(source)
    if is_frame(source) or isinstance(source, bytes | dict) or not isinstance(source, Iterable):
        raise PolysemyError(
            f"Pass a string, list, path, or polars or pandas frame, not {type(source).__name__}."
        )
    return _as_string_series(getattr(source, "name", None) or "word", source).to_frame()


def _convert_pandas_frame(frame: Any) -> pl.DataFrame:
    columns = [
        _convert_pandas_column(name, frame.iloc[:, index])
        for index, name in _enumerate_column_names(frame.columns)
    ]
    return _join_columns([*_convert_index(frame.index, columns), *columns])


def _convert_pandas_series(series: Any) -> pl.DataFrame:
    """Return the values as the only column, unless the index may contain the words."""
    values = _convert_pandas_column("value" if series.name is None else str(series.name), series)
    levels = _convert_index(series.index, [values])
    if any(_is_word_index(level) or normalize_heading(level.name) == "word" for level in levels):
        return _join_columns([*levels, values])
    return _as_string_series(series.name or "word", series).to_frame()


def _convert_index(index: Any, columns: list[pl.Series]) -> list[pl.Series]:
    """Return the index levels that are data: the named ones, and those that may be the words."""
    column_names = [column.name for column in columns]
    has_word_column = any(
        normalize_heading(column.name) in list_word_headings(None) and is_word_column(column)
        for column in columns
    )
    levels = []
    for level_number, name in enumerate(index.names):
        if (name and str(name) in column_names) or (not name and has_word_column):
            continue
        level = _convert_pandas_column(
            str(name or "index"), index.get_level_values(level_number).to_series()
        )
        if name:
            levels.append(level)
        elif _is_word_index(level):
            is_ambiguous = index.nlevels > 1 or any(
                is_word_column(column) and has_high_cardinality(column) for column in columns
            )
            levels.append(level if is_ambiguous else level.alias("word"))
    return levels


def _is_word_index(level: pl.Series) -> bool:
    """Single letters are row labels, like numbers."""
    return is_word_column(level) and bool((level.cast(pl.String).str.len_bytes() > 1).any())


def _join_columns(columns: list[pl.Series]) -> pl.DataFrame:
    names = deduplicate_names(column.name for column in columns)
    return pl.DataFrame([column.alias(name) for column, name in zip(columns, names, strict=True)])


def _enumerate_column_names(columns: Iterable[object]) -> Iterable[tuple[int, str]]:
    return enumerate(deduplicate_names(map(str, columns)))


def _convert_pandas_column(name: str, cells: Any) -> pl.Series:
    """Convert a pandas column. Mixed objects and dtypes that polars lacks become strings."""
    if str(cells.dtype).startswith("Sparse"):
        cells = cells.sparse.to_dense()
    if cells.dtype.kind == "f" and cells.dtype.itemsize not in (4, 8):
        cells = cells.astype("float64")
    elif getattr(cells.dtype, "byteorder", None) in ("<", ">"):
        cells = cells.astype(cells.dtype.newbyteorder("="))
    with suppress(
        TypeError, ValueError, OverflowError, NotImplementedError, pl.exceptions.PolarsError
    ):
        column = pl.Series(name, cells)
        # Intervals and periods arrive as Arrow extension types, which expose only their storage.
        if not isinstance(column.dtype, pl.BaseExtension):
            return column
        if cells.dtype == "category":
            # With a missing value, iteration would turn integer bounds into floats.
            cells = cells.cat.rename_categories(str)
    return _as_string_series(name, cells)


def _as_string_series(name: object, cells: Iterable[object]) -> pl.Series:
    """Return a string series. None and the missing-value markers of pandas become null."""
    missing_markers = "None", "nan", "<NA>", "NaT"
    texts = [
        cell if isinstance(cell, str) else None if str(cell) in missing_markers else str(cell)
        for cell in cells
    ]
    try:
        return pl.Series(str(name), texts, pl.String)
    except (TypeError, UnicodeError) as error:
        raise PolysemyError("The text is not valid Unicode.") from error
