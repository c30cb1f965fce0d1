"""`study allwords`, on an invented test set."""

import pytest

import polysemy
from polysemy.studies.allwords import study as allwords


@pytest.mark.slow
def test_allwords_predicts_types_for_test_set(real_database, tmp_path):
    words = [("bank", "bank%1:17:01::"), ("river", "river%1:17:00::"), ("bank", "bank%1:14:00::")]
    tokens = "".join(
        f'<instance id="t{index}" lemma="{word}" pos="NOUN">{word}</instance>'
        for index, (word, _) in enumerate(words)
    )
    (tmp_path / "sample.data.xml").write_text(
        f'<corpus><text id="d"><sentence>{tokens}</sentence></text></corpus>'
    )
    (tmp_path / "sample.gold.key.txt").write_text(
        "".join(f"t{index} {key}\n" for index, (_, key) in enumerate(words))
    )
    result = allwords.run_study(polysemy.connect(real_database), tmp_path / "sample.data.xml", 0)
    assert result.rows["gold"].to_list() == ["pho", "nat", "grs"]
    banks = result.rows.filter(lemma="bank")
    assert banks["first_sense"].to_list() == ["pho", "pho"]
    assert banks["always_pooled"].n_unique() == 1 and 0 < banks["p_one_type"][0] < 1
    assert result.summary.filter(system="first_sense")["accuracy"].to_list() == [0.5]
