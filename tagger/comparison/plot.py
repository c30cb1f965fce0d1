"""Plot the shares of a word's senses in several sources."""

import textwrap

import polars as pl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from polysemy.errors import PolysemyError
from polysemy.formatting import format_count
from polysemy.lexicon.rendering.figure_style import COLOURS, apply_figure_style
from polysemy.tagger.comparison.rendering import describe_sense, select_common_senses

MAX_PANELS = 12
MARKERS = "osD^vP"
SENSE_SPACING = 0.03  # a horizontal offset, so that intervals do not overlap
MAX_HORIZONTAL_LABELS = 4
LEGEND_WIDTH_CHARACTERS = 42


@apply_figure_style()
def plot_senses(senses: pl.DataFrame) -> Figure:
    """Return a figure with a panel for each lemma of `senses`, the result of `compare(words=)`."""
    words = senses.partition_by("lemma")
    if len(words) > MAX_PANELS:
        raise PolysemyError(f"A plot has at most {MAX_PANELS} words, not {len(words)}.")
    width = min(5.5 + 0.7 * senses["source"].n_unique(), 24)
    figure = Figure(figsize=(width, 3.4 * len(words)), layout="constrained")
    for axes, word in zip(figure.subplots(len(words), squeeze=False).ravel(), words, strict=True):
        _plot_word(axes, word)
    return figure


def _plot_word(axes: Axes, word: pl.DataFrame) -> None:
    """Draw a line for each of the senses with the largest share in any source."""
    largest_share = pl.col("share").max().over("sense_key")
    senses = select_common_senses(word).sort(largest_share, descending=True, maintain_order=True)
    plotted_senses = senses.partition_by("sense_key")[: len(COLOURS)]
    for index, sense in enumerate(plotted_senses):
        offset = SENSE_SPACING * (index - (len(plotted_senses) - 1) / 2)
        x = [position + offset for position in range(len(sense))]
        share, low, high = sense["share", "share_low", "share_high"].to_numpy().T
        label = textwrap.fill(describe_sense(sense.row(0, named=True)), LEGEND_WIDTH_CHARACTERS)
        axes.plot(x, share, marker=MARKERS[index], color=COLOURS[index], label=label, ms=5, lw=1.2)
        axes.vlines(x, low, high, color=COLOURS[index], alpha=0.5, lw=1.2)
    sources = word.unique("source", keep="first", maintain_order=True)
    labels = [
        f"{name}\n{format_count(round(count), 'use')}"
        for name, count in sources["source", "n_word"].iter_rows()
    ]
    axes.set_xticks(range(len(labels)), labels)
    if len(labels) > MAX_HORIZONTAL_LABELS:
        axes.tick_params(axis="x", labelrotation=90)
    axes.set(xlim=(-0.4, len(labels) - 0.6), ylim=(-0.03, 1.03))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.set_ylabel("Share of uses" + (", with 95% interval" if word["share_low"].count() else ""))
    axes.set_title(word["lemma"][0].replace("_", " "), loc="left", fontweight="bold")
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1), fontsize=8)
