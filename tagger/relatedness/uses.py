"""Find, encode and tag the uses of target words. Each distinct sentence is encoded once."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import polars as pl

from polysemy.tagger import selection
from polysemy.tagger.batches import (
    Batch,
    build_tags,
    create_batches,
    extract_forms,
    map_encoded_batches,
    split_batches,
)
from polysemy.tagger.context import Context
from polysemy.tagger.lemma_index import build_frame
from polysemy.tagger.model import TaggerModel
from polysemy.tagger.relatedness.forms import find_occurrences
from polysemy.tagger.relatedness.pairs import SIDES
from polysemy.tagger.runtime import Vectors, normalize_rows
from polysemy.tagger.table_tagging import normalize_targets
from polysemy.tagger.tokenization import SPAN

TAG_COLUMNS = ["sense_key", "label", "definition", "p_unlisted"]
MATCH_SCHEMA = pl.Schema(
    dict.fromkeys(("use", "offset", *SPAN), pl.Int64()) | {"is_exact": pl.Boolean()}
)


@dataclass(frozen=True)
class Uses:
    """The uses that were found. The arrays have one unit vector for each of `rows`."""

    rows: pl.DataFrame  # `use`, `form`, `n_matches`, and TAG_COLUMNS, which may be null
    senses: pl.DataFrame  # per `use` and `sense_key`: the target `word`, the `lemma`, and `p`
    word_vectors: Vectors
    context_vectors: Vectors


def encode_pairs(tagger: TaggerModel, pairs: pl.DataFrame) -> tuple[pl.DataFrame, Uses]:
    """Return `pairs` with the ids `use_a` and `use_b`, and those of the uses that occur."""
    sides = [pairs.select("word", text=f"text_{side}", offset=f"offset_{side}") for side in SIDES]
    requests = pl.concat(sides).unique(maintain_order=True).with_columns(use=pl.int_range(pl.len()))
    use_ids = (
        rows.join(requests, rows.columns, nulls_equal=True, maintain_order="left")["use"].alias(
            f"use_{side}"
        )
        for side, rows in zip(SIDES, sides, strict=True)
    )
    return pairs.with_columns(use_ids), _encode_uses(tagger, requests)


def _encode_uses(tagger: TaggerModel, requests: pl.DataFrame) -> Uses:
    """A row of `requests` has a unique `use`, a `text`, a `word`, and a nullable `offset`."""
    sentences = requests.select(pl.col("text").unique(maintain_order=True)).with_columns(
        passage=pl.int_range(pl.len())
    )
    targets = (
        requests.hstack(normalize_targets(tagger.lexicon.index, requests["word"]))
        .join(sentences, "text", maintain_order="left")
        .select("use", "passage", "target", "stripped", "offset")
    )
    batches = create_batches(tagger, split_batches(sentences))
    parts = [*map_encoded_batches(batches, partial(_select_spans, targets), _tag_spans)]
    return Uses(
        pl.concat(part.rows for part in parts),
        pl.concat(part.senses for part in parts).join(requests["use", "word"], "use"),
        np.concatenate([part.word_vectors for part in parts]),
        np.concatenate([part.context_vectors for part in parts]),
    )


def _select_spans(targets: pl.DataFrame, batch: Batch) -> pl.DataFrame:
    """Return the lemma candidates of each use in `batch`. A use without any has a null `lemma`."""
    batch.check_language("The text")
    targets = targets.join(
        batch.sentences.select("passage", sentence=pl.int_range(pl.len())), "passage"
    )
    columns = ["use", "n_matches", *batch.lemma_candidates.columns]
    spans = selection.select_target_spans(batch.lemma_candidates, batch.words, targets)
    other_spans = _match_forms(batch, targets.join(spans, "use", "anti")).join(
        batch.lemma_candidates, SPAN, "left", maintain_order="left_right"
    )
    return pl.concat([spans[columns], other_spans[columns]])


def _match_forms(batch: Batch, targets: pl.DataFrame) -> pl.DataFrame:
    """Return a span for each of `targets` that has no lemma, or occurs in another inflection."""
    token_offsets = batch.words["sentence"].search_sorted(targets["sentence"])
    matches = [
        (use, offset, token_offset + first, token_offset + last, is_exact)
        for (use, offset, sentence, word), token_offset in zip(
            targets["use", "offset", "sentence", "stripped"].rows(), token_offsets, strict=True
        )
        for first, last, is_exact in find_occurrences(
            batch.tagger.lexicon.index, word, batch.tokens[sentence].forms
        )
    ]
    return selection.select_occurrences(build_frame(matches, MATCH_SCHEMA), batch.words)


def _tag_spans(batch: Batch, spans: pl.DataFrame, context: Context) -> Uses:
    tagger, uses = batch.tagger, spans.unique("use", keep="first", maintain_order=True)
    candidates = spans.drop_nulls("lemma")
    # The model identifies a use by its span, so uses that share a span are scored separately.
    groups = candidates.with_columns(group=pl.col("use").rank("dense").over(SPAN))
    tags, senses = [], []
    for group in groups.partition_by("group") or [candidates]:
        use_by_span = group.select("use", *SPAN).unique()
        scored_senses = tagger.score_senses(tagger.score_lemmas(group, context), context)
        senses.append(scored_senses.join(use_by_span, SPAN, maintain_order="left"))
        tags.append(build_tags(batch, senses[-1], None).select("use", *TAG_COLUMNS))
    rows = uses.select("use", extract_forms(batch, uses), "n_matches")
    return Uses(
        rows.join(pl.concat(tags), "use", "left", maintain_order="left"),
        pl.concat(senses).select("use", "lemma", "sense_key", "p"),
        normalize_rows(context.pool_spans(uses)),
        tagger.embed_spans(uses, context),
    )
