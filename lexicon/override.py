"""Apply, list and remove the user's overrides: the rows of `meaning_overrides`."""

from collections.abc import Collection, Iterable
from typing import Unpack

import polars as pl

from polysemy.database.checks import explain_missing_links
from polysemy.database.frames import as_duckdb_source, as_frame
from polysemy.database.sql import Connection, query_lemmas, read_sql_file
from polysemy.errors import Parameter, PolysemyError
from polysemy.formatting import format_count, format_list
from polysemy.lexicon.lookup import resolve_queries
from polysemy.lexicon.override_file import read_labels
from polysemy.lexicon.session import Database, Session
from polysemy.morphology.spelling import normalize_lemma
from polysemy.progress import log_info
from polysemy.tabular.inputs import Table
from polysemy.tabular.read import Layout, LayoutOptions

LABELS_QUERY = read_sql_file("lexicon/queries/sense_meanings")


def override(
    file: Table = None,
    *,
    list: bool = False,
    remove: str | Iterable[str] | None = None,
    db: Database = None,
    **layout: Unpack[LayoutOptions],
) -> pl.DataFrame:
    """Make the senses of a word that have one label one meaning, and return the words that changed.

    `file` is a path or a frame with `sense_key` and `label`, such as `word(...).senses`.
    Senses that it omits or leaves blank keep their grouping. Instead of `file`, pass `list=True` to
    return the stored overrides, or `remove` to delete those of a word, or of several.

    >>> polysemy.override(list=True)
    """
    if [file is not None, list, remove is not None].count(True) != 1:
        raise PolysemyError(
            t"Pass exactly one of: a table of sense_key and label, {Parameter('list', True)}, or "
            t"{Parameter('remove')} with a word."
        )
    with Session(db) as session:
        if list:
            return _list_overrides(session.connection)
        if remove is not None:
            return _remove_overrides(session, [remove] if isinstance(remove, str) else [*remove])
        return _apply_labels(session, file, Layout(**layout))


def _query_overrides(connection: Connection) -> pl.DataFrame:
    return as_frame(connection.sql(read_sql_file("lexicon/queries/overrides")))


def _list_overrides(connection: Connection) -> pl.DataFrame:
    overrides = _query_overrides(connection)
    if overrides.is_empty():
        log_info("There are no overrides.")
    return overrides


def _apply_labels(session: Session, file: Table, layout: Layout) -> pl.DataFrame:
    if reason := session.memoize(explain_missing_links):
        raise PolysemyError(f"Cannot override meanings. {reason}")
    labels = read_labels(session.connection, file, layout)
    senses = as_frame(query_lemmas(session.connection, LABELS_QUERY, labels["lemma"].unique()))
    changed_rows = _select_changed_rows(senses, labels)
    if changed_rows.is_empty():
        log_info("Nothing was changed: every label is blank, or is the one that its sense has.")
        return _summarize_changes(senses.clear(), senses.clear())
    changes = _write_overrides(
        session, senses, changed_rows, changed_rows.select("sense_key", "label")
    )
    log_info(f"Overrode {format_count(len(changes), 'word')}.")
    return changes


def _select_changed_rows(senses: pl.DataFrame, labels: pl.DataFrame) -> pl.DataFrame:
    """Return the `labels` of each word in which one differs from its current label in `senses`.

    The word's unchanged labels are included, so that they too hold at any `link_threshold`. Labels
    that differ only in case get one spelling: the current one if a sense keeps it, else the first.
    """
    label = pl.coalesce("new_label", "label")
    is_current = label.eq_missing(pl.col("label"))
    spelling = label.sort_by(~is_current, "line").first().over("lemma", label.str.to_lowercase())
    return (
        senses.join(labels.rename({"label": "new_label"}), ["lemma", "synset_id"], "left")
        .with_columns(spelling=spelling)
        .filter(pl.col("spelling").ne_missing(pl.col("label")).any().over("lemma"))
        .drop_nulls("new_label")
        .select("lemma", "sense_key", label="spelling")
    )


def _remove_overrides(session: Session, words: Collection[str]) -> pl.DataFrame:
    overrides = _query_overrides(session.connection)
    overridden_lemmas = {*overrides["lemma"]}
    lemmas = []
    for word in words:
        # The wordnet may no longer have an overridden word, so the stored lemmas come first.
        lemma: str | None = normalize_lemma(word)
        if lemma not in overridden_lemmas:
            lemma = resolve_queries(session, [word])[0].lemma
        if lemma not in overridden_lemmas:
            raise PolysemyError(
                f"Nothing was changed: `{word}` has no override. Overridden words: "
                f"{format_list(sorted(overridden_lemmas)) or 'none'}."
            )
        lemmas.append(lemma)
    deleted_rows = overrides.filter(pl.col("lemma").is_in(lemmas))
    senses = as_frame(query_lemmas(session.connection, LABELS_QUERY, deleted_rows["lemma"]))
    changes = _write_overrides(
        session, senses, deleted_rows, deleted_rows.select("sense_key", "label").clear()
    )
    log_info(f"Removed the override of {format_count(len({*lemmas}), 'word')}.")
    return changes


def _write_overrides(
    session: Session, senses: pl.DataFrame, deleted_rows: pl.DataFrame, inserted_rows: pl.DataFrame
) -> pl.DataFrame:
    """Delete and insert rows in one transaction, and return how the words in `senses` changed."""
    with session.open_transaction() as connection:
        connection.register("deleted_rows", as_duckdb_source(deleted_rows.select("sense_key")))
        connection.register("inserted_rows", as_duckdb_source(inserted_rows))
        connection.execute(
            "delete from meaning_overrides where sense_key in (from deleted_rows); "
            "insert into meaning_overrides by name from inserted_rows"
        )
        lemmas = deleted_rows["lemma"].unique()
        return _summarize_changes(senses, as_frame(query_lemmas(connection, LABELS_QUERY, lemmas)))


def _summarize_changes(before: pl.DataFrame, after: pl.DataFrame) -> pl.DataFrame:
    """Return one row per word of `after`, with its number of meanings and its labels."""
    meaning_count = pl.col("cluster").filter(~pl.col("is_name")).n_unique().cast(pl.Int64)
    labels = pl.col("label").drop_nulls().unique(maintain_order=True).str.join("; ")
    return (
        before.group_by("lemma")
        .agg(n_clusters_before=meaning_count)
        .join(after.group_by("lemma").agg(n_clusters=meaning_count, labels=labels), "lemma")
        .sort("lemma")
    )
