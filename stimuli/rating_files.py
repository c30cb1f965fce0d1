"""Read and validate tables of ratings."""

from collections.abc import Sequence
from dataclasses import replace

import polars as pl

from polysemy.errors import PolysemyError
from polysemy.tabular.grid import MISSING_VALUES
from polysemy.tabular.inputs import Table, as_sheet
from polysemy.tabular.numbers import parse_numbers
from polysemy.tabular.read import Layout, Sheet
from polysemy.tabular.words import is_text_column

# The accepted headings of each column, in order of preference.
HEADINGS = {
    "participant": ("participant", "participant_id", "subject", "subject_id", "rater"),
    "word": ("lemma", "word"),
    "label": ("label", "meaning"),
    "rating": ("rating", "mean_rating", "mean", "share"),
    "n_raters": ("n_raters", "raters", "n_participants", "n"),
}
REQUIRED_COLUMNS = ("word", "label", "rating")
MAX_RATER_COUNT = 10**9


def read_ratings(sources: Sequence[Table], layout: Layout) -> pl.DataFrame:
    """Return the columns of HEADINGS, and each row's `location` for error messages.

    `participant` is null in aggregated means, and `n_raters` is null in all other rows.
    """
    if not sources:
        raise PolysemyError("Give a table of ratings.")
    headings = [heading for synonyms in HEADINGS.values() for heading in synonyms]
    tables = []
    for number, source in enumerate(sources, 1):
        sheet = as_sheet(source, headings, layout)
        if len(sources) > 1 and sheet.name == "the table":
            sheet = replace(sheet, name=f"table {number}")
        tables.append(_parse_sheet(sheet, is_only_sheet=len(sources) == 1))
    rows = pl.concat(tables)
    if rows["participant"].count():
        reject_rows(
            rows.filter(pl.col("participant").is_null()),
            "aggregated means cannot be combined with participants' ratings. Store them apart.",
        )
    if not rows["rating"].count():
        raise PolysemyError("Nothing was stored: no row has a rating. Fill in the column `rating`.")
    return rows


def reject_rows(invalid_rows: pl.DataFrame, message: str) -> None:
    """Raise PolysemyError for the first of `invalid_rows`, whose columns fill in `message`."""
    if len(invalid_rows):
        row = invalid_rows.row(0, named=True)
        total = f" {len(invalid_rows):,} rows have this error." if len(invalid_rows) > 1 else ""
        raise PolysemyError(
            f"Nothing was stored: {row['location']}: {message.format_map(row)}{total}"
        )


def normalize_text(text: pl.Expr) -> pl.Expr:
    """Return `text` as NFKC strings with normalized whitespace. Blank cells become null."""
    normalized = text.cast(pl.String).str.normalize("NFKC").str.replace_all("[\u200b\ufeff]", "")
    return normalized.str.replace_all(r"\s+", " ").str.strip_chars().replace("", None)


def _parse_sheet(sheet: Sheet, *, is_only_sheet: bool) -> pl.DataFrame:
    columns = _find_columns(sheet)
    rows = sheet.frame.select(
        **{
            name: normalize_text(pl.lit(sheet.frame[columns[name]] if name in columns else None))
            for name in HEADINGS
        },
        line=sheet.line_numbers,
        location=pl.format("{}, row {}", pl.lit(sheet.name), pl.lit(sheet.line_numbers)),
    )
    # Concatenated files repeat their header.
    is_header = pl.col("rating").str.to_lowercase().is_in(HEADINGS["rating"]).fill_null(False)
    rows = rows.filter(~is_header)
    rows = rows.with_columns(_parse_number_column(sheet, rows, "rating"))
    rows = rows.filter(pl.col("word").is_not_null() | pl.col("rating").is_not_null())
    reject_rows(rows.filter(pl.col("word").is_null()), "the rating has no lemma. Fill it in.")
    reject_rows(
        rows.filter(pl.col("rating") < 0),
        "the rating {rating:g} is negative. Use a scale on which 0 means never, and leave a "
        "missing rating blank.",
    )
    if "participant" not in columns and (is_only_sheet or "n_raters" in columns):
        rater_counts = _parse_number_column(sheet, rows, "n_raters")
        reject_rows(
            rows.filter(
                pl.col("rating").is_not_null(),
                (rater_counts % 1 != 0) | ~rater_counts.is_between(1, MAX_RATER_COUNT),
            ),
            "the number of raters must be a positive integer, not {n_raters}.",
        )
        return rows.with_columns(rater_counts.cast(pl.Int32, strict=False))
    participant = pl.col("participant").replace(["NA", "NaN"], None)
    reject_rows(
        rows.filter(participant.is_null(), participant.count() > 0, pl.col("rating").is_not_null()),
        "`participant` is blank, unlike in other rows. Fill it in on every row.",
    )
    return rows.with_columns(participant.fill_null(sheet.name), n_raters=pl.lit(None, pl.Int32))


def _find_columns(sheet: Sheet) -> dict[str, str]:
    """Return the column of `sheet` for each key of HEADINGS that it has."""
    columns = {}
    for name, headings in HEADINGS.items():
        if column := sheet.find_column(headings):
            if not is_text_column(sheet.frame[column]):
                raise PolysemyError(f"{sheet.name}: `{column}` must contain text or numbers.")
            columns[name] = column
        elif name in REQUIRED_COLUMNS:
            sheet.require_column(headings[0])
    return columns


def _parse_number_column(sheet: Sheet, rows: pl.DataFrame, name: str) -> pl.Series:
    """Return the column `name` of `rows` as finite floats, with null for a missing value."""
    cells = rows[name].str.to_lowercase().replace(MISSING_VALUES, None)
    # Cells of a frame or a workbook were numbers, so their decimal mark is a point.
    is_typed = cells.count() and sheet.frame[_find_columns(sheet)[name]].dtype.is_numeric()
    if not is_typed:
        text = cells.str.strip_suffix("%").str.strip_chars().to_frame()
        cells = parse_numbers(replace(sheet, frame=text, line_numbers=rows["line"]))[name]
    numbers = cells.cast(pl.Float64, strict=False)
    invalid_rows = rows.with_columns(cell=name).filter(
        cells.is_not_null() & ~numbers.is_finite().fill_null(False)
    )
    # One invalid cell leaves decimal commas unparsed, so report those last.
    reject_rows(
        invalid_rows.sort(pl.col("cell").str.contains(r"^\d+,\d+$"), maintain_order=True),
        f"`{name}` must be a number, with one decimal mark throughout, not `{{cell}}`.",
    )
    return numbers
