"""Wordnets and corpora as they are published, including minor defects."""

import bz2
import io
import lzma
import re
import shutil
import tarfile
from pathlib import Path

import pytest
import tiny
import wn
from helpers import mark_slow, query_database, query_scalar, run_command
from tiny import Synset

from polysemy import PolysemyError
from polysemy.pipeline import options
from polysemy.pipeline.build import build_database

LMF = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-1.4.dtd">
<LexicalResource xmlns:dc="https://globalwordnet.github.io/schemas/dc/">
<Lexicon id="t" label="Toy" language="{language}" email="a@example.org" license="CC0" version="1">
{entries}
<Synset id="top-n" ili="" partOfSpeech="n" lexfile="noun.Tops"/>
{synsets}
</Lexicon>
</LexicalResource>
"""


def format_entry(word, *senses, pos="n", index=""):
    """Return a <LexicalEntry>. Each sense is a synset letter, then attributes and children."""
    name = f"{word}-{senses[0][0]}"
    rows = (
        f'<Sense id="{name}-{sense[0]}" synset="{sense[0]}-{pos}"{sense[1:]}'
        + ("</Sense>" if ">" in sense else "/>")
        for sense in senses
    )
    lemma = f'<Lemma writtenForm="{word}" partOfSpeech="{pos}"/>'
    return f'<LexicalEntry id="{name}" {index}>{lemma}{"".join(rows)}</LexicalEntry>'


def format_synset(name, *relations):
    links = (f'<SynsetRelation relType="{kind}" target="{target}"/>' for kind, target in relations)
    return f'<Synset id="{name}" ili="" partOfSpeech="{name[-1]}">{"".join(links)}</Synset>'


COMPLETE_LMF = tiny.format_lmf().replace("<Synset ", '<Synset lexfile="noun.Tops" ')
NOUNS = [format_synset(f"{name}-n", ("hypernym", "top-n")) for name in "abc"]


def build_wordnet(source, **requested_options):
    build_database(
        Path("db"),
        options.parse_options(
            str(source), anchors="supersenses", corpus=["none"], **requested_options
        ),
    )
    return Path("db")


def build_lmf(entries, synsets=(), language="en"):
    text = LMF.format(
        language=language, entries="\n".join(entries), synsets="\n".join([*NOUNS, *synsets])
    )
    Path("toy.xml").write_text(text)
    return build_wordnet("toy.xml")


@pytest.mark.slow
def test_sense_order_and_counts_match_wn(tmp_path):
    db = build_lmf(
        [
            format_entry("martin", 'a n="2"', 'c n="3"', index='index="martin"'),
            format_entry("Martin", 'b n="1"', index='index="martin"'),
            format_entry("crane", "c><Count>30</Count><Count>1</Count>", "a><Count>5</Count>", "b"),
            format_entry("bass", "b", "c"),
            format_entry("bass", "a"),
        ]
    )
    wn.config.data_directory = tmp_path
    wn.add("toy.xml", progress_handler=None)
    expected = [
        (lemma, sense.synset().id, sum(sense.counts()))
        for lemma in ("bass", "crane", "martin")
        for sense in wn.Wordnet("t:1").senses(lemma, pos="n")
    ]
    actual = query_database(
        db, "select lemma, synset_id, tag_count from senses order by lemma, sense_number"
    )
    assert actual == expected
    assert actual[3:7] == [
        ("crane", "c-n", 31),
        ("crane", "a-n", 5),
        ("crane", "b-n", 0),
        ("martin", "b-n", 0),
    ]


@pytest.mark.slow
def test_verb_cycle_is_broken(capsys):
    verbs = {name: Synset(name, parent, pos="v") for name, parent in ("xy", "yx", "zx")}
    db = build_wordnet(tiny.write_wordnet(Path("wn"), tiny.SYNSETS | verbs))
    assert capsys.readouterr().err.count("creates a cycle") == 1
    ancestor_rows = "from hypernym_closure where synset_id like '%-v' and distance > 0"
    assert query_scalar(db, f"select count(*) {ancestor_rows} and synset_id = ancestor_id") == 0
    assert query_scalar(db, f"select count(*) {ancestor_rows}") in (2, 3)


@pytest.mark.parametrize("pos", "nv")
@pytest.mark.slow
def test_stale_hyponym_creates_no_cycle(pos):
    x, y = f"x-{pos}", f"y-{pos}"
    db = build_lmf(
        [format_entry("crane", "a")],
        [format_synset(x, ("hypernym", y), ("hyponym", y)), format_synset(y)],
    )
    links = f"select synset_id, ancestor_id from hypernym_closure where synset_id in ('{x}', '{y}')"
    assert query_database(db, f"{links} and distance > 0") == [(x, y)]


@pytest.mark.slow
def test_hypernym_is_inferred_from_hyponym():
    db = build_lmf(
        [format_entry("crane", "a")],
        [format_synset("x-n", ("hyponym", "y-n"), ("hyponym", "a-n")), format_synset("y-n")],
    )
    descendant_query = (
        "select synset_id from hypernym_closure where ancestor_id = 'x-n' and distance > 0"
    )
    assert query_database(db, descendant_query) == [("y-n",)]


@pytest.mark.slow
def test_repairable_defects_are_logged(capsys):
    key = 'dc:identifier="crane%1:05:00::"'
    db = build_lmf(
        [format_entry("crane", f"a {key}", f"b {key}"), format_entry("hop", "x", "q", pos="v")],
        [
            format_synset("x-v", ("hypernym", "gone-v")),
            format_synset("x-v"),
            format_synset("d-n", ("also", "gone-n")),
        ],
    )
    stderr = capsys.readouterr().err
    assert all(
        text in stderr for text in ("used twice", "defined twice", "dangling", "undefined synsets")
    )
    keys = [("crane%1:05:00::",), ("crane%b-n",), ("hop%x-v",)]
    assert query_database(db, "select sense_key from senses order by 1") == keys


@pytest.mark.slow
def test_capitalisation_does_not_mark_names_in_german():
    db = build_lmf([format_entry("Kran", "a", "c"), format_entry("Ding", "b")], language="de")
    assert query_database(db, "select distinct is_name from senses") == [(False,)]


@pytest.mark.slow
def test_open_english_wordnet_database_files(capsys):
    verbs = {"fell": Synset("fell", pos="v")} | {x: Synset(x, "fell", pos="v") for x in "xyz"}
    directory = tiny.write_wordnet(Path("wn"), tiny.SYNSETS | verbs)
    text = (directory / "data.verb").read_text()
    for symbol in (">^", "*^", "??"):
        text = text.replace(" @ ", f" {symbol} ", 1)
    (directory / "data.verb").write_text(text)
    nouns = directory / "data.noun"
    nouns.write_text(nouns.read_text().replace("WordNet 3.0", "Open English Wordnet 2025+"))
    db = build_wordnet(directory)
    relations = query_database(
        db, "select relation from relations where source_id like '%-v' order by 1"
    )
    assert relations == [("is_caused_by",), ("is_entailed_by",)]
    assert "unknown symbol" in capsys.readouterr().err
    source = query_database(db, "select name, version, licence from sources where role = 'wordnet'")
    assert source == [("Open English Wordnet", "2025+", "CC BY 4.0")]


@pytest.mark.parametrize("kind", ["lmf", "database files"])
@pytest.mark.parametrize(
    "archive_format", ["directory", "zip", "gztar", *map(mark_slow, ["tar", "xztar", "bztar"])]
)
@pytest.mark.slow_after(1)
def test_archives(kind, archive_format):
    Path("in/toy").mkdir(parents=True)
    Path("in/toy/LICENSE").write_text("CC0")
    if kind == "lmf":
        Path("in/toy/toy.xml").write_text(COMPLETE_LMF)
    else:
        tiny.write_wordnet(Path("in/toy/dict"))
    source = (
        "in" if archive_format == "directory" else shutil.make_archive("toy", archive_format, "in")
    )
    assert query_scalar(build_wordnet(source), "select count(*) from senses") == len(
        tiny.number_senses(tiny.SYNSETS)
    )


@pytest.mark.parametrize(("suffix", "module"), [("xz", lzma), ("bz2", bz2)])
@pytest.mark.slow
def test_compressed_xml(suffix, module):
    compressed = module.compress(COMPLETE_LMF.encode())
    Path(f"t.xml.{suffix}").write_bytes(compressed)
    assert query_scalar(build_wordnet(f"t.xml.{suffix}"), "select count(*) from synsets") == len(
        tiny.SYNSETS
    )
    Path(f"t.xml.{suffix}").write_bytes(compressed[:-50])
    with pytest.raises(PolysemyError, match="truncated"):
        build_wordnet(f"t.xml.{suffix}")


@pytest.mark.parametrize(
    ("members", "message"),
    [
        (["a/a.xml", "b/b.xml"], r"omw\.tar contains more than one wordnet: a/a\.xml, b/b\.xml"),
        (["../outside.xml"], r"omw\.tar is truncated or corrupt"),
        (["README"], r"omw\.tar has no data\.noun and no WN-LMF file"),
    ],
)
def test_invalid_archives(members, message, tmp_path):
    with tarfile.open("omw.tar", "w") as archive:
        for name in members:
            member = tarfile.TarInfo(name)
            member.size = len(data := COMPLETE_LMF.encode())
            archive.addfile(member, io.BytesIO(data))
    with pytest.raises(PolysemyError, match=f"^{tmp_path}/{message}"):
        build_wordnet("omw.tar")


@pytest.mark.parametrize("suffix", ["", ".xml"])
@pytest.mark.slow
def test_original_sgml_semcor(db, suffix):
    queries = "from tokens order by all", "from token_senses order by all", "from documents"
    before = [query_database(db, sql) for sql in queries]
    for file in list(tiny.write_semcor(Path("in/semcor")).rglob("*.xml")):
        file.with_suffix(suffix or ".old").write_text(file.read_text().replace('"', ""))
        if not suffix:
            file.with_suffix(".old").rename(file.with_suffix(""))
            file.unlink()
    build_database(
        db, options.parse_options(corpus=[shutil.make_archive("semcor3.0", "gztar", "in")])
    )
    assert [query_database(db, sql) for sql in queries] == before


@pytest.mark.slow
def test_a_corpus_without_a_tag_is_an_error(db):
    for file in tiny.write_semcor(Path("bare")).rglob("*.xml"):
        file.write_text(re.sub(' lexsn="[^"]*"', "", file.read_text()))
    data = tiny.write_allwords(Path("sets"), "a", ["lamb.animal"])
    data.with_name("a.gold.key.txt").write_text("")
    for corpus in ("bare", str(data)):
        with pytest.raises(PolysemyError, match="has no sense tag"):
            build_database(db, options.parse_options(corpus=[corpus]))


def write_tab_file(path, header="# Invented\tabz\thttp://a.example\tCC0\n"):
    words = {"lamb.animal": "!domba", "lamb.food": "domba", "tool": "GAP!"}
    lines = (f"{tiny.get_synset_id(label)}\tabz:lemma\t{word}\n" for label, word in words.items())
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(header + "".join(lines))
    return path


@pytest.mark.parametrize("header", ["# Invented\tabz\thttp://a.example\tCC0\n", ""])
@pytest.mark.slow
def test_language_from_tab_file(db, header):
    build_database(
        db, options.parse_options(language=str(write_tab_file(Path("Abui.tab"), header)))
    )
    build_database(db)
    assert query_database(db, "select lemma, n_senses from polysemy_index") == [("domba", 2)]
    assert query_scalar(db, "select value from metadata where key = 'lexicon_language'") == "abz"
    Path("Abui.tab").write_text("word,gloss\n")
    with pytest.raises(PolysemyError, match=r"no noun of WordNet 3\.0"):
        build_database(db)


@pytest.mark.slow
def test_newer_nltk_packages(db, tmp_path):
    write_tab_file(tmp_path / "data/corpora/omw-2.0/abui/wn-data-abz.tab")
    tiny.write_wordnet(tmp_path / "data/corpora/english_wordnet", version="2024")
    data = {"env": {"NLTK_DATA": tmp_path / "data"}}
    assert (
        "Invented OMW 2.0 (abz)"
        in run_command("build", "--db", db, "--language", "abz", **data).stdout
    )
    english = "--wordnet", "english_wordnet", "--language", "eng"
    assert "WordNet 2024" in run_command("build", "--db", db, *english, **data).stdout


@pytest.mark.slow
def test_zip_of_allwords_datasets(db):
    Path("sets").mkdir()
    tiny.write_allwords(Path("sets"), "mine", ["lamb.food"])
    build_database(db, options.parse_options(corpus=[shutil.make_archive("sets", "zip", "sets")]))
    assert query_scalar(db, "select sense_key from token_senses") == tiny.get_sense_key("lamb.food")
