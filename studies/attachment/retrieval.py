"""Index the corpus for a set of cases, and predict their attachment by either method, in SQL."""

from collections.abc import Sequence
from dataclasses import dataclass

from polysemy.database.sql import Connection, Row, query_value
from polysemy.errors import PolysemyError
from polysemy.morphology.lemmatizer import create_lemmatizer_macros
from polysemy.studies.attachment.cases import Case
from polysemy.studies.shared.sql_runner import SqlRunner


@dataclass(frozen=True)
class Method:
    sql_files: tuple[str, ...]
    hyperparameters: dict[str, float]  # tuned on ppattach's development set


PAPER = Method(
    ("paper_pairs", "rates", "paper_scores"),
    {"back_off": 50, "object_weight": 0.1, "verb_bias": 0.35},
)
DEFAULT = Method(
    ("phrases", "default_pairs", "rates", "default_scores"),
    {"back_off": 100, "object_weight": 0.2, "structure_weight": 1.5, "verb_bias": -0.3},
)


def build_index(connection: Connection, cases: Sequence[Case]) -> SqlRunner:
    """Index the corpus for the words of `cases`, and return the runner. SQL never sees a label."""
    if not query_value(connection, "select exists (from tokens where tag in ('IN', 'TO'))"):
        raise PolysemyError(
            "This database has no sense-tagged English corpus with its prepositions marked, and "
            "the study needs one. Add it with `polysemy build --corpus semcor`."
        )
    # SqlRunner.create_tables imports pyarrow, which is too slow for explaining a single case.
    connection.execute(
        "create or replace temp table cases as "
        "select unnest(range(len($1))) as case_id, unnest($1) as verb, unnest($2) as noun, "
        'unnest($3) as preposition, unnest($4) as "object"',
        [list(column) for column in zip(*(case.words for case in cases), strict=True)],
    )
    runner = SqlRunner(connection, __file__)
    create_lemmatizer_macros(connection)
    runner.execute_files("case_words", "index", "case_senses", "concepts", "heads")
    return runner


def predict_attachments(runner: SqlRunner, method: Method) -> list[Row]:
    """Return one row per indexed case, in order, with its `score` and `predicted` by `method`."""
    runner.set_variables(**method.hyperparameters)
    runner.execute_files(*method.sql_files)
    return runner.query_rows("predict")
