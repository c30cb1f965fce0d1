"""Parse and validate labellers' answers, in the notation that guide.md defines."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from polysemy.tabular.encoding import decode_text

BATCH_SUFFIX, ANSWER_SUFFIX = ".batch", ".answer"
ENTRY, MEANING = "E", "U"
SENSE_ID = r"[nvar]\d+"
SENSE = re.compile(rf"({SENSE_ID})=(?:E|([UmcMCd])({SENSE_ID})):(?=[\dx])(\d*)(x?)")
WORD_LINE = re.compile(r"(\S+)(?: (\d))?((?: \S+=\S+)*)( !)?(?: \+(\d+) ([^!|]+?))?( !)?")
OMIT_DESCRIPTIONS = "Omit the descriptions."
SHARE_TOTAL_RANGE = range(70, 131)


@dataclass(frozen=True)
class SenseAnswer:
    link: str
    parent_id: str | None
    share: int
    is_known: bool


@dataclass(frozen=True)
class Description:
    label: str
    associates: list[str]
    examples: list[str]


@dataclass(frozen=True)
class WordAnswer:
    """`senses` is keyed by sense id, and `descriptions` by the id of a meaning's head."""

    lemma: str
    homonymy_rating: int | None
    senses: dict[str, SenseAnswer]
    is_offensive: bool
    unlisted_share: int
    unlisted_meaning: str | None
    descriptions: dict[str, Description]
    word_line: str

    def find_head(self, sense_id: str, links: tuple[str, ...] = (ENTRY, MEANING)) -> str:
        """Return the nearest ancestor of `sense_id`, itself included, that has one of `links`."""
        for _ in self.senses:
            sense = self.senses[sense_id]
            if sense.link in links or sense.parent_id is None:
                return sense_id
            sense_id = sense.parent_id
        raise ValueError(f"the links through {sense_id} form a cycle")

    def group_senses(self, links: tuple[str, ...] = (ENTRY, MEANING)) -> dict[str, frozenset[str]]:
        """Return the sense ids of each meaning by its head, or of each entry with `(ENTRY,)`."""
        heads = {sense_id: self.find_head(sense_id, links) for sense_id in self.senses}
        return {
            head: frozenset(sense_id for sense_id in heads if heads[sense_id] == head)
            for head in heads.values()
        }


def read_batch(path: Path) -> dict[str, list[str]]:
    """Return the sense ids of each lemma in the batch file at `path`."""
    blocks = re.split(r"^# ", path.read_text(encoding="utf-8"), flags=re.MULTILINE)[1:]
    return {
        block.split()[0]: re.findall(rf"^({SENSE_ID}) ", block, re.MULTILINE) for block in blocks
    }


def read_answers(batch_path: Path) -> tuple[dict[str, WordAnswer], list[str]]:
    """Return the valid answers by lemma, and an error message for each other word of the batch.

    A later answer for a lemma replaces an earlier one, so that corrections can be appended.
    """
    sense_ids = read_batch(batch_path)
    needs_descriptions = not batch_path.read_text(encoding="utf-8").startswith(OMIT_DESCRIPTIONS)
    answer_path = batch_path.with_suffix(ANSWER_SUFFIX)
    text = decode_text(answer_path.read_bytes(), str(answer_path), None).strip()
    blocks = {block.split()[0]: block for block in re.split(r"[\r\n]+(?=\S)", text) if block}
    errors = [f"{lemma}: no answer" for lemma in sense_ids if lemma not in blocks]
    answers = {}
    for lemma in filter(blocks.__contains__, sense_ids):
        try:
            answer = parse_answer(blocks[lemma])
            problems = list(_find_errors(answer, sense_ids[lemma]))
            if needs_descriptions:
                problems += _find_description_errors(answer)
        except ValueError as error:
            problems = [str(error)]
        if problems:
            errors.append(f"{lemma}: {'; '.join(problems)}")
        else:
            answers[lemma] = answer
    return answers, errors


def parse_answer(block: str) -> WordAnswer:
    """Parse a word's line and its description lines. Raise ValueError for a syntax error."""
    word_line, *description_lines = (
        " ".join(line.split()) for line in block.splitlines() if line.strip()
    )
    if not (match := WORD_LINE.fullmatch(word_line)):
        raise ValueError("expected `word P id=LINK:SHARE ... [!] [+SHARE unlisted meaning]`")
    lemma, rating, sense_fields, mark, unlisted_share, unlisted_meaning, late_mark = match.groups()
    senses = {}
    for sense_field in sense_fields.split():
        if not (sense := SENSE.fullmatch(sense_field)) or sense[1] in senses:
            raise ValueError(f"`{sense_field}` is malformed or repeated")
        senses[sense[1]] = SenseAnswer(
            sense[2] or ENTRY, sense[3], int(sense[4] or 0), not sense[5]
        )
    return WordAnswer(
        lemma,
        int(rating) if rating else None,
        senses,
        bool(mark or late_mark),
        int(unlisted_share or 0),
        unlisted_meaning,
        dict(map(_parse_description, description_lines)),
        word_line,
    )


def _parse_description(line: str) -> tuple[str, Description]:
    head_id, _, rest = line.partition(" ")
    label, *fields = map(str.strip, rest.split("|"))
    associates = [word.strip() for word in fields[0].split(",")] if fields else []
    return head_id, Description(label, associates, fields[1:])


def _find_errors(answer: WordAnswer, sense_ids: list[str]) -> Iterator[str]:
    if len(sense_ids) == 1:
        return
    if answer.homonymy_rating is None or {*answer.senses} != {*sense_ids}:
        raise ValueError(f"expected P and the senses {' '.join(sense_ids)}")
    for sense_id, sense in answer.senses.items():
        if sense.parent_id not in (None, *sense_ids):
            raise ValueError(f"{sense_id} links to {sense.parent_id}, which is not listed")
    answer.group_senses((ENTRY,))  # raises on a cycle
    listed_total = sum(sense.share for sense in answer.senses.values())
    if not listed_total or listed_total + answer.unlisted_share not in SHARE_TOTAL_RANGE:
        yield f"the shares of the listed senses add up to {listed_total}"


def _find_description_errors(answer: WordAnswer) -> Iterator[str]:
    meanings = answer.group_senses()
    if len(meanings) < 2:
        return
    labels = {description.label.lower() for description in answer.descriptions.values()}
    if {*answer.descriptions} != {*meanings} or len(labels) < len(meanings):
        raise ValueError(f"expected a description with a distinct label for {' '.join(meanings)}")
    word = answer.lemma.replace("_", " ")
    stems = [part.rstrip("ey") for part in re.split(r"\W+", word)]
    for head_id, description in answer.descriptions.items():
        if not 1 <= len(description.label.split()) <= 3 or description.label.lower() == word:
            yield f"{head_id} needs a label of one to three words, other than the word itself"
        if not any(answer.senses[sense_id].is_known for sense_id in meanings[head_id]):
            continue
        if not 3 <= len({*map(str.lower, description.associates)} - {word, ""}) <= 5:
            yield f"{head_id} is a known meaning, and needs three to five associates"
        has_word = [all(stem in text.lower() for stem in stems) for text in description.examples]
        if has_word != [True, True]:
            yield f"{head_id} is a known meaning, and needs two examples that contain `{word}`"
