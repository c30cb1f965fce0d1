"""A rebuild preserves the user's data, and never overwrites a file or object it did not create."""

import os
import re
import resource
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
import tiny
from helpers import (
    PROGRAM,
    execute_sql,
    mark_slow,
    query_database,
    query_scalar,
    run_command,
    start_lock_holder,
)

import polysemy
from polysemy import PolysemyError
from polysemy.database.rewrite import rewrite_database
from polysemy.pipeline import incremental, options, sources
from polysemy.pipeline.build import build_database

USER_OBJECTS_SQL = """
create table mine (id integer primary key, lemma varchar);
insert into mine values (1, 'lamb');
create table notes (id integer references mine (id));
create view my_pi as select pi from mine join polysemy_index using (lemma);
create macro twice(x) as 2 * x;
create schema extra;
create table extra.senses as select 7 as n;
create index by_lemma on senses (lemma);
"""


def test_user_objects_survive(db):
    execute_sql(db, USER_OBJECTS_SQL)
    build_database(db)
    assert query_database(db, "select twice(pi), n from my_pi, extra.senses") == [(2 / 3, 7)]
    assert query_scalar(db, "select index_name from duckdb_indexes()") == "by_lemma"


@pytest.mark.slow
def test_edits_survive_and_an_option_overrides_only_its_setting(db):
    execute_sql(db, "update settings set cutoff = 3, include_names = false, link_threshold = 0.9")
    execute_sql(db, "delete from anchors where basic_type = 'prd'")
    execute_sql(db, "update basic_types set name = 'beast' where basic_type = 'anm'")
    for _ in range(2):
        output = " ".join(run_command("build", "--db", db).stdout.split())
        assert (
            "N = 3 (your choice)" in output
            and "2 edits of yours" in output
            and "left out" in output
        )
        assert query_database(db, "from settings") == [(3, False, 0.9, "wordnet")]
    build_database(db, options.parse_options(cutoff="2"))
    build_database(db)
    assert query_database(db, "from settings") == [(2, False, 0.9, "wordnet")]
    assert query_scalar(db, "select count(*) from anchors") == 5
    assert query_scalar(db, "select name from basic_types where basic_type = 'anm'") == "beast"
    build_database(db, reset=True)
    assert query_database(
        db, "select cutoff, include_names, (select count(*) from anchors) from settings"
    ) == [(1, True, 6)]


@pytest.mark.slow
def test_edits_merge_with_a_changed_anchors_file_and_follow_the_sense_key(db, tmp_path):
    file = tiny.write_anchors(tmp_path / "anchors.tsv")
    build_database(db, options.parse_options(anchors=str(file)))
    execute_sql(
        db,
        "insert into anchors (basic_type, synset_id) "
        f"values ('too', '{tiny.get_synset_id('tool')}')",
    )
    tiny.write_anchors(file, tiny.ANCHORS | {"roo": "root"})
    build_database(
        db, options.parse_options(wordnet=str(tiny.write_wordnet(tmp_path / "moved", start=500)))
    )
    anchors = dict(query_database(db, "select basic_type, synset_id from anchors"))
    assert anchors["too"] == tiny.get_synset_id("tool", start=500)
    assert anchors["roo"] == tiny.get_synset_id("root", start=500)


@pytest.mark.slow
def test_replaced_anchor_edits_are_saved_in_a_table(db):
    for name, anchors in (("former_anchors_1", "supersenses"), ("former_anchors_2", "corelex")):
        execute_sql(db, f"insert into anchors values ('new', '{tiny.get_sense_key('tool')}', null)")
        anchors = tiny.write_anchors(Path("other.tsv")) if anchors == "corelex" else anchors
        assert name in run_command("build", "--db", db, "--anchors", anchors).stderr
    for name in ("former_anchors_1", "former_anchors_2"):
        assert query_scalar(
            db, f"select sense_key from {name} where basic_type = 'new'"
        ) == tiny.get_sense_key("tool")


def test_query_error_is_not_reported_as_corruption(db):
    for sql in ("select checksum from senses", 'from senses where lemma = "Data Corruption"'):
        assert "damaged" not in run_command("sql", sql, "--db", db, ok=False).stderr


