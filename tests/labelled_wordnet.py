"""Build the invented wordnet with invented label files."""

import shutil

import polars as pl
import pytest
import tiny

from polysemy import meanings
from polysemy.pipeline import options
from polysemy.pipeline.build import build_database


def build_labelled_database(directory, label_rows):
    data_directory = shutil.copytree(meanings.DATA_DIRECTORY, directory / "data")
    for name, rows in label_rows.items():
        path = data_directory / "labels" / f"{name}.tsv"
        header = path.read_text().partition("\n")[0]
        path.write_text("\n".join([header, *("\t".join(map(str, row)) for row in rows)]))
    sense_keys = [*map(tiny.get_sense_key, ("lamb.animal", "lamb.person", "crane.animal"))]
    counts = {"sense_key": sense_keys, "n": [10.0, 990.0, 2.0]}
    pl.DataFrame(counts).write_parquet(data_directory / meanings.COUNTS)
    wordnet = tiny.write_wordnet(directory / "wordnet")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(meanings, "DATA_DIRECTORY", data_directory)
        build_options = options.parse_options(str(wordnet), None, "supersenses", ["none"])
        build_database(directory / "labelled.duckdb", build_options)
    return directory / "labelled.duckdb"
