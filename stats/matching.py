"""Select groups of stimuli that are matched one to one, by optimal assignment."""

from collections.abc import Callable, Sequence
from itertools import combinations

import numpy as np

from polysemy.stats.assignment import BALANCE_THRESHOLD, RowIndexes, Scale
from polysemy.stats.ranks import Floats

Assign = Callable[[Floats, list[Floats], Floats], RowIndexes]
SPARE_REFERENCE_ROWS = 1_000  # extra candidates, since a tolerance may leave many unmatched


def compute_pooled_deviation(groups: Sequence[Floats]) -> Floats:
    """Return each column's pooled within-group standard deviation.

    Where that is 0, the standard deviation of all rows is used, or else 1.
    """
    within = np.sqrt(np.mean([group.var(axis=0, ddof=len(group) > 1) for group in groups], axis=0))
    overall = np.vstack(groups).std(axis=0)
    return np.where(within > 1e-12, within, np.where(overall > 1e-12, overall, 1.0))


def compute_largest_difference(groups: Sequence[Floats], deviation: Floats) -> Floats:
    """Return each column's standardized mean difference between its two most distant groups."""
    means = [group.mean(axis=0) / deviation for group in groups]
    differences = np.array([first - second for first, second in combinations(means, 2)])
    return np.take_along_axis(
        differences, np.abs(differences).argmax(axis=0, keepdims=True), axis=0
    ).ravel()


def compute_selection_difference(selections: Sequence[Floats], fallback: Floats) -> Floats:
    """Return the largest differences, standardized by the deviation of `selections` alone.

    Unselected rows thus cannot inflate it. A single set has no deviation, and uses `fallback`.
    """
    return compute_largest_difference(
        selections, compute_pooled_deviation(selections) if len(selections[0]) > 1 else fallback
    )


def find_matched_sets(
    groups: Sequence[Floats], n: int, tolerances: Floats | None = None
) -> list[RowIndexes]:
    """Return each group's row indexes for `n` matched sets, or fewer if `tolerances` require it.

    No row is used twice. A tolerance is the maximum range of a column within a set.

    An outlier inflates its column's deviation, which reduces that column's weight. So if the
    selection is unbalanced, it is repeated on the selection's scale, with each small group in turn
    as the reference if there are several. The best result is returned.
    """
    deviation = compute_pooled_deviation(groups)

    def select_rows(sets: list[RowIndexes]) -> list[Floats]:
        return [group[rows] for group, rows in zip(groups, sets, strict=True)]

    def compute_imbalance(sets: list[RowIndexes]) -> float:
        return float(np.abs(compute_selection_difference(select_rows(sets), deviation)).max())

    by_size = sorted(groups, key=len)
    initial_sets = _match_to_reference(groups, by_size[0], n, Scale(deviation, tolerances))
    if (
        n == 1
        or len(initial_sets[0]) < n
        or compute_imbalance(initial_sets) < 2 * BALANCE_THRESHOLD
    ):
        return initial_sets
    scale = Scale(compute_pooled_deviation(select_rows(initial_sets)), tolerances)
    has_choice = len(groups) > 2 and n < len(by_size[0])
    references = [
        by_size[0],
        *(group for group in by_size[1:] if has_choice and len(group) <= SPARE_REFERENCE_ROWS),
    ]
    alternatives = (_match_to_reference(groups, reference, n, scale) for reference in references)
    return min(
        [initial_sets, *(sets for sets in alternatives if len(sets[0]) == n)], key=compute_imbalance
    )


def _match_to_reference(
    groups: Sequence[Floats], reference: Floats, n: int, scale: Scale
) -> list[RowIndexes]:
    """Assign each other group to `reference`, minimizing the sum of squared distances.

    If there are more reference rows than `n`, the best-matched ones are kept.
    """
    nearest_distances = sum(
        scale.compute_nearest_squared_distances(reference, group)
        for group in groups
        if group is not reference
    )
    spare_count = n if scale.tolerances is None else max(n, SPARE_REFERENCE_ROWS)
    reference_rows = np.argsort(nearest_distances, kind="stable")[
        : min(n + spare_count, *map(len, groups))
    ]
    # Reference rows may compete for the same partner, which only an assignment reveals.
    sets, costs = _assign_sets(groups, reference, reference_rows, scale, scale.assign_partners)
    best_sets = np.argsort(costs, kind="stable")[: min(n, np.isfinite(costs).sum())]
    if len(reference_rows) > n == len(best_sets):
        balanced, costs = _assign_sets(
            groups, reference, reference_rows[best_sets], scale, scale.assign_balanced
        )
        if np.isfinite(costs).all():
            return balanced
    return [rows[best_sets] for rows in sets]


def _assign_sets(
    groups: Sequence[Floats],
    reference: Floats,
    reference_rows: RowIndexes,
    scale: Scale,
    assign: Assign,
) -> tuple[list[RowIndexes], Floats]:
    """Return the row indexes of the sets, and their costs: infinite if a tolerance is violated."""
    sets, members = [], [reference[reference_rows]]
    for group in groups:
        sets.append(reference_rows if group is reference else assign(members[0], members, group))
        if group is not reference:
            members.append(group[sets[-1]])
    costs = sum(np.square(scale.compute_distances(members[0], other)) for other in members)
    return sets, np.where(scale.is_within(members), costs, np.inf)
