"""`word`, `sql` and `schema`, and the output that all commands share."""

import importlib.metadata
import json
import os
import re
import subprocess
from itertools import chain

import openpyxl
import polars as pl
import pytest
from helpers import PROGRAM, execute_sql, query_scalar, run_command, run_csv
from typer.main import get_command

from polysemy.cli import build_app


def test_word(real_database):
    assert "π = 10/15 = 0.67" in run_command("word", "bank", "--db", real_database).stdout
    output = run_command("word", "Bank", "ice cream", "--all", "--db", real_database).stdout
    assert "grs  social group: n2\n" in output and "act art    750    2  polysemous" in output
    assert output.index("a financial institution") < output.index("π = 10/15 = 0.67")
    assert "ice cream: one meaning, with a single sense" in output and "No π" in output


def test_word_of_another_part_of_speech(tiny_database):
    output = run_command("word", "stretch", "--db", tiny_database).stdout
    assert "v1   something invented" in output and "No π: it is a measure of nouns" in output


@pytest.mark.parametrize(
    ("word", "message"),
    [
        ("carne", "Did you mean `crane`?"),
        ("stretck", "Did you mean `stretch`?"),
        ("'; drop table senses; --", "is not in this wordnet"),
    ],
)
def test_unknown_word_is_an_error(tiny_database, word, message):
    assert message in run_command("word", word, "--db", tiny_database, ok=False).stderr


@pytest.mark.slow
def test_plural_that_is_also_a_name(real_database):
    assert "plural of `bank`" in run_command("word", "banks", "--db", real_database).stdout


def test_invalid_settings_suggest_reset(db):
    execute_sql(db, "update settings set cutoff = null")
    assert "--reset" in run_command("word", "lamb", "--db", db, ok=False).stderr


@pytest.mark.slow
def test_word_as_rows(tiny_database):
    rows = run_csv("word", "hen", "crane", env={"POLYSEMY_DB": tiny_database})
    assert [(row["lemma"], row["basic_type"], row["pi"]) for row in rows] == [
        ("hen", "anm", "1.0"),
        ("hen", "fod", "1.0"),
        ("crane", "anm", "0.0"),
        ("crane", "art", "0.0"),
        ("crane", "", "0.0"),
    ]


def test_sql_from_an_argument_a_file_or_standard_input(db, tmp_path):
    sql = "select cutoff from settings;"
    (tmp_path / "q.sql").write_text(sql, encoding="utf-16")
    for rows in (
        run_csv("sql", sql, "--db", db),
        run_csv("sql", "q.sql", "--db", db),
        run_csv("sql", "--db", db, input=sql),
    ):
        assert rows == [{"cutoff": "1"}]


def test_sql_write_is_explicit_and_atomic(db):
    update = "update settings set cutoff = 2"
    assert "--write" in run_command("sql", update, "--db", db, ok=False).stderr
    assert (
        "nonesuch"
        in run_command("sql", "--write", f"{update}; from nonesuch", "--db", db, ok=False).stderr
    )
    assert query_scalar(db, "select cutoff from settings") == 1
    assert (
        run_command("sql", "--write", f"{update}; create view v as select 1", "--db", db).stdout
        == ""
    )
    assert query_scalar(db, "select cutoff from settings") == 2


def test_formats(db, tmp_path):
    sql = "select '=1+1' as a, 1.5::double as b, null as c, ['x', 'y'] as d, now() as e"
    assert json.loads(run_command("sql", sql, "--db", db, "--format", "json").stdout)[0]["d"] == [
        "x",
        "y",
    ]
    assert run_command("sql", sql, "--db", db, "--format", "tsv").stdout.startswith(
        "a\tb\tc\td\te\n=1+1\t1.5\t\t"
    )
    assert (
        run_command("sql", sql, "--db", db)
        .stdout.splitlines()[2]
        .startswith("=1+1  1.5     x, y  20")
    )
    run_command("sql", sql, "--db", db, "--output", "out.parquet")
    assert pl.read_parquet(tmp_path / "out.parquet")["b"].to_list() == [1.5]
    run_command("sql", sql, "--db", db, "--output", "out.xlsx")
    a, b, *_ = openpyxl.load_workbook(tmp_path / "out.xlsx").active[2]
    assert [(a.value, a.data_type), (b.value, b.data_type)] == [("=1+1", "s"), (1.5, "n")]


def test_output_is_atomic_and_never_overwrites_the_database(db, tmp_path):
    assert (
        "is a database"
        in run_command("sql", "select 1", "--db", db, "-o", db, "--format", "csv", ok=False).stderr
    )
    (tmp_path / "out.csv").write_text("kept")
    run_command("sql", "select error('no') from senses", "--db", db, "-o", "out.csv", ok=False)
    assert (tmp_path / "out.csv").read_text() == "kept"


def test_schema(db):
    execute_sql(db, "create table mine (n integer)")
    assert {"polysemy_index", "mine"} <= {row["name"] for row in run_csv("schema", "--db", db)}
    assert run_csv("schema", "Anchors", "--db", db)[1]["description"].startswith("A sense")
    assert "Did you mean senses" in run_command("schema", "sense", "--db", db, ok=False).stderr


@pytest.mark.slow
def test_closed_pipe_prints_no_error(db):
    pipeline = f"{PROGRAM} sql 'from range(200000)' --db {db} --format csv | head -1"
    result = subprocess.run(pipeline, shell=True, capture_output=True, text=True)
    assert (result.stdout, result.stderr) == ("range\n", "")


@pytest.mark.slow
def test_non_utf_8_terminal(db):
    latin1_options = {"env": {"PYTHONIOENCODING": "latin1"}, "encoding": "latin1"}
    assert "? = 1/3" in run_command("word", "lamb", "--db", db, **latin1_options).stdout
    assert "not UTF-8" in run_command("sql", "select 'caf\udce9'", "--db", db, ok=False).stderr


@pytest.mark.slow
def test_experiments_log_that_names_are_excluded(db):
    run_command("sql", "--write", "update settings set include_names = false", "--db", db)
    assert "include_names is false" in run_command("discourse", "--db", db).stderr


def test_help_lists_each_command_in_one_group():
    sections = [section.splitlines() for section in run_command("--help").stdout.split("\n\n")[3:]]
    names_by_group = {
        title: re.findall(r"^  (\S+)", "\n".join(lines), re.M) for title, *lines in sections
    }
    assert [*names_by_group] == ["Everyday use:", "The database:", "The paper:", "Maintainers:"]
    assert names_by_group["Everyday use:"] == [
        "serve",
        "word",
        "score",
        "match",
        "ratings",
        "tag",
        "relate",
        "compare",
        "patterns",
        "override",
    ]
    assert "study" in names_by_group["The paper:"] and "fit" in names_by_group["Maintainers:"]
    assert sorted(chain(*names_by_group.values())) == sorted(get_command(build_app()).commands)


def test_printing_a_query_imports_no_heavy_library(db):
    result = run_command("sql", "select 1", "--db", db, env={"PYTHONPROFILEIMPORTTIME": 1})
    modules = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "duckdb" in modules and not modules & {"filelock", "polars", "rich"}


def test_version():
    assert run_command("--version").stdout == f"polysemy {importlib.metadata.version('polysemy')}\n"


@pytest.mark.slow
def test_xlsx_export_names_oversized_relation(db):
    run_command("sql", "--write", "create view long as from range(2000000)", "--db", db)
    assert (
        "more in long"
        in run_command("export", "out", "--format", "xlsx", "--db", db, ok=False).stderr
    )
    assert not os.path.exists("out")
