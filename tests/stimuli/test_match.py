"""`match` with polysemy's measures: presets, neighbours, tolerances, items and rejects."""

import itertools
import random
import shutil
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from helpers import execute_sql, query_database, run_command, run_csv
from hypothesis import given, settings
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein

import polysemy
from polysemy import PolysemyError
from polysemy.stats import assignment, matching
from polysemy.stats.neighbours import Vocabulary

EXCLUDED_WORDS = {
    "offensive words": ["taco", "slut"],
    "names": ["Bay"],
    "abbreviations": ["cd", "vet"],
    "inflected forms": ["bound", "fell"],
}


@pytest.fixture(scope="module")
def norms(real_database):
    """Short words with invented frequencies. As in SUBTLEX, a name has a capital."""
    words = query_database(
        real_database,
        "select lemma from lemma_usage where regexp_full_match(lemma, '[a-z]{2,5}') "
        "and n_tagged_all_pos > 3 or lemma in ('taco', 'slut') order by lemma",
    )
    rng = random.Random(0)
    rows = [("Bay" if word == "bay" else word, round(rng.gauss(3, 1), 2)) for (word,) in words]
    return pl.DataFrame(rows, ["Word", "freq"], orient="row")


@pytest.mark.slow
def test_match_command_writes_rows_plot_and_methods(real_database, norms):
    norms.write_csv("norms.tsv", separator="\t")
    process = run_command(
        *("match", "norms.tsv", "--group", "p_known_homonym", "--on", "freq,length,old20"),
        *("-n", 30, "--where", "n_tagged > 3", "--db", real_database, "-o", "picked.csv"),
        *("--plot", "plot.svg", "--methods", "methods.txt"),
    )
    selected = pl.read_csv("picked.csv")
    hom, poly = (selected.filter(match_group=name) for name in ("hom", "poly"))
    assert len(hom) == len(poly) == 30 and selected.columns[:2] == norms.columns
    assert hom["p_known_homonym"].min() >= 0.6 and hom["share_1"].max() <= 0.9
    assert hom["meaning_2"].count() == 30 and hom["meaning_1"].str.count_matches(" ").max() < 9
    assert poly["meaning_2"].count() == 0 and not {"arm", "jar", "vice"} & {*poly["Word"]}
    assert (selected["length"] == selected["Word"].str.len_chars()).all()
    assert selected["old20"].min() >= 1 and selected["n_tagged"].min() > 3
    assert "taken from the wordnet" in process.stderr and "offensive words" in process.stderr
    methods = Path("methods.txt").read_text()
    assert all(part in methods for part in ("30 sets", "WordNet 3.0", "Utt & Padó", "Yarkoni"))
    assert "old20" in Path("plot.svg").read_text()


@pytest.mark.slow
def test_presets_exclude_words_unless_kept(real_database):
    eligible_words = ["bat", "bark", "fame", "hug", "sad", "boss", "seed", "horn"]
    words = [word for kind in EXCLUDED_WORDS.values() for word in kind] + eligible_words
    options = {
        "group": "p_homonymous:0.6:0.61",
        "on": "length",
        "accept_poor": True,
        "db": real_database,
    }
    result = polysemy.match(words, **options)
    assert (
        dict(result.left_out.rows()).items()
        >= {k: len(v) for k, v in EXCLUDED_WORDS.items()}.items()
    )
    assert {*result.rows["word"]} <= {*eligible_words}
    kept = polysemy.match(words, keep="names,inflected", **options).left_out["reason"]
    assert "names" not in kept and "offensive words" in kept


@pytest.mark.slow
@pytest.mark.parametrize("group", ["p_homonymous", "ambiguity"])
def test_labelled_words_are_no_controls(real_database, norms, group, tmp_path):
    options = {"group": group, "on": "freq", "n": 5, "db": shutil.copy(real_database, tmp_path)}
    rows = polysemy.match(norms, **options).rows
    controls = rows.filter(~pl.col("match_group").str.starts_with("hom"))["Word"]
    unlisted_words, rude_words = tuple(controls[:2]), tuple(controls[2:])
    execute_sql(
        options["db"],
        f"delete from word_labels where lemma in {tuple(controls)}; "
        "insert into word_labels (lemma, unlisted_meaning, is_offensive) "
        f"select unnest({[*unlisted_words]}), 'invented', false "
        f"union all select unnest({[*rude_words]}), null, true",
    )
    result = polysemy.match(norms, where="meaning_1 is not null", **options)
    assert {*result.rows["Word"]}.isdisjoint(controls)
    assert "meanings and their shares are model-labelled" in result.methods


