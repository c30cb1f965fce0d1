"""The columns `left` and `right`: the words before and after a tagged span, within its text.

A word is a run of non-space characters, so punctuation is kept. Whitespace is collapsed.
"""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice

import polars as pl

from polysemy.tagger.segmentation import Sentence
from polysemy.tagger.tokenization import mask_markup

MAX_CONTEXT_WORDS = 1_000
CONTEXT_SCHEMA = pl.Schema({"left": pl.String(), "right": pl.String()})
# `form`, between the context columns if they exist.
FORM_COLUMNS = (
    pl.selectors.by_name("left", require_all=False),
    pl.col("form"),
    pl.selectors.by_name("right", require_all=False),
)


@dataclass(frozen=True)
class Neighbours:
    """The words of a text that precede and follow one of its sentences."""

    before: str = ""
    after: str = ""


def attach_neighbours(
    sentences: Iterable[Sentence], word_count: int | None
) -> Iterator[tuple[Sentence, Neighbours]]:
    """Yield each of one text's `sentences`, with its markup masked, and `word_count` neighbours.

    The lookahead is bounded by `word_count`. If that is None, the neighbours are empty.
    """
    masked = (replace(sentence, text=mask_markup(sentence.text)) for sentence in sentences)
    if word_count is None:
        yield from ((sentence, Neighbours()) for sentence in masked)
        return
    previous_words: deque[str] = deque(maxlen=word_count)
    pending: deque[tuple[Sentence, list[str]]] = deque()
    pending_word_count = 0
    for sentence in chain(masked, [None]):
        if sentence:
            pending.append((sentence, sentence.text.split()))
            pending_word_count += len(pending[-1][1])
        while pending and (not sentence or pending_word_count - len(pending[0][1]) >= word_count):
            oldest, words = pending.popleft()
            pending_word_count -= len(words)
            next_words = islice(chain.from_iterable(item[1] for item in pending), word_count)
            yield oldest, Neighbours(" ".join(previous_words), " ".join(next_words))
            previous_words.extend(words)


def add_context(spans: pl.DataFrame, word_count: int | None) -> pl.DataFrame:
    """Return `spans` with `left` and `right`, or unchanged if `word_count` is None.

    `start` and `end` are offsets in the sentence `text`. `before` and `after` are its neighbours.
    """
    if word_count is None:
        return spans
    neighbours = (
        pl.col(name) if name in spans.columns else pl.lit("").alias(name)
        for name in ("before", "after")
    )
    rows = spans.with_columns(neighbours).select("before", "text", "after", "start", "end")
    contexts = [
        (
            " ".join(f"{before} {text[:start]}".rsplit(maxsplit=word_count)[-word_count:]),
            " ".join(f"{text[end:]} {after}".split(maxsplit=word_count)[:word_count]),
        )
        for before, text, after, start, end in rows.iter_rows()
    ]
    return spans.hstack(pl.DataFrame(contexts, CONTEXT_SCHEMA, orient="row"))


def add_token_context(tokens: pl.DataFrame, word_count: int | None) -> pl.DataFrame:
    """Return the `tokens` of a corpus with `left` and `right`, unless `word_count` is None.

    Each token counts as one word. Only tokens with an `instance_id` get a context.
    """
    if word_count is None:
        return tokens
    contexts: list[tuple[str | None, str | None]] = []
    runs = tokens.select("form", "instance_id", run=pl.col("document_id").rle_id())
    for document in runs.partition_by("run"):
        forms = document["form"].fill_null("").str.replace_all("_", " ").to_list()
        contexts += [
            (
                " ".join(forms[max(0, index - word_count) : index]),
                " ".join(forms[index + 1 : index + 1 + word_count]),
            )
            if is_instance
            else (None, None)
            for index, is_instance in enumerate(document["instance_id"].is_not_null())
        ]
    return tokens.hstack(pl.DataFrame(contexts, CONTEXT_SCHEMA, orient="row"))
