"""eXtended WordNet: the paper's own examples on WordNet 3.0, and the two scorers."""

import json
import lzma

import polars as pl
import pytest

import polysemy
from polysemy import PolysemyError
from polysemy.errors import render_message
from polysemy.loaders import gloss_corpus
from polysemy.studies.glosses import gold, score_logic, study

WORDS = "supporter artifact hare tennis confession intrusion interaction pupil escape basinet"


@pytest.fixture(scope="module")
def tables(real_database, create_once):
    def write_tables(directory):
        study.run_study(
            polysemy.connect(real_database),
            study.Options([], WORDS.split(), [], "paper"),
            directory,
        )

    directory = create_once("glosses", write_tables)
    return {name: pl.read_parquet(directory / f"{name}.parquet") for name in study.TABLES}


@pytest.mark.slow
def test_paper_methods_select_senses(tables):
    def get_selected_sense(synset_id, lemma):
        rows = tables["gloss_senses"].filter(synset_id=synset_id, lemma=lemma)
        return rows.select("sense_key", "method").row(0)

    # intrusion: entrance by force or without permission or welcome
    assert get_selected_sense("00049530-n", "entrance") == ("entrance%1:04:00::", "hypernyms")
    # interaction: a mutual or reciprocal action
    assert get_selected_sense("00039021-n", "mutual")[1] == "parallelism"
    # escape: the act of escaping physically
    assert get_selected_sense("00058743-n", "escape") == ("escape%2:38:00::", "collocations")
    assert get_selected_sense("10665698-n", "educational_institution")[1] == "monosemous"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("synset_id", "prefix"),
    [
        ("10677713-n", "person(x1) back(e1,x1,x2) politician(x3) or(x2,x3,x4) team(x4)"),
        ("00021939-n", "object(x1) man-made(x1)"),
        ("02085004-v", "run(e1,x1,x3) quickly(e1) like(e1,x4) hare(x4)"),
        ("10665698-n", "learner(x1) enrol(e1,x2,x1) in(e1,x3) educational_institution(x3)"),
    ],
)
def test_logic_forms(tables, synset_id, prefix):
    rows = tables["logic_forms"].filter(synset_id=synset_id, clause=1)
    atoms = (
        f"{name}({','.join(arguments)})"
        for name, arguments in rows.select("predicate", "arguments").rows()
    )
    assert " ".join(atoms).replace("enroll", "enrol").startswith(prefix)
    assert rows["notation"][0].startswith(f"[{rows['predicate'][0]}:{synset_id[-1]}#")


@pytest.mark.slow
def test_semantic_forms(tables):
    actual = set(tables["semantic_forms"].select("rule", "relation", "head", "dependent").rows())
    assert {
        ("subject", "agent", "hit", "player"),
        ("object", "patient", "hit", "ball"),
        ("preposition", "kind_of", "sacrament", "penance"),
        ("adjunct", "attribute", "run", "quickly"),
        ("complex_nominal", "material", "helmet", "steel"),
    } <= actual


def test_logic_forms_are_compared_up_to_renaming():
    gold_forms = [
        score_logic.parse_logic_form("eat:VB(e1, x1, x2) fish:NN(x2)"),
        score_logic.parse_logic_form("dine:VB(e1, x1)"),
    ]
    renamed = [
        score_logic.parse_logic_form("dine:VB(e5, x7)"),
        score_logic.parse_logic_form("eat:VB(e2, x9, x1) fish:NN(x1)"),
    ]
    assert score_logic.count_matches(renamed, gold_forms)["arguments correct"] == 6
    counts = score_logic.count_matches(
        [score_logic.parse_logic_form("eat:VB(e1, x1, x2) fish:NN(x1) raw:JJ(x1)")], gold_forms
    )
    assert (
        counts["predicates correct"],
        counts["predicates predicted"],
        counts["arguments correct"],
    ) == (
        2,
        3,
        3,
    )


def test_read_gloss_corpus(tmp_path):
    text = """<wordnet><synset><keys><sk>own%2:40:00::</sk></keys><def>
    <cf coll="a" tag="un"><glob coll="a" tag="man"><id lemma="give up" sk="k%2:1" /></glob>give</cf>
    <cf coll="a" tag="ignore">up</cf> <wf tag="auto"><id lemma="x" sk="x%1" />x</wf>
    <wf tag="man"><id lemma="hope" sk="hope%1:1" /><id lemma="hope" sk="hope%1:2" />hope</wf>
    </def><ex><wf tag="man"><id lemma="no" sk="no%1" />no</wf></ex></synset></wordnet>"""
    (tmp_path / "gold.xml").write_text(text)
    actual = gold.read_gold_standard([tmp_path])
    assert actual.glosses.rows() == [("own%2:40:00::", ["give", "up", "x", "hope"])]
    assert actual.tags.drop("glossed_key").rows() == [
        (1, 2, "give up", ["k%2:1"]),
        (4, 1, "hope", ["hope%1:1", "hope%1:2"]),
    ]
    (tmp_path / "gold.xml").write_text(text[:200])
    with pytest.raises(PolysemyError, match=r"gold\.xml, line 3: the XML is truncated"):
        gold.read_gold_standard([tmp_path])


