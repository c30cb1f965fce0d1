"""Download spaCy's English model from its GitHub release, with conda-forge as the fallback."""

import http.client
import importlib.util
import urllib.request
import zipfile
from pathlib import Path

from polysemy.downloads import fetch, packages
from polysemy.errors import PolysemyError
from polysemy.progress import log_info

NAME, VERSION = "en_core_web_sm", "3.8.0"
URL = (
    "https://github.com/explosion/spacy-models/releases/download/"
    f"{NAME}-{VERSION}/{NAME}-{VERSION}-py3-none-any.whl"
)


def require_model() -> Path:
    """Return the model's directory, in its package or on NLTK's data path. Download if missing."""
    spec = importlib.util.find_spec(NAME)
    package_directories = [
        Path(directory) for directory in (spec and spec.submodule_search_locations) or ()
    ]
    for directory in [
        *package_directories,
        *(root / "models" for root in packages.list_data_directories()),
    ]:
        for config in directory.glob(f"{NAME}-*/config.cfg"):
            return config.parent
    target = fetch.find_download_directory() / "models" / f"{NAME}-{VERSION}"

    def install_model(extracted_directory: Path) -> None:
        for config in extracted_directory.rglob(f"{NAME}-*/config.cfg"):
            config.parent.replace(target)
            return
        raise PolysemyError("the download does not contain the model")

    log_info(f"Downloading spaCy's {NAME} (12 MB).")
    downloaders = {
        "nltk": lambda work_directory: install_model(_download_wheel(work_directory)),
        "conda": lambda work_directory: install_model(
            fetch.download_conda_package(f"spacy-model-{NAME}={VERSION}", work_directory)
        ),
    }
    fetch.download_with_fallback(
        NAME, target.parent, downloaders, f"To install manually: python -m spacy download {NAME}"
    )
    return target


def _download_wheel(work_directory: Path) -> Path:
    try:
        with urllib.request.urlopen(URL, timeout=30) as response:
            (work_directory / "model.whl").write_bytes(response.read())
        with zipfile.ZipFile(work_directory / "model.whl") as wheel:
            wheel.extractall(work_directory)
    except (OSError, http.client.HTTPException, zipfile.BadZipFile) as error:
        raise PolysemyError(f"spaCy's server: {error}") from error
    return work_directory
