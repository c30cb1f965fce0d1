"""Export tables and views as files, for R, pandas or Spark."""

import hashlib
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

import duckdb

from polysemy.database.atomic import check_writable, write_atomically
from polysemy.database.catalog import (
    CatalogEntry,
    find_broken_views,
    list_product_objects,
    list_relations,
)
from polysemy.database.opened_files import track_opened_files
from polysemy.database.sql import Connection, query_value
from polysemy.errors import Parameter, PolysemyError
from polysemy.formatting import format_list
from polysemy.lexicon.sql_query import find_relation
from polysemy.tabular.write import Destination, Format, check_output_path, write_rows

# The checksum of each file that `export` wrote in a directory, one per line.
MANIFEST_NAME = ".polysemy-export"
# Matches the table functions that read files, in a query plan.
FILE_SCAN = re.compile(r"read[_ ]|parquet|sniff", re.I)


def export_relations(
    connection: Connection,
    database: Path,
    directory: Path,
    output_format: Format,
    names: list[str],
    *,
    replace: bool = False,
) -> list[Path]:
    """Write the relations `names` to `directory`, and return the paths of the files.

    If `names` is empty, all are written, including the user's. Without `replace`, a file is
    overwritten only if an earlier export wrote it and it is unchanged.
    """
    if output_format is Format.table:
        raise PolysemyError("Export as parquet, csv, tsv, json or xlsx.")
    requested = {entry.name: entry for entry in (find_relation(connection, name) for name in names)}
    entries = (requested or list_relations(connection)).values()
    broken_views = find_broken_views(connection)
    if errors := [broken_views[entry.name] for entry in entries if entry.name in broken_views]:
        raise PolysemyError("\n".join([*errors, "Fix or drop it, or name the tables to export."]))
    if output_format is Format.xlsx:
        _check_xlsx_row_limit(connection, entries)
    files = [directory / f"{_escape_file_name(entry.name)}.{output_format}" for entry in entries]
    for file in files:
        check_output_path(file, [database])
    _protect_view_inputs(connection, [file for file in files if file.is_file()])
    manifest = directory / MANIFEST_NAME
    manifest_lines = (
        set(manifest.read_text(errors="replace").splitlines()) if manifest.exists() else set()
    )
    foreign_files = [
        file
        for file in files
        if file.is_file() and _format_manifest_line(file) not in manifest_lines
    ]
    if foreign_files and not replace:
        raise PolysemyError(
            t"Nothing was exported, since that would replace {format_list(foreign_files)}, which "
            t"`export` did not write, or which changed since. Name another directory, or add "
            t"{Parameter('replace', True)}."
        )
    directory.mkdir(parents=True, exist_ok=True)
    for file in files:
        check_writable(file)
    product_objects = list_product_objects(connection)
    for entry, file in zip(entries, files, strict=True):
        # A view's row order is unspecified, and the files should be deterministic.
        order = " order by all" if entry.kind == "view" and entry.name in product_objects else ""
        write_rows(
            connection.sql(f"from {entry.reference}{order}"), Destination(output_format, file)
        )
        manifest_lines = {
            line for line in manifest_lines if line.partition("  ")[2] != file.name
        } | {_format_manifest_line(file)}
        _write_manifest(manifest, manifest_lines)
    return files


def _protect_view_inputs(connection: Connection, existing_files: list[Path]) -> None:
    """Raise if one of the user's views, exported or not, reads one of `existing_files`."""
    if not existing_files:
        return
    built_objects = list_product_objects(connection)
    for name, view in list_relations(connection).items():
        if view.kind != "view" or name in built_objects:
            continue
        # A view that fails has still opened its files.
        with track_opened_files(connection) as opened_files, suppress(duckdb.Error):
            query = f"select count(columns(*)) from {view.reference}"
            # Planning opens only the first files of a glob, so a view that reads files must run.
            plan = connection.execute(f"explain (format json) {query}").fetchall()
            if FILE_SCAN.search(str(plan)):
                connection.execute(query).fetchall()
        if inputs := [file for file in existing_files if any(map(file.samefile, opened_files))]:
            raise PolysemyError(
                f"Nothing was exported, since {format_list(inputs)} is an input of your view "
                f"`{view.name}`. Name another directory, or export other tables."
            )


def _check_xlsx_row_limit(connection: Connection, entries: Iterable[CatalogEntry]) -> None:
    from polysemy.tabular.xlsx import MAX_ROWS

    count_query = "select count(*) from {}"
    if oversized_names := [
        entry.name
        for entry in entries
        if query_value(connection, count_query.format(entry.reference)) > MAX_ROWS
    ]:
        raise PolysemyError(
            f"Nothing was exported, since a worksheet is limited to {MAX_ROWS:,} rows, and there "
            f"are more in {format_list(oversized_names)}. Name other tables, or use another format."
        )


def _escape_file_name(name: str) -> str:
    """Return `name` with the characters that are unsafe in a file name percent-encoded."""
    return "".join(
        quote(character, safe="") if character in "/\\%\n" else character for character in name
    )


def _format_manifest_line(file: Path) -> str:
    with file.open("rb") as stream:
        return f"{hashlib.file_digest(stream, 'sha256').hexdigest()}  {file.name}"


def _write_manifest(manifest: Path, lines: Iterable[str]) -> None:
    with write_atomically(manifest) as temporary_path:
        temporary_path.write_text("".join(f"{line}\n" for line in sorted(lines)))
