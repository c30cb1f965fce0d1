"""How well each measure separates homonyms from polysemes (Utt & Padó 2011, section 3)."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass

import numpy as np
import polars as pl

from polysemy.database.checks import check_meanings, explain_missing_links
from polysemy.database.connection import is_english
from polysemy.database.sql import Connection, Row, query_lemmas, query_value, read_sql_file
from polysemy.errors import PolysemyError
from polysemy.formatting import format_count, format_list
from polysemy.stats import ranks

ALL_WORDS, AMBIGUOUS_WORDS = "all", "two_types_or_more"
PROBABILITY_MEASURES = ("p_homonymous", "p_homonymous_with_names")
CURVE_SCHEMA = pl.Schema(
    {"words": pl.String(), "cutoff": pl.Int64(), "u": pl.Float64(), "auc": pl.Float64()}
)


@dataclass(frozen=True)
class Separation:
    """The rank tests of all measures on one set of gold labels."""

    words: pl.DataFrame  # the nouns, with their measures
    non_nouns: list[str]  # words of other parts of speech, which have no π
    unknown_lemmas: list[str]
    results: pl.DataFrame
    by_cutoff: pl.DataFrame
    missing_links_reason: str | None

    @property
    def remarks(self) -> str:
        one_type_lemmas = self.words.filter(pl.col("pi").is_null())["lemma"].to_list()
        word_count = len(self.words) + len(self.non_nouns) + len(self.unknown_lemmas)
        examples = _format_examples(self.unknown_lemmas)
        parts = [f"{len(self.unknown_lemmas):,} unknown and excluded{examples}"]
        if self.non_nouns:
            parts.append(
                f"{len(self.non_nouns):,} with no noun sense{_format_examples(self.non_nouns)}, "
                "which only p_homonymous measures"
            )
        parts.append(
            f"{len(one_type_lemmas):,} with one type or none{_format_examples(one_type_lemmas)}, "
            f"which `{ALL_WORDS}` counts as π = 0 and `{AMBIGUOUS_WORDS}` excludes"
        )
        summary = f"{format_count(word_count, 'word')}: {'; '.join(parts)}."
        return f"{summary} {self.missing_links_reason}" if self.missing_links_reason else summary


def evaluate_measures(
    connection: Connection, gold: pl.DataFrame | None = None, pos: str | None = None
) -> Separation:
    """Return the rank test of each measure on the labels in `gold`.

    `gold` has the columns `lemma` and `class` (hom or poly), and defaults to the paper's 48 nouns.
    If `pos` is set, the labels apply only to that part of speech.
    """
    check_meanings(connection)
    if gold is None:
        if not is_english(connection):
            raise PolysemyError(
                "The paper's 48 words are English, and this lexicon is not. "
                "Pass `polysemy evaluate` a table of its words, each labelled hom or poly."
            )
        gold, pos = connection.table("paper_words").pl(), pos or "n"
    connection.register("gold", gold)
    query = read_sql_file("experiments/gold_measures")
    measured = query_lemmas(connection, query, gold["lemma"].drop_nulls(), pos=pos).pl()
    missing_links_reason = explain_missing_links(connection)
    is_noun = pl.col("n_senses").is_not_null() & pl.lit(pos in (None, "n"))
    is_measured = is_noun if missing_links_reason else pl.col("is_known")
    words = measured.filter(is_measured)
    unknown_lemmas = measured.filter(~is_measured)["lemma"].to_list()
    if missing := {"hom", "poly"} - set(words["class"]):
        raise PolysemyError(
            f"No word of this wordnet is labelled {' or '.join(sorted(missing))}, "
            f"so nothing can be separated ({format_count(len(unknown_lemmas), 'unknown word')})."
        )
    cutoff = query_value(connection, "select cutoff from settings")
    cutoff_count = _count_cutoffs(connection, measured["curve"])
    nouns = words.filter(is_noun).with_columns(pl.col("curve").fill_null([0.0] * cutoff_count))
    ambiguous_nouns = nouns.drop_nulls("pi")
    results: list[Row] = []
    curves = [CURVE_SCHEMA.to_frame()]
    for subset, pi_words, link_words in (
        (ALL_WORDS, nouns, words),
        (AMBIGUOUS_WORDS, ambiguous_nouns, ambiguous_nouns),
    ):
        homonyms, polysemes = _split_by_class(pi_words)
        if len(homonyms) and len(polysemes):
            u = ranks.compute_u_by_column(_to_curve_matrix(homonyms), _to_curve_matrix(polysemes))
            curve = {"words": subset, "cutoff": range(len(u)), "u": u}
            curves.append(pl.DataFrame(curve | {"auc": u / (len(homonyms) * len(polysemes))}))
            tests = _test_noun_measures(homonyms, polysemes, cutoff, int(u.argmax()))
            results += _build_result_rows(subset, homonyms, polysemes, tests)
        homonyms, polysemes = _split_by_class(link_words)
        if len(homonyms) and len(polysemes) and not missing_links_reason:
            # A word with one sense has a NULL probability of homonymy, which counts as 0.
            tests = (
                (measure, None, _test_score(homonyms, polysemes, -pl.col(measure).fill_null(0)))
                for measure in PROBABILITY_MEASURES
            )
            results += _build_result_rows(subset, homonyms, polysemes, tests)
    non_nouns = words.filter(~is_noun)["lemma"].to_list()
    table = pl.DataFrame(results, schema_overrides={"cutoff": pl.Int64})
    return Separation(
        nouns, non_nouns, unknown_lemmas, table, pl.concat(curves), missing_links_reason
    )


type MeasureResult = tuple[str, int | None, ranks.Ranking]  # measure, cutoff, rank test


def _count_cutoffs(connection: Connection, curves: pl.Series) -> int:
    """Return the length of a curve. If all `curves` are null, that needs a pass over the nouns."""
    if len(lengths := curves.drop_nulls().list.len()):
        return int(lengths[0])
    return int(query_value(connection, "select coalesce(max(bin), 0) + 1 from variation_spectra"))


def _split_by_class(words: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    return words.filter(pl.col("class") == "hom"), words.filter(pl.col("class") == "poly")


def _build_result_rows(
    subset: str, homonyms: pl.DataFrame, polysemes: pl.DataFrame, tests: Iterable[MeasureResult]
) -> list[Row]:
    sizes = {"n_hom": len(homonyms), "n_poly": len(polysemes)}
    return [
        {"words": subset, "measure": measure, "cutoff": cutoff} | sizes | asdict(ranking)
        for measure, cutoff, ranking in tests
    ]


def _test_score(homonyms: pl.DataFrame, polysemes: pl.DataFrame, score: pl.Expr) -> ranks.Ranking:
    """Return the rank test of `score`, which must be signed so that higher means polysemous."""
    homonym_scores, polyseme_scores = (
        words.select(score).to_series().to_numpy() for words in (homonyms, polysemes)
    )
    return ranks.run_rank_test(homonym_scores.astype(float), polyseme_scores.astype(float))


def _test_noun_measures(
    homonyms: pl.DataFrame, polysemes: pl.DataFrame, cutoff: int, best_cutoff: int
) -> Iterator[MeasureResult]:
    yield "pi", cutoff, _test_score(homonyms, polysemes, pl.col("pi").fill_null(0))
    best_pi = pl.col("curve").list.get(best_cutoff)
    yield "pi_best_cutoff", best_cutoff, _test_score(homonyms, polysemes, best_pi)
    if min(len(homonyms), len(polysemes)) > 1:
        curves = _to_curve_matrix(homonyms), _to_curve_matrix(polysemes)
        yield "pi_cross_validated", None, ranks.cross_validate_ranking(*curves)
    yield "n_senses", None, _test_score(homonyms, polysemes, -pl.col("n_senses"))
    yield "n_types", None, _test_score(homonyms, polysemes, -pl.col("n_types"))


def _to_curve_matrix(words: pl.DataFrame) -> ranks.Floats:
    return np.array(words["curve"].to_list())


def _format_examples(lemmas: list[str]) -> str:
    return f" ({format_list(lemmas, 5)})" if lemmas else ""
