"""The options that describe the layout of an input table, declared once for all commands."""

import inspect
from collections.abc import Callable
from enum import StrEnum
from typing import Annotated

from typer import Option

type Command = Callable[..., None]


class Separator(StrEnum):
    tab = "tab"
    semicolon = "semicolon"
    comma = "comma"
    bar = "bar"
    space = "space"
    none = "none"


SheetName = Annotated[
    str | None,
    Option("--sheet", help="The worksheet to read. By default the first that holds a table."),
]
Header = Annotated[
    bool | None,
    Option("--header/--no-header", help="Whether the first row names the columns, if unclear."),
]
Encoding = Annotated[
    str | None,
    Option(
        "--encoding", metavar="NAME", help="Of text that is not UTF-8. By default windows-1252."
    ),
]
ColumnSeparator = Annotated[
    Separator | None,
    Option("--separator", case_sensitive=False, help="The column separator."),
]
RowNames = Annotated[
    bool | None,
    Option("--row-names/--no-row-names", help="Whether the first column has no heading, as in R."),
]
DecimalMark = Annotated[
    str | None,
    Option("--decimal", metavar=".|,", help="The decimal mark, where the file leaves it open."),
]
LAYOUT_OPTIONS = {
    "decimal": DecimalMark,
    "sheet": SheetName,
    "encoding": Encoding,
    "separator": ColumnSeparator,
    "row_names": RowNames,
    "header": Header,
}


def add_layout_options(*, reads_numbers: bool = False) -> Callable[[Command], Command]:
    """Return a decorator that shows typer a command's final `**` parameter as LAYOUT_OPTIONS.

    Only a command that `reads_numbers` gets `--decimal`.
    """

    def replace_signature(command: Command) -> Command:
        signature = inspect.signature(command)
        *parameters, _ = signature.parameters.values()
        parameters += [
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=option)
            for name, option in LAYOUT_OPTIONS.items()
            if reads_numbers or name != "decimal"
        ]
        vars(command)["__signature__"] = signature.replace(parameters=parameters)
        return command

    return replace_signature
