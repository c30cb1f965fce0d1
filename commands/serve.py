"""The command `serve`."""

from typing import Annotated

from typer import Option

from polysemy.commands.options import DEFAULT_DB, Db

DEFAULT_PORT = 8737


def serve(
    port: Annotated[
        int, Option(min=0, max=65535, help="The port on 127.0.0.1. With 0, any free one.")
    ] = DEFAULT_PORT,
    no_browser: Annotated[
        bool, Option("--no-browser", help="Only print the address, and open no browser.")
    ] = False,
    db: Db = DEFAULT_DB,
) -> None:
    """Open a local site to look up words, pick stimuli, score lists and read texts."""
    from polysemy.web.server import run_server

    run_server(db, port, open_browser=not no_browser)
