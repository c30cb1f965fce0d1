"""Regenerate the tagger's packaged data: its model, and the general sense counts."""

import tempfile
from dataclasses import asdict
from pathlib import Path

import polars as pl

from polysemy import meanings
from polysemy.database.atomic import write_atomically
from polysemy.database.checks import check_meanings
from polysemy.database.frames import save_parquet
from polysemy.database.sql import Connection, query_value
from polysemy.downloads.fetch import fetch_packages
from polysemy.errors import PolysemyError
from polysemy.loaders import corpora
from polysemy.progress import log_info
from polysemy.tagger.batches import load_tagger
from polysemy.tagger.count_estimation import SenseCounter
from polysemy.tagger.text_tagging import tag_texts
from polysemy.training.tagger.general_counts import estimate_general_counts
from polysemy.training.tagger.options import TrainingOptions

MIN_TAGGED_TEXTS = 30


def retrain_tagger(connection: Connection, directory: Path, options: TrainingOptions) -> None:
    """Train the tagger on the corpus at `connection`, and write its files to `directory`."""
    check_meanings(connection)
    text_count = query_value(connection, "select count(*) from documents where is_fully_tagged")
    if text_count < MIN_TAGGED_TEXTS:
        raise PolysemyError(
            f"Training requires at least {MIN_TAGGED_TEXTS} tagged texts; "
            f"the corpus has {text_count}."
        )
    try:
        from polysemy.training.tagger.train import train_tagger
    except ModuleNotFoundError as error:
        raise PolysemyError(
            f"Training requires {error.name}: pip install '.[tagger]', or run `make tagger`."
        ) from error
    train_tagger(connection, directory, options)


def regenerate_counts(connection: Connection, directory: Path) -> None:
    """Tag NLTK's corpora with the tagger in `directory`, and write the general counts there."""
    tagger, corpus_counts, sources = load_tagger(connection, directory), [], []
    for package, path in fetch_packages([*corpora.CORPORA]).items():
        log_info(f"Tagging the corpus {package}:")
        texts, source = corpora.read_corpus(package, path)
        size = sum(len(chunk) for text in texts for chunk in text.chunks)
        with tempfile.TemporaryDirectory() as spill_directory:
            counter = SenseCounter(Path(spill_directory))
            for result in tag_texts(tagger, texts, estimated_size=size):
                counter.add_batch(result.candidates)
            corpus_counts.append(counter.estimate_counts())
        sources.append(source)
    estimate = estimate_general_counts(tagger, corpus_counts)
    with (
        write_atomically(directory / meanings.COUNTS) as counts_path,
        write_atomically(directory / meanings.COUNTS_SOURCES) as sources_path,
    ):
        save_parquet(estimate, counts_path, compression_level=19, row_group_size=len(estimate))
        pl.DataFrame(map(asdict, sources)).write_csv(sources_path, separator="\t")
