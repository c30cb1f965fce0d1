"""Fine-tune the encoder as one half of a bi-encoder, whose other half reads frozen glosses."""

from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import BertModel

from polysemy.database.atomic import write_atomically
from polysemy.progress import log_info, track_progress
from polysemy.tagger.runtime import Vectors, normalize_rows
from polysemy.training.tagger.curriculum import SUBWORDS_PER_BATCH, Curriculum
from polysemy.training.tagger.inventory import Inventory, build_mean_matrix
from polysemy.training.tagger.tensors import (
    DEVICE,
    compute_choice_losses,
    create_schedule,
    to_tensor,
)

FROZEN_LAYER_COUNT = 1
ENCODER_LEARNING_RATE, HEAD_LEARNING_RATE, SYNSET_LEARNING_RATE = 2e-4, 1e-3, 3e-3
HIDDEN_SIZE = 256
TAG_COUNT = 18  # the universal parts of speech
COSINE_SCALE = 20
NEGATIVES_WEIGHT = 0.2  # of the loss over all senses of a step
CHECKPOINT_INTERVAL = 100  # steps


class BiEncoder(nn.Module):
    """Scores a sense by the cosine of its vector and the mean of a word's subwords."""

    def __init__(self, encoder: BertModel, inventory: Inventory, gloss_vectors: Vectors) -> None:
        super().__init__()
        self.encoder, self._inventory = encoder, inventory
        for module in (encoder.embeddings, *encoder.encoder.layer[:FROZEN_LAYER_COUNT]):
            module.requires_grad_(False)
        self._synsets = to_tensor(inventory.senses["synset"])
        words, glosses = (normalize_rows(v - v.mean(0)) for v in gloss_vectors.swapaxes(0, 1))
        self._words = torch.from_numpy(words).to(DEVICE)
        self._glosses = torch.from_numpy(stack_neighbours(inventory, glosses)).to(DEVICE)
        input_count, size = self._glosses.shape[1] + 1, words.shape[1]
        self.input_weights = nn.Parameter(torch.full((input_count, 1), 0.3))
        self.sense_network = nn.Sequential(
            nn.Flatten(), nn.Linear(input_count * size, HIDDEN_SIZE), nn.GELU()
        )
        self.sense_output = nn.Linear(HIDDEN_SIZE, size)
        self.word_output = nn.Linear(size, size)
        self.tag_output = nn.Linear(size, TAG_COUNT)
        self.synset_vectors = nn.Embedding(inventory.synset_count, size, sparse=True)
        for layer in (self.sense_output, self.word_output, self.synset_vectors):
            for parameter in layer.parameters():
                nn.init.zeros_(parameter)

    def encode_senses(self, senses: Tensor) -> Tensor:
        synsets = self._synsets[senses]
        inputs = torch.cat([self._words[senses, None], self._glosses[synsets]], 1)
        vectors = (inputs * self.input_weights).sum(1) + self.synset_vectors(synsets)
        return functional.normalize(vectors + self.sense_output(self.sense_network(inputs * 5)) / 5)

    def encode_targets(self, sentences: pl.DataFrame, targets: pl.DataFrame) -> Tensor:
        """Return the vectors of `targets`, whose `row` is an index into `sentences`."""
        ids = nn.utils.rnn.pad_sequence([*map(to_tensor, sentences["ids"])], batch_first=True)
        states = self.encoder(ids, attention_mask=ids > 0).last_hidden_state
        sums = states.cumsum(1)
        row, first, last = map(to_tensor, targets["row", "first", "last"])
        vectors: Tensor = (sums[row, last] - sums[row, first - 1]) / (last - first + 1)[:, None]
        return vectors

    def compute_sense_loss(self, vectors: Tensor, uses: pl.DataFrame, offsets: Tensor) -> Tensor:
        """Return the summed loss of `uses`. `offsets` has the log prior by source and sense."""
        candidates = self._inventory.list_candidates(uses)
        use, sense, is_gold = map(to_tensor, candidates["use", "sense", "is_gold"])
        senses, column = sense.unique(return_inverse=True)
        queries = functional.normalize(vectors + self.word_output(vectors))
        scores = COSINE_SCALE * queries @ self.encode_senses(senses).T
        logits = scores[use, column] + offsets[to_tensor(uses["source"])[use], sense]
        losses = compute_choice_losses(logits, use, is_gold, len(uses))
        is_other = torch.ones_like(scores, dtype=torch.bool).index_put((use, column), ~is_gold)
        is_synonym = self._synsets[to_tensor(uses["sense"]), None] == self._synsets[senses]
        gold_scores = scores.masked_fill(is_other & ~is_synonym, -1e4)
        losses = losses + NEGATIVES_WEIGHT * (scores.logsumexp(1) - gold_scores.logsumexp(1))
        return losses @ to_tensor(uses["weight"])

    def compute_tag_loss(self, vectors: Tensor, tokens: pl.DataFrame) -> Tensor:
        tags = to_tensor(tokens["tag"])
        losses = functional.cross_entropy(self.tag_output(vectors), tags, reduction="none")
        return losses @ to_tensor(tokens["weight"])


