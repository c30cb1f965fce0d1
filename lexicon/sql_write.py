"""Run a user's SQL without corrupting the database or overwriting the query's inputs."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import duckdb

from polysemy.database.catalog import CatalogEntry, list_product_objects, list_relations
from polysemy.database.checks import find_settings_error
from polysemy.database.connection import ALIAS
from polysemy.database.opened_files import track_opened_files
from polysemy.database.rewrite import rewrite_database
from polysemy.database.sql import Connection, build_in_predicate, query_rows, read_sql_file
from polysemy.errors import PolysemyError
from polysemy.formatting import format_list
from polysemy.meanings import BUILT_SOURCES
from polysemy.pipeline.edits import find_dangling_overrides
from polysemy.pipeline.schema import (
    EDITABLE_TABLES,
    OVERRIDES_COLUMNS,
    OVERRIDES_TABLE,
    find_built_objects,
)

# Without these, no command could open the file or rebuild it.
PROTECTED_TABLES = ("metadata", "product_objects")
# Editable, except for the rows of BUILT_SOURCES.
COUNTS_TABLE = "sense_counts"


@contextmanager
def open_for_writing(path: Path, sql_text: str) -> Iterator[Connection]:
    """Yield a connection to run `sql_text` on, then validate its changes and save them.

    Raises PolysemyError, leaving `path` unchanged, if a rebuild would discard or reject the
    changes.
    """
    with rewrite_database(path) as connection:
        relations = list_relations(connection)
        snapshots = {
            name: _read_snapshot(connection, relations.get(name)) for name in PROTECTED_TABLES
        }
        dangling_anchors = _find_dangling_anchors(connection)
        names_overrides = OVERRIDES_TABLE in sql_text.lower()
        dangling_overrides = _find_dangling_overrides(connection) if names_overrides else None
        fingerprints = _compute_fingerprints(
            connection, relations, _find_reloaded_tables(connection, relations, sql_text)
        )
        yield connection
        try:
            connection.execute(f"use {ALIAS}.main; begin; commit")
        except duckdb.TransactionException as error:
            raise PolysemyError(
                "Nothing was changed: the SQL has a `begin` with no `commit`."
            ) from error
        relations = list_relations(connection)
        for name, snapshot in snapshots.items():
            if _read_snapshot(connection, relations.get(name)) != snapshot:
                raise PolysemyError(
                    f"Nothing was changed: polysemy needs its table `{name}` unmodified, to open "
                    "the file and to rebuild it. Choose another name for your table."
                )
        _check_fingerprints(connection, relations, fingerprints)
        if message := find_settings_error(connection):
            raise PolysemyError(f"Nothing was changed: {message}")
        if new_anchors := sorted(_find_dangling_anchors(connection) - dangling_anchors):
            raise PolysemyError(
                f"Nothing was changed: the wordnet has no such sense or synset for the anchor "
                f"{format_list(new_anchors)}. The table `senses` has every sense key."
            )
        if dangling_overrides is not None:
            _check_overrides(connection, dangling_overrides)
        settings = relations["settings"]
        columns = list_product_objects(connection)["settings"]["columns"]
        if settings.kind != "table" or settings.column_names != columns:
            raise PolysemyError(
                f"Nothing was changed: `settings` must stay a table of {format_list(columns)}."
            )


def _find_reloaded_tables(
    connection: Connection, relations: dict[str, CatalogEntry], sql_text: str
) -> list[str]:
    """Return the tables that a build reloads and that `sql_text` may change.

    Hashing every table would double the run time. A statement must name a table to change it,
    unless it imports or copies a whole database.
    """
    words = {*re.findall(r"\w+", sql_text.lower())}
    return [
        name
        for name, kind in find_built_objects(connection, relations).items()
        if kind == "table"
        and (name not in EDITABLE_TABLES or name == COUNTS_TABLE)
        and words & {name, "database", "import_database", "copy_database"}
    ]


def _compute_fingerprints(
    connection: Connection, relations: dict[str, CatalogEntry], names: Iterable[str]
) -> dict[str, object]:
    return {
        name: _compute_fingerprint(connection, relations[name]) if name in relations else None
        for name in names
    }


def _compute_fingerprint(connection: Connection, table: CatalogEntry) -> object:
    """Return the definition and a row checksum. The user's own counts are excluded."""
    query = f"select count(*), sum(hash(*columns(*))) from {table.reference}"
    if table.name.lower() != COUNTS_TABLE:
        return table, connection.execute(query).fetchall()
    if "source" in table.column_names:
        query += f" where {build_in_predicate('source::varchar', BUILT_SOURCES)}"
    return table.kind, table.column_names, connection.execute(query).fetchall()


def _check_fingerprints(
    connection: Connection, relations: dict[str, CatalogEntry], expected: dict[str, object]
) -> None:
    actual = _compute_fingerprints(connection, relations, expected)
    if changed_tables := [f"`{name}`" for name in expected if actual[name] != expected[name]]:
        editable_tables = format_list(
            f"`{name}`" for name in EDITABLE_TABLES if name != COUNTS_TABLE
        )
        raise PolysemyError(
            f"Nothing was changed: the next `build` reloads {format_list(changed_tables)}, and "
            f"would discard this edit. You can edit {editable_tables}, your own tables, and the "
            f"rows of `{COUNTS_TABLE}` whose source is none of {format_list(BUILT_SOURCES)}. "
            "To edit other data, copy it to a table of your own."
        )


def _find_dangling_anchors(connection: Connection) -> set[str]:
    """Return the anchors that match no sense or synset. Views ignore them, but a build fails."""
    with suppress(duckdb.Error):
        return {
            row["name"]
            for row in query_rows(connection, read_sql_file("lexicon/queries/dangling_anchors"))
        }
    return set()


def _find_dangling_overrides(connection: Connection) -> set[str] | None:
    """Return the overridden keys that the wordnet lacks, or None if the table is unusable."""
    with suppress(duckdb.Error):
        if connection.table(OVERRIDES_TABLE).columns == OVERRIDES_COLUMNS:
            connection.sql("from sense_overrides")
            return {*find_dangling_overrides(connection)}
    return None


def _check_overrides(connection: Connection, previous_dangling_keys: set[str]) -> None:
    dangling_keys = _find_dangling_overrides(connection)
    if dangling_keys is None:
        raise PolysemyError(
            f"Nothing was changed: the views need `{OVERRIDES_TABLE}`, a table with the text "
            f"columns {format_list(OVERRIDES_COLUMNS)}, and `sense_overrides`. To remove "
            "overrides, delete their rows."
        )
    if new_keys := sorted(dangling_keys - previous_dangling_keys):
        raise PolysemyError(
            f"Nothing was changed: the wordnet lacks the key {format_list(new_keys)} of "
            f"`{OVERRIDES_TABLE}`. The table `senses` has every sense key."
        )


def _read_snapshot(connection: Connection, entry: CatalogEntry | None) -> object:
    """Return the definition and rows of the table `entry`, or None if it does not exist."""
    if entry is None:
        return None
    content = query_rows(connection, f"from {entry.reference} order by all")
    return entry.kind, entry.description, entry.column_names, content


@contextmanager
def forbid_reading(connection: Connection, output: Path | None) -> Iterator[None]:
    """Raise PolysemyError if the block reads `output`, even through a glob or a view."""
    if output is None or not output.is_file():
        yield
        return
    with track_opened_files(connection) as opened_files:
        yield
    if any(map(output.samefile, opened_files)):
        raise PolysemyError(f"{output} is an input of this query. Write to another file.")
