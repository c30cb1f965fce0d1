"""Normalize tokens: rejoin words that are hyphenated at a line end, and respell informal ones."""

import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import polars as pl

from polysemy.tagger import function_words as classes
from polysemy.tagger.lemma_index import LemmaIndex
from polysemy.tagger.tokenization import Token

HYPHENS = ["-", "‐", "‑"]
SOFT_HYPHEN = "\xad"
LINE_END_HYPHEN = re.compile(rf"[{''.join(HYPHENS)}{SOFT_HYPHEN}][^\S\r\n]*[\r\n]")
APOSTROPHES = ["'", "’", "‘"]
NEGATION_BY_SPELLING = {f"{verb}nt": f"{verb}n't" for verb in (*classes.AUXILIARIES, "ca", "wo")}
CONTRACTION_BY_SPELLING = {
    pronoun + clitic: f"{pronoun}'{clitic}"
    for pronoun in classes.SUBJECT_PRONOUNS
    for clitic in ("ll", "d")
}
# Respellings that need no context: as content words, they are only symbols and abbreviations.
STANDARD_BY_SPELLING = {
    "u": "you",
    "ur": "your",
    "im": "i'm",
    "hes": "he's",
    "cos": "because",
    "til": "until",
    "cuz": "because",
    "coz": "because",
    "tho": "though",
    "thru": "through",
}
FULL_FORM_BY_SPELLING = NEGATION_BY_SPELLING | CONTRACTION_BY_SPELLING | STANDARD_BY_SPELLING
# A function word without its unstressed first syllable: 'cause, 'til, 'bout.
FULL_FORM_BY_ELISION = {
    word.removeprefix(prefix): word
    for word in sorted(classes.CONJUNCTIONS | classes.PREPOSITIONS)
    for prefix in ("a", "be", "un", "ex")
    if word.startswith(prefix)
    and len(word) > len(prefix) + 2
    and word.removeprefix(prefix) not in classes.FUNCTION_WORDS
}
CLAUSE_OPENERS = {"think", "guess", "hope", "know", "maybe", "that"}
CLAUSE_OPENERS |= classes.CONJUNCTIONS - {"as"}  # `might as well go` has no contraction
PREVERBAL_ADVERBS = {"not", "never", "just", "probably", "always", "definitely", "rather"}
MIN_VERB_SHARE = 0.25
VERB_BY_FUSED_FORM = {"wanna": "want", "gotta": "got"}
# Ordinals and times of day have no unit.
NUMBER_WITH_UNIT = re.compile(r"\d+(?!(?:st|nd|rd|th|am|pm)s?$)(?=[A-Za-z][a-z]+$)")


@dataclass(frozen=True)
class FormStatistics:
    """What SemCor attests. `counts` has how often a spelling is tagged as each lemma, or none."""

    counts: pl.DataFrame

    @cached_property
    def spellings(self) -> frozenset[str]:
        return frozenset(self.counts["spelling"].to_list())

    @cached_property
    def verbs(self) -> frozenset[str]:
        return frozenset(self.counts.filter(pos="v")["lemma"].to_list())

    @cached_property
    def verb_shares(self) -> dict[str, float]:
        """For each spelling that is ever a verb, the share of its occurrences as one."""
        share = pl.col("n").filter(pl.col("pos") == "v").sum() / pl.col("n").sum()
        shares = self.counts.group_by("spelling").agg(share=share).filter(pl.col("share") > 0)
        return dict(shares.rows())


class TokenSequence:
    """The `tokens` of a sentence, for rules that inspect the forms of a few neighbours."""

    def __init__(self, tokens: list[Token]) -> None:
        self.tokens = tokens
        self.forms = [token.form for token in tokens]
        self.is_spaced = [token.is_spaced for token in tokens]
        self.lowercase_forms = [*map(str.lower, self.forms)]

    def get_form(self, index: int, step: int = 0) -> str:
        """Return the form `step` tokens after `index`, or "" if that is outside the sentence."""
        return self.lowercase_forms[index + step] if 0 <= index + step < len(self.forms) else ""

    def is_attached(self, index: int, symbols: Collection[str], step: int) -> bool:
        """Return whether one of `symbols` touches the token on the side `step`, -1 or 1."""
        return self.get_form(index, step) in symbols and not self.is_spaced[index + max(step, 0)]

    def find_indexes(self, forms: Collection[str]) -> list[int]:
        """Return the indexes of the tokens whose lowercase form is one of `forms`."""
        return [index for index, form in enumerate(self.lowercase_forms) if form in forms]


