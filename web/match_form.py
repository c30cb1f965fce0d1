"""Translate the stimuli form to the arguments of `match`, and those to the equivalent command."""

import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import polars as pl

from polysemy.database.sql import Row, quote_identifier
from polysemy.errors import Parameter, PolysemyError
from polysemy.stimuli.design import EXCLUSION_LABELS, ITEMS_PARAMETER, N_PARAMETER, PRESETS
from polysemy.stimuli.match import read_input_table
from polysemy.stimuli.pool import MAX_FACTOR_LEVELS
from polysemy.stimuli.primes import FREQUENCY_HEADING_PATTERN
from polysemy.tabular.numbers import parse_numbers
from polysemy.tabular.read import Layout
from polysemy.web.forms import Form

# The measures that the form offers besides the table's columns.
COMPUTED_COLUMNS = {
    "length": "letters",
    "old20": "distance to the 20 most similar spellings",
    "coltheart_n": "words that differ in one letter",
    "n_senses_all_pos": "number of senses",
    "noun_share": "share of uses as a noun",
    "dominance": "share of the most frequent meaning",
}
COLUMN_DESIGN, NO_DESIGN = "column", "none"
LIMIT_COUNT = 3
PREVIEW_ROW_COUNT = 4
DEFAULT_GROUP_SIZE = 24
FLAGS = {parameter.name: parameter.flag for parameter in (N_PARAMETER, ITEMS_PARAMETER)}


@dataclass(frozen=True)
class TableColumns:
    """What the form needs to know of an uploaded table."""

    names: list[str]
    numeric: list[str]
    categorical: list[str]
    word_column: str
    row_count: int
    preview: list[Row]

    @property
    def computed(self) -> dict[str, str]:
        """The COMPUTED_COLUMNS that no column of the table shadows."""
        lowercase_names = {name.lower() for name in self.names}
        return {
            name: text for name, text in COMPUTED_COLUMNS.items() if name not in lowercase_names
        }

    @property
    def measurable(self) -> list[str]:
        return [*self.numeric, *self.computed]

    @property
    def selectable(self) -> list[str]:
        return [*self.numeric, *self.categorical, *self.computed]

    def get_selector(self, name: str) -> str:
        """Return `name`, or its 1-based number if `match` would split or misread the name."""
        is_plain = "," not in name and ":" not in name and not name.isdecimal()
        return name if is_plain and name.lower() not in PRESETS else str(self.names.index(name) + 1)


def read_columns(path: Path, join: Path | None, column: str | None, layout: Layout) -> TableColumns:
    """Read the table as `match` does, and classify its columns."""
    table = read_input_table(path, join, column, layout)
    sheet = table.sheet
    if table.words is None:
        raise PolysemyError(
            t"Which column of {sheet.name} contains the words? Pass {Parameter('column')} with one "
            t"of: {sheet.format_column_names()}."
        )
    columns = [values for values in parse_numbers(sheet) if values.name != table.words.name]
    return TableColumns(
        names=sheet.frame.columns,
        numeric=[values.name for values in columns if values.dtype.is_numeric()],
        categorical=[
            values.name
            for values in columns
            if values.dtype in (pl.String, pl.Boolean, pl.Categorical)
            and 1 < values.drop_nulls().n_unique() <= 4 * MAX_FACTOR_LEVELS
        ],
        word_column=table.words.name,
        row_count=len(sheet.frame),
        preview=sheet.frame.head(PREVIEW_ROW_COUNT).to_dicts(),
    )


def set_defaults(form: Form, columns: TableColumns) -> None:
    """Fill in a design that compares homonyms with controls of equal frequency and length."""
    frequencies = [name for name in columns.numeric if FREQUENCY_HEADING_PATTERN.search(name)]
    # Frequency is skewed, so a logarithm of it matches better.
    frequencies.sort(key=lambda name: not re.search("zipf|lo?g", name, re.IGNORECASE))
    lengths = [name for name in columns.measurable if name.lower() == "length"]
    form.values.update(group=next(iter(PRESETS)), n=str(DEFAULT_GROUP_SIZE))
    form.values.setlist("on", [*frequencies[:1], *lengths])


