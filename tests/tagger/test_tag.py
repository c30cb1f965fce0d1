"""`tag` on sentences, files, tables and corpora, with the real encoder."""

import gzip
import json
import shutil
from pathlib import Path

import polars as pl
import pytest
import tiny
from helpers import execute_sql, query_database, query_scalar, run_command, run_csv
from hypothesis import given
from hypothesis import strategies as st

import polysemy
from polysemy.loaders import texts
from polysemy.tagger import batches, segmentation, text_tagging
from polysemy.tagger.count_estimation import SenseCounter
from polysemy.tagger.text_tagging import build_numbered_texts

STORY = (
    "Mr. Hill took off his coat and ate ice cream on the bank of the river.\r\n"
    "The geese didn't mind. Later the banks raised their interest rates at the café.\r\n"
)
RIVER, MONEY = "bank%1:17:01::", "bank%1:14:00::"
ITEMS = [
    ("The bats hung from the roof of the cave.", "bat", "mouselike mammal"),
    ("He hit the ball with a wooden bat.", "bat", "hit"),
    ("The pupil of her eye grew wide in the dark.", "pupil", "iris"),
    ("The teacher praised the pupil.", "Pupil", "learner|school"),
    ("She peeled the bark off the birch.", "bark", "covering"),
    ("The dog's bark woke the street.", "*bark*", "sound|noise"),
    ("The farmer shut the pigs in their pen.", "pen", "enclosure"),
    ("She signed the letter with a pen.", "pen", "ink"),
    ("She ground the pepper into a powder.", "ground", "pieces|crush|grind"),
]


@pytest.fixture(scope="module")
def tagger(real_database):
    return batches.load_tagger(polysemy.connect(real_database))


def tag_strings(tagger, *sentences, lemmas=()):
    return pl.concat(
        result.rows
        for result in text_tagging.tag_texts(tagger, build_numbered_texts(sentences), lemmas)
    )


def test_running_text(tagger):
    rows = tag_strings(tagger, STORY)
    lemmas = dict(rows.select("form", "lemma").rows())
    assert {
        "took off": "take_off",
        "ate": "eat",
        "ice cream": "ice_cream",
    }.items() <= lemmas.items()
    assert {"geese": "goose", "banks": "bank", "café": "cafe"}.items() <= lemmas.items()
    assert not lemmas.keys() & {"Hill", "his", "on", "the", "at", "ice", "did", "didn't"}
    assert all(STORY[a:b] == form for a, b, form in rows.select("start", "end", "form").rows())
    banks = rows.filter(lemma="bank")
    assert banks.select("line", "sentence", "cluster").rows() == [(1, 1, RIVER), (2, 3, MONEY)]
    assert (rows["p_sense"] <= rows["p_meaning"]).all() and rows["p_meaning"].max() <= 1


@pytest.mark.slow
def test_tags_are_independent_of_other_texts(tagger, monkeypatch):
    isolated_rows = tag_strings(tagger, STORY)
    monkeypatch.setattr(text_tagging, "BATCH_CHARACTERS", 200)
    batched_rows = tag_strings(tagger, STORY, "Planes bank steeply in the air. " * 9, STORY, STORY)
    assert batched_rows.filter(text="4").drop("text").equals(isolated_rows.drop("text"))
    assert tag_strings(tagger, STORY, lemmas=["bank"]).equals(isolated_rows.filter(lemma="bank"))


@pytest.mark.slow
def test_overlong_sentence_is_fully_tagged(tagger):
    rows = tag_strings(tagger, "the dog saw the cat and " * 300 + "x1" * 3000 + " the lamb")
    assert (rows["lemma"] == "dog").sum() == 300 and rows["lemma"][-1] == "lamb"


@pytest.mark.slow
@pytest.mark.parametrize(
    "text",
    [
        "Die Bank ist heute leider geschlossen.",
        "Je suis à la banque.",
        "Die Männer sind in der Bar, und das war ein Test.",
        "De man is in het park en de hond ook.",
        "Il a un chat et le pain est sale.",
        "银行今天关门了",
        "Банк закрыт",
    ],
)
def test_non_english_text_is_rejected(tagger, text, capsys):
    with pytest.raises(polysemy.PolysemyError, match="does not look like English"):
        tag_strings(tagger, text)
    assert set(tag_strings(tagger, text, "Kowalski and Nguyen ran.")["text"]) == {"2"}
    assert "Skipped 1 sentence" in capsys.readouterr().err


def test_text_with_nothing_to_tag(tagger):
    assert tag_strings(tagger, "of the ... 42 !").columns[-1] == "p_unlisted"
    assert tag_strings(tagger, "The dog ran.", lemmas=["bank"]).is_empty()
    with pytest.raises(polysemy.PolysemyError, match="no text"):
        tag_strings(tagger, " \n")


