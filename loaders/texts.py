"""Read running text in chunks from files, directories and standard input."""

import codecs
import dataclasses
import json
import sys
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from contextlib import nullcontext
from io import BufferedIOBase, BufferedReader, BytesIO, StringIO
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO

from polysemy.errors import Parameter, PolysemyError
from polysemy.formatting import format_list
from polysemy.loaders import documents, text_formats
from polysemy.loaders.documents import PROSE_EXTRACTORS
from polysemy.loaders.files import DECOMPRESSORS, open_compressed, translate_read_errors
from polysemy.progress import log_warning
from polysemy.tabular.encoding import DecodingError, decode_text, detect_encoding
from polysemy.tabular.grid import normalize_heading

CHUNK_BYTES = 1 << 20
DEFAULT_FIELD = "text"
MAX_RECORD_BYTES = 100_000_000
STANDARD_INPUT = Path("-")


@dataclasses.dataclass(frozen=True)
class Text:
    """A named document, whose `chunks` are consecutive parts of its text."""

    name: str
    chunks: Iterable[str]
    fields: Mapping[str, object] = dataclasses.field(default_factory=dict)  # of a JSON record


def get_extension(file: Path) -> str:
    """Return the lowercase extension of `file`, ignoring a compression suffix."""
    return (file.with_suffix("") if file.suffix.lower() in DECOMPRESSORS else file).suffix.lower()


def list_files(directory: Path) -> list[Path]:
    """Return the files under `directory`, recursively, excluding hidden files and directories."""
    return [
        file
        for file in sorted(directory.rglob("*"))
        if file.is_file() and not any(part[0] == "." for part in file.relative_to(directory).parts)
    ]


def get_file_id(path: Path) -> Hashable:
    """Return a key that is equal for all names of a file, including symbolic and hard links."""
    if path == STANDARD_INPUT:
        return path
    status = path.stat()
    return status.st_dev, status.st_ino


class VisitedFiles:
    """A set of files or directories, compared by `get_file_id`."""

    def __init__(self) -> None:
        self._first_paths: dict[Hashable, Path] = {}

    def add(self, path: Path) -> bool:
        """Return whether `path` is new. Warn if it is a duplicate."""
        file_id = get_file_id(path)
        if first_path := self._first_paths.get(file_id):
            log_warning(f"Skipped {path}: it is already an input, as {first_path}.")
            return False
        self._first_paths[file_id] = path
        return True


def read_texts(
    paths: Iterable[Path | Text],
    encoding: str | None,
    field: str | None = None,
    skip_file: Callable[[Path], bool] = lambda _: False,
) -> Iterator[Text]:
    """Yield the texts in `paths`, each file once. Consume each text before requesting the next.

    `encoding` applies to text that is not UTF-8, and `field` selects the text of a JSON record.
    In a directory, a file is skipped if its format is unsupported or `skip_file` is true for it.
    """
    visited = VisitedFiles()
    for path in paths:
        if isinstance(path, Text):
            yield path
            continue
        is_directory = path.is_dir()
        for file in list_files(path) if is_directory else [path]:
            if (is_directory and skip_file(file)) or not visited.add(file):
                continue
            yield from _read_file(file, encoding, field, may_skip=is_directory)


def detect_file_format(file: Path) -> str | None:
    """Return the name of the format of `file`, or None for a pipe, which can be read only once."""
    if file == STANDARD_INPUT or not file.is_file():
        return None
    with translate_read_errors(file), open_compressed(file) as stream:
        return text_formats.detect_format(
            stream.read(text_formats.HEADER_BYTES), get_extension(file)
        )


def detect_standard_input_format() -> str | None:
    """Return the format of the bytes that standard input has buffered, without consuming them."""
    stream = sys.stdin.buffer
    if not isinstance(stream, BufferedReader):
        return None
    return text_formats.detect_format(stream.peek(text_formats.HEADER_BYTES), "")


def get_display_name(file: Path) -> str:
    return "standard input" if file == STANDARD_INPUT else str(file)


def read_utf8_lines(file: Path) -> Iterator[str]:
    """Yield the lines of `file`, with their line ends."""
    name = get_display_name(file)
    with translate_read_errors(name), _open_stream(file) as stream:
        lines = _split_lines(iter(lambda: stream.read(CHUNK_BYTES), b""), name)
        for line_number, line in enumerate(filter(None, lines), 1):
            try:
                yield line.decode()
            except UnicodeDecodeError:
                raise PolysemyError(
                    f"{name}, line {line_number} is not UTF-8. Save the file as UTF-8."
                ) from None


