"""Find phrasal verbs that have an object between their parts, as in `turn the radio off`."""

from collections.abc import Collection, Iterator

from polysemy.tagger import function_words as classes
from polysemy.tagger.lemma_index import Candidate, LemmaIndex
from polysemy.tagger.normalization import HYPHENS, FormStatistics, TokenSequence

MAX_OBJECT_TOKENS = 4
WORD_JOINERS = {*HYPHENS, "'s", "’s"}  # as in `the T-shirt` and `the boy's coat`
TIME_WORDS = {"again", "now", "today", "tonight", "tomorrow", "yesterday", "last", "next", "later"}
TIME_WORDS |= {"early", "soon", "too", "first", "here", "there", "once", "twice", "right"}
TIME_NOUNS = {"morning", "afternoon", "evening", "night", "day", "week", "month", "year", "time"}


def join_separated_verbs(
    candidates: list[Candidate],
    tokens: TokenSequence,
    lemma_index: LemmaIndex,
    statistics: FormStatistics,
    verb_indexes: Collection[int] | None = None,
) -> list[Candidate]:
    """Give each separated phrasal verb to its verb token alone, and its particle no candidate.

    With `verb_indexes`, no other token is a verb.
    """
    verb_phrases = {item[:2] for item in candidates if item.pos == "v" and item.last > item.first}
    joined_verbs: list[Candidate] = []
    covered: set[int] = set()
    for verb, particle in _find_verb_particle_pairs(tokens, statistics):
        if verb_indexes is not None and verb not in verb_indexes:
            continue
        # Idioms take priority: `live it up`, `turn the tables on`.
        is_idiom = any((verb, last) in verb_phrases for last in range(verb + 2, particle + 2))
        # In `saw the man run off` the particle belongs to the adjacent verb.
        is_noun = tokens.get_form(particle, -2) in classes.ARTICLES_AND_POSSESSIVES - {"her"}
        has_other_verb = not is_noun and (particle - 1, particle) in verb_phrases
        if verb in covered or is_idiom or has_other_verb:
            continue
        if matches := find_phrasal_verbs(lemma_index, tokens.forms[verb], tokens.forms[particle]):
            joined_verbs += [item._replace(first=verb, last=verb) for item in matches]
            covered |= {verb, particle}
    if not covered:
        return candidates
    return [item for item in candidates if covered.isdisjoint(item[:2])] + joined_verbs


def find_phrasal_verbs(lemma_index: LemmaIndex, verb: str, particle: str) -> list[Candidate]:
    """Return the forced verb candidates of the phrase of `verb` and `particle`."""
    return [
        item._replace(is_forced=True)
        for item in lemma_index.find_phrase_candidates(verb, particle)
        if item.pos == "v" and not item.is_name
    ]


def _find_verb_particle_pairs(
    tokens: TokenSequence, statistics: FormStatistics
) -> Iterator[tuple[int, int]]:
    """Yield (verb, particle) for each sequence of a possible verb, an object and a particle."""
    for index in tokens.find_indexes(classes.PARTICLES):
        is_separate = tokens.is_spaced[index] and tokens.forms[index].islower()
        if not (is_separate and _is_particle(tokens, index)):
            continue
        for length in range(1, MAX_OBJECT_TOKENS + 1):
            previous, verb, *phrase = (tokens.get_form(index, i) for i in range(-length - 2, 0))
            if (
                _is_content_word(verb)
                and previous not in classes.ARTICLES_AND_POSSESSIVES
                and _is_object(phrase, statistics.verb_shares.get(verb, 0) > 0.5)
            ):
                yield index - length - 1, index


def _is_content_word(form: str) -> bool:
    return form.isalpha() and form not in classes.FUNCTION_WORDS and form not in classes.PARTICLES


def _is_particle(tokens: TokenSequence, index: int) -> bool:
    """Return False if the token is a preposition, with a noun phrase after it."""
    form, following, second = (tokens.get_form(index, step) for step in range(3))
    if tokens.is_attached(index, HYPHENS, 1) or following == "of" or form == second:
        return False
    if form in classes.ADVERBIAL_PARTICLES or following in ("", *".,;:!?)—”"):
        return True
    if following in classes.CONJUNCTIONS or following in classes.PREPOSITIONS:
        return True
    is_time = following in TIME_WORDS or (following in ("this", "every") and second in TIME_NOUNS)
    return form in classes.DIRECTIONAL_PARTICLES and (is_time or following.endswith("ly"))


def _is_object(phrase: list[str], follows_likely_verb: bool) -> bool:
    """Return whether `phrase` is a pronoun, or a noun with an optional determiner and modifiers."""
    head, *rest = phrase
    if head in classes.OBJECT_PRONOUNS and rest in ([], ["all"], ["both"]):
        return True
    if not rest:
        return follows_likely_verb and _is_content_word(head)
    modifiers_and_noun = [form for form in rest[:-1] if form not in WORD_JOINERS] + rest[-1:]
    return head in classes.DETERMINERS and all(map(_is_content_word, modifiers_and_noun))
