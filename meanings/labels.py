"""Load the shipped, model-labelled senses, meanings and words."""

from pathlib import Path

from polysemy.database.sql import Connection, query_value, quote_literal, read_sql_file
from polysemy.errors import translate_sql_errors
from polysemy.meanings import GENERAL, LABEL_FILES, get_label_path


def stage_label_files(connection: Connection, directory: Path | None = None) -> None:
    """Read the label files of `directory` into the temporary tables of label_files.sql."""
    connection.execute(read_sql_file("meanings/label_files"))
    for name in LABEL_FILES:
        path = quote_literal(get_label_path(name, directory))
        connection.execute(
            f"copy labelled_{name} from {path} "
            "(header, delimiter '\t', quote '', escape '', auto_detect false)"
        )
    connection.execute(read_sql_file("meanings/label_trees"))


def store_labels(connection: Connection) -> None:
    """Fill the label tables, and divide the counts `general` by the labelled shares.

    `senses` and `sense_counts` must be filled. Only a wordnet that derives from Princeton's has
    `general`. In any other, an equal sense key would be a coincidence, so it gets no labels.
    """
    query = "select count(*) from lexicon.main.sense_counts where source = $source"
    if not query_value(connection, query, source=GENERAL):
        return
    stage_label_files(connection)
    with translate_sql_errors():
        connection.execute(read_sql_file("meanings/store_labels"))
