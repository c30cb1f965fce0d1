"""The command `match`."""

from contextlib import ExitStack
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Option

from polysemy.commands.layout_options import add_layout_options
from polysemy.commands.options import (
    DEFAULT_DB,
    Column,
    Db,
    FormatOption,
    Output,
    Pos,
    TableArgument,
)
from polysemy.database.atomic import check_writable, write_atomically
from polysemy.tabular.aligned import format_table
from polysemy.tabular.write import Format, check_output_path, resolve_destination, stage_rows

MAX_FILE_NAME_LENGTH = 255


@add_layout_options(reads_numbers=True)
def match(
    file: TableArgument,
    on: Annotated[
        list[str],
        Option(
            metavar="COLUMNS",
            help="What to match on: your columns, length, old20, coltheart_n or any measure of "
            "`score`. COLUMN:0.2 keeps each set within 0.2.",
        ),
    ],
    group: Annotated[
        list[str] | None,
        Option(
            help="A column of groups, COLUMN:LOW:HIGH, or a preset: p_known_homonym, "
            "p_homonymous, p_metaphor, balance or ambiguity. Several are crossed."
        ),
    ] = None,
    n: Annotated[
        int | None,
        Option(
            "--n",
            "-n",
            min=1,
            help="Rows per group; by default as many as possible. With --for, per word. "
            "With only --lists, per list.",
        ),
    ] = None,
    where: Annotated[str | None, Option(help="A SQL condition that the rows must meet.")] = None,
    items: Annotated[
        list[str] | None,
        Option(
            "--for", "--items", metavar="WORDS", help="Find matches for these words, or a file."
        ),
    ] = None,
    reject: Annotated[
        list[str] | None,
        Option(metavar="WORDS", help="Replace these words, or those in a file; keep the rest."),
    ] = None,
    join: Annotated[
        list[Path] | None,
        Option(metavar="FILE", help="Add the columns of other norms, by word. Repeatable."),
    ] = None,
    lists: Annotated[
        int | None,
        Option(metavar="N", min=2, help="Assign the rows to N lists that are matched on --on."),
    ] = None,
    seed: Annotated[
        int, Option(min=0, help="The random seed of the lists and of the questionnaire's order.")
    ] = 0,
    keep: Annotated[
        list[str] | None,
        Option(
            metavar="KINDS",
            help="Keep words that a preset excludes: offensive, names, abbreviations, "
            "inflected, or all.",
        ),
    ] = None,
    neighbours: Annotated[
        Path | None, Option(metavar="FILE", help="The vocabulary for old20 and coltheart_n.")
    ] = None,
    plot: Annotated[
        Path | None, Option(metavar="FILE", help="Plot each column by group: .svg, .pdf or .png.")
    ] = None,
    methods: Annotated[
        Path | None, Option(metavar="FILE", help="Write a paragraph for a methods section.")
    ] = None,
    materials: Annotated[
        Path | None,
        Option(
            metavar="FILE",
            help="Write each pick's meanings, with associates, sentences and an unrelated prime.",
        ),
    ] = None,
    questionnaire: Annotated[
        Path | None,
        Option(metavar="FILE", help="Write a sheet on which participants rate the meanings."),
    ] = None,
    accept_poor: Annotated[
        bool, Option("--accept-poor", help="Return the rows even if the groups still differ.")
    ] = False,
    column: Column = None,
    pos: Pos = None,
    db: Db = DEFAULT_DB,
    form: FormatOption = None,
    output: Output = None,
    **layout_options: Any,
) -> None:
    """Select groups of stimuli that are matched one to one, and report their balance."""
    from polysemy.stimuli.match import match

    word_lists = [*(items or []), *(reject or [])]
    possible_paths = [Path(value) for value in word_lists if len(value) < MAX_FILE_NAME_LENGTH]
    inputs = [db, file, neighbours, *(join or []), *possible_paths]
    destination = resolve_destination(form, output, inputs, redirected_format=Format.csv)
    output_paths = [path for path in (output, methods, plot, materials, questionnaire) if path]
    for index, path in enumerate(output_paths):
        if path is not output:
            check_output_path(path, [*inputs, *output_paths[:index]])
            check_writable(path)
    materials_destination = materials and resolve_destination(None, materials)
    questionnaire_destination = questionnaire and resolve_destination(None, questionnaire)
    result = match(
        file,
        group=group,
        on=on,
        n=n,
        where=where,
        items=items or [],
        reject=reject or [],
        join=join,
        lists=lists,
        seed=seed,
        keep=keep,
        neighbours=neighbours,
        accept_poor=accept_poor,
        column=column,
        pos=pos,
        db=db,
        **layout_options,
    )
    for path in output_paths:
        check_output_path(path, result.input_files)
    # No output is committed until all are rendered. The rows go last: their reader may stop early.
    with (
        stage_rows(result.rows, destination, parse_numeric_strings=True),
        ExitStack() as pending_writes,
    ):
        if methods:
            temporary_path = pending_writes.enter_context(write_atomically(methods))
            temporary_path.write_text(result.methods + "\n", encoding="utf-8")
        if materials_destination:
            pending_writes.enter_context(stage_rows(result.materials, materials_destination))
        if questionnaire_destination:
            pending_writes.enter_context(
                stage_rows(result.questionnaire, questionnaire_destination)
            )
        if plot:
            result.plot(plot)
    tables = [table for table in (result.balance, result.list_balance) if table is not None]
    typer.echo(
        "\n\n".join("\n".join(format_table(table.columns, table.rows())) for table in tables),
        err=not destination.path,
    )
