"""Benchmark polysemy against other tools: python bench/run.py [SECTION]... [OPTION]...

Prints the tables of docs/speed.md. A peer that is not installed is skipped.
"""

import argparse
import importlib.util
import os
import re
import shlex
import shutil
import sys
import tempfile
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from measure import (
    BENCH_DIRECTORY,
    DATABASE,
    FULL_BUILD_DATABASE,
    PROGRAM,
    Measurement,
    format_cells,
    format_label,
    measure_command,
    measure_full_build,
    measure_in_process,
    measure_polysemy,
    measure_script,
    print_comparison,
    print_comparison_header,
    print_header,
    print_row,
    use_reported_time,
)
from release import compare_with_commit
from serve import benchmark_site
from workloads import (
    COMMANDS,
    LARGE,
    PYTHON_CALLS,
    SENTENCE,
    SMALL,
    extract_sources,
    prepare_workload,
    read_corpus_text,
)

from polysemy import connect
from polysemy.database.cache import evict_results, get_cache_directory

REPOSITORY = BENCH_DIRECTORY.parent
INSTALL_STAMPS = ".installed", ".installed-studies", ".installed-dev", "old-duckdb"
STUDIES = sorted(file.parent.name for file in REPOSITORY.glob("studies/*/study.py"))
UNCACHED_COMMANDS = {"study", "report", "regress"}


def clear_result_cache():
    """Empty the result cache, which any change to the database invalidates."""
    evict_results(get_cache_directory() / "results", keep_count=0)


def start_comparison_table():
    """Change to the directory of the small workload, and print the table's header."""
    prepare_workload(SMALL)
    os.chdir(SMALL.directory)
    print_comparison_header()


def benchmark_peers(options):
    """Compare with NLTK, plain Python, polars, GPBoost, lme4 and wn."""
    start_comparison_table()
    compare_builds(options.lmf)
    compare_lookups()
    compare_scoring()
    compare_mixed_models()


def compare_builds(lmf_file):
    build = measure_full_build(runs=5)
    nltk_build = measure_script("nltk_peer.py", "read_sources")
    print_comparison("`build`", build, "NLTK: noun hierarchy and sense tags", nltk_build)
    plain_build = measure_script("plain_peer.py", *extract_sources(), "plain.duckdb", runs=5)
    print_comparison("`build`", build, "plain Python, with no links", plain_build)
    for option in ("--cutoff 70", "--anchors supersenses"):
        rebuild = measure_polysemy("build", "--db", FULL_BUILD_DATABASE, *option.split())
        print_comparison(f"`build {option}`, incremental", rebuild, "a full build", build)
    if lmf_file and importlib.util.find_spec("wn"):
        lmf_build = measure_full_build("--wordnet", lmf_file, "--corpus", "none")
        wn_add = measure_in_process("load_with_wn", lmf_file, tempfile.mkdtemp(dir="."))
        print_comparison("`build` on WN-LMF", lmf_build, "`wn.add`", wn_add)


def compare_lookups():
    nltk_lookup = measure_script("nltk_peer.py", "look_up_word", runs=3)
    warm = measure_polysemy("word", "bank", runs=7)
    print_comparison("`word bank`", warm, "NLTK's first look-up", nltk_lookup)
    cold = measure_polysemy("word", "bank", runs=5, setup=clear_result_cache)
    print_comparison("`word bank`, first run", cold, "NLTK's first look-up", nltk_lookup)
    scan = measure_in_process("scan_view", DATABASE, "polysemy_index")
    nltk_scan = use_reported_time(measure_script("nltk_peer.py", "time_polysemy_index"))
    print_comparison("scan of `polysemy_index`", scan, "π on NLTK", nltk_scan)


def compare_scoring():
    polars_label = "a polars join to stored measures"
    for row_count in ("ten", "million"):
        job, file = f"`score`, {row_count} rows", f"{row_count}.csv"
        warm = measure_polysemy("score", file, "-o", "out.csv", runs=5)
        nltk_score = measure_script("nltk_peer.py", "score_words", file)
        print_comparison(job, warm, "π on NLTK", nltk_score)
        cold = measure_polysemy("score", file, "-o", "out.csv", setup=clear_result_cache)
        print_comparison(f"{job}, first run", cold, "π on NLTK", nltk_score)
        join = measure_script("polars_peer.py", file, "measures.parquet", "out.csv", runs=5)
        print_comparison(job, warm, polars_label, join)
    xlsx_score = measure_polysemy("score", "sheet.xlsx", "-o", "out.xlsx")
    join = measure_script("polars_peer.py", "sheet.xlsx", "measures.parquet", "out.xlsx", runs=3)
    print_comparison("`score`, 50,000 rows of xlsx", xlsx_score, polars_label, join)


