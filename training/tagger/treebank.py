"""Read lemmas and parts of speech from a Universal Dependencies treebank."""

from collections.abc import Iterator
from io import StringIO
from pathlib import Path

import conllu
import polars as pl

from polysemy.loaders.files import open_compressed
from polysemy.training.tagger.datasets import Dataset, separate_sentences

POS_BY_TAG = {"NOUN": "n", "VERB": "v", "ADJ": "a", "ADV": "r"}
FUNCTION_TAGS = ["ADP", "AUX", "CCONJ", "DET", "PART", "PRON", "SCONJ"]
# The treebank has these as function words, and SemCor gives them senses.
DISPUTED_LEMMAS = ["be", "not"]
TOKEN_SCHEMA = pl.Schema(
    dict.fromkeys(("sentence", "start", "end"), pl.Int64())
    | dict.fromkeys(("lemma", "upos"), pl.String())
)


def read_treebank(path: Path | None) -> Dataset:
    """Return the CoNLL-U file at `path`. Its uses are for `label_candidates`, and have a `tag`."""
    texts: list[str] = []
    rows = []
    for sentence in _read_sentences(path):
        text, offset = sentence.metadata["text"], 0
        for token in sentence.filter(id=lambda index: isinstance(index, int)):
            if (start := text.find(token["form"], offset)) >= 0:
                offset = start + len(token["form"])
                rows.append((len(texts), start, offset, token["lemma"].lower(), token["upos"]))
        texts.append(text)
    upos = pl.col("upos")
    tokens = pl.DataFrame(rows, TOKEN_SCHEMA, orient="row").with_columns(
        tag=upos.rank("dense").cast(pl.Int64) - 1,
        pos=upos.replace_strict(POS_BY_TAG, default=None, return_dtype=pl.String),
        has_no_lemma=upos.is_in(FUNCTION_TAGS) & ~pl.col("lemma").is_in(DISPUTED_LEMMAS),
        is_complete=True,
        is_whole_unit=False,
        is_counted=False,
    )
    return Dataset(separate_sentences(pl.DataFrame({"text": texts}, {"text": pl.String})), tokens)


def _read_sentences(path: Path | None) -> Iterator[conllu.TokenList]:
    if path:
        with open_compressed(path) as stream:
            yield from conllu.parse_incr(StringIO(stream.read().decode()))
