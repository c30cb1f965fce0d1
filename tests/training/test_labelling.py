"""The labelling workflow, and the validity of the shipped labels."""

import re
import shutil
from pathlib import Path

import polars as pl
import pytest
from helpers import ROOT, run_command

import polysemy
from polysemy import PolysemyError
from polysemy.meanings import LABEL_FILES, get_label_path
from polysemy.training.labelling import answers, workflow

SENSE_KEYS = {"n1": "zorb%1:05:00::", "n2": "zorb%1:06:00::", "v1": "zorb%2:35:00::"}
INVENTORY = workflow.Inventory(
    {"zorb": ["n1 an animal", "n2 a ball", "v1 roll"]}, {"zorb": SENSE_KEYS}
)
SPLIT = """zorb 8 n1=E:60 n2=E:30 v1=dn2:10x ! +10 small drink
  n1 animal | fur, tail, zoo | The zorb ate. | Two zorbs slept.
  n2 ball | roll, hill, round | Push the zorb. | The zorb rolled.
"""
WHOLE = "zorb 2 n1=E:80 n2=Mn1:20 v1=dn2:x"


def read_label_file(name, directory=None):
    return pl.read_csv(get_label_path(name, directory), separator="\t", quote_char=None)


@pytest.fixture
def label_directory():
    Path("labels").mkdir()
    for name in LABEL_FILES:
        header = get_label_path(name).read_text().partition("\n")[0]
        get_label_path(name, Path("labels")).write_text(header + "\n")
    return Path("labels")


def merge_with_answer(answer_path, text):
    Path("work", answer_path).write_text(text)
    workflow.merge_answers(INVENTORY, Path("work"), Path("labels"))


def test_disagreeing_passes_are_adjudicated_and_their_shares_averaged(label_directory):
    for _ in range(2):
        workflow.add_pass(INVENTORY, Path("work"), ["zorb"])
    assert Path("work/pass1/001.batch").read_text() == "# zorb\nn1 an animal\nn2 a ball\nv1 roll\n"
    merge_with_answer("pass1/001.answer", SPLIT)
    merge_with_answer("pass2/001.answer", WHOLE)
    assert f"> {WHOLE}" in Path("work/adjudication/001.batch").read_text()
    assert read_label_file("senses", label_directory).is_empty()
    merge_with_answer("adjudication/001.answer", SPLIT.replace("\n", "\r\n"))
    assert read_label_file("senses", label_directory).rows() == [
        (SENSE_KEYS["n1"], 1, 1, 66.6, True, None, None),
        (SENSE_KEYS["n2"], 2, 2, 26.7, True, None, None),
        (SENSE_KEYS["v1"], 2, 2, 6.7, False, "conversion", SENSE_KEYS["n2"]),
    ]
    assert read_label_file("meanings", label_directory)["label"].to_list() == ["animal", "ball"]
    word_row = ("zorb", 6.0, True, "small drink", 10, 2, True)
    assert read_label_file("words", label_directory).rows() == [word_row]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no answer"),
        ("zorb 2 n1=E:80 n2=Mn1:20", "the senses n1 n2 v1"),
        ("zorb 2 n1=E:80 n2=mv1:20 v1=dn2:x", "cycle"),
        ("zorb 2 n1=E:80 n2=mn7:20 v1=dn2:x", "n7"),
        ("zorb 2 n1=E:8 n2=mn1:2 v1=dn2:x", "add up to 10"),
        ("zorb 2 n1=E:80 n2=q:20 v1=dn2:x", "`n2=q:20` is malformed"),
        (SPLIT.replace("n2 ball", "n2 animal"), "distinct label"),
        (SPLIT.replace("fur, ", ""), "three to five associates"),
        (SPLIT.replace("Push the zorb", "Push it"), "two examples"),
    ],
)
def test_an_invalid_answer_is_refused_and_changes_nothing(label_directory, text, message):
    workflow.add_pass(INVENTORY, Path("work"), ["zorb"])
    with pytest.raises(PolysemyError, match=message):
        merge_with_answer("pass1/001.answer", text)
    assert read_label_file("words", label_directory).is_empty()


def test_the_shipped_labels_are_valid_and_sorted(real_database):
    with polysemy.connect(real_database) as connection:
        workflow.check_label_files(connection, get_label_path("senses").parent)
    assert all(read_label_file(name).to_series().is_sorted() for name in LABEL_FILES)
    assert read_label_file("words")["homonymy_rating"].count() == 24_104


@pytest.mark.slow
def test_each_kind_of_error_in_the_label_files_is_reported(real_database):
    directory = Path(shutil.copytree(get_label_path("senses").parent, "labels"))
    edits = {
        "senses": {
            r"^oyster%1:05:00::.*\n": "",
            r"^(lamb%1:05:00::\t\d\t\d\t)[\d.]+": r"\g<1>1",
            r"^(hen%1:05:00::\t\d\t)\d": r"\g<1>9",
        },
        "meanings": {r"^(bat%1:05:00::\t[^\t]+\t)[^\t]+": r"\1cave", r"^mole%1:05:00::.*\n": ""},
        "words": {r"^door\t.*\n": ""},
    }
    for name, replacements in edits.items():
        text = get_label_path(name, directory).read_text()
        for pattern, replacement in replacements.items():
            text = re.sub(pattern, replacement, text, flags=re.MULTILINE)
        get_label_path(name, directory).write_text(text)
    with polysemy.connect(real_database) as connection, pytest.raises(PolysemyError) as error:
        workflow.check_label_files(connection, directory)
    for expected in (
        *("oyster%1:05:00:: has no row", "missing parent", "lamb has shares", "does not fit"),
        *(
            "bat%1:05:00:: is a known meaning",
            "mole%1:05:00:: needs one label",
            "door needs one row",
        ),
    ):
        assert expected in str(error.value)


@pytest.mark.slow
def test_the_command_relabels_one_word_and_keeps_the_others(real_database):
    directory = Path(shutil.copytree(get_label_path("senses").parent, "labels"))
    Path("words.txt").write_text("Shrewd\n")
    command = "labels", "work", "--into", directory, "--db", real_database
    assert "001.batch" in run_command(*command, "--words", "words.txt").stderr
    assert "hardheaded intelligence" in Path("work/pass1/001.batch").read_text()
    Path("work/pass1/001.answer").write_text("shrewd 1 a1=E:1 a2=ma1:99\n")
    run_command(*command)
    for name, n_changed in {"senses": 2, "meanings": 0, "words": 1}.items():
        old, new = (
            get_label_path(name, each).read_text().splitlines() for each in (None, directory)
        )
        assert len(old) == len(new) and len({*new} - {*old}) == n_changed


def test_the_guides_examples_are_valid():
    guide = (ROOT / "training/labelling/guide.md").read_text()
    examples = re.sub(r"(?m)^    ", "", guide.partition("WordNet 3.0's.\n\n")[2])
    words = [answers.parse_answer(block) for block in re.split(r"\n(?=\S)", examples.strip())]
    lines = (f"# {w.lemma}\n" + "".join(f"{sense_id} \n" for sense_id in w.senses) for w in words)
    Path("a.batch").write_text("".join(lines))
    Path("a.answer").write_text(examples)
    valid_answers, errors = answers.read_answers(Path("a.batch"))
    assert len(valid_answers) == 7 and errors == []
