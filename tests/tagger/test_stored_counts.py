"""What `tag --store` keeps per text, and how `--by` and `--split` divide the input."""

import json
from pathlib import Path

import duckdb
import polars as pl
import pytest
import tiny
from helpers import execute_sql, query_database, run_command

import polysemy
from polysemy import PolysemyError
from polysemy.tagger import text_groups, text_tagging
from polysemy.tagger.source_counter import count_by_text

SENTENCE = "The lamb bleated."
ALL_ROWS = "from text_counts order by all"
OLDER_BUILD = "drop table text_counts; delete from product_objects where name = 'text_counts'"


def query_text_sizes(db):
    """Return the number of uses of `lamb` in each text, by source."""
    return dict(
        query_database(
            db,
            "select source, list(round(n_word) order by text_id) from "
            "(select distinct source, text_id, n_word from text_counts where lemma = 'lamb') "
            "group by source",
        )
    )


def write_files(*names):
    for file in map(Path, names):
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(SENTENCE)


def test_token_weight_is_divided_among_likely_senses_and_unlisted():
    candidates = pl.DataFrame(
        {"first": [0, 0, 5, 5], "sense_key": [*"abab"], "p": [0.99, 0.01, 0.5, 0.5]}
    ).with_columns(
        p_unlisted=pl.Series([0.01, 0.01, 0.4, 0.4]),
        source=pl.lit("mine"),
        lemma=pl.lit("x"),
        text_id=1,
        sentence=1,
    )
    counts = dict(count_by_text(candidates).select("sense_key", "n").rows())
    assert counts == pytest.approx({"a": 1.3, "b": 0.3, "unlisted": 0.4})


def test_text_is_counted_once_across_batches(db, monkeypatch):
    monkeypatch.setattr(text_tagging, "PASSAGE_SENTENCES", 1)
    monkeypatch.setattr(text_tagging, "BATCH_CHARACTERS", 20)
    polysemy.tag([f"{SENTENCE} " * 3, SENTENCE], store="mine", db=db)
    assert query_text_sizes(db) == {"mine": [3, 1]}
    keys = query_database(db, "select text_id, sense_key from text_counts")
    assert len(keys) == len({*keys})


def test_split_and_replace(db):
    polysemy.tag([SENTENCE] * 4, store="mine", db=db)
    polysemy.tag([f"{SENTENCE} " * 5], store="mine", split=2, replace=True, db=db)
    assert query_text_sizes(db) == {"mine": [2, 2, 1]}


def test_no_file_name_or_form_is_stored(db):
    Path("secret.txt").write_text("The lambs of the secret farm bleated.")
    polysemy.tag(Path("secret.txt"), store="mine", db=db)
    rows = str(query_database(db, ALL_ROWS))
    assert "lamb%" in rows and "secret" not in rows and "lambs" not in rows


@pytest.mark.parametrize("target", [None, "word"])
def test_by_column(db, target):
    table = pl.DataFrame({"Year": [1990.0, None, 2000.0, 1990.0]}).with_columns(
        sentence=pl.lit(SENTENCE), word=pl.lit("lamb")
    )
    rows = polysemy.tag(table, column="sentence", target=target, store="t", by="year", db=db)
    assert len(rows) == 4 and query_text_sizes(db) == {"t:1990": [1, 1], "t:2000": [1]}
    assert polysemy.compare("t", db=db).select(pl.col("n_a", "n_b").round()).rows() == [(2, 1)]


def test_by_json_field_replaces_only_its_groups(db):
    def store(*genres, options=(), ok=True):
        records = (json.dumps({"text": SENTENCE, "genre": genre}) for genre in genres)
        Path("a.jsonl").write_text("\n".join(records))
        arguments = "tag", "a.jsonl", "--store", "t", "--by", "genre", "--db", db
        return run_command(*arguments, *options, ok=ok).stderr

    assert "Did not count 1 text with no value for --by genre" in store("news", None, 7)
    assert "--replace" in store("poems", "news", ok=False)
    assert "Kept t:7" in store("news", "news", options=["--replace"])
    assert query_text_sizes(db) == {"t:news": [1, 1], "t:7": [1]}


