"""The page of a word, in its several views, and its picture."""

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

import polysemy
from polysemy.errors import PolysemyError
from polysemy.lexicon.rendering.summary import summarize_word
from polysemy.lexicon.rendering.verdict import describe_measures
from polysemy.lexicon.rendering.word_rows import WordRows
from polysemy.lexicon.session import Session
from polysemy.lexicon.word import Words
from polysemy.web.responses import get_file_format, redirect_to, render_page, send_file
from polysemy.web.site import FIGURE_LOCK, get_site

VIEWS = ("meanings", "senses", "evidence", "pi", "picture")
PICTURE_FORMATS = ("svg", "pdf", "png")


def look_up_word(request: Request, *, show_all: bool = False) -> Words:
    """Return the result for the path parameter `word`."""
    site = get_site(request)
    site.start_preload()
    return polysemy.word(request.path_params["word"], all=show_all, db=site.db)


def render_word_page(
    request: Request, template: str, view: str, rows: WordRows, **context: object
) -> Response:
    """Return `template`, with the heading and the tabs that all views of a word have."""
    linked_words = {row["base_lemma"] for row in rows.base_forms}
    for query in rows.queries:
        linked_words |= {query["noun_spelling"], *(row["lemma"] for row in query["base_forms"])}
    return render_page(
        request,
        template,
        view=view,
        word=rows,
        brief=summarize_word(rows, show_all=False, truncate=False),
        measures=[*describe_measures(rows)],
        linked_words=linked_words - {rows.lemma},
        **context,
    )


def show_word(request: Request) -> Response:
    if not request.path_params["word"].strip():
        return redirect_to("/")
    view = request.query_params.get("view")
    view = view if view in VIEWS else VIEWS[0]
    show_all = view in ("senses", "evidence", "pi")
    try:
        result = look_up_word(request, show_all=show_all)
    except PolysemyError as error:
        with Session(get_site(request).db) as session:
            _ = session.connection  # raises if the cause is the database
        query = request.path_params["word"]
        similar_words = {*str(error).split("`")[1::2]} - {query}
        return render_page(
            request, "not_found", 404, query=query, message=str(error), linked_words=similar_words
        )
    (rows,) = result.load_rows()
    return render_word_page(
        request,
        "word",
        view,
        rows,
        full=summarize_word(rows, show_all=True) if show_all else None,
        patterns=result.patterns.to_dicts(),
    )


def download_picture(request: Request) -> Response:
    from polysemy.lexicon.rendering.figure_style import render_figure

    file_format = get_file_format(request, PICTURE_FORMATS)
    result = look_up_word(request)
    with FIGURE_LOCK:
        content = render_figure(result.picture(), file_format)
    return send_file(content, result.lemmas[0], file_format)


ROUTES = [
    Route("/word/{word:path}", show_word),
    Route("/picture/{format}/{word:path}", download_picture),
]
