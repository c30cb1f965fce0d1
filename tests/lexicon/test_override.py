"""`override` and the table `meaning_overrides`, on an invented wordnet with invented labels."""

import shutil
from pathlib import Path

import duckdb
import openpyxl
import polars as pl
import pytest
import tiny
from helpers import execute_sql, query_database, query_scalar, run_command, run_csv
from labelled_wordnet import build_labelled_database

import polysemy
from polysemy import PolysemyError
from polysemy.database.sql import query_lemmas, read_sql_file

ANIMAL, FOOD, PERSON = (tiny.get_sense_key(f"lamb.{name}") for name in ("animal", "food", "person"))
HEN, HEN_FOOD, MOLE, MOLE_NAME = map(
    tiny.get_sense_key, ("hen.animal", "hen.food", "mole.animal", "mole.name")
)
BIRD, TOOL, VERB = (tiny.get_sense_key(f"crane.{name}") for name in ("animal", "tool", "verb"))
LABEL_ROWS = {
    "senses": [
        (ANIMAL, 1, 1, 60, "true", "", ""),
        (FOOD, 1, 1, 30, "true", "metonymy", ANIMAL),
        (PERSON, 1, 2, 10, "false", "unrelated", ANIMAL),
        (BIRD, 1, 1, 20, "true", "", ""),
        (VERB, 1, 1, 10, "true", "conversion", BIRD),
        (TOOL, 2, 2, 70, "true", "", ""),
        (HEN, 1, 1, 80, "true", "", ""),
        (HEN_FOOD, 1, 1, 20, "true", "metonymy", HEN),
    ],
    "meanings": [
        (ANIMAL, "sheep", "wool, ewe, farm", "A lamb ran.", "Feed the lamb."),
        (PERSON, "meek person", "", "", ""),
        (BIRD, "bird", "stork, heron, marsh", "A crane flew.", "The crane nests."),
        (TOOL, "machine", "lift, steel, tower", "A crane lifts.", "Hire a crane."),
    ],
    "words": [(lemma, 5, "false", "", "", 2, "false") for lemma in ("crane", "hen", "lamb")],
}
DB = "polysemy.duckdb"
PROBABILITIES = "p_homonymous, p_known_homonym, p_homonymous_with_names"


@pytest.fixture(scope="module")
def labelled_database(tmp_path_factory):
    return build_labelled_database(tmp_path_factory.mktemp("override"), LABEL_ROWS)


@pytest.fixture(autouse=True)
def default_database(labelled_database, temporary_working_directory):
    shutil.copy(labelled_database, DB)


def apply_labels(labels):
    return polysemy.override(pl.DataFrame({"sense_key": [*labels], "label": [*labels.values()]}))


def insert_labels(labels):
    with duckdb.connect(DB) as connection:
        connection.executemany("insert into meaning_overrides values (?, ?)", [*labels.items()])


def query_word(columns, view, lemma):
    return query_database(DB, f"select {columns} from {view} where lemma = '{lemma}'")


def query_groups(lemma):
    """Return label -> sense keys. Fails if two meanings of `lemma` have one label."""
    rows = query_database(
        DB,
        "select label, list(sense_key) from meanings join homonym_clusters using (lemma, cluster) "
        f"where lemma = '{lemma}' group by cluster, label",
    )
    assert len(dict(rows)) == len(rows)
    return {label: {*sense_keys} for label, sense_keys in rows}


@pytest.mark.parametrize("write_labels", [apply_labels, insert_labels])
@pytest.mark.parametrize(
    ("labels", "expected_groups"),
    [
        ({FOOD: "meat"}, {"sheep": {ANIMAL}, "meat": {FOOD}, "meek person": {PERSON}}),
        ({ANIMAL: "beast"}, {"beast": {ANIMAL}, "sheep": {FOOD}, "meek person": {PERSON}}),
        ({PERSON: "sheep"}, {"sheep": {ANIMAL, FOOD, PERSON}}),
        ({FOOD: " meek \xa0person"}, {"sheep": {ANIMAL}, "meek person": {FOOD, PERSON}}),
        ({FOOD: "Other", PERSON: "other "}, {"sheep": {ANIMAL}, "Other": {FOOD, PERSON}}),
        ({FOOD: " ", PERSON: "dear"}, {"sheep": {ANIMAL, FOOD}, "dear": {PERSON}}),
        (
            {ANIMAL: "meek person", FOOD: "meek person", PERSON: "sheep"},
            {"meek person": {ANIMAL, FOOD}, "sheep": {PERSON}},
        ),
    ],
)
def test_senses_with_one_label_are_one_meaning(write_labels, labels, expected_groups):
    write_labels(labels)
    assert query_groups("lamb") == expected_groups
    assert query_database(DB, "select distinct lemma from meanings where basis = 'override'") == [
        ("lamb",)
    ]
    roots = query_word("count(*) filter (parent_sense_key is null)", "sense_trees", "lamb")
    assert roots == query_word("n_clusters", "homonymy", "lamb") == [(len(expected_groups),)]


