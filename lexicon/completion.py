"""Complete the beginning of a word, for a search box."""

import threading

import polars as pl

from polysemy.database.frames import as_frame
from polysemy.database.sql import Connection, read_sql_file
from polysemy.lexicon.session import Session
from polysemy.morphology.lemmatizer import create_lemmatizer_macros
from polysemy.morphology.spelling import MAX_WORD_LENGTH, normalize_lemma

MAX_CODE_POINT = "\U0010ffff"
_INDEX_LOCK = threading.Lock()


def complete_word(session: Session, text: str, limit: int) -> list[tuple[str, str]]:
    """Return up to `limit` pairs (form, lemma), in which `form` starts with `text`.

    The lemma `text` comes first, then the lemmas that `text` inflects, then the most frequent.
    """
    # The requests of successive keystrokes would otherwise each build the index.
    with _INDEX_LOCK:
        index = session.memoize(_query_completions)
    if not (prefix := normalize_lemma(text[:MAX_WORD_LENGTH])):
        return []
    start, end = (index["form"].search_sorted(key) for key in (prefix, prefix + MAX_CODE_POINT))
    is_exact, is_lemma = pl.col("form") == prefix, pl.col("form") == pl.col("lemma")
    rows = (
        index[start:end]
        .filter(is_exact | is_lemma)
        .sort(is_exact & is_lemma, is_exact, "weight", descending=True, maintain_order=True)
        .head(2 * limit)
        .unique("lemma", keep="first", maintain_order=True)
    )
    return [*zip(rows["form"], rows["lemma"], strict=True)][:limit]


def _query_completions(connection: Connection) -> pl.DataFrame:
    create_lemmatizer_macros(connection)
    return as_frame(connection.sql(read_sql_file("lexicon/queries/completions"))).rechunk()
