"""Embed the senses, and compute similarity features for each pair."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from polysemy.database.sql import Connection, read_sql_file
from polysemy.stats.ranks import Floats

# Maps texts to a matrix with one unit row vector per text.
Encode = Callable[[Sequence[str]], Floats]

NEIGHBOUR_WEIGHT = 0.7


@dataclass(frozen=True)
class SenseVectors:
    """Each matrix has one unit row vector per sense."""

    definition: Floats  # its synonyms and definition, without the word itself
    gloss: Floats  # definition + NEIGHBOUR_WEIGHT * its neighbours in the wordnet
    context: Floats  # its full synset text + its neighbours

    def select_rows(self, senses: slice) -> SenseVectors:
        return SenseVectors(self.definition[senses], self.gloss[senses], self.context[senses])


def remove_word(text: str, lemma: str) -> str:
    """Return `text` without the forms of `lemma`, which would inflate any similarity."""
    word = lemma.replace("_", " ")
    stem = word[:-1] if word.endswith(("e", "y")) and len(word) > 3 else word
    inflected = rf"{re.escape(stem)}{re.escape(stem[-1])}?(s|es|ed|ing|ies|ied|er|ers|e|y)"
    return " ".join(re.sub(rf"\b({re.escape(word)}|{inflected})\b", "", text, flags=re.I).split())


def encode_senses(connection: Connection, senses: pl.DataFrame, encode: Encode) -> SenseVectors:
    """Return the vectors of `senses`, in order, as embedded by `encode`."""
    synsets = (
        connection.sql(read_sql_file("training/evidence/synset_texts")).pl().with_row_index("row")
    )
    sense_rows = senses.join(synsets, "synset_id", maintain_order="left")
    definitions = encode(
        [
            _format_definition(*row)
            for row in sense_rows.select("lemma", "words", "definition").rows()
        ]
    )
    synset_vectors = encode(
        [f"{', '.join(words)}: {text}" for words, text in synsets["words", "definition"].rows()]
    )
    pointers = (
        sense_rows.select("targets")
        .with_row_index("sense")
        .explode("targets")
        .join(synsets.select("row", targets="synset_id"), "targets")
    )
    ones = np.ones(len(pointers), np.float32)
    adjacency = csr_array(
        (ones, (pointers["sense"], pointers["row"])), (len(sense_rows), len(synsets))
    )
    neighbours = _normalize_rows(np.asarray(adjacency @ synset_vectors))
    return SenseVectors(
        definitions,
        _normalize_rows(definitions + NEIGHBOUR_WEIGHT * neighbours),
        _normalize_rows(synset_vectors[sense_rows["row"]] + neighbours),
    )


def compute_similarities(vectors: SenseVectors) -> dict[str, Floats]:
    """Return one matrix per feature, over the senses of one word that have `vectors`."""
    chain, context = _compute_cosines(vectors.definition), _compute_cosines(vectors.context)
    for intermediate in range(len(chain)):
        chain = np.maximum(chain, np.minimum(chain[:, [intermediate]], chain[intermediate]))
    two_step_similarity = np.minimum(context[:, np.newaxis], context).max(axis=2)
    nearest = context.max(axis=1)
    return {
        "gloss_similarity": _compute_cosines(vectors.gloss),
        "gloss_chain": chain,
        "context_bridge": np.maximum(context, two_step_similarity),
        "context_nearest": np.minimum.outer(nearest, nearest),
    }


def _format_definition(lemma: str, words: list[str], definition: str) -> str:
    synonyms = [word for word in words if word.lower() != lemma.replace("_", " ")]
    return remove_word(f"{', '.join(dict.fromkeys(synonyms))}: {definition}", lemma).lstrip(": ")


def _compute_cosines(vectors: Floats) -> Floats:
    """Return pairwise cosines, with -1 on the diagonal so that no sense is its own neighbour."""
    cosines: Floats = vectors @ vectors.T
    np.fill_diagonal(cosines, -1)
    return cosines


def _normalize_rows(vectors: Floats) -> Floats:
    unit_vectors: Floats = vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-9)
    return unit_vectors
