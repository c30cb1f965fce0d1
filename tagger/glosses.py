"""A sense's gloss as a sentence in which its word is used: `bank, depository: an institution…`."""

import numpy as np
import polars as pl

from polysemy.database.sql import Connection, read_sql_file
from polysemy.tagger.context import Context, encode_context
from polysemy.tagger.encoder import Encoder
from polysemy.tagger.runtime import Vectors, normalize_rows
from polysemy.tagger.tokenization import align_spans, tokenize_sentences


def query_glosses(connection: Connection, senses: pl.DataFrame) -> pl.DataFrame:
    """Return the `text`, `forms` and `sense_keys` of each synset of `senses`."""
    connection.register("requested_senses", senses.select("synset_id"))
    glosses: pl.DataFrame = connection.sql(read_sql_file("tagger/glosses")).pl()
    return glosses


def locate_headwords(glosses: pl.DataFrame) -> pl.DataFrame:
    """Return the `sentence`, `start` and `end` of each `sense_key` in the text of `glosses`."""
    width = pl.col("forms").str.len_chars().cast(pl.Int64)
    return (
        glosses.select("forms", sense_key="sense_keys", sentence=pl.int_range(pl.len()))
        .explode("forms", "sense_key")
        .with_columns(end=(width + len(", ")).cum_sum().over("sentence") - len(", "))
        .select("sense_key", "sentence", "end", start=pl.col("end") - width)
    )


def encode_glosses(encoder: Encoder, glosses: pl.DataFrame) -> tuple[pl.Series, Vectors]:
    """Return the sense keys of `glosses`, and their `get_gloss_vectors`."""
    words = tokenize_sentences(glosses["text"].to_list())
    context = encode_context(encoder, words, glosses["synset_id"])
    spans = align_spans(words, locate_headwords(glosses))
    return spans["sense_key"], get_gloss_vectors(context, spans)


def get_gloss_vectors(context: Context, headwords: pl.DataFrame) -> Vectors:
    """Return a pair of unit vectors for each of the spans `headwords`: its word and its gloss."""
    inputs = context.get_inputs(headwords)
    return normalize_rows(np.stack([inputs["word"], inputs["sentence"]], 1))
