"""Incremental rebuilds, which reuse the loaded tables and recreate only the anchors and views.

The tables are reusable if the sources, the loading code and the tables themselves are unchanged.
`metadata` stores one fingerprint for the sources and the code, and one for the tables.
"""

import hashlib
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

import duckdb

from polysemy.database.catalog import list_relations
from polysemy.database.connection import ENGLISH, read_metadata
from polysemy.database.sql import PACKAGE_DIRECTORY, Connection, build_in_predicate, query_rows
from polysemy.downloads import packages
from polysemy.loaders import anchors
from polysemy.loaders.files import Source
from polysemy.loaders.staging import run_load_script
from polysemy.meanings import BUILT_SOURCES
from polysemy.pipeline import schema
from polysemy.pipeline.options import Options, list_source_files

# The scripts of sql/2_tables whose tables are never reused.
ALWAYS_RECREATED_SCRIPTS = ("2_anchors", "4_build", "9_overrides")
# The code and data that determine the contents of the loaded tables.
CODE_DIRECTORIES = (
    *("database", "loaders", "meanings", "pipeline", "stats", "tabular"),
    *("sql/1_load", "sql/2_tables"),
)
INPUTS_FINGERPRINT_KEY = "inputs_fingerprint"
TABLES_FINGERPRINT_KEY = "tables_fingerprint"


def list_loaded_tables() -> list[str]:
    """Return the names of the tables that an incremental rebuild reuses."""
    recreated_tables = schema.list_product_names(ALWAYS_RECREATED_SCRIPTS)
    all_tables = schema.list_product_names(directories=["2_tables"])
    return [name for name in all_tables if name not in recreated_tables]


def can_reuse_tables(
    connection: Connection,
    built_objects: Collection[str],
    options: Options,
    inputs_fingerprint: str,
) -> bool:
    """Return whether a full build with `options` would reproduce the loaded tables."""
    # In another language, `senses` lacks the English sense keys that the anchors refer to.
    if options.language != ENGLISH:
        return False
    if not {*list_loaded_tables(), "metadata", "sources"} <= {*built_objects}:
        return False
    metadata = read_metadata(connection)
    if metadata.get(INPUTS_FINGERPRINT_KEY) != inputs_fingerprint:
        return False
    return metadata.get(TABLES_FINGERPRINT_KEY) == compute_tables_fingerprint(connection)


def compute_inputs_fingerprint(options: Options) -> str:
    """Return a hash of `options`, the source files' sizes and timestamps, and the code."""
    load_options = replace(options, anchors=None, cutoff=None)
    package_paths = [
        path
        for name in (load_options.wordnet, *(load_options.corpus or ["semcor"]))
        if name and name in packages.PACKAGES and (path := packages.find_package(name))
    ]
    user_paths = [path for _, path in load_options.list_paths()]
    digest = hashlib.sha256(f"{load_options} {duckdb.__version__}".encode())
    for file in filter(Path.is_file, list_source_files([*package_paths, *user_paths])):
        status = file.stat()
        digest.update(repr((file, status.st_size, status.st_mtime_ns, status.st_ctime_ns)).encode())
    for file in list_code_files():
        digest.update(file.read_bytes())
    return digest.hexdigest()


def list_code_files() -> list[Path]:
    """Return the package files that the inputs fingerprint covers."""
    files = (
        file
        for directory in CODE_DIRECTORIES
        for file in (PACKAGE_DIRECTORY / directory).rglob("*.*")
        if file.suffix != ".pyc" and file.is_file()
    )
    return [PACKAGE_DIRECTORY / "sql/macros.sql", *sorted(files)]


def compute_tables_fingerprint(connection: Connection) -> str:
    """Return a hash of the loaded tables' columns and rows, excluding the user's counts."""
    relations, table_names = list_relations(connection), list_loaded_tables()
    filters = {
        "sense_counts": f"where {build_in_predicate('source', BUILT_SOURCES)}",
        "sense_ratings": "where false",
        "text_counts": "where false",
    }
    queries = (
        f"select count(*), sum(hash(*columns(*))) from {name} {filters.get(name, '')}"
        for name in table_names
    )
    checksums = connection.execute(" union all ".join(queries)).fetchall()
    columns = [relations[name].columns for name in table_names]
    return hashlib.sha256(repr((sorted(checksums, key=str), columns)).encode()).hexdigest()


def read_sources(connection: Connection) -> list[Source]:
    """Return the rows of `sources` in insertion order."""
    return [Source(**row) for row in query_rows(connection, "from sources order by rowid")]


def rebuild_anchors_and_views(
    connection: Connection, options: Options, stored_sources: list[Source]
) -> list[Source]:
    """Store the anchors and create the views. Return `stored_sources` with the new anchors' row."""
    connection.execute(
        "use memory; "
        "insert into staged_synsets by name select distinct lexname from lexicon.main.synsets; "
        "create view anchorable_senses as from lexicon.main.senses where pos = 'n'"
    )
    anchor_source = anchors.stage_anchors(connection, anchors.load_anchor_set(str(options.anchors)))
    run_load_script(connection, "store_anchors", options.anchors)
    connection.execute("use lexicon")
    schema.create_objects(connection, "3_views")
    return [
        anchor_source if source.role == anchor_source.role else source for source in stored_sources
    ]