@pytest.mark.slow
def test_offensive_flag_marks_terms_not_referents(real_database):
    marked = {
        word
        for (word,) in query_database(
            real_database, "select lemma from meanings where is_offensive"
        )
    }
    assert {"taco", "chink", "bitch", "hillbilly"} <= marked
    assert not {"quarterback", "euphemism", "censor", "mother", "dog", "attack"} & marked


@pytest.mark.parametrize(
    ("group", "labels"),
    [
        ("balance", {"balanced", "biased"}),
        ("ambiguity", {"homonym", "polyseme", "unambiguous"}),
        ("p_metaphor", {"metaphoric", "metonymic"}),
    ],
)
@pytest.mark.slow_after(1)
def test_preset_yields_its_groups(real_database, norms, group, labels):
    rows = polysemy.match(norms, group=group, on="freq", n=5, db=real_database).rows
    assert {*rows["match_group"]} == labels and len(rows) == 5 * len(labels)


spellings = st.text("abc", min_size=1, max_size=7)


@settings(max_examples=25)
@given(st.sets(spellings, min_size=22, max_size=60), st.lists(spellings, min_size=1, max_size=5))
def test_neighbour_measures_match_brute_force(vocabulary, words):
    index = Vocabulary(vocabulary)
    for word, old20, n in zip(
        words, index.compute_old20(words), index.compute_coltheart_n(words), strict=True
    ):
        distances = sorted(Levenshtein.distance(word, other) for other in vocabulary - {word})
        same_length = (other for other in vocabulary if len(other) == len(word))
        assert old20 == pytest.approx(np.mean(distances[:20]))
        assert n == sum(
            sum(map(str.__ne__, word, other, strict=False)) == 1 for other in same_length
        )


@pytest.fixture
def table():
    rng = np.random.default_rng(0)
    return pl.DataFrame(
        {
            "word": [f"w{chr(97 + n % 26)}{chr(97 + n // 26)}" for n in range(600)],
            "g": rng.choice([*"abc"], 600, p=[0.15, 0.35, 0.5]),
            "x": rng.normal(size=600).round(1),
            "y": rng.normal(size=600),
            "kind": rng.choice(["Noun", "verb"], 600),
        }
    )


def test_custom_neighbour_vocabulary(table):
    vocabulary = [f"W{letter}a" for letter in "abcdefghijklmnopqrstuvwxyz"]
    rows = polysemy.match(table, items="waa", on="coltheart_n,old20", neighbours=vocabulary).rows
    assert rows.select("coltheart_n", "old20").rows() == [(25, 1.0)] * 2


def list_word_sets(rows):
    return [*map(tuple, rows.group_by("match_set", maintain_order=True).agg("word")["word"])]


def test_tolerances_hold_in_every_set(table):
    options = {"group": "g", "on": "x:0.1,y,kind:0", "n": 40}
    first = polysemy.match(table, **options)
    assert first.balance["column"].to_list() == ["x", "y"]
    after_reject = polysemy.match(table, reject=first.rows["word"][:7], **options)
    for rows in (first.rows, after_reject.rows):
        ranges = rows.group_by("match_set").agg(
            pl.max("x") - pl.min("x"), pl.col("kind").n_unique()
        )
        assert len(ranges) == 40 and ranges["x"].max() < 0.1001 and ranges["kind"].max() == 1
    with pytest.raises(PolysemyError, match=r"within x:0, y:0.01.*smallest group is a"):
        polysemy.match(table, group="g", on="x:0,y:0.01", n=40)


