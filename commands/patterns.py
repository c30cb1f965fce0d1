"""The command `patterns`."""

from typing import Annotated

from typer import Argument, Option

from polysemy.commands.options import DEFAULT_DB, Db, FormatOption, Output
from polysemy.tabular.write import resolve_destination, write_rows

MAX_DEFINITION_WIDTH = 42


def _truncate_column(name: str) -> str:
    width = MAX_DEFINITION_WIDTH
    return f"if(length({name}) > {width}, left({name}, {width - 1}) || '…', {name}) as {name}"


# The terminal's projection of each kind of result, keyed by a column that only that kind has.
DISPLAY_PROJECTIONS = {
    "pattern": "pattern, n_words, round(share_of_a, 3) as of_a, round(share_of_b, 3) as of_b, "
    "concat_ws(' ', type_a, if(pos_b = 'v', 'verb', type_b)) as types, "
    "round(p_metaphor, 2) as p_metaphor, examples[:3] as examples",
    "sense_key_a": f"lemma, sense_key_a, {_truncate_column('definition_a')}, "
    f"sense_key_b, {_truncate_column('definition_b')}",
    "n_uses": f"lemma, sense_key, n_uses, {_truncate_column('definition')}",
}


def patterns(
    first: Annotated[
        str | None,
        Argument(
            metavar="[CLASS]", help="A word or a synset, such as animal, or a pattern's name."
        ),
    ] = None,
    second: Annotated[
        str | None, Argument(metavar="[CLASS]", help="Another, such as meat or food.n.02.")
    ] = None,
    gaps: Annotated[
        bool, Option("--gaps", help="List the nouns of the first class that lack the second.")
    ] = False,
    db: Db = DEFAULT_DB,
    form: FormatOption = None,
    output: Output = None,
) -> None:
    """List the regular patterns of polysemy, or the words and senses that show one."""
    from polysemy.lexicon.patterns import query_patterns
    from polysemy.lexicon.session import Session

    destination = resolve_destination(form, output, [db])
    rows = query_patterns(Session(db).connection, first, second, gaps=gaps)
    if destination.is_display:
        key = next(column for column in rows.columns if column in DISPLAY_PROJECTIONS)
        rows = rows.project(DISPLAY_PROJECTIONS[key])
    write_rows(rows, destination)
