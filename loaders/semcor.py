"""SemCor's tag files, as NLTK packages them or as they were first published."""

import re
from pathlib import Path

from polysemy.database.sql import Connection
from polysemy.errors import PolysemyError
from polysemy.loaders.files import (
    Source,
    build_truncation_error,
    compute_checksum,
    read_matching,
    stage_files,
)
from polysemy.loaders.staging import run_load_script

TAG_FILE_PATTERN = "*/tagfiles/[!.]*"
UNQUOTED_ATTRIBUTE_PATTERN = re.compile(r"""(?<= )(\w+)=([^\s"<>][^\s<>]*)(?=[^<>]*>)""")


def stage_corpus(connection: Connection, path: Path) -> Source:
    """Fill the corpus staging tables from the directory or zip file `path`. Return its source."""
    texts = read_matching(path, TAG_FILE_PATTERN)
    if not texts:
        raise PolysemyError(f"{path} has no files like brown1/tagfiles/br-a01.xml.")
    for name, text in texts.items():
        if "</contextfile>" not in text[-1000:]:
            raise build_truncation_error(name, text)
        # The original release is SGML, with unquoted attribute values.
        if re.search(r'<s snum=[^"]', text[:2000]):
            texts[name] = UNQUOTED_ATTRIBUTE_PATTERN.sub(r'\1="\2"', text)
    stage_files(connection, texts)
    run_load_script(connection, "semcor", path)
    return Source(
        "corpus",
        "SemCor",
        "3.0",
        compute_checksum(texts.values()),
        "SemCor licence (Princeton University)",
        "Miller, Leacock, Tengi & Bunker 1993. A Semantic Concordance. "
        "Mapped to WordNet 3.0 by Rada Mihalcea.",
    )
