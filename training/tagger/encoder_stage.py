"""The first stage of training: fine-tune the encoder, and export it."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from transformers import AutoTokenizer, BertModel

from polysemy.database.atomic import write_atomically
from polysemy.database.sql import Connection
from polysemy.errors import PolysemyError
from polysemy.tagger import model_files
from polysemy.tagger.encoder import Encoder
from polysemy.tagger.runtime import Vectors
from polysemy.tagger.subwords import SubwordTokenizer
from polysemy.training.tagger.curriculum import Curriculum, build_curriculum
from polysemy.training.tagger.datasets import Dataset
from polysemy.training.tagger.export import export_encoder
from polysemy.training.tagger.fine_tuning import BiEncoder, fine_tune
from polysemy.training.tagger.gloss_vectors import encode_all_glosses
from polysemy.training.tagger.inventory import Inventory
from polysemy.training.tagger.tensors import to_tensor

REPOSITORY = "sentence-transformers/all-MiniLM-L6-v2"
REVISION = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
CALIBRATION_SENTENCE_COUNT = 100
TUNED_FILE = "tuned.npz"


@dataclass(frozen=True)
class TunedVectors:
    """The bi-encoder scores cos(`weight` · word vector + `bias`, a row of `senses`)."""

    senses: Vectors
    weight: Vectors
    bias: Vectors
    glosses: Vectors  # per sense, from `encode_glosses` with the pretrained encoder


def train_encoder(
    connection: Connection,
    inventory: Inventory,
    datasets: Mapping[str, Dataset],
    subword_budget: int,
    work_directory: Path,
) -> TunedVectors:
    """Write the encoder's files to `work_directory`, or resume from the checkpoints there."""
    gloss_path = work_directory / "pretrained-glosses.npy"
    if not (work_directory / TUNED_FILE).exists():
        encoder, vocabulary = load_pretrained()
        (work_directory / model_files.VOCABULARY).write_text("\n".join(vocabulary), "utf-8")
        tokenizer = SubwordTokenizer(vocabulary)
        curriculum = build_curriculum(tokenizer, inventory, datasets, subword_budget)
        if not gloss_path.exists():
            _export_encoder(encoder, curriculum, work_directory)
            vectors = encode_all_glosses(connection, Encoder(work_directory), inventory.senses)
            with write_atomically(gloss_path) as path, path.open("wb") as stream:
                np.save(stream, vectors)
        model = BiEncoder(encoder, inventory, np.load(gloss_path))
        fine_tune(model, curriculum, work_directory / "checkpoint.pt")
        save_tuned_model(model, inventory, curriculum, work_directory)
    return TunedVectors(**np.load(work_directory / TUNED_FILE), glosses=np.load(gloss_path))


def load_pretrained() -> tuple[BertModel, list[str]]:
    """Return the pretrained encoder and its vocabulary."""
    try:
        ids = AutoTokenizer.from_pretrained(REPOSITORY, revision=REVISION).get_vocab()
        encoder = BertModel.from_pretrained(
            REPOSITORY, revision=REVISION, hidden_dropout_prob=0, attention_probs_dropout_prob=0
        )
    except OSError as error:
        raise PolysemyError(
            f"Could not download {REPOSITORY} from huggingface.co. Without a network, copy "
            f"revision {REVISION} into the Hugging Face cache, which HF_HOME names."
        ) from error
    encoder.pooler = None
    return encoder, sorted(ids, key=ids.get)


@torch.no_grad()
def save_tuned_model(
    model: BiEncoder, inventory: Inventory, curriculum: Curriculum, directory: Path
) -> None:
    """Write the encoder of `model` to `directory`, and then its TunedVectors."""
    _export_encoder(model.encoder, curriculum, directory)
    batches = to_tensor(inventory.senses["sense"]).split(10_000)
    senses = torch.cat([*map(model.encode_senses, batches)]).cpu().numpy()
    weight, bias = (parameter.cpu().numpy() for parameter in model.word_output.parameters())
    with write_atomically(directory / TUNED_FILE) as path, path.open("wb") as stream:
        np.savez(stream, senses=senses, weight=weight + np.eye(len(bias), dtype="f"), bias=bias)


def _export_encoder(encoder: BertModel, curriculum: Curriculum, directory: Path) -> None:
    sentences = curriculum.sentences["ids"].sample(
        CALIBRATION_SENTENCE_COUNT, with_replacement=True, seed=0
    )
    samples = (to_tensor(ids).cpu() for ids in sentences)
    encoder.set_attn_implementation("eager")  # its graph is the simplest
    export_encoder(encoder, samples, directory / model_files.ENCODER)
    encoder.set_attn_implementation("sdpa")
