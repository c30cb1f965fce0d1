"""Form matched sets from the candidates."""

from dataclasses import dataclass, field

import numpy as np
import polars as pl

from polysemy.errors import Parameter, PolysemyError
from polysemy.formatting import format_count, format_list
from polysemy.progress import log_warning
from polysemy.stats import matching
from polysemy.stats.assignment import RowIndexes, Scale
from polysemy.stats.ranks import Floats
from polysemy.stimuli.design import N_PARAMETER, Covariate
from polysemy.stimuli.pool import ITEM_GROUP, CandidatePool

DROPPED_INDEX = -1
MIN_SHORTLIST_SIZE = 1_500
SHORTLIST_SIZE_PER_FOCAL_ROW = 8


@dataclass
class Replacements:
    """The effect of the rejects, in candidate indexes."""

    rejects_by_replacement: dict[int, int] = field(default_factory=dict)
    predecessors: dict[int, int] = field(default_factory=dict)  # the previous row of the same slot
    selected_rejects: set[int] = field(default_factory=set)

    def add_replacement(self, new_index: int, old_index: int, rejected_index: int) -> None:
        """Record that `new_index` took the slot of `old_index` because of `rejected_index`."""
        self.rejects_by_replacement[int(new_index)] = rejected_index
        self.predecessors[int(new_index)] = int(old_index)
        self.selected_rejects.add(rejected_index)


@dataclass(frozen=True)
class Selection:
    """The selected candidates.

    `table` has one row for each: `match_set`, `match_group`, and `candidate_index`, which is the
    row index in the candidate pool.
    """

    table: pl.DataFrame
    replacements: Replacements

    def get_original_index(self, index: int) -> int:
        """Return the candidate that had the slot of `index` before any replacement."""
        while index in self.replacements.predecessors:
            index = self.replacements.predecessors[index]
        return index


@dataclass(frozen=True)
class CovariateSpace:
    """The candidates as points, with one dimension per covariate."""

    points: Floats
    indexes_by_group: dict[str, RowIndexes]
    scale: Scale
    covariates: list[Covariate]
    is_categorical: list[bool]  # by covariate
    # The result of `compute_smds` before any group was reduced to a shortlist.
    smds_before_shortlist: dict[str, float] | None = None

    @staticmethod
    def from_pool(
        pool: CandidatePool, groups: list[str], covariates: list[Covariate]
    ) -> CovariateSpace:
        """Return the space of `covariates` for the rows of `pool`, partitioned into `groups`."""
        points = pool.get_values(covariates).to_numpy()
        labels = pool.state["group"]
        indexes_by_group = {
            group: np.flatnonzero((labels == group).fill_null(False)) for group in groups
        }
        tolerances = np.array([covariate.tolerance for covariate in covariates])
        group_points = [points[indexes] for indexes in indexes_by_group.values()]
        deviation = matching.compute_pooled_deviation(group_points)
        scale = Scale(deviation, tolerances if np.isfinite(tolerances).any() else None)
        is_categorical = [*map(pool.is_categorical, covariates)]
        return CovariateSpace(points, indexes_by_group, scale, covariates, is_categorical)

    @property
    def group_points(self) -> list[Floats]:
        return [self.points[indexes] for indexes in self.indexes_by_group.values()]

    @property
    def smallest_group(self) -> str:
        return min(self.indexes_by_group, key=lambda group: len(self.indexes_by_group[group]))

    def compute_smds(self) -> dict[str, float]:
        """Return each covariate's largest standardized mean difference between two groups."""
        smds = matching.compute_largest_difference(self.group_points, self.scale.deviation)
        return {
            covariate.name: float(smd) for covariate, smd in zip(self.covariates, smds, strict=True)
        }

    def format_tolerances(self) -> str:
        """Return the finite tolerances, each as NAME:TOLERANCE."""
        return format_list(
            f"{covariate.name}:{covariate.tolerance:g}"
            for covariate in self.covariates
            if np.isfinite(covariate.tolerance)
        )