def parse_arguments(form: Form, columns: TableColumns) -> dict[str, Any]:
    """Return the design's keyword arguments for `match`, and record the errors in `form`."""
    items = [word.strip() for word in re.split("[,\n]", form.get_text("items")) if word.strip()]
    arguments = {
        "group": [*_parse_factors(form, columns)],
        "on": [*_parse_covariates(form, columns)],
        "n": form.get_integer("n", minimum=1),
        "where": " and ".join(_parse_limits(form, columns)) or None,
        # `match` may take a string for a path, but never a series.
        "items": pl.Series("word", items) if items else None,
        "lists": form.get_integer("lists", minimum=2),
        "seed": form.get_integer("seed", minimum=0) or 0,
        "keep": [kind for kind in EXCLUSION_LABELS if kind in form.values.getlist("keep")],
        "pos": form.get_pos(),
        "accept_poor": bool(form.get_text("accept_poor")),
    }
    if not (arguments["group"] or items or arguments["lists"] or form.errors):
        form.errors["group"] = (
            t"Without groups, fill in {Parameter('lists')} or {Parameter('items')}."
        )
    return arguments


def _parse_factors(form: Form, columns: TableColumns) -> Iterator[str]:
    design = form.get_choice("group", [*PRESETS, COLUMN_DESIGN, NO_DESIGN])
    if design in PRESETS:
        has_thresholds = bool(PRESETS[design].thresholds)
        yield design + (_parse_thresholds(form, "preset") if has_thresholds else "")
    if name := form.get_choice("factor", columns.selectable):
        yield columns.get_selector(name) + _parse_thresholds(form, "factor")
    elif design == COLUMN_DESIGN:
        form.errors.setdefault("factor", "Choose the column that defines the groups.")


def _parse_thresholds(form: Form, prefix: str) -> str:
    """Return `:LOW:HIGH` for the fields with `prefix`, or an empty string if both are blank."""
    fields = f"{prefix}-low", f"{prefix}-high"
    low, high = map(form.get_number, fields)
    if low is not None and high is not None:
        if low < high:
            return f":{low:.15g}:{high:.15g}"
        form.errors[fields[1]] = "This must be above the low threshold."
    elif low is not None or high is not None:
        form.errors.setdefault(fields[high is None], "Enter both thresholds, or neither.")
    return ""


def _parse_covariates(form: Form, columns: TableColumns) -> Iterator[str]:
    names = [
        name for name in dict.fromkeys(form.values.getlist("on")) if name in columns.selectable
    ]
    if not names:
        form.errors["on"] = "Tick at least one column on which the groups should be alike."
    for name in names:
        field = f"within-{columns.selectable.index(name)}"
        tolerance = 0 if name in columns.categorical else form.get_number(field)
        if tolerance is not None and tolerance < 0:
            form.errors[field] = "This cannot be negative."
        yield columns.get_selector(name) + ("" if tolerance is None else f":{tolerance:.15g}")


def _parse_limits(form: Form, columns: TableColumns) -> Iterator[str]:
    """Yield SQL conditions. Each has only a quoted name from `columns`, and a parsed number."""
    for index in range(LIMIT_COUNT):
        name = form.get_choice(f"limit-{index}", columns.measurable)
        low, high = form.get_number(f"min-{index}"), form.get_number(f"max-{index}")
        if low is not None and high is not None and low > high:
            form.errors[f"max-{index}"] = "This must not be below the minimum."
        for operator, bound in ((">=", low), ("<=", high)):
            if bound is not None and name:
                yield f"{quote_identifier(name)} {operator} {bound:.15g}"
            elif bound is not None:
                form.errors.setdefault(f"limit-{index}", "Choose the column to limit.")


def format_command(table: Path, arguments: dict[str, Any], db: Path) -> str:
    """Return the shell command for `match(table, **arguments)`, with uploads as bare file names."""
    words = ["polysemy", "match", _format_file_name(table)]
    for name, value in (arguments | {"db": str(db.absolute()), "output": "picks.xlsx"}).items():
        parameter = Parameter(name, flag=FLAGS.get(name))
        if isinstance(value, bool):
            if value or name != "accept_poor":
                words.append(replace(parameter, value=value).format_flag())
        elif isinstance(value, Path):
            words += parameter.format_flag(), _format_file_name(value)
        elif isinstance(value, list | pl.Series):
            words += [parameter.format_flag(), ",".join(value)] if len(value) else []
        elif value:
            words += parameter.format_flag(), str(value)
    return shlex.join(words)


def _format_file_name(path: Path) -> str:
    return f"./{path.name}" if path.name.startswith(("-", "~")) else path.name
