"""Regular patterns: mining, naming and lookup."""

from pathlib import Path

import polars as pl
import pytest
import tiny
from helpers import query_database, query_scalar, run_command, run_csv

import polysemy
from polysemy.lexicon.patterns import query_patterns
from polysemy.lexicon.session import Session
from polysemy.meanings.patterns import mining
from polysemy.meanings.patterns.mining import select_distinct_candidates
from polysemy.pipeline import options
from polysemy.pipeline.build import build_database

CLASSIC_PATTERNS = {
    "animal / meat": "lamb",
    "container / containerful": "bottle",
    "tree / wood": "oak",
    "plant / produce": "banana",
    "organization / building": "school",
    "person / language": "cherokee",
}


def test_classic_patterns_rank_in_top_25(real_database):
    top = polysemy.patterns(db=real_database).head(25)
    assert {*CLASSIC_PATTERNS} <= {*top["pattern"]} and top["rank"].to_list() == [*range(1, 26)]
    assert {*CLASSIC_PATTERNS.items()} <= {
        *query_database(real_database, "select pattern, lemma from pattern_members")
    }
    meat = top.row(by_predicate=pl.col("pattern") == "animal / meat", named=True)
    assert (meat["type_a"], meat["type_b"]) == ("anm", "fod") and meat["p_metaphor"] < 0.25
    n_meats = "count(distinct lemma) from senses join hypernym_closure using (synset_id)"
    n_meats = query_scalar(real_database, f"select {n_meats} where ancestor_id = '07649854-n'")
    assert meat["share_of_b"] == meat["n_words"] / n_meats


@pytest.mark.slow
def test_class_pair_lists_members_and_gaps(real_database):
    result = run_command("patterns", "Animal", "meat", "--db", real_database)
    assert "lamb%1:13:00::" in result.stdout and "taken as meat.n.01" in result.stderr
    members = "select lemma, sense_key_a, sense_key_b from pattern_members where pattern ="
    stored = query_database(real_database, f"{members} 'animal / meat'")
    for classes in (["animal.n.01", "07649854-n"], ["animal / meat"]):
        assert polysemy.patterns(*classes, db=real_database)[:, :3].rows() == stored
    swapped = polysemy.patterns("meat", "animal", db=real_database)
    assert swapped.select("lemma", "sense_key_b", "sense_key_a").rows() == stored
    gaps = {
        row["lemma"]
        for row in run_csv("patterns", "animal", "meat", "--gaps", "--db", real_database)
    }
    assert {"cow", "pig", "tiger"} <= gaps and not {"lamb", "chicken"} & gaps


def test_labelled_pairs_need_a_strong_link(real_database):
    links = query_database(
        real_database,
        "select distinct pos_b, link from pattern_pairs p join sense_links l on p.lemma = l.lemma "
        "and l.synset_a = least(p.synset_a, p.synset_b) "
        "and l.synset_b = greatest(p.synset_a, p.synset_b) where same_entry is not null",
    )
    assert {*links} == {("n", "metaphor"), ("n", "metonymy"), ("v", "conversion")}
    assert "dog" not in polysemy.patterns("animal / meat", db=real_database)["lemma"]


def test_names_are_unique_and_readable(real_database):
    names = polysemy.patterns(db=real_database)["pattern"]
    assert names.is_unique().all() and not names.head(25).str.contains(".n.", literal=True).any()
    assert {"wheat", "rice"} <= {*polysemy.patterns("food / crop plant", db=real_database)["lemma"]}
    assert not {"matter / herb", "location / direction", "region / surface"} & {*names}


@pytest.mark.slow
def test_every_pattern_is_found_by_name(real_database):
    with Session(real_database) as session:
        connection = session.connection
        for name, word_count in connection.sql("select pattern, n_words from patterns").fetchall():
            assert len(query_patterns(connection, name, None, gaps=False)) == word_count
    assert "oak" in polysemy.patterns(" Tree/wood", db=real_database)["lemma"]


def test_shipped_tables_match_the_wordnet(real_database):
    names, rules = (
        pl.read_csv(Path(mining.__file__).with_name(name), separator="\t")
        for name in ("names.tsv", "conversions.tsv")
    )
    all_names = pl.concat([names["pattern"], rules["pattern"]])
    assert all_names.is_unique().all() and all_names.str.contains("^[a-z ]+ / [a-z ]+$").all()
    keys = {*rules["class", "ili"].rows()}
    keys |= {*names["class_a", "ili_a"].rows(), *names["class_b", "ili_b"].rows()}
    assert keys <= {*query_database(real_database, "select name, ili from synsets where pos = 'n'")}


