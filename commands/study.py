"""The `study` commands. Each imports its study only when it is run."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from polysemy.commands.options import DEFAULT_DB, Db, FormatOption
from polysemy.database.connection import connect
from polysemy.errors import PolysemyError
from polysemy.progress import log_info
from polysemy.tabular.write import Format, check_output_path, resolve_destination, write_rows

if TYPE_CHECKING:
    from polysemy.studies.shared.result import StudyResult

app = typer.Typer(help="The companion papers.", no_args_is_help=True, rich_markup_mode=None)

Seed = Annotated[int, Option(min=0, max=2**32 - 1, help="The same seed gives the same result.")]
RowsOutput = Annotated[
    Path | None,
    Option("--output", "-o", metavar="FILE", help="Write the rows that the summary is based on."),
]


def _create_file_option(help_text: str) -> Any:
    return Option(metavar="FILE", help=help_text)


def _create_result_writer(
    form: Format | None, rows_path: Path | None, inputs: list[Path | None]
) -> Callable[[StudyResult], None]:
    """Validate the destinations before the study runs, and return a function that writes to them.

    `form` is the format of the printed summary. `rows_path` must not be one of `inputs`.
    """
    if form in (Format.parquet, Format.xlsx) or str(rows_path) == "-":
        raise PolysemyError("A study prints its summary as text. Its rows go to a file: --output.")
    summary_destination, rows_destination = (
        resolve_destination(form, None),
        resolve_destination(None, rows_path, inputs),
    )

    def write_result(result: StudyResult) -> None:
        if rows_destination.path:
            write_rows(result.rows, rows_destination)
        write_rows(result.summary, summary_destination)
        for remark in result.remarks:
            log_info(remark)

    return write_result


@app.command()
def pseudowords(
    mesh: Annotated[
        Path | None, _create_file_option("A table of MeSH names and tree numbers.")
    ] = None,
    texts: Annotated[
        Path | None, _create_file_option("Abstracts for --mesh: JSON lines, or one per line.")
    ] = None,
    abbreviations: Annotated[
        Path | None,
        _create_file_option("Only score the abbreviation finder, on a corpus in Ab3P's format."),
    ] = None,
    n: Annotated[int, Option("--n", "-n", min=1, help="Pseudowords per condition.")] = 1000,
    seed: Seed = 0,
    db: Db = DEFAULT_DB,
    form: FormatOption = None,
    output: RowsOutput = None,
) -> None:
    """Category-based pseudowords (Nakov & Hearst 2003). --output writes the tagged data set."""
    from polysemy.studies.pseudowords import abbreviations as abbreviation_finder
    from polysemy.studies.pseudowords.study import run_study

    write_result = _create_result_writer(form, output, [db, mesh, texts, abbreviations])
    if abbreviations:
        write_result(abbreviation_finder.score_abbreviations(abbreviations))
    else:
        write_result(run_study(connect(db), mesh, texts, n, seed, include_rows=bool(output)))


@app.command()
def syntalex(
    train: Annotated[
        Path | None, _create_file_option("Senseval training data. By default NLTK's four words.")
    ] = None,
    test: Annotated[
        Path | None, _create_file_option("Test data. By default, cross-validate.")
    ] = None,
    key: Annotated[Path | None, _create_file_option("The key of the test data.")] = None,
    sensemap: Annotated[
        Path | None, _create_file_option("The sense map, for the coarse score.")
    ] = None,
    system: Annotated[
        str | None,
        Option(help="most_frequent, pos, bigrams, ensemble, combined or best. By default all."),
    ] = None,
    answers: Annotated[
        Path | None, _create_file_option("Write the answers of --system, or else of best.")
    ] = None,
    seed: Seed = 0,
    db: Db = DEFAULT_DB,
    form: FormatOption = None,
    output: RowsOutput = None,
) -> None:
    """Lexical and syntactic features for a lexical sample (Mohammad & Pedersen 2004)."""
    from polysemy.database.atomic import check_writable, write_atomically
    from polysemy.studies.syntalex import study

    inputs = [db, train, test, key, sensemap]
    write_result = _create_result_writer(form, output, [*inputs, answers])
    if str(answers) == "-":
        raise PolysemyError("--answers takes a file, not `-`.")
    if answers:
        check_output_path(answers, inputs)
        check_writable(answers)
    result = study.run_study(
        connect(db), study.InputFiles(train, test, key, sensemap), system, seed
    )
    if answers:
        with write_atomically(answers) as temporary_path:
            temporary_path.write_text(study.format_answers(result, system), encoding="utf-8")
    write_result(result)


@app.command()
def allwords(
    test: Annotated[
        Path | None,
        _create_file_option(
            "All-words XML, or a directory of it. By default held-out SemCor texts."
        ),
    ] = None,
    seed: Seed = 0,
    db: Db = DEFAULT_DB,
    form: FormatOption = None,
    output: RowsOutput = None,
) -> None:
    """Does one type per discourse help to predict basic types, as Utt & Padó propose?"""
    from polysemy.studies.allwords.study import run_study

    write_result = _create_result_writer(form, output, [db, test])
    write_result(run_study(connect(db), test, seed))


@app.command()
def attachment(
    case: Annotated[
        list[str] | None,
        Argument(metavar="[VERB NOUN PREPOSITION OBJECT]", help="One case, to have it explained."),
    ] = None,
    test: Annotated[
        Path | None, _create_file_option("Cases in ppattach's format. By default its test set.")
    ] = None,
    seed: Seed = 0,
    db: Db = DEFAULT_DB,
    form: FormatOption = None,
    output: RowsOutput = None,
) -> None:
    """Attach a prepositional phrase by retrieving similar sentences (Chen & Chang 1995)."""
    from polysemy.studies.attachment.study import evaluate_systems, explain_case

    write_result = _create_result_writer(form, output, [db, test])
    if not case:
        write_result(evaluate_systems(connect(db), test, seed))
        return
    words = " ".join(case).split()
    if len(words) != 4 or test:
        raise PolysemyError("Pass four words, as in `find house on fire`, or --test, or neither.")
    text, result = explain_case(connect(db), *words)
    if form or output:
        write_result(result)
    else:
        typer.echo(text)


@app.command()
def glosses(
    pos: Annotated[
        list[str] | None, Option(help="n, v, a or r: whose glosses to process. May be repeated.")
    ] = None,
    word: Annotated[
        list[str] | None,
        Option(help="Process only this word's glosses, and print their logic forms."),
    ] = None,
    gold: Annotated[
        list[Path] | None,
        Option(
            metavar="FILE",
            help="Score against files of the Princeton Gloss Corpus (XML or JSON lines) or of "
            "eXtended WordNet, or a directory of them. May be repeated.",
        ),
    ] = None,
    method: Annotated[
        str, Option(help="fitted, or paper for the paper's own combination of its methods.")
    ] = "fitted",
    weights: Annotated[
        Path | None, _create_file_option("Write weights fitted on all the scored --gold tags.")
    ] = None,
    seed: Seed = 0,
    db: Db = DEFAULT_DB,
    form: FormatOption = None,
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="DIR", help="Directory for the Parquet files."),
    ] = None,
) -> None:
    """Disambiguated glosses, logic forms and semantic forms (Harabagiu, Miller & Moldovan 1999)."""
    from polysemy.studies.glosses import study

    write_result = _create_result_writer(form, weights, [db, *(gold or [])])
    result = study.run_study(
        connect(db),
        study.Options(pos or [], word or [], gold or [], method, seed, bool(weights)),
        output,
    )
    write_result(result)
