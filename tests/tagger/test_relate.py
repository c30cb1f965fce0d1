"""`relate`: the relatedness of two uses of a word."""

from pathlib import Path

import pandas as pd
import polars as pl
import pytest
from helpers import run_command
from polars.testing import assert_frame_equal

import polysemy
from polysemy.meanings.models import INTERCEPT
from polysemy.tagger import batches
from polysemy.tagger.encoder import Encoder
from polysemy.tagger.relatedness import features
from polysemy.tagger.relatedness.regression import load_weights
from polysemy.training.relatedness import FEATURES_BY_MODEL

BIRD, MACHINE = "The crane flew over the marsh.", "A crane lifted the steel beam."
TWICE = "The crane flew past a crane that lifted beams."
MEASURES = ["relatedness", "p_same_sense", "p_same_meaning"]
TABLE_OPTIONS = ["--columns", "a,b", "--target", "word"]
PAIRS = [
    ("crane", BIRD, MACHINE),
    ("Cranes", BIRD, "Two cranes were craning."),
    ("crane", BIRD, "It is not here."),
    (None, BIRD, MACHINE),
    ("zorb", "We zorbed down the hill.", "They were zorbing down the hill."),
    ("lamb", None, "The lambkine bleated."),
    ("*sea trout*", "We caught a sea-trout.", "We ate two sea trouts."),
    ("crane", TWICE, BIRD),
    ("craned", "She cranes to see the lamb.", "He was craning to see."),
    ("lamb", "She cranes to see the lamb.", "We ate lamb."),
]


def relate_rows(db, rows, **options):
    names = ["word", "a", "b", "start_a", "start_b"][: len(rows[0])]
    table = pl.DataFrame(rows, names, orient="row")
    return polysemy.relate(table, columns="a,b", target="word", db=db, **options)


@pytest.fixture(scope="module")
def result(tiny_database):
    return relate_rows(tiny_database, PAIRS)


def test_every_row_is_kept_in_order_with_its_status(result):
    assert result["word", "a", "b"].rows() == PAIRS
    assert result["form_a", "form_b", "status"].rows() == [
        ("crane", "crane", "tagged"),
        ("crane", "cranes", "tagged"),
        ("crane", None, "not_in_sentence"),
        (None, None, "not_in_sentence"),
        ("zorbed", "zorbing", "not_in_wordnet"),
        (None, "lambkine", "not_in_sentence"),
        ("sea-trout", "sea trouts", "tagged"),
        ("crane", "crane", "tagged"),
        ("cranes", "craning", "tagged"),
        ("lamb", "lamb", "tagged"),
    ]
    assert result["n_matches_a"].to_list() == [1, 1, 1, 0, 1, 0, 1, 2, 1, 1]
    for row in result.iter_rows(named=True):
        count = {"tagged": 3, "not_in_wordnet": 1, "not_in_sentence": 0}[row["status"]]
        assert all(0 <= row[name] <= 1 for name in MEASURES[:count])
        assert all(row[name] is None for name in MEASURES[count:])


def test_measures_are_symmetric(tiny_database, result):
    swapped = relate_rows(tiny_database, [(word, b, a) for word, a, b in PAIRS])
    assert_frame_equal(swapped[MEASURES], result[MEASURES], abs_tol=1e-4)
    assert swapped["sense_key_a"].equals(result["sense_key_b"])


def test_result_does_not_depend_on_batches(tiny_database, result, monkeypatch):
    monkeypatch.setattr(batches, "BATCH_CHARACTERS", 100)
    monkeypatch.setattr(features, "CHUNK_PAIRS", 1)
    assert_frame_equal(relate_rows(tiny_database, PAIRS), result, abs_tol=1e-4)


def test_identical_uses_have_relatedness_1(tiny_database):
    rows = [(word, text, text) for word, text in [("crane", "A crane."), ("zorb", "It is a zorb.")]]
    assert relate_rows(tiny_database, rows)["relatedness"].to_list() == [1, 1]


