"""Render a word's summary as HTML for a notebook. All text is escaped here."""

from collections.abc import Iterable, Iterator
from html import escape

from polysemy.lexicon.rendering.noun_types import PAIR_COLUMNS
from polysemy.lexicon.rendering.summary import Section, WordSummary, format_percent

MUTED_STYLE = "opacity: 0.7"


def render_html(summary: WordSummary) -> str:
    """Return the page as one `div` element."""
    rows = (row for section in summary.sections for row in _render_section(section, summary))
    parts = [
        f"<p><b>{escape(summary.title)}</b>: {escape(summary.verdict)}</p>",
        *map(render_paragraph, summary.remarks),
        f"<table>{''.join(rows)}</table>",
        *map(render_paragraph, summary.closing_remarks),
        f"<p>{'<br>'.join(map(escape, [*summary.types, summary.pi]))}</p>",
    ]
    if summary.type_pairs:
        pair_rows = "".join(_render_row("td", pair) for pair in summary.type_pairs)
        parts.append(f"<table>{_render_row('th', PAIR_COLUMNS)}{pair_rows}</table>")
    parts.append(f'<p style="{MUTED_STYLE}">{escape(summary.format_footer("all=True"))}</p>')
    return f'<div style="max-width: 50em">{"".join(parts)}</div>'


def render_paragraph(text: str) -> str:
    return f"<p>{escape(text)}</p>"


def _render_row(tag: str, cells: Iterable[object]) -> str:
    return f"<tr>{''.join(f'<{tag}>{escape(str(cell))}</{tag}>' for cell in cells)}</tr>"


def _render_wide_row(tag: str, text: str, style: str = "") -> str:
    return f'<tr><{tag} colspan="3" style="text-align: left; {style}">{escape(text)}</{tag}></tr>'


def _render_section(section: Section, summary: WordSummary) -> Iterator[str]:
    if section.heading:
        yield _render_wide_row("th", section.heading)
    for example in section.examples:
        yield _render_wide_row("td", example, "font-style: italic")
    for sense in section.senses:
        arrow = "↳ " if sense.depth else ""
        link = f"<i>{escape(sense.link_description)}:</i> " if sense.link_description else ""
        suffix = " [obscure]" if sense.is_obscure and summary.show_all else ""
        yield (
            f"<tr><td>{escape(sense.sense_id)}</td><td>{escape(format_percent(sense.share))}</td>"
            f'<td style="text-align: left; padding-left: {sense.depth + 0.5}em">'
            f"{arrow}{link}{escape(sense.definition)}{suffix}</td></tr>"
        )
    if section.hidden_senses:
        yield _render_wide_row("td", f"and {section.hidden_senses}", MUTED_STYLE)
    for caption, text in section.notes:
        yield _render_wide_row("td", f"{caption}: {text}", MUTED_STYLE)
