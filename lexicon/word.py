"""Query the senses, meanings, links and type pairs of a few words."""

from collections.abc import Callable, Collection, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from polysemy.database.checks import explain_missing_links
from polysemy.database.connection import open_parallel_cursor
from polysemy.database.frames import as_frame
from polysemy.database.sql import Connection, Relation, Row, query_lemmas, query_row, read_sql_file
from polysemy.errors import PolysemyError
from polysemy.formatting import format_list
from polysemy.lexicon.lookup import Lookup, preload_inflections, resolve_queries
from polysemy.lexicon.rendering.notebook import render_html, render_paragraph
from polysemy.lexicon.rendering.summary import WordSummary, summarize_word
from polysemy.lexicon.rendering.text import render_plain_text
from polysemy.lexicon.rendering.word_rows import WordRows
from polysemy.lexicon.session import Database, Session
from polysemy.morphology.lemmatizer import (
    build_base_forms_query,
    create_lemmatizer_macros,
    may_be_inflected,
)

if TYPE_CHECKING:
    import polars as pl
    from matplotlib.figure import Figure

type TableLoader = Callable[[], Relation | pl.DataFrame]

MAX_DISPLAYED_WORDS = 20  # in a notebook or the REPL
DEFAULT_VIEW_QUERIES = {
    "type_pairs": "from variation_spectra where $lemma_filter",
    "senses": read_sql_file("lexicon/queries/word_senses"),
    "meanings": "from meanings where $lemma_filter",
    "trees": "from sense_trees where $lemma_filter",
    "base_forms": "select form as lemma, base.lemma as base_lemma, pos from ("
    + build_base_forms_query("select distinct lemma as form from senses where $lemma_filter")
    + ") as base where pos != 'n' or is_preferred order by lemma_rank",
}
FULL_VIEW_QUERIES = DEFAULT_VIEW_QUERIES | {
    "homonymy": "from homonymy where $lemma_filter",
    "links": "from sense_links where $lemma_filter",
    "patterns": "from pattern_members where $lemma_filter",
}
QUERIES = FULL_VIEW_QUERIES | {"nouns": "from polysemy_index where $lemma_filter"}
# These scan the whole lexicon, even for one word, so their results are cached.
CACHED_QUERIES = ("type_pairs", "nouns", "base_forms")
TYPES_QUERY = (
    "select lemma, sense_key, basic_type from noun_senses where $lemma_filter order by lemma"
)
SENSE_COLUMNS = (
    *("lemma", "sense_number", "sense_key", "synset_id", "basic_type", "cluster", "definition"),
    *("n_senses", "n_types", "pi", "p_homonymous", "pos", "is_name", "p_homonymous_with_names"),
    *("p_known_homonym", "dominance", "dominance_low", "dominance_high", "entropy", "n_tagged"),
    *("frequency_source", "n_uses", "is_queried", "label", "entry", "basis"),
)


