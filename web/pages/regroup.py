"""Regroup and rename the meanings of a word, and restore them."""

import hashlib
from dataclasses import dataclass

import polars as pl
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

import polysemy
from polysemy.database.sql import Row
from polysemy.lexicon.override_file import MISSING_VALUES
from polysemy.lexicon.rendering.word_rows import WordRows
from polysemy.web.forms import Form, receive_form
from polysemy.web.messages import capture_log
from polysemy.web.pages.word import look_up_word, render_word_page
from polysemy.web.responses import build_word_url, redirect_to
from polysemy.web.site import get_site

NEW_GROUP_COUNT = 2
MAX_LABEL_LENGTH = 200


@dataclass(frozen=True)
class Group:
    """A meaning in the form. The field `label-N` names it, and `sense-KEY` has a sense's N."""

    number: str
    label: str
    senses: list[Row]
    is_name: bool = False


def show_editor(request: Request) -> Response:
    (rows,) = look_up_word(request).load_rows()
    return _render_editor(request, rows, _create_form(request, rows))


async def submit_editor(request: Request) -> Response:
    return await run_in_threadpool(_apply_form, request, await receive_form(request))


def _list_groups(rows: WordRows) -> list[Group]:
    """Return the meanings as they are numbered on the word's page, the new ones, and the names."""
    new_meanings: list[Row] = [{"label": None, "cluster": None, "is_name": False}] * NEW_GROUP_COUNT
    names = [meaning for meaning in rows.meanings if meaning["is_name"]]
    return [
        Group(str(number), meaning["label"] or "", rows.get_senses(meaning), meaning["is_name"])
        for number, meaning in enumerate([*rows.common_meanings, *new_meanings, *names], 1)
    ]


def _create_form(request: Request, rows: WordRows) -> Form:
    """Return the form of the current grouping. Its `version` changes whenever that does."""
    values = []
    for group in _list_groups(rows):
        values.append((f"label-{group.number}", group.label))
        values += [(f"sense-{sense['sense_key']}", group.number) for sense in group.senses]
    return Form(request, [*values, ("version", hashlib.sha256(repr(values).encode()).hexdigest())])


def _render_editor(request: Request, rows: WordRows, form: Form) -> Response:
    groups = _list_groups(rows)
    return render_word_page(
        request, "regroup", "regroup", rows, form=form, groups=groups, max_length=MAX_LABEL_LENGTH
    )


def _apply_form(request: Request, form: Form) -> Response:
    (rows,) = look_up_word(request).load_rows()
    db, current_form = get_site(request).db, _create_form(request, rows)
    if "restore" in form.values:
        with current_form.catch_errors("form"), capture_log([]):
            if rows.is_overridden:
                polysemy.override(remove=rows.lemma, db=db)
            return redirect_to(build_word_url(rows.lemma))
        return _render_editor(request, rows, current_form)
    if form.get_text("version") != current_form.get_text("version"):
        # The numbers in `form` may now denote other meanings, so its values cannot be kept.
        current_form.errors["form"] = (
            "Nothing was saved: this word was changed elsewhere after you opened the page. "
            "These are its meanings now."
        )
        return _render_editor(request, rows, current_form)
    with form.catch_errors("form"), capture_log([]):
        labels = _read_labels(form, _list_groups(rows))
        if not form.errors:
            if len(polysemy.override(labels, db=db)):
                return redirect_to(build_word_url(rows.lemma))
            form.errors["form"] = "Nothing was changed. Rename a meaning, or move a sense."
    return _render_editor(request, rows, form)


def _read_labels(form: Form, groups: list[Group]) -> pl.DataFrame:
    """Return the table for `override`. A group needs a label if it had one, or gains a sense."""
    labels = {group.number: form.get_text(f"label-{group.number}") for group in groups}
    rows = []
    for group in groups:
        for sense in group.senses:
            number = form.get_choice(f"sense-{sense['sense_key']}", labels) or group.number
            label, field = labels[number], f"label-{number}"
            if not label and (group.label or number != group.number):
                form.errors[field] = "Give this meaning a name."
            elif label and label in MISSING_VALUES:
                form.errors[field] = f"`{label}` stands for a blank cell. Choose another name."
            elif len(label) > MAX_LABEL_LENGTH:
                form.errors[field] = f"A name may have up to {MAX_LABEL_LENGTH} characters."
            rows.append((sense["sense_key"], label))
    return pl.DataFrame(rows, {"sense_key": pl.String, "label": pl.String}, orient="row")


ROUTES = [
    Route("/regroup/{word:path}", show_editor),
    Route("/regroup/{word:path}", submit_editor, methods=["POST"]),
]
