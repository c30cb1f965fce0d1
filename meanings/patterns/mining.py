"""Select the regular patterns among all pairs of classes, name them, and store them."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import polars as pl

from polysemy.database.sql import Connection, read_sql_file
from polysemy.meanings import LINK_THRESHOLD

MIN_P_DIRECT = 0.3  # of a pair of senses without labels
MIN_WORDS = 6  # per pattern
MIN_UNNAMED_STRENGTH = 1.0  # of an English pattern that has no shipped name
MAX_OVERLAP = 0.5  # the share of a pattern's shifts that another pattern may have too
CANDIDATE_PARAMETERS = {
    "min_class_synsets": 15,
    "max_class_share": 0.15,  # of all noun synsets
    "min_words": MIN_WORDS,
    "size_prior": 100,
    "min_strength": 0.35,
    "familiarity_exponent": 0.15,
    "link_threshold": LINK_THRESHOLD,
}


def store_patterns(connection: Connection, *, has_links: bool) -> None:
    """Fill the tables of sql/2_tables/8_patterns.sql.

    `connection` must have the temporary tables of meanings/ancestry.sql. `has_links` says whether
    `sense_links` is filled, as it is for English.
    """
    connection.register("pattern_names", _read_shipped_table("names"))
    connection.register("conversion_rules", _read_shipped_table("conversions"))
    _execute_step(connection, "noun_shifts", min_p_direct=MIN_P_DIRECT, has_links=has_links)
    candidates: pl.DataFrame = connection.sql(
        read_sql_file("meanings/patterns/candidates"), params=CANDIDATE_PARAMETERS
    ).pl()
    selected = candidates[[*select_distinct_candidates(candidates["shifts"].to_list())]]
    connection.register("selected_patterns", selected.drop("shifts").with_row_index("pattern_id"))
    _execute_step(connection, "noun_pairs")
    _execute_step(connection, "names")
    _execute_step(connection, "noise", min_strength=MIN_UNNAMED_STRENGTH, has_links=has_links)
    _execute_step(connection, "conversions", min_words=MIN_WORDS)
    _execute_step(connection, "store")


def select_distinct_candidates(candidates: list[list[int]]) -> Iterator[int]:
    """Yield the indices of the `candidates`, lists of shift ids, that duplicate no earlier one.

    A narrower duplicate has more than MAX_OVERLAP of its shifts in selected patterns. A wider one
    contains more than MAX_OVERLAP of the shifts of a selected pattern.
    """
    indices_by_shift: dict[int, list[int]] = defaultdict(list)
    for index, shifts in enumerate(candidates):
        covered = [indices_by_shift[shift] for shift in shifts if shift in indices_by_shift]
        if len(covered) > MAX_OVERLAP * len(shifts):
            continue
        overlaps = Counter(other for indices in covered for other in indices)
        if all(count <= MAX_OVERLAP * len(candidates[other]) for other, count in overlaps.items()):
            for shift in shifts:
                indices_by_shift[shift].append(index)
            yield index


def _execute_step(connection: Connection, name: str, **parameters: object) -> None:
    connection.execute(read_sql_file(f"meanings/patterns/{name}"), parameters)


def _read_shipped_table(name: str) -> pl.DataFrame:
    path = Path(__file__).with_name(f"{name}.tsv")
    return pl.read_csv(path, separator="\t", infer_schema=False, glob=False).with_row_index(
        "row_id"
    )