@pytest.mark.parametrize("paths", [["corpus"], ["corpus/new", "corpus/old"]])
def test_by_directory(db, paths):
    write_files("corpus/old/a.txt", "corpus/old/deep/b.txt", "corpus/new/a.txt", "corpus/about.txt")
    polysemy.tag([*map(Path, paths)], store="t", by="directory", db=db)
    assert query_text_sizes(db) == {"t:old": [1, 1], "t:new": [1]}


def test_conllu_document_is_a_text(db):
    sentence = "1\tThe\tthe\tDET" + "\t_" * 6 + "\n2\tlamb\tlamb\tNOUN" + "\t_" * 6 + "\n\n"
    write_files("corpus/old/a.conllu", "corpus/new/a.conllu")
    Path("corpus/old/a.conllu").write_text(f"# newdoc\n{sentence * 2}# newdoc id = b\n{sentence}")
    Path("corpus/new/a.conllu").write_text(sentence)
    polysemy.tag(Path("corpus"), store="t", by="directory", db=db)
    assert query_text_sizes(db) == {"t:old": [2, 1], "t:new": [1]}


def test_by_set(db):
    instance = '<instance id="{0}" lemma="lamb" pos="NOUN">lamb</instance>'
    text = f'<text id="{{0}}"><sentence>{instance}</sentence></text>'
    Path("a.data.xml").write_text(f"<corpus>{text.format(1)}{text.format(2)}</corpus>")
    Path("b.data.xml").write_text(f"<corpus>{text.format(1)}</corpus>")
    polysemy.tag([Path("a.data.xml"), Path("b.data.xml")], store="t", by="set", db=db)
    assert query_text_sizes(db) == {"t:a": [1, 1], "t:b": [1]}


@pytest.mark.parametrize(
    ("path", "options", "message"),
    [
        ("flat/a.txt", {"by": "year", "store": None}, "by= needs store="),
        ("flat/a.txt", {"split": 0}, "split= must be an integer"),
        ("flat/a.txt", {"by": "year"}, "needs a table or JSON lines"),
        ("flat", {"by": "directory"}, "needs a directory with subdirectories"),
        ("a.jsonl", {"by": "yaer"}, "It has text, year, tags"),
        ("a.jsonl", {"by": "tags"}, "one value per text"),
        ("a.jsonl", {"by": "year"}, "more than 1 values"),
    ],
)
def test_invalid_grouping_stores_nothing(db, path, options, message, monkeypatch):
    monkeypatch.setattr(text_groups, "MAX_GROUPS", 1)
    write_files("flat/a.txt")
    records = ({"text": SENTENCE, "year": year, "tags": []} for year in (1, 2))
    Path("a.jsonl").write_text("\n".join(map(json.dumps, records)))
    with pytest.raises(PolysemyError, match=message):
        polysemy.tag(Path(path), db=db, **{"store": "t"} | options)
    assert query_text_sizes(db) == {}


@pytest.mark.slow
def test_counts_survive_upgrade_rebuilds_and_export(db, tmp_path):
    execute_sql(db, OLDER_BUILD)
    with duckdb.connect(db) as connection:
        polysemy.tag([SENTENCE] * 2, store="mine", db=connection)
    expected = query_database(db, ALL_ROWS)
    for options in (["--wordnet", tiny.write_wordnet(tmp_path / "moved")], ["--reset"]):
        run_command("build", *options, "--db", db)
        assert expected and query_database(db, ALL_ROWS) == expected
    run_command("export", "out", "text_counts", "--format", "parquet", "--db", db)
    assert sorted(pl.read_parquet("out/text_counts.parquet").rows()) == expected
    run_command("sql", "--write", "delete from text_counts where source = 'mine'", "--db", db)
    assert query_text_sizes(db) == {}


def test_users_table_of_the_same_name_is_kept(db):
    execute_sql(db, f"{OLDER_BUILD}; create table text_counts as select 'mine' as source")
    with pytest.raises(PolysemyError, match="rename to my_text_counts"):
        polysemy.tag([SENTENCE], store="mine", db=db)
    assert query_database(db, ALL_ROWS) == [("mine",)]
