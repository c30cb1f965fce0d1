"""GCIDE, which is Webster's dictionary of 1913 with additions, in the format of dictd.

Each origin of a word has separate entries. An entry starts with its headwords, part of speech,
inflections and etymology, and its definitions follow:

    Bat \\Bat\\ (b[a^]t), n. [OE. batte, botte, AS. batt.]
       1. A large stick; a club.
          [1913 Webster]
"""

import re
import unicodedata
from collections.abc import Collection, Iterator
from pathlib import Path

import polars as pl

from polysemy.errors import Parameter, PolysemyError
from polysemy.loaders.files import Source, compute_checksum, read_chunks

ENTRY_START_PATTERN = re.compile(r"\n\n(?=\S)")
HEADWORD_PATTERN = re.compile(r"([^\\,;()\[\]]+?) ?\\[^\\]*\\")
POS_PATTERN = re.compile(
    r"(?<![\w.])(?:(?P<n>n)|(?P<v>v)|(?P<a>a|adj|p\. ?p|p\. ?pr)|(?P<r>adv))\b"
)
BRACKETED_PATTERN = re.compile(r"\[([^\[\]]*)\]")
SENSE_NUMBER_PATTERN = re.compile(r"(?:^|\s)(?:\d{1,2}\.|\([a-z]\))\s")
# Non-ASCII letters are encoded in brackets, as in b[=o]c or [thorn]ing.
ACCENTS = {"=": "\u0304", "'": "\u0301", "`": "\u0300", '"': "\u0308", "^": "\u0302", "~": "\u0303"}
ACCENTED_LETTER_PATTERN = re.compile(r"""\[([-=.,'`"^~*]?)([A-Za-z]{1,2})(\^?)\]""")
LETTERS = {
    "ae": "æ",
    "AE": "Æ",
    "=ae": "ǣ",
    "oe": "œ",
    "eth": "ð",
    "thorn": "þ",
    "yogh": "ȝ",
    "aum": "ä",
    "imac": "ī",
    "add": "a",
    "asl": "a",
    "udd": "u",
    ",c": "ç",
    "*a": "å",
    "dsdot": "ḍ",
    "tsdo": "ṭ",
    "mdot": "ṃ",
    "mtil": "ṃ",
    # On a consonant the dot is below, as in the transliteration of Sanskrit and Arabic.
    **{f".{consonant}": f"{consonant}\u0323" for consonant in "dhmnrstz"},
    "root": "√",
    "deg": "°",
    "sect": "§",
}
NAMED_LETTER_PATTERN = re.compile(rf"\[({'|'.join(map(re.escape, LETTERS))})\]")
# Other bracketed text: attributions, inflections, variant spellings and usage labels.
NON_ETYMOLOGY_PATTERN = re.compile(
    r"1913|PJC|WordNet|Century|RDH|\b(imp|p\. ?p|p\. ?pr|compar|superl)\b|"
    r"^(\w+ )?(written|spelt|spelled)|^(also|pl\.|obs|r\.|colloq|slang|archaic|scot\.$|eng\.$|"
    r"prov\. eng|u\. ?s\b|local|poetic|low\b|cant\b|informal|vulgar|brit|rare|recent|fig\b|"
    r"\w{1,3}$)",
    re.I,
)
OBSOLETE_PATTERN = re.compile(r"\[(Obs|R\.|Archaic|Prov\. Eng|Scot)")
CITATION = (
    "The GNU Collaborative International Dictionary of English, from Webster's Revised "
    "Unabridged Dictionary (1913), edited by Patrick Cassidy."
)
DEFINITION_SCHEMA = pl.Schema(
    dict.fromkeys(("lemma", "pos", "etymology", "definition"), pl.String())
    | {"is_obsolete": pl.Boolean(), "entry": pl.Int64()}
)

# (lemma, part of speech, etymology, [(definition, is_obsolete), ...])
Entry = tuple[str, str | None, str | None, list[tuple[str, bool]]]


