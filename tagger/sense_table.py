"""The table of sense vectors: a memory-mapped array, sorted by a hash of the sense key."""

from collections.abc import Iterable
from hashlib import blake2b
from pathlib import Path
from typing import NamedTuple

import numpy as np
import numpy.typing as npt

from polysemy.tagger.runtime import Vectors

# The step that minimizes the squared error of 16 uniform levels on a normal variable (Max 1960).
STEP_PER_STANDARD_DEVIATION = 0.335
CENTRE_LEVEL = 7.5


class SenseParameters(NamedTuple):
    """A sense's score is context · vector + bias. Its prior is among the senses of its word."""

    vectors: Vectors
    biases: Vectors
    log_priors: Vectors


class SenseTable:
    def __init__(self, path: Path) -> None:
        self._rows = np.asarray(np.load(path, mmap_mode="r"))
        self._hashes = self._rows["hash"].copy()

    def get_parameters(self, keys: Iterable[str]) -> tuple[SenseParameters, npt.NDArray[np.bool]]:
        """Return the parameters of the sense `keys`, and a mask of the keys that are missing."""
        hashes = _hash_keys(keys)
        rows = self._rows[self._hashes.searchsorted(hashes).clip(0, len(self._rows) - 1)]
        levels = np.hstack([rows["levels"] >> 4, rows["levels"] & 15])
        step, biases, log_priors = (
            rows[name].astype(np.float32) for name in ("step", "bias", "log_prior")
        )
        vectors = (levels - np.float32(CENTRE_LEVEL)) * step[:, None]
        return SenseParameters(vectors, biases, log_priors), rows["hash"] != hashes


def write_sense_table(path: Path, keys: Iterable[str], parameters: SenseParameters) -> None:
    """Write the `parameters` of the sense `keys` to `path`, with 4 bits per vector component."""
    vectors = parameters.vectors
    step = (STEP_PER_STANDARD_DEVIATION * np.sqrt((vectors**2).mean(1))).clip(1e-4)
    levels = (vectors / step[:, None] + CENTRE_LEVEL).round().clip(0, 15).astype(np.uint8)
    high, low = np.hsplit(levels, 2)
    fields = [("hash", "<u8"), ("step", "<f2"), ("bias", "<f2"), ("log_prior", "<f2")]
    rows = np.zeros(len(vectors), [*fields, ("levels", "u1", high.shape[1])])
    rows["hash"], rows["step"], rows["levels"] = _hash_keys(keys), step, high << 4 | low
    rows["bias"], rows["log_prior"] = parameters.biases, parameters.log_priors
    np.save(path, rows[rows["hash"].argsort()])


def _hash_keys(keys: Iterable[str]) -> npt.NDArray[np.uint64]:
    digests = b"".join(blake2b(key.encode(), digest_size=8).digest() for key in keys)
    return np.frombuffer(digests, "<u8")
