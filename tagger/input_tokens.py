"""Sentences that the caller has tokenized, and perhaps lemmatized, tagged and parsed."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise
from typing import NamedTuple

from polysemy.tagger.tokenization import Token, tokenize_sentence

# The parts of speech that a token may have, besides WordNet's n, v, a and r.
PROPER_NOUN, FUNCTION_WORD = "name", "function"
TAGS_BY_POS = {
    "n": "N NOUN NN NNS",
    "v": "V VERB VB VBD VBG VBN VBP VBZ",
    "a": "A S ADJ JJ JJR JJS AFX",
    "r": "R ADV RB RBR RBS",
    PROPER_NOUN: "PROPN NNP NNPS",
    FUNCTION_WORD: "ADP AUX CCONJ CONJ DET INTJ NUM PART PRON PRT PUNCT SCONJ SPACE SYM X "
    "ADD CC CD DT EX FW GW HYPH IN LS MD NFP PDT POS PRP PRP$ RP TO UH WDT WP WP$ WRB XX _SP "
    ". , : ( ) # $ `` '' \" -LRB- -RRB- -NONE-",
}
POS_BY_TAG = {tag: pos for pos, tags in TAGS_BY_POS.items() for tag in tags.split()}
PENN_ESCAPES = {"``": '"', "''": '"', "-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]"}
CLITIC = re.compile(r"n['’]t|['’](?:s|re|ve|ll|d|m)|[.,;:!?)\]]+", re.I)


class InputToken(NamedTuple):
    """None is unknown. `tag` is a key of POS_BY_TAG, and `head` is a 0-based token index."""

    form: str
    lemma: str | None = None
    tag: str | None = None
    has_space_after: bool | None = None
    relation: str | None = None
    head: int | None = None

    @property
    def pos(self) -> str | None:
        return POS_BY_TAG.get(self.tag.upper()) if self.tag else None


@dataclass(frozen=True)
class InputSentence:
    """The sentence `number`, from 1, of the text `name`. It starts at `line` of its file."""

    tokens: Sequence[InputToken]
    name: str
    number: int
    starts_document: bool = False
    line: int = 1

    @cached_property
    def text(self) -> str:
        return "".join(self._segments)

    @cached_property
    def index_by_start(self) -> dict[int, int]:
        """The index of the token that starts at each offset of `text`."""
        return {start: index for index, (start, _) in self._ranges.items()}

    @cached_property
    def index_by_end(self) -> dict[int, int]:
        return {end: index for index, (_, end) in self._ranges.items()}

    @cached_property
    def is_tagged(self) -> bool:
        return any(token.pos for token in self.tokens)

    def tokenize(self) -> list[Token]:
        """Return the tagger's own tokens of `text`.

        If the sentence is tagged, they end where its tokens do, as in `5` `km`. A negated verb
        stays one token, which is how the encoder knows it.
        """
        tokens = []
        for token in tokenize_sentence(self.text):
            inner_offsets = range(token.start + 1, token.end) if self.is_tagged else ()
            cuts = [offset for offset in inner_offsets if offset in self.index_by_start]
            if not cuts or token.form.lower().endswith(("n't", "n’t")):
                tokens.append(token)
                continue
            for start, end in pairwise([token.start, *cuts, token.end]):
                form, is_spaced = self.text[start:end], token.is_spaced and start == token.start
                tokens.append(Token(start, end, form, is_spaced, form))
        return tokens

    @cached_property
    def _segments(self) -> list[str]:
        """Each token's text, with the space after it."""
        forms = [PENN_ESCAPES.get(token.form, token.form) for token in self.tokens]
        return [
            form + " " * (_infer_space(forms, index) if has_space is None else has_space)
            for index, form in enumerate(forms)
            for has_space in [self.tokens[index].has_space_after]
        ]

    @cached_property
    def _ranges(self) -> dict[int, tuple[int, int]]:
        """The offsets in `text` of each token that is not blank."""
        bounds = pairwise(accumulate(map(len, self._segments), initial=0))
        return {
            index: (end - len(segment.lstrip()), start + len(segment.rstrip()))
            for index, (segment, (start, end)) in enumerate(
                zip(self._segments, bounds, strict=True)
            )
            if segment.strip()
        }


def _infer_space(forms: list[str], index: int) -> bool:
    """Return whether a space follows `forms[index]`: not before a clitic, nor around a hyphen."""

    def is_hyphen(index: int) -> bool:
        if not (0 < index < len(forms) - 1 and forms[index] == "-"):
            return False
        return forms[index - 1].isalnum() and forms[index + 1].isalnum()

    is_before_clitic = index + 1 < len(forms) and CLITIC.fullmatch(forms[index + 1])
    return not (is_before_clitic or is_hyphen(index) or is_hyphen(index + 1))
