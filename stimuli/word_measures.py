"""Compute the word measures that an input table lacks."""

from collections.abc import Collection
from copy import copy
from functools import cached_property

import polars as pl

from polysemy.database.sql import query_lemmas, read_sql_file
from polysemy.errors import Parameter, PolysemyError
from polysemy.lexicon.score import MEASURES, build_dominant_meanings_query, compute_measures
from polysemy.lexicon.session import Session
from polysemy.morphology.columns import expand_to_rows, resolve_lemmas
from polysemy.morphology.lemmatizer import create_lemmatizer_macros
from polysemy.progress import log_warning
from polysemy.stats.neighbours import NEIGHBOUR_COUNT, Vocabulary

NEIGHBOUR_MEASURES = ("old20", "coltheart_n")
COMPUTABLE_COLUMNS = ("length", *NEIGHBOUR_MEASURES, *MEASURES, "homonymy_rating")
MIN_TABLE_VOCABULARY_SIZE = 20_000
MAX_COMPARISONS = 20_000_000_000
WORDNET_VOCABULARY_SQL = (
    "select distinct lemma from senses where regexp_full_match(lemma, '[\\pL\\pM]+')"
)


class WordMeasures:
    """Lazily computed measures of a table's `words`. Each method takes table row indexes."""

    def __init__(
        self,
        words: pl.Series,
        lemmas: pl.Series,
        session: Session,
        pos: str | None,
        neighbours: pl.Series | None,
    ) -> None:
        """`lemmas` is the table's lemma column if it has one, and otherwise equals `words`."""
        self.words, self._lemmas, self.session = words, lemmas, session
        self._pos, self._neighbours = pos and pos.lower(), neighbours
        self._scores: pl.DataFrame | None = None
        self.vocabulary_description: str | None = None  # set when a vocabulary is first used

    def copy_with_session(self, session: Session) -> WordMeasures:
        """Return a copy that keeps the computed measures, and queries `session`."""
        measures = copy(self)
        measures.session = session
        return measures

    @property
    def has_scores(self) -> bool:
        return self._scores is not None

    def compute_column(self, name: str, rows: pl.Series) -> pl.Series:
        """Return the measure `name`, one of `COMPUTABLE_COLUMNS`, for `rows`."""
        if name == "length":
            return self.words.gather(rows).str.len_chars().cast(pl.Int64).alias(name)
        if name in NEIGHBOUR_MEASURES:
            return self._compute_neighbour_measure(name, rows)
        if name == "homonymy_rating":
            return self._query_by_lemma(read_sql_file("stimuli/homonymy_ratings"), rows)[name]
        return self._get_score(name, rows)

    def query_exclusion_flags(self, rows: pl.Series) -> pl.DataFrame:
        """Return a boolean column for each kind of excluded word, aligned with `rows`.

        If at most half of the table's words are capitalized, those count as names.
        """
        query = read_sql_file("stimuli/exclusion_flags")
        flags = self._query_by_lemma(query, rows).fill_null(False)
        word_letters = _extract_letters(self.words.gather(rows))
        lemma_letters = _extract_letters(self._lemmas.gather(rows))
        is_lemmatized = (word_letters != lemma_letters).fill_null(False)
        flags = flags.with_columns(pl.col("inflected") | is_lemmatized)
        is_capitalized = self.words.str.contains(r"^\p{Lu}")
        if 2 * is_capitalized.sum() > is_capitalized.count():
            return flags
        return flags.with_columns(pl.col("names") | is_capitalized.gather(rows).fill_null(False))

    def query_ambiguity_flags(self, rows: pl.Series) -> pl.DataFrame:
        """Return `is_ambiguous`, aligned with `rows`. It is null if the wordnet lacks the word."""
        return self._query_by_lemma(read_sql_file("stimuli/ambiguity_flags"), rows)

    def query_dominant_meanings(self, rows: pl.Series) -> pl.DataFrame:
        """Return the names and shares of the two most frequent meanings, aligned with `rows`."""
        return self._query_by_lemma(build_dominant_meanings_query(self._pos), rows)

    def find_lemmas(self, rows: pl.Series) -> pl.Series:
        """Return the lemma of each of `rows`."""
        if self.has_scores:
            return self._get_score("lemma", rows)
        words = self._lemmas.gather(rows)
        lemmas_by_word = resolve_lemmas(
            self.session.connection, words, require_match=False, pos=self._pos, prefer_nouns=True
        )
        return expand_to_rows(words, lemmas_by_word)["lemma"]

    def _query_by_lemma(self, query: str, rows: pl.Series) -> pl.DataFrame:
        connection, lemmas = self.session.connection, self.find_lemmas(rows).to_frame()
        distinct_lemmas = lemmas["lemma"].drop_nulls().unique()
        create_lemmatizer_macros(connection)
        lemma_rows = query_lemmas(connection, query, distinct_lemmas).pl()
        return lemmas.join(lemma_rows, "lemma", "left", maintain_order="left").drop("lemma")

    def _get_score(self, name: str, rows: pl.Series) -> pl.Series:
        """The pool only shrinks, so the `rows` of the first call cover those of later calls."""
        if self._scores is None:
            scores = compute_measures(self.session, self._lemmas.gather(rows), pos=self._pos)
            self._scores = scores.with_columns(row=rows)
        column = self._scores.select("row", name)
        return rows.to_frame("row").join(column, "row", "left", maintain_order="left")[name]

    def _compute_neighbour_measure(self, name: str, rows: pl.Series) -> pl.Series:
        words = normalize_words(self.words.gather(rows)).fill_null("")
        distinct_words = words.unique()
        vocabulary, vocabulary_size = self._vocabulary
        if len(distinct_words) * vocabulary_size > MAX_COMPARISONS:
            raise PolysemyError(
                t"{name} for {len(distinct_words):,} words in a vocabulary of {vocabulary_size:,} "
                t"exceeds the limit of {MAX_COMPARISONS:,} comparisons. Filter the rows with "
                t"{Parameter('where')}, or pass a smaller vocabulary in {Parameter('neighbours')}."
            )
        compute_measure = (
            vocabulary.compute_old20 if name == "old20" else vocabulary.compute_coltheart_n
        )
        distinct_values = pl.Series(compute_measure(distinct_words.to_list()), nan_to_null=True)
        values = words.replace_strict(distinct_words, distinct_values, return_dtype=pl.Float64)
        return (values if name == "old20" else values.cast(pl.Int64)).alias(name)

    @cached_property
    def _vocabulary(self) -> tuple[Vocabulary, int]:
        """The vocabulary in which neighbours are searched, and its size."""
        words: Collection[str]
        if self._neighbours is not None:
            words, source = _list_single_words(self._neighbours), "the vocabulary that was given"
        elif len(words := _list_single_words(self.words)) >= MIN_TABLE_VOCABULARY_SIZE:
            source = "the table"
        else:
            words = self.session.connection.sql(WORDNET_VOCABULARY_SQL).pl()["lemma"]
            source = "the wordnet"
            log_warning(
                t"The table has fewer than {MIN_TABLE_VOCABULARY_SIZE:,} words, so neighbours are "
                t"taken from the wordnet. For another vocabulary, pass {Parameter('neighbours')}."
            )
        if len(words) <= NEIGHBOUR_COUNT:
            raise PolysemyError(
                t"{Parameter('neighbours')} requires a vocabulary of more than "
                t"{NEIGHBOUR_COUNT} words, "
                t"not {len(words)}."
            )
        self.vocabulary_description = f"the {len(words):,} words of {source}"
        return Vocabulary(words), len(words)


def normalize_words(words: pl.Series) -> pl.Series:
    """Return `words` stripped, lower-cased and in Unicode NFC."""
    return words.cast(pl.String).str.strip_chars().str.to_lowercase().str.normalize("NFC")


def _extract_letters(words: pl.Series) -> pl.Series:
    return normalize_words(words).str.normalize("NFKD").str.replace_all(r"\PL", "")


def _list_single_words(words: pl.Series) -> list[str]:
    """Return the distinct normalized `words`, without multiword expressions."""
    distinct_words = normalize_words(words).drop_nulls().unique()
    return distinct_words.filter(distinct_words.str.contains(r"^[^\s_]+$")).to_list()
