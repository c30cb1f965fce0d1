"""Reading a table of gold sense clusters."""

from polysemy.experiments.gold_labels import read_clusters
from polysemy.tabular.read import Layout


def test_sense_with_missing_cluster_is_dropped(tmp_path):
    (tmp_path / "gold.csv").write_text("sense_key,cluster\na%1,NA\nb%1,#N/A\nc%1,1\n")
    assert read_clusters(tmp_path / "gold.csv", Layout()).rows() == [("c%1", "1", False)]
