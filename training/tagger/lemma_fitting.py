"""Fit the lemma head, which scores the lemma candidates of a span against no lemma."""

from dataclasses import dataclass

import numpy as np
import numpy.typing as npt
import polars as pl
import torch
from torch import Tensor, nn

from polysemy.progress import track_progress
from polysemy.tagger.context import Context
from polysemy.tagger.encoder import EMBEDDING_DIMENSION
from polysemy.tagger.lemma_index import LemmaIndex
from polysemy.tagger.lemma_scoring import FEATURE_COUNT, PARTS_OF_SPEECH, LemmaFeatures
from polysemy.tagger.tokenization import SPAN, find_lemma_candidates
from polysemy.training.tagger.tensors import (
    DEVICE,
    compute_group_logsumexp,
    create_schedule,
    to_tensor,
)

HIDDEN_SIZE, EPOCH_COUNT, SPANS_PER_STEP, LEARNING_RATE, DROPOUT = 96, 3, 500, 3e-3, 0.1
TREEBANK_WEIGHT = 3  # it follows today's conventions for parts of speech, and has web text
MIN_FUNCTION_WORD_COUNT = 3


class LemmaHead(nn.Module):
    """Returns the log odds of each candidate against no lemma."""

    def __init__(self) -> None:
        super().__init__()
        self.dropout = nn.Dropout(DROPOUT)
        self.word_input = nn.Linear(EMBEDDING_DIMENSION, HIDDEN_SIZE)
        self.feature_input = nn.Linear(FEATURE_COUNT, HIDDEN_SIZE)
        self.output = nn.Linear(HIDDEN_SIZE, len(PARTS_OF_SPEECH))
        self.feature_output = nn.Linear(FEATURE_COUNT, 1)

    def forward(self, word: Tensor, features: Tensor) -> Tensor:
        hidden = (self.word_input(self.dropout(word)) + self.feature_input(features)).relu()
        by_pos = self.output(hidden) * features[:, : len(PARTS_OF_SPEECH)]
        logits: Tensor = by_pos.sum(1) + self.feature_output(features)[:, 0]
        return logits


@dataclass(frozen=True)
class LabelledCandidates:
    candidates: pl.DataFrame  # with `is_gold`, and their spans in `words`
    words: pl.DataFrame
    vectors: npt.NDArray[np.float16]


def label_candidates(
    lemma_index: LemmaIndex, context: Context, tokens: pl.DataFrame
) -> LabelledCandidates:
    """Return the lemma candidates in `context` whose correctness follows from `tokens`.

    A token has a `lemma` and `pos`, or `has_no_lemma`, or is undecided. If it `is_whole_unit`, no
    phrase extends past it. If it `is_counted`, it enters the counts of forms. A text whose
    annotation is not `is_complete` is skipped.
    """
    tokens = tokens.filter("is_complete")
    gold = tokens.select(
        "fold",
        "has_no_lemma",
        "is_whole_unit",
        "is_counted",
        token_first="first",
        token_last="last",
        gold_lemma="lemma",
        gold_pos="pos",
    )
    words = context.words.with_columns(
        is_complete=pl.col("sentence").is_in(tokens["sentence"].implode())
    )
    candidates = find_lemma_candidates(lemma_index, words.filter("is_complete")).join_asof(
        gold, left_on="first", right_on="token_first"
    )
    is_token = (pl.col("first") == pl.col("token_first")) & (pl.col("last") == pl.col("token_last"))
    is_gold = (
        is_token & (pl.col("lemma") == pl.col("gold_lemma")) & (pl.col("pos") == pl.col("gold_pos"))
    )
    is_inside = pl.col("last") <= pl.col("token_last")
    candidates = candidates.with_columns(is_gold=is_gold.fill_null(False)).filter(
        pl.col("is_gold").any().over(SPAN)
        | pl.when(is_inside).then("has_no_lemma").otherwise("is_whole_unit")
    )
    return LabelledCandidates(candidates, words, context.pool_spans(candidates).astype(np.float16))


