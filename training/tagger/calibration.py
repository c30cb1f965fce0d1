"""Fit the few weights that turn scores into probabilities, on the texts that were held out."""

from collections.abc import Callable, Iterable

import numpy as np
import polars as pl
import torch
from torch import Tensor, nn
from torch.nn import functional

from polysemy.tagger.sense_scoring import Calibration
from polysemy.training.tagger.encoding import SEMCOR
from polysemy.training.tagger.sense_fitting import SenseScorer
from polysemy.training.tagger.sense_inputs import TrainingUses, UseMeans
from polysemy.training.tagger.tensors import (
    DEVICE,
    compute_choice_losses,
    compute_group_logsumexp,
    to_tensor,
)

# The loss is a mixture of the held-out uses as they are, and reweighted so that all senses of a
# word are equally frequent. Other texts do not have SemCor's frequencies.
BALANCED_SHARE = 0.65
MEANING_LOSS_WEIGHT = 2  # of a second loss, on the meanings of homonyms
SHARE_WEIGHT = 0.25  # in the prior, the exponent of the shares of general English
SHARE_FLOOR = 0.02
GATE_PENALTY = 0.02  # on the squared change of the gates
UNLISTED_RATE = 0.04  # the assumed share of uses that no listed sense fits


class Prior(nn.Module):
    """The unnormalized log prior of each of `senses`, from its count n in SemCor.

    w(s) = (n + b · share)^a · share^SHARE_WEIGHT, and prior(s) = w(s) / (Σ w over its meaning)^c.
    """

    def __init__(self, senses: pl.DataFrame, counts: Tensor) -> None:
        super().__init__()
        self._counts, self._shares = counts, to_tensor(senses["share"]) + SHARE_FLOOR
        self._meanings = to_tensor(senses["word", "meaning"].to_struct().rank("dense") - 1)
        self.exponent, self.log_pseudocount, self.meaning_exponent = (
            nn.Parameter(torch.tensor(value)) for value in (0.4, 1.0, 0.0)
        )
        self.name_weights = nn.Parameter(torch.zeros(2))

    def forward(self) -> Tensor:
        counts = self._counts + self.log_pseudocount.exp() * self._shares
        weights = self.exponent * counts.log() + SHARE_WEIGHT * self._shares.log()
        totals = compute_group_logsumexp(weights, self._meanings, len(weights))
        return weights - self.meaning_exponent * totals[self._meanings]


class HeldOutUses:
    """The held-out uses of ambiguous words, once with their topic and once without."""

    @torch.no_grad()
    def __init__(self, scorer: SenseScorer, data: TrainingUses, means: UseMeans) -> None:
        self._scorer, senses = scorer, data.inventory.senses
        uses = data.uses.filter(fold=0)
        uses = uses.filter(senses["sense_count"].gather(uses["sense"]) > 1)
        inputs = data.get_inputs(uses).repeat(2, 1, 1)
        inputs[len(uses) :, 2] = 0
        self.uses = pl.concat([uses, uses])
        candidates = data.inventory.list_candidates(self.uses)
        self.candidates = candidates.hstack(senses[candidates["sense"], ["meaning", "is_name"]])
        self.use, self.sense, self.is_gold = map(to_tensor, candidates["use", "sense", "is_gold"])
        distinct_senses, self._column = self.sense.unique(return_inverse=True)
        self._counts = means.counts[distinct_senses]
        components = scorer.compute_components(distinct_senses, means, self._counts).unbind(1)
        contexts = scorer.context_head(*inputs.unbind(1))[self.use]
        self._cosines = torch.stack([(contexts * c[self._column]).sum(1) for c in components], 1)

    def compute_scores(self) -> Tensor:
        gates, biases = self._scorer.sense_head.compute_gates(self._counts)
        return (self._cosines * gates[self._column]).sum(1) + biases[self._column]


