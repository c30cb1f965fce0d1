"""Meanings on WordNet, and the commands that show and fit them."""

import pytest
from helpers import query_database, query_scalar, run_command, run_csv

from polysemy.meanings import DATA_DIRECTORY

# For each homonym, a few words from the definitions of its senses, meaning by meaning.
HOMONYMS = {
    "bank": [["sloping land", "long ridge"], ["financial institution", "into a bank account"]],
    "bat": [["nocturnal"], ["playing cricket", "have a turn at bat"]],
    "pen": [["writing implement", "literary work"], ["confining livestock"], ["female swan"]],
    "bark": [["protective covering", "remove the bark"], ["made by a dog"], ["sailing ship"]],
    "pupil": [["a learner", "attending school"], ["iris"]],
    "calf": [["domestic cattle", "leather"], ["shank"]],
    "fan": [["current of air", "agitate the air"], ["devotee", "admirer"]],
    "match": [["lighter consisting"], ["formal contest", "be compatible"]],
    "pitcher": [["does the pitching"], ["open vessel", "quantity contained"]],
    "cricket": [["insect"], ["a game played", "play cricket"]],
    "bear": [["plantigrade"], ["put up with", "cause to be born"]],
}
POLYSEMES = ("lamb", "chicken", "newspaper", "book", "door", "bottle")


@pytest.mark.slow
@pytest.mark.parametrize("lemma", HOMONYMS)
def test_textbook_homonyms_split_where_a_dictionary_does(real_database, lemma):
    senses = query_database(
        real_database,
        "select definition, cluster from homonym_clusters join synsets using (synset_id) "
        f"where lemma = '{lemma}' and not is_name",
    )
    clusters = [
        {cluster for text, cluster in senses if any(words in text for words in meaning)}
        for meaning in HOMONYMS[lemma]
    ]
    assert all(len(cluster_keys) == 1 for cluster_keys in clusters)
    assert len(set().union(*clusters)) == len(clusters)
    assert (
        query_scalar(real_database, f"select p_homonymous from homonymy where lemma = '{lemma}'")
        > 0.6
    )


def test_textbook_polysemes_stay_whole(real_database):
    measures = "select n_known_meanings, p_known_homonym < 0.25"
    assert (
        query_database(real_database, f"{measures} from homonymy where lemma in {POLYSEMES}")
        == [(1, True)] * 6
    )
    assert (
        query_scalar(
            real_database, "select p_homonymous_with_names from homonymy where lemma = 'lamb'"
        )
        > 0.9
    )


@pytest.mark.slow
def test_every_word_has_its_measures(real_database):
    n_words = query_scalar(
        real_database, "select count(*) from lemma_usage where n_senses_all_pos > 1"
    )
    assert (
        query_scalar(real_database, "select count(p_homonymous) from homonymy") == n_words == 26_873
    )
    assert query_scalar(real_database, "select count(*) from homonym_clusters") == query_scalar(
        real_database, "select count(*) from senses"
    )
    assert query_database(real_database, "select n_pairs, coverage from link_status") == [
        (204_645, 1)
    ]
    schemes = dict(
        query_database(
            real_database, "select scheme, count(*) from sense_inventory group by scheme"
        )
    )
    assert schemes == {"type": 146_312, "supersense": 206_941, "cluster": 206_941}


@pytest.mark.parametrize("view", ["homonymy", "homonymy_by_pos"])
@pytest.mark.slow
def test_the_measures_agree_with_each_other(real_database, view):
    violations = (
        "n_entries > n_clusters or n_known_meanings > n_clusters "
        "or n_clusters < 2 and dominance is not null "
        "or not p_homonymous_with_names between p_homonymous and 1 or p_homonymous < 0 "
        "or p_known_homonym > p_homonymous"
    )
    assert query_database(real_database, f"from {view} where {violations}") == []


