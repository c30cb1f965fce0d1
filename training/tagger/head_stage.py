"""The second stage of training: fit the heads on the vectors of the exported encoder."""

import json
from pathlib import Path

import numpy as np
import polars as pl
import torch

from polysemy.database.frames import save_parquet
from polysemy.tagger import model_files
from polysemy.tagger.encoder import EMBEDDING_DIMENSION
from polysemy.tagger.lemma_scoring import FEATURE_COUNT
from polysemy.tagger.runtime import normalize_rows
from polysemy.tagger.sense_table import SenseParameters, write_sense_table
from polysemy.training.tagger.calibration import calibrate
from polysemy.training.tagger.encoder_stage import TunedVectors
from polysemy.training.tagger.encoding import EncodedData, Headwords
from polysemy.training.tagger.export import export_module
from polysemy.training.tagger.inventory import Inventory, build_mean_matrix
from polysemy.training.tagger.lemma_fitting import (
    LabelledCandidates,
    fit_lemma_head,
)
from polysemy.training.tagger.sense_fitting import SenseScorer, fit_sense_scorer
from polysemy.training.tagger.sense_heads import DIMENSION, ContextHead, GlossHead, SenseHead
from polysemy.training.tagger.sense_inputs import TrainingUses
from polysemy.training.tagger.tensors import DEVICE, to_tensor

SENSES_PER_BATCH = 10_000


def train_lemma_head(batches: list[LabelledCandidates], directory: Path) -> None:
    """Fit the lemma head on `batches`, and write it and the counts of forms to `directory`."""
    head, form_counts = fit_lemma_head(batches)
    inputs = {"word": torch.ones(2, EMBEDDING_DIMENSION), "features": torch.ones(2, FEATURE_COUNT)}
    export_module(head, inputs, directory / model_files.LEMMA_HEAD)
    save_parquet(form_counts, directory / model_files.FORMS, compression_level=19)


def train_sense_heads(
    inventory: Inventory, encoded: EncodedData, tuned: TunedVectors, directory: Path
) -> None:
    """Fit and calibrate the context head and the sense vectors, and write them to `directory`."""
    data = TrainingUses(inventory, encoded.uses)
    scorer = create_scorer(data, tuned).to(DEVICE)
    fit_sense_scorer(scorer, data)
    save_sense_heads(scorer, data, encoded.headwords, directory)


def create_scorer(data: TrainingUses, tuned: TunedVectors) -> SenseScorer:
    """Return a scorer that starts as the bi-encoder, reduced to its principal components."""
    senses = data.inventory.senses
    word_means = build_mean_matrix(senses["word"], senses["sense"], len(senses)) @ tuned.senses
    contrasts = tuned.senses - word_means[senses["word"].to_numpy()]
    basis = np.linalg.eigh(contrasts.T @ contrasts)[1][:, -DIMENSION:].T
    glosses = normalize_rows(tuned.glosses - tuned.glosses.mean(0))
    descriptions = np.hstack([glosses, data.compute_related_vectors(glosses[:, 0])], dtype="e")
    word_norm = float(np.linalg.norm(data.vectors[::100, 0].astype("f"), axis=1).mean())
    centre, word_map, word_bias = map(
        torch.tensor, (data.centre, basis @ tuned.weight, basis @ tuned.bias)
    )
    sense_inputs = (torch.tensor(a, device=DEVICE) for a in (tuned.senses, descriptions, basis))
    return SenseScorer(
        ContextHead(centre, word_norm, word_map, word_bias), SenseHead(*sense_inputs)
    )


def save_sense_heads(
    scorer: SenseScorer, data: TrainingUses, headwords: Headwords, directory: Path
) -> None:
    """Calibrate `scorer` on the held-out uses of `data`, and write its files to `directory`."""
    senses = data.inventory.senses
    means = data.compute_means(data.uses.filter(pl.col("fold") > 0))
    log_priors, calibration = calibrate(scorer, data, means)
    with torch.no_grad():
        batches = to_tensor(senses["sense"]).split(SENSES_PER_BATCH)
        outputs = [scorer.encode_senses(batch, means, means.counts[batch]) for batch in batches]
        vectors, biases = map(torch.cat, zip(*outputs, strict=True))
    parameters = SenseParameters(*(t.cpu().numpy() for t in (vectors, biases, log_priors)))
    write_sense_table(directory / model_files.SENSES, senses["sense_key"], parameters)
    (directory / model_files.CALIBRATION).write_text(json.dumps(calibration._asdict(), indent=2))
    inputs = {name: torch.ones(2, EMBEDDING_DIMENSION) for name in ("word", "sentence", "topic")}
    export_module(scorer.context_head, inputs, directory / model_files.CONTEXT_HEAD)
    glosses = torch.from_numpy(headwords.vectors)
    targets = torch.cat([vectors, biases[:, None]], 1)[to_tensor(headwords.senses)]
    gloss_head = GlossHead(glosses, targets.cpu())
    export_module(gloss_head, {"gloss_vectors": glosses[:2]}, directory / model_files.GLOSS_HEAD)
