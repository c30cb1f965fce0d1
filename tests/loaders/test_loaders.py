"""WordNet database files and SemCor, valid and invalid."""

import shutil
from dataclasses import replace

import pytest
import tiny
from helpers import query_database, query_scalar, run_command

from polysemy import PolysemyError
from polysemy.pipeline import options
from polysemy.pipeline.build import build_database


def test_senses(db):
    columns = "select written_form, sense_number, tag_count, is_name from senses"
    assert query_database(db, f"{columns} where lemma = 'renown'") == [("renown", 1, 0, False)]
    assert query_database(db, f"{columns} where lemma = 'tall'") == [("tall", 1, 0, False)]
    assert query_database(db, f"{columns} where lemma = 'mole' order by 2")[1] == (
        "Mole",
        2,
        0,
        True,
    )
    assert query_database(
        db, "select definition, examples from synsets where name = 'lamb.n.01'"
    ) == [("a young sheep", ["the lamb bleated"])]


GLOSS_SPLITS = {
    'big; "a big cod"- W.R.Inge; "big hens"--Anon': ("big", ["a big cod", "big hens"]),
    'big; "a big cod" (Matthew 7:12); "big hens"; G.K.Ward': ("big", ["a big cod", "big hens"]),
    'bait as in "rod and line"; "use bait"': ('bait as in "rod and line"', ["use bait"]),
    'gain (in the phrase "make way"); "a gain"': ('gain (in the phrase "make way")', ["a gain"]),
    'a coat; "mac" is a British term': ('a coat; "mac" is a British term', []),
    'a cry of "fore" in golf; "a cry"': ('a cry of "fore" in golf', ["a cry"]),
    'shy; "a shy hen"; (`coy\' is archaic)': ("shy; (`coy' is archaic)", ["a shy hen"]),
    'lift, e.g., "lift it"; "lift up"': ("lift", ["lift it", "lift up"]),
    'lift:"lift it" or "lift up"': ("lift", ["lift it", "lift up"]),
    'lift; "lift it; "lift up': ("lift", ["lift it", "lift up"]),
    'lift; "lift it"; lift up"': ("lift", ["lift it", "lift up"]),
    'lift; "lift it"lift up"': ("lift", ["lift it", "lift up"]),
    'lift; "I"m lifting it"': ("lift", ["I'm lifting it"]),
    'lift; raise; "lift it; then rest"': ("lift; raise", ["lift it; then rest"]),
    "lift; raise;": ("lift; raise", []),
}


@pytest.mark.slow
def test_glosses_are_split_into_definition_and_examples(db, tmp_path):
    added_synsets = {
        gloss: tiny.Synset(f"word{index}", "entity", gloss)
        for index, gloss in enumerate(GLOSS_SPLITS)
    }
    wordnet = tiny.write_wordnet(tmp_path / "wordnet", tiny.SYNSETS | added_synsets)
    run_command("build", "--wordnet", wordnet, "--db", db)
    rows = query_database(
        db, "select definition, examples from synsets where name like 'word%' order by synset_id"
    )
    assert dict(zip(GLOSS_SPLITS, rows, strict=True)) == GLOSS_SPLITS


def test_tokens_keep_their_order_and_every_tag(db):
    tokens = "select form, sentence, is_word, is_name from tokens where document_id = 't2'"
    assert query_database(db, f"{tokens} order by position")[2:5] == [
        (",", 1, False, False),
        ("R&D", 1, True, False),
        ("Al", 2, True, True),
    ]
    tags = "select position, tag_number, synset_id from token_senses where document_id = 't2'"
    assert query_database(db, f"{tags} and position in (7, 8) order by all") == [
        (7, 1, None),
        (8, 1, tiny.get_synset_id("cod.animal")),
        (8, 2, tiny.get_synset_id("cod.food")),
    ]
    assert query_database(db, "from documents order by 1") == [
        ("t1", "brown1", True, 6),
        ("t2", "brown1", True, 8),
        ("t3", "brownv", False, 3),
    ]


