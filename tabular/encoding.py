"""Detect the encoding of an input file, and decode it."""

import codecs

from polysemy.errors import Parameter, PolysemyError


class DecodingError(PolysemyError):
    """The input is not valid in any of the candidate encodings."""


def decode_text(data: bytes, name: str, encoding: str | None = None) -> str:
    """Return `data` decoded as by `detect_encoding`, without a byte order mark."""
    return data.decode(detect_encoding(data, name, encoding)).removeprefix("\ufeff")


def detect_encoding(data: bytes, name: str, encoding: str | None) -> str:
    """Return the encoding of `data`: by its BOM, else UTF-8 if valid, else `encoding`.

    `encoding` defaults to Windows-1252. `name` identifies the input in error messages.
    """
    if data.isascii() and b"\0" not in data and not encoding:
        return "utf-8"
    from bs4 import UnicodeDammit

    try:
        fallback = codecs.lookup(encoding or "windows-1252").name
    except LookupError:
        raise PolysemyError(
            t"{Parameter('encoding', encoding)} is unknown. Try gbk or latin2."
        ) from None
    # UTF-16 without a BOM may also be valid UTF-8. Only its null bytes distinguish it.
    candidates = [fallback] if b"\0" in data[:1000] else ["utf-8", fallback]
    decoded = UnicodeDammit(data, user_encodings=candidates)
    allowed = decoded.detector.sniffed_encoding, *candidates
    if data and (decoded.original_encoding not in allowed or "\0" in str(decoded.unicode_markup)):
        raise DecodingError(
            t"{name} is not text in UTF-8 or {encoding or 'Windows-1252'}. "
            t"Save it as UTF-8, or name its encoding with {Parameter('encoding')}."
        )
    return decoded.original_encoding or "utf-8"
