"""The link model, the clustering and the views, on values that can be computed by hand."""

import math
from dataclasses import replace
from itertools import combinations

import polars as pl
import pytest
import tiny
from helpers import execute_sql, query_database, query_scalar, run_command
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest
from tiny import Synset

import polysemy
from polysemy import PolysemyError, meanings
from polysemy.database.connection import connect_in_memory
from polysemy.database.sql import read_sql_file
from polysemy.meanings import ENTRY_THRESHOLD, LINK_THRESHOLD, homonymy, models
from polysemy.pipeline import options
from polysemy.pipeline.build import build_database

WEIGHTS = meanings.DATA_DIRECTORY / "weights.tsv"


def make_links(relatedness, lemma="word", names=""):
    """Return unlabelled pairs from {"ab": 0.9, …}, in which each letter is a sense."""
    rows = [(a, b, (a in names) + (b in names), value) for (a, b), value in relatedness.items()]
    return pl.DataFrame(
        rows, ["synset_a", "synset_b", "n_names", "relatedness"], orient="row"
    ).with_columns(
        lemma=pl.lit(lemma),
        pos=pl.lit("n"),
        later_synset="synset_b",
        derived_synset="synset_b",
        link=pl.lit(None, pl.String),
        **dict.fromkeys(("same_entry", "same_meaning", "are_known"), pl.lit(None, pl.Boolean)),
        **dict.fromkeys(("other_origins", "other_origins_across_pos", "joined_at"), pl.lit(0.0)),
    )


def compute_joined_at(pairs):
    connection = connect_in_memory()
    connection.register("links", pairs.drop("joined_at"))
    thresholds = {"meaning_threshold": LINK_THRESHOLD, "entry_threshold": ENTRY_THRESHOLD}
    rows = connection.execute(read_sql_file("meanings/joined_at"), thresholds).fetchall()
    return {a + b: height for _, a, b, height in rows}


def test_joined_at_is_the_weakest_edge_on_the_path():
    heights = compute_joined_at(make_links({"ab": 0.9, "ac": 0.2, "bc": 0.6}))
    assert heights == {"ab": 0.9, "ac": 0.6, "bc": 0.6}


def test_a_name_is_not_joined_to_other_senses():
    pairs = make_links({"ab": 0.1, "ac": 0.9, "bc": 0.9}, names="c")
    assert compute_joined_at(pairs) == {"ab": 0.1}


@given(st.data())
@pytest.mark.slow
def test_thresholds_recover_the_labels_whatever_the_relatedness(data):
    """Senses a to e have a label (entry, meaning). The unlabelled f and g must merge nothing."""
    groups = st.tuples(st.integers(0, 1), st.integers(0, 1))
    labels = dict(zip("abcde", data.draw(st.tuples(*[groups] * 5)), strict=True))
    pairs = [a + b for a, b in combinations("abcdefg", 2)]
    relatedness = {pair: data.draw(st.integers(1, 99)) / 100 for pair in pairs}
    labelled = [pair for pair in pairs if pair[1] in labels]
    same_entry = {pair: labels[pair[0]][0] == labels[pair[1]][0] for pair in labelled}
    same_meaning = {pair: labels[pair[0]] == labels[pair[1]] for pair in labelled}
    heights = compute_joined_at(
        make_links(relatedness).with_columns(
            same_entry=pl.Series(map(same_entry.get, pairs)),
            same_meaning=pl.Series(map(same_meaning.get, pairs)),
        )
    )
    assert {pair: heights[pair] >= LINK_THRESHOLD for pair in labelled} == same_meaning
    assert {pair: heights[pair] >= ENTRY_THRESHOLD for pair in labelled} == same_entry
    for a, b, c in combinations("abcdefg", 3):
        lowest, second, _ = sorted([heights[a + b], heights[a + c], heights[b + c]])
        assert lowest == second


