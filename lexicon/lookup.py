"""Resolve the arguments of `word`: spellings, sense identifiers and inflected forms."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from polysemy.database.frames import as_frame
from polysemy.database.sql import Connection, Row, query_rows, read_sql_file
from polysemy.errors import PolysemyError
from polysemy.formatting import format_list
from polysemy.lexicon.identifiers import find_sense, is_identifier
from polysemy.lexicon.session import Session
from polysemy.morphology.lemmatizer import (
    build_base_forms_query,
    create_lemmatizer_macros,
    find_base_forms,
)
from polysemy.morphology.spelling import MAX_WORD_LENGTH, find_lemma, normalize_lemma

if TYPE_CHECKING:
    import polars as pl


@dataclass(frozen=True)
class Lookup:
    """The result for one `query`. It has either a `lemma` or an `error`."""

    query: str | None
    lemma: str | None = None
    sense_key: str | None = None  # if `query` is an identifier
    base_forms: list[Row] = field(default_factory=list)  # if `query` is an inflected form
    noun_spelling: str | None = None  # a noun that `query` also spells, if `lemma` is not one
    error: str | None = None


def resolve_queries(session: Session, queries: Sequence[str | None]) -> list[Lookup]:
    """Return one Lookup per query, in order."""
    if lemmas := session.find_exact_lemmas(queries, "n"):
        return list(map(Lookup, queries, lemmas, strict=True))
    if len(queries) == 1 and (candidates := _get_preloaded_base_forms(session, queries[0])):
        return [Lookup(queries[0], candidates[0]["lemma"], base_forms=candidates)]
    connection = session.connection
    lookups = {query: _find_lemma_or_sense(connection, query) for query in dict.fromkeys(queries)}
    forms = {
        query: normalize_lemma(query)[:MAX_WORD_LENGTH]
        for query, lookup in lookups.items()
        if not (lookup.lemma or lookup.error)
    }
    base_forms = find_base_forms(connection, [*forms.values()]) if forms else {}
    for query, form in forms.items():
        if candidates := base_forms.get(form):
            lookups[query] = Lookup(query, candidates[0]["lemma"], base_forms=candidates)
        else:
            lookups[query] = Lookup(query, error=_describe_failure(connection, query or "", form))
    return [lookups[query] for query in queries]


def preload_inflections(session: Session) -> None:
    """Cache the base forms of all inflected words, so that they resolve without a query."""
    session.memoize(_query_inflections)


def _query_inflections(connection: Connection) -> pl.DataFrame:
    """Only letters are allowed, since a form with other characters may be an identifier."""
    forms_query = f"""
        select distinct form from ({read_sql_file("lexicon/queries/completions")})
        where form != lemma and regexp_full_match(form, '[a-z]+')
    """
    create_lemmatizer_macros(connection)
    query = build_base_forms_query(f"from ({forms_query}) where find_spelling(form, null) is null")
    return as_frame(connection.sql(f"{query} order by form, lemma_rank")).rechunk()


def _get_preloaded_base_forms(session: Session, query: str | None) -> list[Row] | None:
    if (inflections := session.get_memoized(_query_inflections)) is None:
        return None
    form = normalize_lemma(query)
    start, end = (inflections["form"].search_sorted(form, side) for side in ("left", "right"))
    return inflections[start:end].to_dicts()


def _find_lemma_or_sense(connection: Connection, query: str | None) -> Lookup:
    if lemma := find_lemma(connection, query):
        noun = find_lemma(connection, query, "n")
        return Lookup(query, lemma, noun_spelling=noun if noun != lemma else None)
    try:
        sense = find_sense(connection, (query or "")[:MAX_WORD_LENGTH])
    except PolysemyError as error:
        return Lookup(query, error=str(error))
    return Lookup(query, sense["lemma"], sense["sense_key"]) if sense else Lookup(query)


def _describe_failure(connection: Connection, query: str, form: str) -> str:
    message = f"`{query[:MAX_WORD_LENGTH]}` is not in this wordnet."
    if is_identifier(form) and not form.isdigit():
        return f"{message} Identifiers differ between wordnets: check the version."
    similar_words = query_rows(
        connection, read_sql_file("lexicon/queries/similar_words"), lemma=form
    )
    if not similar_words:
        return message
    suggestions = format_list(f"`{row['lemma']}`" for row in similar_words)
    return f"{message} Did you mean {suggestions}?"
