"""The public functions of `polysemy`, as called from a notebook."""

import doctest
import inspect
import subprocess
import sys
from pathlib import Path

import duckdb
import pandas as pd
import polars as pl
import pytest
from helpers import execute_sql, run_command, run_csv

import polysemy
from polysemy import PolysemyError

FUNCTIONS = ["word", "score", "match", "tag", "patterns", "build"]
WORDS = ["Lamb", None, "sea trout", "nonesuch", "Lamb"]


@pytest.mark.slow
@pytest.mark.parametrize(
    "words",
    [
        WORDS,
        tuple(WORDS),
        pl.Series("word", WORDS),
        pl.DataFrame({"n": range(5), "word": WORDS}).lazy(),
        pd.Series(WORDS, index=[*"abcde"]),
        pd.DataFrame({"word": WORDS, 7: [1, "a", None, 2.5, "b"]}, index=[9, 8, 7, 6, 5]),
        pd.DataFrame({"word": WORDS, "n": range(5)}).set_index("word"),
        pd.DataFrame({"word": WORDS}).set_index("word", drop=False),
    ],
    ids=range(8),
)
def test_every_table_type_preserves_rows(tiny_database, words):
    lemmas = ["lamb", None, "sea_trout", "nonesuch", "lamb"]
    scored = polysemy.score(words, db=tiny_database)
    assert (scored["word"].to_list(), scored["lemma"].to_list()) == (WORDS, lemmas)
    assert scored["n_senses"].to_list() == [3, 0, 2, 0, 3]
    result = polysemy.word(words, db=tiny_database)
    assert result.measures["n_senses"].to_list() == [3, None, 2, None, 3]
    assert result.senses["lemma"].to_list() == ["lamb"] * 3 + ["sea_trout"] * 2


@pytest.mark.slow
def test_string_is_a_word_unless_it_has_a_table_extension(tiny_database):
    Path("lamb").write_text("hen\n")
    Path("words.txt").write_text("hen\n")
    assert polysemy.score("lamb", db=tiny_database)["lemma"].to_list() == ["lamb"]
    assert polysemy.score("words.txt", db=tiny_database)["lemma"].to_list() == ["hen"]
    assert polysemy.score("nonesuch", db=tiny_database)["status"].to_list() == ["not_a_noun"]
    assert polysemy.score([], db=tiny_database).is_empty()
    assert polysemy.tag("lamb", db=tiny_database)["form"].to_list() == ["lamb"]


@pytest.mark.slow
def test_memory_cache_is_consistent_and_invalidated_by_writes(db):
    first = polysemy.word("Crane", db=db), polysemy.score("Crane", db=db)
    for _ in range(5):
        word, scored = polysemy.word("Crane", db=db), polysemy.score("Crane", db=db)
    page = run_command("word", "crane", "--db", db).stdout.rstrip()
    assert repr(word) == repr(first[0]) == page.replace("--all", "all=True")
    assert word.senses.equals(first[0].senses) and scored.equals(first[1])
    # No connection is left open, or its lock would block this writer.
    run_command("sql", "--write", "update settings set cutoff = 9", "--db", db)
    assert (scored["pi"].item(), polysemy.score("crane", db=db)["pi"].item()) == (0, 1)
    execute_sql(db, "update settings set cutoff = 1")
    assert polysemy.word("crane", db=db).measures["pi"].item() == 0


@pytest.mark.slow
def test_tag_takes_sentences_with_their_targets(tiny_database):
    sentences = ["The lamb bleated.", "No such word.", "The hens ran."]
    rows = polysemy.tag(sentences, target=["lamb", "lamb", "hen"], db=tiny_database)
    assert rows["form"].to_list() == ["lamb", None, "hens"]
    frame = pd.DataFrame({"s": sentences, "w": ["lamb", "lamb", "hen"]})
    assert polysemy.tag(frame, column="s", target="w", db=tiny_database)["form"].equals(
        rows["form"]
    )
    batches = []
    assert polysemy.tag(sentences, each=batches.append, db=tiny_database).is_empty()
    assert pl.concat(batches)["text"].to_list() == ["1", "3"]
    assert (
        run_csv("tag", sentences[2], "--target", "hen", "--db", tiny_database)[0]["form"] == "hens"
    )


