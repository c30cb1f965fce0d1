"""The logic forms of many clauses, as rows and in the paper's notation."""

from typing import Any

import polars as pl

from polysemy.studies.glosses import tree
from polysemy.studies.glosses.logic import LogicForm, Predicate

POS_BY_KIND = {kind: pos for pos, kind in tree.KIND_BY_POS.items()}
SCHEMA: dict[str, Any] = {
    "synset_id": pl.String,
    "clause": pl.Int32,
    "place": pl.Int32,
    "position": pl.Int32,
    "predicate": pl.String,
    "kind": pl.String,
    "arguments": pl.List(pl.String),
    "sense_key": pl.String,
    "notation": pl.String,
}


def build_logic_forms(clauses: pl.DataFrame) -> pl.DataFrame:
    """Return one row per predicate of `clauses`, each with the `notation` of its whole clause."""
    rows = []
    for synset_id, clause, words in clauses.iter_rows():
        predicates = LogicForm(synset_id[-1], tree.build_trees(words)).predicates
        notation = f"[{' & '.join(map(_format_predicate, predicates))}]"
        for predicate_number, predicate in enumerate(predicates, 1):
            fields = (predicate.position, predicate.name, predicate.kind, list(predicate.arguments))
            rows.append(
                (
                    synset_id,
                    clause,
                    predicate_number,
                    *fields,
                    predicate.word and predicate.word.sense_key,
                    notation,
                )
            )
    return pl.DataFrame(
        [list(column) for column in zip(*rows, strict=True)] or None, SCHEMA, orient="col"
    )


def _format_predicate(predicate: Predicate) -> str:
    """Return `predicate` in the paper's notation, such as `person:n#1(x1)`."""
    sense = ""
    if predicate.kind in POS_BY_KIND:
        number = predicate.word and predicate.word.sense_number
        sense = f":{POS_BY_KIND[predicate.kind]}" + (f"#{number}" if number else "")
    return f"{predicate.name}{sense}({','.join(predicate.arguments)})"
