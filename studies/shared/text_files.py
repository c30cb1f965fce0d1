"""Read the studies' text files."""

import unicodedata
from pathlib import Path

from polysemy.loaders.files import read_chunks
from polysemy.tabular.encoding import decode_text


def read_text(path: Path) -> str:
    """Return the text at `path`, plain or gzipped, in NFC, with LF and no non-breaking spaces."""
    text = unicodedata.normalize("NFC", decode_text(b"".join(read_chunks(path)), str(path)))
    # In a file that has LF, a lone CR is not a line ending. The Ab3P corpus has some.
    return text.replace("\r\n" if "\n" in text else "\r", "\n").replace("\xa0", " ")
