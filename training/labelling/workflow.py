"""Advance the labelling in a work directory: write batches, validate answers, and merge them.

The directory has `pass1`, `pass2`… for independent passes, and `adjudication`. Each holds batch
files, beside which the labellers put their answer files.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from polysemy.database.atomic import write_atomically
from polysemy.database.sql import Connection, Row, query_rows, read_sql_file
from polysemy.errors import PolysemyError
from polysemy.formatting import format_count, format_list
from polysemy.meanings import LABEL_FILES, get_label_path, links, models
from polysemy.meanings.labels import stage_label_files
from polysemy.progress import log_info
from polysemy.training.labelling import answers
from polysemy.training.labelling.answers import ANSWER_SUFFIX, BATCH_SUFFIX, WordAnswer
from polysemy.training.labelling.batches import write_batches
from polysemy.training.labelling.merge import LabelledWord, build_label_rows

ADJUDICATION = "adjudication"


@dataclass(frozen=True)
class Inventory:
    """The senses to label. Both mappings are keyed by lemma."""

    lines: dict[str, list[str]]
    sense_keys: dict[str, dict[str, str]]  # by sense id


def read_inventory(connection: Connection) -> Inventory:
    """Return the senses of `connection`, which must be a database of WordNet 3.0."""
    wordnets = query_rows(connection, "select name, version from sources where role = 'wordnet'")
    if wordnets != [{"name": "WordNet", "version": "3.0"}]:
        raise PolysemyError("The labels are keyed by WordNet 3.0. Use a database of that wordnet.")
    inventory = Inventory(defaultdict(list), defaultdict(dict))
    for row in query_rows(connection, read_sql_file("training/labelling/batch_senses")):
        inventory.lines[row["lemma"]].append(row["line"])
        inventory.sense_keys[row["lemma"]][row["sense_id"]] = row["sense_key"]
    return inventory


def find_disputed_words(connection: Connection) -> list[str]:
    """Return the lemmas whose labels the dictionary or the statistical model contradicts."""
    pairs = links.add_link_log_odds(links.compute_pair_evidence(connection), models.load_weights())
    connection.register(
        "predicted",
        pairs.with_columns(p_statistical=models.to_probability(pl.col("link_log_odds"))),
    )
    rows = query_rows(connection, read_sql_file("training/labelling/disputed_words"))
    return [row["lemma"] for row in rows]


def add_pass(inventory: Inventory, directory: Path, lemmas: Collection[str]) -> None:
    """Write batches that give each of `lemmas` one more independent pass, in their order."""
    if unknown := [lemma for lemma in lemmas if lemma not in inventory.lines]:
        raise PolysemyError(f"WordNet 3.0 lacks these, or has only names: {format_list(unknown)}.")
    remaining, number = list(lemmas), 1
    while remaining:
        pass_directory = directory / f"pass{number}"
        assigned = _list_assigned_lemmas(pass_directory)
        lines = {lemma: inventory.lines[lemma] for lemma in remaining if lemma not in assigned}
        write_batches(pass_directory, lines, answers.OMIT_DESCRIPTIONS if number > 1 else "")
        remaining, number = [lemma for lemma in remaining if lemma in assigned], number + 1


def merge_answers(inventory: Inventory, directory: Path, label_directory: Path) -> None:
    """Merge each completely answered word into the files of `label_directory`.

    Words on which the passes disagree get a batch in `adjudication` instead. If any answer is
    invalid, nothing is written.
    """
    words = _read_labelled_words(directory)
    assigned = _list_assigned_lemmas(directory / ADJUDICATION)
    disagreements = {
        lemma: inventory.lines[lemma] + [f"> {answer.word_line}" for answer in word.passes]
        for lemma, word in words.items()
        if not word.passes_agree and lemma not in assigned
    }
    write_batches(directory / ADJUDICATION, disagreements)
    rows: dict[str, list[Row]] = {name: [] for name in LABEL_FILES}
    for lemma, word in words.items():
        if final := word.final_answer:
            for name, new_rows in build_label_rows(
                word, final, inventory.sense_keys[lemma]
            ).items():
                rows[name] += new_rows
    if rows["words"]:
        _replace_label_rows(label_directory, rows)
    log_info(f"Merged {format_count(len(rows['words']), 'word')} into {label_directory}.")
    batches = sorted(directory.glob(f"*/*{BATCH_SUFFIX}"))
    if unanswered := [path for path in batches if not path.with_suffix(ANSWER_SUFFIX).exists()]:
        log_info(f"These batches have no {ANSWER_SUFFIX} file yet: {format_list(unanswered)}.")


def check_label_files(connection: Connection, label_directory: Path) -> None:
    """Raise a PolysemyError that lists the errors in the files of `label_directory`, if any."""
    stage_label_files(connection, label_directory)
    rows = query_rows(connection, read_sql_file("training/labelling/label_errors"))
    _raise_errors([row["message"] for row in rows], label_directory)


def _raise_errors(messages: list[str], directory: Path, limit: int = 200) -> None:
    if messages:
        heading = f"{directory} has {format_count(len(messages), 'error')}:"
        raise PolysemyError("\n  ".join([heading, *messages[:limit]]))


def _list_assigned_lemmas(directory: Path) -> set[str]:
    paths = directory.glob(f"*{BATCH_SUFFIX}")
    return {lemma for path in paths for lemma in answers.read_batch(path)}


def _read_labelled_words(directory: Path) -> dict[str, LabelledWord]:
    """Return the words that are answered in every pass to which they were assigned."""
    passes: dict[str, list[WordAnswer]] = defaultdict(list)
    adjudications: dict[str, WordAnswer] = {}
    incomplete: set[str] = set()
    errors = []
    for path in sorted(directory.glob(f"*/*{BATCH_SUFFIX}")):
        is_adjudication = path.parent.name == ADJUDICATION
        if not path.with_suffix(ANSWER_SUFFIX).exists():
            incomplete.update(answers.read_batch(path))
            continue
        valid_answers, messages = answers.read_answers(path)
        errors += [f"{path.with_suffix(ANSWER_SUFFIX)}: {message}" for message in messages]
        for lemma, answer in valid_answers.items():
            if is_adjudication:
                adjudications[lemma] = answer
            else:
                passes[lemma].append(answer)
    _raise_errors(errors, directory)
    return {
        lemma: LabelledWord(word_passes, adjudications.get(lemma))
        for lemma, word_passes in passes.items()
        if lemma not in incomplete
    }


def _replace_label_rows(label_directory: Path, rows: Mapping[str, Iterable[Row]]) -> None:
    """Replace all rows of the words in `rows`, and keep each file sorted by its first column."""
    lemmas = [row["lemma"] for row in rows["words"]]
    with ExitStack() as stack:
        for name in LABEL_FILES:
            path = get_label_path(name, label_directory)
            old = pl.read_csv(path, separator="\t", quote_char=None, infer_schema=False)
            new = pl.DataFrame(list(rows[name]), old.columns, infer_schema_length=None)
            is_replaced = pl.first().str.split("%").list.first().is_in(lemmas)
            table = pl.concat([old.filter(~is_replaced), new.cast(pl.String)]).sort(pl.first())
            draft = stack.enter_context(write_atomically(path))
            table.write_csv(draft, separator="\t", quote_style="never")
