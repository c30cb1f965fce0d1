"""`compare`, on invented tags of the invented wordnet."""

import math
import shutil
from pathlib import Path

import duckdb
import numpy as np
import polars as pl
import pytest
import tiny
from helpers import execute_sql, run_command, run_csv
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import jensenshannon
from scipy.stats import false_discovery_control

import polysemy
from polysemy.database.sql import read_sql_file
from polysemy.lexicon.session import Session
from polysemy.tagger.comparison.compare import compare_words
from polysemy.tagger.comparison.inference import compute_q_values
from polysemy.tagger.comparison.sources import Sources
from polysemy.tagger.count_storage import store_counts
from polysemy.tagger.source_counter import SourceCounter

ANIMAL, FOOD = map(tiny.get_sense_key, ("lamb.animal", "lamb.food"))
# A use is a sense's label and its `p_unlisted`. Each text is a list of uses.
OLD_TEXTS = [
    *[[("lamb.animal", 0), ("yam", 0), ("robot", 0)]] * 18,
    *[[("lamb.food", 0), ("hen.animal", 0), ("cod.animal", 0)]] * 2,
    [("crane.animal", 0)] * 40,
    [("gourd", 0)],
]
NEW_TEXTS = [
    *[[("lamb.food", 0), ("yam", 0.5), ("robot", 0)]] * 18,
    *[[("lamb.animal", 0), ("hen.food", 0)]] * 2,
    [("crane.tool", 0)] * 40,
]


def store_texts(database, name, texts):
    rows = [
        (
            str(number),
            1,
            index,
            index,
            label.split(".")[0],
            "n",
            tiny.get_sense_key(label),
            unlisted,
        )
        for number, text in enumerate(texts)
        for index, (label, unlisted) in enumerate(text)
    ]
    columns = ["text", "sentence", "first", "last", "lemma", "pos", "sense_key", "p_unlisted"]
    candidates = pl.DataFrame(rows, columns, orient="row").with_columns(p=1.0, prior=1.0)
    directory = Path(database).with_name(f"spill-{len([*Path(database).parent.iterdir()])}")
    directory.mkdir()
    counter = SourceCounter(name, directory)
    counter.add_batch(candidates)
    with Session(database) as session:
        store_counts(session, name, counter.estimate_counts(), replace=True)


@pytest.fixture(scope="module")
def database(tiny_database, tmp_path_factory):
    """Shared, so do not modify it."""
    path = shutil.copy(tiny_database, tmp_path_factory.mktemp("compare") / "polysemy.duckdb")
    store_texts(path, "era:9", OLD_TEXTS)
    store_texts(path, "era:10", NEW_TEXTS)
    store_texts(path, "it's $source_filter", [[("lamb.food", 0)] * 30])
    return path


@pytest.fixture(scope="module")
def words(database):
    return {row["lemma"]: row for row in polysemy.compare("era", db=database).to_dicts()}


def test_row_has_counts_divergence_and_changed_senses(words):
    lamb = words["lamb"]
    assert [lamb[name] for name in ("n_a", "n_b", "n_texts_a", "n_texts_b")] == [20] * 4
    assert lamb["divergence"] == round(jensenshannon([18, 2], [2, 18], 2) ** 2, 4)
    assert 0 < lamb["divergence_low"] < lamb["divergence"] < lamb["divergence_high"] <= 1
    assert (lamb["gain"], lamb["gain_sense_key"], lamb["loss_sense_key"]) == (0.8, FOOD, ANIMAL)
    assert lamb["gain_definition"] == "the meat of a lamb"


def test_one_use_per_text_gives_the_chi_square_test(words):
    """The N - 1 variant, which has the variance over permutations."""
    chi_square = 39 * 0.8**2
    assert words["lamb"]["p_value"] == pytest.approx(math.erfc(math.sqrt(chi_square / 2)), rel=1e-3)


