"""Compare the commands with those of an earlier commit, on the same input files.

The two versions run alternately, so that a drift in the machine's speed affects both equally.
"""

import shlex
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from measure import (
    BENCH_DIRECTORY,
    DATABASE,
    PROGRAM,
    aggregate_runs,
    format_label,
    measure_command,
    measure_in_process,
    print_comparison,
    print_comparison_header,
)
from workloads import COMMANDS, SENTENCE, SMALL, generate_inputs, read_corpus_text

REPOSITORY = BENCH_DIRECTORY.parent
CACHE_DIRECTORY = "cache"
TAG_TEXT = "tag prose.txt -o out.csv"
SCORE_TEN, SCORE_MILLION = "score ten.csv -o out.csv", "score million.csv -o out.csv"


@dataclass(frozen=True)
class Job:
    label: str
    arguments: str
    runs: int
    has_warmup: bool = False  # one unmeasured run fills the caches
    deleted_path: str | None = None  # deleted before each run


BUILD = Job("build", "build", 3, deleted_path=DATABASE)
RESULT_CACHE = f"{CACHE_DIRECTORY}/results"
# Each first run precedes the same job with a warm cache, and so serves as its warm-up.
JOBS = (
    Job("word, first run", COMMANDS["word"], 3, has_warmup=True, deleted_path=RESULT_CACHE),
    Job("word", COMMANDS["word"], 7),
    Job("score, ten rows, first run", SCORE_TEN, 3, deleted_path=RESULT_CACHE),
    Job("score, ten rows", SCORE_TEN, 7),
    Job("score, million rows, first run", SCORE_MILLION, 3, deleted_path=RESULT_CACHE),
    Job("score, million rows", SCORE_MILLION, 3),
    Job("match", COMMANDS["match, a shorthand"], 3, has_warmup=True),
    Job("patterns", COMMANDS["patterns"], 5, has_warmup=True),
    Job("tag, one sentence", f"tag {shlex.quote(SENTENCE)}", 5, has_warmup=True),
    Job("tag, 20,000 words, first run", TAG_TEXT, 1, deleted_path=CACHE_DIRECTORY),
    Job("tag, 20,000 words", TAG_TEXT, 3),
    Job("sql", COMMANDS["sql"], 5),
    Job("evaluate", "evaluate", 3),
    Job("report", COMMANDS["report"], 1),
)


@dataclass(frozen=True)
class Version:
    """An installed polysemy, with a separate directory for its database, cache and output."""

    program: Path
    directory: Path
    environment: tuple[str, ...] = ()

    def measure_once(self, job):
        if job.deleted_path:
            delete_path(self.directory / job.deleted_path)
        environment = f"POLYSEMY_CACHE={CACHE_DIRECTORY}", *self.environment
        command = "env", *environment, self.program, *shlex.split(job.arguments)
        return measure_command(*command, runs=1, cwd=self.directory)


def delete_path(path):
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def install_commit(commit, directory):
    """Install `commit` in a new environment under `directory`, and return its program."""
    archive = subprocess.check_output(
        ["git", "archive", "--prefix=source/polysemy/", commit], cwd=REPOSITORY
    )
    subprocess.run(["tar", "-x"], input=archive, cwd=directory, check=True)
    uv, venv = shutil.which("uv") or REPOSITORY / ".uv/bin/uv", directory / ".venv"
    subprocess.run([uv, "venv", "--quiet", "--python", sys.executable, venv], check=True)
    install = uv, "pip", "install", "--quiet", "--compile-bytecode", "--python", venv
    subprocess.run([*install, directory / "source/polysemy"], check=True)
    return venv / "bin/polysemy"


def measure_alternately(job, versions):
    """Return one aggregated measurement of `job` for each of `versions`."""
    rounds = [
        [version.measure_once(job) for version in versions]
        for _ in range(job.has_warmup + job.runs)
    ]
    return [aggregate_runs(runs) for runs in zip(*rounds[job.has_warmup :], strict=True)]


def compare_with_commit(commit):
    """Print one row per job."""
    directories = Path("current").absolute(), Path("release").absolute()
    for directory in directories:
        directory.mkdir()
    current = Version(PROGRAM, directories[0])
    program = install_commit(commit, directories[1])
    # A release that downloads its encoder would do so again whenever its cache is deleted.
    encoder = measure_command(program, "fetch", "encoder", runs=1).stdout.removeprefix("encoder: ")
    release = Version(program, directories[1], (f"POLYSEMY_MODEL={encoder.strip()}",))
    versions, peer = (current, release), f"polysemy at {commit}"

    def compare_job(job):
        measurement, peer_measurement = measure_alternately(job, versions)
        print_comparison(format_label(job.label), measurement, peer, peer_measurement)

    print_comparison_header()
    compare_job(BUILD)
    generate_inputs(current.directory, SMALL.row_count)
    for file in current.directory.glob("*.csv"):
        shutil.copy(file, release.directory)
    words = read_corpus_text(current.directory / DATABASE).split(" ")[:20_000]
    for directory in directories:
        (directory / "prose.txt").write_text(" ".join(words))
    for job in JOBS:
        compare_job(job)
    for view in ("homonymy", "meanings"):
        measurement, peer_measurement = (
            measure_in_process(
                "scan_view",
                version.directory / DATABASE,
                f"{view} where lemma = 'bank'",
                interpreter=version.program.with_name("python"),
            )
            for version in versions
        )
        print_comparison(f"one word from `{view}`", measurement, peer, peer_measurement)