def read_dictionary(path: Path, lemmas: Collection[str]) -> tuple[pl.DataFrame, Source]:
    """Return one row per definition of the `lemmas` in the file `path`, and the source.

    The column `entry` numbers the entries in file order.
    """
    if not path.is_file():
        raise PolysemyError(
            t"There is no dictionary at {path}. Install GCIDE (on Debian or Ubuntu: "
            t"apt-get install dict-gcide), or pass its gcide.dict.dz as {Parameter('gcide')}."
        )
    text = b"".join(read_chunks(path)).decode("cp1252", errors="replace").replace("\r\n", "\n")
    blocks = [block for block in ENTRY_START_PATTERN.split(text) if HEADWORD_PATTERN.match(block)]
    if not blocks:
        raise PolysemyError(f"{path} has no entries. Pass GCIDE's file gcide.dict.dz.")
    entries = (entry for block in blocks for entry in _parse_entries(block, lemmas))
    rows = [
        (*head, *definition, entry_index)
        for entry_index, (*head, definitions) in enumerate(entries)
        for definition in definitions
    ]
    version = re.search(r"Dictionary of English v\.([\d.]+)", text)
    licence = "GPL 2 or later. Only numbers and etymons are taken from it."
    source = Source(
        "evidence", "GCIDE", version and version[1], compute_checksum([text]), licence, CITATION
    )
    return pl.DataFrame(rows, DEFINITION_SCHEMA, orient="row"), source


def _parse_entries(block: str, lemmas: Collection[str]) -> Iterator[Entry]:
    """Yield one entry for each headword of `block` in `lemmas` and each distinct etymology."""
    first_paragraph = " ".join(block.partition("\n\n")[0].split())
    headwords = list(HEADWORD_PATTERN.finditer(first_paragraph))
    spellings = ("_".join(word[1].lower().split()).removeprefix("or_") for word in headwords)
    matching_lemmas = [lemma for lemma in dict.fromkeys(spellings) if lemma in lemmas]
    if not matching_lemmas:
        return
    grammar, first_definition = _split_head(_decode_letters(first_paragraph[headwords[-1].end() :]))
    pos_match = POS_PATTERN.search(re.sub(r"\[.*?\]|\(.*?\)", "", grammar))
    pos = pos_match.lastgroup if pos_match else None
    definitions_by_etymology: dict[str, list[tuple[str, bool]]] = {}
    entry_etymology = " ".join(filter(_is_etymology, BRACKETED_PATTERN.findall(grammar)))
    for text in _split_definitions(first_definition, block):
        leading_bracket = BRACKETED_PATTERN.match(re.sub(r"^\(.*?\) *", "", text))
        etymology = (
            leading_bracket[1]
            if leading_bracket and _is_etymology(leading_bracket[1])
            else entry_etymology
        )
        if definition := _strip_annotations(text):
            definitions_by_etymology.setdefault(etymology, []).append(
                (definition, bool(OBSOLETE_PATTERN.search(text)))
            )
    for lemma in matching_lemmas:
        for etymology, definitions in definitions_by_etymology.items():
            yield lemma, pos, etymology or None, definitions


def _split_head(text: str) -> tuple[str, str]:
    """Split `text` into the grammar with the etymology, and the first definition.

    A definition begins with a number, a field label or a capital letter outside all brackets.
    """
    token_pattern = r"\[[^\]]*\]|\{[^}]*\}|\((?![A-Z])[^)]*\)|(?<=[\s\]])(?P<start>\d+\. |\(?[A-Z])"
    start = next(
        (match.start() for match in re.finditer(token_pattern, text) if match["start"]), len(text)
    )
    return text[:start], text[start:]


def _split_definitions(first_definition: str, block: str) -> Iterator[str]:
    """Yield the definitions. Later unnumbered paragraphs are quotations, notes and phrases."""
    numbered_paragraphs = (
        _decode_letters(" ".join(paragraph.split()))
        for paragraph in block.split("\n\n")[1:]
        if re.match(r" {3}\d+\. | {3,7}\([a-z]\) ", paragraph)
    )
    for paragraph in (first_definition, *numbered_paragraphs):
        yield from filter(None, map(str.strip, SENSE_NUMBER_PATTERN.split(paragraph)))


def _is_etymology(bracketed: str) -> bool:
    # Only the prefix is tested, because a long etymology may mention a participle.
    return not NON_ETYMOLOGY_PATTERN.search(bracketed[:14]) and "1913" not in bracketed


def _decode_letters(text: str) -> str:
    text = NAMED_LETTER_PATTERN.sub(lambda match: LETTERS[match[1]], text)
    text = ACCENTED_LETTER_PATTERN.sub(
        lambda match: match[2] + ACCENTS.get(match[1], "") if match[1] or match[3] else match[0],
        text,
    )
    return unicodedata.normalize("NFC", re.sub(r"(?<=\w)\[\w+\]|\[\w+\](?=\w)", "", text))


def _strip_annotations(text: str) -> str:
    """Return `text` without labels, authors, quotations and braces."""
    text = re.sub(r'\[.*?\]|--[A-Z][\w.]*( [A-Z\d][\w.,]*| [ivxl]+\.)*|".*?"|[{}]', "", text)
    return " ".join(text.split()) if re.search("[a-z]{2}", text) else ""
