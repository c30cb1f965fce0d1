"""Correct the lemma candidates by rule: dashes, compounds, phrasal verbs and first words."""

import unicodedata
from collections.abc import Iterator

from polysemy.tagger import function_words as classes
from polysemy.tagger.lemma_index import Candidate, LemmaIndex
from polysemy.tagger.normalization import (
    HYPHENS,
    NEGATION_BY_SPELLING,
    FormStatistics,
    TokenSequence,
)
from polysemy.tagger.phrasal_verbs import join_separated_verbs

INFINITIVE_MARKERS = classes.MODALS | classes.SUBJECT_PRONOUNS | {"to", "please"}
OBJECT_STARTS = classes.ARTICLES_AND_POSSESSIVES | {"it", "them", "him", "me", "us"}
SINGULAR_VERBS = {"is", "was", "has", "does", "says", "said"}


def find_corrected_candidates(
    tokens: TokenSequence,
    lemma_index: LemmaIndex,
    statistics: FormStatistics,
    *,
    is_running_text: bool,
) -> list[Candidate]:
    """Return the sorted lemma candidates of a sentence, after the rules.

    The rules for phrasal verbs and first words apply only if `is_running_text`.
    """
    candidates = [
        item
        for item in lemma_index.find_candidates(tokens.forms, tokens.is_spaced)
        if item.first == item.last
        or not (_has_dash(item, tokens) or _is_respelled_verb(item, tokens))
    ]
    for first in _find_compounds(tokens):
        candidates = _resolve_compound(candidates, first, tokens, lemma_index)
    candidates = [_resolve_negation(item, tokens) for item in candidates]
    if is_running_text:
        for index in _find_initial_words(tokens):
            candidates = _resolve_initial_word(candidates, index, tokens)
        candidates = join_separated_verbs(candidates, tokens, lemma_index, statistics)
    return sorted(candidates)


def _resolve_negation(candidate: Candidate, tokens: TokenSequence) -> Candidate:
    """Force a noun after a determiner that the model takes for a negation: `his wont`."""
    is_forced = (
        candidate.spelling in NEGATION_BY_SPELLING
        and tokens.get_form(candidate.first, -1) in classes.ARTICLES_AND_POSSESSIVES
    )
    return candidate._replace(is_forced=True) if is_forced else candidate


def _has_dash(candidate: Candidate, tokens: TokenSequence) -> bool:
    """Only an en dash between capitalized words is a hyphen, as in `Bose–Einstein statistics`."""
    forms = tokens.forms
    for index in range(candidate.first + 1, candidate.last + 1):
        form, neighbours = forms[index], forms[index - 1 : index + 2 : 2]
        if unicodedata.category(form[0]) == "Pd" and form not in HYPHENS:
            capital_count = sum(neighbour[0].isupper() for neighbour in neighbours)
            if not (form == "–" and capital_count == 2):
                return True
    return False


def _is_respelled_verb(candidate: Candidate, tokens: TokenSequence) -> bool:
    """A respelled verb forms a phrase with a particle, but not a preposition: `runnin' after`."""
    verb, following = tokens.tokens[candidate.first], tokens.get_form(candidate.first, 1)
    is_preposition = following in classes.PREPOSITIONS and following not in classes.PARTICLES
    return candidate.pos == "v" and verb.form != verb.written_form and is_preposition


def _find_compounds(tokens: TokenSequence) -> Iterator[int]:
    """Yield the first index of each compound of exactly two words and a hyphen."""
    for index in tokens.find_indexes(HYPHENS):
        if (
            tokens.get_form(index, -1).isalpha()
            and tokens.get_form(index, 1).isalpha()
            and not any(tokens.is_spaced[index : index + 2])
            and not tokens.is_attached(index - 1, HYPHENS, -1)
            and not tokens.is_attached(index + 1, HYPHENS, 1)
        ):
            yield index - 1


def _resolve_compound(
    candidates: list[Candidate], first: int, tokens: TokenSequence, lemma_index: LemmaIndex
) -> list[Candidate]:
    """Replace the verb `take off` by the noun `takeoff` for `take-off`.

    Another compound gets the candidates of its closed form only if it has none, as `co-operate`.
    """
    last = first + 2
    head, tail = tokens.get_form(first), tokens.get_form(last)
    is_nominal = (
        tail.removesuffix("s") in classes.PARTICLES
        and tokens.get_form(first, -1) not in INFINITIVE_MARKERS
    )

    def is_excluded(item: Candidate) -> bool:
        if item[:2] != (first, last):
            # The halves of a noun that the wordnet lacks get no tags.
            return item[:2] in ((first, first), (last, last))
        # An inflected verb, as in `dried-up`, is a participle.
        is_uninflected = item.spelling.startswith(item.base_form)
        return item.pos == "v" and is_uninflected and "-" not in item.lemma

    if is_nominal:
        candidates = [item for item in candidates if not is_excluded(item)]
    # This prefix keeps its hyphen to differ from the closed form: `re-sign`, `re-cover`.
    is_distinct = head == "re" and not tail.startswith("e")
    if is_distinct or any(item[:2] == (first, last) for item in candidates):
        return candidates
    return candidates + [
        Candidate(first, last, f"{head}_{tail}", True, *entry, is_forced=True)
        for entry in lemma_index.analyze_word(head + tail).entries
        if not entry.is_name and not (is_nominal and entry.pos == "v")
    ]


def _find_initial_words(tokens: TokenSequence) -> list[int]:
    """Return the index of each content word that starts the sentence or a quotation."""
    quoted = [index + 1 for index in tokens.find_indexes({*'"“'})]
    return [
        index
        for index in (0, *quoted)
        if index < len(tokens.forms) - 1
        and not (index and tokens.is_spaced[index])
        and tokens.get_form(index) not in classes.FUNCTION_WORDS
    ]


def _resolve_initial_word(
    candidates: list[Candidate], index: int, tokens: TokenSequence
) -> list[Candidate]:
    """Force an imperative or a plural at `index`. The model takes its capital for a name's."""
    word_candidates = [item for item in candidates if item[:2] == (index, index)]
    following = tokens.forms[index + 1]
    base_verbs = [item for item in word_candidates if item.pos == "v" and not item.is_inflected]
    # An adverb may precede the subject: `Still the rain fell`.
    if (
        base_verbs
        and following in OBJECT_STARTS
        and all(item.pos != "r" for item in word_candidates)
    ):
        forced = base_verbs
    elif (
        following[0].islower()
        and following not in SINGULAR_VERBS
        and _is_common_plural(word_candidates)
    ):
        forced = word_candidates
    else:
        return candidates
    others = [item for item in candidates if item not in word_candidates]
    return others + [item._replace(is_forced=True) for item in forced]


def _is_common_plural(candidates: list[Candidate]) -> bool:
    """Return whether a word with `candidates` is the plural of a common noun, and no name."""
    plurals = [item for item in candidates if item.pos == "n" and item.is_inflected]
    is_name = any(item.is_name for item in candidates if item not in plurals)
    return not is_name and any(not item.is_name for item in plurals)
