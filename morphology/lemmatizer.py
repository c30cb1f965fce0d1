"""Map inflected forms to the lemmas of the wordnet."""

import re
from collections.abc import Collection

from polysemy.database.sql import (
    Connection,
    Row,
    query_rows,
    query_value,
    quote_literal,
    read_sql_file,
)
from polysemy.morphology.suffix_rules import LEMMA_SHAPES, SUFFIX_RULES, LemmaShape

BASE_FORMS = read_sql_file("morphology/base_forms")
# As nouns these are unrelated words, such as Be for beryllium.
AUXILIARIES = ("be", "have", "do")


def create_lemmatizer_macros(connection: Connection) -> None:
    """Define `get_lemma_candidates` in `connection`. The queries built here need it."""
    rules = "), (".join(", ".join(map(quote_literal, rule)) for rule in SUFFIX_RULES)
    cases = " ".join(
        f"when '{name}' then {_build_shape_condition(shape)}"
        for name, shape in LEMMA_SHAPES.items()
    )
    connection.execute(
        read_sql_file("morphology/inflection")
        .replace("$suffix_rules", rules)
        .replace("$shape_condition", f"case lemma_shape {cases} end")
    )


def _build_shape_condition(shape: LemmaShape) -> str:
    required, forbidden = (f"regexp_matches(lemma, {quote_literal(regex)})" for regex in shape)
    return f"{required} and not {forbidden}" if shape.forbidden else required


def build_base_forms_query(forms_query: str) -> str:
    """Return a query of all base forms of the column `form` of `forms_query`."""
    return f"with forms as ({forms_query}) from ({BASE_FORMS})"


def build_lemmatize_query(forms_query: str, pos: str | None) -> str:
    """Return a query of the one `lemma` of each inflected `form` of `forms_query`.

    If `pos` is None, a noun is preferred, and a form that the wordnet lacks may be of any part of
    speech, except for the forms of AUXILIARIES.
    """
    condition = (
        f"pos = {quote_literal(pos)}"
        if pos
        else f"pos = 'n' or not is_lemma(form) and lemma not in {AUXILIARIES}"
    )
    return (
        "select form, min_by(lemma, (pos != 'n', lemma_rank)) as lemma "
        f"from ({build_base_forms_query(forms_query)}) "
        f"where is_preferred and ({condition}) group by form"
    )


def may_be_inflected(connection: Connection, lemmas: Collection[str], pos: str = "nvar") -> bool:
    """Return False if none of `lemmas` has a base form in the parts of speech `pos`.

    It is several times faster than the full query.
    """
    forms = {
        form
        for lemma in lemmas
        for words in [re.split("[-_]+", lemma)]
        for form in (lemma, "_".join(words), "-".join(words), *words)
    }
    query = (
        "with forms as (select unnest($forms::varchar[]) as form) "
        "select count(*) from get_lemma_candidates('forms') where contains($pos, pos)"
    )
    is_ascii = all(map(str.isascii, forms))
    return not is_ascii or bool(query_value(connection, query, forms=[*forms], pos=pos))


def find_base_forms(connection: Connection, forms: list[str]) -> dict[str, list[Row]]:
    """Return the rows of base_forms.sql for each inflected one of `forms`, the likeliest first."""
    create_lemmatizer_macros(connection)
    query = build_base_forms_query("select distinct unnest($forms::varchar[]) as form")
    base_forms: dict[str, list[Row]] = {}
    for row in query_rows(connection, f"{query} order by lemma_rank", forms=forms):
        base_forms.setdefault(row["form"], []).append(row)
    return base_forms


def find_plurals(connection: Connection, forms: list[str]) -> list[str]:
    """Return those of `forms` that lemmatize to a noun, in order and without duplicates."""
    create_lemmatizer_macros(connection)
    if not may_be_inflected(connection, forms, "n"):
        return []
    base_forms = find_base_forms(connection, forms)
    return [
        form
        for form in dict.fromkeys(forms)
        if any(row["pos"] == "n" and row["is_preferred"] for row in base_forms.get(form, ()))
    ]
