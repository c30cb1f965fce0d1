"""The baselines for the retrieval methods. Only these are trained on attachment labels."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import combinations

import polars as pl

from polysemy.studies.attachment.cases import ROLES, Case
from polysemy.studies.shared.features import build_feature_matrix

WORD_SUBSETS = [subset for size in range(1, 5) for subset in combinations(range(4), size)]


def predict_by_preposition(training: Sequence[Case], cases: Sequence[Case]) -> list[str]:
    """Return, for each of `cases`, the majority label of its preposition in `training`.

    A tie or an unseen preposition gives N.
    """
    label_counts = Counter((case.words[2].lower(), case.label) for case in training)
    prepositions = (case.words[2].lower() for case in cases)
    return [
        "V" if label_counts[word, "V"] > label_counts[word, "N"] else "N" for word in prepositions
    ]


def predict_supervised(training: Sequence[Case], cases: Sequence[Case], seed: int) -> list[str]:
    """Return the labels of `cases` by a logistic regression that is fitted on `training`.

    The features are all combinations of the four words. `seed` seeds the solver.
    """
    from sklearn.linear_model import LogisticRegression

    all_cases = [*training, *cases]
    words = pl.DataFrame([_normalize_words(case) for case in all_cases], ROLES, orient="row")
    features = pl.concat(
        words.select(
            row=pl.int_range(pl.len()),
            feature=pl.concat_str(pl.lit(str(subset)), pl.nth(subset), separator=" "),
            value=1,
        )
        for subset in WORD_SUBSETS
    )
    matrix = build_feature_matrix(features, len(all_cases))
    model = LogisticRegression(solver="sag", random_state=seed, max_iter=1000)
    model.fit(matrix[: len(training)], [case.label for case in training])
    return [str(label) for label in model.predict(matrix[len(training) :])]


def _normalize_words(case: Case) -> list[str]:
    """Return the words of `case` in lower case, with each number replaced by 0."""
    return [re.sub(r"\d[\d.,]*", "0", word.lower()) for word in case.words]
