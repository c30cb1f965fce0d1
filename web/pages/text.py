"""Read a text with its homonyms marked, and the concordance of any of its words."""

from bisect import bisect_right
from collections import Counter
from functools import partial

import polars as pl
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from polysemy.database.sql import Row
from polysemy.tabular.read import Layout
from polysemy.web.forms import LAYOUT_FIELDS, Form, receive_form
from polysemy.web.jobs import Job
from polysemy.web.responses import Pagination, redirect_to, render_page, render_progress, send_table
from polysemy.web.site import get_site
from polysemy.web.tagged_text import MAX_TEXT_CHARACTERS, TaggedText, tag_upload

LINES_PER_PAGE = 200
MAX_LISTED_HOMONYMS = 60


def show_text_form(request: Request) -> Response:
    return _render_form(request, Form(request))


def _render_form(request: Request, form: Form) -> Response:
    return render_page(request, "text", form=form, max_characters=MAX_TEXT_CHARACTERS)


async def submit_text(request: Request) -> Response:
    form = await receive_form(request, pasted_name="your text")
    if not (form.errors or form.get_text("file")):
        form.errors["pasted"] = "Paste a text, or choose a file."
    if form.errors:
        return _render_form(request, form)
    return redirect_to(f"/text/tagged?{form.build_query(pasted=None)}")


def _get_job(request: Request, form: Form) -> Job[TaggedText] | None:
    site, upload, layout = get_site(request), form.get_upload(), Layout(**form.get_layout())
    if not upload or form.errors:
        return None
    arguments = upload, form.get_text("column") or None, layout
    return site.get_job(arguments, partial(tag_upload, *arguments, site.db))


def show_tagged_text(request: Request) -> Response:
    form = Form(request)
    if job := _get_job(request, form):
        if progress_page := render_progress(request, job, "Reading the text"):
            return progress_page
        with form.catch_errors(form.get_source_field(), LAYOUT_FIELDS):
            render = _render_concordance if form.get_text("word") else _render_text
            return render(request, form, job)
    return _render_form(request, form)


def _render_text(request: Request, form: Form, job: Job[TaggedText]) -> Response:
    tagged = job.get_result()
    pagination = Pagination.from_request(request, len(tagged.page_offsets) - 1, size=1)
    homonyms = tagged.count_homonyms()
    return render_page(
        request,
        "tagged",
        form=form,
        segments=[*tagged.mark_page(pagination.number - 1)],
        homonyms=homonyms.head(MAX_LISTED_HOMONYMS).to_dicts(),
        homonym_count=len(homonyms),
        use_count=len(tagged.homonym_tags),
        pagination=pagination,
        log=job.log,
    )


def _render_concordance(request: Request, form: Form, job: Job[TaggedText]) -> Response:
    tagged = job.get_result()
    uses = tagged.find_uses(form.get_text("word"))
    pagination = Pagination.from_request(request, len(uses), LINES_PER_PAGE)
    groups: dict[str | None, list[Row]] = {}
    for row in pagination.slice_rows(uses).to_dicts():
        row["page"] = bisect_right(tagged.page_offsets, row["start"])
        groups.setdefault(row.get("cluster"), []).append(row)
    return render_page(
        request,
        "concordance",
        form=form,
        groups=groups,
        counts=Counter(uses["cluster"]) if "cluster" in uses else {None: len(uses)},
        use_count=len(uses),
        pagination=pagination,
    )


def download_tags(request: Request) -> Response:
    form = Form(request)
    if not (job := _get_job(request, form)):
        return redirect_to(f"/text/tagged?{form.build_query()}")
    tagged, word = job.get_result(), form.get_text("word")
    if word:
        rows = tagged.find_uses(word).select(
            pl.selectors.by_name(tagged.tags.columns, require_all=False)
        )
        return send_table(request, rows, "concordance")
    return send_table(request, tagged.tags, "tags")


ROUTES = [
    Route("/text", show_text_form),
    Route("/text", submit_text, methods=["POST"]),
    Route("/text/tagged", show_tagged_text),
    Route("/text/tags.{format}", download_tags),
]
