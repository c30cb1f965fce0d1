"""Score a pasted or uploaded list of words."""

import re

import polars as pl
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

import polysemy
from polysemy.tabular.scored import get_appended_column
from polysemy.tabular.word_list import is_comma_separated_list, read_word_list
from polysemy.web.forms import LAYOUT_FIELDS, Form, receive_form
from polysemy.web.jobs import Job
from polysemy.web.messages import LogEntry, reword_message
from polysemy.web.responses import Pagination, redirect_to, render_page, render_progress, send_table
from polysemy.web.site import get_site

ROWS_PER_PAGE = 100
DISPLAYED_MEASURES = (
    *("lemma", "meaning_1", "meaning_2", "p_known_homonym", "dominance", "n_clusters"),
    *("n_senses_all_pos", "pi"),
)


async def submit_list(request: Request) -> Response:
    form = await receive_form(request, pasted_name="list")
    if not (form.errors or form.get_text("file")):
        form.errors["pasted"] = "Paste some words, or choose a file."
    if form.errors:
        return render_page(request, "score", form=form)
    return redirect_to(f"/score?{form.build_query(pasted=None)}")


def _get_job(request: Request, form: Form) -> Job[pl.DataFrame] | None:
    """Return the job that scores the upload of `form`, or None if it has none or is invalid."""
    site, upload, layout, pos = (
        get_site(request),
        form.get_upload(),
        form.get_layout(),
        form.get_pos(),
    )
    if not upload or form.errors:
        return None
    column = form.get_text("column") or None

    def score_upload(_: Job[pl.DataFrame]) -> pl.DataFrame:
        # Only the reader of word lists takes several words on one line.
        is_list = not column and is_comma_separated_list(upload.read_pasted_text())
        return polysemy.score(
            read_word_list(upload.path) if is_list else upload.path,
            column=column,
            lemmatize=bool(form.get_text("lemmatize")),
            no_names=bool(form.get_text("no_names")),
            pos=pos,
            db=site.db,
            **layout,
        )

    return site.get_job(("score", form.build_query(page=None)), score_upload)


def show_scores(request: Request) -> Response:
    form = Form(request)
    if job := _get_job(request, form):
        if progress_page := render_progress(request, job, "Scoring the list"):
            return progress_page
        with form.catch_errors(form.get_source_field(), LAYOUT_FIELDS):
            rows = job.get_result()
            pagination = Pagination.from_request(request, len(rows), ROWS_PER_PAGE)
            page_rows = pagination.slice_rows(rows)
            measures = pl.DataFrame(
                get_appended_column(page_rows, name).alias(name) for name in DISPLAYED_MEASURES
            )
            return render_page(
                request,
                "score",
                form=form,
                rows=measures.to_dicts(),
                row_count=len(rows),
                pagination=pagination,
                log=[entry for entry in job.log if not _is_status_count(entry)],
            )
    return render_page(request, "score", form=form)


def _is_status_count(entry: LogEntry) -> bool:
    """Return whether `entry` counts the values of `status`, a column that the page omits."""
    return bool(re.match(r"[\d,]+ rows?: ", reword_message(entry.message)))


def download_scores(request: Request) -> Response:
    form = Form(request)
    if not (job := _get_job(request, form)):
        return redirect_to(f"/score?{form.build_query()}")
    return send_table(request, job.get_result(), "scored", parse_numeric_strings=True)


ROUTES = [
    Route("/score", show_scores),
    Route("/score", submit_list, methods=["POST"]),
    Route("/scored.{format}", download_scores),
]
