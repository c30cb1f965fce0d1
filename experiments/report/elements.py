"""The HTML elements of the report. All text is escaped here."""

import base64
from collections.abc import Iterable, Sequence
from html import escape
from pathlib import Path
from string import Template

from matplotlib.figure import Figure

from polysemy.lexicon.rendering.figure_style import render_figure


class Page:
    """An HTML page under construction, and the SVG and PDF files of its figures."""

    def __init__(self) -> None:
        self.parts: list[str] = []
        self.figure_files: dict[str, bytes] = {}

    def add_heading(self, text: str) -> None:
        self.parts.append(f"<h2>{escape(text)}</h2>")

    def add_paragraph(self, text: str) -> None:
        self.parts.append(f"<p>{escape(text)}</p>")

    def add_bullets(self, items: Iterable[str]) -> None:
        self.parts.append("<ul>" + "".join(f"<li>{escape(item)}</li>" for item in items) + "</ul>")

    def add_definitions(self, items: dict[str, str]) -> None:
        pairs = (f"<dt>{escape(term)}</dt><dd>{escape(text)}</dd>" for term, text in items.items())
        self.parts.append(f"<dl>{''.join(pairs)}</dl>")

    def add_table(
        self, caption: str, columns: dict[str, str], rows: Iterable[Sequence[object]]
    ) -> None:
        """Append a table of `rows`. `columns` maps each heading to a CSS class.

        The classes are text, number, and wide, which wraps to a separate line on a narrow screen.
        """

        def render_row(tag: str, cells: Iterable[object]) -> str:
            pairs = zip(columns.values(), cells, strict=True)
            html_cells = (
                f'<{tag} class="{css_class}">{escape(str(cell))}</{tag}>'
                for css_class, cell in pairs
            )
            return f"<tr>{''.join(html_cells)}</tr>"

        is_stacked = "wide" in columns.values()
        attributes = f' class="stacked" style="--n: {len(columns) - 1}"' if is_stacked else ""
        self.parts.append(
            f"<table{attributes}><caption>{escape(caption)}</caption>"
            f"<thead>{render_row('th', columns)}</thead>"
            f"<tbody>{''.join(render_row('td', row) for row in rows)}</tbody></table>"
        )

    def add_figure(self, name: str, figure: Figure, caption: str) -> None:
        """Embed `figure` as SVG, and store it in `figure_files` as `name`.svg and `name`.pdf."""
        self.figure_files |= {
            f"{name}.{extension}": render_figure(figure, extension) for extension in ("svg", "pdf")
        }
        source = (
            "data:image/svg+xml;base64,"
            + base64.b64encode(self.figure_files[f"{name}.svg"]).decode()
        )
        self.parts.append(
            f'<figure><img src="{source}" alt="{escape(caption)}" '
            f'style="width: {figure.get_figwidth() * 7:.0f}rem">'
            f"<figcaption>{escape(caption)}</figcaption></figure>"
        )

    def render_html(self) -> str:
        """Return the complete HTML document."""
        template = Path(__file__).with_name("template.html").read_text(encoding="utf-8")
        return Template(template).substitute(body="\n".join(self.parts))
