"""Resolve the parameter `words` of `tag` and `compare` to lemmas."""

from polysemy.database.sql import Connection
from polysemy.errors import Parameter, PolysemyError
from polysemy.formatting import format_list
from polysemy.morphology.spelling import find_lemma

WORDS_PARAMETER = Parameter("words", flag="--word")


def resolve_requested_lemmas(connection: Connection, words: list[str]) -> list[str]:
    """Return the wordnet's lemma for each of `words`, which may be comma-separated lists."""
    requested_words = [word for item in words for word in item.split(",") if word.strip()]
    lemma_by_word = {word: find_lemma(connection, word) for word in requested_words}
    if unknown_words := [f"`{word}`" for word, lemma in lemma_by_word.items() if not lemma]:
        raise PolysemyError(
            t"This wordnet lacks {format_list(unknown_words)}, named in {WORDS_PARAMETER}. "
            t"Pass the base form; inflected forms are matched automatically."
        )
    return [*filter(None, lemma_by_word.values())]
