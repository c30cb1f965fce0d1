"""Tag CoNLL-U files, as rows or as CoNLL-U."""

from collections.abc import Collection, Iterator
from pathlib import Path
from typing import TextIO

import polars as pl

from polysemy.loaders import texts
from polysemy.tagger import conllu_format
from polysemy.tagger.batches import TaggingResult
from polysemy.tagger.model import TaggerModel
from polysemy.tagger.token_tagging import tag_sentences

BYTES_PER_CHARACTER = 14  # of the sentences in a parsed file; used only to estimate progress
DOCUMENT_SCHEMA = pl.Schema({"text": pl.String(), "sentence": pl.Int64(), "document": pl.Int64()})


def tag_conllu_files(
    tagger: TaggerModel,
    files: list[Path],
    lemmas: Collection[str],
    estimated_bytes: int,
    top: int | None,
    context_words: int | None,
    output: TextIO | None,
) -> Iterator[TaggingResult]:
    """Yield the rows of `files` in batches. With `output`, also write the tagged files to it.

    The candidates have a `document` number, which increases at each `# newdoc`.
    """
    size = estimated_bytes // BYTES_PER_CHARACTER
    document = 0
    for batch, result in tag_sentences(
        tagger, _read_files(files), lemmas, size, top, context_words, is_strict=True
    ):
        if output:
            output.write(conllu_format.format_sentences(batch, result.rows))
        origins = []
        for sentence in batch:
            document += sentence.starts_document
            origins.append((sentence.name, sentence.number, document))
        documents = pl.DataFrame(origins, DOCUMENT_SCHEMA, orient="row")
        candidates = result.candidates.join(documents, ["text", "sentence"], maintain_order="left")
        yield TaggingResult(conllu_format.add_locations(result.rows, batch), candidates)


def _read_files(files: list[Path]) -> Iterator[conllu_format.ConlluSentence]:
    for file in files:
        lines = texts.read_utf8_lines(file)
        yield from conllu_format.read_sentences(
            _join_lines(lines, file == files[0], file == files[-1]), texts.get_display_name(file)
        )


def _join_lines(lines: Iterator[str], is_first: bool, is_last: bool) -> Iterator[str]:
    """Yield the `lines` of a file so that files can be concatenated: one BOM, and blank lines."""
    line = ""
    for line in lines:
        line_end = "" if is_last or line.endswith("\n") else "\n"
        yield (line if is_first else line.lstrip("\ufeff")) + line_end
    if line.strip() and not is_last:
        yield "\n"
