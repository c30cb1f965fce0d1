"""The features of lemma candidates, from which the lemma head predicts which one a span has."""

from collections import Counter
from math import log, log1p

import numpy as np
import polars as pl

from polysemy.tagger.runtime import Vectors

SUFFIXES = ("s", "ed", "ing")
PARTS_OF_SPEECH = "nvar"
FEATURE_COUNT = 22
CANDIDATE_COLUMNS = ("spelling", "lemma", "pos", "base_form", "n_senses", "is_name", "is_joined")


class LemmaFeatures:
    """`form_counts` has how often SemCor tags each spelling as each lemma, or as none (null)."""

    def __init__(self, form_counts: pl.DataFrame) -> None:
        self._tag_counts: dict[tuple[str, str | None, str | None], int] = {}
        self._spelling_counts: Counter[str] = Counter()
        self._word_counts: Counter[tuple[str, str]] = Counter()
        for spelling, lemma, pos, count in form_counts["spelling", "lemma", "pos", "n"].rows():
            self._tag_counts[spelling, lemma, pos] = count
            self._spelling_counts[spelling] += count
            self._word_counts[lemma, pos] += count

    def compute_features(self, candidates: pl.DataFrame, words: pl.DataFrame) -> Vectors:
        """Return a row for each of `candidates`. It starts with the one-hot part of speech."""
        first, last = candidates["first"].to_numpy(), candidates["last"].to_numpy()
        rows = zip(*(candidates[name].to_list() for name in CANDIDATE_COLUMNS), strict=True)
        features = np.array([self._describe_candidate(*row) for row in rows], np.float32)
        is_capital, may_be_capital = (
            words[name].to_numpy()[first] for name in ("is_capital", "may_be_capital")
        )
        is_capital_name = may_be_capital & candidates["is_name"].to_numpy()
        span_features = np.stack([last > first, is_capital, may_be_capital, is_capital_name], 1)
        return np.hstack([features.reshape(-1, FEATURE_COUNT - 4), span_features])

    def _describe_candidate(
        self,
        spelling: str,
        lemma: str,
        pos: str,
        base_form: str,
        sense_count: int,
        is_name: bool,
        is_joined: bool,
    ) -> list[float]:
        tag_count = self._tag_counts.get((spelling, lemma, pos), 0)
        untagged_count = self._tag_counts.get((spelling, None, None), 0)
        spelling_count, word_count = self._spelling_counts[spelling], self._word_counts[lemma, pos]
        is_inflected = spelling != base_form
        return [
            *[pos == other for other in PARTS_OF_SPEECH],
            *[is_inflected and spelling.endswith(suffix) for suffix in SUFFIXES],
            *[log1p(n) / 2 for n in (tag_count, untagged_count, spelling_count, word_count)],
            log((tag_count + 0.3) / (spelling_count + 0.6)),
            log(sense_count),
            tag_count > 0,
            is_inflected,
            is_name,
            is_joined,
            len(base_form) < 3,
        ]
