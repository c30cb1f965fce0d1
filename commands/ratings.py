"""The command `ratings`."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from polysemy.commands.layout_options import add_layout_options
from polysemy.commands.options import DEFAULT_DB, Db, FormatOption, Output
from polysemy.tabular.write import resolve_destination, write_rows


@add_layout_options(reads_numbers=True)
def store_ratings(
    files: Annotated[
        list[Path],
        Argument(metavar="FILE...", help="Tables of participant, lemma, label and rating."),
    ],
    store: Annotated[
        str, Option(metavar="NAME", help="The name to use in settings.frequency_source.")
    ],
    replace: Annotated[bool, Option("--replace", help="Replace your source of that name.")] = False,
    use: Annotated[
        bool, Option("--use", help="Also set settings.frequency_source to that name.")
    ] = False,
    db: Db = DEFAULT_DB,
    output_format: FormatOption = None,
    output: Output = None,
    **layout_options: Any,
) -> None:
    """Store your participants' ratings of meanings, as a source of shares."""
    from polysemy.stimuli.ratings import ratings

    destination = resolve_destination(output_format, output, [db, *files])
    rows = ratings(files, store=store, replace=replace, use=use, db=db, **layout_options)
    write_rows(rows, destination)