@pytest.mark.slow
def test_a_part_of_speech_has_its_own_measures(real_database):
    verb = "select n_clusters, p_homonymous < 0.5 from homonymy_by_pos where pos = 'v' and lemma ="
    assert query_database(real_database, f"{verb} 'bear'") == [(1, True)]
    assert query_database(real_database, f"{verb} 'lie'") == [(2, False)]
    whole, verbs = (
        run_csv("score", *pos, "--db", real_database, input="word\nbear\nabide\n")
        for pos in ([], ["--pos", "V"])
    )
    assert [row["n_clusters"] for row in whole + verbs] == ["2", "1", "1", "1"]
    assert whole[1]["status"] == "not_a_noun" and 0 < float(whole[1]["p_homonymous"]) < 0.5


@pytest.mark.slow
def test_the_same_bytes_on_every_run(real_database, tmp_path):
    for directory in "ab":
        views = "homonymy", "meanings", "ambiguities"
        run_command("export", directory, *views, "--format", "csv", "--db", real_database)
        run_command(
            "sql", "from homonymy_by_pos", "-o", f"{directory}/by_pos.csv", "--db", real_database
        )
    first, second = ({f.name: f.read_bytes() for f in (tmp_path / x).glob("*.csv")} for x in "ab")
    assert len(first) == 4 and first == second


@pytest.mark.slow
def test_evaluate_takes_any_word(real_database):
    labels = "word,class\nmisprize,poly\nabide,poly\nrefute,poly\nbear,hom\nlie,hom\n"
    done = run_command("evaluate", "-", "--db", real_database, "--format", "csv", input=labels)
    assert "all,p_homonymous,,2,2,4.0,1.0" in done.stdout
    assert "1 unknown" in done.stderr and "2 with no noun sense" in done.stderr


def test_what_ships_is_small_and_credited(real_database):
    assert sum(file.stat().st_size for file in DATA_DIRECTORY.rglob("*")) < 12_000_000
    sources = query_database(
        real_database, "select name, licence from sources where role = 'evidence'"
    )
    assert "Model-labelled" in query_scalar(
        real_database, "select citation from sources where role = 'labels'"
    )
    assert {"GCIDE", "FinnWordNet"} <= dict(sources).keys() and all(dict(sources).values())


def test_a_homonym_is_known_only_if_both_meanings_are(real_database):
    homonyms = "bat", "bank", "bark", "seal", "fan"
    controls = "chess", "taco", "lamb", "newspaper"
    sql = f"select lemma, p_known_homonym from homonymy where lemma in {homonyms + controls}"
    known = dict(query_database(real_database, sql))
    assert min(known[word] for word in homonyms) > 0.6
    assert max(known[word] for word in controls) < 0.25
    row = run_csv("score", "--db", real_database, input="word\nbat\n")[0]
    assert float(row["dominance_low"]) < float(row["dominance"]) < float(row["dominance_high"]) < 1
    assert (row["frequency_source"], float(row["p_known_homonym"])) == ("general", known["bat"])


def test_meanings_and_entries(real_database):
    sql = "select n_entries, n_known_meanings > 1 from homonymy where lemma in ('crane', 'spring')"
    assert query_database(real_database, sql) == [(1, True)] * 2
    assert query_scalar(real_database, "select n_entries from homonymy where lemma = 'bank'") >= 2


@pytest.mark.slow
def test_every_meaning_of_a_word_with_several_is_described(real_database):
    sql = (
        "select count(*), count(distinct (lemma, label)), count_if(basis = 'labels'), "
        "count_if(is_known = coalesce(len(associates) >= 3 and len(examples) = 2, false)) "
        "from meanings semi join (from homonymy where n_clusters > 1) using (lemma) "
        "where not is_name and label is not null"
    )
    assert query_database(real_database, sql) == [
        (query_scalar(real_database, "select count(*) from meaning_labels"),) * 4
    ]


def test_the_default_threshold_gives_the_labelled_groups(real_database):
    sql = (
        "select lemma from homonym_clusters as c join sense_labels as l using (lemma, sense_key) "
        "group by lemma having count(distinct (cluster, meaning)) != count(distinct meaning) "
        "or count(distinct cluster) != count(distinct meaning) "
        "or count(distinct c.entry) != count(distinct l.entry)"
    )
    assert query_database(real_database, sql) == []