@pytest.mark.parametrize(
    ("relatedness", "names", "expected"),
    [
        ({"ab": 0.9, "ac": 0.2, "bc": 0.6}, "", (0.46, 0.46)),
        ({"ab": 0.9, "ac": 0.2, "bc": 0.6}, "c", (0.1, 0.46)),
        ({"ab": 0.2}, "b", (0, 0.8)),
    ],
)
def test_a_word_is_one_if_each_sense_is_linked_to_an_earlier_one(db, relatedness, names, expected):
    """The weights leave the probability of a gap unchanged."""
    identity = {"word": {"intercept": 0, "log_odds_of_a_gap": 1, "log_senses": 0}}
    with polysemy.connect(db) as connection:
        evidence = homonymy.compute_word_evidence(connection, make_links(relatedness, names=names))
    words = homonymy.predict_word_probabilities(evidence, models.load_weights() | identity)
    whole_word = words.filter(pl.col("pos").is_null())
    assert whole_word["p_homonymous", "p_homonymous_with_names"].rows() == [expected]


def test_weights_bind_by_name(tmp_path):
    header, *lines = WEIGHTS.read_text().splitlines()
    (tmp_path / "w.tsv").write_text("\n".join([header, *reversed(lines)]))
    assert models.read_weight_file(tmp_path / "w.tsv") == models.read_weight_file(WEIGHTS)
    weights = {"word": {"log_senses": 2.0, "intercept": -1.0, "log_odds_of_a_gap": 0.5}}
    row = pl.DataFrame({"log_odds_of_a_gap": 4.0, "log_senses": 0.25})
    expected = round(1 / (1 + math.exp(-1.5)), 4)
    assert row.select(models.predict_probability(weights, "word")).item() == expected
    assert row.select(models.evaluate_term("log_odds_of_a_gap:log_senses")).item() == 1


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda lines: lines[:-1], "known shortness"),
        (lambda lines: [*lines, lines[-1]], "known shortness"),
        (lambda lines: [*lines, "link\tcolour\t1"], "link colour"),
        (lambda lines: [*lines, "direct\tintercept\t1"], "direct are_adjacent"),
        (lambda lines: [*lines[:-1], "known\tshortness\t"], "known shortness"),
        (lambda lines: ["a,b", "1,2"], "model"),
    ],
)
def test_invalid_weights_are_refused(tmp_path, edit, message):
    (tmp_path / "w.tsv").write_text("\n".join(edit(WEIGHTS.read_text().splitlines())))
    with pytest.raises(PolysemyError, match=message):
        models.read_weight_file(tmp_path / "w.tsv")


@pytest.mark.slow
def test_build_uses_and_remembers_the_users_weights(db, tmp_path):
    rows = [
        "model,term,weight",
        "word,intercept,0",
        "word,log_odds_of_a_gap,0",
        "word,log_senses,0",
    ]
    (tmp_path / "w.csv").write_text("\n".join(rows))
    sql = "select p_homonymous from homonymy where lemma = 'hen'"
    shipped_value = query_scalar(db, sql)
    for options_text in (["--weights", "w.csv"], ["--cutoff", "2"]):
        run_command("build", *options_text, "--db", db)
        assert query_scalar(db, sql) == 0.5 != shipped_value
    assert ("w.csv",) in query_database(db, "select name from sources where role = 'weights'")
    (tmp_path / "w.csv").write_text("\n".join(rows[:-1]))
    assert "word log_senses" in run_command("build", "--db", db, ok=False).stderr
    run_command("build", "--weights", "default", "--db", db)
    assert query_scalar(db, sql) == shipped_value


@pytest.fixture(scope="module")
def feature_db(tmp_path_factory):
    """A wordnet in which each word shows one feature."""
    directory = tmp_path_factory.mktemp("feature_db")
    synsets = {label: replace(synset, gloss="x") for label, synset in tiny.SYNSETS.items()} | {
        "bell.tool": Synset("bell", "tool", 'a hollow device; "ring the bell"'),
        "bell.name": Synset(
            "Alexander_Bell Bell", "person", "an inventor", instance=True, lexfile=18
        ),
        "roach.fish": Synset("roach", "animal", "a roach that swims in rivers", lexfile=5),
        "roach.insect": Synset("roach", "animal", "a roach that runs in kitchens", lexfile=5),
        "oak.tree": Synset("oak", "entity", "a tree with acorns"),
        "oak.wood": Synset("oak", "oak.tree", "wood of such trees"),
        "stretch.verb": Synset("stretch", pos="v", gloss="x"),
    }
    wordnet = tiny.write_wordnet(directory / "wn", synsets)
    build_database(
        directory / "db", options.parse_options(str(wordnet), None, "supersenses", ["none"])
    )
    return directory / "db"


