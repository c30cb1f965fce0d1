"""The commands `score`, `import` and `export`."""

import csv
import io
from pathlib import Path

import openpyxl
import polars as pl
import pytest
import tiny
from helpers import execute_sql, query_database, query_scalar, run_command, run_csv

from polysemy.pipeline.build import build_database


def test_score_keeps_every_row_and_cell(tiny_database):
    text = "id,word,pi,Lemma\n007, Sea Trout ,3.140,x\n8,fame,,y\n9,stretch,,\n10,,,\n11,fame,,\n"
    rows = run_csv("score", "--db", tiny_database, input=text)
    assert [list(row.values())[:4] for row in rows] == list(csv.reader(io.StringIO(text)))[1:]
    assert [(row["polysemy_lemma"], row["status"], row["polysemy_pi"]) for row in rows] == [
        ("sea_trout", "scored", "1.0"),
        ("fame", "one_type", ""),
        ("stretch", "not_a_noun", ""),
        ("", "not_a_noun", ""),
        ("fame", "one_type", ""),
    ]
    p = query_scalar(tiny_database, "select p_homonymous from homonymy where lemma = 'sea_trout'")
    assert (rows[0]["types"], float(rows[0]["p_homonymous"])) == ("anm fod", p)


@pytest.mark.slow
def test_score_on_wordnet(real_database):
    words = "banks was geese physics desert tire lamb"
    plain, lemmatized = (
        run_csv("score", "--db", real_database, *flag, input=words.replace(" ", "\n"))
        for flag in ([], ["--lemmatize"])
    )
    assert [row["lemma"] for row in plain] == words.split()
    assert [row["lemma"] for row in lemmatized[:4]] == ["bank", "was", "goose", "physics"]
    assert [row["lemmatized"] for row in lemmatized[:4]] == ["true", "false", "true", "false"]
    for row in plain[4:6]:
        assert row["n_senses"] == "1" and int(row["n_senses_all_pos"]) > 3
        assert float(row["noun_share"]) < 0.9
    expected = query_scalar(real_database, "select p_homonymous from homonymy where lemma = 'lamb'")
    assert float(plain[6]["p_homonymous"]) == pytest.approx(expected)


@pytest.mark.slow
def test_score_to_a_spreadsheet(tiny_database, tmp_path):
    (tmp_path / "in.csv").write_text(
        "word,id,n,note\nhen,007,12,=1+1\nlamb,8,0.50,http://a.example\n"
    )
    assert (
        "is an input"
        in run_command("score", "in.csv", "-o", "./in.csv", "--db", tiny_database, ok=False).stderr
    )
    with open("in.csv") as piped:
        assert (
            "is an input"
            in run_command(
                "score", "-o", "in.csv", "--db", tiny_database, stdin=piped, ok=False
            ).stderr
        )
    run_command("score", "in.csv", "-o", "out.xlsx", "--db", tiny_database)
    row = openpyxl.load_workbook(tmp_path / "out.xlsx").active[2][:4]
    assert [(sheet_cell.value, sheet_cell.data_type) for sheet_cell in row] == [
        ("hen", "s"),
        ("007", "s"),
        (12, "n"),
        ("=1+1", "s"),
    ]


@pytest.mark.slow
def test_no_names_excludes_proper_names(db):
    result = run_command("score", "--db", db, input="mole\nhens\n")
    assert "mole,scored,2," in result.stdout
    assert "senses of 1 noun. See --no-names" in result.stderr and "--lemmatize" in result.stderr
    result = run_command("score", "--no-names", "--db", db, input="mole\n")
    assert "mole,one_type,1," in result.stdout and "--no-names" not in result.stderr


@pytest.mark.slow
def test_broken_view_is_reported(db, capsys):
    execute_sql(db, "create view a as from senses; create view mine as from a; drop view a")
    build_database(db)
    assert "Your view `mine` does not work" in capsys.readouterr().err
    assert "Your view `mine`" in run_command("export", "out", "--db", db, ok=False).stderr
    assert not Path("out").exists()


