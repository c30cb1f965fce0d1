"""Generate a paragraph for a paper's methods section: procedure, settings and citations.

Options appear in command-line syntax, so that a reader can reproduce the selection.
"""

import math
import shlex
from collections.abc import Iterator
from importlib.metadata import version

import polars as pl

from polysemy.database.sql import Connection, query_row, query_rows, query_value
from polysemy.errors import Parameter
from polysemy.formatting import format_count, join_with_and
from polysemy.meanings import GENERAL, describe_count_source
from polysemy.stimuli.candidates import MatchRequest
from polysemy.stimuli.design import EXCLUSION_LABELS, Covariate
from polysemy.stimuli.pool import CandidatePool
from polysemy.tabular.read import Sheet

NEIGHBOUR_CITATIONS = {
    "old20": "OLD20 (Yarkoni, Balota & Yap 2008)",
    "coltheart_n": "Coltheart's N (Coltheart, Davelaar, Jonasson & Besner 1977)",
}
POS_NAMES = {"n": "nouns", "v": "verbs", "a": "adjectives", "r": "adverbs"}


def describe_selection(pool: CandidatePool, request: MatchRequest) -> Iterator[str]:
    """Yield sentences on the input, groups and exclusions that `request` applied to `pool`."""
    file_name = _get_file_name(pool.sheet)
    condition = f", among the rows where {request.where}" if request.where else ""
    yield (
        f"Stimuli were selected from {file_name} ({format_count(len(pool.sheet.frame), 'row')}) "
        f"with polysemy {version('polysemy')}{condition}."
    )
    if options := _format_options(request.input_options):
        yield f"The input was read with {join_with_and(options)}."
    for sheet in pool.joined_sheets:
        columns = join_with_and(sheet.frame.columns)
        yield f"From {_get_file_name(sheet)} we added {columns}, by word (--join)."
    if pos := (request.pos or "").lower():
        yield f"Homonymy was measured within {POS_NAMES.get(pos, pos)} only (--pos {pos})."
    for factor in request.factors:
        rules = "; ".join(f"{label}: {rule}" for label, rule in (factor.conditions or {}).items())
        yield f"Groups were defined by {factor.name}" + (f" ({rules})." if rules else ".")
    exclusions = [
        format_count(pool.exclusion_counts[plural], singular, plural)
        for singular, plural in EXCLUSION_LABELS.values()
        if plural in pool.exclusion_counts
    ]
    if exclusions:
        yield f"We excluded {join_with_and(exclusions)}."
    kept_labels = [
        plural for kind, (_, plural) in EXCLUSION_LABELS.items() if kind in request.kept_kinds
    ]
    if kept_labels:
        yield f"We kept {join_with_and(kept_labels)} among the candidates (--keep)."
    measures = [text for name, text in NEIGHBOUR_CITATIONS.items() if name in pool.computed_columns]
    if measures:
        yield f"We computed {join_with_and(measures)} over {pool.measures.vocabulary_description}."


def describe_matching(
    matched_sets: pl.DataFrame, balance: pl.DataFrame, request: MatchRequest
) -> Iterator[str]:
    """Yield sentences on `matched_sets` and their `balance`."""
    set_count = matched_sets["match_set"].n_unique()
    if request.items:
        selection = (
            f"matches for {format_count(set_count, 'given item')} ({', '.join(request.items)}), "
            f"{request.n or 1} per {'item and group' if request.factors else 'item'}"
        )
    else:
        selection = f"{format_count(set_count, 'set')} with a word from each group"
        if request.n is None:
            selection += " (as many as possible)"
    covariates = join_with_and([*map(_format_covariate, request.covariates)])
    yield f"We chose {selection}, by optimal assignment on the standardised {covariates}."
    if request.accept_poor:
        yield "No limit was set on the difference between the groups (--accept-poor)."
    yield from _describe_balance(balance, "groups")


def describe_rejects(request: MatchRequest, replaced_words: list[str]) -> Iterator[str]:
    """Yield sentences on the rejects of `request`, of which `replaced_words` had been selected."""
    if replaced_words:
        yield f"After inspection, we rejected {format_count(len(replaced_words), 'word')}."
    if request.rejects:
        yield f"These words were excluded, in this order (--reject): {', '.join(request.rejects)}."


