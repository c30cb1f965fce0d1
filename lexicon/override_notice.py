"""Report which words of a result are overridden."""

from collections.abc import Collection

from polysemy.database.sql import Connection, query_rows, query_value
from polysemy.formatting import format_count, format_list
from polysemy.progress import log_info


def query_overridden_lemmas(connection: Connection) -> list[str]:
    """Return the overridden lemmas. If `meaning_overrides` is empty, no view is queried."""
    if not query_value(connection, "select count(*) from meaning_overrides"):
        return []
    rows = query_rows(connection, "select distinct lemma from sense_overrides")
    return [row["lemma"] for row in rows]


def log_overridden_lemmas(lemmas: Collection[str]) -> None:
    """Log the distinct overridden `lemmas` of a result, if there are any."""
    if lemmas:
        log_info(
            f"The result has {format_count(len(lemmas), 'overridden word')}, whose meanings follow "
            f"your labels in `meaning_overrides`: {format_list(sorted(lemmas), len(lemmas))}."
        )
