"""Assign each input text to a group, for `tag(by=...)`: by a column, a field or a subdirectory."""

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import polars as pl

from polysemy.errors import Parameter, PolysemyError
from polysemy.formatting import format_count, format_list
from polysemy.loaders.texts import Text, get_display_name, replace_surrogates
from polysemy.progress import log_warning
from polysemy.tabular.grid import normalize_heading
from polysemy.tabular.read import Sheet

BY_DIRECTORY, BY_DATASET = "directory", "set"
MAX_GROUPS = 1_000


class TextGroups:
    """Records the group of each text while the input is read. `by` is as in `tag`."""

    def __init__(self, by: str) -> None:
        self._by = by
        self._group_by_text: dict[str, str] = {}
        self._groups: set[str] = set()
        self._ungrouped_texts: list[str] = []

    def get_groups(self, text_names: pl.Series) -> pl.Series:
        """Return the group of each of `text_names`, or null if it has none."""
        groups = {name: self._group_by_text.get(name) for name in text_names.unique()}
        return text_names.replace_strict(groups, return_dtype=pl.String)

    def record_rows(self, sheet: Sheet) -> None:
        """Record the rows of a table. Each is a text, named by its 1-based index."""
        for number, value in enumerate(sheet.frame[sheet.require_column(self._by)].to_list(), 1):
            self._record(str(number), value)

    def record_datasets(self, tokens: pl.DataFrame) -> None:
        """Record the documents of an annotated corpus, whose `tokens` have a `set`."""
        if self._by != BY_DATASET:
            raise PolysemyError(
                t"All-words XML can be grouped only by file: pass {Parameter('by', BY_DATASET)}."
            )
        for name, dataset in tokens["document_id", "set"].unique(maintain_order=True).iter_rows():
            self._record(name, dataset)

    def record_texts(self, texts: Iterable[Text], paths: Sequence[Path]) -> Iterator[Text]:
        """Yield `texts`, which are read from `paths`, and record each one first."""
        root = self._find_root(paths) if self._by == BY_DIRECTORY else None
        for text in texts:
            self._record(
                text.name, _get_subdirectory(text, root) if root else self._get_field(text)
            )
            yield text

    def record_files(self, files: Iterable[Path], paths: Sequence[Path]) -> None:
        """Record the `files` of `paths`, which have no fields, without reading them."""
        list(self.record_texts((Text(get_display_name(file), ()) for file in files), paths))

    def warn_of_ungrouped_texts(self) -> None:
        """Warn of the texts that have no group, and so are not counted."""
        if names := self._ungrouped_texts:
            log_warning(
                t"Did not count {format_count(len(names), 'text')} with no value for "
                t"{Parameter('by', self._by)}: {format_list(names, 3)}."
            )

    def _record(self, text_name: str, value: object) -> None:
        if isinstance(value, list | dict):
            raise PolysemyError(
                t"{Parameter('by', self._by)} needs one value per text, but text {text_name} has "
                t"a {type(value).__name__}."
            )
        if not (group := _format_group(value)):
            self._ungrouped_texts.append(text_name)
            return
        self._group_by_text[text_name] = group
        self._groups.add(group)
        if len(self._groups) > MAX_GROUPS:
            raise PolysemyError(
                t"{Parameter('by', self._by)} has more than {MAX_GROUPS:,} values, and each would "
                t"be a source. Use a coarser one, such as a decade instead of a date."
            )

    def _find_root(self, paths: Sequence[Path]) -> Path:
        """Return the deepest directory that contains all `paths`. It must have subdirectories."""
        if paths:
            root = Path(os.path.commonpath([*map(os.path.abspath, paths)]))
            if root.is_dir() and any(child.is_dir() for child in root.iterdir()):
                return root
        raise PolysemyError(
            t"{Parameter('by', BY_DIRECTORY)} needs a directory with subdirectories, or several "
            t"directories."
        )

    def _get_field(self, text: Text) -> object:
        """A missing field is an error until one text has had it, since it is then a typo."""
        for key, value in text.fields.items():
            if normalize_heading(key) == normalize_heading(self._by):
                return value
        if self._groups or self._ungrouped_texts:
            return None
        if text.fields:
            raise PolysemyError(
                t"{text.name} has no field for {Parameter('by', self._by)}. "
                t"It has {format_list(text.fields, 40)}."
            )
        raise PolysemyError(
            t"{Parameter('by', self._by)} needs a table or JSON lines, but text {text.name} is "
            t"neither. For one source per subdirectory, pass {Parameter('by', BY_DIRECTORY)}."
        )


def _get_subdirectory(text: Text, root: Path) -> str | None:
    """Return the child of `root` that contains `text`, whose name starts with its file's path."""
    path = Path(os.path.abspath(text.name))
    parts = path.relative_to(root).parts if path.is_relative_to(root) else ()
    return parts[0] if len(parts) > 1 else None


def _format_group(value: object) -> str:
    """Return `value` as part of a source's name, or an empty string if it is missing."""
    if value is None or value != value:
        return ""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return " ".join(replace_surrogates(str(value)).split())
