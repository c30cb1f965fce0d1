"""Open the database file, and translate DuckDB's errors when that fails."""

import os
from contextlib import suppress
from pathlib import Path

import duckdb

from polysemy.database.sql import (
    Connection,
    query_value,
    quote_identifier,
    quote_literal,
    read_sql_file,
)
from polysemy.errors import CORRUPTION_PATTERN, RESTORE_ADVICE, Parameter, PolysemyError

FORMAT_VERSION = 4
DEFAULT_PATH = "polysemy.duckdb"
ALIAS = "lexicon"
ENGLISH = "eng"


class OpenInProcessError(PolysemyError):
    """Another connection of this process has the file open, and DuckDB cannot attach it again."""


def connect(path: str | os.PathLike[str] | None = None) -> Connection:
    """Return a read-only connection to `path`, else to `$POLYSEMY_DB` or `polysemy.duckdb`.

    The file is attached to a new in-memory database. `duckdb.connect(path)` would return stale data
    after a rebuild, for as long as the process holds an older connection.
    """
    connection = connect_for_lookups(resolve_database_path(path))
    _create_lookup_macros(connection, "as_lemma")
    return connection


def connect_for_lookups(file: Path) -> Connection:
    """Return a read-only connection with every macro but `as_lemma`, which is slow to bind."""
    connection = connect_without_macros(file)
    _prepare_connection(connection)
    _create_lookup_macros(connection, "find_spelling")
    return connection


def connect_without_macros(file: Path) -> Connection:
    """Return a read-only connection that validates and locks `file`, in half the time."""
    if not file.exists():
        raise PolysemyError(
            t"There is no database at {file}. Create it with `polysemy build`, "
            t"or name another with {Parameter('db')} or POLYSEMY_DB."
        )
    connection = _create_instance()
    try:
        _attach_file(connection, file, "read_only")
        _check_format(connection, file)
    except BaseException:
        connection.close()
        raise
    return connection


def resolve_database_path(path: str | os.PathLike[str] | None) -> Path:
    """Return `path`, else `$POLYSEMY_DB`, else DEFAULT_PATH, with `~` expanded."""
    return Path(path or os.environ.get("POLYSEMY_DB") or DEFAULT_PATH).expanduser()


def connect_in_memory() -> Connection:
    """Return an empty database with the macros."""
    connection = _create_instance()
    _prepare_connection(connection)
    return connection


def _create_instance() -> Connection:
    """Return an in-memory database that never spills to the working directory."""
    return duckdb.connect(config={"temp_directory": ""})


def _prepare_connection(connection: Connection) -> None:
    # DuckDB would draw its progress bar into the rows on standard output.
    connection.execute(f"set enable_progress_bar = false; {read_sql_file('sql/macros')}")


def attach_database(connection: Connection, file: Path, options: str) -> None:
    """Attach `file` with the ATTACH `options`, and make it the default database."""
    _attach_file(connection, file, options)
    _create_lookup_macros(connection, "find_spelling", "as_lemma")


def _attach_file(connection: Connection, file: Path, options: str) -> None:
    try:
        connection.execute(
            f"attach {quote_literal(file.absolute())} as {ALIAS} (type duckdb, {options})"
        )
    except duckdb.Error as error:
        raise _translate_open_error(error, file) from error
    connection.execute(f"use {ALIAS}")


def _create_lookup_macros(connection: Connection, *script_names: str) -> None:
    # A database that is not built yet lacks the tables that these macros refer to.
    with suppress(duckdb.Error):
        for name in script_names:
            connection.execute(read_sql_file(f"sql/{name}"))


def open_cursor(connection: Connection) -> Connection:
    """Return a cursor on the polysemy database of a caller's `connection`.

    It is set up as by `connect_for_lookups`. Macros, temporary tables and settings are local to the
    cursor. It sees committed data only.
    """
    cursor = connection.cursor()
    try:
        catalog = _find_catalog(cursor, connection)
        _prepare_connection(cursor)
        _use_catalog(cursor, catalog)
        _check_format(cursor, Path(catalog))
        cursor.execute(
            read_sql_file("sql/find_spelling").replace(f"{ALIAS}.main.", f"{get_schema(cursor)}.")
        )
    except BaseException:
        cursor.close()
        raise
    return cursor


