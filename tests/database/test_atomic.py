"""The scratch directory and its lock."""

import os
import shutil
import signal
import subprocess
import sys

import filelock
import pytest

from polysemy import PolysemyError
from polysemy.database.atomic import write_atomically

SCRATCH_NAME = ".out.csv.polysemy-scratch"


def test_second_writer_is_rejected_and_first_is_unaffected(tmp_path):
    target = tmp_path / "out.csv"
    with write_atomically(target) as path:
        path.write_text("first")
        with pytest.raises(PolysemyError, match="Another polysemy"), write_atomically(target):
            pass
    assert target.read_text() == "first" and os.listdir(tmp_path) == ["out.csv"]


def test_next_writer_cleans_up_after_a_killed_one(tmp_path):
    code = """if True:
        import pathlib, signal
        from polysemy.database.atomic import write_atomically
        with write_atomically(pathlib.Path("out.csv")) as path:
            path.write_text("partial")
            signal.raise_signal(signal.SIGKILL)
    """
    assert subprocess.run([sys.executable, "-c", code]).returncode == -signal.SIGKILL
    assert os.listdir(tmp_path) == [SCRATCH_NAME]
    with write_atomically(tmp_path / "out.csv") as path:
        assert not path.exists()
        path.write_text("complete")
    assert os.listdir(tmp_path) == ["out.csv"]


def test_symlink_at_the_scratch_path_is_not_followed(tmp_path):
    user_file = tmp_path / "other" / "work" / "notes.txt"
    user_file.parent.mkdir(parents=True)
    user_file.write_text("kept")
    (tmp_path / SCRATCH_NAME).symlink_to("other")
    with pytest.raises(PolysemyError, match="Cannot write"), write_atomically(tmp_path / "out.csv"):
        pass
    assert user_file.read_text() == "kept" and os.listdir(tmp_path / "other") == ["work"]


def test_lock_on_a_deleted_scratch_directory_is_rejected(tmp_path, monkeypatch):
    def delete_then_lock(descriptor, blocking):
        shutil.rmtree(tmp_path / SCRATCH_NAME)
        return True

    monkeypatch.setattr(filelock, "lock_descriptor", delete_then_lock)
    with pytest.raises(PolysemyError, match="Another"), write_atomically(tmp_path / "out.csv"):
        pass