@pytest.mark.slow
def test_zip_equals_directory(db, tmp_path):
    sources = query_database(db, "select role, checksum from sources")
    zips = [
        shutil.make_archive(name, "zip", tmp_path, write(tmp_path / name).name)
        for name, write in (("wordnet", tiny.write_wordnet), ("semcor", tiny.write_semcor))
    ]
    build_database(db, options.parse_options(wordnet=zips[0], corpus=[zips[1]]))
    assert query_database(db, "select role, checksum from sources") == sources
    assert query_scalar(db, "select count(*) from tokens") == 18


@pytest.mark.slow
def test_crlf_line_endings(db, tmp_path):
    before = query_database(db, "from synsets join senses using (synset_id) order by all")
    for file in tiny.write_wordnet(tmp_path / "wn").iterdir():
        file.write_bytes(file.read_bytes().replace(b"\n", b"\r\n"))
    build_database(db, options.parse_options(wordnet="wn"))
    assert query_database(db, "from synsets join senses using (synset_id) order by all") == before


def assert_build_fails(db, message, **requested_options):
    before = db.read_bytes()
    with pytest.raises(PolysemyError, match=message):
        build_database(db, options.parse_options(**requested_options))
    assert db.read_bytes() == before
    assert list(db.parent.iterdir()) == [db]


@pytest.mark.parametrize(
    ("label", "parents", "message"),
    [
        ("food", "root", "hypernym cycle through 00000003-n, 00000006-n, 00000007-n"),
        ("yam", "yam", "hypernym cycle through 00000022-n"),
        ("yam", "00000999", "00000022-n has a dangling hypernym pointer to 00000999-n"),
    ],
)
@pytest.mark.slow_after(1)
def test_invalid_hierarchy(db, tmp_path, label, parents, message):
    synsets = tiny.SYNSETS | {label: replace(tiny.SYNSETS[label], parents=parents)}
    assert_build_fails(db, message, wordnet=str(tiny.write_wordnet(tmp_path / "wn", synsets)))


@pytest.mark.parametrize(
    ("file", "corrupt", "message"),
    [
        ("data.noun", lambda text: text[:-30], r"data.noun, line 27: the file is truncated"),
        ("data.noun", lambda text: text[: text.index("00000026")], "not in 00000026-n.*truncated"),
        ("data.noun", lambda text: text.replace(" 001 @", " 002 @", 1), "data.noun, line 3: "),
        (
            "data.noun",
            lambda text: text.replace(" @ ", " ? ", 1),
            r"line 3: cannot parse the pointer",
        ),
        ("index.sense", lambda text: text[: text.index("yam")], "index.sense lacks yam"),
        ("index.sense", lambda text: text[:-8], r"index.sense, line \d+: "),
        ("index.sense", None, "wordnet-sense-index"),
        ("data.noun", None, "no data.noun"),
    ],
)
@pytest.mark.slow_after(2)
def test_invalid_file(db, tmp_path, file, corrupt, message):
    path = tiny.write_wordnet(tmp_path / "wn") / file
    if corrupt:
        path.write_text(corrupt(path.read_text()))
    else:
        path.unlink()
    assert_build_fails(db, message, wordnet="wn")


@pytest.mark.slow
def test_truncated_corpus(db, tmp_path):
    file = tiny.write_semcor(tmp_path / "corpus") / "brown1/tagfiles/t2.xml"
    file.write_text(file.read_text()[:300])
    assert_build_fails(db, r"t2.xml, line \d+: the file is truncated", corpus=["corpus"])


def test_unknown_anchor(db, tmp_path):
    file = tiny.write_anchors(tmp_path / "anchors.tsv")
    file.write_text(file.read_text() + "myt\tunicorn%1:05:00::\n")
    assert_build_fails(db, r"unicorn%1:05:00:: \(myt\)", anchors=str(file))
