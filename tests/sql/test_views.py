"""Each view on the invented wordnet, whose expected results can be computed manually."""

import math
from collections import Counter
from itertools import combinations

import pytest
import tiny
from helpers import execute_sql, query_database, query_scalar
from hypothesis import given, settings
from hypothesis import strategies as st

import polysemy
from polysemy.pipeline import options
from polysemy.pipeline.build import build_database


def get_basic_type(db, label):
    return query_scalar(
        db, f"select basic_type from synset_types where synset_id = '{tiny.get_synset_id(label)}'"
    )


def get_pi(db, lemma):
    return query_scalar(db, f"select pi from polysemy_index where lemma = '{lemma}'")


@pytest.mark.parametrize(
    ("label", "expected"),
    [
        ("entity", "ent"),
        ("produce", "prd"),
        ("crane.tool", "art"),
        ("mole.name", "hum"),
        ("yam", "prd"),
        ("gourd", "prd"),
        ("robot", "art"),
        ("drone", "hum"),
    ],
)
def test_synset_types(db, label, expected):
    assert get_basic_type(db, label) == expected


def test_lemma_types_and_pairs(db):
    types = query_database(db, "select basic_type from lemma_types where lemma = 'lamb' order by 1")
    assert types == [("anm",), ("fod",), ("hum",)]
    pairs = query_database(
        db, "select type_a, type_b from lemma_ambiguities where lemma = 'lamb' order by all"
    )
    assert pairs == [("anm", "fod"), ("anm", "hum"), ("fod", "hum")]


def test_polysemy_classes(db):
    rows = query_database(
        db, "select n_types, n_lemmas, examples from polysemy_classes where types = 'anm fod'"
    )
    assert rows == [(2, 3, ["hen", "cod", "sea_trout"])]


def test_ambiguities_are_dense_ranked(db):
    assert query_database(
        db, "select type_a, type_b, frequency, bin from ambiguities order by bin, 1"
    ) == [
        ("anm", "fod", 4, 1),
        ("anm", "hum", 2, 2),
        ("anm", "art", 1, 3),
        ("fod", "hum", 1, 3),
    ]
    noun_count = query_scalar(db, "select count(*) from polysemy_index")
    (row,) = query_database(db, "select pmi, share_of_a, share_of_b from ambiguities where bin = 1")
    assert row == pytest.approx((math.log2(4 * noun_count / (7 * 5)), 4 / 7, 4 / 5))


def test_polysemy_index(db):
    rows = query_database(
        db, "from polysemy_index where lemma in ('lamb', 'crane', 'fame', 'renown') order by 1"
    )
    assert rows == [
        ("crane", 2, 2, 1, 0),
        ("fame", 2, 1, 0, None),
        ("lamb", 3, 3, 3, 1 / 3),
        ("renown", 1, 1, 0, None),
    ]


def test_by_cutoff(db):
    rows = query_database(
        db, "select cutoff, pi from polysemy_index_by_cutoff where lemma = 'lamb' order by 1"
    )
    assert rows == [(0, 0), (1, 1 / 3), (2, 2 / 3), (3, 1)]


def test_views_follow_the_settings(db):
    execute_sql(db, "update settings set cutoff = 2")
    assert (get_pi(db, "lamb"), get_pi(db, "mole")) == (2 / 3, 1)
    execute_sql(db, "update settings set include_names = false")
    assert get_pi(db, "mole") is None
    assert (
        query_scalar(
            db, "select frequency from ambiguities where (type_a, type_b) = ('anm', 'hum')"
        )
        == 1
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    "edit",
    [
        "insert into anchors (basic_type, sense_key) values ('prd', '{key}')",
        "insert into anchors (basic_type, synset_id) values ('prd', '{id}')",
        "update anchors set sense_key = '{key}' where basic_type = 'prd'",
        "update anchors set synset_id = '{id}' where basic_type = 'prd'",
    ],
)
@pytest.mark.parametrize("label", ["tool", "crane.tool"])
def test_views_follow_an_anchor_however_it_is_edited(db, edit, label):
    execute_sql(db, edit.format(key=tiny.get_sense_key(label), id=tiny.get_synset_id(label)))
    assert get_basic_type(db, "crane.tool") == "prd"
    build_database(db)
    assert get_basic_type(db, "crane.tool") == "prd"


def test_views_work_under_any_alias(db):
    with polysemy.connect(db) as connection:
        connection.execute(f"use memory; detach lexicon; attach '{db}' as other (read_only)")
        connection.execute("create table senses as select 1 as unrelated")
        rows = connection.sql("select pi from other.polysemy_index where lemma = 'lamb'").fetchall()
    assert rows == [(1 / 3,)]


@st.composite
def generate_hierarchy(draw):
    synsets = {"s0": tiny.Synset("w0")}
    for number in range(1, draw(st.integers(8, 30))):
        parents = draw(
            st.lists(st.sampled_from(list(synsets)), min_size=1, max_size=3, unique=True)
        )
        words = draw(st.lists(st.sampled_from("abcdef"), max_size=3, unique=True))
        synsets[f"s{number}"] = tiny.Synset(" ".join([f"w{number}", *words]), " ".join(parents))
    anchor_labels = draw(
        st.lists(st.sampled_from(list(synsets)[1:]), min_size=3, max_size=8, unique=True)
    )
    return synsets, {f"t{number}": label for number, label in enumerate([*anchor_labels, "s0"])}


def compute_reference_types(synsets, anchors):
    def find_ancestors(label):
        distances = {label: 0}
        for parent in synsets[label].parents.split():
            for ancestor, distance in find_ancestors(parent).items():
                distances[ancestor] = min(distances.get(ancestor, 99), distance + 1)
        return distances

    closure = {label: find_ancestors(label) for label in synsets}
    codes = {label: code for code, label in anchors.items()}
    for label, distances in closure.items():
        anchor_ancestors = [a for a in distances if a in codes]
        lowest = [
            a
            for a in anchor_ancestors
            if not any(a != b and a in closure[b] for b in anchor_ancestors)
        ]
        yield label, min((distances[a], -len(closure[a]), codes[a]) for a in lowest)[2]


@pytest.mark.slow
@settings(max_examples=8)
@given(hierarchy=generate_hierarchy())
def test_random_hierarchies(tmp_path_factory, hierarchy):
    synsets, anchors = hierarchy
    directory = tmp_path_factory.mktemp("random")
    wordnet = tiny.write_wordnet(directory / "wordnet", synsets)
    file = tiny.write_anchors(directory / "anchors.tsv", anchors, synsets)
    db = directory / "random.duckdb"
    build_database(db, options.parse_options(str(wordnet), None, str(file), ["none"]))

    types = dict(compute_reference_types(synsets, anchors))
    rows = query_database(db, "select synset_id, basic_type from synset_types order by 1")
    assert rows == [(tiny.get_synset_id(label, synsets), code) for label, code in types.items()]
    spectra = [
        {types[label] for label in synsets if word in synsets[label].words.split()}
        for word in "abcdef"
    ]
    frequencies = Counter(pair for codes in spectra for pair in combinations(sorted(codes), 2))
    assert (
        dict(query_database(db, "select (type_a, type_b), frequency from ambiguities"))
        == frequencies
    )
    curves = "select list(pi order by cutoff) from polysemy_index_by_cutoff group by lemma"
    for (curve,) in query_database(db, curves):
        assert (curve[0], curve[-1], sorted(curve)) == (0, 1, curve)
