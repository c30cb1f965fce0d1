"""The Python functions with a caller's open DuckDB connection."""

import subprocess
import sys
from pathlib import Path

import duckdb
import pytest
from helpers import query_scalar

import polysemy
from polysemy import PolysemyError
from polysemy.database import connection as connection_module

STORED_ROW_COUNT = "select count(*) from sense_counts where source = 'mine'"
CONNECTION_STATE = """
    select table_name from duckdb_tables() union all select view_name from duckdb_views()
    union all select function_name from duckdb_functions() where not internal
    union all select name from duckdb_variables()
    union all select name || value from duckdb_settings() order by all
"""


def call_all_functions(db):
    return [
        polysemy.word(["Crane", "hens"], db=db).senses,
        polysemy.score(["lambs", "Sea-Trout"], lemmatize=True, no_names=True, db=db),
        polysemy.patterns("animal", "food", db=db),
        polysemy.tag("The hen ran.", db=db),
        polysemy.match(["hen", "cod", "lamb"], items="hen", on="n_senses", db=db).rows,
    ]


def attach_database(path):
    return duckdb.connect().execute(f"""attach '{path}' as "it's mine" """)


@pytest.mark.parametrize(
    "connect",
    [
        duckdb.connect,
        polysemy.connect,
        attach_database,
        lambda path: duckdb.connect(path, read_only=True),
    ],
)
@pytest.mark.slow
def test_connection_gives_same_results_and_is_unchanged(db, connect):
    expected, file_before = call_all_functions(db), db.read_bytes()
    with connect(db) as connection:
        connection.execute("create temp table lookup_results as select 42")
        state_before = connection.sql(CONNECTION_STATE).fetchall()
        connection.execute("from lookup_results")
        results = call_all_functions(connection)
        assert connection.fetchall() == [(42,)]
        assert connection.sql(CONNECTION_STATE).fetchall() == state_before
    assert [frame.rows() for frame in results] == [frame.rows() for frame in expected]
    assert db.read_bytes() == file_before


def test_word_result_outlives_connection(db):
    with duckdb.connect(db) as connection:
        result = polysemy.word("lamb", db=connection)
    assert len(result.senses) == 3


@pytest.mark.slow
def test_path_works_beside_open_writer_and_sees_its_commits(db):
    expected = [frame.rows() for frame in call_all_functions(db)]
    with duckdb.connect(db) as connection:
        assert [frame.rows() for frame in call_all_functions(db)] == expected
        assert polysemy.score("crane", db=db)["pi"].item() == 0
        connection.execute("update settings set cutoff = 9")
        assert polysemy.score("crane", db=db)["pi"].item() == 1


@pytest.mark.slow
@pytest.mark.parametrize("pass_connection", [True, False])
def test_store_beside_open_writer_keeps_its_writes_and_lock(db, pass_connection):
    (db.parent / "story.txt").write_text("The hen ran.")
    with duckdb.connect(db) as connection:
        polysemy.tag(db.parent, store="mine", db=connection if pass_connection else db)
        code = "import duckdb, sys; duckdb.connect(sys.argv[1])"
        other = subprocess.run([sys.executable, "-c", code, db], capture_output=True, text=True)
        assert "Could not set lock" in other.stderr
        connection.execute("create table later as select 42")
    assert query_scalar(db, STORED_ROW_COUNT) > 0 and query_scalar(db, "from later") == 42


def test_errors_name_the_open_connection(db):
    with duckdb.connect(db, config={"threads": 1}) as connection:
        for call in (polysemy.connect, polysemy.build, lambda db: polysemy.word("hen", db=db)):
            with pytest.raises(PolysemyError, match="another DuckDB connection of this process"):
                call(db)
        with pytest.raises(PolysemyError, match="Close the connection"):
            polysemy.build(connection)
    assert not Path("polysemy.duckdb").exists()
    with polysemy.connect(db) as connection, pytest.raises(PolysemyError, match="read-only"):
        polysemy.tag("The hen ran.", store="mine", db=connection)


def test_unknown_open_error_is_not_reported_as_damage():
    error = duckdb.IOException("IO Error: Cannot open file: Too many open files")
    message = str(connection_module._translate_open_error(error, Path("a.duckdb")))
    assert "Too many open files" in message and "damaged" not in message
