"""For any mutated file, each parser returns a result or raises an error that names the file.

FUZZ=50 pytest tests/loaders/test_fuzz.py tries fifty times as many cases.
"""

import gzip
import io
import os

import polars as pl
import pytest
import tiny
from helpers import mark_slow
from hypothesis import given, settings
from hypothesis import strategies as st
from sample_files import CLEAN_CSV, build_lexical_sample, build_workbook

from polysemy import PolysemyError
from polysemy.database.connection import connect_in_memory
from polysemy.database.sql import read_sql_file
from polysemy.experiments.gold_labels import read_clusters, read_gold, read_links
from polysemy.loaders import allwords, anchors, gloss_corpus, lmf, omw, semcor, texts, wndb
from polysemy.loaders.files import Source, read_matching
from polysemy.pipeline import hierarchy
from polysemy.studies.attachment import cases
from polysemy.studies.glosses import gold, score_logic
from polysemy.studies.pseudowords import abbreviations, corpora
from polysemy.studies.shared.text_files import read_text
from polysemy.studies.syntalex import senseval
from polysemy.tabular.numbers import parse_numbers
from polysemy.tabular.read import Layout
from polysemy.tabular.words import read_words
from polysemy.tagger import segmentation
from polysemy.tagger.tokenization import tokenize_sentences

CASE_MULTIPLIER = int(os.environ.get("FUZZ", "1"))
REPLACEMENTS = [
    b"",
    *b'\n \t \0 \xff \xc3\xa9 " < > | % ; , ( & -1 99999999999 zz'.split(b" "),
    b" ",
]
MUTATIONS = st.lists(
    st.tuples(
        st.integers(0, 9973), st.sampled_from([0, 1, 2, 9, 40, 5000]), st.sampled_from(REPLACEMENTS)
    ),
    min_size=1,
    max_size=3,
)


def connect_staging():
    connection = connect_in_memory()
    connection.execute(read_sql_file("sql/1_load/staging"))
    return connection


def connect_without_wordnet():
    connection = connect_in_memory()
    connection.execute(
        "create macro as_lemma(text) as spelled(text); "
        "create macro find_spelling(form, pos_code) as form"
    )
    return connection


def load_wordnet(file):
    connection = connect_staging()
    if file.suffix == ".xml":
        lmf.stage_wordnet(connection, file)
    else:
        wndb.stage_wordnet(connection, file.parent)
    hierarchy.build_closure(connection, file.parent)


def load_language(file):
    connection = connect_staging()
    connection.execute(
        "attach ':memory:' as lexicon; create table lexicon.relations as from staged_relations; "
        "create table anchorable_senses (sense_key varchar, synset_id varchar); "
        "insert into staged_synsets (synset_id) values ('00000001-n'), ('00000002-n')"
    )
    omw.stage_language(
        connection, read_matching(file.parent, file.name), Source("", "WordNet", "3.0", "")
    )


def parse_text(file):
    for text in texts.read_texts([file], None):
        tokenize_sentences([item.text for item in segmentation.split_sentences(text.chunks)])


def parse_table(file):
    sheet, column = read_words(file, None, Layout())
    parse_numbers(sheet, [column])


def make_writer(data):
    def write(directory):
        (directory / "file").write_bytes(data if isinstance(data, bytes) else data.encode())
        return directory / "file"

    return write


def build_parquet():
    data = io.BytesIO()
    pl.DataFrame({"word": ["bank", "lamb"], "n": [1, 2]}).write_parquet(data)
    return data.getvalue()


def write_lmf(directory):
    return make_writer(tiny.format_lmf())(directory).rename(directory / "file.xml")


def write_allwords_dataset(directory):
    return tiny.write_allwords(directory, "set", ["lamb.animal", "hen.food"])