def test_well_supported_differences_come_first(words):
    assert [*words] == ["lamb", "yam", "hen", "robot", "crane"]
    assert words["hen"]["divergence"] == 1 and words["hen"]["p_value"] > 0.05
    assert words["hen"]["divergence_low"] == 0


def test_word_in_one_text_has_no_test(words):
    crane = words["crane"]
    assert crane["divergence"] == 1 and crane["n_a"] == 40
    assert crane["p_value"] is crane["q_value"] is crane["divergence_high"] is None


def test_new_use_of_a_word_with_one_sense_is_reported(words, database):
    yam, robot = words["yam"], words["robot"]
    assert (yam["gain_sense_key"], yam["unlisted_a"], yam["unlisted_rise"]) == ("unlisted", 0, 0.5)
    assert yam["unlisted_p_value"] < 1e-6 and yam["q_value"] < 1e-6
    assert (robot["divergence"], robot["p_value"], robot["gain_sense_key"]) == (0, 1, None)
    reverse = polysemy.compare("era:10", "era:9", db=database).filter(lemma="yam")
    assert reverse["unlisted_p_value"].item() > 0.99 and reverse["p_value"].item() == yam["p_value"]


def test_min_count_applies_to_both_sources(database):
    assert [*polysemy.compare("era", min_count=20, db=database)["lemma"]] == ["lamb", "crane"]
    assert polysemy.compare("era", min_count=41, db=database).is_empty()


def test_single_text_advises_split(database):
    result = run_command("compare", "era:9", "it's $source_filter", "--db", database)
    assert "--split 50" in result.stderr and result.stdout.splitlines()[1].startswith("lamb,20")


@pytest.mark.parametrize(
    "edit",
    [
        "delete from text_counts where source = 'era:9'",
        "update sense_counts set n = 2 * n where source = 'era:9'",
        "drop table text_counts; delete from product_objects where name = 'text_counts'",
    ],
)
def test_source_without_matching_text_counts_has_divergence_only(database, words, edit):
    execute_sql(copy := shutil.copy(database, "copy.duckdb"), edit)
    rows = polysemy.compare("era", db=copy)
    assert rows.filter(lemma="lamb")["divergence"].item() == words["lamb"]["divergence"]
    assert rows["lemma"].to_list()[:2] == ["crane", "lamb"]
    untested = rows.select("p_value", "q_value", "divergence_low", "unlisted_a", "n_texts_b")
    assert untested.count().row(0) == (0,) * 5
    assert rows.schema == polysemy.compare("era", db=database).schema


def test_word_has_a_row_per_source_and_sense(database, words):
    rows = polysemy.compare("era", "it's $source_filter", words="Lamb", db=database)
    assert rows.select("source", "sense_key", "share").rows() == [
        *(("era:9", FOOD, 0.1), ("era:9", ANIMAL, 0.9)),
        *(("era:10", FOOD, 0.9), ("era:10", ANIMAL, 0.1)),
        *(("it's $source_filter", FOOD, 1), ("it's $source_filter", ANIMAL, 0)),
    ]
    assert rows["p_value"].to_list()[::2] == [None, words["lamb"]["p_value"], None]
    # Wilson's interval for 2 of 20 is 0.03 to 0.30. Student's quantile widens it slightly.
    assert rows["share_low", "share_high"].row(0) == pytest.approx((0.025, 0.325), abs=0.01)
    assert rows["share_low"][-1] is None


def test_word_that_a_source_lacks_has_no_shares_there(database):
    rows = polysemy.compare("era", words=["gourd", "drone"], db=database)
    assert rows.select("n", "share", "divergence").rows() == [(1, 1, None), (0, None, None)]


def test_terminal_output(database):
    arguments = "compare", "era", "--db", database, "--format", "table"
    lines = run_command(*arguments, "--limit", 1).stdout.splitlines()
    assert lines[2].split()[:4] == ["lamb", "20", "20", "0.53"]
    assert lines[3:] == ["   +80%  the meat of a lamb", "   -80%  a young sheep"]
    lines = run_command(*arguments, "--word", "yam").stdout.splitlines()
    assert lines[3].split()[-2:] == ["0%", "50%"] and "no listed sense" in lines[3]
    assert len(run_csv(*arguments[:4])) == 5


