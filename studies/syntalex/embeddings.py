"""Embed lexical-sample instances with the tagger's encoder."""

import numpy as np
import polars as pl

from polysemy.progress import track_progress
from polysemy.studies.syntalex.senseval import Instance
from polysemy.tagger.encoder import Encoder
from polysemy.tagger.model_files import resolve_model_directory
from polysemy.tagger.runtime import Vectors, normalize_rows

CONTEXT_WIDTH = 20  # words on each side of the target
BATCH_SIZE = 1_000


def embed_instances(instances: list[Instance]) -> Vectors:
    """Return one row per instance: the target's contextual vector, then the context's vector."""
    encoder = Encoder(resolve_model_directory())
    starts = range(0, len(instances), BATCH_SIZE)
    batches = [instances[start : start + BATCH_SIZE] for start in starts]
    return np.concatenate(
        [_embed_batch(encoder, batch) for batch in track_progress(batches, "Encoding")]
    )


def _embed_batch(encoder: Encoder, instances: list[Instance]) -> Vectors:
    words = pl.DataFrame(
        [
            (index, form, is_target)
            for index, instance in enumerate(instances)
            for forms, is_target in (
                (instance.left_context[-CONTEXT_WIDTH:], False),
                ([instance.target], True),
                (instance.right_context[:CONTEXT_WIDTH], False),
            )
            for form in forms
        ],
        ["sentence", "form", "is_target"],
        orient="row",
    )
    word_vectors, context_vectors = encoder.encode_words(words, len(instances))
    return np.hstack(
        [
            normalize_rows(word_vectors[words["is_target"].to_numpy()]),
            normalize_rows(context_vectors),
        ]
    )
