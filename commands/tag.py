"""The command `tag`."""

import dataclasses
import shutil
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from polysemy.commands.layout_options import add_layout_options
from polysemy.commands.options import (
    DEFAULT_DB,
    Db,
    FormatOption,
    Model,
    Output,
    limit_blas_threads,
)
from polysemy.database.connection import connect
from polysemy.errors import PolysemyError
from polysemy.tabular.aligned import format_table
from polysemy.tabular.write import Format, check_output_path, resolve_destination, stage_file

if TYPE_CHECKING:
    import polars as pl

    from polysemy.tagger.inputs import TagRequest


@add_layout_options()
def tag(
    inputs: Annotated[
        list[str] | None,
        Argument(
            metavar="[INPUT]...",
            help="A quoted sentence; files or directories of plain text, HTML, Markdown, "
            "subtitles, docx or JSON lines; CoNLL-U; a table; or all-words XML. "
            "By default, standard input. An argument is a path, and must exist, if it has no "
            "space, ends in a file extension, starts with an existing directory, stands among "
            "other paths, or comes with --store.",
        ),
    ] = None,
    is_text: Annotated[
        bool, Option("--text", help="Treat the arguments as text, never as paths.")
    ] = False,
    words: Annotated[
        list[str] | None,
        Option("--word", metavar="LEMMAS", help="Keep only these words, in any of their forms."),
    ] = None,
    column: Annotated[
        str | None, Option(help="The column of sentences in a table, or the field in JSON lines.")
    ] = None,
    target: Annotated[
        str | None,
        Option(help="The column with the word to tag in each row; for a sentence, the word."),
    ] = None,
    top: Annotated[
        int | None,
        Option(metavar="N", help="Give up to N senses of each word, one per row, with their rank."),
    ] = None,
    context: Annotated[
        int | None,
        Option(
            metavar="N",
            help="Add the N words to the left and to the right. A terminal shows a concordance, "
            "grouped by meaning.",
        ),
    ] = None,
    store: Annotated[
        str | None, Option(metavar="NAME", help="Count the senses, and store them in sense_counts.")
    ] = None,
    by: Annotated[
        str | None,
        Option(
            metavar="COLUMN",
            help="Store one source, NAME:VALUE, per value of this column or JSON field. "
            "`--by directory` stores one per subdirectory.",
        ),
    ] = None,
    split: Annotated[
        int | None,
        Option(metavar="N", help="Store every N sentences as a separate text, for `compare`."),
    ] = None,
    replace: Annotated[bool, Option("--replace", help="Replace the counts of that name.")] = False,
    model: Model = None,
    db: Db = DEFAULT_DB,
    form: FormatOption = None,
    output: Output = None,
    **layout_options: Any,
) -> None:
    """Tag each word of an English text with its sense and meaning."""
    limit_blas_threads()
    from polysemy.tabular.read import Layout
    from polysemy.tabular.spool import Spool
    from polysemy.tagger import corpus_tagging
    from polysemy.tagger.arguments import parse_cli_arguments
    from polysemy.tagger.inputs import TagRequest
    from polysemy.tagger.tag import run_tagger

    parsed = parse_cli_arguments(inputs or [], is_text=is_text, store=store is not None)
    layout = Layout(**layout_options)
    request = TagRequest.from_arguments(parsed, None, column, target, words or [], layout)
    request = dataclasses.replace(request, context=context)
    paths = request.paths
    has_row_options = any(option is not None for option in (form, top, context))
    writes_conllu = _should_write_conllu(request, output, has_row_options, store is not None)
    # The format of rows does not apply to CoNLL-U, but the checks of the path do.
    row_format = Format.tsv if writes_conllu else form
    destination = resolve_destination(row_format, output, [db, *paths], Format.csv)
    if destination.path:
        _protect_indirect_inputs(destination.path, paths)
    is_concordance = context is not None and top is None and destination.is_display
    concordance_batches: list[pl.DataFrame] = []
    # The rows are staged before the counts are stored, and committed afterwards.
    with tempfile.TemporaryDirectory() as spool_directory, ExitStack() as pending_output:
        spool, score_tables = Spool(Path(spool_directory)), []

        if writes_conllu:
            conllu_path = pending_output.enter_context(stage_file(destination.path))
            # Line buffering reports a full disk before the counts are stored.
            stream = pending_output.enter_context(conllu_path.open("w", 1, "utf-8", newline=""))
            request = dataclasses.replace(request, conllu_output=stream)

        def handle_batch(rows: pl.DataFrame) -> None:
            if writes_conllu:
                return
            if request.is_corpus and rows["gold"].count():
                with connect(db) as connection:
                    score_tables.append(corpus_tagging.evaluate_tags(connection, rows))
            if is_concordance:
                concordance_batches.append(_select_concordance_lines(rows, request))
            elif store is None or form or output or context:
                is_displayed = not paths and destination.is_display
                spool.add_batch(_format_for_display(rows) if is_displayed else rows)

        def stage_output() -> None:
            pending_output.enter_context(
                spool.stage_output(destination, parse_numeric_strings=bool(target))
            )

        run_tagger(
            request,
            top=top,
            store=store,
            by=by,
            split=split,
            replace=replace,
            model=model,
            each=handle_batch,
            db=db,
            before_store=stage_output,
        )
    if concordance_batches:
        _print_concordance(concordance_batches)
    for table in score_tables:
        typer.echo("\n".join(format_table(table.columns, table.rows())), err=not destination.path)