@pytest.mark.slow
def test_irregular_form_needs_a_more_frequent_base(real_database):
    rows = run_csv(
        "score", "--lemmatize", "--db", real_database, input="cola\nstamina\nteeth\nmen\n"
    )
    assert [row["lemma"] for row in rows] == ["cola", "stamina", "tooth", "man"]


@pytest.mark.slow
def test_spelling_variants_resolve_to_lemmas(real_database):
    spellings = {
        "Café": "cafe",
        "cliche\u0301": "cliche",
        "ice-cream": "ice_cream",
        "T shirt": "t-shirt",
        "mother\u2011in\u2011law": "mother-in-law",
        "jack o’ lantern": "jack-o'-lantern",
        "ﬁancé": "fiance",
        "ｂａｎｋ": "bank",
        # Both are lemmas, and an exact match takes precedence.
        "break up": "break_up",
        "x-ray": "x-ray",
        "x ray": "x_ray",
        "Nö-such": "nö-such",
    }
    rows = run_csv("score", "--db", real_database, input="\n".join(spellings))
    assert [row["lemma"] for row in rows] == [*spellings.values()]
    assert query_scalar(real_database, "select as_lemma('T shirt')") == "t-shirt"
    assert run_command("word", "café", "--db", real_database).stdout.startswith("cafe:")


@pytest.mark.slow
def test_vowel_marks_matter_only_for_an_exact_match(db):
    words = {"סֵפֶר": "tool", "סַפָּר": "person", "שֻׁלְחָן": "artifact", "كِتَاب": "root", "かき": "food"}
    lines = (f"{tiny.get_synset_id(label)}\theb:lemma\t{word}\n" for word, label in words.items())
    Path("words.tab").write_text("".join(lines) + f"{tiny.get_synset_id('yam')}\tlemma\tסֵפֶר\n")
    run_command("build", "--language", "words.tab", "--db", db)
    spellings = ["ספר", "סַפָּר", "שולחן", "كتاب", "كِتَابٌ", "かぎ"]
    rows = run_csv("score", "--db", db, input="\n".join(spellings))
    assert [row["types"] for row in rows] == ["art prd", "hum", "art", "prd", "prd", ""]


@pytest.mark.parametrize("command", [["score"], ["import", "-", "--name", "t"]])
def test_table_without_known_words_is_an_error(tiny_database, command):
    message = run_command(
        *command, "--db", tiny_database, input="word\nhen 12\nlamb 3\n", ok=False
    ).stderr
    assert "`hen 12`, `lamb 3`" in message and "--separator" in message


def test_function_words_are_not_plurals(real_database):
    rows = run_csv("score", "--lemmatize", "--db", real_database, input="is\nas\nhis\ndoes\nads\n")
    assert [row["lemma"] for row in rows] == ["is", "as", "his", "does", "ad"]


@pytest.mark.slow
def test_import(db, tmp_path):
    (tmp_path / "n.csv").write_text("Word;rating;lemma\nHen;4,5;a\nnan;#N/A;b\n")
    name = 'my "norms"; --'
    command = ("import", "n.csv", "--db", db, "--name")
    run_command(*command, name)
    assert "--replace" in run_command(*command, name.upper(), ok=False).stderr
    run_command(*command, name, "--replace")
    for reserved_name in ("Senses", "polysemy_index"):
        assert (
            "polysemy's own" in run_command(*command, reserved_name, "--replace", ok=False).stderr
        )
    build_database(db)
    joined = 'select lemma_original, rating, pi from "my ""norms""; --" natural join polysemy_index'
    assert query_database(db, f"{joined} order by 1") == [("a", 4.5, 1), ("b", None, None)]


@pytest.mark.slow
def test_export(db, tmp_path):
    run_command("import", "-", "--name", "../mine", "--db", db, input="hen\n")
    run_command("export", "out", "--db", db)
    assert pl.read_parquet(tmp_path / "out/ambiguities.parquet")["frequency"].sum() == 8
    assert (tmp_path / "out" / "..%2Fmine.parquet").exists()
    run_command("export", "csv", "settings", "--format", "csv", "--db", db)
    assert [file.name for file in (tmp_path / "csv").glob("[!.]*")] == ["settings.csv"]
