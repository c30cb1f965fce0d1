"""The senses as a table of indexes, and the candidates of each use."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from polysemy.database.sql import Connection

SENSES_SQL = """
    select sense_key, lemma, pos, synset_id, cluster, is_name, lexname, coalesce(n, 0) as n
    from homonym_clusters inner join synsets using (synset_id, pos)
    left join (select sense_key, n from sense_counts where source = 'general') using (sense_key)
"""
# The groups of relations whose targets are averaged. The last has all other relations.
RELATION_GROUPS = (("hypernym", "instance_hypernym", "similar_to"), ("hyponym",), ())


@dataclass(frozen=True)
class Inventory:
    """`senses` is sorted by key, and has the indexes `sense`, `word`, `synset` and `meaning`.

    A word is a lemma in one part of speech, and a sense has a `share` of it in general English.
    Each of `neighbours` is a synset × synset matrix that
    averages over one of RELATION_GROUPS.
    """

    senses: pl.DataFrame
    neighbours: list[csr_array[np.float32]]

    @property
    def synset_count(self) -> int:
        return self.senses["synset"].n_unique()

    def index_uses(self, uses: pl.DataFrame) -> pl.DataFrame:
        """Return the `uses` of listed senses, with the list `gold` in place of `sense_keys`.

        The first of those gives the use its `sense` and `word`.
        """
        indexes = (
            uses.select(sense_key="sense_keys", row=pl.int_range(pl.len()))
            .explode("sense_key")
            .join(self.senses, "sense_key", maintain_order="left")
            .group_by("row", maintain_order=True)
            .agg(pl.col("sense", "word").first(), gold="sense")
        )
        return uses[indexes["row"]].drop("sense_keys").hstack(indexes.drop("row"))

    def list_candidates(self, uses: pl.DataFrame) -> pl.DataFrame:
        """Return a row for each `use` and each `sense` of its gold words, and if it `is_gold`."""
        gold = uses.select(sense="gold", use=pl.int_range(pl.len())).explode("sense")
        words = gold.select("use", word=self.senses["word"].gather(gold["sense"]))
        return (
            words.unique(maintain_order=True)
            .join(self.senses.select("word", "sense"), "word", maintain_order="left_right")
            .join(gold.with_columns(is_gold=True), ["use", "sense"], "left", maintain_order="left")
            .with_columns(pl.col("is_gold").fill_null(False))
        )


def load_inventory(connection: Connection) -> Inventory:
    """Return the senses of the database at `connection`."""
    senses: pl.DataFrame = connection.sql(SENSES_SQL).pl().sort("sense_key")
    keys = {
        "word": pl.concat_str("lemma", "pos", separator=" "),
        "synset": pl.col("synset_id"),
        "meaning": pl.col("cluster"),
        "category": pl.col("lexname").fill_null(""),
    }
    senses = senses.with_columns(
        sense=pl.int_range(pl.len()),
        **{name: key.rank("dense").cast(pl.Int64) - 1 for name, key in keys.items()},
    ).with_columns(
        sense_count=pl.len().over("word"),
        lemma_count=pl.col("n").sum().over("lemma"),
        share=((pl.col("n") + 1e-9) / (pl.col("n") + 1e-9).sum()).over("word"),
    )
    synsets = senses.select("synset_id", "synset").unique()
    links = (
        connection.sql("select distinct source_id, target_id, relation from relations")
        .pl()
        .join(synsets.select(source_id="synset_id", source="synset"), "source_id")
        .join(synsets.select(target_id="synset_id", target="synset"), "target_id")
        .sort("source", "target")
    )
    neighbours = []
    for relations in RELATION_GROUPS:
        is_in_group = pl.col("relation").is_in(relations) if relations else pl.lit(True)
        group, links = links.filter(is_in_group), links.filter(~is_in_group)
        neighbours.append(build_mean_matrix(group["source"], group["target"], len(synsets)))
    return Inventory(senses, neighbours)


def build_mean_matrix(
    rows: pl.Series, columns: pl.Series, row_count: int, column_count: int | None = None
) -> csr_array[np.float32]:
    """Return a matrix that has equal weights at (`rows`, `columns`), which sum to 1 in a row."""
    row_indexes = rows.to_numpy()
    weights = 1 / np.bincount(row_indexes)[row_indexes].astype(np.float32)
    shape = row_count, row_count if column_count is None else column_count
    return csr_array((weights, (row_indexes, columns.to_numpy())), shape=shape)
