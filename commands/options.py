"""The arguments and options that several commands share."""

import os
from enum import StrEnum
from importlib.metadata import version
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from polysemy.database.connection import DEFAULT_PATH
from polysemy.errors import PolysemyError
from polysemy.tabular.write import Format


class PartOfSpeech(StrEnum):
    n = "n"
    v = "v"
    a = "a"
    r = "r"


DEFAULT_DB = Path(DEFAULT_PATH)
Db = Annotated[Path, Option("--db", envvar="POLYSEMY_DB", metavar="FILE", help="The database.")]
FormatOption = Annotated[
    Format | None,
    Option("--format", case_sensitive=False, help="Default: a table, or by --output's extension."),
]
Output = Annotated[
    Path | None,
    Option(
        "--output", "-o", metavar="FILE", help="Write to a .csv, .tsv, .json, .parquet or .xlsx."
    ),
]
Column = Annotated[
    str | None, Option("--column", help="The column of words: its name, or its number from 1.")
]
TableArgument = Annotated[
    Path,
    Argument(metavar="FILE", help="A word list, CSV, TSV, xlsx or Parquet; - for standard input."),
]
Lemmatize = Annotated[
    bool, Option("--lemmatize", help="Map inflected forms to lemmas: banks to bank.")
]
Pos = Annotated[
    PartOfSpeech | None,
    Option("--pos", case_sensitive=False, help="Measure homonymy within one part of speech."),
]
Model = Annotated[
    Path | None,
    Option("--model", metavar="DIR", help="A directory with another trained tagger."),
]


def limit_blas_threads() -> None:
    """Call before importing numpy. Idle BLAS threads would spin on the tagger's cores."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def is_picture_path(output: Path | None) -> bool:
    """Return whether `output` names a picture. An unsupported image format is an error."""
    extension = output.suffix.lower() if output else None
    if extension in (".jpg", ".jpeg", ".gif", ".eps", ".tif", ".tiff"):
        raise PolysemyError(f"A picture needs a name that ends in .svg, .pdf or .png: {output}.")
    return extension in (".svg", ".pdf", ".png")


def _show_version(is_requested: bool) -> None:
    if is_requested:
        print(f"polysemy {version('polysemy')}")
        raise Exit


def declare_global_options(
    _: Annotated[
        bool, Option("--version", callback=_show_version, help="Print the version, and exit.")
    ] = False,
) -> None:
    """Declare the options that precede the command name."""
