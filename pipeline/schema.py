"""Drop, create and record the product's tables and views, without touching the user's."""

import re
from collections.abc import Collection, Iterable

import duckdb

from polysemy.database.catalog import CatalogEntry, list_product_objects, list_relations
from polysemy.database.sql import (
    SQL_DIRECTORY,
    Connection,
    insert_rows,
    query_rows,
    query_value,
    quote_identifier,
    quote_literal,
)
from polysemy.errors import PolysemyError

OVERRIDES_TABLE, OVERRIDES_COLUMNS = "meaning_overrides", ["sense_key", "label"]
EDITABLE_TABLES = (
    "settings",
    "anchors",
    "basic_types",
    OVERRIDES_TABLE,
    "sense_counts",
    "sense_ratings",
    "text_counts",
)
CREATE_PATTERN = re.compile(
    r"^\s*create\s+(?:or\s+replace\s+)?(?:table|view)\s+(?:if\s+not\s+exists\s+)?(\w+)",
    re.I | re.M,
)


def list_product_names(
    script_names: Collection[str] | None = None,
    directories: Iterable[str] = ("2_tables", "3_views"),
) -> list[str]:
    """Return the names of the tables and views that a build creates, in creation order.

    `directories` are subdirectories of sql/. `script_names` selects scripts by their stem.
    """
    return [
        name.lower()
        for directory in directories
        for sql in _read_scripts(directory, script_names).values()
        for name in CREATE_PATTERN.findall(sql)
    ]


def find_built_objects(connection: Connection, present: dict[str, CatalogEntry]) -> dict[str, str]:
    """Return the kind of each object in `present` that is still as the last build defined it."""
    records = list_product_objects(connection) if "product_objects" in present else {}
    return {
        name: present[name].kind
        for name, record in records.items()
        if name in present
        # Replacing an object drops its comment. The rows of an editable table are preserved.
        and (present[name].description == record["description"] or name in EDITABLE_TABLES)
        and (present[name].kind, present[name].column_names) == (record["kind"], record["columns"])
    }


def find_replaceable_objects(connection: Connection) -> dict[str, str]:
    """Return the kind of each object that a rebuild may drop.

    Raises an error if a user's object has a name that the build needs.
    """
    relations = list_relations(connection)
    built_objects = find_built_objects(connection, relations)
    # The overrides stay in place, even if the user created their table.
    overrides = relations.get(OVERRIDES_TABLE)
    if overrides and (overrides.kind, overrides.column_names) == ("table", OVERRIDES_COLUMNS):
        del relations[OVERRIDES_TABLE]
        built_objects.pop(OVERRIDES_TABLE, None)
    for name in list_product_names():
        if name in relations and name not in built_objects:
            raise _build_name_conflict_error(relations[name].kind, name)
    return built_objects


def _build_name_conflict_error(kind: str, name: str) -> PolysemyError:
    return PolysemyError(
        f"You created or altered the {kind} `{name}`, and polysemy needs its name. "
        f"Drop it or, to keep it, rename it: polysemy sql --write "
        f'"alter {kind} {name} rename to my_{name}"'
    )


def add_tables(connection: Connection, script_name: str) -> None:
    """Create and record the tables of one script of sql/2_tables, in a file that predates them.

    Unlike a build, this works on a caller's connection, whatever the alias of the database.
    """
    names = list_product_names([script_name], ["2_tables"])
    for conflict in query_rows(
        connection,
        "select if(table_type = 'VIEW', 'view', 'table') as kind, lower(table_name) as name "
        "from information_schema.tables where table_catalog = current_database() "
        "and table_schema = 'main' and lower(table_name) in $names",
        names=names,
    ):
        raise _build_name_conflict_error(**conflict)
    create_objects(connection, "2_tables", [script_name])
    for name in names:
        description = query_value(
            connection,
            "select comment from duckdb_tables() where database_name = current_database() "
            "and schema_name = 'main' and table_name = $name",
            name=name,
        )
        row = name, "table", description, connection.table(name).columns
        insert_rows(connection, "product_objects", [row])


def drop_objects(connection: Connection, kind_by_name: dict[str, str]) -> list[str]:
    """Drop the objects in `kind_by_name`, and return statements that recreate their indexes."""
    indexes = query_rows(
        connection,
        "select sql, index_name, comment from duckdb_indexes() "
        "where database_name = 'lexicon' and schema_name = 'main' and table_name in $names",
        names=[*kind_by_name, ""],
    )
    for name, kind in reversed(kind_by_name.items()):
        connection.execute(f"drop {kind} if exists {quote_identifier(name)}")
    # New tables can reuse the dropped tables' blocks only after a checkpoint.
    connection.execute("checkpoint lexicon")
    return [index["sql"] for index in indexes] + [
        f"comment on index {quote_identifier(index['index_name'])} "
        f"is {quote_literal(index['comment'])}"
        for index in indexes
        if index["comment"] is not None
    ]


def create_objects(
    connection: Connection, directory: str, script_names: Collection[str] | None = None
) -> None:
    """Run the scripts in sql/`directory`, or only those whose stem is in `script_names`."""
    for path, sql in _read_scripts(directory, script_names).items():
        try:
            connection.execute(sql)
        except duckdb.CatalogException as error:
            raise PolysemyError(
                f"{path}: {str(error).splitlines()[0]} Scripts run in name order, so start this "
                "one's name with two digits that are higher than those of its dependencies."
            ) from error
        except duckdb.ProgrammingError as error:
            raise PolysemyError(f"{path}: {error}") from error


def record_objects(connection: Connection) -> None:
    """Fill `product_objects`, and complete the column comments.

    A column without a comment inherits the comment of the first column with the same name.
    """
    relations = list_relations(connection)
    entries = [relations[name] for name in list_product_names()]
    comment_by_column: dict[str, str] = {}
    for entry in entries:
        for column in entry.columns:
            if column["description"]:
                comment_by_column.setdefault(column["name"], column["description"])
            elif comment := comment_by_column.get(column["name"]):
                target = f"{quote_identifier(entry.name)}.{quote_identifier(column['name'])}"
                connection.execute(f"comment on column {target} is {quote_literal(comment)}")
    rows = [
        (entry.name.lower(), entry.kind, entry.description, entry.column_names) for entry in entries
    ]
    insert_rows(connection, "product_objects", rows)


def _read_scripts(directory: str, script_names: Collection[str] | None) -> dict[str, str]:
    """Return the SQL of each selected script by its relative path, in name order."""
    return {
        f"sql/{directory}/{file.name}": file.read_text(encoding="utf-8")
        for file in sorted((SQL_DIRECTORY / directory).glob("*.sql"))
        if script_names is None or file.stem in script_names
    }
