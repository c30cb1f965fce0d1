"""The candidate rows of an input table, and the counts of excluded rows by reason."""

import re
from collections import defaultdict
from collections.abc import Iterable
from copy import copy
from pathlib import Path

import duckdb
import polars as pl

from polysemy.database.connection import connect_in_memory
from polysemy.database.opened_files import track_opened_files
from polysemy.database.sql import quote_literal
from polysemy.errors import Parameter, PolysemyError
from polysemy.formatting import format_count, format_list
from polysemy.lexicon.session import Session
from polysemy.progress import log_info, log_warning
from polysemy.stimuli.design import (
    EXCLUSION_LABELS,
    ITEMS_PARAMETER,
    Covariate,
    Factor,
    extract_identifiers,
    quote_column,
)
from polysemy.stimuli.word_measures import COMPUTABLE_COLUMNS, WordMeasures, normalize_words
from polysemy.tabular.grid import NOT_AVAILABLE
from polysemy.tabular.numbers import parse_numbers
from polysemy.tabular.read import Sheet
from polysemy.tabular.words import is_text_column, normalize_labels

MAX_FACTOR_LEVELS = 8
ITEM_GROUP = "item"  # the group of the words in `items`
# These are values of `MatchResult.left_out`, and so the same in Python and on the command line.
WHERE_REASON = "that fail --where"
MISSING_REASON = "with a missing value"
DUPLICATE_REASON = "whose word is a repeat"
COMPUTABLE_HINT = f"polysemy can add {format_list(COMPUTABLE_COLUMNS, 40)}."


