"""Train the tagger in two stages, with checkpoints, and write its files."""

import hashlib
import shutil
from pathlib import Path

import polars as pl
import torch

from polysemy.database.atomic import write_atomically
from polysemy.database.sql import Connection
from polysemy.tagger import model_files
from polysemy.tagger.encoder import Encoder
from polysemy.training.tagger import datasets, head_stage
from polysemy.training.tagger.encoder_stage import train_encoder
from polysemy.training.tagger.encoding import encode_datasets
from polysemy.training.tagger.inventory import load_inventory
from polysemy.training.tagger.options import TrainingOptions
from polysemy.training.tagger.treebank import read_treebank


def train_tagger(connection: Connection, directory: Path, options: TrainingOptions) -> None:
    """Write a tagger to `directory`. An interrupted run on the same data resumes."""
    torch.manual_seed(0)
    inventory = load_inventory(connection)
    sources = read_datasets(connection, inventory.senses, options)
    digest = hashlib.sha256(f"{options.subwords} {len(inventory.senses)}".encode())
    for dataset in sources.values():
        digest.update(dataset.sentences.write_json().encode() + dataset.uses.write_json().encode())
    work_directory = directory / f"checkpoints-{digest.hexdigest()[:8]}"
    work_directory.mkdir(parents=True, exist_ok=True)
    tuned = train_encoder(connection, inventory, sources, options.subwords, work_directory)
    encoded = encode_datasets(connection, Encoder(work_directory), inventory, sources)
    head_stage.train_lemma_head(encoded.lemma_candidates, work_directory)
    head_stage.train_sense_heads(inventory, encoded, tuned, work_directory)
    for name in model_files.FILES:
        with write_atomically(directory / name) as path:
            shutil.copyfile(work_directory / name, path)
    shutil.rmtree(work_directory)


def read_datasets(
    connection: Connection, senses: pl.DataFrame, options: TrainingOptions
) -> dict[str, datasets.Dataset]:
    """Return the training data by name. The second example of each meaning is left for tests."""
    return {
        "semcor": datasets.read_semcor(connection),
        "labelled": datasets.read_labelled_examples(connection, 1),
        "examples": datasets.read_wordnet_examples(connection),
        "glosses": datasets.read_glosses(connection, senses, options.glosses),
        "generated": datasets.read_generated_examples(connection, senses, options.generated),
        "treebank": read_treebank(options.treebank),
    }
