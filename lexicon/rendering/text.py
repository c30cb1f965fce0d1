"""Render a word's summary as terminal text."""

import re
import textwrap
from collections.abc import Iterator

from polysemy.errors import Parameter
from polysemy.formatting import get_text_width, wrap_text
from polysemy.lexicon.rendering.noun_types import PAIR_COLUMNS
from polysemy.lexicon.rendering.sense_tree import SenseNode
from polysemy.lexicon.rendering.summary import Section, WordSummary, format_percent

BOLD, DIM, CYAN = 1, 2, 36
MIN_DEFINITION_WIDTH = 30
SHOW_ALL = Parameter("all", True)


def render_text(summary: WordSummary) -> str:
    """Return the page for the command line, with ANSI colour codes."""
    return _render_page(summary, SHOW_ALL.format_flag())


def render_plain_text(summary: WordSummary) -> str:
    """Return the page for Python's `repr`, without colour codes."""
    return re.sub("\033\\[\\d+m", "", _render_page(summary, str(SHOW_ALL)))


def _apply_style(text: str, code: int) -> str:
    return f"\033[{code}m{text}\033[0m"


def _render_page(summary: WordSummary, all_option: str) -> str:
    headline = _apply_style(wrap_text(f"{summary.title}: {summary.verdict}"), BOLD)
    footer = summary.format_footer(all_option)
    blocks = [
        [headline, *map(wrap_text, summary.remarks)],
        *([*_render_section(section, summary.show_all)] for section in summary.sections),
        [*map(wrap_text, summary.closing_remarks)],
        [
            *(wrap_text(line, subsequent_indent="    ") for line in summary.types),
            *_render_type_pairs(summary.type_pairs),
            wrap_text(summary.pi),
            *([_apply_style(wrap_text(footer), DIM)] if footer else []),
        ],
    ]
    return "\n\n".join("\n".join(lines) for lines in blocks if lines)


def _render_section(section: Section, show_all: bool) -> Iterator[str]:
    examples = " ".join(f"“{example}”" for example in section.examples)
    if section.heading:
        heading = _apply_style(section.heading, CYAN)
        if examples and len(f"{section.heading}: {examples}") <= get_text_width():
            heading, examples = f"{heading}: {examples}", ""
        yield heading
    if examples:
        yield wrap_text(examples, "  ")
    for sense in section.senses:
        yield _render_sense(sense, show_all)
    if section.hidden_senses:
        yield _apply_style(f"  and {section.hidden_senses}", DIM)
    for caption, text in section.notes:
        yield _apply_style(wrap_text(text, f"  {caption}: ", "    "), DIM)


def _render_sense(sense: SenseNode, show_all: bool) -> str:
    prefix = f"  {sense.sense_id:<4} "
    if sense.share is not None:
        prefix += f"{format_percent(sense.share):>4}  "
    stems = "".join("│  " if has_next else "   " for has_next in sense.has_next_sibling)
    branch = ""
    if sense.depth:
        branch = stems[:-3] + ("├─ " if sense.has_next_sibling[-1] else "└─ ")
    text = ": ".join(filter(None, (sense.link_description, sense.definition)))
    if show_all:
        suffix = " [obscure]" if sense.is_obscure else ""
        return wrap_text(text + suffix, prefix + branch, " " * len(prefix) + stems)
    width = max(get_text_width() - len(prefix + branch), MIN_DEFINITION_WIDTH)
    return prefix + branch + textwrap.shorten(text, width, placeholder="…")


def _render_type_pairs(pairs: list[tuple[str, int, int, str]]) -> Iterator[str]:
    if pairs:
        rows = [PAIR_COLUMNS, *pairs]
        width = max(len(row[0]) for row in rows)
        yield ""
        for pair, noun_count, bin_number, verdict in rows:
            yield f"  {pair:<{width}}  {noun_count:>5}  {bin_number:>3}  {verdict}"
        yield ""