@pytest.mark.slow
def test_tilde_in_database_path_is_expanded(db):
    run_command(
        "sql", "--write", "create table t as select 1", f"--db=~/{db.name}", env={"HOME": db.parent}
    )
    assert query_scalar(db, "from t") == 1


@pytest.mark.slow
def test_missing_stored_source_is_an_error(db, tmp_path):
    file = tiny.write_anchors(tmp_path / "anchors.tsv")
    build_database(db, options.parse_options(anchors="anchors.tsv"))
    file.unlink()
    assert (
        "anchors.tsv, which no longer exists" in run_command("build", "--db", db, ok=False).stderr
    )


@pytest.mark.parametrize(
    ("sql", "name", "kind"),
    [
        ("create or replace view ambiguities as select 1 as mine", "ambiguities", "view"),
        (
            "drop view lemma_types; create table Lemma_Types as select 1 as mine",
            "lemma_types",
            "table",
        ),
        ("alter table senses add column mine integer default 1", "senses", "table"),
    ],
)
@pytest.mark.slow
def test_user_object_with_a_product_name_is_an_error(db, sql, name, kind):
    execute_sql(db, sql)
    with pytest.raises(PolysemyError, match=f"You created or altered the {kind} `{name}`"):
        build_database(db)
    execute_sql(db, f"alter {kind} {name} rename to my_{name}")
    build_database(db)
    assert query_scalar(db, f"select max(mine) from my_{name}") == 1
    assert query_scalar(db, "select pi from polysemy_index where lemma = 'hen'") == 1


def test_unrelated_files_are_not_overwritten(tmp_path):
    (tmp_path / "notes.csv").write_text("word\nbank\n")
    (tmp_path / "empty.duckdb").touch()
    execute_sql(tmp_path / "other.duckdb", "create table t as select 1")
    for file in list(tmp_path.iterdir()):
        before = file.read_bytes()
        assert "not a polysemy database" in run_command("build", "--db", file, ok=False).stderr
        assert file.read_bytes() == before


def test_missing_newer_and_damaged_files(db):
    assert "polysemy build" in run_command("word", "lamb", ok=False).stderr
    execute_sql(db, "update metadata set value = '99' where key = 'format_version'")
    for command in (["build"], ["word", "lamb"]):
        assert "Upgrade polysemy" in run_command(*command, "--db", db, ok=False).stderr
    db.write_bytes(db.read_bytes()[:20_000])
    for command in (["build"], ["word", "lamb"]):
        assert "is damaged" in run_command(*command, "--db", db, ok=False).stderr


def test_rewrite_blocks_concurrent_writers(db):
    code = "import duckdb, sys; duckdb.connect(sys.argv[1]).execute('create table lost (n int)')"
    with rewrite_database(db):
        writer = subprocess.run([sys.executable, "-c", code, db], capture_output=True, text=True)
    assert "Could not set lock" in writer.stderr


@pytest.mark.slow
def test_wal_of_a_killed_writer_is_replayed(db):
    with start_lock_holder(db, "create table mine as select 42 as n") as writer:
        writer.kill()
    assert db.with_suffix(".duckdb.wal").exists()
    build_database(db)
    assert list(db.parent.iterdir()) == [db]
    assert query_scalar(db, "from mine") == 42


@pytest.mark.slow
def test_symbolic_link_and_mode_are_preserved(db, tmp_path):
    link = tmp_path / "link.duckdb"
    link.symlink_to(db)
    db.chmod(0o640)
    build_database(link, options.parse_options(cutoff="3"))
    assert link.is_symlink()
    assert (query_scalar(db, "select cutoff from settings"), db.stat().st_mode & 0o777) == (
        3,
        0o640,
    )


@pytest.mark.slow
def test_new_connection_sees_a_rebuild_while_an_old_one_is_open(db):
    with polysemy.connect(db) as old:
        run_command("build", "--db", db, "--cutoff", 3)
        with polysemy.connect(db) as new:
            assert new.sql("from settings").pl()["cutoff"].to_list() == [3]
        assert old.sql("select cutoff from settings").fetchall() == [(1,)]


