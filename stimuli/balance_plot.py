"""A strip plot of the matched groups: one panel per covariate, one marker per selected row."""

import math

import numpy as np
import polars as pl
from matplotlib.figure import Figure

from polysemy.lexicon.rendering.figure_style import COLOURS, apply_figure_style

MAX_PANELS_PER_ROW = 3
MAX_JITTER = 0.27


@apply_figure_style()
def plot_balance(groups: pl.Series, covariates: pl.DataFrame) -> Figure:
    """Return a figure of each column of `covariates`, split by the row labels in `groups`."""
    group_names = groups.unique(maintain_order=True).to_list()
    column_count = min(covariates.width, MAX_PANELS_PER_ROW)
    row_count = math.ceil(covariates.width / column_count)
    width = 2.1 * column_count + 0.07 * max(map(len, group_names))
    height = row_count * (0.6 + 0.55 * len(group_names))
    figure = Figure(figsize=(width, height), layout="constrained")
    panels = figure.subplots(row_count, column_count, sharey=True, squeeze=False).ravel()
    for axes, covariate in zip(panels, covariates, strict=False):
        for index, group in enumerate(group_names):
            values = covariate.filter(groups == group).to_numpy()
            colour = COLOURS[index % len(COLOURS)]
            jitter = np.random.default_rng(0).uniform(-MAX_JITTER, MAX_JITTER, len(values))
            axes.plot(values, index + jitter, "o", color=colour, ms=3, alpha=0.5, mew=0)
            deviation = values.std(ddof=1) if len(values) > 1 else 0
            axes.errorbar(values.mean(), index, xerr=deviation, fmt="D", color="black", ms=4, lw=1)
        axes.set_xlabel(covariate.name)
        axes.set_yticks(range(len(group_names)), group_names)
        axes.set_ylim(len(group_names) - 0.5, -0.5)
        axes.tick_params(axis="y", length=0)
    for axes in panels[covariates.width :]:
        axes.remove()
    figure.suptitle("Each pick, and the mean ± one standard deviation", fontsize=8)
    return figure
