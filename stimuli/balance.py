"""Covariate balance between the selected groups."""

import numpy as np
import polars as pl

from polysemy.errors import Parameter, PolysemyError
from polysemy.formatting import format_list
from polysemy.progress import log_warning
from polysemy.stats import matching
from polysemy.stimuli.design import LISTS_PARAMETER, N_PARAMETER
from polysemy.stimuli.matched_sets import CovariateSpace

# Limits on the standardized mean difference (SMD), in standard deviations of the selected rows.
SMD_WARNING_THRESHOLD = 0.1
SMD_ERROR_THRESHOLD = 0.25


def compute_balance(
    space: CovariateSpace, matched_sets: pl.DataFrame, column_names: list[str]
) -> pl.DataFrame:
    """Return the group means and SMDs of `matched_sets`, one row for each of `column_names`."""
    selected_points = {
        group: space.points[matched_sets.filter(match_group=group)["candidate_index"].to_numpy()]
        for group in space.indexes_by_group
    }
    group_points, deviation = [*selected_points.values()], space.scale.deviation
    initial_smds = space.smds_before_shortlist or space.compute_smds()
    smd_before = [initial_smds.get(covariate.name) for covariate in space.covariates]
    return pl.DataFrame(
        {
            "column": column_names,
            **{f"mean {group}": points.mean(axis=0) for group, points in selected_points.items()},
            "smd_before": pl.Series(smd_before, dtype=pl.Float64),
            "smd_after": matching.compute_largest_difference(group_points, deviation),
            "smd_picked": matching.compute_selection_difference(group_points, deviation),
        }
    )


def compute_list_balance(
    space: CovariateSpace, matched_sets: pl.DataFrame, column_names: list[str]
) -> pl.DataFrame:
    """Return the list means and SMD of `matched_sets`, one row per group and numeric column."""
    parts = []
    for (group,), rows in matched_sets.group_by("match_group", maintain_order=True):
        list_points = [
            space.points[list_rows["candidate_index"].to_numpy()]
            for list_rows in rows.sort("match_list").partition_by("match_list")
        ]
        deviation = matching.compute_pooled_deviation([np.vstack(list_points)])
        means = {
            f"mean list {number}": points.mean(axis=0)
            for number, points in enumerate(list_points, 1)
        }
        smds = matching.compute_largest_difference(list_points, deviation)
        part = pl.DataFrame({"group": group, "column": column_names, **means, "smd_picked": smds})
        parts.append(part.filter(~pl.Series(space.is_categorical)))
    return pl.concat(parts)


def check_list_balance(list_balance: pl.DataFrame) -> None:
    """Log a warning if an SMD in `list_balance` reaches its threshold."""
    imbalanced_rows = list_balance.filter(pl.col("smd_picked").abs() >= SMD_WARNING_THRESHOLD)
    if columns := imbalanced_rows["column"].unique(maintain_order=True).to_list():
        log_warning(
            t"The lists still differ in {format_list(columns)}. "
            t"More rows, or a smaller {LISTS_PARAMETER}, improve the balance."
        )


def check_balance(balance: pl.DataFrame, accept_poor: bool) -> None:
    """Raise an error or log a warning if an SMD in `balance` reaches its threshold.

    With `accept_poor`, the error becomes a warning.
    """
    smd = pl.col("smd_picked").abs()
    imbalanced_rows = balance.filter(smd >= SMD_ERROR_THRESHOLD).select("column", smd, "^mean .*$")
    if len(imbalanced_rows) and not accept_poor:
        descriptions = format_list(
            f"{name} (means of {format_list(f'{mean:.4g}' for mean in means)}: {difference:.2f} "
            "standard deviations of the selected rows)"
            for name, difference, *means in imbalanced_rows.rows()
        )
        raise PolysemyError(
            t"The groups are badly matched in {descriptions}. Pass a smaller {N_PARAMETER}, "
            t"match on fewer columns, relax {Parameter('where')} or the thresholds of "
            t"{Parameter('group')}, or use a larger table. To accept the imbalance, pass "
            t"{Parameter('accept_poor', True)}."
        )
    if imbalanced_columns := balance.filter(smd >= SMD_WARNING_THRESHOLD)["column"].to_list():
        log_warning(
            t"The groups still differ in {format_list(imbalanced_columns)}. "
            t"A smaller {N_PARAMETER} improves the balance."
        )
