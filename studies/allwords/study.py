"""Predict the basic type of each noun token, with and without pooling within a document."""

from pathlib import Path

import polars as pl

from polysemy.database.sql import Connection, Row
from polysemy.errors import PolysemyError
from polysemy.experiments import discourse, regress
from polysemy.loaders import allwords
from polysemy.progress import log_info
from polysemy.stats.bootstrap import bootstrap_mean
from polysemy.stats.mixed import FitError
from polysemy.studies.shared.result import StudyResult
from polysemy.studies.shared.sql_runner import SqlRunner
from polysemy.tagger.batches import load_tagger
from polysemy.tagger.corpus_tagging import read_corpus_tokens, tag_corpus

SYSTEMS = ("first_sense", "by_token", "always_pooled", "pooled_by_prior")


def run_study(connection: Connection, test_path: Path | None, seed: int) -> StudyResult:
    """Return each system's accuracy, and its prediction for each test token.

    `test_path` is an all-words file or directory. If it is None, the test set is the held-out part
    of the corpus. `seed` seeds the bootstrap.
    """
    runner = SqlRunner(connection, __file__)
    discourse.check_corpus(connection)
    runner.set_variables(hold_out=test_path is None)
    runner.create_tables(corpus_tokens=read_corpus_tokens(connection))
    runner.execute_files("corpus_texts")
    if test_path:
        datasets = allwords.assign_dataset_names(allwords.list_data_files(test_path))
        frames = [allwords.read_dataset(path, dataset)[0] for dataset, path in datasets]
        runner.create_tables(test_tokens=pl.concat(frames))
        runner.execute_files("test_texts")
    runner.execute_files("candidates")
    priors = _predict_priors(runner)
    runner.create_tables(priors=priors, scores=_predict_senses(runner))
    rows = runner.query_frame("predict")
    summary = pl.DataFrame(_summarize_accuracy(rows, seed))
    remarks = [
        _describe_outcome(summary),
        "WordNet's sense order comes from SemCor, which favours first_sense there.",
    ]
    return StudyResult(summary, rows.with_columns(pl.col("gold").list.join(" ")), remarks)


def _predict_priors(runner: SqlRunner) -> pl.DataFrame:
    """Return P(one type) per noun and test document, from a fit on the training documents only."""
    log_info("Fitting the mixed model…")
    connection = runner.connection
    training_documents = connection.sql(
        "select distinct document_id from words where not is_test"
    ).pl()
    sample = (
        regress.load_samples(connection)
        .filter(sample="all_ambiguous")
        .join(training_documents, "document_id", "semi", maintain_order="left")
    )
    runner.create_tables(training_sample=sample)
    predictors = runner.query_frame("predictors")
    if predictors.is_empty():
        raise PolysemyError("The test texts have no tagged noun with two types or more.")
    try:
        probability = regress.fit_sample(sample).predict_probability(predictors)
    except FitError as error:
        raise PolysemyError(f"The mixed model cannot be fitted on this corpus: {error}.") from error
    return predictors.select("lemma", "document_id", p_one_type=probability)


def _predict_senses(runner: SqlRunner) -> pl.DataFrame:
    tagged = tag_corpus(load_tagger(runner.connection), runner.query_frame("tagger_input"))
    instances = tagged.rows.select("instance", "document_id", "position")
    return instances.join(tagged.candidates.select("instance", "sense_key", "p"), "instance")


def _summarize_accuracy(rows: pl.DataFrame, seed: int) -> list[Row]:
    """Compare each system with all earlier ones. The bootstrap resamples (noun, document) pairs."""
    is_correct = rows.with_columns(
        pl.col("gold").list.contains(pl.col(system)).alias(system) for system in SYSTEMS
    )
    ambiguous = is_correct.filter(pl.col("n_types") > 1)
    groups = ambiguous.group_by("document_id", "lemma", maintain_order=True).agg(
        pl.len(), *(pl.col(system).cast(pl.Int64).sum() for system in SYSTEMS)
    )
    summary_rows = []
    for system in SYSTEMS:
        scores: Row = {
            "system": system,
            "n_tokens": len(ambiguous),
            "accuracy": ambiguous[system].mean(),
        }
        scores["all_nouns"] = is_correct[system].mean()
        for baseline in SYSTEMS[: SYSTEMS.index(system)]:
            gain = groups[system] - groups[baseline]
            low, high = bootstrap_mean(gain, groups["len"], seed)
            summary_rows.append(
                scores
                | {
                    "against": baseline,
                    "gain": gain.sum() / len(ambiguous),
                    "low": low,
                    "high": high,
                }
            )
        if system == SYSTEMS[0]:
            summary_rows.append(scores | dict.fromkeys(("against", "gain", "low", "high")))
    return summary_rows


def _describe_outcome(summary: pl.DataFrame) -> str:
    def describe_comparison(baseline: str) -> str:
        row = summary.filter(system="pooled_by_prior", against=baseline).row(0, named=True)
        return "better" if row["low"] > 0 else "worse" if row["high"] < 0 else "not reliably better"

    return (
        f"Pooling by the prior is {describe_comparison('by_token')} than deciding token by token, "
        f"and {describe_comparison('always_pooled')} than always pooling."
    )
