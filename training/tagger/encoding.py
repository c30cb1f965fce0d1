"""Encode the training data with the fine-tuned encoder, as it ships."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np
import numpy.typing as npt
import polars as pl

from polysemy.database.sql import Connection
from polysemy.progress import track_progress
from polysemy.tagger.context import Context, encode_context
from polysemy.tagger.encoder import Encoder
from polysemy.tagger.glosses import get_gloss_vectors, locate_headwords, query_glosses
from polysemy.tagger.lemma_index import LemmaIndex
from polysemy.tagger.runtime import Vectors
from polysemy.tagger.tokenization import align_spans, tokenize_sentences
from polysemy.training.tagger.datasets import Dataset
from polysemy.training.tagger.inventory import Inventory
from polysemy.training.tagger.lemma_fitting import LabelledCandidates, label_candidates

USE_SOURCES = ("semcor", "examples", "glosses")  # any other dataset counts as `examples`
SEMCOR, EXAMPLES, GLOSSES = range(len(USE_SOURCES))
LEMMA_DATASETS = ("semcor", "treebank")
SENTENCES_PER_BATCH = 4_000
MIN_LEMMA_COUNT = 5  # in general English, for generated sentences
MAX_GLOSSES_PER_SENSE = 5
UNTAGGED_GLOSS_INTERVAL = 15  # these glosses give the gloss head all parts of speech


@dataclass(frozen=True)
class EncodedUses:
    uses: pl.DataFrame  # with their `sense_keys`, `fold`, `source` and `is_capital`
    vectors: npt.NDArray[np.float16]  # use × (word, sentence, topic) × dimension


@dataclass(frozen=True)
class Headwords:
    senses: pl.Series  # indexes into the inventory
    vectors: Vectors  # from `get_gloss_vectors`


@dataclass(frozen=True)
class EncodedData:
    uses: EncodedUses
    headwords: Headwords
    lemma_candidates: list[LabelledCandidates]


def encode_datasets(
    connection: Connection, encoder: Encoder, inventory: Inventory, datasets: Mapping[str, Dataset]
) -> EncodedData:
    """Return the vectors of all `datasets`, from one pass of `encoder` over each."""
    datasets = {
        **datasets,
        "generated": _select_generated(inventory, datasets["generated"]),
        "glosses": _select_glosses(connection, inventory, datasets["glosses"]),
    }
    lemma_index, lemma_candidates = LemmaIndex(connection), []
    uses, use_vectors, headword_keys, gloss_vectors = [], [], [], []
    for name, dataset in datasets.items():
        source = USE_SOURCES.index(name) if name in USE_SOURCES else EXAMPLES
        for context, spans in _encode_batches(encoder, dataset, f"Encoding {name}"):
            if name in LEMMA_DATASETS:
                lemma_candidates.append(label_candidates(lemma_index, context, spans))
            if name == "glosses":
                headwords = spans.drop_nulls("sense_key")
                headword_keys.append(headwords["sense_key"])
                gloss_vectors.append(get_gloss_vectors(context, headwords))
            if "sense_keys" in spans.columns:
                spans = spans.drop_nulls("sense_keys")
                is_capital = context.words["is_capital"].gather(spans["first"])
                uses.append(spans.select("sense_keys", "fold", is_capital, source=source))
                use_vectors.append(np.stack([*context.get_inputs(spans).values()], 1, dtype="e"))
    headword_senses = inventory.senses["sense_key"].search_sorted(pl.concat(headword_keys))
    return EncodedData(
        EncodedUses(pl.concat(uses), np.concatenate(use_vectors)),
        Headwords(headword_senses, np.concatenate(gloss_vectors)),
        lemma_candidates,
    )


def _select_generated(inventory: Inventory, dataset: Dataset) -> Dataset:
    keys = inventory.senses.filter(pl.col("lemma_count") > MIN_LEMMA_COUNT)["sense_key"]
    is_selected = pl.col("sense_keys").list.first().is_in(keys.implode())
    return replace(dataset, uses=dataset.uses.filter(is_selected))


def _select_glosses(connection: Connection, inventory: Inventory, dataset: Dataset) -> Dataset:
    """Return the uses of the glosses that are worth encoding, and their headwords."""
    uses = inventory.index_uses(dataset.uses)
    uses = uses.filter(inventory.senses["sense_count"].gather(uses["sense"]) > 1)
    # Glosses with many tags come first, so that they serve several senses.
    ranked = uses.sort(-pl.len().over("sentence").cast(pl.Int64), "sentence")
    sentences = ranked.group_by("sense").head(MAX_GLOSSES_PER_SENSE)["sentence"]
    sentence = pl.col("sentence")
    is_selected = sentence.is_in(sentences.implode()) | (sentence % UNTAGGED_GLOSS_INTERVAL == 0)
    headwords = locate_headwords(query_glosses(connection, inventory.senses))
    return replace(
        dataset, uses=pl.concat([dataset.uses, headwords], how="diagonal").filter(is_selected)
    )


def _encode_batches(
    encoder: Encoder, dataset: Dataset, description: str
) -> Iterator[tuple[Context, pl.DataFrame]]:
    """Yield the context of each batch of whole passages, and its uses as spans with a `fold`."""
    index = pl.int_range(pl.len())
    batch_index = (pl.col("index") // SENTENCES_PER_BATCH).first().over("passage")
    sentences = dataset.sentences.with_columns(index=index).with_columns(batch=batch_index)
    for batch in track_progress(sentences.partition_by("batch"), description):
        words = tokenize_sentences(batch["text"].to_list())
        uses = dataset.uses.with_columns(pl.col("sentence") - batch["index"][0])
        uses = uses.filter(pl.col("sentence").is_between(0, len(batch) - 1))
        spans = align_spans(words, uses.sort("sentence", "start", maintain_order=True))
        context = encode_context(encoder, words, batch["passage"], spans["sentence"].unique())
        yield context, spans.with_columns(batch["fold"].gather(spans["sentence"]))
