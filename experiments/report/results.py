"""Everything that the report shows, computed once."""

from contextlib import suppress
from dataclasses import dataclass, field

import polars as pl

from polysemy.database.checks import check_meanings
from polysemy.database.sql import Connection, Row, query_row, query_rows, read_sql_file
from polysemy.errors import PolysemyError
from polysemy.experiments import discourse, regress
from polysemy.experiments.evaluate import Separation, evaluate_measures
from polysemy.pipeline import paper
from polysemy.pipeline.summary import summarize_database
from polysemy.stats import mixed

MAX_PATTERNS = 25


@dataclass(frozen=True)
class Discourse:
    rates: list[Row]
    breaks: list[Row]
    models: regress.Regression
    # The coefficient of n_types if it counts only the types observed in the sample.
    observed_types_coefficient: float | None


@dataclass(frozen=True)
class Results:
    """The report's data. An experiment that cannot run on the database holds its error message."""

    summary: dict[str, str]
    sources: list[Row]
    facts: Row
    types: list[Row]
    ambiguities: pl.DataFrame = field(repr=False)
    patterns: list[Row]
    separation: Separation | str
    discourse: Discourse | str


def compute_results(connection: Connection) -> Results:
    """Return the results of all experiments on the database of `connection`."""
    check_meanings(connection)
    separation: Separation | str
    discourse_results: Discourse | str
    try:
        discourse_results = _compute_discourse_results(connection)
    except PolysemyError as error:
        discourse_results = str(error)
    try:
        separation = evaluate_measures(connection)
    except PolysemyError as error:
        separation = str(error)
    paper_parameters = {"paper_cutoff": paper.CUTOFF, "table_5": list(paper.TABLE_5)}
    return Results(
        summarize_database(connection),
        query_rows(connection, "from sources"),
        query_row(connection, read_sql_file("experiments/report/report_facts"), **paper_parameters),
        query_rows(connection, read_sql_file("experiments/report/types_by_size")),
        connection.sql("from ambiguities order by bin, type_a, type_b").pl(),
        query_rows(connection, "from patterns where pos_b = 'n' limit $n", n=MAX_PATTERNS),
        separation,
        discourse_results,
    )


def _compute_discourse_results(connection: Connection) -> Discourse:
    models = regress.fit_models(connection)
    coefficient = None
    with suppress(mixed.FitError):
        data = connection.sql(read_sql_file("experiments/report/sample_with_observed_types")).pl()
        coefficient = regress.fit_sample(data).estimates["n_types"]
    rates, breaks = discourse.query_rates(connection), discourse.query_breaks(connection)
    return Discourse(rates.pl().to_dicts(), breaks.pl().to_dicts(), models, coefficient)
