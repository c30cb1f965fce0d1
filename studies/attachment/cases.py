"""Read cases in the format of Ratnaparkhi's corpus: `[id] verb noun preposition object [V|N]`."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from polysemy.downloads.fetch import require_package
from polysemy.errors import PolysemyError
from polysemy.loaders.files import read_matching
from polysemy.studies.shared.text_files import read_text

ROLES = ("verb", "noun", "preposition", "object")
LABELS = ("V", "N")
LINE_FORMAT = "[id] verb noun preposition object [V|N]"


@dataclass(frozen=True)
class Case:
    words: tuple[str, ...]  # in the order of ROLES
    label: str | None = None


def read_cases(path: Path) -> list[Case]:
    """Return the cases in the file at `path`."""
    return parse_cases(read_text(path), str(path))


def load_ppattach(split: str) -> list[Case]:
    """Return the cases of NLTK's ppattach. `split` is `training`, `devset` or `test`."""
    source = require_package("ppattach")
    for name, text in read_matching(source, split).items():
        return parse_cases(text, name)
    raise PolysemyError(f"{source} has no file `{split}`. Delete it, and try again.")


def parse_cases(text: str, name: str) -> list[Case]:
    """Return one case per non-blank line of `text`. `name` identifies the file in errors."""
    lines = [line.split() for line in text.split("\n")]
    # Five fields that start with a number and end in V or N are ambiguous: either the id or the
    # label is missing. Such a line takes the offset of the file's other five-field lines.
    unambiguous_offsets = {
        valid_offsets[0]
        for fields in lines
        if len(fields) == 5 and len(valid_offsets := _find_word_offsets(fields)) == 1
    }
    cases = []
    for line_number, fields in enumerate(lines, 1):
        if not fields:
            continue
        offsets = _find_word_offsets(fields)
        if len(offsets) > 1:
            offsets = list(unambiguous_offsets)
        if len(offsets) != 1:
            line = " ".join(fields)
            excerpt = line if len(line) <= 80 else line[:80] + "…"
            raise PolysemyError(
                f"{name}, line {line_number}: expected `{LINE_FORMAT}`, found `{excerpt}`."
            )
        case_fields = fields[offsets[0] :]
        cases.append(
            Case(tuple(case_fields[:4]), case_fields[4].upper() if case_fields[4:] else None)
        )
    if not cases:
        raise PolysemyError(f"{name} has no cases. Expected one per line, as `{LINE_FORMAT}`.")
    return cases


def _find_word_offsets(fields: Sequence[str]) -> list[int]:
    """Return the valid offsets of the four words in `fields`: 1 after an id, else 0."""
    has_label = fields[-1].upper() in LABELS
    has_id = fields[0].isdecimal()
    validity = {4: [not (has_id or has_label)], 5: [has_label, has_id], 6: [False, has_label]}
    return [offset for offset, is_valid in enumerate(validity.get(len(fields), [])) if is_valid]


def build_prediction_frame(cases: Sequence[Case], predicted: Sequence[str]) -> pl.DataFrame:
    """Return the words of `cases`, with `predicted` as the last column."""
    columns = {name: [case.words[index] for case in cases] for index, name in enumerate(ROLES)}
    return pl.DataFrame(columns | {"predicted": list(predicted)})
