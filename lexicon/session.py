"""The database connection of one API call, and the caches that persist between calls.

Results that scan the whole lexicon are cached on disk. Any query still takes tens of milliseconds,
so repeatedly queried tables are also cached in memory. A change to the file invalidates both. No
connection outlives its call, since its lock would block every writer.
"""

import os
import shutil
import tempfile
import threading
from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import duckdb

from polysemy.database.cache import cache_query_result, get_file_state
from polysemy.database.checks import check_meanings
from polysemy.database.connection import (
    OpenInProcessError,
    connect_for_lookups,
    open_cursor,
    resolve_database_path,
)
from polysemy.database.frames import as_frame
from polysemy.database.sql import Connection, query_value, quote_literal, read_sql_file
from polysemy.errors import PolysemyError, translate_system_errors
from polysemy.morphology.spelling import normalize_lemma

if TYPE_CHECKING:
    import polars as pl

Database = str | os.PathLike[str] | Connection | None
# Returns the rows of the lemmas, or of all lemmas for None.
RowFetcher = Callable[[Collection[str] | None], "pl.DataFrame"]

MAX_UNCACHED_QUERIES = 3
_MEMORY_CACHE_LOCK = threading.Lock()


@dataclass
class _MemoryCache:
    values: dict[Hashable, Any] = field(default_factory=dict)
    query_counts: Counter[Hashable] = field(default_factory=Counter)
    is_preloading: bool = False


@lru_cache(maxsize=2)
def _get_memory_cache(file_state: str) -> _MemoryCache:
    return _MemoryCache()


