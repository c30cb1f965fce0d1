"""Parse definitions. Each clause and each comment is parsed separately, in a carrier sentence."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import polars as pl

from polysemy.studies.shared.parsing import parse_sentences

# A definition is a fragment, which the tagger mis-tags unless it fills the defined word's slot.
CARRIER_PREFIXES = {
    "n": ["It", "is"],
    "v": ["They", "will"],
    "a": ["It", "is"],
    "r": ["They", "acted"],
}
COMMENT_PREFIX = ["It", "is"]
QUOTES = "`'\"‘’“”"
MAX_CLAUSE_TOKENS = 200


@dataclass
class _Clause:
    number: int
    is_comment: bool
    positions: list[int] = field(default_factory=list)


def parse_glosses(glosses: pl.DataFrame) -> pl.DataFrame:
    """Return one row per parsed token of `glosses`, which has `synset_id` and `forms`.

    `head` is 0 for a token that attaches to the carrier sentence, as the genus does.
    """
    sentences, clause_rows = [], []
    for synset_id, forms in glosses.select("synset_id", "forms").rows():
        for clause in _split_clauses(forms):
            prefix = (
                COMMENT_PREFIX
                if clause.is_comment
                else CARRIER_PREFIXES.get(synset_id[-1], COMMENT_PREFIX)
            )
            sentences.append(
                [*prefix, *(forms[position - 1] for position in clause.positions), "."]
            )
            clause_rows.append(
                (synset_id, clause.number, clause.is_comment, [0, 0, *clause.positions, 0])
            )
    schema: dict[str, Any] = {
        "synset_id": str,
        "clause": int,
        "is_comment": bool,
        "gloss_positions": pl.List(pl.Int32),
    }
    clauses = pl.DataFrame(clause_rows, schema, orient="row").with_row_index("sentence")
    words = parse_sentences(sentences).join(
        clauses.cast({"sentence": pl.Int32}), "sentence", maintain_order="left"
    )
    gloss_words = words.with_columns(
        pl.col("gloss_positions").list.get(pl.col(name)).alias(name)
        for name in ("position", "head")
    )
    return (
        gloss_words.filter(pl.col("position") > 0)
        .with_columns(head=pl.when(pl.col("head") != pl.col("position")).then("head").otherwise(0))
        .drop("gloss_positions", "sentence")
    )


def _split_clauses(forms: list[str]) -> Iterator[_Clause]:
    """Return the clauses of `forms`. Semicolons separate them, and parentheses enclose comments."""
    clauses = [_Clause(1, is_comment=False)]
    stack = [clauses[0]]
    for position, form in enumerate(forms, 1):
        current = stack[-1]
        if form == "(":
            stack.append(_Clause(len(clauses) + 1, is_comment=True))
            clauses.append(stack[-1])
        elif form == ")" and len(stack) > 1:
            stack.pop()
        elif form == ";" or len(current.positions) >= MAX_CLAUSE_TOKENS:
            positions = [] if form == ";" else [position]
            stack[-1] = _Clause(len(clauses) + 1, current.is_comment, positions)
            clauses.append(stack[-1])
        elif form.strip() and form not in QUOTES:
            current.positions.append(position)
    return (clause for clause in clauses if clause.positions)
