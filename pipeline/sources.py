"""Select the loader for each source, and define the steps of a full build."""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

from polysemy.database.connection import ENGLISH
from polysemy.database.sql import Connection, query_value
from polysemy.downloads.fetch import fetch_packages
from polysemy.errors import Parameter, PolysemyError
from polysemy.formatting import format_list
from polysemy.loaders import anchors, archives, omw, semcor, wndb
from polysemy.loaders.files import Source
from polysemy.pipeline import counts, hierarchy, schema
from polysemy.pipeline.options import Options
from polysemy.pipeline.scheduler import Step, run_steps

ROLES = ("wordnet", "language", "anchors", "corpus", "links")


@dataclass(frozen=True)
class Inputs:
    """The sources after downloading and extraction."""

    wordnet: Path
    is_lmf: bool
    language: str
    tab_file: dict[str, str] | None  # name -> text of the OMW file that replaces the English senses
    corpora: list[Path]


def load_sources(connection: Connection, options: Options) -> tuple[list[Source], str]:
    """Fill the product's tables and create the views. Return the sources and the language code.

    The product's tables and the staging tables must exist.
    """
    with ExitStack() as temporary_directories:
        inputs = _resolve_inputs(options, temporary_directories)
        return _load_inputs(connection, options, inputs), inputs.language


def _resolve_inputs(options: Options, temporary_directories: ExitStack) -> Inputs:
    def resolve_paths(names: list[str]) -> list[Path]:
        package_paths = fetch_packages([name for name in names if not Path(name).is_absolute()])
        paths = (package_paths.get(name, Path(name)) for name in names)
        return [temporary_directories.enter_context(archives.open_source(path)) for path in paths]

    (wordnet,) = resolve_paths([str(options.wordnet)])
    lmf_file, language, tab_file = archives.find_lmf_file(wordnet), str(options.language), None
    if language != ENGLISH:
        tab_file = omw.read_tab_file(language)
        language = omw.detect_language(tab_file) if Path(language).is_absolute() else language
    elif lmf_file:
        from polysemy.loaders import lmf

        language = lmf.detect_language(lmf_file)
    default_corpora = ("semcor",) if language == ENGLISH else ()
    # A tab file has no sense keys, so no corpus can be tagged with them.
    corpora = () if tab_file else options.corpus or default_corpora
    corpus_paths = resolve_paths([name for name in corpora if name != "none"])
    return Inputs(lmf_file or wordnet, bool(lmf_file), language, tab_file, corpus_paths)


def _load_inputs(connection: Connection, options: Options, inputs: Inputs) -> list[Source]:
    wordnet, tab_file = inputs.wordnet, inputs.tab_file
    sources_by_role: dict[str, list[Source]] = {}

    def make_loader_step(
        role: str, loader: Callable[[Connection], list[Source]], *dependencies: str
    ) -> Step:
        return Step(
            role, dependencies, lambda cursor: sources_by_role.update({role: loader(cursor)})
        )

    def make_sql_step(name: str, *dependencies: str, source: object = wordnet) -> Step:
        return Step(name, dependencies, source=source)

    anchor_set = anchors.load_anchor_set(str(options.anchors))
    # The steps on the critical path come first.
    steps = [
        make_loader_step("wordnet", lambda cursor: [_stage_wordnet(cursor, inputs)]),
        make_loader_step("corpus", lambda cursor: _stage_corpora(cursor, inputs.corpora)),
        Step("hierarchy", ("wordnet",), lambda cursor: hierarchy.build_closure(cursor, wordnet)),
        make_sql_step("store_tokens", "corpus", source=", ".join(map(str, inputs.corpora))),
    ]
    if tab_file:

        def stage_language(cursor: Connection) -> list[Source]:
            return [omw.stage_language(cursor, tab_file, *sources_by_role["wordnet"])]

        steps += [make_loader_step("language", stage_language, "store_synsets", "store_relations")]
    steps += [
        make_sql_step("store_words", "hierarchy", "language", "store_tokens"),
        make_loader_step(
            "anchors", lambda cursor: [anchors.stage_anchors(cursor, anchor_set)], "wordnet"
        ),
        make_sql_step("store_anchors", "anchors", "hierarchy", "language", source=options.anchors),
        Step("views", ("hierarchy",), _create_views),
        Step("counts", ("store_words",), counts.store_counts),
        make_sql_step("store_hierarchy", "hierarchy"),
        make_sql_step("store_synsets", "hierarchy"),
        make_sql_step("store_relations", "hierarchy"),
        # Importing polars takes as long as a step.
        Step("imports", (), lambda _: import_module("polysemy.meanings.storage")),
    ]
    run_steps(connection, steps)
    from polysemy.meanings import storage

    evidence_sources = storage.store_meanings(
        connection,
        is_english=inputs.language == ENGLISH,
        weight_paths=[path for name, path in options.list_paths() if name == "weights"],
    )
    sources_by_role["links"] = [Source(**row) for row in evidence_sources]
    return [source for role in ROLES for source in sources_by_role.get(role, [])]


def _create_views(cursor: Connection) -> None:
    cursor.execute("use lexicon")
    schema.create_objects(cursor, "3_views")


def _stage_wordnet(connection: Connection, inputs: Inputs) -> Source:
    if inputs.is_lmf:
        from polysemy.loaders import lmf

        return lmf.stage_wordnet(connection, inputs.wordnet)
    return wndb.stage_wordnet(connection, inputs.wordnet)


def _stage_corpora(connection: Connection, paths: list[Path]) -> list[Source]:
    semcor_paths = list(filter(_has_semcor_layout, paths))
    if len(semcor_paths) > 1:
        raise PolysemyError(
            t"{Parameter('corpus')} takes at most one corpus in SemCor's format, but got "
            t"{format_list(semcor_paths)}."
        )
    sources = [semcor.stage_corpus(connection, path) for path in semcor_paths]
    if semcor_paths and not query_value(connection, "select count(sense_keys) from staged_tokens"):
        raise PolysemyError(f"{semcor_paths[0]} has no sense tag: no <wf> has a lemma and a lexsn.")
    if allwords_paths := [path for path in paths if path not in semcor_paths]:
        from polysemy.loaders import allwords

        files = (file for path in allwords_paths for file in allwords.list_data_files(path))
        sources += [
            allwords.stage_dataset(connection, file, name)
            for name, file in allwords.assign_dataset_names([*dict.fromkeys(files)])
        ]
    return sources


def _has_semcor_layout(path: Path) -> bool:
    is_zip = path.is_file() and path.suffix.lower() == ".zip"
    return is_zip or any(path.glob(f"**/{semcor.TAG_FILE_PATTERN}"))
