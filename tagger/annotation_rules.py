"""Restrict the lemma candidates of a tokenized sentence to what its annotations allow."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from polysemy.tagger import function_words as classes
from polysemy.tagger.candidate_rules import find_corrected_candidates
from polysemy.tagger.input_tokens import FUNCTION_WORD, PROPER_NOUN, InputSentence, InputToken
from polysemy.tagger.lemma_index import Candidate, LemmaIndex
from polysemy.tagger.normalization import FormStatistics, TokenSequence
from polysemy.tagger.phrasal_verbs import find_phrasal_verbs, join_separated_verbs

# The relations of Universal Dependencies, and those of spaCy's English models.
PARTICLE_RELATIONS = ("compound:prt", "prt")
PREPOSITION_RELATIONS = ("case", "mark", "prep")


@dataclass(frozen=True)
class AnnotatedSentence:
    """`tokens` are the tagger's own tokens of `sentence`, which candidates refer to."""

    sentence: InputSentence
    tokens: TokenSequence
    lemma_index: LemmaIndex
    statistics: FormStatistics

    def find_candidates(self) -> list[Candidate]:
        """Return the sorted candidates. Each covers one or more whole tokens of `sentence`."""
        is_tagged = self.sentence.is_tagged
        is_parsed = any(token.relation for token in self.sentence.tokens)
        word_candidates: dict[int, list[Candidate]] = {index: [] for index in self._spans}
        candidates = []
        for item in find_corrected_candidates(
            self.tokens, self.lemma_index, self.statistics, is_running_text=not is_tagged
        ):
            first = self.sentence.index_by_start.get(self.tokens.tokens[item.first].start)
            last = self.sentence.index_by_end.get(self.tokens.tokens[item.last].end)
            if first is None or last is None:
                continue
            if first == last:
                word_candidates[first].append(item)
            elif self._allows_phrase(item, first, last):
                candidates.append(item)
        for index, items in word_candidates.items():
            candidates += self._annotate_word(index, items)
        if is_parsed:
            for verb, particle in self._find_verb_particle_pairs():
                candidates = self._join_particle(candidates, verb, particle)
        elif is_tagged:
            verbs = {item.first for item in candidates if item.pos == "v"}
            candidates = join_separated_verbs(
                candidates, self.tokens, self.lemma_index, self.statistics, verbs
            )
        return sorted(set(candidates))

    @cached_property
    def _spans(self) -> dict[int, tuple[int, int]]:
        """The first and last of `tokens` for each token of `sentence` that aligns with them."""
        sentence, tokens = self.sentence, [*enumerate(self.tokens.tokens)]
        firsts = {sentence.index_by_start.get(token.start): index for index, token in tokens}
        lasts = {sentence.index_by_end.get(token.end): index for index, token in tokens}
        return {
            index: (first, lasts[index])
            for index, first in firsts.items()
            if index is not None and index in lasts
        }

    def _allows_phrase(self, candidate: Candidate, first: int, last: int) -> bool:
        """Return whether the tokens `first` to `last` of `sentence` can be `candidate`."""
        words = self.sentence.tokens[first : last + 1]
        if candidate.pos == "n":
            return candidate.is_joined or any(w.pos in (None, "n", PROPER_NOUN) for w in words)
        if candidate.pos != "v":
            return True
        # `ran up the hill` has a preposition, not the particle of `run up`.
        is_preposition = words[-1].relation in PREPOSITION_RELATIONS or words[-1].tag == "IN"
        if is_preposition and words[-1].form.lower() in classes.PARTICLES:
            return False
        return any(word.pos in (None, "v") for word in words)

    def _annotate_word(self, index: int, candidates: list[Candidate]) -> list[Candidate]:
        """Return the candidates of one token of `sentence`, given the `candidates` of its form."""
        token = self.sentence.tokens[index]
        if token.pos == FUNCTION_WORD:
            return []
        pos = "n" if token.pos == PROPER_NOUN else token.pos
        first, last = self._spans[index]
        spelling = self.lemma_index.analyze_word(token.form).spelling
        # Without a tag, a rule may have found a separated phrasal verb of this lemma.
        phrasal_verbs = [x for x in candidates if x.is_forced and first == last and "_" in x.lemma]
        entries = self.lemma_index.find_entries(token.lemma) if token.lemma else []
        annotated = [Candidate(first, last, spelling, last > first, *entry) for entry in entries]
        is_forced = _is_content_word(token, is_ambiguous=len({x.lemma for x in candidates}) > 1)
        for options in (phrasal_verbs, annotated, candidates):
            if allowed := [item for item in options if pos in (None, item.pos)]:
                return [item._replace(is_forced=item.is_forced or is_forced) for item in allowed]
        return []

    def _find_verb_particle_pairs(self) -> Iterator[tuple[int, int]]:
        for index, token in enumerate(self.sentence.tokens):
            is_particle = token.relation in PARTICLE_RELATIONS and index in self._spans
            if is_particle and token.head is not None and token.head in self._spans:
                yield token.head, index

    def _join_particle(
        self, candidates: list[Candidate], verb: int, particle: int
    ) -> list[Candidate]:
        """Force the phrasal verb, if the wordnet has it. It spans an adjacent particle too."""
        verb_token, particle_token = self.sentence.tokens[verb], self.sentence.tokens[particle]
        (first, verb_last), (particle_first, last) = self._spans[verb], self._spans[particle]
        matches = find_phrasal_verbs(self.lemma_index, verb_token.form, particle_token.form)
        if verb_token.lemma:
            lemma_matches = find_phrasal_verbs(
                self.lemma_index, verb_token.lemma, particle_token.form
            )
            lemmas = {item.lemma for item in lemma_matches if not item.is_inflected}
            matches = [item for item in matches if item.lemma in lemmas] or lemma_matches or matches
        if not matches:
            return candidates
        # A longer idiom, such as `put up with`, stays a candidate.
        end = last if particle_first == verb_last + 1 else verb_last
        others = [
            item
            for item in candidates
            if (item.pos == "v" and item.first == first and item.last >= max(last, end + 1))
            or not any(item.first <= index <= item.last for index in (first, particle_first))
        ]
        return others + [item._replace(first=first, last=end) for item in matches]


def _is_content_word(token: InputToken, *, is_ambiguous: bool) -> bool:
    """Return whether the annotations show that `token` has a sense. Otherwise the model decides.

    `is_ambiguous` is whether its form has several lemmas. The model would then misjudge the odds of
    no sense, since it sees only the annotated one.
    """
    form = token.form
    if token.pos is None:
        is_open_class = form.islower() and form not in classes.FUNCTION_WORDS
        return bool(token.lemma) and is_ambiguous and is_open_class
    has_penn_verb_tag = (token.tag or "").upper().startswith("VB")
    may_be_auxiliary = form.lower() in classes.AUXILIARIES or not form[0].isalpha()
    return token.pos != PROPER_NOUN and not (has_penn_verb_tag and may_be_auxiliary)
