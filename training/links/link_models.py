"""Fit the models behind relatedness, p_homonymous and p_known_homonym to gold labels."""

from dataclasses import dataclass

import polars as pl

from polysemy.database.sql import Connection
from polysemy.meanings import homonymy, links
from polysemy.meanings.links import PAIR_KEY
from polysemy.meanings.models import Weights, load_weights
from polysemy.training.links.logistic import fit_model

MODEL_NAMES = ("link", "link_from_wordnet", "link_with_labels", "word", "known")
# The number of pairs grows quadratically with the senses. A pair's sample weight is the number of
# its word's pairs to this power, so that words with many senses do not dominate.
PAIR_WEIGHT_EXPONENT = -0.75


@dataclass(frozen=True)
class GoldLabels:
    """The column `gold` numbers the files, and the models are calibrated to the first."""

    pairs: pl.DataFrame  # whether two senses are the `same` meaning
    words: pl.DataFrame  # whether a word `is_homonym`

    def filter(self, condition: pl.Expr) -> GoldLabels:
        return GoldLabels(self.pairs.filter(condition), self.words.filter(condition))

    @property
    def lemmas(self) -> pl.Series:
        return pl.concat([self.pairs["lemma"], self.words["lemma"]]).unique()


def train_link_models(connection: Connection, evidence: pl.DataFrame, gold: GoldLabels) -> Weights:
    """Return the weights of MODEL_NAMES. `evidence` has all pairs of the words in `gold`."""
    evidence = evidence.filter(pl.col("lemma").is_in(gold.lemmas.implode()))
    pairs = _add_sample_weights(gold.pairs.join(evidence, PAIR_KEY, maintain_order="left"))
    weights = load_weights() | _fit_statistical_models(pairs)
    word_level_gold = gold.words.join(gold.pairs, "gold", "anti", maintain_order="left")
    if len(word_level_gold):
        predicted = links.predict_links(connection, evidence, weights)
        implied = _add_sample_weights(_infer_pairs(predicted, word_level_gold))
        weights |= _fit_statistical_models(pl.concat([pairs, implied], how="diagonal"))
    # Implied pairs are left out here, since they were inferred with the shipped labels.
    weights |= fit_model("link_with_labels", links.add_link_log_odds(pairs, weights), "same")

    predicted = links.predict_links(connection, evidence, weights)
    words = homonymy.compute_word_evidence(connection, predicted)
    weights |= fit_model("word", _join_words(gold.words, words), "is_homonym")
    # Only labels of whole words say what speakers know.
    weights |= fit_model("known", _join_words(word_level_gold, words), "is_homonym")
    return {name: weights[name] for name in MODEL_NAMES}


def _infer_pairs(predicted: pl.DataFrame, words: pl.DataFrame) -> pl.DataFrame:
    """Derive labels of pairs from labels of words. Only these span parts of speech.

    All senses of a polyseme are one meaning. A homonym is assumed to split at its weakest edge.
    """
    is_weakest = pl.col("joined_at") == pl.col("joined_at").min().over("gold", "lemma")
    return (
        predicted.filter(n_names=0)
        .join(words.select("gold", "lemma", "is_homonym"), "lemma", maintain_order="left")
        .filter(~pl.col("is_homonym") | is_weakest)
        .with_columns(same=~pl.col("is_homonym"))
    )


def _add_sample_weights(pairs: pl.DataFrame) -> pl.DataFrame:
    return pairs.with_columns(sample_weight=pl.len().over("gold", "lemma") ** PAIR_WEIGHT_EXPONENT)


def _fit_statistical_models(pairs: pl.DataFrame) -> Weights:
    return fit_model("link", pairs, "same") | fit_model("link_from_wordnet", pairs, "same")


def _join_words(gold_words: pl.DataFrame, words: pl.DataFrame) -> pl.DataFrame:
    key = ["lemma", "pos", "with_names"]
    return gold_words.join(words, key, nulls_equal=True, maintain_order="left")