@dataclass(frozen=True, repr=False)
class Words:
    """The result of `word`. Each frame has a `lemma`, and is in the order of the queries."""

    _lookups: list[Lookup]
    _loaders: Mapping[str, TableLoader]
    _settings: Row
    _missing_links_reason: str | None
    _show_all: bool

    @property
    def failures(self) -> list[str]:
        """The error message of each query that was not found."""
        return _collect_errors(self._lookups)

    @property
    def lemmas(self) -> list[str]:
        return _collect_lemmas(self._lookups)

    @property
    def measures(self) -> pl.DataFrame:
        """One row per query, with its measures of homonymy and π.

        `sense_key` is the sense that an identifier resolved to, and null for other queries.
        """
        import polars as pl

        pairs = [(lookup.query, lookup.lemma) for lookup in self._lookups]
        words = pl.DataFrame(pairs, dict.fromkeys(("word", "lemma"), pl.String), orient="row")
        sense_keys = pl.Series([lookup.sense_key for lookup in self._lookups], dtype=pl.String)
        # These come last, so that no released column changes its index.
        last_columns = ["n_entries", "n_known_meanings", "is_overridden"]
        measures = self._join_measures(words).with_columns(sense_key=sense_keys)
        return measures.select(pl.exclude(last_columns), *last_columns)

    @property
    def senses(self) -> pl.DataFrame:
        """One row per sense, with its meaning's `label` and `basis`, and its word's measures.

        `is_queried` marks the senses that identifiers resolved to.
        """
        labels = self.meanings.select("cluster", "label", "basis")
        senses = self._join_measures(self._load_frame("senses"))
        senses = senses.join(labels, "cluster", "left", maintain_order="left")
        sense_keys = [lookup.sense_key for lookup in self._lookups if lookup.sense_key]
        is_queried = senses["sense_key"].is_in(sense_keys)
        return senses.with_columns(is_queried=is_queried).select(SENSE_COLUMNS)

    @property
    def meanings(self) -> pl.DataFrame:
        """One row per meaning, the most frequent first."""
        return self._load_frame("meanings")

    @property
    def links(self) -> pl.DataFrame:
        """One row per pair of senses, with the evidence that they are one meaning."""
        return self._load_frame("links")

    @property
    def type_pairs(self) -> pl.DataFrame:
        """One row per pair of a noun's basic types, from which π is computed."""
        return self._load_frame("type_pairs")

    @property
    def trees(self) -> pl.DataFrame:
        """One row per sense, with its parent sense."""
        return self._load_frame("trees")

    @property
    def patterns(self) -> pl.DataFrame:
        """One row per regular pattern of a word."""
        return self._load_frame("patterns")

    def picture(self, path: str | Path | None = None) -> Figure:
        """Return a figure of each meaning as a tree, and save it to `path`: SVG, PDF or PNG."""
        from polysemy.lexicon.rendering.figure_style import save_figure
        from polysemy.lexicon.rendering.picture import draw_words

        figure = draw_words(self.build_summaries())
        if path:
            save_figure(figure, Path(path))
        return figure

    def build_summaries(self, limit: int | None = None) -> list[WordSummary]:
        """Return the pages of the first `limit` lemmas. Only the displayed tables are loaded."""
        return [summarize_word(rows, show_all=self._show_all) for rows in self.load_rows(limit)]

    def load_rows(self, limit: int | None = None) -> list[WordRows]:
        """Return the rows that the page of each of the first `limit` lemmas is derived from."""
        names = FULL_VIEW_QUERIES if self._show_all else DEFAULT_VIEW_QUERIES
        rows_by_lemma: dict[str, dict[str, list[Row]]] = {
            lemma: {name: [] for name in (*names, "queries")} for lemma in self.lemmas[:limit]
        }
        with ThreadPoolExecutor() as executor:
            tables = executor.map(lambda name: self._loaders[name]().to_dicts(), names)
        queries = map(asdict, {lookup.query: lookup for lookup in self._lookups}.values())
        for name, rows in (*zip(names, tables, strict=True), ("queries", queries)):
            for row in rows:
                if row["lemma"] in rows_by_lemma:
                    rows_by_lemma[row["lemma"]][name].append(row)
        return [
            WordRows(lemma, self._settings, self._missing_links_reason, **word_tables)
            for lemma, word_tables in rows_by_lemma.items()
        ]

    def __repr__(self) -> str:
        pages = map(render_plain_text, self.build_summaries(MAX_DISPLAYED_WORDS))
        return "\n\n".join([*pages, *self._describe_omitted_words()])

    def _repr_html_(self) -> str:
        pages = map(render_html, self.build_summaries(MAX_DISPLAYED_WORDS))
        return "".join([*pages, *map(render_paragraph, self._describe_omitted_words())])

    def _describe_omitted_words(self) -> list[str]:
        messages = self.failures[:MAX_DISPLAYED_WORDS]
        if omitted_lemmas := self.lemmas[MAX_DISPLAYED_WORDS:]:
            messages.append(f"Not shown: {format_list(omitted_lemmas)}.")
        return messages

    def _join_measures(self, table: pl.DataFrame) -> pl.DataFrame:
        for name in ("homonymy", "nouns"):
            table = table.join(self._load_frame(name), "lemma", "left", maintain_order="left")
        return table

    def _load_frame(self, name: str) -> pl.DataFrame:
        table = self._loaders[name]()
        if not isinstance(table, Relation):
            return table
        lemma_indexes = {lemma: index for index, lemma in enumerate(self.lemmas)}
        frame = as_frame(table)
        return frame.sort(frame["lemma"].replace_strict(lemma_indexes), maintain_order=True)