def test_probabilities_follow_from_the_tags(tiny_database, result):
    tags = polysemy.tag([BIRD, MACHINE], target="crane", top=9, db=tiny_database)
    products = tags.filter(sentence=BIRD).join(tags.filter(sentence=MACHINE), how="cross")
    for measure, key in (("p_same_sense", "sense_key"), ("p_same_meaning", "cluster")):
        rows = products.filter(pl.col(key) == pl.col(f"{key}_right"))
        expected = rows["p_sense"].dot(rows["p_sense_right"])
        assert result[measure][0] == pytest.approx(expected, abs=1e-3)
    assert [*result["sense_key_a", "sense_key_b"].row(0)] == [*tags.filter(rank=1)["sense_key"]]


def test_repeated_sentence_is_encoded_once(tiny_database, monkeypatch):
    sentences, encode_sentence = [], Encoder._encode_sentence

    def record_sentence(encoder, forms):
        sentences.append(" ".join(forms))
        return encode_sentence(encoder, forms)

    monkeypatch.setattr(Encoder, "_encode_sentence", record_sentence)
    text = "The crane saw the lamb ."
    relate_rows(tiny_database, [("crane", text, BIRD), ("crane", BIRD, text), ("lamb", text, text)])
    assert sentences.count(text) == 1


def test_offsets_select_the_occurrence(tiny_database):
    offsets = [(None, 4), (4, 8), (4, 22), (9, 4)]
    rows = [("crane", TWICE, TWICE, *pair) for pair in offsets]
    result = relate_rows(tiny_database, rows, offsets=["start_a", "start_b"])
    unspecified, same, different, missing = result["relatedness"]
    assert unspecified == same == 1 and different < 1 and missing is None


@pytest.mark.parametrize(
    ("a", "b", "expected_word"),
    [
        (BIRD, "The cranes were in it.", "crane"),
        ("Cranes saw a crane.", "Cranes, and the crane.", "crane"),
        ("It was zorbing.", "It was zorbed.", "zorb"),
    ],
)
def test_shared_word_is_the_default_target(tiny_database, a, b, expected_word):
    result = polysemy.relate(a, b, db=tiny_database)
    assert result["sentence1", "sentence2", "word"].rows() == [(a, b, expected_word)]
    assert result["relatedness"].count() == 1


def test_override_changes_the_link_and_the_meaning(db):
    before = polysemy.relate(BIRD, MACHINE, db=db).row(0, named=True)
    senses = polysemy.tag(BIRD, target="crane", top=9, db=db)["sense_key"]
    values = ", ".join(f"('{key}', 'one')" for key in senses)
    statement = f"insert into meaning_overrides (sense_key, label) values {values}"
    run_command("sql", "--write", statement, "--db", db)
    after = polysemy.relate(BIRD, MACHINE, db=db).row(0, named=True)
    assert before["p_same_meaning"] < 0.9 and after["p_same_meaning"] > 0.98
    assert after["relatedness"] > before["relatedness"] + 0.1 and after["label_a"] == "one"


def test_command_writes_the_rows_of_the_function(tiny_database, result):
    result["word", "a", "b"].write_csv("items.csv")
    process = run_command("relate", "items.csv", *TABLE_OPTIONS, "--db", tiny_database)
    assert process.stdout == result.write_csv()
    assert "10 rows: 6 tagged, 3 not_in_sentence, 1 not_in_wordnet" in process.stderr
    assert "In 1 pair" in process.stderr and "--offsets" in process.stderr


def test_command_displays_two_sentences(tiny_database, result):
    output = run_command("relate", BIRD, MACHINE, "--format", "table", "--db", tiny_database).stdout
    summary, first, second = output.splitlines()
    assert summary.startswith(f"crane: relatedness {result['relatedness'][0]:.2f}, p_same_sense")
    assert (first, second) == ("1. crane: a wading bird", "2. crane: a machine that lifts")


