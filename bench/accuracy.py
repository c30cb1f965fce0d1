"""Print the accuracy figures of the docs: python bench/accuracy.py GOLD [SECTION]... [--db FILE]

GOLD is a directory of other people's labels, laid out as docs/accuracy.md says. A figure whose
files are missing is skipped.
"""

import argparse
import shlex
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import comparison
import duckdb
import polars as pl
import relatedness
from held_out import score_held_out
from lemmas import score_treebank

from polysemy import connect
from polysemy.downloads.fetch import require_package
from polysemy.training.links.logistic import get_fold

BENCH_DIRECTORY = Path(__file__).resolve().parent
PROGRAM = Path(sys.executable).with_name("polysemy")
LABELS = (
    "chainnet/clusters.tsv",
    "sapienza/clusters.tsv",
    "edom/pool.tsv",
    "chainnet/words.tsv",
    "chainnet/links.tsv",
)
SUBTLEX = "norms/SUBTLEXus74286wordstextversion.txt"
TREEBANK = "ud/en_ewt-ud-dev.conllu.xz"
STUDIES = (
    "allwords",
    "allwords --test @raganato",
    "attachment",
    "glosses --gold @glosstag",
    "glosses --gold @xwn",
    "pseudowords",
    "pseudowords --mesh @mesh/tree-numbers.tsv --texts @ohsumed/ohsumed.jsonl.gz",
    "pseudowords --abbreviations @ab3p/MED1250_labeled",
    "syntalex",
    "syntalex --train @senseval3-ls/EnglishLS.train.gz --test @senseval3-ls/EnglishLS.test "
    "--key @senseval3-ls/EnglishLS.test.key --sensemap @senseval3-ls/EnglishLS.sensemap",
)
WORD_COLUMNS = ("lemma", "cue")


def run_command(command, directory, db):
    """Run `command` in `directory`. An argument that starts with @ is a file there."""
    arguments = shlex.split(command)
    print(f"\n$ polysemy {command.replace('@', '')}", flush=True)
    paths = [argument[1:] for argument in arguments if argument.startswith("@")]
    if missing := [path for path in paths if not (directory / path).exists()]:
        print(f"Skipped: there is no {missing[0]}.")
        return False
    arguments = [argument.lstrip("@") for argument in arguments]
    subprocess.run([PROGRAM, *arguments, "--db", db], cwd=directory, check=True)
    return True


def read_gold_table(path):
    """Return the rows of `path`, except those of the words that labellers saw as examples."""
    table = pl.read_csv(path, separator="\t", quote_char=None, infer_schema=False)
    example_words = (BENCH_DIRECTORY / "example_words.txt").read_text().split()
    (column,) = {*WORD_COLUMNS} & {*table.columns}
    return table.filter(~pl.col(column).is_in(example_words))


@contextmanager
def split_gold_files(gold):
    """Yield a directory with the labels of the words in splits.tsv, and any others in `unseen`."""
    splits = pl.read_csv(BENCH_DIRECTORY / "splits.tsv", separator="\t", quote_char=None)
    with tempfile.TemporaryDirectory() as directory:
        for name in filter(lambda name: (gold / name).exists(), LABELS):
            table = read_gold_table(gold / name)
            lemmas = splits.filter(gold=Path(name).parts[0])["lemma"]
            is_listed = pl.col("lemma").is_in(lemmas.implode())
            for part, condition in (("", is_listed), ("unseen", ~is_listed)):
                if len(rows := table.filter(condition)):
                    path = Path(directory, part, name)
                    path.parent.mkdir(parents=True, exist_ok=True)
                    rows.write_csv(path, separator="\t", quote_style="never")
        yield Path(directory)


def copy_without_labels(db, directory):
    """Return a copy of `db` in which `fit` and `fit-trees` see only the statistical evidence."""
    copy = shutil.copy(db, directory / "unlabelled.duckdb")
    with duckdb.connect(copy) as connection:
        connection.execute("truncate sense_labels; truncate word_labels")
    print("\nThe statistical model alone, as for senses without labels:", flush=True)
    return copy


def score_meanings(gold, db):
    with split_gold_files(gold) as directory:
        fit_command = "fit @{} @{} --words @{}".format(*LABELS)
        if run_command(fit_command, directory, db):
            run_command(fit_command, directory, copy_without_labels(db, directory))
        run_command("evaluate", directory, db)
        if run_command("evaluate @chainnet/words.tsv --pos n", directory, db):
            run_command("build --wordnet wordnet31 --corpus none", directory, "wordnet31.duckdb")
            run_command("evaluate @chainnet/words.tsv --pos n", directory, "wordnet31.duckdb")
        # The weights were not fitted on these words.
        run_command("evaluate @unseen/chainnet/words.tsv --pos n", directory, db)
        run_command("evaluate @unseen/edom/pool.tsv", directory, db)


def print_query(connection, name):
    connection.sql((BENCH_DIRECTORY / f"{name}.sql").read_text()).show()


def score_dominance(gold, db):
    print("\nDominance, against eDom's `biggest`", flush=True)
    if not (gold / "edom/norms.tsv").exists():
        print("Skipped: there is no edom/norms.tsv.")
        return
    connection = connect(db)
    norms = read_gold_table(gold / "edom/norms.tsv").with_columns(
        pl.col("biggest").cast(float), fold=pl.col("lemma").map_elements(get_fold, pl.Int64)
    )
    connection.register("norms", norms)
    connection.execute("create temp table settings as from settings")
    for source in ("general", "semcor"):
        connection.execute("update settings set frequency_source = ?", [source])
        print_query(connection, "dominance")
    print_query(connection, "share_exponent")


