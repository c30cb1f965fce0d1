"""Basic types and their anchors: from CoreLex, from a user's file, or from the supersenses."""

from dataclasses import astuple, dataclass
from pathlib import Path

from polysemy.database.sql import Connection, query_value
from polysemy.errors import Parameter, PolysemyError
from polysemy.loaders.files import Source, compute_checksum

CORELEX_PATH = Path(__file__).parent / "data" / "corelex.tsv"
CORELEX_NAME = "CoreLex"
TYPE_COLUMNS = ("basic_type", "type")
ANCHOR_COLUMNS = ("sense_key", "anchor", "key", "synset_id", "synset")


@dataclass(frozen=True)
class Anchor:
    basic_type: str
    name: str
    anchor: str


@dataclass(frozen=True)
class AnchorSet:
    anchors: list[Anchor]
    source: Source


def read_anchors(path: Path) -> list[Anchor]:
    """Return the anchors in the table at `path`. Rows that start with # are comments."""
    from polysemy.tabular.read import read_sheet

    sheet = read_sheet(path, TYPE_COLUMNS + ANCHOR_COLUMNS)
    columns = [sheet.find_column(TYPE_COLUMNS), sheet.find_column(ANCHOR_COLUMNS)]
    if not sheet.has_header and sheet.frame.width >= 2:
        columns = [*sheet.frame.columns[:2]]
    if None in columns:
        raise PolysemyError(
            f"{path} needs the columns basic_type and sense_key. "
            f"It has {sheet.format_column_names()}."
        )
    name_by_type: dict[str, str] = {}
    type_by_anchor: dict[str, str] = {}
    for line, row in zip(sheet.line_numbers, sheet.frame.iter_rows(named=True), strict=True):
        if str(next(iter(row.values()))).lstrip().startswith("#"):
            continue
        basic_type, anchor, name = (
            str(row.get(column or "") or "").strip()
            for column in (*columns, sheet.find_column(["name"]))
        )
        if not basic_type or not anchor:
            raise PolysemyError(f"{path}, row {line}: an anchor needs a type and a sense key.")
        basic_type, anchor = "_".join(basic_type.lower().split()), "_".join(anchor.lower().split())
        if "%" not in anchor and not anchor.endswith("-n"):
            raise PolysemyError(
                f"{path}, row {line}: `{anchor}` is neither a sense key, such as dog%1:05:00::, "
                "nor a synset id, such as 02084071-n. The table `senses` has both."
            )
        if type_by_anchor.setdefault(anchor, basic_type) != basic_type:
            raise PolysemyError(
                f"{path}, row {line}: {anchor} already anchors {type_by_anchor[anchor]}."
            )
        name_by_type[basic_type] = name_by_type.get(basic_type) or name
    if not type_by_anchor:
        raise PolysemyError(f"{path} has no anchors.")
    return [
        Anchor(basic_type, name_by_type[basic_type] or basic_type, anchor)
        for anchor, basic_type in type_by_anchor.items()
    ]


def load_anchor_set(name_or_path: str) -> AnchorSet:
    """Return the anchor set for `name_or_path`: "corelex", "supersenses" or a file.

    A file with exactly CoreLex's anchors is credited as CoreLex.
    """
    if name_or_path == "supersenses":
        return AnchorSet(
            [], Source("anchors", name_or_path, None, compute_checksum([name_or_path]))
        )
    anchors = _read_corelex() if name_or_path == "corelex" else read_anchors(Path(name_or_path))
    checksum = _compute_anchor_checksum(anchors)
    if checksum != _compute_anchor_checksum(_read_corelex()):
        return AnchorSet(
            anchors, Source("anchors", f"the file {Path(name_or_path).name}", None, checksum)
        )
    citation = "Buitelaar 1998. CoreLex: Systematic Polysemy and Underspecification. PhD thesis."
    return AnchorSet(anchors, Source("anchors", CORELEX_NAME, None, checksum, None, citation))


def check_portable(name_or_path: str) -> None:
    """Raise an error if an anchor of `name_or_path` is a synset id, valid in only one wordnet."""
    for anchor in load_anchor_set(name_or_path).anchors:
        if "%" not in anchor.anchor:
            raise PolysemyError(
                t"{name_or_path} identifies {anchor.anchor} by its offset, which differs between "
                t"wordnets. Use sense keys in that file, or pass {Parameter('anchors')} for this "
                t"wordnet."
            )


def stage_anchors(connection: Connection, anchor_set: AnchorSet) -> Source:
    """Fill `staged_anchors` and return the source. An empty `anchor_set` means the supersenses."""
    if anchor_set.anchors:
        rows = map(astuple, anchor_set.anchors)
        connection.executemany("insert into staged_anchors values (?, ?, ?)", rows)
    elif not query_value(
        connection,
        "insert into staged_anchors select distinct lexname, lower(lexname[6:]), null "
        "from staged_synsets where starts_with(lexname, 'noun.')",
    ):
        raise PolysemyError(
            t"This wordnet has no lexicographer files, so it has no supersenses. Pass a file as "
            t"{Parameter('anchors')}."
        )
    return anchor_set.source


def has_corelex_types(connection: Connection) -> bool:
    """Return whether the loaded anchors have exactly CoreLex's basic types."""
    rows = connection.execute("select basic_type from loaded_anchors").fetchall()
    return {basic_type for (basic_type,) in rows} == {
        anchor.basic_type for anchor in _read_corelex()
    }


def _read_corelex() -> list[Anchor]:
    """Parse the bundled file directly, so that a default build does not import `tabular.read`."""
    lines = CORELEX_PATH.read_text(encoding="utf-8").splitlines()
    rows = [line.split("\t") for line in lines if "%" in line and not line.startswith("#")]
    return [Anchor(basic_type, name, key) for basic_type, key, name, *_ in rows]


def _compute_anchor_checksum(anchors: list[Anchor]) -> str:
    return compute_checksum(sorted(f"{anchor.basic_type}\t{anchor.anchor}\n" for anchor in anchors))
