"""Extract a source's archive, and locate the wordnet in an archive or a directory."""

import tarfile
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from string.templatelib import Interpolation, Template

from polysemy.errors import PolysemyError
from polysemy.formatting import format_list
from polysemy.loaders import markup
from polysemy.loaders.files import GLOB_PREFIXES, check_size, translate_read_errors

TAR_SUFFIXES = (".tar", ".tar.gz", ".tgz", ".tar.xz", ".txz", ".tar.bz2")
XML_PATTERNS = ("*.xml", "*.xml.gz", "*.xml.xz", "*.xml.bz2")
# A zip file with such a member is read without extraction.
DIRECTLY_READABLE_MEMBERS = ("data.noun", "/tagfiles/", ".tab")


@contextmanager
def open_source(path: Path) -> Iterator[Path]:
    """Yield `path` or, if it is an archive that must be extracted, a temporary directory."""
    is_tar = path.is_file() and path.name.lower().endswith(TAR_SUFFIXES)
    if not is_tar and not _is_zip_of_xml(path):
        yield path
        return
    with tempfile.TemporaryDirectory() as parent_directory:
        directory = Path(parent_directory, path.name)
        directory.mkdir()
        extract = _extract_tar if is_tar else _extract_zip
        with translate_read_errors(path):
            extract(path, directory)
        try:
            yield directory
        except PolysemyError as error:
            raise PolysemyError(t"{_replace_path(error, directory, path)}") from error


def find_lmf_file(path: Path) -> Path | None:
    """Return the WN-LMF file that `path` is or contains, or None for WordNet database files."""
    if path.is_file():
        return None if path.suffix.lower() == ".zip" or zipfile.is_zipfile(path) else path
    if any(any(path.glob(f"{prefix}data.noun")) for prefix in GLOB_PREFIXES):
        return None
    patterns = (prefix + pattern for prefix in GLOB_PREFIXES for pattern in XML_PATTERNS)
    lmf_files = sorted(
        file
        for pattern in patterns
        for file in path.glob(pattern)
        if "LexicalResource" in markup.peek_elements(file)
    )
    if len(lmf_files) > 1:
        names = format_list(file.relative_to(path) for file in lmf_files)
        raise PolysemyError(
            f"{path} contains more than one wordnet: {names}. Extract it, and pass one of them."
        )
    return lmf_files[0] if lmf_files else None


def _replace_path(message: object, old_path: Path, new_path: Path) -> object:
    """Return `message` with `old_path` replaced in its text. Its parameters are preserved."""
    match message:
        case PolysemyError():
            return _replace_path(message.message, old_path, new_path)
        case Template():
            return Template(
                *(
                    part
                    if isinstance(part, str)
                    else Interpolation(
                        _replace_path(part.value, old_path, new_path),
                        conversion=part.conversion,
                        format_spec=part.format_spec,
                    )
                    for part in message
                )
            )
        case str() | Path():
            return str(message).replace(str(old_path), str(new_path))
        case _:
            return message


def _is_zip_of_xml(path: Path) -> bool:
    if not zipfile.is_zipfile(path):
        return False
    with translate_read_errors(path), zipfile.ZipFile(path) as archive:
        names = archive.namelist()
    is_directly_readable = any(part in name for name in names for part in DIRECTLY_READABLE_MEMBERS)
    return not is_directly_readable and any(".xml" in name for name in names)


def _extract_tar(path: Path, directory: Path) -> None:
    total_size = 0
    with tarfile.open(path) as archive:
        for member in archive:
            total_size += member.size + tarfile.BLOCKSIZE
            check_size(path, total_size)
            if not (directory / member.name).resolve().is_relative_to(directory.resolve()):
                raise tarfile.TarError(f"the member {member.name} is outside the archive's root")
            if member.isfile() and not Path(member.name).name.startswith("._"):
                archive.extract(member, directory, set_attrs=False)


def _extract_zip(path: Path, directory: Path) -> None:
    with zipfile.ZipFile(path) as archive:
        check_size(path, sum(member.file_size for member in archive.infolist()))
        archive.extractall(directory)