@dataclass(frozen=True)
class _Replacement:
    """The tokens `first` to `last` become one token, `form`."""

    first: int
    last: int
    form: str


def normalize_tokens(
    tokens: list[Token], text: str, lemma_index: LemmaIndex, statistics: FormStatistics
) -> TokenSequence:
    """Return the `tokens` of the sentence `text`, with `form` in standard spelling.

    `written_form` is the original spelling, without hyphenation at line ends.
    """

    def is_known(form: str) -> bool:
        return form.lower() in statistics.spellings or bool(lemma_index.analyze_word(form).entries)

    tokens = _join_hyphenated_words(tokens, text, is_known)
    sequence = TokenSequence([*_split_units(tokens, is_known)])
    replacements = [
        *_restore_final_g(sequence, statistics, is_known),
        *_restore_elisions(sequence),
        *_restore_verbs(sequence),
        *_restore_function_words(sequence, statistics),
    ]
    if not replacements:
        return sequence
    return TokenSequence(_apply_replacements(sequence.tokens, replacements))


def _apply_replacements(
    tokens: list[Token], replacements: list[_Replacement], *, is_written: bool = False
) -> list[Token]:
    """With `is_written`, a replacement also sets the `written_form`."""
    replaced: list[Token | None] = [*tokens]
    for item in replacements:
        token = tokens[item.first]
        written_form = item.form if is_written else token.written_form
        replaced[item.first : item.last + 1] = [
            token._replace(form=item.form, end=tokens[item.last].end, written_form=written_form),
            *[None] * (item.last - item.first),
        ]
    return [token for token in replaced if token]


def _find_line_continuations(tokens: list[Token], text: str) -> Iterator[int]:
    """Yield the index of each token that starts a line after a hyphenated word."""
    for index, (previous, token) in enumerate(pairwise(tokens), 1):
        is_hyphen = previous.form in HYPHENS and not previous.is_spaced
        is_hyphen = is_hyphen and tokens[index - 2].form[0].isalnum()
        if is_hyphen or previous.form.endswith(SOFT_HYPHEN):
            gap = text[previous.end : token.start]
            if "\n" in gap or "\r" in gap:
                yield index


def _join_hyphenated_words(
    tokens: list[Token], text: str, is_known: Callable[[str], bool]
) -> list[Token]:
    """Undo line breaks after hyphens. A hyphen is kept only between words that form no word."""
    if not LINE_END_HYPHEN.search(text):
        return tokens
    indexes = [*_find_line_continuations(tokens, text)]
    forms = [token.form.rstrip(SOFT_HYPHEN) or SOFT_HYPHEN for token in tokens]
    chains: list[list[int]] = []  # the token indexes of the fragments of each word
    for index in indexes:
        previous = index - (2 if forms[index - 1] in HYPHENS else 1)
        if not chains or chains[-1][-1] != previous:
            chains.append([previous])
        chains[-1].append(index)

    def concatenate_forms(chain: list[int]) -> str:
        return "".join(forms[index] for index in chain)

    def is_compound(chain: list[int]) -> bool:
        fragments, closed_form = [forms[index] for index in chain], concatenate_forms(chain)
        if chain[1] == chain[0] + 1 or is_known(closed_form):
            return False
        if any(character in APOSTROPHES for character in closed_form):
            return False
        has_inner_capital = fragments[-1].istitle() and fragments[0][-1].islower()
        are_words = all(map(is_known, fragments))
        return are_words or has_inner_capital or not closed_form.isalpha()

    replacements = [
        _Replacement(chain[0], chain[-1], concatenate_forms(chain))
        for chain in chains
        if not is_compound(chain)
    ]
    tokens = [*tokens]
    for index in indexes:
        tokens[index] = tokens[index]._replace(is_spaced=False)
    return _apply_replacements(tokens, replacements, is_written=True)


def _split_units(tokens: list[Token], is_known: Callable[[str], bool]) -> Iterator[Token]:
    """Yield `tokens`, with a number and its unit as two: `35mm`, `20minutes`."""
    for token in tokens:
        match = NUMBER_WITH_UNIT.match(token.form)
        if match and is_known(unit := token.form[match.end() :]) and not is_known(token.form):
            boundary = token.end - len(unit)
            yield token._replace(end=boundary, form=match[0], written_form=match[0])
            yield Token(boundary, token.end, unit, False, unit)
        else:
            yield token


