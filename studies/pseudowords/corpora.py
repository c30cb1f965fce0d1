"""Read MeSH and a collection of abstracts, the paper's own kind of data."""

import json
from pathlib import Path

import polars as pl

from polysemy.errors import PolysemyError
from polysemy.studies.pseudowords.abbreviations import find_definitions
from polysemy.studies.shared.text_files import read_text
from polysemy.tabular.read import read_sheet

NAME_HEADINGS = ("mesh_name", "name", "term", "heading")
TREE_NUMBER_HEADINGS = ("mesh_tree_number", "tree_number", "tree", "code")


def read_mesh(path: Path) -> pl.DataFrame:
    """Return the `name` and `tree_number` of each row of the MeSH table at `path`."""
    sheet = read_sheet(path, NAME_HEADINGS + TREE_NUMBER_HEADINGS)
    name_column, number_column = (
        sheet.find_column(NAME_HEADINGS),
        sheet.find_column(TREE_NUMBER_HEADINGS),
    )
    if name_column is None or number_column is None:
        raise PolysemyError(
            f"{path} needs the columns name and tree_number. It has {sheet.format_column_names()}."
        )
    cells = sheet.frame.select(name=name_column, tree_number=number_column).cast(pl.String)
    return cells.select(pl.all().str.strip_chars()).drop_nulls()


def read_texts(path: Path) -> pl.DataFrame:
    """Return the `document_id` and `text` of each line of the file at `path`.

    A line is plain text, or a JSON object with `title`, `abstract` or `text` and an optional `id`.
    """
    texts_by_id: dict[str, str] = {}
    for line_number, line in enumerate(read_text(path).split("\n"), 1):
        try:
            record = json.loads(line) if line.lstrip().startswith("{") else {"text": line}
        except (ValueError, RecursionError) as error:
            raise PolysemyError(f"{path}, line {line_number}: invalid JSON.") from error
        text = "\n".join(str(record.get(key) or "") for key in ("title", "abstract", "text"))
        document_id = str(record.get("id", line_number))
        if document_id in texts_by_id:
            raise PolysemyError(f"{path}, line {line_number}: duplicate id {document_id}.")
        if text.strip():
            texts_by_id[document_id] = text
    if not texts_by_id:
        raise PolysemyError(f"{path} has no text.")
    return pl.DataFrame({"document_id": [*texts_by_id], "text": [*texts_by_id.values()]})


def extract_definitions(documents: pl.DataFrame) -> pl.DataFrame:
    """Return one row per abbreviation that a text in `documents` defines."""
    rows = [
        (document_id, *definition)
        for document_id, text in documents.rows()
        for definition in find_definitions(text)
    ]
    schema = {"document_id": str, "short": str, "long": str, "ends_at": int}
    return pl.DataFrame(rows, schema, orient="row")
