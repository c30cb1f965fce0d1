"""`study attachment`: reading cases, the predictions and their evidence, and the scores."""

import csv
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import run_command

import polysemy
from polysemy.studies.attachment import accuracy, baselines, cases, study
from polysemy.studies.attachment.cases import Case

WORDS = ("set", "stage", "for", "increase")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("7 set stage for increase N\r\n\r\n", [Case(WORDS, "N")]),
        ("\nset\tstage  for increase v", [Case(WORDS, "V")]),
        ("7 set stage for increase\rset stage for increase", [Case(WORDS), Case(WORDS)]),
        # The second object looks like a label, and the first line shows that it is not.
        (
            "7 set stage for increase\n8 won war for V",
            [Case(WORDS), Case(("won", "war", "for", "V"))],
        ),
    ],
)
def test_read_accepts_line_formats(text, expected):
    Path("cases.txt").write_bytes(text.encode())
    assert cases.read_cases(Path("cases.txt")) == expected


@pytest.mark.parametrize(
    "line",
    [
        "set stage for",
        "set stage for N",
        "7 set stage for increase X",
        "set stage for increase X",
        "7 set stage for N",
    ],
)
def test_invalid_line_error_has_line_number(line):
    with pytest.raises(polysemy.PolysemyError, match=f"cases.txt, line 3: .*`{line}`"):
        cases.parse_cases(f"1 set stage for increase N\n\n{line}\n", "cases.txt")


def test_empty_file_is_rejected():
    with pytest.raises(polysemy.PolysemyError, match="has no cases"):
        cases.parse_cases("\n \n", "cases.txt")


def test_corpus_without_prepositions_is_rejected(db):
    with polysemy.connect(db) as connection, pytest.raises(polysemy.PolysemyError, match="semcor"):
        study.explain_case(connection, "crane", "lamb", "with", "hen")


def test_only_labelled_cases_are_scored():
    test_cases = [Case(WORDS, "N"), Case(WORDS, "V"), Case(WORDS, "V"), Case(WORDS)]
    (row,) = accuracy.summarize_accuracy(
        test_cases, [True, False, False, False], {"a": list("NVNN")}
    ).to_dicts()
    assert (row["n"], row["accuracy"], row["n_no_of"], row["no_of"]) == (3, 2 / 3, 2, 0.5)
    (row,) = accuracy.summarize_accuracy(test_cases[:1], [True], {"a": ["N"]}).to_dicts()
    assert (row["accuracy"], row["n_no_of"], row["no_of"]) == (1, 0, None)


def test_preposition_baseline_predicts_majority_label():
    training = [Case(WORDS, "V"), Case(WORDS, "V"), Case(WORDS, "N")]
    unseen = Case(("set", "stage", "amid", "increase"))
    assert baselines.predict_by_preposition(training, [Case(WORDS), unseen]) == ["V", "N"]


@pytest.mark.slow
def test_accuracy_on_development_set(real_database):
    """The test set is reserved for reporting, so that no change is tuned on it."""
    development = cases.load_ppattach("devset")
    Path("dev.txt").write_text(
        "\n".join(" ".join([*case.words, case.label]) for case in development)
    )
    with polysemy.connect(real_database) as connection:
        result = study.evaluate_systems(connection, Path("dev.txt"), 0)
    assert dict(result.summary.select("system", "accuracy").rows()) == pytest.approx(
        {
            "always_noun": 0.530,
            "by_preposition": 0.742,
            "paper": 0.771,
            "default": 0.802,
            "supervised": 0.838,
        },
        abs=0.002,
    )
    for row in result.summary.to_dicts():
        assert (row["n"], row["n_no_of"]) == (4039, 2977)
        assert row["no_of"] < row["low"] < row["accuracy"] < row["high"]
    assert result.rows.drop("predicted").rows() == [case.words for case in development]

    # A single unlabelled case gets the same prediction as it does in a batch.
    with polysemy.connect(real_database) as connection:
        for row in (result.rows.row(0), result.rows.row(1)):
            assert study.explain_case(connection, *row[:4])[1].rows.rows() == [row]


@pytest.mark.slow
def test_unlabelled_cases_are_predicted(real_database):
    expected = [
        ["find", "house", "on", "fire", "N"],
        ["Ate", "pizza", "with", "forks", "V"],
        ["put", "book", "OF", "poems", "N"],
        ["rose", "3", "to", "86", "V"],
        ["zz'z", "qqq", "www", "Xxx", "V"],
    ]
    Path("cases.txt").write_text("\r\n".join(" ".join(row[:4]) for row in expected))
    run_command(
        "study", "attachment", "--test", "cases.txt", "--output", "out.csv", "--db", real_database
    )
    rows = list(csv.reader(Path("out.csv").read_text().splitlines()))
    assert rows == [["verb", "noun", "preposition", "object", "predicted"], *expected]


@pytest.mark.slow
def test_explanation_avoids_heavy_imports(real_database):
    code = (
        "import sys, polysemy\n"
        "from polysemy.studies.attachment.study import explain_case\n"
        "connection = polysemy.connect(sys.argv[1])\n"
        "print(explain_case(connection, 'find', 'house', 'on', 'fire')[0])\n"
        "assert not {'numpy', 'pyarrow', 'scipy', 'sklearn', 'spacy'} & set(sys.modules)"
    )
    process = subprocess.run(
        [sys.executable, "-c", code, real_database], capture_output=True, text=True
    )
    assert process.returncode == 0, process.stderr
    assert process.stdout.startswith("“on fire” attaches to the noun, “house” (N).")
    assert "br-p01:58  Only one [house] [on] the [street] had no lawn before it." in process.stdout
    assert "fire: fire%1:11:00::  the event of something burning" in process.stdout
