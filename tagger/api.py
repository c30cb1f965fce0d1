"""The class `Tagger`, which is loaded once and called many times."""

import io
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

import polars as pl

from polysemy.errors import Parameter, PolysemyError
from polysemy.lexicon.session import Database, Session
from polysemy.loaders.texts import replace_surrogates
from polysemy.tagger.arguments import check_counts
from polysemy.tagger.batches import load_tagger
from polysemy.tagger.input_tokens import POS_BY_TAG, InputSentence, InputToken
from polysemy.tagger.text_tagging import build_numbered_texts, tag_texts
from polysemy.tagger.token_tagging import tag_sentences

Annotations = Iterable[str | None] | Iterable[Iterable[str | None]] | None


class Tagger:
    """A sense tagger for many short inputs. `db` and `model` are as in `polysemy.tag`.

    It copies what it needs from the database, so it holds no lock and does not see later changes.
    It is thread-safe. An input that is empty or not English gives no rows.

    >>> tagger = polysemy.Tagger()
    >>> tagger.tag("The bats flew over the river bank.").select("form", "definition")
    """

    def __init__(self, db: Database = None, model: str | os.PathLike[str] | None = None) -> None:
        with Session(db) as session:
            self._model = load_tagger(session, Path(model) if model else None, is_detached=True)

    def tag(
        self, text: str | Iterable[str], *, top: int | None = None, context: int | None = None
    ) -> pl.DataFrame:
        """Return the rows of `polysemy.tag` for one text or several. A string is never a path."""
        check_counts(top, context)
        texts = _check_strings("text", [text] if isinstance(text, str) else text)
        documents = build_numbered_texts([item or "" for item in texts])
        results = tag_texts(self._model, documents, (), 0, top, context, is_strict=False)
        return pl.concat(result.rows for result in results)

    __call__ = tag

    def tag_tokens(
        self,
        tokens: Iterable[str] | Iterable[Iterable[str]],
        *,
        lemmas: Annotations = None,
        pos: Annotations = None,
        top: int | None = None,
    ) -> pl.DataFrame:
        """Return a row for each word of `tokens` that has a sense.

        `tokens` is a sentence as a list of strings, or a text as a list of such sentences. `lemmas`
        and `pos` have the same shape, with None where a value is unknown. `pos` has Universal
        Dependencies, Penn Treebank or WordNet tags. `start` and `end` are a slice of a sentence.
        """
        check_counts(top, None)
        forms = _as_sentences("tokens", tokens)
        columns = forms, _align("lemmas", lemmas, forms), _align("pos", pos, forms)
        sentences = [
            InputSentence([*map(_build_token, *values, strict=True)], "1", number)
            for number, values in enumerate(zip(*columns, strict=True), 1)
        ]
        return pl.concat(self.tag_sentences(sentences, top)).drop("text", "line")

    def tag_conllu(self, text: str) -> str:
        """Return the CoNLL-U document `text` with the senses in MISC."""
        from polysemy.tagger import conllu_format

        if not isinstance(text, str):
            raise PolysemyError(
                t"{Parameter('text')} must be a string of CoNLL-U, not {type(text).__name__}."
            )
        sentences = conllu_format.read_sentences(io.StringIO(text, newline="\n"), "The text")
        return "".join(
            conllu_format.format_sentences(batch, result.rows)
            for batch, result in tag_sentences(self._model, sentences)
        )

    def tag_sentences(
        self, sentences: Iterable[InputSentence], top: int | None = None
    ) -> Iterator[pl.DataFrame]:
        """Yield the rows of `sentences` in batches. This is the interface for adapters."""
        return (result.rows for _, result in tag_sentences(self._model, sentences, top=top))


def _as_list(name: str, values: object) -> list[object]:
    if isinstance(values, str | bytes | dict) or not isinstance(values, Iterable):
        raise PolysemyError(t"{Parameter(name)} must be a list, not {type(values).__name__}.")
    return [*values]


def _check_strings(name: str, values: object) -> list[str | None]:
    """Return the items of `values`, the parameter `name`, which must be strings or None."""
    strings: list[str | None] = []
    for value in _as_list(name, values):
        if not isinstance(value, str | None):
            raise PolysemyError(t"{Parameter(name)} must have strings, not {type(value).__name__}.")
        strings.append(value and replace_surrogates(value))
    return strings


def _as_sentences(name: str, values: object) -> list[list[str | None]]:
    """Return `values`, one sentence or several, as a list of sentences."""
    items = _as_list(name, values)
    if any(isinstance(item, str | None) for item in items):
        return [_check_strings(name, items)]
    return [_check_strings(name, item) for item in items]


def _align(name: str, values: Annotations, forms: list[list[str | None]]) -> list[list[str | None]]:
    """Return the annotations `values` as sentences, with one value for each of `forms`."""
    if values is None:
        return [[None] * len(sentence) for sentence in forms]
    sentences = _as_sentences(name, values)
    if [*map(len, sentences)] != [*map(len, forms)]:
        raise PolysemyError(
            t"{Parameter(name)} must have one value per token, in the same sentences: it has "
            t"{sum(map(len, sentences))} values for {sum(map(len, forms))} tokens."
        )
    return sentences


def _build_token(form: str | None, lemma: str | None, tag: str | None) -> InputToken:
    if tag not in (None, "", "_") and str(tag).upper() not in POS_BY_TAG:
        raise PolysemyError(
            t"{Parameter('pos')} has the unknown tag `{tag}`. Use the tags of Universal "
            t"Dependencies (NOUN), the Penn Treebank (NNS) or WordNet (n), or None."
        )
    return InputToken(form or "", lemma, tag)
