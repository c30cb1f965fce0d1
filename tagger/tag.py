"""The function `tag`: tag the input, and optionally store its sense counts."""

import dataclasses
import os
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Unpack

import polars as pl

from polysemy.errors import Parameter, PolysemyError
from polysemy.lexicon.override_notice import log_overridden_lemmas, query_overridden_lemmas
from polysemy.lexicon.session import Database, Session
from polysemy.tabular.inputs import Table, is_frame
from polysemy.tabular.read import Layout, LayoutOptions
from polysemy.tabular.scored import get_appended_column
from polysemy.tagger import count_storage
from polysemy.tagger.arguments import check_counts, parse_python_argument
from polysemy.tagger.batches import load_tagger
from polysemy.tagger.inputs import TagRequest, tag_request
from polysemy.tagger.source_counter import SourceCounter
from polysemy.tagger.text_groups import TextGroups


def tag(
    text: Table,
    *,
    column: str | None = None,
    target: str | Iterable[str] | None = None,
    words: str | Iterable[str] = (),
    top: int | None = None,
    context: int | None = None,
    store: str | None = None,
    by: str | None = None,
    split: int | None = None,
    replace: bool = False,
    model: str | os.PathLike[str] | None = None,
    each: Callable[[pl.DataFrame], object] | None = None,
    db: Database = None,
    **layout: Unpack[LayoutOptions],
) -> pl.DataFrame:
    """Return the sense and meaning of each word in an English text.

    `text` is a string, a `Path` of a file or directory, an iterable of either, or a polars or
    pandas frame whose `column` has the sentences. The result has a row for each word that has a
    sense, or for each use of the lemmas in `words`. With a `target`, it has one row per sentence
    instead, with the tags of that word. For a table, `target` names the column of such words.
    With `top`, each word has a row for up to that many of its senses, with their `rank`.
    With `context`, the columns `left` and `right` have that many words before and after it.

    `store` saves the sense counts in the database under that name, and `replace` permits
    overwriting it. `by` stores one source, `STORE:VALUE`, per value of that column or JSON field,
    or with "directory" per subdirectory. `split` counts each run of that many sentences as a
    separate text, for `compare`.

    `model` is a directory with another tagger. For a long text, pass a callback as `each`:
    it receives the rows in batches, and the returned frame is empty.

    >>> polysemy.tag("The bats flew over the river bank.").select("form", "definition")
    """
    frame = text if is_frame(text) else None
    inputs = parse_python_argument(text, store=store is not None) if frame is None else []
    request = TagRequest.from_arguments(inputs, frame, column, target, words, Layout(**layout))
    request = dataclasses.replace(request, context=context)
    return run_tagger(
        request,
        top=top,
        store=store,
        by=by,
        split=split,
        replace=replace,
        model=model,
        each=each,
        db=db,
    )


def run_tagger(
    request: TagRequest,
    *,
    top: int | None,
    store: str | None,
    replace: bool,
    model: str | os.PathLike[str] | None,
    each: Callable[[pl.DataFrame], object] | None,
    db: Database,
    by: str | None = None,
    split: int | None = None,
    before_store: Callable[[], object] = lambda: None,
) -> pl.DataFrame:
    """Return the rows for `request`, as `tag` does. If `before_store` raises, nothing is stored."""
    check_counts(top, request.context, split)
    for name, value in (("by", by), ("split", split)):
        if value is not None and store is None:
            raise PolysemyError(t"{Parameter(name)} needs {Parameter('store')}.")
    groups = None if by is None else TextGroups(str(by))
    request = dataclasses.replace(request, groups=groups)
    frames: list[pl.DataFrame] = []
    with Session(db) as session, tempfile.TemporaryDirectory() as spill_directory:
        if store is not None:
            session.check_writable()
            # With `groups`, `store` is only a prefix, and replaces no source of that name.
            may_exist = replace or groups is not None
            count_storage.check_source_name(session.connection, store, replace=may_exist)
        tagger = load_tagger(session, Path(model) if model else None)

        def check_name(name: str) -> None:
            with tagger.lexicon.lock:
                count_storage.check_source_name(session.connection, name, replace=replace)

        counter = SourceCounter(store or "", Path(spill_directory), groups, split, check_name)
        overridden_lemmas = query_overridden_lemmas(session.connection)
        tagged_overrides: set[str] = set()
        for result in tag_request(tagger, request, top):
            if overridden_lemmas:
                lemmas = get_appended_column(result.rows, "lemma")
                tagged_overrides.update({*lemmas}.intersection(overridden_lemmas))
            if store is not None:
                counter.add_batch(result.candidates)
            if each:
                each(result.rows)
                frames = [result.rows.clear()]
            else:
                frames.append(result.rows)
        log_overridden_lemmas(tagged_overrides)
        if groups:
            groups.warn_of_ungrouped_texts()
        before_store()
        if store is not None:
            count_storage.store_counts(session, store, counter.estimate_counts(), replace=replace)
    return pl.concat(frames)
