"""Read gold labels: word classes (homonym or polyseme), sense clusters and sense links."""

from pathlib import Path

import polars as pl

from polysemy.database.sql import Connection
from polysemy.errors import PolysemyError
from polysemy.formatting import format_count, format_list
from polysemy.progress import log_warning
from polysemy.tabular.grid import NOT_AVAILABLE
from polysemy.tabular.read import Layout, read_sheet
from polysemy.tabular.words import find_word_column, list_word_headings, normalize_labels

CLASS_BY_LABEL = {
    **dict.fromkeys(("hom", "homonym", "homonyms", "homonymous", "homonymy"), "hom"),
    **dict.fromkeys(("poly", "polyseme", "polysemes", "polysemous", "polysemy"), "poly"),
}


def read_gold(
    connection: Connection, path: Path, column: str | None, layout: Layout
) -> pl.DataFrame:
    """Return one row per word of the table at `path`, with its `lemma` and `class` (hom or poly).

    `column` names the word column, which is otherwise detected. `layout` holds the parsing options.
    """
    sheet = read_sheet(
        path, [*list_word_headings(column), "class", "label", "gold"], layout, CLASS_BY_LABEL
    )
    labels = {name: normalize_labels(sheet.frame[name]) for name in sheet.frame.columns}
    label_counts = {name: cells.is_in(list(CLASS_BY_LABEL)).sum() for name, cells in labels.items()}
    candidates = [
        name
        for name in label_counts
        if label_counts[name] and 2 * label_counts[name] >= labels[name].count()
    ]
    named_column = sheet.find_column(["class", "label", "gold"])
    candidates = [named_column] if named_column in candidates else candidates
    if len(candidates) != 1:
        raise PolysemyError(
            f"{sheet.name} needs one column of `hom` and `poly`; if it has several, name that "
            f"one `class`. It has {sheet.format_column_names()}."
        )
    words = sheet.frame[find_word_column(sheet, column, excluded_columns=candidates)].cast(
        pl.String
    )
    table = pl.DataFrame(
        {"word": words, "label": labels[str(candidates[0])], "line": sheet.line_numbers}
    )
    for _, label, line in table.filter(~pl.col("label").is_in(list(CLASS_BY_LABEL))).head(1).rows():
        raise PolysemyError(f"{sheet.name}, row {line}: `{label}` is neither hom nor poly.")
    if blank_count := len(table) - len(table.drop_nulls()):
        log_warning(
            f"{sheet.name}: skipped {format_count(blank_count, 'row')} with no word or no label."
        )
    connection.register(
        "labelled", table.drop_nulls().with_columns(pl.col("label").replace(CLASS_BY_LABEL))
    )
    gold: pl.DataFrame = connection.sql(
        "select distinct coalesce(find_spelling(spelled(word), 'n'), as_lemma(word)) as lemma, "
        "label as class from labelled"
    ).pl()
    if conflicts := sorted(set(gold.filter(pl.col("lemma").is_duplicated())["lemma"])):
        raise PolysemyError(
            f"{sheet.name} labels these words as both hom and poly: {format_list(conflicts)}."
        )
    return gold


def read_clusters(path: Path, layout: Layout) -> pl.DataFrame:
    """Return one row per sense of the table at `path`, with its `sense_key` and `gold_cluster`.

    `is_by_pos` is true if the table has a column `pos`: its clusters then apply only within one
    part of speech. `layout` holds the parsing options.
    """
    sheet = read_sheet(path, ["sense_key", "cluster"], layout)
    keys, clusters = (
        normalize_labels(sheet.frame[sheet.require_column(name)])
        for name in ("sense_key", "cluster")
    )
    clusters = clusters.replace([*NOT_AVAILABLE, "nan"], None)
    gold = pl.DataFrame({"sense_key": keys, "gold_cluster": clusters}).drop_nulls().unique()
    if conflicts := sorted(set(gold.filter(pl.col("sense_key").is_duplicated())["sense_key"])):
        raise PolysemyError(
            f"{sheet.name} assigns these senses to two clusters: {format_list(conflicts)}."
        )
    return gold.with_columns(is_by_pos=bool(sheet.find_column(["pos"])))


def read_links(path: Path, layout: Layout) -> pl.DataFrame:
    """Return the links at `path`, as `from_sense_key`, `to_sense_key` and `is_metaphor`.

    Rows with no `relation` are skipped. `layout` holds the parsing options.
    """
    names = ["from_sense_key", "to_sense_key", "relation"]
    sheet = read_sheet(path, names, layout)
    links = pl.DataFrame(
        {name: normalize_labels(sheet.frame[sheet.require_column(name)]) for name in names}
    )
    is_invalid = ~links["relation"].is_in(["metaphor", "metonymy", *NOT_AVAILABLE])
    for row in is_invalid.arg_true().head(1):
        raise PolysemyError(
            f"{sheet.name}, row {sheet.line_numbers[row]}: `{links['relation'][row]}` is "
            "neither metaphor "
            "nor metonymy."
        )
    labelled_links = links.filter(pl.col("relation").is_in(["metaphor", "metonymy"])).drop_nulls()
    return labelled_links.select(*names[:2], is_metaphor=pl.col("relation") == "metaphor")
