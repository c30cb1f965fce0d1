"""The Gloss Corpus's two formats, and the split into training and held-out glosses."""

import json
import lzma
from xml.etree.ElementTree import fromstring

import pytest

from polysemy import PolysemyError
from polysemy.loaders.gloss_corpus import (
    GlossTag,
    TaggedGloss,
    is_held_out,
    parse_xml_gloss,
    read_json_glosses,
)

TOKENS = [
    {"kind": ["def"], "action": "open"},
    {"kind": ["glob", "a"], "tag": "man", "senses": ["give_up%2:40:00::"]},
    {"kind": ["cf", "a"], "form": "giving", "tag": "un"},
    {"kind": ["cf", "a"], "form": "up", "tag": "ignore"},
    {"kind": ["wf"], "form": "all", "tag": "auto", "senses": ["all%3:00:00::"]},
    {"kind": ["wf"], "form": "faint", "tag": "man", "senses": ["faint%3:00:00:weak:00"]},
    {"kind": ["wf"], "form": "hopes", "tag": "man", "senses": ["hope%1:12:00::", "hope%1:12:01::"]},
    {"kind": ["wf"], "form": "now", "tag": "man"},
    {"kind": ["def"], "action": "close"},
    {"kind": ["ex"], "action": "open"},
    {"kind": ["wf"], "form": "no", "tag": "man", "senses": ["no%1:10:00::"]},
    {"kind": ["ex"], "action": "close"},
]
JSON_LINE = json.dumps({"keys": ["lost%3:00:00:sad:00", "low%3:00:00:sad:00"], "tokens": TOKENS})
XML = """<synset><keys><sk>lost%3:00:00:sad:00</sk><sk>low%3:00:00:sad:00</sk></keys><def>
<cf coll="a"><glob coll="a" tag="man"><id lemma="give_up" sk="give_up%2:40:00::" /></glob>
giving</cf><cf coll="a">up</cf><wf tag="auto"><id lemma="all" sk="all%3:00:00::" />all</wf>
<wf tag="man"><id lemma="faint" sk="faint%3:00:00:weak:00" />faint</wf>
<wf tag="man"><id lemma="hope" sk="hope%1:12:00::" /><id lemma="hope" sk="hope%1:12:01::" />
hopes</wf><wf tag="man">now</wf></def>
<ex><wf tag="man"><id lemma="no" sk="no%1:10:00::" />no</wf></ex></synset>"""
EXPECTED_GLOSS = TaggedGloss(
    "lost%5:00:00:sad:00",
    ["giving", "up", "all", "faint", "hopes", "now"],
    [
        GlossTag(1, 2, "give_up", ["give_up%2:40:00::"]),
        GlossTag(4, 1, "faint", ["faint%5:00:00:weak:00"]),
        GlossTag(5, 1, "hope", ["hope%1:12:00::", "hope%1:12:01::"]),
    ],
)


def test_both_formats_give_manual_tags_of_definition(tmp_path):
    (tmp_path / "gold.jl").write_text(f"{JSON_LINE}\r\n\n{JSON_LINE}")
    assert list(read_json_glosses(tmp_path / "gold.jl")) == [EXPECTED_GLOSS] * 2
    assert parse_xml_gloss(fromstring(XML)) == EXPECTED_GLOSS


def test_collocation_width_excludes_adjacent_collocation(tmp_path):
    tokens = [
        {"kind": ["glob", "a"], "tag": "man", "senses": ["sea_bird%1"]},
        {"kind": ["cf", "a"], "form": "sea"},
        {"kind": ["cf", "a"], "form": "bird"},
        {"kind": ["glob", "b"], "tag": "man", "senses": ["egg_white%1"]},
        {"kind": ["cf", "b"], "form": "egg"},
        {"kind": ["cf", "b"], "form": "white"},
    ]
    (tmp_path / "gold.jl").write_text(json.dumps({"keys": ["a%1"], "tokens": tokens}))
    (gloss,) = read_json_glosses(tmp_path / "gold.jl")
    assert [tag[:3] for tag in gloss.tags] == [(1, 2, "sea_bird"), (3, 2, "egg_white")]


def test_compressed_file_is_read_unless_truncated(tmp_path):
    path, data = tmp_path / "gold.jl.xz", lzma.compress(JSON_LINE.encode())
    path.write_bytes(data)
    assert list(read_json_glosses(path)) == [EXPECTED_GLOSS]
    path.write_bytes(data[:-30])
    with pytest.raises(PolysemyError, match=r"gold\.jl\.xz is truncated or corrupt"):
        list(read_json_glosses(path))


@pytest.mark.parametrize(
    "line",
    [
        JSON_LINE[:50],
        "[]",
        '{"text": "a bird"}',
        '{"keys": [], "tokens": []}',
        '{"keys": ["a%1"], "tokens": ["bird"]}',
        '{"keys": ["a%1"], "tokens": [{"kind": ["wf"], "form": 1}]}',
        '{"keys": ["a%1"], "tokens": [{"kind": ["wf"], "form": "\\ud800"}]}',
    ],
)
def test_invalid_line_error_names_file_and_line(tmp_path, line):
    (tmp_path / "gold.jl").write_text(f"{JSON_LINE}\n{line}\n")
    with pytest.raises(PolysemyError, match=r"gold\.jl, line 2: expected a JSON object"):
        list(read_json_glosses(tmp_path / "gold.jl"))


def list_held_out_indexes(synset_type, count):
    glosses = (TaggedGloss(f"a%{synset_type}:00", ["type", str(n)], []) for n in range(count))
    return [index for index, gloss in enumerate(glosses) if is_held_out(gloss)]


@pytest.mark.parametrize(("synset_type", "share"), [(1, 0.1), (2, 1), (3, 0.1), (4, 1), (5, 0.1)])
def test_held_out_share_by_part_of_speech(synset_type, share):
    assert len(list_held_out_indexes(synset_type, 2000)) / 2000 == pytest.approx(share, abs=0.02)


def test_split_is_that_of_packaged_model():
    """With another split, the study would be scored on the tagger's training data."""
    assert list_held_out_indexes(1, 50) == [0, 2, 15, 23, 37, 41]


def test_split_ignores_tokenization_and_synonym():
    for index in range(50):
        joined = TaggedGloss("a%1:05:00::", ["sea-bird", str(index)], [])
        split = TaggedGloss("b%1:05:00::", ["sea", "-", "bird", str(index)], [])
        assert is_held_out(joined) == is_held_out(split)