def test_concurrent_writer_or_build_is_an_error(db):
    with start_lock_holder(db) as writer:
        assert "in use by another program" in run_command("build", "--db", db, ok=False).stderr
        writer.kill()
    with rewrite_database(db):
        assert "Another polysemy command" in run_command("build", "--db", db, ok=False).stderr


@pytest.mark.parametrize(
    ("command", "size_ratio"),
    [
        (["build"], 0.3),
        (["import", "words.txt", "--name", "words"], 1.02),
        (["sql", "--write", "create table big as select random() from range(3000000)"], 1.02),
    ],
)
@pytest.mark.slow
def test_full_disk_leaves_the_database_unchanged(db, tmp_path, command, size_ratio):
    (tmp_path / "words.txt").write_text(
        "hen\n" + "".join(f"{n * 7919**3:x}\n" for n in range(200_000))
    )
    execute_sql(db, USER_OBJECTS_SQL)
    before = db.read_bytes()
    limit = int(len(before) * size_ratio)
    result = run_command(
        *command,
        "--db",
        db,
        ok=False,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)),
    )
    assert "too large" in result.stderr
    assert (db.read_bytes(), list(db.parent.iterdir())) == (before, [db])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("command", "signal_number"),
    [
        ("build --corpus none", signal.SIGKILL),  # a full rebuild
        ("build --corpus none", signal.SIGINT),
        ("build --cutoff 1", signal.SIGKILL),  # an incremental rebuild
        ("import words.txt --name words --replace", signal.SIGKILL),
        ("tag words.txt --store mine --replace --word lamb", signal.SIGINT),
    ],
)
def test_signal_during_a_write_leaves_the_database_unchanged(db, tmp_path, command, signal_number):
    """The command pauses before its final rename, so it cannot exit before the signal arrives."""
    execute_sql(db, USER_OBJECTS_SQL)
    (tmp_path / "words.txt").write_text("The lamb.\n" * 9 + "lamb\n")
    original_bytes = db.read_bytes()
    script = Path(__file__).with_name("pause_before_rename.py")
    expected_exit_code = 130 if signal_number == signal.SIGINT else -signal.SIGKILL
    for event, delay in [("copying", 0), ("copying", 0.03), ("copying", 0.1), ("paused", 0)]:
        with subprocess.Popen(
            [sys.executable, script, db, *command.split()],
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        ) as process:
            try:
                # This reads standard output up to the event's line.
                assert f"{event}\n" in process.stdout, process.stderr.read()
                time.sleep(delay)
                process.send_signal(signal_number)
                _, stderr = process.communicate(timeout=60)
            finally:
                process.kill()
        assert process.returncode == expected_exit_code, stderr
        assert not re.search("Traceback|Error", stderr)
        assert db.read_bytes() == original_bytes
        assert query_scalar(db, "from my_pi") == 1 / 3
    build_database(db)
    assert list(db.parent.iterdir()) == [db]


@pytest.mark.slow
def test_read_only_directory(db):
    # Root ignores permissions unless it drops the capability.
    unprivileged_prefix = (
        ["setpriv", "--bounding-set", "-dac_override"] if os.geteuid() == 0 else []
    )
    db.parent.chmod(0o555)
    result, output = (
        subprocess.run(
            [*unprivileged_prefix, PROGRAM, *command, "--db", db], capture_output=True, text=True
        )
        for command in (["build"], ["word", "lamb"])
    )
    db.parent.chmod(0o755)
    assert (result.returncode, "Cannot write in" in result.stderr) == (1, True)
    assert "π = 1/3" in output.stdout


@pytest.mark.slow
def test_paths_with_special_characters(tmp_path):
    directory = tmp_path / 'it\'s "né" [1] *'
    wordnet, corpus = tiny.write_wordnet(directory / "wn"), tiny.write_semcor(directory / "corpus")
    anchors = tiny.write_anchors(directory / "a b.tsv")
    db = directory / "main.duckdb"
    run_command("build", "--db", db, "--wordnet", wordnet, "--anchors", anchors, "--corpus", corpus)
    run_command(
        "sql", "select count(*) as n from tokens", "--db", db, "--output", directory / "o'ut.csv"
    )
    assert (directory / "o'ut.csv").read_text() == "n\n18\n"


