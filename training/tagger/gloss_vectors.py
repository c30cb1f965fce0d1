"""Encode the glosses of all senses."""

import numpy as np
import polars as pl

from polysemy.database.sql import Connection
from polysemy.progress import track_progress
from polysemy.tagger.encoder import EMBEDDING_DIMENSION, Encoder
from polysemy.tagger.glosses import encode_glosses, query_glosses
from polysemy.tagger.runtime import Vectors

GLOSSES_PER_BATCH = 4_000


def encode_all_glosses(connection: Connection, encoder: Encoder, senses: pl.DataFrame) -> Vectors:
    """Return the vectors of `encode_glosses` for each of `senses`, which are sorted by key."""
    vectors = np.zeros((len(senses), 2, EMBEDDING_DIMENSION), np.float32)
    batches = [*query_glosses(connection, senses).iter_slices(GLOSSES_PER_BATCH)]
    for batch in track_progress(batches, "Encoding the glosses"):
        keys, batch_vectors = encode_glosses(encoder, batch)
        vectors[senses["sense_key"].search_sorted(keys)] = batch_vectors
    return vectors
