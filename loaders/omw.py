"""A tab file of the Open Multilingual Wordnet: one language on the synsets of WordNet 3.0."""

import re
import zipfile
from pathlib import Path

from polysemy.database.sql import Connection, query_value
from polysemy.downloads.fetch import require_package
from polysemy.downloads.packages import find_package
from polysemy.errors import Parameter, PolysemyError
from polysemy.formatting import format_list
from polysemy.loaders.files import (
    Source,
    compute_checksum,
    read_chunks,
    read_matching,
    stage_files,
    translate_read_errors,
)
from polysemy.loaders.staging import run_load_script
from polysemy.progress import log_warning

# If both are on the data path, the first that has the language is used.
PACKAGES = ("omw-1.4", "omw-2.0")


def find_language_files(package: Path) -> dict[str, str]:
    """Return language code -> relative path for the tab files in `package`.

    As in NLTK, the code of a language's second file includes its project: ita_iwn.
    """
    if package.is_dir():
        names = [file.as_posix() for file in package.glob("*/*.tab")]
    else:
        with zipfile.ZipFile(package) as archive:
            names = archive.namelist()
    file_by_language: dict[str, str] = {}
    for name in sorted(names):
        if match := re.search(r"([^/]+)/wn-data-(\w+)\.tab$", name):
            project, code = match.groups()
            file_by_language[f"{code}_{project}" if code in file_by_language else code] = match[0]
    return file_by_language


def read_tab_file(language: str) -> dict[str, str]:
    """Return {path: text} for `language`, a code in NLTK's packages or the path of a tab file."""
    if Path(language).is_absolute():
        with translate_read_errors(language):
            return {language: b"".join(read_chunks(Path(language))).decode("utf-8-sig")}
    packages = list(filter(None, map(find_package, PACKAGES))) or [require_package(PACKAGES[0])]
    for package in packages:
        if file := find_language_files(package).get(language):
            return read_matching(package, file)
    choices = format_list(
        ["eng", *sorted({code for package in packages for code in find_language_files(package)})],
        100,
    )
    raise PolysemyError(
        t"There is no language `{language}`. Pass {Parameter('language')} with the path of a tab "
        t"file, or one of: {choices}."
    )


def detect_language(texts: dict[str, str]) -> str:
    """Return the language code in the tab file's header, or else in its labels, as in fra:lemma."""
    (text,) = texts.values()
    code = re.match(r"#[^\t\n]*\t(\w+)", text) or re.search(r"\t(\w+):lemma\t", text)
    # Even an English tab file gets synthetic sense keys, which match no corpus or evidence.
    return code[1].lower() if code and code[1].lower() != "eng" else "und"


def stage_language(connection: Connection, texts: dict[str, str], wordnet: Source) -> Source:
    """Replace the staged senses of `wordnet` with those in `texts`, and return their source."""
    # Debian's 3.0 was recompiled, which changed some offsets of verbs and adjectives, not of nouns.
    if (wordnet.name, wordnet.version) != ("WordNet", "3.0"):
        raise PolysemyError(
            t"The Open Multilingual Wordnet uses WordNet 3.0 offsets, which are invalid in "
            t"{wordnet.name} {wordnet.version or ''}. Pass {Parameter('wordnet', 'wordnet')} or "
            t"{Parameter('language', 'eng')}."
        )
    (file,) = texts
    source = stage_entries(connection, texts, "language")
    run_load_script(connection, "omw", file)
    skipped_count = query_value(
        connection, "select count(*) from entries anti join staged_synsets using (synset_id)"
    )
    if skipped_count:
        log_warning(
            f"Skipped {skipped_count:,} senses of {Path(file).name}: "
            "their synsets are not in WordNet."
        )
    return source


def stage_entries(connection: Connection, texts: dict[str, str], role: str) -> Source:
    """Parse the tab file in `texts` into the temporary table `entries`. Return its source row."""
    ((file, text),) = texts.items()
    stage_files(connection, texts)
    run_load_script(connection, "omw_entries", file)
    header = text.partition("\n")[0].lstrip("# ").split("\t") if text.startswith("#") else []
    name, _, url, licence = [field.strip() or None for field in [*header, *[""] * 4][:4]]
    release = re.search(r"omw-(\d\.\d)", file)
    citation = f"{url}; Open Multilingual Wordnet (Bond & Foster 2013)." if release else url
    version = release and f"OMW {release[1]}"
    return Source(
        role, name or Path(file).name, version, compute_checksum([text]), licence, citation
    )
