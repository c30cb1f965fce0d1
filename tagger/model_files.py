"""The files of a trained tagger, and the directory that has them."""

import os
from pathlib import Path

from polysemy.errors import Parameter, PolysemyError

PACKAGED_DIRECTORY = Path(__file__).with_name("data")
ENCODER = "encoder.onnx"
VOCABULARY = "vocabulary.txt"
CONTEXT_HEAD = "context-head.onnx"
GLOSS_HEAD = "gloss-head.onnx"
LEMMA_HEAD = "lemma-head.onnx"
SENSES = "senses.npy"
FORMS = "forms.parquet"
CALIBRATION = "calibration.json"
FILES = (ENCODER, VOCABULARY, CONTEXT_HEAD, GLOSS_HEAD, LEMMA_HEAD, SENSES, FORMS, CALIBRATION)


def resolve_model_directory(directory: Path | None = None) -> Path:
    """Return `directory`, or else that of `$POLYSEMY_MODEL`, or else the packaged one."""
    resolved = directory or Path(os.environ.get("POLYSEMY_MODEL") or PACKAGED_DIRECTORY)
    for name in FILES:
        if not (resolved / name).is_file():
            setting = t"{Parameter('model')}" if directory else t"POLYSEMY_MODEL"
            raise PolysemyError(
                t"{resolved} is not a trained tagger: it has no {name}. {setting} names a "
                t"directory that `polysemy retrain` wrote. Without it, the packaged model is used."
            )
    return resolved
