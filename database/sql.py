"""Read SQL files, run queries, and quote identifiers and literals."""

import itertools
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Any

import duckdb

from polysemy.database.frames import as_duckdb_source

PACKAGE_DIRECTORY = Path(__file__).parents[1]
SQL_DIRECTORY = PACKAGE_DIRECTORY / "sql"
MAX_INLINE_LEMMAS = 200
_TABLE_NUMBERS = itertools.count()

Connection = duckdb.DuckDBPyConnection
Relation = duckdb.DuckDBPyRelation
Row = dict[str, Any]


def read_sql_file(path: str | Path) -> str:
    """Return the SQL at `path`, which is relative to the package and omits `.sql`.

    The final semicolon is removed, so that a query can be used as a subquery.
    """
    return (
        (PACKAGE_DIRECTORY / f"{path}.sql").read_text(encoding="utf-8").rstrip().removesuffix(";")
    )


def query_rows(connection: Connection, query: str, **parameters: object) -> list[Row]:
    """Return the rows of `query` as dicts. `parameters` are bound by name."""
    result = connection.execute(query, parameters)
    names = [column[0] for column in result.description]
    return [dict(zip(names, row, strict=True)) for row in result.fetchall()]


def query_row(connection: Connection, query: str, **parameters: object) -> Row:
    """Return the only row of `query`."""
    (row,) = query_rows(connection, query, **parameters)
    return row


def query_value(connection: Connection, query: str, **parameters: object) -> Any:
    """Return the only value of `query`, which must have one row and one column."""
    (value,) = query_row(connection, query, **parameters).values()
    return value


def insert_rows(connection: Connection, table: str, rows: Iterable[tuple[object, ...]]) -> None:
    """Insert one or more `rows` in order, with one statement. `executemany` runs one per row."""
    columns = [list(column) for column in zip(*rows, strict=True)]
    selection = ", ".join(["unnest(?)"] * len(columns))
    connection.execute(f"insert into {table} select {selection}", columns)


def build_in_predicate(column: str, values: Iterable[object]) -> str:
    """Return `column in (values)` with literals, which DuckDB pushes down, unlike a join."""
    literals = sorted(map(quote_literal, {*map(str, values)})) or ["null"]
    if len(literals) == 1:
        return f"{column} = {literals[0]}"
    return f"{column} in ({', '.join(literals)})"


def query_lemmas(
    connection: Connection, query: str, lemmas: Collection[str] | None, **parameters: object
) -> Relation:
    """Return `query` with `$lemma_filter` replaced by `lemma in lemmas`, or by true for None."""
    if lemmas is None or len(lemmas) <= MAX_INLINE_LEMMAS:
        predicate = "true" if lemmas is None else build_in_predicate("lemma", lemmas)
    else:
        import polars as pl

        # A relation is evaluated lazily, so each call needs a distinct table name.
        table = f"requested_lemmas_{next(_TABLE_NUMBERS)}"
        connection.register(table, as_duckdb_source(pl.DataFrame({"requested_lemma": lemmas})))
        predicate = f"lemma in (select requested_lemma from {table})"
    return connection.sql(query.replace("$lemma_filter", predicate), params=parameters or None)


def quote_identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def quote_literal(text: object) -> str:
    """Return `text` as a string literal, for statements that accept no parameters."""
    return "'" + str(text).replace("'", "''") + "'"