@pytest.mark.parametrize(
    ("feature", "lemmas"),
    [
        ("across_pos and pos is null", "crane"),
        ("two_verbs and pos = 'v'", "stretch"),
        ("n_names = 1", "bell mole"),
        ("surname", "bell"),
        ("two_species", "roach"),
        ("shared_pointer", "fame oak roach"),
        ("shared_synonym", "cod sea_trout"),
        ("shared_term", "oak"),
        ("n_heads = 0", "sea_trout"),
        ("n_heads = 1", "bell stretch"),
        ("n_with_example = 1", "bell"),
        ("shortness = 1 / 3", "cod hen oak"),
    ],
)
def test_each_wordnet_feature(feature_db, feature, lemmas):
    actual = query_scalar(
        feature_db, f"select list(distinct lemma order by lemma) from sense_links where {feature}"
    )
    assert actual == lemmas.split()


def test_pairs_without_shipped_evidence_are_judged_by_the_wordnet(feature_db):
    weights = models.load_weights()["link_from_wordnet"]
    term_values = {
        "intercept": 1,
        "shared_pointer": 1,
        "shared_term": 1,
        "n_heads": 2,
        "shortness": 1 / 3,
    }
    log_odds = sum(weights[term] * value for term, value in term_values.items())
    actual = query_database(
        feature_db, "select is_covered, relatedness from sense_links where lemma = 'oak'"
    )
    assert actual == [(False, round(1 / (1 + math.exp(-log_odds)), 4))]


@pytest.mark.parametrize(
    ("threshold", "expected", "dominance"),
    [
        (0.3, [(3, 4, 1)], None),
        (0.5, [(2, 4, 4.5 / 5), (1, 0, 0.5 / 5)], 0.9),
        (0.95, [(1, 3, 3.5 / 5.5), (1, 1, 1.5 / 5.5), (1, 0, 0.5 / 5.5)], 3.5 / 5.5),
    ],
)
@pytest.mark.slow_after(1)
def test_the_threshold_sets_the_granularity(db, threshold, expected, dominance):
    height = f"if(synset_b = '{tiny.get_synset_id('lamb.food')}', 0.9, 0.4)"
    execute_sql(db, f"update sense_links set joined_at = {height} where lemma = 'lamb'")
    execute_sql(db, f"update settings set link_threshold = {threshold}")
    assert (
        query_database(db, "select n_senses, tag_count, share from meanings where lemma = 'lamb'")
        == expected
    )
    entropy = -sum(share * math.log2(share) for *_, share in expected if share)
    measures = "select n_clusters, dominance, n_tagged"
    (word,) = query_database(db, f"{measures}, entropy from homonymy where lemma = 'lamb'")
    assert word == pytest.approx((len(expected), dominance, 4, entropy))
    assert query_database(db, f"{measures} from homonymy_by_pos where lemma = 'lamb'") == [word[:3]]


def test_a_meaning_may_span_parts_of_speech(db):
    execute_sql(db, "update settings set link_threshold = 0")
    actual = query_database(db, "select pos, cluster from homonym_clusters where lemma = 'crane'")
    assert actual == [(pos, tiny.get_sense_key("crane.animal")) for pos in "nnv"]
    # The verb has the tagged uses, and so defines the meaning.
    verb = tiny.get_synset_id("crane.verb")
    assert query_database(db, "select n_senses, synset_id from meanings where lemma = 'crane'") == [
        (3, verb)
    ]
    assert query_database(db, "select pos from homonymy_by_pos where lemma = 'crane'") == [("n",)]


def test_names_never_make_a_homonym(db):
    execute_sql(db, "update settings set link_threshold = 0")
    actual = query_database(db, "select is_name, share from meanings where lemma = 'mole'")
    assert actual == [(False, None), (True, None)]
    measures = "select n_clusters, p_homonymous, p_homonymous_with_names > 0, dominance"
    assert query_database(db, f"{measures} from homonymy where lemma = 'mole'") == [
        (1, 0, True, None)
    ]


