"""The columns `synset_id` and `label`, and the ranked alternatives of `top`."""

from pathlib import Path

import polars as pl
import pytest
import tiny
from helpers import execute_sql, query_database, run_command

import polysemy


@pytest.mark.slow
def test_synset_and_label_follow_the_database(db):
    assert polysemy.tag("The lamb bleated.", db=db)["label"].to_list() == [None]
    execute_sql(
        db,
        "insert into meaning_overrides select sense_key, 'sheep' from senses where lemma = 'lamb'",
    )
    rows = polysemy.tag("The lamb bleated.", top=3, db=db)
    assert rows["label"].to_list() == ["sheep"] * 3
    expected = query_database(db, "select sense_key, synset_id from senses where lemma = 'lamb'")
    assert set(rows.select("sense_key", "synset_id").rows()) == set(expected)


def test_first_rank_is_the_default_tag(db):
    text = "The lamb saw a hen."
    rows = polysemy.tag(text, top=5, db=db)
    assert rows["rank"].to_list() == [1, 2, 3, 1, 2]
    assert rows.filter(rank=1).drop("rank").equals(polysemy.tag(text, db=db))
    assert rows["p_sense"][1] >= rows["p_sense"][2]
    assert rows["p_sense"].sum() == pytest.approx(2, abs=0.001)


def test_table_row_is_repeated_for_each_rank(db):
    table = pl.DataFrame({"sentence": ["A lamb ran.", "A hen ran."], "word": ["lamb", "cod"]})
    rows = polysemy.tag(table, column="sentence", target="word", top=2, db=db)
    assert rows.select("word", "rank").rows() == [("lamb", 1), ("lamb", 2), ("cod", None)]


@pytest.mark.slow
def test_corpus_score_uses_only_the_first_rank(db):
    instance = '<instance id="i" lemma="lamb" pos="NOUN">lamb</instance>'
    Path("a.data.xml").write_text(f'<corpus><text id="d">{instance}</text></corpus>')
    Path("a.gold.key.txt").write_text(f"i {tiny.get_sense_key('lamb.animal')}\n")
    arguments = ["tag", "a.data.xml", "--db", db, "-o"]
    expected = run_command(*arguments, "best.csv").stdout
    assert "f1" in expected and run_command(*arguments, "top.csv", "--top", "3").stdout == expected
    assert pl.read_csv("top.csv")["rank"].to_list() == [1, 2, 3]


@pytest.mark.parametrize("top", [0, -1, 1.5, "2"])
def test_invalid_top_is_rejected(db, top):
    with pytest.raises(polysemy.PolysemyError, match="top= must be an integer"):
        polysemy.tag("A lamb.", top=top, db=db)
