"""The model's files: the packaged ones, another directory, and their formats."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from helpers import run_command

import polysemy
from polysemy.tagger import model_files
from polysemy.tagger.sense_table import SenseParameters, SenseTable, write_sense_table
from polysemy.tagger.subwords import SubwordTokenizer

SENTENCE = "The crane lifted the lamb."


def test_packaged_model_is_complete_and_at_most_40_megabytes():
    files = list(model_files.PACKAGED_DIRECTORY.iterdir())
    assert {file.name for file in files} == {*model_files.FILES}
    assert sum(file.stat().st_size for file in files) <= 40_000_000


def test_packaged_model_has_no_paths_of_its_training_machine():
    for file in model_files.PACKAGED_DIRECTORY.glob("*.onnx"):
        assert b"site-packages" not in file.read_bytes()


@pytest.mark.slow
def test_tagging_writes_nothing_but_cached_results(db):
    home = Path("home").resolve()
    env = {"HOME": home, "POLYSEMY_CACHE": "", "XDG_CACHE_HOME": ""}
    assert "lamb%1" in run_command("tag", SENTENCE, "--db", db, env=env).stdout
    # onnxruntime would keep an identifier in the cache, and send telemetry.
    directories = {path.parent for path in home.rglob("*") if path.is_file()}
    assert directories <= {home / ".cache/polysemy/results"}


@pytest.mark.slow
def test_missing_onnxruntime_is_reported_before_any_write(db):
    Path("story.txt").write_text(SENTENCE)
    files_before, database_before = sorted(Path().rglob("*")), db.read_bytes()
    code = "import sys; sys.modules['onnxruntime'] = None; from polysemy.cli import main; main()"
    arguments = ["tag", "story.txt", "--store", "mine", "-o", "out.csv", "--db", db]
    result = subprocess.run(
        [sys.executable, "-c", code, *arguments], env=os.environ, capture_output=True, text=True
    )
    assert result.returncode == 1 and "Traceback" not in result.stderr
    assert "pip install onnxruntime" in result.stderr and "Python 3.14" in result.stderr
    assert sorted(Path().rglob("*")) == files_before and db.read_bytes() == database_before


def test_directory_without_model_is_rejected(db, monkeypatch):
    Path("model").mkdir()
    message = run_command("tag", SENTENCE, "--model", "model", "--db", db, ok=False).stderr
    assert "not a trained tagger" in message and "--model" in message
    monkeypatch.setenv("POLYSEMY_MODEL", "model")
    assert "POLYSEMY_MODEL names" in run_command("tag", SENTENCE, "--db", db, ok=False).stderr


@pytest.mark.slow_after(1)
@pytest.mark.parametrize("name", model_files.FILES)
def test_damaged_file_is_reported(db, name):
    shutil.copytree(model_files.PACKAGED_DIRECTORY, "model")
    Path("model", name).write_bytes(b"damaged")
    assert "model" in run_command("tag", SENTENCE, "--model", "model", "--db", db, ok=False).stderr


def test_fetch_prints_a_directory_that_model_accepts(db):
    directory = run_command("fetch", "encoder").stdout.removeprefix("encoder: ").strip()
    assert polysemy.tag(SENTENCE, model=directory, db=db).equals(polysemy.tag(SENTENCE, db=db))


def test_sense_table_round_trip(tmp_path):
    vectors = np.random.default_rng(0).normal(size=(3, 128)).astype(np.float32) * [[1], [9], [0]]
    parameters = SenseParameters(vectors, np.array([1.0, 2, 3]), np.array([-1.0, -2, -3]))
    write_sense_table(tmp_path / "senses.npy", "abc", parameters)
    stored, is_missing = SenseTable(tmp_path / "senses.npy").get_parameters("cbxa")
    assert is_missing.tolist() == [False, False, True, False]
    assert stored.biases[~is_missing].tolist() == [3, 2, 1]
    assert stored.log_priors[~is_missing].tolist() == [-3, -2, -1]
    errors = np.linalg.norm(stored.vectors[~is_missing] - vectors[::-1], axis=1)
    assert (errors < 0.15 * np.linalg.norm(vectors[::-1], axis=1) + 0.01).all()


@pytest.mark.parametrize(
    ("form", "expected"),
    [
        ("Banks", ["bank", "##s"]),
        ("café", ["cafe"]),
        ("bank’s", ["bank", "'", "s"]),
        ("bankx", ["[UNK]"]),
        ("bank" + "s" * 100, ["[UNK]"]),
        ("\u200b", ["[UNK]"]),
    ],
)
def test_subwords(form, expected):
    vocabulary = ["[UNK]", "[CLS]", "[SEP]", "ban", "bank", "##k", "##s", "s", "'", "cafe"]
    assert [vocabulary[i] for i in SubwordTokenizer(vocabulary).encode_word(form)] == expected
