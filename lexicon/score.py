"""Append the measures of ambiguity to a table of words."""

from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Unpack

import polars as pl

from polysemy.database.checks import explain_missing_links
from polysemy.database.connection import is_english, open_parallel_cursor
from polysemy.database.frames import as_frame
from polysemy.database.sql import Connection, query_lemmas, quote_literal, read_sql_file
from polysemy.errors import Parameter, PolysemyError
from polysemy.formatting import format_count
from polysemy.lexicon.session import Database, Session
from polysemy.morphology.columns import expand_to_rows, resolve_lemmas
from polysemy.morphology.lemmatizer import find_plurals
from polysemy.progress import is_info_enabled, log_info
from polysemy.tabular.aligned import format_cell
from polysemy.tabular.inputs import Table, as_sheet, is_file, is_frame
from polysemy.tabular.read import Layout, LayoutOptions
from polysemy.tabular.scored import append_columns, format_status_counts
from polysemy.tabular.words import find_word_column, list_word_headings

COUNT_COLUMNS = (
    "n_senses",
    "n_types",
    "n_ambiguities",
    "n_senses_all_pos",
    "n_patterns",
    "n_concrete_patterns",
)
# The columns that are added, in their order.
MEASURES = (
    *("lemma", "status", "n_senses", "n_types", "n_ambiguities", "types", "pi", "p_homonymous"),
    *("n_clusters", "dominance", "n_tagged", "n_senses_all_pos", "n_tagged_all_pos", "noun_share"),
    *("p_homonymous_with_names", "p_known_homonym", "dominance_low", "dominance_high", "entropy"),
    *("entropy_low", "entropy_high", "frequency_source", "has_homograph", "patterns"),
    *("n_patterns", "n_concrete_patterns", "p_metaphor"),
    *("meaning_1", "meaning_2", "n_entries", "n_known_meanings", "unlisted_meaning"),
    "is_overridden",
)
MAX_EXACT_LOOKUP_WORDS = 100
MAX_FILTERED_LEMMAS = 50_000  # for more, reading all rows is faster than filtering them
MAX_INSPECTED_ROWS, MAX_LISTED_WORDS = 1000, 5  # in log messages
# A temporary table shadows the stored one, and only in the cursor that created it.
EXCLUDE_NAMES_SQL = (
    "create temp table settings as select * replace (false as include_names) from settings"
)
MATERIALIZE_TYPES_SQL = (
    "create temp table noun_senses as select lemma, synset_id, is_name, basic_type from noun_senses"
)


def score(
    words: Table,
    *,
    column: str | None = None,
    lemmatize: bool = False,
    no_names: bool = False,
    pos: str | None = None,
    db: Database = None,
    **layout: Unpack[LayoutOptions],
) -> pl.DataFrame:
    """Return every row, in order and unchanged, followed by the measures of its word.

    `words` is a word, a list, a polars or pandas frame, or a file. `lemmatize` maps inflected
    forms to their lemmas, and `no_names` leaves proper names out of π. With a `pos`, the measures
    of homonymy are those of that part of speech alone.

    >>> polysemy.score(["bank", "lamb"]).select("word", "p_known_homonym", "pi")
    """
    with Session(db) as session:
        column = None if column is None else str(column)
        missing_links_reason = session.memoize(explain_missing_links)
        sheet = as_sheet(words, list_word_headings(column), Layout(**layout))
        cells = sheet.frame[find_word_column(sheet, column)]
        # In a plain list, unknown words do not indicate a wrong column.
        require_match = is_file(words) or (is_frame(words) and len(cells) > 1)
        measures = compute_measures(
            session,
            cells,
            lemmatize=lemmatize,
            no_names=no_names,
            pos=pos,
            require_match=require_match,
        )
        if missing_links_reason:
            log_info(missing_links_reason)
        if is_info_enabled():
            _log_summary(session, measures)
    return append_columns(sheet.frame, measures.drop("counts_a_name"))


def compute_measures(
    session: Session,
    words: pl.Series,
    *,
    lemmatize: bool = False,
    no_names: bool = False,
    pos: str | None = None,
    require_match: bool = True,
) -> pl.DataFrame:
    """Return a row for each of `words`: the MEASURES, and whether its π `counts_a_name`.

    With `require_match`, raises PolysemyError if none of `words` is in the wordnet.
    """
    if pos is not None and (pos := pos.lower()) not in ("n", "v", "a", "r"):
        raise PolysemyError(t"{Parameter('pos')} must be n, v, a or r, not `{pos}`.")
    cache_key = "measures", no_names, pos
    fetch = partial(_fetch_measures, session, no_names, pos)
    is_short_list = 0 < len(words) <= MAX_EXACT_LOOKUP_WORDS and words.dtype == pl.String
    if is_short_list and not lemmatize and (exact := session.find_exact_lemmas(words, pos or "n")):
        return session.get_rows(cache_key, fetch, exact)
    lemmas = resolve_lemmas(
        session.connection,
        words,
        lemmatize=lemmatize,
        require_match=require_match,
        pos=pos,
        prefer_nouns=True,
    )
    distinct_lemmas = lemmas["lemma"].drop_nulls().unique()
    if len(distinct_lemmas) > MAX_FILTERED_LEMMAS:
        measures = fetch(None)
    else:
        measures = session.get_rows(cache_key, fetch, distinct_lemmas)
    by_word = lemmas.join(measures, "lemma", "left").with_columns(
        pl.col("status").fill_null("not_a_noun"), pl.col(COUNT_COLUMNS).fill_null(0)
    )
    return expand_to_rows(words, by_word)


