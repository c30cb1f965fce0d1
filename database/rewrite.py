"""Modify the database without blocking readers: copy the file, modify the copy, rename it."""

import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import duckdb

from polysemy.database.atomic import write_atomically
from polysemy.database.connection import (
    ALIAS,
    attach_database,
    connect_in_memory,
    connect_without_macros,
    resolve_database_path,
)
from polysemy.database.sql import Connection, quote_literal
from polysemy.errors import PolysemyError

# Files that DuckDB 2 writes with its defaults do not open in 1.5.
STORAGE_OPTION = "storage_version 'v1.0.0'"


@contextmanager
def rewrite_database(path: Path, *, create: bool = False) -> Iterator[Connection]:
    """Yield a connection to a copy of `path`, which replaces it unless the block raises.

    With `create`, the database need not exist.
    """
    path = resolve_database_path(path)
    if not create or path.exists():
        connect_without_macros(path).close()
    path = path.resolve()
    # `locks` is closed last: the lock on the old file must outlive the rename.
    with ExitStack() as locks, write_atomically(path) as temporary_path:
        existed = path.exists()
        _checkpoint_wal(path)
        if existed:
            # This connection's lock excludes writers, whose commits the rename would discard.
            locks.enter_context(connect_without_macros(path))
            if _get_wal_path(path).exists():
                raise PolysemyError(f"Another program has just written to {path}. Try again.")
            # Closing any descriptor of a file releases the process's lock: keep this one open.
            original = locks.enter_context(path.open("rb"))
            with temporary_path.open("wb") as copy:
                shutil.copyfileobj(original, copy, 1 << 20)
        with connect_in_memory() as connection:
            connection.execute(
                f"set temp_directory = {quote_literal(temporary_path.with_name('.spill'))}"
            )
            try:
                # The copy is discarded after a crash, so it needs no WAL and only one checkpoint.
                attach_database(
                    connection, temporary_path, f"{STORAGE_OPTION}, recovery_mode 'no_wal_writes'"
                )
                connection.execute("set checkpoint_threshold = '1TB'")
            except PolysemyError as error:
                raise PolysemyError(f"Cannot write {path}: {error.__cause__}") from error
            try:
                yield connection
                connection.execute(f"checkpoint {ALIAS}")
            except (duckdb.FatalException, duckdb.TransactionException) as error:
                reason = str(error).splitlines()[0]
                raise PolysemyError(f"Cannot write {path}, which is unchanged: {reason}") from error
        if not existed and path.exists():
            raise PolysemyError(f"Another program has just created {path}. It was not modified.")


def _get_wal_path(path: Path) -> Path:
    return path.with_name(path.name + ".wal")


def _checkpoint_wal(path: Path) -> None:
    """Checkpoint the WAL of a killed writer, which would otherwise replay onto the new file."""
    if not _get_wal_path(path).exists():
        return
    if not path.exists():
        raise PolysemyError(
            f"{_get_wal_path(path)} is the write-ahead log of a database that is no longer there, "
            "and would corrupt a new one. Delete it, or restore its database."
        )
    with connect_in_memory() as connection:
        try:
            attach_database(connection, path, STORAGE_OPTION)
        except PolysemyError as error:
            raise PolysemyError(
                f"{_get_wal_path(path)} contains changes from a program that was "
                "stopped while writing. "
                f"To keep them, close every program that has {path.name} open, and try again."
            ) from error
        connection.execute(f"checkpoint {ALIAS}")
