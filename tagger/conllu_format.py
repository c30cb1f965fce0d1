"""Read CoNLL-U, and write it back with the senses in MISC.

The library parses each line. The output is made of the original lines, since serializing the
parsed ones would normalize comments and MISC.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import polars as pl
from conllu import parser
from conllu.exceptions import ParseException

from polysemy.errors import PolysemyError
from polysemy.tagger.input_tokens import POS_BY_TAG, InputSentence, InputToken

FIELD_PARSERS = {name: parser.DEFAULT_FIELD_PARSERS[name] for name in ("id", "head", "misc")}
COLUMN_BY_ATTRIBUTE = {
    "Sense": "sense_key",
    "SenseProb": "p_sense",
    "Synset": "synset_id",
    "Meaning": "cluster",
    "MeaningProb": "p_meaning",
    "UnlistedProb": "p_unlisted",
}
SPAN_ATTRIBUTE = "SenseSpan"
MAX_SENTENCE_LINES = 10_000


@dataclass(frozen=True)
class ConlluSentence(InputSentence):
    lines: Sequence[str] = ()  # with their line ends, and the blank lines that follow
    line_indexes: Sequence[int] = ()  # in `lines`, of each token
    sent_id: str | None = None


def read_sentences(lines: Iterable[str], name: str) -> Iterator[ConlluSentence]:
    """Yield the sentences of the file `name`. Together they have all of its `lines`."""
    block: list[str] = []
    number, line_number, has_token = 1, 1, False
    for line in chain(lines, [None]):
        if block and (line is None or (has_token and line.strip() and not block[-1].strip())):
            yield _parse_sentence(block, name, number, line_number)
            block, number, line_number, has_token = [], number + 1, line_number + len(block), False
        if line is not None:
            block.append(line)
            has_token = has_token or line[:1].isdigit()
        if len(block) > MAX_SENTENCE_LINES:
            raise PolysemyError(
                f"{name}, line {line_number}: the sentence exceeds {MAX_SENTENCE_LINES:,} lines. "
                "CoNLL-U has a blank line after each sentence."
            )


def _parse_sentence(lines: list[str], name: str, number: int, line_number: int) -> ConlluSentence:
    metadata: dict[str, str | None] = {}
    tokens: list[InputToken] = []
    line_indexes = []
    space_by_id: dict[int, bool] = {}  # for the words of multiword tokens
    for index, line in enumerate(lines):
        try:
            if line.lstrip("\ufeff").startswith("#"):
                metadata.update(parser.parse_comment_line(line.lstrip("\ufeff")))
            elif line.strip():
                fields = _parse_fields(line)
                has_space = (fields["misc"] or {}).get("SpaceAfter") != "No"
                match fields["id"]:
                    case (int(first), "-", int(last)) if last - first < len(lines):
                        space_by_id |= dict.fromkeys(range(first, last), False) | {last: has_space}
                    case (_, ".", _):  # an empty node
                        pass
                    case int(word_id) if word_id == len(tokens) + 1:
                        tokens.append(_build_token(fields, space_by_id.get(word_id, has_space)))
                        line_indexes.append(index)
                    case _:
                        raise ParseException(f"expected the ID {len(tokens) + 1}.")
        except ParseException as error:
            raise PolysemyError(
                f"{name}, line {line_number + index} is not valid CoNLL-U: {error}"
            ) from None
    if all(token.has_space_after for token in tokens):  # the file has no spacing
        tokens = [token._replace(has_space_after=None) for token in tokens]
    starts_document = any(key.startswith("newdoc") for key in metadata)
    sent_id = metadata.get("sent_id")
    return ConlluSentence(
        tokens, name, number, starts_document, line_number, lines, line_indexes, sent_id
    )


def _parse_fields(line: str) -> dict[str, Any]:
    if (count := line.count("\t") + 1) != len(parser.DEFAULT_FIELDS):
        raise ParseException(f"expected 10 tab-separated fields, not {count}.")
    return parser.parse_line(line.strip("\ufeff\r\n"), parser.DEFAULT_FIELDS, FIELD_PARSERS)


def _build_token(fields: dict[str, Any], has_space: bool) -> InputToken:
    tags = (tag for tag in (fields["upos"], fields["xpos"]) if tag.upper() in POS_BY_TAG)
    return InputToken(
        fields["form"],
        parser.parse_nullable_value(fields["lemma"]),
        next(tags, None),
        has_space,
        parser.parse_nullable_value(fields["deprel"]),
        fields["head"] - 1 if fields["head"] else None,
    )


def add_locations(rows: pl.DataFrame, sentences: Sequence[ConlluSentence]) -> pl.DataFrame:
    """Return `rows` with the `line` of their first word, its sentence's `sent_id`, and word IDs."""
    sentence_by_key = {(sentence.name, sentence.number): sentence for sentence in sentences}
    owners = [sentence_by_key[key] for key in rows["text", "sentence"].iter_rows()]
    lines = [
        sentence.line + sentence.line_indexes[start]
        for sentence, start in zip(owners, rows["start"], strict=True)
    ]
    return rows.select(
        "text",
        pl.Series("line", lines, pl.Int64),
        "sentence",
        pl.Series("sent_id", [sentence.sent_id for sentence in owners], pl.String),
        (pl.col("start") + 1).alias("first_id"),
        pl.col("end").alias("last_id"),
        pl.exclude("text", "line", "sentence", "start", "end"),
    )


def format_sentences(sentences: Sequence[ConlluSentence], rows: pl.DataFrame) -> str:
    """Return the lines of `sentences`, with `rows` in MISC in place of any earlier senses."""
    attributes: dict[tuple[str, int], dict[int, list[str]]] = defaultdict(dict)
    for row in rows.iter_rows(named=True):
        items = [f"{name}={row[column]}" for name, column in COLUMN_BY_ATTRIBUTE.items()]
        if row["end"] > row["start"] + 1:
            items.append(f"{SPAN_ATTRIBUTE}={row['start'] + 1}-{row['end']}")
        indexes = range(row["start"], row["end"])
        attributes[row["text"], row["sentence"]] |= dict.fromkeys(indexes, items)
    output = []
    for sentence in sentences:
        lines, items_by_token = [*sentence.lines], attributes[sentence.name, sentence.number]
        for token_index, index in enumerate(sentence.line_indexes):
            lines[index] = _replace_attributes(lines[index], items_by_token.get(token_index, []))
        output += lines
    return "".join(output)


def _replace_attributes(line: str, new_items: list[str]) -> str:
    content = line.rstrip("\r\n")
    other_fields, _, misc = content.rpartition("\t")
    old_items = [] if misc in ("_", "") else misc.split("|")
    own_names = (*COLUMN_BY_ATTRIBUTE, SPAN_ATTRIBUTE)
    items = [item for item in old_items if item.partition("=")[0] not in own_names] + new_items
    if items == old_items:
        return line
    return f"{other_fields}\t{'|'.join(items) or '_'}{line[len(content) :]}"
