"""Detect passages that are not English."""

import unicodedata
from collections.abc import Iterable

from polysemy.tagger import function_words as classes
from polysemy.tagger.lemma_index import LemmaIndex
from polysemy.tagger.normalization import FormStatistics, TokenSequence

# A passage is non-English if known words have less than these shares of its words and letters.
MIN_KNOWN_WORD_SHARE = 0.65
MIN_KNOWN_LETTER_SHARE = 0.55
# The share of function words that identifies a language, whatever the other words are.
MIN_FUNCTION_WORD_SHARE = 0.15
ENGLISH_FUNCTION_WORDS = classes.FUNCTION_WORDS - classes.SHARED_FUNCTION_WORDS


def is_english(
    sentences: Iterable[TokenSequence], lemma_index: LemmaIndex, statistics: FormStatistics
) -> bool:
    """Return whether the passage of `sentences` is English, or has no words.

    Function words decide if those of English, or of other languages, are frequent. Otherwise the
    share of known words does. A word is known if it is in `statistics` or has a lemma.
    Unknown capitalized words are ignored, since they may be names.
    """
    words, known_words, foreign_words = [], [], []
    for tokens in sentences:
        for index, (form, word) in enumerate(
            zip(tokens.forms, tokens.lowercase_forms, strict=True)
        ):
            if not (form.isalpha() or _is_word_with_marks(form)):
                continue
            is_known = word in statistics.spellings or lemma_index.analyze_word(form).entries
            # A capitalized word inside a sentence belongs to a name, as in `Los Angeles`.
            is_foreign = word in classes.FOREIGN_FUNCTION_WORDS and (form[0].islower() or not index)
            if is_known or is_foreign or not (form[0].isupper() and form[1:2].islower()):
                words.append(word)
            if is_known:
                known_words.append(word)
            if is_foreign:
                foreign_words.append(word)
    if not words:
        return True
    english_share = sum(word in ENGLISH_FUNCTION_WORDS for word in words) / len(words)
    foreign_share, word_share = len(foreign_words) / len(words), len(known_words) / len(words)
    letter_share = sum(map(len, known_words)) / sum(map(len, words))
    has_english_grammar = english_share >= max(MIN_FUNCTION_WORD_SHARE, foreign_share)
    # Two known words may be the particles of a name, as in `Maria de la Cruz`.
    has_foreign_grammar = (
        foreign_share >= MIN_FUNCTION_WORD_SHARE
        and foreign_share > 2 * english_share
        and len(set(foreign_words)) >= (2 if word_share < 1 else 3)
    )
    has_unknown_words = word_share < MIN_KNOWN_WORD_SHARE and letter_share < MIN_KNOWN_LETTER_SHARE
    return not has_foreign_grammar and (has_english_grammar or not has_unknown_words)


def _is_word_with_marks(form: str) -> bool:
    return not form.isascii() and all(unicodedata.category(item)[0] in "LM" for item in form)
