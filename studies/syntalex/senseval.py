"""Read Senseval's lexical-sample files, keys and sense maps in their distributed format."""

import html
import re
from dataclasses import dataclass
from pathlib import Path

from polysemy.errors import PolysemyError
from polysemy.studies.shared.text_files import read_text

# The files are not well-formed XML: they have no root, bare ampersands and unknown entities.
START_TAG_PATTERN = re.compile(r"""<(lexelt|instance)\s[^<>]*?\b(?:item|id)=["']([^"']+)["']""")
ANSWER_PATTERN = re.compile(r"""<answer\s[^<>]*?senseid=["']([^"']+)["']""")
HEAD_PATTERN = re.compile(r"<head\b[^<>]*>")
MARKUP_PATTERN = re.compile(r"</?[a-zA-Z][^<>]*>")
SENTENCE_TERMINATORS = (".", "!", "?")
MAX_CONTEXT_WIDTH = 40  # words of the sentence that are parsed, on each side of the target


@dataclass(frozen=True)
class Instance:
    lexelt: str
    id: str
    left_context: list[str]
    target: str
    right_context: list[str]
    senses: list[str]

    def extract_sentence(self) -> tuple[list[str], int]:
        """Return the words of the target's sentence, and the target's index in them."""
        left_context, right_context = (
            self.left_context[-MAX_CONTEXT_WIDTH:],
            self.right_context[:MAX_CONTEXT_WIDTH],
        )
        start = max(
            (index + 1 for index, word in enumerate(left_context) if word in SENTENCE_TERMINATORS),
            default=0,
        )
        end = next(
            (index + 1 for index, word in enumerate(right_context) if word in SENTENCE_TERMINATORS),
            len(right_context),
        )
        return [*left_context[start:], self.target, *right_context[:end]], len(left_context) - start


def strip_pos_suffix(lexelt: str) -> str:
    """Return the lemma of `lexelt`: `activate` for `activate.v` or `activate-v`."""
    return re.sub(r"[.-][nvar]$", "", lexelt.lower())


def parse_instances(text: str, name: object) -> list[Instance]:
    """Return the instances in the lexical-sample `text`. `name` identifies the file in errors."""
    instances_by_id: dict[tuple[str, str], Instance] = {}
    lexelt = None
    start_tags = list(START_TAG_PATTERN.finditer(text))
    for start_tag, end in zip(
        start_tags, [*(tag.start() for tag in start_tags[1:]), None], strict=False
    ):
        element, identifier = start_tag.groups()
        if element == "lexelt":
            lexelt = identifier
            continue
        header, _, rest = text[start_tag.end() : end].partition("<context>")
        context, end_tag, _ = rest.partition("</context>")
        # Of several heads, the first is the target.
        left_context, *parts = HEAD_PATTERN.split(context, maxsplit=1)
        target, _, right_context = "".join(parts).partition("</head>")
        if (
            not (lexelt and end_tag and _tokenize_markup(target))
            or (lexelt, identifier) in instances_by_id
        ):
            line = text.count("\n", 0, start_tag.start()) + 1
            raise PolysemyError(
                f"{name}, line {line}: the instance {identifier} needs a unique id, "
                "an enclosing <lexelt>, and a complete <context> with a <head>."
            )
        tokens = (
            _tokenize_markup(left_context),
            "_".join(_tokenize_markup(target)),
            _tokenize_markup(right_context),
        )
        instances_by_id[lexelt, identifier] = Instance(
            lexelt, identifier, *tokens, ANSWER_PATTERN.findall(header)
        )
    if not instances_by_id:
        raise PolysemyError(f"{name} has no <instance>, so it is not a lexical-sample file.")
    return list(instances_by_id.values())


def read_key(path: Path) -> dict[tuple[str, str], list[str]]:
    """Return the gold senses in the key file at `path`, by lemma and instance id.

    The lemma replaces the lexelt because a key file may omit the part of speech.
    """
    senses_by_id = {}
    for line_number, line in enumerate(read_text(path).splitlines(), 1):
        if fields := line.partition("!!")[0].split():
            if len(fields) < 3:
                raise PolysemyError(
                    f"{path}, line {line_number}: expected a word, an id and senses."
                )
            senses_by_id[strip_pos_suffix(fields[0]), fields[1]] = [
                re.sub(r"/[\d.]+$", "", sense) for sense in fields[2:]
            ]
    return senses_by_id


def read_sense_map(path: Path) -> dict[str, str]:
    """Return the top-level sense of each subsense in the sense map at `path`.

    A line has a sense, followed by alternating counts and ancestors.
    """
    if not (text := read_text(path)).strip():
        raise PolysemyError(f"{path} is empty.")
    parents = {}
    for line_number, line in enumerate(text.splitlines(), 1):
        fields = line.split()
        if fields and (len(fields) % 2 == 0 or not all(map(str.isdecimal, fields[1::2]))):
            raise PolysemyError(
                f"{path}, line {line_number}: expected a sense, or `sense count parent`."
            )
        if len(fields) > 1:
            parents[fields[0]] = fields[-1]
    top_senses = dict(parents)
    for sense in parents:
        visited = {sense}
        while top_senses[sense] in parents and top_senses[sense] not in visited:
            visited.add(top_senses[sense])
            top_senses[sense] = parents[top_senses[sense]]
    return top_senses


def _tokenize_markup(markup: str) -> list[str]:
    return html.unescape(MARKUP_PATTERN.sub(" ", markup)).split()
