"""Build the database, or rebuild it while preserving the user's objects and edits."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import astuple, dataclass, replace
from pathlib import Path

from polysemy.database.catalog import find_broken_views
from polysemy.database.connection import ENGLISH, FORMAT_VERSION, read_metadata
from polysemy.database.rewrite import rewrite_database
from polysemy.database.sql import Connection, insert_rows, query_value, read_sql_file
from polysemy.errors import Parameter, PolysemyError
from polysemy.formatting import format_count
from polysemy.loaders import anchors
from polysemy.meanings import LINK_THRESHOLD
from polysemy.pipeline import counts, edits, incremental, paper, schema, sources
from polysemy.pipeline.options import AUTO, Options, check_paths_exist
from polysemy.pipeline.summary import summarize_database
from polysemy.progress import log_warning


@dataclass(frozen=True)
class PreviousBuild:
    """The state that a rebuild inherits from the file that it replaces."""

    options: Options
    settings: edits.EditedSettings
    anchor_edit_count: int


def build_database(
    path: Path, requested: Options | None = None, *, reset: bool = False
) -> dict[str, str]:
    """Build the database at `path`, and return its summary.

    Options that are None in `requested` keep their stored values. With `reset`, the user's edits
    to the settings and the anchors are discarded.
    """
    requested = requested or Options()
    with rewrite_database(path, create=True) as connection:
        connection.execute(f"use memory; {read_sql_file('sql/1_load/staging')}; use lexicon")
        # Dictionary compression would add a tenth to the build time, to save a sixth of the size.
        connection.execute("set disabled_compression_methods = 'dictionary'")
        built_objects = schema.find_replaceable_objects(connection)
        previous = _read_previous_build(connection, built_objects, requested, reset)
        options = previous.options.merge(requested)
        _check_options(options, requested, previous.options)
        _replace_objects(connection, built_objects, options, previous)
        edits.warn_of_dangling_overrides(connection)
        for message in find_broken_views(connection).values():
            log_warning(message)
        # The checkpoint uses only one core, so the summary is computed concurrently.
        with connection.cursor() as cursor, ThreadPoolExecutor(1) as pool:
            checkpoint = pool.submit(cursor.execute, "checkpoint lexicon")
            try:
                return summarize_database(connection)
            finally:
                checkpoint.result()


def _check_options(options: Options, requested: Options, stored: Options) -> None:
    """Validate `options`, which are the `stored` options merged with the `requested` ones."""
    check_paths_exist(options)
    if options.language != ENGLISH and set(requested.corpus or ()) - {"none"}:
        raise PolysemyError(
            t"No corpus is tagged with the senses of {Parameter('language', options.language)}. "
            t"Omit {Parameter('corpus')}, or pass {Parameter('language', ENGLISH)}."
        )
    if options.wordnet != stored.wordnet and requested.anchors is None:
        anchors.check_portable(str(options.anchors))


def _replace_objects(
    connection: Connection, built_objects: dict[str, str], options: Options, previous: PreviousBuild
) -> None:
    """Recreate the product's tables and views. Loaded tables are reused if they are up to date."""
    # Computed first, so that a source that changes during the build is reloaded by the next one.
    inputs_fingerprint = incremental.compute_inputs_fingerprint(options)
    tables_fingerprint = None
    if incremental.can_reuse_tables(connection, built_objects, options, inputs_fingerprint):
        metadata, stored_sources = read_metadata(connection), incremental.read_sources(connection)
        tables_fingerprint = metadata[incremental.TABLES_FINGERPRINT_KEY]
        language = metadata["lexicon_language"]
        reused_tables = incremental.list_loaded_tables()
        index_statements = schema.drop_objects(
            connection,
            {name: kind for name, kind in built_objects.items() if name not in reused_tables},
        )
        schema.create_objects(connection, "2_tables", incremental.ALWAYS_RECREATED_SCRIPTS)
        source_rows = incremental.rebuild_anchors_and_views(connection, options, stored_sources)
    else:
        counts.stage_user_counts(connection, built_objects)
        index_statements = schema.drop_objects(connection, built_objects)
        schema.create_objects(connection, "2_tables")
        source_rows, language = sources.load_sources(connection, options)
    insert_rows(connection, "sources", map(astuple, source_rows))
    _store_settings(connection, options, language, previous)
    for statement in index_statements:
        connection.execute(statement)
    schema.record_objects(connection)
    tables_fingerprint = tables_fingerprint or incremental.compute_tables_fingerprint(connection)
    _store_metadata(
        connection,
        {
            incremental.INPUTS_FINGERPRINT_KEY: inputs_fingerprint,
            incremental.TABLES_FINGERPRINT_KEY: tables_fingerprint,
        },
    )


