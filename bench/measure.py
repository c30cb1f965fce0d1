"""Measure the wall time and peak memory of processes, and print Markdown tables."""

import os
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

BENCH_DIRECTORY = Path(__file__).resolve().parent
PROGRAM = Path(sys.executable).with_name("polysemy")
DATABASE = "polysemy.duckdb"
FULL_BUILD_DATABASE = "fresh.duckdb"
MAX_REPEATED_SECONDS = 15  # a slower command is measured only once
MEMORY_SAMPLE_SECONDS = 0.5


@dataclass(frozen=True)
class Measurement:
    seconds: float
    megabytes: float
    stdout: str


def measure_command(*command, runs=3, setup=None, cwd=None):
    """Return the median wall time and the peak memory of `command`. `setup` precedes each run."""
    measurements = []
    for _ in range(runs):
        if setup:
            setup()
        measurements.append(_measure_process(command, cwd))
        if measurements[0].seconds > MAX_REPEATED_SECONDS:
            break
    return aggregate_runs(measurements)


def aggregate_runs(measurements):
    """Return the median time, the peak memory and the last output of `measurements`."""
    return Measurement(
        statistics.median(run.seconds for run in measurements),
        max(run.megabytes for run in measurements),
        measurements[-1].stdout,
    )


def _measure_process(command, cwd):
    rss_samples, exited = [], threading.Event()
    with tempfile.TemporaryFile("w+") as stdout, tempfile.TemporaryFile("w+") as stderr:
        start = time.perf_counter()
        process = subprocess.Popen([*map(str, command)], stdout=stdout, stderr=stderr, cwd=cwd)
        threading.Thread(
            target=_sample_memory, args=(process.pid, exited, rss_samples), daemon=True
        ).start()
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        exited.set()
        stdout.seek(0)
        stderr.seek(0)
        if status:
            raise RuntimeError(f"{command} failed:\n{stderr.read()}")
        peak_bytes = max([usage.ru_maxrss * 1024, *rss_samples])
        return Measurement(seconds, peak_bytes / 2**20, stdout.read())


def _sample_memory(pid, exited, rss_samples):
    """Sample the total RSS of the process tree, since ru_maxrss covers only its largest process."""
    while not exited.wait(MEMORY_SAMPLE_SECONDS):
        with suppress(psutil.Error):
            root = psutil.Process(pid)
            processes = root, *root.children(recursive=True)
            rss_samples.append(sum(process.memory_info().rss for process in processes))


def measure_polysemy(*arguments, **options):
    return measure_command(PROGRAM, *arguments, **options)


def measure_full_build(*build_options, runs=3, cwd=Path()):
    """Measure `polysemy build` with no previous database, so that it reuses no table."""

    def delete_database():
        (cwd / FULL_BUILD_DATABASE).unlink(missing_ok=True)

    arguments = "build", "--db", FULL_BUILD_DATABASE, *build_options
    return measure_polysemy(*arguments, setup=delete_database, runs=runs, cwd=cwd)


def measure_script(name, *arguments, runs=1, interpreter=sys.executable):
    return measure_command(interpreter, BENCH_DIRECTORY / name, *arguments, runs=runs)


def use_reported_time(measurement):
    """Return `measurement` with the seconds that the process printed as its last field."""
    seconds = float(measurement.stdout.split()[-1])
    return Measurement(seconds, measurement.megabytes, measurement.stdout)


def measure_in_process(*arguments, **options):
    """Measure a job of in_process.py, excluding the interpreter's start-up."""
    return use_reported_time(measure_script("in_process.py", *arguments, **options))


def print_header(*columns):
    print(f"\n| {' | '.join(columns)} |\n|{'---|' * len(columns)}", flush=True)


def print_row(*cells):
    print(f"| {' | '.join(cells)} |", flush=True)


def print_comparison_header():
    print_header("Job", "Time", "Memory", "Peer", "Its time", "Its memory", "Ratio")


def print_comparison(job, measurement, peer, peer_measurement):
    """Print one row. Its ratio is the peer's time divided by polysemy's."""
    ratio = f"{peer_measurement.seconds / measurement.seconds:.2f}×"
    print_row(job, *format_cells(measurement), peer, *format_cells(peer_measurement), ratio)


def format_cells(measurement):
    """Return the time and the memory as two table cells."""
    decimals = 2 if measurement.seconds < 20 else 0
    return f"{measurement.seconds:.{decimals}f} s", f"{measurement.megabytes:,.0f} MB"


def format_label(label):
    """Format the part of `label` before its first comma as code."""
    code, comma, remainder = label.partition(",")
    return f"`{code}`{comma}{remainder}"
