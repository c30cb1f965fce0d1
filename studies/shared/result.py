"""The return value of a study."""

from dataclasses import dataclass, field

import polars as pl


@dataclass(frozen=True)
class StudyResult:
    summary: pl.DataFrame  # printed to standard output
    rows: pl.DataFrame  # written to the output file
    remarks: list[str] = field(default_factory=list)  # logged
