"""The unified all-words format (Raganato, Camacho-Collados & Navigli 2017): XML and a key file."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import polars as pl

from polysemy.database.sql import Connection
from polysemy.errors import PolysemyError
from polysemy.formatting import format_list
from polysemy.loaders import markup
from polysemy.loaders.files import Source, compute_checksum, read_chunks, translate_read_errors

TOKEN_SCHEMA: dict[str, Any] = {
    "document_id": pl.String,
    "position": pl.Int32,
    "sentence": pl.Int32,
    "form": pl.String,
    "tag": pl.String,
    "lemma": pl.String,
    "instance_id": pl.String,
    "sense_keys": pl.List(pl.String),
}


def list_data_files(path: Path) -> list[Path]:
    """Return `path`, or the data files in that directory. ALL is omitted: it repeats the others."""
    if not path.is_dir():
        return [path]
    files = sorted([*path.rglob("*.data.xml"), *path.rglob("*.data.xml.gz")])
    if not files:
        raise PolysemyError(f"{path} contains no *.data.xml files and no SemCor tag files.")
    return [file for file in files if get_dataset_name(file) != "ALL"] or files


def get_dataset_name(path: Path) -> str:
    """Return the file name of `path` without `.data.xml` and `.gz`."""
    return path.name.removesuffix(".gz").removesuffix(".xml").removesuffix(".data")


def read_dataset(path: Path, name: str, *, needs_keys: bool = True) -> tuple[pl.DataFrame, str]:
    """Return the tokens of the dataset at `path`, with their gold keys, and its checksum.

    `name` prefixes the document ids. With `needs_keys`, a missing key file is an error.
    """
    key_file, keys = _read_keys(path, needs_keys)
    collector = _TokenCollector(name, keys)
    checksum = compute_checksum([markup.parse_xml(path, collector.handle_start_tag), repr(keys)])
    if not collector.tokens:
        raise PolysemyError(f"{path} has no <wf> or <instance> in a <text>: it is not a corpus.")
    if unknown_ids := sorted(keys.keys() - collector.instance_ids):
        raise PolysemyError(
            f"{key_file} tags {format_list(unknown_ids, 3)}, which {path.name} lacks."
        )
    return pl.DataFrame(collector.tokens, TOKEN_SCHEMA, orient="row"), checksum


def assign_dataset_names(files: list[Path]) -> Iterator[tuple[str, Path]]:
    """Yield (name, path) for each of `files`. The names are unique, and so are the document ids."""
    used_names = set()
    for path in files:
        name = get_dataset_name(path)
        while name in used_names:
            name = f"{path.parent.name}_{name}"
        used_names.add(name)
        yield name, path


def stage_dataset(connection: Connection, path: Path, name: str) -> Source:
    """Add the dataset at `path` to the corpus staging tables as `name`, and return its source."""
    tokens, checksum = read_dataset(path, name)
    if not tokens["sense_keys"].count():
        raise PolysemyError(f"{path} has no sense tag: its key file is empty.")
    connection.register("dataset_tokens", tokens)
    connection.execute(
        "insert into staged_tokens select document_id, position, sentence, form, "
        "tag is distinct from '.', tag, spelled(lemma), false, "
        "array_to_string(sense_keys, chr(9)) from dataset_tokens"
    )
    connection.execute(
        "insert into staged_documents select document_id, $1, true, "
        "count_if(tag is distinct from '.') from dataset_tokens group by all order by all",
        [name],
    )
    return Source("corpus", name, None, checksum)


def normalize_sense_key(key: str) -> str:
    """Return `key` with WordNet's %5 for a satellite adjective, where some corpora write %3."""
    return re.sub(r"%3(:\d+:\d+:[^:]+:\d+)$", r"%5\1", key)


def _read_keys(path: Path, is_required: bool) -> tuple[Path, dict[str, list[str]]]:
    stem = get_dataset_name(path)
    if ".key" in path.suffixes:
        raise PolysemyError(f"{path} is a key file. Pass the corresponding .data.xml file.")
    suffixes = (".gold.key.txt", ".gold.key.txt.gz", ".key.txt", ".key")
    file = next(filter(Path.exists, (path.with_name(stem + suffix) for suffix in suffixes)), None)
    if file is None and not is_required:
        return path, {}
    if file is None:
        raise PolysemyError(
            f"{path} needs its key file in the same directory: {stem}{suffixes[0]}."
        )
    with translate_read_errors(file):
        lines = b"".join(read_chunks(file)).decode("utf-8-sig").splitlines()
    keys: dict[str, list[str]] = {}
    for line_number, line in enumerate(lines, 1):
        if fields := line.split():
            if len(fields) < 2 or not all("%" in key for key in fields[1:]):
                raise PolysemyError(f"{file}, line {line_number}: expected an id, then sense keys.")
            tags = [*keys.get(fields[0], []), *map(normalize_sense_key, map(str.lower, fields[1:]))]
            keys[fields[0]] = list(dict.fromkeys(tags))
    return file, keys


class _TokenCollector:
    """Collects one row of TOKEN_SCHEMA per <wf> or <instance>."""

    def __init__(self, name: str, keys: dict[str, list[str]]) -> None:
        self.tokens: list[tuple[Any, ...]] = []
        self.instance_ids: set[str] = set()
        self._dataset_name, self._keys = name, keys
        self._document_ids: set[str] = set()
        self._document_id = ""
        self._position = self._sentence = 0
        self._token_attributes: markup.Attributes = {}

    def handle_start_tag(
        self, name: str, attributes: markup.Attributes
    ) -> Callable[[str], None] | None:
        if name == "text":
            self._document_id = f"{self._dataset_name}.{attributes['id']}"
            if self._document_id in self._document_ids:
                raise markup.MalformedXMLError(f"duplicate text id {attributes['id']}")
            self._document_ids.add(self._document_id)
            self._position = self._sentence = 0
        elif name == "sentence":
            self._sentence += 1
        elif name in ("wf", "instance") and self._document_id:
            self._token_attributes = attributes
            if name == "instance":
                self.instance_ids.add(attributes["id"])
            return self._add_token
        return None

    def _add_token(self, text: str) -> None:
        self._position += 1
        tag, lemma, instance_id = map(self._token_attributes.get, ("pos", "lemma", "id"))
        location = (self._document_id, self._position, self._sentence)
        form = "_".join(text.split())
        self.tokens.append(
            (*location, form, tag, lemma, instance_id, self._keys.get(instance_id or ""))
        )
