"""WordNet 3.0 and SemCor: the results of an independent implementation, and known edge cases."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import query_database, query_scalar, run_command

EXPECTED_ROW_BY_QUERY = {
    "select count(*) from synsets where regexp_matches(definition, ';\\s*;|; +- ?[A-Z]|[;:,]$')": (
        0,
    ),
    "select definition from synsets where synset_id = '01219722-n'": (
        'promise of reward as in "carrot and stick"',
    ),
    "select count(distinct ili) from synsets": (117_659,),
    "select list(ili order by pos) from synsets where synset_id like '00001740-%'": (
        ["i1", "i35545", "i18157", "i21778"],
    ),
    "select count(*), count(distinct synset_id) from synset_types": (82_115, 82_115),
    "select count(*), count(pi) from polysemy_index": (117_798, 11_222),
    "select count(*) from hypernym_closure where distance > 0 and synset_id like '%n'": (743_241,),
    "select count(*), count_if(frequency = 1), max(bin), count_if(is_polysemous) "
    "from ambiguities": (633, 71, 135, 114),
    "select count(*), count(distinct basic_type) from anchors": (46, 39),
    "select count(*), count_if(is_fully_tagged) from documents": (352, 186),
    "select synset_id from senses where sense_key = 'deal%1:10:00::'": ("06771159-n",),
    "select synset_id from senses where sense_key = 'first%5:00:00:ordinal:00'": ("02202047-a",),
    "select count(*) from senses where lemma = 'earth' and pos = 'n'": (7,),
    "select count(*) from hypernym_closure where synset_id = '08984788-n' and distance > 0": (9,),
    "select count(*) from tokens where pos = 'n'": (88_058,),
    "select count(distinct (document_id, position)), count_if(tag_number = 1) from token_senses "
    "where sense_key like '%\\%1:%' escape '\\' and synset_id is null": (1_062, 1_060),
    "select lemma, is_name, position from tokens where form = 'Fulton_County_Grand_Jury'": (
        "group",
        True,
        2,
    ),
    "select count(*) from token_senses where contains(sense_key, '(')": (0,),
}


@pytest.mark.slow
@pytest.mark.parametrize("sql", EXPECTED_ROW_BY_QUERY)
def test_query_returns_expected_row(real_database, sql):
    assert query_database(real_database, sql) == [EXPECTED_ROW_BY_QUERY[sql]]


def test_most_frequent_pairs(real_database):
    top = query_database(
        real_database,
        "select type_a || ' ' || type_b, frequency from ambiguities order by bin limit 5",
    )
    assert top == [
        ("act com", 764),
        ("act art", 750),
        ("com hum", 630),
        ("act sta", 615),
        ("art hum", 608),
    ]


def test_pi_of_known_words(real_database):
    pi = dict(query_database(real_database, "select lemma, pi from polysemy_index"))
    assert [pi[word] for word in ("bank", "lamb", "school", "china", "fame")] == [
        2 / 3,
        1,
        0.3,
        1,
        None,
    ]


@pytest.mark.slow
def test_the_papers_example_words(real_database):
    types = dict(
        query_database(real_database, "select lemma, list(basic_type) from lemma_types group by 1")
    )
    table_5 = {
        "chicken": "anm fod evt hum",
        "lamb": "anm fod hum",
        "salmon": "anm fod atr nat",
        "duck": "anm fod art qud",
    }
    assert {word: set(types[word]) for word in table_5} == {
        word: set(codes.split()) for word, codes in table_5.items()
    }
    tables_3_and_4 = {
        "anm fod": "fowl hare lobster octopus snail",
        "art qui": "bottle jug keg spoon tub",
        "art grs": "academy embassy headquarters",
        "act com": "construction consultation draft estimation refusal",
        "act art": "press review staging tackle",
        "com hum": "egyptian esquimau kazakh mojave thai",
        "act sta": "domination excitement failure marriage matrimony",
        "art hum": "dip driver mouth pawn watch wing",
    }
    for pair, words in tables_3_and_4.items():
        assert [word for word in words.split() if not set(pair.split()) <= set(types[word])] == []


def test_one_token_with_two_tags(real_database):
    assert (["year%1:28:02::", "year%1:28:01::"],) in query_database(
        real_database,
        "select list(sense_key order by tag_number) from tokens "
        "join token_senses using (document_id, position) "
        "where document_id = 'br-a02' and lemma = 'year' group by position",
    )


def test_tokens_are_numbered_without_gaps(real_database):
    gaps = (
        "select document_id from tokens group by 1 having count(distinct position) != max(position)"
    )
    assert query_database(real_database, gaps) == []


def test_everything_has_a_comment(real_database):
    for kind in ("tables", "views", "columns"):
        uncommented = f"from duckdb_{kind}() where database_name = 'lexicon' and comment is null"
        assert query_database(real_database, uncommented) == []


@pytest.mark.slow
def test_synsets_and_tokens_match_nltk(real_database):
    from nltk.corpus import semcor, wordnet

    actual_rows = query_database(
        real_database,
        "select synset_id, name, lexname, definition, examples, map(list(ancestor_id), "
        "list(distance)) from synsets join hypernym_closure using (synset_id) "
        "where synsets.rowid % 11 = 0 group by all",
    )

    def format_synset_id(synset):
        return f"{synset.offset():08d}-{synset.pos().replace('s', 'a')}"

    assert (
        query_scalar(real_database, "select count(*) from synsets") == 117_659
        and len(actual_rows) == 10_697
    )
    gloss_mismatch_count = 0
    for synset_id, *fields, ancestors in actual_rows:
        nltk_synset = wordnet.synset_from_pos_and_offset(synset_id[-1], int(synset_id[:8]))
        name, lexname, definition, examples = fields
        assert (name, lexname) == (nltk_synset.name(), nltk_synset.lexname())
        # NLTK leaves attributions in the definition, and mishandles irregular quotes.
        gloss_mismatch_count += (definition, examples) != (
            nltk_synset.definition(),
            nltk_synset.examples(),
        )
        shortest = {}
        for ancestor, distance in sorted(
            nltk_synset.hypernym_distances(), key=lambda pair: -pair[1]
        ):
            shortest[format_synset_id(ancestor)] = distance
        assert ancestors == shortest
    assert gloss_mismatch_count < len(actual_rows) / 100
    forms = query_scalar(
        real_database,
        "select list(form order by position) from tokens where document_id = 'br-a01'",
    )
    assert "_".join(forms) == "_".join(semcor.words("brown1/tagfiles/br-a01.xml"))


OLD_DUCKDB_SCRIPT = """
import duckdb, json, sys
connection = duckdb.connect(sys.argv[1], read_only=True)
connection.execute("set enable_progress_bar = false")
connection.execute(sys.argv[2])
print(json.dumps([duckdb.__version__, connection.sql(sys.argv[3]).fetchall()]))
"""


@pytest.mark.slow
def test_opens_in_duckdb_1_5(real_database):
    old_duckdb_directory = Path(sys.prefix, "old-duckdb")
    if not old_duckdb_directory.exists():
        pytest.skip("`make test` installs the old DuckDB")
    views = [
        name
        for (name,) in query_database(
            real_database, "select name from product_objects where kind = 'view'"
        )
    ]
    # Materialize each view once, so that later views reuse the results.
    materialize_views = "".join(f"create temp table {view} as from {view};" for view in views)
    totals = [f"(select count(*) from {view})" for view in views]
    totals += ["(select sum(pi) from polysemy_index)", "(select sum(p_homonymous) from homonymy)"]
    totals_query = f"select {', '.join(totals)}"
    command = [
        sys.executable,
        "-c",
        OLD_DUCKDB_SCRIPT,
        real_database,
        materialize_views,
        totals_query,
    ]
    output = subprocess.check_output(
        command, env=os.environ | {"PYTHONPATH": str(old_duckdb_directory)}
    )
    version, (actual_totals,) = json.loads(output)
    assert version.startswith("1.5.")
    assert actual_totals == pytest.approx(
        query_database(real_database, materialize_views + totals_query)[0]
    )


@pytest.mark.slow
def test_score_names_unknown_words_and_plurals(real_database):
    stderr = run_command(
        "score", "--db", real_database, input="bank\nbanks\ngeese\nphysics\nrecieve\n"
    ).stderr
    assert "lacks: `geese`, `recieve`." in stderr and "plurals: `banks`, `geese`." in stderr
