"""The command `word`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from polysemy.commands.options import DEFAULT_DB, Db, FormatOption, is_picture_path
from polysemy.errors import PolysemyError
from polysemy.tabular.write import Format, resolve_destination, write_rows


def word(
    words: Annotated[
        list[str],
        Argument(
            metavar="WORD...",
            help='Such as bank, "ice cream", went, or a sense key, synset name, offset or ILI.',
        ),
    ],
    show_all: Annotated[
        bool,
        Option("--all", help="Show every sense, the measures, the reasons and the type pairs."),
    ] = False,
    db: Db = DEFAULT_DB,
    output_format: FormatOption = None,
    output: Annotated[
        Path | None,
        Option(
            "--output",
            "-o",
            metavar="FILE",
            help="Draw a .svg, .pdf or .png, or write a .csv, .tsv, .json, .parquet or .xlsx.",
        ),
    ] = None,
) -> None:
    """Explain a word: which meanings speakers know, their senses, its basic types and π."""
    from polysemy.lexicon.rendering.text import render_text
    from polysemy.lexicon.session import Session
    from polysemy.lexicon.word import query_words

    is_picture = is_picture_path(output) and not output_format
    destination = resolve_destination(Format.table if is_picture else output_format, output, [db])
    result = query_words(Session(db), words, show_all=show_all, lazy=True)
    if is_picture:
        result.picture(output)
    elif destination.is_display:
        typer.echo("\n\n".join(map(render_text, result.build_summaries())))
    else:
        write_rows(result.senses, destination)
    if result.failures:
        raise PolysemyError("\n".join(result.failures))
