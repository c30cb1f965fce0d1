"""Estimate a corpus's sense counts, correcting for the tagger's prior, which comes from SemCor.

The prior is re-estimated by expectation maximization (Saerens, Latinne & Decaestecker 2002):

    share(s) = (n(s) + PRIOR_STRENGTH * prior(s)) / (n(word) + PRIOR_STRENGTH)
    p'(s | token) ∝ p(s | token) * share(s) / prior(s)
    n(s) = sum of p'(s | token) over the tokens

where s is a sense, and a word is a lemma in one part of speech.
"""

from pathlib import Path

import polars as pl

from polysemy.database.frames import save_parquet
from polysemy.tagger.model import CANDIDATE_KEY, WORD_KEY

EM_ITERATIONS = 4
PRIOR_STRENGTH = 5  # the pseudocount of the tagger's prior, per word
MIN_COUNT = 0.005


class SenseCounter:
    """Accumulates sense probabilities. They spill to `spill_directory`, to bound memory use."""

    def __init__(self, spill_directory: Path) -> None:
        self._spill_directory = spill_directory
        self._spill_files: list[Path] = []
        self._counts = pl.DataFrame(
            schema=dict.fromkeys(("sense_key", *WORD_KEY), pl.String)
            | dict.fromkeys(("prior", "n"), pl.Float64)
        )

    def add_batch(self, senses: pl.DataFrame) -> None:
        """Add `senses`, the `candidates` of a tagging result."""
        self._counts = (
            pl.concat([self._counts, senses.select("sense_key", *WORD_KEY, "prior", n="p")])
            .group_by("sense_key")
            .agg(pl.col(*WORD_KEY, "prior").first(), pl.col("n").sum())
        )
        path = self._spill_directory / f"candidates-{len(self._spill_files)}.parquet"
        ambiguous_senses = senses.filter(pl.col("prior") < 1)
        candidate = pl.struct(CANDIDATE_KEY).rle_id()
        save_parquet(ambiguous_senses.select("sense_key", "p", candidate=candidate), path)
        self._spill_files.append(path)

    def estimate_counts(self, iterations: int = EM_ITERATIONS) -> pl.DataFrame:
        """Return the expected count `n` of each `sense_key`, after `iterations` EM steps."""
        counts, n, prior = self._counts, pl.col("n"), pl.col("prior")
        share = (n + PRIOR_STRENGTH * prior) / (n.sum().over(WORD_KEY) + PRIOR_STRENGTH)
        for _ in range(iterations):
            prior_ratios = counts.select("sense_key", ratio=share / prior)
            counts = counts.update(self._compute_expected_counts(prior_ratios), "sense_key")
        return counts.filter(n >= MIN_COUNT).select("sense_key", n.round(2)).sort("sense_key")

    def _compute_expected_counts(self, prior_ratios: pl.DataFrame) -> pl.DataFrame:
        """The E step. Each lemma candidate's probability is redistributed among its senses."""
        odds = pl.col("p") * pl.col("ratio")
        posterior = odds * (pl.col("p").sum() / odds.sum()).over("candidate")
        counts = prior_ratios.select("sense_key", n="ratio").clear()
        for path in self._spill_files:
            senses = pl.read_parquet(path, glob=False).join(prior_ratios, "sense_key")
            batch_counts = senses.select("sense_key", n=posterior)
            counts = pl.concat([counts, batch_counts]).group_by("sense_key").sum()
        return counts
