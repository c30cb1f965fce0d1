"""Preserve the user's edits to `settings`, `anchors`, `basic_types` and the overrides."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from itertools import count

from polysemy.database.catalog import list_relations
from polysemy.database.sql import Connection, query_rows, query_value, read_sql_file
from polysemy.errors import Parameter, PolysemyError
from polysemy.formatting import format_count
from polysemy.pipeline.options import Options
from polysemy.progress import log_warning


@dataclass(frozen=True)
class EditedSettings:
    """The settings that differ from the values of the last build. The others are None."""

    cutoff: int | None = None
    include_names: bool | None = None
    link_threshold: float | None = None
    frequency_source: str | None = None

    def apply_to(self, options: Options) -> Options:
        """Return `options` with the edited cutoff, if there is one."""
        return options if self.cutoff is None else replace(options, cutoff=str(self.cutoff))


def read_edited_settings(connection: Connection, metadata: dict[str, str]) -> EditedSettings:
    """Return the settings that differ from their `built_*` values in `metadata`."""
    rows = query_rows(connection, "from settings")
    if len(rows) > 1:
        raise PolysemyError(
            t"`settings` has {len(rows)} rows. Delete all but one, or pass "
            t"{Parameter('reset', True)}."
        )
    if not rows:
        return EditedSettings()
    return EditedSettings(
        **{
            name: value
            for name, value in rows[0].items()
            if str(value) != metadata.get(f"built_{name}")
        }
    )


def stage_anchor_edits(connection: Connection, built_objects: Collection[str]) -> int:
    """Fill `anchor_edits` and `type_edits`, and return the number of edits."""
    if not {"anchors", "basic_types", "loaded_anchors"} <= set(built_objects):
        return 0
    # The user may have dropped a table or view that the edits are computed from.
    if "senses" not in built_objects:
        connection.execute("create temp view senses as from memory.main.staged_senses")
    connection.execute(read_sql_file("sql/3_views/10_anchor_synsets"))
    connection.execute(read_sql_file("sql/1_load/anchor_edits"))
    connection.execute("drop view anchor_synsets; drop view if exists temp.main.senses")
    return int(
        query_value(
            connection,
            "select (select count(*) from memory.main.anchor_edits) "
            "+ (select count(distinct basic_type) from memory.main.type_edits)",
        )
    )


def save_anchors(connection: Connection) -> str:
    """Copy the anchors to a new user table, and return its name."""
    existing_names = list_relations(connection)
    candidate_names = (f"former_anchors_{number}" for number in count(1))
    table_name = next(name for name in candidate_names if name not in existing_names)
    connection.execute(
        f"create table {table_name} as select basic_type, sense_key, synset_id, name "
        "from anchors left join basic_types using (basic_type)"
    )
    return table_name


def find_dangling_overrides(connection: Connection) -> list[str]:
    """Return the sorted sense keys of `meaning_overrides` that the wordnet lacks."""
    query = "select sense_key from meaning_overrides anti join senses using (sense_key) order by 1"
    return [str(row["sense_key"]) for row in query_rows(connection, query)]


def warn_of_dangling_overrides(connection: Connection) -> None:
    """Log every sense key of `meaning_overrides` that the wordnet lacks."""
    if sense_keys := find_dangling_overrides(connection):
        log_warning(
            f"This wordnet lacks {format_count(len(sense_keys), 'sense key')} of "
            f"`meaning_overrides`: {', '.join(sense_keys)}. Such rows are kept, and have no effect."
        )
