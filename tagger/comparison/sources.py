"""Resolve the sources of a comparison, and choose the counts that it reads."""

from collections.abc import Sequence
from dataclasses import dataclass

from polysemy.database.sql import (
    Connection,
    build_in_predicate,
    query_rows,
    query_value,
    read_sql_file,
)
from polysemy.errors import Parameter, PolysemyError
from polysemy.formatting import format_list
from polysemy.meanings import BUILT_SOURCES
from polysemy.progress import log_warning
from polysemy.tagger.count_storage import GROUP_SEPARATOR, has_text_counts

# The totals of a source in `text_counts` and `sense_counts` differ by rounding. If they differ by
# more than this share, one of the tables was edited.
MAX_TOTAL_MISMATCH = 0.02


@dataclass(frozen=True)
class Sources:
    names: list[str]
    is_per_text: bool  # whether every source has counts per text

    def build_query(self, name: str, lemmas: Sequence[str] | None) -> str:
        """Return the SQL file `name`, with the CTE `moments` for `lemmas`, or for None all."""
        moments = "text_moments" if self.is_per_text else "total_moments"
        query = (
            f"with moments as materialized ({read_sql_file(f'tagger/comparison/{moments}')}) "
            f"from ({read_sql_file(f'tagger/comparison/{name}')})"
        )
        lemma_filter = "true" if lemmas is None else build_in_predicate("lemma", lemmas)
        # The names of sources are inserted last, since they may contain a placeholder.
        return query.replace("$lemma_filter", lemma_filter).replace(
            "$source_filter", build_in_predicate("source", self.names)
        )


def resolve_sources(connection: Connection, requested_names: Sequence[str]) -> Sources:
    """Return the sources that `requested_names` refer to. `NAME` may stand for all `NAME:GROUP`."""
    rows = query_rows(connection, "select source, sum(n) as n from sense_counts group by source")
    totals = {row["source"]: row["n"] for row in rows if row["source"] is not None}
    names = [name for item in requested_names for name in _expand_name(connection, item, [*totals])]
    if repeated_names := [name for name in dict.fromkeys(names) if names.count(name) > 1]:
        raise PolysemyError(f"The source `{repeated_names[0]}` is named twice. Name it once.")
    if len(names) < 2:
        raise PolysemyError(f"Name at least two sources of counts. {_describe_sources([*totals])}")
    text_totals = _query_text_totals(connection, names)
    incomplete_names = [
        name
        for name in names
        if name not in text_totals
        or not abs(text_totals[name] - (totals[name] or 0))
        <= MAX_TOTAL_MISMATCH * text_totals[name]
    ]
    if incomplete_names:
        is_built = not {*incomplete_names}.isdisjoint(BUILT_SOURCES)
        advice = "" if is_built else t" Tag the texts again with {Parameter('store')}."
        log_warning(
            t"There are no intervals and no tests, since `text_counts` lacks the counts of "
            t"{format_list(f'`{name}`' for name in incomplete_names)}.{advice}"
        )
    return Sources(names, is_per_text=not incomplete_names)


def _expand_name(connection: Connection, name: str, available_names: list[str]) -> list[str]:
    if not isinstance(name, str):
        raise PolysemyError(f"The name of a source must be a string, not {type(name).__name__}.")
    if name in available_names:
        return [name]
    prefix = name + GROUP_SEPARATOR
    if members := [source for source in available_names if source.startswith(prefix)]:
        return sorted(members, key=lambda source: _get_sort_key(source.removeprefix(prefix)))
    query = "select $name in (select source from sense_ratings)"
    is_ratings = name.isprintable() and query_value(connection, query, name=name)
    problem = f"`{name}` has ratings, not counts" if is_ratings else f"There is no source `{name}`"
    raise PolysemyError(f"{problem}. {_describe_sources(available_names)}")


def _get_sort_key(group: str) -> tuple[int, str]:
    """Integers sort by value, so that period 9 precedes period 10."""
    return int(group) if group.removeprefix("-").isdecimal() else 0, group


def _describe_sources(names: list[str]) -> str:
    return (
        f"The database has {format_list(sorted(names), 20) or 'none'}. "
        "The command `tag` stores the counts of your texts."
    )


def _query_text_totals(connection: Connection, names: list[str]) -> dict[str, float]:
    if not has_text_counts(connection):
        return {}
    predicate = build_in_predicate("source", names)
    query = f"select source, sum(n) from text_counts where {predicate} and n > 0 group by source"
    return dict(connection.execute(query).fetchall())
