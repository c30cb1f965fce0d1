"""`ratings`, on an invented wordnet with invented labels."""

import shutil
from pathlib import Path

import numpy as np
import polars as pl
import pytest
import tiny
from helpers import execute_sql, query_database, run_command, run_csv
from labelled_wordnet import build_labelled_database

import polysemy
from polysemy import PolysemyError
from polysemy.stimuli import methods, rating_statistics

ANIMAL, FOOD, PERSON = (tiny.get_sense_key(f"lamb.{name}") for name in ("animal", "food", "person"))
BIRD, TOOL, VERB = (tiny.get_sense_key(f"crane.{name}") for name in ("animal", "tool", "verb"))
LABEL_ROWS = {
    "senses": [
        (ANIMAL, 1, 1, 60, "true", "", ""),
        (FOOD, 1, 1, 30, "true", "metonymy", ANIMAL),
        (PERSON, 1, 2, 10, "false", "unrelated", ANIMAL),
        (BIRD, 1, 1, 20, "true", "", ""),
        (VERB, 1, 1, 10, "true", "conversion", BIRD),
        (TOOL, 2, 2, 70, "true", "", ""),
    ],
    "meanings": [
        (ANIMAL, "sheep", "wool, ewe, farm", "A lamb ran.", "Feed the lamb."),
        (PERSON, "meek person", "", "", ""),
        (BIRD, "bird", "stork, heron, marsh", "A crane flew.", "The crane nests."),
        (TOOL, "machine", "lift, steel, tower", "A crane lifts.", "Hire a crane."),
    ],
    "words": [(lemma, 5, "false", "", "", 2, "false") for lemma in ("crane", "lamb")],
}
DB = "polysemy.duckdb"
HEADER = "participant,lemma,label,rating\n"
CRANE = "a,crane,bird,80\na,crane,machine,20\nb,Crane, BIRD ,2\nb,crane,Machine,3\n"
SHARES = "select label, share from meanings where lemma = '{}' and not is_name order by label"


@pytest.fixture(scope="module")
def labelled_database(tmp_path_factory):
    return build_labelled_database(tmp_path_factory.mktemp("ratings"), LABEL_ROWS)


@pytest.fixture(autouse=True)
def database_copy(labelled_database, temporary_working_directory):
    shutil.copy(labelled_database, DB)


def apply_ratings(text, header=HEADER):
    Path("ratings.csv").write_text(header + text)
    return polysemy.ratings("ratings.csv", store="norms", replace=True, use=True)


@pytest.mark.slow
def test_rated_word_has_unsmoothed_shares_and_unrated_word_falls_back():
    lamb_query = "from meanings where lemma = 'lamb'"
    lamb_rows = query_database(DB, lamb_query)
    estimates = dict(query_database(DB, SHARES.format("crane")))
    result = apply_ratings(CRANE)
    assert result.select("label", "share", "n_raters", "estimated_share").rows() == [
        ("bird", 0.6, 2, estimates["bird"]),
        ("machine", 0.4, 2, estimates["machine"]),
    ]
    assert query_database(DB, lamb_query) == lamb_rows
    expected = {("crane", "norms"), ("lamb", "general")}
    for view in ("meanings", "homonymy", "homonymy_by_pos"):
        query = f"select lemma, frequency_source from {view} where lemma in ('crane', 'lamb')"
        assert set(query_database(DB, query)) == expected
    assert polysemy.score(["crane", "lamb"])["frequency_source"].to_list() == ["norms", "general"]
    assert "Shares are from 2 raters in `norms`" in " ".join(repr(polysemy.word("crane")).split())
    assert "not rated in `norms`" in " ".join(repr(polysemy.word("lamb")).split())
    with polysemy.connect() as connection:
        paragraph = " ".join(methods.describe_sources(connection))
    assert "(norms: 1 word, 2 raters per word)" in paragraph and "rest on general" in paragraph


@pytest.mark.slow
def test_use_sets_the_frequency_source():
    Path("ratings.csv").write_text(HEADER + CRANE)
    arguments = "ratings", "ratings.csv", "--store", "norms", "--replace"
    query = "select frequency_source from settings"
    assert "--use" in run_command(*arguments).stderr
    assert query_database(DB, query) == [("general",)]
    for options in (["--use"], []):
        assert "ratings are in use" in run_command(*arguments, *options).stderr
        assert query_database(DB, query) == [("norms",)]
    assert query_database(DB, SHARES.format("crane")) == [("bird", 0.6), ("machine", 0.4)]


def test_shares_are_divided_among_senses():
    apply_ratings(CRANE)
    shares = dict(query_database(DB, "select sense_key, share from sense_ratings"))
    assert shares == pytest.approx({BIRD: 0.4, VERB: 0.2, TOOL: 0.4}, abs=1e-3)


@pytest.mark.slow
def test_unrated_meaning_has_share_zero():
    assert len(apply_ratings("a,lamb,sheep,5\n")) == 1
    assert query_database(DB, SHARES.format("lamb")) == [("meek person", 0), ("sheep", 1)]
    query = "select dominance, dominance_high, entropy, entropy_low, entropy_high from homonymy"
    assert query_database(DB, f"{query} where lemma = 'lamb'") == [(1, 1, 0, 0, 1)]
    assert "dominance = 1.00" in " ".join(repr(polysemy.word("lamb", all=True)).split())


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("c,crane,bird,\nc,crane,machine,NA\n", (0.6, 2)),
        ("c,crane,bird,9\nc,crane,machine,\n", (0.6, 2)),
        ("c,crane,bird,0\nc,crane,machine,0\n", (0.6, 2)),
        (HEADER + "c,crane,bird,30%\n", (2.2 / 3, 3)),
    ],
)
def test_incomplete_responses(rows, expected):
    assert apply_ratings(CRANE + rows).select("share", "n_raters").row(0) == pytest.approx(expected)


