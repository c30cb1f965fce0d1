"""Other wordnets, languages, anchors and corpora."""

import gzip
import re

import pytest
import tiny
from helpers import query_database, query_scalar, run_command

from polysemy import PolysemyError
from polysemy.pipeline import options
from polysemy.pipeline.build import build_database


@pytest.mark.slow
def test_wordnet_2021(tmp_path):
    """WordNet 3.1 is covered by the examples in the docs."""
    db = tmp_path / "other.duckdb"
    build_database(db, options.parse_options("wordnet2021", corpus=["none"]))
    assert query_database(db, "select count(*), max(bin) from ambiguities") == [(633, 135)]
    assert (
        query_scalar(db, "select count(*) from homonymy where p_homonymous between 0 and 1")
        > 15_000
    )
    # Neither the 2021 edition nor this build has tag counts, which must not make `time` rare.
    assert query_scalar(db, "select p_homonymous from homonymy where lemma = 'time'") < 0.3
    assert 0.9 < query_scalar(db, "select coverage from link_status") < 1
    assert query_scalar(db, "select n_clusters from homonymy where lemma = 'pupil'") == 2
    duplicate_count_query = "select count(*) - count(distinct (lemma, synset_id)) from senses"
    assert query_scalar(db, duplicate_count_query) == 38
    mismatch_count_query = (
        "select count(*) from lemma_usage join (select lemma, sum(n_senses) as n from meanings "
        "group by lemma) using (lemma) where n != n_senses_all_pos"
    )
    assert query_scalar(db, mismatch_count_query) == 0


@pytest.mark.slow
def test_lmf_equals_database_files(db, tmp_path):
    queries = [
        "from senses order by all",
        "from hypernym_closure order by all",
        "from polysemy_index order by all",
        "from token_senses order by all",
    ]
    before = [query_database(db, sql) for sql in queries]
    (tmp_path / "t.xml.gz").write_bytes(gzip.compress(tiny.format_lmf().encode()))
    build_database(db, options.parse_options("t.xml.gz"))
    assert [query_database(db, sql) for sql in queries] == before


@pytest.mark.slow
def test_lmf_ili_is_loaded_where_stated(db, tmp_path):
    document = tiny.format_lmf()
    for number, ili in enumerate(("i35545", "in", ""), 1):
        opening_tag = f'<Synset id="t-{number:08d}-n"'
        document = document.replace(opening_tag, f'{opening_tag} ili="{ili}"')
    (tmp_path / "t.xml").write_text(document)
    build_database(db, options.parse_options("t.xml"))
    assert query_database(db, "select synset_id, ili from synsets where ili is not null") == [
        ("00000001-n", "i35545")
    ]


def test_partial_wordnet_30_has_no_ili(db):
    assert query_scalar(db, "select version from sources where role = 'wordnet'") == "3.0"
    assert query_scalar(db, "select count(ili) from synsets") == 0


@pytest.mark.parametrize("escaped", ["km-sol-h__1.28.00..", "km-sl-h__1.28.00.."])
@pytest.mark.slow
def test_lmf_escapes(db, tmp_path, escaped):
    entry = (
        '<LexicalEntry id="k"><Lemma writtenForm="km/h" partOfSpeech="n"/>'
        f'<Sense id="t-{escaped}" synset="t-00000001-n"/>'
        '<Sense id="t-km-sl-h__5.00.00.a-sp-b-ap-s.00" synset="t-00000028-a"/></LexicalEntry>'
    )
    (tmp_path / "t.xml").write_text(tiny.format_lmf().replace("<Synset ", entry + "<Synset ", 1))
    build_database(db, options.parse_options("t.xml"))
    keys = query_scalar(
        db, "select list(sense_key order by 1 || sense_key) from senses where lemma = 'km/h'"
    )
    assert keys == ["km/h%1:28:00::", "km/h%5:00:00:a_b's:00"]


@pytest.mark.parametrize(
    ("corrupt", "message"),
    [
        (lambda text: re.sub("<SynsetRelation.*", "", text), "no hierarchy of its own"),
        (lambda text: text[:900], r"t.xml, line \d+: the XML is truncated"),
        (lambda text: text.replace(' synset="t-00000002-n"', ""), "line 9: the attribute 'synset'"),
        (lambda text: text.replace('target="t-00000008-n"', 'target="gone"'), "dangling.*gone"),
        (lambda text: '<!DOCTYPE x [<!ENTITY a "aaa">]>' + text, "entities are not expanded"),
        (lambda text: "<html></html>", "no <Lexicon>"),
    ],
)
@pytest.mark.slow_after(1)
def test_invalid_lmf(db, tmp_path, corrupt, message):
    (tmp_path / "t.xml").write_text(corrupt(tiny.format_lmf()))
    with pytest.raises(PolysemyError, match=message):
        build_database(db, options.parse_options("t.xml"))


