"""Convert between polars frames, DuckDB relations and Parquet files."""

import io
from pathlib import Path
from typing import TYPE_CHECKING, Any

import duckdb

if TYPE_CHECKING:
    import polars as pl


def as_frame(relation: duckdb.DuckDBPyRelation) -> pl.DataFrame:
    """Return `relation` as a frame. Unlike `.pl()`, this avoids importing pyarrow (0.1 s)."""
    import polars as pl

    return pl.DataFrame(relation)


def as_duckdb_source(frame: pl.DataFrame) -> Any:
    """Return an object that DuckDB can scan. For primitive dtypes it avoids importing pyarrow."""
    return _ArrowStream(frame) if has_primitive_dtypes(frame) else frame


def has_primitive_dtypes(frame: pl.DataFrame) -> bool:
    """Return whether every column of `frame` is String, Int64, Float64 or Boolean."""
    import polars as pl

    return {*frame.dtypes} <= {pl.String, pl.Int64, pl.Float64, pl.Boolean}


class _ArrowStream:
    """Exposes only the Arrow C stream interface of a frame."""

    def __init__(self, frame: pl.DataFrame) -> None:
        self._frame = frame

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._frame.__arrow_c_stream__(requested_schema)


def save_parquet(frame: pl.DataFrame, path: Path, **options: Any) -> None:
    """Write `frame` to `path`. A full disk raises OSError, not a polars format error."""
    buffer = io.BytesIO()
    frame.write_parquet(buffer, **options)
    path.write_bytes(buffer.getbuffer())
