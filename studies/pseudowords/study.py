"""Generate the pseudowords, and test naive Bayes on each kind."""

from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from polysemy.database.sql import Connection
from polysemy.errors import Parameter, PolysemyError
from polysemy.experiments import discourse
from polysemy.progress import log_info
from polysemy.stats.bootstrap import bootstrap_mean
from polysemy.studies.pseudowords import corpora
from polysemy.studies.shared.result import StudyResult
from polysemy.studies.shared.sql_runner import SqlRunner

BATCH_SIZE = 25
CONDITIONS = ("pessimistic", "realistic", "optimistic", "abbreviations", "real")


def run_study(
    connection: Connection,
    mesh_path: Path | None,
    texts_path: Path | None,
    pseudoword_count: int,
    seed: int,
    *,
    include_rows: bool = True,
) -> StudyResult:
    """Return the accuracy per condition and window, and the tagged data set if `include_rows`.

    The data are the MeSH table at `mesh_path` and the abstracts at `texts_path`, or the database's
    corpus if both are None. `pseudoword_count` is per condition, and `seed` seeds the sampling.
    """
    runner = SqlRunner(connection, __file__)
    log_info("Generating pseudowords…")
    if mesh_path and texts_path:
        abstracts = corpora.read_texts(texts_path)
        runner.create_tables(
            mesh=corpora.read_mesh(mesh_path),
            texts=abstracts,
            definitions=corpora.extract_definitions(abstracts),
        )
        runner.execute_files("mesh")
    elif mesh_path or texts_path:
        raise PolysemyError(t"Pass both {Parameter('mesh')} and {Parameter('texts')}, or neither.")
    else:
        discourse.check_corpus(connection)
        runner.execute_files("semcor")
    runner.set_variables(seed=seed, pseudoword_count=pseudoword_count)
    runner.execute_files("generate")
    instances = connection.sql("from instances order by instance").pl()
    scores = _score_items(instances, runner.query_frame("contexts"))
    summary = _summarize_scores(scores)
    rows = runner.query_frame("data_set") if include_rows else pl.DataFrame()
    return StudyResult(summary, rows, _describe_outcome(summary))


def _score_items(instances: pl.DataFrame, contexts: pl.DataFrame) -> pl.DataFrame:
    """Return each item's accuracy for the majority baseline, and for naive Bayes per window."""
    windows = contexts.drop("instance", "feature")
    rows, columns = contexts["instance"].to_numpy() - 1, contexts["feature"].to_numpy()
    counts = np.zeros((len(instances), windows.width, int(columns.max(initial=0)) + 1), np.uint16)
    counts[rows, :, columns] = windows.to_numpy()
    item_key = ("condition", "item")
    test_items = instances.filter(~pl.col("is_training").all().over(item_key)).with_columns(
        item_index=pl.struct(item_key).rle_id(),
        is_first_label=pl.col("label") == pl.col("label").min().over(item_key),
    )
    if test_items.is_empty():
        raise PolysemyError("Too few texts: no item has both training and test instances.")
    log_info("Classifying…")
    batches = test_items.group_by(pl.col("item_index") // BATCH_SIZE, maintain_order=True)
    outcomes = pl.concat(_classify_batch(batch, counts, windows.columns) for _, batch in batches)
    return (
        outcomes.unpivot(index=item_key, variable_name="window")
        .group_by(*item_key, "window", maintain_order=True)
        .agg(n_test=pl.len(), accuracy=pl.mean("value"))
    )


def _classify_batch(
    batch: pl.DataFrame, counts: NDArray[np.uint16], windows: list[str]
) -> pl.DataFrame:
    """Return whether each system is correct on each test instance of `batch`.

    Naive Bayes models each class independently, so one fit serves many items of two classes each.
    """
    from sklearn.naive_bayes import MultinomialNB

    is_training, is_first_label = (
        batch["is_training"].to_numpy(),
        batch["is_first_label"].to_numpy(),
    )
    class_offsets = 2 * (batch["item_index"].to_numpy() % BATCH_SIZE)
    classes, test_offsets = (
        (class_offsets + is_first_label)[is_training],
        class_offsets[~is_training],
    )
    sizes, rows = np.bincount(classes), np.arange(len(test_offsets))
    predictions = {"baseline": sizes[test_offsets + 1] >= sizes[test_offsets]}
    features = counts[batch["instance"] - 1].swapaxes(0, 1).astype(float)
    for name, window in zip(windows, features, strict=True):
        model = MultinomialNB().fit(window[is_training], classes)
        log_joint = model.predict_joint_log_proba(window[~is_training])
        # Rounding error must not break a tie.
        predictions[name] = log_joint[rows, test_offsets + 1] - log_joint[rows, test_offsets] > 1e-9
    return batch.filter(~is_training).select(
        "condition",
        "item",
        **{
            name: predicted == is_first_label[~is_training]
            for name, predicted in predictions.items()
        },
    )


def _summarize_scores(scores: pl.DataFrame) -> pl.DataFrame:
    """Return macro-averages over items, with bootstrap intervals that resample the items."""
    groups = scores.partition_by("condition", "window", as_dict=True)
    order = sorted(groups, key=lambda key: CONDITIONS.index(key[0]))
    summary_rows = []
    for key in order:
        accuracies, test_count = groups[key]["accuracy"], groups[key]["n_test"].sum()
        interval = bootstrap_mean(accuracies)
        summary_rows.append((*key, len(accuracies), test_count, accuracies.mean(), *interval))
    columns = ["condition", "window", "n_items", "n_test", "accuracy", "low", "high"]
    return pl.DataFrame(summary_rows, columns, orient="row")


def _describe_outcome(summary: pl.DataFrame) -> list[str]:
    means = dict(
        summary.filter(pl.col("window") != "baseline")
        .group_by("condition")
        .agg(pl.mean("accuracy"))
        .rows()
    )
    remarks = []
    if {"optimistic", "realistic"} <= set(means):
        gap = 100 * (means["optimistic"] - means["realistic"])
        remarks.append(
            f"Over the four windows, random pseudowords are {abs(gap):.1f} points "
            f"{'easier' if gap > 0 else 'harder'} than realistic category-based ones."
        )
    conditions = [condition for condition in CONDITIONS[:3] if condition in means]
    if conditions and "real" in means:
        closest = min(conditions, key=lambda condition: abs(means[condition] - means["real"]))
        remarks.append(
            f"Closest to real nouns ({means['real']:.1%}): {closest} ({means[closest]:.1%})."
        )
    return remarks