@pytest.mark.slow
def test_omw_language(db, tmp_path):
    pairs = [
        ("agneau", "lamb.animal"),
        ("agneau", "lamb.food"),
        ("Pomme de terre", "yam"),
        ("GAP!", "tool"),
    ]
    lines = [f"{tiny.get_synset_id(label)}\tfra:lemma\t{word}\n" for word, label in pairs]
    file = tmp_path / "data/corpora/omw-1.4/fra/wn-data-fra.tab"
    file.parent.mkdir(parents=True)
    file.write_text("# Invented\tfra\thttp://a.example\tCC0\n" + "".join(lines))
    run_options = {"env": {"NLTK_DATA": tmp_path / "data"}}
    assert (
        "N = 1 (chosen so"
        in run_command("build", "--db", db, "--language", "fra", **run_options).stdout
    )
    assert query_database(db, "select lemma, n_types from polysemy_index order by 1") == [
        ("agneau", 2),
        ("pomme_de_terre", 1),
    ]
    assert "no clusters and no p_homonymous" in run_command("word", "agneau", "--db", db).stdout
    assert "lexicon's language (fra)" in run_command("regress", "--db", db, ok=False).stderr
    assert (
        "one of: eng, fra"
        in run_command("build", "--db", db, "--language", "xx", ok=False, **run_options).stderr
    )
    newer_wordnet = tiny.write_wordnet(tmp_path / "later", version="3.1")
    assert (
        "3.0 offsets"
        in run_command(
            "build", "--db", db, "--wordnet", newer_wordnet, ok=False, **run_options
        ).stderr
    )
    build_database(db, options.parse_options(language="eng"))
    assert query_scalar(db, "select count(*) from documents") == 3


def test_supersenses(db):
    build_database(db, options.parse_options(anchors="supersenses"))
    rows = query_database(
        db,
        "select basic_type, anchor_id from synset_types where synset_id = "
        f"'{tiny.get_synset_id('tool')}'",
    )
    assert rows == [("noun.artifact", None)]
    assert query_scalar(db, "select count(*) from anchors") == 0


@pytest.mark.slow
def test_custom_anchors_may_leave_synsets_without_a_type(db, tmp_path):
    animal, food = tiny.get_sense_key("animal"), tiny.get_synset_id("food")
    text = f"# Mine\nSense Key;Type\n{animal};Beast\n# by id\n{food};meal\n"
    (tmp_path / "mine.csv").write_text(text)
    assert "no type for 12 noun synsets" in " ".join(
        run_command("build", "--db", db, "--anchors", "mine.csv").stdout.split()
    )
    assert query_database(db, "select type_a, type_b from ambiguities") == [("beast", "meal")]
    assert query_database(
        db, "select n_senses, n_types, pi from polysemy_index where lemma = 'fame'"
    ) == [(2, 0, None)]
    assert query_database(db, "select one_type from lemma_discourses where lemma = 'fame'") == [
        (None,)
    ]
    assert (
        "by its offset"
        in run_command("build", "--db", db, "--wordnet", "wordnet31", ok=False).stderr
    )
    assert "no basic type" in " ".join(run_command("word", "fame", "--db", db).stdout.split())


@pytest.mark.slow
def test_allwords_datasets_get_unique_document_ids(db, tmp_path):
    tiny.write_allwords(tmp_path / "sets/a", "one", ["lamb.animal", "lamb.animal"])
    tiny.write_allwords(tmp_path / "sets/b", "one", ["lamb.food", "lamb.animal"])
    build_database(db, options.parse_options(corpus=["sets"]))
    assert query_database(db, "select document_id, one_type from lemma_discourses order by 1") == [
        ("b_one.d000", False),
        ("one.d000", True),
    ]
    assert query_scalar(db, "select sum(n_words) from documents") == 4
    (tmp_path / "sets/a/one.gold.key.txt").unlink()
    with pytest.raises(PolysemyError, match="needs its key file"):
        build_database(db)