def test_aggregated_means():
    result = apply_ratings("crane;bird;4,5;100\ncrane;machine;4,5;100\n", "word;label;mean;n\n")
    assert result.select("share_low", "n_raters").row(0) == pytest.approx((0.4038, 100), abs=1e-4)
    result = apply_ratings("crane,bird,1\ncrane,machine,1\n", "lemma,label,rating\n")
    assert result.select("share_low", "n_raters").row(0) == (pytest.approx(0.2366, abs=1e-4), None)


def test_each_questionnaire_is_a_participant():
    for name, rating in (("a.csv", 10), ("b.csv", 30)):
        rows = f",crane,bird,It flew.,{rating}\n,crane,machine,It lifts.,{100 - rating}\n"
        Path(name).write_text("participant,lemma,label,example,rating\n" + rows)
    rows = run_csv("ratings", "a.csv", "b.csv", "--store", "norms")
    assert [(row["share"], row["n_raters"]) for row in rows] == [("0.8", "2"), ("0.2", "2")]
    assert "--replace" in run_command("ratings", "a.csv", "--store", "norms", ok=False).stderr


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (CRANE + "c,crane,{origami},1\n", "row 6: .* Its labels are `machine`, `bird`"),
        (CRANE + "c,blick,bird,1\n", "no lemma `blick`"),
        (CRANE + "a,crane,Bird,1\n", "already rated in ratings.csv, row 2"),
        (CRANE + "c,crane,bird,-1\n", "negative"),
        (CRANE + "c,crane,bird,often\n", "not `often`"),
        (CRANE + "c,crane,bird,inf\n", "not `inf`"),
        (CRANE + ",crane,bird,1\n", "`participant` is blank"),
        ("a,crane,bird,\n", "no row has a rating"),
        ("a,crane,bird,1\n", "no word has usable ratings"),
        ("a,crane,bird,0\na,crane,machine,0\n", "no word has usable ratings"),
    ],
)
def test_invalid_file_changes_nothing(rows, message):
    content = Path(DB).read_bytes()
    with pytest.raises(PolysemyError, match=message):
        apply_ratings(rows)
    assert Path(DB).read_bytes() == content


@pytest.mark.slow
def test_ratings_survive_a_rebuild(tmp_path):
    apply_ratings(CRANE)
    stored = query_database(DB, "from ratings_in_force order by all")
    wordnet = tiny.write_wordnet(tmp_path / "wordnet")
    run_command("build", "--wordnet", wordnet, "--anchors", "supersenses", "--corpus", "none")
    assert len(stored) == 3 and query_database(DB, "from ratings_in_force order by all") == stored


@pytest.mark.slow
def test_ratings_survive_a_change_of_wordnet():
    apply_ratings(CRANE)
    stored_rows = query_database(DB, "from sense_ratings order by all")
    without_verb = {name: synset for name, synset in tiny.SYNSETS.items() if name != "crane.verb"}
    query = "select share, frequency_source, n_raters from meanings where lemma = 'crane'"
    # Without VERB, the other senses are rescaled. The second wordnet has its key again.
    for start, synsets, expected_shares in (
        (100, without_verb, [0.5, 0.5]),
        (200, tiny.SYNSETS, [0.2, 0.4, 0.4]),
    ):
        wordnet = tiny.write_wordnet(Path(f"wordnet-{start}"), synsets, start, version="3.1")
        run_command("build", "--wordnet", wordnet)
        assert query_database(DB, "from sense_ratings order by all") == stored_rows
        # One meaning per sense, so the shares do not depend on the predicted links.
        labels = pl.DataFrame({"sense_key": [BIRD, TOOL, VERB], "label": [*"abc"]})
        polysemy.override(labels.head(len(expected_shares)))
        assert query_database(DB, f"{query} order by share") == [
            (pytest.approx(share, abs=1e-3), "norms", 2) for share in expected_shares
        ]


def simulate_responses(generator, true_shares, rater_count):
    shares = generator.beta(4 * true_shares, 4 - 4 * true_shares, (rater_count, len(true_shares)))
    rows = [
        (str(rater), f"{word:04}", f"{word:04}{meaning}", rating, None)
        for (rater, word), share in np.ndenumerate(shares)
        for meaning, rating in enumerate((share, 1 - share))
    ]
    columns = ["participant", "lemma", "cluster", "rating", "n_raters"]
    return rating_statistics.normalize_responses(pl.DataFrame(rows, columns, orient="row"))


def test_statistics_agree_with_simulation():
    generator = np.random.default_rng(1)
    true_shares = generator.uniform(0.2, 0.8, 500)
    responses = simulate_responses(generator, true_shares, 10)
    means = rating_statistics.average_responses(responses).sort("cluster")[::2]
    squared_errors = (means["share"].to_numpy() - true_shares) ** 2
    score_statistics = squared_errors * means["effective_n"] / (true_shares * (1 - true_shares))
    assert 0.94 < (score_statistics < 1.96**2).mean() < 0.995
    expected = true_shares.var() / (true_shares.var() + squared_errors.mean())
    reliability = rating_statistics.compute_split_half_reliability(responses)
    assert reliability == pytest.approx(expected, abs=0.02)


def test_ratings_follow_a_later_override():
    apply_ratings(CRANE)
    execute_sql(DB, f"insert into meaning_overrides values ('{VERB}', 'stretch')")
    assert dict(query_database(DB, SHARES.format("crane"))) == pytest.approx(
        {"bird": 0.4, "machine": 0.4, "stretch": 0.2}, abs=1e-3
    )
