"""The options of the tagger's training. This module does not import PyTorch."""

from dataclasses import dataclass
from pathlib import Path

DEFAULT_SUBWORDS = 3_200_000


@dataclass(frozen=True)
class TrainingOptions:
    glosses: Path | None = None  # the Princeton Gloss Corpus, as JSON lines
    generated: Path | None = None  # an archive of example sentences
    treebank: Path | None = None  # CoNLL-U
    subwords: int = DEFAULT_SUBWORDS  # the length of fine-tuning
