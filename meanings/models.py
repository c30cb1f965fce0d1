"""The logistic models: their terms, their weight files, and prediction.

A term is a column of the evidence or, as in R, a product of columns: `a:b`. A model whose name
ends in `_with_labels` combines the prediction of the statistical model with the shipped labels.
"""

import operator
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import reduce
from pathlib import Path

import polars as pl

from polysemy import meanings
from polysemy.errors import PolysemyError
from polysemy.formatting import format_list

type Weights = dict[str, dict[str, float]]  # by model, then by term

INTERCEPT = "intercept"
WEIGHT_FILES = ("weights.tsv", "tree-weights.tsv")

WORDNET_TERMS = (
    *("across_pos", "two_verbs", "n_names", "surname", "two_species", "shared_pointer"),
    *("shared_synonym", "shared_term", "n_heads", "n_with_example", "shortness"),
)
SHIPPED_EVIDENCE_TERMS = (
    *("gloss_chain", "context_bridge", "context_nearest", "gloss_similarity:shortness"),
    *("shared_translation", "in_dictionary", "same_origin:shortness", "same_origin_apart"),
    *("related_origins", "other_origins", "other_origins_across_pos", "unstated_origin"),
    *("entry_similarity", "same_origin:entry_mentions_word", "log_word_tags"),
)
# The evidence for relatedness that the noun models reuse, with the value imputed for NULL.
LINK_EVIDENCE_DEFAULTS = {
    **dict.fromkeys(("gloss_similarity", "gloss_chain", "context_bridge", "context_nearest"), 0.4),
    **dict.fromkeys(("shared_translation", "same_origin", "entry_mentions_word"), 0.2),
    **dict.fromkeys(("relatedness", "shared_pointer", "shared_synonym", "shared_term"), 0),
    **dict.fromkeys(("n_names", "n_heads", "n_with_example"), 0),
}
NOUN_PAIR_TERMS = (
    *LINK_EVIDENCE_DEFAULTS,
    *("gloss_similarity:gloss_similarity", "gloss_similarity:same_file", "part_and_whole"),
    *("log_pairs", "word_similarity", "word_relatedness", "similarity_lead", "similarity_lag"),
    *("relatedness_lag", "bridge_lead", "lower_similarity", "higher_similarity"),
    *("lower_relatedness", "higher_relatedness", "same_file", "log_shared_class", "n_physical"),
    *("one_physical", "n_with_derivative", "shared_derivative", "other_derivatives"),
    *("earlier_mentions_word", "later_mentions_word", "n_acts", "n_states", "n_vague"),
    *("n_likened", "has_first", "are_adjacent", "log_earlier_number", "log_earlier_tags"),
    *("log_later_tags", "log_earlier_uses", "log_later_uses"),
)
LEXNAME_CATEGORIES = ("files", "earlier_file", "later_file")


@dataclass(frozen=True)
class LogisticModel:
    """Besides its `terms`, a model has one weight per value of each column in `categories`.

    `penalty` is the ridge penalty on standardized terms, and `category_penalty` on those values.
    """

    terms: tuple[str, ...]
    penalty: float
    categories: tuple[str, ...] = ()
    category_penalty: float = 1.0


MODELS = {
    # Two senses are one meaning.
    "link": LogisticModel((*WORDNET_TERMS, *SHIPPED_EVIDENCE_TERMS), 10),
    "link_from_wordnet": LogisticModel(WORDNET_TERMS, 10),
    "link_with_labels": LogisticModel(
        ("link_log_odds", "same_entry", "same_meaning", "is_strongly_linked", "homonymy_rating"), 1
    ),
    # A word has two meanings, and it is on a list of homonyms that speakers know.
    "word": LogisticModel(("log_odds_of_a_gap", "log_senses"), 1),
    "known": LogisticModel(
        (
            *("homonymy_rating", "has_two_entries", "has_homograph", "other_origins"),
            *("log_senses", "shortness"),
        ),
        2,
    ),
    # Two senses are linked directly, and that link is a metaphor.
    "direct": LogisticModel(NOUN_PAIR_TERMS, 12, LEXNAME_CATEGORIES, 10),
    "direct_with_labels": LogisticModel(("direct_log_odds", "is_labelled_link"), 1),
    "metaphor": LogisticModel(NOUN_PAIR_TERMS, 12, LEXNAME_CATEGORIES, 4),
    "metaphor_with_labels": LogisticModel(("metaphor_log_odds", "is_labelled_metaphor"), 1),
}


