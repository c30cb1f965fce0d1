"""Write rows for every command: as a table, CSV, TSV or JSON, or to a file as Parquet or xlsx."""

import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING

from polysemy.database.atomic import check_writable, write_atomically
from polysemy.database.connection import connect_in_memory
from polysemy.database.frames import as_duckdb_source, has_primitive_dtypes
from polysemy.database.sql import Relation, quote_identifier, quote_literal
from polysemy.errors import Parameter, PolysemyError
from polysemy.formatting import format_list
from polysemy.tabular.aligned import format_table

if TYPE_CHECKING:
    import polars as pl

# Values of other types, except integers, are cast to varchar.
NATIVE_TYPES = ("boolean", "varchar", "date", "timestamp", "double", "float", "decimal")
JOIN_LIST_SQL = (
    "array_to_string(list_transform({}, lambda item: coalesce(item::varchar, '')), ', ')"
)


class Format(StrEnum):
    table = "table"
    csv = "csv"
    tsv = "tsv"
    json = "json"
    parquet = "parquet"
    xlsx = "xlsx"


SEPARATORS = {Format.csv: ",", Format.tsv: "\t"}
COPY_OPTIONS = {
    **{
        output_format: f"format csv, header, delimiter '{delimiter}'"
        for output_format, delimiter in SEPARATORS.items()
    },
    Format.json: "format json, array",
    Format.parquet: "format parquet",
}


@dataclass(frozen=True)
class Destination:
    """An output format and path. If `path` is None, the output is standard output."""

    format: Format = Format.table
    path: Path | None = None

    @property
    def is_display(self) -> bool:
        """Whether the output is for display, so that a command may print prose instead of rows."""
        return self.format is Format.table and self.path is None


def resolve_destination(
    output_format: Format | None,
    path: Path | None,
    inputs: Iterable[Path | None] = (),
    redirected_format: Format = Format.table,
) -> Destination:
    """Validate the output options before any work is done, and return the Destination.

    `path` must not be one of `inputs`. `redirected_format` is the default format if standard
    output is not a terminal.
    """
    if path is None or str(path) == "-":
        if output_format in (Format.parquet, Format.xlsx):
            raise PolysemyError(
                t"{Parameter('format', output_format)} needs {Parameter('output')}."
            )
        return Destination(
            output_format or (Format.table if sys.stdout.isatty() else redirected_format)
        )
    check_output_path(path, inputs)
    check_writable(path)
    format_by_extension = {f".{member}": member for member in Format} | {".txt": Format.tsv}
    inferred_format = format_by_extension.get(path.suffix.lower())
    # CSV in a file named .xlsx or .parquet would not open, so these extensions override the option.
    output_format = (
        inferred_format
        if inferred_format in (Format.parquet, Format.xlsx)
        else output_format or inferred_format
    )
    if output_format is None:
        extensions = format_list(
            extension for extension in format_by_extension if extension != ".table"
        )
        raise PolysemyError(
            f"Cannot infer the format of {path}. Use one of the extensions {extensions}."
        )
    return Destination(output_format, path)


def check_output_path(output: Path, inputs: Iterable[Path | None]) -> None:
    """Raise PolysemyError if `output` is a DuckDB database or one of `inputs`."""
    if output.is_file():
        with output.open("rb") as stream:
            if stream.read(12)[8:] == b"DUCK":
                raise PolysemyError(f"{output} is a database. Write to another file.")
    for source in filter(None, inputs):
        source = Path("/dev/stdin") if str(source) == "-" and output.is_file() else source
        both_exist = output.exists() and source.exists()
        if output.samefile(source) if both_exist else output.resolve() == source.resolve():
            raise PolysemyError(
                f"{output} is an input or another output of this command. Write to another file."
            )


def write_rows(
    rows: Relation | pl.DataFrame, destination: Destination, *, parse_numeric_strings: bool = False
) -> None:
    """Write `rows` to `destination`.

    With `parse_numeric_strings`, string columns are unparsed input, and xlsx stores numeric ones as
    numbers.
    """
    with stage_rows(rows, destination, parse_numeric_strings=parse_numeric_strings):
        pass


@contextmanager
def stage_rows(
    rows: Relation | pl.DataFrame, destination: Destination, *, parse_numeric_strings: bool = False
) -> Iterator[None]:
    """Write `rows` to a temporary file on entry, and to `destination` unless the block raises."""
    with stage_file(destination.path) as temporary_path:
        _write_file(rows, destination.format, temporary_path, parse_numeric_strings)
        yield


@contextmanager
def stage_file(path: Path | None) -> Iterator[Path]:
    """Yield a temporary path, whose content goes to `path` or stdout unless the block raises."""
    if path and (path.is_file() or path.is_dir() or not path.exists()):
        with write_atomically(path) as temporary_path:
            yield temporary_path
        return
    # Standard output, or a device or pipe, which cannot be replaced.
    with tempfile.TemporaryDirectory() as directory:
        temporary_path = Path(directory, "rows")
        yield temporary_path
        sys.stdout.flush()
        with temporary_path.open("rb") as stream:
            if path:
                path.write_bytes(stream.read())
            else:
                shutil.copyfileobj(stream, sys.stdout.buffer)
                sys.stdout.buffer.flush()


def _write_file(
    rows: Relation | pl.DataFrame, output_format: Format, path: Path, parse_numeric_strings: bool
) -> None:
    numeric_indexes: list[int] = []
    if not isinstance(rows, Relation):
        if output_format in SEPARATORS and has_primitive_dtypes(rows):
            # Three times as fast as DuckDB, which is needed only to write lists and other types.
            rows.write_csv(path, separator=SEPARATORS[output_format], batch_size=8192)
            return
        if parse_numeric_strings and output_format is Format.xlsx:
            from polysemy.tabular.numbers import find_numeric_columns

            numeric_indexes = find_numeric_columns(rows)
        rows = connect_in_memory().from_arrow(as_duckdb_source(rows))
    if output_format is Format.table:
        lines = format_table(rows.columns, _cast_for_output(rows).fetchall())
        with path.open("w", encoding="utf-8") as stream:
            stream.writelines(line + "\n" for line in lines)
    elif output_format is Format.xlsx:
        from polysemy.tabular import xlsx

        # Arrow has no 128-bit integer, which is the type of a sum of integers.
        hugeint_indexes = [
            index
            for index, column_type in enumerate(rows.types)
            if column_type.id.endswith("hugeint")
        ]
        table = _cast_for_output(rows.limit(xlsx.MAX_ROWS + 1), for_xlsx=True).pl()
        xlsx.write_workbook(path, table, [*numeric_indexes, *hugeint_indexes])
    else:
        options = COPY_OPTIONS[output_format]
        rows.query(
            "rows_out", f"copy rows_out to {quote_literal(path)} ({options}, use_tmp_file false)"
        )


def _cast_for_output(rows: Relation, *, for_xlsx: bool = False) -> Relation:
    """Return `rows` with the types that the table or xlsx writer cannot handle cast to varchar."""

    def get_cast_template(column_type: str) -> str:
        if column_type == "list":
            return JOIN_LIST_SQL if for_xlsx else "{}"
        is_integer = column_type.endswith(("int", "integer")) and not (
            for_xlsx and "huge" in column_type
        )
        return "{}" if is_integer or column_type in NATIVE_TYPES else "{}::varchar"

    columns = [
        f"{get_cast_template(column_type.id).format(f'#{number}')} as {quote_identifier(name)}"
        for number, (name, column_type) in enumerate(zip(rows.columns, rows.types, strict=True), 1)
    ]
    return rows.project(", ".join(columns))
