"""The Makefile, in a copy of the checkout that uses this environment and the invented wordnet."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import tiny
from helpers import ROOT, execute_sql, query_scalar


@pytest.fixture
def make(tmp_path):
    for name in ("sql", "loaders", "meanings", "pipeline"):
        shutil.copytree(ROOT / name, tmp_path / name)
    for name in ("Makefile", "pyproject.toml", ".python-version"):
        shutil.copy(ROOT / name, tmp_path)
    (tmp_path / ".venv").mkdir()
    (tmp_path / ".venv" / ".installed").touch()
    (tmp_path / ".uv" / "bin").mkdir(parents=True)
    (tmp_path / ".uv" / "bin" / "uv").touch()
    environment = {name: text for name, text in os.environ.items() if not name.startswith("MAKE")}

    def run_make(*arguments):
        """Return whether make built the database."""
        command = ["make", f"BIN={Path(sys.executable).parent}", "DB=my db.duckdb", *arguments]
        output = subprocess.check_output(command, text=True, env=environment | {"LANGUAGE": "fr"})
        run_make.output = output
        return "Built my db.duckdb" in output

    tiny.write_wordnet(tmp_path / "wn")
    tiny.write_anchors(tmp_path / "my anchors.tsv")
    assert run_make("WORDNET=wn", "ANCHORS=my anchors.tsv", "CORPUS=none", "my db.duckdb")
    return run_make


@pytest.mark.slow
def test_changed_dependency_triggers_rebuild(make, tmp_path):
    db = tmp_path / "my db.duckdb"
    assert not make(db.name)
    for name in ("sql/3_views/11_synset_types.sql", "meanings/data/weights.tsv", "my anchors.tsv"):
        (tmp_path / name).touch()
        execute_sql(db, "create or replace table mine as select 1")
        assert make(db.name), name
    assert not make(db.name)


@pytest.mark.slow
def test_changed_option_triggers_rebuild(make, tmp_path):
    db = tmp_path / "my db.duckdb"
    assert make(db.name, "CUTOFF=2")
    assert not make(db.name, "CUTOFF=2")
    assert not make(db.name)
    execute_sql(db, "update settings set cutoff = 3")
    assert make(db.name, "CUTOFF=2")
    assert query_scalar(db, "select cutoff from settings") == 2


@pytest.mark.slow
def test_clean_and_help(make, tmp_path):
    make("clean")
    assert (tmp_path / "my db.duckdb").exists() and not (tmp_path / "build").exists()
    make("help")
    assert all(word in make.output for word in ("make test", "make clean", "CUTOFF"))


@pytest.mark.parametrize("is_required_version", [True, False])
def test_venv_of_another_python_version_is_replaced(tmp_path, is_required_version):
    for name in ("Makefile", "pyproject.toml", ".python-version"):
        shutil.copy(ROOT / name, tmp_path)
    required_version = (ROOT / ".python-version").read_text().strip()
    installed_version = required_version if is_required_version else "3.1"
    scripts = {
        "bin/uv": 'echo "$@" >> uv.log',
        ".venv/bin/python": f"echo Python {installed_version}.14",
    }
    for name, command in scripts.items():
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).write_text(f"#!/bin/sh\n{command}\n")
        (tmp_path / name).chmod(0o755)
    (tmp_path / ".venv" / ".installed").touch()
    (tmp_path / "uv.log").touch()
    environment = {"PATH": f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}"}

    subprocess.run(["make", ".venv/.installed"], env=environment, check=True)

    uv_calls = (tmp_path / "uv.log").read_text().splitlines()
    if is_required_version:
        assert uv_calls == []
    else:
        create_call, install_call = uv_calls
        assert create_call == f"venv --quiet --clear --seed --python {required_version} .venv"
        assert install_call.endswith("--python .venv/bin/python --editable .")
