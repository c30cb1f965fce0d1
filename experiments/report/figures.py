"""The figures of the report. Each is narrow enough for a phone, or for one column of a paper."""

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm
from matplotlib.figure import Figure

from polysemy.database.sql import Row
from polysemy.experiments.evaluate import ALL_WORDS, AMBIGUOUS_WORDS, Separation
from polysemy.experiments.regress import SAMPLES
from polysemy.lexicon.rendering.figure_style import BLUE, GREY, ORANGE
from polysemy.pipeline import paper

CLASS_STYLES = {"hom": ("homonyms", ORANGE, "s"), "poly": ("polysemes", BLUE, "o")}
MAX_TYPES = 60


def _create_figure(height: float, width: float = 4.6) -> tuple[Figure, Axes]:
    figure = Figure(figsize=(width, height), layout="constrained")
    return figure, figure.add_subplot()


def plot_u_by_cutoff(separation: Separation) -> Figure:
    """Return the paper's Figure 1a: U in `separation` as a function of the cutoff N."""
    figure, axes = _create_figure(3)
    lines = ((ALL_WORDS, "all words", BLUE), (AMBIGUOUS_WORDS, "without one-type words", GREY))
    for words, label, colour in reversed(lines):
        curve = separation.by_cutoff.filter(words=words)
        axes.step(curve["cutoff"], curve["u"], where="mid", color=colour, label=label, lw=1.3)
    best = separation.results.filter(words=ALL_WORDS, measure="pi_best_cutoff").row(0, named=True)
    axes.plot(best["cutoff"], best["u"], "o", color=BLUE, label=f"our best: N = {best['cutoff']}")
    axes.plot(paper.CUTOFF, paper.U, "D", color=ORANGE, label=f"as printed: N = {paper.CUTOFF}")
    axes.axhline(best["n_hom"] * best["n_poly"] / 2, color=GREY, ls=":", lw=1, label="chance")
    axes.set(xlabel="cutoff N", ylabel="U (pairs ranked correctly)")
    axes.legend(loc="lower center", bbox_to_anchor=(0.46, 0.19), fontsize=7.5)
    return figure


def plot_pi_by_class(separation: Separation) -> Figure:
    """Return the paper's Figure 1b: a box plot of π for each class of `separation`."""
    figure, axes = _create_figure(2.1)
    for index, (code, (label, colour, marker)) in enumerate(CLASS_STYLES.items()):
        pi = separation.words.filter(pl.col("class") == code)["pi"].fill_null(0).sort().to_numpy()
        axes.boxplot(
            pi,
            positions=[index],
            widths=0.6,
            orientation="horizontal",
            tick_labels=[label],
            showfliers=False,
            medianprops={"color": colour, "lw": 2.5},
        )
        jitter = (np.arange(len(pi)) * 5 % 13 - 6) / 27
        axes.plot(pi, index + jitter, marker, color=colour, ms=3.5, alpha=0.6, mew=0)
    axes.set(xlabel="π", xlim=(-0.04, 1.04))
    return figure


def plot_words_by_measure(separation: Separation, measure: str, label: str) -> Figure:
    """Return a dot plot of each word's `measure`, one panel per class. `label` names the x axis."""
    words = separation.words.with_columns(value=pl.col(measure).fill_null(0))
    max_class_size = max(len(words.filter(pl.col("class") == code)) for code in CLASS_STYLES)
    figure = Figure(figsize=(4.6, 0.9 + 0.16 * max_class_size), layout="constrained")
    for axes, (code, (title, colour, marker)) in zip(
        figure.subplots(1, 2), CLASS_STYLES.items(), strict=True
    ):
        class_words = words.filter(pl.col("class") == code).sort(
            "value", "lemma", descending=[False, True]
        )
        tick_labels = [
            f"{lemma}*" if value is None else lemma
            for lemma, value in class_words.select("lemma", measure).rows()
        ]
        axes.hlines(tick_labels, 0, class_words["value"], color="#dddddd", lw=1)
        axes.plot(class_words["value"], tick_labels, marker, color=colour, ms=4)
        axes.set(title=title, xlabel=label, xlim=(-0.06, 1.06), xticks=[0, 0.5, 1])
        axes.set_ylim(-0.7, len(class_words) - 0.3)
        axes.tick_params(axis="y", length=0, labelsize=8.5)
    return figure