def format_json_gloss(glossed_key, definition, last_word_key):
    """Return a line of the Gloss Corpus, in which the last word of `definition` is tagged."""
    tokens = [{"kind": ["wf"], "form": form} for form in definition.split()]
    tokens[-1] |= {"tag": "man", "senses": [last_word_key]}
    return json.dumps({"keys": [glossed_key], "tokens": tokens}) + "\n"


def is_held_out_noun(definition):
    return gloss_corpus.is_held_out(gloss_corpus.TaggedGloss("a%1", definition.split(), []))


@pytest.mark.parametrize("name", ["gold.jl", "gold.JSONL", "gold.jl.xz"])
def test_gold_standard_excludes_training_glosses(tmp_path, name):
    definitions = [f"type {index} bird" for index in range(40)]
    text = "".join(format_json_gloss("hen%1", text, "bird%1") for text in definitions).encode()
    (tmp_path / name).write_bytes(lzma.compress(text) if name.endswith(".xz") else text)
    (tmp_path / "LICENSE.txt").write_text("Not a corpus.")
    expected = [text.split() for text in definitions if is_held_out_noun(text)]
    assert 0 < len(expected) < 10
    for path in (tmp_path, tmp_path / name):
        actual = gold.read_gold_standard([path])
        assert actual.glosses["forms"].to_list() == expected
        assert actual.tags.rows() == [("hen%1", 3, 1, "bird", ["bird%1"])] * len(expected)
        assert actual.excluded_count == len(definitions) - len(expected)


def test_gold_standard_of_only_training_glosses_is_rejected(db, tmp_path):
    assert not is_held_out_noun("fowl")
    synset = '<synset><sk>hen%1</sk><wf tag="man"><id lemma="fowl" sk="fowl%1" />fowl</wf></synset>'
    (tmp_path / "noun.xml").write_text(f"<wordnet>{synset}</wordnet>")
    options = study.Options([], [], [tmp_path / "noun.xml"])
    with (
        polysemy.connect(db) as connection,
        pytest.raises(PolysemyError, match=r"Excluded 1 gold definition .* No gold tags remain"),
    ):
        study.run_study(connection, options, None)


def test_directory_without_gold_files_is_rejected(tmp_path):
    with pytest.raises(PolysemyError, match=r"contains no \.xml, \.jl or \.jsonl file"):
        gold.read_gold_standard([tmp_path])


@pytest.mark.slow
def test_ranker_learns_gold_tags(real_database, tmp_path):
    """Invented tags: the last sense of `manner` in adverb glosses, and the first of `person`."""
    connection = polysemy.connect(real_database)
    query = (
        "select min(sense_key), definition from synsets join senses using (synset_id, pos) "
        "where pos = ? and regexp_full_match(definition, ?) group by synset_id, definition "
        "order by 1 limit 150"
    )
    adverbs = connection.execute(query, ["r", "in a [a-z]+ manner"]).fetchall()
    nouns = connection.execute(query, ["n", "an? [a-z]+ person"]).fetchall()
    lines = [format_json_gloss(*gloss, "manner%1:09:01::") for gloss in adverbs]
    lines += [format_json_gloss(*gloss, "person%1:03:00::") for gloss in nouns]
    (tmp_path / "gold.jl").write_text("".join(lines))
    result = study.run_study(connection, study.Options([], [], [tmp_path / "gold.jl"]), None)

    def get_scores(task, method):
        rows = result.summary.filter(task=f"senses, {task}", method=method)
        return rows.select("pos", "n", "precision").rows()

    noun_count = sum(is_held_out_noun(definition) for _, definition in nouns)
    total = noun_count + len(adverbs)
    assert get_scores("given tokens", "first_sense") == [
        ("n", noun_count, 1),
        ("r", len(adverbs), 0),
        ("all", total, pytest.approx(noun_count / total)),
    ]
    assert ("r", len(adverbs), 1) in get_scores("given tokens", "fitted")
    assert get_scores("end to end", "fitted")[-1] == ("all", total, pytest.approx(1, abs=0.05))
    assert dict(result.rows.rows())["sense manner%1:09:01::"] > 0


@pytest.mark.parametrize(
    ("arguments", "python_message", "command_message"),
    [
        ({"pos": ["x"]}, "pos= takes n, v, a or r, not `x`", "--pos takes"),
        ({"method": "x"}, "method= takes fitted or paper, not `x`", "--method takes"),
        ({"fit_weights": True}, "weights= needs gold=", "--weights needs --gold"),
    ],
)
def test_invalid_option_error_names_parameter(db, arguments, python_message, command_message):
    options = study.Options(**{"pos": [], "words": [], "gold": []} | arguments)
    with polysemy.connect(db) as connection, pytest.raises(PolysemyError) as raised:
        study.run_study(connection, options, None)
    assert python_message in str(raised.value)
    assert command_message in render_message(raised.value, as_flags=True)
