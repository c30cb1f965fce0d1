"""The result cache of `word` and `score` never changes their output."""

import os
import subprocess
from pathlib import Path

import pytest
from helpers import PROGRAM, execute_sql, run_command, run_csv

import polysemy
from polysemy.database import cache


@pytest.fixture(autouse=True)
def results_directory(tmp_path, monkeypatch):
    """The results directory, with a path that DuckDB could parse as a glob or a Hive partition."""
    cache_directory = tmp_path / "it's [a]*" / "pi=7"
    monkeypatch.setenv("POLYSEMY_CACHE", str(cache_directory))
    Path("words.txt").write_text("crane\nlamb\n")
    return cache_directory / "results"


def read_outputs(db):
    return run_command("word", "crane", "--db", db).stdout, run_csv(
        "score", "words.txt", "--db", db
    )


def test_second_run_hits_the_cache(db, results_directory):
    expected = read_outputs(db)
    files = {file: file.stat().st_ino for file in results_directory.iterdir()}
    assert len(files) == 4 and results_directory.stat().st_mode & 0o077 == 0
    assert read_outputs(db) == expected
    assert {file: file.stat().st_ino for file in results_directory.iterdir()} == files


@pytest.mark.slow
@pytest.mark.parametrize("pos", [None, "n", "v"])
def test_cached_measures_equal_those_of_the_views(db, pos):
    execute_sql(
        db,
        "insert into meaning_overrides select min(sense_key), 'mine' from senses group by lemma "
        "qualify row_number() over (partition by count(*) = 1 order by lemma) <= 2",
    )
    with polysemy.connect(db) as connection:
        lemmas = connection.sql("select distinct lemma from senses").pl()["lemma"].to_list()
        expected = polysemy.score(lemmas, pos=pos, db=connection)
    assert expected["is_overridden"].sum() == 4
    assert polysemy.score(lemmas, pos=pos, db=db).equals(expected)


@pytest.mark.slow
@pytest.mark.parametrize(
    "edit",
    [
        "update settings set cutoff = 9",
        "delete from anchors where basic_type = 'anm'",
        "delete from senses where lemma = 'crane' and sense_number = 2",
        "create or replace view lemma_types as select 'lamb' lemma, 'anm' basic_type",
    ],
)
def test_any_write_invalidates_the_cache(db, edit):
    before = read_outputs(db)
    execute_sql(db, edit)
    page, scores = read_outputs(db)
    assert page != before[0] and scores != before[1]


@pytest.mark.slow
def test_view_of_external_file_is_not_cached(db):
    csv_path = Path("settings.csv").absolute()
    execute_sql(
        db,
        f"copy settings to '{csv_path}'; drop table settings; "
        "create view settings as select * replace (frequency_source::varchar as frequency_source) "
        f"from '{csv_path}'",
    )
    assert read_outputs(db)[1][0]["pi"] == "0.0"
    csv_path.write_text(csv_path.read_text().replace("\n1,", "\n9,"))
    assert read_outputs(db)[1][0]["pi"] == "1.0"


@pytest.mark.parametrize(
    "corrupt", [lambda data: b"", lambda data: data.replace(b"crane", b"crone")]
)
@pytest.mark.slow
def test_corrupt_entry_is_recomputed(db, results_directory, corrupt):
    expected = read_outputs(db)
    for file in results_directory.iterdir():
        file.write_bytes(corrupt(file.read_bytes()))
    assert read_outputs(db) == expected


@pytest.mark.slow
def test_unwritable_cache_is_bypassed(db, results_directory, monkeypatch):
    expected = read_outputs(db)
    monkeypatch.setenv("POLYSEMY_CACHE", str(Path("words.txt/cache").absolute()))
    assert read_outputs(db) == expected


@pytest.mark.slow
def test_concurrent_runs_agree(db, results_directory):
    command = [PROGRAM, "score", "words.txt", "--db", db]
    processes = [subprocess.Popen(command, stdout=subprocess.PIPE, text=True) for _ in range(3)]
    outputs = {process.communicate()[0] for process in processes}
    assert outputs == {run_command(*command[1:]).stdout}


@pytest.mark.slow
def test_eviction_deletes_old_entries_but_no_user_files(db, results_directory):
    temporary_directory = results_directory / f"{cache.TEMPORARY_PREFIX}killed"
    user_files = ["notes.txt", "tmpabcd1234/data.csv", f"{0:032x}-{1:08x}.parquet"]
    user_files += [f"run-{index}.parquet" for index in range(cache.MAX_CACHED_RESULTS)]
    # The CRC-32 of an empty file is 0.
    old_results = [f"{index:032x}-00000000.parquet" for index in range(cache.MAX_CACHED_RESULTS)]
    for name in [f"{temporary_directory.name}/rows", *user_files, *old_results]:
        (results_directory / name).parent.mkdir(parents=True, exist_ok=True)
        (results_directory / name).touch()
    for entry in results_directory.iterdir():
        mtime = int(entry.name in old_results)
        os.utime(entry, (mtime, mtime))
    read_outputs(db)
    assert (
        all((results_directory / name).exists() for name in user_files)
        and not temporary_directory.exists()
    )
    assert 0 < len([*results_directory.iterdir()]) - len(user_files) <= cache.MAX_CACHED_RESULTS


def test_base_forms_are_cached(db, results_directory):
    execute_sql(db, "insert into inflections by name select 'crane' form, 'hen' lemma, 'n' pos")
    run_command("word", "crane", "--db", db)
    assert len([*results_directory.iterdir()]) == 3
