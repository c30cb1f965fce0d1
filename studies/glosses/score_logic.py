"""Compare logic forms with eXtended WordNet's, up to the renaming of variables."""

import re
from collections import Counter

import numpy as np
import polars as pl
from scipy.optimize import linear_sum_assignment

from polysemy.database.sql import Row

PREDICATE_PATTERN = re.compile(r"(\S+?)(?::([A-Z$]*))?\(([^()]*)\)")
# A predicate's name, its class and its arguments.
Atom = tuple[str, str, list[str]]


def parse_logic_form(form: str) -> list[Atom]:
    """Return the predicates of `form`. The class TO becomes IN, as the gold data mixes the two."""
    return [
        (name.lower(), "IN" if kind == "TO" else kind or "nn", re.findall(r"\w+", arguments))
        for name, kind, arguments in PREDICATE_PATTERN.findall(form)
    ]


def count_matches(predicted: list[list[Atom]], gold: list[list[Atom]]) -> Counter[str]:
    """Return the predicted, gold and correct counts of predicates and arguments for one gloss.

    The clauses of `predicted` and `gold` are aligned to maximize the number of matching predicates.
    """
    counts: Counter[str] = Counter()
    for side, clauses in (("predicted", predicted), ("gold", gold)):
        counts[f"predicates {side}"] = sum(map(len, clauses))
        counts[f"arguments {side}"] = sum(len(atom[2]) for clause in clauses for atom in clause)
    if predicted and gold:
        pairs = [
            [_match_predicates(clause, gold_clause) for gold_clause in gold] for clause in predicted
        ]
        sizes = np.array([[len(matches) for matches in row] for row in pairs])
        for row, column in zip(*linear_sum_assignment(sizes, maximize=True), strict=True):
            counts["predicates correct"] += len(pairs[row][column])
            counts["arguments correct"] += _count_matching_arguments(pairs[row][column])
    return counts


def score_logic_forms(gloss_pairs: pl.DataFrame) -> list[Row]:
    """Return precision, recall and F1, in one row for predicates and one for arguments.

    `gloss_pairs` has a row per gloss: `predicted` as clauses of predicates, and `gold` as text.
    """
    total: Counter[str] = Counter()
    for predicted, gold in gloss_pairs.select("predicted", "gold").iter_rows():
        clauses = [[tuple(atom.values()) for atom in clause] for clause in predicted or ()]
        total += count_matches(clauses, list(map(parse_logic_form, gold)))
    summary_rows = []
    for unit in ("predicates", "arguments"):
        correct, predicted, gold = (
            total[f"{unit} {side}"] for side in ("correct", "predicted", "gold")
        )
        metrics = {"precision": correct / max(predicted, 1), "recall": correct / max(gold, 1)}
        metrics["f1"] = 2 * correct / max(predicted + gold, 1)
        summary_rows.append({"task": "logic forms", "method": unit, "n": gold} | metrics)
    return summary_rows


def _match_predicates(predicted: list[Atom], gold: list[Atom]) -> list[tuple[Atom, Atom]]:
    """Return the pairs of predicates with equal name and class. Duplicates are paired in order."""
    unmatched, pairs = list(gold), []
    for atom in predicted:
        if match := next((candidate for candidate in unmatched if candidate[:2] == atom[:2]), None):
            unmatched.remove(match)
            pairs.append((atom, match))
    return pairs


def _count_matching_arguments(pairs: list[tuple[Atom, Atom]]) -> int:
    """Return the number of arguments that match under the best one-to-one variable renaming."""
    cooccurrences = Counter(
        variable_pair
        for atom, gold_atom in pairs
        for variable_pair in zip(atom[2], gold_atom[2], strict=False)
    )
    if not cooccurrences:
        return 0
    rows, columns = (sorted(set(names)) for names in zip(*cooccurrences, strict=True))
    table = np.array([[cooccurrences[row, column] for column in columns] for row in rows])
    return int(table[linear_sum_assignment(table, maximize=True)].sum())
