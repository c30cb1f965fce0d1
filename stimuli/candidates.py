"""Filter a table down to the candidate rows, and report any group that is too small."""

from dataclasses import dataclass, replace

import polars as pl

from polysemy.database.connection import read_metadata
from polysemy.database.sql import Connection, query_value
from polysemy.errors import Message, Parameter, PolysemyError
from polysemy.formatting import format_count, format_list
from polysemy.progress import log_info, log_warning
from polysemy.stats.assignment import check_cost_matrix_size
from polysemy.stimuli.design import (
    EXCLUSION_LABELS,
    ITEMS_PARAMETER,
    LISTS_PARAMETER,
    N_PARAMETER,
    Covariate,
    Factor,
)
from polysemy.stimuli.matched_sets import CovariateSpace, compute_shortlist_mask
from polysemy.stimuli.pool import ITEM_GROUP, MISSING_REASON, WHERE_REASON, CandidatePool
from polysemy.stimuli.word_measures import NEIGHBOUR_MEASURES

DEFAULT_GROUP = "match"  # the group of all rows if there are no factors


@dataclass(frozen=True)
class MatchRequest:
    """The parsed arguments of `match`."""

    factors: list[Factor]
    covariates: list[Covariate]
    n: int | None
    where: str | None
    kept_kinds: set[str]
    words: pl.Series | None  # the word of each table row, which is the key for deduplication
    list_count: int | None
    seed: int
    # The remaining options, for the methods paragraph.
    items: list[str]
    rejects: list[str]
    pos: str | None
    accept_poor: bool
    input_options: dict[str, object]

    @property
    def has_preset(self) -> bool:
        return any(factor.is_preset for factor in self.factors)

    @property
    def has_groups(self) -> bool:
        """Whether rows are matched one to one. Otherwise they are only assigned to lists."""
        return bool(self.factors or self.items)


def select_candidates(pool: CandidatePool, request: MatchRequest) -> CovariateSpace:
    """Filter `pool` in place according to `request`, and return the remaining rows as points.

    The cheap filters run first, so that the expensive measures are computed for few rows.
    """
    if request.where:
        pool.apply_where(request.where)
    groups = pool.assign_groups(request.factors) if request.factors else [DEFAULT_GROUP]
    if pool.has_items:
        pool.select_item_rows(request.covariates)
        groups = _assign_item_group(pool, groups)
    elif not request.factors:
        pool.state = pool.state.with_columns(group=pl.lit(DEFAULT_GROUP))
    initial_sizes = _count_group_sizes(pool, groups, request.words)
    if request.has_preset:
        _apply_preset_exclusions(pool, request.kept_kinds)
    cheap_covariates = [
        covariate
        for covariate in request.covariates
        if covariate.name not in NEIGHBOUR_MEASURES or pool.has_column(covariate.name)
    ]
    pool.exclude_missing_values(cheap_covariates)
    if request.words is not None:
        pool.exclude_duplicates(request.words)
    _check_group_sizes(pool, request, groups, initial_sizes)
    sizes = _count_group_sizes(pool, groups)
    if request.has_groups:
        log_info(f"Candidates: {_format_group_sizes(sizes)}.")
    # The cost matrix is at least set_count × set_count, so fail before the expensive measures.
    set_count = request.n or min(sizes.values())
    if request.has_groups:
        check_cost_matrix_size(set_count, set_count)
    smds_before_shortlist = None
    if len(cheap_covariates) < len(request.covariates):
        if cheap_covariates and request.has_groups:
            full_space = CovariateSpace.from_pool(pool, groups, cheap_covariates)
            is_shortlisted = compute_shortlist_mask(full_space)
            smds_before_shortlist = None if is_shortlisted.all() else full_space.compute_smds()
            pool.filter_rows(is_shortlisted)
        pool.exclude_missing_values(request.covariates)
        _check_group_sizes(pool, request, groups, initial_sizes)
    item_values = pool.get_values(request.covariates).filter(pool.state["is_item"])
    if incomplete_columns := [column.name for column in item_values if column.null_count()]:
        raise PolysemyError(
            t"An item of {ITEMS_PARAMETER} has no value in {format_list(incomplete_columns)}."
        )
    space = CovariateSpace.from_pool(pool, groups, request.covariates)
    return replace(space, smds_before_shortlist=smds_before_shortlist)


def _apply_preset_exclusions(pool: CandidatePool, kept_kinds: set[str]) -> None:
    if not pool.has_database:
        log_warning(
            "Offensive words, names, abbreviations and inflected forms were not excluded. "
            "That requires a database and a column of words."
        )
    elif kinds := [kind for kind in EXCLUSION_LABELS if kind not in kept_kinds]:
        pool.exclude_kinds(kinds)


