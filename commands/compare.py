"""The command `compare`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from polysemy.commands.options import DEFAULT_DB, Db, FormatOption, is_picture_path
from polysemy.errors import PolysemyError
from polysemy.progress import log_info
from polysemy.tabular.write import Format, resolve_destination, write_rows

DEFAULT_DISPLAYED_WORDS = 15


def compare(
    sources: Annotated[
        list[str],
        Argument(
            metavar="SOURCE...",
            help="Two sources of counts, or more with --word. A name that was stored with --by "
            "stands for all its groups.",
        ),
    ],
    words: Annotated[
        list[str] | None,
        Option("--word", metavar="LEMMAS", help="Show the senses of these words in each source."),
    ] = None,
    min_count: Annotated[
        int, Option(metavar="N", min=0, help="List only words with N uses in both sources.")
    ] = 1,
    limit: Annotated[
        int | None,
        Option(
            metavar="N",
            min=1,
            help=f"List only the first N words. Default: {DEFAULT_DISPLAYED_WORDS} in a terminal, "
            "otherwise all.",
        ),
    ] = None,
    db: Db = DEFAULT_DB,
    output_format: FormatOption = None,
    output: Annotated[
        Path | None,
        Option(
            "--output",
            "-o",
            metavar="FILE",
            help="Write a .csv, .tsv, .json, .parquet or .xlsx. With --word, also plot a .svg, "
            ".pdf or .png.",
        ),
    ] = None,
) -> None:
    """Find the words whose senses differ between two corpora or periods."""
    from polysemy.lexicon.session import Session
    from polysemy.tagger.comparison import rendering
    from polysemy.tagger.comparison.compare import compare_sources

    is_picture = is_picture_path(output) and not output_format
    if is_picture and not words:
        raise PolysemyError(f"A plot shows the senses of a word. Pass --word to draw {output}.")
    destination = resolve_destination(
        Format.table if is_picture else output_format, output, [db], redirected_format=Format.csv
    )
    with Session(db) as session:
        rows = compare_sources(session.connection, sources, words or [], min_count)
    row_count = len(rows)
    if not words:
        rows = rows[: limit or (DEFAULT_DISPLAYED_WORDS if destination.is_display else None)]
    if output and is_picture:
        from polysemy.lexicon.rendering.figure_style import save_figure
        from polysemy.tagger.comparison.plot import plot_senses

        save_figure(plot_senses(rows), output)
    elif destination.is_display:
        typer.echo("\n".join((rendering.format_senses if words else rendering.format_words)(rows)))
        if len(rows) < row_count and not limit:
            log_info(f"These are the first {len(rows)} words. For more, pass --limit or --output.")
    else:
        write_rows(rows, destination)