class Session(ExitStack):
    """A context manager that translates every error that a user can fix to PolysemyError.

    If `db` is a connection, it is used through a cursor, and no result is cached.
    """

    def __init__(self, db: Database) -> None:
        super().__init__()
        self._caller_connection = db if isinstance(db, Connection) else None
        self.path = resolve_database_path(None if isinstance(db, Connection) else db)
        self._file_state = get_file_state(self.path)

    def __enter__(self) -> Self:
        self.enter_context(translate_system_errors())
        return self

    @cached_property
    def _cache(self) -> _MemoryCache:
        if self._caller_connection:
            return _MemoryCache()
        # On simultaneous misses, lru_cache would return a different object to each thread.
        with _MEMORY_CACHE_LOCK:
            return _get_memory_cache(self._file_state)

    @property
    def exists(self) -> bool:
        return bool(self._caller_connection) or self.path.exists()

    @cached_property
    def connection(self) -> Connection:
        connection = (
            self.enter_context(open_cursor(self._caller_connection))
            if self._caller_connection
            else self._open_file()
        )
        check_meanings(connection)
        return connection

    def _open_file(self) -> Connection:
        try:
            return self.enter_context(connect_for_lookups(self.path))
        except OpenInProcessError as error:
            # For a file that it has already opened, `duckdb.connect` returns the same instance.
            try:
                shared_connection = self.enter_context(duckdb.connect(self.path.absolute()))
            except duckdb.Error:
                raise error from None
            return self.enter_context(open_cursor(shared_connection))

    @property
    def _is_read_only(self) -> bool:
        query = "select readonly from duckdb_databases() where database_name = current_database()"
        return bool(query_value(self.connection, query))

    def check_writable(self) -> None:
        if self._caller_connection and self._is_read_only:
            raise PolysemyError(
                "The connection is read-only. To write, give the path of the database "
                "as `db`, or a writable connection."
            )

    @contextmanager
    def open_transaction(self) -> Iterator[Connection]:
        """Yield a connection whose writes are committed together, if the block succeeds."""
        self.check_writable()
        if self._is_read_only:
            from polysemy.database.rewrite import rewrite_database

            self.connection.close()
            with rewrite_database(self.path) as connection:
                yield connection
        else:
            # After an exception, closing the cursor rolls the transaction back.
            yield self.connection.begin()
            self.connection.commit()

    def cache_query(
        self, cursor: Connection, query: str, variant: object = None, setup: str = ""
    ) -> str:
        """Return a query equivalent to `query`, which reads from the disk cache if possible.

        Both contain the predicate `$lemma_filter`. `variant` is added to the cache key, and must
        identify any state of `cursor` that affects the result. `setup` runs on a cache miss, and
        must only make the query faster.
        """
        if self._caller_connection or get_file_state(self.path) != self._file_state:
            return query
        file = cache_query_result(
            cursor, query.replace("$lemma_filter", "true"), f"{self._file_state} {variant}", setup
        )
        if file is None:
            return query
        source = f"read_parquet({quote_literal(file)}, hive_partitioning = false)"
        return f"from {source} where $lemma_filter"

    def memoize[Result](self, compute: Callable[[Connection], Result]) -> Result:
        """Return `compute(connection)`, which is evaluated once per state of the file."""
        if compute not in self._cache.values:
            self._cache.values[compute] = compute(self.connection)
        result: Result = self._cache.values[compute]
        return result

    def get_memoized[Result](self, compute: Callable[[Connection], Result]) -> Result | None:
        """Return the result that `memoize(compute)` has cached, or None."""
        return self._cache.values.get(compute)

    @contextmanager
    def open_preloading_session(self, parent_directory: Path) -> Iterator[Session]:
        """Yield a session that caches every table that it reads, in the memory cache of this one.

        It reads a copy of the file in `parent_directory`, so that it locks nothing for the seconds
        that this takes. Meanwhile, other threads query only the lemmas that they need.
        """
        self._cache.is_preloading = True
        try:
            with tempfile.TemporaryDirectory(dir=parent_directory) as directory:
                copy = shutil.copyfile(self.path, Path(directory, "copy.duckdb"))
                has_wal = Path(f"{self.path.resolve()}.wal").exists()
                if has_wal or get_file_state(self.path) != self._file_state:
                    raise PolysemyError(f"Cannot preload {self.path}: it is being written.")
                with (
                    connect_for_lookups(copy) as connection,
                    _PreloadingSession(connection) as session,
                ):
                    session._cache = self._cache
                    yield session
        finally:
            self._cache.is_preloading = False

    def find_exact_lemmas(
        self, words: Collection[str | None], pos: str | None = None
    ) -> list[str] | None:
        """Return the lemmas of `words` from the memory cache, or None if a query is needed.

        With a `pos`, a lemma that lacks it needs a query if a spelling variant has it.
        """
        if not (_find_shadowing_lemmas in self._cache.values or self._record_query("lemmas")):
            return None
        lemmas = [normalize_lemma(word) for word in words]
        if pos and not self.memoize(_find_shadowing_lemmas)[pos].isdisjoint(lemmas):
            return None
        return lemmas if self.memoize(_query_all_lemmas).issuperset(lemmas) else None

    def get_rows(self, key: Hashable, fetch: RowFetcher, lemmas: Collection[str]) -> pl.DataFrame:
        """Return the rows of each of `lemmas`, in order. `key` identifies `fetch` in the cache."""
        import polars as pl

        table: pl.DataFrame
        if key in self._cache.values:
            table = self._cache.values[key]
        elif not self._record_query(key):
            table = fetch(lemmas).sort("lemma", maintain_order=True)
        else:
            table = fetch(None).sort("lemma", maintain_order=True).rechunk()
            self._cache.values[key] = table
        requested = pl.Series(lemmas, dtype=pl.String)
        starts, ends = (table["lemma"].search_sorted(requested, side) for side in ("left", "right"))
        if len(requested) == 1:
            return table[starts[0] : ends[0]]
        return table[pl.int_ranges(starts, ends, eager=True).explode().drop_nulls()]

    def _record_query(self, key: Hashable) -> bool:
        """Count a query of `key`, and return whether it is frequent enough to cache in memory."""
        self._cache.query_counts[key] += 1
        is_frequent = self._cache.query_counts[key] > MAX_UNCACHED_QUERIES
        return is_frequent and not self._cache.is_preloading


class _PreloadingSession(Session):
    def _record_query(self, key: Hashable) -> bool:
        return True


def _find_shadowing_lemmas(connection: Connection) -> dict[str, frozenset[str]]:
    """Return, by part of speech, the lemmas that lack it while a spelling variant has it."""
    lemmas = as_frame(connection.sql(read_sql_file("lexicon/queries/shadowing_lemmas")))
    return {pos: frozenset(lemmas.filter(pos=pos)["lemma"]) for pos in "nvar"}


def _query_all_lemmas(connection: Connection) -> frozenset[str]:
    return frozenset(as_frame(connection.sql("select distinct lemma from senses"))["lemma"])
