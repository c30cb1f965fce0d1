"""Download missing data packages from NLTK's server, with conda-forge as the fallback."""

import os
import shutil
import stat
import subprocess
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from polysemy.database.atomic import open_scratch_directory
from polysemy.downloads.packages import (
    PACKAGES,
    TRAINING_PACKAGES,
    find_package,
    list_data_directories,
)
from polysemy.errors import PolysemyError
from polysemy.formatting import format_list
from polysemy.progress import log_info, should_show_progress_bars


def require_package(package: str) -> Path:
    """Return the path of `package`, after downloading it if it is missing."""
    return fetch_packages([package])[package]


def fetch_packages(packages: Sequence[str]) -> dict[str, Path]:
    """Return the path of each of `packages`. Only those not on NLTK's data path are downloaded."""
    if unknown := [name for name in packages if name not in PACKAGES]:
        raise PolysemyError(
            f"Unknown data: {format_list(unknown)}. Choose from {format_list(PACKAGES)}."
        )
    if missing := [name for name in packages if not find_package(name)]:
        root = find_download_directory()
        download_with_fallback(
            format_list(missing),
            root / "corpora",
            {
                "nltk": lambda work_directory: _install_packages(
                    _download_from_nltk(missing, work_directory), missing, root
                ),
                "conda": lambda work_directory: _install_packages(
                    _download_from_conda(work_directory), missing, root
                ),
            },
            advice="To install manually, download "
            f"{format_list(f'{name}.zip' for name in missing)} from "
            f"https://www.nltk.org/nltk_data/ into {root / 'corpora'}.",
        )
    return {name: path for name in packages if (path := find_package(name))}


def find_download_directory() -> Path:
    """Return the first writable directory on NLTK's data path."""
    for directory in list_data_directories():
        nearest_existing = next(filter(Path.exists, (directory, *directory.absolute().parents)))
        if os.access(nearest_existing, os.W_OK):
            return directory.absolute()
    raise PolysemyError(
        "No directory on NLTK's data path is writable. Set NLTK_DATA to one that is."
    )


def download_with_fallback(
    description: str,
    target_directory: Path,
    downloaders: dict[str, Callable[[Path], None]],
    advice: str,
) -> None:
    """Call the `downloaders`, each with a new scratch directory, until one succeeds.

    POLYSEMY_DATA_SOURCE selects a single one. If all fail, the error includes `description` and
    `advice`.
    """
    selected_source = os.environ.get("POLYSEMY_DATA_SOURCE", "").strip().lower()
    if selected_source and selected_source not in downloaders:
        raise PolysemyError(
            f"POLYSEMY_DATA_SOURCE is `{selected_source}`. It must be `nltk` or `conda`."
        )
    for directory in (target_directory.parent, target_directory):
        directory.mkdir(mode=0o755, parents=True, exist_ok=True)
    failures = []
    for name in [selected_source] if selected_source else downloaders:
        with open_scratch_directory(target_directory) as work_directory:
            try:
                downloaders[name](work_directory)
                return
            except PolysemyError as error:
                failures.append(f"  {name}: {error}")
    raise PolysemyError("\n".join([f"Could not download {description}.", *failures, advice]))


def download_conda_package(package: str, work_directory: Path) -> Path:
    """Install `package` without its dependencies in `work_directory`, and return the prefix."""
    program = next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None)
    if program is None:
        raise PolysemyError("none of micromamba, mamba and conda is on PATH")
    prefix = work_directory / "prefix"
    command = [program, "create", "--yes", "--prefix", str(prefix), "--no-deps"]
    command += ["--override-channels", "--channel", "conda-forge", package]
    # The package cache is in the scratch directory, so that it is deleted afterwards.
    isolation_variables = {
        "CONDA_PKGS_DIRS": str(work_directory / "cache"),
        "CONDA_REGISTER_ENVS": "false",
    }
    isolation_variables["MAMBA_REGISTER_ENVS"] = "false"
    output = sys.stderr if should_show_progress_bars() else subprocess.PIPE
    result = subprocess.run(
        command,
        env=os.environ | isolation_variables,
        stdout=output,
        stderr=subprocess.STDOUT,
        text=True,
    )
    if result.returncode:
        last_lines = " ".join((result.stdout or "").strip().splitlines()[-2:])
        raise PolysemyError(f"{Path(program).name} failed. {last_lines}")
    return prefix


def _download_from_conda(work_directory: Path) -> Path:
    log_info("Downloading conda-forge's nltk_data: 500 MB, 4 GB extracted, about two minutes.")
    prefix = download_conda_package("nltk_data", work_directory)
    return prefix / "lib" / "nltk_data" / "corpora"


def _download_from_nltk(packages: Sequence[str], work_directory: Path) -> Path:
    from nltk import downloader
    from rich.console import Console
    from rich.progress import Progress

    client = downloader.Downloader(download_dir=str(work_directory))
    for package in packages:
        log_info(f"Downloading {package} from NLTK's server.")
        with Progress(
            console=Console(stderr=True), disable=not should_show_progress_bars()
        ) as progress:
            task = progress.add_task(package, total=100)
            for message in client.incr_download(package):
                if isinstance(message, downloader.ErrorMessage):
                    raise PolysemyError(str(message.message))
                if isinstance(message, downloader.ProgressMessage):
                    progress.update(task, completed=message.progress)
    return work_directory / "corpora"


def _install_packages(
    download_directory: Path, requested_packages: Sequence[str], root: Path
) -> None:
    """Move each usable package from `download_directory` into `root`, with one atomic rename."""
    for package in PACKAGES:
        candidates = [download_directory / package, download_directory / f"{package}.zip"]
        package_path = next((path for path in candidates if path.exists()), None)
        if package_path is None and package in requested_packages:
            raise PolysemyError(f"the download does not contain {package}")
        if (
            package_path is None
            or find_package(package)
            or (package in TRAINING_PACKAGES and package not in requested_packages)
        ):
            continue
        # NLTK refuses to read group- or world-writable files.
        for path in (package_path, *package_path.rglob("*")):
            path.chmod(path.stat().st_mode & ~(stat.S_IWGRP | stat.S_IWOTH))
        target = root / "corpora" / package_path.name
        if target.is_dir() and any(target.iterdir()):
            raise PolysemyError(f"{target} is incomplete. Delete it, and try again")
        package_path.replace(target)
