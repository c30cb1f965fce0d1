"""The in-memory index of lemmas, and its agreement with the SQL lemmatizer."""

import pytest

import polysemy
from polysemy.morphology.lemmatizer import create_lemmatizer_macros
from polysemy.morphology.spelling import get_spelling_key
from polysemy.morphology.suffix_rules import SUFFIX_RULES, Inflections
from polysemy.tagger.lemma_index import LemmaIndex
from polysemy.tagger.tokenization import find_lemma_candidates, tokenize_sentences

STEMS = ["", "b", "d", "tap", "bus", "se", "ag", "dy", "quiz", "pani", "travel", "box", "pota"]


@pytest.fixture(scope="module")
def connection(real_database):
    with polysemy.connect(real_database) as connection:
        yield connection


@pytest.fixture(scope="module")
def lemma_index(connection):
    return LemmaIndex(connection)


def test_python_and_sql_apply_suffix_rules_alike(connection):
    exceptions = connection.sql("select form, lemma, pos from inflections").fetchall()
    forms = {stem + rule.ending for stem in STEMS for rule in SUFFIX_RULES}
    forms |= {form for form, _, _ in exceptions}
    create_lemmatizer_macros(connection)
    expected = connection.execute(
        "with forms as (select unnest(?) as form) "
        "select form, lemma, pos from get_lemma_candidates('forms')",
        [[*forms]],
    ).fetchall()
    inflections = Inflections(exceptions)
    assert {(form, *base) for form in forms for base in inflections.find_bases(form)} == {*expected}


def test_python_and_sql_spelling_keys_are_equal(connection):
    lemmas = ["café", "a--b_c", "x–y", "ﬁancée", "œuvre", "straße", "o`clock", "ｃａｔ", "й", "ά"]
    lemmas += ["man\xadager", "שָׁלוֹם", "søren", "cafe\u0301", "한국", "-", "°", "naïve_é-1"]
    expected = connection.execute("select get_spelling_key(unnest(?))", [lemmas]).fetchall()
    assert [(get_spelling_key(lemma),) for lemma in lemmas] == expected


@pytest.mark.parametrize(
    ("phrase", "expected"),
    [
        ("took place", [("take_place", "v", False)]),
        ("Bank accounts", [("bank_account", "n", False)]),
        ("amici curiae", [("amicus_curiae", "n", False)]),
        ("T-shirts", [("t-shirt", "n", True)]),
        ("mothers-in-law", [("mother-in-law", "n", True)]),
        ("ice - cream", []),
        ("took places", []),
    ],
)
def test_phrase_is_inflected_at_either_end(lemma_index, phrase, expected):
    words = tokenize_sentences([phrase])
    candidates = find_lemma_candidates(lemma_index, words).filter(first=0, last=len(words) - 1)
    assert candidates.select("lemma", "pos", "is_joined").rows() == expected
