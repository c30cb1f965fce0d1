"""The table reader."""

import csv
import datetime
import io
from pathlib import Path

import openpyxl
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sample_files import CLEAN_CSV, build_workbook

from polysemy import PolysemyError
from polysemy.tabular import grid
from polysemy.tabular.aligned import format_table
from polysemy.tabular.numbers import parse_numbers
from polysemy.tabular.read import Layout
from polysemy.tabular.words import read_words

RESERVED_LOOKING_WORDS = [
    "null",
    "nan",
    "NA",
    "true",
    "no",
    "'hood",
    "bank",
    "mornin'",
    "word",
    '"',
    "bank",
]


def read_table(data, column=None, **layout):
    path = Path("table")
    path.write_bytes(data if isinstance(data, bytes) else data.encode())
    return read_words(path, column, Layout(**layout))


@pytest.mark.parametrize(
    "data",
    [
        CLEAN_CSV,
        CLEAN_CSV.replace(",", ";").replace(".", ","),
        CLEAN_CSV.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
        CLEAN_CSV.replace(",", "|").replace("\n", "\r"),
        CLEAN_CSV.encode("utf-8-sig"),
        CLEAN_CSV.encode("cp1252"),
        "Stimuli, May 2024\n\n" + CLEAN_CSV.replace("\n008", "\n,,\n\n008"),
        "sep=,\n" + CLEAN_CSV,
        CLEAN_CSV.removesuffix(",NA\n"),
        CLEAN_CSV.replace("\n", ",,\n"),
        '"id","word","rt"\n"007","café","1.5"\n"008","null","2.25"\n"009","ice cream",""',
        build_workbook([["Stimuli"], [], *csv.reader(CLEAN_CSV.splitlines())]),
    ],
    ids=range(12),
)
def test_all_formats_parse_to_the_same_table(data):
    sheet, column = read_table(data)
    assert column == "word"
    assert parse_numbers(sheet, [column]).to_dict(as_series=False) == {
        "id": ["007", "008", "009"],
        "word": ["café", "null", "ice cream"],
        "rt": [1.5, 2.25, None],
    }


