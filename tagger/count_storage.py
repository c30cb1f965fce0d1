"""Name, store and delete the user's sources of counts."""

from dataclasses import dataclass
from pathlib import Path

import polars as pl

from polysemy.database.sql import Connection, query_rows, query_value, quote_literal, read_sql_file
from polysemy.errors import Parameter, PolysemyError
from polysemy.formatting import format_count, format_list
from polysemy.lexicon.session import Session
from polysemy.meanings import BUILT_SOURCES
from polysemy.pipeline.schema import add_tables
from polysemy.progress import log_info, log_warning

GROUP_SEPARATOR = ":"  # in the name of a source that `tag(by=...)` stores: `decades:1990`
UNLISTED = "unlisted"  # the `sense_key` in `text_counts` of uses that no listed sense fits
TEXT_COUNTS_SCRIPT = "7_text_counts"


@dataclass(frozen=True)
class NewCounts:
    totals: dict[str, pl.DataFrame]  # the count `n` of each `sense_key`, by source
    text_files: list[Path]  # Parquet files of `source`, `text_id`, `lemma`, `sense_key` and `n`


def has_text_counts(connection: Connection) -> bool:
    """Return whether the database has the table `text_counts`, which earlier builds lack."""
    return bool(
        query_value(connection, "select 'text_counts' in (select name from product_objects)")
    )


def list_group_sources(connection: Connection, name: str) -> list[str]:
    """Return the sorted names of the sources `name:GROUP`."""
    query = "select distinct source from sense_counts where starts_with(source, $prefix) order by 1"
    return [row["source"] for row in query_rows(connection, query, prefix=name + GROUP_SEPARATOR)]


def check_source_name(connection: Connection, name: str, *, replace: bool) -> None:
    """Raise an error if `name` is invalid or reserved, or exists and `replace` is false."""
    if not name or name != name.strip() or not name.isprintable():
        raise PolysemyError(
            t"{Parameter('store')} must be a printable name with no leading or trailing space, "
            t"not {name!r}."
        )
    if name.lower() in BUILT_SOURCES:
        raise PolysemyError(
            t"`{name}` is reserved for built-in counts. Pass another name in {Parameter('store')}."
        )
    query = (
        "select $name in (select source from sense_counts union select source from sense_ratings)"
    )
    if query_value(connection, query, name=name) and not replace:
        raise PolysemyError(
            t"Ratings or counts named `{name}` exist. "
            t"Pass {Parameter('replace', True)} to replace them."
        )


def delete_source(connection: Connection, name: str) -> None:
    """Delete the counts or ratings named `name`. The two share a namespace."""
    text_tables = ["text_counts"] if has_text_counts(connection) else []
    for table in ("sense_counts", "sense_ratings", *text_tables):
        connection.execute(f"delete from {table} where source = ?", [name])


def format_source_command(name: str) -> str:
    """Return the shell command that sets `frequency_source` to `name`."""
    return f'polysemy sql --write "update settings set frequency_source = {quote_literal(name)}"'


def store_counts(session: Session, name: str, counts: NewCounts, *, replace: bool) -> None:
    """Insert `counts` in one transaction. `name` is their only source, or the common prefix."""
    if not counts.totals:
        raise PolysemyError("No word was tagged, so nothing was stored.")
    totals = pl.concat(
        rows.select(pl.lit(source).alias("source"), "sense_key", "n")
        for source, rows in counts.totals.items()
    )
    with session.open_transaction() as connection:
        if not has_text_counts(connection):
            add_tables(connection, TEXT_COUNTS_SCRIPT)
        for source in counts.totals:
            check_source_name(connection, source, replace=replace)
            delete_source(connection, source)
        kept_sources = list_group_sources(connection, name)
        connection.register("new_counts", totals)
        connection.execute("insert into sense_counts from temp.main.new_counts")
        connection.execute(
            read_sql_file("tagger/store_text_counts"), {"files": [*map(str, counts.text_files)]}
        )
    uses = format_count(round(totals["n"].sum()), "use")
    if name in counts.totals:
        log_info(
            f"Stored {uses} as `{name}`, each distributed over its senses. To compute all shares "
            f"from them, run:\n  {format_source_command(name)}"
        )
        return
    sources = format_list(f"`{source}`" for source in counts.totals)
    log_info(f"Stored {uses} in {format_count(len(counts.totals), 'source')}: {sources}.")
    if kept_sources:
        log_warning(f"Kept {format_list(kept_sources)}, for which this input has no text.")
