"""Compute contextual word vectors and sentence vectors."""

import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import polars as pl

from polysemy.tagger import model_files
from polysemy.tagger.runtime import OnnxModel, Vectors
from polysemy.tagger.subwords import SubwordTokenizer

EMBEDDING_DIMENSION = 384
MAX_SUBWORD_TOKENS = 200  # per forward pass; a longer sentence is split into equal chunks
MAX_THREADS = 16


class Encoder:
    """The transformer in `directory`."""

    def __init__(self, directory: Path) -> None:
        self._model = OnnxModel(directory / model_files.ENCODER)
        vocabulary = (directory / model_files.VOCABULARY).read_text("utf-8").split("\n")
        self.tokenizer = SubwordTokenizer(vocabulary)

    def encode_words(self, words: pl.DataFrame, n_sentences: int) -> tuple[Vectors, Vectors]:
        """Return a vector for each row of `words`, and one for each of `n_sentences` sentences.

        Sentences are encoded individually. In a batch they would share a quantization scale, and a
        word's tag would depend on the rest of the file.
        """
        forms = words["form"].to_list()
        boundaries = words["sentence"].to_numpy().searchsorted(np.arange(n_sentences + 1))
        word_vectors = np.zeros((len(forms), EMBEDDING_DIMENSION), np.float32)
        sentence_vectors = np.zeros((n_sentences, EMBEDDING_DIMENSION), np.float32)

        def fill_vectors(sentence: int) -> None:
            rows = slice(*boundaries[sentence : sentence + 2])
            word_vectors[rows], sentence_vectors[sentence] = self._encode_sentence(forms[rows])

        sentences = np.flatnonzero(np.diff(boundaries)).tolist()
        with ThreadPoolExecutor(min(os.process_cpu_count() or 1, MAX_THREADS)) as pool:
            list((pool.map if len(sentences) > 1 else map)(fill_vectors, sentences))
        return word_vectors, sentence_vectors

    def _encode_sentence(self, forms: list[str]) -> tuple[Vectors, Vectors]:
        """Return the mean of each word's subwords, and the mean of all subwords."""
        tokenizer = self.tokenizer
        word_ids = [tokenizer.encode_word(form) for form in forms]
        ids = [index for subword_ids in word_ids for index in subword_ids]
        chunk_size = -(-len(ids) // (len(ids) // MAX_SUBWORD_TOKENS + 1))
        chunks = (
            [tokenizer.start_id, *ids[start : start + chunk_size], tokenizer.end_id]
            for start in range(0, len(ids), chunk_size)
        )
        hidden_states = np.concatenate(
            [self._model(subword_ids=np.array([chunk], np.int64))[0, 1:-1] for chunk in chunks]
        )
        lengths = np.array([*map(len, word_ids)])
        sums = np.add.reduceat(hidden_states, lengths.cumsum() - lengths)
        return sums / lengths[:, None].astype(np.float32), hidden_states.mean(axis=0)