def test_html_and_svg_are_escaped(db):
    execute_sql(
        db, "update synsets set definition = '<script>$x^$' where definition like 'a wading%'"
    )
    result = polysemy.word(["crane", "<b>x"], db=db)
    html = result._repr_html_()
    assert "&lt;script&gt;" in html and "&lt;b&gt;x" in html and "<script>" not in html
    result.picture("crane.svg")
    assert "<script>" not in Path("crane.svg").read_text()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda db: polysemy.word("lambb", db=db), "Did you mean `lamb`"),
        (lambda db: polysemy.word([], db=db), "Give a word"),
        (lambda db: polysemy.score(7, db=db), "not int"),
        (lambda db: polysemy.score("lamb", pos="noun", db=db), "n, v, a or r"),
        (lambda db: polysemy.score("missing.csv", db=db), "missing.csv"),
        (lambda db: polysemy.score(["\udce9"], db=db), "not valid Unicode"),
        (lambda db: polysemy.tag(["a", "b"], target=["a"], db=db), "one per sentence"),
        (lambda db: polysemy.word("lamb", db="nowhere"), "no database"),
        (lambda db: polysemy.build(db, cutoff=-1), "non-negative integer"),
        (lambda db: polysemy.word("lamb", db=db).picture("a.gif"), "svg"),
        (lambda db: polysemy.word("lamb", db=duckdb.connect()), r"polysemy\.connect"),
        (lambda db: polysemy.score(pl.DataFrame({"word": [None] * 2}), db=db), "`word` is empty"),
    ],
    ids=range(12),
)
def test_invalid_argument_raises_polysemy_error(db, call, message):
    with pytest.raises(PolysemyError, match=message):
        call(db)


@pytest.mark.slow
def test_functions_print_nothing_and_preserve_process_state(db):
    code = """if True:
        import gc, signal, polysemy
        def state():
            return gc.get_threshold(), gc.get_freeze_count(), signal.getsignal(signal.SIGINT)
        before = state()
        assert "Cutoff" in polysemy.build(cutoff=2)["part"]
        polysemy.word("hen"), polysemy.score(["hen", "hens"]), polysemy.patterns("animal", "food")
        polysemy.tag("The hen ran.", store="mine")
        polysemy.match(["hen", "cod", "lamb"], items="hen", on="length")
        assert state() == before
    """
    process = subprocess.run([sys.executable, "-c", code], cwd=db.parent, capture_output=True)
    assert (process.returncode, process.stdout, process.stderr) == (0, b"", b"")


@pytest.mark.parametrize("name", FUNCTIONS[:-1])
@pytest.mark.slow
def test_docstring_example_runs(real_database, name):
    Path("polysemy.duckdb").symlink_to(real_database)
    with polysemy.connect() as connection:
        words = "select lemma as word, n_tagged as frequency from homonymy where length(lemma) < 6"
        connection.sql(words).write_csv("norms.csv")
    (example,) = doctest.DocTestParser().get_examples(inspect.getdoc(getattr(polysemy, name)))
    assert len(eval(example.source)) > 1


@pytest.mark.slow
def test_skipped_lines_log_a_warning(tiny_database):
    Path("words.txt").write_text("Stimuli of study 2\n\nword\nhen\n")
    code = "import polysemy, sys; polysemy.score('words.txt', db=sys.argv[1])"
    process = subprocess.run(
        [sys.executable, "-c", code, tiny_database], capture_output=True, text=True
    )
    assert process.stderr.count("\n") == 1 and "skipped 1 line" in process.stderr
