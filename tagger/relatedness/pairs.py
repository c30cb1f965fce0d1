"""Convert the arguments of `relate` to pairs.

A pair has a `word`, and for each side a text and a nullable offset: `text_a`, `offset_a`, etc.
"""

import os
from collections.abc import Iterable

import polars as pl

from polysemy.errors import Parameter, PolysemyError
from polysemy.loaders.texts import replace_surrogates
from polysemy.tabular.inputs import Table, as_sheet, is_file, is_frame
from polysemy.tabular.numbers import parse_numbers
from polysemy.tabular.read import Layout, Sheet
from polysemy.tagger.lemma_index import LemmaIndex
from polysemy.tagger.relatedness.forms import find_shared_word
from polysemy.tagger.table_tagging import get_text_column

SIDES = ("a", "b")
# The names of the columns for two sentences, and in a table of rated pairs.
SENTENCE_COLUMNS, TARGET_COLUMN = ("sentence1", "sentence2"), "word"


def read_pairs(
    table: Table,
    columns: str | Iterable[str] | None,
    target: str | None,
    offsets: str | Iterable[str] | None,
    layout: Layout,
) -> tuple[Sheet, pl.DataFrame]:
    """Return `table` as a sheet, and one pair for each of its rows."""
    if not (is_file(table) or is_frame(table)):
        raise PolysemyError(
            "Pass two sentences, or one table: a file, or a polars or pandas frame."
        )
    if not isinstance(target, str | None):
        raise PolysemyError(
            t"For a table, {Parameter('target')} must be a column name, not {target!r}."
        )
    text_names, offset_names = _parse_names("columns", columns), _parse_names("offsets", offsets)
    headings = [*SENTENCE_COLUMNS, TARGET_COLUMN, *text_names, *offset_names, target]
    sheet = as_sheet(table, [name for name in headings if name and not name.isdecimal()], layout)
    if not text_names or target is None:
        raise PolysemyError(
            t"Name the two columns of sentences in {sheet.name} with {Parameter('columns')}, and "
            t"that of the words with {Parameter('target')}. It has {sheet.format_column_names()}."
        )
    return sheet, select_pairs(sheet, text_names, target, offset_names)


def select_pairs(
    sheet: Sheet, columns: Iterable[str], target: str, offsets: Iterable[str] = ()
) -> pl.DataFrame:
    """Return one pair for each row of `sheet`. `offsets` is empty, or names two columns."""
    word, text_a, text_b = (
        get_text_column(sheet.frame, sheet.require_column(name)) for name in (target, *columns)
    )
    no_offsets = pl.Series(dtype=pl.Int64).clear(len(word))
    offset_a, offset_b = [_parse_offsets(sheet, name) for name in offsets] or [no_offsets] * 2
    return pl.DataFrame({"word": word, "text_a": text_a, "text_b": text_b}).with_columns(
        offset_a=offset_a, offset_b=offset_b
    )


def build_sentence_pair(
    lemma_index: LemmaIndex, sentence_a: object, sentence_b: object, target: str | None
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Return a table with one row for the arguments, and its pair."""
    texts = [*map(_check_sentence, (sentence_a, sentence_b))]
    if not isinstance(target, str | None):
        raise PolysemyError(t"{Parameter('target')} must be one word, not {target!r}.")
    word = find_shared_word(lemma_index, *texts) if target is None else replace_surrogates(target)
    table = pl.DataFrame([(*texts, word)], [*SENTENCE_COLUMNS, TARGET_COLUMN], orient="row")
    return table, select_pairs(as_sheet(table, ()), SENTENCE_COLUMNS, TARGET_COLUMN)


def _check_sentence(sentence: object) -> str:
    if not isinstance(sentence, str):
        raise PolysemyError(
            t"Each of two sentences must be a string, not {type(sentence).__name__}. For many "
            t"pairs, pass one table with {Parameter('columns')} and {Parameter('target')}."
        )
    if is_file(sentence) and (os.path.exists(sentence) or " " not in sentence):
        raise PolysemyError(f"`{sentence}` is a file name. Pass two sentences, or one table.")
    return replace_surrogates(sentence)


def _parse_names(parameter: str, value: str | Iterable[str] | None) -> list[str]:
    """Return the two column names in `value`, a list or a comma-separated string, if it is set."""
    if value is None:
        return []
    items = map(str.strip, value.split(",")) if isinstance(value, str) else value
    names = [str(item) for item in items] if isinstance(items, Iterable) else []
    if len(names) != len(SIDES) or not all(names):
        raise PolysemyError(
            t"{Parameter(parameter)} takes two column names, separated by a comma, not `{value}`."
        )
    return names


def _parse_offsets(sheet: Sheet, name: str) -> pl.Series:
    """Return the column `name` as integers, with null for an empty cell."""
    column = sheet.require_column(name)
    other_columns = [other for other in sheet.frame.columns if other != column]
    cells = get_text_column(parse_numbers(sheet, other_columns), column).str.strip_chars()
    offsets = cells.str.extract(r"^([0-9]{1,9})(\.0*)?$").cast(pl.Int64)
    if (is_invalid := offsets.is_null() & ~cells.is_in(["", "NaN"])).any():
        index = is_invalid.arg_true()[0]
        raise PolysemyError(
            t"{Parameter('offsets')} takes integers from 0, but line {sheet.line_numbers[index]} "
            t"of {sheet.name} has `{cells[index]}` in `{column}`."
        )
    return offsets
