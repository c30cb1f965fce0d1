"""Run ad-hoc SQL, and describe the schema."""

import os
import re
import sys
from difflib import get_close_matches
from pathlib import Path

import duckdb

from polysemy.database import catalog
from polysemy.database.checks import UPGRADE_ADVICE
from polysemy.database.connection import is_older_format
from polysemy.database.sql import Connection, Relation, quote_literal, read_sql_file
from polysemy.errors import PolysemyError
from polysemy.formatting import format_list


def read_query(argument: str | None, encoding: str | None = None) -> str:
    """Return the SQL: `argument` itself, the file that it names, or stdin for `-` or None."""
    if argument is None and sys.stdin.isatty():
        raise PolysemyError("Pass a query, a .sql file, or a query on standard input.")
    text = argument or "-"
    if text == "-" or get_query_path(text):
        from polysemy.tabular.encoding import decode_text
        from polysemy.tabular.read import read_bytes

        text = decode_text(read_bytes(Path(text)), text, encoding)
    elif re.search("[\udc80-\udcff]", text):
        raise PolysemyError("The query is not UTF-8. Set the terminal to UTF-8, or use a file.")
    if not text.strip():
        raise PolysemyError("The query is empty.")
    return text


def get_query_path(argument: str | None) -> Path | None:
    """Return the path that `argument` names, or None if it is a query."""
    if argument and (os.path.isfile(argument) or re.fullmatch(r"\S+\.sql", argument, re.I)):
        return Path(argument)
    return None


def run_query(connection: Connection, text: str) -> Relation | None:
    """Run `text`, and return the rows of its last statement, or None for a mere status row."""
    statements = connection.extract_statements(text)
    try:
        result = connection.sql(text) if statements else None
    except (duckdb.CatalogException, duckdb.BinderException) as error:
        if not is_older_format(connection):
            raise
        raise PolysemyError(
            f"{error}\nThis database is from an earlier polysemy, and needs an upgrade. "
            f"{UPGRADE_ADVICE}"
        ) from error
    if result is None or statements[-1].type == duckdb.StatementType.SELECT:
        return result
    return None if result.columns in (["Success"], ["Count"]) else result


def describe_schema(connection: Connection, name: str | None) -> Relation:
    """Return the columns of the table or view `name`, or all tables and views for None."""
    if name is None:
        return connection.sql(read_sql_file("database/objects")).select("name, kind, description")
    relation = find_relation(connection, name)
    columns = connection.sql(read_sql_file("database/columns"))
    predicate = (
        f"schema_name = {quote_literal(relation.schema_name)} "
        f"and table_name = {quote_literal(relation.table_name)}"
    )
    return columns.filter(predicate).select("name, type, description")


def find_relation(connection: Connection, name: str) -> catalog.CatalogEntry:
    """Return the table or view `name`, or raise PolysemyError with similar names."""
    relations = catalog.list_relations(connection)
    if name.lower() not in relations:
        similar_names = get_close_matches(name.lower(), relations)
        hint = (
            f"Did you mean {format_list(similar_names)}?"
            if similar_names
            else "`polysemy schema` lists them."
        )
        raise PolysemyError(f"There is no table or view `{name}`. {hint}")
    return relations[name.lower()]
