"""The commands `sql`, `schema` and `export`."""

from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from polysemy.commands.layout_options import Encoding
from polysemy.commands.options import DEFAULT_DB, Db, FormatOption, Output
from polysemy.database.checks import find_settings_error
from polysemy.database.connection import connect
from polysemy.progress import log_info
from polysemy.tabular.write import Format, resolve_destination, stage_rows, write_rows


def run_sql(
    query: Annotated[
        str | None, Argument(help="SQL, or a file of SQL. By default, standard input.")
    ] = None,
    writable: Annotated[
        bool, Option("--write", help="Allow changes. Either all are made, or none.")
    ] = False,
    encoding: Encoding = None,
    db: Db = DEFAULT_DB,
    output_format: FormatOption = None,
    output: Output = None,
) -> None:
    """Run SQL, and print the rows of its last statement."""
    from polysemy.lexicon.sql_query import get_query_path, read_query, run_query
    from polysemy.lexicon.sql_write import forbid_reading, open_for_writing

    destination = resolve_destination(output_format, output, [db, get_query_path(query)])
    text = read_query(query, encoding)
    # The rows are printed after the commit, so that a closed pipe (`| head`) loses no change.
    with (
        ExitStack() as pending_output,
        open_for_writing(db, text) if writable else connect(db) as connection,
    ):
        with forbid_reading(connection, destination.path):
            if (result := run_query(connection, text)) is not None:
                pending_output.enter_context(stage_rows(result, destination))
        if not writable and (message := find_settings_error(connection)):
            log_info(f"The views of polysemy cannot be trusted until this is fixed: {message}")


def show_schema(
    name: Annotated[str | None, Argument(help="A table or view.")] = None,
    db: Db = DEFAULT_DB,
    output_format: FormatOption = None,
    output: Output = None,
) -> None:
    """List the tables and views, or describe the columns of one."""
    from polysemy.lexicon.sql_query import describe_schema, find_relation

    destination = resolve_destination(output_format, output, [db])
    connection = connect(db)
    if name and destination.is_display:
        relation = find_relation(connection, name)
        typer.echo(f"{relation.name} ({relation.kind}). {relation.description or ''}\n")
    write_rows(describe_schema(connection, name), destination)


def export_tables(
    directory: Annotated[Path, Argument(metavar="DIR", help="The output directory.")],
    names: Annotated[
        list[str] | None, Argument(metavar="[NAME]...", help="Tables or views. By default all.")
    ] = None,
    output_format: Annotated[Format, Option("--format", case_sensitive=False)] = Format.parquet,
    replace: Annotated[
        bool, Option("--replace", help="Also replace files that `export` did not write.")
    ] = False,
    db: Db = DEFAULT_DB,
) -> None:
    """Write the tables and views as files, for R, pandas or Spark."""
    from polysemy.lexicon.export import export_relations

    for file in export_relations(
        connect(db), db, directory, output_format, names or [], replace=replace
    ):
        typer.echo(file)