def evaluate_term(term: str) -> pl.Expr:
    """Return the value of `term`, a column name or a product of columns."""
    columns = (pl.col(name).cast(pl.Float64) for name in term.split(":"))
    return reduce(operator.mul, columns).alias(term)


def predict_log_odds(weights: Weights, model_name: str) -> pl.Expr:
    """Return the linear predictor of `model_name`. It is null if any term is."""
    model, coefficients = MODELS[model_name], weights[model_name]
    summands = [coefficients[term] * evaluate_term(term) for term in model.terms]
    summands += [
        pl.col(column).replace_strict(coefficients, default=0, return_dtype=pl.Float64)
        for column in model.categories
    ]
    return coefficients[INTERCEPT] + pl.sum_horizontal(summands, ignore_nulls=False)


def to_probability(log_odds: pl.Expr) -> pl.Expr:
    """Return a probability within (0, 1), rounded so that it is the same on every machine."""
    return (1 / (1 + (-log_odds).exp())).round(4).clip(0.0001, 0.9999)


def predict_probability(weights: Weights, model_name: str) -> pl.Expr:
    return to_probability(predict_log_odds(weights, model_name))


def to_frame(weights: Weights) -> pl.DataFrame:
    """Return one row per weight, as in a weight file."""
    rows = [(name, *item) for name, terms in weights.items() for item in terms.items()]
    return pl.DataFrame(rows, ["model", "term", "weight"], orient="row")


def list_weight_files(user_paths: Iterable[Path] = ()) -> list[Path]:
    """Return the shipped weight files, followed by `user_paths`."""
    return [*(meanings.DATA_DIRECTORY / name for name in WEIGHT_FILES), *user_paths]


def load_weights(user_paths: Iterable[Path] = ()) -> Weights:
    """Return the shipped weights, with each model that `user_paths` contain replaced."""
    return reduce(operator.or_, map(read_weight_file, list_weight_files(user_paths)))


def read_weight_file(path: Path) -> Weights:
    """Return the models in `path`. Rows may be in any order, but each term needs exactly one."""
    rows = _read_weight_rows(path)
    weights: Weights = {}
    for name, term, weight in rows:
        weights.setdefault(name, {})[term] = weight
    counts = Counter((name, term) for name, term, _ in rows)
    expected = {
        (name, term)
        for name in MODELS.keys() & weights
        for term in (INTERCEPT, *MODELS[name].terms)
    }
    # The values of a category are open-ended.
    expected |= {key for key in counts if key[0] in MODELS and MODELS[key[0]].categories}
    if invalid := {key for key in {*expected, *counts} if counts[key] != (key in expected)}:
        names = format_list(sorted(map(" ".join, invalid)))
        raise PolysemyError(
            f"{path} has a missing, repeated or unknown weight: {names}. "
            "Write it again with `polysemy fit` or `polysemy fit-trees`."
        )
    return weights


def _read_weight_rows(path: Path) -> list[tuple[str, str, float]]:
    from polysemy.tabular.read import Layout, read_sheet

    names = ["model", "term", "weight"]
    sheet = read_sheet(path, names, Layout(header=True))
    table = sheet.frame.select(pl.col(sheet.require_column(name)).alias(name) for name in names)
    weight = pl.col("weight").cast(pl.Float64, strict=False)
    return table.with_columns(weight).filter(weight.is_finite()).drop_nulls().rows()