def fit_lemma_head(batches: list[LabelledCandidates]) -> tuple[LemmaHead, pl.DataFrame]:
    """Return the head that is fitted on `batches`, and the counts of forms that it needs."""
    candidates = pl.concat(
        batch.candidates.with_columns(batch=index) for index, batch in enumerate(batches)
    ).with_columns(span=pl.struct("batch", *SPAN).rle_id())
    word_vectors = torch.from_numpy(np.concatenate([batch.vectors for batch in batches])).to(DEVICE)
    features = torch.from_numpy(_compute_features(batches, candidates)).to(DEVICE)
    rows = candidates.with_row_index("row").filter(pl.col("fold") > 0)
    rows = rows.with_columns(weight=pl.when("is_whole_unit").then(1).otherwise(TREEBANK_WEIGHT))
    step_count = rows["span"].n_unique() // SPANS_PER_STEP + 1
    head = LemmaHead().to(DEVICE)
    optimizer = torch.optim.AdamW(head.parameters(), LEARNING_RATE)
    schedule = create_schedule(optimizer, EPOCH_COUNT * step_count)
    for epoch in track_progress(range(EPOCH_COUNT), "Fitting the lemma head"):
        steps = rows["row", "span", "is_gold", "weight"].with_columns(
            step=pl.col("span").hash(epoch) % step_count
        )
        for step in steps.partition_by("step"):
            row = to_tensor(step["row"])
            loss = _compute_loss(head(word_vectors[row].float(), features[row]), step)
            loss.backward()
            optimizer.step()
            optimizer.zero_grad()
            schedule.step()
    counts = pl.concat(
        [_count_forms(candidates, 0), _count_function_words(batches)], how="diagonal"
    )
    return head, counts.unique(["spelling", "lemma", "pos"], keep="first").sort(pl.all())


def _compute_loss(logits: Tensor, candidates: pl.DataFrame) -> Tensor:
    """Return the cross-entropy of a softmax over each span's candidates and a logit of 0."""
    span, is_gold = to_tensor(candidates["span"].rle_id()), to_tensor(candidates["is_gold"])
    weights = to_tensor(candidates.filter(pl.col("span").is_first_distinct())["weight"])
    totals = nn.functional.softplus(compute_group_logsumexp(logits, span, len(weights)))
    gold_logits = torch.zeros_like(totals).index_add(0, span[is_gold], logits[is_gold])
    return ((totals - gold_logits) * weights).mean()


def _compute_features(
    batches: list[LabelledCandidates], candidates: pl.DataFrame
) -> npt.NDArray[np.float32]:
    """Return the features of `candidates`, each from counts that exclude its own fold."""
    features = np.zeros((len(candidates), FEATURE_COUNT), np.float32)
    rows = candidates.with_row_index("row")
    for (fold,), fold_rows in rows.partition_by("fold", as_dict=True).items():
        lemma_features = LemmaFeatures(_count_forms(candidates, fold))
        for (index,), part in fold_rows.partition_by("batch", as_dict=True).items():
            features[part["row"]] = lemma_features.compute_features(part, batches[index].words)
    return features


def _count_forms(candidates: pl.DataFrame, excluded_fold: int) -> pl.DataFrame:
    rows = candidates.filter("is_counted", ~pl.col("fold").is_in([0, excluded_fold]))
    spans = rows.group_by("span", "spelling").agg(pl.col("lemma", "pos").filter("is_gold").first())
    return spans.group_by("spelling", "lemma", "pos").len("n")


def _count_function_words(batches: list[LabelledCandidates]) -> pl.DataFrame:
    """Count the words without candidates, such as `the`, which identify a text as English."""
    counted = [batch for batch in batches if batch.candidates["is_counted"].any()]
    spellings = pl.concat(
        batch.words.filter("is_complete").select(spelling="form") for batch in counted
    )
    counts = spellings.filter(pl.col("spelling").str.contains("^[a-z']+$")).group_by("spelling")
    candidates = pl.concat(batch.candidates.select("spelling") for batch in counted)
    return (
        counts.len("n")
        .filter(pl.col("n") >= MIN_FUNCTION_WORD_COUNT)
        .join(candidates, "spelling", "anti")
    )
