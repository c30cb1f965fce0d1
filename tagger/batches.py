"""The tagging loop, which is shared by running text, tables and all-words corpora."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from pathlib import Path
from typing import Protocol

import polars as pl

from polysemy.database.checks import check_meanings
from polysemy.database.connection import read_metadata
from polysemy.database.sql import Connection
from polysemy.errors import Parameter, PolysemyError
from polysemy.lexicon.session import Session
from polysemy.progress import track_progress
from polysemy.tagger import language
from polysemy.tagger.candidate_rules import find_corrected_candidates
from polysemy.tagger.context import Context
from polysemy.tagger.lemma_index import Candidate, build_candidate_frame
from polysemy.tagger.lexicon import Lexicon
from polysemy.tagger.model import TaggerModel, select_best_senses
from polysemy.tagger.normalization import TokenSequence, normalize_tokens
from polysemy.tagger.tokenization import SPAN, Token, build_word_frame, tokenize_sentence

TAG_COLUMNS = (
    pl.col("lemma", "pos", "sense_key", "p_sense", "cluster", "p_meaning", "definition"),
    pl.col("synset_id", "label", "p_unlisted"),
    pl.selectors.by_name("rank", require_all=False),
)
BATCH_CHARACTERS = 30_000
MIN_PROGRESS_CHARACTERS = 120_000
# Each batch is encoded on all cores. A second keeps them busy while the first is being scored.
CONCURRENT_BATCHES = 2


@dataclass(frozen=True)
class TaggingResult:
    rows: pl.DataFrame  # the output rows
    # Every sense of every tagged span, with its probability, the name of its `text`, and the
    # 1-based number of its `sentence` there.
    candidates: pl.DataFrame


@dataclass(frozen=True)
class Batch:
    """Consecutive `sentences`, each with a `text` and a `passage`."""

    tagger: TaggerModel
    sentences: pl.DataFrame
    is_first: bool = False
    is_running_text: bool = False  # enables rules that would override a target or an annotation

    @cached_property
    def tokens(self) -> list[TokenSequence]:
        """The normalized tokens of each sentence."""
        lemma_index, statistics = self.tagger.lexicon.index, self.tagger.form_statistics
        return [
            normalize_tokens(self.tokenize(index, text), text, lemma_index, statistics)
            for index, text in enumerate(self.sentences["text"].to_list())
        ]

    @cached_property
    def words(self) -> pl.DataFrame:
        return build_word_frame(sentence.tokens for sentence in self.tokens)

    @cached_property
    def lemma_candidates(self) -> pl.DataFrame:
        offsets = accumulate((len(sentence.forms) for sentence in self.tokens), initial=0)
        candidates = map(self.find_candidates, range(len(self.tokens)))
        return build_candidate_frame(zip(offsets, candidates, strict=False))

    def tokenize(self, sentence_index: int, text: str) -> list[Token]:
        return tokenize_sentence(text)

    def find_candidates(self, sentence_index: int) -> list[Candidate]:
        return find_corrected_candidates(
            self.tokens[sentence_index],
            self.tagger.lexicon.index,
            self.tagger.form_statistics,
            is_running_text=self.is_running_text,
        )

    def get_sentences(self, spans: pl.DataFrame) -> pl.DataFrame:
        """Return the row of `sentences` for each of `spans`."""
        return self.sentences[self.words["sentence"].gather(spans["first"])]

    def is_english(self, sentences: slice = slice(None)) -> bool:
        """Return whether that slice of the sentences is English overall."""
        return language.is_english(
            self.tokens[sentences], self.tagger.lexicon.index, self.tagger.form_statistics
        )

    def check_language(self, subject: str) -> None:
        """Raise an error about `subject` if this is the first batch and is not English overall."""
        if self.is_first and not self.is_english():
            raise build_language_error(subject)


class TaggingStrategy(Protocol):
    """The steps of `tag_batches` that depend on the kind of input.

    `select_spans` runs in the caller's thread, in order. The others run concurrently.
    """

    def select_spans(self, batch: Batch) -> pl.DataFrame:
        """Return the spans of `batch` that may be tagged. Only their context is encoded."""

    def select_lemmas(self, batch: Batch, spans: pl.DataFrame, context: Context) -> pl.DataFrame:
        """Return the lemma candidates of `spans` whose senses are scored, each with its `odds`."""

    def build_result(
        self, batch: Batch, spans: pl.DataFrame, tags: pl.DataFrame, senses: pl.DataFrame
    ) -> TaggingResult:
        """Return the output for `tags`, the best senses of each span, and `senses`, all of them."""


def tag_batches(
    tagger: TaggerModel,
    sentence_batches: Iterable[pl.DataFrame],
    strategy: TaggingStrategy,
    top: int | None = None,
) -> Iterator[TaggingResult]:
    """Yield one result for each of `sentence_batches`, tagged according to `strategy`.

    With `top`, a span has up to that many rows, and they have a `rank`.
    """
    return run_batches(create_batches(tagger, sentence_batches), strategy, top)


def create_batches(tagger: TaggerModel, sentences: Iterable[pl.DataFrame]) -> Iterator[Batch]:
    return (Batch(tagger, rows, is_first=index == 0) for index, rows in enumerate(sentences))


def run_batches(
    batches: Iterable[Batch], strategy: TaggingStrategy, top: int | None
) -> Iterator[TaggingResult]:
    """Yield the result of each of `batches`, in order."""

    def score_batch(batch: Batch, spans: pl.DataFrame, context: Context) -> TaggingResult:
        lemma_candidates = strategy.select_lemmas(batch, spans, context)
        senses = batch.tagger.score_senses(lemma_candidates, context)
        return strategy.build_result(batch, spans, build_tags(batch, senses, top), senses)

    return map_encoded_batches(batches, strategy.select_spans, score_batch)


def map_encoded_batches[Result](
    batches: Iterable[Batch],
    select_spans: Callable[[Batch], pl.DataFrame],
    process: Callable[[Batch, pl.DataFrame, Context], Result],
) -> Iterator[Result]:
    """Yield `process(batch, spans, context)` in order. The next batches are prepared meanwhile."""

    def run_job(job: tuple[Batch, pl.DataFrame, pl.DataFrame]) -> Result:
        batch, words, spans = job
        context = batch.tagger.encode_context(words, batch.sentences["passage"], spans)
        return process(batch, spans, context)

    jobs = ((batch, batch.words, select_spans(batch)) for batch in batches)
    with ThreadPoolExecutor(CONCURRENT_BATCHES) as pool:
        yield from pool.map(run_job, jobs, buffersize=CONCURRENT_BATCHES)


def build_tags(batch: Batch, senses: pl.DataFrame, top: int | None) -> pl.DataFrame:
    """Return the TAG_COLUMNS of each span, with its `form`, `sentence`, `start` and `end`."""
    best_senses, words = select_best_senses(senses, top or 1), batch.words
    descriptions = batch.tagger.lexicon.get_senses(best_senses["lemma"])
    row_by_key = {key: index for index, key in enumerate(descriptions["sense_key"].to_list())}
    description_rows = [row_by_key[key] for key in best_senses["sense_key"].to_list()]
    tags = best_senses.hstack(
        [
            *(words[name].gather(best_senses["first"]) for name in ("sentence", "start")),
            words["end"].gather(best_senses["last"]),
            extract_forms(batch, best_senses),
            *(descriptions[name].gather(description_rows) for name in ("definition", "label")),
        ]
    )
    return tags if top else tags.drop("rank")


def load_tagger(
    source: Connection | Session, model: Path | None = None, *, is_detached: bool = False
) -> TaggerModel:
    """Return a tagger for the English wordnet of `source`. `model` is the model's directory.

    If `is_detached`, the tagger does not use `source` afterwards.
    """
    if isinstance(source, Session):
        lexicon = Lexicon(source.connection, source)
    else:
        check_meanings(source)
        lexicon = Lexicon(source)
    if (code := read_metadata(lexicon.connection)["lexicon_language"]) != "eng":
        raise PolysemyError(
            t"The tagger supports only English, and the language of this database is `{code}`. "
            t"Pass an English database in {Parameter('db')}."
        )
    if is_detached:
        lexicon.detach()
    return TaggerModel(lexicon, model)


def split_batches(sentences: pl.DataFrame) -> Iterator[pl.DataFrame]:
    """Yield `sentences` in batches of whole passages, of about BATCH_CHARACTERS each.

    For a long input, show progress.
    """
    length = pl.col("text").str.len_chars().cast(pl.Int64)
    batch_index = (length.cum_sum() // BATCH_CHARACTERS).first().over("passage")
    batches = sentences.with_columns(batch=batch_index).partition_by("batch", include_key=False)
    is_long = len(batches) * BATCH_CHARACTERS > MIN_PROGRESS_CHARACTERS
    return track_progress(batches, "Tagging") if is_long else iter(batches or [sentences])


def concatenate_results(results: Iterable[TaggingResult]) -> TaggingResult:
    """Return one result with the rows and candidates of all `results`, in order."""
    batches = list(results)
    return TaggingResult(
        pl.concat(batch.rows for batch in batches), pl.concat(batch.candidates for batch in batches)
    )


def extract_forms(batch: Batch, spans: pl.DataFrame) -> pl.Series:
    """Return the written `form` of each of `spans`, with whitespace collapsed."""
    parts = [
        " " * token.is_spaced + token.written_form
        for sentence in batch.tokens
        for token in sentence.tokens
    ]
    forms = ["".join(parts[first : last + 1]).lstrip() for first, last in spans[SPAN].iter_rows()]
    return pl.Series("form", forms, pl.String)


def build_language_error(subject: str) -> PolysemyError:
    return PolysemyError(
        t"{subject} does not look like English, the only language that the tagger supports: too "
        t"few of its words are English. If it was decoded incorrectly, pass "
        t"{Parameter('encoding')}."
    )
