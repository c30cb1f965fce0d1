"""Run the SQL files of a study."""

from dataclasses import dataclass
from pathlib import Path

import polars as pl

from polysemy.database.sql import Connection, Row, query_rows, read_sql_file


@dataclass(frozen=True)
class SqlRunner:
    """Runs the SQL files in the directory of `module_path`. File names omit `.sql`."""

    connection: Connection
    module_path: str

    def create_tables(self, **frames: pl.DataFrame) -> None:
        """Copy each of `frames` to a temporary table that is named after its keyword."""
        for table, frame in frames.items():
            self.connection.register("source_frame", frame)
            self.connection.execute(f"create or replace temp table {table} as from source_frame")

    def set_variables(self, **values: object) -> None:
        """Set each of `values` as a variable, which SQL reads with getvariable()."""
        for name, value in values.items():
            self.connection.execute(f"set variable {name} = ?", [value])

    def execute_files(self, *names: str) -> None:
        """Execute the files `names` in order."""
        for name in names:
            self.connection.execute(self._read_file(name))

    def query_frame(self, name: str) -> pl.DataFrame:
        """Return the result of the query in the file `name` as a data frame."""
        frame: pl.DataFrame = self.connection.sql(self._read_file(name)).pl()
        return frame

    def query_rows(self, name: str) -> list[Row]:
        """Return the result of the query in the file `name` as one dict per row."""
        return query_rows(self.connection, self._read_file(name))

    def _read_file(self, name: str) -> str:
        return read_sql_file(Path(self.module_path).with_name(name))
