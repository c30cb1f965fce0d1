"""Fill the tables of links, word probabilities and patterns."""

import hashlib
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import polars as pl

from polysemy import meanings
from polysemy.database.connection import open_parallel_cursor
from polysemy.database.sql import Connection, Row, read_sql_file
from polysemy.meanings import homonymy, links, models
from polysemy.meanings.patterns import mining

LABELS_CITATION = (
    "Model-labelled: a language model grouped, linked and described the senses of WordNet 3.0, "
    "without seeing people's labels of those words."
)
WEIGHTS_CITATION = (
    "Fitted on labels from ChainNet 1.0 (Maudslay, Teufel, Bond & Pustejovsky 2024), Sapienza "
    "University's homonym clusters (see Proietti et al. 2024) and eDom (Armstrong, Tokowicz & "
    "Plaut 2012)."
)


def store_meanings(
    connection: Connection, *, is_english: bool, weight_paths: Sequence[Path] = ()
) -> list[Row]:
    """Fill the tables, and return the rows to add to `sources`.

    Unless the lexicon `is_english`, only the patterns are stored. The models in `weight_paths`
    replace the shipped ones.
    """
    connection.execute(read_sql_file("meanings/ancestry"))
    if is_english:
        _store_links(connection, models.load_weights(weight_paths))
    mining.store_patterns(connection, has_links=is_english)
    return _list_sources(connection, weight_paths) if is_english else []


def _store_links(connection: Connection, weights: models.Weights) -> None:
    """Most of these queries use one core, so the tables of words are filled by a second thread."""
    with open_parallel_cursor(connection) as cursor, ThreadPoolExecutor(1) as executor:
        markers = executor.submit(_store_markers, cursor)
        pairs = links.predict_links(connection, links.compute_pair_evidence(connection), weights)
        markers.result()
        words = executor.submit(_store_word_probabilities, cursor, pairs, weights)
        noun_pairs = links.compute_noun_pair_evidence(connection, pairs)
        tree_links = links.predict_tree_links(pairs, noun_pairs, weights)
        sense_keys = connection.sql("select lemma, sense_key from ambiguous_senses").pl()
        origins = _read_shipped_table("origins")
        tables = {
            "sense_links": tree_links.select(connection.table("sense_links").columns),
            "link_weights": models.to_frame(weights),
            "sense_origins": origins.join(sense_keys, "sense_key", maintain_order="left"),
        }
        for name, rows in tables.items():
            _insert_rows(connection, name, rows)
        words.result()


def _store_markers(connection: Connection) -> None:
    _insert_rows(connection, "homographs", _read_shipped_table("homographs"))
    connection.execute(f"insert into offensive_synsets {read_sql_file('meanings/offensive')}")


def _store_word_probabilities(
    connection: Connection, pairs: pl.DataFrame, weights: models.Weights
) -> None:
    word_evidence = homonymy.compute_word_evidence(connection, pairs)
    probabilities = homonymy.predict_word_probabilities(word_evidence, weights)
    _insert_rows(connection, "word_probabilities", probabilities)


def _insert_rows(connection: Connection, table_name: str, rows: pl.DataFrame) -> None:
    connection.register("new_rows", rows)
    connection.execute(f"insert into {table_name} by name from new_rows")


def _read_shipped_table(name: str) -> pl.DataFrame:
    return pl.read_parquet(meanings.DATA_DIRECTORY / f"{name}.parquet", glob=False)


def _list_sources(connection: Connection, weight_paths: Sequence[Path]) -> list[Row]:
    paths = (meanings.DATA_DIRECTORY / name for name in ("sources.tsv", meanings.COUNTS_SOURCES))
    credits = pl.concat(pl.read_csv(path, separator="\t", infer_schema=False) for path in paths)
    rows = credits.rows()
    if len(connection.table("sense_labels")):
        checksum = _hash_files([*map(meanings.get_label_path, meanings.LABEL_FILES)])
        rows.append(("labels", "Model-labelled senses", None, checksum, "MIT", LABELS_CITATION))
    checksum = _hash_files(models.list_weight_files())
    rows.append(("weights", "Model weights", None, checksum, "MIT", WEIGHTS_CITATION))
    rows += [("weights", path.name, None, _hash_files([path]), None, None) for path in weight_paths]
    return [dict(zip(credits.columns, row, strict=True)) for row in rows]


def _hash_files(paths: Sequence[Path]) -> str:
    return hashlib.sha256(b"".join(map(Path.read_bytes, paths))).hexdigest()
