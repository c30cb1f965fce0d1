"""The Princeton WordNet Gloss Corpus, as XML or as the JSON lines of the project own-pt."""

import json
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

from polysemy.errors import PolysemyError
from polysemy.loaders.allwords import normalize_sense_key
from polysemy.loaders.files import open_compressed, translate_read_errors

HELD_OUT_MODULUS = 10


class GlossTag(NamedTuple):
    """A manual tag on `width` tokens, from the 1-based `position`."""

    position: int
    width: int
    lemma: str
    sense_keys: list[str]


class TaggedGloss(NamedTuple):
    glossed_key: str  # a sense key of the synset
    forms: list[str]  # the tokens of the definition
    tags: list[GlossTag]


def is_held_out(gloss: TaggedGloss) -> bool:
    """Return whether the tagger's training excludes the tags of `gloss`.

    That holds for all verbs and adverbs, and for a tenth of the nouns and adjectives.
    """
    checksum = zlib.crc32("".join(gloss.forms).encode())
    return gloss.glossed_key.partition("%")[2][:1] in "24" or checksum % HELD_OUT_MODULUS == 0


def read_json_glosses(path: Path) -> Iterator[TaggedGloss]:
    """Yield the gloss on each line of `path`, which may be compressed."""
    with translate_read_errors(path), open_compressed(path) as stream:
        for number, line in enumerate(stream, 1):
            try:
                if line.strip():
                    yield _parse_json_gloss(json.loads(line))
            except (ValueError, LookupError, TypeError, AttributeError) as error:
                raise PolysemyError(
                    f"{path}, line {number}: expected a JSON object with `keys` and `tokens`."
                ) from error


def _parse_json_gloss(record: dict[str, Any]) -> TaggedGloss:
    tokens, is_example = [], False
    for token in record["tokens"]:
        if token["kind"] == ["ex"]:
            is_example = token["action"] == "open"
        elif not is_example:
            tokens.append(token)
    words = [token for token in tokens if "form" in token]
    tags, index = [], 0
    for token in tokens:
        if token.get("tag") == "man" and (keys := token.get("senses")):
            # A collocation (glob) has no form, and precedes its words (cf), which have its id.
            width = 1
            while token["kind"][0] == "glob" and index + width < len(words):
                if token["kind"][1] not in words[index + width]["kind"][1:]:
                    break
                width += 1
            lemma = keys[0].partition("%")[0]
            tags.append(GlossTag(index + 1, width, lemma, [*map(normalize_sense_key, keys)]))
        index += "form" in token
    forms = [word["form"] for word in words]
    "".join(forms).encode()  # raises unless every form is a valid Unicode string
    return TaggedGloss(normalize_sense_key(record["keys"][0]), forms, tags)


def parse_xml_gloss(synset: Element) -> TaggedGloss:
    """Return the gloss of the element `synset`, which must have a sense key."""
    for example in list(synset.iter("ex")):
        example.clear()
    tokens = [
        element
        for element in synset.iter()
        if element.tag in ("wf", "cf") and (element.text or len(element))
    ]
    collocation_ids = [set(token.get("coll", "").split(",")) for token in tokens]
    tags = []
    for index, token in enumerate(tokens):
        # The first word of a collocation (cf) holds the tag of the whole (glob).
        tag_element = token.find("glob[id]") if token.tag == "cf" else token
        if (
            tag_element is None
            or tag_element.get("tag") != "man"
            or not (id_elements := tag_element.findall("id[@sk]"))
        ):
            continue
        width = 1
        while (
            index + width < len(tokens)
            and tag_element.get("coll") in collocation_ids[index + width]
        ):
            width += 1
        keys = [normalize_sense_key(id_element.attrib["sk"]) for id_element in id_elements]
        tags.append(GlossTag(index + 1, width, id_elements[0].attrib["lemma"], keys))
    forms = ["".join(token.itertext()).strip() for token in tokens]
    return TaggedGloss(normalize_sense_key(synset.findtext(".//sk", "")), forms, tags)
