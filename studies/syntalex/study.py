"""Train and score the systems, on a test file or by cross-validation."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import polars as pl

from polysemy.database.sql import Connection
from polysemy.downloads.fetch import require_package
from polysemy.errors import Parameter, PolysemyError
from polysemy.formatting import format_count, format_list
from polysemy.loaders.files import read_matching
from polysemy.stats.bootstrap import bootstrap_mean
from polysemy.studies.shared.parallel import run_tasks
from polysemy.studies.shared.parsing import parse_sentences
from polysemy.studies.shared.result import StudyResult
from polysemy.studies.shared.sql_runner import SqlRunner
from polysemy.studies.shared.text_files import read_text
from polysemy.studies.syntalex import senseval, systems
from polysemy.studies.syntalex.embeddings import embed_instances
from polysemy.studies.syntalex.senseval import Instance, strip_pos_suffix

FOLD_COUNT = 5
BIGRAM_WINDOW = 3
MAX_SERIAL_INSTANCES = 1_000  # larger training sets use worker processes


@dataclass(frozen=True)
class InputFiles:
    train: Path | None = None
    test: Path | None = None
    key: Path | None = None
    sensemap: Path | None = None


def run_study(
    connection: Connection, files: InputFiles, system: str | None, seed: int
) -> StudyResult:
    """Return the scores of `system`, or of all systems if it is None, and their predictions.

    Without a test set in `files`, the training set is cross-validated. `seed` seeds the folds and
    the classifiers.
    """
    if system not in (None, *systems.SYSTEMS):
        raise PolysemyError(
            f"There is no system `{system}`. Choose from {format_list(systems.SYSTEMS)}."
        )
    train, test = _read_instances(files)
    top_senses = senseval.read_sense_map(files.sensemap) if files.sensemap else {}
    runner = SqlRunner(connection, __file__)
    features = extract_features(runner, train + test)
    system_names = [system] if system else list(systems.SYSTEMS)
    if "best" in system_names:
        features = pl.concat([features, systems.compute_latent_topics(features, len(train), seed)])
    predictions = predict_senses(features, train, test, system_names, seed)
    runner.create_tables(
        predictions=predictions,
        top_senses=pl.DataFrame(
            {"sense": [*top_senses], "top": [*top_senses.values()]}, {"sense": str, "top": str}
        ),
    )
    rows = runner.query_frame("score")
    remarks = []
    if not test:
        remarks.append(
            f"{FOLD_COUNT}-fold cross-validation on {format_count(len(train), 'instance')}."
        )
    if not top_senses:
        remarks.append("Without a sense map, the coarse score equals the fine one.")
    if unscored_count := sum(not instance.senses for instance in test):
        remarks.append(
            f"{format_count(unscored_count, 'test instance')} with no key: answered, not scored."
        )
    return StudyResult(_summarize_scores(rows), rows, remarks)


def format_answers(result: StudyResult, system: str | None) -> str:
    """Return the predictions of `system` (by default `best`) in `result`, in Senseval's format.

    Each line has the lexelt, the instance id and the sense.
    """
    answers = result.rows.filter(system=system or "best").select(
        "lexelt", "instance_id", "predicted"
    )
    return "".join(" ".join(row) + "\n" for row in answers.rows())


def extract_features(runner: SqlRunner, instances: list[Instance]) -> pl.DataFrame:
    """Return the features of `instances`. The column `row` is an index into that list."""
    sentences = [instance.extract_sentence() for instance in instances]
    table = pl.DataFrame(
        {
            "row": range(len(instances)),
            "lexelt": [instance.lexelt for instance in instances],
            "lemma": [strip_pos_suffix(instance.lexelt) for instance in instances],
            "instance_id": [instance.id for instance in instances],
            "words": [
                [*instance.left_context, instance.target, *instance.right_context]
                for instance in instances
            ],
            "target": [len(instance.left_context) for instance in instances],
            "target_in_sentence": [target_index for _, target_index in sentences],
            "senses": pl.Series(
                [instance.senses for instance in instances], dtype=pl.List(pl.String)
            ),
        }
    )
    runner.create_tables(instances=table, parsed=parse_sentences([words for words, _ in sentences]))
    runner.set_variables(bigram_window=BIGRAM_WINDOW)
    return runner.query_frame("features")


def predict_senses(
    features: pl.DataFrame,
    train: list[Instance],
    test: list[Instance],
    system_names: list[str],
    seed: int,
) -> pl.DataFrame:
    """Return the sense that each of `system_names` predicts for each row of `test`.

    Classifiers are trained per lexelt, on the `features` of `train`. If `test` is empty, `train` is
    cross-validated instead, with folds that `seed` determines.
    """
    tasks = []
    embeddings = embed_instances(train + test) if "best" in system_names else None
    for (lexelt,), lexelt_features in sorted(features.partition_by("lexelt", as_dict=True).items()):
        rows = lexelt_features["row"].unique().sort().to_list()
        senses = {row: train[row].senses for row in rows if row < len(train)}
        vectors = {} if embeddings is None else dict(zip(rows, embeddings[rows], strict=True))
        folds = [[row for row in rows if row not in senses]]
        if not test:
            shuffled = np.random.default_rng(seed).permutation(rows)
            folds = [sorted(fold.tolist()) for fold in np.array_split(shuffled, FOLD_COUNT)]
        for fold in filter(None, folds):
            held_out_rows = set(fold)
            training_senses = {
                row: answers for row, answers in senses.items() if row not in held_out_rows
            }
            if not training_senses:
                raise PolysemyError(f"There are no training instances for {lexelt}.")
            tasks.append(
                (lexelt_features.drop("lexelt"), vectors, training_senses, fold, system_names, seed)
            )
    task_outputs = run_tasks(
        "Training", systems.predict_lexelt, tasks, use_processes=len(train) > MAX_SERIAL_INSTANCES
    )
    return pl.DataFrame(
        [row for output in task_outputs for row in output],
        ["row", "system", "predicted"],
        orient="row",
    )


def _read_instances(files: InputFiles) -> tuple[list[Instance], list[Instance]]:
    if files.train is None:
        if files.test or files.key:
            raise PolysemyError(
                t"{Parameter('test')} and {Parameter('key')} need {Parameter('train')}."
            )
        texts = read_matching(require_package("senseval"), "*.pos")
        return [
            instance
            for name, text in texts.items()
            for instance in senseval.parse_instances(text, name)
        ], []
    if files.key and not files.test:
        raise PolysemyError(
            t"{Parameter('key', files.key)} is the key of a test file. Pass {Parameter('test')}."
        )
    train = senseval.parse_instances(read_text(files.train), files.train)
    if not (train := [instance for instance in train if instance.senses]):
        raise PolysemyError(f"{files.train} has no <answer>, so there is nothing to train on.")
    test = senseval.parse_instances(read_text(files.test), files.test) if files.test else []
    if files.key:
        key = senseval.read_key(files.key)
        test = [
            replace(instance, senses=key.get((strip_pos_suffix(instance.lexelt), instance.id), []))
            for instance in test
        ]
        if not any(instance.senses for instance in test):
            raise PolysemyError(f"{files.key} has none of the instances of {files.test}.")
    return train, test


def _summarize_scores(rows: pl.DataFrame) -> pl.DataFrame:
    """Return each system's scores.

    `both_right` and `either_right` bound the accuracy of any combination of pos and bigrams.
    """
    outcomes = {name: group.drop_nulls("fine") for (name,), group in rows.group_by("system")}
    outcomes = {name: outcomes[name] for name in systems.SYSTEMS if name in outcomes}
    if {"pos", "bigrams"} <= set(outcomes):
        pos, bigrams = (outcomes[name].select("fine", "coarse") for name in ("pos", "bigrams"))
        outcomes["both_right"] = pl.DataFrame([a & b for a, b in zip(pos, bigrams, strict=True)])
        outcomes["either_right"] = pl.DataFrame([a | b for a, b in zip(pos, bigrams, strict=True)])
    summary_rows = [
        (
            name,
            len(group),
            group["fine"].mean(),
            *bootstrap_mean(group["fine"]),
            group["coarse"].mean(),
        )
        if len(group)
        else (name, 0, None, None, None, None)
        for name, group in outcomes.items()
    ]
    columns = ["system", "n_scored", "fine", "fine_low", "fine_high", "coarse"]
    return pl.DataFrame(summary_rows, columns, orient="row")
