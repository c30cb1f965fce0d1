"""Attach a prepositional phrase to the verb or the noun, by retrieving similar sentences."""

from pathlib import Path

from polysemy.database.sql import Connection
from polysemy.formatting import format_count
from polysemy.progress import log_info
from polysemy.studies.attachment import retrieval
from polysemy.studies.attachment.cases import (
    Case,
    build_prediction_frame,
    load_ppattach,
    read_cases,
)
from polysemy.studies.attachment.explanation import format_explanation
from polysemy.studies.shared.result import StudyResult


def evaluate_systems(connection: Connection, test_path: Path | None, seed: int) -> StudyResult:
    """Return the predictions for the cases at `test_path`, and the accuracy on the labelled ones.

    If `test_path` is None, the cases are ppattach's test set. `seed` seeds the supervised baseline.
    """
    # Imported lazily: these import NumPy and SciPy, which would slow down `explain_case`.
    from polysemy.studies.attachment import accuracy, baselines

    cases = read_cases(test_path) if test_path else load_ppattach("test")
    runner = retrieval.build_index(connection, cases)
    log_info(f"Retrieving sentences for {format_count(len(cases), 'case')}…")
    predictions = retrieval.predict_attachments(runner, retrieval.DEFAULT)
    predicted = [row["predicted"] for row in predictions]
    rows = build_prediction_frame(cases, predicted)
    unlabelled_count = sum(case.label is None for case in cases)
    if unlabelled_count == len(cases):
        return StudyResult(rows, rows, ["The cases have no labels, so nothing is scored."])

    training = load_ppattach("training")
    labels_by_system = {
        "always_noun": ["N"] * len(cases),
        "by_preposition": baselines.predict_by_preposition(training, cases),
        "paper": [
            row["predicted"] for row in retrieval.predict_attachments(runner, retrieval.PAPER)
        ],
        "default": predicted,
        "supervised": baselines.predict_supervised(training, cases, seed),
    }
    remarks = [
        "low and high bound a 95% interval; no_of excludes the cases with “of”.",
        "Only by_preposition and supervised learn from labels, those of ppattach's training set.",
    ]
    if unlabelled_count:
        remarks.append(f"Not scored: {format_count(unlabelled_count, 'case')} with no label.")
    summary = accuracy.summarize_accuracy(
        cases, [row["is_of"] for row in predictions], labels_by_system
    )
    return StudyResult(summary, rows, remarks)


def explain_case(
    connection: Connection, verb: str, noun: str, preposition: str, object_: str
) -> tuple[str, StudyResult]:
    """Return the default method's prediction for one case, as an explanation and as a row.

    The case is `verb` `noun` `preposition` `object_`, as in `find house on fire`.
    """
    case = Case((verb, noun, preposition, object_))
    runner = retrieval.build_index(connection, [case])
    (prediction,) = retrieval.predict_attachments(runner, retrieval.DEFAULT)
    row = build_prediction_frame([case], [prediction["predicted"]])
    return format_explanation(runner, case, prediction), StudyResult(row, row)
