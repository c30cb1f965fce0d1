"""The trees of senses on WordNet."""

import pytest
from helpers import query_database

import polysemy


@pytest.mark.parametrize("threshold", [0.3, 0.77, 0.95])
@pytest.mark.slow
def test_each_meaning_is_one_tree_at_any_threshold(real_database, threshold):
    with polysemy.connect(real_database) as connection:
        connection.execute(
            f"create temp table settings as select * replace ({threshold} as link_threshold) "
            "from settings; create temp table trees as "
            "from sense_trees join homonym_clusters using (sense_key)"
        )
        violation_queries = (
            "select cluster from trees group by all having count_if(parent_sense_key is null) != 1",
            "from trees a join trees b on a.parent_sense_key = b.sense_key "
            "where a.cluster != b.cluster",
            "from pattern_members join trees a on a.sense_key = sense_key_a "
            "join trees b on b.sense_key = sense_key_b where a.cluster != b.cluster",
            "with recursive reachable as "
            "(select sense_key from trees where parent_sense_key is null "
            "union select trees.sense_key from trees join reachable "
            "on parent_sense_key = reachable.sense_key) "
            "from trees anti join reachable using (sense_key)",
        )
        assert [connection.sql(sql).fetchall() for sql in violation_queries] == [[]] * 4


def test_trees_follow_the_labelled_links(real_database):
    sql = (
        "select count_if(t.parent_sense_key is distinct from l.parent_sense_key), "
        "count(distinct pos) from sense_trees as t join sense_labels as l using (sense_key) "
        "where link != 'unrelated'"
    )
    assert query_database(real_database, sql) == [(0, 4)]
