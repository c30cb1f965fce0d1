"""The vectors of a span's context: its own words, its sentence, and the topic of its passage."""

from dataclasses import dataclass

import numpy as np
import numpy.typing as npt
import polars as pl

from polysemy.tagger.encoder import EMBEDDING_DIMENSION, Encoder
from polysemy.tagger.runtime import Vectors, normalize_rows

TOPIC_RADIUS = 5  # sentences on either side


@dataclass(frozen=True)
class Context:
    words: pl.DataFrame  # from `tokenize_sentences`
    word_vectors: Vectors
    sentence_vectors: Vectors
    topic_vectors: Vectors

    def pool_spans(self, spans: pl.DataFrame) -> Vectors:
        """Return the mean vector of the words of each of `spans`."""
        first, last = spans["first"].to_numpy(), spans["last"].to_numpy()
        vectors: Vectors = self.word_vectors[first]
        for index in np.flatnonzero(last > first):
            vectors[index] = self.word_vectors[first[index] : last[index] + 1].mean(axis=0)
        return vectors

    def get_inputs(self, spans: pl.DataFrame) -> dict[str, Vectors]:
        """Return the inputs of the context head, with one row for each of `spans`."""
        sentence = self.words["sentence"].to_numpy()[spans["first"].to_numpy()]
        return {
            "word": self.pool_spans(spans),
            "sentence": self.sentence_vectors[sentence],
            "topic": self.topic_vectors[sentence],
        }


def encode_context(
    encoder: Encoder,
    words: pl.DataFrame,
    passages: pl.Series,
    requested_sentences: pl.Series | None = None,
) -> Context:
    """Return the vectors of `words`. `passages` has the passage of each sentence.

    With `requested_sentences`, only those and the sentences of their topics are encoded.
    """
    passage = passages.rle_id().to_numpy()
    is_required = np.full(len(passage), requested_sentences is None)
    if requested_sentences is not None:
        requested = requested_sentences.to_numpy()[:, None]
        window = (requested + np.arange(-TOPIC_RADIUS, TOPIC_RADIUS + 1)).clip(0, len(passage) - 1)
        is_required[window[passage[window] == passage[requested]]] = True
    rows = is_required[words["sentence"].to_numpy()]
    word_vectors = np.zeros((len(words), EMBEDDING_DIMENSION), np.float32)
    word_vectors[rows], sentence_vectors = encoder.encode_words(words.filter(rows), len(passage))
    sentence_vectors = normalize_rows(sentence_vectors)
    return Context(
        words, word_vectors, sentence_vectors, _compute_topics(sentence_vectors, passage)
    )


def _compute_topics(sentence_vectors: Vectors, passage: npt.NDArray[np.uint32]) -> Vectors:
    """Return, per sentence, the mean over its window of the other sentences of its passage."""
    sums = np.zeros_like(sentence_vectors)
    for step in range(1, min(TOPIC_RADIUS + 1, len(passage))):
        is_same = (passage[:-step] == passage[step:])[:, None]
        sums[:-step] += sentence_vectors[step:] * is_same
        sums[step:] += sentence_vectors[:-step] * is_same
    topic_vectors: Vectors = sums / np.float32(2 * TOPIC_RADIUS)
    return topic_vectors