def stack_neighbours(inventory: Inventory, sense_vectors: Vectors) -> Vectors:
    """Return, per synset, the mean of its `sense_vectors` and those of its groups of neighbours."""
    senses = inventory.senses
    members = build_mean_matrix(
        senses["synset"], senses["sense"], inventory.synset_count, len(senses)
    )
    vectors = members @ sense_vectors
    return np.stack([vectors, *(matrix @ vectors for matrix in inventory.neighbours)], 1)


def fine_tune(model: BiEncoder, curriculum: Curriculum, checkpoint_path: Path) -> None:
    """Train `model` on `curriculum`. If `checkpoint_path` exists, resume from it."""
    model.to(DEVICE).train()
    head_parameters = [
        parameter
        for name, parameter in model.named_parameters()
        if not name.startswith(("encoder.", "synset_vectors."))
    ]
    encoder_parameters = [p for p in model.encoder.parameters() if p.requires_grad]
    groups = [
        {"params": encoder_parameters, "lr": ENCODER_LEARNING_RATE},
        {"params": head_parameters, "lr": HEAD_LEARNING_RATE},
    ]
    optimizers: list[torch.optim.Optimizer] = [
        torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True),
        torch.optim.SparseAdam(model.synset_vectors.parameters(), SYNSET_LEARNING_RATE, eps=1e-4),
    ]
    schedules = [create_schedule(optimizer, len(curriculum.steps)) for optimizer in optimizers]
    stateful: list[Any] = [model, *optimizers, *schedules]
    if checkpoint_path.exists():
        for item, state in zip(stateful, torch.load(checkpoint_path, DEVICE), strict=True):
            item.load_state_dict(state)
    offsets, losses = torch.from_numpy(curriculum.log_counts).to(DEVICE), []
    for batches in track_progress(curriculum.steps[schedules[0].last_epoch :], "Fine-tuning"):
        loss = _compute_step_loss(model, curriculum, batches, offsets)
        loss.backward()
        nn.utils.clip_grad_norm_([*encoder_parameters, *head_parameters], 1)
        for optimizer, schedule in zip(optimizers, schedules, strict=True):
            optimizer.step()
            optimizer.zero_grad()
            schedule.step()
        losses.append(loss.item())
        step = schedules[0].last_epoch
        if step % CHECKPOINT_INTERVAL == 0 or step == len(curriculum.steps):
            log_info(f"Step {step:,}: loss {np.mean(losses[-CHECKPOINT_INTERVAL:]):.3f}.")
            with write_atomically(checkpoint_path) as path:
                torch.save([item.state_dict() for item in stateful], path)


def _compute_step_loss(
    model: BiEncoder, curriculum: Curriculum, batches: list[pl.DataFrame], offsets: Tensor
) -> Tensor:
    vectors, frames = [], []
    for batch in batches:
        rows = curriculum.sentences["sentence"].search_sorted(batch["sentence"])
        frames.append(batch.with_row_index("row").join(curriculum.targets, "sentence"))
        vectors.append(model.encode_targets(curriculum.sentences[rows], frames[-1]))
    targets, target_vectors = pl.concat(frames), torch.cat(vectors)
    is_use = targets["sense"].is_not_null()
    mask, loss = to_tensor(is_use), torch.zeros((), device=DEVICE)
    if is_use.any():
        loss += model.compute_sense_loss(target_vectors[mask], targets.filter(is_use), offsets)
    if not is_use.all():
        loss += model.compute_tag_loss(target_vectors[~mask], targets.filter(~is_use))
    return loss / SUBWORDS_PER_BATCH