def test_reject_replaces_only_rejected_rows(table):
    table.write_csv("t.csv")

    def select_words(*rejects):
        rows = run_csv("match", "t.csv", "--group", "g", "--on", "x,y", "-n", 20, *rejects)
        return [row["word"] for row in rows]

    first = select_words()
    second = select_words("--reject", f"{first[0].upper()}, {first[10]}")
    assert [index for index, word in enumerate(second) if word != first[index]] == [0, 10]
    Path("no.txt").write_text("\n".join([first[0], first[10], second[0], first[59]]))
    third = select_words("--reject", "no.txt")
    assert [index for index, word in enumerate(third) if word != second[index]] == [0, 59]
    assert len({*third}) == 60 and not {first[0], second[0]} & {*third}


def test_items_get_nearest_matches(table):
    rows = polysemy.match(table, items=["wba", "waa"], on="x,y", n=3).rows
    assert [members[0] for members in list_word_sets(rows)] == ["wba", "waa"] and rows[
        "word"
    ].n_unique() == 8
    distance = sum(((pl.col(c) - table[c][0]) / table[c].std()) ** 2 for c in "xy")
    assert rows["word"][5] in table.sort(distance)["word"][1:3]
    group_a_words = table.filter(g="a")["word"][:4]
    rows = polysemy.match(table, items=group_a_words, group="g", on="x:0.2").rows
    assert rows["match_group"].to_list() == ["item", "b", "c"] * 4


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (
            {"group": "g", "n": 150, "where": "x < 2"},
            r"Too small: a\..*n=\d+; a less strict where=",
        ),
        ({"group": "y:-2:2", "n": 99}, "closer thresholds, as in group='y:-1:1'"),
        ({"items": "nonesuch"}, "lacks `nonesuch`"),
        ({"group": "g", "keep": "slurs"}, "keep= takes .* not `slurs`"),
        ({"group": "g", "on": "x:-1"}, "COLUMN:TOLERANCE"),
        ({"group": "g", "on": "kind"}, "kind:0"),
        ({"group": "g", "on": "nonesuch"}, "can add length, old20"),
        ({"group": "g", "on": "old20", "neighbours": ["a"]}, "more than 20"),
        ({"group": "g", "where": "count(*) > 1"}, "where="),
        ({"group": "ambiguity"}, "no database"),
        ({}, "group=, items= or lists="),
    ],
    ids=range(11),
)
def test_invalid_request_raises_error(table, options, message):
    with pytest.raises(PolysemyError, match=message):
        polysemy.match(table, **{"on": "x"} | options)


def test_pruned_assignment_has_optimal_cost(monkeypatch):
    rng = np.random.default_rng(0)
    groups = [rng.normal(size=(50, 2)).round(), rng.normal(size=(5000, 2)).round()]

    def compute_cost():
        focal_rows, partners = matching.find_matched_sets(groups, 50)
        assert len({*partners}) == 50
        return np.square(groups[0][focal_rows] - groups[1][partners]).sum()

    exact_cost = compute_cost()
    monkeypatch.setattr(assignment, "MAX_UNPRUNED_ENTRIES", 10)
    assert compute_cost() == exact_cost


@pytest.mark.slow
def test_preset_ignores_input_column_of_same_name(real_database, norms):
    options = {"group": "balance", "on": "freq", "n": 4, "db": real_database}
    baseline = polysemy.match(norms, **options).rows
    rated = norms.with_columns(Dominance=pl.col("freq") + 4)
    for table in (rated, polysemy.score(rated, db=real_database)):
        rows = polysemy.match(table, **options).rows
        assert rows["Word"].equals(baseline["Word"]) and rows["Dominance"].min() > 1
        assert rows["polysemy_dominance"].to_list() == baseline["dominance"].to_list()


@pytest.mark.slow
def test_meanings_are_restricted_to_pos(real_database, norms):
    result = polysemy.match(
        norms, group="p_known_homonym", on="freq", n=5, pos="v", db=real_database
    )
    hom = result.rows.filter(match_group="hom")
    verb_labels = query_database(
        real_database,
        "select label from meaning_labels join senses using (sense_key) where pos = 'v'",
    )
    assert all(name.startswith("to ") or (name,) in verb_labels for name in hom["meaning_2"])
    assert hom["share_1"].to_list() == pytest.approx(hom["dominance"].to_list(), abs=0.006)


