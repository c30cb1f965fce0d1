"""Tag an uploaded text, and arrange the tags for display: marked passages, and concordances."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from pathlib import Path

import polars as pl

import polysemy
from polysemy.database.sql import Row
from polysemy.errors import Parameter, PolysemyError
from polysemy.lexicon.word import query_meanings
from polysemy.loaders import text_formats
from polysemy.loaders.texts import detect_file_format, read_texts
from polysemy.morphology.spelling import normalize_lemma
from polysemy.tabular.inputs import TABLE_EXTENSIONS
from polysemy.tabular.read import Layout, read_sheet
from polysemy.tagger.table_tagging import get_text_column
from polysemy.web.jobs import Job
from polysemy.web.uploads import Upload

MAX_TEXT_CHARACTERS = 2_000_000
PAGE_CHARACTERS = 15_000
CONTEXT_WORDS = 8
MAX_CONTEXT_CHARACTERS = 200
MAX_SENSES = 100  # more than any word has, so that each of its meanings gets a row
CLOSING_PUNCTUATION, MAX_PUNCTUATION_LENGTH = ".,;:!?)]”’\"'", 3
SEPARATOR = "\n\n"


@dataclass(frozen=True)
class TaggedText:
    """`text` has the documents of an upload, separated by blank lines. Offsets refer to it."""

    text: str
    tags: pl.DataFrame  # the rows of `tag`, in text order
    alternatives: pl.DataFrame  # for each `start`, the most probable sense of each meaning
    meanings: pl.DataFrame  # each meaning's `number` on its word's page, and `is_homonym`

    @cached_property
    def page_offsets(self) -> list[int]:
        """The start of each page, and the end of the last. A page ends at a line, or a sentence."""
        offsets = [0]
        while (minimum := offsets[-1] + PAGE_CHARACTERS) < len(self.text):
            window = self.text[minimum : minimum + PAGE_CHARACTERS // 2]
            patterns = (r"\n\s*\n", r"[.!?]\s+", r"\s", "$")
            boundary = next(filter(None, (re.search(pattern, window) for pattern in patterns)))
            offsets.append(minimum + boundary.end())
        return [*(offset for offset in offsets if offset < len(self.text)), len(self.text)]

    @cached_property
    def homonym_tags(self) -> pl.DataFrame:
        return self._join_meanings(self.tags).filter("is_homonym")

    def mark_page(self, index: int) -> Iterator[str | Row]:
        """Yield the page at `index`: plain text, and each homonym's tag with `alternatives`."""
        position, end = self.page_offsets[index : index + 2]
        is_on_page = pl.col("start").is_between(position, end, closed="left")
        alternatives = defaultdict(list)
        for row in self._join_meanings(self.alternatives.filter(is_on_page)).to_dicts():
            alternatives[row["start"]].append(row)
        tags, meanings = self.homonym_tags.filter(is_on_page), defaultdict(list)
        for row in self.meanings.filter("is_displayed").join(tags, "lemma", "semi").to_dicts():
            meanings[row["lemma"]].append(row | {"label": row["name"], "p_meaning": None})
        for tag in tags.to_dicts():
            if position <= tag["start"] and tag["end"] <= end:
                yield self.text[position : tag["start"]]
                # The punctuation must stay on the line of its word.
                suffix = self.text[tag["end"] : min(end, tag["end"] + MAX_PUNCTUATION_LENGTH)]
                punctuation = suffix.removesuffix(suffix.lstrip(CLOSING_PUNCTUATION))
                position = tag["end"] + len(punctuation)
                scored = alternatives[tag["start"]]
                clusters = {row["cluster"] for row in scored}
                # The tagger does not score the meanings that the word has in other parts of speech.
                others = [row for row in meanings[tag["lemma"]] if row["cluster"] not in clusters]
                yield tag | {
                    "form": self.text[tag["start"] : tag["end"]],
                    "punctuation": punctuation,
                    "alternatives": [*scored, *others],
                }
        yield self.text[position:end]

    def count_homonyms(self) -> pl.DataFrame:
        """Return each homonym's `meanings` with their `count`, those with most meanings first."""
        counts = self.homonym_tags.group_by("lemma", "number").agg(
            pl.col("label").first(), count=pl.len()
        )
        return (
            counts.sort("number")
            .group_by("lemma")
            .agg(meanings=pl.struct("number", "label", "count"), total=pl.col("count").sum())
            .sort(pl.col("meanings").list.len(), "total", "lemma", descending=[True, True, False])
        )

    def find_uses(self, word: str) -> pl.DataFrame:
        """Return the tags of the lemma `word`, or else of the lemmas that the form `word` has."""
        lemma, form = normalize_lemma(word), pl.col("form").str.to_lowercase()
        lemmas = [lemma, *self.tags.filter(form == word.lower())["lemma"].unique()]
        uses = self._join_meanings(self.tags.filter(pl.col("lemma").is_in(lemmas)))
        return uses.sort("lemma", "number", "start") if len(uses) else self._find_untagged(word)

    def _find_untagged(self, word: str) -> pl.DataFrame:
        """Return the occurrences of a function word or a name, which have no tags."""
        rows = []
        for match in re.finditer(rf"(?<!\w){re.escape(word)}(?!\w)", self.text, re.IGNORECASE):
            start, end = match.span()
            left = self.text[max(0, start - MAX_CONTEXT_CHARACTERS) : start].split()
            right = self.text[end : end + MAX_CONTEXT_CHARACTERS].split()
            contexts = " ".join(left[-CONTEXT_WORDS:]), " ".join(right[:CONTEXT_WORDS])
            rows.append((start, match[0], *contexts))
        return pl.DataFrame(rows, ["start", "form", "left", "right"], orient="row")

    def _join_meanings(self, rows: pl.DataFrame) -> pl.DataFrame:
        return rows.join(self.meanings, ["lemma", "cluster"], "left", maintain_order="left")


