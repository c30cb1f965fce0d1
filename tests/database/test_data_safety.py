"""No command loses a change, or overwrites a file that it did not create."""

import subprocess
from pathlib import Path

import pytest
from helpers import PROGRAM, execute_sql, query_database, query_scalar, run_command, run_csv

from polysemy.pipeline.build import build_database


def run_in_shell(command, db):
    return subprocess.run(
        f"{PROGRAM} {command.format(db=f'--db {db}')}", shell=True, text=True, capture_output=True
    )


@pytest.mark.slow
def test_write_is_committed_despite_closed_pipe(db):
    result = run_in_shell(
        "sql --write {db} 'create table t as from range(200000); from t' | head -1", db
    )
    assert (
        result.stdout.split() == ["range"] and query_scalar(db, "select count(*) from t") == 200_000
    )


@pytest.mark.slow
def test_command_finishes_despite_closed_pipe(db):
    execute_sql(db, "create view a as select 1; create view b as from a; drop view a")
    run_in_shell("build {db} --cutoff 3 2>&1 | true", db)
    assert query_scalar(db, "select cutoff from settings") == 3
    run_in_shell("export out senses anchors settings {db} | true", db)
    assert len(list(Path("out").glob("*.parquet"))) == 3


def test_output_failure_rolls_back_the_write(db):
    sql = "create table t as select repeat('a', 40000); from t"
    run_command("sql", "--write", sql, "-o", "t.xlsx", "--db", db, ok=False)
    assert "t" not in {row["name"] for row in run_csv("schema", "--db", db)}


@pytest.mark.parametrize(
    ("sql", "message"),
    [
        ("create or replace table metadata as select 1 as mine", "`metadata`"),
        ("create or replace table metadata as from metadata", "`metadata`"),
        ("delete from metadata where key = 'format_version'", "`metadata`"),
        ("alter table metadata rename to old", "`metadata`"),
        ("drop table product_objects", "`product_objects`"),
        ("update settings set include_names = null", "one row"),
        ("update settings set link_threshold = 7", "from 0 to 1"),
        ("update settings set cutoff = -1", "cutoff from 0"),
        ("insert into settings from settings", "one row"),
        ("delete from settings", "one row"),
        ("drop table settings", "one row"),
        ("alter table settings add column mine integer", "must stay a table"),
        ("update settings set frequency_source = 'none'", "It has: semcor, wordnet"),
        ("update settings set frequency_source = null", "must be a source"),
        ("begin; create table t as select 1", "no `commit`"),
    ],
)
@pytest.mark.slow_after(3)
def test_invalid_write_is_rejected(db, sql, message):
    original_bytes = db.read_bytes()
    result = run_command("sql", "--write", f"{sql}; select 1", "--db", db, ok=False)
    assert "Nothing was changed" in result.stderr and message in result.stderr
    assert db.read_bytes() == original_bytes and not result.stdout


@pytest.mark.slow
def test_invalid_settings_can_be_repaired(db):
    execute_sql(db, "update settings set include_names = null")
    assert "cannot be trusted" in run_command("sql", "from polysemy_index", "--db", db).stderr
    run_command(
        "sql", "--write", "begin; update settings set include_names = true; commit", "--db", db
    )
    assert run_command("sql", "from polysemy_index", "--db", db).stderr == ""


@pytest.mark.parametrize("source", ["'in.csv'", "'i*.csv'", "read_csv('./' || 'in.csv')", "mine"])
def test_query_never_overwrites_its_input(db, source):
    Path("in.csv").write_text("n\n1\n2\n")
    execute_sql(db, f"create view mine as from '{Path('in.csv').resolve()}'")
    result = run_command("sql", f"from {source} limit 1", "-o", "in.csv", "--db", db, ok=False)
    assert "is an input" in result.stderr and Path("in.csv").read_text() == "n\n1\n2\n"


def test_query_overwrites_earlier_output(db):
    for n in (1, 2):
        run_command("sql", f"select {n} as n, 'out.csv' as file", "-o", "out.csv", "--db", db)
    assert Path("out.csv").read_text() == "n,file\n2,out.csv\n"


def test_export_overwrites_only_its_own_files(db):
    command = "export", ".", "settings", "anchors", "--format", "csv", "--db", db
    Path("anchors.csv").write_text("mine")
    assert "anchors.csv" in run_command(*command, ok=False).stderr
    assert Path("anchors.csv").read_text() == "mine" and not Path("settings.csv").exists()
    run_command(*command, "--replace")
    execute_sql(db, "update settings set cutoff = 9")
    run_command(*command)
    assert "\n9," in Path("settings.csv").read_text()
    Path("settings.csv").write_text("edited")
    assert "settings.csv" in run_command(*command, ok=False).stderr


@pytest.mark.slow
def test_export_includes_user_schemas(db):
    execute_sql(db, 'create schema "my extra"; create table "my extra".senses as select 7 as n')
    run_command("export", "all", "--format", "csv", "--db", db)
    run_command("export", "one", "my extra.senses", "--format", "csv", "--db", db)
    assert {Path(directory, "my extra.senses.csv").read_text() for directory in ("all", "one")} == {
        "n\n7\n"
    }
    assert Path("all/senses.csv").read_text().startswith("sense_key")


