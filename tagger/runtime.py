"""Load ONNX models."""

import os
import platform
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt

from polysemy.errors import PolysemyError

Vectors = npt.NDArray[np.float32]
SLOWER_FUSIONS = ["SkipLayerNormFusion"]  # on a CPU, than the operators that it replaces


class OnnxModel:
    """A model that runs on the calling thread. Several threads may call it at once."""

    def __init__(self, path: Path) -> None:
        # Otherwise onnxruntime sends telemetry as soon as it is imported.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        try:
            import onnxruntime
        except ModuleNotFoundError as error:
            raise PolysemyError(
                "The tagger needs onnxruntime, which is not installed for Python "
                f"{platform.python_version()}. Run `pip install onnxruntime`. If it has no build "
                "for this version, install polysemy on Python 3.14, as `make` does."
            ) from error
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        try:
            self._session = onnxruntime.InferenceSession(
                path, options, ["CPUExecutionProvider"], disabled_optimizers=SLOWER_FUSIONS
            )
        except Exception as error:  # onnxruntime's errors have no narrower base class
            raise PolysemyError(f"{path} is not a valid ONNX model: {error}") from error

    def __call__(self, **inputs: npt.NDArray[Any]) -> Vectors:
        """Return the model's first output."""
        output: Vectors = self._session.run(None, inputs)[0]
        return output


def normalize_rows(vectors: Vectors) -> Vectors:
    """Return `vectors` scaled to length 1. A row of zeros is unchanged."""
    unit_vectors: Vectors = vectors / np.sqrt(np.vecdot(vectors, vectors) + 1e-12)[..., None]
    return unit_vectors