def _restore_verbs(tokens: TokenSequence) -> Iterator[_Replacement]:
    """Respell `wanna`, and the `'s` of `there's`, which is a main verb."""
    for index in tokens.find_indexes(VERB_BY_FUSED_FORM):
        yield _Replacement(index, index, VERB_BY_FUSED_FORM[tokens.get_form(index)])
    for index in tokens.find_indexes(("'s", "’s")):
        if tokens.get_form(index, -1) == "there" and tokens.get_form(index, 1) not in (
            "been",
            "got",
        ):
            yield _Replacement(index, index, "is")


def _restore_final_g(
    tokens: TokenSequence, statistics: FormStatistics, is_known: Callable[[str], bool]
) -> Iterator[_Replacement]:
    """Respell `singin'` and `singin`, but not `raisin`, nor `'robin'` in quotation marks."""
    for index, spelling in enumerate(tokens.lowercase_forms):
        if not (spelling.endswith("in") and len(spelling) > 3 and spelling.isalpha()):
            continue
        has_apostrophe = tokens.is_attached(index, APOSTROPHES, 1)
        is_likely = spelling + "g" in statistics.spellings and tokens.forms[index][0].islower()
        is_marked = has_apostrophe and not _has_quote(tokens, index, -1)
        is_unknown = (has_apostrophe or is_likely) and not is_known(spelling)
        if (is_marked or is_unknown) and is_known(spelling + "g"):
            yield _Replacement(index, index + is_marked, tokens.forms[index] + "g")


def _has_quote(tokens: TokenSequence, index: int, step: int) -> bool:
    """Return whether a single quote opens before `index` (`step` -1), or closes after it (1)."""
    while form := tokens.get_form(index, step):
        index += step
        if form in APOSTROPHES and tokens.is_spaced[index] == (step < 0):
            return True
    return False


def _restore_elisions(tokens: TokenSequence) -> Iterator[_Replacement]:
    """Respell `'cause`, unless its apostrophe opens a quotation."""
    for index in tokens.find_indexes(FULL_FORM_BY_ELISION):
        if not tokens.is_attached(index, APOSTROPHES, -1):
            continue
        starts_clause = tokens.get_form(index, 1) in classes.SUBJECT_PRONOUNS
        if starts_clause or (tokens.forms[index].islower() and not _has_quote(tokens, index, 1)):
            full_form = FULL_FORM_BY_ELISION[tokens.get_form(index)]
            yield _Replacement(index, index, full_form)


def _restore_function_words(
    tokens: TokenSequence, statistics: FormStatistics
) -> Iterator[_Replacement]:
    """Respell `u`, and contractions without an apostrophe where an auxiliary verb fits."""
    for index in tokens.find_indexes(FULL_FORM_BY_SPELLING):
        previous, spelling, following = (tokens.get_form(index, step) for step in (-1, 0, 1))
        if previous in classes.ARTICLES_AND_POSSESSIVES or not tokens.is_spaced[index]:
            continue
        if spelling in STANDARD_BY_SPELLING:
            is_informal = following.isalpha() and not tokens.forms[index].isupper()
        elif spelling in NEGATION_BY_SPELLING:
            is_informal = previous in classes.SUBJECT_PRONOUNS or (
                following.isalpha()
                and following not in classes.PREPOSITIONS | classes.CONJUNCTIONS | {"is", "was"}
            )
        else:
            starts_clause = not previous.isalpha() or previous in CLAUSE_OPENERS
            is_informal = starts_clause and _is_infinitive(tokens, index, statistics)
        if is_informal:
            yield _Replacement(index, index, FULL_FORM_BY_SPELLING[spelling])


def _is_infinitive(tokens: TokenSequence, index: int, statistics: FormStatistics) -> bool:
    """Return whether the token after `index` starts a verb phrase without tense."""
    form = tokens.get_form(index, 1)
    if form in PREVERBAL_ADVERBS or form in ("be", "have", "do", "like"):
        return True
    if not form.isalpha() or form in classes.FUNCTION_WORDS:
        return False
    is_base_verb = form in statistics.verbs
    has_object = tokens.get_form(index, 2) in ("me", "you", "him", "her", "it", "us", "them")
    return has_object or (is_base_verb and statistics.verb_shares.get(form, 0) > MIN_VERB_SHARE)