@pytest.mark.slow
def test_text_input_formats(real_database):
    Path("corpus/.hidden").mkdir(parents=True)
    Path("corpus/.hidden/x.txt").write_text(STORY)
    Path("corpus/a.txt").write_bytes(STORY.encode("cp1252"))
    Path("corpus/b.txt.gz").write_bytes(gzip.compress(STORY.encode("utf-16")))
    Path("corpus/c.jsonl").write_text(json.dumps({"id": "x", "text": STORY}) + "\n\n")
    Path("corpus/d.png").write_bytes(b"\x89PNG\0\0\x81")
    rows = run_csv("tag", "corpus", "-", "--word", "Bank,cafe", "--db", real_database, input=STORY)
    names = ["corpus/a.txt", "corpus/b.txt.gz", "corpus/c.jsonl:1", "standard input"]
    assert [row.pop("text") for row in rows] == [name for name in names for _ in range(3)]
    assert rows == rows[:3] * 4
    table_output = run_command(
        "tag", "--text", "the", "lambs", "bleated", "--db", real_database, "--format", "table"
    ).stdout
    assert "young sheep" in table_output and "start" not in table_output


@pytest.mark.slow
def test_table_with_targets(real_database):
    extra_rows = [
        ("No such word here.", "bat"),
        ("A blick.", "blick"),
        (None, None),
        ("A bat, a bat", "bat"),
    ]
    table = pl.DataFrame(
        [item[:2] for item in ITEMS] + extra_rows, ["Sentence", "word"], orient="row"
    )
    table.with_row_index("lemma").write_csv("items.csv", separator=";")
    rows = run_csv(
        "tag", "items.csv", "--column", "sentence", "--target", "word", "--db", real_database
    )
    assert [row["lemma"] for row in rows] == [str(number) for number in range(len(table))]
    for row, (_, _, gloss) in zip(rows, ITEMS, strict=False):
        assert any(part in row["definition"] for part in gloss.split("|")), row
    assert (rows[0]["form"], rows[8]["polysemy_lemma"]) == ("bats", "grind")
    assert float(rows[2]["share"]) + float(rows[3]["share"]) == pytest.approx(1)
    assert [(row["status"], row["n_matches"]) for row in rows[-4:]] == [
        ("not_in_sentence", "0"),
        ("not_in_wordnet", "0"),
        ("not_in_wordnet", "0"),
        ("tagged", "2"),
    ]


@pytest.mark.slow
def test_corpus_with_and_without_gold_keys(real_database):
    def build_sentence(number, *words):
        tokens = (f"<wf>{word}</wf>" for word in words)
        target = f'<instance id="s{number}" lemma="bank" pos="NOUN">bank</instance>'
        return f"<sentence>{''.join(tokens)}{target}</sentence>"

    first = build_sentence(0, "We", "fished", "from", "the", "muddy")
    second = build_sentence(1, "I", "got", "a", "loan", "from", "the")
    Path("a.data.xml").write_text(
        f'<corpus><text id="d">{first}</text><text id="e">{second}</text></corpus>'
    )
    process = run_command("tag", "a.data.xml", "--db", real_database)
    assert [line.split(",")[0] for line in process.stdout.split("\n")[:3]] == ["id", "s0", "s1"]
    assert "f1" not in process.stderr
    Path("a.gold.key.txt").write_text(f"s0 {RIVER}\ns1 bank%1:06:01::\n")
    heading, _, values = run_command(
        "tag", ".", "-o", "o.csv", "--db", real_database
    ).stdout.splitlines()
    scores = dict(zip(heading.split(), values.split(), strict=False))
    assert (scores["n"], scores["f1"], scores["not_first"]) == ("2", "50.0", "0.0")
    assert (
        "an input"
        in run_command(
            "tag", "a.data.xml", "-o", "a.gold.key.txt", "--db", real_database, ok=False
        ).stderr
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing.txt"], "no file `missing.txt`"),
        (["items.csv"], "--column"),
        (["items.csv", "--column", "word", "--target", "sentence"], "--target the words"),
        (["items.csv", "--column", "text"], "no column `text`"),
        (["A lamb.", "--word", "lambz"], "lacks `lambz`"),
        (["--text", "A lamb.", "--store", "General"], "reserved"),
        (["A lamb.", "--model", "nowhere"], "nowhere is not a trained tagger"),
        (["cut.txt.gz"], "truncated"),
        (["bad.jsonl"], "line 1"),
        (["items.csv", "--column", "sentence", "-o", "items.csv"], "an input"),
    ],
    ids=range(10),
)
def test_invalid_input(db, arguments, message):
    Path("items.csv").write_text("sentence,word\nA lamb.,lamb\n")
    Path("cut.txt.gz").write_bytes(gzip.compress(STORY.encode())[:40])
    Path("bad.jsonl").write_text("[1]\n")
    assert message in run_command("tag", *arguments, "--db", db, ok=False).stderr


def test_non_english_database_is_rejected(db):
    execute_sql(db, "update metadata set value = 'fra' where key = 'lexicon_language'")
    assert "only English" in run_command("tag", "A lamb.", "--db", db, ok=False).stderr


