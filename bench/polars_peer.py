"""A lower bound for `score`: join a clean table to precomputed measures."""

import sys

import polars as pl

input_file, measures_file, output_file = sys.argv[1:]
is_xlsx = input_file.endswith(".xlsx")
table = pl.read_excel(input_file) if is_xlsx else pl.read_csv(input_file, infer_schema=False)
lemma = pl.col("word").str.strip_chars().str.to_lowercase().str.replace_all(" ", "_")
scored = table.with_columns(lemma=lemma).join(
    pl.read_parquet(measures_file), "lemma", "left", maintain_order="left"
)
(scored.write_excel if is_xlsx else scored.write_csv)(output_file)
