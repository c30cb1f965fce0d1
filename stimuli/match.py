"""The function `match`: select matched groups of rows from an input table."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from importlib import import_module
from itertools import chain
from numbers import Integral
from os import PathLike
from pathlib import Path
from typing import Unpack

import numpy as np
import polars as pl

from polysemy.errors import Parameter, PolysemyError
from polysemy.formatting import format_count, format_list
from polysemy.lexicon.session import Database, Session
from polysemy.progress import log_warning
from polysemy.stimuli import design
from polysemy.stimuli.candidates import MatchRequest, select_candidates
from polysemy.stimuli.design import (
    ITEMS_PARAMETER,
    LISTS_PARAMETER,
    N_PARAMETER,
    Covariate,
    Factor,
    Names,
    split_names,
)
from polysemy.stimuli.join import join_tables
from polysemy.stimuli.lists import assign_lists
from polysemy.stimuli.matched_sets import (
    CovariateSpace,
    Selection,
    match_groups,
    match_items,
    sample_rows,
)
from polysemy.stimuli.pool import CandidatePool
from polysemy.stimuli.result import MatchResult, build_result
from polysemy.stimuli.word_measures import WordMeasures, normalize_words
from polysemy.tabular.inputs import Table, as_sheet, as_words, is_file
from polysemy.tabular.read import Layout, LayoutOptions, Sheet
from polysemy.tabular.scored import find_input_words, find_lemma_column
from polysemy.tabular.word_list import read_word_list
from polysemy.tabular.words import list_word_headings

RowsByWord = dict[str, list[int]]


@dataclass(frozen=True)
class InputTable:
    """The table of `match`. `sheet` includes the columns of `joined_sheets`."""

    sheet: Sheet
    joined_sheets: list[Sheet]
    words: pl.Series | None
    lemmas: pl.Series | None  # the table's lemma column if it has one, and otherwise `words`


@dataclass(frozen=True)
class _Candidates:
    """The state of `match` after filtering, from which it selects the sets."""

    pool: CandidatePool
    space: CovariateSpace
    request: MatchRequest
    item_rows: RowsByWord
    rejected_rows: RowsByWord
    words: pl.Series | None
    db: Database

    def select_result(self) -> MatchResult:
        pool, space = self.pool, self.space
        request = replace(self.request, rejects=[*self.rejected_rows])
        selection, replaced_words = _select_sets(
            pool, space, request, self.item_rows, self.rejected_rows
        )
        if request.list_count:
            selection = assign_lists(space, selection, request.list_count, request.seed)
        # The result outlives the session, and must not keep its memory cache alive.
        detached = replace(self, pool=pool.copy_with_session(Session(self.db)))
        return build_result(
            pool, request, space, selection, replaced_words, self.db, detached.reject_words
        )

    def reject_words(self, reject: Table) -> MatchResult:
        rows = self.rejected_rows | _find_word_rows(reject, self.words, Parameter("reject"))
        with Session(self.db) as session:
            pool = self.pool.copy_with_session(session)
            return replace(self, pool=pool, rejected_rows=rows).select_result()


def match(
    table: Table,
    *,
    group: Names = None,
    on: Names = None,
    n: int | None = None,
    where: str | None = None,
    items: Table = None,
    reject: Table = None,
    join: Table = None,
    lists: int | None = None,
    seed: int = 0,
    keep: Names = None,
    neighbours: Table = None,
    accept_poor: bool = False,
    column: str | None = None,
    pos: str | None = None,
    db: Database = None,
    **layout: Unpack[LayoutOptions],
) -> MatchResult:
    """Return groups of stimuli that are matched one to one, or the best matches for `items`.

    `table` is a file, a list of words, or a polars or pandas frame. `group` defines the groups,
    `on` names the columns to match on, and `n` is the number of rows per group. These and the
    other parameters are the options of `polysemy match`. Any of polysemy's measures that they
    name and `table` lacks is computed. `join` is a file or frame of other norms, or a list of them.
    The result also has the `materials` and the `questionnaire` of the selected words.

    >>> polysemy.match("norms.csv", group="p_known_homonym", on="frequency,length", n=20).rows
    """
    _check_integer(N_PARAMETER, n, minimum=1)
    _check_integer(LISTS_PARAMETER, lists, minimum=2)
    _check_integer(Parameter("seed"), seed, minimum=0)
    source = read_input_table(table, join, column, Layout(**layout), group, on)
    sheet, words, lemmas = source.sheet, source.words, source.lemmas
    factors, covariates = _parse_design(sheet, group, on)
    item_rows = _find_word_rows(items, words, ITEMS_PARAMETER)
    rejected_rows = _find_word_rows(reject, words, Parameter("reject"))
    if not (covariates and (factors or item_rows or lists)):
        raise PolysemyError(
            t"Pass {Parameter('on')}, and {Parameter('group')}, {ITEMS_PARAMETER} or "
            t"{LISTS_PARAMETER}. The columns are {sheet.format_column_names()}."
        )
    vocabulary, vocabulary_name = _read_vocabulary(neighbours)
    request = MatchRequest(
        factors=factors,
        covariates=covariates,
        n=n,
        where=where,
        kept_kinds=design.parse_kept_kinds(keep),
        words=lemmas,
        list_count=lists,
        seed=seed or 0,
        items=[*item_rows],
        rejects=[*rejected_rows],
        pos=pos,
        accept_poor=accept_poor,
        input_options={"column": column, **layout, "neighbours": vocabulary_name},
    )
    with Session(db) as session:
        measures = None
        if words is not None and lemmas is not None:
            measures = WordMeasures(words, lemmas.cast(pl.String), session, pos, vocabulary)
        item_indexes = pl.Series([*chain(*item_rows.values())], dtype=pl.Int64)
        pool = CandidatePool(sheet, source.joined_sheets, measures, item_indexes)
        if not pool.has_database:
            factors = [design.drop_label_conditions(factor, pool.has_column) for factor in factors]
            request = replace(request, factors=factors)
        # Importing scipy takes about as long as the queries, which release the GIL.
        with ThreadPoolExecutor(1) as executor:
            executor.submit(import_module, "scipy.optimize")
            space = select_candidates(pool, request)
        if not request.has_groups:
            _warn_of_unused_tolerances(space)
        candidates = _Candidates(pool, space, request, item_rows, rejected_rows, words, db)
        return candidates.select_result()


def read_input_table(
    table: Table,
    join: Table,
    column: str | None,
    layout: Layout,
    group: Names = None,
    on: Names = None,
) -> InputTable:
    """Return `table` with the columns of `join`. `group` and `on` help to identify its header."""
    specs = [*split_names(group), *split_names(on)]
    headings = [*specs, *(spec.split(":")[0] for spec in specs), *list_word_headings(column)]
    sheet = as_sheet(Path(table) if isinstance(table, str) else table, headings, layout)
    factors, _ = _parse_design(sheet, group, on=None)
    words = find_input_words(sheet, column, excluded_columns=[factor.name for factor in factors])
    lemma_column = find_lemma_column(sheet)
    lemmas = sheet.frame[lemma_column] if lemma_column and not column else words
    joined_sheets: list[Sheet] = []
    if join is not None:
        keys = [] if words is None else [words, *sheet.frame.select(lemma_column or [])]
        sheet, joined_sheets = join_tables(sheet, keys, join, headings)
    return InputTable(sheet, joined_sheets, words, lemmas)


def _check_integer(parameter: Parameter, value: int | None, minimum: int) -> None:
    if value is not None and not (isinstance(value, Integral) and value >= minimum):
        raise PolysemyError(
            t"Invalid {replace(parameter, value=value)}: expected an integer from {minimum}."
        )


def _parse_design(sheet: Sheet, group: Names, on: Names) -> tuple[list[Factor], list[Covariate]]:
    """Return the factors of `group` and the distinct covariates of `on`."""

    def find_column(name: str) -> str | None:
        return sheet.require_column(name) if name.isdecimal() else sheet.find_column([name])

    columns = sheet.frame.columns
    factors = [design.parse_factor(spec, find_column) for spec in split_names(group, columns)]
    covariates = [design.parse_covariate(spec, find_column) for spec in split_names(on, columns)]
    return factors, [*{covariate.name: covariate for covariate in covariates}.values()]


def _warn_of_unused_tolerances(space: CovariateSpace) -> None:
    names = [
        covariate.name
        for covariate, is_categorical in zip(space.covariates, space.is_categorical, strict=True)
        if np.isfinite(covariate.tolerance) and not is_categorical
    ]
    if names:
        log_warning(
            t"Ignored the tolerance of {format_list(names)}: without {Parameter('group')} there "
            t"are no sets, and the lists are matched in their means."
        )


def _read_vocabulary(neighbours: Table) -> tuple[pl.Series | None, str | None]:
    """Return the words of `neighbours`, and its file name if it is a file."""
    if neighbours is None:
        return None, None
    if isinstance(neighbours, str | PathLike):
        path = Path(neighbours)
        return pl.Series(read_word_list(path), dtype=pl.String), path.name
    return pl.Series(as_words(neighbours, use_index=True), dtype=pl.String), None


def _select_sets(
    pool: CandidatePool,
    space: CovariateSpace,
    request: MatchRequest,
    item_rows: RowsByWord,
    rejected_rows: RowsByWord,
) -> tuple[Selection, list[str]]:
    """Return the matched sets, and the words of `rejected_rows` that had been selected."""
    named_rows = [*chain(*item_rows.values(), *rejected_rows.values())]
    named_candidates = pool.state.with_row_index().filter(pl.col("row").is_in(named_rows))
    index_by_row = dict(named_candidates.select("row", "index").rows())
    rejected_indexes = [
        index_by_row[row] for row in chain(*rejected_rows.values()) if row in index_by_row
    ]
    if item_rows:
        rows = [row for row in chain(*item_rows.values()) if row in index_by_row]
        item_words = pool.measures.words.gather(rows).to_list()
        item_indexes = np.array([index_by_row[row] for row in rows])
        selection = match_items(space, item_indexes, item_words, request.n or 1, rejected_indexes)
    elif request.factors:
        selection = match_groups(space, request.n, rejected_indexes)
    else:
        row_count = request.n and request.n * (request.list_count or 1)
        selection = sample_rows(space, row_count, rejected_indexes, request.seed)
    replaced_words = [
        word
        for word, rows in rejected_rows.items()
        if selection.replacements.selected_rejects & {*map(index_by_row.get, rows)}
    ]
    if unselected_count := len(rejected_rows) - len(replaced_words):
        log_warning(
            t"{format_count(unselected_count, 'word')} of {Parameter('reject')} "
            t"had not been selected."
        )
    return selection, replaced_words


def _find_word_rows(argument: Table, words: pl.Series | None, parameter: Parameter) -> RowsByWord:
    """Return the table's row indexes for each word of `argument`, the value of `parameter`.

    `argument` may contain comma-separated words and paths of word lists.
    """
    parts = [argument] if isinstance(argument, str | PathLike) else argument
    if parts is None or (isinstance(parts, list | tuple) and not parts):
        return {}
    table_words = normalize_words(pl.Series(dtype=pl.String) if words is None else words)
    raw_words: list[str | None] = []
    if isinstance(parts, list | tuple):
        known_words = {*table_words.to_list()}
        for part in parts:
            if is_file(part):
                raw_words += read_word_list(Path(part), known_words)
            else:
                raw_words += split_names(str(part))
    else:
        raw_words += as_words(parts, use_index=True)
    requested_words = normalize_words(pl.Series(raw_words, dtype=pl.String)).drop_nulls()
    if requested_words.is_empty():
        return {}
    if words is None:
        raise PolysemyError(
            t"{parameter} requires a column of words. Name it with {Parameter('column')}."
        )
    rows_by_word: RowsByWord = {word: [] for word in requested_words}
    for row in table_words.is_in(requested_words.implode()).arg_true():
        rows_by_word[table_words[row]].append(row)
    if missing_words := [f"`{word}`" for word, rows in rows_by_word.items() if not rows]:
        raise PolysemyError(t"The table lacks {format_list(missing_words)}, named in {parameter}.")
    return rows_by_word
