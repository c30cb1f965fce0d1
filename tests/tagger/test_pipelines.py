"""`Tagger`, CoNLL-U and the spaCy component."""

import csv
import gzip
import io
import pickle
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from helpers import execute_sql, run_command, run_csv

import polysemy

pytestmark = pytest.mark.slow

TEXT = "She turned the radio off. We didn't eat ice cream on the bank of the river."
TREEBANK = """\
# newdoc
#  a comment = with = odd   spacing
# sent_id = s1
1 She she PRON PRP _ 2 nsubj _ _
2 turned turn VERB VBD Tense=Past|Mood=Ind 0 root 0:root Note=a=b|Note=c|Flag
3 the the DET DT _ 4 det _ _
4 radio radio NOUN NN _ 2 obj _ _
5 off off ADP RP _ 2 compound:prt _ SpaceAfter=No
6 . . PUNCT . _ 2 punct _ _


# sent_id = s2
1 We we PRON PRP _ 4 nsubj _ _
2-3 can't _ _ _ _ _ _ _ _
2 ca can AUX MD _ 4 aux _ _
3 n't not PART RB _ 4 advmod _ _
4 run run VERB VB _ 0 root _ _
4.1 run run VERB VB _ _ _ 4:conj _
5 up up ADP IN _ 6 case _ _
6 hills hill NOUN NNS _ 4 obl _ _
7 of of ADP IN _ 9 case _ _
8 ice ice NOUN NN _ 9 compound _ _
9 cream cream NOUN NN _ 6 nmod _ SpaceAfter=No
"""
TREEBANK = "".join(
    line if line.startswith("#") else line.replace(" ", "\t") for line in TREEBANK.splitlines(True)
)
LAMB = "# sent_id = a\n1\tThe\tthe\tDET" + "\t_" * 6 + "\n2\tlambs\tlamb\tNOUN" + "\t_" * 6 + "\n"


@pytest.fixture(scope="module")
def tagger(real_database):
    return polysemy.Tagger(db=real_database)


def get_lemmas(rows):
    return rows.select("start", "end", "lemma", "pos").rows()


def test_tagger_equals_tag_function(tagger, real_database):
    expected = polysemy.tag([TEXT, "The hen ran."], top=2, context=3, db=real_database)
    assert tagger([TEXT, "The hen ran."], top=2, context=3).equals(expected)


def test_tagger_is_thread_safe(tagger):
    texts = [TEXT, "The hen ran.", "We ate on the bank."] * 4
    with ThreadPoolExecutor(4) as pool:
        results = [*pool.map(tagger.tag, texts)]
    assert all(rows.equals(tagger.tag(text)) for rows, text in zip(results, texts, strict=True))


def test_tagger_holds_no_lock(db):
    tagger = polysemy.Tagger(db=db)
    execute_sql(db, "update synsets set definition = 'changed'")
    Path(db).unlink()
    assert tagger.tag("The lamb ran.").filter(lemma="lamb")["definition"].item() != "changed"


@pytest.mark.parametrize("text", ["", " \n", [], [None], "Die Bank ist heute geschlossen."])
def test_text_without_english_gives_no_rows(tagger, text):
    assert tagger.tag(text).equals(tagger.tag("The hen ran.").clear())


def test_plain_tokens_get_the_tags_of_text(tagger):
    sentences = [
        ["She", "turned", "the", "radio", "off", "."],
        ["We", "did", "n't", "eat", "ice", "cream", "on", "the", "bank", "of", "the", "river", "."],
    ]
    rows = tagger.tag_tokens(sentences)
    assert rows.drop("start", "end").equals(tagger.tag(TEXT).drop("text", "line", "start", "end"))
    for sentence, start, end, form in rows.select("sentence", "start", "end", "form").rows():
        assert " ".join(sentences[sentence - 1][start:end]) == form
    assert tagger.tag_tokens([]).is_empty() and tagger.tag_tokens([[], [""]]).is_empty()


@pytest.mark.parametrize(
    ("tags", "expected"),
    [
        (["PRON", "VERB", "PRON", "NOUN"], [(1, 2, "see", "v"), (3, 4, "duck", "n")]),
        (["PRP", "VBD", "PRP", "VB"], [(1, 2, "see", "v"), (3, 4, "duck", "v")]),
        ([None, "n", None, "v"], [(1, 2, "saw", "n"), (3, 4, "duck", "v")]),
        (["PRON", "AUX", "PRON", "ADV"], []),
    ],
)
def test_given_pos_is_used(tagger, tags, expected):
    assert get_lemmas(tagger.tag_tokens(["We", "saw", "her", "duck"], pos=tags)) == expected


def test_given_lemma_is_used_if_the_wordnet_has_it(tagger):
    tokens, tags = ["We", "saw", "hens"], ["PRON", "VERB", "NOUN"]
    rows = tagger.tag_tokens(tokens, lemmas=["we", "saw", "henn"], pos=tags)
    assert rows["lemma"].to_list() == ["saw", "hen"]
    assert tagger.tag_tokens(tokens, lemmas=[None, "saw", None])["lemma"][0] == "saw"


