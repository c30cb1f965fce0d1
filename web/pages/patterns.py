"""The regular patterns, the words of each, and the paper's report."""

import tempfile
from pathlib import Path

import polars as pl
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

import polysemy
from polysemy.database.sql import Row
from polysemy.errors import PolysemyError
from polysemy.lexicon.session import Session
from polysemy.web.forms import Form
from polysemy.web.jobs import Job
from polysemy.web.responses import (
    Pagination,
    build_pattern_url,
    redirect_to,
    render_page,
    render_progress,
    send_table,
)
from polysemy.web.site import FIGURE_LOCK, get_site

WORDS_PER_PAGE = 100
CLASS_FIELDS = ("first", "second")


def list_patterns(request: Request) -> Response:
    form = Form(request)
    classes = [form.get_text(name) for name in CLASS_FIELDS]
    if all(classes):
        return redirect_to(build_pattern_url("/".join(classes)))
    if any(classes):
        form.errors[CLASS_FIELDS[classes.index("")]] = "Enter a second class, such as meat."
    return _render_list(request, form)


def _render_list(request: Request, form: Form) -> Response:
    return render_page(request, "patterns", form=form, patterns=_query_patterns(request))


def _query_patterns(request: Request) -> list[Row]:
    site = get_site(request)
    return site.get_job("patterns", lambda _: polysemy.patterns(db=site.db).to_dicts()).get_result()


def _get_words_job(request: Request) -> Job[pl.DataFrame]:
    site, name, gaps = (
        get_site(request),
        request.path_params["name"],
        "gaps" in request.query_params,
    )
    return site.get_job(
        ("pattern", name, gaps), lambda _: polysemy.patterns(name, gaps=gaps, db=site.db)
    )


def show_pattern(request: Request) -> Response:
    classes = [side.strip() for side in request.path_params["name"].split("/", 1)]
    job, name = _get_words_job(request), " / ".join(classes)
    try:
        rows = job.get_result()
    except PolysemyError as error:
        form = Form(request, zip(CLASS_FIELDS, classes, strict=False))
        is_second = len(classes) == 2 and str(error).startswith(f"`{classes[1]}` is no")
        # The library's advice is about its arguments.
        form.errors[CLASS_FIELDS[is_second]] = str(error).partition(" Pass ")[0]
        return _render_list(request, form)
    pagination = Pagination.from_request(request, len(rows), WORDS_PER_PAGE)
    return render_page(
        request,
        "pattern",
        form=Form(request),
        name=name,
        classes=classes,
        pattern=next((row for row in _query_patterns(request) if row["pattern"] == name), None),
        rows=pagination.slice_rows(rows).to_dicts(),
        row_count=len(rows),
        pagination=pagination,
        log=job.log,
    )


def download_pattern(request: Request) -> Response:
    return send_table(request, _get_words_job(request).get_result(), "pattern")


def show_report(request: Request) -> Response:
    site = get_site(request)

    def create_report(_: Job[bytes]) -> bytes:
        from polysemy.experiments.report import write_report

        with (
            Session(site.db) as session,
            tempfile.TemporaryDirectory(dir=site.directory) as directory,
            FIGURE_LOCK,
        ):
            write_report(session.connection, path := Path(directory, "report"), Path(directory))
            return path.read_bytes()

    job = site.get_job("report", create_report)
    progress_page = render_progress(request, job, "Running the paper’s experiments")
    return progress_page or HTMLResponse(job.get_result())


ROUTES = [
    Route("/patterns", list_patterns),
    Route("/patterns/{name:path}", show_pattern),
    Route("/patterns.{format}/{name:path}", download_pattern),
    Route("/report", show_report),
]
