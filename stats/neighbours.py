"""Orthographic neighbourhood measures: OLD20 and Coltheart's N."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Hamming, Levenshtein
from rapidfuzz.process import cdist

from polysemy.stats.ranks import Floats

NEIGHBOUR_COUNT = 20
MAX_WORD_LENGTH = 100  # A longer entry gets NaN.
MAX_DISTANCES_PER_BATCH = 20_000_000


class Vocabulary:
    """The words among which neighbours are searched. It needs more than NEAREST of them."""

    def __init__(self, words: Iterable[str]) -> None:
        self._by_length: dict[int, list[str]] = defaultdict(list)
        for word in set(words):
            self._by_length[len(word)].append(word)

    def compute_old20(self, words: Sequence[str]) -> Floats:
        """Return the mean Levenshtein distance of each word to its 20 nearest neighbours.

        See Yarkoni, Balota & Yap (2008).
        """
        means = np.full(len(words), np.nan)
        for length, indexes in self._batch_by_length(words):
            means[indexes] = self._find_nearest_distances(
                [words[index] for index in indexes], length
            ).mean(axis=1)
        return means

    def compute_coltheart_n(self, words: Sequence[str]) -> Floats:
        """Return each word's number of neighbours at Hamming distance 1 (Coltheart et al. 1977)."""
        counts = np.full(len(words), np.nan)
        for length, indexes in self._batch_by_length(words):
            queries, candidates = [words[index] for index in indexes], self._by_length[length]
            distances = cdist(
                queries, candidates, scorer=Hamming.distance, dtype=np.uint8, workers=-1
            )
            counts[indexes] = (distances == 1).sum(axis=1)
        return counts

    def _find_nearest_distances(self, words: list[str], length: int) -> NDArray[np.uint8]:
        """Return the NEAREST smallest non-zero distances for each of `words`, all of `length`.

        The length difference is a lower bound on the distance, so the search stops early.
        """
        nearest = np.full((len(words), NEIGHBOUR_COUNT), 255, np.uint8)
        for length_difference in range(MAX_WORD_LENGTH):
            if not len(rows := np.flatnonzero(nearest[:, -1] > length_difference)):
                break
            sizes = {length - length_difference, length + length_difference}
            candidates = [word for size in sizes for word in self._by_length[size]]
            queries = [words[row] for row in rows]
            distances = cdist(
                queries, candidates, scorer=Levenshtein.distance, dtype=np.uint8, workers=-1
            )
            distances[distances == 0] = 255
            # For 8-bit integers, a stable sort is a radix sort.
            merged = np.sort(np.hstack([nearest[rows], distances]), axis=1, kind="stable")
            nearest[rows] = merged[:, :NEIGHBOUR_COUNT]
        return nearest

    def _batch_by_length(self, words: Sequence[str]) -> Iterable[tuple[int, NDArray[np.intp]]]:
        """Yield a length and a batch of the indexes of `words` that have it."""
        lengths = np.array([len(word) for word in words])
        max_candidate_count = max(map(len, self._by_length.values()))
        for length in np.unique(lengths[(lengths > 0) & (lengths <= MAX_WORD_LENGTH)]):
            indexes = np.flatnonzero(lengths == length)
            for batch in np.array_split(
                indexes, len(indexes) * max_candidate_count // MAX_DISTANCES_PER_BATCH + 1
            ):
                yield int(length), batch