def calibrate(
    scorer: SenseScorer, data: TrainingUses, means: UseMeans
) -> tuple[Tensor, Calibration]:
    """Refit the gates of `scorer`, and return the log prior of each sense, and the calibration."""
    held_out, prior = (
        HeldOutUses(scorer, data, means),
        Prior(data.inventory.senses, means.counts[:, SEMCOR]),
    )
    prior.to(DEVICE)
    use, uses = held_out.use, held_out.uses
    is_balanced = pl.col("sense").n_unique().over("word") > 1
    balanced = to_tensor(uses.select(is_balanced / pl.len().over("sense")).to_series())
    weights = BALANCED_SHARE * balanced / balanced.sum().clip(1) + (1 - BALANCED_SHARE) / len(uses)
    is_gold_meaning, meaning_weights = _weigh_meanings(held_out)
    is_name, is_capital = to_tensor(held_out.candidates["is_name"]), to_tensor(uses["is_capital"])
    gates = [*scorer.sense_head.gates.parameters(), scorer.sense_head.bias.weight]
    initial_gates = nn.utils.parameters_to_vector(gates).detach()

    def compute_loss() -> Tensor:
        name_terms = is_name * prior.name_weights[is_capital.long()][use]
        logits = held_out.compute_scores() + prior()[held_out.sense] + name_terms
        change = nn.utils.parameters_to_vector(gates) - initial_gates
        penalty = GATE_PENALTY * (change @ change + (prior.name_weights**2).sum() / 1_000)
        sense_losses, meaning_losses = (
            compute_choice_losses(logits, use, is_gold, len(uses))
            for is_gold in (held_out.is_gold, is_gold_meaning)
        )
        return sense_losses @ weights + meaning_losses @ meaning_weights + penalty

    _minimize(compute_loss, [*gates, *prior.parameters()])
    with torch.no_grad():
        words = to_tensor(data.inventory.senses["word"])
        log_priors = prior()
        log_priors -= compute_group_logsumexp(log_priors, words, len(words))[words]
    unlisted_weights = _fit_unlisted(*compute_hidden_fits(held_out, log_priors))
    return log_priors, Calibration(*prior.name_weights.tolist(), *unlisted_weights)


def _weigh_meanings(held_out: HeldOutUses) -> tuple[Tensor, Tensor]:
    """Return which candidates have the correct meaning, and each use's weight in that loss.

    Only uses of homonyms count, and each meaning of a word counts equally.
    """
    candidates, meaning = held_out.candidates, pl.col("meaning")
    is_gold_meaning = candidates.select(pl.col("is_gold").any().over("use", meaning)).to_series()
    uses = candidates.group_by("use", maintain_order=True).agg(
        pl.first("word"),
        meaning.filter("is_gold").first(),
        is_homonym=meaning.filter(~pl.col("is_name")).n_unique() > 1,
    )
    weights = to_tensor(uses.select(pl.col("is_homonym") / pl.len().over("word", meaning))[:, 0])
    return to_tensor(is_gold_meaning), MEANING_LOSS_WEIGHT * weights / weights.sum().clip(1)


@torch.no_grad()
def compute_hidden_fits(held_out: HeldOutUses, log_priors: Tensor) -> tuple[Tensor, Tensor]:
    """Return the fit of each use with all its senses, and of a homonym's without its meaning.

    The fit is log Σ prior · exp(score), with the prior normalized over the visible senses.
    """
    meaning, is_gold = pl.col("meaning"), pl.col("is_gold")
    is_other = ~is_gold.any().over("use", meaning) & ~pl.col("is_name")
    scores, fits = held_out.compute_scores(), []
    for is_visible in (meaning.is_not_null(), is_other):
        mask = to_tensor(held_out.candidates.select(is_visible).to_series())
        uses, use = held_out.use[mask].unique(return_inverse=True)
        visible_priors = log_priors[held_out.sense[mask]]
        fits.append(
            compute_group_logsumexp(scores[mask] + visible_priors, use, len(uses))
            - compute_group_logsumexp(visible_priors, use, len(uses))
        )
    return fits[0], fits[1]


def _fit_unlisted(listed_fits: Tensor, unlisted_fits: Tensor) -> list[float]:
    """Return the intercept and the slope of the logistic regression of `p_unlisted` on the fit."""
    weights = torch.zeros(2, device=DEVICE, requires_grad=True)

    def compute_loss() -> Tensor:
        losses = (
            functional.softplus(sign * (weights[0] + weights[1] * fits)).sum() / max(len(fits), 1)
            for sign, fits in ((1, listed_fits), (-1, unlisted_fits))
        )
        return sum(losses, 1e-4 * weights @ weights)

    _minimize(compute_loss, [weights])
    intercept, slope = weights.tolist()
    return [intercept + float(np.log(UNLISTED_RATE / (1 - UNLISTED_RATE))), slope]


def _minimize(compute_loss: Callable[[], Tensor], parameters: Iterable[Tensor]) -> None:
    optimizer = torch.optim.LBFGS(parameters, max_iter=100, line_search_fn="strong_wolfe")

    def compute_gradient() -> Tensor:
        optimizer.zero_grad()
        loss = compute_loss()
        loss.backward()
        return loss

    optimizer.step(compute_gradient)