@pytest.mark.parametrize("pattern", ["{}", "{}\t3"])
@pytest.mark.parametrize("header", [False, True])
def test_words_that_resemble_nulls_or_syntax_are_preserved(pattern, header):
    lines = [pattern.format(word) for word in RESERVED_LOOKING_WORDS]
    if header:
        lines.insert(0, "Word\tn" if "\t" in pattern else "Word")
    sheet, column = read_table("\n".join(lines))
    assert sheet.frame[column].to_list() == RESERVED_LOOKING_WORDS


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("New York\nbank\n", ["New York", "bank"]),
        ("bank\nWashington, D.C.\nlamb\n", ["bank", "Washington, D.C.", "lamb"]),
        ("Stimuli of experiment 2\n\nword\nbank\n", ["bank"]),
        ("word,notes\nbank\nlamb\nhen\n", ["bank", "lamb", "hen"]),
        ("lamb,3\nword,4\n", ["lamb", "word"]),
        ("Stimuli, May 2024\n\nword,n\nbank,1\n", ["bank"]),
        ("Made by me, last week\nword,n\nbank,1\n", ["bank"]),
        ("Stimuli\n\nword\nbank\n", ["bank"]),
        ("bank,1\n", ["bank"]),
        ("Word,Note\n\nBank,Noun\nLamb,Verb\n", ["Bank", "Lamb"]),
        ("word,rt,\nbank,timeout,\ndog,4,\ncat,3,\n", ["bank", "dog", "cat"]),
        ("Wort,rt\nbank,timeout\ndog,4\ncat,3\n", ["bank", "dog", "cat"]),
        ("Word,Cond\r\r\nBank,target\r\r\nDog,filler\r\r\n", ["Bank", "Dog"]),
        ('"","x"\n"1","bank"\n"2","dog"\n', ["bank", "dog"]),
        ('"word","cond",""\n"bank","hom","x"\n"dog","poly","y"\n', ["bank", "dog"]),
        ("item,stimulus,rt,\n1,bank,500,ok\n2,dog,400,ok\n", ["bank", "dog"]),
        ('"word"\t"f"\n"1"\t"bank"\t3\n"2"\t"dog"\t\n', ["bank", "dog"]),
        ("bank,target\ndog,filler\ncat,filler\nsun,filler\n", ["bank", "dog", "cat", "sun"]),
        ("Stimulus,,RT,\nword,cond,M,M\nbank,a,2,3\ndog,b,4,5\n", ["bank", "dog"]),
        ("word,rt\nword,rt\nbank,1\ndog,2\n", ["bank", "dog"]),
        ("word,Labels,\nword,cond,list\nbank,a,x\n", ["bank"]),
        ("Words of the second study\nword\nbank\n", ["bank"]),
        ("Bank\n\nDog\n\nItem\n\nCat\n", ["Bank", "Dog", "Item", "Cat"]),
        ("```\n|word|n|\n|:--|--:|\n|bank|1|\n```\n", ["bank"]),
        ("target\nbank\n", ["target", "bank"]),
        ("target,kind\nbank,hom\n", ["bank"]),
        ("word,rt,2020\nbank,4,5\n", ["bank"]),
        ("World War 2\nbank\n", ["World War 2", "bank"]),
        ("United States of America\nbank\n", ["United States of America", "bank"]),
        ("bank\n\nword\n\nlamb\n", ["bank", "word", "lamb"]),
        ("The words of the study:\nbank\n", ["bank"]),
        ("bank,NA\nlamb,3\nbat,4\n", ["bank", "lamb", "bat"]),
        ("bank,,\nlamb,3,4\nbat,4,5\n", ["bank", "lamb", "bat"]),
        ("ice cream,1\n\nlamb,3\nbat,4\n", ["ice cream", "lamb", "bat"]),
        ("word,rt\nbank,missing\nlamb,3\nbat,4\n", ["bank", "lamb", "bat"]),
        ("word,rt\nice cream,slow\nlamb,3\nbat,4\n", ["ice cream", "lamb", "bat"]),
        ("word,rt\nbank,1,a remark\nlamb,2,another\n", ["bank", "lamb"]),
        ("bank,word\nblick,nonword\nlamb,word\nfrop,nonword\n", ["bank", "blick", "lamb", "frop"]),
        ("stim,norms,norms\nword,freq,conc\nbank,12,3\n", ["bank"]),
        ('"word" "freq"\n"1" "ice cream" 12\n"2" "lamb" NA\n', ["ice cream", "lamb"]),
        ('"word"\t"freq"\n"3"\t"bank"\t12\n"7"\t"lamb"\t3\n', ["bank", "lamb"]),
        ('"who" "word"\n"4" "s1" "bank"\n"9" "s1" "lamb"\n', ["bank", "lamb"]),
        ("word\tfreq\n3\tbank\t12\n7\tlamb\t3\n", ["bank", "lamb"]),
        ("Vitamin B12\nbank\n", ["Vitamin B12", "bank"]),
        ("Ice cream\nitem\nlamb\n", ["Ice cream", "item", "lamb"]),
        ('"word"\t"rt"\n"1"\t"bank"\t1.5\n', ["bank"]),
        ("Word,Part of speech\nbank,Noun\nlamb,verb\n", ["bank", "lamb"]),
        ("Stimuli\nword;n\nbank;1\nlamb;2\n", ["bank", "lamb"]),
        ("Wort;Wert\nbank;1\n", ["bank"]),
        ("item,stimulus\ni01,bank\n", ["bank"]),
        ('word,note\nbank,"two\nlines"\nlamb,x\n', ["bank", "lamb"]),
    ],
)
def test_word_column_is_detected(text, words):
    sheet, column = read_table(text)
    assert sheet.frame[column].to_list() == words


def test_options_override_detection():
    text = "prime,target\ndoctor,nurse\n"
    with pytest.raises(PolysemyError, match="column= with one of: prime, target"):
        read_table(text)
    assert read_table(text, "TARGET")[1] == read_table(text, "2")[1] == "target"
    assert read_table("word\nbank\n", header=False)[0].frame["word"].to_list() == ["word", "bank"]


def test_worksheets_keep_their_types():
    day = datetime.date(2024, 5, 1)
    rows = [["word", "n", "x", "on"], ["null", 1, 0.1 + 0.25, day], [False, 2, 1 / 3, day]]
    sheet, _ = read_table(build_workbook([["word"], ["other"]], rows), sheet="part 1")
    assert sheet.frame.rows() == [("null", 1, 0.35, day), ("FALSE", 2, 1 / 3, day)]
    assert sheet.frame["n"].dtype == pl.Int64


