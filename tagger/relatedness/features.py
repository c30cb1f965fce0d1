"""The features of a pair of uses. All are symmetric, and none depends on the basis of the vectors.

With P(s | a) the distribution of use a over senses, and link(s, t) the relatedness of two senses:

    L(a, b) = Σ P(s | a) · P(t | b) · link(s, t)
    link_log_odds = log((L(a, b) + ε) / (1 - L(a, b) + ε))
    link_distance = (L(a, a) + L(b, b)) / 2 - L(a, b)

`p_same_sense` and `p_same_meaning` are L with an indicator for `link`. The distance of two vectors
is √(1 - cosine). Every distance is 0 for identical uses, however uncertain their tags are.
"""

from typing import Any

import numpy as np
import numpy.typing as npt
import polars as pl

from polysemy.database.frames import as_frame
from polysemy.database.sql import query_lemmas, read_sql_file
from polysemy.stats.ranks import Floats
from polysemy.tagger.model import TaggerModel
from polysemy.tagger.relatedness.pairs import SIDES
from polysemy.tagger.relatedness.uses import Uses
from polysemy.tagger.runtime import normalize_rows
from polysemy.tagger.sense_scoring import Indexes

VECTOR_FEATURES = ["word_distance", "context_distance"]
SENSE_FEATURES = [
    *VECTOR_FEATURES,
    *("link_log_odds", "link_distance", "p_same_meaning", "unlisted_distance"),
]
LINK_SMOOTHING = 0.02  # ε
CHUNK_PAIRS = 4096


def compute_features(tagger: TaggerModel, pairs: pl.DataFrame, uses: Uses) -> pl.DataFrame:
    """Return `p_same_sense` and the SENSE_FEATURES for each of `pairs`, from `encode_pairs`.

    All are null if a use was not found, and all but VECTOR_FEATURES if a use has no senses.
    """
    use_rows = uses.rows.select("use", "p_unlisted", row=pl.int_range(pl.len()))
    matched_pairs = pairs.select("word", "use_a", "use_b", pair=pl.int_range(pl.len()))
    for side in SIDES:
        matched_pairs = matched_pairs.join(
            use_rows.select(pl.all().name.suffix(f"_{side}")), f"use_{side}"
        )
    a, b = matched_pairs["row_a"].to_numpy(), matched_pairs["row_b"].to_numpy()
    matched_pairs = matched_pairs.with_columns(
        word_distance=_compute_distances(uses.word_vectors, a, b),
        context_distance=_compute_distances(uses.context_vectors, a, b),
        unlisted_distance=(pl.col("p_unlisted_a") - pl.col("p_unlisted_b")).abs(),
    )
    expectations = _compute_expectations(
        tagger, matched_pairs.drop_nulls("unlisted_distance"), uses.senses
    )
    link = pl.col("link").clip(0, 1)
    return (
        pairs.select(pair=pl.int_range(pl.len()))
        .join(
            matched_pairs.join(expectations, "pair", "left"), "pair", "left", maintain_order="left"
        )
        .with_columns(link_log_odds=((link + LINK_SMOOTHING) / (1 - link + LINK_SMOOTHING)).log())
        .select("p_same_sense", *SENSE_FEATURES)
    )


def _compute_distances(unit_vectors: npt.NDArray[Any], a: Indexes, b: Indexes) -> Floats:
    squares = np.vecdot(unit_vectors, unit_vectors).astype(float)  # 1, up to rounding errors
    cosines = _compute_dot_products(unit_vectors, unit_vectors, a, b) / np.sqrt(
        squares[a] * squares[b]
    )
    distances: Floats = np.sqrt((1 - cosines).clip(0))
    return distances


def _compute_dot_products(
    left: npt.NDArray[Any], right: npt.NDArray[Any], a: Indexes, b: Indexes
) -> Floats:
    """Return left[a[i]] · right[b[i]] for each i, computed in chunks."""
    products = np.empty(len(a))
    for start in range(0, len(a), CHUNK_PAIRS):
        chunk = slice(start, start + CHUNK_PAIRS)
        # Without these annotations, mypy takes minutes to resolve numpy's overloads.
        left_rows: Floats = left.take(a[chunk], axis=0)
        right_rows: Floats = right.take(b[chunk], axis=0)
        chunk_products = np.vecdot(left_rows, right_rows)
        products[chunk] = chunk_products
    return products


