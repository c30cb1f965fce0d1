"""Render word summaries as a figure: one panel per meaning, with its senses as a tree."""

import re
import textwrap

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import FancyBboxPatch, Rectangle

from polysemy.errors import PolysemyError
from polysemy.lexicon.rendering.figure_style import BLUE, GREY, ORANGE, apply_figure_style
from polysemy.lexicon.rendering.sense_tree import SenseNode
from polysemy.lexicon.rendering.summary import Section, WordSummary, format_percent

# All lengths are in inches, from the top left. The width is that of a journal's text block.
WIDTH, MARGIN, ROW_HEIGHT, LINE_HEIGHT, INDENT = 6.4, 0.12, 0.225, 0.16, 0.24
KIND_WIDTH, SENSE_ID_WIDTH, BAR_WIDTH = 0.72, 0.36, 0.6
CHARACTERS_PER_INCH = 15.5
MAX_SENSES = 200
LINE_COLOUR, SENSE_COLOUR = "#999999", "#444444"
KIND_COLOURS = {"metonymy": BLUE, "metaphor": ORANGE}


@apply_figure_style()
def draw_words(summaries: list[WordSummary]) -> Figure:
    """Return a figure of `summaries`, one below the other."""
    senses = [s for summary in summaries for section in summary.sections for s in section.senses]
    if len(senses) > MAX_SENSES:
        raise PolysemyError(
            f"A picture holds up to {MAX_SENSES} senses, not {len(senses):,}. Give fewer words."
        )
    figure = Figure()
    axes, top = figure.add_axes((0, 0, 1, 1)), MARGIN
    for summary in summaries:
        top = _draw_word(axes, top, summary)
    captions = [*dict.fromkeys(text for summary in summaries for text in summary.provenance)]
    if any(sense.depth for sense in senses):
        captions.insert(0, "An arrow leads to a derived sense.")
    height = _draw_paragraphs(axes, top, [" ".join(captions)], size=7) + MARGIN
    figure.set_size_inches(WIDTH, height)
    axes.set(xlim=(0, WIDTH), ylim=(height, 0))
    axes.axis("off")
    return figure


def _draw_word(axes: Axes, top: float, summary: WordSummary) -> float:
    """Return the lower edge of what was drawn, as the other `_draw` functions with a `top` do."""
    axes.text(MARGIN, top + 0.2, summary.title, size=15, weight="bold")
    top = _draw_paragraphs(axes, top + 0.3, [summary.verdict], size=9, colour="black")
    top = _draw_paragraphs(axes, top + 0.02, summary.remarks, size=8) + 0.06
    for section in summary.sections:
        top = _draw_section(axes, top, section) + 0.1
    return _draw_paragraphs(axes, top, summary.closing_remarks, size=8) + 0.06


def _draw_paragraphs(
    axes: Axes, top: float, paragraphs: list[str], size: float, colour: str = GREY
) -> float:
    line_length = int((WIDTH - 2 * MARGIN) * CHARACTERS_PER_INCH * 8 / size)
    for paragraph in paragraphs:
        for line in textwrap.wrap(paragraph.replace("`", ""), line_length):
            axes.text(MARGIN, top + 0.11, line, size=size, color=colour)
            top += LINE_HEIGHT
    return top


def _draw_section(axes: Axes, top: float, section: Section) -> float:
    left, y, text_width = 2 * MARGIN, top + 0.17, WIDTH - 4 * MARGIN
    if section.heading:
        heading = _shorten_text(section.heading, 0.85 * text_width)
        axes.text(left, y, heading, size=8.5, weight="bold", va="center")
        y += ROW_HEIGHT
    for example in section.examples:
        axes.text(
            left, y - 0.03, _shorten_text(example, text_width), size=8, style="italic", va="center"
        )
        y += ROW_HEIGHT
    positions: dict[str, tuple[float, float]] = {}
    for sense in section.senses:
        x = 2.4 * MARGIN + INDENT * sense.depth
        positions[sense.sense_id] = x, y
        colour = KIND_COLOURS.get(sense.kind or "")
        if sense.parent_id:
            parent_x, parent_y = positions[sense.parent_id]
            axes.plot([parent_x] * 2, [parent_y, y], color=LINE_COLOUR, lw=0.9, zorder=1)
            arrow = {"arrowstyle": "-|>", "color": colour or LINE_COLOUR, "lw": 1.1, "shrinkA": 0}
            axes.annotate("", (x, y), (parent_x, y), arrowprops=arrow, size=7)
        axes.plot(x, y, "o", ms=4.5, color=colour or SENSE_COLOUR)
        _draw_sense(axes, x + 0.09, y, sense)
        y += ROW_HEIGHT
    if section.hidden_senses:
        axes.text(left, y, f"and {section.hidden_senses}", size=7.5, color=GREY, va="center")
        y += ROW_HEIGHT
    bottom, shape = y - 0.06, "round,pad=0,rounding_size=0.06"
    panel = FancyBboxPatch((MARGIN, top), WIDTH - 2 * MARGIN, bottom - top, shape)
    panel.set(facecolor="#f4f4f4", linewidth=0, zorder=0)
    axes.add_patch(panel)
    return bottom


def _draw_sense(axes: Axes, left: float, y: float, sense: SenseNode) -> None:
    axes.text(left, y, sense.sense_id, size=8, weight="bold", color=GREY, va="center")
    left, right = left + SENSE_ID_WIDTH, WIDTH - 2 * MARGIN
    if description := sense.link_description:
        colour = KIND_COLOURS.get(sense.kind or "", GREY)
        text = description.removeprefix("by ")
        axes.text(left, y, text, size=8, style="italic", color=colour, va="center")
        left += KIND_WIDTH
    if sense.share is not None:
        axes.text(right, y, format_percent(sense.share), size=7.5, ha="right", va="center")
        right -= BAR_WIDTH + 0.42
        for share, colour in ((1, "#dddddd"), (sense.share, SENSE_COLOUR)):
            axes.add_patch(Rectangle((right, y - 0.04), BAR_WIDTH * share, 0.07, fc=colour))
    gloss = re.sub(r"\([^)]*\) ?", "", sense.definition).partition(";")[0] or sense.definition
    colour = GREY if sense.is_obscure else "black"
    axes.text(left, y, _shorten_text(gloss, right - left - 0.1), size=8, color=colour, va="center")


def _shorten_text(text: str, inches: float) -> str:
    return textwrap.shorten(text, max(8, int(inches * CHARACTERS_PER_INCH)), placeholder="…")
