"""Compare the published results of Utt & Padó 2011 with ours, and explain the differences."""

from collections.abc import Iterator
from dataclasses import dataclass

import polars as pl

from polysemy.experiments.evaluate import ALL_WORDS, Separation
from polysemy.experiments.report.results import Discourse, Results
from polysemy.pipeline import paper

MAPPING_REASON = (
    "Unknown. CoreLex was defined on WordNet 1.5, and the paper gives neither the synsets of its "
    "anchors nor how it chose among several."
)
FREQUENCY_REASON = "It depends on the frequencies of the pairs, which differ."


@dataclass(frozen=True)
class Comparison:
    label: str
    published: str
    computed: str
    reason: str = "Unknown."


def iter_comparisons(results: Results) -> Iterator[Comparison]:
    """Yield a comparison for each published value that has a counterpart in `results`."""
    facts = results.facts
    yield Comparison(
        "Attested pairs of types", str(paper.N_PAIRS), str(facts["n_pairs"]), MAPPING_REASON
    )
    yield Comparison("Pairs that one noun has", str(paper.N_SINGLETONS), str(facts["n_singletons"]))
    yield Comparison("Frequency bins", str(paper.N_BINS), str(facts["n_bins"]))
    yield Comparison(
        "Polysemous pairs", str(paper.N_POLYSEMOUS), str(facts["n_polysemous"]), FREQUENCY_REASON
    )
    top_pairs = ", ".join(f"{a} {b}" for a, b, *_ in results.ambiguities.head(5).rows())
    yield Comparison("Commonest pairs (Table 4)", paper.TABLE_4, top_pairs)
    for noun, types in paper.TABLE_5.items():
        computed = (facts["table_5"] or {}).get(noun, "none")
        yield Comparison(f"Types of {noun} (Table 5)", types, computed)
    if isinstance(results.separation, Separation):
        yield from _compare_separation(results.separation)
    if isinstance(results.discourse, Discourse):
        yield from _compare_discourse(results, results.discourse)
        yield from _compare_model(results.discourse)


def _compare_separation(separation: Separation) -> Iterator[Comparison]:
    rows_by_measure = {
        row["measure"]: row for row in separation.results.filter(words=ALL_WORDS).to_dicts()
    }
    pi, best = rows_by_measure["pi"], rows_by_measure["pi_best_cutoff"]
    yield Comparison(f"U at N = {pi['cutoff']}", str(paper.U), str(pi["u"]), FREQUENCY_REASON)
    yield Comparison("Best N", str(paper.CUTOFF), str(best["cutoff"]), FREQUENCY_REASON)
    yield Comparison("U at the best N", str(paper.U), str(best["u"]), FREQUENCY_REASON)
    polysemes = separation.words.filter(pl.col("class") == "poly")
    median = polysemes.select(pl.col("pi").fill_null(0).median()).item()
    yield Comparison("Median π of the polysemes", "1", f"{median:.2g}")


def _compare_discourse(results: Results, discourse: Discourse) -> Iterator[Comparison]:
    for rates in (row for row in discourse.rates if row["sample"] == "paper"):
        yield Comparison(
            "Pairs of noun and text", f"{paper.N_DISCOURSES:,}", f"{rates['n_pairs']:,}"
        )
        yield Comparison("Nouns in them", f"{paper.N_DISCOURSE_NOUNS:,}", f"{rates['n_nouns']:,}")
        yield Comparison("One sense holds", f"{paper.ONE_SENSE:.0%}", f"{rates['one_sense']:.0%}")
        yield Comparison("One type holds", f"{paper.ONE_TYPE:.0%}", f"{rates['one_type'] or 0:.0%}")
    ranges = paper.WORDS_PER_TEXT, results.facts["words_per_text"], results.facts["tags_per_text"]
    published, words, tags = (f"{low:,}–{high:,}" for low, high in ranges)
    reason = f"Unknown. Counting only words with a sense tag gives {tags}."
    yield Comparison("Words per text", published, words, reason)


def _compare_model(discourse: Discourse) -> Iterator[Comparison]:
    terms = {row["term"]: row for row in discourse.models.table.filter(sample="paper").to_dicts()}
    if not terms:
        return
    reason = "Unknown."
    if discourse.observed_types_coefficient is not None:
        coefficient = format_signed(discourse.observed_types_coefficient)
        reason += (
            f" Counting only the types seen in the sample gives {coefficient}, "
            "which may be what the authors did."
        )
    for term, label, term_reason in (
        ("n_types", "the count of types", reason),
        ("pi", "π", "Unknown."),
    ):
        computed = format_signed(terms[term]["estimate"])
        yield Comparison(
            f"Coefficient of {label}",
            format_signed(paper.COEFFICIENTS[term]),
            computed,
            term_reason,
        )
    length = terms["log_length"]
    sign = "positive" if length["estimate"] > 0 else "negative"
    significance = "significant" if length["p"] < 0.05 else "not significant"
    yield Comparison(
        "Coefficient of log length", "positive, not significant", f"{sign}, {significance}"
    )
    deviance = terms["likelihood_ratio_pi"]["estimate"]
    yield Comparison("Likelihood ratio D for π", str(paper.DEVIANCE_OF_PI), f"{deviance:.0f}")


def format_signed(number: float) -> str:
    """Return `number` with two decimals and a typographic minus sign."""
    return f"{number:.2f}".replace("-", "−")