def test_pandas_frame_keeps_a_column_with_the_same_name(tiny_database, result):
    frame = pd.DataFrame({"word": "crane", "a,1": BIRD, "b": MACHINE, "relatedness": [3]})
    rows = polysemy.relate(frame, columns=("a,1", "b"), target="word", db=tiny_database)
    assert rows["relatedness", "polysemy_relatedness"].row(0) == (3, result["relatedness"][0])


def test_empty_table_has_all_columns(tiny_database, result):
    table = result["word", "a", "b"].clear()
    rows = polysemy.relate(table, columns="a,b", target="word", db=tiny_database)
    assert rows.equals(result.clear())


@pytest.mark.parametrize(
    ("arguments", "expected_message"),
    [
        (["The crane saw a lamb.", "A lamb met a crane."], "several words: crane, lamb"),
        ([BIRD, "It was the lamb."], "no content word. Name the word to compare with --target"),
        ([BIRD, "It was the lamb.", "--target", "crane"], "`crane` does not occur in sentence 2"),
        ([BIRD], "There is no file"),
        (["the", "crane", "flew"], "Got 3 arguments"),
        (["items.csv", "items.csv"], "`items.csv` is a file name"),
        ([BIRD, MACHINE, "--columns", "a,b"], "apply to one table"),
        (["items.csv", "--target", "word"], "with --columns"),
        (["items.csv", "--columns", "a", "--target", "word"], "--columns takes two column names"),
        (["items.csv", "--columns", "a,c", "--target", "word"], "has no column `c`"),
        (["items.csv", "--columns", "a,b", "--target", "start"], "No word occurs"),
        (["items.csv", *TABLE_OPTIONS, "--offsets", "start,start"], "line 2 of items.csv has `-1`"),
        (["items.csv", *TABLE_OPTIONS, "-o", "items.csv"], "is an input"),
        (["Der Kran ist nicht da.", "Ich sehe den Kran nicht.", "--target", "Kran"], "English"),
    ],
)
def test_invalid_input_is_explained(tiny_database, arguments, expected_message):
    Path("items.csv").write_text(f"word,a,b,start\ncrane,{BIRD},{MACHINE},-1\n")
    process = run_command("relate", *arguments, "--db", tiny_database, ok=False)
    assert expected_message in process.stderr


@pytest.mark.parametrize("arguments", [(BIRD,), ([BIRD], [MACHINE]), ([BIRD, MACHINE],), (BIRD, 1)])
def test_invalid_python_arguments_raise_polysemy_error(tiny_database, arguments):
    with pytest.raises(polysemy.PolysemyError, match="two sentences"):
        polysemy.relate(*arguments, db=tiny_database)


def test_shipped_weights_match_the_features():
    assert [(model, [*terms]) for model, terms in load_weights().items()] == [
        (model, [INTERCEPT, *terms]) for model, terms in FEATURES_BY_MODEL.items()
    ]


@pytest.mark.slow
def test_same_sense_outranks_polysemy_and_homonymy(real_database):
    loan, pasture = "The bank approved her loan.", "The lamb followed its mother across the field."
    rows = [
        ("bank", loan, "The bank raised its interest rates."),
        ("lamb", pasture, "We ate roast lamb with mint sauce."),
        ("bank", loan, "We fished from the muddy bank of the river."),
        ("zorb", "The zorb rolled down the hill.", "A zorb bounced down the slope."),
        ("zorb", "The zorb rolled down the hill.", "Please zorb your tax forms by Friday."),
    ]
    same, polysemous, homonymous, similar, dissimilar = relate_rows(real_database, rows)[
        "relatedness"
    ]
    assert same > polysemous > homonymous and same > 0.7 and homonymous < 0.2
    assert similar > dissimilar + 0.2


@pytest.mark.slow
def test_targets_that_share_a_span_are_scored_separately(real_database):
    texts = "He fell on the ground.", "She ground the coffee."
    rows = [(word, *texts) for word in ("ground", "grind")]
    expected = pl.concat(relate_rows(real_database, [row]) for row in rows)
    assert_frame_equal(relate_rows(real_database, rows), expected, abs_tol=1e-4)
    assert [key.partition("%")[0] for key in expected["sense_key_a"]] == ["ground", "grind"]
