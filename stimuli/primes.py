"""Select unrelated control primes, each matched to its word in length and frequency."""

import re

import numpy as np
import polars as pl

from polysemy.database.sql import query_lemmas, read_sql_file
from polysemy.formatting import format_count
from polysemy.lexicon.session import Session
from polysemy.progress import log_info, log_warning
from polysemy.stimuli.design import EXCLUSION_LABELS
from polysemy.stimuli.word_measures import WordMeasures, normalize_words
from polysemy.tabular.numbers import parse_numbers
from polysemy.tabular.read import Sheet

FREQUENCY_HEADING_PATTERN = re.compile(r"freq|zipf|subtl|wf$|per.?million|^(fpm|count)$", re.I)
MIN_WORDS_PER_PRIME = 10  # a smaller table leaves too little choice
SHORTLIST_SIZE = 60  # per prime
LETTER_COST = 0.5  # of a difference of one letter, in standard deviations of frequency
AFFIX_LENGTH = 2  # A prime shares no prefix or suffix of this length with its word.
MAX_LOG_FREQUENCY = 20  # a column with a larger value holds raw frequencies
WORDNET_FREQUENCIES_SQL = (
    "select lemma as word, n_tagged_all_pos::double as frequency from lemma_usage order by lemma"
)


def find_table_frequencies(sheet: Sheet, covariate_names: list[str]) -> pl.Series | None:
    """Return the frequency column of `sheet`, preferably one of `covariate_names`, or None."""
    numbers = parse_numbers(sheet).select(pl.selectors.numeric())
    for name in [*covariate_names, *numbers.columns]:
        if name in numbers and FREQUENCY_HEADING_PATTERN.search(name):
            return numbers[name].cast(pl.Float64)
    return None


def select_primes(
    session: Session,
    targets: pl.DataFrame,
    table_words: pl.Series,
    table_frequencies: pl.Series | None,
    excluded_words: list[str],
) -> pl.DataFrame:
    """Return `frequency`, `unrelated_prime` and `prime_frequency` for each row of `targets`.

    `targets` has a `lemma`, and its `row` in `table_words` and `table_frequencies`. If those cannot
    supply the primes, the wordnet does. No prime is used twice, or is one of `excluded_words`.
    """
    targets = targets.with_columns(word=table_words.gather(targets["row"]))
    if table_frequencies is not None and (
        table_frequencies.count() >= MIN_WORDS_PER_PRIME * len(targets)
    ):
        log_info(f"Unrelated primes are words of the table, matched on {table_frequencies.name}.")
        vocabulary = pl.DataFrame({"word": table_words, "frequency": table_frequencies})
        targets = targets.with_columns(frequency=table_frequencies.gather(targets["row"]))
    else:
        log_info(
            "Unrelated primes are words of the wordnet, matched on n_tagged_all_pos: the table is "
            "too small, or has no frequency column."
        )
        vocabulary = session.connection.sql(WORDNET_FREQUENCIES_SQL).pl()
        targets = targets.join(
            vocabulary.rename({"word": "lemma"}), "lemma", "left", maintain_order="left"
        )
    taken_words = {*excluded_words, *targets["lemma"], *normalize_words(targets["word"])}
    vocabulary = vocabulary.filter(
        pl.col("frequency").is_finite(), pl.col("word").str.contains(r"^\pL+$")
    )
    shortlists = _find_shortlists(vocabulary, targets)
    eligible_words = _find_eligible_words(session, vocabulary["word"], shortlists)
    related_query = read_sql_file("stimuli/related_words")
    related_words = dict(
        query_lemmas(session.connection, related_query, targets["lemma"].unique()).fetchall()
    )
    prime_indexes = []
    for lemma, shortlist in zip(targets["lemma"], shortlists, strict=True):
        unavailable_words = taken_words.union(related_words.get(lemma, ()))
        candidates = (
            index
            for index in shortlist
            if (word := eligible_words.get(index))
            and word not in unavailable_words
            and not _has_form_overlap(word, lemma)
        )
        prime_indexes.append(index := next(candidates, None))
        if index is not None:
            taken_words.add(eligible_words[index])
    if missing_count := prime_indexes.count(None):
        log_warning(f"Found no unrelated prime for {format_count(missing_count, 'row')}.")
    primes = vocabulary.select(pl.all().gather(pl.Series(prime_indexes, dtype=pl.Int64)))
    return targets.select(
        "frequency", unrelated_prime=primes["word"], prime_frequency=primes["frequency"]
    )


def _find_shortlists(vocabulary: pl.DataFrame, targets: pl.DataFrame) -> list[list[int]]:
    """Return, for each of `targets`, the indexes of the nearest rows of `vocabulary`, in order."""
    if len(vocabulary) < 2:
        return [[] for _ in range(len(targets))]
    frequencies, target_frequencies = (
        table["frequency"].to_numpy() for table in (vocabulary, targets)
    )
    if frequencies.max() > MAX_LOG_FREQUENCY:
        frequencies, target_frequencies = np.arcsinh(frequencies), np.arcsinh(target_frequencies)
    lengths = vocabulary["word"].str.len_chars().cast(pl.Int64).to_numpy()
    deviation = frequencies.std() or 1
    # Similar targets compete for the same words.
    size = min(SHORTLIST_SIZE + len(targets) // 4, len(vocabulary))
    shortlists = []
    for word, frequency in zip(targets["word"], target_frequencies, strict=True):
        costs = np.abs(frequencies - frequency) / deviation + LETTER_COST * abs(lengths - len(word))
        nearest = np.flatnonzero(costs <= np.partition(costs, size - 1)[size - 1])
        shortlists.append(nearest[np.argsort(costs[nearest], kind="stable")][:size].tolist())
    return shortlists


def _find_eligible_words(
    session: Session, words: pl.Series, shortlists: list[list[int]]
) -> dict[int, str]:
    """Return the shortlisted `words`, lower-cased and by index, that can be a control prime.

    Such a word is in the wordnet, has one known meaning, and is of no kind that a preset excludes.
    """
    rows = pl.Series(
        sorted({index for shortlist in shortlists for index in shortlist}), dtype=pl.Int64
    )
    if rows.is_empty():
        return {}
    measures = WordMeasures(words, words, session, pos=None, neighbours=None)
    values = measures.query_exclusion_flags(rows).with_columns(
        measures.query_ambiguity_flags(rows).to_series(),
        row=rows,
        word=normalize_words(words.gather(rows)),
    )
    is_excluded = pl.any_horizontal(*EXCLUSION_LABELS, pl.col("is_ambiguous").fill_null(True))
    return dict(values.filter(~is_excluded).select("row", "word").rows())


def _has_form_overlap(first: str, second: str) -> bool:
    """Return whether the words share a prefix or a suffix, or one contains the other."""
    return (
        first[:AFFIX_LENGTH] == second[:AFFIX_LENGTH]
        or first[-AFFIX_LENGTH:] == second[-AFFIX_LENGTH:]
        or first in second
        or second in first
    )
