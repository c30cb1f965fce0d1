"""WordNet database files (data.noun, index.sense and the rest), in a directory or a zip file."""

import re
from pathlib import Path

from polysemy.database.sql import Connection
from polysemy.errors import PolysemyError
from polysemy.formatting import format_list
from polysemy.loaders.files import (
    Source,
    build_truncation_error,
    compute_checksum,
    read_matching,
    stage_files,
)
from polysemy.loaders.staging import run_load_script

PARTS_OF_SPEECH = ("noun", "verb", "adj", "adv")
COPYRIGHT_PATTERN = re.compile(
    r"^ +\d+ (WordNet|Open English Wordnet) (\d\S*) Copyright", re.I | re.M
)
CREDITS = {
    "wordnet": (
        "WordNet licence (Princeton University)",
        "Fellbaum (ed.) 1998. WordNet: An Electronic Lexical Database. MIT Press.",
    ),
    "open english wordnet": (
        "CC BY 4.0",
        "Open English Wordnet, derived from Princeton WordNet (Fellbaum 1998).",
    ),
}


def stage_wordnet(connection: Connection, path: Path) -> Source:
    """Fill the wordnet staging tables from the directory or zip file `path`. Return its source."""
    data_files = [f"data.{pos}" for pos in PARTS_OF_SPEECH]
    exception_files = [f"{pos}.exc" for pos in PARTS_OF_SPEECH]
    texts = read_matching(path, *data_files, *exception_files, "index.sense")
    noun_files = [name for name in texts if Path(name).name == "data.noun"]
    if len(noun_files) > 1:
        raise PolysemyError(
            f"{path} contains more than one wordnet: {format_list(noun_files)}. Pass one of them."
        )
    if not noun_files:
        raise PolysemyError(f"{path} has no data.noun and no WN-LMF file, so it is not a wordnet.")
    if not any(Path(name).name == "index.sense" for name in texts):
        raise PolysemyError(
            f"{path} has no index.sense, which contains the sense keys. "
            "On Debian it is in the package wordnet-sense-index."
        )
    for name, text in texts.items():
        if Path(name).stem == "data" and text and not text.endswith("\n"):
            raise build_truncation_error(name, text)
    stage_files(connection, texts)
    run_load_script(connection, "gloss_macros", path)
    run_load_script(connection, "wndb", path)
    notice = COPYRIGHT_PATTERN.search(texts[noun_files[0]][:5000])
    if notice is None:
        return Source("wordnet", path.stem, None, compute_checksum(texts.values()))
    name, version = notice.groups()
    if (name, version) == ("WordNet", "3.0"):
        run_load_script(connection, "wordnet30_ili", path)
    return Source(
        "wordnet", name, version, compute_checksum(texts.values()), *CREDITS[name.lower()]
    )
