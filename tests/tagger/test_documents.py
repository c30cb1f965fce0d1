"""Format detection, and the prose that is extracted from each document format."""

import gzip
import zipfile
from pathlib import Path

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from helpers import run_csv

import polysemy
from polysemy import PolysemyError
from polysemy.loaders import allwords, documents, texts

PAGE = (
    "<!DOCTYPE html><html><head><title>Menu</title><style>p {color: red}</style></head><body>"
    "<nav>Home</nav><h1>Hens</h1><!-- draft --><p>The <b>l</b>amb\n\ndidn&#39;t<br>run."
    "<script>var table</script><ul><li>cod<li>yam</ul>"
)
PAGE_PROSE = "Hens\n\nThe lamb didn't run.\n\ncod\n\nyam"
MARKDOWN = (
    "---\ntitle: Draft\n---\n# Hens\n\nThe *lamb* [ran](farm/gate.html) `import crane`\naway."
    "\n\n```python\nclass Mole\n```\n\n| cod |\n|---|\n| yam ![photo](a.png) |\n"
)
SRT = (
    "1\r\n00:00:01,000 --> 00:00:02,000\r\n{\\an8}<i>The lamb</i>\r\nran\r\n\r\n"
    '2\r\n00:00:03,000 --> 00:00:04,000\r\n<font color="red">away.</font>\r\n'
)
WEBVTT = (
    "WEBVTT\n\nSTYLE\n::cue {color: red}\n\nintro\n00:01.000 --> 00:02.000 align:start\n"
    "<v Bill>The <00:01.200>lamb <00:01.500><c.loud>ran</c>\n\nNOTE check this\n\n"
    "second cue\n00:03.000 --> 00:04.000\naway &amp; hid.\n"
)


def read_prose(name, field=None):
    return ["".join(text.chunks) for text in texts.read_texts([Path(name)], None, field)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    ("name", "source", "expected"),
    [
        ("a.html", PAGE, PAGE_PROSE),
        ("a.txt", PAGE, PAGE_PROSE),
        ("a.xml", f'<?xml version="1.0"?>{PAGE}', PAGE_PROSE),
        ("a.HTM", "A <i>café</i>", "A café"),
        ("a.md", MARKDOWN, "Hens\n\nThe lamb ran away.\n\ncod\n\nyam"),
        ("a.srt", SRT, "The lamb ran\naway."),
        ("a.srt", SRT.replace("\r\n", "\r"), "The lamb ran\naway."),
        ("a.txt", SRT, "The lamb ran\naway."),
        ("a.vtt", WEBVTT, "The lamb ran\naway & hid."),
    ],
    ids=range(9),
)
def test_markup_is_removed(name, source, expected, encoding):
    Path(name).write_bytes(source.encode(encoding))
    Path(f"{name}.gz").write_bytes(gzip.compress(source.encode(encoding)))
    assert read_prose(name) == read_prose(f"{name}.gz") == [expected]


def test_docx_includes_tables_and_tracked_insertions():
    document = docx.Document()
    paragraph = document.add_paragraph("The la")
    paragraph.add_run("mb").bold = True
    for change in (
        "<w:del {}><w:r><w:delText> slept</w:delText></w:r></w:del>",
        '<w:ins {}><w:r><w:t xml:space="preserve"> ran.</w:t></w:r></w:ins>',
    ):
        paragraph._p.append(parse_xml(change.format(nsdecls("w"))))
    document.add_table(1, 2).cell(0, 1).text = "cod"
    document.save("a.docx")
    assert read_prose("a.docx") == ["The lamb ran.\n\ncod"]


def test_invalid_or_oversized_document_is_rejected(monkeypatch):
    with zipfile.ZipFile("a.docx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.txt", "a" * 2000)
    with pytest.raises(PolysemyError, match="not a valid docx"):
        read_prose("a.docx")
    Path("a.md").write_text("a" * 2000)
    monkeypatch.setattr(documents, "MAX_DOCUMENT_BYTES", 1000)
    for name in ("a.docx", "a.md"):
        with pytest.raises(PolysemyError, match="exceeds the limit"):
            read_prose(name)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["README", "a.1", "a.pdf", "a.docx", "a.srt", "a.xml", "a.json"])
def test_plain_text_is_read_under_any_name(db, name):
    Path(name).write_text("[1] The lamb ran.")
    assert polysemy.tag(Path(name), db=db).select("form", "start").rows() == [("lamb", 8)]


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.txt", b"%PDF-1.4\nlamb", "PDF"),
        ("a.doc", b"{\\rtf1 lamb}", "RTF"),
        ("a.doc", b"\xd0\xcf\x11\xe0\0", "a binary Office document"),
        ("a.epub", b"PK\x03\x04", "EPUB"),
        ("a.txt", b"% draft\n\\documentclass{book}", "LaTeX"),
        ("a.rss", b"<rss><item>lamb</item></rss>", "XML"),
        ("a.json", b'[{"text": "lamb"}]', "JSON"),
        ("a.csv.gz", gzip.compress(b"id,sentence\n1,lamb"), "a table"),
    ],
    ids=range(8),
)
def test_unsupported_format_is_named(name, content, expected, capsys):
    Path("corpus").mkdir()
    Path("corpus", name).write_bytes(content)
    with pytest.raises(PolysemyError, match=f"is {expected}[,.]"):
        read_prose(f"corpus/{name}")
    assert read_prose("corpus") == []
    assert expected in " ".join(capsys.readouterr().err.split())


@pytest.mark.parametrize("name", ["a.jsonl", "a.json"])
def test_json_lines_field(db, name):
    Path(name).write_text('{"by": "A hen", "text": "Lambs"}\n{"by": "A cod", "text": null}')
    assert read_prose(name) == ["Lambs", ""]
    assert polysemy.tag(Path(name), column="by", db=db)["form"].to_list() == ["hen", "cod"]
    Path(name).write_text('{"body": "A hen"}\n')
    with pytest.raises(PolysemyError, match=r"no `text`.*column=.*body"):
        read_prose(name)


def test_html_on_standard_input(db):
    rows = run_csv("tag", "--db", db, input=PAGE)
    assert [(row["line"], row["start"]) for row in rows if row["lemma"] == "lamb"] == [("3", "10")]


def test_satellite_key_is_normalized():
    instance = '<instance id="i" lemma="wee" pos="ADJ">wee</instance>'
    Path("a.data.xml").write_text(f'<corpus><text id="d">{instance}</text></corpus>')
    Path("a.gold.key.txt").write_text("i wee%3:00:00:small:00 wee%3:00:01::\n")
    tokens, _ = allwords.read_dataset(Path("a.data.xml"), "a")
    assert tokens["sense_keys"].to_list() == [["wee%5:00:00:small:00", "wee%3:00:01::"]]
