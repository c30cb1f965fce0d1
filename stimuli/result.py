"""The return value of `match`."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl

from polysemy.errors import Parameter, PolysemyError
from polysemy.lexicon.override_notice import log_overridden_lemmas, query_overridden_lemmas
from polysemy.lexicon.session import Database
from polysemy.progress import log_warning
from polysemy.stimuli import methods
from polysemy.stimuli.balance import (
    check_balance,
    check_list_balance,
    compute_balance,
    compute_list_balance,
)
from polysemy.stimuli.candidates import MatchRequest
from polysemy.stimuli.matched_sets import CovariateSpace, Selection
from polysemy.stimuli.materials import Picks, build_materials, build_questionnaire
from polysemy.stimuli.pool import CandidatePool
from polysemy.tabular.inputs import Table
from polysemy.tabular.scored import append_columns

if TYPE_CHECKING:
    from matplotlib.figure import Figure

DESIGN_COLUMNS = ("match_set", "match_group", "match_list")


@dataclass(frozen=True)
class MatchResult:
    """The return value of `match`. Without groups, `balance` and `plot` compare the lists."""

    rows: pl.DataFrame  # the selected rows, with their `match_set`, `match_group` and `match_list`
    balance: pl.DataFrame  # the group means and standardized mean differences of each covariate
    list_balance: pl.DataFrame | None  # the same for the lists within each group, if there are both
    left_out: pl.DataFrame  # the number of excluded rows for each `reason`
    methods: str = field(repr=False)  # a paragraph for a paper, with citations
    input_files: frozenset[Path] = field(repr=False)  # the files that `where` read
    words: pl.Series | None = field(repr=False)  # the word of each of `rows`, if it has one
    _groups: pl.Series = field(repr=False)
    _covariates: pl.DataFrame = field(repr=False)
    _picks: Picks = field(repr=False)
    _rematch: Callable[[Table], MatchResult] = field(repr=False)

    def reject(self, words: Table) -> MatchResult:
        """Return the result that `match` gives with `words` appended to its `reject`.

        It reuses this result's candidates and their measures, so it is several times faster.
        """
        return self._rematch(words)

    @cached_property
    def materials(self) -> pl.DataFrame:
        """One row per selected word and meaning, with associates, sentences and a prime."""
        return build_materials(self._picks)

    @cached_property
    def questionnaire(self) -> pl.DataFrame:
        """One row per known meaning of each selected word that has several, for raters to fill."""
        return build_questionnaire(self._picks)

    def plot(self, path: str | Path | None = None) -> Figure:
        """Return a figure of each covariate by group, and save it to `path` (SVG, PDF or PNG)."""
        from polysemy.lexicon.rendering.figure_style import save_figure
        from polysemy.stimuli.balance_plot import plot_balance

        if not self._covariates.width:
            raise PolysemyError(
                t"There is nothing to plot: {Parameter('on')} names no numeric column."
            )
        figure = plot_balance(self._groups, self._covariates)
        if path:
            save_figure(figure, Path(path))
        return figure

    def _repr_html_(self) -> str:
        tables = self.rows, self.balance, self.list_balance
        return "".join(table._repr_html_() for table in tables if table is not None)


def build_result(
    pool: CandidatePool,
    request: MatchRequest,
    space: CovariateSpace,
    selection: Selection,
    replaced_words: list[str],
    db: Database,
    rematch: Callable[[Table], MatchResult],
) -> MatchResult:
    """Return the result for `selection`, or raise PolysemyError if its groups are imbalanced."""
    table, values = selection.table, pool.get_values(request.covariates)
    sentences = [*methods.describe_selection(pool, request)]
    list_balance = None
    if request.has_groups:
        balance = compute_balance(space, table, values.columns)
        balance = balance.filter(~pl.Series(space.is_categorical))
        check_balance(balance, request.accept_poor or bool(request.items))
        sentences += methods.describe_matching(table, balance, request)
        groups = table["match_group"]
    if request.list_count:
        list_balance = compute_list_balance(space, table, values.columns)
        check_list_balance(list_balance)
        sentences += methods.describe_lists(list_balance, request)
        if not request.has_groups:
            balance, list_balance = list_balance.drop("group"), None
            table = table.drop("match_set", "match_group").sort("match_list", maintain_order=True)
            groups = "list " + table["match_list"].cast(pl.String)
    sentences += methods.describe_rejects(request, replaced_words)
    candidate_indexes = table["candidate_index"]
    row_indexes = pool.state["row"].gather(candidate_indexes)
    added_columns = table.drop("candidate_index")
    if request.rejects:
        added_columns = added_columns.with_columns(
            match_replaces=_get_replaced_words(pool, selection, candidate_indexes)
        )
    added_columns = added_columns.hstack(
        pool.frame[candidate_indexes, pool.computed_columns].get_columns()
    )
    added_columns = added_columns.with_columns(_query_meanings(pool, row_indexes))
    if pool.has_database and (request.has_preset or pool.measures.has_scores):
        sentences += methods.describe_sources(pool.measures.session.connection)
    design_columns = table.select(name for name in DESIGN_COLUMNS if name in table)
    return MatchResult(
        rows=append_columns(pool.sheet.frame[row_indexes], added_columns),
        balance=balance,
        list_balance=list_balance,
        left_out=pl.DataFrame(
            [*pool.exclusion_counts.items()], {"reason": str, "n": int}, orient="row"
        ),
        methods=" ".join(sentences).replace(" \n", "\n"),
        input_files=frozenset(pool.opened_files),
        words=pool.measures.words.gather(row_indexes) if request.words is not None else None,
        _groups=groups,
        _covariates=values[candidate_indexes, balance["column"].to_list()],
        _picks=Picks(pool.sheet, request, design_columns.with_columns(row=row_indexes), db),
        _rematch=rematch,
    )


def _get_replaced_words(pool: CandidatePool, selection: Selection, indexes: pl.Series) -> pl.Series:
    """Return the reject that each of the candidates at `indexes` replaces, or null."""
    rejects_by_replacement = selection.replacements.rejects_by_replacement
    rejected_indexes = pl.Series(map(rejects_by_replacement.get, indexes), dtype=pl.Int64)
    return pool.measures.words.gather(pool.state["row"].gather(rejected_indexes))


def _query_meanings(pool: CandidatePool, rows: pl.Series) -> list[pl.Series]:
    """Return the meaning columns of `rows`, and log which of their words are overridden.

    A design that needs no database works without the columns.
    """
    if not pool.has_database:
        return []
    try:
        if overridden_lemmas := query_overridden_lemmas(pool.measures.session.connection):
            log_overridden_lemmas({*pool.measures.find_lemmas(rows)} & {*overridden_lemmas})
        return pool.measures.query_dominant_meanings(rows).get_columns()
    except PolysemyError as error:
        log_warning(t"The columns of meanings are omitted. {error}")
        return []