def word(
    words: str | Iterable[str | None] | pl.DataFrame, *, all: bool = False, db: Database = None
) -> Words:
    """Explain a word, or several: which meanings speakers know, their senses, the types and π.

    Each of `words` may be inflected, or be a sense key, a synset name, an offset or an ILI. It is
    an error only if none is found. The result prints as the command's does, and with `all` it also
    prints the rare senses, the measures and the reasons. Its frames are always complete:
    `measures`, `meanings`, `senses`, `links`, `trees`, `patterns` and `type_pairs`.

    >>> polysemy.word("bat").meanings.select("label", "share")
    """
    with Session(db) as session:
        return query_words(session, words, show_all=all, lazy=False)


def query_words(session: Session, words: object, *, show_all: bool, lazy: bool) -> Words:
    """Return the result for `words`. If `lazy`, `session` must stay open while it is read."""
    lookups = resolve_queries(session, _parse_words(words))
    if not (lemmas := _collect_lemmas(lookups)):
        raise PolysemyError("\n".join(_collect_errors(lookups)) or "Give a word.")
    create_loader = _create_lazy_loader if lazy else _create_eager_loader
    loaders = {name: create_loader(session, name, lemmas) for name in QUERIES}
    settings = session.memoize(_query_settings)
    return Words(lookups, loaders, settings, session.memoize(explain_missing_links), show_all)


def query_meanings(lemmas: list[str], db: Database) -> pl.DataFrame:
    """Return the rows of the view `meanings` for `lemmas`, which are not spelling-normalized."""
    with Session(db) as session:
        return _fetch_frame(session, "meanings", lemmas)


def preload_words(session: Session) -> None:
    """Cache what `word` reads, for all lemmas. `session` is from `open_preloading_session`."""
    lemmas = [query_row(session.connection, "select min(lemma) as lemma from senses")["lemma"]]
    query_words(session, lemmas, show_all=True, lazy=False)
    preload_inflections(session)


def _collect_lemmas(lookups: list[Lookup]) -> list[str]:
    return list(dict.fromkeys(lookup.lemma for lookup in lookups if lookup.lemma))


def _collect_errors(lookups: list[Lookup]) -> list[str]:
    return list(dict.fromkeys(lookup.error for lookup in lookups if lookup.error))


def _parse_words(words: object) -> list[str | None]:
    if isinstance(words, str):
        return [words]
    if isinstance(words, list) and all(isinstance(item, str) for item in words):
        return words
    from polysemy.tabular.inputs import as_words

    return as_words(words, use_index=True)


def _fetch_frame(session: Session, name: str, lemmas: list[str]) -> pl.DataFrame:
    def fetch_rows(requested_lemmas: Collection[str] | None) -> pl.DataFrame:
        return as_frame(_build_relation(session, session.connection, name, requested_lemmas))

    return session.get_rows(name, fetch_rows, lemmas)


def _create_eager_loader(session: Session, name: str, lemmas: list[str]) -> TableLoader:
    frame = _fetch_frame(session, name, lemmas)
    return lambda: frame


def _create_lazy_loader(session: Session, name: str, lemmas: list[str]) -> TableLoader:
    """Each loader has a cursor, so they can run concurrently. One needs the connection's macros."""
    connection = session.connection
    cursor = connection if name == "base_forms" else open_parallel_cursor(connection)
    return lambda: _build_relation(session, cursor, name, lemmas)


def _build_relation(
    session: Session, cursor: Connection, name: str, lemmas: Collection[str] | None
) -> Relation:
    if name == "base_forms":
        create_lemmatizer_macros(cursor)
        if lemmas and not may_be_inflected(cursor, lemmas):
            return cursor.sql("select '' as lemma where false")
    query = QUERIES[name]
    if name in CACHED_QUERIES:
        query = session.cache_query(cursor, query)
    if "$types" in query:
        query = query.replace("$types", f"({session.cache_query(cursor, TYPES_QUERY)})")
    return query_lemmas(cursor, query, lemmas)


def _query_settings(connection: Connection) -> Row:
    return query_row(
        connection, "select *, exists (from ratings_in_force) as uses_ratings from settings"
    )
