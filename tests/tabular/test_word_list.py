"""The first line of a word list, and its messages, to which no layout option applies."""

from pathlib import Path

import pytest
from helpers import run_command, run_csv
from sample_files import build_workbook

from polysemy import PolysemyError
from polysemy.tabular.word_list import read_word_list


def read_list(content, known_words=()):
    Path("list").write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_word_list(Path("list"), known_words)


@pytest.mark.parametrize("known_words", [(), {"item", "noun", "stimulus", "seal"}])
@pytest.mark.parametrize(
    "content",
    [
        "item\nseal\n",
        "item\n",
        "Noun\nseal\n",
        "stimulus\nseal, bat\nmilk, road\n",
        build_workbook([["item"], ["seal"]]),
    ],
    ids=range(5),
)
def test_first_line_that_may_be_a_word_is_ambiguous(content, known_words):
    with pytest.raises(PolysemyError, match="a header, or a word of the list") as error:
        read_list(content, known_words)
    assert not error.value.parameters


def test_heading_that_is_not_a_known_word_is_a_header():
    assert read_list("item\nseal\n", {"seal"}) == ["seal"]


@pytest.mark.parametrize("word", ["item", "word", "lemma"])
def test_header_word_allows_any_first_word(word):
    assert read_list(f"word\n{word}\nseal\n", {word, "seal"}) == [word, "seal"]


def test_header_that_is_a_known_word_logs_a_warning(capsys):
    assert read_list("word\nseal\n", {"word", "seal"}) == ["seal"]
    assert "repeat it below the header" in capsys.readouterr().err


@pytest.mark.parametrize(
    "content",
    ["word\nseal\n", "Wort\tWert\nseal\t1\n", build_workbook([["seal"]], [["bat"]])],
    ids=range(3),
)
def test_log_messages_name_no_layout_option(content, capsys):
    assert read_list(content) == ["seal"]
    log = capsys.readouterr().err
    assert log and "--" not in log


def test_decoding_error_names_no_layout_option():
    with pytest.raises(PolysemyError, match="Save it as UTF-8") as error:
        read_list(b"\x00\x01\x02\x81")
    assert not error.value.parameters


def test_reject_never_ignores_the_first_word():
    Path("table.csv").write_text("word,freq\nseal,1\nitem,1\nroad,2\n")
    command = "match", "table.csv", "--for", "seal", "--on", "freq", "--reject", "rejects.txt"
    Path("rejects.txt").write_text("item\n")
    assert "is `item` a header" in run_command(*command, ok=False).stderr
    Path("rejects.txt").write_text("word\nitem\n")
    assert [row["word"] for row in run_csv(*command, "--accept-poor")] == ["seal", "road"]
