"""Read the tagger's training data. Each source becomes sentences, and uses of senses in them."""

import json
import tarfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from polysemy.database.sql import Connection, read_sql_file
from polysemy.loaders import gloss_corpus
from polysemy.progress import track_progress
from polysemy.tagger.glosses import query_glosses
from polysemy.tagger.lemma_index import LemmaIndex
from polysemy.tagger.tokenization import (
    detokenize_corpus,
    find_lemma_candidates,
    tokenize_sentences,
)

FOLD_COUNT = 10
EXAMPLES_PER_BATCH = 30_000
# In SemCor, a word with such a tag and no sense was skipped, and is not a function word.
CONTENT_TAGS = ["NN", "NNS", "JJ", "JJR", "JJS"]
USE_SCHEMA = pl.Schema(
    dict.fromkeys(("sentence", "start", "end"), pl.Int64()) | {"sense_keys": pl.List(pl.String)}
)
EXAMPLE_SCHEMA = pl.Schema(
    {"text": pl.String(), "lemma": pl.String(), "sense_keys": pl.List(pl.String)}
)


@dataclass(frozen=True)
class Dataset:
    sentences: pl.DataFrame  # `text`, `passage` and `fold`; fold 0 is held out from training
    uses: pl.DataFrame  # USE_SCHEMA; any of the `sense_keys` is correct


def read_semcor(connection: Connection) -> Dataset:
    """Return the corpus of the database. All tokens are uses, for `label_candidates` too."""
    tokens: pl.DataFrame = connection.sql(read_sql_file("tagger/corpus")).pl()
    sentences, tokens = detokenize_corpus(tokens)
    is_function_word = pl.col("lemma").is_null() & ~pl.col("tag").is_in(CONTENT_TAGS)
    folds = tokens.unique("sentence", maintain_order=True)["fold"]
    return Dataset(
        sentences.with_columns(pl.col("passage").rle_id().cast(pl.Int64), fold=folds),
        tokens.select(
            *USE_SCHEMA,
            "lemma",
            "pos",
            has_no_lemma=pl.col("is_name") | is_function_word,
            is_complete="is_fully_tagged",
            is_whole_unit=True,
            is_counted=~pl.col("is_name"),
        ),
    )


def read_glosses(connection: Connection, senses: pl.DataFrame, path: Path | None) -> Dataset:
    """Return the glosses that are tagged in the Gloss Corpus at `path` and are not held out."""
    tagged = gloss_corpus.read_json_glosses(path) if path else ()
    gloss_by_key = {
        gloss.glossed_key: gloss for gloss in tagged if not gloss_corpus.is_held_out(gloss)
    }
    glosses = query_glosses(connection, senses)
    uses = [
        (sentence, *use)
        for sentence, (text, keys) in enumerate(glosses["text", "sense_keys"].rows())
        for key in keys
        if key in gloss_by_key
        for use in _locate_tags(text, gloss_by_key[key])
    ]
    return Dataset(separate_sentences(glosses), pl.DataFrame(uses, USE_SCHEMA, orient="row"))


def _locate_tags(
    text: str, gloss: gloss_corpus.TaggedGloss
) -> Iterator[tuple[int, int, list[str]]]:
    """Yield the character range in `text`, and the sense keys, of each tag of `gloss`."""
    ranges, offset = {}, text.index(": ")
    for position, form in enumerate(gloss.forms, 1):
        if form[:1].isalnum() and (start := text.find(form, offset)) >= 0:
            offset = start + len(form)
            ranges[position] = start, offset
    for first, width, _, sense_keys in gloss.tags:
        if first in ranges and first + width - 1 in ranges:
            yield ranges[first][0], ranges[first + width - 1][1], sense_keys


def read_wordnet_examples(connection: Connection) -> Dataset:
    """Return the wordnet's example sentences."""
    query = """
        select unnest(examples) as text, lemma, [sense_key] as sense_keys
        from senses inner join synsets using (synset_id) order by all
    """
    return _locate_targets(connection, connection.sql(query).pl())


def read_labelled_examples(connection: Connection, number: int) -> Dataset:
    """Return example `number`, 1 or 2, of each labelled meaning. All its senses are correct."""
    query = f"""
        select examples[{number}] as text, lemma, list(sense_key order by sense_key) as sense_keys
        from meanings inner join homonym_clusters using (lemma, cluster)
        where text is not null group by all order by all
    """
    return _locate_targets(connection, connection.sql(query).pl())


def read_generated_examples(
    connection: Connection, senses: pl.DataFrame, path: Path | None
) -> Dataset:
    """Return the sentences in the archive at `path`, which has one JSON file per word."""
    schema = dict.fromkeys(("lemma", "synset_id", "text"), pl.String)
    examples = pl.DataFrame([*_read_archive(path)] if path else [], schema, orient="row")
    examples = examples.join(senses, ["lemma", "synset_id"]).sort("sense_key", "text")
    return _locate_targets(
        connection, examples.with_columns(sense_keys=pl.concat_list("sense_key"))
    )


def _read_archive(path: Path) -> Iterable[tuple[str, str, str]]:
    with tarfile.open(path) as archive:
        for member in archive:
            if stream := archive.extractfile(member):
                lemma = Path(member.name).stem.lower().replace(" ", "_")
                for sense in json.load(stream):
                    synset_id = sense["id"].removeprefix("omw-en-").replace("-s", "-a")
                    for text in sense["examples"]:
                        yield lemma, synset_id, text.replace("\u2011", "-")


def _locate_targets(connection: Connection, examples: pl.DataFrame) -> Dataset:
    """Return the `examples` whose `text` has exactly one form of their `lemma`."""
    batches = [*examples.select(*EXAMPLE_SCHEMA).iter_slices(EXAMPLES_PER_BATCH)]
    located = [pl.DataFrame(schema=EXAMPLE_SCHEMA | {"start": pl.Int64, "end": pl.Int64})]
    lemma_index = LemmaIndex(connection)
    for batch in track_progress(batches, "Locating the words of examples"):
        words = tokenize_sentences(batch["text"].to_list())
        candidates = find_lemma_candidates(lemma_index, words)
        matches = candidates.select(
            "lemma",
            sentence=words["sentence"].gather(candidates["first"]),
            start=words["start"].gather(candidates["first"]),
            end=words["end"].gather(candidates["last"]),
        ).unique()
        targets = batch.with_columns(sentence=pl.int_range(pl.len())).join(
            matches, ["sentence", "lemma"], maintain_order="left"
        )
        located.append(targets.filter(pl.col("sentence").is_unique()).drop("sentence"))
    uses = pl.concat(located).with_columns(sentence=pl.int_range(pl.len()))
    return Dataset(separate_sentences(uses), uses.select(*USE_SCHEMA))


def separate_sentences(texts: pl.DataFrame) -> pl.DataFrame:
    """Return each `text` as a passage, in one of the training folds in turn."""
    index = pl.int_range(pl.len())
    return texts.select("text", passage=index, fold=1 + index % (FOLD_COUNT - 1))
