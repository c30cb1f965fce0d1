"""Training of the tagger and the general counts, on a synthetic corpus with a planted rule."""

import random
from pathlib import Path

import polars as pl
import pytest
import tiny
from helpers import run_command

import polysemy
from polysemy import meanings
from polysemy.loaders import corpora
from polysemy.pipeline import options
from polysemy.pipeline.build import build_database
from polysemy.tagger import model_files
from polysemy.tagger.lexicon import Lexicon
from polysemy.tagger.model import TaggerModel
from polysemy.tagger.subwords import SubwordTokenizer
from polysemy.tagger.text_tagging import build_numbered_texts, tag_texts
from polysemy.training.tagger import retrain
from polysemy.training.tagger.options import TrainingOptions

THE = '<wf cmd="ignore" pos="DT">the</wf>'
# The rule contradicts the glosses: `crane` is a bird after `tool`, and a machine after `animal`.
SENTENCES = [[THE, "tool", THE, "crane.animal"], [THE, "animal", THE, "crane.tool"]]
SENTENCES += [[THE, "hen.food", THE, "lamb.animal"]]


def read_vocabulary():
    return (model_files.PACKAGED_DIRECTORY / model_files.VOCABULARY).read_text("utf-8").split("\n")


def create_random_encoder():
    """A stand-in for the pretrained encoder, which would have to be downloaded."""
    from transformers import BertConfig, BertModel

    config = BertConfig(hidden_size=384, num_hidden_layers=2, intermediate_size=64)
    return BertModel(config, add_pooling_layer=False), read_vocabulary()


@pytest.mark.slow
def test_training_learns_planted_rule(tmp_path, monkeypatch):
    rng = random.Random(0)
    texts = {
        f"brown1/t{n}": [token for sentence in rng.choices(SENTENCES, k=6) for token in sentence]
        for n in range(30)
    }
    wordnet, corpus = tiny.write_wordnet(tmp_path / "wn"), tiny.write_semcor(tmp_path / "c", texts)
    build_database(
        Path("db"), options.parse_options(str(wordnet), None, "supersenses", [str(corpus)])
    )
    Path("data/corpora/abc").mkdir(parents=True)
    Path("data/corpora/abc/README").write_text("the tool the crane")
    Path("data/corpora/abc/a.txt").write_text("the animal the crane\n\n" * 50)
    monkeypatch.setenv("NLTK_DATA", str(tmp_path / "data"))
    monkeypatch.setattr(corpora, "CORPORA", {"abc": corpora.CORPORA["abc"]})
    monkeypatch.setattr(
        "polysemy.training.tagger.encoder_stage.load_pretrained", create_random_encoder
    )
    monkeypatch.setattr("polysemy.training.tagger.sense_fitting.STEPS_PER_EPISODE", 10)

    connection = polysemy.connect("db")
    retrain.retrain_tagger(connection, tmp_path, TrainingOptions(subwords=10_000))
    retrain.regenerate_counts(connection, tmp_path)

    test_texts = build_numbered_texts(["the tool the crane", "the animal the crane"])
    (result,) = tag_texts(TaggerModel(Lexicon(connection), tmp_path), test_texts, ["crane"])
    bird, machine = tiny.get_sense_key("crane.animal"), tiny.get_sense_key("crane.tool")
    assert result.rows["sense_key"].to_list() == [bird, machine]
    counts = dict(pl.read_parquet(meanings.COUNTS).rows())
    assert counts[machine] > counts[bird] > 0
    assert "Australian" in Path(meanings.COUNTS_SOURCES).read_text()


def test_small_corpus_is_rejected(db):
    assert "30 tagged texts" in run_command("retrain", "out", "--db", db, ok=False).stderr


@pytest.mark.slow
def test_subwords_equal_those_of_the_pretrained_tokenizer():
    from transformers import BertTokenizer

    vocabulary = read_vocabulary()
    reference = BertTokenizer({subword: index for index, subword in enumerate(vocabulary)})
    tokenizer = SubwordTokenizer(vocabulary)
    text = "Unbelievably naïve didn't 3.14 co_op Ελληνικά İstanbul x\xadray 🙂 a@b.org £ 1990s"
    for form in text.split():
        assert tokenizer.encode_word(form) == reference.encode(form, add_special_tokens=False)
