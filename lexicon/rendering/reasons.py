"""Explain why senses are one meaning or two: first the labels, then the independent evidence.

Evidence against the grouping is introduced by "although".
"""

from collections.abc import Iterator

from polysemy.database.sql import Row
from polysemy.formatting import join_with_and
from polysemy.lexicon.rendering.word_rows import WordRows

MIN_DICTIONARY_PROBABILITY = 0.7
MIN_SIMILAR_COSINE, MAX_DISSIMILAR_COSINE = 0.5, 0.35  # of two glosses
MIN_LANGUAGES = 3
MAX_LISTED_SENSES = 6
OTHER_ORIGIN_COLUMNS = ("other_origins", "other_origins_across_pos")
SEPARATE_ENTRY_COLUMNS = (
    *("same_origin_apart", "related_origins", "unstated_origin"),
    *OTHER_ORIGIN_COLUMNS,
)


def list_reasons(
    word: WordRows, meaning: Row, earlier_meanings: list[Row]
) -> Iterator[tuple[str, str]]:
    """Yield (caption, text) on what unites `meaning`, and parts it from the nearest earlier one."""
    synset_ids = _get_synset_ids(word, meaning)
    if inner_links := [link for link in word.links if _get_endpoints(link) <= synset_ids]:
        yield "Together", _explain_grouping(word, synset_ids, inner_links)
    candidates = []
    for number, other in enumerate(earlier_meanings, 1):
        other_ids = _get_synset_ids(word, other)
        links = [
            link
            for link in word.links
            if _get_endpoints(link) & synset_ids and _get_endpoints(link) & other_ids
        ]
        if links:
            is_same_entry = other["entry"] == meaning["entry"]
            candidates.append((is_same_entry, _compute_mean(links, "relatedness"), -number, links))
    if candidates:
        is_same_entry, _, negated_number, links = max(candidates)
        reason = _explain_split(word, links, is_same_entry=is_same_entry)
        yield f"Apart from {-negated_number}", reason


def _explain_grouping(word: WordRows, synset_ids: set[str], links: list[Row]) -> str:
    label_values = {link["same_meaning"] for link in links}
    if word.is_overridden and not all(_is_joined(word, link) for link in links):
        basis = "your override joins them"
    elif False in label_values:
        basis = "your settings join them, although the labels separate some"
    elif label_values == {True}:
        basis = "the labels make them one meaning"
    elif True in label_values:
        basis = "the labels join some, and the statistical model adds the others"
    else:
        basis = "the statistical model joins them"
    strongest = max(links, key=lambda link: _compute_mean([link], *OTHER_ORIGIN_COLUMNS))
    if _compute_mean([strongest], *OTHER_ORIGIN_COLUMNS) >= MIN_DICTIONARY_PROBABILITY:
        pair = _format_senses(word, _get_endpoints(strongest))
        basis += f", although Webster's dictionary gives {pair} different origins"
    return "; ".join([basis, *_list_evidence_for_grouping(word, synset_ids, links)]) + "."


def _explain_split(word: WordRows, links: list[Row], *, is_same_entry: bool) -> str:
    label_values = {link["same_meaning"] for link in links}
    if word.is_overridden and any(_is_joined(word, link) for link in links):
        basis = "your override separates them"
    elif True in label_values:
        basis = "your settings separate them, although the labels make them one meaning"
    elif False not in label_values:
        basis = "the statistical model separates them"
    elif is_same_entry:
        basis = "the labels make them unrelated meanings of one entry"
    else:
        basis = "the labels make them separate entries"
    covered_links = [link for link in links if link["is_covered"]]
    if _has_dictionary_support(covered_links, "same_origin"):
        agrees, finding = is_same_entry, "one origin"
    elif _has_dictionary_support(covered_links, *OTHER_ORIGIN_COLUMNS):
        agrees, finding = not is_same_entry, "different origins"
    elif _has_dictionary_support(covered_links, *SEPARATE_ENTRY_COLUMNS):
        agrees, finding = not is_same_entry, "separate entries"
    else:
        agrees, finding = False, None
    if finding:
        basis += f", {'and' if agrees else 'although'} Webster's dictionary gives them {finding}"
    return "; ".join([basis, *_list_evidence_for_split(links, covered_links)]) + "."


