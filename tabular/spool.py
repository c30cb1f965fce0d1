"""Buffer batches of rows on disk, and write them as one output."""

from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

import polars as pl

from polysemy.database.connection import connect_in_memory
from polysemy.database.frames import save_parquet
from polysemy.tabular.write import Destination, stage_rows


class Spool:
    """Keeps the latest batch in memory, and earlier ones as Parquet files in `directory`."""

    def __init__(self, directory: Path) -> None:
        self._directory = directory
        self._files: list[str] = []
        self._pending_batch: pl.DataFrame | None = None

    def add_batch(self, rows: pl.DataFrame) -> None:
        """Append a batch of `rows`."""
        self._flush_batch()
        self._pending_batch = rows

    def stage_output(
        self, destination: Destination, *, parse_numeric_strings: bool = False
    ) -> AbstractContextManager[None]:
        """Return `stage_rows` for all batches. A single batch is never written to `directory`."""
        if self._files:
            self._flush_batch()
            return stage_rows(connect_in_memory().read_parquet(self._files), destination)
        if self._pending_batch is None:
            return nullcontext()
        return stage_rows(
            self._pending_batch, destination, parse_numeric_strings=parse_numeric_strings
        )

    def _flush_batch(self) -> None:
        if self._pending_batch is not None:
            self._files.append(str(self._directory / f"rows-{len(self._files)}.parquet"))
            save_parquet(self._pending_batch, Path(self._files[-1]))
        self._pending_batch = None
