"""Describe a word in sentences: the verdict, the remarks below it, and the source of the data."""

from collections.abc import Iterator
from itertools import groupby

from polysemy.database.sql import Row
from polysemy.formatting import format_count, join_with_and
from polysemy.lexicon.rendering.word_rows import POS_NAMES, WordRows
from polysemy.meanings import GENERAL, LINK_THRESHOLD, describe_count_source


def describe_verdict(word: WordRows) -> str:
    """Return how many meanings speakers know, as a phrase without probabilities."""
    if not word.meanings:
        return format_count(len(word.synsets), "sense")
    if not word.common_meanings:
        return "only a proper name"
    known_count, obscure_count = len(word.known_meanings), len(word.obscure_meanings)
    unlabelled_count = len(word.common_meanings) - known_count - obscure_count
    if word.unlisted_meaning and not known_count:
        return "WordNet lacks a meaning that most speakers know"
    if word.unlisted_meaning:
        prefix = "a homonym: " if known_count > 1 else ""
        return f"{prefix}most speakers know {known_count + 1} meanings, of which WordNet lacks one"
    if known_count > 1:
        return f"a homonym: most speakers know {known_count} unrelated meanings"
    if known_count and len(word.common_meanings) > 1:
        parts = ["one meaning that people know"]
        if obscure_count:
            parts.append(
                "an obscure one" if obscure_count == 1 else f"{obscure_count} obscure ones"
            )
        if unlabelled_count:
            parts.append(f"{unlabelled_count} without a label")
        return ", and ".join(parts)
    verdict = _describe_grouping(
        word, is_estimate=bool(unlabelled_count) and not word.is_overridden
    )
    if obscure_count == len(word.common_meanings):
        verdict = f"{'obscure' if word.names else 'a word that few people know'}: {verdict}"
    return f"{verdict}; also a proper name" if word.names and not known_count else verdict


def _describe_grouping(word: WordRows, *, is_estimate: bool) -> str:
    sense_count = len(word.synsets) - len(word.names)
    if sense_count == 1:
        return "one meaning, with a single sense"
    if (meaning_count := len(word.common_meanings)) == 1:
        grouping = f"one meaning, with {sense_count} related senses"
    else:
        grouping = f"{meaning_count} unrelated meanings"
    return f"probably {grouping}" if is_estimate else grouping


def list_remarks(word: WordRows, meanings: list[Row]) -> Iterator[str]:
    """Yield the sentences below the verdict. `meanings` are those displayed, in their order."""
    yield from filter(None, (_describe_query(word, query) for query in word.queries))
    if word.base_forms:
        yield f"It is also {_describe_base_forms(word.base_forms, 'base_lemma')}."
    for noun in sorted({query["noun_spelling"] for query in word.queries} - {None}):
        yield f"The noun is spelled `{noun}`."
    if word.is_overridden:
        yield "This word is overridden: its meanings follow your labels in `meaning_overrides`."
    yield from _describe_shared_entries(meanings)
    if word.unlisted_meaning:
        suffix = " The shares omit it." if len(word.synsets) - len(word.names) > 1 else ""
        yield f"Not in WordNet 3.0: “{word.unlisted_meaning}”.{suffix}"
    if word.is_offensive:
        yield "It can be rude or offensive."


def _describe_shared_entries(meanings: list[Row]) -> Iterator[str]:
    numbered = sorted((meaning["entry"], number) for number, meaning in enumerate(meanings, 1))
    for _, pairs in groupby(numbered, key=lambda pair: pair[0]):
        if len(numbers := [str(number) for _, number in pairs]) > 1:
            yield f"Meanings {join_with_and(numbers)} share an origin, and one dictionary entry."


def _describe_query(word: WordRows, query: Row) -> str | None:
    """Return how an inflected form or an identifier resolved to `word`."""
    if query["base_forms"]:
        return f"`{query['query']}` is {_describe_base_forms(query['base_forms'], 'lemma')}."
    for sense in word.senses:
        if sense["sense_key"] == query["sense_key"]:
            return (
                f"`{query['query']}` is sense {sense['pos']}{sense['sense_number']} "
                f"({sense['sense_key']}, {sense['synset_id']}): "
                f"{sense['definition'] or '(no gloss)'}"
            )
    return None


def _describe_base_forms(base_forms: list[Row], lemma_column: str) -> str:
    return ", or ".join(
        f"the plural of `{row[lemma_column]}`"
        if row["pos"] == "n"
        else f"a form of the {POS_NAMES[row['pos']]} `{row[lemma_column]}`"
        for row in base_forms
    )


def describe_measures(word: WordRows) -> Iterator[str]:
    """Yield the probabilities, and the dominance and entropy with their 95% intervals."""
    for measures in word.homonymy:
        counts = [
            format_count(measures["n_clusters"], "meaning"),
            format_count(measures["n_entries"], "dictionary entry", "dictionary entries"),
            format_count(len(word.synsets) - len(word.names), "sense"),
        ]
        values = [f"{name} = {measures[name]:.2f}" for name in ("p_known_homonym", "p_homonymous")]
        if measures["dominance"] is not None:
            values += [
                f"{name} = {measures[name]:.2f} "
                f"({measures[f'{name}_low']:.2f} to {measures[f'{name}_high']:.2f})"
                for name in ("dominance", "entropy")
            ]
        yield f"{', '.join(counts)}; {', '.join(values)}."


def describe_provenance(word: WordRows, *, show_all: bool) -> Iterator[str]:
    """Yield sentences on what grouped the senses, and on the counts behind the shares."""
    if len(word.synsets) - len(word.names) < 2 or not word.meanings:
        if word.unlisted_meaning or word.senses[0]["is_offensive"]:
            yield "The remarks are model-labelled."
        return
    source, threshold = word.frequency_source, word.settings["link_threshold"]
    is_labelled = any(meaning["is_known"] is not None for meaning in word.common_meanings)
    basis = "model-labelled estimates" if is_labelled else "statistical estimates"
    if threshold != LINK_THRESHOLD:
        basis += f", regrouped at link_threshold = {threshold:g}"
    grouping = "Apart from your override, meanings" if word.is_overridden else "Meanings"
    if source != word.settings["frequency_source"]:
        yield f"It is not rated in `{word.settings['frequency_source']}`, so `{source}` applies."
    if word.is_rated:
        rater_count = word.meanings[0]["n_raters"]
        raters = format_count(rater_count, "rater") if rater_count else "the ratings"
        yield f"{grouping} are {basis}. Shares are from {raters} in `{source}`."
    elif not word.use_count:
        yield f"{grouping} are {basis}."
        yield f"There are no shares, since it has no use in {describe_count_source(source)}."
    elif source == GENERAL and not show_all:
        yield f"{grouping} and shares are {basis}."
    else:
        uses = format_count(round(word.use_count), "use")
        yield f"{grouping} are {basis}. Shares are from {uses} in {describe_count_source(source)}."
