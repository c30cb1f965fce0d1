"""The function `relate`: how related two uses of a word are."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Unpack

import polars as pl

from polysemy.errors import Parameter, PolysemyError
from polysemy.formatting import format_count
from polysemy.lexicon.override_notice import log_overridden_lemmas, query_overridden_lemmas
from polysemy.lexicon.session import Database, Session
from polysemy.progress import log_info, log_warning
from polysemy.tabular.inputs import Table
from polysemy.tabular.read import Layout, LayoutOptions
from polysemy.tabular.scored import append_columns, format_status_counts
from polysemy.tagger.batches import load_tagger
from polysemy.tagger.relatedness.features import compute_features
from polysemy.tagger.relatedness.pairs import SIDES, build_sentence_pair, read_pairs
from polysemy.tagger.relatedness.regression import load_weights, predict_relatedness
from polysemy.tagger.relatedness.uses import Uses, encode_pairs

DECIMALS = 4
USE_COLUMNS = ("form", "label", "sense_key", "definition", "n_matches")


def relate(
    source: Table,
    sentence: str | None = None,
    /,
    *,
    columns: str | Iterable[str] | None = None,
    target: str | None = None,
    offsets: str | Iterable[str] | None = None,
    model: str | os.PathLike[str] | None = None,
    db: Database = None,
    **layout: Unpack[LayoutOptions],
) -> pl.DataFrame:
    """Return how related two uses of a word are, for two sentences or for each row of a table.

    With two sentences, `target` is the word, by default the only content word that they share.
    A table is a path, or a polars or pandas frame. `columns` names its two columns of sentences,
    and `target` its column of words. Where a sentence repeats the word, `offsets` may name two
    columns with the 0-based character offset of the occurrence to use.

    The result has every row in order, with `relatedness` from 0 to 1, `p_same_sense`,
    `p_same_meaning`, the tags of each use, and a `status`. `model` is as in `polysemy.tag`.

    >>> polysemy.relate("He sat on the bank.", "The bank lent her money.")["relatedness"]
    """
    with Session(db) as session:
        tagger = load_tagger(session, Path(model) if model else None)
        if sentence is None:
            sheet, pairs = read_pairs(source, columns, target, offsets, Layout(**layout))
            table = sheet.frame
        else:
            if columns is not None or offsets is not None:
                raise PolysemyError(
                    t"{Parameter('columns')} and {Parameter('offsets')} apply to one table, "
                    t"not to two sentences."
                )
            table, pairs = build_sentence_pair(tagger.lexicon.index, source, sentence, target)
        pairs, uses = encode_pairs(tagger, pairs)
        rows = _build_rows(pairs, uses, compute_features(tagger, pairs, uses))
        if sentence is None:
            _report_statuses(rows)
        elif missing := [f"{n}" for n, side in enumerate(SIDES, 1) if not rows[f"form_{side}"][0]]:
            raise PolysemyError(
                t"`{pairs['word'][0]}` does not occur in sentence {' or '.join(missing)}. "
                t"{Parameter('target')} takes a word that both have, in any of its forms."
            )
        if repeat_count := len(rows.filter(pl.any_horizontal(pl.col("^n_matches_.$") > 1))):
            advice = t" To select another, pass {Parameter('offsets')}." if sentence is None else ""
            log_warning(
                t"In {format_count(repeat_count, 'pair')} a sentence has the target more than "
                t"once; the first exact match was used.{advice}"
            )
        overridden_lemmas = query_overridden_lemmas(session.connection)
        log_overridden_lemmas({*uses.senses["lemma"]}.intersection(overridden_lemmas))
    return append_columns(table, rows)


def _build_rows(pairs: pl.DataFrame, uses: Uses, features: pl.DataFrame) -> pl.DataFrame:
    """Return the columns that `relate` adds, with one row for each of `pairs`."""
    rows = features.select(
        predict_relatedness(load_weights()).alias("relatedness"), "p_same_sense", "p_same_meaning"
    ).select(pl.all().round(DECIMALS))
    for side in SIDES:
        use_rows = pairs.join(
            uses.rows, left_on=f"use_{side}", right_on="use", how="left", maintain_order="left"
        ).with_columns(pl.col("n_matches").fill_null(0).cast(pl.Int64))
        rows = rows.hstack(use_rows.select(pl.col(USE_COLUMNS).name.suffix(f"_{side}")))
    return rows.with_columns(
        status=pl.when(pl.col("p_same_sense").is_not_null())
        .then(pl.lit("tagged"))
        .when(pl.col("relatedness").is_not_null())
        .then(pl.lit("not_in_wordnet"))
        .otherwise(pl.lit("not_in_sentence"))
    )


def _report_statuses(rows: pl.DataFrame) -> None:
    """Log the counts of `status`. Raise an error if no sentence has its target."""
    if rows.is_empty():
        return
    if not (rows["form_a"].count() or rows["form_b"].count()):
        raise PolysemyError(
            t"No word occurs in its sentences. {Parameter('columns')} names the sentences, "
            t"{Parameter('target')} the words, and {Parameter('offsets')} counts characters from 0."
        )
    status_counts = ", ".join(format_status_counts(rows["status"]))
    log = log_warning if rows["relatedness"].has_nulls() else log_info
    log(f"{format_count(len(rows), 'row')}: {status_counts}.")