def _read_previous_build(
    connection: Connection, built_objects: dict[str, str], requested: Options, reset: bool
) -> PreviousBuild:
    """Return the stored options and edited settings, and stage the edits to the anchors."""
    metadata = read_metadata(connection) if built_objects else {}
    options = Options.from_metadata(metadata)
    settings = edits.EditedSettings()
    if reset:
        return PreviousBuild(replace(options, cutoff=AUTO), settings, 0)
    if "settings" in built_objects:
        settings = edits.read_edited_settings(connection, metadata)
    edit_count = edits.stage_anchor_edits(connection, built_objects)
    if edit_count and requested.anchors not in (None, options.anchors):
        backup_table = edits.save_anchors(connection)
        log_warning(
            t"{Parameter('anchors', requested.anchors)} replaces the anchors, including your "
            t"{format_count(edit_count, 'edit')}. The previous anchors are saved in the table "
            t"{backup_table}."
        )
        connection.execute("truncate memory.main.anchor_edits; truncate memory.main.type_edits")
        edit_count = 0
    return PreviousBuild(settings.apply_to(options), settings, edit_count)


def _store_settings(
    connection: Connection, options: Options, language: str, previous: PreviousBuild
) -> None:
    """Fill `settings`, and record the options and the default settings in `metadata`."""
    edited = previous.settings
    default_source, active_source = counts.choose_count_source(connection, edited.frequency_source)
    # The default cutoff is computed from views that read this row.
    connection.execute(
        "insert into settings values (0, coalesce(?, true), coalesce(?::double, ?), ?)",
        [edited.include_names, edited.link_threshold, LINK_THRESHOLD, active_source],
    )
    cutoff, cutoff_rule = _choose_cutoff(connection, options, language)
    connection.execute("update settings set cutoff = ?", [cutoff])
    _store_metadata(
        connection,
        {
            **options.as_metadata(),
            "format_version": FORMAT_VERSION,
            "lexicon_language": language,
            "cutoff_rule": cutoff_rule,
            "anchor_edits": previous.anchor_edit_count,
            "built_cutoff": cutoff,
            "built_include_names": True,
            "built_link_threshold": LINK_THRESHOLD,
            "built_frequency_source": default_source,
        },
    )


def _choose_cutoff(connection: Connection, options: Options, language: str) -> tuple[int, str]:
    """Return the cutoff, and a description of the rule that selected it."""
    if options.cutoff != AUTO:
        return int(str(options.cutoff)), "your choice"
    if language == ENGLISH and anchors.has_corelex_types(connection):
        return paper.CUTOFF, "the paper's"
    cutoff = query_value(
        connection,
        read_sql_file("pipeline/default_cutoff"),
        paper_pairs=paper.N_PAIRS,
        paper_polysemous=paper.N_POLYSEMOUS,
    )
    return cutoff, (
        "chosen so that the share of polysemous pairs is nearest the paper's "
        f"{paper.N_POLYSEMOUS} of {paper.N_PAIRS}"
    )


def _store_metadata(connection: Connection, values: dict[str, object]) -> None:
    insert_rows(connection, "metadata", ((key, str(value)) for key, value in values.items()))
