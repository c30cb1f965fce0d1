"""Combine the answers for each word into rows of the shipped label files."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

from polysemy.database.sql import Row
from polysemy.training.labelling.answers import ENTRY, WordAnswer

LINK_NAMES = {
    "E": None,
    "U": "unrelated",
    "m": "metaphor",
    "M": "weak metaphor",
    "c": "metonymy",
    "C": "weak metonymy",
    "d": "conversion",
}


@dataclass(frozen=True)
class LabelledWord:
    """The independent answers for one word, in the order of the passes, and any adjudication."""

    passes: Sequence[WordAnswer]
    adjudication: WordAnswer | None

    @property
    def passes_agree(self) -> bool:
        """Whether all passes have the same meanings and the same entries."""
        groupings = {
            (
                frozenset(answer.group_senses().values()),
                frozenset(answer.group_senses((ENTRY,)).values()),
            )
            for answer in self.passes
        }
        return len(groupings) == 1

    @property
    def final_answer(self) -> WordAnswer | None:
        """The source of the links and descriptions. None while an adjudication is pending."""
        return self.adjudication or (self.passes[0] if self.passes_agree else None)

    @property
    def answers(self) -> list[WordAnswer]:
        return [*filter(None, [self.adjudication]), *self.passes]


def build_label_rows(
    word: LabelledWord, final: WordAnswer, sense_keys: Mapping[str, str]
) -> dict[str, list[Row]]:
    """Return the rows of `word` for each label file. `sense_keys` maps its sense ids to keys."""
    return {
        "words": [_build_word_row(word)],
        "senses": [*_iter_sense_rows(word, final, sense_keys)],
        "meanings": [*_iter_meaning_rows(final, sense_keys)],
    }


def _build_word_row(word: LabelledWord) -> Row:
    """A flag needs half of the answers. Numbers are means."""
    answers = word.answers
    ratings = [each.homonymy_rating for each in answers if each.homonymy_rating is not None]
    unlisted = [answer for answer in answers if answer.unlisted_meaning]
    has_unlisted = 2 * len(unlisted) >= len(answers)
    return {
        "lemma": answers[0].lemma,
        "homonymy_rating": round(fmean(ratings), 1) if ratings else None,
        "is_offensive": fmean(answer.is_offensive for answer in answers) >= 0.5,
        "unlisted_meaning": unlisted[0].unlisted_meaning if has_unlisted else None,
        "unlisted_share": round(fmean(a.unlisted_share for a in unlisted))
        if has_unlisted
        else None,
        "n_passes": len(word.passes),
        "is_adjudicated": word.adjudication is not None,
    }


def _iter_sense_rows(
    word: LabelledWord, final: WordAnswer, sense_keys: Mapping[str, str]
) -> Iterator[Row]:
    if not final.senses:
        return
    shares = _average_shares(word.answers)
    entry_heads, meaning_heads = [*final.group_senses((ENTRY,))], [*final.group_senses()]
    for sense_id, sense in final.senses.items():
        yield {
            "sense_key": sense_keys[sense_id],
            "entry": entry_heads.index(final.find_head(sense_id, (ENTRY,))) + 1,
            "meaning": meaning_heads.index(final.find_head(sense_id)) + 1,
            "share": shares[sense_id],
            "is_known": sense.is_known,
            "link": LINK_NAMES[sense.link],
            "parent_sense_key": sense.parent_id and sense_keys[sense.parent_id],
        }


def _average_shares(answers: Sequence[WordAnswer]) -> dict[str, float]:
    """Return each sense's mean percentage of the listed senses. The result adds up to 100."""
    totals = [sum(sense.share for sense in answer.senses.values()) for answer in answers]
    shares = {
        sense_id: round(
            fmean(100 * a.senses[sense_id].share / n for a, n in zip(answers, totals, strict=True)),
            1,
        )
        for sense_id in answers[0].senses
    }
    largest_id = max(shares, key=shares.__getitem__)
    return shares | {largest_id: round(shares[largest_id] + 100 - sum(shares.values()), 1)}


def _iter_meaning_rows(final: WordAnswer, sense_keys: Mapping[str, str]) -> Iterator[Row]:
    meanings = final.group_senses()
    if len(meanings) < 2:
        return
    for head_id, sense_ids in meanings.items():
        description = final.descriptions[head_id]
        is_known = any(final.senses[sense_id].is_known for sense_id in sense_ids)
        example_1, example_2 = description.examples if is_known else (None, None)
        yield {
            "sense_key": sense_keys[head_id],
            "label": description.label,
            "associates": ", ".join(description.associates) if is_known else None,
            "example_1": example_1,
            "example_2": example_2,
        }