@pytest.mark.slow
def test_plot_is_deterministic(database):
    for name in ("a.svg", "b.svg"):
        sources = "era", "it's $source_filter"
        run_command("compare", *sources, "--word", "lamb,gourd", "-o", name, "--db", database)
    picture = Path("a.svg").read_text()
    assert "the meat of a lamb" in picture and picture == Path("b.svg").read_text()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["era:9"], "at least two sources"),
        (["era:9", "era:11"], "There is no source `era:11`. The database has"),
        (["era:9", "era"], "`era:9` is named twice"),
        (["era", "it's $source_filter"], "pass --word"),
        (["era", "--word", "lambz"], "lacks `lambz`"),
        (["era", "--word", "drone"], "None of the sources has a use of `drone`"),
        (["era", "-o", "plot.svg"], "Pass --word"),
    ],
)
def test_invalid_arguments_are_rejected(database, arguments, message):
    assert message in run_command("compare", *arguments, "--db", database, ok=False).stderr


@given(st.lists(st.sampled_from([None, 0.001, 0.01, 0.02, 0.04, 0.3, 1.0]), max_size=12))
def test_q_values_match_scipy(p_values):
    frame = pl.DataFrame({"p": p_values}, {"p": pl.Float64})
    q_values = frame.select(compute_q_values(pl.col("p")))["p"]
    assert q_values.is_null().to_list() == frame["p"].is_null().to_list()
    expected = false_discovery_control(frame["p"].drop_nulls().to_list())
    assert q_values.drop_nulls().to_list() == pytest.approx([*expected])


def simulate_p_values(text_counts, shares, mean_uses, concentration, word_count=500):
    """Return the p-values of simulated words with two senses, whose share varies between texts."""
    generator, frames = np.random.default_rng(0), []
    for source, text_count, share, uses in zip("ab", text_counts, shares, mean_uses, strict=True):
        size = word_count * text_count
        n_word = generator.geometric(1 / uses, size)
        text_shares = generator.beta(concentration * share, concentration * (1 - share), size)
        n_first = generator.binomial(n_word, text_shares)
        lemmas, text_ids = np.divmod(np.arange(size), text_count)
        frames += [
            pl.DataFrame({"lemma": lemmas, "text_id": text_ids, "n": n, "n_word": n_word}).select(
                pl.all(), source=pl.lit(source), sense_key=pl.lit(sense_key)
            )
            for sense_key, n in (("first", n_first), ("second", n_word - n_first))
        ]
    with duckdb.connect() as connection:
        connection.execute(read_sql_file("sql/2_tables/7_text_counts"))
        connection.register("simulated", pl.concat(frames))
        connection.execute("insert into text_counts by name from simulated")
        return compare_words(connection, Sources(["a", "b"], is_per_text=True), None)["p_value"]


@pytest.mark.parametrize(
    ("text_counts", "share", "mean_uses"),
    [
        ((20, 20), 0.4, (10, 10)),
        ((3, 3), 0.4, (100, 100)),
        ((4, 80), 0.05, (2, 2)),
        ((5, 80), 0.3, (50, 1)),
    ],
    ids=["repeated words", "few long texts", "unequal sizes", "unequal lengths"],
)
def test_false_positive_rate_is_controlled(text_counts, share, mean_uses):
    """The bound allows for the sampling error of 500 words."""
    p_values = simulate_p_values(text_counts, (share, share), mean_uses, concentration=0.5)
    assert (p_values < 0.05).mean() < 0.07 and p_values.min() > 0.05 / len(p_values)


def test_planted_shift_is_found():
    p_values = simulate_p_values((50, 50), (0.35, 0.65), (2, 2), concentration=2)
    assert (p_values < 0.05).mean() > 0.8
