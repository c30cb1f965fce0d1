"""Distinguish title rows, the header and the first data row, or report an ambiguity."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

from polysemy.tabular.grid import MISSING_VALUES, normalize_heading

NUMBER = re.compile(r"[-+−]?[\d.,]*\d([eE][-+]?\d+)?%?")
MAX_TITLE_ROWS = 30
MAX_CONDITIONS = 4
UNAMBIGUOUS_HEADINGS = {"word", "words", "lemma", "sense_key", "basic_type"}
# These name a column of words, but are too common as stimuli to count in a one-column list.
ROLE_HEADINGS = ("target", "prime", "cue", "term", "token", "spelling")
CONDITION = re.compile("(non|pseudo)?word|noun|verb|adjective|adverb|target|prime|filler", re.I)
# Word headings that also occur as labels of conditions.
LABEL_HEADING = re.compile(
    rf"(word|lemma|noun|item)s?|stim(ulus|uli)?|word_?form|{'|'.join(ROLE_HEADINGS)}"
)
# Usual headings of the other columns.
METADATA_HEADING = re.compile(
    "(cond(ition)?|group|class|type|kind|category|label|list|set|block|id|pos|language|note|"
    "comment|sentence|text|context|definition|gloss|meaning|subject|participant|response)s?"
)
PLAIN_WORD = re.compile(r"[^\W\d_]+([-' ’][^\W\d_]+)*")


@dataclass(frozen=True)
class HeaderDetector:
    """Classifies the first non-empty `rows` of a file, stripped. `lines` are their line indexes."""

    rows: Sequence[Sequence[str]]
    lines: Sequence[int]
    headings: Collection[str]  # cells that identify a header row
    values: Collection[str]  # cells that identify a data row

    def find_first_row(self) -> int:
        """Return the index of the table's first row: the likeliest header, if there is one.

        The search ends at the first row that resembles the table's body.
        """
        rows = range(min(len(self.rows), MAX_TITLE_ROWS))
        last = next((row for row in rows if not self._differs_from_body(row)), rows[-1])
        if headers := [row for row in range(last + 1) if self.is_header(row)]:
            best = max(headers, key=self._score_header)
            return best + 1 if self._is_group_header(best) else best
        return next((row for row in rows if not self._is_comment(row)), rows[-1])

    def is_header(self, row: int) -> bool | None:
        """Return whether `row` is a header, or None if the evidence is balanced or absent."""
        if min(self._width, self._count_cells(row)) == 1:
            # R gives no heading to the row numbers beside a vector.
            is_vector = (
                self._width == 2 and not self.rows[row][0] and self.is_numeric_column(row, 0)
            )
            return bool(self._find_known_headings(row)) or is_vector
        is_data = any(self._is_value(row, column) for column in range(len(self.rows[row])))
        has_known_heading = bool(self._find_known_headings(row))
        evidence_count = has_known_heading + bool(self._count_numeric_headings(row))
        return None if evidence_count == is_data else evidence_count > is_data

    def may_be_labelled_data(self, row: int, named_columns: Collection[str]) -> bool:
        """Return whether a header such as `bank,item` may be a stimulus followed by its label.

        `named_columns` are the headings that the user named, which prove that it is a header.
        """
        cells = [*map(normalize_heading, self.rows[row])]
        known_headings = self._find_known_headings(row)
        if (
            not known_headings
            or self._count_numeric_headings(row)
            or not all(map(LABEL_HEADING.fullmatch, known_headings))
        ):
            return False
        if any(cell in named_columns or METADATA_HEADING.fullmatch(cell) for cell in cells):
            return False
        stimulus_indexes = [
            index
            for index, cell in enumerate(self.rows[row])
            if cells[index] not in known_headings
            and PLAIN_WORD.fullmatch(cell)
            and self._compute_distinct_ratio(row, index) > 0.5
        ]
        if not stimulus_indexes:
            return False
        stimulus_ratio = self._compute_distinct_ratio(row, stimulus_indexes[0])

        def may_be_label(index: int) -> bool:
            ratio = self._compute_distinct_ratio(row, index)
            is_unambiguous = cells[index] in UNAMBIGUOUS_HEADINGS
            if index < stimulus_indexes[0]:
                has_few_values = len({*self._get_values_below(row, index)}) <= MAX_CONDITIONS
                return not is_unambiguous and has_few_values and ratio <= 0.5
            return not is_unambiguous or ratio < stimulus_ratio

        return all(
            may_be_label(index) for index, cell in enumerate(cells) if cell in known_headings
        )

    def _compute_distinct_ratio(self, row: int, column: int) -> float:
        """Return distinct values / values, for the cells of `column` below `row`."""
        values = self._get_values_below(row, column)
        return len({*values}) / max(len(values), 1)

    def get_headings(self, row: int) -> list[str]:
        """Return the headings in `row`. A group row above it completes missing or repeated ones."""
        cells, names, group = list(self.rows[row]), [], ""
        if not (row and self._is_group_header(row - 1) and self.is_header(row - 1)):
            return cells
        for above, name in zip(self.rows[row - 1], cells, strict=True):
            group = above or group
            is_repeated = name and group and cells.count(name) > 1
            names.append(f"{group}_{name}" if is_repeated else name or above)
        return names

    def is_numeric_column(self, row: int, column: int) -> bool:
        """Return whether at least half the values of `column` below `row` are numbers."""
        cells = [
            cell
            for cell in self._get_values_below(row, column)
            if cell.lower() not in MISSING_VALUES
        ]
        return 0 < len(cells) <= 2 * sum(bool(NUMBER.fullmatch(cell)) for cell in cells)

    def _score_header(self, row: int) -> tuple[bool, ...]:
        known_headings = self._find_known_headings(row)
        is_wide = 2 * self._count_cells(row) > self._width
        return (
            is_wide,
            bool(known_headings & UNAMBIGUOUS_HEADINGS),
            bool(known_headings),
            not self._is_followed_by_blank(row),
        )

    def _is_group_header(self, row: int) -> bool:
        """Return whether `row` has empty or repeated headings and a second header row follows."""
        if (
            self._count_cells(row) == 1
            or row + 1 == len(self.rows)
            or self._is_followed_by_blank(row)
        ):
            return False
        cells, below = self.rows[row], self.rows[row + 1]
        occupied_cells = [cell for cell, lower in zip(cells, below, strict=True) if cell or lower]
        has_groups = (
            not all(occupied_cells)
            or len(set(occupied_cells)) < len(occupied_cells)
            or cells == below
        )
        is_headings = (
            self._find_known_headings(row + 1) & UNAMBIGUOUS_HEADINGS
            or self._count_numeric_headings(row + 1) > 1
        )
        return has_groups and bool(is_headings and self.is_header(row + 1))

    def _differs_from_body(self, row: int) -> bool:
        is_narrow = 2 * self._count_cells(row) <= self._width
        is_prose = self._width == 1 and len(" ".join(self.rows[row]).split()) > 3
        has_text = is_prose or self._count_numeric_headings(row) > 0
        return is_narrow or has_text or self._is_followed_by_blank(row) or self._is_comment(row)

    def _is_comment(self, row: int) -> bool:
        first = next(filter(None, self.rows[row]))
        is_sentence = len(first.split()) > 3 and self._is_followed_by_blank(row)
        return is_sentence or first.startswith(("#", "sep=")) or first.endswith(":")

    def _is_followed_by_blank(self, row: int) -> bool:
        """Return whether more blank lines follow `row` than the minimum between rows."""
        gaps = [lower - upper for upper, lower in zip(self.lines, self.lines[1:], strict=False)]
        return row < len(gaps) and gaps[row] > min(gaps)

    def _find_known_headings(self, row: int) -> set[str]:
        known_headings = {*self.headings, *(ROLE_HEADINGS if self._width > 1 else ())}
        cells = enumerate(map(normalize_heading, self.rows[row]))
        return {
            cell
            for column, cell in cells
            if cell in known_headings and not self._is_value(row, column)
        }

    def _is_value(self, row: int, column: int) -> bool:
        """Return whether the cell is data: a number above numbers, or a condition label.

        A condition label is one of a few recurring values, such as `word` and `nonword`.
        """
        cell, below = self.rows[row][column], self._get_values_below(row, column)
        if cell and (self.is_numeric_column(row, column) or len(self.rows) == 1):
            return bool(NUMBER.fullmatch(cell)) or cell.lower() in MISSING_VALUES
        recurs = cell in below and len(set(below)) < min(len(below), MAX_CONDITIONS + 1)
        is_condition = bool(below) and all(map(CONDITION.fullmatch, [cell, *below]))
        return (self._width > 1 and (recurs or is_condition)) or cell.lower() in self.values

    def _count_numeric_headings(self, row: int) -> int:
        filled = (column for column, cell in enumerate(self.rows[row]) if cell)
        return sum(
            self.is_numeric_column(row, column) and not self._is_value(row, column)
            for column in filled
        )

    def _count_cells(self, row: int) -> int:
        return sum(map(bool, self.rows[row]))

    @cached_property
    def _width(self) -> int:
        """The median number of non-empty cells per row."""
        return sorted(map(self._count_cells, range(len(self.rows))))[len(self.rows) // 2]

    def _get_values_below(self, row: int, column: int) -> list[str]:
        later_rows = (cells for cells in self.rows[row + 1 :] if cells != self.rows[row])
        return [cells[column] for cells in later_rows if cells[column]]