def compare_mixed_models():
    fit = measure_in_process("fit_mixed_model", "sample.csv")
    if importlib.util.find_spec("gpboost"):
        gpboost_fit = measure_in_process("fit_with_gpboost", "sample.csv")
        print_comparison("one mixed model", fit, "GPBoost", gpboost_fit)
    if shutil.which("Rscript"):
        measure_lme4 = partial(measure_command, "Rscript", BENCH_DIRECTORY / "lme4_peer.R", runs=1)
        lme4_fit = use_reported_time(measure_lme4("one", "sample.csv"))
        print_comparison("one mixed model", fit, "lme4", lme4_fit)
        export = measure_script("nltk_peer.py", "write_discourse_rows", "rows.csv")
        lme4_fits = measure_lme4("all", "rows.csv")
        total = Measurement(export.seconds + lme4_fits.seconds, export.megabytes, "")
        report = measure_polysemy("report")
        print_comparison("`report`", report, "NLTK, then lme4's six fits", total)


def benchmark_release(options):
    """Compare the commands with those of the commit `options.release`."""
    if not options.release:
        print("\nSkipped the section `release`, which requires --release.")
        return
    compare_with_commit(options.release)


def benchmark_tagging(options):
    """Tag the all-words datasets in `options.sets`, with a warm cache."""
    if not options.sets:
        print("\nSkipped the section `tagging`, which requires --sets.")
        return
    start_comparison_table()
    job, files = "`tag`, all-words sets", sorted(Path(options.sets).rglob("*.data.xml"))
    measure_polysemy("tag", options.sets, "-o", "out.csv", runs=1)
    tagging = measure_polysemy("tag", options.sets, "-o", "out.csv")
    if find_spec("transformers"):
        bert = measure_script("bert_peer.py", *files)
        print_comparison(job, tagging, "BERT's forward pass", use_reported_time(bert))
    lesk = measure_script("nltk_peer.py", "tag_with_lesk", *files)
    print_comparison(job, tagging, f"NLTK's `lesk`, F1 {lesk.stdout.strip()}", lesk)
    lookup = measure_polysemy("word", "bank", runs=7)
    warm = measure_polysemy("tag", SENTENCE, runs=7)
    print_comparison("`tag`, one sentence", warm, "`word bank`", lookup)
    with tempfile.TemporaryDirectory() as cache_directory:
        command = PROGRAM, "tag", SENTENCE
        cold = measure_command("env", f"POLYSEMY_CACHE={cache_directory}", *command, runs=1)
    print_comparison("`tag`, one sentence, empty cache", cold, "`word bank`", lookup)
    loop = measure_in_process("tag_in_loop", DATABASE)
    print_comparison("`Tagger.tag`, 1,000 sentences", loop, "`word bank`", lookup)


def benchmark_relatedness(_options):
    """Compare `relate` with tagging the same targets."""
    start_comparison_table()
    measure_polysemy("sql", "--", (BENCH_DIRECTORY / "use_pairs.sql").read_text(), runs=1)
    options = "--target", "word", "-o", "out.csv"
    tagging = measure_polysemy("tag", "uses.csv", "--column", "sentence", *options)
    relating = measure_polysemy("relate", "pairs.csv", "--columns", "sentence1,sentence2", *options)
    print_comparison("`relate`, 1,000 pairs", relating, "`tag --target`, 2,000 sentences", tagging)


def benchmark_comparison(_options):
    """Compare two sources of a million tokens each, in a copy of the database."""
    start_comparison_table()
    database = "--db", shutil.copy(DATABASE, "compare.duckdb")
    script = (BENCH_DIRECTORY / "text_counts.sql").read_text()
    measure_polysemy("sql", "--write", *database, "--", script, runs=1)
    lookup = measure_polysemy("word", "bank", *database, runs=7)
    for options in ("-o out.csv", "--word study"):
        comparison = measure_polysemy("compare", "a", "b", *options.split(), *database, runs=7)
        print_comparison(f"`compare {options}`", comparison, "`word bank`", lookup)


def benchmark_stimuli(options):
    """Run the first design of docs/stimuli.md on `options.subtlex`, and the API in a loop."""
    if not options.subtlex:
        print("\nSkipped the section `stimuli`, which requires --subtlex.")
        return
    start_comparison_table()
    design = "--group p_known_homonym --on Lg10WF,length,old20 -n 64 -o out.csv --where"
    match = measure_polysemy("match", options.subtlex, *design.split(), "SUBTLWF between 1 and 100")
    score = measure_polysemy("score", "ten.csv", runs=5)
    print_comparison("`match`, SUBTLEX-US", match, "`score`, ten rows", score)
    for name in ("word", "score"):
        loop = measure_in_process("call_in_loop", DATABASE, name)
        lookup = measure_polysemy("word", "bank")
        print_comparison(f"`polysemy.{name}`, 1,000 calls", loop, "one command", lookup)


