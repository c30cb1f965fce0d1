"""The command `relate`."""

import os
from pathlib import Path
from typing import Annotated, Any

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
from polysemy.errors import PolysemyError
from polysemy.formatting import wrap_text
from polysemy.tabular.write import Format, resolve_destination, write_rows


@add_layout_options()
def relate(
    inputs: Annotated[
        list[str],
        Argument(
            metavar="TABLE | SENTENCE SENTENCE",
            help="A CSV, TSV, xlsx or Parquet file, or - for standard input; or two quoted "
            "sentences.",
        ),
    ],
    columns: Annotated[
        str | None, Option(metavar="A,B", help="The two columns of sentences in a table.")
    ] = None,
    target: Annotated[
        str | None,
        Option(
            help="The column with the word of each row. For two sentences, the word; by default "
            "the only content word that they share."
        ),
    ] = None,
    offsets: Annotated[
        str | None,
        Option(
            metavar="A,B",
            help="Two columns with the character offset of the word in each sentence, from 0. "
            "By default, its first occurrence is used.",
        ),
    ] = None,
    model: Model = None,
    db: Db = DEFAULT_DB,
    output_format: FormatOption = None,
    output: Output = None,
    **layout_options: Any,
) -> None:
    """Rate how related two uses of a word are."""
    limit_blas_threads()
    from polysemy.tagger.relatedness.relate import relate

    first, *rest = inputs
    if len(rest) > 1 or not (rest or columns or first == "-" or os.path.exists(first)):
        problem = f"Got {len(inputs)} arguments" if rest else f"There is no file `{first}`"
        raise PolysemyError(f"{problem}. Pass one table, or two sentences, each in quotes.")
    paths = [] if rest else [Path(first)]
    destination = resolve_destination(output_format, output, [db, *paths], Format.csv)
    rows = relate(
        first if rest else Path(first),
        rest[0] if rest else None,
        columns=columns,
        target=target,
        offsets=offsets,
        model=model,
        db=db,
        **layout_options,
    )
    if rest and destination.is_display:
        typer.echo("\n".join(_format_pair(rows.row(0, named=True))))
    else:
        write_rows(rows, destination, parse_numeric_strings=bool(paths))


def _format_pair(row: dict[str, Any]) -> list[str]:
    """Return the lines that show the result for two sentences."""
    measures = ("relatedness", "p_same_sense", "p_same_meaning")
    values = [f"{name} {row[name]:.2f}" for name in measures if row[name] is not None]
    lines = [f"{row['word']}: {', '.join(values)}"]
    for number, side in enumerate("ab", 1):
        label = f" ({row[f'label_{side}']})" if row[f"label_{side}"] else ""
        definition = row[f"definition_{side}"] or "not in the wordnet"
        lines.append(wrap_text(f"{row[f'form_{side}']}{label}: {definition}", f"{number}. "))
    return lines
