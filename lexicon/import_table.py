"""Store a user's table in the database, with a `lemma` column to join on."""

from pathlib import Path

import polars as pl

from polysemy.database.catalog import list_product_objects, list_relations
from polysemy.database.rewrite import rewrite_database
from polysemy.database.sql import Connection, quote_identifier
from polysemy.errors import Parameter, PolysemyError
from polysemy.morphology.columns import expand_to_rows, resolve_lemmas
from polysemy.pipeline.schema import list_product_names
from polysemy.progress import log_info
from polysemy.tabular.read import deduplicate_names


def import_table(
    database: Path, table: pl.DataFrame, column: str, name: str, *, replace: bool, lemmatize: bool
) -> None:
    """Store `table` as the table `name`, adding the lemma of each word in `column`."""
    with rewrite_database(database) as connection:
        _check_name(connection, name, replace)
        lemma_columns = expand_to_rows(
            table[column], resolve_lemmas(connection, table[column], lemmatize=lemmatize)
        )
        connection.register("imported", _append_lemma_columns(table, lemma_columns))
        target = f"lexicon.main.{quote_identifier(name)}"
        connection.execute(f"create or replace table {target} as from temp.main.imported")


def _check_name(connection: Connection, name: str, replace: bool) -> None:
    if not name.strip():
        raise PolysemyError(t"{Parameter('name')} must not be empty.")
    if name.lower() in {*list_product_names(), *list_product_objects(connection)}:
        raise PolysemyError(
            f"`{name}` is one of polysemy's own tables or views. Choose another name."
        )
    existing = list_relations(connection).get(name.lower())
    if existing and existing.kind == "view":
        raise PolysemyError(f"`{name}` is one of your views. Drop it, or choose another name.")
    if existing and not replace:
        raise PolysemyError(
            t"The table `{name}` already exists. Add {Parameter('replace', True)} to replace it."
        )


def _append_lemma_columns(table: pl.DataFrame, lemma_columns: pl.DataFrame) -> pl.DataFrame:
    """Return `table` followed by `lemma_columns`, which keep their names for joins.

    An input column of the same name is dropped if it is equal, and renamed otherwise.
    """
    for input_name in [name for name in table.columns if name.lower() in lemma_columns.columns]:
        if table[input_name].equals(lemma_columns[input_name.lower()]):
            table = table.drop(input_name)
        else:
            new_name = deduplicate_names([*table.columns, f"{input_name}_original"])[-1]
            table = table.rename({input_name: new_name})
            log_info(f"Your column `{input_name}` is kept as `{new_name}`.")
    return pl.DataFrame([*table, *lemma_columns])