def _is_joined(word: WordRows, link: Row) -> bool:
    """Return whether the two senses of `link` would be one meaning without an override."""
    return link["joined_at"] is not None and link["joined_at"] >= word.settings["link_threshold"]


def _list_evidence_for_grouping(
    word: WordRows, synset_ids: set[str], links: list[Row]
) -> Iterator[str]:
    """Yield each kind of evidence, with the pair of senses for which it is strongest."""
    covered_links = [link for link in links if link["is_covered"]]
    cognate_pairs = [
        _get_endpoints(link)
        for link in covered_links
        if link["same_origin"] >= MIN_DICTIONARY_PROBABILITY
    ]
    if cognate_pairs:
        neighbourhoods = (
            {endpoint for pair in cognate_pairs if synset_id in pair for endpoint in pair}
            for synset_id in word.synsets
        )
        cognates = max(neighbourhoods, key=len)
        if cognates == synset_ids:
            subject = "both" if len(cognates) == 2 else "them all"
        elif len(cognates) <= MAX_LISTED_SENSES:
            subject = _format_senses(word, cognates)
        else:
            subject = f"{len(cognates)} of these senses"
        yield f"Webster's dictionary gives {subject} one origin"
    if shared := [link for link in covered_links if link["n_languages_sharing"] >= MIN_LANGUAGES]:
        best = max(shared, key=lambda link: link["shared_translation"])
        yield (
            f"{best['n_languages_sharing']} of {best['n_languages']} other languages have one "
            f"word or stem for {_format_senses(word, _get_endpoints(best))}"
        )
    similar = [link for link in covered_links if link["gloss_similarity"] >= MIN_SIMILAR_COSINE]
    if pointer_links := [link for link in links if link["shared_pointer"]]:
        best = max(pointer_links, key=lambda link: link["relatedness"])
        pair = _format_senses(word, _get_endpoints(best))
        yield f"WordNet ties {pair} to each other or to one concept"
    elif similar:
        best = max(similar, key=lambda link: link["gloss_similarity"])
        yield f"{_format_senses(word, _get_endpoints(best))} are defined alike"


def _list_evidence_for_split(links: list[Row], covered_links: list[Row]) -> Iterator[str]:
    if covered_links:
        language_count = max(link["n_languages"] for link in covered_links)
        if language_count >= MIN_LANGUAGES and not _compute_mean(
            covered_links, "n_languages_sharing"
        ):
            yield f"none of {language_count} other languages has one word for both"
        if _compute_mean(covered_links, "gloss_similarity") < MAX_DISSIMILAR_COSINE:
            yield "their definitions have little in common"
    if all(link["two_species"] for link in links):
        yield "they are different species"


def _has_dictionary_support(links: list[Row], *columns: str) -> bool:
    """Return whether the dictionary covers enough of `links`, and `columns` hold for those."""
    coverage = _compute_mean(links, "same_origin", *SEPARATE_ENTRY_COLUMNS)
    return (
        coverage > 1 - MIN_DICTIONARY_PROBABILITY
        and _compute_mean(links, *columns) >= MIN_DICTIONARY_PROBABILITY * coverage
    )


def _compute_mean(links: list[Row], *columns: str) -> float:
    """Return the mean over `links` of the sum of `columns`. NULL counts as 0."""
    return float(sum(link[name] or 0 for link in links for name in columns) / (len(links) or 1))


def _format_senses(word: WordRows, synset_ids: set[str]) -> str:
    return join_with_and(
        [sense["sense_id"] for synset_id, sense in word.synsets.items() if synset_id in synset_ids]
    )


def _get_synset_ids(word: WordRows, meaning: Row) -> set[str]:
    return {sense["synset_id"] for sense in word.get_senses(meaning)}


def _get_endpoints(link: Row) -> set[str]:
    return {link["synset_a"], link["synset_b"]}
