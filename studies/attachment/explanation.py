"""Explain the prediction for one case, with the retrieved sentences and senses."""

import re
from collections.abc import Iterator

from polysemy.database.sql import Row
from polysemy.formatting import wrap_text
from polysemy.studies.attachment.cases import ROLES, Case
from polysemy.studies.shared.sql_runner import SqlRunner


def format_explanation(runner: SqlRunner, case: Case, prediction: Row) -> str:
    """Return the explanation of `prediction`, the default method's row for `case`.

    `runner` must have indexed only this case.
    """
    words = dict(zip(ROLES, case.words, strict=True))
    heads = ("verb", "noun") if prediction["predicted"] == "V" else ("noun", "verb")
    runner.set_variables(predicted_head=heads[0])
    runner.execute_files("ranked_phrases")
    sentences = runner.query_rows("sentences")
    senses = {row["role"]: row for row in runner.query_rows("best_senses")}
    lines = [
        f"“{words['preposition']} {words['object']}” attaches to the {heads[0]}, "
        f"“{words[heads[0]]}” ({prediction['predicted']}).",
        _format_reason(prediction, has_sentences=bool(sentences)),
    ]
    for head in heads:
        lines += ["", f"Sentences for the {head}, “{words[head]} … {words['preposition']}”:"]
        lines += [_format_sentence(row) for row in sentences if row["head"] == head] or ["  none"]
    return "\n".join([*lines, "", "Senses that they favour:", *_format_senses(words, senses)])


def _format_reason(prediction: Row, *, has_sentences: bool) -> str:
    if prediction["is_of"]:
        return "A phrase with “of” goes with the noun, by rule."
    score = (
        f"Score {prediction['score']:+.2f}, where above 0 is the verb: "
        f"preposition {prediction['by_preposition']:+.2f}, object {prediction['by_object']:+.2f}, "
        f"structure {prediction['by_structure']:+.2f}, bias {prediction['bias']:+.2f}."
    )
    return score if has_sentences else f"{score}\nNo sentence matches, so this is a guess."


def _format_sentence(row: Row) -> str:
    text = row["words"].replace("_", " ").replace("`` ", "“").replace(" ''", "”")
    text = re.sub(r" ([,.;:?!)]|'s|n't)(?= |$|”)", r"\1", text).replace("( ", "(")
    return wrap_text(text, f"  {row['document_id']}:{row['sentence']}  ")


def _format_senses(words: dict[str, str], senses: dict[str, Row]) -> Iterator[str]:
    for role in ("verb", "noun", "object"):
        sense = senses.get(role)
        description = f"{sense['sense_key']}  {sense['definition'] or ''}" if sense else "none"
        yield wrap_text(description, f"  {words[role]}: ")
