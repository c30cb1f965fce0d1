"""SyntaLex, on invented lexical samples."""

import gzip

import pytest
from helpers import run_csv
from sample_files import build_lexical_sample

import polysemy
from polysemy import PolysemyError
from polysemy.studies.syntalex import senseval, study


def test_parse_lexical_sample():
    (instance,) = senseval.parse_instances(build_lexical_sample(["money"]), "file")
    words, target_index = instance.extract_sentence()
    assert (words[0], target_index, instance.senses) == ("The", 1, ["money"])
    with pytest.raises(PolysemyError, match=r"file, line 2: the instance bank\.n\.0"):
        senseval.parse_instances(build_lexical_sample(["money"])[:-40], "file")


@pytest.mark.slow
def test_scores_follow_senseval_rules(db, tmp_path):
    (tmp_path / "train.gz").write_bytes(
        gzip.compress(build_lexical_sample(["river"] * 12 + ["money"] * 9).encode())
    )
    (tmp_path / "test").write_text(
        build_lexical_sample(["river", "money", "money", "money"], answers=False)
    )
    key = (
        "bank bank.n.0 river\r\nbank bank.n.1 U money\r\nbank bank.n.2 till\r\nbank bank.n.3 U\r\n"
    )
    (tmp_path / "key").write_text(key)
    (tmp_path / "map").write_text("till 2 money\nriver\n")
    files = [*("--train", "train.gz", "--test", "test", "--key", "key", "--sensemap", "map")]
    rows = run_csv("study", "syntalex", *files, "--answers", "answers", "--db", db)
    scores = {row["system"]: (row["fine"], row["coarse"]) for row in rows}
    assert scores.pop("most_frequent") == ("0.25", "0.25")
    assert set(scores.values()) == {("0.5", "0.75")} and len(scores) == 7
    answers = (tmp_path / "answers").read_text()
    assert answers.startswith("bank.n bank.n.0 river\nbank.n bank.n.1 money\n")
    unscored_result = study.run_study(
        polysemy.connect(db), study.InputFiles(tmp_path / "train.gz", tmp_path / "test"), "pos", 0
    )
    assert study.format_answers(unscored_result, "pos") == answers


def test_cross_validation_holds_each_instance_out(db, tmp_path):
    (tmp_path / "train").write_text(build_lexical_sample(["river"] * 9 + ["money"]))
    result = study.run_study(polysemy.connect(db), study.InputFiles(tmp_path / "train"), "best", 0)
    assert result.summary["fine"].to_list() == [0.9]
