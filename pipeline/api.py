"""The public function `polysemy.build`."""

import os
from collections.abc import Iterable

import polars as pl

from polysemy.database.connection import resolve_database_path
from polysemy.database.sql import Connection
from polysemy.errors import Parameter, PolysemyError, translate_system_errors
from polysemy.pipeline.build import build_database
from polysemy.pipeline.options import parse_options

NameOrPath = str | os.PathLike[str]


def build(
    db: NameOrPath | Connection | None = None,
    *,
    wordnet: NameOrPath | None = None,
    language: NameOrPath | None = None,
    anchors: NameOrPath | None = None,
    corpus: NameOrPath | Iterable[NameOrPath] | None = None,
    cutoff: int | str | None = None,
    weights: NameOrPath | Iterable[NameOrPath] | None = None,
    reset: bool = False,
) -> pl.DataFrame:
    """Build or rebuild the database at `db`, keeping your tables, edits and stored options.

    `wordnet`, `language`, `anchors` and `corpus` each take a built-in name or a path. `cutoff` is
    the number of bins that count as polysemous, or "auto". `weights` are files from `polysemy fit`
    or `fit-trees`, or "default". An option that is None keeps its stored value. `reset` discards
    your edits to the settings and the anchors. Missing data is downloaded.

    Returns the summary, with one row for each `part` of the database.

    >>> polysemy.build("supersenses.duckdb", anchors="supersenses", corpus="none")
    """
    requested = parse_options(
        wordnet=_to_optional_string(wordnet),
        language=_to_optional_string(language),
        anchors=_to_optional_string(anchors),
        corpus=_to_strings(corpus),
        weights=_to_strings(weights),
        cutoff=_to_optional_string(cutoff),
    )
    if isinstance(db, Connection):
        raise PolysemyError(
            t"`build` replaces the database file. Close the connection, and pass a path as "
            t"{Parameter('db')}."
        )
    with translate_system_errors():
        summary = build_database(resolve_database_path(db), requested, reset=reset)
    return pl.DataFrame({"part": [*summary], "summary": [*summary.values()]})


def _to_strings(values: NameOrPath | Iterable[NameOrPath] | None) -> list[str]:
    return [*map(str, [values] if isinstance(values, str | os.PathLike) else values or [])]


def _to_optional_string(value: object) -> str | None:
    return None if value is None else str(value)
