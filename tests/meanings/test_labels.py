"""The labels in the views, on an invented wordnet with invented label files."""

import shutil
from pathlib import Path

import pytest
import tiny
from helpers import execute_sql, query_database
from labelled_wordnet import build_labelled_database

from polysemy import PolysemyError

ANIMAL, FOOD, PERSON = (tiny.get_sense_key(f"lamb.{name}") for name in ("animal", "food", "person"))
BIRD, TOOL, VERB = (tiny.get_sense_key(f"crane.{name}") for name in ("animal", "tool", "verb"))
ABSENT = "crane%1:99:00::"
# The wordnet lacks the head of the second meaning of *crane*, and its verb has no label.
LABEL_ROWS = {
    "senses": [
        (ANIMAL, 1, 1, 60, "true", "", ""),
        (FOOD, 1, 1, 20, "true", "weak metonymy", ANIMAL),
        (PERSON, 1, 2, 20, "false", "unrelated", ANIMAL),
        (BIRD, 1, 1, 80, "true", "", ""),
        (ABSENT, 2, 2, 0, "false", "", ""),
        (TOOL, 2, 2, 20, "true", "metaphor", ABSENT),
    ],
    "meanings": [
        (ANIMAL, "sheep", "wool, ewe, farm", 'A "lamb" ran.', "Feed the lamb."),
        (PERSON, "meek person", "", "", ""),
        (BIRD, "bird", "stork, heron, marsh", "A crane flew.", "The crane nests."),
        (ABSENT, "machine", "lift, steel, tower", "A crane lifts.", "Hire a crane."),
    ],
    "words": [
        ("crane", 8, "false", "", "", 2, "false"),
        ("lamb", 1, "true", "run away", 10, 1, "false"),
    ],
}


@pytest.fixture(scope="module")
def labelled(tmp_path_factory):
    return build_labelled_database(tmp_path_factory.mktemp("labels"), LABEL_ROWS)


def test_meanings_have_their_descriptions(labelled):
    columns = "cluster, entry, label, is_known, associates, examples, basis"
    assert query_database(labelled, f"select {columns} from meanings where lemma = 'lamb'") == [
        (
            *(ANIMAL, ANIMAL, "sheep", True, ["wool", "ewe", "farm"]),
            *(['A "lamb" ran.', "Feed the lamb."], "labels"),
        ),
        (PERSON, ANIMAL, "meek person", False, None, None, "labels"),
    ]
    counts = "select n_clusters, n_entries, n_known_meanings from homonymy where lemma = 'lamb'"
    assert query_database(labelled, counts) == [(2, 1, 1)]
    flags = "select unlisted_meaning, unlisted_share, is_offensive from word_labels"
    assert query_database(labelled, f"{flags} where lemma = 'lamb'") == [("run away", 0.1, True)]


def test_general_takes_its_shares_from_the_labels_and_its_total_from_the_corpus(labelled):
    sql = "select dominance, n_tagged from homonymy where lemma = 'lamb'"
    assert query_database(labelled, sql)[0] == pytest.approx((80.5 / 101, 1000), 1e-5)
    calibrated = 0.8**0.7 / (0.8**0.7 + 0.2**0.7)
    sql = f"select n from counts_in_force where sense_key = '{BIRD}'"
    assert query_database(labelled, sql)[0] == pytest.approx((2 * calibrated,), 1e-4)


def test_a_description_survives_the_loss_of_its_head(labelled):
    sql = "select label from meanings where lemma = 'crane' and label is not null order by 1"
    assert query_database(labelled, sql) == [("bird",), ("machine",)]


def test_unlabelled_senses_fall_back_on_the_statistical_model(labelled):
    sql = "select distinct basis, label, is_known from meanings where lemma = 'hen'"
    assert query_database(labelled, sql) == [("model", None, None)]
    sql = f"select is_known from homonym_clusters where sense_key = '{VERB}'"
    assert query_database(labelled, sql) == [(None,)]


@pytest.mark.parametrize(
    ("threshold", "labels", "n_entries"),
    [
        (0.5, ["sheep"], 1),
        (0.77, ["meek person", "sheep"], 1),
        (1, ["meek person", "sheep", None], 1),
    ],
)
def test_the_threshold_merges_toward_entries_and_splits(labelled, threshold, labels, n_entries):
    database = shutil.copy(labelled, "copy.duckdb")
    execute_sql(database, f"update settings set link_threshold = {threshold}")
    sql = "select list(label order by label), count(distinct entry) from meanings"
    assert query_database(database, f"{sql} where lemma = 'lamb'") == [(labels, n_entries)]


def test_the_tree_follows_the_labels(labelled):
    sql = "select sense_key, parent_sense_key, kind, pos from sense_trees where lemma = 'lamb'"
    expected = [
        (ANIMAL, None, None, "n"),
        (FOOD, ANIMAL, "metonymy", "n"),
        (PERSON, None, None, "n"),
    ]
    assert query_database(labelled, sql) == expected


def test_a_wordnet_that_does_not_derive_from_princetons_gets_no_labels(db):
    assert (
        query_database(db, "select sense_key from sense_labels union select lemma from word_labels")
        == []
    )


def test_a_cycle_in_the_labels_stops_the_build():
    cycle = [
        (ANIMAL, 1, 1, 50, "true", "metaphor", FOOD),
        (FOOD, 1, 1, 50, "true", "metaphor", ANIMAL),
    ]
    with pytest.raises(PolysemyError, match="cycle"):
        build_labelled_database(Path.cwd(), LABEL_ROWS | {"senses": cycle})
