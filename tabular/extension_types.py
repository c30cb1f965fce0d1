"""Convert the Arrow extension types that pandas leaves in a Parquet file or a polars frame."""

import json

import polars as pl

from polysemy.errors import PolysemyError

BRACKETS = {"right": "(]", "left": "[)", "both": "[]", "neither": "()"}


def convert_extension_columns(frame: pl.DataFrame, table_name: str) -> pl.DataFrame:
    """Format intervals as text. Raise for periods, which are stored as ordinals."""
    for name, dtype in frame.schema.items():
        if not isinstance(dtype, pl.BaseExtension):
            continue
        if dtype.ext_name() == "pandas.period":
            raise PolysemyError(
                f"`{name}` of {table_name} has the pandas dtype period, which only pandas can "
                "decode. Convert it with .astype(str), or pass the pandas frame itself."
            )
        if dtype.ext_name() == "pandas.interval":
            opening, closing = [*BRACKETS[json.loads(dtype.ext_metadata() or "")["closed"]]]
            left, right = frame[name].ext.storage().struct.unnest().cast(pl.String)
            frame = frame.with_columns((opening + left + ", " + right + closing).alias(name))
    return frame
