"""Build options: parsing, validation, and merging with those stored in the database."""

import json
import re
from dataclasses import asdict, dataclass, fields, replace
from pathlib import Path
from typing import Any

from polysemy.database.connection import ENGLISH
from polysemy.errors import Parameter, PolysemyError
from polysemy.formatting import format_list

WORDNETS = ("wordnet", "wordnet31", "english_wordnet", "wordnet2021", "wordnet2022")
ANCHOR_SETS = ("corelex", "supersenses")
CORPORA = ("semcor", "none")
DEFAULT_WEIGHTS = "default"
REPEATABLE_OPTIONS = ("corpus", "weights")
AUTO = "auto"
MAX_CUTOFF_DIGITS = 9


@dataclass(frozen=True)
class Options:
    """Each source is a built-in name or an absolute path. None means unspecified."""

    wordnet: str | None = None
    language: str | None = None
    anchors: str | None = None
    corpus: tuple[str, ...] | None = None
    cutoff: str | None = None
    weights: tuple[str, ...] | None = None

    @staticmethod
    def from_metadata(metadata: dict[str, str]) -> Options:
        """Return the options stored in `metadata`, with defaults for those that are missing."""
        values: dict[str, Any] = {field.name: metadata.get(field.name) for field in fields(Options)}
        for name in REPEATABLE_OPTIONS:
            values[name] = values[name] and tuple(json.loads(values[name]))
        return DEFAULTS.merge(Options(**values))

    def merge(self, overrides: Options) -> Options:
        """Return a copy in which the specified values of `overrides` take precedence."""
        return replace(self, **overrides._get_specified_values())

    def as_metadata(self) -> dict[str, str]:
        """Return the specified options as rows of `metadata`."""
        return {
            name: json.dumps(value) if name in REPEATABLE_OPTIONS else value
            for name, value in self._get_specified_values().items()
        }

    def list_paths(self) -> list[tuple[str, Path]]:
        """Return (option name, path) for each source that is a path."""
        items = [("wordnet", self.wordnet), ("language", self.language), ("anchors", self.anchors)]
        items += [("corpus", value) for value in self.corpus or ()]
        items += [("weights", value) for value in self.weights or ()]
        return [(name, Path(value)) for name, value in items if value and Path(value).is_absolute()]

    def _get_specified_values(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if value is not None}


DEFAULTS = Options("wordnet", ENGLISH, "corelex", None, AUTO)


def parse_options(
    wordnet: str | None = None,
    language: str | None = None,
    anchors: str | None = None,
    corpus: list[str] | None = None,
    cutoff: str | None = None,
    weights: list[str] | None = None,
) -> Options:
    """Return the validated options. Paths are made absolute, so that later builds find them."""
    cutoff = None if cutoff is None else _parse_cutoff(cutoff)
    language = None if language is None else _parse_language(language)
    corpora = (_parse_source("corpus", value, CORPORA) for value in corpus or ())
    return Options(
        None if wordnet is None else _parse_source("wordnet", wordnet, WORDNETS),
        language,
        None if anchors is None else _parse_source("anchors", anchors, ANCHOR_SETS),
        tuple(dict.fromkeys(corpora)) or None,
        cutoff,
        tuple(_parse_source("weights", value, (DEFAULT_WEIGHTS,)) for value in weights or ())
        or None,
    )


def list_source_files(paths: list[Path]) -> list[Path]:
    """Return `paths`, their descendants, and the key files that accompany all-words XML files."""
    key_files = [
        file for path in paths for file in path.parent.glob(path.name.split(".")[0] + "*.key*")
    ]
    return sorted(file for path in [*paths, *key_files] for file in (path, *path.rglob("*")))


def check_paths_exist(options: Options) -> None:
    """Raise an error if a source in `options` was moved or deleted after the last build."""
    for name, path in options.list_paths():
        if not path.exists():
            raise PolysemyError(
                t"This database was built from {path}, which no longer exists. "
                t"Restore it, or pass {Parameter(name)}."
            )


def _parse_cutoff(value: str) -> str:
    value = value.strip().lower()
    if value != AUTO and not (value.isdecimal() and len(value) <= MAX_CUTOFF_DIGITS):
        raise PolysemyError(
            t"{Parameter('cutoff')} must be a non-negative integer or `auto`, not `{value}`."
        )
    return value


def _parse_language(value: str) -> str:
    if not re.fullmatch(r"[A-Za-z_]+", value):
        return _parse_source("language", value, (ENGLISH,))
    return ENGLISH if value.lower() in ("en", "english") else value.lower()


def _parse_source(option_name: str, value: str, builtin_names: tuple[str, ...]) -> str:
    """Return `value` as one of `builtin_names`, or as the absolute path of an existing file."""
    if value.lower() in builtin_names:
        return value.lower()
    path = Path(value).expanduser()
    if not value or not path.exists():
        raise PolysemyError(
            t"There is no file `{value}`. {Parameter(option_name)} must be a path or one of: "
            t"{format_list(builtin_names)}."
        )
    return str(path.resolve())
