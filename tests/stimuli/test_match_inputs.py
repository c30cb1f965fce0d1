"""`match`: words with several rows, word list files, the methods paragraph and output checks."""

from pathlib import Path

import pandas as pd
import pytest
from helpers import run_command

import polysemy
from polysemy import PolysemyError
from polysemy.tabular.word_list import read_word_list

TABLE = """word,pos,cond,freq
ring,verb,a,1.0
ring,noun,a,2.0
seal,noun,a,3.0
bat,noun,a,2.2
milk,noun,b,2.0
road,noun,b,3.0
desk,noun,b,2.5
lamb,noun,b,1.0
"""
COMMAND = "match", "t.csv", "--group", "cond", "--on", "freq", "-n", 2, "--accept-poor"


@pytest.fixture(autouse=True)
def write_table(temporary_working_directory):
    Path("t.csv").write_text(TABLE)


def test_reject_applies_to_every_row_of_a_word(capsys):
    options = {"group": "cond", "on": "freq", "n": 2, "where": "pos = 'noun'", "accept_poor": True}
    assert "ring" in polysemy.match("t.csv", **options).rows["word"]
    result = polysemy.match("t.csv", reject="ring", **options)
    assert {*result.rows.filter(cond="a")["word"]} == {"bat", "seal"}
    assert "rejected 1 word." in result.methods
    assert "had not been selected" not in capsys.readouterr().err


@pytest.mark.parametrize(
    ("first_value", "where", "expected", "is_ambiguous"),
    [
        ("1.0", "pos = 'noun'", [("ring", "noun"), ("milk", "noun")], False),
        ("NA", None, [("ring", "noun"), ("milk", "noun")], False),
        ("1.0", None, [("ring", "verb"), ("lamb", "noun")], True),
        ("1.0", "cond = 'b'", [("ring", "verb"), ("lamb", "noun")], True),
    ],
)
def test_item_uses_the_eligible_row(capsys, first_value, where, expected, is_ambiguous):
    Path("t.csv").write_text(TABLE.replace("1.0", first_value, 1))
    rows = polysemy.match("t.csv", items="ring", on="freq", where=where).rows
    assert rows.select("word", "pos").rows() == expected
    assert ("different values in rows 2, 3" in capsys.readouterr().err) == is_ambiguous


def test_items_come_from_a_series_index():
    rows = polysemy.match("t.csv", items=pd.Series({"seal": 4}), on="freq").rows
    assert rows["word"].to_list() == ["seal", "road"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("seal, bat\n", "seal bat"),
        ("seal,bat,", "seal bat"),
        ('"seal", "bat"', "seal bat"),
        ("item, word", "item word"),
        ("\ufeffseal, bat\r\nmilk, road\r\n", "seal bat milk road"),
        ("seal, bat,\nmilk, road, desk,\nlamb\n", "seal bat milk road desk lamb"),
        ("seal\nbat\nmilk, road\n", "seal bat milk road"),
        ("# first round\nseal, bat\n", "seal bat"),
        ("word\nseal, bat\nmilk, road\n", "seal bat milk road"),
        ("word,reason\nseal,rare\nbat,rude\n", "seal bat"),
        ("seal,3\nbat,2\n", "seal bat"),
        ("seal,rare\nbat,rare\nmilk,rare\n", "seal bat milk"),
        ("word\tfreq\nseal\t3\n", "seal"),
    ],
)
def test_word_list_formats(text, expected):
    Path("words.txt").write_text(text)
    assert read_word_list(Path("words.txt")) == expected.split()


def test_header_without_rows_is_an_empty_word_list():
    Path("words.csv").write_text("word,reason\n")
    assert read_word_list(Path("words.csv"), {"seal"}) == []


def test_known_word_with_a_comma_is_not_split():
    Path("words.txt").write_text("seal\nWashington, D.C.\n")
    assert read_word_list(Path("words.txt"), {"washington, d.c."}) == ["seal", "Washington, D.C."]


def test_ambiguous_word_list_names_no_inapplicable_option():
    Path("words.txt").write_text("seal\tbat\nmilk\troad\n")
    with pytest.raises(PolysemyError, match="commas or line breaks") as error:
        read_word_list(Path("words.txt"))
    assert "--header" not in str(error.value) and not error.value.parameters


def test_methods_states_every_option_that_affects_the_selection():
    Path("rejects.txt").write_text("milk, lamb\n")
    Path("vocabulary.txt").write_text(", ".join(f"ba{chr(97 + index)}" for index in range(26)))
    run_command(
        *(*COMMAND, "--on", "old20:9.1234567", "--pos", "n", "--keep", "names", "--column", "word"),
        *("--reject", "rejects.txt", "--neighbours", "vocabulary.txt", "--decimal", "."),
        *("--header", "--methods", "methods.txt"),
    )
    methods = Path("methods.txt").read_text()
    expected_parts = (
        *("nouns only (--pos n)", "kept names", "--column word", "(--reject): milk, lamb"),
        *("--neighbours vocabulary.txt", "--decimal .", "--header", "--accept-poor", "9.1234567"),
    )
    assert [part for part in expected_parts if part not in methods] == []
    result = polysemy.match("t.csv", items="seal,bat", on="freq", n=2)
    assert "(seal, bat), 2 per item" in result.methods


@pytest.mark.parametrize(
    "invalid_output",
    [{"-o": "missing/o.csv"}, {"--methods": "missing/m.txt"}, {"--plot": "p.gif"}, {"-o": "d.csv"}],
)
def test_invalid_output_prevents_all_writes(invalid_output):
    Path("d.csv").mkdir()
    outputs = {"-o": "o.csv", "--methods": "m.txt", "--plot": "p.svg"} | invalid_output
    run_command(*COMMAND, *(part for pair in outputs.items() for part in pair), ok=False)
    assert {path.name for path in Path().iterdir()} == {"t.csv", "d.csv"}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("source", "option"),
    [("'used.csv'", "-o"), ("'u*.csv'", "-o"), ("read_csv('./us' || 'ed.csv')", "--methods")],
)
def test_output_never_replaces_a_file_that_where_reads(source, option):
    Path("used.csv").write_text("word,n\nlamb,1\n")
    where = f"word not in (select word from {source})"
    assert (
        "is an input"
        in run_command(*COMMAND, "--where", where, option, "used.csv", ok=False).stderr
    )
    assert Path("used.csv").read_text() == "word,n\nlamb,1\n"
    assert "lamb" not in run_command(*COMMAND, "--where", where).stdout