def tag_upload(
    upload: Upload, column: str | None, layout: Layout, db: Path, job: Job[TaggedText]
) -> TaggedText:
    """Tag `upload`, and keep `job.progress` up to date."""
    documents = _read_documents(upload, column, layout)
    offsets = pl.Series([0, *accumulate(len(text) + len(SEPARATOR) for text in documents)])
    tag_batches, alternative_batches = [], []

    def add_batch(rows: pl.DataFrame) -> None:
        document_offsets = offsets.gather(rows["text"].cast(pl.Int64) - 1)
        rows = rows.with_columns(pl.col("start", "end") + document_offsets)
        tag_batches.append(rows.filter(rank=1).drop("rank"))
        alternative_batches.append(
            rows.unique(["start", "cluster"], keep="first", maintain_order=True).select(
                "start", "lemma", "cluster", "label", "definition", "p_meaning"
            )
        )
        if len(rows):
            job.progress = rows["end"][-1] / offsets[-1]

    # With a final line break, no document can be taken for the name of a file.
    texts = [f"{document}\n" for document in documents]
    polysemy.tag(texts, top=MAX_SENSES, context=CONTEXT_WORDS, each=add_batch, db=db)
    tags, alternatives = pl.concat(tag_batches), pl.concat(alternative_batches)
    meanings = _number_meanings(query_meanings(alternatives["lemma"].unique().to_list(), db))
    return TaggedText(SEPARATOR.join(documents), tags, alternatives, meanings)


def _read_documents(upload: Upload, column: str | None, layout: Layout) -> list[str]:
    """Return the prose of each document, record or table row of `upload`."""
    documents: Iterable[Iterable[str]]
    if upload.is_pasted:
        documents = [[upload.read_pasted_text()]]
    elif upload.path.suffix.lower() in TABLE_EXTENSIONS or (
        column and detect_file_format(upload.path) != text_formats.JSON_LINES
    ):
        sheet = read_sheet(upload.path, ["sentence", *filter(None, [column])], layout)
        if not column:
            raise PolysemyError(
                t"{sheet.name} is a table. Name its column of sentences with "
                t"{Parameter('column')}: {sheet.format_column_names()}."
            )
        cells = get_text_column(sheet.frame, sheet.require_column(column))
        documents = ([cell] for cell in cells)
    else:
        documents = (text.chunks for text in read_texts([upload.path], layout.encoding, column))
    texts, length = [], 0
    for chunks in documents:
        texts.append("")
        for chunk in chunks:
            texts[-1] += chunk.replace("\0", " ")
            if (length := length + len(chunk) + len(SEPARATOR)) > MAX_TEXT_CHARACTERS:
                raise PolysemyError(
                    f"This text has more than {MAX_TEXT_CHARACTERS:,} characters, the limit here. "
                    "Split it, or use `polysemy tag`, which reads a text of any length."
                )
    return texts


def _number_meanings(meanings: pl.DataFrame) -> pl.DataFrame:
    """Number the `meanings` as `WordRows.common_meanings` orders them. Names get no number."""
    common_meanings = meanings.filter(~pl.col("is_name")).sort(
        pl.col("is_known").cast(float).fill_null(0.5), descending=True, maintain_order=True
    )
    is_displayed = pl.col("is_known").fill_null(True) | (pl.col("basis") == "override")
    return common_meanings.select(
        "lemma",
        "cluster",
        number=pl.int_range(1, pl.len() + 1).over("lemma"),
        name=pl.coalesce("label", "definition"),
        is_displayed=is_displayed,
        is_homonym=is_displayed.sum().over("lemma") > 1,
    )
