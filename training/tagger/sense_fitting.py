"""Fit the context head and the sense head on the vectors of the frozen encoder.

Each episode splits the uses into queries, and supports whose means describe the senses.
"""

import numpy as np
import polars as pl
import torch
from torch import Tensor, nn
from torch.nn import functional

from polysemy.progress import track_progress
from polysemy.training.tagger.datasets import FOLD_COUNT
from polysemy.training.tagger.encoding import EXAMPLES, SEMCOR
from polysemy.training.tagger.sense_heads import ContextHead, SenseHead
from polysemy.training.tagger.sense_inputs import TrainingUses, UseMeans
from polysemy.training.tagger.tensors import compute_choice_losses, create_schedule, to_tensor

EPISODE_COUNT, STEPS_PER_EPISODE = 18, 100
MAX_QUERIES_PER_WORD = 30
MAP_LEARNING_RATE, SCALAR_LEARNING_RATE = 2e-3, 5e-3
TOPIC_DROPOUT = 0.25  # the share of queries without a topic, as in a table of stimuli
SUPPORT_DROPOUT = 0.1  # the share of words without supports, like most words of one sense
UNAMBIGUOUS_SHARE = 0.15  # of the queries of words with one sense, which only teach the bias
FIT_LOSS_WEIGHT = 0.3
UNSEEN_COUNT = 0.3


class SenseScorer(nn.Module):
    def __init__(self, context_head: ContextHead, sense_head: SenseHead) -> None:
        super().__init__()
        self.context_head, self.sense_head = context_head, sense_head

    def compute_components(self, senses: Tensor, means: UseMeans, counts: Tensor) -> Tensor:
        use_vectors = self.context_head.project_use(*means.get_vectors(senses).unbind(2))
        return self.sense_head.compute_components(senses, use_vectors, counts)

    def encode_senses(
        self, senses: Tensor, means: UseMeans, counts: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Return the vectors and the biases of `senses`, which have `counts` of uses in `means`."""
        gates, biases = self.sense_head.compute_gates(counts)
        return (self.compute_components(senses, means, counts) * gates[..., None]).sum(1), biases


def fit_sense_scorer(scorer: SenseScorer, data: TrainingUses) -> None:
    """Train `scorer` on the uses of `data` that are outside fold 0."""
    maps = [p for p in scorer.parameters() if p.numel() > 1_000]
    scalars = [p for p in scorer.parameters() if p.numel() <= 1_000]
    groups = [
        {"params": maps, "lr": MAP_LEARNING_RATE},
        {"params": scalars, "lr": SCALAR_LEARNING_RATE},
    ]
    optimizer = torch.optim.Adam(groups)
    schedule = create_schedule(optimizer, EPISODE_COUNT * STEPS_PER_EPISODE)
    for episode in track_progress(range(EPISODE_COUNT), "Fitting the sense vectors"):
        queries, supports = _split_episode(data, episode)
        means = data.compute_means(supports)
        step = pl.col("word").hash(episode) % STEPS_PER_EPISODE
        for batch in queries.with_columns(step=step).sort("step", "row").partition_by("step"):
            _compute_loss(scorer, data, batch, means).backward()
            optimizer.step()
            optimizer.zero_grad()
            schedule.step()


def _split_episode(data: TrainingUses, episode: int) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Return the queries and the supports of `episode`.

    Every sense gives one example as a query, or else a missing example would reveal the answer.
    """
    uses = data.uses.filter(pl.col("fold") > 0).sample(fraction=1, shuffle=True, seed=episode)
    fold_offset = (pl.col("fold") + 2 * episode) % (FOLD_COUNT - 1)
    is_query = (
        pl.when(pl.col("source") == EXAMPLES)
        .then(pl.struct("source", "sense").is_first_distinct())
        .otherwise(fold_offset < pl.when(pl.col("source") == SEMCOR).then(2).otherwise(1))
    )
    queries = uses.filter(is_query).filter(
        (pl.int_range(pl.len()).over("source", "word") < MAX_QUERIES_PER_WORD)
        | (pl.col("source") == EXAMPLES)
    )
    is_ambiguous = data.inventory.senses["sense_count"].gather(queries["sense"]) > 1
    is_drawn = np.random.default_rng(episode).random(len(queries)) < UNAMBIGUOUS_SHARE
    return queries.filter(is_ambiguous | pl.Series(is_drawn)), uses.filter(~is_query)


def _compute_loss(
    scorer: SenseScorer, data: TrainingUses, queries: pl.DataFrame, means: UseMeans
) -> Tensor:
    """Return the loss of the choice among a word's senses, plus that of each sense's own fit."""
    candidates = data.inventory.list_candidates(queries)
    use, sense, is_gold = map(to_tensor, candidates["use", "sense", "is_gold"])
    senses, column = sense.unique(return_inverse=True)
    word_vectors, sentence_vectors, topics = data.get_inputs(queries).unbind(1)
    topics = topics * (torch.rand_like(topics[:, :1]) > TOPIC_DROPOUT)
    contexts = scorer.context_head(word_vectors, sentence_vectors, topics)
    words, word_index = to_tensor(data.inventory.senses["word"])[senses].unique(return_inverse=True)
    has_supports = torch.rand(len(words), 1, device=words.device)[word_index] > SUPPORT_DROPOUT
    vectors, biases = scorer.encode_senses(senses, means, means.counts[senses] * has_supports)
    scores = (contexts[use] * vectors[column]).sum(1) + biases[column]
    source = to_tensor(queries["source"])[use]
    log_priors = (means.counts[sense, source] + UNSEEN_COUNT).log() * (source != EXAMPLES)
    choice_loss = compute_choice_losses(scores + log_priors, use, is_gold, len(queries)).mean()
    fit_loss = functional.binary_cross_entropy_with_logits(
        scores, is_gold.float(), to_tensor(_weigh_fits(data, queries, candidates)), reduction="sum"
    )
    return choice_loss + FIT_LOSS_WEIGHT * fit_loss / len(queries)


def _weigh_fits(data: TrainingUses, queries: pl.DataFrame, candidates: pl.DataFrame) -> pl.Series:
    """Return a weight for each of `candidates`: the correct ones, and those that clearly differ."""
    senses = data.inventory.senses.select("meaning", "category")
    gold, other = senses[queries["sense"].gather(candidates["use"])], senses[candidates["sense"]]
    pairs = candidates.with_columns(
        is_unrelated=gold["meaning"] != other["meaning"],
        is_distant=(gold["category"] != other["category"]) & ~pl.col("is_gold"),
    )
    weight = pl.when("is_gold").then(1).when("is_unrelated").then(3).when("is_distant").then(0.5)
    group_size = pl.len().over("use", "is_gold", "is_unrelated", "is_distant")
    return pairs.select(weight.otherwise(0) / group_size).to_series()
