"""One sense, and one basic type, per discourse (Utt & Padó 2011, section 4.1)."""

from polysemy.database.checks import check_settings
from polysemy.database.connection import read_metadata
from polysemy.database.sql import Connection, Relation, query_value, read_sql_file
from polysemy.errors import PolysemyError


def check_corpus(connection: Connection) -> None:
    """Raise a PolysemyError that names the cause if `lemma_discourses` would be empty."""
    if not query_value(connection, "select count(*) from documents"):
        language = read_metadata(connection)["lexicon_language"]
        remedy = " Add one with `polysemy build --corpus semcor`." if language == "eng" else ""
        raise PolysemyError(
            f"This database has no sense-tagged corpus in the lexicon's language ({language}), "
            f"and the discourse analysis needs one.{remedy}"
        )
    check_settings(connection)
    if not query_value(connection, "select count(*) from lemma_discourses"):
        raise PolysemyError("No document of this corpus contains a noun of this wordnet twice.")


def query_rates(connection: Connection) -> Relation:
    """Return one row per sample, with the rates at which one sense and one type hold."""
    return connection.sql(read_sql_file("experiments/discourse_rates"))


def query_breaks(connection: Connection) -> Relation:
    """Return the type pairs that break one type per discourse, most frequent first."""
    return connection.sql("from discourse_breaks order by n_breaks desc, type_a, type_b")
