"""Describe the basic types of a noun and its polysemy index π (Utt & Padó 2011)."""

from collections.abc import Iterator

from polysemy.database.sql import Row
from polysemy.formatting import format_count, format_list
from polysemy.lexicon.rendering.word_rows import WordRows

PAIR_COLUMNS = ("pair", "nouns", "bin", "verdict")
MAX_LISTED_TYPES = 6


def describe_types(word: WordRows, *, show_all: bool) -> Iterator[str]:
    """Yield a line that counts the noun's types and, with `show_all`, one line per type."""
    if not (nouns := _list_nouns(word)):
        return
    senses_by_type: dict[str | None, list[Row]] = {}
    for sense in nouns:
        senses_by_type.setdefault(sense["basic_type"], []).append(sense)
    codes = [code for code in senses_by_type if code]
    counts = f"{format_count(len(nouns), 'sense')}, {format_count(len(codes), 'basic type')}"
    if codes and not show_all:
        counts += f" ({format_list(codes, MAX_LISTED_TYPES)})"
    yield f"As a noun: {counts}"
    if show_all:
        for code, senses in senses_by_type.items():
            name = f"{code}  {senses[0]['type_name'] or ''}".strip() if code else "no anchor covers"
            yield f"  {name}: {', '.join(sense['sense_id'] for sense in senses)}"


def list_type_pairs(word: WordRows) -> list[tuple[str, int, int, str]]:
    """Return the PAIR_COLUMNS of each pair of the noun's types, the most frequent first."""
    return [
        (
            f"{pair['type_a']} {pair['type_b']}",
            pair["frequency"],
            pair["bin"],
            "polysemous" if pair["is_polysemous"] else "idiosyncratic",
        )
        for pair in sorted(word.type_pairs, key=lambda p: (p["bin"], p["type_a"], p["type_b"]))
    ]


def describe_pi(word: WordRows, *, show_all: bool) -> str:
    """Return the value of π with its definition, or the reason why the word has none."""
    if pairs := word.type_pairs:
        polysemous_count = sum(pair["is_polysemous"] for pair in pairs)
        equation = f"π = {polysemous_count}/{len(pairs)} = {polysemous_count / len(pairs):.2f}"
        if not show_all:
            return f"{equation}, the share of its pairs of types that many nouns have"
        return (
            f"{equation}, the share of polysemous pairs (Utt & Padó 2011). A pair is polysemous "
            f"if so many nouns have it that it is in the top {word.settings['cutoff']} bins."
        )
    if nouns := _list_nouns(word):
        has_type = any(sense["basic_type"] for sense in nouns)
        cause = "only one basic type" if has_type else "no basic type"
        return f"No π: it compares pairs of types, and the noun has {cause}."
    if any(sense["pos"] == "n" for sense in word.senses):
        return "No π: the noun is only a name, and settings.include_names is false."
    return "No π: it is a measure of nouns."


def _list_nouns(word: WordRows) -> list[Row]:
    return [sense for sense in word.synsets.values() if sense["counts_for_pi"]]
