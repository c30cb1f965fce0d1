"""Find the files that DuckDB opens, however the SQL names them: by a glob, a view or a macro."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from polysemy.database.sql import Connection, query_rows


@contextmanager
def track_opened_files(connection: Connection) -> Iterator[set[Path]]:
    """Yield a set, which is filled on exit with the regular files that `connection` opened."""
    opened_files: set[Path] = set()
    connection.execute("call enable_logging('FileSystem')")
    yield opened_files
    log_rows = query_rows(connection, "select distinct path from duckdb_logs_parsed('FileSystem')")
    connection.execute("call disable_logging()")
    paths = (Path(row["path"].removeprefix("file://")) for row in log_rows)
    opened_files.update(path for path in paths if path.is_file())
