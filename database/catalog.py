"""List the tables and views of the database, and distinguish the product's from the user's."""

from collections import defaultdict
from dataclasses import dataclass

import duckdb

from polysemy.database.connection import ALIAS
from polysemy.database.sql import Connection, Row, query_rows, quote_identifier, read_sql_file


@dataclass(frozen=True)
class CatalogEntry:
    """A table or a view."""

    name: str
    kind: str
    description: str | None
    schema_name: str
    table_name: str
    columns: list[Row]

    @property
    def reference(self) -> str:
        """The fully qualified, quoted name."""
        return ".".join(map(quote_identifier, (ALIAS, self.schema_name, self.table_name)))

    @property
    def column_names(self) -> list[str]:
        return [column["name"] for column in self.columns]


def list_relations(connection: Connection) -> dict[str, CatalogEntry]:
    """Return every table and view, keyed by its lower-case name, since SQL ignores case."""
    columns = defaultdict(list)
    for column in query_rows(connection, read_sql_file("database/columns")):
        columns[column["schema_name"], column["table_name"]].append(column)
    return {
        row["name"].lower(): CatalogEntry(
            **row, columns=columns[row["schema_name"], row["table_name"]]
        )
        for row in query_rows(connection, read_sql_file("database/objects"))
    }


def list_product_objects(connection: Connection) -> dict[str, Row]:
    """Return the tables and views that the last build created, by name, in creation order."""
    return {row["name"]: row for row in query_rows(connection, "from lexicon.main.product_objects")}


def find_broken_views(connection: Connection) -> dict[str, str]:
    """Return an error message for each user view that fails to bind, keyed by its name."""
    errors: dict[str, str] = {}
    product_objects = list_product_objects(connection)
    for row in query_rows(connection, read_sql_file("database/objects")):
        view = CatalogEntry(**row, columns=[])
        if view.kind == "view" and view.name.lower() not in product_objects:
            try:
                connection.sql(f"from {view.reference}")
            except duckdb.Error as error:
                reason = str(error).splitlines()[0]
                errors[view.name] = f"Your view `{view.name}` does not work. {reason}"
    return errors