def compute_shortlist_mask(space: CovariateSpace) -> pl.Series:
    """Return whether each candidate in `space` is near enough to the focal group to be selected.

    The focal group is the items, or else the smallest group.
    """
    focal_group = ITEM_GROUP if ITEM_GROUP in space.indexes_by_group else space.smallest_group
    focal_points = space.points[space.indexes_by_group[focal_group]]
    size = max(MIN_SHORTLIST_SIZE, SHORTLIST_SIZE_PER_FOCAL_ROW * len(focal_points))
    is_shortlisted = np.zeros(len(space.points), bool)
    for indexes in space.indexes_by_group.values():
        is_shortlisted[
            indexes[space.scale.find_nearest_rows(focal_points, space.points[indexes], size)]
        ] = True
    return pl.Series(is_shortlisted)


def match_groups(space: CovariateSpace, n: int | None, rejected_indexes: list[int]) -> Selection:
    """Return `n` sets with one row per group, in which `rejected_indexes` are replaced.

    If `n` is None, return as many sets as possible.
    """
    groups = space.indexes_by_group
    min_size = len(groups[space.smallest_group])
    offsets = matching.find_matched_sets(space.group_points, n or min_size, space.scale.tolerances)
    if (set_count := len(offsets[0])) < (n or 1):
        raise PolysemyError(
            t"Found only {format_count(set_count, 'set')} within {space.format_tolerances()}. The "
            t"smallest group is {space.smallest_group}, with {min_size:,} rows. Widen a tolerance, "
            t"pass a smaller {N_PARAMETER}, or relax {Parameter('where')} or the thresholds of "
            t"{Parameter('group')}."
        )
    sets = np.column_stack(
        [indexes[offset] for indexes, offset in zip(groups.values(), offsets, strict=True)]
    )
    return _build_selection(space, sets, rejected_indexes, can_drop=n is None)


def sample_rows(
    space: CovariateSpace, row_count: int | None, rejected_indexes: list[int], seed: int
) -> Selection:
    """Return `row_count` random rows of the only group of `space`, each as a set of its own.

    If `row_count` is None, return all rows but `rejected_indexes`.
    """
    indexes = np.arange(len(space.points))
    if row_count:
        indexes = np.sort(np.random.default_rng(seed).choice(indexes, row_count, replace=False))
    return _build_selection(space, indexes[:, None], rejected_indexes, can_drop=not row_count)


def _build_selection(
    space: CovariateSpace, sets: RowIndexes, rejected_indexes: list[int], *, can_drop: bool
) -> Selection:
    """Return `sets`, which has a column per group, with `rejected_indexes` replaced."""
    groups = space.indexes_by_group
    replacements = _replace_rejects(space, sets, rejected_indexes, can_drop=can_drop)
    if (sets == DROPPED_INDEX).all():
        raise PolysemyError(t"No set is left after {Parameter('reject')}.")
    table = pl.DataFrame(
        {
            "match_set": np.repeat(np.arange(len(sets)) + 1, len(groups)),
            "match_group": [*groups] * len(sets),
            "candidate_index": sets.ravel(),
        }
    )
    return Selection(table.filter(pl.col("candidate_index") != DROPPED_INDEX), replacements)


def _replace_rejects(
    space: CovariateSpace, sets: RowIndexes, rejected_indexes: list[int], *, can_drop: bool
) -> Replacements:
    """Replace `rejected_indexes` in `sets` in place.

    They are replaced in order, so that appending a reject leaves earlier replacements unchanged.
    """
    is_unused, replacements = np.ones(len(space.points), bool), Replacements()
    is_unused[sets] = False
    for rejected_index in rejected_indexes:
        is_unused[rejected_index] = False
        for set_index, group_index in np.argwhere(sets == rejected_index):
            replacements.selected_rejects.add(rejected_index)
            old_set = sets[set_index].copy()
            unused = [indexes[is_unused[indexes]] for indexes in space.indexes_by_group.values()]
            # The only row of a set is replaced by the row that is nearest to itself.
            members = space.points[np.delete(old_set, group_index) if len(old_set) > 1 else old_set]
            ranking = _rank_candidates(space, unused[group_index], members.mean(axis=0), [*members])
            if len(ranking):
                sets[set_index, group_index] = ranking[0]
            elif can_drop:
                if len(old_set) > 1:
                    log_warning(
                        f"Dropped set {set_index + 1}: no unused row can replace its reject."
                    )
                sets[set_index] = DROPPED_INDEX
                continue
            else:
                sets[set_index] = _find_replacement_set(space, unused)
            is_unused[sets[set_index]] = False
            for new_index, old_index in zip(sets[set_index], old_set, strict=True):
                if new_index != old_index:
                    replacements.add_replacement(new_index, old_index, rejected_index)
    return replacements


