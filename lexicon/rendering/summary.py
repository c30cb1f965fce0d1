"""Decide what to display of a word. The text, the HTML and the picture only format the result."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from polysemy.database.sql import Row
from polysemy.formatting import format_count, format_list, join_with_and
from polysemy.lexicon.rendering import noun_types, reasons, verdict
from polysemy.lexicon.rendering.sense_tree import SenseNode, build_tree, select_senses
from polysemy.lexicon.rendering.word_rows import WordRows
from polysemy.meanings import GENERAL

MIN_USES_FOR_SENSE_SHARES = 20  # in counted sources; `general` is an estimate at any frequency
# The default view divides SENSE_LIMIT senses among the meanings, within these bounds for each.
SENSE_LIMIT, MIN_SENSES_PER_MEANING, MAX_SENSES_PER_MEANING = 12, 2, 6
MAX_LISTED_LABELS = 3


@dataclass(frozen=True)
class Section:
    """A meaning, the proper names, or all senses in a lexicon that has no meanings."""

    heading: str | None
    senses: list[SenseNode]
    hidden_senses: str | None = None  # such as "3 more senses"
    examples: list[str] = field(default_factory=list)
    notes: list[tuple[str, str]] = field(default_factory=list)  # (caption, text)
    meaning: Row | None = None  # its row of the view `meanings`


@dataclass(frozen=True)
class WordSummary:
    """The parts of a word's page, in display order."""

    title: str
    verdict: str
    remarks: list[str]
    sections: list[Section]
    closing_remarks: list[str]
    types: list[str]
    type_pairs: list[tuple[str, int, int, str]]
    pi: str
    provenance: list[str]
    show_all: bool

    def format_footer(self, all_option: str) -> str:
        """Return the provenance, and a hint at `all_option` unless everything is displayed."""
        hints = [] if self.show_all else [f"{all_option} shows more."]
        return " ".join([*self.provenance, *hints])


def summarize_word(word: WordRows, *, show_all: bool, truncate: bool = True) -> WordSummary:
    """Return the page of `word`.

    Without `show_all`, it omits the evidence, the obscure senses and, if `truncate`, the rare ones.
    """
    hides_obscure = bool(word.known_meanings) and not (show_all or word.is_overridden)
    hidden_meanings = word.obscure_meanings if hides_obscure else []
    meanings = [meaning for meaning in word.common_meanings if meaning not in hidden_meanings]
    if show_all:
        limit = None
    elif not truncate:
        limit = len(word.synsets)
    else:
        limit = SENSE_LIMIT // max(len(meanings), 1)
        limit = max(MIN_SENSES_PER_MEANING, min(limit, MAX_SENSES_PER_MEANING))
    sections = [_build_meaning_section(word, meanings, i, limit) for i in range(len(meanings))]
    if not word.meanings:
        sections.append(_build_plain_section(word, None, [*word.synsets.values()], None))
    if word.names and not hides_obscure:
        sections.append(_build_plain_section(word, "As a proper name", word.names, limit))
    closing_remarks = [word.missing_links_reason] if word.missing_links_reason else []
    if hides_obscure:
        closing_remarks += _describe_hidden(hidden_meanings, word.names)
    if word.patterns:
        closing_remarks.append(_describe_patterns(word))
    return WordSummary(
        title=word.lemma.replace("_", " "),
        verdict=verdict.describe_verdict(word),
        remarks=[*verdict.list_remarks(word, meanings), *verdict.describe_measures(word)],
        sections=sections,
        closing_remarks=closing_remarks,
        types=[*noun_types.describe_types(word, show_all=show_all)],
        type_pairs=noun_types.list_type_pairs(word) if show_all else [],
        pi=noun_types.describe_pi(word, show_all=show_all),
        provenance=[*verdict.describe_provenance(word, show_all=show_all)],
        show_all=show_all,
    )


def format_percent(share: float | None) -> str:
    """Return `share` as a percentage that is never 0% or 100%, or an empty string for None."""
    if share is None:
        return ""
    return "<1%" if share < 0.005 else ">99%" if share >= 0.995 else f"{share:.0%}"


