"""The rules for real text: wrapping, abbreviations, addresses, spellings and phrasal verbs."""

import re
import textwrap

import polars as pl
import pytest

import polysemy
from polysemy.tagger import batches, segmentation, text_tagging, tokenization
from polysemy.tagger.text_tagging import build_numbered_texts

PARAGRAPH = (
    "The manager of Acme Inc. bought ice cream near the post office in New York on Jan. 5. "
    '"Why?" asked a well-known international banker, who didn\'t like the carpet. Dr. Kowalski '
    "and Mary turned the radio off, and read example.org/old-bank/news at 10 instead."
)
# Sentence, a substring, and the (lemma, pos) of the tags that overlap it.
EXPECTED_TAGS = [
    ("The wall was high—school children could not climb it.", "school", [("school", "n")]),
    ("The tea was hot–dog owners drank it.", "dog", [("dog", "n")]),
    ("They were dancin' all night.", "dancin", [("dance", "v")]),
    ("He is takin’ the bus.", "takin", [("take", "v")]),
    ("We were talkin' about the war.", "talkin", [("talk", "v")]),
    ("He is givin' up.", "givin", [("give_up", "v")]),
    ("we were eatin lunch", "eatin", [("eat", "v")]),
    ("She ate a raisin.", "raisin", [("raisin", "n")]),
    ("We call the bird a 'robin' here.", "robin", [("robin", "n")]),
    ("They wont listen.", "wont", []),
    ("He rose early, as was his wont.", "wont", [("wont", "n")]),
    ("I think shell come tomorrow.", "shell", []),
    ("The shell broke.", "shell", [("shell", "n")]),
    ("He felt ill after dinner.", "ill", [("ill", "a")]),
    ("Wait 'til noon, ’cause I am busy.", "cause", []),
    ("It is a 'cause for alarm' to us.", "cause", [("cause", "n")]),
    ("The police feared a cover-up.", "cover-up", [("cover-up", "n")]),
    ("There were two break-outs at the jail.", "break-outs", [("breakout", "n")]),
    ("The wind-down took a year.", "wind-down", []),
    ("They refused to co-operate.", "co-operate", [("cooperate", "v")]),
    ("She put her new coat on.", "put", [("put_on", "v")]),
    ("He threw them away last week.", "threw", [("throw_away", "v")]),
    ("He took his T-shirt off.", "took", [("take_off", "v")]),
    ("We waited 20minutes for the bus.", "minutes", [("minute", "n")]),
    ("I wanna buy a car.", "wanna", [("want", "v")]),
    ("There's a fly in my soup.", "There's", [("be", "v")]),
    ("She put the cup on the table.", "put", [("put", "v")]),
    ("He took the lid off the jar.", "took", [("take", "v")]),
    ("We saw the thief run off.", "saw", [("see", "v")]),
    ("Water the plants daily.", "Water", [("water", "v")]),
    ("Divers found the wreck.", "Divers", [("diver", "n")]),
    ("See www.example.com/river?bank=1 today.", "www.example.com/river?bank=1", []),
    ("Write to help-desk@mail.example.de today.", "help-desk@mail.example.de", []),
    ('A film.<br /><font color="red">Good</font> &amp; long.', '<font color="red">', []),
    ("She retweeted the selfie.", "selfie", []),
    ("Men die in war.", "die", [("die", "v")]),
    ("Maria de la Cruz sang.", "sang", [("sing", "v")]),
]


@pytest.fixture(scope="module")
def tag_strings(real_database):
    tagger = batches.load_tagger(polysemy.connect(real_database))

    def tag_strings(texts):
        results = text_tagging.tag_texts(tagger, build_numbered_texts(texts))
        rows = pl.concat(result.rows for result in results)
        return [rows.filter(text=str(number + 1)) for number in range(len(texts))]

    return tag_strings


@pytest.mark.slow
def test_rules_select_expected_lemmas(tag_strings, capsys):
    actual_tags = []
    results = tag_strings([sentence for sentence, _, _ in EXPECTED_TAGS])
    for (sentence, form, _), rows in zip(EXPECTED_TAGS, results, strict=True):
        start = sentence.index(form)
        overlapping = rows.filter(pl.col("start") < start + len(form), pl.col("end") > start)
        actual_tags.append((sentence, form, overlapping.select("lemma", "pos").rows()))
    assert [item for item in actual_tags if item not in EXPECTED_TAGS] == []
    assert "Skipped" not in capsys.readouterr().err


@pytest.mark.slow
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_wrapping_does_not_change_tags(tag_strings, newline):
    texts = [textwrap.fill(PARAGRAPH, n, break_long_words=False) for n in (1, 12, 20, 33, 72, 130)]
    hyphenated = PARAGRAPH
    for word in ("man-ager", "in-ter-national", "car-pet", "Kowal-ski", "did-n't", "of-fice"):
        hyphenated = hyphenated.replace(word.replace("-", ""), word.replace("-", "-\n  "))
    texts += [hyphenated, PARAGRAPH.replace("manager", "man\xad\nager")]
    texts = [text.replace("\n", newline) for text in texts]
    expected, *results = tag_strings([PARAGRAPH, *texts])
    position_columns = ["text", "line", "start", "end"]
    for text, rows in zip(texts, results, strict=True):
        assert rows.drop(position_columns).rows() == expected.drop(position_columns).rows(), text
        for line, start, end, form in rows.select("line", "start", "end", "form").rows():
            assert re.sub(r"\W", "", text[start:end]) == re.sub(r"\W", "", form)
            assert line == text.count("\n", 0, start) + 1


@pytest.mark.parametrize(
    "sentences",
    [
        ["Acme Corp. Chairman Lee left on Feb. 3. ", "He sold No. 5, i.e. The Mill."],
        ["She joined Acme Inc. ", "The pay was good."],
        ["He said no. ", "Banks sat. ", "Rates fell in the U.S. ", "But J. A. Lee won."],
        ["Results\n", "The bank closed early on the last day of the month."],
        ["Stocks fall sharply\n", "Bank raises rates"],
    ],
)
def test_sentences_are_split(sentences):
    assert [item.text for item in segmentation.split_sentences(["".join(sentences)])] == sentences


def test_address_is_one_token_without_trailing_punctuation():
    words = tokenization.tokenize_sentences(["(http://a.org/b), a.b@c.org. @d bank.It"])
    assert " ".join(words["form"]) == "( http://a.org/b ) , a.b@c.org . @d bank . It"