def benchmark_growth(options):
    """Measure every command and view on WordNet and SemCor, and on ten copies of them."""

    def compare_sizes(job, measure, *arguments):
        if options.only and not re.search(options.only, job):
            return
        small, large = measure(SMALL, 3, *arguments), measure(LARGE, 1, *arguments)
        ratios = f"{large.seconds / small.seconds:.1f}×, {large.megabytes / small.megabytes:.1f}×"
        print_row(job, *format_cells(small), *format_cells(large), ratios)

    def measure_build(workload, runs):
        return measure_full_build(*workload.build_options, cwd=workload.directory, runs=runs)

    def measure_warm(workload, runs, *command):
        if UNCACHED_COMMANDS.isdisjoint(command):
            measure_command(*command, cwd=workload.directory, runs=1)
        return measure_command(*command, cwd=workload.directory, runs=runs)

    def measure_cold(workload, runs, *command):
        directory = workload.directory
        return measure_command(*command, cwd=directory, runs=runs, setup=clear_result_cache)

    def measure_scan(workload, _runs, view):
        return measure_in_process("scan_view", workload.directory / DATABASE, view)

    prepare_workload(SMALL)
    prepare_workload(LARGE)
    with connect(SMALL.directory / DATABASE) as connection:
        views = connection.sql("select name from product_objects where kind = 'view'").fetchall()
    print_header("Job", "Time", "Memory", "Time at 10×", "Memory at 10×", "Growth")
    compare_sizes("`build`", measure_build)
    compare_sizes("`build`, incremental", measure_warm, PROGRAM, "build")
    for name in ("word", "score"):
        compare_sizes(f"`{name}`, first run", measure_cold, PROGRAM, *shlex.split(COMMANDS[name]))
    for label, arguments in COMMANDS.items():
        compare_sizes(format_label(label), measure_warm, PROGRAM, *shlex.split(arguments))
    for label, call in PYTHON_CALLS.items():
        code = f"import polars, polysemy; {call}"
        compare_sizes(f"Python `{label}`", measure_warm, sys.executable, "-c", code)
    for (view,) in views:
        compare_sizes(f"view `{view}`", measure_scan, view)


def benchmark_long_text(_options):
    """Tag SemCor's text, repeated up to 100 MB. The largest size takes half an hour."""
    prepare_workload(SMALL)
    database = SMALL.directory / DATABASE
    corpus = read_corpus_text(database).encode()
    print_header("Job", "Time", "Memory")
    for megabytes in (1, 10, 100):
        size = megabytes * 10**6
        with Path("long.txt").open("wb") as file:
            file.writelines(corpus[: size - offset] for offset in range(0, size, len(corpus)))
        tagging = measure_polysemy("tag", "long.txt", "-o", "out.parquet", "--db", database, runs=1)
        print_row(f"`tag`, {megabytes} MB", *format_cells(tagging))


def benchmark_make(_options):
    """Run the make targets in a copy of the checkout, excluding installation and downloads."""
    ignored = shutil.ignore_patterns(".*", "build", "*.duckdb", "report*.html", "results")
    shutil.copytree(REPOSITORY, "checkout", ignore=ignored)
    shutil.copy2(REPOSITORY / ".python-version", "checkout")
    # The stamps are newer than their prerequisites, so make installs nothing.
    for stamp in (".uv/bin/uv", *(f".venv/{name}" for name in INSTALL_STAMPS)):
        Path("checkout", stamp).parent.mkdir(parents=True, exist_ok=True)
        Path("checkout", stamp).touch()
    print_header("Target", "Time", "Memory")
    targets = [f"make {name}" for name in (*STUDIES, "docs", "lint", "test", "help", "clean")]
    for label in ("make", "make, up to date", "make CUTOFF=70", *targets):
        command = label.partition(",")[0].split()
        measurement = measure_command(*command, f"BIN={PROGRAM.parent}", cwd="checkout", runs=1)
        print_row(format_label(label), *format_cells(measurement))


SECTIONS = {
    "peers": benchmark_peers,
    "release": benchmark_release,
    "tagging": benchmark_tagging,
    "relate": benchmark_relatedness,
    "compare": benchmark_comparison,
    "stimuli": benchmark_stimuli,
    "site": benchmark_site,
    "growth": benchmark_growth,
    "long_text": benchmark_long_text,
    "make": benchmark_make,
}


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", choices=[*SECTIONS], help="default: all sections")
    parser.add_argument("--lmf", type=os.path.abspath, help="a WN-LMF file, to compare with wn")
    parser.add_argument("--sets", type=os.path.abspath, help="a directory of all-words XML to tag")
    parser.add_argument("--subtlex", type=os.path.abspath, help="the SUBTLEX-US file, for `match`")
    parser.add_argument("--release", metavar="COMMIT", help="an earlier commit to compare with")
    parser.add_argument("--only", metavar="REGEX", help="selects rows of the section `growth`")
    return parser.parse_args()


def main():
    options = parse_arguments()
    os.environ.pop("POLYSEMY_DB", None)
    with tempfile.TemporaryDirectory() as working_directory:
        for name in options.sections or SECTIONS:
            os.chdir(working_directory)
            SECTIONS[name](options)


if __name__ == "__main__":
    main()
