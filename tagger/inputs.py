"""Classify the input of `tag` as running text, a table or a corpus, and dispatch it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TextIO

import polars as pl

from polysemy.database.sql import Connection
from polysemy.errors import Parameter, PolysemyError
from polysemy.loaders import text_formats, texts
from polysemy.loaders.files import DECOMPRESSORS
from polysemy.progress import log_warning
from polysemy.tabular.inputs import TABLE_EXTENSIONS, Table, as_sheet, as_words
from polysemy.tabular.read import Layout
from polysemy.tagger import corpus_tagging
from polysemy.tagger.batches import TaggingResult
from polysemy.tagger.concordance import add_token_context
from polysemy.tagger.model import TaggerModel
from polysemy.tagger.previous_output import is_tag_output
from polysemy.tagger.requested_words import WORDS_PARAMETER, resolve_requested_lemmas
from polysemy.tagger.table_tagging import get_text_column, tag_table
from polysemy.tagger.text_groups import TextGroups
from polysemy.tagger.text_tagging import build_numbered_texts, tag_texts

CONLLU_EXTENSION = ".conllu"
COMPRESSION_RATIO = 3  # typical for text; used only to estimate progress


@dataclass(frozen=True)
class TagRequest:
    """Either `inputs`, which are texts and paths, or a `frame`, with the applicable options."""

    inputs: list[str | Path]
    frame: Table | None
    column: str | None
    target: str | None
    words: list[str]
    layout: Layout
    context: int | None = None  # the number of words in `left` and in `right`
    conllu_output: TextIO | None = None  # receives CoNLL-U input with its senses
    groups: TextGroups | None = None  # records the group of each text as it is read

    @staticmethod
    def from_arguments(
        inputs: list[str | Path],
        frame: Table | None,
        column: str | None,
        target: str | Iterable[str] | None,
        words: str | Iterable[str],
        layout: Layout,
    ) -> TagRequest:
        """Return the request for the arguments of `tag`. Sentences with targets become a table."""
        lemmas = [words] if isinstance(words, str) else [*words]
        inputs = _drop_redundant_paths(inputs)
        sentences = [item for item in inputs if isinstance(item, str)]
        if frame is not None or len(sentences) < len(inputs):
            if not isinstance(target, str | None):
                raise PolysemyError(
                    t"For a table, {Parameter('target')} must be a column name, "
                    t"not {type(target).__name__}."
                )
            request = TagRequest(inputs, frame, column, target, lemmas, layout)
            if sentences and (request.is_corpus or request.is_table):
                raise PolysemyError("A table or all-words XML cannot be mixed with strings.")
            return request
        if target is None:
            return TagRequest(inputs, None, None, None, lemmas, layout)
        targets = [target] * len(sentences) if isinstance(target, str) else as_words(target)
        if len(targets) != len(sentences):
            raise PolysemyError(
                t"{Parameter('target')} has {len(targets)} words for {len(sentences)} sentences. "
                t"Pass one word, or one per sentence."
            )
        frame = pl.DataFrame({"sentence": sentences, "target": targets})
        return TagRequest([], frame, "sentence", "target", lemmas, layout)

    @property
    def paths(self) -> list[Path]:
        return [item for item in self.inputs if isinstance(item, Path)]

    @cached_property
    def is_corpus(self) -> bool:
        directories = (path for path in self.paths if path.is_dir())
        return any(map(_is_xml_file, self.paths)) or any(
            any(directory.rglob("*.data.xml*")) for directory in directories
        )

    @cached_property
    def is_conllu(self) -> bool:
        """Whether every input is CoNLL-U, or a directory of nothing but `.conllu` files."""
        are_paths = 0 < len(self.paths) == len(self.inputs)
        return are_paths and not (self.column or self.target) and all(map(_is_conllu, self.paths))

    @property
    def is_table(self) -> bool:
        has_table_type = any(path.suffix.lower() in TABLE_EXTENSIONS for path in self.paths)
        has_table_type |= self.frame is not None
        return has_table_type or bool(self.target or (self.column and not self._has_json_lines))

    @property
    def _has_json_lines(self) -> bool:
        # Files in a directory are not opened, since one of them may be the locked database.
        extensions = map(texts.get_extension, expand_directories(self.paths))
        return text_formats.JSON_LINES in (
            *map(text_formats.FORMAT_BY_EXTENSION.get, extensions),
            *map(texts.detect_file_format, self.paths),
        )


def _is_xml_file(path: Path) -> bool:
    """Return whether `path` has both the extension and the content of XML."""
    has_extension = texts.get_extension(path) == ".xml"
    return has_extension and texts.detect_file_format(path) in (text_formats.XML, None)


def _is_conllu(path: Path) -> bool:
    if path == texts.STANDARD_INPUT:
        return texts.detect_standard_input_format() == text_formats.CONLLU
    if path.is_dir():
        return {*map(texts.get_extension, texts.list_files(path))} == {CONLLU_EXTENSION}
    if path.is_file():
        return texts.detect_file_format(path) == text_formats.CONLLU
    return texts.get_extension(path) == CONLLU_EXTENSION


def expand_directories(paths: list[Path]) -> list[Path]:
    """Return `paths` with each directory replaced by its files."""
    return [
        file for path in paths for file in (texts.list_files(path) if path.is_dir() else [path])
    ]


def _drop_redundant_paths(inputs: list[str | Path]) -> list[str | Path]:
    """Drop repeated paths, and output of `tag` that a glob has matched along with other files."""
    visited = texts.VisitedFiles()
    unique = [item for item in inputs if isinstance(item, str) or visited.add(item)]
    if len(unique) == 1:
        return unique
    return [item for item in unique if isinstance(item, str) or not _skip_tag_output(item)]


def _skip_tag_output(file: Path) -> bool:
    """Return whether to skip `file`, and warn if so."""
    if is_output := is_tag_output(file):
        log_warning(f"Skipped {file}: it is output of `tag`.")
    return is_output


def tag_request(
    tagger: TaggerModel, request: TagRequest, top: int | None = None
) -> Iterator[TaggingResult]:
    """Yield the results for `request`: at least one batch. `top` is as in `tag`."""
    lemmas = resolve_requested_lemmas(tagger.lexicon.connection, request.words)
    if request.is_corpus:
        yield _tag_corpus_request(tagger, request, lemmas, top)
    elif request.is_table:
        yield from _tag_table_request(tagger, request, lemmas, top)
    elif request.is_conllu:
        from polysemy.tagger.conllu_files import tag_conllu_files

        files = [*dict.fromkeys(expand_directories(request.paths))]
        size = sum(map(_estimate_text_size, filter(Path.is_file, files)))
        if request.groups:
            request.groups.record_files(files, request.paths)
        yield from tag_conllu_files(
            tagger, files, lemmas, size, top, request.context, request.conllu_output
        )
    else:
        size = sum(
            map(_estimate_text_size, filter(Path.is_file, expand_directories(request.paths)))
        )
        documents = _read_texts(tagger.lexicon.connection, request)
        if request.groups:
            documents = request.groups.record_texts(documents, request.paths)
        yield from tag_texts(tagger, documents, lemmas, size, top, request.context)


def _estimate_text_size(file: Path) -> int:
    return file.stat().st_size * (COMPRESSION_RATIO if file.suffix in DECOMPRESSORS else 1)


def _read_texts(connection: Connection, request: TagRequest) -> Iterator[texts.Text]:
    """A string is named by its 1-based index in `request.inputs`."""
    attached = connection.sql("select path from duckdb_databases() where path is not null")
    databases = [Path(path) for (path,) in attached.fetchall()]
    database_ids = {texts.get_file_id(path) for path in databases if path.exists()}

    def skip_file(file: Path) -> bool:
        # Closing any descriptor of the database would release this process's lock on it.
        return texts.get_file_id(file) in database_ids or _skip_tag_output(file)

    sources = (
        texts.Text(str(number), [item]) if isinstance(item, str) else item
        for number, item in enumerate(request.inputs, 1)
    )
    return texts.read_texts(sources, request.layout.encoding, request.column, skip_file)


def _tag_corpus_request(
    tagger: TaggerModel, request: TagRequest, lemmas: list[str], top: int | None
) -> TaggingResult:
    if request.column or request.target:
        raise PolysemyError(
            t"{Parameter('column')} and {Parameter('target')} apply to a table, "
            t"but the input is all-words XML."
        )
    tokens = corpus_tagging.read_datasets(request.paths)
    if request.groups:
        request.groups.record_datasets(tokens)
    if lemmas:
        is_requested = pl.col("lemma").str.to_lowercase().is_in(lemmas)
        tokens = tokens.with_columns(pl.when(is_requested).then("instance_id"))
    result = corpus_tagging.tag_corpus(tagger, add_token_context(tokens, request.context), top)
    return TaggingResult(result.rows.select(corpus_tagging.OUTPUT_COLUMNS), result.candidates)


def _tag_table_request(
    tagger: TaggerModel, request: TagRequest, lemmas: list[str], top: int | None
) -> Iterator[TaggingResult]:
    if len(request.paths) > 1 or any(path.is_dir() for path in request.paths):
        raise PolysemyError(
            t"A table must be the only input: pass one file with {Parameter('column')} "
            t"and {Parameter('target')}."
        )
    headings = ["sentence", *(name for name in (request.column, request.target) if name)]
    table = request.paths[0] if request.paths else request.frame
    sheet = as_sheet(table, [name for name in headings if not name.isdecimal()], request.layout)
    if request.column is None:
        raise PolysemyError(
            t"Name the column of sentences in {sheet.name} with {Parameter('column')}, and that of "
            t"the words to tag with {Parameter('target')}. It has {sheet.format_column_names()}."
        )
    column = sheet.require_column(request.column)
    if request.groups:
        request.groups.record_rows(sheet)
    if request.target is None:
        sentences = get_text_column(sheet.frame, column).to_list()
        documents, size = build_numbered_texts(sentences), sum(map(len, sentences))
        yield from tag_texts(tagger, documents, lemmas, size, top, request.context)
    elif lemmas:
        raise PolysemyError(
            t"{Parameter('target')} selects the word to tag in each row. Omit {WORDS_PARAMETER}."
        )
    else:
        target = sheet.require_column(request.target)
        yield tag_table(tagger, sheet.frame, column, target, top, request.context)
