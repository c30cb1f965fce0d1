"""Lemmatization, spelling variants and sense identifiers."""

from pathlib import Path

import pytest
import tiny
from helpers import execute_sql, run_command, run_csv

import polysemy
from polysemy.errors import PolysemyError
from polysemy.tagger.tokenization import find_lemma_candidates, tokenize_sentences

PLURALS = {
    "attorneys general": "attorney_general",
    "rules of thumb": "rule_of_thumb",
    "field mice": "field_mouse",
    "spoonsful": "spoonful",
    "ice creams": "ice_cream",
    "mothers in law": "mother-in-law",
    "amici curiae": "amicus_curiae",
    "T shirts": "t-shirt",
    "cafés": "cafe",
    "epochs": "epoch",
}
VERB_AND_ADJECTIVE_FORMS = {
    "went": "go",
    "gutted": "gut",
    "partied": "party",
    "blogged": "blog",
    "spamming": "spam",
    "tarmacked": "tarmac",
    "gave up": "give_up",
    "happiest": "happy",
}
INFLECTED_FORMS = PLURALS | VERB_AND_ADJECTIVE_FORMS


def score_lemmas(words, database, **options):
    return polysemy.score(list(words), db=database, **options)["lemma"].to_list()


@pytest.mark.slow
def test_word_and_score_lemmatize_alike(real_database):
    expected = [*INFLECTED_FORMS.values()]
    assert score_lemmas(INFLECTED_FORMS, real_database, lemmatize=True) == expected
    assert (
        polysemy.word([*INFLECTED_FORMS], db=real_database).measures["lemma"].to_list() == expected
    )


def test_tagger_uses_the_same_lemmatizer(real_database):
    with polysemy.connect(real_database) as connection:
        candidates = find_lemma_candidates(
            connection, tokenize_sentences([*INFLECTED_FORMS, "fined"])
        )
    assert set(INFLECTED_FORMS.values()) <= set(candidates["lemma"])
    assert set(candidates.filter(spelling="fined")["lemma"]) == {"fine"}


@pytest.mark.slow
def test_lemmatize_respects_pos(real_database):
    words = ["leaves", "taped", "was"]
    assert score_lemmas(words, real_database, lemmatize=True) == ["leaf", "taped", "was"]
    assert score_lemmas(words, real_database, lemmatize=True, pos="v") == ["leave", "tape", "be"]


@pytest.mark.slow
def test_word_mentions_base_forms_and_noun_spelling(real_database):
    output = run_command("word", "went", "saw", "left", "hot-dog", "--db", real_database).stdout
    assert output.startswith("go:") and "`went` is a form of the verb `go`." in output
    assert "also a form of the verb `see`" in output and "also a form of the verb `leave`" in output
    assert "The noun is spelled `hot_dog`." in output


@pytest.mark.slow
def test_noun_variant_takes_precedence_over_exact_verb(real_database):
    # Later calls take the in-memory path.
    for _ in range(6):
        assert score_lemmas(["hot-dog", "cover up", "eat"], real_database) == [
            "hot_dog",
            "cover-up",
            "eat",
        ]
    assert score_lemmas(["hot-dog", "hot dog"], real_database, pos="v") == ["hot-dog", "hot-dog"]


@pytest.mark.slow
def test_unmarked_spelling_finds_the_marked_noun(db):
    entries = {"درس": "crane.verb", "دَرْس": "tool", "كَتَبَ": "crane.verb", "كُتُب": "root"}
    entries |= {"marche": "crane.verb", "marché": "person"}
    lines = (f"{tiny.get_synset_id(label)}\tlemma\t{word}\n" for word, label in entries.items())
    Path("words.tab").write_text("".join(lines))
    run_command("build", "--language", "words.tab", "--db", db)
    words = ["درس", "دَرْسٌ", "كتب", "كَتَبَ", "marche"]
    assert score_lemmas(words, db) == ["دَرْس", "دَرْس", "كُتُب", "كَتَبَ", "marché"]
    assert score_lemmas(["درس"], db, pos="v") == ["درس"]
    assert polysemy.word(tiny.get_synset_id("tool"), db=db).lemmas == ["دَرْس"]
    with pytest.raises(PolysemyError, match="has no word in this lexicon"):
        polysemy.word(tiny.get_synset_id("yam"), db=db)


@pytest.mark.slow
def test_identifiers_resolve_to_senses(real_database):
    dog, satellite = "dog%1:05:00::", "bang-up%5:00:00:good:01"
    offsets = ["02084071-n", "n02084071", "wn:02084071n", "2084071-n", "02084071"]
    expected = dict.fromkeys([*offsets, "dog.n.01", "Dog.n.1", "dog#n#1", "dog%1:05:00"], dog)
    expected |= dict.fromkeys(["01123879-s", "01123879-a", "bang-up.s.01"], satellite)
    expected |= {
        "bang-up%3:00:00:good:01": satellite,
        "bank%1:14:00::": "bank%1:14:00::",
        "dog.n.02": "dog%1:18:01::",
        "i35545": "entity%1:03:00::",
        "dog": None,
        "10000": None,
    }
    measures = polysemy.word([*expected], db=real_database).measures
    assert dict(measures.select("word", "sense_key").rows()) == expected
    assert measures["lemma"].null_count() == 0


@pytest.mark.slow
def test_word_reports_the_identified_sense(real_database):
    assert (
        "`dog.n.02` is sense n2 (dog%1:18:01::"
        in run_command("word", "dog.n.02", "--db", real_database).stdout
    )
    rows = run_csv("word", "bank%1:14:00::", "--db", real_database)
    assert [row["synset_id"] for row in rows if row["is_queried"] == "true"] == ["08420278-n"]


@pytest.mark.parametrize(
    ("identifier", "message"),
    [
        ("dog.n.99", "Identifiers differ between wordnets"),
        ("dog%1:99:00::", "Identifiers differ between wordnets"),
        ("99999999-n", "Identifiers differ between wordnets"),
        ("bn:02084071n", "is not in this wordnet"),
        ("00001740", "matches several synsets"),
    ],
)
@pytest.mark.slow_after(2)
def test_unresolved_identifier_is_an_error(real_database, identifier, message):
    with pytest.raises(PolysemyError, match=message):
        polysemy.word(identifier, db=real_database)


def test_ili_without_its_column_is_an_error(db):
    execute_sql(db, "alter table synsets drop column ili")
    assert "polysemy build" in run_command("word", "i1", "--db", db, ok=False).stderr


def test_word_uses_the_exception_list_of_any_wordnet(db):
    assert polysemy.word(["lambs", "lambkine"], db=db).lemmas == ["lamb"]
