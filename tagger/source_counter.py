"""Accumulate what `tag(store=...)` stores: the counts of each source, in total and per text."""

from collections.abc import Callable
from pathlib import Path

import polars as pl

from polysemy.database.frames import save_parquet
from polysemy.tagger.count_estimation import SenseCounter
from polysemy.tagger.count_storage import GROUP_SEPARATOR, UNLISTED, NewCounts
from polysemy.tagger.text_groups import TextGroups

# A less probable sense of a token is dropped, which bounds the size of `text_counts`. The threshold
# applies to tokens, since one for whole texts would make the shares depend on their length.
MIN_TOKEN_PROBABILITY = 0.02


class SourceCounter:
    """Counts tagged batches under the source `name`, or with `groups` under `name:GROUP`.

    With `split`, each run of that many sentences counts as a separate text. `check_name` is called
    once with each source's name. Batches spill to `spill_directory`, to bound memory use.
    """

    def __init__(
        self,
        name: str,
        spill_directory: Path,
        groups: TextGroups | None = None,
        split: int | None = None,
        check_name: Callable[[str], object] = lambda _: None,
    ) -> None:
        self._name, self._groups, self._split = name, groups, split
        self._spill_directory, self._check_name = spill_directory, check_name
        self._counters: dict[str, SenseCounter] = {}
        self._text_ids: dict[tuple[object, ...], int] = {}
        self._text_files: list[Path] = []

    def add_batch(self, candidates: pl.DataFrame) -> None:
        """Add the `candidates` of a tagging result."""
        if candidates.is_empty():
            return
        source = pl.lit(self._name)
        if self._groups:
            source += GROUP_SEPARATOR + pl.lit(self._groups.get_groups(candidates["text"]))
        candidates = candidates.with_columns(source=source).drop_nulls("source")
        for (name,), senses in candidates.partition_by("source", as_dict=True).items():
            self._get_counter(name).add_batch(senses)
        self._text_files.append(self._spill_directory / f"texts-{len(self._text_files)}.parquet")
        save_parquet(count_by_text(self._add_text_ids(candidates)), self._text_files[-1])

    def estimate_counts(self) -> NewCounts:
        """Return the counts of all batches. They are valid while `spill_directory` exists."""
        totals = {name: self._counters[name].estimate_counts() for name in sorted(self._counters)}
        return NewCounts(totals, self._text_files)

    def _get_counter(self, name: str) -> SenseCounter:
        if name not in self._counters:
            self._check_name(name)
            directory = self._spill_directory / f"source-{len(self._counters)}"
            directory.mkdir()
            self._counters[name] = SenseCounter(directory)
        return self._counters[name]

    def _add_text_ids(self, candidates: pl.DataFrame) -> pl.DataFrame:
        segment = (pl.col("sentence") - 1) // self._split if self._split else pl.lit(0)
        candidates = candidates.with_columns(segment=segment)
        # A CoNLL-U file may have several documents.
        keys = [name for name in ("text", "document", "segment") if name in candidates.columns]
        texts = candidates.select(keys).unique(maintain_order=True)
        ids = [self._text_ids.setdefault(key, len(self._text_ids) + 1) for key in texts.iter_rows()]
        texts = texts.with_columns(text_id=pl.Series(ids, dtype=pl.Int32))
        return candidates.join(texts, keys, maintain_order="left")


def count_by_text(candidates: pl.DataFrame) -> pl.DataFrame:
    """Return the expected count `n` of each sense in each text.

    A token gives `p_unlisted` of its weight to the sense UNLISTED, and the rest to its senses.
    """
    keys, n, p = ["source", "text_id", "lemma"], pl.col("n"), pl.col("p").cast(pl.Float64)
    candidates = candidates.with_columns(
        token=pl.struct("text_id", "sentence", "first", "lemma").rank("dense"),
        p_unlisted=pl.col("p_unlisted").cast(pl.Float64),
    )
    listed = candidates.select("token", *keys, "sense_key", n=p * (1 - pl.col("p_unlisted")))
    unlisted = candidates.group_by("token", *keys, maintain_order=True).agg(
        sense_key=pl.lit(UNLISTED), n=(p * pl.col("p_unlisted")).sum()
    )
    return (
        pl.concat([listed, unlisted])
        .with_columns(total=n.sum().over("token"), maximum=n.max().over("token"))
        .filter(n >= pl.min_horizontal(MIN_TOKEN_PROBABILITY * pl.col("total"), "maximum"), n > 0)
        .with_columns(n * pl.col("total") / n.sum().over("token"))
        .group_by(*keys, "sense_key")
        .agg(n.sum())
    )