class CandidatePool:
    """The rows of `sheet` that have passed the filters so far. No filter removes an item.

    `frame` has the table's columns, with numbers parsed, and the `computed_columns`.
    `state` is aligned with `frame`, and has each candidate's `row` in the table and its `group`.
    """

    def __init__(
        self,
        sheet: Sheet,
        joined_sheets: list[Sheet],
        measures: WordMeasures | None,
        item_rows: pl.Series,
    ) -> None:
        """`sheet` includes the columns of `joined_sheets`, whose rows are aligned with it."""
        self.sheet, self.joined_sheets, self._measures = sheet, joined_sheets, measures
        self.frame = parse_numbers(sheet)
        row = pl.int_range(len(sheet.frame), dtype=pl.Int64)
        self.state = pl.select(
            row=row, group=pl.lit(""), is_item=row.is_in(item_rows.implode()), meets_where=True
        )
        self.computed_columns: list[str] = []
        self.exclusion_counts: dict[str, int] = {}
        self.opened_files: set[Path] = set()  # the files that `where` read

    @property
    def measures(self) -> WordMeasures:
        if self._measures is None:
            raise PolysemyError(
                t"Cannot identify the column of words in {self.sheet.name}. "
                t"Pass {Parameter('column')} with one of: {self.sheet.format_column_names()}."
            )
        return self._measures

    @property
    def has_database(self) -> bool:
        """Whether words can be looked up. A table with all required columns needs no database."""
        return self._measures is not None and self._measures.session.exists

    @property
    def has_items(self) -> bool:
        return self.state["is_item"].any()

    def copy_with_session(self, session: Session) -> CandidatePool:
        """Return a shallow copy whose measures query `session`. It must not be filtered."""
        pool = copy(self)
        pool._measures = self._measures and self._measures.copy_with_session(session)
        return pool

    def has_column(self, name: str) -> bool:
        return name in self.computed_columns or bool(self.sheet.find_column([name]))

    def filter_rows(self, is_kept: pl.Series, reason: str | None = None) -> None:
        """Keep the items and the rows where `is_kept` is true. Count the others under `reason`."""
        is_kept = is_kept.fill_null(False) | self.state["is_item"]
        if reason:
            previous_count = self.exclusion_counts.get(reason, 0)
            self.exclusion_counts[reason] = previous_count + int((~is_kept).sum())
        self.frame, self.state = self.frame.filter(is_kept), self.state.filter(is_kept)

    def apply_where(self, condition: str) -> None:
        """Keep the rows that meet the SQL `condition`."""
        self._compute_missing_columns(extract_identifiers(condition))
        try:
            meets_where = self._evaluate_sql(f"({condition})::boolean").fill_null(False)
        except duckdb.Error as error:
            raise PolysemyError(
                t"Invalid {Parameter('where', condition)}: {str(error).splitlines()[0]}\n"
                t"Put a column name with a period or a space in double quotes, and a string in "
                t"single quotes. The columns are {self.sheet.format_column_names()}. "
                t"{COMPUTABLE_HINT}"
            ) from error
        self.state = self.state.with_columns(meets_where=meets_where)
        self.filter_rows(meets_where, WHERE_REASON)

    def select_item_rows(self, covariates: list[Covariate]) -> None:
        """Keep one row per item: prefer one that meets `where`, is complete, and has a group."""
        items = self.state.filter("is_item")
        words = normalize_words(self.measures.words.gather(items["row"]))
        if not words.is_duplicated().any():
            return
        values = self.get_values(
            [covariate for covariate in covariates if self.has_column(covariate.name)]
        )
        value_rows = values.filter(self.state["is_item"]).rows() if values.width else None
        rows_by_word = defaultdict(list)
        for index, item in enumerate(items.iter_rows(named=True)):
            item_values = value_rows[index] if value_rows else ()
            priority = item["meets_where"], None not in item_values, item["group"] is not None
            rows_by_word[words[index]].append((priority, item["row"], (item["group"], item_values)))
        selected_rows = []
        for word, word_rows in rows_by_word.items():
            top_priority = max(priority for priority, _, _ in word_rows)
            ties = {row: key for priority, row, key in word_rows if priority == top_priority}
            selected_rows.append(min(ties))
            if len({*ties.values()}) > 1:
                lines = self.sheet.line_numbers.gather([*ties])
                log_warning(
                    t"`{word}` of {ITEMS_PARAMETER} has different values in rows "
                    t"{format_list(lines)}. Using row {lines[0]}; select another with "
                    t"{Parameter('where')}."
                )
        is_selected = self.state["row"].is_in(selected_rows)
        is_kept = is_selected | ~self.state["is_item"]
        self.state = self.state.with_columns(is_item=is_selected)
        self.filter_rows(is_kept)

    def assign_groups(self, factors: list[Factor]) -> list[str]:
        """Assign each row to a cell of the crossed `factors`, and return all the cells' labels."""
        row_levels = [self._compute_levels(factor) for factor in factors]
        cells = pl.DataFrame({"group": [""]})
        for factor, labels in zip(factors, row_levels, strict=True):
            levels = pl.Series(
                "label", [*(factor.conditions or labels.drop_nulls().unique())], pl.String
            )
            cells = cells.join(levels.to_frame(), how="cross").select(
                group=pl.concat_str("group", "label", separator=" × ").str.strip_prefix(" × ")
            )
        self.state = self.state.with_columns(group=pl.concat_str(row_levels, separator=" × "))
        self.filter_rows(self.state["group"].is_not_null())
        return sorted(cells["group"])

    def exclude_kinds(self, kinds: Iterable[str]) -> None:
        """Exclude the words of `kinds`. Each is counted under the first kind that applies."""
        flags = self.measures.query_exclusion_flags(self.state["row"])
        is_remaining = ~self.state["is_item"]
        descriptions = []
        for kind in kinds:
            singular, plural = EXCLUSION_LABELS[kind]
            self.exclusion_counts[plural] = int((is_remaining & flags[kind]).sum())
            descriptions.append(format_count(self.exclusion_counts[plural], singular, plural))
            is_remaining &= ~flags[kind]
        log_info(
            t"Excluded {format_list(descriptions)}. To keep a kind, name it in {Parameter('keep')}."
        )
        self.filter_rows(is_remaining)

    def exclude_missing_values(self, covariates: list[Covariate]) -> None:
        """Exclude the rows that have a null in any of `covariates`."""
        self._compute_missing_columns(covariate.name for covariate in covariates)
        for covariate in covariates:
            has_value = self.get_values([covariate]).to_series().is_not_null()
            self._filter_and_warn(has_value, f"{MISSING_REASON} in {covariate.name}")

    def exclude_duplicates(self, table_words: pl.Series) -> None:
        """Keep only the first row of each word. `table_words` has the word of each table row."""
        words = normalize_words(table_words.gather(self.state["row"]))
        item_words = words.filter(self.state["is_item"]).implode()
        is_first = words.is_first_distinct() & ~words.is_in(item_words)
        self._filter_and_warn(is_first | words.is_null(), DUPLICATE_REASON)

    def get_values(self, covariates: list[Covariate]) -> pl.DataFrame:
        """Return the columns of `covariates` as floats. Categorical ones are label-encoded."""
        return pl.DataFrame(
            self._get_labels(covariate.name).rank("dense").cast(float)
            if self.is_categorical(covariate)
            else self._get_numbers(covariate.name)
            for covariate in covariates
        )

    def is_categorical(self, covariate: Covariate) -> bool:
        """Return whether `covariate` is a text column that must be equal within a set."""
        return covariate.tolerance == 0 and self._get_column(covariate.name).dtype.is_(pl.String)

    def _compute_missing_columns(self, names: Iterable[str]) -> None:
        for name in names:
            if name in COMPUTABLE_COLUMNS and not self.has_column(name):
                self._add_measure(name, name)

    def _add_measure(self, measure: str, column: str) -> None:
        values = self.measures.compute_column(measure, self.state["row"])
        self.frame = self.frame.with_columns(values.alias(column))
        self.computed_columns.append(column)

    def _filter_and_warn(self, is_kept: pl.Series, reason: str) -> None:
        initial_count = len(self.frame)
        self.filter_rows(is_kept, reason)
        if excluded_count := initial_count - len(self.frame):
            log_warning(f"Excluded {format_count(excluded_count, 'row')} {reason}.")

    def _compute_levels(self, factor: Factor) -> pl.Series:
        """Return each row's level of `factor`, or null if it has none."""
        if factor.conditions is None:
            return self._get_column_levels(factor.name)
        conditions = factor.conditions
        if factor.is_preset:
            conditions = {
                label: re.sub(r"\w+", lambda token: self._resolve_measure(token[0]), condition)
                for label, condition in conditions.items()
            }
        else:
            self._compute_missing_columns([factor.name])
            self.frame = self.frame.with_columns(self._get_numbers(factor.name))
        log_info("; ".join(f"{label}: {sql}" for label, sql in conditions.items()) + ".")
        cases = (f"when {sql} then {quote_literal(label)}" for label, sql in conditions.items())
        return self._evaluate_sql(f"case {' '.join(cases)} end")

    def _get_column_levels(self, name: str) -> pl.Series:
        self._compute_missing_columns([name.lower()])
        labels = self._get_labels(name)
        if labels.drop_nulls().n_unique() <= MAX_FACTOR_LEVELS:
            return labels
        message = t"`{name}` has more than {MAX_FACTOR_LEVELS} values to group by."
        if self._get_column(name).dtype.is_numeric():
            message += t" Split it in two with {Parameter('group', f'{name}:LOW:HIGH')}."
        raise PolysemyError(message)

    def _resolve_measure(self, name: str) -> str:
        """Return the SQL identifier of polysemy's measure `name`, and compute it if necessary.

        An input column of the same name may be unrelated: `dominance` is also an emotion rating.
        Any other token is returned unchanged.
        """
        if name not in COMPUTABLE_COLUMNS:
            return name
        is_scored = name.startswith("p_") or self.sheet.find_column(["n_senses_all_pos"])
        column = self.sheet.find_column([f"polysemy_{name}", *([name] if is_scored else [])])
        if column is None:
            column = f"polysemy_{name}" if self.sheet.find_column([name]) else name
            if column not in self.computed_columns:
                self._add_measure(name, column)
        elif name.startswith("p_") or not self.frame[column].count():
            self.frame = self.frame.with_columns(self._get_numbers(column))
        return quote_column(column)

    def _evaluate_sql(self, expression: str) -> pl.Series:
        with connect_in_memory() as connection, track_opened_files(connection) as opened_files:
            result: pl.DataFrame = connection.from_arrow(self.frame).project(expression).pl()
        self.opened_files |= opened_files
        if len(result) != len(self.frame):
            raise PolysemyError(
                t"{Parameter('where')} must yield one value per row, but yields {len(result):,} "
                t"for {format_count(len(self.frame), 'row')}."
            )
        return result.to_series()

    def _get_column(self, name: str) -> pl.Series:
        if name.lower() in self.computed_columns:
            return self.frame[name.lower()]
        try:
            return self.frame[self.sheet.require_column(name)]
        except PolysemyError as error:
            raise PolysemyError(t"{error} {COMPUTABLE_HINT}") from None

    def _get_source(self, column: str) -> Sheet:
        return next((sheet for sheet in self.joined_sheets if column in sheet.frame), self.sheet)

    def _get_labels(self, name: str) -> pl.Series:
        return normalize_labels(self._get_column(name)).replace(NOT_AVAILABLE, None)

    def _get_numbers(self, name: str) -> pl.Series:
        """Return the column `name` as floats, with null for NaN and infinity."""
        values = self._get_column(name)
        if not (values.dtype.is_numeric() or values.dtype == pl.Boolean or not values.count()):
            source = self._get_source(values.name)
            raise PolysemyError(
                t"`{values.name}` of {source.name} is not a column of numbers"
                t"{self._describe_invalid_number(name)}. "
                t"To match on equal labels, pass {Parameter('on', f'{values.name}:0')}."
            )
        numbers = values.cast(pl.Float64)
        return numbers.set(~numbers.is_finite().fill_null(True), None)

    def _describe_invalid_number(self, name: str) -> str:
        """Return a message suffix with the first non-numeric cell of the column `name`, if any."""
        values, labels = self._get_column(name), self._get_labels(name)
        texts = values.cast(pl.String) if is_text_column(values) else labels
        numbers = texts.str.strip_chars().str.replace(",", ".").cast(float, strict=False)
        invalid_indexes = (~numbers.is_finite().fill_null(False) & (labels != "")).arg_true()
        if invalid_indexes.is_empty():
            return ""
        index = invalid_indexes[0]
        line = self._get_source(values.name).line_numbers[self.state["row"][index]]
        return f": row {line} has `{str(values[index]).strip()}`"
