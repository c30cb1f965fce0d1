"""Assign to each point a distinct row of a group, minimizing the sum of squared distances."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from polysemy.errors import Parameter, PolysemyError
from polysemy.stats.ranks import Floats

if TYPE_CHECKING:
    from scipy.spatial import KDTree

RowIndexes = NDArray[np.intp]

MAX_COST_MATRIX_ENTRIES = 100_000_000
MAX_UNPRUNED_ENTRIES = (
    2_000_000  # Above this size, the cost matrix has only the nearest neighbours.
)
CANDIDATES_PER_POINT = 6  # the minimum number of candidate rows per point
BALANCE_THRESHOLD = 0.04  # the standardized mean difference at which two groups count as balanced
VIOLATION_COST = 1e9  # the cost of violating a tolerance
EPSILON = 1e-9  # so that 0.3 and 0.1 are within 0.2


def check_cost_matrix_size(row_count: int, column_count: int) -> None:
    """Raise PolysemyError if a cost matrix of this shape exceeds the size limit."""
    if row_count * column_count > MAX_COST_MATRIX_ENTRIES:
        raise PolysemyError(
            t"The cost matrix ({row_count:,} × {column_count:,}) exceeds "
            t"{MAX_COST_MATRIX_ENTRIES:,} entries. Pass a smaller {Parameter('n', flag='-n')}."
        )


@dataclass(frozen=True)
class Scale:
    """The standard deviation of each column, and its maximum range within a matched set.

    A tolerance of infinity leaves its column unconstrained.
    """

    deviation: Floats
    tolerances: Floats | None = None

    def compute_distances(self, first: Floats, second: Floats) -> Floats:
        """Return the row-wise standardized Euclidean distances between `first` and `second`."""
        norms: Floats = np.linalg.norm((first - second) / self.deviation, axis=-1)
        return norms

    def is_within(self, members: Sequence[Floats]) -> NDArray[np.bool_]:
        """Return whether each set satisfies the tolerances. Set i is row i of every member."""
        ranges = np.ptp(np.broadcast_arrays(*members), axis=0)
        limits = np.inf if self.tolerances is None else self.tolerances + EPSILON
        within: NDArray[np.bool_] = (ranges <= limits).all(axis=-1)
        return within

    def compute_nearest_squared_distances(self, points: Floats, group: Floats) -> Floats:
        """Return the squared distance from each of `points` to its nearest row of `group`."""
        return np.square(self._build_tree(group).query(points / self._search_scale)[0])

    def find_nearest_rows(self, points: Floats, group: Floats, min_count: int) -> RowIndexes:
        """Return the indexes of the nearest neighbours of `points` in `group`.

        There are at least `min_count` of them, unless `group` is smaller.
        """
        if len(group) <= min_count:
            return np.arange(len(group))
        tree = self._build_tree(group)
        distinct_points, multiplicities = np.unique(points, axis=0, return_counts=True)
        is_near = np.zeros(len(group), bool)
        # Duplicate points compete for the same rows, so they need proportionally more neighbours.
        neighbour_count = max(1, min_count // len(points))
        while is_near.sum() < min_count:
            for multiplicity in np.unique(multiplicities):
                scaled_points = distinct_points[multiplicities == multiplicity] / self._search_scale
                is_near[
                    tree.query(scaled_points, min(neighbour_count * int(multiplicity), len(group)))[
                        1
                    ]
                ] = True
            neighbour_count *= 2
        return np.flatnonzero(is_near)

    def assign_partners(self, targets: Floats, members: list[Floats], group: Floats) -> RowIndexes:
        """Return a distinct row of `group` for each of `targets`, by optimal assignment.

        Where possible, each row is within the tolerances of its set in `members`.
        """
        from scipy.optimize import linear_sum_assignment
        from scipy.spatial.distance import cdist

        rows = self.find_nearest_rows(
            targets,
            group,
            max(MAX_UNPRUNED_ENTRIES // len(targets), CANDIDATES_PER_POINT * len(targets)),
        )
        check_cost_matrix_size(len(targets), len(rows))
        costs = cdist(targets / self.deviation, group[rows] / self.deviation, "sqeuclidean")
        if self.tolerances is not None:
            for cost, *set_members in zip(costs, *members, strict=True):
                cost[~self.is_within([group[rows], *set_members])] = VIOLATION_COST
        return rows[linear_sum_assignment(costs)[1]]

    def assign_balanced(
        self, references: Floats, members: list[Floats], group: Floats
    ) -> RowIndexes:
        """Return the partners of `references`, with the mean difference reduced iteratively.

        Each iteration shifts the targets by minus the mean difference, and assigns again.
        """
        targets, attempts = references, []
        for _ in range(10):
            partners = self.assign_partners(targets, members, group)
            mean_difference = group[partners].mean(axis=0) - references.mean(axis=0)
            attempts.append((float(np.abs(mean_difference / self.deviation).max()), partners))
            if attempts[-1][0] < BALANCE_THRESHOLD:
                break
            targets = targets - mean_difference
        return min(attempts, key=lambda attempt: attempt[0])[1]

    @property
    def _search_scale(self) -> Floats:
        """The scale of the neighbour search, in which a narrow tolerance increases a weight."""
        if self.tolerances is None:
            return self.deviation
        return np.clip(self.tolerances, self.deviation / 1_000, self.deviation)

    def _build_tree(self, group: Floats) -> KDTree:
        from scipy.spatial import KDTree

        return KDTree(group / self._search_scale, balanced_tree=False, compact_nodes=False)