def build_dominant_meanings_query(pos: str | None) -> str:
    """Return a query of each lemma's two most frequent meanings, within `pos` if it is given."""
    return _read_sql_for_pos("dominant_meanings", pos)


def _read_sql_for_pos(name: str, pos: str | None) -> str:
    sql = read_sql_file(f"lexicon/queries/{name}")
    return sql.replace("$pos", quote_literal(pos) if pos else "null")


def _fetch_measures(
    session: Session, no_names: bool, pos: str | None, lemmas: Collection[str] | None
) -> pl.DataFrame:
    """Return one row per known lemma. The two halves of the measures are queried concurrently."""
    with (
        open_parallel_cursor(session.connection) as types_cursor,
        open_parallel_cursor(session.connection) as meanings_cursor,
        ThreadPoolExecutor(1) as executor,
    ):
        meanings = executor.submit(_fetch_meanings, session, meanings_cursor, pos, lemmas)
        types = _fetch_types_and_usage(session, types_cursor, no_names, lemmas)
        measures = types.join(meanings.result(), "lemma", "left", maintain_order="left")
    return measures.select(*MEASURES, "counts_a_name")


def _fetch_types_and_usage(
    session: Session, cursor: Connection, no_names: bool, lemmas: Collection[str] | None
) -> pl.DataFrame:
    if no_names:
        cursor.execute(EXCLUDE_NAMES_SQL)
    query = f"""
        from ({read_sql_file("lexicon/queries/score_types")}) as types
        inner join ({read_sql_file("lexicon/queries/score_usage")}) as usage using (lemma)
        order by lemma
    """
    query = session.cache_query(cursor, query, no_names, MATERIALIZE_TYPES_SQL)
    return as_frame(query_lemmas(cursor, query, lemmas))


def _fetch_meanings(
    session: Session, cursor: Connection, pos: str | None, lemmas: Collection[str] | None
) -> pl.DataFrame:
    homonymy = f"homonymy_by_pos where pos = {quote_literal(pos)} and" if pos else "homonymy where"
    query = f"""
        select * exclude (frequency_source, is_overridden, share_1, share_2)
        from (from {homonymy} $lemma_filter)
        full join ({build_dominant_meanings_query(pos)}) using (lemma)
        order by lemma
    """
    setup = _read_sql_for_pos("score_meanings_setup", pos)
    return as_frame(query_lemmas(cursor, session.cache_query(cursor, query, setup=setup), lemmas))


def _log_summary(session: Session, measures: pl.DataFrame) -> None:
    counts = format_status_counts(measures["status"])
    if "lemmatized" in measures.columns:
        counts.append(f"{measures['lemmatized'].sum():,} lemmatized")
    log_info(f"{format_count(len(measures), 'row')}: {', '.join(counts) or 'nothing to score'}.")
    unknown_words = measures["lemma"].filter(measures["n_senses_all_pos"] == 0).drop_nulls()
    if len(unknown_words):
        examples = unknown_words.head(MAX_INSPECTED_ROWS).unique(maintain_order=True).str.head(40)
        log_info(
            f"{format_count(len(unknown_words), 'row')} with a word that the wordnet lacks: "
            f"{_format_words(examples.to_list())}."
        )
    if "lemmatized" not in measures.columns and is_english(session.connection):
        forms = measures["lemma"].head(MAX_INSPECTED_ROWS).drop_nulls().to_list()
        if plurals := find_plurals(session.connection, forms):
            log_info(
                t"Some words look like plurals: {_format_words(plurals)}. "
                t"For singulars, add {Parameter('lemmatize', True)}."
            )
    if noun_count := measures["lemma"].filter(measures["counts_a_name"]).n_unique():
        log_info(
            t"π counts proper names as senses of {format_count(noun_count, 'noun')}. "
            t"See {Parameter('no_names', True)}."
        )


def _format_words(words: list[str]) -> str:
    suffix = " and more" if len(words) > MAX_LISTED_WORDS else ""
    return ", ".join(f"`{format_cell(word)}`" for word in words[:MAX_LISTED_WORDS]) + suffix
