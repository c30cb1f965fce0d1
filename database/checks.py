"""Validate the settings and the format version of the database before a command runs."""

from contextlib import suppress

import duckdb

from polysemy.database.connection import get_schema, is_older_format
from polysemy.database.sql import Connection, query_rows, query_value
from polysemy.errors import PolysemyError
from polysemy.formatting import format_list
from polysemy.progress import log_info

SETTINGS_COLUMNS = "cutoff, include_names, link_threshold"
UPGRADE_ADVICE = "Run `polysemy build`, which keeps your tables, views and settings."


def find_settings_error(connection: Connection) -> str | None:
    """Return an error message if `settings` is not exactly one valid row, else None."""
    schema = get_schema(connection)
    with suppress(duckdb.ProgrammingError):
        match connection.execute(f"select {SETTINGS_COLUMNS} from {schema}.settings").fetchall():
            case [(int(cutoff), bool(), float(threshold))] if cutoff >= 0 and 0 <= threshold <= 1:
                return (
                    None
                    if is_older_format(connection)
                    else _find_frequency_source_error(connection)
                )
    return (
        "`settings` must have one row: a cutoff from 0, include_names true or false, and a "
        "link_threshold from 0 to 1."
    )


def _find_frequency_source_error(connection: Connection) -> str | None:
    schema = get_schema(connection)
    try:
        connection.execute(f"from {schema}.counts_in_force limit 1").fetchall()
    except duckdb.InvalidInputException:
        source_rows = query_rows(
            connection,
            f"select source from {schema}.sense_counts "
            f"union select source from {schema}.sense_ratings order by 1",
        )
        names = format_list(row["source"] for row in source_rows) or "none"
        return f"`settings.frequency_source` must be a source of the database. It has: {names}."
    except duckdb.CatalogException:
        return (
            "The view `counts_in_force` is missing, or one of `sense_counts` and `sense_ratings`."
        )
    return None


def check_settings(connection: Connection) -> None:
    """Raise PolysemyError if `settings` is invalid."""
    if message := find_settings_error(connection):
        raise PolysemyError(f"{message} Fix it, or run `polysemy build --reset`.")


def check_meanings(connection: Connection) -> None:
    """Raise PolysemyError unless `homonymy` and the views that it depends on can be queried."""
    if is_older_format(connection):
        raise PolysemyError(
            "This database is from an earlier polysemy, and lacks what this "
            f"command needs. {UPGRADE_ADVICE}"
        )
    check_settings(connection)


def log_if_names_excluded(connection: Connection) -> None:
    """Log if `include_names` is false, which changes every figure compared with the paper."""
    if query_value(connection, "select not bool_and(include_names) from settings"):
        log_info("Proper names are excluded, unlike in the paper: settings.include_names is false.")


def explain_missing_links(connection: Connection) -> str | None:
    """Return the reason why clusters and p_homonymous are unavailable, or None if they exist."""
    reason = query_value(connection, "select reason from link_status")
    return f"There are no clusters and no p_homonymous here: {reason}." if reason else None
