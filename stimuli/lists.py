"""Assign the selected rows to lists that have equal means on the covariates."""

from dataclasses import replace

import numpy as np
import polars as pl

from polysemy.errors import PolysemyError
from polysemy.formatting import format_count
from polysemy.stats.partition import partition_points
from polysemy.stimuli.design import LISTS_PARAMETER
from polysemy.stimuli.matched_sets import CovariateSpace, Selection


def assign_lists(
    space: CovariateSpace, selection: Selection, list_count: int, seed: int
) -> Selection:
    """Return `selection` with a column `match_list`. The rows of a set share a list.

    The lists are balanced on the rows before any replacement, so that a reject moves no other row.
    """
    table = selection.table
    _, set_indexes = np.unique(table["match_set"], return_inverse=True)
    set_count = int(set_indexes.max()) + 1
    if set_count < list_count:
        unit = "set" if len(space.indexes_by_group) > 1 else "row"
        raise PolysemyError(
            t"Cannot fill {list_count:,} lists with {format_count(set_count, unit)}. "
            t"Pass a smaller {LISTS_PARAMETER}, or select more rows."
        )
    original_indexes = [*map(selection.get_original_index, table["candidate_index"])]
    row_features = _encode_covariates(space, original_indexes)
    group_indexes = table["match_group"].rank("dense").to_numpy() - 1
    # One block of columns per group, so that the lists are balanced within each group.
    set_features = np.zeros((set_count, len(space.indexes_by_group), row_features.shape[1]))
    np.add.at(set_features, (set_indexes, group_indexes), row_features)
    list_indexes = partition_points(
        set_features.reshape(set_count, -1), list_count, np.random.default_rng(seed)
    )
    list_numbers = pl.Series(list_indexes[set_indexes] + 1, dtype=pl.Int64)
    return replace(selection, table=table.with_columns(match_list=list_numbers))


def _encode_covariates(space: CovariateSpace, indexes: list[int]) -> np.ndarray:
    """Return the points at `indexes`, with each categorical covariate one-hot encoded."""
    columns = [
        values[:, None] == np.unique(values) if is_categorical else values[:, None]
        for values, is_categorical in zip(
            space.points[indexes].T, space.is_categorical, strict=True
        )
    ]
    return np.hstack(columns).astype(float)
