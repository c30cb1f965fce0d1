"""Review the picked stimuli. The URL has the design and the rejects, so tabs are independent."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

import polysemy
from polysemy.database.sql import Row
from polysemy.errors import PolysemyError
from polysemy.stimuli.balance import SMD_ERROR_THRESHOLD, SMD_WARNING_THRESHOLD
from polysemy.stimuli.result import MatchResult
from polysemy.tabular.scored import get_appended_column
from polysemy.web import match_form
from polysemy.web.forms import Form
from polysemy.web.jobs import Job
from polysemy.web.match_form import TableColumns
from polysemy.web.messages import detach_message, reword_message
from polysemy.web.pages.stimuli import read_table_columns, render_design_form
from polysemy.web.responses import (
    Pagination,
    get_file_format,
    render_page,
    render_progress,
    send_file,
    send_table,
)
from polysemy.web.site import FIGURE_LOCK, Site, get_site

SETS_PER_PAGE = 100
DESIGN_FIELDS = (
    *("group", "on", "n", "where", "items", "reject", "lists", "keep", "pos", "accept_poor"),
)
ADDED_COLUMNS = (
    *("match_set", "match_group", "match_list", "match_replaces"),
    *("meaning_1", "share_1", "meaning_2", "share_2"),
)


@dataclass(frozen=True)
class Match:
    """A valid form, and the `arguments` of `match` that it stands for, except the rejects."""

    site: Site
    form: Form
    table: Path
    arguments: dict[str, Any]

    @property
    def rejects(self) -> list[str]:
        return [*dict.fromkeys(filter(None, self.form.values.getlist("reject")))]

    def get_job(self, rejects: list[str]) -> Job[MatchResult]:
        """Return the job with `rejects`, which reuses the candidates of the job without any."""
        key = "match", self.form.build_query(reject=rejects, page=None)
        if not rejects:
            return self.site.get_job(
                key, lambda _: polysemy.match(self.table, db=self.site.db, **self.arguments)
            )
        first_job, words = self.get_job([]), pl.Series("word", rejects)
        return self.site.get_job(key, lambda _: first_job.get_result().reject(words))


def _parse_match(request: Request, form: Form, columns: TableColumns | None) -> Match | None:
    if not (columns and (upload := form.get_upload())):
        return None
    join = form.get_upload("join")
    arguments = match_form.parse_arguments(form, columns) | {
        "join": join and join.path,
        "column": form.get_text("column") or None,
        **form.get_layout(),
    }
    return None if form.errors else Match(get_site(request), form, upload.path, arguments)


def show_picks(request: Request) -> Response:
    form = Form(request)
    if not (columns := read_table_columns(request, form)):
        return render_page(request, "stimuli", form=form)
    if match := _parse_match(request, form, columns):
        with form.catch_errors("group", DESIGN_FIELDS):
            first_job = match.get_job([])
            if progress_page := render_progress(request, first_job, "Matching the groups"):
                return progress_page
            first_job.get_result()
            return _render_picks(request, match, first_job)
    return render_design_form(request, form, columns)


def _render_picks(request: Request, match: Match, first_job: Job[MatchResult]) -> Response:
    form, rejects = match.form, match.rejects
    try:
        (job := match.get_job(rejects)).get_result()
    except PolysemyError as error:
        # The picks before the last reject stay on the page.
        form.errors["reject"] = t"Cannot reject `{rejects.pop()}`. {detach_message(error.message)}"
        job = match.get_job(rejects)
    result = job.get_result()
    sets = _group_rows(result)
    pagination = Pagination.from_request(request, len(sets), SETS_PER_PAGE)
    form.values.setlist("reject", rejects)
    # The balance of the first result is outdated after a reject.
    log = [entry for entry in first_job.log if "still differ" not in reword_message(entry.message)]
    return render_page(
        request,
        "picks",
        form=form,
        result=result,
        sets=sets[(pagination.number - 1) * SETS_PER_PAGE :][:SETS_PER_PAGE],
        set_count=len(sets),
        pagination=pagination,
        rejects=rejects,
        log=[*log, *job.log] if rejects else job.log,
        smd_thresholds=(SMD_WARNING_THRESHOLD, SMD_ERROR_THRESHOLD),
        command=match_form.format_command(
            match.table, match.arguments | {"reject": rejects}, match.site.db
        ),
    )


def _group_rows(result: MatchResult) -> list[list[Row]]:
    """Return the picks by set, each with its `word`, its covariate `values` and ADDED_COLUMNS."""
    rows = result.rows
    picks = pl.DataFrame(
        get_appended_column(rows, name).alias(name) for name in ADDED_COLUMNS if name in rows
    ).with_columns(word=result.words)
    values = rows.select(name for name in result.balance["column"] if name in rows).to_dicts()
    sets: dict[object, list[Row]] = {}
    for index, pick in enumerate(picks.to_dicts()):
        pick["values"] = values[index] if values else {}
        sets.setdefault(pick.get("match_set", index), []).append(pick)
    return [*sets.values()]


def _get_result(request: Request) -> MatchResult:
    form = Form(request)
    if not (match := _parse_match(request, form, read_table_columns(request, form))):
        raise PolysemyError(next(iter(form.errors.values())))
    return match.get_job(match.rejects).get_result()


def download_picks(request: Request) -> Response:
    return send_table(request, _get_result(request).rows, "picks", parse_numeric_strings=True)


def download_materials(request: Request) -> Response:
    return send_table(request, _get_result(request).materials, "materials")


def download_questionnaire(request: Request) -> Response:
    return send_table(request, _get_result(request).questionnaire, "questionnaire")


def download_methods(request: Request) -> Response:
    return send_file(f"{_get_result(request).methods}\n".encode(), "methods", "txt")


def download_plot(request: Request) -> Response:
    from polysemy.lexicon.rendering.figure_style import render_figure

    file_format, result = get_file_format(request, ("svg", "pdf", "png")), _get_result(request)
    with FIGURE_LOCK:
        return send_file(render_figure(result.plot(), file_format), "balance", file_format)


ROUTES = [
    Route("/stimuli/picks", show_picks),
    Route("/stimuli/picks.{format}", download_picks),
    Route("/stimuli/materials.{format}", download_materials),
    Route("/stimuli/questionnaire.{format}", download_questionnaire),
    Route("/stimuli/methods.txt", download_methods),
    Route("/stimuli/balance.{format}", download_plot),
]
