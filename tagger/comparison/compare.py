"""The function `compare`: how sources of counts differ in the senses of each word."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from numbers import Real

import polars as pl

from polysemy.database.frames import as_duckdb_source, as_frame
from polysemy.database.sql import Connection
from polysemy.errors import Parameter, PolysemyError
from polysemy.formatting import format_count, format_list
from polysemy.lexicon.session import Database, Session
from polysemy.progress import log_info, log_warning
from polysemy.tagger.comparison import inference
from polysemy.tagger.comparison.sources import Sources, resolve_sources
from polysemy.tagger.count_storage import UNLISTED
from polysemy.tagger.requested_words import WORDS_PARAMETER, resolve_requested_lemmas

UNLISTED_DEFINITION = "a use that no listed sense fits"
DECIMALS = 4  # of counts, shares and divergences; p-values have as many significant digits
WORD_COLUMNS = (
    *("lemma", "n_a", "n_b", "n_texts_a", "n_texts_b"),
    *("divergence", "divergence_low", "divergence_high", "p_value", "q_value"),
    *("gain", "gain_sense_key", "gain_definition", "loss", "loss_sense_key", "loss_definition"),
    *("unlisted_a", "unlisted_b", "unlisted_rise", "unlisted_p_value"),
)
SENSE_COLUMNS = (
    *("lemma", "source", "pos", "sense_key", "cluster", "label", "n", "share"),
    *("share_low", "share_high", "n_word", "n_texts", "divergence", "p_value", "definition"),
)


def compare(
    *sources: str, words: str | Iterable[str] = (), min_count: float = 1, db: Database = None
) -> pl.DataFrame:
    """Return how two sources of counts differ in the senses of each word.

    `sources` are names that `tag` stored, or built-in ones. A name that was stored with `by` stands
    for all its groups. The result has a row for each word with at least `min_count` uses in both,
    with its Jensen-Shannon `divergence`, an interval, a `p_value`, a `q_value`, and the senses that
    gain and lose most from the first source to the second. Well-supported differences come first.

    With `words`, any number of sources is allowed, and there is a row per source and sense of those
    words. Its `divergence` and `p_value` compare the word with the preceding source.

    >>> polysemy.compare("fiction", "medical").select("lemma", "divergence", "gain_definition")
    """
    with Session(db) as session:
        return compare_sources(session.connection, sources, words, min_count)


def compare_sources(
    connection: Connection, names: Sequence[str], words: str | Iterable[str], min_count: float
) -> pl.DataFrame:
    """Return the result of `compare`."""
    if not (isinstance(min_count, Real) and min_count >= 0):
        raise PolysemyError(
            t"{Parameter('min_count')} must be a number of at least 0, not {min_count!r}."
        )
    sources = resolve_sources(connection, names)
    requested_words = [words] if isinstance(words, str) else [*words]
    if lemmas := resolve_requested_lemmas(connection, requested_words):
        return _round_columns(_compare_senses(connection, sources, lemmas))
    if len(sources.names) > 2:
        raise PolysemyError(
            t"Name two sources, or pass {WORDS_PARAMETER} to follow a word through all "
            t"{len(sources.names)}: {format_list(sources.names)}."
        )
    rows = _add_definitions(connection, compare_words(connection, sources, None, min_count))
    _log_summary(rows, sources)
    return _round_columns(rows.select(WORD_COLUMNS))


def compare_words(
    connection: Connection, sources: Sources, lemmas: Sequence[str] | None, min_count: float = 1
) -> pl.DataFrame:
    """Return the unrounded WORD_COLUMNS of two `sources`, except the definitions, in order."""
    name_a, name_b = sources.names
    parameters = {"a": name_a, "b": name_b, "min_count": float(min_count)}
    query = sources.build_query("sense_differences", lemmas)
    senses = as_frame(connection.sql(query, params=parameters))
    change, sense_key = (pl.col("share_b") - pl.col("share_a")).round(8), pl.col("sense_key")
    is_unlisted = sense_key == UNLISTED
    words = (
        senses.sort("sense_key")
        .with_columns(
            change=change,
            unlisted_a=pl.col("share_a") * is_unlisted,
            unlisted_b=pl.col("share_b") * is_unlisted,
        )
        .group_by("lemma")
        .agg(
            pl.col("n_a", "n_b", "n_texts_a", "n_texts_b").first(),
            pl.col("unlisted_a", "unlisted_b").sum(),
            gain=pl.col("change").max(),
            loss=-pl.col("change").min(),
            gain_sense_key=sense_key.get(pl.col("change").arg_max()),
            loss_sense_key=sense_key.get(pl.col("change").arg_min()),
        )
        .with_columns(
            pl.when(sources.is_per_text).then(pl.col("unlisted_a", "unlisted_b")),
            pl.when(pl.col("gain") > 0).then("gain_sense_key"),
            pl.when(pl.col("loss") > 0).then("loss_sense_key"),
        )
        .with_columns(unlisted_rise=pl.col("unlisted_b") - pl.col("unlisted_a"))
    )
    return words.join(inference.compute_word_statistics(senses), "lemma").sort(
        (pl.col("q_value") < inference.SIGNIFICANCE_LEVEL).fill_null(False).not_(),
        -pl.col("divergence_low").round(6),
        pl.col("p_value").round_sig_figs(6),
        pl.col("divergence") == 0,
        -pl.col("support"),
        "lemma",
        nulls_last=True,
    )


def _add_definitions(connection: Connection, words: pl.DataFrame) -> pl.DataFrame:
    keys = pl.concat([words["gain_sense_key"], words["loss_sense_key"]]).to_frame("sense_key")
    connection.register("changed_senses", as_duckdb_source(keys))
    definitions = as_frame(
        connection.sql(
            "select sense_key, definition from senses "
            "semi join temp.main.changed_senses using (sense_key) join synsets using (synset_id)"
        )
    ).vstack(pl.DataFrame({"sense_key": [UNLISTED], "definition": [UNLISTED_DEFINITION]}))
    for side in ("gain", "loss"):
        renamed = definitions.select(pl.all().name.prefix(f"{side}_"))
        words = words.join(renamed, f"{side}_sense_key", "left", maintain_order="left")
    return words


def _log_summary(words: pl.DataFrame, sources: Sources) -> None:
    name_a, name_b = sources.names
    if words.is_empty():
        log_warning(t"No word has {Parameter('min_count')} uses in both `{name_a}` and `{name_b}`.")
        return
    summary = f"`{name_a}` (a) and `{name_b}` (b) share {format_count(len(words), 'word')}."
    if tested_count := words["p_value"].count():
        level = inference.SIGNIFICANCE_LEVEL
        difference_count = (words["q_value"] < level).sum()
        summary += f" Of {tested_count:,} tested, {difference_count:,} differ at q < {level}."
    log_info(summary)
    if sources.is_per_text and not tested_count:
        log_warning(
            t"There are no intervals and no tests, since no word occurs in {inference.MIN_TEXTS} "
            t"texts of each source. If a source is one long text, store it again with "
            t"{Parameter('split', 50)}, which counts its passages as texts."
        )


def _compare_senses(connection: Connection, sources: Sources, lemmas: list[str]) -> pl.DataFrame:
    """Return the SENSE_COLUMNS of `lemmas` in each of `sources`."""
    query = sources.build_query("word_shares", lemmas)
    shares = as_frame(connection.sql(query, params={"sources": sources.names}))
    if missing_lemmas := [f"`{lemma}`" for lemma in lemmas if lemma not in shares["lemma"]]:
        message = f"None of the sources has a use of {format_list(missing_lemmas)}."
        if shares.is_empty():
            raise PolysemyError(message)
        log_warning(message)
    steps = pl.concat(
        compare_words(connection, Sources([previous, name], sources.is_per_text), lemmas).select(
            "lemma", "divergence", "p_value", source=pl.lit(name)
        )
        for previous, name in pairwise(sources.names)
    )
    is_unlisted = pl.col("sense_key") == UNLISTED
    return (
        inference.add_share_intervals(shares)
        .join(steps, ["lemma", "source"], "left", maintain_order="left")
        .with_columns(
            definition=pl.when(is_unlisted)
            .then(pl.lit(UNLISTED_DEFINITION))
            .otherwise("definition")
        )
        .select(SENSE_COLUMNS)
    )


def _round_columns(rows: pl.DataFrame) -> pl.DataFrame:
    """Adding 0.0 turns -0.0 into 0.0."""
    p_values = pl.selectors.ends_with("_value")
    return rows.with_columns(
        p_values.round_sig_figs(DECIMALS), (pl.selectors.float() - p_values).round(DECIMALS) + 0.0
    )
