"""The commands `score` and `import`, which read a table of words."""

from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Option

from polysemy.commands.layout_options import add_layout_options
from polysemy.commands.options import (
    DEFAULT_DB,
    Column,
    Db,
    FormatOption,
    Lemmatize,
    Output,
    Pos,
    TableArgument,
)
from polysemy.formatting import format_count
from polysemy.tabular.write import Format, resolve_destination, write_rows


@add_layout_options()
def score_table(
    file: TableArgument = Path("-"),
    column: Column = None,
    lemmatize: Lemmatize = False,
    no_names: Annotated[
        bool, Option("--no-names", help="Also exclude proper names from π and the types.")
    ] = False,
    pos: Pos = None,
    db: Db = DEFAULT_DB,
    output_format: FormatOption = None,
    output: Output = None,
    **layout_options: Any,
) -> None:
    """Add the measures to your table of words. Redirected output is CSV by default."""
    from polysemy.lexicon.score import score

    destination = resolve_destination(
        output_format, output, [db, file], redirected_format=Format.csv
    )
    scored = score(
        file,
        column=column,
        lemmatize=lemmatize,
        no_names=no_names,
        pos=pos,
        db=db,
        **layout_options,
    )
    write_rows(scored, destination, parse_numeric_strings=True)


@add_layout_options(reads_numbers=True)
def import_file(
    file: TableArgument,
    name: Annotated[str, Option(metavar="TABLE", help="The name of the new table.")],
    replace: Annotated[bool, Option("--replace", help="Replace your table of that name.")] = False,
    column: Column = None,
    lemmatize: Lemmatize = False,
    db: Db = DEFAULT_DB,
    **layout_options: Any,
) -> None:
    """Store your table in the database, with a lemma column to join on."""
    from polysemy.lexicon.import_table import import_table
    from polysemy.tabular.numbers import parse_numbers
    from polysemy.tabular.read import Layout
    from polysemy.tabular.words import read_words

    sheet, word_column = read_words(file, column, Layout(**layout_options))
    import_table(
        db,
        parse_numbers(sheet, [word_column]),
        word_column,
        name,
        replace=replace,
        lemmatize=lemmatize,
    )
    rows = format_count(len(sheet.frame), "row")
    typer.echo(f"Stored {rows} as {name}, with the lemma of `{word_column}`.")
