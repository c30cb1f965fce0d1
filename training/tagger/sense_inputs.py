"""What is known of each sense: its gloss, its neighbours, and the mean vectors of its uses."""

from dataclasses import dataclass

import numpy as np
import polars as pl
import torch
from scipy.sparse import csr_array
from torch import Tensor

from polysemy.tagger.runtime import Vectors, normalize_rows
from polysemy.training.tagger.encoding import USE_SOURCES, EncodedUses
from polysemy.training.tagger.inventory import Inventory, build_mean_matrix
from polysemy.training.tagger.tensors import DEVICE


@dataclass(frozen=True)
class UseMeans:
    """The means of some uses, by sense and source."""

    counts: Tensor  # sense × source
    _rows: Tensor  # sense × source: an index into `_vectors`, whose first row is zeros
    _vectors: Tensor

    def get_vectors(self, senses: Tensor) -> Tensor:
        """Return a tensor of the shape sense × source × (word, sentence) × dimension."""
        return self._vectors[self._rows[senses]]


class TrainingUses:
    """All uses, with the indexes of `Inventory.index_uses`, and their centred vectors."""

    def __init__(self, inventory: Inventory, encoded: EncodedUses) -> None:
        self.inventory = inventory
        self.uses = inventory.index_uses(encoded.uses.with_row_index("row"))
        self.vectors = encoded.vectors
        self.centre = self.vectors[::10, :2].mean(0, dtype=np.float32)
        self._flat_vectors = self.vectors[:, :2].reshape(len(self.vectors), -1).astype(np.float32)

    def get_inputs(self, uses: pl.DataFrame) -> Tensor:
        """Return a tensor of the shape use × (word, sentence, topic) × dimension."""
        return torch.from_numpy(self.vectors[uses["row"].to_numpy()]).to(DEVICE).float()

    def compute_means(self, uses: pl.DataFrame) -> UseMeans:
        """Return the means of those of `uses` that have one correct sense."""
        uses = uses.filter(pl.col("gold").list.len() == 1)
        shape = len(self.inventory.senses), len(USE_SOURCES)
        cells = np.ravel_multi_index((uses["sense"].to_numpy(), uses["source"].to_numpy()), shape)
        used_cells, groups = np.unique(cells, return_inverse=True)
        matrix = build_mean_matrix(
            pl.Series(groups + 1), uses["row"], len(used_cells) + 1, len(self.vectors)
        )
        rows = np.zeros(shape, np.int64)
        rows.flat[used_cells] = np.arange(len(used_cells)) + 1
        counts = np.bincount(cells, minlength=rows.size).reshape(shape).astype(np.float32)
        vectors = (matrix @ self._flat_vectors).reshape(-1, *self.centre.shape)
        return UseMeans(*(torch.from_numpy(a).to(DEVICE) for a in (counts, rows, vectors)))

    def compute_related_vectors(self, headwords: Vectors) -> Vectors:
        """Return, per sense, the mean word vector of its synonyms and of each group of neighbours.

        A sense's word vector is the mean of its uses in training, and of its row of `headwords`.
        """
        senses, uses = self.inventory.senses, self.uses.filter(pl.col("fold") > 0)
        matrix = build_mean_matrix(uses["sense"], uses["row"], len(senses), len(self.vectors))
        is_used = (np.diff(matrix.indptr) > 0)[:, None]
        means = (matrix @ self._flat_vectors)[:, : headwords.shape[1]] - is_used * self.centre[0]
        vectors = normalize_rows(2 * normalize_rows(means) + headwords)
        synsets = senses["synset"].to_numpy()
        members = csr_array((np.ones(len(senses), np.float32), (synsets, np.arange(len(senses)))))
        sums = members @ vectors
        neighbours = [(m @ normalize_rows(sums))[synsets] for m in self.inventory.neighbours]
        synonyms = (sums[synsets] - vectors) / np.sqrt(members.sum(axis=1)[synsets, None])
        return np.stack([synonyms, *neighbours], 1)
