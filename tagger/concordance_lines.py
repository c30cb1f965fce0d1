"""Format tagged rows as a concordance: aligned on the word, and grouped by meaning and sense."""

from collections.abc import Iterator

import polars as pl
from rich.cells import cell_len

from polysemy.formatting import format_count, wrap_text
from polysemy.tabular.aligned import format_cell
from polysemy.tabular.scored import get_appended_column

COLUMNS = "left", "form", "right", "lemma", "pos", "cluster", "label", "definition", "p_meaning"
MAX_LOCATION_WIDTH = 24
MIN_CONTEXT_WIDTH = 12
INDENT, GAP, ELLIPSIS = "    ", "  ", "…"


def select_lines(rows: pl.DataFrame, locations: pl.Series) -> pl.DataFrame:
    """Return what `format_concordance` needs of the tagged `rows`, one of `locations` for each."""
    columns = {name: get_appended_column(rows, name) for name in COLUMNS}
    return pl.DataFrame(columns | {"location": locations}).drop_nulls("cluster")


def format_concordance(lines: pl.DataFrame, width: int | None) -> Iterator[str]:
    """Yield the concordance of `lines`, the result of `select_lines`.

    The most frequent meaning and sense of a lemma come first. Contexts are truncated to fit
    `width` terminal cells, unless that is None.
    """
    lines = lines.with_columns(
        pl.col("left", "form", "right", "location").map_elements(format_cell, pl.String)
    )
    location_width, left_width, form_width, right_width = (
        max(map(cell_len, lines[name]), default=0) for name in ("location", "left", "form", "right")
    )
    if width:
        location_width = min(location_width, MAX_LOCATION_WIDTH)
        fixed_width = len(f"{INDENT}0.00{GAP * 4}") + location_width + form_width
        available_width = max(width - fixed_width, 2 * MIN_CONTEXT_WIDTH)
        left_width = min(left_width, max(available_width // 2, available_width - right_width))
        right_width = available_width - left_width
    sense = "cluster", "pos", "definition"
    lines = lines.sort(
        "lemma",
        pl.len().over("cluster"),
        "cluster",
        pl.len().over(sense),
        descending=[False, True, False, True],
        maintain_order=True,
    )
    for index, meaning in enumerate(lines.partition_by("cluster")):
        lemma, label = meaning["lemma"][0].replace("_", " "), meaning["label"][0]
        if index:
            yield ""
        title = f"{lemma}: {format_cell(label)}" if label else lemma
        yield f"{title} ({format_count(len(meaning), 'use')})"
        for uses in meaning.partition_by(sense):
            yield wrap_text(format_cell(uses["definition"][0]), f"  {uses['pos'][0]}. ")
            for use in uses.iter_rows(named=True):
                location = _keep_end(use["location"], location_width)
                left = _keep_end(use["left"], left_width)
                cells = (
                    f"{use['p_meaning']:.2f}",
                    location + _build_padding(location, location_width),
                    _build_padding(left, left_width) + left,
                    use["form"] + _build_padding(use["form"], form_width),
                    _keep_end(use["right"][::-1], right_width)[::-1],
                )
                yield (INDENT + GAP.join(cells)).rstrip()


def _keep_end(text: str, width: int) -> str:
    """Return `text`, or an ellipsis and its longest suffix that fits in `width` cells."""
    if cell_len(text) <= width:
        return text
    text = text[-width:]
    while cell_len(text) >= width:
        text = text[1:]
    return ELLIPSIS + text


def _build_padding(text: str, width: int) -> str:
    return " " * (width - cell_len(text))
