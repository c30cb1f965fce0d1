"""Read a source's files from a directory, a zip file or a compressed file, with a size limit."""

import bz2
import gzip
import hashlib
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from io import BufferedIOBase
from pathlib import Path, PurePosixPath
from typing import Any

from polysemy.database.sql import Connection
from polysemy.errors import PolysemyError

MAX_BYTES = 2_000_000_000  # per source, uncompressed: twenty times the largest wordnet
CHUNK_BYTES = 1 << 20
# An extracted archive often has its files one or two levels down, as in WordNet-3.0/dict.
GLOB_PREFIXES = ("", "*/", "*/*/")
DECOMPRESSORS: dict[str, Callable[[Path], Any]] = {
    ".gz": gzip.open,
    ".dz": gzip.open,
    ".xz": lzma.open,
    ".bz2": bz2.open,
}
DECOMPRESSION_ERRORS = (EOFError, RuntimeError, gzip.BadGzipFile, lzma.LZMAError, zlib.error)


@dataclass(frozen=True)
class Source:
    """A row of `sources`."""

    role: str
    name: str
    version: str | None
    checksum: str
    licence: str | None = None
    citation: str | None = None


@contextmanager
def translate_read_errors(name: object) -> Iterator[None]:
    """Re-raise I/O, decompression and decoding errors as a PolysemyError that includes `name`."""
    try:
        yield
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise PolysemyError(f"{name}, line {line}: cannot decode it as UTF-8.") from error
    except (*DECOMPRESSION_ERRORS, zipfile.BadZipFile, tarfile.TarError) as error:
        raise PolysemyError(
            f"{name} is truncated or corrupt ({error}). Download it again."
        ) from error
    except OSError as error:
        raise PolysemyError(f"Cannot read {name}: {error.strerror or error}.") from error


def check_size(name: object, size: int) -> None:
    """Raise an error if `size`, the uncompressed size of the source `name`, exceeds MAX_BYTES."""
    if size > MAX_BYTES:
        raise PolysemyError(f"{name} exceeds the limit of {MAX_BYTES / 1e9:g} GB, uncompressed.")


def build_truncation_error(name: object, text: str) -> PolysemyError:
    """Return the error for the file `name`, which ends prematurely after `text`."""
    line = text.count("\n") + 1
    return PolysemyError(f"{name}, line {line}: the file is truncated. Download it again.")


def read_text(file: Path | zipfile.Path) -> str:
    """Return the contents of the UTF-8 `file`, without a byte order mark."""
    with translate_read_errors(file):
        return file.read_bytes().decode("utf-8-sig")


def read_matching(
    source: Path, *patterns: str, read: Callable[[Path | zipfile.Path], str] = read_text
) -> dict[str, str]:
    """Return path -> text for the files in `source` whose path ends with one of the `patterns`.

    `source` is a directory or a zip file, and `read` decodes one file.
    """
    if source.is_dir():
        for prefix in GLOB_PREFIXES:
            files = sorted(file for pattern in patterns for file in source.glob(prefix + pattern))
            if files:
                break
        with translate_read_errors(source):
            check_size(source, sum(file.stat().st_size for file in files))
        return {str(file): read(file) for file in files}
    with translate_read_errors(source), zipfile.ZipFile(source) as archive:
        members = [
            member
            for member in sorted(archive.infolist(), key=lambda member: member.filename)
            if any(map(PurePosixPath(member.filename).match, patterns))
            and not member.filename.startswith("__MACOSX/")
        ]
        check_size(source, sum(member.file_size for member in members))
        entries = [zipfile.Path(archive, member.filename) for member in members]
        return {str(entry): read(entry) for entry in entries}


def open_compressed(path: Path) -> BufferedIOBase:
    """Return a binary stream of `path`, decompressed according to its suffix."""
    open_file = DECOMPRESSORS.get(path.suffix.lower())
    stream: BufferedIOBase = open_file(path) if open_file else path.open("rb")
    return stream


def read_chunks(path: Path) -> Iterator[bytes]:
    """Yield the bytes of `path` in chunks, decompressed according to its suffix."""
    with translate_read_errors(path):
        check_size(path, path.stat().st_size)
        with open_compressed(path) as stream:
            if path.suffix.lower() in DECOMPRESSORS:
                # The size in the header may be wrong. Seeking decompresses without buffering.
                check_size(path, stream.seek(MAX_BYTES + 1))
                stream.seek(0)
            while chunk := stream.read(CHUNK_BYTES):
                yield chunk


def compute_checksum(texts: Iterable[str]) -> str:
    """Return the SHA-256 of the concatenated `texts`, which is independent of their packaging."""
    digest = hashlib.sha256()
    for text in texts:
        digest.update(text.encode())
    return digest.hexdigest()


def stage_files(connection: Connection, texts: dict[str, str]) -> None:
    """Store `texts` (path -> text) in the temporary table `files`."""
    connection.execute(
        "create or replace temp table files as select unnest($1) as file, unnest($2) as content",
        [list(texts), list(texts.values())],
    )
