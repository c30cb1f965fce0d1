"""Tag running text: one row for each word that has a sense."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

import polars as pl

from polysemy.errors import PolysemyError
from polysemy.formatting import format_count, format_list
from polysemy.loaders.texts import Text
from polysemy.progress import log_info, log_warning, track_progress
from polysemy.tagger import selection
from polysemy.tagger.batches import (
    BATCH_CHARACTERS,
    MIN_PROGRESS_CHARACTERS,
    TAG_COLUMNS,
    Batch,
    TaggingResult,
    build_language_error,
    run_batches,
)
from polysemy.tagger.concordance import FORM_COLUMNS, add_context, attach_neighbours
from polysemy.tagger.context import Context
from polysemy.tagger.lemma_index import build_frame
from polysemy.tagger.model import TaggerModel
from polysemy.tagger.requested_words import WORDS_PARAMETER
from polysemy.tagger.segmentation import LINE_END, split_sentences

# A word's topic vector depends only on its passage, so batch boundaries do not affect its tag.
PASSAGE_SENTENCES = 64
SENTENCE_SCHEMA = pl.Schema(
    dict.fromkeys(("name", "text", "before", "after"), pl.String())
    | dict.fromkeys(("passage", "number", "line", "offset"), pl.Int64())
)


class SentenceRow(NamedTuple):
    name: str  # of its text
    text: str
    before: str
    after: str
    passage: int
    number: int  # 1-based, in its text
    line: int
    offset: int


def tag_texts(
    tagger: TaggerModel,
    texts: Iterable[Text],
    lemmas: Collection[str] = (),
    estimated_size: int = 0,
    top: int | None = None,
    context_words: int | None = None,
    *,
    is_strict: bool = True,
) -> Iterator[TaggingResult]:
    """Yield the tags of `texts` in batches, restricted to `lemmas` unless that is empty.

    `estimated_size` is the approximate number of characters, for the progress bar.
    """
    batches = (
        Batch(tagger, build_frame(rows, SENTENCE_SCHEMA), is_running_text=True)
        for rows in group_passages(_generate_sentences(texts, context_words), lambda row: row)
    )
    return tag_running_text(
        batches, lemmas, estimated_size, top, context_words, is_strict=is_strict
    )


def tag_running_text(
    batches: Iterable[Batch],
    lemmas: Collection[str],
    estimated_size: int,
    top: int | None,
    context_words: int | None,
    *,
    is_strict: bool,
) -> Iterator[TaggingResult]:
    """Yield the result of each of `batches`, whose sentences have SENTENCE_SCHEMA.

    If `is_strict`, it is an error if no sentence is English. Otherwise that is only a warning.
    """
    if estimated_size > MIN_PROGRESS_CHARACTERS:
        batches = track_progress(batches, "Tagging", estimated_size // BATCH_CHARACTERS + 1)
    strategy, row_count = _TextStrategy(lemmas, context_words), 0
    for result in run_batches(batches, strategy, top):
        row_count += len(result.rows)
        if is_strict and not strategy.sentence_count:
            raise PolysemyError("There is no text.")
        yield result
    skipped_count, skipped_names = strategy.skipped.total(), format_list(strategy.skipped, 3)
    if is_strict and skipped_count == strategy.sentence_count:
        raise build_language_error(skipped_names)
    if lemmas and not row_count:
        log_info(
            t"Found no occurrence of {format_list(lemmas)}. "
            t"{WORDS_PARAMETER} takes base forms, such as bat."
        )
    if skipped_count:
        log_warning(
            f"Skipped {format_count(skipped_count, 'sentence')} in passages that do not look like "
            f"English (text {skipped_names})."
        )


def build_numbered_texts(sentences: list[str]) -> Iterator[Text]:
    """Return each of `sentences` as a separate text, named by its 1-based index."""
    return (Text(str(number), [text]) for number, text in enumerate(sentences, 1))


def group_passages[Item](
    sentences: Iterable[Item], get_row: Callable[[Item], SentenceRow]
) -> Iterator[list[Item]]:
    """Yield `sentences` in one or more groups of whole passages, of about BATCH_CHARACTERS."""
    group: list[Item] = []
    character_count = 0
    for _, passage in groupby(sentences, lambda sentence: get_row(sentence).passage):
        if character_count > BATCH_CHARACTERS:
            yield group
            group, character_count = [], 0
        for sentence in passage:
            group.append(sentence)
            character_count += len(get_row(sentence).text)
    yield group


def _generate_sentences(texts: Iterable[Text], context_words: int | None) -> Iterator[SentenceRow]:
    passage = 0
    for text in texts:
        sentences = attach_neighbours(split_sentences(text.chunks), context_words)
        for index, (sentence, neighbours) in enumerate(sentences):
            passage += index % PASSAGE_SENTENCES == 0
            yield SentenceRow(
                text.name,
                sentence.text,
                neighbours.before,
                neighbours.after,
                passage,
                index + 1,
                sentence.line,
                sentence.offset,
            )


class _TextStrategy:
    """Tag the content words of English passages, and count the sentences that are skipped."""

    def __init__(self, lemmas: Collection[str], context_words: int | None) -> None:
        self._context_words = context_words
        self._is_requested = pl.col("lemma").is_in([*lemmas]) if lemmas else None
        self.sentence_count = 0
        self.skipped: Counter[str] = Counter()  # sentence counts by text name

    def select_spans(self, batch: Batch) -> pl.DataFrame:
        is_english: list[bool] = []
        for _, passage in groupby(batch.sentences["passage"].to_list()):
            rows = slice(len(is_english), len(is_english) + len([*passage]))
            is_english += [batch.is_english(rows)] * (rows.stop - rows.start)
        self.sentence_count += len(is_english)
        candidates = batch.lemma_candidates
        if self._is_requested is None and all(is_english):
            return candidates
        is_tagged = pl.Series(is_english, dtype=pl.Boolean)
        self.skipped.update(batch.sentences["name"].filter(~is_tagged))
        sentence = batch.words["sentence"].gather(candidates["first"])
        if self._is_requested is None:
            return candidates.filter(is_tagged.gather(sentence))
        has_request = self._is_requested.any().over(pl.lit(sentence))
        return candidates.filter(has_request, is_tagged.gather(sentence))

    def select_lemmas(self, batch: Batch, spans: pl.DataFrame, context: Context) -> pl.DataFrame:
        candidates = selection.select_content_spans(batch.tagger.score_lemmas(spans, context))
        if self._is_requested is None:
            return candidates
        return candidates.filter(self._is_requested.any().over("first"))

    def build_result(
        self, batch: Batch, spans: pl.DataFrame, tags: pl.DataFrame, senses: pl.DataFrame
    ) -> TaggingResult:
        if self._is_requested is not None:
            tags = tags.filter(self._is_requested.first().over("first"))
            senses = senses.filter(self._is_requested)
        located_tags = tags.hstack(batch.sentences[tags["sentence"]])
        rows = add_context(located_tags, self._context_words).select(
            pl.col("name").alias("text"),
            pl.col("line") + pl.col("text").str.head("start").str.count_matches(LINE_END),
            pl.col("number").alias("sentence"),
            pl.col("start", "end") + pl.col("offset"),
            *FORM_COLUMNS,
            *TAG_COLUMNS,
        )
        origins = batch.get_sentences(senses).select(text="name", sentence="number")
        return TaggingResult(rows, senses.hstack(origins))
