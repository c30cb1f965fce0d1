"""WN-LMF XML, the Global WordNet Association's format, plain or compressed."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import polars as pl

from polysemy.database.connection import ENGLISH
from polysemy.database.sql import Connection
from polysemy.errors import PolysemyError
from polysemy.loaders import markup
from polysemy.loaders.files import Source
from polysemy.loaders.staging import run_load_script
from polysemy.progress import log_warning


def _build_string_schema(*names: str) -> dict[str, Any]:
    return dict.fromkeys(names, pl.String)


EXAMPLE_TERMINATOR = "\x1f"  # not a valid XML character
SCHEMAS = {
    "synsets": _build_string_schema(
        "id", "part_of_speech", "lexname", "first_member", "definition", "examples"
    )
    | _build_string_schema("ili"),
    "senses": _build_string_schema(
        "id", "synset", "identifier", "entry", "written_form", "part_of_speech"
    )
    | {"sense_index": pl.Int64, "index_in_entry": pl.Int64, "n": pl.Int64, "tag_count": pl.Int64},
    "relations": _build_string_schema("source", "lmf_name", "target"),
    "forms": _build_string_schema("form", "written_form", "part_of_speech"),
}


def detect_language(path: Path) -> str:
    """Return the language code of the first lexicon in `path`, without parsing the whole file."""
    declared_language = markup.peek_elements(path).get("Lexicon", {}).get("language")
    code = re.split("[-_]", declared_language or ENGLISH)[0].lower()
    return ENGLISH if code == "en" else code


def stage_wordnet(connection: Connection, path: Path) -> Source:
    """Fill the wordnet staging tables from the first lexicon in `path`, and return its source."""
    collector = _RowCollector()
    checksum = markup.parse_xml(path, collector.handle_start_tag)
    if not collector.lexicons:
        raise PolysemyError(
            f"{path} has no <Lexicon>, so it is not a complete WN-LMF wordnet. "
            "An extension of another wordnet has no hierarchy of its own."
        )
    lexicon = collector.lexicons[0]
    name = lexicon.get("label", path.name)
    if len(collector.lexicons) > 1:
        log_warning(
            f"{path} contains {len(collector.lexicons)} lexicons. Only the first is read: {name}."
        )
    for table, schema in SCHEMAS.items():
        columns = zip(*getattr(collector, table), strict=True)
        frame = pl.DataFrame([list(column) for column in columns] or None, schema, orient="col")
        connection.register(f"lmf_{table}", frame)
    run_load_script(connection, "lmf", path)
    credits = (lexicon.get(key) for key in ("license", "citation"))
    return Source("wordnet", name, lexicon.get("version"), checksum, *credits)


class _RowCollector:
    """Collects one row per synset, sense, relation and inflected form."""

    def __init__(self) -> None:
        self.lexicons: list[markup.Attributes] = []
        self.synsets: list[list[Any]] = []
        self.senses: list[list[Any]] = []
        self.relations: list[tuple[str, str, str]] = []
        self.forms: list[tuple[str, str, str]] = []
        self._in_first_lexicon = self._in_synset = False
        self._entry_id = self._source_id = self._written_form = self._pos = ""
        self._entry_sense_count = 0
        self._pos_by_synset: dict[str, str] = {}

    def handle_start_tag(
        self, name: str, attributes: markup.Attributes
    ) -> Callable[[str], None] | None:
        if name == "Lexicon":
            self.lexicons.append(attributes)
            self._in_first_lexicon = len(self.lexicons) == 1
        elif name == "LexiconExtension" or not self._in_first_lexicon:
            self._in_first_lexicon = False
        elif name in ("SynsetRelation", "SenseRelation"):
            self.relations.append((self._source_id, attributes["relType"], attributes["target"]))
        elif name == "Sense":
            self._source_id, synset = attributes["id"], attributes["synset"]
            self._entry_sense_count += 1
            sense_number = _parse_integer(attributes["n"], "number") if "n" in attributes else None
            entry_fields = (
                attributes.get("dc:identifier"),
                self._entry_id,
                self._written_form,
                self._pos,
            )
            self.senses.append(
                [
                    self._source_id,
                    synset,
                    *entry_fields,
                    len(self.senses),
                    self._entry_sense_count,
                    sense_number,
                    None,
                ]
            )
            self._pos_by_synset[synset] = self._pos
        elif name == "LexicalEntry":
            self._entry_id, self._in_synset, self._entry_sense_count = attributes["id"], False, 0
        elif name == "Lemma":
            self._written_form, self._pos = attributes["writtenForm"], attributes["partOfSpeech"]
        elif name == "Form":
            self.forms.append((attributes["writtenForm"], self._written_form, self._pos))
        elif name == "Synset":
            self._source_id, self._in_synset = attributes["id"], True
            pos = attributes.get("partOfSpeech") or self._pos_by_synset.get(self._source_id, "u")
            lexname = attributes.get("lexfile") or attributes.get("dc:subject")
            first_member = attributes.get("members", "").partition(" ")[0]
            ili = attributes.get("ili")
            self.synsets.append([self._source_id, pos, lexname, first_member, None, "", ili])
        elif name == "Definition" and self._in_synset and self.synsets[-1][4] is None:
            return self._set_definition
        elif name == "Example" and self._in_synset:
            return self._add_example
        elif name == "Count" and self.senses:
            return self._add_count
        return None

    def _set_definition(self, text: str) -> None:
        self.synsets[-1][4] = text.strip()

    def _add_example(self, text: str) -> None:
        self.synsets[-1][5] += text.strip() + EXAMPLE_TERMINATOR

    def _add_count(self, text: str) -> None:
        """Sum the counts, since a sense may have one for each of several corpora."""
        self.senses[-1][-1] = (self.senses[-1][-1] or 0) + _parse_integer(text, "count")


def _parse_integer(text: str, field_name: str) -> int:
    if not re.fullmatch(r"\s*[0-9]{1,9}\s*", text):
        raise markup.MalformedXMLError(f"`{text[:20]}` is not a valid sense {field_name}")
    return int(text)