@pytest.mark.slow
def test_lemmatized_plurals_count_as_inflected(real_database):
    scored = polysemy.score(["bats", "bark", "hugs", "fame"], lemmatize=True, db=real_database)
    options = {"group": "p_known_homonym", "on": "length", "db": real_database}
    assert polysemy.match(scored, **options).rows["word"].to_list() == ["bark", "fame"]
    assert not polysemy.match(scored[[0, 3]], keep="all", **options).rows["meaning_1"].has_nulls()


def test_reject_counts_selected_words_and_drops_irreplaceable_set(table):
    table = table.rename({"y": "y (a, b)"})
    options = {"group": "g", "on": ["x", "y (a, b)"], "where": "abs(length - 5) = 2"}
    first = polysemy.match(table, **options).rows
    unselected_word = table.join(first, "word", "anti")["word"][0]
    after_reject = polysemy.match(table, reject=[first["word"][0], unselected_word], **options)
    assert after_reject.rows.drop("match_replaces").equals(first[3:])
    assert "rejected 1 word." in after_reject.methods


def test_smd_before_covers_all_candidates():
    """With a neighbour measure, the large group is reduced to the rows near the small one."""
    words = ["".join(letters) for letters in itertools.product("abcdefghijklmnopq", repeat=3)]
    table = pl.DataFrame({"word": words}).with_columns(
        g=pl.int_range(pl.len()) < 20, x=pl.int_range(pl.len()) % 2000
    )
    baseline, shortlisted = (
        polysemy.match(table, group="g", on=on, n=5, neighbours=words, accept_poor=True).balance
        for on in ("x", "x,old20")
    )
    assert shortlisted["smd_before"].to_list() == [
        pytest.approx(baseline["smd_before"].item()),
        None,
    ]


def test_thresholds_keep_precision_and_item_is_valid_group_name():
    table = pl.DataFrame({"word": [*"abcd"], "g": ["item", "other"] * 2, "x": [1, 1, 2, 2]})
    table = table.with_columns(big=pl.Series([1234564, 1234565, 1234564, 1234565]))
    assert len(polysemy.match(table, group="big:1234564:1234565", on="x").rows) == 4
    assert "2 sets with a word" in polysemy.match(table, group="g", on="x").methods


def test_size_limit_is_checked_before_neighbour_measures(monkeypatch, table):
    monkeypatch.setattr(assignment, "MAX_COST_MATRIX_ENTRIES", 100)
    with pytest.raises(PolysemyError, match=r"smaller (-n|n=)"):
        polysemy.match(table, group="g", on="old20", db="nowhere")


@pytest.mark.slow
def test_small_group_error_names_frequency_source(db):
    execute_sql(
        db,
        "insert into sense_counts values ('mine', 'a', 1); "
        "update settings set frequency_source = 'mine'",
    )
    with pytest.raises(PolysemyError, match="frequency_source, since `mine`"):
        polysemy.match(["crane", "lamb", "hen"], group="p_known_homonym", on="length", db=db)


def test_command_line_error_names_flags(table):
    table.write_csv("t.csv")
    arguments = "--group", "y:-2:2", "--on", "x", "-n", 99, "--where", "x < 2"
    message = run_command("match", "t.csv", *arguments, ok=False).stderr
    assert all(part in message for part in ("Try -n ", "strict --where", "--group y:-1:1; or a"))


def test_presets_exclude_words_whose_rating_disagrees(real_database):
    words = ["bat", "bark", "loon", "crow", "fame", "hug"]
    options = {"group": "p_known_homonym", "on": "length", "accept_poor": True}
    rows = polysemy.match(words, db=real_database, **options).rows
    assert {*rows["word"]} == {"bat", "bark", "fame", "hug"}


@pytest.mark.slow
def test_override_takes_precedence_over_the_rating(real_database, tmp_path):
    db = shutil.copy(real_database, tmp_path)
    senses = query_database(db, "select sense_key, pos from senses where lemma = 'hug'")
    polysemy.override(pl.DataFrame(senses, ["sense_key", "label"], orient="row"), db=db)
    result = polysemy.match(
        ["hug", "fame"], group="p_known_homonym", on="length", accept_poor=True, db=db
    )
    assert result.rows.select("word", "match_group").rows() == [("hug", "hom"), ("fame", "poly")]
    assert sorted(result.questionnaire["label"]) == ["n", "v"]
