"""Score each system's predictions against the labels."""

from collections.abc import Mapping, Sequence

import polars as pl

from polysemy.stats.bootstrap import bootstrap_mean
from polysemy.studies.attachment.cases import Case

COLUMNS = ["system", "n", "accuracy", "low", "high", "n_no_of", "no_of", "no_of_low", "no_of_high"]


def summarize_accuracy(
    cases: Sequence[Case], is_of: Sequence[bool], predictions: Mapping[str, Sequence[str]]
) -> pl.DataFrame:
    """Return one row per system of `predictions`, with its accuracy on the labelled `cases`.

    The `no_of` columns exclude the cases for which `is_of` is true.
    """
    labelled = pl.DataFrame(
        {"label": pl.Series([case.label for case in cases], dtype=pl.String), "is_of": is_of}
        | dict(predictions)
    ).drop_nulls("label")
    without_of = labelled.filter(~pl.col("is_of"))
    rows = [
        (system, *_compute_accuracy(labelled, system), *_compute_accuracy(without_of, system))
        for system in predictions
    ]
    return pl.DataFrame(rows, COLUMNS, orient="row")


def _compute_accuracy(cases: pl.DataFrame, system: str) -> tuple[float | None, ...]:
    """Return the case count, the accuracy of `system`, and the bounds of its interval."""
    is_correct = cases[system] == cases["label"]
    if is_correct.is_empty():
        return 0, None, None, None
    return len(is_correct), int(is_correct.sum()) / len(is_correct), *bootstrap_mean(is_correct)
