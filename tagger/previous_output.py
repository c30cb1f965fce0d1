"""Recognize a file that `tag` wrote, so that it is not counted as corpus text."""

import zipfile
from contextlib import suppress
from pathlib import Path

import polars as pl

from polysemy.errors import PolysemyError
from polysemy.loaders.files import open_compressed, translate_read_errors

# Every output of `tag` has these columns, whatever the kind of input.
SIGNATURE_COLUMNS = (b"sense_key", b"p_sense", b"cluster", b"p_meaning")
MAX_HEADER_BYTES = 1 << 16
XLSX_TEXT_MEMBERS = ("xl/sharedStrings.xml", "xl/worksheets/sheet1.xml")


def is_tag_output(path: Path) -> bool:
    """Return whether `path` is a regular file whose header has the SIGNATURE_COLUMNS."""
    # An unreadable file is reported when its text is read.
    with suppress(PolysemyError, zipfile.BadZipFile, pl.exceptions.PolarsError):
        if path.is_file():
            with translate_read_errors(path):
                header = _read_header(path)
            return all(column in header for column in SIGNATURE_COLUMNS)
    return False


def _read_header(file: Path) -> bytes:
    """Return bytes that contain the column names. For JSON, that is the first record."""
    if file.suffix.lower() == ".parquet":
        return " ".join(pl.scan_parquet(file, glob=False).collect_schema()).encode()
    if file.suffix.lower() == ".xlsx":
        with zipfile.ZipFile(file) as archive:
            members = (name for name in archive.namelist() if name in XLSX_TEXT_MEMBERS)
            return b"".join(archive.open(name).read(MAX_HEADER_BYTES) for name in members)
    with open_compressed(file) as stream:
        return stream.read(MAX_HEADER_BYTES).lstrip(b"[ \t\r\n").partition(b"\n")[0]
