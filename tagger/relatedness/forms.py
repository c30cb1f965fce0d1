"""Match the forms of a word by spelling and inflection, whether or not the wordnet has it."""

from collections.abc import Iterator, Sequence
from itertools import product

from polysemy.errors import Parameter, PolysemyError
from polysemy.formatting import format_list
from polysemy.tagger.function_words import FUNCTION_WORDS
from polysemy.tagger.lemma_index import LemmaIndex
from polysemy.tagger.normalization import HYPHENS
from polysemy.tagger.tokenization import tokenize_sentence


def find_occurrences(
    lemma_index: LemmaIndex, target: str, forms: Sequence[str]
) -> Iterator[tuple[int, int, bool]]:
    """Yield the first and last index of each form of `target` in `forms`, and whether it is exact.

    Hyphens and spaces are equivalent.
    """
    target_forms = [form for form in _split_forms(target) if form not in (*HYPHENS, "_")]
    indexes = [index for index, form in enumerate(forms) if form not in HYPHENS]
    for start in range(len(indexes) - len(target_forms) + 1 if target_forms else 0):
        span = indexes[start : start + len(target_forms)]
        pairs = [(forms[index], form) for index, form in zip(span, target_forms, strict=True)]
        if all(_get_base_forms(lemma_index, a) & _get_base_forms(lemma_index, b) for a, b in pairs):
            yield span[0], span[-1], all(a.lower() == b.lower() for a, b in pairs)


def find_shared_word(lemma_index: LemmaIndex, sentence_a: str, sentence_b: str) -> str:
    """Return the only content word that both sentences have in some form, or raise an error."""
    bases_a, bases_b = (
        {
            form: _get_base_forms(lemma_index, form)
            for form in _split_forms(sentence.lower())
            if form.isalpha() and form not in FUNCTION_WORDS
        }
        for sentence in (sentence_a, sentence_b)
    )
    # A form that both have keeps all of its lemmas, as *bit* keeps *bite*.
    shared_words = {
        form_a if form_a == form_b else min(sorted(a & b), key=len)
        for (form_a, a), (form_b, b) in product(bases_a.items(), bases_b.items())
        if not a.isdisjoint(b)
    }
    words = sorted(
        word
        for word in shared_words
        if shared_words.isdisjoint(_get_base_forms(lemma_index, word) - {word})
    )
    if len(words) != 1:
        shared = f"several words: {format_list(words)}" if words else "no content word"
        raise PolysemyError(
            t"The sentences share {shared}. Name the word to compare with {Parameter('target')}."
        )
    return words[0]


def _split_forms(text: str) -> list[str]:
    return [token.form for token in tokenize_sentence(text)]


def _get_base_forms(lemma_index: LemmaIndex, form: str) -> frozenset[str]:
    """Return the spelling of `form` and of its lemmas. Without lemmas, the suffix rules decide."""
    analysis = lemma_index.analyze_word(form)
    bases = [entry.base_form for entry in analysis.entries] or [base for base, _ in analysis.bases]
    return frozenset([analysis.spelling, *bases])