@pytest.mark.slow
def test_split_changes_the_measures():
    assert apply_labels({FOOD: "meat"}).rows() == [("lamb", 2, 3, "sheep; meat; meek person")]
    for view in ("homonymy", "homonymy_by_pos"):
        columns = f"{PROBABILITIES}, n_known_meanings, n_entries, is_overridden"
        assert query_word(columns, view, "lamb") == [(1, 1, 1, 2, 1, True)]
    assert query_word("label, is_known, associates", "meanings", "lamb") == [
        ("sheep", True, ["wool", "ewe", "farm"]),
        ("meat", True, None),
        ("meek person", False, None),
    ]
    scores = polysemy.score(["lamb", "yam"]).select("meaning_2", "p_homonymous", "is_overridden")
    assert scores.rows() == [("meat", 1, True), (None, None, False)]


def test_obscure_meaning_does_not_make_a_known_homonym():
    execute_sql(DB, f"update sense_labels set is_known = false where sense_key = '{HEN_FOOD}'")
    apply_labels({HEN_FOOD: "meat"})
    assert query_word("p_homonymous, p_known_homonym", "homonymy", "hen") == [(1, 0)]


@pytest.mark.slow
def test_merge_joins_entries_and_keeps_the_commoner_description():
    apply_labels({BIRD: "crane", VERB: "crane", TOOL: "crane"})
    assert query_word(f"{PROBABILITIES}, n_entries", "homonymy", "crane") == [(0, 0, 0, 1)]
    assert query_word("label, associates[1]", "meanings", "crane") == [("crane", "lift")]
    assert "1. crane" in repr(polysemy.word("crane"))


def test_moved_sense_takes_the_entry_of_its_meaning():
    apply_labels({BIRD: "machine"})
    entries = dict(query_word("sense_key, entry", "homonym_clusters", "crane"))
    assert entries == {BIRD: BIRD, TOOL: BIRD, VERB: VERB}


@pytest.mark.slow
@pytest.mark.parametrize("label", ["young sheep", "Sheep"])
def test_rename_changes_only_the_label(label):
    queries = [
        "select * exclude (label, basis) from meanings",
        "select * exclude (is_overridden) from homonymy",
        "select * exclude (is_overridden) from homonymy_by_pos",
        "from sense_trees",
    ]
    expected_rows = [query_database(DB, query) for query in queries]
    apply_labels({ANIMAL: label, FOOD: label, PERSON: "meek person"})
    assert [*query_groups("lamb")].count(label) == 1
    assert [query_database(DB, query) for query in queries] == expected_rows


@pytest.mark.slow
@pytest.mark.parametrize("threshold", [0, 0.5, 1])
def test_override_holds_at_any_threshold(threshold):
    apply_labels({ANIMAL: "sheep", FOOD: "meek person", PERSON: "meek person"})
    execute_sql(DB, f"update settings set link_threshold = {threshold}")
    assert query_groups("lamb") == {"sheep": {ANIMAL}, "meek person": {FOOD, PERSON}}
    assert query_word("p_homonymous", "homonymy", "lamb") == [(1,)]
    assert query_word("count(parent_sense_key)", "sense_trees", "lamb") == [(1,)]


def test_regrouping_discards_the_homonymy_rating():
    apply_labels({FOOD: "meat", TOOL: "hoist"})
    with polysemy.connect() as connection:
        ratings = query_lemmas(connection, read_sql_file("stimuli/homonymy_ratings"), None)
        assert dict(ratings.fetchall()) == {"crane": 5, "hen": 5}


