"""`match --group` on the command line."""

import numpy as np
import polars as pl
import pytest
from helpers import run_command, run_csv


def test_match_uses_the_scored_column_and_each_word_once():
    text = "word,target,g,lemma\nx,hen,a,hen\nx,hen,b,hen\nx,mole,a,mole\nx,cod,b,cod\n"
    rows = run_csv(
        "match", "-", "--group", "g", "--on", "length", "--where", "length > 2", input=text
    )
    assert [row["target"] for row in rows] == ["hen", "cod"]


@pytest.fixture
def stimuli(tmp_path):
    generator = np.random.default_rng(1)
    p = generator.random(3000)
    pl.DataFrame(
        {
            "word": [f"{'x' * n}{i}" for i, n in enumerate(generator.poisson(6 - 3 * p))],
            "p_homonymous": p,
            "frequency": generator.normal(p, 1),
            "kind": generator.choice(["Abstract", "concrete", "NA"], 3000),
        }
    ).write_csv(tmp_path / "stimuli.csv")
    return "stimuli.csv"


@pytest.mark.parametrize(
    ("groups", "n_groups"), [("p_homonymous", 2), ("p_homonymous:0.4:0.6,kind", 4)]
)
def test_matched_groups_are_balanced(stimuli, tmp_path, groups, n_groups):
    result = run_command(
        "match", stimuli, "--group", groups, "--on", "length,Frequency", "--n", 40, "-o", "m.csv"
    )
    selected = pl.read_csv(tmp_path / "m.csv").with_columns(length=pl.col("word").str.len_chars())
    assert (
        selected["word"].n_unique()
        == selected.select("match_set", "match_group").n_unique()
        == 40 * n_groups
    )
    for column in ("length", "frequency"):
        means = selected.group_by("match_group").agg(pl.col(column).mean())[column]
        assert (means.max() - means.min()) / selected[column].std() < 0.1
        row = next(line for line in result.stdout.splitlines() if line.startswith(column))
        before, after, among_selected = (abs(float(cell)) for cell in row.split()[-3:])
        assert max(after, among_selected) < 0.1 < before


def test_poor_match_is_an_error_despite_unselected_outlier():
    text = "word,g,f\na,hom,1\nb,hom,2\nc,hom,3\nd,poly,100\ne,poly,110\nf,poly,120\ng,poly,50000\n"
    command = "match", "-", "--group", "g", "--on", "f", "-n", 2
    result = run_command(*command, input=text, ok=False)
    assert "badly matched in f (means of" in result.stderr and not result.stdout
    assert len(run_csv(*command, "--accept-poor", input=text)) == 4


def test_word_with_one_common_sense_is_not_a_polyseme(db):
    run_command("score", "-o", "s.csv", "--db", db, input="word,n\nmole,1\nhen,1\ncod,1\n")
    scored = pl.read_csv("s.csv")
    assert scored["p_homonymous"][0] == 0
    scored.with_columns(p_homonymous=pl.Series([0.0, 0.1, 0.9])).write_csv("s.csv")
    rows = run_csv("match", "s.csv", "--group", "p_homonymous", "--on", "n")
    assert [row["word"] for row in rows] == ["cod", "hen"]


@pytest.mark.parametrize("extra", ["id", "pos"])
def test_match_needs_no_column_of_words(extra):
    rows = [f"{n if extra == 'id' else 'noun'},{'ab'[n % 2]},{n // 2}" for n in range(6)]
    text = "\n".join([f"{extra},cond,f", *rows])
    assert len(run_csv("match", "-", "--group", "cond", "--on", "f", input=text)) == 6


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--group frequency --on length", "frequency:LOW:HIGH"),
        ("--group kind --on word", "not a column of numbers: row 2"),
        ("--group kind --on nonesuch", "no column `nonesuch`"),
        ("--group kind --on length --n 2000", "not 2,000 rows in each group"),
        ("--group p_homonymous:0.2:7 --on length", "is empty"),
        ("--group kind --on length --where Conc.M>4", "in double quotes"),
    ],
)
def test_invalid_design_error_names_the_cause(stimuli, arguments, message):
    assert message in run_command("match", stimuli, *arguments.split(), ok=False).stderr
