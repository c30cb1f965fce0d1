"""What the training loops share: the device, tensors from frames, the loss and the schedule."""

import polars as pl
import torch
from torch import Tensor
from torch.optim.lr_scheduler import LambdaLR

DEVICE = torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")
WARMUP_SHARE = 0.05


def to_tensor(values: pl.Series) -> Tensor:
    """Return `values` on the device: int64, bool or float32."""
    dtype = pl.Int64 if values.dtype.is_integer() else pl.Float32
    array = (values if values.dtype == pl.Boolean else values.cast(dtype)).to_numpy(writable=True)
    return torch.from_numpy(array).to(DEVICE)


def compute_group_logsumexp(logits: Tensor, groups: Tensor, group_count: int) -> Tensor:
    """Return log Σ exp(`logits`) for each group. An empty group has a very low value."""
    maxima = logits.new_full((group_count,), -1e4)
    maxima = maxima.scatter_reduce(0, groups, logits.detach(), "amax")
    sums = logits.new_full((group_count,), 1e-12)
    return maxima + sums.index_add(0, groups, (logits - maxima[groups]).exp()).log()


def compute_choice_losses(logits: Tensor, groups: Tensor, is_gold: Tensor, count: int) -> Tensor:
    """Return -log P(any gold candidate) for each of `count` groups, by a softmax within each."""
    totals = compute_group_logsumexp(logits, groups, count)
    return totals - compute_group_logsumexp(logits[is_gold], groups[is_gold], count)


def create_schedule(optimizer: torch.optim.Optimizer, step_count: int) -> LambdaLR:
    """Return a linear warm-up and a linear decay of the learning rate."""
    warmup_steps = WARMUP_SHARE * step_count
    return LambdaLR(optimizer, lambda step: min((step + 1) / warmup_steps, 1 - step / step_count))
