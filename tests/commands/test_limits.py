"""Input that exceeds a documented or system limit fails early, with an error that names it."""

import gzip
import resource
import zipfile
from pathlib import Path

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import tiny
from helpers import run_command

# Each test starts a process with resource limits, and most generate a very large input.
pytestmark = pytest.mark.slow


def limit_resources():
    resource.setrlimit(resource.RLIMIT_DATA, (1_500_000_000, 1_500_000_000))
    resource.setrlimit(resource.RLIMIT_CPU, (30, 30))


def write_hypernym_chain(path, root_parent):
    """Write a hypernym chain so deep that its transitive closure would exhaust the memory."""
    synsets = {
        f"c{n}": tiny.Synset(f"c{n}", f"c{n - 1}" if n else root_parent) for n in range(100_000)
    }
    tiny.write_wordnet(path, tiny.SYNSETS | synsets)


def write_many_senses(path):
    senses = {f"m{n}": tiny.Synset("many", "entity") for n in range(201)}
    tiny.write_wordnet(path, tiny.SYNSETS | senses)


def write_sparse_file(path):
    with path.open("wb") as stream:
        stream.truncate(3 << 30)


def write_gzip_bomb(path):
    path.write_bytes(gzip.compress(b"<a/>" * 2_500_000) * 201)


def write_zip_bomb(path):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("data.noun", "")
        archive.getinfo("data.noun").file_size = 3 << 30


def write_entity_expansion(path):
    declarations = "".join(f'<!ENTITY a{n + 1} "{f"&a{n};" * 10}">' for n in range(9))
    path.write_text(f'<!DOCTYPE x [<!ENTITY a0 "ha">{declarations}]><x>&a9;</x>')


def write_distant_cell(path):
    workbook = openpyxl.Workbook()
    workbook.active["A1"] = workbook.active["XFD1048576"] = "word"
    workbook.save(path)


def write_many_cells(path):
    table = pa.table({"word": pa.nulls(1_000_000)})
    pq.write_table(pa.concat_tables([table] * 201), path)


BUILD, SCORE = ("build", "--wordnet"), ("score",)
CASES = {
    "deep": (BUILD, lambda path: write_hypernym_chain(path, "entity"), "limit of 100 levels"),
    "cycle": (BUILD, lambda path: write_hypernym_chain(path, "c99999"), "limit of 100 levels"),
    "wide": (BUILD, write_many_senses, "limit of 200 senses"),
    "huge.xml": (BUILD, write_sparse_file, "limit of 2 GB"),
    "bomb.xml.gz": (BUILD, write_gzip_bomb, "limit of 2 GB"),
    "bomb.zip": (BUILD, write_zip_bomb, "limit of 2 GB"),
    "laughs.xml": (BUILD, write_entity_expansion, "entities are not expanded"),
    "huge.csv": (SCORE, write_sparse_file, "limit of 1 GB"),
    "bomb.xlsx": (SCORE, write_zip_bomb, "limit of 1 GB"),
    "far.xlsx": (SCORE, write_distant_cell, "100,000,000 cells"),
    "long.txt": (SCORE, lambda path: path.write_bytes(b"\n" * 200_000_001), "200,000,000 cells"),
    "cell.csv": (SCORE, lambda path: path.write_text(f'word,n\n"{"a" * 200_000}",1'), "131,072"),
    "huge.jsonl": (("tag",), write_sparse_file, "limit of 100 MB"),
    "many.parquet": (SCORE, write_many_cells, "200,000,000 cells"),
}


@pytest.mark.parametrize("name", CASES)
def test_error_names_the_exceeded_limit(db, name):
    command, write_input, limit = CASES[name]
    write_input(Path(name))
    message = run_command(*command, name, "--db", db, ok=False, preexec_fn=limit_resources).stderr
    assert name in message and limit in message


def test_out_of_memory(db):
    sql = "select repeat('a', 2000000000)"
    assert (
        "Out of memory"
        in run_command("sql", sql, "--db", db, ok=False, preexec_fn=limit_resources).stderr
    )


@pytest.mark.parametrize(
    "command", ["score words.txt", "tag words.txt", "tag words.txt --word hen --store mine"]
)
def test_full_disk_preserves_existing_output(db, command):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500))

    Path("words.txt").write_text("hen\n" + f"The hen ran{' ' * 1900}.\n" * 70)
    Path("out.csv").write_text("old")
    result = run_command(
        *command.split(), "-o", "out.csv", "--db", db, ok=False, preexec_fn=limit_file_size
    )
    assert "too large" in result.stderr and Path("out.csv").read_text() == "old"
