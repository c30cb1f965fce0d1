"""Tag the target word in each sentence of a table."""

from dataclasses import dataclass

import polars as pl

from polysemy.database.sql import build_in_predicate
from polysemy.errors import Parameter, PolysemyError
from polysemy.formatting import format_count
from polysemy.progress import log_info, log_warning
from polysemy.tabular.scored import append_columns, format_status_counts
from polysemy.tabular.words import is_text_column
from polysemy.tagger import selection
from polysemy.tagger.batches import (
    TAG_COLUMNS,
    Batch,
    TaggingResult,
    concatenate_results,
    split_batches,
    tag_batches,
)
from polysemy.tagger.concordance import FORM_COLUMNS, add_context
from polysemy.tagger.context import Context
from polysemy.tagger.lemma_index import LemmaIndex
from polysemy.tagger.model import TaggerModel
from polysemy.tagger.tokenization import SPAN, find_lemma_candidates, tokenize_sentences

MAX_CELL_CHARACTERS = 100_000
# Markup or punctuation around a target: `*bank*`, `[bank]`, `bank!`.
TARGET_PUNCTUATION = r"""^[\s*_"“\[(<]+|[\s*_"”\])>,;:!?]+$"""


def tag_table(
    tagger: TaggerModel,
    table: pl.DataFrame,
    column: str,
    target: str,
    top: int | None = None,
    context_words: int | None = None,
) -> TaggingResult:
    """Return every row of `table`, in order, followed by the tags of its target word.

    `column` names the sentences and `target` the words. Each row is a separate passage.
    With `top`, a row is repeated for each of its ranked senses.
    """
    texts, targets = get_text_column(table, column), get_text_column(table, target)
    sentences = normalize_targets(tagger.lexicon.index, targets).with_columns(
        text=texts, passage=pl.int_range(pl.len())
    )
    result = concatenate_results(
        tag_batches(tagger, split_batches(sentences), _TableStrategy(context_words), top)
    )
    if len(table) and result.rows.is_empty():
        raise PolysemyError(
            t"No word of `{target}` is both in the wordnet and in its sentence of `{column}`. "
            t"{Parameter('column')} names the sentences, and {Parameter('target')} the words."
        )
    predicate = build_in_predicate("lemma", result.rows["lemma"])
    shares = tagger.lexicon.connection.sql(
        f"select cluster, share from meanings where {predicate}"
    ).pl()
    rows = sentences.join(result.rows, "passage", "left", maintain_order="left_right")
    added_columns = rows.join(shares, "cluster", "left", maintain_order="left").select(
        *FORM_COLUMNS,
        *TAG_COLUMNS,
        "share",
        pl.col("n_matches").fill_null(0),
        status=pl.when(pl.col("sense_key").is_not_null())
        .then(pl.lit("tagged"))
        .when("is_lemma")
        .then(pl.lit("not_in_sentence"))
        .otherwise(pl.lit("not_in_wordnet")),
    )
    first_ranks = added_columns.filter(rows["passage"].is_first_distinct())
    status_counts = ", ".join(format_status_counts(first_ranks["status"]))
    log_info(f"{format_count(len(table), 'row')}: {status_counts}.")
    if repeat_count := int((first_ranks["n_matches"] > 1).sum()):
        log_warning(
            f"In {format_count(repeat_count, 'row')} the target occurs more than once; "
            "one occurrence was tagged."
        )
    return TaggingResult(append_columns(table[rows["passage"]], added_columns), result.candidates)


def get_text_column(table: pl.DataFrame, column: str) -> pl.Series:
    """Return `column` of `table` as strings, with an empty string for each null."""
    if not is_text_column(table[column]):
        raise PolysemyError(f"The column `{column}` does not hold text.")
    texts = table[column].cast(pl.String).fill_null("")
    if (texts.str.len_chars() > MAX_CELL_CHARACTERS).any():
        raise PolysemyError(
            f"A cell of `{column}` exceeds the limit of {MAX_CELL_CHARACTERS:,} characters."
        )
    return texts


def normalize_targets(lemma_index: LemmaIndex, targets: pl.Series) -> pl.DataFrame:
    """Return each of `targets` `stripped` of markup, and whether it `is_lemma` in any form.

    If so, `target` is the `spelling` of its candidates.
    """
    stripped = targets.str.replace_all(TARGET_PUNCTUATION, "").str.replace(r"^([^.]+)\.$", "$1")
    distinct_targets = stripped.unique()
    words = tokenize_sentences(distinct_targets.to_list())
    full_spans = words.group_by("sentence").agg(
        first=pl.col("word").min(), last=pl.col("word").max()
    )
    spellings = full_spans.join(find_lemma_candidates(lemma_index, words), SPAN).select(
        stripped=pl.lit(distinct_targets).gather("sentence"), target="spelling"
    )
    return (
        stripped.to_frame("stripped")
        .join(spellings.unique(), "stripped", "left", maintain_order="left")
        .with_columns(is_lemma=pl.col("target").is_not_null())
    )


@dataclass(frozen=True)
class _TableStrategy:
    """Tag one occurrence of each sentence's `target`."""

    context_words: int | None = None

    def select_spans(self, batch: Batch) -> pl.DataFrame:
        batch.check_language("The column of sentences")
        index = pl.int_range(pl.len())
        targets = batch.sentences.select("target", use=index, sentence=index)
        return selection.select_target_spans(batch.lemma_candidates, batch.words, targets)

    def select_lemmas(self, batch: Batch, spans: pl.DataFrame, context: Context) -> pl.DataFrame:
        return batch.tagger.score_lemmas(spans, context)

    def build_result(
        self, batch: Batch, spans: pl.DataFrame, tags: pl.DataFrame, senses: pl.DataFrame
    ) -> TaggingResult:
        tags = tags.join(
            spans.select("first", "n_matches").unique(), "first", maintain_order="left"
        )
        located_tags = tags.hstack(batch.sentences[tags["sentence"]])
        rows = add_context(located_tags, self.context_words).select(
            "passage", *FORM_COLUMNS, *TAG_COLUMNS, "n_matches"
        )
        row_number = (pl.col("passage") + 1).cast(pl.String)
        origins = batch.get_sentences(senses).select(text=row_number, sentence=1)
        return TaggingResult(rows, senses.hstack(origins))
