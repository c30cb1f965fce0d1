"""Assemble the ASGI application: routes, middleware and error pages."""

from pathlib import Path

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles

from polysemy.errors import PolysemyError
from polysemy.progress import LOGGER
from polysemy.web.messages import capture_record
from polysemy.web.pages import home, patterns, picks, regroup, score, stimuli, text, word
from polysemy.web.responses import render_error
from polysemy.web.security import ALLOWED_HOSTS, SecurityMiddleware
from polysemy.web.site import Site

PAGES = (home, word, regroup, stimuli, picks, score, text, patterns)


def create_app(site: Site) -> Starlette:
    """Return the application that serves `site`."""
    LOGGER.addFilter(capture_record)
    static_files = StaticFiles(directory=Path(__file__).with_name("static"))
    app = Starlette(
        routes=[
            *(route for page in PAGES for route in page.ROUTES),
            Mount("/static", static_files),
        ],
        middleware=[
            Middleware(TrustedHostMiddleware, allowed_hosts=ALLOWED_HOSTS),
            Middleware(SecurityMiddleware),
        ],
        exception_handlers=dict.fromkeys((HTTPException, PolysemyError, Exception), _handle_error),
    )
    app.state.site = site
    return app


def _handle_error(request: Request, error: Exception) -> Response:
    match error:
        case HTTPException(status_code=404):
            return render_error(request, "There is no page at this address.", 404)
        case HTTPException():
            return render_error(request, error.detail, error.status_code)
        case PolysemyError():
            return render_error(request, error.message, 422)
        case _:
            message = (
                "An internal error occurred. The terminal of `polysemy serve` has the details."
            )
            return render_error(request, message, 500)
