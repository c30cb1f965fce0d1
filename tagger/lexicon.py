"""What the tagger reads from the database."""

import threading
from functools import cached_property

import polars as pl

from polysemy.database.connection import connect_in_memory
from polysemy.database.frames import as_duckdb_source, as_frame
from polysemy.database.sql import MAX_INLINE_LEMMAS, Connection, query_lemmas, read_sql_file
from polysemy.lexicon.session import Session
from polysemy.tagger.lemma_index import ENTRY_QUERY, LemmaIndex

SENSE_QUERY = read_sql_file("tagger/senses").replace(
    "$sense_meanings", f"({read_sql_file('lexicon/queries/sense_meanings')}\n)"
)
# The model reads these to encode a sense that has no vector.
MODEL_TABLES = ("senses", "synsets")


class Lexicon:
    """The lemmas and senses at `connection`. With its `session`, results are cached on disk.

    The methods are thread-safe. Other users of `connection` must hold `lock`.
    """

    def __init__(self, connection: Connection, session: Session | None = None) -> None:
        self.connection = connection
        self.lock = threading.RLock()
        self._session = session
        self._senses: pl.DataFrame | None = None  # sorted by lemma
        self._loaded_lemmas: set[str] | None = set()  # None for all

    @cached_property
    def index(self) -> LemmaIndex:
        with self.lock:
            return LemmaIndex(self.connection, self._cache_query(ENTRY_QUERY))

    def get_senses(self, lemmas: pl.Series) -> pl.DataFrame:
        """Return the rows of senses.sql for the distinct `lemmas`."""
        distinct_lemmas = set(lemmas.to_list())
        senses = self._load_senses(distinct_lemmas)
        lemmas = pl.Series(sorted(distinct_lemmas), dtype=pl.String)
        starts, ends = (senses["lemma"].search_sorted(lemmas, side) for side in ("left", "right"))
        return senses[
            [index for bounds in zip(starts, ends, strict=True) for index in range(*bounds)]
        ]

    def detach(self) -> None:
        """Load everything into memory, so that the original connection can be closed."""
        self.index  # noqa: B018  (a cached property)
        self._load_senses(None)
        copy = connect_in_memory()
        for table in MODEL_TABLES:
            copy.from_arrow(as_duckdb_source(as_frame(self.connection.table(table)))).create(table)
        self.connection, self._session = copy, None

    def _load_senses(self, lemmas: set[str] | None) -> pl.DataFrame:
        """Return a superset of the senses of `lemmas`, or all for None."""
        with self.lock:
            loaded = self._loaded_lemmas
            is_loaded = loaded is None or (lemmas is not None and lemmas <= loaded)
            if self._senses is None or not is_loaded:
                required = None if lemmas is None or loaded is None else lemmas | loaded
                if required and len(required) > MAX_INLINE_LEMMAS:
                    required = None
                relation = query_lemmas(self.connection, self._sense_query, required)
                # DuckDB may evaluate `lemma in (...)` as a join, which reorders cached rows.
                pos = pl.col("pos").cast(pl.Enum([*"nvar"]))
                senses = as_frame(relation).sort("lemma", pos, "sense_number", "sense_key")
                self._senses, self._loaded_lemmas = senses.rechunk(), required
            return self._senses

    @cached_property
    def _sense_query(self) -> str:
        return self._cache_query(SENSE_QUERY)

    def _cache_query(self, query: str) -> str:
        return self._session.cache_query(self.connection, query) if self._session else query
