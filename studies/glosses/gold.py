"""Gold standards: the Princeton Gloss Corpus for senses, eXtended WordNet for logic forms."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element

import polars as pl

from polysemy.errors import PolysemyError
from polysemy.loaders import gloss_corpus, markup
from polysemy.loaders.files import DECOMPRESSORS

JSON_LINES_SUFFIXES = (".jl", ".jsonl")
RECORD_TAG_BY_ROOT = {"wordnet": "synset", "xwn": "gloss"}
POS_BY_NAME = {"NOUN": "n", "VERB": "v", "ADJ": "a", "ADV": "r"}
TAG_SCHEMA: dict[str, Any] = {
    "glossed_key": pl.String,
    "position": pl.Int32,
    "width": pl.Int32,
    "lemma": pl.String,
    "sense_keys": pl.List(pl.String),
}


@dataclass(frozen=True)
class GoldStandard:
    glosses: pl.DataFrame  # the `forms` of each definition, keyed by a sense key of its synset
    tags: pl.DataFrame
    logic: pl.DataFrame  # the logic `forms` of each definition, keyed by its text
    excluded_count: int  # of the glosses that are omitted because the tagger was trained on them


def read_gold_standard(paths: list[Path]) -> GoldStandard:
    """Return the gold data in `paths`, which are XML or JSON-lines files, or directories of them.

    The format of an XML file is detected from its root element. Of the Gloss Corpus, only the
    glosses that the tagger's training holds out are returned.
    """
    glosses, logic = [], []
    tags: list[tuple[Any, ...]] = []
    excluded_count = 0

    def add_gloss(gloss: gloss_corpus.TaggedGloss) -> None:
        nonlocal excluded_count
        if gloss_corpus.is_held_out(gloss):
            glosses.append((gloss.glossed_key, gloss.forms))
            tags.extend((gloss.glossed_key, *tag) for tag in gloss.tags)
        else:
            excluded_count += 1

    def add_record(record: Element) -> None:
        if record.tag == "gloss":
            logic.append(_parse_logic_forms(record))
        elif record.findtext(".//sk"):
            add_gloss(gloss_corpus.parse_xml_gloss(record))

    for file in [file for path in paths for file in _list_files(path)]:
        if _get_format_suffix(file) in JSON_LINES_SUFFIXES:
            for gloss in gloss_corpus.read_json_glosses(file):
                add_gloss(gloss)
        else:
            markup.parse_trees(file, RECORD_TAG_BY_ROOT, add_record)
    string_list = pl.List(pl.String)
    return GoldStandard(
        pl.DataFrame(glosses, {"glossed_key": pl.String, "forms": string_list}, orient="row"),
        pl.DataFrame(tags, TAG_SCHEMA, orient="row"),
        pl.DataFrame(
            logic, {"pos": pl.String, "definition": pl.String, "forms": string_list}, orient="row"
        ),
        excluded_count,
    )


def _list_files(path: Path) -> list[Path]:
    """Return `path`, or its XML and JSON-lines files if it is a directory."""
    if not path.is_dir():
        return [path]
    suffixes = (".xml", *JSON_LINES_SUFFIXES)
    files = sorted(file for file in path.glob("*") if _get_format_suffix(file) in suffixes)
    if not files:
        raise PolysemyError(f"{path} contains no .xml, .jl or .jsonl file, plain or compressed.")
    return files


def _get_format_suffix(path: Path) -> str:
    """Return the suffix of `path` in lower case, ignoring that of its compression."""
    is_compressed = path.suffix.lower() in DECOMPRESSORS
    return (Path(path.stem) if is_compressed else path).suffix.lower()


def _parse_logic_forms(gloss: Element) -> tuple[str | None, str, list[str]]:
    definition = re.sub(r'"[^"]*"', "", gloss.findtext("text", "")).strip("; \n\r\t")
    forms = [(form.text or "").partition("->")[2] for form in gloss.iter("lft")]
    return POS_BY_NAME.get(gloss.get("pos", "")), definition, forms
