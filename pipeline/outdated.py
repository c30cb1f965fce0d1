"""For the Makefile: exit with status 1 if a rebuild is needed for a reason that make cannot detect.

python -m polysemy.pipeline.outdated DATABASE STAMP [--OPTION VALUE]...
"""

import sys
from pathlib import Path
from typing import Any

from polysemy.database.connection import connect, is_older_format, read_metadata
from polysemy.errors import PolysemyError
from polysemy.pipeline.edits import read_edited_settings
from polysemy.pipeline.options import Options, list_source_files, parse_options


def is_outdated(database: Path, stamp: Path, requested: Options) -> bool:
    """Return whether `database` needs a rebuild.

    It does if its format is older, its options differ from `requested`, or one of the user's
    source files is missing or newer than `stamp`.
    """
    try:
        connection = connect(database)
    except PolysemyError:
        # A writer's lock prevents reading. In that case, `make` without options does nothing.
        return requested != Options() or not database.exists()
    with connection:
        metadata, needs_upgrade = read_metadata(connection), is_older_format(connection)
        edited_settings = read_edited_settings(connection, metadata)
    options = edited_settings.apply_to(Options.from_metadata(metadata))
    build_time = stamp.stat().st_mtime
    # The database may be inside a source directory, and the build itself modifies both.
    ignored_paths = (database.resolve(), database.resolve().parent)
    has_changed_source = any(
        not file.exists() or file.stat().st_mtime > build_time
        for file in list_source_files([path for _, path in options.list_paths()])
        if file not in ignored_paths
    )
    return needs_upgrade or has_changed_source or options.merge(requested) != options


if __name__ == "__main__":
    database, stamp, *arguments = sys.argv[1:]
    values: dict[str, Any] = {
        flag.removeprefix("--"): [value] if flag == "--corpus" else value
        for flag, value in zip(arguments[::2], arguments[1::2], strict=True)
    }
    sys.exit(is_outdated(Path(database), Path(stamp), parse_options(**values)))
