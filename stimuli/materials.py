"""Build the materials of an experiment, and a questionnaire, for the selected words."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from polysemy.database.sql import query_lemmas, quote_literal, read_sql_file
from polysemy.errors import Parameter, PolysemyError
from polysemy.formatting import format_count
from polysemy.lexicon.session import Database, Session
from polysemy.progress import log_warning
from polysemy.stimuli.candidates import MatchRequest
from polysemy.stimuli.word_measures import WordMeasures
from polysemy.tabular.read import Sheet

EXAMPLE_COLUMNS = ("example_1", "example_2")
CHECK_COLUMNS = tuple(f"{name}_check" for name in EXAMPLE_COLUMNS)


@dataclass(frozen=True)
class Picks:
    """The selected words. `table` has the design columns of each, and its `row` in `sheet`."""

    sheet: Sheet
    request: MatchRequest
    table: pl.DataFrame
    db: Database

    @property
    def table_words(self) -> pl.Series:
        """The word of each row of `sheet`."""
        if self.request.words is None:
            raise PolysemyError(
                t"The materials and the questionnaire require a column of words. "
                t"Name it with {Parameter('column')}."
            )
        return self.request.words.cast(pl.String)


def build_materials(picks: Picks) -> pl.DataFrame:
    """Return one row per pick and meaning. A pick that the wordnet lacks has one, without label."""
    from polysemy.stimuli.primes import find_table_frequencies, select_primes

    request = picks.request
    frequencies = find_table_frequencies(
        picks.sheet, [covariate.name for covariate in request.covariates]
    )
    with Session(picks.db) as session:
        meanings = _query_meanings(session, picks, request.pos and request.pos.lower())
        primes = select_primes(
            session,
            meanings.select("lemma", "row"),
            picks.table_words,
            frequencies,
            request.rejects,
        )
    checks = _check_examples(meanings, picks.db)
    return meanings.drop("row", "cluster").hstack(checks).hstack(primes)


def build_questionnaire(picks: Picks) -> pl.DataFrame:
    """Return one row per known meaning of each pick that has several, in random order.

    The meanings of a word are adjacent. They are shuffled too, so that the order hides the shares.
    """
    with Session(picks.db) as session:
        meanings = _query_meanings(session, picks, pos=None).drop_nulls("label")
    rows = (
        meanings.unique(["lemma", "cluster"], maintain_order=True)
        .filter(pl.col("is_known").fill_null(True))
        .filter(pl.len().over("lemma") > 1)
    )
    if rows.is_empty():
        log_warning("The questionnaire is empty: no selected word has several known meanings.")
    rank = pl.Series("rank", np.random.default_rng(picks.request.seed).permutation(len(rows)))
    return (
        rows.with_columns(rank)
        .sort(pl.col("rank").first().over("lemma"), "rank")
        .with_columns(participant=pl.lit(None, pl.String), rating=pl.lit(None, pl.Float64))
        .select("participant", "lemma", "label", pl.col("example_1").alias("example"), "rating")
    )


def _query_meanings(session: Session, picks: Picks, pos: str | None) -> pl.DataFrame:
    """Return the table of `picks`, left-joined with each one's meanings within `pos`."""
    words = picks.table_words
    measures = WordMeasures(words, words, session, picks.request.pos, neighbours=None)
    table = picks.table.with_columns(measures.find_lemmas(picks.table["row"])).drop_nulls("lemma")
    query = read_sql_file("stimuli/pick_meanings")
    query = query.replace("$pos", quote_literal(pos) if pos else "null")
    meanings = query_lemmas(session.connection, query, table["lemma"].unique()).pl()
    return table.join(meanings, "lemma", "left", maintain_order="left_right")


def _check_examples(meanings: pl.DataFrame, db: Database) -> pl.DataFrame:
    """Return the CHECK_COLUMNS of `meanings`: `ok` if the tagger finds the meaning, or `doubtful`.

    A check is null if there is no sentence, or if the tagger cannot run.
    """
    sentences = pl.concat(
        meanings.select(target="lemma", sentence=name, expected_cluster="cluster")
        for name in EXAMPLE_COLUMNS
    )
    checks = pl.Series(dtype=pl.String).clear(len(sentences))
    if len(indexes := sentences["sentence"].is_not_null().arg_true()):
        from polysemy.tagger.tag import tag

        try:
            tags = tag(sentences[indexes], column="sentence", target="target", db=db)
        except PolysemyError as error:
            log_warning(t"The example sentences were not checked. {error}")
        else:
            is_confirmed = tags["cluster"].eq_missing(tags["expected_cluster"])
            results = is_confirmed.replace_strict({True: "ok", False: "doubtful"})
            checks = checks.scatter(indexes, results)
            if doubtful_count := int((~is_confirmed).sum()):
                log_warning(
                    f"The tagger marked {doubtful_count:,} of "
                    f"{format_count(len(tags), 'example sentence')} as doubtful."
                )
    return pl.DataFrame(
        checks.slice(index * len(meanings), len(meanings)).alias(name)
        for index, name in enumerate(CHECK_COLUMNS)
    )
