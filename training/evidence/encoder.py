"""The sentence encoder for the evidence. Vectors are cached, so an interrupted run can resume."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import polars as pl

from polysemy.database.atomic import write_atomically
from polysemy.database.frames import save_parquet
from polysemy.errors import PolysemyError
from polysemy.formatting import format_count
from polysemy.progress import track_progress
from polysemy.stats.ranks import Floats

REPOSITORY = "sentence-transformers/all-mpnet-base-v2"
REVISION = "e8c3b32edf5434bc2275fc9bab85f82640a19130"
WEIGHTS_CHECKSUM = "78c0197b6159d92658e319bc1d72e4c73a9a03dd03815e70e555c5ef05615658"  # SHA-256
LICENCE = "Apache 2.0"
CITATION = "Sentence Transformers (Reimers & Gurevych 2019), on MPNet (Song et al. 2020)."
MAX_TOKENS = 64
BATCH_SIZE = 64
TEXTS_PER_SHARD = 64 * BATCH_SIZE


class SentenceEncoder:
    """all-mpnet-base-v2 in bfloat16, with a cache of Parquet shards in `cache_directory`."""

    def __init__(self, cache_directory: Path) -> None:
        try:
            from sentence_transformers import SentenceTransformer

            self._model = SentenceTransformer(
                REPOSITORY, revision=REVISION, device="cpu", model_kwargs={"dtype": "bfloat16"}
            )
        except ImportError as error:
            raise PolysemyError(
                "This requires sentence-transformers. Run `make evidence`, which installs it."
            ) from error
        except OSError as error:
            raise PolysemyError(
                f"Could not download {REPOSITORY} from huggingface.co. Without a network, copy "
                f"revision {REVISION} into the Hugging Face cache, which HF_HOME names."
            ) from error
        self._model.max_seq_length = MAX_TOKENS
        self._cache_directory = cache_directory / REVISION
        self._cache_directory.mkdir(parents=True, exist_ok=True)

    def __call__(self, texts: Sequence[str]) -> Floats:
        """Return one unit vector for each of `texts`."""
        cached_texts = {
            text for shard in self._list_shards() for text in pl.read_parquet(shard)["text"]
        }
        # Sorting by length minimizes the padding within a shard.
        missing_texts = sorted({*texts} - cached_texts, key=lambda text: (len(text), text))
        description = f"Encoding {format_count(len(missing_texts), 'text')}"
        for start in track_progress(range(0, len(missing_texts), TEXTS_PER_SHARD), description):
            self._write_shard(missing_texts[start : start + TEXTS_PER_SHARD])
        cache = pl.concat(map(pl.read_parquet, self._list_shards())).unique("text", keep="first")
        rows = pl.DataFrame({"text": texts}).join(cache, "text", maintain_order="left")
        return rows["vector"].to_numpy()

    def _list_shards(self) -> list[Path]:
        return sorted(self._cache_directory.glob("*.parquet"))

    def _write_shard(self, texts: list[str]) -> None:
        vectors = self._model.encode(texts, batch_size=BATCH_SIZE, show_progress_bar=False)
        # The model normalizes in bfloat16, which leaves norms up to 0.2% away from 1.
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        name = hashlib.sha256("\n".join(texts).encode()).hexdigest()[:16]
        with write_atomically(self._cache_directory / f"{name}.parquet") as temporary_path:
            save_parquet(pl.DataFrame({"text": texts, "vector": vectors}), temporary_path)
