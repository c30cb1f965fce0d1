"""`match --join`, the meaning columns, and `match_replaces`."""

from pathlib import Path

import polars as pl
import pytest
from helpers import run_command, run_csv

import polysemy

DESIGN = "match", "words.csv", "--group", "g", "--accept-poor"


@pytest.fixture(autouse=True)
def words(temporary_working_directory):
    Path("words.csv").write_text("word,g,f\nBill,a,1\nbill2,a,9\nice cream,b,2\ncod,b,3\nhen,a,4\n")


def test_joined_files_supply_covariates_and_conditions():
    Path("first.csv").write_text(
        "Word;Conc.M;f\nbill;1,5;7\nBill;2,5;7\nIce_Cream;2,75;8\nCOD;9,5;8\n"
    )
    Path("second.tsv").write_text("lemma\taoa\ncod\t5\nbill\t6\nice cream\t7\n")
    rows = run_csv(
        *(*DESIGN, "--on", "conc.m", "--where", "aoa > 4", "--methods", "methods.txt"),
        *("--join", "first.csv", "--join", "second.tsv"),
    )
    assert [[row[name] for name in ("word", "f", "Conc.M", "f_2", "aoa")] for row in rows] == [
        ["Bill", "1", "2.5", "7", "6"],
        ["ice cream", "2", "2.75", "8", "7"],
    ]
    assert "From first.csv we added Conc.M and f_2" in Path("methods.txt").read_text()


def test_join_falls_back_on_the_lemma_column():
    table = pl.DataFrame({"word": ["hens", "cods"], "lemma": ["hen", "cod"], "g": ["a", "b"]})
    norms = pl.DataFrame({"word": ["hen", "cod", "cods"], "x": [1, 2, 3]})
    rows = polysemy.match(table, join=norms, group="g", on="x", accept_poor=True).rows
    assert rows["x"].to_list() == [1, 3]


def test_conflicting_rows_are_reported():
    Path("norms.csv").write_text("word,x\nhen,1\nhen,2\ncod,1\ncod,1\n")
    process = run_command(*DESIGN, "--on", "x", "--join", "norms.csv")
    assert "different values for `hen`. Using the first" in process.stderr
    assert "hen,a,4,1," in process.stdout


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("word,x\nfox,1\nowl,2\n", [], "No word of the table is in the column `word` of norms.csv"),
        ("word\nhen\ncod\n", [], "a column of values"),
        ("word,x\nfox,1\ncod,2\nhen,high\n", [], "norms.csv is not a column of numbers: row 4"),
        ("word\tx\nhen\t1,234\ncod\t2,345\n", [], "Layout options do not apply to --join"),
        ("word,x\nhen,1\ncod,2\n", ["-o", "norms.csv"], "is an input"),
    ],
)
def test_invalid_join_names_the_cause(content, options, message):
    Path("norms.csv").write_text(content)
    process = run_command(*DESIGN, "--on", "x", "--join", "norms.csv", *options, ok=False)
    assert message in process.stderr and Path("norms.csv").read_text() == content


def test_meaning_columns_do_not_depend_on_the_grouping(tiny_database):
    rows = polysemy.match("words.csv", items="hen", on="f", db=tiny_database).rows
    assert rows["word"].to_list() == ["hen", "cod"] and rows["meaning_1"].count() == 2


def test_unreadable_database_only_omits_the_meaning_columns():
    Path("polysemy.duckdb").write_text("not a database")
    process = run_command(*DESIGN, "--on", "f")
    assert "meanings are omitted" in process.stderr and "hen,a,4" in process.stdout


@pytest.mark.parametrize("design", [{"group": "g", "n": 1}, {"items": "hen"}])
def test_replacement_names_its_reject(design):
    table = pl.DataFrame(
        {"word": ["hen", "cod", "eel", "owl"], "g": [*"abbb"], "f": [1.0, 1.1, 1.2, 1.3]}
    )
    for rejects, expected_row in ("cod", ("eel", "cod")), ("cod,eel", ("owl", "eel")):
        rows = polysemy.match(table, on="f", reject=rejects, accept_poor=True, **design).rows
        assert rows.select("word", "match_replaces").rows() == [("hen", None), expected_row]
