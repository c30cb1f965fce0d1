"""The home page, and the search box of every page."""

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from polysemy.lexicon.completion import complete_word
from polysemy.lexicon.session import Session
from polysemy.morphology.spelling import MAX_WORD_LENGTH
from polysemy.web.responses import build_word_url, format_lemma, redirect_to, render_page
from polysemy.web.site import get_site

MAX_SUGGESTIONS = 8


def show_home(request: Request) -> Response:
    return render_page(request, "home")


def search_word(request: Request) -> Response:
    query = request.query_params.get("q", "").strip()[:MAX_WORD_LENGTH]
    return redirect_to(build_word_url(query) if query else "/")


def suggest_words(request: Request) -> Response:
    site = get_site(request)
    site.start_preload()
    with Session(site.db) as session:
        completions = complete_word(session, request.query_params.get("q", ""), MAX_SUGGESTIONS)
    return JSONResponse(
        [
            {
                "word": format_lemma(lemma),
                "form": None if form == lemma else format_lemma(form),
                "url": build_word_url(lemma),
            }
            for form, lemma in completions
        ]
    )


ROUTES = [Route("/", show_home), Route("/word", search_word), Route("/suggest", suggest_words)]
