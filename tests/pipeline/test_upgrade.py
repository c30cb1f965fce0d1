"""Databases of earlier formats open and upgrade without loss. See tests/formats/write.py."""

import lzma

import pytest
import tiny
from helpers import ROOT, query_database, query_scalar, run_command, run_csv

EXPECTED_USER_DATA = {
    "from mine order by id": [(1, "lamb"), (2, "crane")],
    "from my_pi order by lemma": [("crane", 1), ("lamb", 2 / 3)],
    "select basic_type from anchors order by 1": [("anm",), ("fod",)],
    "select twice(n) from extra.notes": [(14,)],
    "select comment from duckdb_tables() where table_name = 'mine'": [("My words",)],
    "select index_name from duckdb_indexes()": [("by_lemma",)],
    "select cutoff, include_names, link_threshold from settings": [(2, True, 0.9)],
    "select name from basic_types where basic_type = 'noun.animal'": [("beast",)],
}


@pytest.fixture(params=["1", "2", "3"])
def old_database(tmp_path, request):
    """A database of format 1 (commit 621286e), 2 (f692464) or 3 (ce68dda)."""
    file, fixture_path = (
        tmp_path / "polysemy.duckdb",
        f"tests/formats/format-{request.param}.duckdb.xz",
    )
    file.write_bytes(lzma.decompress((ROOT / fixture_path).read_bytes()))
    assert (
        query_scalar(file, "select value from metadata where key = 'format_version'")
        == request.param
    )
    return file


@pytest.mark.slow_after(1)
def test_old_format_opens_without_upgrade(old_database):
    assert {
        sql: query_database(old_database, sql) for sql in EXPECTED_USER_DATA
    } == EXPECTED_USER_DATA
    assert len(run_csv("sql", "from my_pi")) == 2
    run_command("import", "-", "--name", "more", input="word\nhen\n")
    run_command("export", "out", "mine", "homonymy")
    assert query_database(old_database, "select lemma from more") == [("hen",)]


@pytest.mark.parametrize(
    "command",
    [
        ["word", "lamb"],
        ["score"],
        ["evaluate"],
        ["report"],
        ["sql", "from word_labels"],
        ["tag", "A lamb."],
    ],
    ids=lambda command: command[0],
)
@pytest.mark.slow_after(3)
def test_command_that_needs_new_objects_requests_a_build(old_database, command):
    before = old_database.read_bytes()
    assert "Run `polysemy build`" in run_command(*command, input="word\nlamb\n", ok=False).stderr
    assert old_database.read_bytes() == before


@pytest.mark.slow
def test_upgrade_preserves_user_data(old_database, tmp_path):
    pi = query_database(old_database, "from polysemy_index order by lemma")
    view = "from duckdb_views() where view_name = 'my_scores'"
    broken_views = query_database(old_database, f"select sql {view}")
    result = run_command("build", "--wordnet", tiny.write_wordnet(tmp_path / "moved"))
    assert (
        query_scalar(old_database, "select value from metadata where key = 'format_version'") == "4"
    )
    assert {
        sql: query_database(old_database, sql) for sql in EXPECTED_USER_DATA
    } == EXPECTED_USER_DATA
    assert query_database(old_database, "from polysemy_index order by lemma") == pi
    assert query_database(old_database, "from likely_homonyms order by 1") == query_database(
        old_database, "from homonymy order by 1"
    )
    assert query_scalar(old_database, "select count(*) from my_clusters where lemma = 'crane'") == 3
    # A view that refers to a removed column is preserved, and reported.
    assert result.stderr.count("`my_scores` does not work") == len(broken_views)
    assert result.stderr.count("does not work") == len(broken_views)
    assert query_database(old_database, f"select sql {view}") == broken_views
    assert "young sheep" in run_command("word", "lamb").stdout


@pytest.mark.slow
@pytest.mark.parametrize("old_database", ["3"], indirect=True)
def test_upgrade_preserves_stored_counts_and_their_selection(old_database, tmp_path):
    expected = [("lamb%1:03:00::", 2.5)]
    assert query_database(old_database, "from counts_in_force") == expected
    run_command("build", "--wordnet", tiny.write_wordnet(tmp_path / "moved"))
    assert query_database(old_database, "from counts_in_force") == expected
    assert query_scalar(old_database, "select count(*) from my_trees where lemma = 'crane'") == 3


@pytest.mark.slow
def test_upgrade_adopts_a_table_of_overrides(old_database, tmp_path):
    rows = f"select '{tiny.get_sense_key('lamb.food')}' as sense_key, 'meat' as label"
    run_command("sql", "--write", f"create table meaning_overrides as {rows}")
    run_command("build", "--wordnet", tiny.write_wordnet(tmp_path / "moved"))
    query = "select lemma, n_senses, basis from meanings where label = 'meat'"
    assert query_database(old_database, query) == [("lamb", 1, "override")]
