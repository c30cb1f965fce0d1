"""The command `override`."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from polysemy.commands.layout_options import add_layout_options
from polysemy.commands.options import DEFAULT_DB, Db, FormatOption, Output
from polysemy.tabular.write import resolve_destination, write_rows


@add_layout_options()
def override(
    file: Annotated[
        Path | None,
        Argument(
            metavar="[FILE]",
            help="A table of sense_key and label, as from `word --output`; - for standard input.",
        ),
    ] = None,
    list_overrides: Annotated[
        bool, Option("--list", help="Show the overrides, one row per sense.")
    ] = False,
    remove: Annotated[
        list[str] | None, Option(metavar="WORD", help="Delete the override of WORD. Repeatable.")
    ] = None,
    db: Db = DEFAULT_DB,
    output_format: FormatOption = None,
    output: Output = None,
    **layout_options: Any,
) -> None:
    """Split, merge or rename meanings: the senses that you give one label become one meaning."""
    from polysemy.lexicon.override import override

    destination = resolve_destination(output_format, output, [db, file])
    rows = override(file, list=list_overrides, remove=remove, db=db, **layout_options)
    if len(rows) or not destination.is_display:
        write_rows(rows, destination)
