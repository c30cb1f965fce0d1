"""Compute the features of every sense pair, and the origin of each sense."""

import re
from collections import defaultdict
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import polars as pl

from polysemy.database.sql import Connection, read_sql_file
from polysemy.progress import track_progress
from polysemy.stats.ranks import Floats
from polysemy.training.evidence import alignment, etymons, glosses
from polysemy.training.evidence.glosses import Encode

# The wordnets of OMW 1.4 that are informative. Some others translate all senses identically.
LANGUAGES = (
    *("arb", "cat", "cmn", "eus", "fin", "ind", "ita_iwn"),
    *("jpn", "nld", "pol", "ron", "spa", "tha"),
)
PAIR_KEY = ["sense_key_a", "sense_key_b"]


@dataclass(frozen=True)
class Evidence:
    pairs: pl.DataFrame  # keyed by two sense keys, the lower first
    origins: pl.DataFrame


def compute_pair_features(
    connection: Connection, dictionary: pl.DataFrame, translations: pl.DataFrame, encode: Encode
) -> Evidence:
    """Return the pair features and origins of the table `ambiguous_senses` at `connection`.

    `dictionary` has the columns of loaders/gcide.py, and `translations` has a `language`, a
    `synset_id` and a `lemma`.
    """
    senses = connection.sql("from ambiguous_senses order by lemma, sense_key").pl()
    vectors = glosses.encode_senses(connection, senses, encode)
    entries = _build_entries(dictionary, encode)
    words = senses.with_row_index().group_by("lemma", maintain_order=True)
    columns: dict[str, list[Floats]] = defaultdict(list)
    origins = []
    for lemma, row_indexes, keys, pos, are_names, n_tagged in track_progress(
        words.agg("index", "sense_key", "pos", "is_name", pl.sum("tag_count")).rows(),
        "Comparing the senses of each word",
    ):
        word_vectors = vectors.select_rows(slice(row_indexes[0], row_indexes[-1] + 1))
        word_alignment = alignment.align_senses(word_vectors.gloss, pos, entries[lemma])
        a, b = np.triu_indices(len(keys), 1)
        for name, matrix in (
            glosses.compute_similarities(word_vectors) | word_alignment.features
        ).items():
            columns[name].append(matrix[a, b])
        columns["log_word_tags"].append(np.full(len(a), np.log1p(float(n_tagged))))
        for name, sense_indexes in zip(PAIR_KEY, (a, b), strict=True):
            columns[name].append(np.array(keys)[sense_indexes])
        sense_origins = zip(keys, word_alignment.origins, are_names, strict=True)
        origins += [
            (key, *origin) for key, origin, is_name in sense_origins if origin and not is_name
        ]
    connection.register("translations", translations)
    translation_counts = connection.sql(read_sql_file("training/evidence/translations")).pl()
    pairs = (
        pl.DataFrame({name: np.concatenate(parts) for name, parts in columns.items()})
        .select(*PAIR_KEY, pl.exclude(PAIR_KEY).cast(pl.Float64).round(2) + 0.0)  # no negative zero
        .with_columns(pl.col("in_dictionary").cast(pl.Boolean))
        .join(translation_counts, PAIR_KEY, "left", maintain_order="left")
        .with_columns(pl.col("n_languages", "n_languages_sharing").fill_null(0))
    )
    origin_schema = dict.fromkeys(("sense_key", "language", "etymon"), pl.String)
    return Evidence(pairs, pl.DataFrame(origins, origin_schema, orient="row"))


def find_homographs(dictionary: pl.DataFrame) -> pl.DataFrame:
    """Return the lemmas with several `dictionary` entries in one part of speech.

    The wordnet may list only one of them. A verb has separate transitive and intransitive entries,
    so its entries count only if they state unrelated origins.
    """
    entry_rows = dictionary.unique("entry").group_by("lemma", "pos").agg("etymology")
    repeated_entries = entry_rows.filter(pl.col("etymology").list.len() > 1).rows()
    lemmas = {
        lemma
        for lemma, pos, texts in repeated_entries
        if pos != "v" or _are_unrelated(texts, lemma)
    }
    return pl.DataFrame({"lemma": sorted(lemmas)}, {"lemma": pl.String})


def _are_unrelated(etymologies: list[str | None], lemma: str) -> bool:
    """Return whether any two of the `etymologies` of `lemma` are unrelated."""
    parsed = (etymons.parse_etymology(text, lemma) for text in set(etymologies) if text)
    stated = [etymology for etymology in parsed if etymology.etymons]
    return any(not a.is_related(b) for a, b in combinations(stated, 2))


def _build_entries(dictionary: pl.DataFrame, encode: Encode) -> dict[str, list[alignment.Entry]]:
    definitions = dictionary.select("definition", "lemma").rows()
    vectors = encode([glosses.remove_word(text, lemma) for text, lemma in definitions])
    # An example, which follows `as,`, contains the word regardless of the sense.
    without_examples = [
        (re.sub(r"\bas, .*", "", text).strip(), lemma) for text, lemma in definitions
    ]
    mentions = np.array(
        [glosses.remove_word(text, lemma) != text for text, lemma in without_examples]
    )
    is_obsolete = dictionary["is_obsolete"].to_numpy()
    entry_rows = dictionary.with_row_index().group_by("entry", "lemma", "pos", "etymology")
    entries = defaultdict(list)
    for _, lemma, pos, text, rows in entry_rows.agg("index").sort("entry").rows():
        etymology = etymons.parse_etymology(text, lemma) if text else None
        entries[lemma].append(
            alignment.Entry(pos, etymology, vectors[rows], is_obsolete[rows], mentions[rows])
        )
    return entries
