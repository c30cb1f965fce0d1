"""Suffix rules and spelling normalization."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import polysemy
from polysemy.database.connection import connect_in_memory
from polysemy.morphology.lemmatizer import find_base_forms
from polysemy.morphology.spelling import normalize_lemma


def test_suffix_rules_follow_english_spelling(real_database):
    expected = {
        "taped": ["tape"],
        "tapped": ["tap"],
        "fined": ["fine"],
        "hoping": ["hope"],
        "hopes": ["hope", "hope"],
        "dying": ["die"],
        "being": ["be"],
        "eying": ["eye"],
        "singed": ["singe", "sing"],
    }
    with polysemy.connect(real_database) as connection:
        base_forms = find_base_forms(connection, [*expected, "boss", "seed", "number"])
    lemmas = {form: [row["lemma"] for row in rows] for form, rows in base_forms.items()}
    assert lemmas == expected


@pytest.fixture(scope="module")
def macro_connection():
    with connect_in_memory() as connection:
        yield connection


@given(text=st.text("aZÉe\u0301ß-_'’. \t\n\xa0\u2003\u200b\ufeffكِ"))
def test_python_and_sql_normalize_alike(macro_connection, text):
    (expected,) = macro_connection.execute("select spelled($1)", [text]).fetchone()
    assert normalize_lemma(text) == expected
