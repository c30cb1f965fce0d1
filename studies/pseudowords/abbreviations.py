"""Find abbreviations where a text defines them, by the method of Schwartz & Hearst 2003."""

import re
from collections.abc import Iterator
from pathlib import Path

import polars as pl

from polysemy.errors import PolysemyError
from polysemy.studies.shared.result import StudyResult
from polysemy.studies.shared.text_files import read_text

PARENTHESES_PATTERN = re.compile(r" \(((?:[^()]|\([^()]{0,100}\)){1,200})\)")
MAX_LOOKBEHIND = 300  # characters before the parenthesis that are searched for the long form


def find_definitions(text: str) -> Iterator[tuple[str, str, int]]:
    """Yield (short form, long form, end offset of the long form) for each definition in `text`."""
    for match in PARENTHESES_PATTERN.finditer(text):
        enclosed_text = re.split(r"[,;] ", match[1])[0].strip()
        preceding_text = re.split(
            r"[.,]\s|\n", text[max(0, match.start() - MAX_LOOKBEHIND) : match.start()]
        )[-1]
        if len(enclosed_text.split()) <= 2 and len(enclosed_text) <= len(preceding_text):
            short_form, candidate, end = enclosed_text, preceding_text, match.start()
        else:
            short_form, candidate = "".join(preceding_text.split()[-1:]), enclosed_text
            end = match.start(1) + len(enclosed_text)
            if not any(map(str.isupper, short_form)):
                continue
        if _is_valid_short_form(short_form) and (
            long_form := _match_long_form(short_form, candidate)
        ):
            yield short_form, long_form, end


def _is_valid_short_form(form: str) -> bool:
    return 2 <= len(form) <= 10 and form[0].isalnum() and any(map(str.isalpha, form))


def _match_long_form(short_form: str, candidate: str) -> str | None:
    """Return the suffix of `candidate` that `short_form` abbreviates, or None.

    Letters are matched from right to left, and the first must begin a word.
    """
    letters = [letter.lower() for letter in short_form if letter.isalnum()]
    text_index = len(candidate)
    for letter_index in reversed(range(len(letters))):
        text_index -= 1
        while text_index >= 0 and (
            candidate[text_index].lower() != letters[letter_index]
            or (letter_index == 0 and text_index > 0 and candidate[text_index - 1].isalnum())
        ):
            text_index -= 1
        if text_index < 0:
            return None
    long_form = candidate[candidate.rfind(" ", 0, text_index) + 1 :].strip()
    words = re.split(r"[\s-]+", long_form)
    is_too_long = len(words) > min(len(letters) + 5, len(letters) * 2)
    contains_short_form = f"{short_form} " in f"{long_form} "
    is_unbalanced = long_form.count("(") != long_form.count(")")
    return (
        None
        if is_too_long or contains_short_form or is_unbalanced or len(long_form) < len(short_form)
        else long_form
    )


def score_abbreviations(path: Path) -> StudyResult:
    """Return the precision and recall of `find_definitions` on the Ab3P-format corpus at `path`.

    Blank lines separate the records. Each has an id, text, then indented `short|long` lines.
    """
    rows = []
    lines = [line.rstrip() for line in read_text(path).split("\n") if not line.startswith("//")]
    for record in re.split(r"\n\s*\n", "\n".join(lines).strip()):
        record_id, *body = record.split("\n")
        gold_lines = [line for line in body if line.startswith(" ") and "|" in line]
        gold = {tuple(part.strip() for part in line.split("|")[:2]) for line in gold_lines}
        text = "\n".join(line for line in body if line not in gold_lines)
        predicted = {(short_form, long_form) for short_form, long_form, _ in find_definitions(text)}
        rows += [
            (record_id, *pair, pair in predicted, pair in gold) for pair in sorted(predicted | gold)
        ]
    if not any(in_gold for *_, in_gold in rows):
        raise PolysemyError(f"{path} has no indented `short|long` lines, as Ab3P's corpus does.")
    table = pl.DataFrame(rows, ["document_id", "short", "long", "found", "gold"], orient="row")
    true_positives = (pl.col("found") & pl.col("gold")).sum()
    summary = table.select(
        n_gold=pl.sum("gold"),
        n_found=pl.sum("found"),
        precision=true_positives / pl.sum("found").clip(1),
        recall=true_positives / pl.sum("gold"),
    )
    return StudyResult(summary, table)
