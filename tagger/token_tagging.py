"""Tag tokenized sentences: one row for each word that has a sense, located by token indexes."""

from collections import deque
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from operator import itemgetter

import polars as pl

from polysemy.tagger.annotation_rules import AnnotatedSentence
from polysemy.tagger.batches import Batch, TaggingResult
from polysemy.tagger.input_tokens import InputSentence
from polysemy.tagger.lemma_index import Candidate, build_frame
from polysemy.tagger.model import TaggerModel
from polysemy.tagger.text_tagging import (
    PASSAGE_SENTENCES,
    SENTENCE_SCHEMA,
    SentenceRow,
    group_passages,
    tag_running_text,
)
from polysemy.tagger.tokenization import Token


@dataclass(frozen=True)
class _TokenBatch(Batch):
    inputs: Sequence[InputSentence] = ()

    def tokenize(self, sentence_index: int, text: str) -> list[Token]:
        return self.inputs[sentence_index].tokenize()

    def find_candidates(self, sentence_index: int) -> list[Candidate]:
        return AnnotatedSentence(
            self.inputs[sentence_index],
            self.tokens[sentence_index],
            self.tagger.lexicon.index,
            self.tagger.form_statistics,
        ).find_candidates()


def tag_sentences[Sentence: InputSentence](
    tagger: TaggerModel,
    sentences: Iterable[Sentence],
    lemmas: Collection[str] = (),
    estimated_size: int = 0,
    top: int | None = None,
    context_words: int | None = None,
    *,
    is_strict: bool = False,
) -> Iterator[tuple[list[Sentence], TaggingResult]]:
    """Yield `sentences` in batches, each with its result. The options are those of `tag_texts`.

    `start` and `end` are a slice of the sentence's tokens. A context ends with its sentence.
    """
    pending: deque[list[Sentence]] = deque()

    def generate_batches() -> Iterator[Batch]:
        for group in group_passages(_attach_rows(sentences), itemgetter(1)):
            pending.append([sentence for sentence, _ in group])
            frame = build_frame([row for _, row in group], SENTENCE_SCHEMA)
            yield _TokenBatch(tagger, frame, inputs=pending[-1])

    for result in tag_running_text(
        generate_batches(), lemmas, estimated_size, top, context_words, is_strict=is_strict
    ):
        batch = pending.popleft()
        yield batch, TaggingResult(_locate_tokens(result.rows, batch), result.candidates)


def _attach_rows[Sentence: InputSentence](
    sentences: Iterable[Sentence],
) -> Iterator[tuple[Sentence, SentenceRow]]:
    passage = index = 0
    for sentence in sentences:
        index = 0 if sentence.starts_document or sentence.number == 1 else index + 1
        passage += index % PASSAGE_SENTENCES == 0
        name, text, number = sentence.name, sentence.text, sentence.number
        yield sentence, SentenceRow(name, text, "", "", passage, number, sentence.line, 0)


def _locate_tokens(rows: pl.DataFrame, sentences: Sequence[InputSentence]) -> pl.DataFrame:
    """Return `rows` with token indexes in place of character offsets."""
    sentence_by_key = {(sentence.name, sentence.number): sentence for sentence in sentences}
    starts, ends = [], []
    for name, number, start, end in rows["text", "sentence", "start", "end"].iter_rows():
        sentence = sentence_by_key[name, number]
        starts.append(sentence.index_by_start[start])
        ends.append(sentence.index_by_end[end] + 1)
    return rows.with_columns(pl.Series("start", starts, pl.Int64), pl.Series("end", ends, pl.Int64))
