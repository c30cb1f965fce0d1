"""Map the spelling of a word to a lemma. The macros are in macros.sql and find_spelling.sql."""

import re
import unicodedata

from polysemy.database.sql import Connection, query_rows, query_value, quote_literal

MAX_WORD_LENGTH = 200
SEPARATORS = re.compile(r"[\s_\ufeff\u200b]+")
IGNORED_MARKS = re.compile(r"[\xad\u200c-\u200f\u0591-\u05c7\u0640\u064b-\u065f\u0670]")
KEY_SUBSTITUTIONS = {
    **str.maketrans({"ﬁ": "fi", "ﬂ": "fl"} | dict.fromkeys("‘ʼ`´׳", "'")),
    **{ord("ａ") + index: chr(ord("a") + index) for index in range(26)},
}
LIGATURES = str.maketrans({"æ": "ae", "œ": "oe", "ß": "ss"})


def normalize_lemma(text: str | None) -> str:
    """Return `text` in the spelling of lemmas, as the SQL macro `spelled` does, without a query."""
    lowercase = unicodedata.normalize("NFC", text or "").lower()
    return SEPARATORS.sub("_", lowercase).strip("_").replace("’", "'")


def get_spelling_key(lemma: str) -> str:
    """Return the key that spelling variants share, as the SQL macro of this name does."""
    if lemma.isascii() and lemma.isalnum():
        return lemma
    dashless = "".join("_" if unicodedata.category(item) == "Pd" else item for item in lemma)
    key = IGNORED_MARKS.sub("", re.sub("_+", "_", dashless)).translate(KEY_SUBSTITUTIONS)
    scripts = (unicodedata.name(letter, "") for letter in key if letter.isalpha())
    if not all(script.startswith(("LATIN", "GREEK")) for script in scripts):
        return key
    decomposed = unicodedata.normalize("NFD", key.translate(LIGATURES))
    return "".join(item for item in decomposed if not unicodedata.category(item).startswith("M"))


def find_lemma(connection: Connection, word: str | None, pos: str | None = None) -> str | None:
    """Return the lemma that `word` spells, or None. A lemma that has `pos` is preferred."""
    form = normalize_lemma(word)[:MAX_WORD_LENGTH]
    query = "select distinct pos from senses where lemma = $form"
    pos_codes = [row["pos"] for row in query_rows(connection, query, form=form)]
    # Most words are exact matches, which need no scan of the spelling variants.
    if pos_codes and (pos in (None, *pos_codes) or not _may_have_variants(connection, form)):
        return form
    query = f"select find_spelling($form, {quote_literal(pos) if pos else 'null'})"
    lemma: str | None = query_value(connection, query, form=form)
    return lemma or (find_lemma(connection, form) if pos else None)


def _may_have_variants(connection: Connection, lemma: str) -> bool:
    return bool(query_value(connection, "select may_have_variants($lemma)", lemma=lemma))
