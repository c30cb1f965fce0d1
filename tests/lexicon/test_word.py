"""The output of `word` as text, HTML, rows and a picture, and the labels in `score`."""

import re
from pathlib import Path

import pytest
from helpers import execute_sql, query_database, run_command, run_csv

import polysemy
from polysemy.lexicon import word as word_module
from polysemy.lexicon.rendering.reasons import list_reasons
from polysemy.lexicon.rendering.sense_tree import build_tree
from polysemy.lexicon.rendering.summary import summarize_word
from polysemy.lexicon.rendering.text import render_plain_text
from polysemy.lexicon.rendering.word_rows import WordRows
from polysemy.meanings import LINK_THRESHOLD


@pytest.fixture(autouse=True)
def terminal_width(monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")


def make_word(known_flags, *, entries=None, links=(), **word_labels):
    """Return an invented verb. `known_flags` has a list per meaning, with a flag per sense."""
    senses, meanings = [], []
    for cluster, flags in enumerate(known_flags, 1):
        for is_known in flags:
            number = len(senses) + 1
            senses.append(
                {"synset_id": str(number), "sense_key": str(number), "sense_number": number}
                | {"pos": "v", "cluster": cluster, "definition": f"gloss {number}", "n_uses": 1}
                | {"is_known": is_known, "is_name": False, "counts_for_pi": False}
                | {"unlisted_meaning": None, "is_offensive": None, **word_labels}
            )
        meanings.append(
            {"cluster": cluster, "entry": entries[cluster - 1] if entries else cluster}
            | {"label": f"label {cluster}", "share": 1 / len(known_flags), "examples": None}
            | {"is_known": None if None in flags else any(flags)}
            | {"is_name": False, "is_offensive": False, "frequency_source": "general"}
            | {"basis": "labels"}
        )
    settings = {
        "frequency_source": "general",
        "link_threshold": LINK_THRESHOLD,
        "uses_ratings": False,
    }
    return WordRows("blick", settings, None, [], senses, meanings, [], [], [], links=[*links])


def render_word(*arguments, **options):
    return render_plain_text(summarize_word(make_word(*arguments, **options), show_all=False))


@pytest.mark.parametrize(
    ("known_flags", "expected"),
    [
        ([[True]] * 3 + [[False]], "a homonym: most speakers know 3 unrelated meanings"),
        ([[True, True, False, True]], "one meaning, with 4 related senses"),
        ([[True], [False]], "one meaning that people know, and an obscure one"),
        ([[True], [False], [False]], "one meaning that people know, and 2 obscure ones"),
        ([[True], [None]], "one meaning that people know, and 1 without a label"),
        ([[False], [False]], "a word that few people know: 2 unrelated meanings"),
        ([[None], [None]], "probably 2 unrelated meanings"),
        ([[None]], "one meaning, with a single sense"),
    ],
)
def test_verdict_counts_known_meanings(known_flags, expected):
    assert render_word(known_flags).splitlines()[0] == f"blick: {expected}"


@pytest.mark.parametrize("is_known", [True, None])
def test_unlisted_meaning_and_rudeness_are_mentioned(is_known):
    page = render_word([[is_known]], unlisted_meaning="modal verb", is_offensive=True)
    assert "WordNet lacks" in page.splitlines()[0] and "“modal verb”" in page and "rude" in page


def test_shared_entry_is_mentioned():
    assert "Meanings 1 and 3 share an origin" in render_word([[True]] * 3, entries="aba")
    assert "dictionary" not in render_word([[True]] * 3)


def test_obscure_senses_are_hidden_unless_none_is_known():
    page = render_word([[True, False], [False]])
    assert re.findall(r"gloss \d", page) == ["gloss 1"]
    assert "and 1 obscure sense" in page and "1 obscure meaning (label 2)" in page
    assert len(re.findall(r"gloss \d", render_word([[False, False], [False]]))) == 3


def test_sense_with_hidden_parent_attaches_to_ancestor_without_kind():
    synsets = {
        name: {"synset_id": name, "sense_id": name, "parent_id": parent, "kind": "metaphor"}
        | {"definition": name, "n_uses": 1, "is_known": True}
        for name, parent in (("n1", None), ("n2", "n1"), ("n3", "n2"))
    }
    _, child = build_tree([synsets["n1"], synsets["n3"]], synsets, None)
    assert (child.parent_id, child.kind, child.depth) == ("n1", None, 1)


@pytest.mark.parametrize(
    ("entries", "same_meaning", "origin_column", "expected"),
    [
        ("ab", False, "other_origins", "separate entries, and Webster's"),
        ("ab", False, "same_origin", "separate entries, although Webster's"),
        ("aa", False, "same_origin", "of one entry, and Webster's"),
        ("aa", False, "other_origins", "of one entry, although Webster's"),
        ("aa", True, "same_origin", "although the labels make them one meaning"),
        ("ab", None, "same_origin", "model separates them, although Webster's"),
    ],
)
def test_contrary_evidence_is_marked(entries, same_meaning, origin_column, expected):
    link = dict.fromkeys(
        [
            "same_origin",
            "same_origin_apart",
            "related_origins",
            "unstated_origin",
            "other_origins",
            "other_origins_across_pos",
            "relatedness",
            "n_languages",
            "gloss_similarity",
            "two_species",
        ],
        0,
    )
    link |= {"synset_a": "1", "synset_b": "2", "is_covered": True, "same_meaning": same_meaning}
    word = make_word([[True], [True]], entries=entries, links=[link | {origin_column: 1}])
    ((caption, reason),) = list_reasons(word, word.meanings[1], word.meanings[:1])
    assert caption == "Apart from 1" and expected in reason


@pytest.mark.slow
@pytest.mark.parametrize("lemma", ["bat", "break"])
def test_default_view_fits_on_one_screen(real_database, lemma):
    page = run_command("word", lemma, "--db", real_database).stdout
    lines = page.splitlines()
    assert len(lines) <= 23 and max(map(len, lines)) <= 80
    assert "model-labelled" in lines[-1] and "--all" in lines[-1] and lines[-2].startswith("π = ")
    assert "p_" not in page and "Together" not in page and "% to " not in page


def test_meanings_have_label_share_and_example(real_database):
    result = polysemy.word("bat", db=real_database)
    for page in (repr(result), result._repr_html_()):
        assert "a homonym" in page and "all=True" in page
        for meaning in result.meanings.filter("is_known").to_dicts():
            assert f"{meaning['label']}, {meaning['share']:.0%} of uses" in page
            assert meaning["examples"][0] in page


def test_all_shows_every_sense_and_the_evidence(real_database):
    result = polysemy.word("lamb", all=True, db=real_database)
    for page in (
        run_command("word", "lamb", "--all", "--db", real_database).stdout,
        result._repr_html_(),
    ):
        for pos, number in result.senses["pos", "sense_number"].rows():
            assert f"{pos}{number}" in page
        assert "Together: the labels make them one meaning" in page
        for part in ("p_known_homonym = ", "As a proper name", "(n1, n5)", "anm fod", "π = "):
            assert part in page


def test_default_view_skips_the_queries_of_all(db, monkeypatch):
    for name in ("homonymy", "links", "patterns", "nouns"):
        monkeypatch.setitem(word_module.QUERIES, name, "select error('unused')")
    assert "n1" in run_command("word", "lamb", "--db", db).stdout


def test_changed_threshold_is_mentioned(db):
    execute_sql(db, "update settings set link_threshold = 0.9")
    assert "link_threshold = 0.9" in " ".join(
        run_command("word", "lamb", "--db", db).stdout.split()
    )


@pytest.mark.slow
def test_rows_have_label_and_entry(real_database):
    rows = run_csv("word", "bat", "--db", real_database)
    assert [*rows[0]][-4:] == ["is_queried", "label", "entry", "basis"]
    expected = query_database(
        real_database, "select cluster, label, entry from meanings where lemma = 'bat'"
    )
    assert {(row["cluster"], row["label"], row["entry"]) for row in rows} == {*expected}
    measures = polysemy.word("ear", db=real_database).measures
    assert measures.columns[-3:] == ["n_entries", "n_known_meanings", "is_overridden"]
    assert measures.row(0)[-3:] == (2, 2, False)


@pytest.mark.slow
def test_score_names_meanings_by_label_or_gloss(real_database):
    scored = polysemy.score(["ear", "lamb", "can", "nonesuchx"], db=real_database)
    new_columns = ["meaning_1", "meaning_2", "n_entries", "n_known_meanings", "unlisted_meaning"]
    assert scored.columns[-6:-1] == new_columns
    ear, lamb, can, unknown = scored.select(new_columns).rows()
    assert ear == (*polysemy.word("ear", db=real_database).meanings["label"], 2, 2, None)
    assert lamb == ("young sheep", None, 1, 1, None)
    assert "modal" in can[-1] and unknown == (None,) * 5


@pytest.mark.slow
def test_senses_form_a_tree(real_database):
    trees = polysemy.word(["lamb", "mouth"], db=real_database).trees
    links = {key: rest for key, *rest in trees["sense_key", "parent_sense_key", "kind"].rows()}
    assert links["lamb%1:05:00::"] == [None, None]
    assert links["lamb%1:13:00::"] == ["lamb%1:05:00::", "metonymy"]
    assert links["mouth%1:17:00::"][1] == "metaphor"
    assert "─ by metonymy: the flesh" in run_command("word", "lamb", "--db", real_database).stdout
    assert (
        query_database(real_database, "from sense_links where pos = 'n' and p_metaphor is null")
        == []
    )


@pytest.mark.parametrize(
    ("name", "signature"), [("a.svg", b"<?xml"), ("a.PDF", b"%PDF"), ("a.png", b"\x89PNG")]
)
@pytest.mark.slow_after(1)
def test_picture_has_the_format_of_its_extension(tiny_database, name, signature):
    run_command("word", "lamb", "mole", "stretch", "-o", name, "--db", tiny_database)
    assert Path(name).read_bytes().startswith(signature)