def _rank_candidates(
    space: CovariateSpace, indexes: RowIndexes, target: Floats, members: list[Floats]
) -> RowIndexes:
    """Return the `indexes` within the tolerances of `members`, sorted by distance to `target`."""
    eligible = indexes[space.scale.is_within([space.points[indexes], *members])]
    distances = space.scale.compute_distances(space.points[eligible], target)
    return eligible[np.argsort(distances, kind="stable")]


def _find_replacement_set(space: CovariateSpace, unused_indexes: list[RowIndexes]) -> list[int]:
    """Return a new set from `unused_indexes`, which has one array per group."""
    if len(unused_indexes) > 1 and all(map(len, unused_indexes)):
        group_points = [space.points[indexes] for indexes in unused_indexes]
        offsets = matching.find_matched_sets(group_points, 1, space.scale.tolerances)
        if len(offsets[0]):
            return [
                indexes[offset[0]] for indexes, offset in zip(unused_indexes, offsets, strict=True)
            ]
    unused_counts = format_list(
        f"{group} has {len(indexes):,}"
        for group, indexes in zip(space.indexes_by_group, unused_indexes, strict=True)
    )
    raise PolysemyError(
        t"No unused row can replace a rejected one: {unused_counts}. Pass a smaller {N_PARAMETER}, "
        t"wider tolerances, or a less strict {Parameter('where')}."
    )


def match_items(
    space: CovariateSpace,
    item_indexes: RowIndexes,
    item_words: list[str],
    n: int,
    rejected_indexes: list[int],
) -> Selection:
    """Return each item with `n` matches per group, in which `rejected_indexes` are replaced.

    `item_words` is aligned with `item_indexes`, and is used in error messages.
    """
    item_numbers = np.arange(len(item_indexes))
    set_indexes = np.repeat(item_numbers, n)
    targets = space.points[item_indexes[set_indexes]]
    replacements = Replacements()
    parts = [_build_group_rows(ITEM_GROUP, item_numbers, item_indexes)]
    for group, indexes in space.indexes_by_group.items():
        if group == ITEM_GROUP:
            continue
        matches = indexes[space.scale.assign_partners(targets, [targets], space.points[indexes])]
        unused = np.setdiff1d(indexes, matches)
        for rejected_index in rejected_indexes:
            unused = unused[unused != rejected_index]
            for slot in np.flatnonzero(matches == rejected_index):
                ranking = _rank_candidates(space, unused, targets[slot], [targets[slot]])
                if not len(ranking):
                    word = item_words[set_indexes[slot]]
                    raise PolysemyError(f"No unused row can replace a match of {word}.")
                replacements.add_replacement(ranking[0], rejected_index, rejected_index)
                matches[slot], unused = ranking[0], unused[unused != ranking[0]]
        is_within_tolerance = space.scale.is_within([targets, space.points[matches]])
        if len(unmatched := np.unique(set_indexes[~is_within_tolerance])):
            raise PolysemyError(
                t"The group {group} has too few rows within {space.format_tolerances()} of "
                t"{format_list(item_words[index] for index in unmatched)}. Widen a tolerance, "
                t"or pass a smaller {N_PARAMETER}."
            )
        parts.append(_build_group_rows(group, set_indexes, matches))
    table = pl.concat(parts)
    points = space.points[table["candidate_index"].to_numpy()]
    item_points = space.points[item_indexes[table["match_set"].to_numpy() - 1]]
    distances = pl.Series(space.scale.compute_distances(points, item_points).round(4))
    is_match = pl.col("match_group") != ITEM_GROUP
    table = table.with_columns(match_distance=distances).sort(
        "match_set", is_match, "match_group", "match_distance", "candidate_index"
    )
    return Selection(table, replacements)


def _build_group_rows(
    group: str, set_indexes: RowIndexes, candidate_indexes: RowIndexes
) -> pl.DataFrame:
    return pl.DataFrame(
        {"match_set": set_indexes + 1, "match_group": group, "candidate_index": candidate_indexes}
    )