@pytest.mark.parametrize(
    ("name", "lemma"),
    [
        ("tool / use it", "hammer"),
        ("container / put into it", "bottle"),
        ("covering / apply it", "paint"),
        ("role / act as one", "captain"),
        ("sound / make it", "buzz"),
    ],
)
@pytest.mark.slow_after(1)
def test_conversion_pattern_pairs_noun_with_verb(real_database, name, lemma):
    rows = {row["lemma"]: row for row in run_csv("patterns", name, "--db", real_database)}
    assert "%1:" in rows[lemma]["sense_key_a"] and "%2:" in rows[lemma]["sense_key_b"]
    columns = "pos_a, pos_b, class_b, type_b, n_words"
    assert query_database(
        real_database, f"select {columns} from patterns where pattern = '{name}'"
    ) == [("n", "v", None, None, len(rows))]


def test_conversion_gaps_are_nouns_without_a_verb(real_database):
    gaps = {*polysemy.patterns("tool / use it", gaps=True, db=real_database)["lemma"]}
    assert "screwdriver" in gaps and "hammer" not in gaps


def test_score_counts_only_noun_patterns(real_database):
    members = query_database(
        real_database, "select pos_b, pattern from pattern_members where lemma = 'bottle'"
    )
    noun_patterns = {pattern for pos, pattern in members if pos == "n"}
    row = polysemy.score("bottle", db=real_database).row(0, named=True)
    assert len(members) > len(noun_patterns) == row["n_patterns"] == row["n_concrete_patterns"]
    assert {*row["patterns"].split(", ")} == noun_patterns


@pytest.mark.slow
@pytest.mark.parametrize(
    ("classes", "message"),
    [
        (["animal"], "two classes"),
        (["--gaps"], "two classes"),
        (["food / xyz"], "no noun"),
        (["animal", "xyz'"], "no noun"),
        (["food", "food"], "different"),
    ],
)
def test_invalid_classes_are_rejected(db, classes, message):
    assert message in run_command("patterns", *classes, "--db", db, ok=False).stderr


def test_wider_and_narrower_duplicates_are_dropped():
    first, narrower, wider, other = [1, 2, 3, 4], [1, 2, 9], [*range(2, 20)], [4, 5, 6]
    assert [*select_distinct_candidates([first, narrower, wider, other])] == [0, 3]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("class_a", "class_b", "expected_name"),
    [
        ("beast", "hide", "beast / hide"),
        ("vine", "wine", "grape / wine"),
        ("wine", "vine", "wine / grape"),
    ],
)
def test_synthetic_pattern_is_mined_in_another_language(tmp_path, class_a, class_b, expected_name):
    """Twelve words have a sense in both classes. A shipped name applies without ILIs too."""
    synsets = {"entity": tiny.Synset("entity")}
    for name, size in {class_a: 20, class_b: 16, "tool": 100, "idea": 100}.items():
        synsets[name] = tiny.Synset(name, "entity")
        synsets |= {f"{name}{n}": tiny.Synset(f"{name}{n}", name) for n in range(size)}
    words = [(f"{name}{n}", f"mot{n}") for n in range(12) for name in (class_a, class_b)]
    words += [
        (f"{name}{n + k}", f"{name}{n}")
        for name in ("tool", "idea")
        for n in range(99)
        for k in (0, 1)
    ]
    lines = (f"{tiny.get_synset_id(label, synsets)}\tfra:lemma\t{word}\n" for label, word in words)
    Path("fra.tab").write_text("".join(lines))
    wordnet = tiny.write_wordnet(tmp_path / "wn", synsets)
    build_database(Path("db"), options.parse_options(str(wordnet), "fra.tab", "supersenses"))
    assert query_database("db", "select pattern, n_words, p_metaphor from patterns") == [
        (expected_name, 12, None)
    ]
    assert len(polysemy.patterns(class_a, class_b, db="db")) == 12
    assert (
        f"Regular patterns: {expected_name}"
        in run_command("word", "mot3", "--all", "--db", "db").stdout
    )
    assert polysemy.score("mot3", db="db")["patterns"].item() == expected_name
