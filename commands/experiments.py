"""The commands that replicate the experiments of Utt & Padó 2011."""

from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from polysemy.commands.layout_options import add_layout_options
from polysemy.commands.options import DEFAULT_DB, Column, Db, FormatOption, Output, Pos
from polysemy.database.checks import log_if_names_excluded
from polysemy.database.connection import connect
from polysemy.errors import PolysemyError
from polysemy.progress import log_info
from polysemy.tabular.write import check_output_path, resolve_destination, write_rows


@add_layout_options()
def evaluate(
    gold: Annotated[
        Path | None, Argument(help="A table of words with hom or poly. By default the paper's 48.")
    ] = None,
    by_cutoff: Annotated[bool, Option("--by-cutoff", help="Give U for every N instead.")] = False,
    pos: Pos = None,
    column: Column = None,
    db: Db = DEFAULT_DB,
    form: FormatOption = None,
    output: Output = None,
    **layout_options: Any,
) -> None:
    """How well each measure separates homonyms from polysemes."""
    from polysemy.experiments.evaluate import evaluate_measures
    from polysemy.experiments.gold_labels import read_gold
    from polysemy.tabular.read import Layout

    destination = resolve_destination(form, output, [db, gold])
    connection = connect(db)
    gold_labels = read_gold(connection, gold, column, Layout(**layout_options)) if gold else None
    result = evaluate_measures(connection, gold_labels, pos)
    log_info(result.remarks)
    log_if_names_excluded(connection)
    if not gold:
        log_info("`polysemy report` compares these with the paper's published figures.")
    elif not result.missing_links_reason:
        log_info(
            "If p_homonymous was fitted on these words, its scores are optimistic. "
            "`polysemy fit` gives cross-validated scores."
        )
    write_rows(result.by_cutoff if by_cutoff else result.results, destination)


def discourse(
    breaks: Annotated[
        bool, Option("--breaks", help="List every pair of types that breaks the hypothesis.")
    ] = False,
    db: Db = DEFAULT_DB,
    form: FormatOption = None,
    output: Output = None,
) -> None:
    """How often a noun keeps one sense, and one basic type, within a text."""
    from polysemy.experiments import discourse

    destination = resolve_destination(form, output, [db])
    connection = connect(db)
    discourse.check_corpus(connection)
    log_if_names_excluded(connection)
    query = discourse.query_breaks if breaks else discourse.query_rates
    write_rows(query(connection), destination)
    if destination.is_display and not breaks:
        typer.echo("\nThe pairs of types that most often break it (--breaks lists all):\n")
        write_rows(discourse.query_breaks(connection).limit(8), destination)


def regress(
    predictions: Annotated[
        Path | None,
        Option(metavar="FILE", help="Write each noun and text's probability that one type holds."),
    ] = None,
    db: Db = DEFAULT_DB,
    form: FormatOption = None,
    output: Output = None,
) -> None:
    """Fit the mixed models: one_type ~ n_types + log_length + pi + (1|lemma) + (1|document)."""
    from polysemy.experiments import regress

    destination = resolve_destination(form, output, [db])
    predictions_destination = resolve_destination(None, predictions, [db, output])
    connection = connect(db)
    log_if_names_excluded(connection)
    result = regress.fit_models(connection)
    # Write the file first: the process that reads standard output may close the pipe early.
    try:
        if predictions:
            write_rows(regress.predict_one_type(result), predictions_destination)
    finally:
        if result.fits:
            write_rows(result.table, destination)
    if result.failures:
        raise PolysemyError("\n".join(result.failures))


def report(
    output: Annotated[
        Path, Option("--output", "-o", metavar="FILE", help="The page to write.")
    ] = Path("report.html"),
    figures: Annotated[
        Path | None,
        Option(
            metavar="DIR", help="Directory for the SVG and PDF figures. By default report-figures."
        ),
    ] = None,
    db: Db = DEFAULT_DB,
) -> None:
    """Write one self-contained page of all results, beside the paper's."""
    from polysemy.experiments.report import write_report

    check_output_path(output, [db])
    figures = figures or output.with_name(f"{output.stem}-figures")
    write_report(connect(db), output, figures)
    typer.echo(f"Wrote {output}, and its figures in {figures}")
