"""The commands that fit the models, and make the data that ships."""

from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from polysemy.commands.layout_options import add_layout_options
from polysemy.commands.options import DEFAULT_DB, Db, FormatOption, Model, Output
from polysemy.database.connection import connect
from polysemy.tabular.write import resolve_destination, write_rows
from polysemy.training.tagger.options import DEFAULT_SUBWORDS, TrainingOptions


@add_layout_options()
def fit_links(
    gold: Annotated[
        list[Path],
        Argument(help="Tables of sense_key and cluster. The fit is calibrated to the first."),
    ],
    words: Annotated[
        list[Path] | None,
        Option(metavar="FILE", help="A table of words with hom or poly, too. May be repeated."),
    ] = None,
    weights: Annotated[
        Path | None, Option(metavar="FILE", help="Write the weights, fitted on all the words.")
    ] = None,
    db: Db = DEFAULT_DB,
    form: FormatOption = None,
    output: Output = None,
    **layout_options: Any,
) -> None:
    """Fit the weights behind relatedness and p_homonymous, and print how they cross-validate."""
    from polysemy.experiments.gold_labels import read_clusters, read_gold
    from polysemy.tabular.read import Layout
    from polysemy.training.links.fit import fit_links

    inputs = [db, *gold, *(words or [])]
    destination, weights_destination = (
        resolve_destination(form, output, inputs),
        resolve_destination(None, weights, [*inputs, output]),
    )
    connection, layout = connect(db), Layout(**layout_options)
    result = fit_links(
        connection,
        {str(file): read_clusters(file, layout) for file in gold},
        {str(file): read_gold(connection, file, None, layout) for file in words or []},
    )
    if weights:
        write_rows(result.weights, weights_destination)
    write_rows(result.metrics, destination)


@add_layout_options()
def fit_trees(
    gold: Annotated[
        Path, Argument(help="A table of from_sense_key, to_sense_key and their relation.")
    ],
    weights: Annotated[
        Path | None, Option(metavar="FILE", help="Write the weights, fitted on all the links.")
    ] = None,
    db: Db = DEFAULT_DB,
    form: FormatOption = None,
    output: Output = None,
    **layout_options: Any,
) -> None:
    """Fit the weights behind sense_trees and p_metaphor, and print how they cross-validate."""
    from polysemy.experiments.gold_labels import read_links
    from polysemy.tabular.read import Layout
    from polysemy.training.links.fit_trees import fit_trees

    destination = resolve_destination(form, output, [db, gold])
    weights_destination = resolve_destination(None, weights, [db, gold, output])
    links = read_links(gold, Layout(**layout_options))
    result = fit_trees(connect(db), links)
    if weights:
        write_rows(result.weights, weights_destination)
    write_rows(result.metrics, destination)


@add_layout_options(reads_numbers=True)
def fit_relatedness(
    gold: Annotated[
        list[Path],
        Argument(
            help="Tables of word, sentence1, sentence2 and rating, and optionally the character "
            "offsets start1 and start2."
        ),
    ],
    weights: Annotated[
        Path | None, Option(metavar="FILE", help="Write the weights, fitted on all the words.")
    ] = None,
    model: Model = None,
    db: Db = DEFAULT_DB,
    form: FormatOption = None,
    output: Output = None,
    **layout_options: Any,
) -> None:
    """Fit the weights of relate to rated pairs, and print how they cross-validate."""
    from polysemy.tabular.read import Layout
    from polysemy.tagger.batches import load_tagger
    from polysemy.training.relatedness import fit_relatedness, read_rated_pairs

    destination = resolve_destination(form, output, [db, *gold])
    weights_destination = resolve_destination(None, weights, [db, *gold, output])
    tables = {str(file): read_rated_pairs(file, Layout(**layout_options)) for file in gold}
    result = fit_relatedness(load_tagger(connect(db), model), tables)
    if weights:
        write_rows(result.weights, weights_destination)
    write_rows(result.metrics, destination)


def generate_evidence(
    directory: Annotated[Path, Argument(metavar="DIR", help="The output directory.")],
    gcide: Annotated[
        Path, Option(metavar="FILE", help="The dictionary GCIDE, in dictd's format.")
    ] = Path("/usr/share/dictd/gcide.dict.dz"),
    cache: Annotated[
        Path, Option(metavar="DIR", help="The cache of the encoder's vectors.")
    ] = Path("build/vectors"),
    db: Db = DEFAULT_DB,
) -> None:
    """Regenerate the evidence that ships with polysemy."""
    from polysemy.training.evidence.generate import load_mpnet, write_evidence

    for file in write_evidence(connect(db), directory, gcide, lambda: load_mpnet(cache)):
        typer.echo(file)


def _create_data_option(description: str) -> Any:
    return Option(metavar="FILE", exists=True, dir_okay=False, help=f"Also train on {description}.")


def retrain_tagger(
    directory: Annotated[Path, Argument(metavar="DIR", help="The output directory.")],
    glosses: Annotated[
        Path | None, _create_data_option("the Princeton Gloss Corpus, as JSON lines")
    ] = None,
    generated: Annotated[
        Path | None, _create_data_option("a tar archive of example sentences")
    ] = None,
    treebank: Annotated[Path | None, _create_data_option("a treebank in CoNLL-U")] = None,
    subwords: Annotated[
        int, Option(min=1_000, help="The length of fine-tuning, in subwords.")
    ] = DEFAULT_SUBWORDS,
    counts: Annotated[bool, Option(help="Estimate the corpus counts with the new tagger.")] = True,
    only_counts: Annotated[
        bool, Option("--only-counts", help="Keep the tagger that is in the directory.")
    ] = False,
    db: Db = DEFAULT_DB,
) -> None:
    """Train the tagger, and estimate the corpus counts with it."""
    from polysemy.training.tagger import retrain

    if not only_counts:
        options = TrainingOptions(glosses, generated, treebank, subwords)
        retrain.retrain_tagger(connect(db), directory, options)
    if counts or only_counts:
        retrain.regenerate_counts(connect(db), directory)


def update_labels(
    directory: Annotated[
        Path, Argument(metavar="DIR", help="The work directory, for batches and their answers.")
    ],
    words: Annotated[
        Path | None,
        Option(metavar="FILE", help="Write batches that give these words one more pass."),
    ] = None,
    disputed: Annotated[
        bool, Option("--disputed", help="Likewise for words whose labels the evidence contradicts.")
    ] = False,
    into: Annotated[
        Path, Option(metavar="DIR", help="The label files to update and validate.")
    ] = Path("meanings/data/labels"),
    db: Db = DEFAULT_DB,
) -> None:
    """Write batches of senses to label, merge their answers, and validate the label files."""
    from polysemy.morphology.spelling import normalize_lemma
    from polysemy.tabular.word_list import read_word_list
    from polysemy.training.labelling import workflow

    connection = connect(db)
    inventory = workflow.read_inventory(connection)
    lemmas = [*map(normalize_lemma, read_word_list(words, ()))] if words else []
    if disputed:
        lemmas += workflow.find_disputed_words(connection)
    workflow.add_pass(inventory, directory, dict.fromkeys(lemmas))
    workflow.merge_answers(inventory, directory, into)
    workflow.check_label_files(connection, into)
    typer.echo(f"The files in {into} are valid.")