@pytest.mark.slow
def test_export_disambiguates_colliding_names(db):
    execute_sql(db, 'create schema s; create table s.t as select 1; create table "s.t" as select 2')
    run_command("export", "all", "--format", "csv", "--db", db)
    assert [Path("all", f"{name}.csv").read_text()[-2] for name in ("s.t", "main.s.t")] == [*"12"]


@pytest.mark.slow
def test_rebuild_keeps_index_comments(db):
    execute_sql(
        db, "create index \"by lemma\" on senses (lemma); comment on index \"by lemma\" is 'it''s'"
    )
    build_database(db)
    assert query_database(db, "select index_name, comment from duckdb_indexes()") == [
        ("by lemma", "it's")
    ]


@pytest.mark.slow
def test_dangling_anchor_is_rejected(db):
    insert = "insert into anchors (basic_type, sense_key) values ('fod', '{}')"
    message = run_command("sql", "--write", insert.format("no%1"), "--db", db, ok=False).stderr
    assert "anchor no%1" in message and query_scalar(db, "select count(*) from anchors") == 6
    # A dangling anchor that another client wrote does not block other changes.
    execute_sql(db, insert.format("no%1"))
    run_command("sql", "--write", insert.format("root%1:13:00::"), "--db", db)


@pytest.mark.parametrize(
    ("sql", "table"),
    [
        ("insert into senses from senses limit 1", "senses"),
        ("update lexicon.main.\"SYNSETS\" set definition = 'mine'", "synsets"),
        ("update settings set cutoff = 3; delete from sources", "sources"),
        ("truncate tokens", "tokens"),
        ("drop table paper_words", "paper_words"),
        ("alter table senses add column mine integer", "senses"),
        ("comment on column senses.lemma is 'mine'", "senses"),
        ("create or replace table loaded_anchors as select 1", "loaded_anchors"),
        ("update sense_counts set n = n + 1", "sense_counts"),
        ("insert into sense_counts values ('corpus', 'a', 1)", "sense_counts"),
        ("alter table sense_counts drop column source", "sense_counts"),
    ],
)
@pytest.mark.slow_after(2)
def test_edit_to_a_reloaded_table_is_refused(db, sql, table):
    original_bytes = db.read_bytes()
    message = run_command("sql", "--write", sql, "--db", db, ok=False).stderr
    assert f"reloads `{table}`" in message and "`settings`, `anchors`, `basic_types`" in message
    assert db.read_bytes() == original_bytes


@pytest.mark.slow
def test_permitted_edits_survive_a_rebuild(db):
    sql = """
        insert into sense_counts select 'mine', sense_key, 2 from senses;
        update basic_types set name = 'beast' where basic_type = 'anm';
        create table mine as from senses; delete from mine where lemma != 'lamb';
        create index by_lemma on senses (lemma)
    """
    run_command("sql", "--write", sql, "--db", db)
    build_database(db)
    assert query_database(db, "select distinct n from sense_counts where source = 'mine'") == [(2,)]
    assert query_scalar(db, "select name from basic_types where basic_type = 'anm'") == "beast"
    assert query_database(db, "select distinct lemma from mine") == [("lamb",)]


@pytest.mark.slow
def test_table_altered_by_another_client_can_be_renamed(db):
    execute_sql(db, "alter table paper_words add column mine integer")
    run_command("sql", "--write", "alter table paper_words rename to my_paper_words", "--db", db)
    build_database(db)
    assert query_database(db, "select distinct mine from my_paper_words") == [(None,)]


@pytest.mark.parametrize("lemma", ["lamb", "crane", "unlisted"])
@pytest.mark.slow_after(1)
def test_word_shows_a_sense_inserted_by_another_client(db, lemma):
    execute_sql(
        db,
        f"insert into senses select * replace ('{lemma}' as lemma, '{lemma}%1:06:09::' as "
        "sense_key, 9 as sense_number) from senses where lemma = 'tool'",
    )
    output = run_command("word", lemma, "--db", db).stdout
    assert "n9" in output and "different species" not in output


@pytest.mark.parametrize(
    ("source", "exported_name"),
    [
        ("'out/mine.csv'", "mine"),
        ("'out/settings.csv'", "settings"),
        ("read_csv('out/*.csv', files_to_sniff = 1)", "settings"),
        ("read_text('out/mine.csv')", "mine"),
    ],
)
@pytest.mark.slow_after(1)
def test_export_never_replaces_a_file_that_a_view_reads(db, source, exported_name):
    Path("out").mkdir()
    for name in ("a", "mine", "settings"):
        Path("out", f"{name}.csv").write_text("n\n1\n2\n")
    execute_sql(db, f"create view mine as from {source}")
    command = "export", "out", "anchors", exported_name, "--format", "csv", "--replace", "--db", db
    assert "input of your view `mine`" in run_command(*command, ok=False).stderr
    assert [path.read_text() for path in Path("out").iterdir()] == ["n\n1\n2\n"] * 3
