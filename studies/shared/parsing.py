"""Tag and parse pre-tokenized sentences with spaCy."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import polars as pl

from polysemy.downloads import spacy_model
from polysemy.studies.shared.parallel import run_tasks

BATCH_SIZE = 1_000
SCHEMA = {"sentence": pl.Int32, "position": pl.Int32, "head": pl.Int32} | dict.fromkeys(
    ("word", "lemma", "tag", "dep"), pl.String
)


def parse_sentences(sentences: Sequence[Sequence[str]]) -> pl.DataFrame:
    """Return one row per word of `sentences`. Indices are 0-based, and a root is its own head."""
    model_directory = spacy_model.require_model()
    tasks = [
        (model_directory, start, sentences[start : start + BATCH_SIZE])
        for start in range(0, len(sentences), BATCH_SIZE)
    ]
    frames = run_tasks(f"Parsing {len(sentences):,} sentences", _parse_batch, tasks)
    return pl.concat([pl.DataFrame(schema=SCHEMA), *frames])


@cache
def _load_pipeline(model_directory: Path) -> Any:
    import spacy

    return spacy.load(model_directory, exclude=["ner", "senter"])


def _parse_batch(
    model_directory: Path, first_index: int, sentences: Sequence[Sequence[str]]
) -> pl.DataFrame:
    from spacy.tokens import Doc

    pipeline = _load_pipeline(model_directory)
    docs = (
        Doc(pipeline.vocab, list(words), sent_starts=[index == 0 for index in range(len(words))])
        for words in sentences
    )
    rows = [
        (sentence_index, word.i, word.head.i, word.text, word.lemma_.lower(), word.tag_, word.dep_)
        for sentence_index, doc in enumerate(pipeline.pipe(docs, batch_size=128), first_index)
        for word in doc
    ]
    return pl.DataFrame(rows, SCHEMA, orient="row")