def score_labels(gold, db):
    print("\nThe labelling passes, and the associates", flush=True)
    connection = connect(db)
    connection.sql(
        "select n_passes, count(*) as n_words, round(avg((not is_adjudicated)::int), 3) as "
        "agreement from word_labels where homonymy_rating is not null group by all order by all"
    ).show()
    if (gold / "usf/associations.tsv").exists():
        connection.register("usf", read_gold_table(gold / "usf/associations.tsv"))
        print_query(connection, "associates")


def score_counts(gold, db):
    """Do the counts of a corpus follow its subject? They are stored in a copy of the database."""
    shares = (
        "select lemma, round(n / sum(n) over (partition by lemma, source), 2) as share, source, "
        "definition from sense_counts join senses using (sense_key) join synsets using (synset_id) "
        "where lemma in ('cell', 'culture', 'discharge') and source in ('general', 'medical') "
        "qualify share > 0.2 order by lemma, source, share desc"
    )
    with tempfile.TemporaryDirectory() as directory:
        copy = shutil.copy(db, directory)
        tag = "tag @ohsumed/ohsumed.jsonl.gz --word cell,culture,discharge --store medical"
        if run_command(f"{tag} -o {directory}/tags.parquet", gold, copy):
            connect(copy).sql(shares).show(max_width=160)


def score_trees(gold, db):
    with split_gold_files(gold) as directory:
        if run_command("fit-trees @chainnet/links.tsv", directory, db):
            unlabelled = copy_without_labels(db, directory)
            run_command("fit-trees @chainnet/links.tsv", directory, unlabelled)


def score_stimuli(gold, db):
    """The weights behind these picks were fitted on the same words."""
    with tempfile.TemporaryDirectory() as directory:
        design = "--group p_known_homonym --on Lg10WF,length,old20 -n 64"
        command = (
            f"match @{SUBTLEX} {design} --where 'SUBTLWF between 1 and 100' -o {directory}/p.csv"
        )
        if not (run_command(command, gold, db) and (gold / "edom/norms.tsv").exists()):
            return
        picks = pl.read_csv(f"{directory}/p.csv").select("match_group", lemma="Word")
    pool, norms = (pl.read_csv(gold / f"edom/{n}.tsv", separator="\t") for n in ("pool", "norms"))
    print(
        picks.join(pool, "lemma", "left")
        .group_by("match_group")
        .agg(
            in_pool=pl.col("class").count(),
            hom_there=(pl.col("class") == "hom").sum(),
            in_edom=pl.col("lemma").is_in(norms["lemma"].implode()).sum(),
        )
    )


def score_tagging(gold, db):
    with tempfile.TemporaryDirectory() as directory:
        run_command(f"tag @raganato -o {directory}/tags.csv", gold, db)
    score_held_out(connect(db))


def score_lemmas(gold, db):
    print("\nLemmas and parts of speech, on the development set of UD English EWT", flush=True)
    if (gold / TREEBANK).exists():
        score_treebank(gold / TREEBANK, db)
    else:
        print(f"Skipped: there is no {TREEBANK}.")


def score_comparison(gold, db):
    """Also prints the example of docs/comparing.md, from a copy of the database."""
    with connect(db) as connection:
        comparison.measure_simulated_tags(connection)
        fiction = [text for (text,) in connection.sql(comparison.FICTION_QUERY).fetchall()]
    if not (abstracts_file := gold / "ohsumed/ohsumed.jsonl.gz").exists():
        print("Skipped real tags: there is no ohsumed/ohsumed.jsonl.gz.")
        return
    abstracts = pl.read_ndjson(abstracts_file)["abstract"][: comparison.ABSTRACT_COUNT].to_list()
    with tempfile.TemporaryDirectory() as directory:
        copy = shutil.copy(db, directory)
        comparison.measure_real_tags(
            comparison.tag_and_store(copy, "fiction", fiction),
            comparison.tag_and_store(copy, "medical", abstracts),
        )
        for options in ("--limit 6", "--word mean"):
            run_command(f"compare fiction medical {options} --format table", gold, copy)


def score_relatedness(gold, db):
    print("\nRelatedness of uses, cross-validated over words", flush=True)
    if missing := [name for name in relatedness.GOLD_FILES if not (gold / name).exists()]:
        print(f"Skipped: there is no {missing[0]}.")
    else:
        relatedness.measure_relatedness(gold, db)


def score_studies(gold, db):
    for arguments in STUDIES:
        run_command(f"study {arguments}", gold, db)
    if (development := require_package("ppattach") / "devset").exists():
        run_command(f"study attachment --test {shlex.quote(str(development))}", gold, db)


if __name__ == "__main__":
    sections = {
        "meanings": score_meanings,
        "dominance": score_dominance,
        "labels": score_labels,
        "counts": score_counts,
        "trees": score_trees,
        "stimuli": score_stimuli,
        "tagging": score_tagging,
        "lemmas": score_lemmas,
        "relate": score_relatedness,
        "compare": score_comparison,
        "studies": score_studies,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gold")
    parser.add_argument("sections", nargs="*", help=f"of {', '.join(sections)}; by default all")
    parser.add_argument("--db", type=Path, default=Path("polysemy.duckdb"))
    options = parser.parse_intermixed_args()
    if not options.gold or not Path(options.gold).is_dir():
        parser.error("name the directory of gold files, as in `make accuracy GOLD=gold`")
    if unknown := {*options.sections} - {*sections}:
        parser.error(f"there is no section {min(unknown)}")
    for section in options.sections or sections:
        sections[section](Path(options.gold).resolve(), options.db.resolve())
