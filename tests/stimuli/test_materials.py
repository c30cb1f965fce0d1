"""`match --materials` and `--questionnaire`."""

import shutil
import subprocess
import sys
from pathlib import Path

import polars as pl
import pytest
from helpers import execute_sql, query_database, run_command

import polysemy

PICKS = pl.DataFrame(
    {"word": ["bat", "seal", "hug", "zzxq"], "g": [*"aabb"], "Zipf": [3.0, 4.0, 3.0, 4.0]}
)
DESIGN = {"group": "g", "on": "Zipf"}


def run_without_onnxruntime(*arguments):
    code = "import sys; sys.modules['onnxruntime'] = None; from polysemy.cli import main; main()"
    command = [sys.executable, "-c", code, *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=True)


@pytest.mark.slow
def test_tagger_marks_a_sentence_of_another_meaning(real_database, tmp_path):
    pytest.importorskip("onnxruntime")
    db = shutil.copy(real_database, tmp_path)
    execute_sql(
        db,
        "update meaning_labels set examples = ['Bats hunt insects at night and sleep in caves.', "
        "'He hit the baseball with a wooden bat.'] where lemma = 'bat'",
    )
    materials = polysemy.match(PICKS, db=db, **DESIGN).materials
    checks = materials.select("label", "example_1_check", "example_2_check").rows()
    assert {("flying animal", "ok", "doubtful"), ("sports club", "doubtful", "ok")} <= {*checks}
    assert materials.filter(lemma="hug")["example_1_check"].to_list() == [None]
    assert materials.filter(lemma="zzxq")["label"].to_list() == [None]
    assert materials.filter(lemma="bat")["unrelated_prime"].str.len_chars().unique().item() == 3


@pytest.mark.slow
def test_primes_are_matched_and_unrelated(real_database):
    words = query_database(
        real_database,
        "select lemma from lemma_usage where regexp_full_match(lemma, '[a-z]{3,4}') "
        "and n_tagged_all_pos > 3 order by lemma",
    )
    frequencies = {word: 2 + index % 30 / 10 + 0.01 for index, (word,) in enumerate(words)}
    # Related, similar, ambiguous, offensive and inflected words match the frequency exactly.
    unsuitable_words = ["cave", "hit", "rat", "bay", "jam", "ass", "ran"]
    frequencies |= dict.fromkeys(unsuitable_words, 3.0) | {"bat": 3.0, "hug": 3.0}
    pl.DataFrame({"word": [*frequencies], "Zipf": [*frequencies.values()]}).write_csv("norms.csv")
    process = run_without_onnxruntime(
        *("match", "norms.csv", "--for", "bat", "--on", "Zipf", "--where", "word = 'hug'"),
        *("--materials", "materials.csv", "--db", real_database),
    )
    rows = pl.read_csv("materials.csv")
    bat = rows.filter(lemma="bat")
    assert "needs onnxruntime" in process.stderr and rows["example_1_check"].count() == 0
    assert bat["example_2"].count() >= 2 and bat["associates"].count() >= 2
    assert bat["share"].sum() == pytest.approx(1, abs=0.02)
    assert rows["unrelated_prime"].n_unique() == len(rows)
    for prime, frequency in bat.select("unrelated_prime", "prime_frequency").rows():
        assert prime not in unsuitable_words and len(prime) == 3
        assert frequency == frequencies[prime] == pytest.approx(3, abs=0.25)


def test_questionnaire_lists_the_known_meanings_of_homonyms(real_database):
    sheet = polysemy.match(PICKS, db=real_database, **DESIGN).questionnaire
    expected_rows = query_database(
        real_database,
        "select lemma, label, examples[1] from meanings "
        "where lemma in ('bat', 'seal') and is_known and not is_name",
    )
    assert sheet.columns == ["participant", "lemma", "label", "example", "rating"]
    assert sorted(sheet.rows()) == [(None, *row, None) for row in sorted(expected_rows)]
    assert len(sheet["lemma"].rle()) == 2


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--materials m.csv --questionnaire m.csv", "another output"),
        ("--materials m.csv --questionnaire picks.csv", "is an input"),
        ("--materials m.csv --questionnaire q.docx", "Cannot infer the format"),
        ("--questionnaire q.csv", "polysemy build"),
    ],
)
def test_invalid_output_writes_nothing(options, message):
    PICKS.write_csv("picks.csv")
    command = f"match picks.csv --group g --on Zipf -o out.csv --methods methods.txt {options}"
    assert message in run_command(*command.split(), ok=False).stderr
    assert [path.name for path in Path().iterdir()] == ["picks.csv"]
