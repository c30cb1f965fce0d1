"""Store a database as a released commit wrote it: python tests/formats/write.py COMMIT FORMAT

It contains the invented wordnet, and user objects and edits that later versions must preserve.
"""

import lzma
import os
import runpy
import subprocess
import sys
import tempfile
from pathlib import Path

FORMATS_DIRECTORY = Path(__file__).resolve().parent
USER_SQL = """
create table mine (id integer primary key, lemma varchar);
insert into mine values (1, 'lamb'), (2, 'crane');
comment on table mine is 'My words';
create view my_pi as select lemma, pi from mine join polysemy_index using (lemma);
create view likely_homonyms as from homonymy where p_homonymous >= 0;
create view my_clusters as select lemma, sense_key, cluster from homonym_clusters;
create macro twice(x) as 2 * x;
create schema extra;
create table extra.notes as select 7 as n;
create index by_lemma on senses (lemma);
insert into anchors (basic_type, sense_key)
values ('anm', 'animal%1:05:00::'), ('fod', 'food%1:13:00::');
update settings set cutoff = 2, link_threshold = 0.9;
update basic_types set name = 'beast' where basic_type = 'noun.animal';
"""
USER_SQL_BY_FORMAT = {
    "1": "create view my_scores as select lemma, tree_score from homonymy;",
    "3": "insert into sense_counts values ('mine', 'lamb%1:03:00::', 2.5); "
    "update settings set frequency_source = 'mine'; create view my_trees as from sense_trees;",
}

if __name__ == "__main__":
    commit, version = sys.argv[1:]
    tiny = runpy.run_path(str(FORMATS_DIRECTORY.parent / "tiny.py"))
    with tempfile.TemporaryDirectory() as directory_name:
        directory = Path(directory_name)
        archive_command = ["git", "archive", "--prefix=polysemy/", commit]
        release_tar = subprocess.check_output(archive_command, cwd=FORMATS_DIRECTORY.parents[1])
        subprocess.run(["tar", "-x"], input=release_tar, cwd=directory, check=True)
        tiny["write_wordnet"](directory / "wordnet-directory")
        for arguments in (
            [
                "build",
                "--wordnet",
                "wordnet-directory",
                "--anchors",
                "supersenses",
                "--corpus",
                "none",
            ],
            ["sql", "--write", USER_SQL + USER_SQL_BY_FORMAT.get(version, "")],
        ):
            subprocess.run(
                [sys.executable, "-m", "polysemy.cli", *arguments, "--db", "old.duckdb"],
                cwd=directory,
                env=os.environ | {"PYTHONPATH": directory_name},
                check=True,
            )
        compressed = lzma.compress((directory / "old.duckdb").read_bytes())
        (FORMATS_DIRECTORY / f"format-{version}.duckdb.xz").write_bytes(compressed)