def test_tagged_tokens_keep_compounds_and_separated_verbs(tagger):
    tokens = ["She", "turned", "the", "T-shirt", "over", "."]
    rows = tagger.tag_tokens(tokens, pos=["PRP", "VBD", "DT", "NN", "RP", "."])
    assert get_lemmas(rows) == [(1, 2, "turn_over", "v"), (3, 4, "t-shirt", "n")]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda tagger: tagger.tag(7), "text= must be a list"),
        (lambda tagger: tagger.tag("A hen.", top=0), "top= must be an integer"),
        (lambda tagger: tagger.tag_tokens("A hen"), "tokens= must be a list, not str"),
        (lambda tagger: tagger.tag_tokens(["A", 1]), "must have strings, not int"),
        (lambda tagger: tagger.tag_tokens(["A", "hen"], pos=["n"]), "1 values for 2 tokens"),
        (lambda tagger: tagger.tag_tokens(["hen"], pos=["NN1"]), "unknown tag `NN1`"),
        (lambda tagger: tagger.tag_conllu(LAMB + "3\tran\n"), "line 4 .* 10 tab-separated"),
        (lambda tagger: tagger.tag_conllu(LAMB + LAMB), "line 5 .* expected the ID 3"),
    ],
)
def test_invalid_argument(tagger, call, message):
    with pytest.raises(polysemy.PolysemyError, match=message):
        call(tagger)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_conllu_changes_only_misc(tagger, newline):
    source = TREEBANK.replace("\n", newline)
    output = tagger.tag_conllu(source)
    lemmas = []
    for old, new in zip(source.split(newline), output.split(newline), strict=True):
        if new != old:
            assert new.startswith(old[:-1] + "Sense=" if old.endswith("\t_") else old + "|Sense=")
            lemmas.append(new.partition("Sense=")[2].partition("%")[0])
    assert lemmas == ["turn_off", "radio", "run", "hill", "ice_cream", "ice_cream"]
    assert output.count("SenseSpan=8-9") == 2
    assert tagger.tag_conllu(output) == output


def test_conllu_command(db):
    Path("a.conllu").write_text(LAMB.rstrip())
    Path("b.conllu.gz").write_bytes(gzip.compress(LAMB.encode()))
    tagged = run_command("tag", "--db", db, input=LAMB).stdout
    assert tagged.startswith(LAMB[:-2] + "Sense=lamb%")
    run_command("tag", "a.conllu", "b.conllu.gz", "-o", "out.conllu", "--db", db)
    assert Path("out.conllu").read_text() == f"{tagged}\n{tagged}"
    (row,) = run_csv("tag", "a.conllu", "--db", db)
    assert [*row.values()][:7] == ["a.conllu", "3", "1", "a", "2", "2", "lambs"]
    ranked = run_command("tag", "a.conllu", "--top", "2", "--db", db).stdout
    assert [row["rank"] for row in csv.DictReader(io.StringIO(ranked))] == ["1", "2"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["a.conllu", "-o", "a.conllu"], "is an input"),
        (["A lamb.", "-o", "out.conllu"], "requires CoNLL-U input"),
        (["a.conllu", "a.txt"], "without other formats"),
        (["bad.conllu", "-o", "out.conllu"], "line 4 is not UTF-8"),
    ],
)
def test_invalid_conllu_command(db, arguments, message):
    Path("a.conllu").write_text(LAMB)
    Path("a.txt").write_text("A lamb.")
    Path("bad.conllu").write_bytes(LAMB.encode() + b"\xff\n")
    assert message in run_command("tag", *arguments, "--db", db, ok=False).stderr
    assert not Path("out.conllu").exists()


def test_spacy_component(tagger, real_database):
    import spacy
    from spacy.tokens import Doc

    def get_senses(doc):
        return [(token.text, token._.sense, token._.meaning, token._.label) for token in doc]

    nlp = spacy.blank("en")
    component = nlp.add_pipe("polysemy", config={"db": str(real_database)})
    senses = get_senses(nlp(TEXT))
    rows = tagger.tag(TEXT).select("form", "sense_key", "cluster", "label").rows()
    expected = [(word, *values) for form, *values in rows for word in form.split()]
    assert [item for item in senses if item[1]] == expected
    nlp.to_disk("pipeline")
    docs = [*spacy.load("pipeline").pipe(["", TEXT, " \n", TEXT], batch_size=3)]
    assert (
        get_senses(docs[1]) == get_senses(Doc(nlp.vocab).from_bytes(docs[3].to_bytes())) == senses
    )
    doc = component(Doc(nlp.vocab, ["her", "duck"], pos=["PRON", "VERB"]))
    assert doc[1]._.sense.startswith("duck%2")
    doc[1].pos_ = "X"
    assert component(doc)[1]._.sense is None
    assert len(pickle.dumps(component)) < 1_000
