"""Detect the format of a document from its first bytes and its file extension."""

import codecs
import re

PLAIN_TEXT, HTML, MARKDOWN, SRT, WEBVTT = "plain text", "HTML", "Markdown", "SRT", "WebVTT"
DOCX, JSON_LINES, XML, TABLE = "docx", "JSON lines", "XML", "a table"
ZIP_ARCHIVE, CONLLU = "a zip archive", "CoNLL-U"
HEADER_BYTES = 1 << 16

_COMMENTS = r"(?:<!--(?>.*?-->)\s*)*+"
# The first match applies. A signature takes priority over the extension.
SIGNATURE_BY_FORMAT = {
    "PDF": r"%PDF-",
    "PostScript": r"%!PS",
    "RTF": r"\{\\rtf",
    "LaTeX": r"(?:%[^\n]*\s*)*+\\documentclass",
    "a binary Office document": "\xd0\xcf\x11\xe0",
    ZIP_ARCHIVE: "PK\x03\x04",
    WEBVTT: r"WEBVTT\b",
    SRT: r"(?:\d+\s+)?\d+:\d\d:\d\d[,.]\d+ *-->",
    "SubStation Alpha": r"\[Script Info\]",
    CONLLU: r"(?:#[^\n]*\n)*+1(?:-\d)?(?:\t[^\t\n]+){9}\n",
    HTML: rf"(?:<\?xml[^>]*>\s*)?{_COMMENTS}<(?:!doctype\s+html|html)\b",
    XML: r"<\?xml|<!doctype\b",
}
# Text in these formats may start like plain text.
FORMAT_BY_EXTENSION = {
    **dict.fromkeys((".html", ".htm", ".xhtml"), HTML),
    **dict.fromkeys((".md", ".markdown"), MARKDOWN),
    **dict.fromkeys((".jsonl", ".ndjson"), JSON_LINES),
    **dict.fromkeys((".csv", ".tsv"), TABLE),
    ".conllu": CONLLU,
    ".tex": "LaTeX",
    ".rst": "reStructuredText",
}
# These apply only if neither a signature nor the extension identifies the format.
WEAK_SIGNATURE_BY_FORMAT = {
    JSON_LINES: r'\{ *"[^"\n]*" *:(?:[^\n]*\}[ \r]*(?:\n|\Z)|[^\n]{10000})',
    "JSON": r'(?:\[\s*)?\{\s*"[^"\n]*"\s*:|\[\s*"[^"\n]*"\s*[,\]]',
    HTML: rf"{_COMMENTS}<(?:head|body|meta|div|p|h[1-6]|article|section|table|ul|ol)[\s>]",
    XML: rf"{_COMMENTS}<[a-z][\w:.-]*(?:\s[^<>]*)?>\s*<[a-z!]",
}
ZIP_FORMAT_BY_EXTENSION = {
    **dict.fromkeys((".xlsx", ".ods"), TABLE),
    ".docx": DOCX,
    ".epub": "EPUB",
    ".odt": "OpenDocument text",
    ".pptx": "PowerPoint",
}


def detect_format(header: bytes, extension: str) -> str:
    """Return the name of the format of a file that starts with `header`."""
    is_utf16 = header.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    header = header[:HEADER_BYTES].removeprefix(codecs.BOM_UTF8)
    text = header.decode("utf-16" if is_utf16 else "latin-1", "replace").lstrip()
    name = _match_signature(SIGNATURE_BY_FORMAT, text)
    if name == ZIP_ARCHIVE:
        return ZIP_FORMAT_BY_EXTENSION.get(extension, DOCX if "word/" in text else name)
    if not name and extension == ".xml" and text.startswith("<"):
        return XML
    return (
        name
        or FORMAT_BY_EXTENSION.get(extension)
        or _match_signature(WEAK_SIGNATURE_BY_FORMAT, text)
        or PLAIN_TEXT
    )


def _match_signature(signature_by_format: dict[str, str], text: str) -> str | None:
    signatures = signature_by_format.items()
    return next((name for name, regex in signatures if re.match(regex, text, re.I | re.S)), None)
