"""Streaming sentence segmentation, in bounded memory."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain

from polysemy.tagger.function_words import DETERMINERS, FUNCTION_WORDS, PREPOSITIONS

LINE_END = r"\r\n|\r|\n"
# Whitespace after terminal punctuation, or whitespace that starts with a line break.
BOUNDARY_CANDIDATE = re.compile(r"""(?:(?P<mark>[.!?…])(?P<quote>["'”’)\]]{0,3})\s|[\r\n])\s*""")
# A period after these never ends a sentence.
TITLE = re.compile(r"\b(?:mrs?|ms|dr|prof|vs|cf|mt|e\.g|i\.e)\Z", re.I)
# A period after these ends one only before a capitalized function word. Those that are also
# ordinary words must be capitalized.
ABBREVIATION = re.compile(
    r"\b(?:(?i:[^\W\d]|st|jr|sr|al|figs?|inc|ltd|corp|co|bros|dept|univ|assn|etc|approx|vols?|pp|ch"
    r"|eds?|eqs?|ave|blvd|rd|ft|oz|lbs?|hrs?|jan|feb|apr|jun|jul|aug|sept?|oct|nov|dec|tues?|thurs?"
    r"|fri|gov|capt|lt|sgt|col|maj|adm|messrs|esq|calif|fla|ph\.d)"
    r"|Mar|Mon|Wed|Sat|Gen|Sen|Rep|Rev|Hon|Pres)\Z"
)
NUMBER_ABBREVIATION = re.compile(r"\b(?:nos?|art|sec|est|ca)\Z", re.I)  # only before a digit
MAX_ABBREVIATION_CHARACTERS = 8
NEXT_WORD = re.compile(r"""["'“‘(]?([A-Z][a-z]*+)(?![\w.])""")
BLANK_LINE = re.compile(r"(?:\r\n|\r(?!\n)|\n)[^\S\r\n]*[\r\n]")
TERMINAL_PUNCTUATION = re.compile(r"""[.!?…]["'”’)\]]*(?:\s|\Z)""")
WRAP_CONTEXT_CHARACTERS = 1_000  # on each side of a line break, to estimate the wrap width
MIN_WRAPPED_LINE_FILL = 0.7  # of the wrap width, including the first word of the next line
MAX_SENTENCE_CHARACTERS = 2_000  # a longer sentence is split at a space


@dataclass(frozen=True)
class Sentence:
    text: str
    line: int  # the 1-based line of its first character
    offset: int  # the 0-based index of its first character


def split_sentences(chunks: Iterable[str]) -> Iterator[Sentence]:
    """Yield the sentences of the text that is the concatenation of `chunks`."""
    buffer, start, line, offset = "", 0, 1, 0
    for chunk in chain(chunks, [None]):
        buffer += chunk or ""
        # A boundary may depend on the next chunk, so keep a lookahead until the input ends.
        while start < len(buffer) - (0 if chunk is None else 2 * MAX_SENTENCE_CHARACTERS):
            text = buffer[start : _find_sentence_end(buffer, start)]
            if not text.isspace():
                yield Sentence(text, line, offset)
            line += len(re.findall(LINE_END, text))
            start, offset = start + len(text), offset + len(text)
        lookbehind = min(start, WRAP_CONTEXT_CHARACTERS)
        buffer, start = buffer[start - lookbehind :], lookbehind


def _find_sentence_end(text: str, start: int) -> int:
    """Return the end offset of the sentence at `start`, including trailing whitespace."""
    limit = start + MAX_SENTENCE_CHARACTERS
    for boundary in BOUNDARY_CANDIDATE.finditer(text, start, limit):
        if BLANK_LINE.search(boundary[0]) or not _is_continued(text, boundary):
            return boundary.end()
    return len(text) if len(text) <= limit else text.rfind(" ", start, limit) + 1 or limit


def _is_continued(text: str, boundary: re.Match[str]) -> bool:
    """Return whether the sentence continues after `boundary`, which has no blank line."""
    start, end = boundary.span()
    following = text[end : end + 1]
    if not boundary["mark"]:
        return following.islower() or _is_wrapped(text, start, end)
    if boundary["quote"] and following.islower():
        return True
    if boundary["mark"] != ".":
        return False
    window = (text, max(0, start - MAX_ABBREVIATION_CHARACTERS), start)
    if TITLE.search(*window):
        return True
    if ABBREVIATION.search(*window):
        next_word = NEXT_WORD.match(text, end)
        return not (next_word and next_word[1].lower() in FUNCTION_WORDS)
    return following.isdigit() and bool(NUMBER_ABBREVIATION.search(*window))


def _is_wrapped(text: str, start: int, end: int) -> bool:
    """Return whether the line break from `start` to `end` results from word wrapping.

    It does if the paragraph has terminal punctuation, and the line is about as long as the longest
    one. That excludes headings and list items.
    """
    before = BLANK_LINE.split(text[max(0, start - WRAP_CONTEXT_CHARACTERS) : start])[-1]
    after = BLANK_LINE.split(text[end : end + WRAP_CONTEXT_CHARACTERS])[0]
    if not before.strip() or not after.strip():
        return False
    last_word = before.rsplit(maxsplit=1)[-1]
    if last_word.endswith((",", "-")) or last_word in DETERMINERS or last_word in PREPOSITIONS:
        return True
    paragraph = f"{before}\n{after}"
    # A single word may exceed the wrap width.
    width = max((len(line) for line in paragraph.splitlines() if " " in line.strip()), default=0)
    required_width = len(before.splitlines()[-1]) + 1 + len(after.split(maxsplit=1)[0])
    is_full = required_width >= MIN_WRAPPED_LINE_FILL * width
    return is_full and bool(TERMINAL_PUNCTUATION.search(paragraph))
