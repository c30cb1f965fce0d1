"""`fit` and `fit-trees`, on invented gold labels."""

from pathlib import Path

import numpy as np
import polars as pl
import pytest
from helpers import ROOT, run_command, run_csv

import polysemy
from polysemy.meanings import models
from polysemy.training.links.fit import compute_calibration_error
from polysemy.training.links.logistic import get_fold


@pytest.mark.slow
def test_fit_learns_a_rule_that_was_planted(real_database, tmp_path):
    """Invented labels: a word's verbs are one meaning, and its other senses another."""
    with polysemy.connect(real_database) as connection:
        senses = "from senses where lemma like 'h%'"
        connection.sql(f"select sense_key, pos = 'v' as cluster {senses}").write_csv("labels.csv")
        connection.sql(
            "select lemma as word, if(count(distinct pos = 'v') > 1, 'hom', 'poly') as class "
            "from senses where lemma like 'j%' group by lemma"
        ).write_csv("words.csv")
    arguments = (
        "labels.csv",
        "--words",
        "words.csv",
        "--weights",
        "weights.tsv",
        "--db",
        real_database,
    )
    metrics = {(r["gold"], r["pos"], r["metric"]): r["value"] for r in run_csv("fit", *arguments)}
    assert float(metrics["words.csv", "", "auc"]) > 0.9
    assert 0 < float(metrics["labels.csv", "", "entry_pair_f1"]) < 1
    assert models.read_weight_file(tmp_path / "weights.tsv")["link"]["across_pos"] < -2


def test_fit_needs_enough_labels(real_database):
    labels = "sense_key,cluster\nbat%1:05:00::,1\nbat%1:06:00::,2\n"
    assert (
        "25 homonyms"
        in run_command("fit", "-", "--db", real_database, input=labels, ok=False).stderr
    )
    unknown = labels.replace("bat", "xyz")
    assert (
        "no ambiguous word"
        in run_command("fit", "-", "--db", real_database, input=unknown, ok=False).stderr
    )


def test_calibration_error():
    p, truth = np.array([0.25] * 4 + [0.9]), np.array([1.0, 0, 0, 0, 0])
    assert compute_calibration_error(p, truth) == pytest.approx(0.18)


def test_the_listed_splits_are_those_of_fit():
    splits = pl.read_csv(ROOT / "bench/splits.tsv", separator="\t", quote_char=None)
    assert splits["fold"].to_list() == [get_fold(lemma) for lemma in splits["lemma"]]


@pytest.mark.slow
def test_fit_trees_learns_a_rule_that_was_planted(real_database):
    """Invented links: all senses come from the last, by metaphor if they share its file."""
    with polysemy.connect(real_database) as connection:
        connection.sql(
            "select max_by(sense_key, sense_number) over (partition by lemma) as from_sense_key, "
            "sense_key as to_sense_key, if(split_part(from_sense_key, ':', 2) = "
            "split_part(sense_key, ':', 2), 'Metaphor', 'metonymy') as relation "
            "from senses where pos = 'n' and lemma like 'd%'"
        ).write_csv("links.csv")
    rows = run_csv("fit-trees", "links.csv", "--weights", "w.tsv", "--db", real_database)
    metrics = {row["metric"]: float(row["value"]) for row in rows}
    assert metrics["p_metaphor_accuracy"] > 0.95
    assert models.read_weight_file(Path("w.tsv"))["metaphor"]["same_file"] > 1
    few = "from_sense_key,to_sense_key,relation\na,b,{}\n"
    for relation, message in (("metaphor", "50 metaphors"), ("irony", "row 2")):
        done = run_command(
            "fit-trees", "-", "--db", real_database, input=few.format(relation), ok=False
        )
        assert message in done.stderr


@pytest.mark.slow
def test_fit_trees_needs_pairs_that_are_not_linked(real_database):
    with polysemy.connect(real_database) as connection:
        connection.sql(
            "select min(sense_key) as from_sense_key, max(sense_key) as to_sense_key, "
            "if(hash(lemma) % 2 = 0, 'metaphor', 'metonymy') as relation "
            "from senses where pos = 'n' and lemma like 'd%' group by lemma having count(*) = 2"
        ).write_csv("links.csv")
    assert (
        "not linked"
        in run_command("fit-trees", "links.csv", "--db", real_database, ok=False).stderr
    )
