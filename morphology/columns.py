"""Resolve a column of words to lemmas."""

import polars as pl

from polysemy.database.connection import is_english
from polysemy.database.frames import as_duckdb_source, as_frame
from polysemy.database.sql import Connection, query_value, quote_literal, read_sql_file
from polysemy.errors import Parameter, PolysemyError
from polysemy.formatting import format_list
from polysemy.morphology.lemmatizer import build_lemmatize_query, create_lemmatizer_macros
from polysemy.tabular.words import is_text_column


def resolve_lemmas(
    connection: Connection,
    words: pl.Series,
    *,
    lemmatize: bool = False,
    require_match: bool = True,
    pos: str | None = None,
    prefer_nouns: bool = False,
) -> pl.DataFrame:
    """Return one row per distinct `word`, with `lemma` and, if `lemmatize`, `lemmatized`.

    With `require_match`, raises PolysemyError if none of `words` is in the wordnet. A spelling
    variant that has `pos` takes precedence over an exact match that lacks it. If `pos` is None,
    `prefer_nouns` does the same for nouns.
    """
    if not is_text_column(words):
        raise PolysemyError(f"The column `{words.name}` does not contain words.")
    connection.register(
        "lookup_words", as_duckdb_source(words.cast(pl.String).unique().to_frame("word"))
    )
    _create_lookup_table(connection, pos or ("n" if prefer_nouns else None))
    resolved_count = query_value(
        connection, "select count(*) from lookup_results where is_resolved"
    )
    query = "select word, form as lemma from lookup_results"
    if lemmatize and not is_english(connection):
        raise PolysemyError(
            t"{Parameter('lemmatize', True)} supports only English, "
            t"and this lexicon is not English."
        )
    if lemmatize:
        create_lemmatizer_macros(connection)
        base_forms = build_lemmatize_query("select distinct form from lookup_results", pos)
        query = (
            "select word, coalesce(lemma, form) as lemma, lemma is not null as lemmatized "
            f"from lookup_results left join ({base_forms}) as base using (form)"
        )
    lemmas = as_frame(connection.sql(query))
    any_lemma_query = f"select bool_or(is_lemma(lemma)) from ({query})"
    if (
        require_match
        and len(words)
        and not (resolved_count or query_value(connection, any_lemma_query))
    ):
        first_words = words.drop_nulls().head(4).cast(pl.String).str.head(40)
        if first_words.is_empty():
            raise PolysemyError(
                t"The column `{words.name}` is empty. Name another with {Parameter('column')}."
            )
        raise PolysemyError(
            t"No word of this wordnet is in the column `{words.name}`, which begins: "
            t"{format_list(f'`{word}`' for word in first_words)}. "
            t"Possible causes are the wrong column ({Parameter('column')}), several columns read "
            t"as one ({Parameter('separator')}), the wrong encoding ({Parameter('encoding')}), "
            t"plurals ({Parameter('lemmatize', True)}) or another language ({Parameter('db')})."
        )
    return lemmas


def _create_lookup_table(connection: Connection, preferred_pos: str | None) -> None:
    """Create `lookup_results`, with the best `form` of each `word` of `lookup_words`."""
    pos_code = quote_literal(preferred_pos) if preferred_pos else "null"
    connection.execute(read_sql_file("morphology/exact_matches").replace("$pos", pos_code))
    # In ascending order of cost. Most words are exact matches, and need none of them.
    match_expressions = []
    if preferred_pos:
        match_expressions.append(
            f"coalesce(find_spelling(form, {pos_code}), if(is_lemma(form), form, null))"
        )
    match_expressions.append("find_spelling(form, null)")
    for expression in match_expressions:
        if not query_value(connection, "select count(*) from lookup_results where not is_resolved"):
            return
        connection.execute(
            "update lookup_results set form = coalesce(lemma, form), "
            "is_resolved = lemma is not null "
            f"from (select word, {expression} as lemma from lookup_results where not is_resolved) "
            "as matched where lookup_results.word = matched.word"
        )


def expand_to_rows(words: pl.Series, by_word: pl.DataFrame) -> pl.DataFrame:
    """Return the row of `by_word` for each of `words`, in order, without the column `word`."""
    word_frame = words.cast(pl.String).to_frame("word")
    return word_frame.join(by_word, "word", "left", nulls_equal=True, maintain_order="left").drop(
        "word"
    )