def _should_write_conllu(
    request: TagRequest, output: Path | None, has_row_options: bool, is_stored: bool
) -> bool:
    """Return whether the output is CoNLL-U. That is the default for such input."""
    from polysemy.tagger.inputs import CONLLU_EXTENSION

    if output and output.suffix.lower() == CONLLU_EXTENSION:
        if has_row_options or not request.is_conllu:
            raise PolysemyError(
                f"Writing {output} requires CoNLL-U input, and none of --format, --top and "
                "--context. For rows, name a file such as tags.csv."
            )
        return True
    is_standard_output = str(output) in ("-", "/dev/stdout") if output else not is_stored
    return is_standard_output and not has_row_options and request.is_conllu


def _protect_indirect_inputs(output: Path, paths: list[Path]) -> None:
    """Refuse an `output` that is a key file, or corpus text in one of the directories."""
    from polysemy.tagger.inputs import expand_directories
    from polysemy.tagger.previous_output import is_tag_output

    if not is_tag_output(output):
        key_files = [file for path in paths for file in path.parent.glob("*.key*")]
        check_output_path(output, [*expand_directories(paths), *key_files])


def _select_concordance_lines(rows: pl.DataFrame, request: TagRequest) -> pl.DataFrame:
    """A line's location is its instance id, its row of a table, or its text and line."""
    import polars as pl

    from polysemy.tagger.concordance_lines import select_lines

    if request.target:
        location = pl.int_range(1, pl.len() + 1)
    else:
        location = pl.format("{}:{}", "text", "line") if "line" in rows.columns else pl.col("id")
    return select_lines(rows, rows.select(location.cast(pl.String)).to_series())


def _print_concordance(batches: list[pl.DataFrame]) -> None:
    import polars as pl

    from polysemy.tagger.concordance_lines import format_concordance

    width = shutil.get_terminal_size().columns if sys.stdout.isatty() else None
    sys.stdout.writelines(f"{line}\n" for line in format_concordance(pl.concat(batches), width))


def _format_for_display(rows: pl.DataFrame) -> pl.DataFrame:
    """Return `rows` for a terminal: without position columns, and with rounded probabilities."""
    displayed_rows = rows.drop(
        "text", "line", "sentence", "start", "end", "lemma", "pos", "synset_id", strict=False
    )
    return displayed_rows.with_columns(
        displayed_rows["p_sense"].round(2), displayed_rows["p_meaning"].round(2)
    )
