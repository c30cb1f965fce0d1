"""Summarize a database's sources, contents and settings."""

import math

from polysemy.database.connection import read_metadata
from polysemy.database.sql import Connection, Row, query_row, read_sql_file
from polysemy.formatting import format_count, format_list
from polysemy.meanings import describe_count_source
from polysemy.pipeline.counts import list_count_sources


def summarize_database(connection: Connection) -> dict[str, str]:
    """Return one line of text for each part of the database, keyed by the part's label."""
    metadata = read_metadata(connection)
    totals = query_row(connection, read_sql_file("pipeline/summary"))
    names_by_role: dict[str, str] = dict(
        connection.execute(
            "select role, string_agg(concat_ws(' ', name, version), ', ' order by rowid) "
            "from sources group by role"
        ).fetchall()
    )
    return {
        "Wordnet": _describe_wordnet(names_by_role, metadata["lexicon_language"], totals),
        "Types": _describe_types(names_by_role["anchors"], int(metadata["anchor_edits"]), totals),
        "Corpus": _describe_corpus(names_by_role.get("corpus"), totals),
        "Model": _describe_model(totals),
        "Cutoff": _describe_cutoff(metadata, totals),
        "Names": _describe_names(totals),
        "Meanings": _describe_links(query_row(connection, "from link_status")),
        "Shares": _describe_shares(list_count_sources(connection), totals["frequency_source"]),
    }


def _describe_wordnet(names_by_role: dict[str, str], language: str, totals: Row) -> str:
    name = names_by_role["wordnet"]
    if "language" in names_by_role:
        name = f"{names_by_role['language']} ({language}) on {name}"
    return (
        f"{name}: {format_count(totals['n_nouns'], 'noun')}, "
        f"{format_count(totals['n_noun_synsets'], 'noun synset')}"
    )


def _describe_types(name: str, edit_count: int, totals: Row) -> str:
    text = (
        f"{name}: {format_count(totals['n_types'], 'basic type')}, "
        f"{format_count(totals['n_anchors'], 'anchor')}"
    )
    if edit_count:
        text += (
            f", with {format_count(edit_count, 'edit')} of yours "
            "(`polysemy build --reset` discards edits)"
        )
    if totals["n_untyped"]:
        text += f"; no type for {format_count(totals['n_untyped'], 'noun synset')}"
    return text


def _describe_corpus(name: str | None, totals: Row) -> str:
    if name is None:
        return "none"
    return (
        f"{name}: {format_count(totals['n_documents'], 'text')}, "
        f"{format_count(totals['n_tokens'], 'token')}; {totals['n_unknown']:,} of "
        f"{format_count(totals['n_noun_tokens'], 'noun token')} have a key that the wordnet lacks"
    )


def _describe_model(totals: Row) -> str:
    return (
        f"π for {format_count(totals['n_with_pi'], 'noun')} with two types or more; "
        f"{format_count(totals['n_pairs'], 'pair')} of types in "
        f"{format_count(totals['n_bins'], 'bin')}"
    )


def _describe_cutoff(metadata: dict[str, str], totals: Row) -> str:
    is_edited = str(totals["cutoff"]) != metadata["built_cutoff"]
    rule = "your choice" if is_edited else metadata["cutoff_rule"]
    pair_count = format_count(totals["n_polysemous"], "polysemous pair")
    return f"N = {totals['cutoff']} ({rule}): {pair_count}"


def _describe_names(totals: Row) -> str:
    treatment = "count for π" if totals["include_names"] else "are left out of π"
    return (
        f"{totals['n_names']:,} of {format_count(totals['n_noun_senses'], 'noun sense')} are "
        f"proper names, which {treatment}"
    )


def _describe_links(link_status: Row) -> str:
    if not link_status["applies"]:
        return f"none: {link_status['reason']}"
    label_coverage = link_status["label_coverage"] or 0
    text = (
        f"from {format_count(link_status['n_pairs'], 'pair')} of senses; names aside, "
        f"{_format_coverage(label_coverage)} are model-labelled"
    )
    if label_coverage < 1:
        text += ", and the statistical model judges the others"
    return f"{text}; the shipped evidence covers {_format_coverage(link_status['coverage'] or 0)}"


def _format_coverage(share: float) -> str:
    """Round down, so that only full coverage prints as 100%."""
    return f"{math.floor(1000 * share) / 10:g}%"


def _describe_shares(available_sources: list[str], active_source: str) -> str:
    if not available_sources:
        return "none: there are no counts of senses"
    alternatives = format_list(f"`{name}`" for name in available_sources if name != active_source)
    text = f"from {describe_count_source(active_source)}"
    return f"{text}; settings.frequency_source can also be {alternatives}" if alternatives else text
