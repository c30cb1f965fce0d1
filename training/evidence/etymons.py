"""Parse an etymology in Webster's style, such as `OE. penne, OF. penne, fr. L. penna.`"""

import csv
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

# Webster's "Old English" is today's Middle English, and its Anglo-Saxon today's Old English.
# Its "Icelandic" is Old Norse.
LANGUAGES = {
    "OE": "Middle English",
    "AS": "Old English",
    "OF": "Old French",
    "F": "French",
    "L": "Latin",
    "LL": "Late Latin",
    "NL": "New Latin",
    "Gr": "Greek",
    "It": "Italian",
    "Sp": "Spanish",
    "Pg": "Portuguese",
    "Pr": "Provençal",
    "D": "Dutch",
    "OD": "Old Dutch",
    "G": "German",
    "LG": "Low German",
    "MHG": "Middle High German",
    "OHG": "Old High German",
    "OS": "Old Saxon",
    "Goth": "Gothic",
    "Icel": "Old Norse",
    "Sw": "Swedish",
    "Dan": "Danish",
    "Norw": "Norwegian",
    "W": "Welsh",
    "Ir": "Irish",
    "Gael": "Gaelic",
    "Russ": "Russian",
    "Ar": "Arabic",
    "Heb": "Hebrew",
    "Per": "Persian",
    "Turk": "Turkish",
    "Hind": "Hindi",
    "Skr": "Sanskrit",
    "Jap": "Japanese",
    "Chin": "Chinese",
}
# English that may follow a language, as in `of G. origin`.
ENGLISH_WORDS = "also|and|form|from|meaning|name|of|or|origin|root|sense|source|the|word|words"
ETYMON = re.compile(
    rf"(?<![\w.])({'|'.join(LANGUAGES)})\. (?!(?:{ENGLISH_WORDS})\b)"
    r"([^\W\d_]{2,})(?=[\s,;:]|\.(?! [a-z])|$)"
)
# These begin a phrase, as in `LL. ex cappa`.
PREPOSITIONS = ("ab", "ad", "al", "de", "en", "ex", "in", "con", "cum", "per", "pro", "sub")
# Articles, pronouns and particles that precede the head of an etymon, as in `Sp. el lagarto`.
PARTICLES = {"Sp": ("el",), "F": ("se",), "AS": ("ic", "on"), "OE": ("on",), "Gael": ("gu",)}
# English words and abbreviations that ETYMON matches, as in `L. fr. Gr.` and `the OF. noun`.
NON_ETYMONS = ("fr", "pl", "to", "Of", "noun", "verb")
# What follows the first word of a compound, as in `F. chou de Savoie` and `Heb. Ya 'aqōb`.
CONTINUATION = re.compile(r" (?:(?:de la|de|du|à) |')[^\W\d_]+")
# Webster marks a long Old English diphthong on its second vowel. In GCIDE's transcription, the
# accent or the vowel is often wrong (eí for eó), `ae` stands for æ, and ä for ā.
OLD_ENGLISH_SPELLINGS = {"e[áà]": "ēa", "e[óíé]": "ēo", "ié": "īe", "ió": "īo", "ae": "æ", "ä": "ā"}
# Misprints in GCIDE that no rule predicts. The corrections are model-labelled.
ERRATA_FILE = Path(__file__).with_name("etymon_errata.tsv")
REFERENCE = re.compile(r"\{(?:\d\w\w )?(\w+)\}")
# What follows these is a relative or a guess, and no longer an ancestor of the word.
END_OF_ANCESTRY = re.compile(r"[;:(]|\b(akin|cf|see|perh|perhaps|prob|probably|either)\b", re.I)

Origin = tuple[str, str]  # a language and an etymon


@dataclass(frozen=True)
class Etymology:
    etymons: frozenset[Origin]  # its ancestors and their cognates
    references: frozenset[str]  # the other English words that it names
    # It derives the word from another of the same spelling, as in `From {Pen} to shut in.`
    is_from_homograph: bool
    # The oldest ancestor, if it is unambiguous.
    origin: Origin | None

    @property
    def only_cites_homograph(self) -> bool:
        return self.is_from_homograph and not (self.etymons or self.references)

    def is_related(self, other: Etymology) -> bool:
        """Return whether this and `other` cite one English word, or agree in half their languages.

        Only languages that both cite count. A single agreement is insufficient, since today's
        homographs were often homographs in Middle English too.
        """
        languages = {language for language, _ in self.etymons}
        shared_languages = languages & {language for language, _ in other.etymons}
        agreeing_languages = {language for language, _ in self.etymons & other.etymons}
        return bool(self.references & other.references) or 0 < len(shared_languages) <= 2 * len(
            agreeing_languages
        )


def parse_etymology(text: str, lemma: str) -> Etymology:
    """Return the parsed etymology `text` of the entry for `lemma`."""
    etymons = frozenset((LANGUAGES[code], form.lower()) for code, form in ETYMON.findall(text))
    references = frozenset(word.lower() for word in REFERENCE.findall(text)) - {lemma}
    homograph_pattern = rf"\{{?(\d\w\w )?{re.escape(lemma)}\b|noun|verb|adj|preced"
    is_derived = re.search(
        rf"\b(see|from|fr\.|of) (the )?(\d\w\w )?({homograph_pattern})", text, re.I
    )
    return Etymology(etymons, references, bool(is_derived), _extract_origin(text))


def _extract_origin(text: str) -> Origin | None:
    """Return the oldest whole-word ancestor. Greek is skipped: its transliteration is illegible."""
    ancestry = END_OF_ANCESTRY.split(text)[0]
    etymons = [
        etymon
        for etymon in ETYMON.finditer(ancestry)
        if etymon[1] != "Gr" and etymon[2] not in (*PREPOSITIONS, *NON_ETYMONS)
    ]
    # In `F. préserver, from L. prae + servare`, the Latin is only a part of the word.
    whole_words = [
        etymon for etymon in etymons if not re.match(r"[^,]*\+|-", ancestry[etymon.end() :])
    ]
    ancestors = [etymon for etymon in whole_words if "+" not in ancestry[: etymon.start()]]
    if not ancestors:
        return None
    language = LANGUAGES[ancestors[-1][1]]
    return language, _correct_spelling(language, _extract_phrase(ancestors[-1]))


def _extract_phrase(etymon: re.Match[str]) -> str:
    """Return the matched word with the rest of the phrase that it begins, if any."""
    language_code, word = etymon.groups()
    following_text = etymon.string[etymon.end() :]
    if word in PARTICLES.get(language_code, ()):
        continuation = re.match(r" [^\W\d_]+", following_text)
    else:
        continuation = CONTINUATION.match(following_text)
    return word + continuation[0].replace(" '", "'") if continuation else word


def _correct_spelling(language: str, etymon: str) -> str:
    """Apply the errata, and convert Old English to the standard orthography."""
    if language == "Old English":
        for pattern, replacement in OLD_ENGLISH_SPELLINGS.items():
            etymon = re.sub(pattern, replacement, etymon)
    return _read_errata().get((language, etymon), etymon)


@cache
def _read_errata() -> dict[Origin, str]:
    with ERRATA_FILE.open(encoding="utf-8", newline="") as file:
        rows = csv.DictReader(file, delimiter="\t")
        return {(row["language"], row["printed"]): row["corrected"] for row in rows}
