"""The spaCy component `polysemy`.

spaCy imports this module through an entry point whenever it creates a pipeline, so the tagger is
imported only on first use.
"""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any

from spacy.language import Language
from spacy.tokens import Doc, Span, Token
from spacy.util import minibatch

if TYPE_CHECKING:
    from polysemy.tagger.api import Tagger
    from polysemy.tagger.input_tokens import InputSentence

COLUMN_BY_EXTENSION = {
    "sense": "sense_key",
    "meaning": "cluster",
    "label": "label",
    "synset_id": "synset_id",
    "definition": "definition",
    "p_sense": "p_sense",
    "p_meaning": "p_meaning",
    "p_unlisted": "p_unlisted",
}


class SenseComponent:
    """Sets the extensions of each token that has a sense. Those of other tokens are None."""

    def __init__(self, db: str | None, model: str | None) -> None:
        self._db, self._model = db, model
        for name in COLUMN_BY_EXTENSION:
            if not Token.has_extension(name):
                Token.set_extension(name, default=None)

    def __reduce__(self) -> tuple[Any, ...]:
        """A worker process loads its own tagger."""
        return SenseComponent, (self._db, self._model)

    @cached_property
    def tagger(self) -> Tagger:
        from polysemy.tagger.api import Tagger

        return Tagger(self._db, self._model)

    def __call__(self, doc: Doc) -> Doc:
        self._annotate([doc])
        return doc

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 1_000) -> Iterator[Doc]:
        for batch in minibatch(docs, batch_size):
            self._annotate(batch)
            yield from batch

    def _annotate(self, docs: list[Doc]) -> None:
        spans = {
            (str(doc_number), number): span
            for doc_number, doc in enumerate(docs, 1)
            for number, span in enumerate(_split_sentences(doc), 1)
        }
        for doc in docs:
            _clear_extensions(doc)
        sentences = (_convert_sentence(span, *key) for key, span in spans.items())
        for rows in self.tagger.tag_sentences(sentences):
            for row in rows.iter_rows(named=True):
                for token in spans[row["text"], row["sentence"]][row["start"] : row["end"]]:
                    extensions = token._
                    for name, column in COLUMN_BY_EXTENSION.items():
                        extensions.set(name, row[column])


@Language.factory(
    "polysemy",
    default_config={"db": None, "model": None},
    assigns=[f"token._.{name}" for name in COLUMN_BY_EXTENSION],
)
def create_component(nlp: Language, name: str, db: str | None, model: str | None) -> SenseComponent:
    """Return the component. `db` and `model` are as in `polysemy.Tagger`."""
    component = SenseComponent(db, model)
    component.tagger  # noqa: B018  (a missing database is reported here, not at the first text)
    return component


def _clear_extensions(doc: Doc) -> None:
    """Reset the values of an earlier run, which spaCy stores in `user_data`."""
    for token in doc if doc.user_data else ():
        if token._.sense is not None:
            for name in COLUMN_BY_EXTENSION:
                token._.set(name, None)


def _split_sentences(doc: Doc) -> Iterable[Span]:
    """Return the pipeline's sentences, or if it sets none, those that `polysemy.tag` finds."""
    from polysemy.tagger.segmentation import split_sentences

    if doc.has_annotation("SENT_START"):
        return doc.sents
    offsets = {sentence.offset for sentence in split_sentences([doc.text])}
    starts = sorted({0} | {token.i for token in doc if token.idx in offsets})
    return [doc[start:end] for start, end in zip(starts, [*starts[1:], len(doc)], strict=True)]


def _convert_sentence(span: Span, name: str, number: int) -> InputSentence:
    from polysemy.tagger.input_tokens import InputSentence, InputToken

    tokens = [
        InputToken(
            token.text,
            token.lemma_ or None,
            token.pos_ or token.tag_ or None,
            bool(token.whitespace_),
            token.dep_ or None,
            token.head.i - span.start,
        )
        for token in span
    ]
    return InputSentence(tokens, name, number)
