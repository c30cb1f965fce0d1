"""Disambiguate the glosses, derive their logic and semantic forms, and score them."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from polysemy.database.connection import is_english
from polysemy.database.sql import Connection, Row, query_value
from polysemy.errors import Parameter, PolysemyError
from polysemy.formatting import format_count
from polysemy.progress import log_info
from polysemy.studies.glosses import gold, score_logic, senses
from polysemy.studies.glosses.forms import build_logic_forms
from polysemy.studies.shared.result import StudyResult
from polysemy.studies.shared.sql_runner import SqlRunner
from polysemy.tabular.write import Destination, Format, write_rows
from polysemy.tagger.batches import load_tagger
from polysemy.tagger.model import TaggerModel

BATCH_SIZE = 12_000
PARTS_OF_SPEECH = ("n", "v", "a", "r")
TABLES = ("gloss_senses", "logic_forms", "semantic_forms")
UNMEASURED_REMARK = "The accuracy of semantic forms is unmeasured."


@dataclass(frozen=True)
class Options:
    pos: list[str]
    words: list[str]
    gold: list[Path]
    method: str = "fitted"
    seed: int = 0
    fit_weights: bool = False


def run_study(
    connection: Connection, options: Options, output_directory: Path | None
) -> StudyResult:
    """Process the glosses that `options` selects, and write TABLES to `output_directory`, if set.

    With a gold standard and no `output_directory`, only the gold standard's glosses are processed.
    Return the summary, with the weights that were fitted on the gold tags as the rows.
    """
    pos = _validate_options(connection, options)
    if output_directory:
        output_directory.mkdir(parents=True, exist_ok=True)
    gold_standard = _read_gold_standard(options)
    runner = SqlRunner(connection, __file__)
    runner.set_variables(parts_of_speech=pos, method=options.method, words=options.words)
    runner.create_tables(
        gold_glosses=gold_standard.glosses,
        gold_tags=gold_standard.tags,
        gold_logic=gold_standard.logic,
    )
    runner.execute_files("requested_synsets")
    log_info("Indexing the wordnet…")
    runner.execute_files("index", "gold_tags", "gold_logic")

    synsets = connection.table("requested_synsets").pl()
    if options.gold and not output_directory:
        synsets = synsets.join(connection.table("gold_logic_forms").pl(), "synset_id", "semi")
    if synsets.is_empty() and gold_standard.tags.is_empty():
        raise PolysemyError("This wordnet has none of the requested glosses.")

    tagger = (
        load_tagger(connection) if options.method == "fitted" or len(gold_standard.tags) else None
    )
    fitted_weights, scores, remarks = pl.DataFrame(), [], [UNMEASURED_REMARK]
    if len(gold_standard.tags):
        method_scores, fitted_weights = senses.cross_validate(runner, tagger, options.seed)
        # The weights and folds of the cross-validation are still in the connection.
        batches = _select_senses(runner, tagger, connection.table("batch").pl())
        runner.create_tables(gloss_senses=pl.concat([*batches]).drop("pos", "sense_number"))
        scores = method_scores.to_dicts() + runner.query_frame("score_end_to_end").to_dicts()
        remarks.append(
            "`fitted` is cross-validated on these tags. `shipped` has the default weights, which "
            "is a fair test only on glosses that they were not fitted on."
        )
    tables = {}
    if len(synsets):
        runner.create_tables(weights=senses.load_shipped_weights())
        tables = _derive_tables(
            runner, tagger, synsets.sort("synset_id").with_columns(fold=senses.SHIPPED_FOLD)
        )
    if output_directory:
        for name, table in tables.items():
            write_rows(table, Destination(Format.parquet, output_directory / f"{name}.parquet"))
    if query_value(connection, "select count(*) from gold_logic_forms"):
        scores += score_logic.score_logic_forms(runner.query_frame("logic_form_pairs"))
    return StudyResult(_build_summary(scores, options, tables), fitted_weights, remarks)


def _validate_options(connection: Connection, options: Options) -> list[str]:
    """Return the selected parts of speech. Raise a PolysemyError if `options` is invalid."""
    pos = [part.strip().lower() for option in options.pos for part in option.split(",")]
    for value in pos:
        if value not in PARTS_OF_SPEECH:
            raise PolysemyError(t"{Parameter('pos')} takes n, v, a or r, not `{value}`.")
    if options.method not in ("fitted", "paper"):
        raise PolysemyError(t"{Parameter('method')} takes fitted or paper, not `{options.method}`.")
    if options.words and options.gold:
        raise PolysemyError(t"Pass {Parameter('word')} or {Parameter('gold')}, not both.")
    if not is_english(connection):
        raise PolysemyError("This study needs an English wordnet.")
    return pos or list(PARTS_OF_SPEECH)


def _read_gold_standard(options: Options) -> gold.GoldStandard:
    """Return the gold data of `options`. Raise a PolysemyError if it lacks the required tags."""
    gold_standard = gold.read_gold_standard(options.gold)
    if gold_standard.excluded_count:
        message = (
            f"Excluded {format_count(gold_standard.excluded_count, 'gold definition')} of nouns "
            "and adjectives, as training data of the tagger. It holds out one in ten."
        )
        if gold_standard.tags.is_empty():
            raise PolysemyError(f"{message} No gold tags remain: pass more of the Gloss Corpus.")
        log_info(message)
    if options.fit_weights and gold_standard.tags.is_empty():
        raise PolysemyError(
            t"{Parameter('weights')} needs {Parameter('gold')}, "
            t"with files of the Princeton Gloss Corpus."
        )
    return gold_standard


def _select_senses(
    runner: SqlRunner, tagger: TaggerModel | None, synsets: pl.DataFrame
) -> Iterator[pl.DataFrame]:
    """Yield the selected senses of each batch of `synsets`, while `runner` has its tables.

    `synsets` has the columns `synset_id` and `fold`, which selects the ranker's weights.
    """
    for start in range(0, len(synsets), BATCH_SIZE):
        end = min(start + BATCH_SIZE, len(synsets))
        log_info(f"Glosses {start + 1:,} to {end:,} of {len(synsets):,}…")
        runner.create_tables(batch=synsets.slice(start, BATCH_SIZE))
        senses.collect_evidence(runner, runner.query_frame("tokens"), tagger)
        runner.execute_files("scores", "predictions")
        yield runner.query_frame("selected_senses")


def _derive_tables(
    runner: SqlRunner, tagger: TaggerModel | None, synsets: pl.DataFrame
) -> dict[str, pl.DataFrame]:
    """Return TABLES for `synsets`, and also store them as temporary tables."""
    batch_tables = []
    for selected_senses in _select_senses(runner, tagger, synsets):
        runner.create_tables(selected_senses=selected_senses)
        logic = build_logic_forms(runner.query_frame("phrases"))
        runner.create_tables(logic_forms=logic)
        batch_tables.append(
            (
                selected_senses.drop("pos", "sense_number"),
                logic,
                runner.query_frame("semantic_forms"),
            )
        )
    tables = {
        name: pl.concat(frames)
        for name, frames in zip(TABLES, zip(*batch_tables, strict=True), strict=True)
    }
    runner.create_tables(**tables)
    return tables


def _build_summary(
    scores: list[Row], options: Options, tables: dict[str, pl.DataFrame]
) -> pl.DataFrame:
    if scores:
        return pl.DataFrame(scores, infer_schema_length=None)
    if options.words:
        return tables["logic_forms"].select("synset_id", "notation").unique(maintain_order=True)
    return pl.DataFrame({"table": [*tables], "n_rows": [len(table) for table in tables.values()]})
