"""Tag the instances of a tokenized corpus, and evaluate the tags against its gold keys."""

from dataclasses import dataclass
from pathlib import Path

import polars as pl

from polysemy.database.sql import Connection, read_sql_file
from polysemy.errors import PolysemyError
from polysemy.loaders import allwords
from polysemy.loaders.texts import VisitedFiles
from polysemy.morphology.spelling import normalize_lemma
from polysemy.tagger.batches import (
    TAG_COLUMNS,
    Batch,
    TaggingResult,
    concatenate_results,
    split_batches,
    tag_batches,
)
from polysemy.tagger.concordance import FORM_COLUMNS
from polysemy.tagger.context import Context
from polysemy.tagger.lemma_index import LemmaIndex, build_frame
from polysemy.tagger.model import TaggerModel
from polysemy.tagger.text_tagging import PASSAGE_SENTENCES
from polysemy.tagger.tokenization import SPAN, align_spans, detokenize_corpus

# These match the universal part-of-speech tags, and prefixes of the Penn Treebank's.
POS_PATTERNS = {"n": "^N", "v": "^V", "a": "^(ADJ|J|[AS]$)", "r": "^(ADV|R)"}
OUTPUT_COLUMNS = ["id", "text", "sentence", "position", *FORM_COLUMNS, *TAG_COLUMNS, "set", "gold"]


def read_datasets(paths: list[Path]) -> pl.DataFrame:
    """Return the tokens of the all-words XML at `paths`. Key files are optional."""
    files = filter(
        VisitedFiles().add, (file for path in paths for file in allwords.list_data_files(path))
    )
    tokens = pl.concat(
        allwords.read_dataset(file, name, needs_keys=False)[0].with_columns(set=pl.lit(name))
        for name, file in allwords.assign_dataset_names([*files])
    )
    if not tokens["instance_id"].count():
        raise PolysemyError(f"{paths[0]} has no <instance> to tag.")
    tag = pl.col("tag").str.to_uppercase()
    pos_cases = (
        pl.when(tag.str.contains(pattern)).then(pl.lit(pos))
        for pos, pattern in POS_PATTERNS.items()
    )
    return tokens.with_columns(pos=pl.coalesce(pos_cases))


def read_corpus_tokens(connection: Connection) -> pl.DataFrame:
    """Return the tokens of the database's corpus as `read_datasets` does, plus their `fold`."""
    tokens: pl.DataFrame = connection.sql(read_sql_file("tagger/corpus")).pl()
    instance_id = pl.format("{}.{}", "document_id", "position")
    return tokens.with_columns(instance_id=pl.when(pl.col("lemma").is_not_null()).then(instance_id))


def tag_corpus(tagger: TaggerModel, tokens: pl.DataFrame, top: int | None = None) -> TaggingResult:
    """Return the rows of `tokens` that have an `instance_id`, with the TAG_COLUMNS added.

    An instance's annotated `lemma` and `pos` are used if the wordnet has them.
    """
    sentences, located_tokens = detokenize_corpus(tokens.with_columns(number="sentence"))
    chunk_index = pl.int_range(pl.len()).over("passage") // PASSAGE_SENTENCES
    passage = pl.struct("passage", chunk=chunk_index).rle_id()
    sentences = sentences.with_columns(passage=passage).with_row_index("sentence")
    instances = located_tokens.drop_nulls("instance_id").with_row_index("instance")
    result = concatenate_results(
        tag_batches(tagger, split_batches(sentences), _CorpusStrategy(instances), top)
    )
    rows = (
        instances.drop("lemma", "pos")
        .join(result.rows, "instance", "left", maintain_order="left_right")
        .with_columns(id="instance_id", text="document_id", sentence="number")
    )
    if "sense_keys" in rows.columns:
        rows = rows.with_columns(gold=pl.col("sense_keys").list.join(" "))
    origins = instances[result.candidates["instance"]].select(text="document_id", sentence="number")
    return TaggingResult(rows, result.candidates.hstack(origins))


@dataclass(frozen=True)
class _CorpusStrategy:
    """Tag the `instances`. Lemmas are predicted only where the annotation is not in the wordnet."""

    instances: pl.DataFrame

    def select_spans(self, batch: Batch) -> pl.DataFrame:
        instances = self.instances.with_columns(pl.col("sentence") - batch.sentences["sentence"][0])
        is_in_batch = pl.col("sentence").is_between(0, len(batch.sentences) - 1)
        return align_spans(batch.words, instances.filter(is_in_batch))

    def select_lemmas(self, batch: Batch, spans: pl.DataFrame, context: Context) -> pl.DataFrame:
        annotated = _find_annotated_lemmas(batch.tagger.lexicon.index, spans)
        if annotated["first"].n_unique() == len(spans):
            return annotated
        batch.check_language("The corpus")
        remaining = batch.lemma_candidates.join(spans, SPAN, "semi").join(annotated, SPAN, "anti")
        predicted = batch.tagger.score_lemmas(remaining, context)
        return pl.concat([annotated, predicted.select(annotated.columns)])

    def build_result(
        self, batch: Batch, spans: pl.DataFrame, tags: pl.DataFrame, senses: pl.DataFrame
    ) -> TaggingResult:
        instances = spans.select(*SPAN, "instance")
        rows = tags.join(instances, SPAN, maintain_order="left").select("instance", *TAG_COLUMNS)
        return TaggingResult(rows, senses.join(instances, SPAN, maintain_order="left"))


def _find_annotated_lemmas(lemma_index: LemmaIndex, spans: pl.DataFrame) -> pl.DataFrame:
    """Return those of `spans` whose annotated `lemma` and `pos` the wordnet has."""
    annotations = spans.select(*SPAN, "lemma", "pos").drop_nulls()
    rows = [
        (first, last, entry.lemma, pos)
        for first, last, lemma, pos in annotations.iter_rows()
        for entry in lemma_index.find_entries(lemma)
        if (entry.lemma, entry.pos) == (normalize_lemma(lemma), pos)
    ]
    return build_frame(sorted(rows), annotations.schema).with_columns(odds=1.0)


def evaluate_tags(connection: Connection, rows: pl.DataFrame) -> pl.DataFrame:
    """Return metrics per set and overall, for the `rows` of `tag_corpus` that have `gold` keys."""
    if "rank" in rows.columns:
        rows = rows.filter(pl.col("rank").fill_null(1) == 1)
    connection.register("tagged", rows.drop_nulls("gold").with_row_index("item"))
    metrics: pl.DataFrame = connection.sql(read_sql_file("tagger/tag_scores")).pl()
    return metrics
