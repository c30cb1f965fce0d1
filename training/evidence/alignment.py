"""Align a word's senses with its dictionary entries, and derive features for each sense pair.

The alignment is soft: P(entry | sense) = softmax(score / TEMPERATURE), over the entries and a null
entry. A score is a cosine similarity plus the offsets below.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, softmax

from polysemy.stats.ranks import Floats
from polysemy.training.evidence.etymons import Etymology, Origin

TEMPERATURE = 0.05
NULL_ENTRY_SCORE = 0.35  # the score of the null entry
POS_MISMATCH_OFFSET = -0.2
OBSOLETE_OFFSET = -0.05
# An entry without an etymology mostly continues the one before it, in another part of speech.
PRECEDING_OFFSET, FOLLOWING_OFFSET, SAME_POS_OFFSET = 0.2, -0.1, -0.25
SELF_SOURCE_SCORE = 0.25  # the score for an entry without an etymology to be its own source
# A verb and its noun often have etymologies that share nothing: Old English hūs and hūsian.
CROSS_POS_THRESHOLD = 0.55  # the similarity at which entries of two parts of speech are one word
MIN_ORIGIN_PROBABILITY = 0.9  # below this, no origin is reported

FEATURE_NAMES = (
    *("in_dictionary", "same_origin", "same_origin_apart", "related_origins", "other_origins"),
    *("other_origins_across_pos", "unstated_origin", "entry_similarity", "entry_mentions_word"),
)

Flags = NDArray[np.bool_]


@dataclass(frozen=True)
class Entry:
    """An entry of the dictionary. Each array has a row for each of its definitions."""

    pos: str | None
    etymology: Etymology | None
    vectors: Floats
    is_obsolete: Flags
    mentions_word: Flags

    @property
    def states_origin(self) -> bool:
        return self.etymology is not None and not self.etymology.only_cites_homograph


@dataclass(frozen=True)
class Alignment:
    features: dict[str, Floats]  # for each of FEATURE_NAMES, a matrix over the senses
    origins: list[Origin | None]  # for each sense


def align_senses(vectors: Floats, pos: Sequence[str], entries: Sequence[Entry]) -> Alignment:
    """Return the alignment of the senses that have `vectors` and `pos` with `entries`."""
    n_senses = len(vectors)
    if not entries:
        return Alignment(
            dict.fromkeys(FEATURE_NAMES, np.zeros((n_senses, n_senses))), [None] * n_senses
        )
    scores = [
        *(_score_entry(vectors, pos, entry) for entry in entries),
        np.full(n_senses, NULL_ENTRY_SCORE),
    ]
    p_entry = softmax(np.column_stack(scores) / TEMPERATURE, axis=1)[:, :-1]

    same_pos = np.array([[a.pos == b.pos for b in entries] for a in entries])
    # Two entries of a noun are two words. A verb has one for transitive senses and one for others.
    is_contrastive = same_pos & np.array([entry.pos != "v" for entry in entries])
    similarity = np.array([[(a.vectors @ b.vectors.T).max() for b in entries] for a in entries])
    similarity += SAME_POS_OFFSET * is_contrastive
    sources = _infer_origin_sources(entries, similarity)
    p_origin = p_entry @ sources

    identity = np.eye(len(entries))
    has_origin = np.array([entry.states_origin for entry in entries])
    both_stated = np.outer(has_origin, has_origin)
    cross_pos_related = (
        expit((similarity - CROSS_POS_THRESHOLD) / TEMPERATURE) * ~same_pos * both_stated
    )
    relatedness = _compute_relatedness(entries, similarity, sources)
    related = np.maximum(relatedness, cross_pos_related) * (1 - identity)
    unrelated = 1 - identity - related
    shared_origin = sources @ (identity + related * ~same_pos) @ sources.T
    separate_entries = is_contrastive * (1 - identity)
    features = {
        "in_dictionary": np.ones((n_senses, n_senses)),
        "same_origin": _compute_pair_probabilities(p_entry, shared_origin * (1 - separate_entries)),
        "same_origin_apart": _compute_pair_probabilities(p_entry, shared_origin * separate_entries),
        "related_origins": _compute_pair_probabilities(p_origin, related * same_pos),
        "other_origins": _compute_pair_probabilities(p_origin, unrelated * both_stated * same_pos),
        "other_origins_across_pos": _compute_pair_probabilities(
            p_origin, unrelated * both_stated * ~same_pos
        ),
        "unstated_origin": _compute_pair_probabilities(p_origin, unrelated * ~both_stated),
    }
    origins = [_select_origin(entries, probabilities) for probabilities in p_origin]
    return Alignment(features | _compute_definition_features(vectors, entries), origins)


def _compute_pair_probabilities(memberships: Floats, relation: Floats) -> Floats:
    """Return M R Mᵀ: for each sense pair, the probability that its entries are in `relation`."""
    probabilities: Floats = memberships @ relation @ memberships.T
    return probabilities


def _score_entry(vectors: Floats, pos: Sequence[str], entry: Entry) -> Floats:
    """Return each sense's score against the most similar definition of `entry`."""
    best_scores = (vectors @ entry.vectors.T + OBSOLETE_OFFSET * entry.is_obsolete).max(axis=1)
    scores: Floats = best_scores + POS_MISMATCH_OFFSET * np.array(
        [entry.pos not in (None, sense_pos) for sense_pos in pos]
    )
    return scores