@pytest.mark.slow
def test_names():
    before = query_word(PROBABILITIES, "homonymy", "mole")
    apply_labels({MOLE_NAME: "Mr Mole"})
    assert query_word("label, is_name", "meanings", "mole") == [(None, False), ("Mr Mole", True)]
    assert query_word(PROBABILITIES, "homonymy", "mole") == before
    apply_labels({MOLE: "mr mole"})
    assert query_word("label, is_name", "meanings", "mole") == [("Mr Mole", False)]
    assert query_word(PROBABILITIES, "homonymy", "mole") == [(0, 0, 0)]
    assert "proper name" not in repr(polysemy.word("mole", all=True))


def test_patterns_drop_a_split_word():
    assert "lamb" in polysemy.patterns("animal", "food")["lemma"]
    execute_sql(
        DB,
        "insert into pattern_pairs by name select 'meat / animal' as pattern, lemma, joined_at, "
        "derived_id as synset_a, source_id as synset_b from noun_shifts where lemma = 'lamb'",
    )
    assert query_word("count(*) > 0", "pattern_members", "lamb") == [(True,)]
    apply_labels({FOOD: "meat"})
    assert query_word("count(*)", "pattern_members", "lamb") == [(0,)]
    lemmas = polysemy.patterns("animal", "food")["lemma"]
    assert "hen" in lemmas and "lamb" not in lemmas


@pytest.mark.slow
def test_edited_workbook():
    run_command("word", "lamb", "hen", "mole", "crane", "--output", "words.xlsx")
    original_bytes = Path(DB).read_bytes()
    assert "Nothing was changed" in run_command("override", "words.xlsx").stderr
    assert Path(DB).read_bytes() == original_bytes
    workbook = openpyxl.load_workbook("words.xlsx")
    header, *rows = workbook.active.iter_rows()
    indexes = {cell.value: index for index, cell in enumerate(header)}
    edits = {HEN_FOOD: 2, FOOD: " SHEEP"}
    for row in rows:
        label = row[indexes["label"]]
        label.value = edits.get(row[indexes["sense_key"]].value, label.value)
    workbook.save("words.xlsx")
    assert [row["lemma"] for row in run_csv("override", "words.xlsx")] == ["hen"]
    assert query_groups("hen") == {None: {HEN}, "2": {HEN_FOOD}}
    page = run_command("word", "hen", "--all").stdout
    assert "is overridden" in page and "your override separates them" in page
    assert {row["basis"] for row in run_csv("word", "hen")} == {"override"}
    assert run_csv("override", "words.xlsx") == []


@pytest.mark.slow
def test_list_and_remove():
    original_meanings = query_word("*", "meanings", "lamb")
    apply_labels({FOOD: "meat", HEN_FOOD.upper(): "it's; meat"})
    apply_labels({FOOD: None, PERSON: "dear"})
    rows = run_csv("override", "--list")
    assert {row["sense_key"]: row["label"] for row in rows} == {
        FOOD: "meat",
        PERSON: "dear",
        HEN_FOOD: "it's; meat",
    }
    arguments = "override", "--remove", "Lambs", "--remove"
    assert "`crane` has no override" in run_command(*arguments, "crane", ok=False).stderr
    assert len(polysemy.override(list=True)) == 3
    assert polysemy.override(remove="Lambs").rows() == [("lamb", 3, 2, "sheep; meek person")]
    assert query_word("*", "meanings", "lamb") == original_meanings
    assert polysemy.override(list=True)["lemma"].to_list() == ["hen"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (f"sense_key,label\n{FOOD},meat\nlamb%1:99:00::,x\n", "line 3: .* `lamb%1:99:00::`"),
        (f"sense_key,label\n{FOOD},meat\nlamb,x\n", "line 3: .* `lamb`"),
        (f"sense_key,label\n{FOOD},meat\n,x\n", "line 3 has the label `x` and no sense_key"),
        (f"sense_key,label\n{FOOD},meat\n{FOOD},x\n", "`meat` in line 2, `x` in line 3"),
        (f"sense_key,name\n{FOOD},meat\n", "no column `label`"),
        ("", "is empty"),
    ],
)
def test_bad_file_changes_nothing(content, message):
    Path("bad.csv").write_text(content)
    original_bytes = Path(DB).read_bytes()
    with pytest.raises(PolysemyError, match=message):
        polysemy.override("bad.csv")
    assert Path(DB).read_bytes() == original_bytes


