"""Atomic file replacement: write in a locked scratch directory, then rename."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from polysemy.errors import PolysemyError


@contextmanager
def open_scratch_directory(target: Path) -> Iterator[Path]:
    """Yield an empty directory on the file system of `target`, under an exclusive lock.

    The name is fixed, so the next process removes the files that a killed one left behind.
    """
    from filelock import lock_descriptor

    directory = target.with_name(f".{target.name}.polysemy-scratch")
    try:
        directory.mkdir(mode=0o700, exist_ok=True)
        # The directory itself is locked: a path to a lock file inside it could follow a symlink.
        descriptor = os.open(directory, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
    except OSError as error:
        raise PolysemyError(f"Cannot write in {target.parent}: {error.strerror}.") from error
    try:
        if not (lock_descriptor(descriptor, blocking=False) and _is_linked(descriptor, directory)):
            raise PolysemyError(
                f"Another polysemy command is writing {target}. Wait for it, then try again."
            )
        try:
            work_directory = directory / "work"
            shutil.rmtree(work_directory, ignore_errors=True)
            work_directory.mkdir()
            yield work_directory
        finally:
            shutil.rmtree(directory, ignore_errors=True)
    finally:
        os.close(descriptor)


def _is_linked(descriptor: int, path: Path) -> bool:
    """Return False if the previous lock holder removed `path` after `descriptor` was opened."""
    try:
        return os.path.samestat(os.fstat(descriptor), path.lstat())
    except FileNotFoundError:
        return False


def check_writable(target: Path) -> None:
    """Raise the error that `write_atomically(target)` would raise on entry.

    Devices and pipes are not checked.
    """
    if target.is_file() or target.is_dir() or not target.exists():
        with open_scratch_directory(_resolve_target(target)):
            pass


def _resolve_target(target: Path) -> Path:
    # A rename would replace a symbolic link rather than the file that it points to.
    target = target.resolve()
    if target.is_dir():
        raise PolysemyError(f"{target} is a directory. Name a file.")
    if target.exists() and not os.access(target, os.W_OK):
        raise PolysemyError(f"{target} is read-only. Make it writable, or name another file.")
    return target


@contextmanager
def write_atomically(target: Path) -> Iterator[Path]:
    """Yield a temporary path, which is renamed to `target` unless the block raises."""
    target = _resolve_target(target)
    with open_scratch_directory(target) as directory:
        temporary_path = directory / target.name
        yield temporary_path
        with temporary_path.open("rb") as stream:
            os.fsync(stream.fileno())
        if target.exists():
            shutil.copymode(target, temporary_path)
        temporary_path.replace(target)