def _find_catalog(cursor: Connection, connection: Connection) -> str:
    query = """
        select database_name from duckdb_tables()
        where schema_name = 'main' and table_name in ('metadata', 'synsets')
        group by database_name having count(*) = 2
    """
    catalogs: list[str] = [name for (name,) in cursor.execute(query).fetchall()]
    if not catalogs:
        raise PolysemyError(
            "The connection has no polysemy database. Give db= a path, or a connection from "
            "polysemy.connect() or duckdb.connect(path)."
        )
    # A query on `connection` discards its pending result, so it is run only if necessary.
    catalog: str = (
        query_value(connection, "select current_database()") if catalogs[1:] else catalogs[0]
    )
    if catalog not in catalogs:
        raise PolysemyError(
            f"The connection has several polysemy databases: {', '.join(catalogs)}. "
            "Select one with USE."
        )
    return catalog


def _use_catalog(cursor: Connection, catalog: str) -> None:
    cursor.execute(
        f"use {quote_identifier(catalog)}.main; "
        f"set variable polysemy_catalog = {quote_literal(catalog)}"
    )


def _get_catalog(connection: Connection) -> str:
    return str(query_value(connection, "select getvariable('polysemy_catalog')") or ALIAS)


def get_schema(connection: Connection) -> str:
    """Return the qualified name of the product's schema, for names that must not be shadowed."""
    return f"{quote_identifier(_get_catalog(connection))}.main"


def open_parallel_cursor(connection: Connection) -> Connection:
    """Return a cursor for a concurrent query. It has no macros and no temporary tables."""
    cursor = connection.cursor()
    _use_catalog(cursor, _get_catalog(connection))
    return cursor


def read_metadata(connection: Connection) -> dict[str, str]:
    """Return the table `metadata`: the format version and the build options."""
    query = f"select key, value from {get_schema(connection)}.metadata"
    return dict(connection.execute(query).fetchall())


def is_english(connection: Connection) -> bool:
    return read_metadata(connection)["lexicon_language"] == ENGLISH


def is_older_format(connection: Connection) -> bool:
    """Return whether the database has an earlier format version, which a build would upgrade."""
    return int(read_metadata(connection)["format_version"]) < FORMAT_VERSION


def _check_format(connection: Connection, file: Path) -> None:
    try:
        version = int(read_metadata(connection)["format_version"])
    except duckdb.ProgrammingError, KeyError, ValueError:
        raise _make_foreign_file_error(file) from None
    except duckdb.Error as error:
        raise _translate_open_error(error, file) from error
    if version > FORMAT_VERSION:
        raise PolysemyError(
            t"{file} has format version {version}, and this polysemy reads up to "
            t"{FORMAT_VERSION}. Upgrade polysemy, or build another file with {Parameter('db')}."
        )


def _make_foreign_file_error(file: Path) -> PolysemyError:
    return PolysemyError(
        t"{file} is not a polysemy database, and was not modified. "
        t"Move it away and run `polysemy build`, or name another file with {Parameter('db')}."
    )


def _translate_open_error(error: duckdb.Error, file: Path) -> PolysemyError:
    reason = str(error).splitlines()[0]
    if "Unique file handle conflict" in reason:
        return OpenInProcessError(
            f"{file} is already open in another DuckDB connection of this process. Close that "
            "connection. To read the database, you can instead pass the connection as db=."
        )
    if "Could not set lock" in reason:
        return PolysemyError(
            f"{file} is in use by another program, and a writer cannot share it. Close that "
            "program, or let it connect read-only, as `polysemy.connect()` does."
        )
    if "not a valid DuckDB" in reason or file.is_dir():
        return _make_foreign_file_error(file)
    if "Permission denied" in reason or "Read-only file system" in reason:
        return PolysemyError(f"{file} cannot be opened: permission denied.")
    if "version number" in reason:
        return PolysemyError(f"{file} was written by a newer DuckDB. Upgrade the duckdb package.")
    if CORRUPTION_PATTERN.search(reason):
        return PolysemyError(f"{file} is damaged ({reason}). {RESTORE_ADVICE}")
    return PolysemyError(f"{file} cannot be opened: {reason}")
