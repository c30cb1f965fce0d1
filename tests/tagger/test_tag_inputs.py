"""Which arguments of `tag` are paths, which files are read, and when outputs are checked."""

import gzip
from pathlib import Path

import pandas as pd
import pytest
from helpers import query_scalar, run_command, run_csv

import polysemy
from polysemy import PolysemyError
from polysemy.errors import render_message
from polysemy.tagger.arguments import parse_cli_arguments, parse_python_argument

SENTENCE = "The lamb bleated."
FILES = [Path("corpus/a.txt"), Path("corpus/b.txt")]
STORED_COUNT = "select coalesce(round(sum(n)), 0) from sense_counts where source = 'mine'"


@pytest.fixture(autouse=True)
def corpus_directory(temporary_working_directory):
    Path("corpus").mkdir()
    for file in FILES:
        file.write_text(SENTENCE)


@pytest.mark.parametrize(
    ("arguments", "store"),
    [
        (["novels"], False),
        ([""], False),
        (["the", "lamb"], False),
        (["my novel.docx"], False),
        (["my novel.txt.bz2"], False),
        (["corpus/my novel"], False),
        (["corpus", "my novels", "your novels"], False),
        (["-", "my novels"], False),
        (["my novels"], True),
    ],
)
def test_missing_path_is_rejected_unless_text_is_specified(arguments, store):
    with pytest.raises(PolysemyError, match="There is no file") as error:
        parse_cli_arguments(arguments, is_text=False, store=store)
    assert render_message(error.value, as_flags=True).endswith("add --text.")
    assert " ".join(parse_cli_arguments(arguments, is_text=True, store=store)) == " ".join(
        arguments
    )


@pytest.mark.parametrize(
    "text", [SENTENCE, "It costs 3.50", "and/or a lamb", "corpus of lambs", "A lamb " * 900]
)
def test_sentence_is_text(text):
    assert parse_cli_arguments([text], is_text=False, store=False) == [text]
    assert parse_python_argument(text, store=False) == [text]


def test_existing_name_with_space_is_path():
    Path("my novels").mkdir()
    assert parse_cli_arguments(["my novels"], is_text=False, store=False) == [Path("my novels")]


@pytest.mark.slow
def test_mistyped_directory_does_not_replace_counts(db):
    run_command("tag", "corpus", "--store", "mine", "--db", db)
    run_command("tag", "lambs", "--store", "mine", "--replace", "--db", db, ok=False)
    for name in ("lambs", "my lambs", Path("lambs")):
        with pytest.raises(PolysemyError, match="There is no file"):
            polysemy.tag(name, store="mine", replace=True, db=db)
    assert query_scalar(db, STORED_COUNT) == 2


@pytest.mark.parametrize("collect", [list, tuple, iter, pd.Series])
@pytest.mark.slow_after(1)
def test_paths_in_any_iterable_are_files(db, collect):
    assert polysemy.tag(collect(FILES), db=db)["text"].to_list() == [*map(str, FILES)]
    with pytest.raises(PolysemyError, match=r"pathlib\.Path"):
        polysemy.tag(collect([*map(str, FILES), "corpus/typo.txt"]), db=db)


def test_strings_beside_paths_stay_texts(db):
    rows = polysemy.tag(["The hen ran.", FILES[0], "corpus"], db=db)
    assert rows.select("text", "form").rows() == [("1", "hen"), ("corpus/a.txt", "lamb")]


def test_file_is_read_once_under_any_name(db):
    Path("corpus/symlink.txt").symlink_to("a.txt")
    Path("hardlink.txt").hardlink_to(FILES[1])
    Path("alias").symlink_to("corpus")
    arguments = [FILES[0], FILES[0].absolute(), "corpus", "alias", "hardlink.txt"]
    assert [row["text"] for row in run_csv("tag", *arguments, "--db", db)] == [*map(str, FILES)]


def test_xml_file_is_read_once(db):
    instance = '<instance id="i" lemma="lamb" pos="NOUN">lamb</instance>'
    Path("corpus/a.data.xml").write_text(
        f'<corpus><text id="d"><sentence>{instance}</sentence></text></corpus>'
    )
    assert len(polysemy.tag([Path("corpus"), Path("corpus/a.data.xml").absolute()], db=db)) == 1


@pytest.mark.slow
@pytest.mark.parametrize("extension", ["csv", "tsv", "txt", "json", "table", "parquet", "xlsx"])
def test_previous_output_is_not_corpus_text(db, extension):
    output = Path(f"corpus/out.{extension}")
    for _ in range(2):
        run_command("tag", "corpus", "-o", output, "--db", db)
    if extension == "csv":
        Path("corpus/old.csv.gz").write_bytes(gzip.compress(output.read_bytes()))
    for paths in (Path("corpus"), sorted(Path("corpus").iterdir())):
        assert polysemy.tag(paths, db=db)["text"].to_list() == [*map(str, FILES)]


@pytest.mark.slow
def test_glob_may_include_previous_output_file(db):
    run_command("tag", *FILES, "-o", "corpus/out.txt", "--db", db)
    expected = Path("corpus/out.txt").read_text()
    run_command("tag", *FILES, "corpus/out.txt", "-o", "corpus/out.txt", "--db", db)
    assert Path("corpus/out.txt").read_text() == expected


@pytest.mark.parametrize("output", ["missing/x.csv", "corpus/a.txt/x.csv", "dir.csv", FILES[0]])
def test_invalid_output_prevents_store(db, output):
    Path("dir.csv").mkdir()
    run_command("tag", "corpus", "--store", "mine", "-o", output, "--db", db, ok=False)
    assert query_scalar(db, STORED_COUNT) == 0 and FILES[0].read_text() == SENTENCE


def test_failed_store_leaves_no_output(db):
    run_command("tag", "--text", "of the", "--store", "mine", "-o", "out.csv", "--db", db, ok=False)
    assert not Path("out.csv").exists()


def test_second_output_is_checked_before_first_is_written(db):
    arguments = ["--predictions", "first.csv", "-o", "missing/x.csv", "--db", db]
    assert "Cannot write in" in run_command("regress", *arguments, ok=False).stderr
    assert not Path("first.csv").exists()


def test_export_checks_every_file_before_writing(db):
    Path("out/synsets.csv").mkdir(parents=True)
    run_command("export", "out", "senses", "synsets", "--format", "csv", "--db", db, ok=False)
    assert not Path("out/senses.csv").exists()
