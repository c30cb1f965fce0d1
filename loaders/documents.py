"""Extract the prose of HTML, Markdown, subtitles and docx. Each library is imported on first use.

The result has one line per paragraph, with a blank line between paragraphs, or one line per cue.
"""

import html
import re
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from io import BytesIO
from itertools import groupby

from polysemy.errors import PolysemyError
from polysemy.loaders import text_formats

MAX_DOCUMENT_BYTES = 100_000_000
NON_PROSE_SELECTOR = (
    "head, script, style, template, noscript, nav, svg, math, iframe, select, textarea, rt, "
    "pre:has(code), code, kbd, samp, [hidden]"
)
BLOCK_ELEMENT_PATTERN = re.compile(
    r"address|article|aside|blockquote|body|button|caption|center|d[dlt]|details|div|fieldset"
    r"|fig(?:caption|ure)|footer|form|h[1-6r]|header|legend|li|main|[ou]l|p|pre|section|summary"
    r"|t[dhr]|table|title"
)
FRONT_MATTER_PATTERN = re.compile(r"\A(---|\+\+\+)\r?\n[\w-]+ *[:=].*?\n\1\r?$", re.S | re.M)
INLINE_TIMESTAMP_PATTERN = re.compile(r"<[\d:]+\.\d+>")
BLANK_LINE_PATTERN = re.compile(r"\n\s*\n")


def check_document_size(name: str, size: int) -> None:
    """Raise an error if `size`, the uncompressed size of `name`, exceeds MAX_DOCUMENT_BYTES."""
    if size > MAX_DOCUMENT_BYTES:
        raise PolysemyError(f"{name} exceeds the limit of 100 MB. Split it, or save it as text.")


def extract_html_prose(source: str) -> str:
    """Return the visible text of the HTML `source`, without code and navigation."""
    from bs4 import BeautifulSoup
    from bs4.element import NavigableString, Tag

    with warnings.catch_warnings(action="ignore"):  # about XHTML, and text that resembles a URL
        soup = BeautifulSoup(source, "lxml")
    excluded_ids = {id(element) for element in soup.select(NON_PROSE_SELECTOR)}
    parts: list[str] = []
    stack: list[object] = [soup]  # a `str` is a pending separator
    while stack:
        node = stack.pop()
        if id(node) in excluded_ids:
            parts.append(" ")
        elif isinstance(node, Tag):
            separator = "\n\n" if BLOCK_ELEMENT_PATTERN.fullmatch(node.name) else ""
            parts.append("\n" if node.name == "br" else separator)
            stack += [separator, *reversed(node.contents)]
        elif type(node) is str:
            parts.append(node)
        elif type(node) is NavigableString:  # its subclasses are comments and declarations
            parts.append(node.replace("\n", " "))
    return _join_paragraphs(BLANK_LINE_PATTERN.split("".join(parts)))


def extract_markdown_prose(source: str) -> str:
    """Return the text of the Markdown `source`, without code, link targets and front matter."""
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    return extract_html_prose(parser.render(FRONT_MATTER_PATTERN.sub("", source)))


def extract_subtitle_prose(source: str, subtitle_format: str) -> str:
    """Return the spoken text of `source`. `subtitle_format` is `srt` or `vtt`."""
    from pysubs2 import SSAFile

    # pysubs2 takes a line with two inline timestamps for the start of a cue.
    source = INLINE_TIMESTAMP_PATTERN.sub("", source)
    with warnings.catch_warnings(action="ignore"):  # about a time of day in a cue
        cues = SSAFile.from_string(source, subtitle_format)
    # A cue ends at a blank line. pysubs2 appends the comments and identifiers that follow it.
    payloads = (BLANK_LINE_PATTERN.split(cue.plaintext)[0] for cue in cues)
    return "\n".join(" ".join(html.unescape(payload).split()) for payload in payloads)


def extract_docx_prose(data: bytes, name: str) -> str:
    """Return the text of the body of the docx file `data`, with tracked changes accepted."""
    import docx

    with zipfile.ZipFile(BytesIO(data)) as archive:
        check_document_size(name, sum(member.file_size for member in archive.infolist()))
    try:
        body = docx.Document(BytesIO(data)).element.body
    except (KeyError, ValueError, SyntaxError, AttributeError) as error:
        raise PolysemyError(f"{name} is not a valid docx file. Save it again in Word.") from error
    # `Document.paragraphs` omits tables, text boxes and insertions. A Fallback repeats a text box.
    runs = body.xpath(
        ".//w:r[not(ancestor::w:del or ancestor::w:moveFrom)]"
        "[not(ancestor::*[local-name()='Fallback'])]"
    )
    paragraphs = groupby(runs, lambda run: run.xpath("ancestor::w:p[1]"))
    return _join_paragraphs("".join(run.text for run in group) for _, group in paragraphs)


def _join_paragraphs(paragraphs: Iterable[str]) -> str:
    lines: Iterator[str] = (" ".join(paragraph.split()) for paragraph in paragraphs)
    return "\n\n".join(filter(None, lines))


PROSE_EXTRACTORS: dict[str, Callable[[str], str]] = {
    text_formats.HTML: extract_html_prose,
    text_formats.MARKDOWN: extract_markdown_prose,
    text_formats.SRT: partial(extract_subtitle_prose, subtitle_format="srt"),
    text_formats.WEBVTT: partial(extract_subtitle_prose, subtitle_format="vtt"),
}