def describe_lists(list_balance: pl.DataFrame, request: MatchRequest) -> Iterator[str]:
    """Yield sentences on the lists of `request` and their `list_balance`."""
    if request.has_groups:
        subject, scope = "The sets", " within each group"
    else:
        subject = f"Randomly sampled words, {request.n} per list," if request.n else "All words"
        scope = ""
    covariates = join_with_and([covariate.name for covariate in request.covariates])
    yield (
        f"{subject} were assigned to {request.list_count} lists, by pairwise swaps that equalised "
        f"the means of {covariates}{scope} (--lists {request.list_count} --seed {request.seed})."
    )
    yield from _describe_balance(list_balance, "lists")


def describe_sources(connection: Connection) -> Iterator[str]:
    """Yield the settings of the database at `connection`, and a list of citations."""
    settings = query_row(connection, "from settings")
    sources = query_rows(
        connection, "from sources where role in ('wordnet', 'language', 'weights')"
    )
    wordnet = " ".join(filter(None, (sources[0]["name"], sources[0]["version"])))
    yield (
        f"The measures of ambiguity are estimates from {wordnet}, with a link threshold "
        f"of {settings['link_threshold']:g} and a cutoff of {settings['cutoff']} for π, which "
        f"{'counts' if settings['include_names'] else 'ignores'} proper names. Shares of "
        f"meanings rest on {_describe_share_source(connection)}."
    )
    if query_value(connection, "select label_coverage from link_status"):
        shares = " and their shares" if settings["frequency_source"] == GENERAL else ""
        yield (
            f"The meanings{shares} are model-labelled: a language model, not human raters, "
            "grouped the senses and judged which of them speakers know."
        )
    if word_count := query_value(connection, "select count(distinct lemma) from sense_overrides"):
        yield f"We overrode the meanings of {format_count(word_count, 'word')} of the lexicon."
    citations = [
        "Utt & Padó 2011, Ontology-based Distinction between Polysemy and Homonymy (IWCS)",
        *(f"{row['name']}: {row['citation'].rstrip('.')}" for row in sources if row["citation"]),
    ]
    citation_list = "".join(f"\n- {citation}." for citation in citations)
    yield f"\n\nTo cite, besides your table's source:{citation_list}"


def _describe_share_source(connection: Connection) -> str:
    source = query_value(connection, "select count_source from source_in_force")
    counts = describe_count_source(source).replace("`", "")
    ratings = query_row(
        connection,
        "select min(source) as source, count(distinct lemma) as word_count, "
        "min(n_raters) as minimum, max(n_raters) as maximum from ratings_in_force",
    )
    if not ratings["word_count"]:
        return counts
    raters = ""
    if ratings["maximum"]:
        minimum = f"{ratings['minimum']} to " if ratings["minimum"] < ratings["maximum"] else ""
        raters = f", {minimum}{format_count(ratings['maximum'], 'rater')} per word"
    return (
        f"people's ratings ({ratings['source']}: {format_count(ratings['word_count'], 'word')}"
        f"{raters}), normalized within participant and word. For any word that was not rated, "
        f"they rest on {counts}"
    )


def _describe_balance(balance: pl.DataFrame, subject: str) -> Iterator[str]:
    if len(balance):
        max_smd = balance.select(pl.col("smd_picked").abs().max()).item()
        bound = max(1, math.ceil(100 * max_smd)) / 100
        yield f"No two {subject} differed in a mean by more than {bound:.2f} standard deviations."


def _get_file_name(sheet: Sheet) -> str:
    return sheet.name.rpartition("/")[2]


def _format_covariate(covariate: Covariate) -> str:
    if math.isfinite(covariate.tolerance):
        return f"{covariate.name} (within {covariate.tolerance:.15g})"
    return covariate.name


def _format_options(options: dict[str, object]) -> list[str]:
    """Return the options that are set, in command-line syntax."""
    return [
        Parameter(name, value if isinstance(value, bool) else shlex.quote(str(value))).format_flag()
        for name, value in options.items()
        if value is not None
    ]