def plot_pair_heatmap(ambiguities: pl.DataFrame, types: list[Row]) -> Figure:
    """Return a heatmap of the frequencies in `ambiguities`, for the first MAX_TYPES of `types`."""
    types = types[:MAX_TYPES]
    type_indices = {row["basic_type"]: index for index, row in enumerate(types)}
    counts = np.full((len(types), len(types)), np.nan)
    polysemous_cells = []
    for pair in ambiguities.to_dicts():
        if pair["type_a"] in type_indices and pair["type_b"] in type_indices:
            column, row = sorted((type_indices[pair["type_a"]], type_indices[pair["type_b"]]))
            counts[row, column] = pair["frequency"]
            if pair["is_polysemous"]:
                polysemous_cells.append((column, row))
    figure, axes = _create_figure(5.2, 6)
    edges = np.arange(len(types) + 1) - 0.5
    norm = LogNorm(1, max(2, np.nanmax(counts)))
    mesh = axes.pcolormesh(edges, edges, counts, norm=norm, cmap="YlGnBu")
    axes.plot(
        [x for x, _ in polysemous_cells],
        [y for _, y in polysemous_cells],
        "o",
        ms=2.6,
        color="white",
        mec="k",
        mew=0.3,
    )
    codes = [code.removeprefix("noun.") for code in type_indices]
    labels = [
        code if code.lower() == row["name"] else f"{row['name']} {code}"
        for code, row in zip(codes, types, strict=True)
    ]
    axes.set_xticks(range(len(types)), codes, rotation=90)
    axes.set_yticks(range(len(types)), labels)
    axes.tick_params(length=0, labelsize=7.5)
    axes.spines[:].set_visible(False)
    axes.invert_yaxis()
    ticks = [tick for tick in (1, 10, 100, 1000) if tick <= np.nanmax(counts)]
    colorbar = figure.colorbar(
        mesh, axes.inset_axes((0.5, 0.9, 0.45, 0.025)), orientation="horizontal"
    )
    colorbar.set_ticks(ticks, labels=[str(tick) for tick in ticks])
    colorbar.minorticks_off()
    colorbar.set_label("nouns with both types")
    return figure


def plot_coefficients(table: pl.DataFrame) -> Figure:
    """Return a plot of the coefficients in `table` with their intervals, one panel per term."""
    figure = Figure(figsize=(4.6, 4), layout="constrained")
    terms = {"pi": "π", "n_types": "count of types", "log_length": "log length"}
    for axes, (term, title) in zip(figure.subplots(3), terms.items(), strict=True):
        for row in table.filter(term=term).to_dicts():
            index = SAMPLES.index(row["sample"]) + 1
            axes.plot([row["ci_low"], row["ci_high"]], [index, index], color=BLUE)
            axes.plot(row["estimate"], index, "o", color=BLUE, ms=4.5)
        labels = dict(enumerate(SAMPLES, 1))
        if term in paper.COEFFICIENTS:
            axes.plot(paper.COEFFICIENTS[term], 0, "D", color=ORANGE, ms=4.5)
            labels[0] = "as printed"
        axes.axvline(0, color=GREY, ls=":", lw=1)
        axes.set_yticks(list(labels), list(labels.values()))
        axes.set_ylim(3.6, min(labels) - 0.6)
        axes.set_title(title, loc="left", fontsize=9, fontweight="bold")
    axes.set_xlabel("change in the log odds that one type holds")
    return figure
