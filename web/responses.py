"""Render templates, and return files to download."""

import math
import re
import tempfile
import time
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote

import jinja2
import polars as pl
from markupsafe import Markup, escape
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from polysemy.errors import Message, translate_system_errors
from polysemy.formatting import format_count
from polysemy.lexicon.rendering.summary import format_percent
from polysemy.lexicon.rendering.word_rows import POS_NAMES
from polysemy.tabular.write import Destination, Format, write_rows
from polysemy.web.jobs import Job
from polysemy.web.messages import FIELD_LABELS, reword_message
from polysemy.web.site import get_site
from polysemy.web.uploads import MAX_UPLOAD_MEGABYTES

# A job that takes longer gets a progress page.
RESPONSE_TIMEOUT_SECONDS = 1.0
MAX_CELL_LENGTH = 120
MEDIA_TYPES = {
    "csv": "text/csv",
    "pdf": "application/pdf",
    "png": "image/png",
    "svg": "image/svg+xml",
    "txt": "text/plain",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}


@dataclass(frozen=True)
class Pagination:
    """The 1-based `number` of the displayed page, of `count` pages of `size` items."""

    number: int
    count: int
    size: int

    @staticmethod
    def from_request(request: Request, item_count: int, size: int) -> Pagination:
        """Return the page that the parameter `page` names, clamped to the existing ones."""
        text, count = request.query_params.get("page", "")[:9], math.ceil(item_count / size)
        return Pagination(max(1, min(int(text) if text.isdecimal() else 1, count)), count, size)

    def slice_rows(self, rows: pl.DataFrame) -> pl.DataFrame:
        return rows.slice((self.number - 1) * self.size, self.size)


def build_word_url(lemma: str, prefix: str = "/word") -> str:
    return f"{prefix}/{quote(lemma, safe='')}"


def build_pattern_url(name: str) -> str:
    return "/patterns/" + "/".join(quote(side.strip(), safe="") for side in name.split("/", 1))


def format_lemma(lemma: str) -> str:
    return lemma.replace("_", " ")


def format_cell(value: object) -> str:
    match value:
        case None:
            return ""
        case bool():
            return "yes" if value else "no"
        case float():
            return f"{value:.2f}"
        case _:
            text = str(value)
            return text if len(text) <= MAX_CELL_LENGTH else text[:MAX_CELL_LENGTH] + "…"


@jinja2.pass_context
def format_message(
    context: jinja2.runtime.Context, message: Message, linked_words: Collection[str] = ()
) -> Markup:
    """Return `message` as HTML. Text in backticks is in italics, or a link if in `linked_words`."""
    text = get_site(context["request"]).uploads.remove_directories(reword_message(message))
    html = Markup()
    for index, part in enumerate(re.split(r"`([^`\n]*)`", text)):
        if index % 2 == 0:
            html += escape(part)
        elif part in linked_words:
            html += Markup('<a href="{}">{}</a>').format(build_word_url(part), format_lemma(part))
        else:
            html += Markup("<i>{}</i>").format(part)
    return html


TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
TEMPLATES.filters.update(
    cell=format_cell,
    count_of=format_count,
    lemma=format_lemma,
    message=format_message,
    pattern_url=build_pattern_url,
    percent=format_percent,
    word_url=build_word_url,
)
TEMPLATES.globals.update(
    FIELD_LABELS=FIELD_LABELS, MAX_UPLOAD_MEGABYTES=MAX_UPLOAD_MEGABYTES, POS_NAMES=POS_NAMES
)


def render_page(request: Request, name: str, status: int = 200, /, **context: Any) -> Response:
    """Return the template `name`. If `context` has a `form` with errors, the status is 422."""
    if status == 200 and "form" in context and context["form"].errors:
        status = 422
    return HTMLResponse(
        TEMPLATES.get_template(f"{name}.html").render(request=request, **context), status
    )


def render_error(request: Request, message: Message, status: int) -> Response:
    return render_page(request, "error", status, message=message)


def render_progress(request: Request, job: Job[Any], title: str) -> Response | None:
    """Return a page that reloads until `job` has finished, or None if it finishes promptly."""
    if job.wait_until_finished(RESPONSE_TIMEOUT_SECONDS):
        return None
    seconds = round(time.monotonic() - job.start_time)
    return render_page(request, "progress", 202, job=job, title=title, seconds=seconds)


def redirect_to(url: str) -> Response:
    return RedirectResponse(url, 303)


def get_file_format(request: Request, formats: Collection[str]) -> str:
    """Return the path parameter `format`, which must be one of `formats`."""
    if (file_format := str(request.path_params["format"])) not in formats:
        raise HTTPException(404)
    return file_format


def send_file(content: bytes, stem: str, file_format: str) -> Response:
    disposition = f"attachment; filename*=utf-8''{quote(f'{stem}.{file_format}', safe='')}"
    return Response(content, 200, {"Content-Disposition": disposition}, MEDIA_TYPES[file_format])


def send_table(
    request: Request, rows: pl.DataFrame, stem: str, *, parse_numeric_strings: bool = False
) -> Response:
    """Return `rows` as the commands write them, in the format of the request's path."""
    file_format = get_file_format(request, ("csv", "xlsx"))
    with (
        translate_system_errors(),
        tempfile.TemporaryDirectory(dir=get_site(request).directory) as directory,
    ):
        path = Path(directory, "rows")
        destination = Destination(Format(file_format), path)
        write_rows(rows, destination, parse_numeric_strings=parse_numeric_strings)
        return send_file(path.read_bytes(), stem, file_format)
