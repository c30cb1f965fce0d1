"""The fingerprint of incremental rebuilds and the Makefile cover all code that a build uses."""

import re
import subprocess
from pathlib import Path

from helpers import ROOT

from polysemy.database.sql import PACKAGE_DIRECTORY
from polysemy.pipeline.incremental import CODE_DIRECTORIES, list_code_files

# These locate files or format messages, and do not affect the contents of a table.
EXEMPT_MODULES = {"downloads", "errors", "formatting", "progress"}


def read_make_variable(name):
    command = ["make", "--silent", "BIN=missing", f"--eval=print: ; @echo $({name})", "print"]
    return {*map(Path, subprocess.check_output(command, cwd=ROOT, text=True).split())}


def test_fingerprint_covers_every_imported_package():
    pattern = re.compile(r"^\s*from polysemy(?:\.| import )(\w+)", re.M)
    python_files = [file for file in list_code_files() if file.suffix == ".py"]
    imported = {name for file in python_files for name in pattern.findall(file.read_text())}
    assert {"meanings", "stats"} <= imported
    assert imported - EXEMPT_MODULES - {*CODE_DIRECTORIES} == set()


def test_makefile_covers_the_fingerprinted_files_and_the_views():
    files = [*list_code_files(), *PACKAGE_DIRECTORY.glob("sql/3_views/*.sql")]
    expected = {file.relative_to(PACKAGE_DIRECTORY) for file in files}
    assert expected - read_make_variable("BUILD_SOURCES") == set()
