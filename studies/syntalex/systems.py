"""The classifiers for one lexelt: the paper's four, a baseline, and ours."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

import numpy as np
import polars as pl
from scipy import sparse

from polysemy.studies.shared.features import build_feature_matrix
from polysemy.tagger.runtime import Vectors

PAPER_SYSTEMS = ("pos", "bigrams", "ensemble", "combined")
SYSTEMS = ("most_frequent", *PAPER_SYSTEMS, "best")
TREE_FEATURE_KINDS = {"pos": ["tag"], "bigrams": ["bigram"], "combined": ["tag", "bigram"]}
TREE_PARAMETERS = {"criterion": "entropy", "min_samples_leaf": 1, "min_samples_split": 6}
TREE_COUNT = 25
TOPIC_COUNT = 100
# The scale of each kind of feature in the SVM, tuned by cross-validation on training data.
FEATURE_SCALES = {
    **dict.fromkeys(("link", "frame"), 1.4),
    **dict.fromkeys(("tag", "tags", "word", "collocation", "nearby", "nearest", "topic"), 1.0),
    "latent": 5.5,
    "link_class": 0.9,
    "sentence": 0.7,
    **dict.fromkeys(("nearest_class", "object_class"), 0.6),
    "nearby_class": 0.45,
    "topic_class": 0.3,
}
ENCODER_SCALE = 10.0
SVM_C = 0.05


def compute_latent_topics(features: pl.DataFrame, training_count: int, seed: int) -> pl.DataFrame:
    """Return each context's coordinates by latent semantic analysis, as additional feature rows.

    The model is fitted on the first `training_count` rows of `features`, across all lexelts: the
    few examples of one lexelt cannot show that `loan` co-occurs with `deposit`.
    `seed` seeds the SVD.
    """
    from sklearn.decomposition import TruncatedSVD
    from sklearn.feature_extraction.text import TfidfTransformer
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import Normalizer

    rows = features.select("lexelt", "row").unique().sort("row")
    term_matrix = build_feature_matrix(features.filter(kind="topic"), len(rows))
    if min(training_count, term_matrix.shape[1]) <= TOPIC_COUNT:
        return features.clear()
    steps = TfidfTransformer(), TruncatedSVD(TOPIC_COUNT, random_state=seed), Normalizer()
    topic_vectors = make_pipeline(*steps).fit(term_matrix[:training_count]).transform(term_matrix)
    names = pl.DataFrame(
        {"kind": "latent", "feature": [f"latent {index}" for index in range(TOPIC_COUNT)]}
    )
    table = rows.join(names, how="cross", maintain_order="left_right")
    return table.with_columns(value=pl.Series(topic_vectors.ravel(), dtype=pl.Float64))


def predict_lexelt(
    features: pl.DataFrame,
    vectors: dict[int, Vectors],
    senses: dict[int, list[str]],
    test: list[int],
    systems: list[str],
    seed: int,
) -> list[tuple[int, str, str]]:
    """Return (row, system, predicted sense) for each of `systems` and each row in `test`.

    `senses` maps the training rows of `features` to their gold senses. `vectors` maps rows to
    embeddings, which only `best` uses. `seed` seeds the classifiers.
    """
    counts = Counter(sense for answers in senses.values() for sense in answers)
    classes = sorted(counts, key=lambda sense: (-counts[sense], sense))
    # An instance with k gold senses gives k examples of weight 1 / k.
    examples = [
        (row, classes.index(sense), 1 / len(answers))
        for row, answers in senses.items()
        for sense in answers
    ]
    rows, labels, weights = map(np.array, zip(*examples, strict=True))
    row_count = max(*senses, *test) + 1
    scores = {"most_frequent": np.zeros((len(test), 1))}
    required_systems = {*systems, *(["pos", "bigrams"] if "ensemble" in systems else [])}
    for system in required_systems & {*TREE_FEATURE_KINDS, "best"}:
        scores[system] = np.zeros((len(test), len(classes)))
        selected_features = _select_features(features, system, list(senses))
        if len(classes) > 1 and not selected_features.is_empty():
            matrix = build_feature_matrix(selected_features, row_count)
            train_matrix, test_matrix, fit_and_predict = (
                matrix[rows],
                matrix[np.array(test)],
                _predict_with_bagged_trees,
            )
            if system == "best":
                train_matrix, test_matrix = (
                    _append_embeddings(train_matrix, rows, vectors),
                    _append_embeddings(test_matrix, test, vectors),
                )
                fit_and_predict = _predict_with_svm
            scores[system] = fit_and_predict(train_matrix, labels, weights, test_matrix, seed)
    if "ensemble" in systems:
        scores["ensemble"] = scores["pos"] + scores["bigrams"]
    # A tie goes to the more frequent sense.
    return [
        (row, system, classes[class_index])
        for system in systems
        for row, class_index in zip(test, scores[system].argmax(axis=1), strict=True)
    ]


def _append_embeddings(matrix: Any, rows: Iterable[int], vectors: dict[int, Vectors]) -> Any:
    """Return `matrix` with the `vectors` of `rows` as further columns.

    They are centred on the lexelt's mean vector, which carries no information about the sense.
    """
    dense = np.stack([vectors[row] for row in rows]) - np.mean([*vectors.values()], axis=0)
    return sparse.hstack([matrix, sparse.csr_array(dense * np.float32(ENCODER_SCALE))], "csr")


def _select_features(features: pl.DataFrame, system: str, training: list[int]) -> pl.DataFrame:
    """Return the scaled features that occur in `training`: twice for trees, once for the SVM."""
    scales = FEATURE_SCALES if system == "best" else dict.fromkeys(TREE_FEATURE_KINDS[system], 1.0)
    frequency = pl.col("row").is_in(training).sum().over("feature")
    selected_features = features.filter(pl.col("kind").is_in(list(scales)))
    selected_features = selected_features.filter(frequency >= (1 if system == "best" else 2))
    return selected_features.with_columns(
        pl.col("value") * pl.col("kind").replace_strict(scales, return_dtype=pl.Float64)
    )


def _predict_with_bagged_trees(train: Any, labels: Any, weights: Any, test: Any, seed: int) -> Any:
    from sklearn.ensemble import RandomForestClassifier

    # A forest that considers every feature at each split is plain bagging.
    forest = RandomForestClassifier(
        TREE_COUNT, max_features=None, random_state=seed, **TREE_PARAMETERS
    )
    return forest.fit(train, labels, weights).predict_proba(test)


def _predict_with_svm(train: Any, labels: Any, weights: Any, test: Any, seed: int) -> Any:
    from sklearn.svm import LinearSVC

    svm = LinearSVC(C=SVM_C, dual=True, random_state=seed, max_iter=10_000)
    scores = svm.fit(train, labels, weights).decision_function(test)
    return scores if scores.ndim == 2 else np.column_stack([-scores, scores])
