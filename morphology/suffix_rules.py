"""The English suffix rules, which extend those of morphy(7WN).

inflection.sql applies them to tables of forms, and `Inflections` to one form at a time.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple


class LemmaShape(NamedTuple):
    """A spelling condition: regular expressions that both Python and DuckDB can search for."""

    required: str = ""
    forbidden: str = ""

    def matches(self, lemma: str) -> bool:
        is_forbidden = self.forbidden and re.search(self.forbidden, lemma)
        return bool(re.search(self.required, lemma)) and not is_forbidden


class SuffixRule(NamedTuple):
    """`ending` is replaced by `base`, if the resulting lemma has the shape `lemma_shape`."""

    pos: str
    ending: str
    base: str
    lemma_shape: str = "any"


# Such a monosyllable doubles its consonant: `taped` is not from tap. An s need not, as in `bused`.
_SHORT_MONOSYLLABLE = "^(y|[^aeiouy]*(qu)?)[aeiouy][^aeiouswxy]$"
LEMMA_SHAPES = {
    "any": LemmaShape(),
    # A final ch may be a stop, as in `epochs`.
    "no_sibilant": LemmaShape(forbidden="([sxz]|sh)$"),
    "takes_es": LemmaShape("([sxz]|[cs]h|[^aeiou]o)$"),
    "consonant_y": LemmaShape("([^aeiou]|qu)y$"),
    "doubles": LemmaShape("((^|[^aeiou]|qu)[aeiouy].|[aeiou]l)$"),
    "adds_k": LemmaShape("[aeiouy].*[aeiou]c$"),
    # `bed` is not from be, nor `dying` from dye.
    "drops_e": LemmaShape("[aeiouy].*e$"),
    "drops_e_before_ing": LemmaShape("[aeiouy].*e$", "([eo]|[^e]y)e$"),
    # A final e stays only as in `seeing` and `ageing`.
    "unchanged": LemmaShape("[^e]$", _SHORT_MONOSYLLABLE),
    "unchanged_before_ing": LemmaShape("([^e]|(^.|[egiouy])e)$", _SHORT_MONOSYLLABLE),
}
_IRREGULAR_NOUN_ENDINGS = (
    *(("sful", "ful"), ("esful", "ful")),
    # Greek and Latin plurals.
    *(("yses", "ysis"), ("eses", "esis"), ("oses", "osis"), ("ae", "a")),
    # Irregular heads of closed compounds, which the exception lists cover only in part.
    *(("men", "man"), ("children", "child"), ("feet", "foot"), ("teeth", "tooth")),
    *(("geese", "goose"), ("mice", "mouse"), ("lice", "louse")),
    *(("lves", "lf"), ("ives", "ife"), ("eaves", "eaf"), ("oaves", "oaf")),
)


def _generate_rules() -> Iterable[SuffixRule]:
    for pos in "nv":
        yield SuffixRule(pos, "s", "", "no_sibilant")
        yield SuffixRule(pos, "es", "", "takes_es")
        yield SuffixRule(pos, "ies", "y", "consonant_y")
        yield SuffixRule(pos, "zzes", "z", "doubles")
    yield SuffixRule("v", "sses", "s", "doubles")
    for ending, base in _IRREGULAR_NOUN_ENDINGS:
        yield SuffixRule("n", ending, base)
    for pos, suffix in ("v", "ed"), ("a", "er"), ("a", "est"):
        yield SuffixRule(pos, suffix, "", "unchanged")
        yield SuffixRule(pos, suffix, "e", "drops_e")
        yield SuffixRule(pos, f"i{suffix}", "y", "consonant_y")
    yield SuffixRule("v", "ing", "", "unchanged_before_ing")
    yield SuffixRule("v", "ing", "e", "drops_e_before_ing")
    yield SuffixRule("v", "ying", "ie")
    for pos, suffix in ("v", "ed"), ("v", "ing"), ("a", "er"), ("a", "est"):
        yield SuffixRule(pos, f"ck{suffix}", "c", "adds_k")
        for consonant in "bdfgklmnprstvz":
            yield SuffixRule(pos, consonant * 2 + suffix, consonant, "doubles")


SUFFIX_RULES = tuple(_generate_rules())


class Inflections:
    """The suffix rules, and the `exceptions` of a wordnet as (form, lemma, pos)."""

    def __init__(self, exceptions: Iterable[tuple[str, str, str]]) -> None:
        self._exceptions: dict[str, list[tuple[str, str]]] = defaultdict(list)
        for form, lemma, pos in exceptions:
            self._exceptions[form].append((lemma, pos))
        self._rules_by_last_letter: dict[str, list[SuffixRule]] = defaultdict(list)
        for rule in SUFFIX_RULES:
            self._rules_by_last_letter[rule.ending[-1]].append(rule)

    def find_bases(self, form: str) -> set[tuple[str, str]]:
        """Return each (lemma, pos) that `form` may inflect, as `get_lemma_candidates` does."""
        exceptions = self._exceptions.get(form, ())
        bases = {(lemma, pos) for lemma, pos in exceptions if lemma != form}
        for pos, ending, base, lemma_shape in self._rules_by_last_letter.get(form[-1:], ()):
            if form.endswith(ending) and (form, pos) not in exceptions:
                lemma = form.removesuffix(ending) + base
                if len(lemma) > 1 and LEMMA_SHAPES[lemma_shape].matches(lemma):
                    bases.add((lemma, pos))
        return bases
