"""Read and validate a table of sense keys and labels."""

import polars as pl

from polysemy.database.frames import as_duckdb_source, as_frame
from polysemy.database.sql import Connection
from polysemy.errors import PolysemyError
from polysemy.formatting import format_list
from polysemy.lexicon.identifiers import find_sense
from polysemy.tabular.inputs import Table, as_sheet
from polysemy.tabular.read import Layout, Sheet
from polysemy.tabular.words import is_text_column

HEADINGS = ("sense_key", "label")
# R and spreadsheets write these for a blank cell. Case matters: `na` and `none` can be labels.
MISSING_VALUES = ("", "NA", "#N/A")
SENSES_QUERY = "select sense_key, lemma, synset_id from senses where sense_key in (from sense_keys)"


def read_labels(connection: Connection, source: Table, layout: Layout) -> pl.DataFrame:
    """Return `lemma`, `synset_id`, `label` and `line` for each sense that `source` labels.

    Raises PolysemyError for a missing or unknown sense key, and for a sense with two labels.
    """
    sheet = as_sheet(source, HEADINGS, layout)
    rows = pl.DataFrame(
        {heading: _read_column(sheet, heading) for heading in HEADINGS}
        | {"line": sheet.line_numbers}
    ).drop_nulls("label")
    # Concatenated files repeat their header.
    rows = rows.filter(pl.col("sense_key").ne_missing("sense_key"))
    labels = _resolve_senses(connection, rows, sheet.name)
    sense = "lemma", "synset_id"
    conflicts = labels.filter(pl.col("label").str.to_lowercase().n_unique().over(sense) > 1)
    if len(conflicts):
        first_conflict = conflicts.join(conflicts.head(1), sense, "semi", maintain_order="left")
        descriptions = (
            f"`{row['label']}` in line {row['line']}" for row in first_conflict.to_dicts()
        )
        raise PolysemyError(
            f"Nothing was changed: {sheet.name} gives the sense {conflicts['sense_key'][0]} "
            f"several labels: {format_list(descriptions)}. Keep one."
        )
    return labels.unique(sense, keep="first", maintain_order=True).drop("sense_key")


def _read_column(sheet: Sheet, heading: str) -> pl.Series:
    """Return the column as NFC text with normalized whitespace. Blank cells are null."""
    cells = sheet.frame[sheet.require_column(heading)]
    if not is_text_column(cells):
        raise PolysemyError(
            f"{sheet.name}: the column `{heading}` must be text, not {cells.dtype}."
        )
    if cells.dtype.is_float():
        cells = cells.fill_nan(None)
    text = cells.cast(pl.String).str.normalize("NFC").str.replace_all("[\u200b\ufeff]", "")
    return text.str.replace_all(r"\s+", " ").str.strip_chars().replace(MISSING_VALUES, None)


def _resolve_senses(connection: Connection, rows: pl.DataFrame, source_name: str) -> pl.DataFrame:
    """Return `rows` with the `lemma` and `synset_id` of each `sense_key`."""
    connection.register("sense_keys", as_duckdb_source(rows.select("sense_key")))
    senses = as_frame(connection.sql(SENSES_QUERY))
    unmatched_rows = rows.join(senses, "sense_key", "anti", maintain_order="left")
    variants = []
    for sense_key, label, line in unmatched_rows.iter_rows():
        if sense_key is None:
            raise PolysemyError(
                f"Nothing was changed: {source_name}, line {line} has the label `{label}` and no "
                "sense_key. Add the key, or delete the line."
            )
        sense = find_sense(connection, sense_key) if "%" in sense_key else None
        if sense is None:
            raise PolysemyError(
                f"Nothing was changed: {source_name}, line {line}: this wordnet has no sense key "
                f"`{sense_key}`. `polysemy word WORD --output FILE` writes the keys of a word."
            )
        variants.append(sense | {"sense_key": sense_key})
    senses = pl.concat([senses, pl.DataFrame(variants, senses.schema)]).unique()
    return rows.join(senses, "sense_key", maintain_order="left")
