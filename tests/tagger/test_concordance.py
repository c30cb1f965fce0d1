"""`tag --context`: the columns `left` and `right`, and the concordance in a terminal."""

from pathlib import Path

import polars as pl
import pytest
from helpers import run_command, run_csv
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len

import polysemy
from polysemy.tagger import text_tagging
from polysemy.tagger.concordance import attach_neighbours
from polysemy.tagger.concordance_lines import format_concordance
from polysemy.tagger.segmentation import Sentence

TEXT = "It was <b>late</b>. So the lamb,\r\nas ever, bleated. Then it was over."
CONTEXT_COLUMNS = ["left", "form", "right"]


@given(st.lists(st.integers(0, 5), max_size=8), st.integers(1, 7))
def test_neighbours_are_the_adjacent_words(lengths, word_count):
    words = [[f"w{row}.{index}" for index in range(size)] for row, size in enumerate(lengths)]
    sentences = [Sentence(" ".join(row), 1, 0) for row in words]
    results = list(attach_neighbours(sentences, word_count))
    assert [sentence for sentence, _ in results] == sentences
    for row, (_, neighbours) in enumerate(results):
        assert neighbours.before.split() == [w for item in words[:row] for w in item][-word_count:]
        assert (
            neighbours.after.split() == [w for item in words[row + 1 :] for w in item][:word_count]
        )


def test_context_crosses_sentences_and_batches_but_not_texts(tiny_database, monkeypatch):
    monkeypatch.setattr(text_tagging, "PASSAGE_SENTENCES", 1)
    monkeypatch.setattr(text_tagging, "BATCH_CHARACTERS", 5)
    rows = polysemy.tag([TEXT, "The lamb"], words="lamb", context=5, db=tiny_database)
    assert rows.select(CONTEXT_COLUMNS).rows() == [
        ("was late . So the", "lamb", ", as ever, bleated. Then"),
        ("The", "lamb", ""),
    ]


def test_context_adds_only_two_columns(tiny_database):
    rows = polysemy.tag(TEXT, context=2, top=2, db=tiny_database)
    assert rows.drop("left", "right").equals(polysemy.tag(TEXT, top=2, db=tiny_database))


def test_table_keeps_its_own_columns_and_untagged_rows(tiny_database):
    Path("items.csv").write_text("left,word\nWe saw the lamb at last.,lamb\nIt is not here.,hen\n")
    arguments = ["tag", "items.csv", "--column", "left", "--target", "word", "--context", 2]
    rows = run_csv(*arguments, "--db", tiny_database)
    assert [(row["polysemy_left"], row["right"]) for row in rows] == [
        ("saw the", "at last."),
        ("", ""),
    ]
    output = run_command(*arguments, "--format", "table", "--db", tiny_database).stdout
    assert output.splitlines()[-1].endswith("  1  saw the  lamb  at last.")


def test_xml_context_is_tokens_of_one_text(tiny_database):
    sentence = '<sentence><wf>the</wf><instance id="{}" lemma="lamb" pos="NOUN">lamb</instance>'
    first, second, third = (sentence.format(name) + "</sentence>" for name in "abc")
    Path("a.data.xml").write_text(
        f'<corpus><text id="d">{first}{second}</text><text id="e">{third}</text></corpus>'
    )
    rows = polysemy.tag(Path("a.data.xml"), context=2, db=tiny_database)
    assert rows.select("left", "right").rows() == [
        ("the", "the lamb"),
        ("lamb the", ""),
        ("the", ""),
    ]


def test_concordance_without_matches_is_empty(tiny_database):
    arguments = ["--word", "hen", "--context", 3, "--format", "table", "--db", tiny_database]
    assert run_command("tag", "The lamb bleated.", *arguments).stdout == ""


@pytest.mark.parametrize("context", [0, -1, 1_001, 2.5, "8"])
def test_invalid_context_is_rejected(tiny_database, context):
    with pytest.raises(polysemy.PolysemyError, match="context= must be an integer from 1 to"):
        polysemy.tag("A lamb.", context=context, db=tiny_database)


@pytest.mark.parametrize("width", [None, 60])
def test_lines_are_aligned_and_grouped_by_meaning(width):
    lines = pl.DataFrame(
        {
            "left": ["the river", "東京 " * 20 + "the", "a \x1b[2J"],
            "form": ["bank", "banks", "bank"],
            "right": ["was steep", "lent money " * 9, ""],
            "cluster": ["a", "b", "b"],
            "label": ["river", "money", "money"],
            "definition": ["a slope", "a firm", "a firm"],
            "location": ["a.txt:1", "a.txt:20", "b.txt:3"],
        }
    ).with_columns(lemma=pl.lit("bank"), pos=pl.lit("n"), p_meaning=0.9)
    output = list(format_concordance(lines, width))
    uses = [line for line in output if line.startswith("    0.90")]
    assert [line for line in output if line not in uses] == [
        *("bank: money (2 uses)", "  n. a firm", ""),
        *("bank: river (1 use)", "  n. a slope"),
    ]
    assert len(uses) == 3 and len({cell_len(line.partition("  bank")[0]) for line in uses}) == 1
    assert all(line.isprintable() for line in output)
    assert ("…" in uses[0]) == (max(map(cell_len, uses)) <= 60) == bool(width)
