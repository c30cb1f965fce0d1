"""Fill `sense_counts`, and preserve the user's count sources across a rebuild."""

from collections.abc import Collection

from polysemy import meanings
from polysemy.database.sql import Connection, build_in_predicate, query_rows, read_sql_file
from polysemy.meanings import BUILT_SOURCES, WORDNET
from polysemy.meanings.labels import store_labels
from polysemy.progress import log_warning


def stage_user_counts(connection: Connection, built_objects: Collection[str]) -> None:
    """Copy the user's counts and ratings to memory. Call this before their tables are dropped."""
    if "sense_ratings" in built_objects:
        connection.execute("insert into memory.main.user_ratings from lexicon.main.sense_ratings")
    if "text_counts" in built_objects:
        connection.execute("insert into memory.main.user_text_counts from lexicon.main.text_counts")
    if "sense_counts" in built_objects:
        connection.execute(
            "insert into memory.main.user_counts from lexicon.main.sense_counts "
            f"where {build_in_predicate('source', BUILT_SOURCES)} is not true"
        )


def store_counts(connection: Connection) -> None:
    """Fill the tables of counts and ratings. The senses and the corpus must already be stored."""
    connection.execute(
        read_sql_file("sql/1_load/store_counts"),
        {"file": str(meanings.DATA_DIRECTORY / meanings.COUNTS)},
    )
    connection.execute("insert into lexicon.main.sense_ratings from memory.main.user_ratings")
    connection.execute("insert into lexicon.main.text_counts from memory.main.user_text_counts")
    store_labels(connection)


def list_count_sources(connection: Connection) -> list[str]:
    """Return the sorted names of the sources in `sense_counts` and `sense_ratings`."""
    rows = query_rows(
        connection, "select source from sense_counts union select source from sense_ratings"
    )
    return sorted(row["source"] for row in rows if row["source"] is not None)


def choose_count_source(connection: Connection, edited_source: str | None) -> tuple[str, str]:
    """Return the default source and the active one, which is `edited_source` if that exists."""
    available_sources = list_count_sources(connection)
    default_source = next((name for name in BUILT_SOURCES if name in available_sources), WORDNET)
    if edited_source in available_sources:
        return default_source, edited_source
    if edited_source is not None:
        log_warning(
            f"There is no count source `{edited_source}`, so settings.frequency_source is now "
            f"`{default_source}`."
        )
    return default_source, default_source