@pytest.mark.parametrize("arguments", [[], ["--list", "--remove", "lamb"], ["a.csv", "--list"]])
def test_exactly_one_action_is_required(arguments):
    assert "exactly one of" in run_command("override", *arguments, ok=False).stderr


@pytest.mark.slow
def test_sql_write_validates_the_table():
    run_command("sql", "--write", f"insert into meaning_overrides values ('{FOOD}', 'meat')")
    for statement, message in {
        "insert into meaning_overrides values ('lamb%9', 'x')": "lacks the key lamb%9",
        "drop table meaning_overrides": "delete their rows",
        "alter table meaning_overrides add column note varchar": "delete their rows",
    }.items():
        assert message in run_command("sql", "--write", statement, ok=False).stderr
    assert query_database(DB, "from meaning_overrides") == [(FOOD, "meat")]


@pytest.mark.slow
def test_match_follows_and_names_overridden_picks():
    Path("words.csv").write_text("word,g,x\nLamb,a,1\ncrane,b,1\nhen,b,9\n")
    arguments = "match", "words.csv", "--group", "g", "--on", "x", "--output", "picks.csv"
    assert "overridden" not in run_command(*arguments).stderr
    apply_labels({FOOD: "meat", HEN_FOOD: "meat"})
    messages = run_command(*arguments, "--materials", "materials.csv").stderr
    assert "1 overridden word," in messages and "`meaning_overrides`: lamb." in messages
    picks = pl.read_csv("picks.csv").select("word", "meaning_1", "meaning_2")
    assert picks.rows() == [("Lamb", "sheep", "meat"), ("crane", "machine", "bird")]
    materials = pl.read_csv("materials.csv").filter(lemma="lamb")
    expected_shares = dict(query_word("label, share", "meanings", "lamb"))
    for label in ("sheep", "meat"):
        assert materials.filter(label=label)["share"].item() == pytest.approx(
            expected_shares[label], abs=0.005
        )


@pytest.mark.slow
@pytest.mark.parametrize(
    "arguments", [["story.txt"], ["items.csv", "--column", "sentence", "--target", "lemma"]]
)
def test_tag_follows_and_names_overridden_words(arguments):
    Path("story.txt").write_text("The lambs and the crane are in the field.")
    Path("items.csv").write_text("sentence,lemma\nThe lambs are in the field.,Lambs\n")

    def run_tag():
        messages = run_command("tag", *arguments, "--top", "3", "--output", "tags.csv").stderr
        rows = pl.read_csv("tags.csv").filter(form="lambs")
        return messages, {
            row["sense_key"]: (row["cluster"], row["label"]) for row in rows.to_dicts()
        }

    messages, tags = run_tag()
    assert "overridden" not in messages and tags[FOOD] == tags[ANIMAL]
    apply_labels({FOOD: "meat", PERSON: "sheep", HEN_FOOD: "meat"})
    messages, tags = run_tag()
    assert "1 overridden word," in messages and "`meaning_overrides`: lamb." in messages
    assert tags == {ANIMAL: (ANIMAL, "sheep"), PERSON: (ANIMAL, "sheep"), FOOD: (FOOD, "meat")}


def test_caller_connection_under_another_alias():
    with duckdb.connect() as connection:
        connection.execute(f"attach '{DB}' as other; create table meaning_overrides (x int)")
        labels = pl.DataFrame({"sense_key": [FOOD], "label": ["meat"]})
        polysemy.override(labels, db=connection)
        query = "select n_clusters from other.homonymy where lemma = 'lamb'"
        assert connection.sql(query).fetchall() == [(3,)]


@pytest.mark.slow
def test_rebuilds_keep_overrides_and_name_missing_keys():
    apply_labels({HEN_FOOD: "meat", FOOD: "meat"})
    synsets = {name: synset for name, synset in tiny.SYNSETS.items() if "hen" not in name}
    tiny.write_wordnet(Path("smaller"), synsets, start=100)
    for arguments in (["--wordnet", "smaller"], ["--reset"]):
        assert f"`meaning_overrides`: {HEN_FOOD}." in run_command("build", *arguments).stderr
        assert query_word("n_senses", "(from meanings where label = 'meat')", "lamb") == [(1,)]
    overrides = polysemy.override(list=True)
    assert overrides.select("lemma", "is_in_wordnet").rows() == [("hen", False), ("lamb", True)]
    polysemy.override(remove="hen")
    assert query_scalar(DB, "select count(*) from meaning_overrides") == 1
