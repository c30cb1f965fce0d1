"""Find the word column of an input table."""

from collections.abc import Collection
from pathlib import Path

import polars as pl

from polysemy.errors import Parameter
from polysemy.tabular.grid import NOT_AVAILABLE, normalize_heading
from polysemy.tabular.header import MAX_CONDITIONS, ROLE_HEADINGS
from polysemy.tabular.read import AmbiguousLayoutError, Layout, Sheet, read_sheet

# In descending order of priority.
WORD_HEADINGS = (
    ("word", "words"),
    ("lemma", "lemmas"),
    ("noun", "nouns", "stimulus", "stimuli", "stim", "item", "items", "wordform", "word_form"),
)


def read_words(path: Path, column: str | None, layout: Layout) -> tuple[Sheet, str]:
    """Return the table at `path`, and the name of its word column."""
    sheet = read_sheet(path, list_word_headings(column), layout)
    return sheet, find_word_column(sheet, column)


def find_word_column(
    sheet: Sheet, column: str | None, excluded_columns: Collection[str] = ()
) -> str:
    """Return `column` if passed, else the only column whose heading or values suggest words.

    The columns `besides` are not candidates.
    """
    if column is not None:
        return sheet.require_column(column)
    columns = [name for name in sheet.frame.columns if name not in excluded_columns]
    word_columns = [name for name in columns if is_word_column(sheet.frame[name])]
    tiers = [*WORD_HEADINGS[:-1], WORD_HEADINGS[-1] + ROLE_HEADINGS]
    # A column named `word` is accepted whatever it contains, whereas `item` is often numeric.
    matches_by_tier = [[name for name in columns if normalize_heading(name) in tiers[0]]]
    matches_by_tier += [
        [name for name in word_columns if normalize_heading(name) in tier] for tier in tiers[1:]
    ]
    candidates = next(filter(None, matches_by_tier), None) or [
        name for name in word_columns if has_high_cardinality(sheet.frame[name])
    ]
    candidates = candidates or word_columns or columns
    if len(candidates) != 1:
        raise AmbiguousLayoutError(
            t"Which column of {sheet.name} contains the words? Pass {Parameter('column')} with one "
            t"of: {sheet.format_column_names()}. "
            t"(If the first row is data, add {Parameter('header', False)}.)"
        )
    return candidates[0]


def list_word_headings(column: str | None) -> list[str]:
    """Return the known headings of a word column, and `column` unless it is a number."""
    headings = [name for tier in WORD_HEADINGS for name in tier]
    return [*headings, column] if column and not column.isdecimal() else headings


def is_text_column(cells: pl.Series) -> bool:
    """Return whether `cells` can be cast to strings."""
    is_opaque = isinstance(cells.dtype, pl.Duration | pl.Binary | pl.Object | pl.BaseExtension)
    return not (cells.dtype.is_nested() or is_opaque)


def normalize_labels(cells: pl.Series) -> pl.Series:
    """Return `cells` in NFKC and lower case, without outer whitespace or a final period."""
    if not is_text_column(cells):
        return pl.Series(dtype=pl.String).clear(len(cells))
    text = cells.cast(pl.String).str.normalize("NFKC").str.strip_chars().str.to_lowercase()
    return text.str.replace(r"(\pL)\.$", "$1").replace("", None)


def has_high_cardinality(cells: pl.Series) -> bool:
    """Return whether `cells` has too many distinct values to be a column of condition labels."""
    distinct_count = cells.drop_nulls().n_unique()
    return distinct_count > MAX_CONDITIONS or 2 * distinct_count > cells.count()


def is_word_column(cells: pl.Series) -> bool:
    """Return whether most of the first 1,000 values have a letter and no digit."""
    sample = normalize_labels(cells.drop_nulls().head(1000)).drop_nulls()
    sample = sample.filter(~sample.is_in(NOT_AVAILABLE))
    is_word = sample.str.contains(r"\p{L}") & ~sample.str.contains(r"\d")
    return 2 * is_word.sum() > len(sample) and cells.dtype != pl.Boolean
