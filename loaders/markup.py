"""Streaming parsers for XML files, which may be compressed."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from polysemy.errors import PolysemyError
from polysemy.loaders.files import open_compressed, read_chunks, translate_read_errors

Attributes = dict[str, str]
TextHandler = Callable[[str], None]
PEEK_BYTES = 1 << 16


class MalformedXMLError(Exception):
    """Raised by a handler. The parser adds the path and the line number."""


PARSE_ERRORS = (expat.ExpatError, MalformedXMLError, LookupError, ValueError)


def parse_xml(path: Path, start_handler: Callable[[str, Attributes], TextHandler | None]) -> str:
    """Call `start_handler` with each element's name and attributes. Return the checksum of `path`.

    If `start_handler` returns a function, that receives the text of the element, which must have
    no children. Registering the text and end handlers only for those elements halves the time.
    """
    parser = expat.ParserCreate()

    def handle_start_tag(name: str, attributes: Attributes) -> None:
        if (text_handler := start_handler(name, attributes)) is None:
            return
        text: list[str] = []

        def handle_end_tag(_: str) -> None:
            parser.CharacterDataHandler = parser.EndElementHandler = None
            text_handler("".join(text))

        parser.CharacterDataHandler, parser.EndElementHandler = text.append, handle_end_tag

    parser.StartElementHandler = handle_start_tag
    return _run_parser(parser, path)


def parse_trees(
    path: Path, record_tag_by_root: dict[str, str], record_handler: Callable[[Element], None]
) -> None:
    """Call `record_handler` with the complete element tree of each record in `path`.

    `record_tag_by_root` maps each allowed root tag to the tag of its records.
    """
    parser, builder = expat.ParserCreate(), TreeBuilder()
    roots: list[str] = []

    def handle_root_tag(name: str, attributes: Attributes) -> None:
        if name not in record_tag_by_root:
            expected_tags = " or ".join(f"<{tag}>" for tag in record_tag_by_root)
            raise MalformedXMLError(f"its root is <{name}>, not {expected_tags}")
        roots.append(name)
        parser.StartElementHandler = builder.start
        builder.start(name, attributes)

    def handle_end_tag(name: str) -> None:
        element = builder.end(name)
        if name == record_tag_by_root[roots[0]]:
            record_handler(element)
            element.clear()

    parser.StartElementHandler, parser.EndElementHandler = handle_root_tag, handle_end_tag
    parser.CharacterDataHandler = builder.data
    _run_parser(parser, path)


def peek_elements(path: Path) -> dict[str, Attributes]:
    """Return each tag's first attributes in the first 64 KB of `path`, up to any syntax error."""
    attributes_by_tag: dict[str, Attributes] = {}
    parser = expat.ParserCreate()
    parser.StartElementHandler, parser.EntityDeclHandler = (
        attributes_by_tag.setdefault,
        _reject_entity,
    )
    with translate_read_errors(path), open_compressed(path) as stream, suppress(*PARSE_ERRORS):
        parser.Parse(stream.read(PEEK_BYTES))
    return attributes_by_tag


def _reject_entity(name: str, *_: object) -> None:
    raise MalformedXMLError(f"it declares the entity `{name}`, and entities are not expanded")


def _run_parser(parser: expat.XMLParserType, path: Path) -> str:
    """Feed `path` to `parser`, and return the file's checksum."""
    parser.buffer_text, parser.EntityDeclHandler = True, _reject_entity
    digest = hashlib.sha256()
    try:
        for chunk in read_chunks(path):
            digest.update(chunk)
            parser.Parse(chunk)
        parser.Parse(b"", True)
    except PARSE_ERRORS as error:
        if isinstance(error, expat.ExpatError):
            cause = f"the XML is truncated or malformed ({expat.ErrorString(error.code)})"
        else:
            cause = f"the attribute {error} is missing" if type(error) is KeyError else str(error)
        raise PolysemyError(f"{path}, line {parser.CurrentLineNumber}: {cause}.") from error
    return digest.hexdigest()
