"""Cache the results of slow queries as Parquet files, until the database changes."""

import hashlib
import os
import re
import shutil
import tempfile
import zlib
from contextlib import suppress
from pathlib import Path

import duckdb

from polysemy.database.sql import Connection, quote_literal

MAX_CACHED_RESULTS = 24
ROW_GROUP_SIZE = 4096  # a lookup in a sorted result decodes only the row groups that match
RESULT_NAME_PATTERN = re.compile(r"[0-9a-f]{32}-[0-9a-f]{8}\.parquet")
TEMPORARY_PREFIX = ".polysemy-draft-"


def get_cache_directory() -> Path:
    """Return the cache directory. It may contain the user's files, which must be preserved."""
    cache_home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    return Path(
        os.path.expanduser(os.environ.get("POLYSEMY_CACHE") or Path(cache_home, "polysemy"))
    )


def get_file_state(path: Path) -> str:
    """Return a fingerprint that changes with each write to the database at `path` or its WAL."""
    file = os.path.realpath(path)
    stats = (os.stat(name) for name in (file, f"{file}.wal") if os.path.exists(name))
    return repr([file, *((s.st_ino, s.st_size, s.st_mtime_ns, s.st_ctime_ns) for s in stats)])


def cache_query_result(
    connection: Connection, query: str, state: str, setup: str = ""
) -> Path | None:
    """Return the path of a Parquet file with the result of `query`, writing it on a cache miss.

    `state` must change whenever the result may. Returns None if the cache is not writable, or if
    the result depends on a file other than the database. The caller must then run the query.
    On a miss, the statements in `setup` run before the query, and are rolled back after it.
    """
    results_directory = get_cache_directory() / "results"
    key = hashlib.sha256(f"{state} {duckdb.__version__} {query}".encode()).hexdigest()[:32]
    with suppress(OSError, duckdb.IOException):
        for file in results_directory.glob(f"{key}-*.parquet"):
            if file.name == _build_entry_name(key, file):
                os.utime(file)
                return file
        results_directory.mkdir(0o700, parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(
            dir=results_directory, prefix=TEMPORARY_PREFIX
        ) as temporary_directory:
            if _is_cacheable(connection, query):
                temporary_path = Path(temporary_directory, "rows")
                _write_result(connection, query, setup, temporary_path)
                file = temporary_path.replace(
                    results_directory / _build_entry_name(key, temporary_path)
                )
                evict_results(results_directory, MAX_CACHED_RESULTS)
                return file
    return None


def _write_result(connection: Connection, query: str, setup: str, path: Path) -> None:
    connection.begin()
    try:
        connection.execute(
            f"{setup}; copy ({query}\n) to {quote_literal(path)} "
            f"(format parquet, row_group_size {ROW_GROUP_SIZE}, dictionary_size_limit 0)"
        )
    finally:
        connection.rollback()


def _build_entry_name(key: str, file: Path) -> str:
    """Return the name of a cache entry. It includes a checksum, to detect corruption."""
    return f"{key}-{zlib.crc32(file.read_bytes()):08x}.parquet"


def _is_cacheable(connection: Connection, query: str) -> bool:
    """Return False if `query` scans a file, as when a view of a CSV file replaces `anchors`."""
    ((_, plan),) = connection.execute(f"explain (format json) {query}").fetchall()
    return '"Function"' not in plan


def evict_results(directory: Path, keep_count: int) -> None:
    """Delete all but the `keep_count` newest results and temporary directories of killed runs.

    A file counts as a result only if its name contains its checksum. Other entries are kept.
    """
    with suppress(FileNotFoundError):
        entries = sorted(filter(_has_cache_name, directory.iterdir()), key=os.path.getmtime)
        for entry in entries[::-1][keep_count:]:
            if entry.is_dir():
                shutil.rmtree(entry)
            elif entry.name == _build_entry_name(entry.name.partition("-")[0], entry):
                entry.unlink()


def _has_cache_name(entry: Path) -> bool:
    if entry.is_symlink():
        return False
    if entry.is_dir():
        return entry.name.startswith(TEMPORARY_PREFIX)
    return bool(RESULT_NAME_PATTERN.fullmatch(entry.name))
