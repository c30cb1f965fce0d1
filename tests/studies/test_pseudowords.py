"""Category-based pseudowords, on an invented vocabulary and invented abstracts."""

import polars as pl
import pytest
from helpers import run_csv
from sample_files import write_medline

import polysemy
from polysemy.studies.pseudowords import abbreviations, study


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("We measured heat shock protein (HSP) levels.", [("HSP", "heat shock protein")]),
        ("Levels of HSP (heat shock protein) rose.", [("HSP", "heat shock protein")]),
        (
            "the Gcn5-related N-acetyltransferase (GNAT; see below)",
            [("GNAT", "Gcn5-related N-acetyltransferase")],
        ),
        ("It was significant (p < 0.05) in most (12) cases (not all).", []),
    ],
)
def test_find_definitions(text, expected):
    assert [definition[:2] for definition in abbreviations.find_definitions(text)] == expected


def test_abbreviation_precision_and_recall(tmp_path):
    (tmp_path / "gold").write_text(
        "1\nA title.\r \nThe red cell (RC) and a b (XY).\n  RC|red cell\n// no\n  XY|a b\n"
    )
    (row,) = run_csv("study", "pseudowords", "--abbreviations", "gold")
    assert (row["precision"], row["recall"]) == ("1.0", "0.5")


def test_corpus_whitespace_and_accents_are_normalized(tmp_path):
    (tmp_path / "gold").write_bytes("1 \rA red\xa0cafe\u0301 (RC).\r  RC|red café\r".encode())
    assert abbreviations.score_abbreviations(tmp_path / "gold").rows.rows() == [
        ("1", "RC", "red café", True, True)
    ]


@pytest.mark.slow
def test_pseudowords_from_abstracts(db, tmp_path):
    medline = write_medline(tmp_path)
    result, repeated_result = (
        study.run_study(polysemy.connect(db), *medline, pseudoword_count=100, seed=3)
        for _ in range(2)
    )
    assert result.rows.equals(repeated_result.rows)
    items = result.rows.group_by("condition", "pseudoword").agg(pl.col("category").unique().sort())
    assert items.filter(condition="realistic")["category"].to_list() == [["A01", "B02"]] * 9
    assert len(items.filter(condition="optimistic")) == 36
    assert items.filter(condition="abbreviations")["pseudoword"].to_list() == ["RC"]
    assert result.rows.group_by("document_id").agg(pl.col("split").n_unique())["split"].max() == 1
    pair = result.rows.filter(condition="optimistic", pseudoword="flu+pox")
    contexts = pair["left_context"] + " " + pair["right_context"]
    assert contexts.str.contains("flu+pox", literal=True).all()
    assert not contexts.str.contains(r"(^| )(flu|pox)( |$)").any()
    accuracy = dict(
        result.summary.filter(condition="realistic").select("window", "accuracy").rows()
    )
    assert accuracy["300"] == 1 and accuracy["baseline"] < 0.7


@pytest.mark.slow
def test_pseudowords_from_semcor(real_database):
    connection = polysemy.connect(real_database)
    result = study.run_study(connection, None, None, pseudoword_count=20, seed=0)
    assert set(result.summary["condition"]) == set(study.CONDITIONS)
    assert "Closest to real nouns" in result.remarks[-1]
    connection.register("data_set", result.rows)
    join_query = (
        "select count(*) from data_set join tokens using (document_id, position) where pos = 'n'"
    )
    assert connection.sql(join_query).fetchall() == [(len(result.rows),)]