def _compute_expectations(
    tagger: TaggerModel, pairs: pl.DataFrame, use_senses: pl.DataFrame
) -> pl.DataFrame:
    """Return `pair`, `p_same_sense`, `p_same_meaning`, `link` and `link_distance` for `pairs`."""
    senses = tagger.lexicon.get_senses(use_senses["lemma"]).with_row_index("sense")
    kernels = _SenseKernels(tagger, senses)
    use_senses = use_senses.join(senses["sense_key", "sense"], "sense_key")
    senses_by_word = use_senses["word", "use", "sense", "p"].partition_by("word", as_dict=True)
    pair_ids, columns = [np.empty(0, np.int64)], [np.empty((4, 0))]
    for word, rows in pairs["word", "pair", "use_a", "use_b"].group_by("word"):
        entries = senses_by_word[word]
        use_ids, use_indexes = np.unique(entries["use"].to_numpy(), return_inverse=True)
        sense_ids, sense_indexes = np.unique(entries["sense"].to_numpy(), return_inverse=True)
        p = np.zeros((len(use_ids), len(sense_ids)))
        p[use_indexes, sense_indexes] = entries["p"].to_numpy()
        a, b = (use_ids.searchsorted(rows[f"use_{side}"].to_numpy()) for side in SIDES)
        same_meaning, links = (p @ kernel for kernel in kernels.get_matrices(sense_ids))
        link, self_links = _compute_dot_products(links, p, a, b), np.vecdot(links, p)
        pair_ids.append(rows["pair"].to_numpy())
        columns.append(
            np.array(
                [
                    _compute_dot_products(p, p, a, b),
                    _compute_dot_products(same_meaning, p, a, b),
                    link,
                    (self_links[a] + self_links[b]) / 2 - link,
                ]
            )
        )
    names = ["p_same_sense", "p_same_meaning", "link", "link_distance"]
    return pl.DataFrame(np.hstack(columns).T, names, orient="row").with_columns(
        pair=np.concatenate(pair_ids)
    )


class _SenseKernels:
    """The similarities between `senses`, which are identified by their row index `sense`."""

    def __init__(self, tagger: TaggerModel, senses: pl.DataFrame) -> None:
        self._clusters = senses["cluster"].rank("dense").to_numpy()
        self._vectors = normalize_rows(tagger.get_sense_parameters(senses).vectors)
        query, lemmas = read_sql_file("tagger/relatedness/links"), senses["lemma"].unique()
        with tagger.lexicon.lock:
            links = as_frame(query_lemmas(tagger.lexicon.connection, query, lemmas.to_list()))
        for side in SIDES:
            ids = senses.select("lemma", pl.col("synset_id").alias(f"synset_{side}"), "sense")
            links = links.join(ids.rename({"sense": side}), ["lemma", f"synset_{side}"])
        keys = self._build_keys(links["a"].to_numpy(), links["b"].to_numpy())
        order = keys.argsort()
        # The sentinel keeps every result of a binary search within the arrays.
        self._link_keys = np.append(keys[order], np.iinfo(np.int64).max)
        self._link_values = np.append(links["relatedness"].to_numpy()[order], 0)

    def get_matrices(self, senses: Indexes) -> tuple[npt.NDArray[np.bool], Floats]:
        """Return whether each two of `senses` are one meaning, and their link.

        The senses of two lemmas, such as *clog* and *clogged*, have no row in `sense_links`.
        Their link is the cosine of their vectors, or 0 if that is negative.
        """
        keys = self._build_keys(senses[:, None], senses)
        indexes = self._link_keys.searchsorted(keys)
        vectors, clusters = self._vectors[senses], self._clusters[senses]
        cosines = (vectors @ vectors.T).clip(0, 1)
        links = np.where(self._link_keys[indexes] == keys, self._link_values[indexes], cosines)
        return clusters[:, None] == clusters, links

    @staticmethod
    def _build_keys(a: Indexes, b: Indexes) -> npt.NDArray[np.int64]:
        """Return one integer for each unordered pair of senses."""
        keys: npt.NDArray[np.int64] = np.minimum(a, b).astype(np.int64) << 32 | np.maximum(a, b)
        return keys
