"""Keep other sites from writing to this one, framing it, or running scripts in it."""

from starlette.datastructures import MutableHeaders
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from polysemy.web.responses import render_error
from polysemy.web.uploads import MAX_UPLOAD_BYTES, SIZE_ADVICE

# Any other name may be an attacker's, which resolves to the loopback address (DNS rebinding).
ALLOWED_HOSTS = ("127.0.0.1", "localhost")
# Up to this size a form is parsed, so that the error of an oversized file appears at its field.
MAX_REQUEST_BYTES = 5 * MAX_UPLOAD_BYTES
DEFAULT_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' data:; form-action 'self'; frame-ancestors 'none'; base-uri 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}


class SecurityMiddleware:
    """Refuses cross-origin writes and oversized requests, and adds DEFAULT_HEADERS."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = RequestBodyLimitMiddleware(app, MAX_REQUEST_BYTES)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(DEFAULT_HEADERS)
            await send(message)

        app: ASGIApp = self._app
        if scope["type"] == "http" and scope["method"] not in ("GET", "HEAD"):
            request = Request(scope)
            if _is_cross_origin(request):
                app = render_error(request, "Refused a form that another site submitted.", 403)
            elif int(request.headers.get("content-length", 0)) > MAX_REQUEST_BYTES:
                app = render_error(request, f"The upload is too large. {SIZE_ADVICE}", 413)
        await app(scope, receive, send_with_headers)


def _is_cross_origin(request: Request) -> bool:
    """A browser sends at least one of these headers with each write. Other clients send none."""
    expected_origin = f"http://{request.headers['host']}"
    return (
        request.headers.get("sec-fetch-site", "none") not in ("same-origin", "none")
        or request.headers.get("origin", expected_origin) != expected_origin
    )
