"""Decide which arguments of `tag` are paths and which are texts."""

import os
import re
from collections.abc import Iterable
from numbers import Integral
from os.path import exists, expanduser, isdir, isfile
from pathlib import Path

from polysemy.errors import Message, Parameter, PolysemyError
from polysemy.loaders import texts
from polysemy.tabular.inputs import Table, as_words
from polysemy.tagger.concordance import MAX_CONTEXT_WORDS

FILE_EXTENSION = re.compile(r"\S\.[a-z][a-z0-9]{1,7}\Z", re.IGNORECASE)
SENTENCE_END = re.compile(r"""[.!?…]["'”’)\s]*\Z""")
MAX_DISPLAYED_CHARACTERS = 200


def parse_cli_arguments(arguments: list[str], *, is_text: bool, store: bool) -> list[str | Path]:
    """Return either texts or existing paths. No arguments means standard input."""
    if not arguments:
        return [texts.STANDARD_INPUT]
    if is_text or not (store or any(map(_is_cli_path, arguments))):
        is_unquoted_sentence = not any(map(_has_space, arguments))
        return [
            *map(
                texts.replace_surrogates,
                [" ".join(arguments)] if is_unquoted_sentence else arguments,
            )
        ]
    hint = t" To tag it as text, add {Parameter('is_text', True, flag='--text')}."
    return [_require_path(argument, hint) for argument in arguments]


def parse_python_argument(text: Table, *, store: bool) -> list[str | Path]:
    """Return the texts and existing paths in `text`, in order. `text` is not a data frame."""
    if isinstance(text, str) and _is_python_path(text, store=store):
        return [_require_path(text, " To tag it as text, pass it in a list.")]
    is_collection = isinstance(text, Iterable) and not isinstance(text, str | bytes | dict)
    if not (is_collection or isinstance(text, str | os.PathLike)):
        raise PolysemyError(
            f"`text` must be a string, list, path, or polars or pandas frame, "
            f"not {type(text).__name__}."
        )
    items = [*text] if is_collection else [text]
    values = as_words([None if isinstance(item, os.PathLike) else item for item in items])
    _reject_file_names([value for value in values if value])
    return [
        _require_path(os.fsdecode(item)) if isinstance(item, os.PathLike) else value or ""
        for item, value in zip(items, values, strict=True)
    ]


def check_counts(top: int | None, context: int | None, split: int | None = None) -> None:
    _check_count("top", top)
    _check_count("context", context, MAX_CONTEXT_WORDS)
    _check_count("split", split)


def _check_count(name: str, value: int | None, maximum: int | None = None) -> None:
    """Raise an error unless the parameter `name` is None or an integer from 1 to `maximum`."""
    if value is not None and not (isinstance(value, Integral) and 1 <= value <= (maximum or value)):
        valid_range = f"from 1 to {maximum:,}" if maximum else "of at least 1"
        raise PolysemyError(t"{Parameter(name)} must be an integer {valid_range}, not {value!r}.")


def _is_cli_path(argument: str) -> bool:
    return not _has_space(argument) or exists(expanduser(argument)) or _has_path_syntax(argument)


def _is_python_path(string: str, *, store: bool) -> bool:
    """With `store`, a mistyped directory name must not replace the counts."""
    is_prose = "\n" in string or (_has_space(string) and bool(SENTENCE_END.search(string)))
    return _has_path_syntax(string) or (store and not is_prose)


def _has_space(string: str) -> bool:
    return any(map(str.isspace, string))


def _has_path_syntax(string: str) -> bool:
    """Return whether one line ends in a file extension or starts with an existing directory."""
    first_component, separator, _ = string.partition("/")
    starts_with_directory = bool(separator) and isdir(expanduser(first_component + separator))
    return "\n" not in string and (starts_with_directory or bool(FILE_EXTENSION.search(string)))


def _require_path(name: str, hint: Message = "") -> Path:
    if name != str(texts.STANDARD_INPUT) and not exists(expanduser(name)):
        displayed_name = name[:MAX_DISPLAYED_CHARACTERS]
        raise PolysemyError(t"There is no file `{displayed_name}`, nor such a directory.{hint}")
    return Path(expanduser(name))


def _reject_file_names(strings: list[str]) -> None:
    """Raise if `strings` is a file listing, such as the result of `glob.glob`."""
    if not all(FILE_EXTENSION.search(name) or exists(expanduser(name)) for name in strings):
        return
    for name in strings:
        if FILE_EXTENSION.search(name) and isfile(expanduser(name)):
            raise PolysemyError(
                f"Strings in a list are tagged as texts, but `{name}` is the name of a file. "
                "To tag the files, pass pathlib.Path objects: [Path(name) for name in names]."
            )