@pytest.mark.slow
def test_stored_counts_determine_shares(real_database):
    db = shutil.copy(real_database, "mine.duckdb")
    Path("caves.txt").write_text("\n".join(["Bats hunt moths at night.", ITEMS[0][0]] * 10))
    process = run_command("tag", "caves.txt", "--store", "caves", "--db", db)
    assert not process.stdout and "frequency_source = 'caves'" in process.stderr
    assert (
        "--replace"
        in run_command("tag", "--text", "A bat.", "--store", "caves", "--db", db, ok=False).stderr
    )
    run_command("sql", "--write", "update settings set frequency_source = 'caves'", "--db", db)
    ((gloss, n, share),) = query_database(
        db, "select definition, tag_count, share from meanings where lemma = 'bat' limit 1"
    )
    assert "mammal" in gloss and n > 15 and 0.8 < share < 1
    n_uses = query_scalar(db, "select n_tagged from homonymy where lemma = 'bat'")
    assert f"{n_uses} uses in `caves`" in " ".join(
        run_command("word", "bat", "--db", db).stdout.split()
    )


@pytest.mark.slow
def test_rebuild_keeps_stored_counts(db):
    run_command("tag", "--text", "The lamb bleated.", "--store", "it's mine", "--db", db)
    execute_sql(db, "update settings set frequency_source = 'it''s mine'")
    stored = query_database(db, "from counts_in_force order by all")
    assert {key for key, _ in stored} >= {tiny.get_sense_key("lamb.animal")}
    assert "from `it's mine`" in run_command("build", "--db", db).stdout
    assert query_database(db, "from counts_in_force order by all") == stored
    run_command("build", "--reset", "--db", db)
    assert query_scalar(db, "select count(*) from sense_counts where source = 'it''s mine'") == len(
        stored
    )


def test_count_estimation_corrects_prior(tmp_path):
    """Every token has a likelihood ratio of 4 for the sense whose prior is 0.1."""
    p_rare = 0.1 * 4 / (0.1 * 4 + 0.9)
    senses = pl.DataFrame({"sense_key": ["a", "b"], "prior": [0.9, 0.1], "p": [1 - p_rare, p_rare]})
    uses = pl.select(first=pl.int_range(100), last=0, lemma=pl.lit("x"), pos=pl.lit("n"))
    counter = SenseCounter(tmp_path)
    for _ in range(2):
        counter.add_batch(uses.join(senses, how="cross", maintain_order="left_right"))
    assert counter.estimate_counts(0)["n"].to_list() == [138.46, 61.54]
    assert counter.estimate_counts()["n"][1] > 170 and counter.estimate_counts()[
        "n"
    ].sum() == pytest.approx(200)


def test_sentence_boundaries():
    wrapped = "It was a long line that went on and on and on, as lines do in\nbooks of old."
    text = f'A title\n{wrapped} Dr. J. Smith paid 3.50! "Who?" he said.\n\nNo mark\r\nNor here'
    sentences = [(item.line, item.text.strip()) for item in segmentation.split_sentences([text])]
    assert sentences == [
        (1, "A title"),
        (2, wrapped),
        (3, "Dr. J. Smith paid 3.50!"),
        (3, '"Who?" he said.'),
        (5, "No mark"),
        (6, "Nor here"),
    ]


@pytest.mark.slow
@given(st.lists(st.text(' \r\n.!"aB', max_size=90), max_size=9), st.integers(1, 60))
def test_segmentation_is_lossless_and_independent_of_chunking(chunks, repeat_count):
    chunks = chunks * repeat_count
    text = "".join(chunks)
    sentences = list(segmentation.split_sentences(chunks))
    assert sentences == list(segmentation.split_sentences([text]))
    assert "".join("".join(item.text for item in sentences).split()) == "".join(text.split())
    assert all(text.startswith(item.text, item.offset) for item in sentences)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("size", [10, 12, 14])
def test_file_is_decoded_incrementally(encoding, size, monkeypatch):
    monkeypatch.setattr(texts, "CHUNK_BYTES", size)
    text = "a b c d e f g h i j k l m é é é é é é é é."
    Path("a.txt").write_bytes(text.encode(encoding))
    assert ["".join(item.chunks) for item in texts.read_texts([Path("a.txt")], None)] == [text]


@pytest.mark.parametrize(
    ("options", "parameter"),
    [
        ({"words": "lambz"}, "words"),
        ({"store": "General"}, "store"),
        ({"store": " mine"}, "store"),
        ({"target": ["lamb", "hen"]}, "target"),
        ({"target": "lamb", "words": "lamb"}, "words"),
    ],
)
def test_python_error_names_keyword(db, options, parameter):
    with pytest.raises(polysemy.PolysemyError, match=f"{parameter}=") as error:
        polysemy.tag("A lamb.", db=db, **options)
    assert "--" not in str(error.value)