def _read_file(
    file: Path, encoding: str | None, field: str | None, *, may_skip: bool
) -> Iterator[Text]:
    """Yield the texts of `file`. With `may_skip`, an unsupported format is only a warning."""
    name = get_display_name(file)
    with translate_read_errors(name), _open_stream(file) as stream:
        header = stream.read(CHUNK_BYTES)
        chunks = chain([header], iter(lambda: stream.read(CHUNK_BYTES), b""))
        text_format = text_formats.detect_format(header, get_extension(file))
        if text_format == text_formats.JSON_LINES:
            yield from _read_json_lines(_split_lines(chunks, name), name, field)
        elif text_format in (text_formats.PLAIN_TEXT, text_formats.DOCX, *PROSE_EXTRACTORS):
            yield Text(name, _read_prose(chunks, name, text_format, encoding, may_skip=may_skip))
        elif may_skip:
            log_warning(f"Skipped {name}: it is {text_format}, not running text.")
        elif text_format == text_formats.CONLLU:
            raise PolysemyError(
                f"{name} is CoNLL-U. Pass it to `tag` as a regular file, without other formats."
            )
        elif text_format == text_formats.TABLE:
            raise PolysemyError(
                t"{name} is a table. Name its column of sentences with {Parameter('column')}."
            )
        else:
            raise PolysemyError(
                f"{name} is {text_format}, which the tagger does not read as text. Convert it to "
                "plain text, HTML, Markdown, SRT, WebVTT, docx or JSON lines."
            )


def _read_prose(
    chunks: Iterator[bytes], name: str, text_format: str, encoding: str | None, *, may_skip: bool
) -> Iterator[str]:
    with translate_read_errors(name):
        try:
            if text_format == text_formats.PLAIN_TEXT:
                yield from _decode_chunks(chunks, name, encoding)
                return
            data = b"".join(islice(chunks, documents.MAX_DOCUMENT_BYTES // CHUNK_BYTES + 1))
            documents.check_document_size(name, len(data))
            if text_format == text_formats.DOCX:
                yield documents.extract_docx_prose(data, name)
            else:
                source = StringIO(decode_text(data, name, encoding), newline=None).read()
                yield PROSE_EXTRACTORS[text_format](source)
        except DecodingError:
            if not may_skip:
                raise
            log_warning(
                f"Skipped {name}: cannot decode it as UTF-8 or {encoding or 'Windows-1252'}."
            )


def _open_stream(file: Path) -> nullcontext[BinaryIO] | BufferedIOBase:
    return nullcontext(sys.stdin.buffer) if file == STANDARD_INPUT else open_compressed(file)


def _decode_chunks(chunks: Iterator[bytes], name: str, encoding: str | None) -> Iterator[str]:
    """Yield the decoded `chunks`. The first non-ASCII chunk determines the encoding."""
    for chunk in chunks:
        if not chunk.isascii() or b"\0" in chunk:
            break
        yield chunk.decode()
    else:
        return
    # A full chunk may end inside a multibyte character.
    sample = chunk[: (chunk.rfind(b" ") + 1) // 2 * 2] if len(chunk) == CHUNK_BYTES else chunk
    detected_encoding = detect_encoding(sample, name, encoding)
    texts = codecs.iterdecode(chain([chunk], chunks), detected_encoding)
    try:
        yield next(texts, "").removeprefix("\ufeff")
        yield from texts
    except UnicodeDecodeError:
        raise PolysemyError(
            f"{name} starts in {detected_encoding}, but later has another encoding. "
            "Save it as UTF-8."
        ) from None


def _split_lines(chunks: Iterator[bytes], name: str) -> Iterator[bytes]:
    """Yield the lines of the concatenated `chunks`, each of at most MAX_RECORD_BYTES."""
    pending, line_number = bytearray(), 1
    for chunk in chunks:
        for line in BytesIO(chunk):
            pending += line
            if len(pending) > MAX_RECORD_BYTES:
                raise PolysemyError(f"{name}, line {line_number} exceeds the limit of 100 MB.")
            if line.endswith(b"\n"):
                yield bytes(pending)
                pending, line_number = bytearray(), line_number + 1
    yield bytes(pending)


def _read_json_lines(lines: Iterable[bytes], name: str, field: str | None) -> Iterator[Text]:
    """Yield one text per record: its `field`, which defaults to DEFAULT_FIELD."""
    field = field or DEFAULT_FIELD
    heading = normalize_heading(field)
    for line_number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            record = json.loads(line)
            strings = {key: value for key, value in record.items() if isinstance(value, str | None)}
        except ValueError, AttributeError, RecursionError:
            raise PolysemyError(f"{name}, line {line_number}: this is not a JSON object.") from None
        parts = [text or "" for key, text in strings.items() if normalize_heading(key) == heading]
        if not parts:
            raise PolysemyError(
                t"{name}, line {line_number} has no `{field}`. Pass the file with "
                t"{Parameter('column')} to name one of its text fields: "
                t"{format_list(strings) or 'it has none'}."
            )
        yield Text(f"{name}:{line_number}", [replace_surrogates("\n\n".join(parts))], record)


def replace_surrogates(string: str) -> str:
    """Return `string` with `?` for lone surrogates, which JSON and argv allow but tables do not."""
    return string.encode(errors="replace").decode()
