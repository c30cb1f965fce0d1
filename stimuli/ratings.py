"""Store people's ratings of meanings as a source of shares."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Unpack

import polars as pl

from polysemy.database.checks import explain_missing_links
from polysemy.database.connection import read_metadata
from polysemy.database.frames import as_duckdb_source, as_frame
from polysemy.database.sql import Connection, build_in_predicate, query_value, read_sql_file
from polysemy.errors import Parameter, PolysemyError
from polysemy.formatting import format_count, format_list
from polysemy.lexicon.session import Database, Session
from polysemy.morphology.columns import resolve_lemmas
from polysemy.progress import log_info, log_warning
from polysemy.stimuli import rating_statistics
from polysemy.stimuli.rating_files import normalize_text, read_ratings, reject_rows
from polysemy.tabular.inputs import Table
from polysemy.tabular.read import Layout, LayoutOptions
from polysemy.tagger.count_storage import check_source_name, delete_source, format_source_command

MEANINGS_QUERY = """
    select lemma, "cluster", label, definition, is_known, share, share_low, share_high
    from meanings where $lemma_filter and not is_name
"""
OUTPUT_COLUMNS = (
    *("lemma", "label", "cluster", "share", "share_low", "share_high", "n_raters"),
    "estimated_share",
)


def ratings(
    table: Table,
    *,
    store: str,
    replace: bool = False,
    use: bool = False,
    db: Database = None,
    **layout_options: Unpack[LayoutOptions],
) -> pl.DataFrame:
    """Store ratings of meanings as the source `store`, and return one row per rated meaning.

    `table` is a path or a frame, or a list of them. It has `participant`, `lemma`, `label` and
    `rating`. Without `participant` it has means, and optionally `n_raters`. The shares apply once
    `settings.frequency_source` is `store`, which `use` sets in the same transaction.

    >>> polysemy.ratings("ratings.csv", store="norms", replace=True, use=True)
    """
    sources = table if isinstance(table, list | tuple) else [table]
    rows = read_ratings(sources, Layout(**layout_options))
    with Session(db) as session, session.open_transaction() as connection:
        check_source_name(connection, store, replace=replace)
        if reason := explain_missing_links(connection):
            raise PolysemyError(f"Nothing was stored. {reason}")
        default_source = read_metadata(connection)["built_frequency_source"]
        words = resolve_lemmas(connection, rows["word"], require_match=False)
        rows = rows.join(words, "word", "left", maintain_order="left")
        lemmas = words["lemma"].drop_nulls().unique().to_list()
        with _use_source(connection, default_source):
            meanings = _query_frame(connection, MEANINGS_QUERY, lemmas)
            senses = _query_frame(connection, read_sql_file("stimuli/rated_senses"), lemmas)
        responses = rating_statistics.normalize_responses(_resolve_labels(rows, meanings))
        responses = _drop_uninformative_words(responses, meanings)
        means = rating_statistics.average_responses(responses)
        _store_means(connection, store, means, senses)
        with _use_source(connection, store):
            rated_meanings = _query_frame(connection, MEANINGS_QUERY, lemmas)
        if use:
            _set_source(connection, store)
        is_in_use = _get_source(connection) == store
    result = (
        rated_meanings.join(means.select("cluster", "n_raters"), "cluster")
        .join(meanings.select("cluster", estimated_share="share"), "cluster")
        .sort("lemma", "share", "cluster", descending=[False, True, False])
        .select(OUTPUT_COLUMNS)
    )
    log_info("\n".join(_describe_ratings(result, responses, store, default_source)))
    _log_source_status(store, is_in_use=is_in_use)
    return result


def _query_frame(connection: Connection, query: str, lemmas: list[str]) -> pl.DataFrame:
    """Unlike `query_lemmas`, inline any number of `lemmas`: only literals are pushed into views."""
    predicate = build_in_predicate("lemma", lemmas)
    return as_frame(connection.sql(query.replace("$lemma_filter", predicate)))


def _get_source(connection: Connection) -> str | None:
    source: str | None = query_value(connection, "select frequency_source from settings")
    return source


def _set_source(connection: Connection, source: str | None) -> None:
    connection.execute("update settings set frequency_source = ?", [source])


@contextmanager
def _use_source(connection: Connection, source: str) -> Iterator[None]:
    """Set `frequency_source` for the block. After an exception, the rollback restores it."""
    previous_source = _get_source(connection)
    _set_source(connection, source)
    yield
    _set_source(connection, previous_source)


def _resolve_labels(rows: pl.DataFrame, meanings: pl.DataFrame) -> pl.DataFrame:
    """Return `rows` with the `cluster` that each names by its label, key or definition.

    A blank label names the only meaning of a word. Invalid rows without a rating are dropped.
    """
    only_meanings = meanings.filter(pl.len().over("lemma") == 1)
    aliases = pl.concat(
        [
            meanings.select("lemma", "cluster", alias=_fold_label(name)).drop_nulls()
            for name in ("label", "cluster", "definition")
        ]
        + [only_meanings.select("lemma", "cluster", alias=pl.lit(""))]
    ).unique(["lemma", "alias"], keep="first")
    labels = meanings.group_by("lemma").agg(
        labels=pl.format("`{}`", pl.coalesce("label", "cluster")).str.join(", ")
    )
    rows = rows.with_columns(
        pl.col("label").fill_null(""), alias=_fold_label("label").fill_null("")
    )
    rows = rows.join(aliases, ["lemma", "alias"], "left", maintain_order="left")
    is_rated = pl.col("rating").is_not_null()
    unresolved_rows = rows.filter(is_rated, pl.col("cluster").is_null()).join(
        labels, "lemma", "left", maintain_order="left"
    )
    reject_rows(
        unresolved_rows.filter(pl.col("labels").is_null()),
        "the wordnet has no lemma `{word}`, or only as a proper name. Correct or delete the row.",
    )
    reject_rows(unresolved_rows, "`{lemma}` has no meaning `{label}`. Its labels are {labels}.")
    rows = rows.drop_nulls("cluster")
    key = "participant", "cluster"
    rated_rows = rows.filter(is_rated).with_columns(first=pl.col("location").first().over(key))
    reject_rows(
        rated_rows.filter(~pl.struct(key).is_first_distinct()),
        "`{label}` of `{lemma}` is already rated in {first}. Delete one row, or give each rater "
        "a different `participant`.",
    )
    return rows.filter(is_rated | ~is_rated.any().over(key))


def _fold_label(column: str) -> pl.Expr:
    return normalize_text(pl.col(column)).str.to_lowercase().str.replace_all("[‘’]", "'")


def _drop_uninformative_words(responses: pl.DataFrame, meanings: pl.DataFrame) -> pl.DataFrame:
    """Drop each word with one rated meaning and an unrated known one: its share would be 1."""
    unrated_meanings = (
        meanings.filter(pl.col("is_known").fill_null(True))
        .join(responses, "lemma", "semi", maintain_order="left")
        .join(responses, "cluster", "anti", maintain_order="left")
    )
    is_uninformative = pl.col("lemma").is_in(unrated_meanings["lemma"].implode()) & (
        pl.col("cluster").n_unique().over("lemma") == 1
    )
    if lemmas := sorted(set(responses.filter(is_uninformative)["lemma"])):
        log_warning(
            f"Skipped {format_count(len(lemmas), 'word')} with a rating for only one of several "
            f"meanings: {format_list(lemmas)}."
        )
    if descriptions := [
        f"{row['lemma']} ({row['label'] or row['cluster']})"
        for row in unrated_meanings.filter(~pl.col("lemma").is_in(lemmas)).to_dicts()
    ]:
        log_warning(f"Unrated meanings get a share of 0: {format_list(descriptions)}.")
    responses = responses.filter(~is_uninformative)
    if responses.is_empty():
        raise PolysemyError("Nothing was stored: no word has usable ratings.")
    return responses


def _store_means(
    connection: Connection, source: str, means: pl.DataFrame, senses: pl.DataFrame
) -> None:
    """Replace `source` with a row for every sense of each word in `means`."""
    words = means.select("lemma", "n_raters", "effective_n").unique("lemma")
    share = pl.col("share").fill_null(0) * pl.col("weight")
    sense_rows = (
        senses.join(words, "lemma", maintain_order="left")
        .join(means.select("cluster", "share"), "cluster", "left", maintain_order="left")
        .with_columns(source=pl.lit(source), share=share, n=share * pl.col("word_frequency"))
        .drop("cluster", "weight", "word_frequency")
    )
    delete_source(connection, source)
    connection.register("new_ratings", as_duckdb_source(sense_rows))
    connection.execute("insert into sense_ratings by name from temp.main.new_ratings")


def _describe_ratings(
    result: pl.DataFrame, responses: pl.DataFrame, source: str, default_source: str
) -> Iterator[str]:
    yield (
        f"Stored the ratings of {format_count(len(result), 'meaning')} of "
        f"{format_count(result['lemma'].n_unique(), 'word')} as `{source}`."
    )
    if rater_counts := sorted(set(result["n_raters"].drop_nulls())):
        per_word = " to ".join(map(str, sorted({rater_counts[0], rater_counts[-1]})))
        participant_count = responses["participant"].drop_nulls().n_unique()
        total = f"{participant_count:,} in total, " if participant_count else ""
        yield f"Raters: {total}{per_word} per word."
    if result["n_raters"].has_nulls():
        yield (
            "For means without `n_raters`, the intervals assume "
            f"{rating_statistics.DEFAULT_EFFECTIVE_N} raters."
        )
    reliability = rating_statistics.compute_split_half_reliability(responses)
    yield "Split-half reliability: " + (
        "undefined. It needs individual ratings of two words by two raters, with some variance."
        if reliability is None
        else f"{reliability:.2f} (Spearman-Brown)."
    )
    correlation = rating_statistics.compute_correlation(result, "share", "estimated_share")
    yield f"Correlation with the estimate in `{default_source}`: " + (
        "undefined. It needs two words with several rated meanings, and some variance."
        if correlation is None
        else f"r = {correlation:.2f}."
    )


def _log_source_status(source: str, *, is_in_use: bool) -> None:
    if is_in_use:
        log_info(f"The ratings are in use: `settings.frequency_source` is `{source}`.")
    else:
        log_info(
            t"To use the ratings, repeat this with {Parameter('use', True)} and "
            t"{Parameter('replace', True)}, or run:\n  {format_source_command(source)}"
        )