def test_aligned_table_round_trips():
    rows = [("ice cream", 5, "a, b"), ("hen", None, None), ("a", 1200, "c")]
    sheet, _ = read_table("\n".join(format_table(["word", "n", "types"], rows)))
    assert parse_numbers(sheet).rows() == rows
    assert read_table("word\tfreq\n----  ----\nbank\t1\nbat\t2\n")[0].frame.row(-1) == ("bat", "2")
    assert read_table("word\n----\nhen\n")[0].frame.rows() == [("hen",)]
    assert read_table("My list\n-------\nword,n\nhen,1\n")[0].frame.rows() == [("hen", "1")]


def test_cover_sheet_is_skipped():
    cover = [["Stimuli for the second study"], [], ["Exported on 3 May", "by hand"]]
    assert read_table(build_workbook(cover, [["word"], ["bank"]]))[0].frame.rows() == [("bank",)]
    assert read_table(build_workbook([["ice cream"]], [["word"], ["bank"]]))[0].frame.rows() == [
        ("ice cream",)
    ]
    sentences = [["The sentence shown", "word"], ["He went to the bank", "bank"]]
    assert read_table(build_workbook(sentences, [["word"], ["hen"]]))[0].frame[
        "word"
    ].to_list() == ["bank"]


def test_mixed_worksheet_column_keeps_precision():
    rows = [["word", "p", "took"], ["a", 1.5e-12, datetime.timedelta(hours=30)], ["b", "NA"]]
    sheet, _ = read_table(build_workbook([*rows, ["c", 0.0123456789012]]))
    assert parse_numbers(sheet)["p"].to_list() == [1.5e-12, None, 0.0123456789012]


@pytest.mark.parametrize(
    ("text", "option", "layout", "first_row"),
    [
        ("bank,river\nlamb,meat\n", "header=False", {"header": False}, ("bank", "river")),
        ("word,2019,2020\nbank,4,5\n", "header=True", {"header": True}, ("bank", "4", "5")),
        ("freq\tn\nbank\t4\t5\n", "row_names=True", {"row_names": True}, ("bank", "4", "5")),
    ],
)
def test_ambiguous_layout_error_names_the_parameter(text, option, layout, first_row):
    with pytest.raises(PolysemyError, match=option):
        read_table(text, "1")
    assert read_table(text, "1", **layout)[0].frame.row(0) == first_row


@pytest.mark.parametrize("text", ["bank,word\nblick,nonword\n", "bank,noun\nrun,verb\n"])
def test_condition_label_is_not_a_heading(text):
    assert read_table(text, "1")[0].frame[0, 0] == "bank"


def test_skipped_rows_are_logged(capsys):
    read_table("My stimuli\nWort,Wert\nbank,1\n")
    log = capsys.readouterr().err
    assert "`Wort, Wert` is taken as the header" in log and "title above the table: `My st" in log


def test_two_row_header_is_merged():
    sheet, column = read_table("Words,Length,FREQ,,IMG,\n,,M,SD,M,SD\nbat,3,4.1,1.2,6.2,0.9\n")
    assert sheet.frame.columns == [column, "Length", "FREQ_M", "FREQ_SD", "IMG_M", "IMG_SD"]
    assert parse_numbers(sheet).rows() == [("bat", 3, 4.1, 1.2, 6.2, 0.9)]


@pytest.mark.parametrize(
    ("word", "actual_encoding", "declared_encoding"),
    [
        ("✓", "utf-8", None),
        ("é", "utf-8", "latin2"),
        ("é", "utf-16", "gbk"),
        ("é", "cp1252", None),
        ("银行", "gbk", "GBK"),
        ("é", "utf-16-le", "utf-16le"),
        ("a", "utf-16-be", "utf-16be"),
    ],
)
def test_bom_or_valid_utf_8_overrides_declared_encoding(word, actual_encoding, declared_encoding):
    assert (
        read_table(f"word\n{word}\n".encode(actual_encoding), encoding=declared_encoding)[
            0
        ].frame.item()
        == word
    )


def test_wrong_or_unknown_encoding_is_an_error():
    for encoding, message in (("ascii", "not text in UTF-8 or ascii"), ("klingon", "is unknown")):
        with pytest.raises(PolysemyError, match=message):
            read_table("word\ncafé\n".encode("cp1252"), encoding=encoding)