def _infer_origin_sources(entries: Sequence[Entry], similarity: Floats) -> Floats:
    """Return a matrix whose [i, j] is the probability that entry j states the origin of entry i."""
    sources, indexes = np.eye(len(entries)), np.arange(len(entries))
    following_offsets = np.array(
        [FOLLOWING_OFFSET if entry.states_origin else -np.inf for entry in entries]
    )
    for index, entry in enumerate(entries):
        if not entry.states_origin:
            position_offsets = np.where(
                indexes > index, following_offsets, PRECEDING_OFFSET * (indexes == index - 1)
            )
            scores = similarity[index] + position_offsets
            scores[index] = SELF_SOURCE_SCORE
            sources[index] = softmax(scores / TEMPERATURE) @ sources
    return sources


def _compute_relatedness(entries: Sequence[Entry], similarity: Floats, sources: Floats) -> Floats:
    """Return the probability, per pair, that the etymologies are related or one cites the other."""
    etymologies = [entry.etymology for entry in entries]
    related = np.array(
        [[float(bool(a and b and a.is_related(b))) for b in etymologies] for a in etymologies]
    )
    for index, entry in enumerate(entries):
        others = np.arange(len(entries)) != index
        if entry.etymology and entry.etymology.is_from_homograph and others.any():
            p_referent = softmax(similarity[index, others] / TEMPERATURE) @ sources[others]
            related[index] = related[:, index] = np.maximum(related[index], p_referent)
    return related


def _compute_definition_features(vectors: Floats, entries: Sequence[Entry]) -> dict[str, Floats]:
    """Return features of each sense's nearest definitions, regardless of their entries."""
    definitions = np.vstack([entry.vectors for entry in entries])
    nearest = softmax(vectors @ definitions.T / TEMPERATURE, axis=1)
    mentions = nearest @ np.concatenate([entry.mentions_word for entry in entries])
    return {
        "entry_similarity": _compute_pair_probabilities(nearest, definitions @ definitions.T),
        "entry_mentions_word": np.maximum.outer(mentions, mentions),
    }


def _select_origin(entries: Sequence[Entry], probabilities: Floats) -> Origin | None:
    totals: Counter[Origin | None] = Counter()
    for entry, probability in zip(entries, probabilities, strict=True):
        totals[entry.etymology.origin if entry.etymology else None] += probability
    ((origin, probability),) = totals.most_common(1)
    return origin if probability >= MIN_ORIGIN_PROBABILITY else None
