"""NLTK's corpora of plain English text, from which the `general` sense counts are estimated."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from polysemy.loaders.files import Source, compute_checksum, read_matching
from polysemy.loaders.texts import Text
from polysemy.tabular.encoding import decode_text

# Documentation, and Early Modern English.
EXCLUDED_FILE_PATTERN = re.compile(r"README|bible|shakespeare|milton")


@dataclass(frozen=True)
class Corpus:
    file_pattern: str
    name: str
    licence: str
    tag_pattern: str | None = None  # a regular expression for the annotations to remove


CORPORA = {
    "abc": Corpus("*.txt", "Australian Broadcasting Commission 2006", "none stated"),
    "brown": Corpus("c[a-r]??", "Brown Corpus (Francis & Kučera 1964)", "non-commercial", r"/\S+"),
    "gutenberg": Corpus("*.txt", "Project Gutenberg Selections", "public domain"),
    "masc_tagged": Corpus("*/*.txt", "MASC (Ide et al. 2008)", "open", r"_\S+"),
    "movie_reviews": Corpus("*/cv*.txt", "Movie reviews (Pang & Lee 2004)", "CC BY 4.0"),
    "reuters": Corpus("t*/[0-9]*", "Reuters-21578", "research only"),
    "webtext": Corpus("*.txt", "NLTK's Web Text Corpus", "none stated"),
}


def read_corpus(package: str, path: Path) -> tuple[list[Text], Source]:
    """Return the texts and the source of NLTK's `package`, which is located at `path`."""
    corpus = CORPORA[package]
    text_by_path = read_matching(
        path, corpus.file_pattern, read=lambda file: decode_text(file.read_bytes(), str(file))
    )
    texts = [*_iter_plain_texts(text_by_path, corpus.tag_pattern)]
    licence = f"{corpus.licence}. Only counts are taken from it"
    checksum = compute_checksum(chunk for text in texts for chunk in text.chunks)
    return texts, Source(
        "counts", corpus.name, None, checksum, licence, f"NLTK's package {package}"
    )


def _iter_plain_texts(text_by_path: dict[str, str], tag_pattern: str | None) -> Iterator[Text]:
    for path, text in text_by_path.items():
        name = Path(path).name
        if not EXCLUDED_FILE_PATTERN.search(name):
            yield Text(name, [re.sub(tag_pattern, "", text) if tag_pattern else text])
