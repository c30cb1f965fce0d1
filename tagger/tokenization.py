"""Tokenize sentences, and find the lemma candidates of each span of tokens."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

import polars as pl

from polysemy.database.sql import Connection
from polysemy.tagger.lemma_index import LemmaIndex, build_candidate_frame, build_frame

LETTERS = r"[^\W_](?:[^\W_]|[\u0300-\u036f\xad])*"
# A negated verb, a clitic, a number, a run of letters, or any other symbol.
TOKEN_PATTERN = re.compile(
    rf"(?:[^\W_]*n['’]t|(?<=\w)['’](?:s|re|ve|ll|d|m))\b|\d+(?:[.,]\d+)+|{LETTERS}|\S", re.I
)
# A URL may be wrapped after a hyphen. It does not include the punctuation that follows it.
URL_TAIL = r"""(?:-[\r\n]+[ \t]*|[^\s<>"“”—])*[\w/]"""
ADDRESS = (
    rf"(?<![\w.+-])(?:[a-z][a-z+]*+://{URL_TAIL}|www\.{URL_TAIL}"
    r"|(?:-[\r\n]+|[\w.+-])*+@\w(?:-[\r\n]+|\w|[.-](?=\w))*+"
    r"|(?:[\w-]++\.)+(?-i:com|org|net|edu|gov|io|info|(?:co|ac)\.[a-z]{2}|[a-z]{2,3}(?=/))\b"
    rf"(?:/{URL_TAIL})?)"
)
# A URL, a domain, an email address or a handle is one token. That pattern is several times slower.
ADDRESS_TOKEN_PATTERN = re.compile(f"{ADDRESS}|{TOKEN_PATTERN.pattern}", re.I)
ADDRESS_HINT_PATTERN = re.compile(r"@|://|\.[a-zA-Z]{2}")
MARKUP_PATTERN = re.compile(
    r"""</?[a-z][\w:-]*+(?:\s+[\w:-]+=(?:"[^"<>]*"|'[^'<>]*'|[^\s<>]+))*\s*/?>|&#?\w{2,8};""", re.I
)
WORD_SCHEMA = pl.Schema(
    dict.fromkeys(("sentence", "start", "end"), pl.Int64())
    | {"form": pl.String(), "is_spaced": pl.Boolean(), "written_form": pl.String()}
    | dict.fromkeys(("is_capital", "may_be_capital"), pl.Boolean())
)
SPAN = ["first", "last"]
# If a larger share of a sentence's words is capitalized, as in a headline, case is ignored.
MAX_CAPITALIZED_SHARE = 0.75
CAPITALIZING_SYMBOLS = frozenset('"“‘:.!?')


class Token(NamedTuple):
    start: int
    end: int
    form: str
    is_spaced: bool  # whether it does not touch the previous token
    written_form: str  # `form` before it is respelled


def mask_markup(sentence: str) -> str:
    """Return `sentence` with spaces for its HTML tags and entities. Offsets and lines are kept."""
    if "<" not in sentence and "&" not in sentence:
        return sentence
    return MARKUP_PATTERN.sub(lambda markup: re.sub(r"\S", " ", markup[0]), sentence)


def tokenize_sentence(sentence: str) -> list[Token]:
    has_address = ADDRESS_HINT_PATTERN.search(sentence)
    tokens, previous_end = [], -1
    for match in (ADDRESS_TOKEN_PATTERN if has_address else TOKEN_PATTERN).finditer(sentence):
        start, end = match.span()
        form = "".join(match[0].split()) if has_address else match[0]
        tokens.append(Token(start, end, form, start != previous_end, form))
        previous_end = end
    return tokens


def tokenize_sentences(sentences: list[str]) -> pl.DataFrame:
    """Return one row per token of `sentences`: its index `word`, and its `start` and `end`."""
    return build_word_frame(map(tokenize_sentence, sentences)).drop("written_form")


def build_word_frame(sentences: Iterable[list[Token]]) -> pl.DataFrame:
    """Return one row per token, with its index `word` and the features of capitalization."""
    rows = [
        (sentence_index, *token, *features)
        for sentence_index, tokens in enumerate(sentences)
        for token, features in zip(tokens, _compute_capitalization(tokens), strict=True)
    ]
    return build_frame(rows, WORD_SCHEMA).insert_column(5, pl.Series("word", range(len(rows))))


def _compute_capitalization(tokens: list[Token]) -> Iterator[tuple[bool, bool]]:
    """Yield for each token whether it has a capital that suggests a name, and any capital."""
    initials = [token.form[0] for token in tokens]
    word_count = sum(map(str.isalpha, initials))
    is_informative = sum(map(str.isupper, initials)) <= MAX_CAPITALIZED_SHARE * word_count
    follows_word, previous_form = False, ""
    for token, initial in zip(tokens, initials, strict=True):
        is_upper = initial.isupper()
        is_inside = follows_word and previous_form not in CAPITALIZING_SYMBOLS
        yield is_upper and is_informative and is_inside, is_upper
        follows_word, previous_form = follows_word or initial.isalpha(), token.form


def find_lemma_candidates(source: Connection | LemmaIndex, words: pl.DataFrame) -> pl.DataFrame:
    """Return one row per span of `words` (`first` to `last`) and candidate `lemma` and `pos`.

    For many calls, pass an index as `source`: a connection is indexed anew each time.
    """
    index = source if isinstance(source, LemmaIndex) else LemmaIndex(source)
    rows = words.select("sentence", "word", "form", "is_spaced").iter_rows()
    sentences = (zip(*tokens, strict=True) for _, tokens in groupby(rows, itemgetter(0)))
    return build_candidate_frame(
        (word_indexes[0], index.find_candidates(forms, is_spaced))
        for _, word_indexes, forms, is_spaced in sentences
    ).drop("is_forced")


def align_spans(words: pl.DataFrame, ranges: pl.DataFrame) -> pl.DataFrame:
    """Return the character `ranges` that contain a token of `words`, with `first` and `last`.

    `ranges` has the columns `sentence`, `start` and `end`.
    """

    def align_boundary(name: str, side: str, strategy: pl._typing.AsofJoinStrategy) -> pl.Series:
        boundaries = words.select("sentence", side, pl.col("word").alias(name))
        aligned = ranges.join_asof(
            boundaries, on=side, by="sentence", strategy=strategy, check_sortedness=False
        )
        return aligned[name]

    spans = ranges.with_columns(
        align_boundary("first", "start", "forward"), align_boundary("last", "end", "backward")
    )
    return spans.filter(pl.col("first") <= pl.col("last"))


def detokenize_corpus(tokens: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Return the sentences of a tokenized corpus, and `tokens` with their character offsets.

    `tokens` has the columns `document_id`, `sentence` and `form`. A document is one `passage`.
    """
    form = pl.col("form").fill_null("").str.replace_all("_", " ").str.replace_all("``|''", '"')
    width = form.str.len_chars().cast(pl.Int64)
    sentence_index = pl.struct("document_id", "sentence").rle_id().cast(pl.Int64)
    located_tokens = (
        tokens.with_columns(sentence=sentence_index)
        .with_columns(form, end=(width + 1).cum_sum().over("sentence") - 1)
        .with_columns(start=pl.col("end") - pl.col("form").str.len_chars())
    )
    sentences = located_tokens.group_by("sentence", maintain_order=True).agg(
        passage=pl.col("document_id").first(), text=pl.col("form").str.join(" ")
    )
    return sentences.drop("sentence"), located_tokens
