"""`evaluate`, `discourse` and `report`."""

from itertools import product

import numpy as np
import pytest
from helpers import execute_sql, query_database, run_command, run_csv
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import polysemy
from polysemy.experiments.report import write_report
from polysemy.pipeline import options
from polysemy.pipeline.build import build_database
from polysemy.stats import ranks

score_matrices = arrays(
    float, st.tuples(st.integers(2, 6), st.just(3)), elements=st.sampled_from([0, 0.5, 1])
)


def compute_u(low, high):
    return sum((a < b) + (a == b) / 2 for a, b in product(low, high))


@pytest.mark.slow
@given(score_matrices, score_matrices)
def test_rank_statistics_match_brute_force(low, high):
    assert list(ranks.compute_u_by_column(low, high)) == [
        compute_u(low[:, n], high[:, n]) for n in range(3)
    ]
    ranking = ranks.run_rank_test(low[:, 0], high[:, 0])
    assert (
        ranking.u == compute_u(low[:, 0], high[:, 0])
        and ranking.auc_low <= ranking.auc <= ranking.auc_high
    )
    total = 0
    for i, j in product(range(len(low)), range(len(high))):
        best = np.argmax(
            [compute_u(np.delete(low[:, n], i), np.delete(high[:, n], j)) for n in range(3)]
        )
        total += compute_u([low[i, best]], [high[j, best]])
    assert ranks.cross_validate_ranking(low, high).u == total


@pytest.mark.slow
def test_evaluate_default_words(real_database):
    rows = {
        (row["words"], row["measure"]): row for row in run_csv("evaluate", "--db", real_database)
    }
    assert [rows["all", "pi"][name] for name in ("cutoff", "u")] == ["81", "434.0"]
    assert [rows["all", "pi_best_cutoff"][name] for name in ("cutoff", "u")] == ["71", "443.5"]
    assert float(rows["all", "pi"]["p"]) < 0.005
    assert float(rows["all", "pi_cross_validated"]["u"]) < 443.5
    assert rows["two_types_or_more", "pi"]["n_hom"] == "23"


@pytest.mark.parametrize(
    "text",
    [
        "word,class\ncrane,hom\nfame,hom\nlamb,poly\nhen,poly\nunicorn,hom\n",
        "lamb\tpoly\ncrane\thom\nfame\thom\nunicorn\thom\nhen\tpolyseme\n",
        "HOM;Crane\nhom;fame\nPoly.;lamb\npoly;hen\npoly;hen\nhom;unicorn",
        "My list\n\nid\tType\tItem\n1\thomonym\tcrane\n2\thomonym\tfame\n3\tpolyseme\tlamb\n"
        "4\tpolyseme\then\n5\thomonym\tunicorn\n",
    ],
)
@pytest.mark.slow_after(1)
def test_evaluate_reads_gold_file_layouts(db, text):
    result = run_command("evaluate", "-", "--db", db, "--format", "csv", input=text)
    assert (
        "5 words: 1 unknown and excluded (unicorn); 1 with one type or none (fame)" in result.stderr
    )
    assert "\nall,pi,1,2,2,4.0,1.0," in result.stdout
    assert "\nall,n_senses,,2,2,1.0,0.25," in result.stdout
    assert "\ntwo_types_or_more,pi,1,1,2,2.0,1.0," in result.stdout


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("word,class\nlamb,poly\nhen,poly\ncrane,maybe\n", "row 4: `maybe` is neither"),
        ("word,class\nlamb,poly\nLamb,hom\n", "both hom and poly: lamb"),
        ("word,class\nlamb,poly\nunicorn,hom\n", "is labelled hom"),
        ("lamb\nhen\n", "needs one column of `hom` and `poly`"),
    ],
)
def test_evaluate_rejects_invalid_gold_file(db, text, message):
    assert message in run_command("evaluate", "-", "--db", db, input=text, ok=False).stderr


def test_lemma_discourses(db):
    assert query_database(
        db, "select * exclude (types_used) from lemma_discourses order by all"
    ) == [
        ("cod", "t2", 2, True, True, False),
        ("fame", "t1", 2, False, True, True),
        ("hen", "t1", 2, True, True, False),
        ("lamb", "t1", 2, False, False, True),
        ("lamb", "t2", 2, True, True, True),
    ]
    assert query_database(db, "from discourse_breaks") == [("anm", "fod", 1, 4, 1, ["lamb"])]


@pytest.mark.slow
def test_discourse_on_semcor(real_database):
    paper, all_nouns = run_csv("discourse", "--db", real_database)
    assert (paper["n_pairs"], paper["n_nouns"], all_nouns["sample"]) == (
        "7520",
        "1089",
        "all_nouns",
    )
    assert [round(float(paper[name]), 3) for name in ("one_sense", "one_type")] == [0.691, 0.764]
    breaks = run_csv("discourse", "--breaks", "--db", real_database)[:4]
    assert [(row["type_a"], row["type_b"], row["n_breaks"]) for row in breaks] == [
        ("com", "psy", "101"),
        ("act", "psy", "91"),
        ("psy", "sta", "84"),
        ("act", "atr", "71"),
    ]


def test_report_has_text_and_figures(tiny_database, tmp_path):
    run_command("report", "--db", tiny_database, "--output", "report.html")
    page = (tmp_path / "report.html").read_text()
    assert "not expected to match" in page and "data:image/svg+xml" in page


@pytest.mark.slow
def test_report_is_deterministic_and_explains_missing_sections(db, tmp_path):
    build_database(db, options.parse_options(corpus=["none"]))
    execute_sql(
        db, "update basic_types set name = '<script>$x^$'; update sources set name = '<script>'"
    )
    run_command("report", "--db", db, "--output", "a.html")
    write_report(polysemy.connect(db), tmp_path / "b.html", tmp_path / "figures")
    page = (tmp_path / "a.html").read_text()
    assert page == (tmp_path / "b.html").read_text()
    assert "no sense-tagged corpus" in page and "not expected to match" in page
    assert "<script>" not in page
    assert "no sense-tagged corpus" in run_command("discourse", "--db", db, ok=False).stderr
