"""The commands `fetch` and `build`."""

from typing import Annotated

import typer
from typer import Argument, Option

from polysemy.commands.options import DEFAULT_DB, Db


def fetch(
    names: Annotated[
        list[str] | None,
        Argument(
            metavar="[NAME]...",
            help="By default wordnet and semcor. Also wordnet31, english_wordnet, wordnet2021, "
            "wordnet2022, omw-1.4, omw-2.0, senseval, ppattach, en_core_web_sm, and encoder, "
            "the tagger's model, which is packaged.",
        ),
    ] = None,
    db: Db = DEFAULT_DB,
) -> None:
    """Download the missing data packages, and print the path of each."""
    from polysemy.downloads import spacy_model
    from polysemy.downloads.fetch import fetch_packages
    from polysemy.tagger.model_files import resolve_model_directory

    requested_names = names or ["wordnet", "semcor"]
    require_by_model = {
        spacy_model.NAME: spacy_model.require_model,
        "encoder": resolve_model_directory,
    }
    paths = fetch_packages([name for name in requested_names if name not in require_by_model])
    paths |= {
        name: require_model()
        for name, require_model in require_by_model.items()
        if name in requested_names
    }
    for name, path in paths.items():
        typer.echo(f"{name}: {path}")


def build(
    wordnet: Annotated[
        str | None,
        Option(help="wordnet (3.0), wordnet31, english_wordnet, or a file, directory or archive."),
    ] = None,
    language: Annotated[
        str | None, Option(help="eng, a language of the Open Multilingual Wordnet, or a tab file.")
    ] = None,
    anchors: Annotated[
        str | None, Option(help="corelex, supersenses, or a table of basic_type and sense_key.")
    ] = None,
    corpus: Annotated[
        list[str] | None,
        Option(help="semcor, none, or all-words XML: a file or a directory. May be repeated."),
    ] = None,
    cutoff: Annotated[
        str | None,
        Option(metavar="N", help="The number of type-pair bins that count as polysemous, or auto."),
    ] = None,
    weights: Annotated[
        list[str] | None,
        Option(metavar="FILE", help="Weights from fit or fit-trees, or default. May be repeated."),
    ] = None,
    reset: Annotated[
        bool, Option("--reset", help="Discard your edits to the settings and the anchors.")
    ] = False,
    db: Db = DEFAULT_DB,
) -> None:
    """Build the database, or rebuild it, keeping your tables, edits and stored options."""
    from polysemy.formatting import wrap_text
    from polysemy.pipeline.api import build

    summary = build(
        db,
        wordnet=wordnet,
        language=language,
        anchors=anchors,
        corpus=corpus,
        cutoff=cutoff,
        weights=weights,
        reset=reset,
    )
    typer.echo(f"Built {db}")
    for label, text in summary.rows():
        typer.echo(wrap_text(text, f"  {label:<9}"))
