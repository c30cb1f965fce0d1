"""Validate a staged wordnet, and compute the transitive closure of its hypernym relation."""

from graphlib import CycleError, TopologicalSorter
from itertools import pairwise

from polysemy.database.sql import Connection
from polysemy.errors import PolysemyError
from polysemy.loaders.staging import run_load_script
from polysemy.progress import log_warning

MAX_CYCLES = 100


def build_closure(connection: Connection, source: object) -> None:
    """Fill `staged_closure`. Defects that leave the basic types intact are repaired and logged.

    `source` identifies the wordnet in errors and warnings.
    """
    run_load_script(connection, "check_wordnet", source)
    for (message,) in connection.execute("from load_warnings order by message").fetchall():
        log_warning(f"{source}: {message}")
    _break_cycles(connection, source)
    run_load_script(connection, "hierarchy", source)


def _break_cycles(connection: Connection, source: object) -> None:
    """Delete one edge of each cycle from `parents`, preferring inferred edges.

    A cycle of explicit edges between nouns is left for hierarchy.sql to report as an error.
    """
    edges = connection.execute(
        "select synset_id, parent_id, is_explicit from parents "
        "where not ends_with(synset_id, '-n') or (select not bool_and(is_explicit) from parents) "
        "order by all"
    ).fetchall()
    is_explicit = {(child, parent): flag for child, parent, flag in edges}
    for _ in range(MAX_CYCLES):
        sorter: TopologicalSorter[str] = TopologicalSorter()
        for child, parent in is_explicit:
            sorter.add(parent, child)
        try:
            return sorter.prepare()
        except CycleError as error:
            child, parent = min(pairwise(error.args[1]), key=lambda edge: (is_explicit[edge], edge))
        if is_explicit.pop((child, parent)) and child.endswith("-n"):
            return None
        log_warning(f"{source}: ignored the hypernym {parent} of {child}, which creates a cycle.")
        connection.execute(
            "delete from parents where (synset_id, parent_id) = (?, ?)", [child, parent]
        )
    raise PolysemyError(f"{source}: the hierarchy exceeds the limit of {MAX_CYCLES} cycles.")