def test_explicit_separator():
    assert read_table("word  rt\nbank  1\n", separator="space")[0].frame.rows() == [("bank", "1")]
    assert read_table("Paris, Texas\n", separator="none")[0].frame.rows() == [("Paris, Texas",)]


def test_merged_cells_and_midnight_timestamps():
    workbook, day = openpyxl.Workbook(), datetime.datetime(2024, 3, 1)
    timestamps = [day, day.replace(hour=5)]
    for row in (
        ["class", "word", "at"],
        ["hom", "bank", timestamps[0]],
        [None, "bat", timestamps[1]],
    ):
        workbook.active.append(row)
    workbook.active.merge_cells("A2:A3")
    workbook.save(buffer := io.BytesIO())
    assert read_table(buffer.getvalue())[0].frame.rows() == [
        *zip(["hom"] * 2, ["bank", "bat"], timestamps, strict=True)
    ]


def test_decimal_mark_is_inferred():
    def parse_column(text, **layout):
        return parse_numbers(read_table(text, **layout)[0], ["word"])["n"].to_list()

    assert parse_column('word,n\na,"1,234"\nb,5\n') == [1234, 5]
    assert parse_column("word;n\na;1,234\nb;5\n") == [1.234, 5]
    assert parse_column("word;n;x\na;1.234;0,5\nb;#N/A;1\n") == [1234, None]
    assert parse_column("word\tn\na\t1,234\n", decimal=",") == [1.234]
    assert parse_column("word,n\na,123456789012345678901\n") == ["123456789012345678901"]
    with pytest.raises(PolysemyError, match=r"row 2: 1,234 in `n`.*decimal='\.'"):
        parse_column("word\tn\na\t1,234\n")


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "is empty"),
        (b" \n\n", "is empty"),
        (b"\x00\x01\x02\x81", "is not text"),
        (b"PAR1 and no more", "damaged"),
        (b"PK\x03\x04 and no more", "damaged"),
        (b'word,n\nbank,1\n"lamb,2\nhen,3\n', "row 3: a quote is not closed"),
        (b"word," * 3000, "limit of 2,000 columns"),
    ],
    ids=range(7),
)
def test_invalid_file_is_an_error(data, message):
    with pytest.raises(PolysemyError, match=message):
        read_table(data)


def test_size_limit(monkeypatch):
    monkeypatch.setattr(grid, "MAX_BYTES", 10)
    with pytest.raises(PolysemyError, match="exceeds the limit"):
        read_table(CLEAN_CSV)


CELL_STRATEGY = st.text(" ab,;\"'=é0\n", min_size=1, max_size=6).filter(str.strip)


@given(
    st.lists(st.tuples(CELL_STRATEGY, CELL_STRATEGY), min_size=1, max_size=5),
    st.sampled_from(",;\t"),
)
@pytest.mark.slow
def test_csv_cells_round_trip(rows, separator):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([("word", "remark"), *rows])
    assert read_table(text.getvalue())[0].frame.rows() == rows


@pytest.mark.parametrize(
    "text",
    [
        "bank,item\nlamb,filler\nhen,control\n",
        "bank\tTarget\nlamb\tdistractor\nhen\tdistractor\n",
        "ice cream;stimulus\nlamb;practice\n",
        "bank,word\nblick,nonce\nfrop,nonce\n",
        "bank,item,noun\nlamb,filler,name\n",
        "item,bank\nfiller,lamb\nfiller,hen\n",
    ],
)
def test_label_that_resembles_a_heading_is_ambiguous(text):
    with pytest.raises(PolysemyError, match="header=True or header=False"):
        read_table(text)
    assert len(read_table(text, "1", header=False)[0].frame) == text.count("\n")


@pytest.mark.parametrize(
    ("text", "column"),
    [
        ("condition,item\nhom,bank\npoly,lamb\n", None),
        ("Bedingung,item\nhom,bank\npoly,lamb\n", "item"),
        ("Bedingung,item\nhom,bank\nhom,lamb\n", None),
        ("Bedingung,word\nhom,bank\npoly,lamb\n", None),
        ("item,Bedingung\nbank,hom\nlamb,poly\n", None),
        ("Bedingung,item,rt\nhom,bank,1\npoly,lamb,2\n", None),
    ],
)
def test_header_with_other_evidence_is_accepted(text, column):
    sheet, word_column = read_table(text, column)
    assert sheet.frame[word_column].to_list() == ["bank", "lamb"]