def dump_database(db):
    """Return all rows and column comments of the tables and views."""
    comments = "select table_name, column_name, comment from duckdb_columns() where not internal"
    with polysemy.connect(db) as connection:
        names = connection.sql("select name from product_objects order by rowid").fetchall()
        queries = [f"from {name}" for (name,) in names]
        queries.append(f"{comments} and database_name = 'lexicon'")
        return {sql: connection.execute(f"{sql} order by all").fetchall() for sql in queries}


@pytest.fixture
def load_calls(monkeypatch):
    """A list that gains an item for each full load of the sources."""
    calls, load_sources = [], sources.load_sources
    monkeypatch.setattr(
        sources, "load_sources", lambda *arguments: calls.append(1) or load_sources(*arguments)
    )
    return calls


@pytest.mark.parametrize(
    "requested_options", [{"anchors": "supersenses"}, mark_slow({"cutoff": "2"}), mark_slow({})]
)
@pytest.mark.slow
def test_incremental_rebuild_equals_full_rebuild(db, load_calls, monkeypatch, requested_options):
    execute_sql(
        db,
        f"insert into anchors values ('art', '{tiny.get_sense_key('root')}', null); "
        "insert into sense_counts values ('mine', 'a', 1); create index mine on senses (lemma)",
    )
    copy = Path(shutil.copy(db, "full.duckdb"))
    summary = build_database(db, options.parse_options(**requested_options))
    assert not load_calls
    monkeypatch.setattr(incremental, "can_reuse_tables", lambda *_: False)
    assert (
        build_database(copy, options.parse_options(**requested_options)) == summary and load_calls
    )
    assert dump_database(db) == dump_database(copy)
    assert query_scalar(db, "select count(*) from duckdb_indexes()") == 1


@pytest.mark.parametrize(
    "edit",
    [
        "update senses set lemma = 'x' where lemma = 'hen'",
        "update synsets set definition = name, name = definition",
        "insert into relations from relations",
        "delete from sense_counts where source = 'semcor'",
        "drop table noun_shifts",
        "comment on column senses.lemma is 'mine'",
    ],
    ids=range(6),
)
@pytest.mark.slow
def test_modified_table_is_reloaded(db, edit):
    before = dump_database(db)
    execute_sql(db, edit)
    build_database(db)
    assert dump_database(db) == before


@pytest.mark.slow
def test_modified_source_is_reloaded(db, tmp_path, load_calls):
    corpus = tiny.write_allwords(tmp_path, "mine", ["lamb.food"])
    build_database(db, options.parse_options(corpus=[str(corpus)]))
    build_database(db)
    Path("mine.gold.key.txt").write_text(f"d000.t0 {tiny.get_sense_key('lamb.animal')}\n")
    build_database(db)
    assert len(load_calls) == 2
    assert query_scalar(db, "select sense_key from token_senses") == tiny.get_sense_key(
        "lamb.animal"
    )


@pytest.mark.parametrize(
    ("arguments", "parameters"),
    [
        ({"cutoff": -1}, ["cutoff"]),
        ({"wordnet": "missing"}, ["wordnet"]),
        ({"language": "fra", "corpus": "semcor"}, ["language", "corpus"]),
        ({"anchors": "corelex"}, ["anchors"]),  # raised by a SQL script
        ({"wordnet": "flat.tar"}, ["language"]),  # raised by a SQL script, inside an archive
    ],
)
@pytest.mark.slow_after(3)
def test_errors_name_parameters_in_python_and_flags_in_commands(db, arguments, parameters):
    Path("flat").mkdir()
    Path("flat/wordnet.xml").write_text(re.sub("<SynsetRelation.*", "", tiny.format_lmf()))
    shutil.make_archive("flat", "tar", "flat")
    with pytest.raises(PolysemyError) as raised:
        polysemy.build(db, **arguments)
    assert raised.value.parameters == parameters
    flags = [f"--{name}={value}" for name, value in arguments.items()]
    stderr = run_command("build", *flags, "--db", db, ok=False).stderr
    for name in parameters:
        assert f"{name}=" in str(raised.value) and f"--{name}" not in str(raised.value)
        assert f"--{name}" in stderr