@pytest.mark.slow
def test_links_follow_neither_anchors_nor_include_names(db, tmp_path):
    views = ("sense_links", "homonym_clusters", "meanings", "homonymy", "homonymy_by_pos")
    before = [query_database(db, f"from {view}") for view in views]
    execute_sql(db, "update settings set include_names = false")
    build_database(db, options.parse_options(anchors="supersenses"))
    assert all(before) and [query_database(db, f"from {view}") for view in views] == before


@pytest.mark.slow
def test_too_many_senses_are_refused(db, tmp_path):
    many = tiny.SYNSETS | {f"v{n}": Synset("lamb", pos="v") for n in range(400)}
    wordnet = tiny.write_wordnet(tmp_path / "many", many)
    assert (
        "limit of 400 senses"
        in run_command("build", "--wordnet", wordnet, "--db", db, ok=False).stderr
    )


def store_lamb_counts(db, n_animal, n_person):
    """*Lamb* has two meanings, with so many uses. Returns the commoner's row, and the word's."""
    height = f"if(synset_b = '{tiny.get_synset_id('lamb.food')}', 0.9, 0.4)"
    counts = {
        tiny.get_sense_key("lamb.animal"): n_animal,
        tiny.get_sense_key("lamb.person"): n_person,
    }
    execute_sql(
        db,
        f"update sense_links set joined_at = {height} where lemma = 'lamb'; "
        "delete from sense_counts where source = 'mine'; update settings set frequency_source = "
        f"'mine'; insert into sense_counts select 'mine', unnest({[*counts]}), "
        f"unnest({[*counts.values()]})",
    )
    return query_database(
        db,
        "select share_low, share, share_high, dominance_low, dominance, dominance_high, "
        "entropy_low, entropy, entropy_high, n_tagged, homonymy.frequency_source "
        "from meanings join homonymy using (lemma) where lemma = 'lamb' order by share desc",
    )[0]


def test_shares_come_with_wilsons_interval(db):
    """Five uses are worth 1 / (1/5 + 1/20) = 4, and with Jeffreys's prior the share is 3/4."""
    wilson = binomtest(3, 4).proportion_ci(method="wilson")
    actual = store_lamb_counts(db, 4, 1)
    assert actual[:3] == pytest.approx((wilson.low, 0.75, wilson.high), abs=1e-4)
    assert actual[3:6] == pytest.approx((0.5, 0.75, wilson.high), abs=1e-4)
    assert actual[6:9] == pytest.approx(
        (compute_entropy(wilson.high), compute_entropy(0.75), 1), abs=1e-3
    )
    assert actual[9:] == (5, "mine")


def compute_entropy(share):
    return -share * math.log2(share) - (1 - share) * math.log2(1 - share)


def test_few_uses_give_a_wide_interval(db):
    low, share, high = store_lamb_counts(db, 3, 0)[:3]
    assert low < 0.5 and share == 0.875 and high < 1
    assert store_lamb_counts(db, 3000, 0)[0] > 0.8


def test_a_source_of_counts_must_exist(db):
    update = "update settings set frequency_source = 'nonesuch'"
    assert (
        "It has: semcor, wordnet"
        in run_command("sql", "--write", update, "--db", db, ok=False).stderr
    )
    execute_sql(db, update)
    assert "frequency_source" in run_command("word", "lamb", "--db", db, ok=False).stderr


@pytest.mark.slow
def test_a_corpus_of_yours_is_a_source(db, tmp_path):
    corpus = tiny.write_allwords(tmp_path, "mine", ["lamb.food", "lamb.food", "hen.food"])
    assert "can also be `corpus`" in run_command("build", "--corpus", corpus, "--db", db).stdout
    execute_sql(db, "update settings set frequency_source = 'corpus'")
    assert dict(query_database(db, "from counts_in_force")) == {
        tiny.get_sense_key("lamb.food"): 2,
        tiny.get_sense_key("hen.food"): 1,
    }
