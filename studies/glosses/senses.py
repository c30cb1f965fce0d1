"""Disambiguate glosses, and fit and cross-validate the ranker on a gold standard."""

import zlib
from pathlib import Path

import numpy as np
import polars as pl
from threadpoolctl import threadpool_limits

from polysemy.errors import PolysemyError
from polysemy.morphology.lemmatizer import create_lemmatizer_macros
from polysemy.progress import log_info
from polysemy.stats.conditional_logit import fit_conditional_logit
from polysemy.studies.glosses.clauses import parse_glosses
from polysemy.studies.glosses.tagger_evidence import add_tagger_evidence
from polysemy.studies.shared.features import build_feature_matrix
from polysemy.studies.shared.sql_runner import SqlRunner
from polysemy.tagger.model import TaggerModel

WEIGHTS_PATH = Path(__file__).with_name("weights.tsv")
FOLD_COUNT = 5
SHIPPED_FOLD = -1  # the fold of a synset that is scored with the shipped weights
L2_PENALTY = 2.0
MIN_ABSOLUTE_WEIGHT = 0.04
MIN_GOLD_TAGS = 100


def load_shipped_weights() -> pl.DataFrame:
    """Return the ranker's packaged weights as `feature`, `weight` and `fold` (SHIPPED_FOLD)."""
    weights = pl.read_csv(
        WEIGHTS_PATH, separator="\t", schema={"feature": pl.String, "weight": pl.Float64}
    )
    return weights.with_columns(fold=pl.lit(SHIPPED_FOLD, pl.Int64))


def _assign_fold(synset_id: str, seed: int) -> int:
    return zlib.crc32(f"{seed} {synset_id}".encode()) % FOLD_COUNT


def collect_evidence(runner: SqlRunner, glosses: pl.DataFrame, tagger: TaggerModel | None) -> None:
    """Parse `glosses`, and fill the tables `candidates` and `evidence`.

    The paper's methods choose among the senses of a word's lemma in `fixed_lemmas`, or else of the
    parser's lemma. Only the ranker needs a `tagger`.
    """
    runner.create_tables(parsed=parse_glosses(glosses))
    create_lemmatizer_macros(runner.connection)
    runner.execute_files("lemma_candidates", "evidence", "features", "methods")
    if tagger:
        add_tagger_evidence(runner, tagger)


def cross_validate(
    runner: SqlRunner, tagger: TaggerModel | None, seed: int
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Return each method's scores on the gold tokens, and the weights fitted on all of them.

    `seed` determines the folds. `tagger` supplies evidence for the ranker.
    """
    connection = runner.connection
    connection.execute(
        "insert into fixed_lemmas select synset_id, position, width, lemma, pos from gold"
    )
    glosses = connection.sql("from gold_forms order by synset_id").pl()
    folds = [_assign_fold(synset_id, seed) for synset_id in glosses["synset_id"]]
    runner.create_tables(batch=glosses.select("synset_id", fold=pl.Series(folds, dtype=pl.Int64)))
    collect_evidence(runner, glosses, tagger)
    connection.execute("truncate fixed_lemmas")
    rows = runner.query_frame("training_rows")
    if rows["token"].n_unique() < MIN_GOLD_TAGS:
        raise PolysemyError(
            f"Fewer than {MIN_GOLD_TAGS} of the held-out gold tags are in this wordnet."
        )
    features = connection.sql("from features").pl().join(rows, "row", "semi")
    rows = rows.join(features, "row", "semi").filter(pl.col("is_correct").any().over("token"))

    log_info("Fitting the ranker…")
    fold_weights, final_weights = _fit_rankers(rows, features)
    all_folds = pl.DataFrame({"fold": range(FOLD_COUNT)})
    runner.create_tables(weights=load_shipped_weights().drop("fold").join(all_folds, how="cross"))
    runner.execute_files("scores", "predictions")
    shipped_scores = runner.query_frame("score_methods").filter(method="fitted")
    runner.create_tables(weights=fold_weights)
    scores = [
        runner.query_frame("score_methods"),
        shipped_scores.with_columns(method=pl.lit("shipped")),
    ]
    return pl.concat(scores), final_weights


def _fit_rankers(rows: pl.DataFrame, features: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Return the weights fitted without each `fold` of `rows`, and those fitted on all `rows`.

    The model is a conditional logit over the candidate senses of each token. It uses the `features`
    that occur at least twice in its training rows.
    """
    rows = rows.sort("row").with_row_index("row_index")
    features = features.join(rows.select("row", "row_index"), "row").with_columns(row="row_index")
    feature_names = features["feature"].unique().sort()
    # Integer codes sort several times faster than the names.
    features = features.with_columns(pl.col("feature").cast(pl.Enum(feature_names)).to_physical())
    matrix = build_feature_matrix(features, len(rows)).astype(np.float64)

    def fit_ranker(training_rows: pl.DataFrame) -> pl.DataFrame:
        training_matrix = matrix[training_rows["row_index"].to_numpy()]
        columns = np.flatnonzero(np.bincount(training_matrix.indices) > 1)
        with threadpool_limits(1):
            coefficients = fit_conditional_logit(
                training_matrix[:, columns],
                training_rows["token"].rle_id().to_numpy(),
                training_rows["is_correct"].to_numpy(),
                L2_PENALTY,
            )
        weights = pl.DataFrame({"feature": feature_names[columns], "weight": coefficients.round(2)})
        return weights.filter(pl.col("weight").abs() >= MIN_ABSOLUTE_WEIGHT)

    fold_weights = pl.concat(
        fit_ranker(rows.filter(pl.col("fold") != fold)).with_columns(fold=pl.lit(fold, pl.Int64))
        for fold in range(FOLD_COUNT)
    )
    return fold_weights, fit_ranker(rows)
