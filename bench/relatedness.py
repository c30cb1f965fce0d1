"""Measure `relate` on RAW-C and DWUG, and the graded change that it and `compare` give."""

import shutil
import tempfile
from pathlib import Path

import polars as pl

import polysemy
from polysemy.tabular.read import Layout
from polysemy.tagger.batches import load_tagger
from polysemy.training.relatedness import fit_relatedness, read_rated_pairs

GOLD_FILES = ("raw-c/pairs.tsv", "dwug/uses.tsv", "dwug/pairs.tsv", "dwug/words.tsv")


def build_rated_tables(raw_c, uses, judgments):
    """Return the tables for `fit-relate`. DWUG's also has the unrated pairs across periods."""
    first, second = (
        uses.select(
            "word",
            pl.col("identifier", "period", "start").name.suffix(number),
            pl.col("context").alias(f"sentence{number}"),
        )
        for number in "12"
    )
    keys = ["word", "identifier1", "identifier2"]
    rated = judgments.join(first, keys[:2]).join(second, keys[::2])
    swapped = judgments.rename({"identifier1": "identifier2", "identifier2": "identifier1"})
    unrated = (
        first.filter(period1=1)
        .join(second.filter(period2=2), "word")
        .join(pl.concat([judgments[keys], swapped[keys]]), keys, "anti")
    )
    return {
        "raw-c": raw_c.rename({"mean_relatedness": "rating"}),
        "dwug": pl.concat([rated, unrated], how="diagonal").rename({"mean_judgment": "rating"}),
    }


def compute_divergences(uses, db, directory):
    """Return `compare`'s divergence of each word. A sentence counts only for its own target."""
    copy = shutil.copy(db, directory)
    polysemy.tag(uses, column="context", target="word", store="dwug", by="period", db=copy)
    return polysemy.compare("dwug", db=copy).select("divergence", word="lemma")


def measure_relatedness(gold, db):
    raw_c, uses, judgments, words = (pl.read_csv(gold / x, separator="\t") for x in GOLD_FILES)
    tables = build_rated_tables(raw_c, uses, judgments)
    with tempfile.TemporaryDirectory() as directory, polysemy.connect(db) as connection:
        pairs = {}
        for name, table in tables.items():
            table.write_parquet(path := Path(directory, f"{name}.parquet"))
            pairs[name] = read_rated_pairs(path, Layout())
        fit = fit_relatedness(load_tagger(connection), pairs)
        print(fit.metrics, fit.weights.write_csv(separator="\t"), sep="\n", flush=True)
        divergences = compute_divergences(uses, db, directory)
    baseline = raw_c.select(pl.corr("distance_bert", "mean_relatedness", method="spearman")).item()
    print(f"RAW-C's own BERT distances: {-baseline:.3f}")
    is_cross_period = tables["dwug"]["period1"] != tables["dwug"]["period2"]
    distance, is_rated = 1 - pl.col("relatedness"), pl.col("rating").is_not_null()
    changes = (
        fit.predictions.filter(table="dwug")
        .filter(is_cross_period)
        .group_by("word")
        .agg(
            all_pairs=distance.mean(),
            rated_pairs=distance.filter(is_rated).mean(),
            ratings=-pl.col("rating").mean(),
        )
        .join(divergences, "word")
        .join(words, "word")
    )
    print(f"Graded change of {len(changes)} words, Spearman")
    measures = ("all_pairs", "rated_pairs", "divergence", "ratings")
    print(changes.select(pl.corr(x, "change_graded", method="spearman").round(3) for x in measures))
