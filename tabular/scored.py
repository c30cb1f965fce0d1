"""Append measures to an input table, and locate the columns of a table that has them."""

from collections.abc import Collection

import polars as pl

from polysemy.errors import PolysemyError
from polysemy.progress import log_info
from polysemy.tabular.grid import normalize_heading
from polysemy.tabular.read import Sheet
from polysemy.tabular.words import (
    find_word_column,
    has_high_cardinality,
    is_word_column,
    list_word_headings,
    normalize_labels,
)


def append_columns(table: pl.DataFrame, new_columns: pl.DataFrame) -> pl.DataFrame:
    """Return `table` followed by `new_columns`, which get the prefix `polysemy_` on a collision."""
    existing_names = {name.lower() for name in table.columns}
    renamed = {}
    for name in filter(existing_names.__contains__, new_columns.columns):
        renamed[name] = name
        while renamed[name] in existing_names:
            renamed[name] = f"polysemy_{renamed[name]}"
    if renamed:
        old, new = ", ".join(renamed), ", ".join(renamed.values())
        log_info(f"Your table already has {old}, so the added columns are named {new}.")
    return table.hstack(new_columns.rename(renamed))


def get_appended_column(table: pl.DataFrame, name: str) -> pl.Series:
    """Return the column that `append_columns` added as `name`, with or without a prefix."""
    return table.select(f"^(polysemy_)*{name}$").to_series(-1)


def format_status_counts(status: pl.Series) -> list[str]:
    """Return `COUNT STATUS` for each value of `status`, the most frequent first."""
    counts = status.value_counts().sort("count", status.name, descending=True)
    return [f"{count:,} {name}" for name, count in counts.rows()]


def find_lemma_column(sheet: Sheet) -> str | None:
    """Return the lemma column that `score` added, else the table's, else None."""
    return sheet.find_column(["polysemy_lemma", "lemma"])


def find_input_words(
    sheet: Sheet, column: str | None, excluded_columns: Collection[str]
) -> pl.Series | None:
    """Return the word column, ignoring the columns `besides`, or None if it is ambiguous.

    In a scored table, the word column is the one whose values share their prefixes with the lemmas.
    """

    def get_prefixes(name: str) -> pl.Series:
        return normalize_labels(sheet.frame[name]).str.replace_all("_", " ").str.head(3)

    if column is not None:
        return sheet.frame[sheet.require_column(column)].cast(pl.String).str.strip_chars()
    lemma, excluded_columns = find_lemma_column(sheet), [*excluded_columns]
    if lemma:
        lemma_prefixes = get_prefixes(lemma)
        match_counts = {
            name: (get_prefixes(name) == lemma_prefixes).sum() for name in sheet.frame.columns
        }
        excluded_columns = [
            lemma,
            *(
                name
                for name, count in match_counts.items()
                if count <= 0.9 * lemma_prefixes.count()
            ),
        ]
    try:
        column = find_word_column(sheet, None, excluded_columns)
    except PolysemyError:
        return sheet.frame[lemma].cast(pl.String) if lemma else None
    cells = sheet.frame[column].cast(pl.String).str.strip_chars()
    are_words = is_word_column(cells) and has_high_cardinality(cells)
    return (
        cells
        if lemma or are_words or normalize_heading(column) in list_word_headings(None)
        else None
    )
