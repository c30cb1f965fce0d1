"""Run the site on the loopback interface until the process is interrupted."""

import errno
import signal
import socket
import sys
import tempfile
import threading
import webbrowser
from pathlib import Path

import uvicorn

from polysemy.errors import Parameter, PolysemyError
from polysemy.lexicon.session import Session
from polysemy.web.app import create_app
from polysemy.web.site import Site

LOOPBACK_ADDRESS = "127.0.0.1"
SHUTDOWN_TIMEOUT_SECONDS = 1


def run_server(db: Path, port: int, *, open_browser: bool) -> None:
    """Serve `db` on `port`. The uploads are deleted on SIGINT, SIGTERM and SIGHUP."""
    with Session(db) as session:
        _ = session.connection  # raises if `db` is missing or outdated
    with (
        _open_listener(port) as listener,
        tempfile.TemporaryDirectory(prefix="polysemy-", ignore_cleanup_errors=True) as directory,
    ):
        _exit_on_signals()
        site = Site(session.path, Path(directory))
        site.start_preload()
        url = f"http://{LOOPBACK_ADDRESS}:{listener.getsockname()[1]}/"
        print(f"Serving {session.path} at {url}\nPress Ctrl+C to stop.", flush=True)
        if open_browser:
            # A terminal browser would block until it exits.
            threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
        config = uvicorn.Config(
            create_app(site),
            log_level="warning",
            proxy_headers=False,
            timeout_graceful_shutdown=SHUTDOWN_TIMEOUT_SECONDS,
        )
        uvicorn.Server(config).run([listener])


def _exit_on_signals() -> None:
    # uvicorn handles SIGINT and SIGTERM while it runs, and raises them again after its shutdown.
    for signal_number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(signal_number, lambda *_: sys.exit(0))
    signal.signal(signal.SIGHUP, lambda *_: signal.raise_signal(signal.SIGTERM))


def _open_listener(port: int) -> socket.socket:
    try:
        listener = socket.create_server((LOOPBACK_ADDRESS, port))
    except OSError as error:
        is_busy = error.errno == errno.EADDRINUSE
        cause = "is in use, perhaps by another `polysemy serve`" if is_busy else "is not permitted"
        raise PolysemyError(
            t"Port {port} {cause}. Pass another {Parameter('port')}, or 0 for any free one."
        ) from error
    # Accepted sockets inherit this. Without it, a response can wait 40 ms for a delayed ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
