"""An in-memory index that finds the lemma candidates of words and phrases."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

import polars as pl

from polysemy.database.sql import Connection, query_lemmas, read_sql_file
from polysemy.morphology.spelling import get_spelling_key, normalize_lemma
from polysemy.morphology.suffix_rules import Inflections

ENTRY_QUERY = read_sql_file("tagger/lemma_entries")
FIELD_SEPARATOR, MIN_LEMMA_CHARACTER = "\x01", "\x02"
MAX_PHRASE_TOKENS = 5
MAX_CACHED_FORMS = 50_000
CANDIDATE_SCHEMA = pl.Schema(
    dict.fromkeys(("first", "last"), pl.Int64())
    | {"spelling": pl.String(), "is_joined": pl.Boolean()}
    | dict.fromkeys(("lemma", "pos", "base_form"), pl.String())
    | {"n_senses": pl.Int64(), "is_name": pl.Boolean(), "is_forced": pl.Boolean()}
)

Base = tuple[str, str | None]  # a base form, and the part of speech that it must have, if any


class Entry(NamedTuple):
    lemma: str
    pos: str
    base_form: str  # the spelling key of `lemma`
    n_senses: int
    is_name: bool


class Candidate(NamedTuple):
    """An `Entry` for the tokens `first` to `last` of a sentence, whose key is `spelling`."""

    first: int
    last: int
    spelling: str
    is_joined: bool  # several tokens without spaces, such as `T-shirt`
    lemma: str
    pos: str
    base_form: str
    n_senses: int
    is_name: bool
    is_forced: bool = False  # the span is tagged whatever the model's `p_any`

    @property
    def is_inflected(self) -> bool:
        return self.spelling != self.base_form


class WordAnalysis(NamedTuple):
    spelling: str
    bases: tuple[Base, ...]  # including `spelling` itself
    entries: tuple[Entry, ...]
    phrase_heads: tuple[Base, ...]  # those of `bases` that a longer key starts with


class LemmaIndex:
    """It holds no connection, and is thread-safe. `query` is ENTRY_QUERY or an equivalent."""

    def __init__(self, connection: Connection, query: str = ENTRY_QUERY) -> None:
        ((text,),) = query_lemmas(connection, query, None).fetchall()
        self._lines: list[str] = text.split("\n")
        exceptions = connection.sql("select form, lemma, pos from inflections").fetchall()
        self._inflections = Inflections(exceptions)
        self._irregular_phrases: dict[str, list[Base]] = defaultdict(list)  # as `amici curiae`
        for form, lemma, pos in exceptions:
            if not form.isalpha():
                self._irregular_phrases[form.replace("-", "_")].append(
                    (lemma.replace("-", "_"), pos)
                )
        self._phrase_keys = (self._lines, sorted(self._irregular_phrases))
        self.analyze_word = lru_cache(MAX_CACHED_FORMS)(self._analyze_word)

    def find_entries(self, lemma: str) -> list[Entry]:
        """Return the entries of the uninflected `lemma`, or else those of its spelling variants."""
        spelling = normalize_lemma(lemma)
        entries = self._look_up([(get_spelling_key(spelling), None)])
        exact_pos = {entry.pos for entry in entries if entry.lemma == spelling}
        return [entry for entry in entries if entry.lemma == spelling or entry.pos not in exact_pos]

    def find_candidates(self, forms: Sequence[str], is_spaced: Sequence[bool]) -> list[Candidate]:
        """Return the sorted candidates of each span of up to MAX_PHRASE_TOKENS of a sentence.

        A span may be inflected at either end, as in `took place` and `bank accounts`. Hyphens and
        spaces are equivalent. `is_spaced` is whether a space precedes each of `forms`.
        """
        words = [*map(self.analyze_word, forms)]
        candidates = []
        for first, (spelling, _, entries, heads) in enumerate(words):
            for entry in entries:
                candidates.append(Candidate(first, first, spelling, False, *entry))
            rest, is_joined = "", True
            for last in range(first + 1, min(first + MAX_PHRASE_TOKENS, len(words))):
                if is_spaced[last]:
                    rest, is_joined = rest + "_", False
                if not (heads := tuple(x for x in heads if self._has_prefix(x[0] + rest))):
                    break
                tail = words[last]
                phrase = spelling + rest + tail.spelling
                bases: list[Base] = [
                    (head + rest + tail.spelling, pos) for head, pos in heads if pos
                ]
                if heads[0][1] is None:
                    bases += [(spelling + rest + base, pos) for base, pos in tail.bases]
                    bases += self._irregular_phrases.get(phrase, ())
                for entry in self._look_up(bases):
                    candidates.append(Candidate(first, last, phrase, is_joined, *entry))
                rest += tail.spelling
        return candidates

    def find_phrase_candidates(self, *forms: str) -> list[Candidate]:
        """Return the candidates of the phrase that consists of `forms`, separated by spaces."""
        candidates = self.find_candidates(forms, [True] * len(forms))
        return [item for item in candidates if (item.first, item.last) == (0, len(forms) - 1)]

    def _analyze_word(self, form: str) -> WordAnalysis:
        spelling = get_spelling_key(normalize_lemma(form)) or "_"
        bases = ((spelling, None), *self._inflections.find_bases(spelling))
        phrase_heads = tuple(base for base in bases if self._has_prefix(base[0]))
        return WordAnalysis(spelling, bases, tuple(self._look_up(bases)), phrase_heads)

    def _look_up(self, bases: Iterable[Base]) -> list[Entry]:
        """Return the entries of `bases`, sorted and distinct."""
        lines, entries = self._lines, set()
        for base_form, required_pos in bases:
            prefix = base_form + FIELD_SEPARATOR
            index = bisect_left(lines, prefix)
            while index < len(lines) and lines[index].startswith(prefix):
                _, lemma, pos, sense_count, is_name = lines[index].split(FIELD_SEPARATOR)
                if required_pos in (None, pos):
                    entries.add(Entry(lemma, pos, base_form, int(sense_count), is_name == "1"))
                index += 1
        return sorted(entries)

    def _has_prefix(self, prefix: str) -> bool:
        """Return whether a base form or an irregular phrase is `prefix` and more."""
        for keys in self._phrase_keys:
            index = bisect_left(keys, prefix + MIN_LEMMA_CHARACTER)
            if index < len(keys) and keys[index].startswith(prefix):
                return True
        return False


def build_candidate_frame(sentences: Iterable[tuple[int, list[Candidate]]]) -> pl.DataFrame:
    """Return one row per candidate. Each sentence has the index of its first token in the batch."""
    rows = [
        (item.first + offset, item.last + offset, *item[2:])
        for offset, candidates in sentences
        for item in candidates
    ]
    return build_frame(rows, CANDIDATE_SCHEMA)


def build_frame(rows: Sequence[tuple[object, ...]], schema: pl.Schema) -> pl.DataFrame:
    """Return `rows` as a frame. Transposing them here is faster than `orient="row"`."""
    return pl.DataFrame([*zip(*rows, strict=True)], schema, orient="col")