def _build_meaning_section(
    word: WordRows, meanings: list[Row], index: int, limit: int | None
) -> Section:
    """Return the section of `meanings[index]`. A `limit` of None gives the full view."""
    meaning = meanings[index]
    senses = word.get_senses(meaning)
    displayed = senses if limit is None else select_senses(senses, limit)
    examples, notes = meaning["examples"] or [], []
    if limit is None:
        if meaning["associates"]:
            notes.append(("Associates", ", ".join(meaning["associates"])))
        if meaning["origin"]:
            notes.append(("Origin", meaning["origin"]))
        notes += reasons.list_reasons(word, meaning, meanings[:index])
    return Section(
        heading=_format_heading(word, meaning, index + 1, show_all=limit is None),
        senses=build_tree(displayed, word.synsets, _compute_share_per_use(word, meaning)),
        hidden_senses=_describe_hidden_senses(senses, displayed),
        examples=examples if limit is None else examples[:1],
        notes=notes,
        meaning=meaning,
    )


def _build_plain_section(
    word: WordRows, heading: str | None, senses: list[Row], limit: int | None
) -> Section:
    displayed = senses if limit is None else select_senses(senses, limit)
    nodes = build_tree(displayed, word.synsets, None)
    return Section(heading, nodes, _describe_hidden_senses(senses, displayed))


def _format_heading(word: WordRows, meaning: Row, number: int, *, show_all: bool) -> str | None:
    parts = []
    if len(word.common_meanings) > 1:
        parts.append(f"{number}. {meaning['label']}" if meaning["label"] else f"Meaning {number}")
        if meaning["share"] is not None:
            share = f"{format_percent(meaning['share'])} of uses"
            if show_all:
                share += f" ({meaning['share_low']:.0%} to {meaning['share_high']:.0%})"
            parts.append(share)
    elif meaning["label"] and word.is_overridden:
        parts.append(f"1. {meaning['label']}")
    elif show_all:
        parts.append("Meaning 1")
    if show_all and meaning["is_known"] is False:
        parts.append("obscure")
    if show_all and meaning["is_offensive"]:
        parts.append("offensive in some sense")
    return ", ".join(parts) or None


def _compute_share_per_use(word: WordRows, meaning: Row) -> float | None:
    """Return the factor that makes the shares of the senses add up to the share of `meaning`."""
    is_counted = word.frequency_source != GENERAL and not word.is_rated
    if (
        meaning["share"] is None
        or len(word.synsets) - len(word.names) < 2
        or (is_counted and word.use_count < MIN_USES_FOR_SENSE_SHARES)
    ):
        return None
    use_count = sum(sense["n_uses"] for sense in word.get_senses(meaning))
    return meaning["share"] / use_count if use_count else 0.0


def _describe_hidden_senses(senses: list[Row], displayed: list[Row]) -> str | None:
    if not (hidden := [sense for sense in senses if sense not in displayed]):
        return None
    obscure_count = sum(sense["is_known"] is False for sense in hidden)
    if obscure_count == len(hidden):
        return format_count(obscure_count, "obscure sense")
    suffix = f", {obscure_count} of them obscure" if obscure_count else ""
    return format_count(len(hidden), "more sense") + suffix


def _describe_hidden(meanings: list[Row], names: list[Row]) -> Iterator[str]:
    parts = []
    if meanings:
        labels = [meaning["label"] for meaning in meanings if meaning["label"]]
        suffix = f" ({format_list(labels, MAX_LISTED_LABELS)})" if labels else ""
        parts.append(format_count(len(meanings), "obscure meaning") + suffix)
    if names:
        parts.append(format_count(len(names), "proper name"))
    if parts:
        yield f"Not shown: {join_with_and(parts)}."


def _describe_patterns(word: WordRows) -> str:
    descriptions = (
        f"{row['pattern']} ({word.synsets[row['synset_a']]['sense_id']}, "
        f"{word.synsets[row['synset_b']]['sense_id']})"
        for row in word.patterns
    )
    return f"Regular patterns: {'; '.join(descriptions)}"