def _assign_item_group(pool: CandidatePool, groups: list[str]) -> list[str]:
    """Replace the items' modal group with the items, and return the new list of groups."""
    modal_group = pool.state.filter("is_item")["group"].drop_nulls().mode().sort().head(1)
    other_groups = [group for group in groups if group not in modal_group]
    label = pl.col("group") if groups != [DEFAULT_GROUP] else pl.lit(DEFAULT_GROUP)
    pool.state = pool.state.with_columns(
        group=pl.when("is_item").then(pl.lit(ITEM_GROUP)).otherwise(label)
    )
    pool.filter_rows(pool.state["group"].is_in(other_groups))
    return [ITEM_GROUP, *other_groups]


def _count_group_sizes(
    pool: CandidatePool, groups: list[str], words: pl.Series | None = None
) -> dict[str, int]:
    """Return the row count of each group. With the table's `words`, count distinct words."""
    labels = pool.state["group"]
    if words is not None:
        labels = labels.filter(words.gather(pool.state["row"]).is_first_distinct())
    return dict.fromkeys(groups, 0) | dict(labels.value_counts().rows())


def _format_group_sizes(sizes: dict[str, int]) -> str:
    descriptions = (f"{group} has {size:,}" for group, size in sizes.items())
    return format_list(descriptions, limit=20) or "no rows"


def _check_group_sizes(
    pool: CandidatePool, request: MatchRequest, groups: list[str], initial_sizes: dict[str, int]
) -> None:
    """Raise an error that lists remedies if a group is missing or too small."""
    sizes = _count_group_sizes(pool, groups)
    if not request.has_groups:
        _check_row_count(len(pool.state), request)
        return
    # Matching is without replacement, so each item needs `n` rows of each group.
    item_count = sizes.pop(ITEM_GROUP) if pool.has_items else 1
    required_size = (request.n or 1) * item_count
    small_groups = [group for group, size in sizes.items() if size < required_size]
    if not small_groups and len(groups) >= max(2, 2 ** len(request.factors)):
        return
    min_size = min(sizes.values()) if small_groups else 0
    if min_size:
        cause = f"There are not {required_size:,} rows in each group: {_format_group_sizes(sizes)}."
    else:
        cause = f"A group of the design is empty: {_format_group_sizes(sizes)}."
    if small_groups:
        cause += f" Too small: {format_list(small_groups)}."
    depleted_sizes = {
        group: initial_sizes[group]
        for group in small_groups
        if initial_sizes[group] >= required_size
    }
    advice = t""
    for remedy in _list_remedies(pool, request, depleted_sizes, max_n=min_size // item_count):
        advice += t"{remedy}; "
    conjunction = "or " if advice.interpolations else ""
    raise PolysemyError(t"{cause} Try {advice}{conjunction}a larger table.")


def _check_row_count(row_count: int, request: MatchRequest) -> None:
    """Raise an error if `row_count` candidates cannot fill the lists of `request`."""
    required_count = (request.n or 1) * (request.list_count or 1)
    if row_count < required_count:
        raise PolysemyError(
            t"{request.list_count} lists require {required_count:,} rows, but there are "
            t"{row_count:,} candidates. Pass a smaller {LISTS_PARAMETER} or {N_PARAMETER}, "
            t"or relax {Parameter('where')}."
        )


def _list_remedies(
    pool: CandidatePool, request: MatchRequest, depleted_sizes: dict[str, int], max_n: int
) -> list[Message]:
    """Return the changes that would enlarge the groups.

    `depleted_sizes` has the initial sizes of the groups that only the exclusions made too small.
    `max_n` is the largest feasible `n`.
    """
    remedies: list[Message] = []
    if request.has_preset and pool.has_database:
        remedies += _suggest_frequency_source(pool.measures.session.connection)
    if depleted_sizes:
        group, size = next(iter(depleted_sizes.items()))
        missing_reasons = format_list(
            reason
            for reason, row_count in pool.exclusion_counts.items()
            if row_count and reason.startswith(MISSING_REASON)
        )
        remedy = f"fewer rows {missing_reasons}" if missing_reasons else Parameter("keep")
        remedies.append(t"{remedy}, since {group} had {size:,} rows before the exclusions")
    if max_n:
        remedies.append(t"{replace(N_PARAMETER, value=max_n)}")
    if filtered_count := pool.exclusion_counts.get(WHERE_REASON):
        filtered_rows = format_count(filtered_count, "row")
        remedies.append(t"a less strict {Parameter('where')}, which excludes {filtered_rows}")
    for factor in request.factors:
        if factor.thresholds:
            low, high = factor.thresholds
            step = (high - low) / 4
            example = Parameter("group", f"{factor.name}:{low + step:.3g}:{high - step:.3g}")
            remedies.append(t"closer thresholds, as in {example}")
    return remedies


def _suggest_frequency_source(connection: Connection) -> list[str]:
    """A small corpus leaves `dominance` null for most words, which then fall in no group."""
    source = query_value(connection, "select frequency_source from settings")
    if source == read_metadata(connection)["built_frequency_source"]:
        return []
    return [f"another settings.frequency_source, since `{source}` may lack counts for many words"]
