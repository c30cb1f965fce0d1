"""Choose the sentences of fine-tuning, and arrange them in steps."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import polars as pl

from polysemy.tagger.subwords import SubwordTokenizer
from polysemy.tagger.tokenization import align_spans, tokenize_sentences
from polysemy.training.tagger.datasets import Dataset
from polysemy.training.tagger.inventory import Inventory

MAX_SUBWORDS = 96  # longer sentences are omitted
SUBWORDS_PER_BATCH = 512
BATCHES_PER_STEP = 3
FREQUENT_WORD_COUNT = 100  # a word with n > this many uses has the weight sqrt(this / n)
UNSEEN_COUNT = 0.2


@dataclass(frozen=True)
class Mixture:
    share: float  # of all subwords. Sentences are drawn by their uses per subword
    loss_weight: float


MIXTURES = {
    "semcor": Mixture(0.39, 1),
    "examples": Mixture(0.09, 1.5),
    "labelled": Mixture(0.02, 2),
    "generated": Mixture(0.26, 2),
    "glosses": Mixture(0.16, 0.7),
    "treebank": Mixture(0.08, 0.3),
}


@dataclass(frozen=True)
class Curriculum:
    sentences: pl.DataFrame  # the `ids` of each `sentence`
    targets: pl.DataFrame  # by `sentence`: subwords `first` to `last`, and `gold` or a `tag`
    steps: list[list[pl.DataFrame]]  # the batches of each step: sentences of similar `length`
    log_counts: np.typing.NDArray[np.float32]  # by `source` and sense


def encode_subwords(
    tokenizer: SubwordTokenizer, texts: pl.Series, ranges: pl.DataFrame
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Return the `ids` of `texts`, and `ranges` with their `first` and `last` index in those."""
    words = tokenize_sentences(texts.to_list())
    ids = pl.Series(
        [tokenizer.encode_word(form) for form in words["form"]], dtype=pl.List(pl.Int32)
    )
    length = pl.col("ids").list.len().cast(pl.Int64)
    words = words.with_columns(ids=ids).with_columns(last=length.cum_sum().over("sentence"))
    words = words.with_columns(first=pl.col("last") - length + 1)
    spans = align_spans(words, ranges.sort("sentence", "start"))
    sentences = words.explode("ids").group_by("sentence", maintain_order=True).agg("ids")
    return (
        sentences.with_columns(
            ids=pl.concat_list(pl.lit(tokenizer.start_id), "ids", pl.lit(tokenizer.end_id))
        ).with_columns(length=length),
        spans.with_columns(
            words["first"].gather(spans["first"]), words["last"].gather(spans["last"])
        ),
    )


def build_curriculum(
    tokenizer: SubwordTokenizer,
    inventory: Inventory,
    datasets: Mapping[str, Dataset],
    subword_budget: int,
) -> Curriculum:
    """Return steps of `subword_budget` subwords in all, drawn from `datasets` as in MIXTURES.

    The uses of the dataset `treebank` have a `tag` in place of `sense_keys`.
    """
    random = np.random.default_rng(0)
    log_counts = np.zeros((len(datasets), len(inventory.senses)), np.float32)
    all_sentences, all_targets, draws, offset = [], [], [], 0
    for source, (name, dataset) in enumerate(datasets.items()):
        uses = dataset.uses.filter(dataset.sentences["fold"].gather(dataset.uses["sentence"]) > 0)
        if uses.is_empty():
            continue
        if "tag" in uses.columns:
            uses = uses.with_columns(weight=1.0)
        else:
            uses = _weigh_uses(inventory, inventory.index_uses(uses))
            counts = np.bincount(uses["sense"].to_numpy(), minlength=log_counts.shape[1])
            log_counts[source] = np.log(counts + UNSEEN_COUNT) * (name in ("semcor", "glosses"))
        sentences, targets = encode_subwords(tokenizer, dataset.sentences["text"], uses)
        drawn = _draw_sentences(sentences, targets, MIXTURES[name].share * subword_budget, random)
        sentence = pl.col("sentence") + offset
        draws.append(drawn.with_columns(sentence))
        all_sentences.append(sentences.with_columns(sentence))
        weight = pl.col("weight") * MIXTURES[name].loss_weight
        all_targets.append(targets.with_columns(sentence, weight, source=source))
        offset += len(dataset.sentences)
    return Curriculum(
        pl.concat(all_sentences),
        pl.concat(all_targets, how="diagonal"),
        _arrange_steps(pl.concat(draws), random),
        log_counts,
    )


def _weigh_uses(inventory: Inventory, uses: pl.DataFrame) -> pl.DataFrame:
    """Return the `uses` of ambiguous words, with a `weight` that limits frequent words."""
    is_ambiguous = inventory.senses["sense_count"].gather(uses["sense"]) > 1
    weight = (FREQUENT_WORD_COUNT / pl.len().over("word")).clip(0, 1).sqrt()
    return uses.filter(is_ambiguous).with_columns(weight=weight)


def _draw_sentences(
    sentences: pl.DataFrame, targets: pl.DataFrame, budget: float, random: np.random.Generator
) -> pl.DataFrame:
    """Return sentences of `budget` subwords in all, each with the `time` in [0, 1) of its use.

    A sentence's expected number of draws is proportional to its targets' weight per subword.
    """
    pool = sentences.filter(pl.col("length") <= MAX_SUBWORDS).join(
        targets.group_by("sentence").agg(pl.col("weight").sum()), "sentence", maintain_order="left"
    )
    weights, lengths = pool["weight"].to_numpy(), pool["length"].to_numpy()
    density = np.sqrt(weights / lengths) if "tag" in targets.columns else weights / lengths
    counts = (density * budget / (density @ lengths) + random.random(len(pool))).astype(int)
    rows = np.repeat(np.arange(len(pool)), counts)
    repeats = np.arange(len(rows)) - np.repeat(counts.cumsum() - counts, counts)
    time = (repeats + random.random(len(rows))) / counts[rows]
    return pool[rows].select("sentence", "length", time=time)


def _arrange_steps(draws: pl.DataFrame, random: np.random.Generator) -> list[list[pl.DataFrame]]:
    """Sort each twentieth of the `draws` by length, cut it into batches, and shuffle those."""
    batches: list[pl.DataFrame] = []
    periods = draws.with_columns(period=(pl.col("time") * 20).floor()).sort("time")
    for period in periods.partition_by("period"):
        batch_index = pl.col("length").cum_sum() // SUBWORDS_PER_BATCH
        by_length = period.sort("length", "time").with_columns(batch=batch_index)
        period_batches = by_length.partition_by("batch")
        batches += [period_batches[index] for index in random.permutation(len(period_batches))]
    return [batches[i : i + BATCHES_PER_STEP] for i in range(0, len(batches), BATCHES_PER_STEP)]
