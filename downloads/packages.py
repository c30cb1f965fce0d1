"""Find NLTK's data packages on its data path, without importing NLTK, which takes seconds."""

import os
import sys
import zipfile
from pathlib import Path

# The packages that polysemy uses, each with a glob pattern that a complete copy matches.
PACKAGES = {
    "wordnet": "data.noun",
    "semcor": "*/tagfiles/*.xml",
    "wordnet31": "data.noun",
    "wordnet2021": "data.noun",
    "wordnet2022": "data.noun",
    "english_wordnet": "data.noun",
    "omw-1.4": "*/wn-data-*.tab",
    "omw-2.0": "*/wn-data-*.tab",
    "senseval": "*.pos",
    "ppattach": "test",
}
# Only the estimation of the `general` counts reads these, so they are installed only on request.
TRAINING_PACKAGES = dict.fromkeys(
    ("abc", "brown", "gutenberg", "movie_reviews", "reuters", "webtext"), "README"
) | {"masc_tagged": "categories.txt"}
PACKAGES |= TRAINING_PACKAGES


def list_data_directories() -> list[Path]:
    """Return the directories of `nltk.data.path`, in the same order."""
    configured_directories = [
        directory for directory in os.environ.get("NLTK_DATA", "").split(os.pathsep) if directory
    ]
    user_prefixes = [Path("~"), *(Path(sys.prefix, part) for part in ("", "share", "lib"))]
    system_prefixes = [Path("/usr", part) for part in ("share", "local/share", "lib", "local/lib")]
    directories = [
        *map(Path, configured_directories),
        *(directory / "nltk_data" for directory in user_prefixes + system_prefixes),
    ]
    return [directory.expanduser() for directory in directories]


def find_package(package: str) -> Path | None:
    """Return the directory or zip file of `package`, or None. Partial downloads are ignored."""
    for root in list_data_directories():
        directory, archive = root / "corpora" / package, root / "corpora" / f"{package}.zip"
        if zipfile.is_zipfile(archive):
            return directory if _is_fully_extracted(archive) else archive
        if any(directory.glob(PACKAGES[package])):
            return directory
    return None


def _is_fully_extracted(archive: Path) -> bool:
    with zipfile.ZipFile(archive) as zip_file:
        members = [(archive.parent / member.filename, member) for member in zip_file.infolist()]
    return all(
        file.is_file() and file.stat().st_size == member.file_size
        for file, member in members
        if not member.is_dir()
    )
