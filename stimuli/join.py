"""Add the columns of other tables of norms to an input table, by word."""

from collections.abc import Collection
from dataclasses import replace
from os import PathLike
from pathlib import Path

import polars as pl

from polysemy.errors import Parameter, PolysemyError
from polysemy.formatting import format_count, format_list
from polysemy.progress import log_info, log_warning
from polysemy.stimuli.word_measures import normalize_words
from polysemy.tabular.grid import normalize_heading
from polysemy.tabular.inputs import Table, as_sheet
from polysemy.tabular.numbers import parse_numbers
from polysemy.tabular.read import Sheet
from polysemy.tabular.scored import find_lemma_column
from polysemy.tabular.words import find_word_column, is_text_column

JOIN_PARAMETER = Parameter("join")


def join_tables(
    sheet: Sheet, keys: list[pl.Series], tables: Table, headings: Collection[str]
) -> tuple[Sheet, list[Sheet]]:
    """Return `sheet` with the columns of `tables`, and each of those aligned with its rows.

    `keys` are the word and lemma columns of `sheet`, in descending order of priority. `tables` is
    a path, a frame, or a list of them, and `headings` identify the header row of a file.
    """
    joined_sheets = []
    for table in tables if isinstance(tables, list | tuple) else [tables]:
        if not keys:
            raise PolysemyError(
                t"{JOIN_PARAMETER} requires a column of words. Name it with {Parameter('column')}."
            )
        norms, words = _read_norms(table, headings)
        row_indexes = _find_row_indexes(keys, words, norms)
        aligned_frame = _rename_collisions(norms, sheet).select(pl.all().gather(row_indexes))
        line_numbers = norms.line_numbers.gather(row_indexes)
        joined_sheets.append(replace(norms, frame=aligned_frame, line_numbers=line_numbers))
        sheet = replace(sheet, frame=sheet.frame.hstack(aligned_frame))
    return sheet, joined_sheets


def _read_norms(table: Table, headings: Collection[str]) -> tuple[Sheet, pl.Series]:
    """Return the value columns of `table`, with numbers parsed, and its word column."""
    try:
        sheet = as_sheet(Path(table) if isinstance(table, str | PathLike) else table, headings)
        word_column = find_word_column(sheet, None)
        key_columns = [word_column, *filter(None, [find_lemma_column(sheet)])]
        values = parse_numbers(sheet, key_columns).drop(key_columns)
    except PolysemyError as error:
        if not error.parameters:
            raise
        raise PolysemyError(
            t"{error}\nLayout options do not apply to {JOIN_PARAMETER}, so save that file as a "
            t"UTF-8 CSV file with decimal points and a column `word`."
        ) from error
    if not (values.width and is_text_column(sheet.frame[word_column])):
        raise PolysemyError(
            t"{JOIN_PARAMETER} requires a column of words and a column of values, but "
            t"{sheet.name} has only {sheet.format_column_names()}."
        )
    return replace(sheet, frame=values), sheet.frame[word_column]


def _find_row_indexes(keys: list[pl.Series], words: pl.Series, norms: Sheet) -> pl.Series:
    """Return, for each row of `keys`, the index of its word in `words`, or null.

    An exact match takes precedence, so that `Bill` and `bill` keep their own values.
    """
    exact_words = words.cast(pl.String).str.strip_chars()
    normalized_words = _normalize_keys(words)
    lookups = (
        lookup
        for key in keys
        for lookup in (
            _look_up_first(key.cast(pl.String), exact_words),
            _look_up_first(_normalize_keys(key), normalized_words),
        )
    )
    row_indexes = pl.select(pl.coalesce(lookups)).to_series()
    if not row_indexes.count():
        first_words = format_list(f"`{word}`" for word in exact_words.drop_nulls().head(4))
        raise PolysemyError(
            t"No word of the table is in the column `{words.name}` of {norms.name} "
            t"({first_words or 'empty'}). For {JOIN_PARAMETER}, name its word column `word`."
        )
    _warn_of_conflicts(exact_words, norms, row_indexes)
    log_info(
        f"Joined {norms.name}: it has {row_indexes.count():,} of the table's "
        f"{format_count(len(row_indexes), 'row')}."
    )
    return row_indexes


def _normalize_keys(words: pl.Series) -> pl.Series:
    return normalize_words(words).str.replace_all(r"[\s_]+", " ")


def _look_up_first(keys: pl.Series, words: pl.Series) -> pl.Series:
    """Return the index of the first occurrence of each of `keys` in `words`, or null."""
    first_rows = words.to_frame("key").with_row_index().filter(words.is_first_distinct())
    return keys.to_frame("key").join(first_rows, "key", "left", maintain_order="left")["index"]


def _warn_of_conflicts(words: pl.Series, norms: Sheet, used_indexes: pl.Series) -> None:
    """Log a warning if a joined word has several rows in `norms`, with different values."""
    is_used = words.is_in(words.gather(used_indexes.drop_nulls()).implode())
    is_repeated = is_used & words.is_duplicated()
    repeated_rows = norms.frame.with_columns(words).filter(is_repeated)
    distinct_words = repeated_rows.unique(maintain_order=True)[words.name]
    conflicts = distinct_words.filter(distinct_words.is_duplicated()).unique(maintain_order=True)
    if len(conflicts):
        log_warning(
            f"{norms.name} has several rows with different values for "
            f"{format_list(f'`{word}`' for word in conflicts)}. Using the first of each."
        )


def _rename_collisions(norms: Sheet, sheet: Sheet) -> pl.DataFrame:
    """Return the frame of `norms`, with a numeric suffix on each name that `sheet` has too."""
    all_names = [*sheet.frame.columns, *norms.frame.columns]
    used_names = {*map(normalize_heading, all_names)}
    new_names = {}
    for name in norms.frame.columns:
        if sheet.find_column([name]):
            suffix = 2
            while normalize_heading(f"{name}_{suffix}") in used_names:
                suffix += 1
            new_names[name] = f"{name}_{suffix}"
            used_names.add(normalize_heading(new_names[name]))
    if new_names:
        log_warning(
            f"The table already has {format_list(new_names)}, so the columns of {norms.name} are "
            f"named {format_list(new_names.values())}."
        )
    return norms.frame.rename(new_names)