PLAIN_TEXT = 'Dr. Hill didn\'t go to the café.\r\n"Why?" she said. It cost 3.50!\n'
OMW = "# Invented\tfra\tnowhere\tCC0\n00000001-n\tfra:lemma\tagneau\n00000002-n\tlemma\tÉté\n"
XWN = '<xwn><gloss pos="VERB"><text>eat</text><lft>a:VB(e1) -> eat:VB(e1, x1)</lft></gloss></xwn>'
GLOSSES = (
    '<wordnet><synset><sk>a%2</sk><wf tag="man"><id lemma="a" sk="a%1"/>a</wf></synset></wordnet>'
)
JSON_GLOSS = (
    '{"keys": ["a%2"], "tokens": [{"kind": ["glob", "a"], "tag": "man", "senses": ["a_b%1"]}, '
    '{"kind": ["cf", "a"], "form": "a"}, {"kind": ["cf", "a"], "form": "b"}]}\n'
)
# Format -> (function that writes a valid file, parser, number of mutated cases).
PARSERS = {
    "data.noun": (lambda directory: tiny.write_wordnet(directory) / "data.noun", load_wordnet, 12),
    "index.sense": (
        lambda directory: tiny.write_wordnet(directory) / "index.sense",
        load_wordnet,
        8,
    ),
    "lmf": (write_lmf, load_wordnet, 12),
    "semcor": (
        lambda directory: tiny.write_semcor(directory) / "brown1/tagfiles/t2.xml",
        lambda file: semcor.stage_corpus(connect_staging(), file.parents[2]),
        12,
    ),
    "allwords": (write_allwords_dataset, lambda file: allwords.read_dataset(file, "set"), 25),
    "allwords key": (
        lambda directory: write_allwords_dataset(directory).with_name("set.gold.key.txt"),
        lambda file: allwords.read_dataset(file.with_name("set.data.xml"), "set"),
        25,
    ),
    "omw": (make_writer(OMW), load_language, 12),
    "anchors": (lambda directory: tiny.write_anchors(directory / "file"), anchors.read_anchors, 25),
    "compressed text": (
        lambda directory: make_writer(gzip.compress(PLAIN_TEXT.encode()))(directory).rename(
            directory / "a.gz"
        ),
        parse_text,
        25,
    ),
    "plain text": (make_writer(PLAIN_TEXT), parse_text, 25),
    "json lines": (
        lambda directory: make_writer('{"id": 1, "text": "A b."}\n')(directory).rename(
            directory / "a.jsonl"
        ),
        parse_text,
        25,
    ),
    "csv": (make_writer(CLEAN_CSV), parse_table, 50),
    "xlsx": (make_writer(build_workbook([["word", "n"], ["bank", 1]])), parse_table, 25),
    "labels": (
        make_writer("word;class\nbank;hom\nlamb;poly\n"),
        lambda file: read_gold(connect_without_wordnet(), file, None, Layout()),
        15,
    ),
    "parquet": (make_writer(build_parquet()), parse_table, 25),
    "clusters": (
        make_writer("sense_key,cluster\na%1:05:00::,1\na%1:06:00::,2\n"),
        lambda file: read_clusters(file, Layout()),
        15,
    ),
    "links": (
        make_writer("from_sense_key,to_sense_key,relation\na%1:05:00::,a%1:06:00::,metaphor\n"),
        lambda file: read_links(file, Layout()),
        15,
    ),
    "mesh": (make_writer("name\ttree_number\nArm\tA01.1\nFlu\tB02\n"), corpora.read_mesh, 15),
    "ppattach": (
        make_writer("1 set stage for rise N\n2 ate it with forks V\n"),
        cases.read_cases,
        25,
    ),
    "senseval": (
        make_writer(build_lexical_sample(["river", "money"])),
        lambda file: [
            item.extract_sentence() for item in senseval.parse_instances(read_text(file), file)
        ],
        25,
    ),
    "senseval key": (make_writer("bank.n bank.n.0 river/0.5 U !! note\n"), senseval.read_key, 25),
    "sense map": (make_writer("a 2 b\nb 3 c 2 d\nd\n"), senseval.read_sense_map, 25),
    "abstracts": (
        make_writer('{"id": 1, "text": "a red cell (RC)"}\nplain\n'),
        lambda file: corpora.extract_definitions(corpora.read_texts(file)),
        25,
    ),
    "ab3p": (
        make_writer("1\nA red cell (RC).\n  RC|red cell\n"),
        abbreviations.score_abbreviations,
        25,
    ),
    "xwn": (
        make_writer(XWN),
        lambda file: [
            score_logic.parse_logic_form(form)
            for forms in gold.read_gold_standard([file]).logic["forms"]
            for form in forms
        ],
        25,
    ),
    "gloss corpus": (make_writer(GLOSSES), lambda file: gold.read_gold_standard([file]), 25),
    "gloss corpus json": (
        make_writer(JSON_GLOSS),
        lambda file: [*map(gloss_corpus.is_held_out, gloss_corpus.read_json_glosses(file))],
        25,
    ),
}


# These create staging tables for each case.
SQL_PARSERS = ("data.noun", "index.sense", "lmf", "semcor", "omw", "labels")


@pytest.mark.parametrize(
    "name", [mark_slow(name) if name in SQL_PARSERS else name for name in PARSERS]
)
def test_mutated_file(tmp_path, name):
    write, parse, case_count = PARSERS[name]
    file = write(tmp_path)
    original_bytes = file.read_bytes()
    parse(file)

    @settings(max_examples=case_count * CASE_MULTIPLIER)
    @given(MUTATIONS)
    def check_mutation(mutations):
        data = original_bytes
        for position, length, replacement in mutations:
            start = position * 7919 % (len(data) + 1)
            data = data[:start] + replacement + data[start + length :]
        file.write_bytes(data)
        try:
            parse(file)
        except PolysemyError as error:
            assert str(tmp_path) in str(error)

    check_mutation()
